#include "widgets/output/ScratchFile.h"

#include "core/base/Error.h"
#include "core/base/System.h"

namespace keyarc {

ScratchFile::ScratchFile()
{
    setAutoRemove(false);
    if (!open() || !QFile::remove(fileName())) {
        throw Error("a temporary file cannot be written: " + errorString());
    }
}

QString ScratchFile::path() const
{
    return pathOfOpenFile(handle());
}

} // namespace keyarc
