#include "core/io/NamedFiles.h"

#include "core/io/Files.h"
#include "core/io/SvgLinks.h"

#include <QDir>
#include <QMimeDatabase>

namespace keyarc {
namespace {

/// A TGA has no signature, but its second and third bytes take few values.
bool isTarga(const QFileInfo& file, const QByteArray& start)
{
    return file.canonicalFilePath().endsWith(".tga", Qt::CaseInsensitive) && start.size() > 18
        && (start[1] == 0 || start[1] == 1) && QByteArrayView("\1\2\3\11\12\13").contains(start[2]);
}

} // namespace

NamedFiles::NamedFiles(QString folder, QStringList& warnings)
    : m_folder(std::move(folder))
    , m_warnings(warnings)
{
}

QString NamedFiles::find(const QString& name, const QString& from)
{
    const QDir folder(from.isEmpty() ? m_folder : from);
    const QFileInfo named(folder, QString(name).replace('\\', '/').trimmed());
    // Files keep paths from their author's machine, and what they name usually travels beside them.
    const QFileInfo found = named.isFile() ? named : QFileInfo(folder, named.fileName());
    return found.isFile() && found.isReadable() ? *m_found.insert(found.canonicalFilePath()) : QString();
}

bool NamedFiles::isOutside(const QString& path) const
{
    const QString folder = QDir(m_folder).canonicalPath();
    return m_folder.isEmpty() || folder.isEmpty()
        || QDir(folder).relativeFilePath(QFileInfo(path).canonicalFilePath()).startsWith("../");
}

std::shared_ptr<const Image> NamedFiles::picture(const QString& name, const QString& from)
{
    const QString shown = QString(name).replace('\\', '/').trimmed();
    const QString path = find(name, from);
    if (path.isEmpty()) {
        warn(QString("the texture \"%1\" is missing").arg(shown));
        return nullptr;
    }
    if (!m_pictures.contains(path)) {
        m_pictures.insert(path, read(shown, path));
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
    const bool isPicture = isSvg(start) || isTarga(QFileInfo(path), start)
        || QMimeDatabase().mimeTypeForData(start).name().startsWith("image/");
    return isPicture ? readBytes(path) : QByteArray();
}

} // namespace keyarc
