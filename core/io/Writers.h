#pragma once

#include "core/bake/Fidelity.h"
#include "core/io/Export.h"
#include "core/io/SideFiles.h"

/// What the export formats share.
namespace keyarc {

struct Writable {
    std::span<const Take> takes; ///< Never empty.
    const ExportOptions& options;
    QString baseName; ///< Of the file, for those that go beside it.
    SideFiles& beside;
    Progress& progress;
};

struct Written {
    QByteArray bytes;
    Counterparts names;
    Scrutiny scrutiny; ///< With an empty range for each take's own.
    QString contents;  ///< "24 joints, 31 rows".
    QStringList lost;
};

/// These throw Error.
[[nodiscard]] Written writeGltf(const Writable& source, bool binary);
[[nodiscard]] Written writeBvh(const Writable& source);
[[nodiscard]] Written writeObj(const Writable& source);

struct PortableImage {
    QByteArray bytes;
    QString extension; ///< "png" or "jpeg".
    QString link;      ///< In place of the bytes, the path of its file from the export's folder.
};

/// The image as a file that every program reads, or a link to one. Empty if it cannot be made one. `lost` is told of
/// that, and of links.
[[nodiscard]] std::optional<PortableImage> portableImage(const Image& image, const Writable& source, QStringList& lost);

/// sRGB and alpha, as the part is drawn on a node of this colour and opacity.
[[nodiscard]] Vec4 paintOf(const MeshPart& part, const Vec3& color, double opacity, bool blends);

} // namespace keyarc
