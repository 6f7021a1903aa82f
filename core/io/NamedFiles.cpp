#include "core/io/NamedFiles.h"

#include "core/io/Files.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/pictures/PictureBytes.h"

#include <QDir>
#include <QMimeDatabase>

namespace keyarc {
namespace {

/// Windows and macOS ignore letter case, and macOS stores an accent apart from its letter.
QString foldedFileName(const QString& name)
{
    return name.normalized(QString::NormalizationForm_C).toCaseFolded();
}

QString tidiedFileName(QString name)
{
    name = name.replace('\\', '/').trimmed();
    return name.size() > 2 && name.startsWith('"') && name.endsWith('"') ? name.sliced(1).chopped(1) : name;
}

} // namespace

NamedFiles::NamedFiles(QString folder, QStringList& warnings, std::map<QString, QByteArray> unwritten)
    : m_folder(std::move(folder))
    , m_warnings(warnings)
    , m_unwritten(std::move(unwritten))
{
}

QString NamedFiles::find(const QString& name, const QString& from)
{
    if (m_unwritten.contains(name)) {
        return QDir(m_folder).filePath(name);
    }
    const QString tidied = tidiedFileName(name);
    const QString start = from.isEmpty() ? m_folder : from;
    const QStringList steps = tidied.split('/', Qt::SkipEmptyParts);
    QString path = follow(tidied.startsWith('/') ? "/" : start, steps);
    // Models keep paths from their author's machine, but the files usually come with them, so try each path suffix.
    constexpr qsizetype mostSteps = 8;
    for (auto first = std::max(steps.lastIndexOf("..") + 1, steps.size() - mostSteps); first < steps.size(); ++first) {
        for (const QString& folder : {start, m_folder}) {
            path = path.isEmpty() && !folder.isEmpty() ? follow(folder, steps.mid(first)) : path;
        }
    }
    return path.isEmpty() ? path : *m_found.insert(path);
}

QString NamedFiles::follow(QString path, const QStringList& steps)
{
    for (const QString& step : steps) {
        const QDir folder(path);
        if (folder.exists(step)) {
            path = folder.filePath(step);
            continue;
        }
        if (!m_listings.contains(path)) {
            QHash<QString, QString>& listing = m_listings[path];
            for (const QString& entry : folder.entryList(QDir::AllEntries | QDir::NoDotAndDotDot, QDir::Name)) {
                listing.insert(foldedFileName(entry), entry);
            }
        }
        const QString entry = m_listings[path].value(foldedFileName(step));
        if (entry.isEmpty()) {
            return {};
        }
        path = folder.filePath(entry);
    }
    const QFileInfo file(path);
    return file.isFile() && file.isReadable() ? file.canonicalFilePath() : QString();
}

QByteArray NamedFiles::bytesOf(const QString& path) const
{
    const auto unwritten = m_unwritten.find(QDir(m_folder).relativeFilePath(path));
    return unwritten == m_unwritten.end() ? readBytes(path) : unwritten->second;
}

bool NamedFiles::isOutside(const QString& path) const
{
    const QString folder = QDir(m_folder).canonicalPath();
    return m_folder.isEmpty() || folder.isEmpty()
        || QDir(folder).relativeFilePath(QFileInfo(path).canonicalFilePath()).startsWith("../");
}

std::shared_ptr<const Image> NamedFiles::picture(const QString& name, const QString& from)
{
    const QString shown = tidiedFileName(name);
    const QString path = find(name, from);
    if (path.isEmpty()) {
        warn(QString("the texture \"%1\" is missing").arg(shown));
        return nullptr;
    }
    if (!m_pictures.contains(path)) {
        m_pictures.insert(path, m_unwritten.contains(name) ? embedded(name, bytesOf(path)) : read(shown, path));
    }
    return m_pictures.value(path);
}

std::shared_ptr<const Image> NamedFiles::read(const QString& name, const QString& path)
{
    Image image{QFileInfo(name).fileName(), readPicture(path), isOutside(path) ? path : QString(), path};
    if (image.bytes.isEmpty()) {
        warn(QString("the texture \"%1\" is not a picture").arg(name));
        return nullptr;
    }
    image.bytes = withLinksResolved(image.bytes, *this, QFileInfo(path).path());
    return std::make_shared<Image>(std::move(image));
}

std::shared_ptr<const Image> NamedFiles::embedded(const QString& name, const QByteArray& bytes)
{
    return std::make_shared<Image>(Image{name, withLinksResolved(bytes, *this, m_folder)});
}

void NamedFiles::warn(const QString& warning)
{
    if (!m_warned.contains(warning)) {
        m_warned.insert(warning);
        m_warnings << warning;
    }
}

QByteArray readPicture(const QString& path)
{
    QFile file(path);
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        return {};
    }
    const QByteArray start = file.read(1 << 16);
    // Other files can begin as a TGA does, so its name counts too.
    const bool isTarga =
        hasTargaHeader(start) && QFileInfo(path).canonicalFilePath().endsWith(".tga", Qt::CaseInsensitive);
    const bool isPicture = isSvg(start) || isTarga || !unshownFormatOf(start).isEmpty()
        || QMimeDatabase().mimeTypeForData(start).name().startsWith("image/");
    return isPicture ? readBytes(path) : QByteArray();
}

} // namespace keyarc
