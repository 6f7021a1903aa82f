#include "core/ops/Host.h"

#include <QSettings>

namespace keyarc {
namespace {

PictureCodec hostCodec;

} // namespace

void setPictureCodec(const PictureCodec& codec)
{
    hostCodec = codec;
}

const PictureCodec& pictureCodec()
{
    if (!hostCodec.read) {
        throw Error("This program cannot read pictures");
    }
    return hostCodec;
}

QDir userFolder(const QString& name)
{
    return QFileInfo(QSettings("Keyarc", "Keyarc").fileName()).dir().filePath(name);
}

} // namespace keyarc
