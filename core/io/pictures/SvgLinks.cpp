#include "core/io/pictures/SvgLinks.h"

#include <QMimeDatabase>
#include <QUrl>
#include <QXmlStreamReader>
#include <QXmlStreamWriter>

namespace keyarc {
namespace {

/// Empty for embedded data, an element of the same file, or an address on the web, which is never fetched.
QString fileNamedBy(const QString& reference)
{
    if (reference.startsWith("data:") || reference.startsWith('#')) {
        return {};
    }
    const QUrl url(reference);
    const bool onDisk = url.scheme().size() <= 1; // One letter is a drive.
    return url.isLocalFile() ? url.toLocalFile() : (onDisk ? QUrl::fromPercentEncoding(reference.toUtf8()) : QString());
}

QString referenceTo(const QString& path)
{
    return QUrl::toPercentEncoding(QDir::cleanPath(path), "/");
}

QString dataUrlOf(const QByteArray& picture)
{
    const QString type = isSvg(picture) ? "image/svg+xml" : QMimeDatabase().mimeTypeForData(picture).name();
    return "data:" + type + ";base64," + picture.toBase64();
}

/// `replacement` takes the name of a linked file, and gives a new reference or nothing.
QByteArray relinked(const QByteArray& svg, const std::function<QString(const QString&)>& replacement)
{
    if (!isSvg(svg)) {
        return svg;
    }
    QXmlStreamReader reader(svg);
    reader.setNamespaceProcessing(false);
    QByteArray result;
    QXmlStreamWriter writer(&result);
    bool changed = false;
    while (reader.readNext() != QXmlStreamReader::Invalid && !reader.atEnd()) {
        if (!reader.isStartElement()) {
            writer.writeCurrentToken(reader);
            continue;
        }
        const QString element = reader.qualifiedName().toString();
        const bool showsPicture = QStringList{"image", "feImage"}.contains(element.section(':', -1));
        writer.writeStartElement(element);
        for (const QXmlStreamAttribute& attribute : reader.attributes()) {
            const QString name = attribute.qualifiedName().toString();
            const QString value = attribute.value().toString();
            const QString file = showsPicture && name.section(':', -1) == "href" ? fileNamedBy(value.trimmed()) : "";
            const QString reference = file.isEmpty() ? QString() : replacement(file);
            writer.writeAttribute(name, reference.isEmpty() ? value : reference);
            changed = changed || !reference.isEmpty();
        }
    }
    return changed && !reader.hasError() ? result : svg;
}

} // namespace

bool isSvg(const QByteArray& bytes)
{
    QXmlStreamReader reader(bytes.left(1 << 16));
    return reader.readNextStartElement() && reader.name() == u"svg";
}

QByteArray withLinksResolved(const QByteArray& svg, NamedFiles& files, const QString& from)
{
    return relinked(svg, [&](const QString& name) -> QString {
        const QString path = files.find(name, from);
        const QByteArray picture = readPicture(path);
        if (picture.isEmpty()) {
            files.warn(QString("the linked picture \"%1\" is %2").arg(name, path.isEmpty() ? "missing" : "not one"));
            return referenceTo(QDir(from).absoluteFilePath(name));
        }
        return files.isOutside(path) ? referenceTo(path) : dataUrlOf(picture);
    });
}

QByteArray withRelativeLinks(const QByteArray& svg, const QDir& folder)
{
    return relinked(svg, [&](const QString& name) { return referenceTo(folder.relativeFilePath(name)); });
}

QByteArray withAbsoluteLinks(const QByteArray& svg, const QDir& folder)
{
    return relinked(svg, [&](const QString& name) { return referenceTo(folder.absoluteFilePath(name)); });
}

QStringList linksOfSvg(const QByteArray& svg)
{
    QStringList paths;
    (void)relinked(svg, [&](const QString& name) {
        if (QDir::isAbsolutePath(name)) {
            paths << name;
        }
        return QString();
    });
    return paths;
}

QByteArray withLinksEmbedded(const QByteArray& svg)
{
    return relinked(svg, [](const QString& name) {
        const QByteArray picture = QDir::isAbsolutePath(name) ? readPicture(name) : QByteArray();
        return picture.isEmpty() ? QString() : dataUrlOf(picture);
    });
}

} // namespace keyarc
