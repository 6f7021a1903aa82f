#include "core/io/Files.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Bvh.h"
#include "core/io/Gltf.h"
#include "core/io/SceneFile.h"

#include "core/io/Assimp.h"
#include <QFileInfo>
#include <QSaveFile>

namespace keyarc {
namespace {

[[noreturn]] void fail(const QString& path, const QString& cause)
{
    throw Error(path + ": " + cause);
}

} // namespace

std::span<const Format> formats()
{
    static const Format table[] = {
        {"keyarc", "Keyarc scene", [](const QByteArray& bytes, const QString&) { return readScene(bytes); }},
        {"glb", "Binary glTF", readGlb},
        {"gltf", "glTF", readGltf},
        {"bvh", "BVH motion capture", [](const QByteArray& bytes, const QString&) { return Loaded{readBvh(bytes)}; }},
        {"fbx", "FBX", readFbx},
        {"obj", "Wavefront OBJ", readObj},
    };
    return table;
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
    return file.readAll();
}

void writeBytes(const QString& path, const QByteArray& bytes)
{
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly)) {
        fail(path, "cannot be written: " + file.errorString());
    }
    // commit() alone takes no notice if the last buffer cannot be written, and after half a write Qt knows no cause.
    if (file.write(bytes) != bytes.size() || !file.flush() || !file.commit()) {
        fail(path, "cannot be written: " + qt_error_string());
    }
}

Loaded loadFile(const QString& path)
{
    const QFileInfo info(path);
    const auto format = std::ranges::find(formats(), info.suffix().toLower(), &Format::extension);
    if (format == formats().end()) {
        QStringList known;
        std::ranges::transform(formats(), std::back_inserter(known), [](const Format& f) { return '.' + f.extension; });
        fail(path, "Keyarc opens files that end in " + known.join(", "));
    }
    const QByteArray bytes = readBytes(path);
    if (bytes.isEmpty()) {
        fail(path, "the file is empty");
    }
    try {
        return format->read(bytes, info.absolutePath());
    } catch (const std::bad_alloc&) {
        fail(path, "there is not enough memory to read it");
    } catch (const std::exception& error) {
        fail(path, QString::fromUtf8(error.what()));
    }
}

void saveFile(const Document& document, const QString& path)
{
    writeBytes(path, writeScene(document));
}

} // namespace keyarc
