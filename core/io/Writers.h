#pragma once

#include "core/bake/Fidelity.h"
#include "core/io/Export.h"
#include "core/io/SideFiles.h"

/// What the export formats share.
namespace keyarc {

struct Writable {
    std::span<const Take> takes;  ///< Never empty.
    const ExportOptions& options; ///< With its tolerance in the unit of the takes.
    QString baseName;             ///< The file's name without its extension, for naming side files.
    SideFiles& beside;
    Progress& progress;
};

struct Written {
    QByteArray bytes;
    Counterparts names;
    Scrutiny scrutiny; ///< An empty range means each take's own.
    QString contents;  ///< "24 joints, 31 rows".
    QStringList lost;
    /// From a format of pictures, which checks itself: its worst error, and the tolerance, in pixels.
    std::optional<std::pair<Worst, double>> pixels;
};

/// These throw Error.
[[nodiscard]] Written writeGltf(const Writable& source, bool binary);
[[nodiscard]] Written writeVrm(const Writable& source);
[[nodiscard]] Written writeFbx(const Writable& source);
[[nodiscard]] Written writeBvh(const Writable& source);
[[nodiscard]] Written writeObj(const Writable& source);
[[nodiscard]] Written writeLottie(const Writable& source);

struct PortableImage {
    QByteArray bytes;
    QString extension; ///< "png" or "jpeg".
    QString link;      ///< In place of the bytes, the path of its file from the export's folder.
};

/// The picture as a PNG or a JPEG, or a link to one. Empty if it cannot be converted. Failures and links are reported
/// in `lost`.
[[nodiscard]] std::optional<PortableImage> portableImage(const PictureUse& use, const Writable& source,
                                                         QStringList& lost);
/// Refers to a linked picture's file, whatever its format.
[[nodiscard]] PortableImage linkTo(const Image& image, const Writable& source, QStringList& lost);

} // namespace keyarc
