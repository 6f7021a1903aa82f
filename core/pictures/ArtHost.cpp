#include "core/pictures/ArtHost.h"

#include "core/base/Error.h"

namespace keyarc {

ArtHost& artHost()
{
    static ArtHost host{[](const Image&) -> Raster { throw Error("This program cannot read such pictures"); },
                        [](const Image&, int) -> Raster { throw Error("This program cannot draw an SVG"); },
                        [](const QString&, const QString&) -> ShapedText { throw Error("This program has no fonts"); },
                        [] { return QStringList(); }};
    return host;
}

} // namespace keyarc
