#pragma once

#include "core/bake/Budget.h"
#include "core/bake/Fidelity.h"
#include "core/base/Progress.h"
#include "core/io/SideFiles.h"

namespace keyarc {

struct Writable;
struct Written;

/// How much animation a format can store.
enum class Holds { Clips, OneClip, OneFrame };

struct ExportFormat {
    QString extension; ///< Lower case, without the dot.
    QString label;
    Holds holds;
    Written (*write)(const Writable& source);
    bool inMetres = false;
    bool flat = false; ///< It holds what the camera sees of flat art, and not a scene.
};

[[nodiscard]] std::span<const ExportFormat> exportFormats();
/// ".glb, .gltf, …", for messages.
[[nodiscard]] QString exportExtensions();
/// The format for the path's extension; null if there is none.
[[nodiscard]] const ExportFormat* exportFormatOf(const QString& path);

/// A picture as an export needs it.
struct PictureUse {
    const Image* image = nullptr;   ///< Null for plain white, where there is an opacity.
    const Image* opacity = nullptr; ///< If set, it gives the alpha, as MapSlot::Opacity does.
    bool upright = false;           ///< Its EXIF orientation is to be applied to its pixels.
};

struct ExportOptions {
    std::vector<int> clips;      ///< Empty for all. A one-clip format takes the first.
    std::optional<double> frame; ///< For a one-frame format; the clip's first frame if it is empty.
    ExportSwitches switches;
    Tolerance tolerance; ///< Its distance is in metres.
    /// Makes a PNG or a JPEG of a picture that must be converted, rotated or given an alpha, which the core cannot do
    /// itself. It may throw Error.
    std::function<QByteArray(const PictureUse&)> redraw;
    QStringList inputs; ///< The files that the document was read from, which no side file may replace.
};

struct ExportReport {
    struct Line {
        QString label;
        QString figure;
        QString place;
        bool passes = true;
        Worst worst;
        bool warns = false; ///< A fault in the scene itself, which the file reproduces faithfully.
    };

    QString path;
    QString contents;
    Fidelity fidelity;
    std::vector<Line> lines; ///< The fidelity figures, as text for the user.
    QStringList lost;        ///< What the format could not carry, by name.
    /// The file is outside the tolerance. Foot slide or a seam gap that the scene has too fails only passes().
    bool strays = false;

    [[nodiscard]] bool passes() const { return std::ranges::all_of(lines, &Line::passes); }
    [[nodiscard]] QString text() const;
};

/// An export that has been made and checked, and is not yet on the disk.
struct PreparedExport {
    ExportReport report;
    QByteArray bytes;
    SideFiles beside;

    /// Side files replace only those of an earlier export. On failure, changes no file and throws Error.
    void commit() const { beside.commit(bytes); }
};

/// Makes the file's bytes, reads them back, and compares them with the document. Throws Error, with the path first in
/// its message.
[[nodiscard]] PreparedExport prepareExport(const Document& scene, const QString& path, const ExportOptions& options,
                                           Progress& progress);

/// Prepares an export, and commits it.
ExportReport exportFile(const Document& document, const QString& path, const ExportOptions& options,
                        Progress& progress);

} // namespace keyarc
