#include "widgets/output/ScratchFile.h"

#include "core/base/Error.h"

#include <QCoreApplication>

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
    return QString("/proc/%1/fd/%2").arg(QCoreApplication::applicationPid()).arg(handle());
}

} // namespace keyarc
