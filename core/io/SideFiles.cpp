#include "core/io/SideFiles.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Files.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSaveFile>
#include <QScopeGuard>
#include <QUrl>
#include <QtEndian>
#include <filesystem>
#include <list>
#include <ranges>

namespace keyarc {
namespace {

constexpr auto manifestPrefix = "# Keyarc wrote ";

QByteArray manifestLine(const QString& name, const QByteArray& bytes)
{
    return manifestPrefix + name.toUtf8() + ' '
        + QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(16) + '\n';
}

/// Empty for anything but a readable file of a size that Keyarc reads.
QByteArray contentsIfAny(const QString& path)
{
    QFile file(path);
    return QFileInfo(path).isFile() && file.size() <= limits::fileBytes && file.open(QIODevice::ReadOnly)
        ? file.readAll()
        : QByteArray();
}

QStringList urisInGltf(const QByteArray& bytes)
{
    const bool binary = bytes.startsWith("glTF") && bytes.size() > 20;
    const QJsonObject root =
        QJsonDocument::fromJson(binary ? bytes.mid(20, qFromLittleEndian<quint32>(bytes.data() + 12)) : bytes).object();
    QStringList names;
    for (const char* list : {"buffers", "images"}) {
        for (const QJsonArray items = root[list].toArray(); const auto& item : items) {
            if (const QString uri = item.toObject().value("uri").toString();
                !uri.isEmpty() && !uri.startsWith("data:")) {
                names << QUrl::fromPercentEncoding(uri.toUtf8());
            }
        }
    }
    return names;
}

/// What follows these keywords in an OBJ or its library. Names may hold spaces, and may follow options or each other,
/// so every word counts, and every tail of the line.
QStringList namesAfterKeywords(const QByteArray& text, const QByteArrayList& keywords)
{
    QStringList names;
    for (qsizetype at = 0, end = 0; at < text.size(); at = end + 1) {
        end = text.indexOf('\n', at);
        end = end < 0 ? text.size() : end;
        const QByteArrayView line = QByteArrayView(text).sliced(at, end - at).trimmed();
        if (std::ranges::any_of(keywords, [&](const QByteArray& keyword) { return line.startsWith(keyword); })) {
            const QStringList words = QString::fromUtf8(line.first(std::min<qsizetype>(line.size(), 4096)))
                                          .replace('\\', '/')
                                          .simplified()
                                          .split(' ');
            for (qsizetype word = 1; word < words.size(); ++word) {
                names << words[word] << words.sliced(word).join(' ');
            }
        }
    }
    names.removeDuplicates();
    return names;
}

void requireWritten(bool written, const QString& path, const QSaveFile& file)
{
    if (!written) {
        // After half a write Qt knows no cause.
        throw Error(path + ": cannot be written: " + (file.isOpen() ? qt_error_string() : file.errorString()));
    }
}

} // namespace

bool isSameFile(const QString& first, const QString& second)
{
    std::error_code missing;
    return std::filesystem::equivalent(QFile::encodeName(first).toStdString(), QFile::encodeName(second).toStdString(),
                                       missing);
}

QStringList sideFilesOf(const QString& path)
{
    const auto beside = [](const QString& file, QStringList names) {
        std::ranges::for_each(names, [&](QString& name) { name = QFileInfo(file).dir().filePath(name); });
        return names;
    };
    const QString extension = QFileInfo(path).suffix().toLower();
    if (extension == "gltf" || extension == "glb") {
        return beside(path, urisInGltf(contentsIfAny(path)));
    }
    if (extension != "obj") {
        return {};
    }
    const QStringList libraries = beside(path, namesAfterKeywords(contentsIfAny(path), {"mtllib"}));
    QStringList files = libraries;
    for (const QString& library : libraries) {
        files << beside(library, namesAfterKeywords(contentsIfAny(library), {"map_", "bump", "disp", "norm", "refl"}));
    }
    return files;
}

SideFiles::SideFiles(const QString& mainPath, QStringList inputs)
    : m_mainPath(mainPath)
    , m_folder(QFileInfo(mainPath).dir())
    , m_inputs(std::move(inputs))
{
    if (QFile old(mainPath); QFileInfo(mainPath).isFile() && old.open(QIODevice::ReadOnly)) {
        for (QByteArray line = old.readLine(4096); line.startsWith(manifestPrefix); line = old.readLine(4096)) {
            m_oldManifest << line;
        }
    }
}

bool SideFiles::isFree(const QString& name) const
{
    const QFileInfo file(m_folder.filePath(name));
    if (m_files.contains(name) || file.isSymLink()) {
        return false;
    }
    const auto isThis = [&](const QString& input) { return isSameFile(input, file.filePath()); };
    return !file.exists()
        || (!m_oldManifest.isEmpty() && m_oldManifest.contains(manifestLine(name, contentsIfAny(file.filePath())))
            && std::ranges::none_of(m_inputs, isThis));
}

QString SideFiles::add(const QString& stem, const QString& extension, const QByteArray& bytes)
{
    QString name = stem + '.' + extension;
    for (int repeat = 2; !isFree(name); ++repeat) {
        name = stem + '-' + QString::number(repeat) + '.' + extension;
    }
    m_files[name] = bytes;
    return name;
}

QStringList SideFiles::names() const
{
    QStringList all;
    std::ranges::copy(m_files | std::views::keys, std::back_inserter(all));
    return all;
}

QByteArray SideFiles::manifest() const
{
    QByteArray lines;
    for (const auto& [name, bytes] : m_files) {
        lines += manifestLine(name, bytes);
    }
    return lines;
}

void SideFiles::commit(const QByteArray& mainBytes) const
{
    // Nothing old is replaced until every new byte is on the disk. The main file is staged first and renamed last.
    std::list<QSaveFile> staged;
    const auto stage = [&](const QString& path, const QByteArray& bytes) {
        QSaveFile& file = staged.emplace_front(path);
        requireWritten(file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size() && file.flush(), path,
                       file);
    };
    QStringList created;
    std::map<QString, QByteArray> replaced;
    auto rollBack = qScopeGuard([&] {
        std::ranges::for_each(created, [](const QString& path) { QFile::remove(path); });
        for (const auto& [path, bytes] : replaced) {
            if (QSaveFile old(path);
                old.open(QIODevice::WriteOnly) && old.write(bytes) == bytes.size() && old.flush()) {
                old.commit();
            }
        }
    });
    stage(m_mainPath, mainBytes);
    for (const auto& [name, bytes] : m_files) {
        if (const QString path = m_folder.filePath(name); QFileInfo::exists(path)) {
            stage(path, bytes);
        } else {
            writeBytes(path, bytes);
            created << path;
        }
    }
    for (QSaveFile& file : staged) {
        const QString path = file.fileName();
        const QByteArray old = path == m_mainPath ? QByteArray() : contentsIfAny(path);
        requireWritten(file.commit(), path, file);
        replaced[path] = old;
    }
    rollBack.dismiss();
}

} // namespace keyarc
