#include "core/io/SideFiles.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Files.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QSaveFile>
#include <QScopeGuard>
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

void requireWritten(bool written, const QString& path, const QSaveFile& file)
{
    if (!written) {
        // After a partial write Qt reports no cause.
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

QByteArray signedJson(QJsonObject object)
{
    object.remove("checksum");
    const QByteArray hash = QCryptographicHash::hash(QJsonDocument(object).toJson(), QCryptographicHash::Sha256);
    object["checksum"] = QString::fromLatin1(hash.toHex().left(16));
    return QJsonDocument(object).toJson();
}

QJsonObject SideFiles::signedObject(const QString& name) const
{
    const QByteArray bytes = name.endsWith(".json") ? contentsIfAny(m_folder.filePath(name)) : QByteArray();
    const QJsonObject object = QJsonDocument::fromJson(bytes).object();
    return signedJson(object) == bytes ? object : QJsonObject();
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
    return !file.exists() || !signedObject(name).isEmpty()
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
