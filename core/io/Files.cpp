#include "core/io/Files.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/System.h"
#include "core/io/art/ArtParts.h"
#include "core/io/art/LayeredArt.h"
#include "core/io/bvh/Bvh.h"
#include "core/io/fbx/Fbx.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/obj/Obj.h"
#include "core/io/scene/SceneFile.h"
#include "core/io/scene/SceneLimits.h"
#include "core/io/svg/Svg.h"

#include <QFileInfo>
#include <QSaveFile>

namespace keyarc {
namespace {

[[noreturn]] void fail(const QString& path, const QString& cause)
{
    throw Error(path + ": " + cause);
}

template <auto Read>
Loaded ignoringFolder(const QByteArray& bytes, const QString&)
{
    return Read(bytes);
}

void writeWhole(const QString& path, const std::function<void(const ByteSink&)>& write)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly)) {
        fail(path, "cannot be written: " + file.errorString());
    }
    // After a partial write Qt reports no cause, and commit() alone ignores a failure to write the last buffer.
    const auto require = [&](bool written) {
        written ? void() : fail(path, "cannot be written: " + qt_error_string());
    };
    qint64 unsent = 0;
    write([&](QByteArrayView piece) {
        require(file.write(piece.data(), piece.size()) == piece.size());
        if (unsent += piece.size(); unsent > 1 << 20) {
            startWritingBack(file.handle());
            unsent = 0;
        }
    });
    require(file.flush() && file.commit());
}

} // namespace

std::span<const Format> formats()
{
    static const Format table[] = {
        {"keyarc", "Keyarc scene", readScene},
        {"glb", "Binary glTF", readGlb},
        {"gltf", "glTF", readGltf},
        {"vrm", "VRM avatar", readGlb},
        {"bvh", "BVH motion capture", ignoringFolder<readBvh>, false},
        {"fbx", "FBX", readFbx},
        {"obj", "Wavefront OBJ", readObj, false},
        {"svg", "SVG art", readSvg, true, true},
        {"psd", "Photoshop layers", ignoringFolder<readPsd>, true, true},
        {"psb", "Large Photoshop layers", ignoringFolder<readPsd>, true, true},
        {"ora", "OpenRaster layers", ignoringFolder<readOpenRaster>, true, true},
    };
    return table;
}

const Format* formatOf(const QString& path)
{
    const auto format = std::ranges::find(formats(), QFileInfo(path).suffix().toLower(), &Format::extension);
    return format == formats().end() ? nullptr : &*format;
}

bool isArtPath(const QString& path)
{
    return QFileInfo(path).isDir() || (formatOf(path) && formatOf(path)->art);
}

bool isNativePath(const QString& path)
{
    return path.endsWith(".keyarc", Qt::CaseInsensitive);
}

QByteArray readBytes(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        fail(path, file.errorString());
    }
    if (!QFileInfo(path).isFile()) {
        fail(path, "not an ordinary file");
    }
    if (file.size() > limits::fileBytes) {
        fail(path, QString("the file is larger than the limit of %1 MiB").arg(limits::fileBytes >> 20));
    }
    constexpr qsizetype spare = 128; // With this, the JSON parser needs no copy of its own.
    QByteArray bytes(file.size() + spare, Qt::Uninitialized);
    preferHugePages(bytes.data(), bytes.size());
    const qint64 length = file.read(bytes.data(), file.size());
    if (length < 0) {
        fail(path, file.errorString());
    }
    bytes.truncate(length);
    return bytes;
}

void writeBytes(const QString& path, const QByteArray& bytes)
{
    writeWhole(path, [&](const ByteSink& sink) { sink(bytes); });
}

Loaded loadFile(const QString& path)
{
    const QFileInfo info(path);
    const Format* format = formatOf(path);
    if (!format && !info.isDir()) {
        QStringList known;
        std::ranges::transform(formats(), std::back_inserter(known), [](const Format& f) { return '.' + f.extension; });
        fail(path, "Keyarc opens files that end in " + known.join(", "));
    }
    const QByteArray bytes = info.isDir() ? QByteArray() : readBytes(path);
    if (bytes.isEmpty() && !info.isDir()) {
        fail(path, "the file is empty");
    }
    try {
        Loaded loaded = info.isDir() ? readLayerFolder(path) : format->read(bytes, info.absolutePath());
        if (!isNativePath(path)) {
            linkArt(loaded.document, info.canonicalFilePath());
            loaded.document.omissions = loaded.warnings;
            requireWithinLimits(loaded.document);
            requireSavableSize(loaded.document);
        }
        return loaded;
    } catch (const std::bad_alloc&) {
        fail(path, "there is not enough memory to read it");
    } catch (const std::exception& error) {
        fail(path, QString::fromUtf8(error.what()));
    }
}

void saveFile(const Document& document, const QString& path)
{
    Progress unwatched;
    saveFile(document, path, unwatched);
}

void saveFile(const Document& document, const QString& path, Progress& progress)
{
    writeWhole(path, [&](const ByteSink& sink) {
        std::int64_t bytes = 0;
        const auto write = [&](QByteArrayView piece) {
            progress.report(0); // The length is not known beforehand.
            if (bytes += piece.size(); bytes > limits::fileBytes) {
                fail(path, QString("the file would be larger than the limit of %1 MiB").arg(limits::fileBytes >> 20));
            }
            sink(piece);
        };
        writeScene(document, write, QFileInfo(path).absolutePath());
    });
}

std::shared_ptr<const Sound> loadSound(const QString& path)
{
    if (QFileInfo(path).size() > limits::soundBytes) {
        throw Error(path + QString(": it is larger than the limit of %1 MiB").arg(limits::soundBytes >> 20));
    }
    return std::make_shared<const Sound>(Sound{QFileInfo(path).fileName(), readBytes(path)});
}

} // namespace keyarc
