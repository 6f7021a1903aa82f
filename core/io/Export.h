#pragma once

#include "core/bake/Budget.h"
#include "core/bake/Fidelity.h"
#include "core/base/Progress.h"

namespace keyarc {

struct Writable;
struct Written;

/// How much of the scene's time a format holds.
enum class Holds { Clips, OneClip, OneFrame };

struct ExportFormat {
    QString extension; ///< Lower case, without the dot.
    QString label;
    Holds holds;
    Written (*write)(const Writable& source);
};

[[nodiscard]] std::span<const ExportFormat> exportFormats();
/// ".glb, .gltf, …", for messages.
[[nodiscard]] QString exportExtensions();
/// By its extension; null if there is none.
[[nodiscard]] const ExportFormat* exportFormatOf(const QString& path);

/// A picture as an export needs it.
struct PictureUse {
    const Image* image = nullptr;   ///< Null for plain white, where there is an opacity.
    const Image* opacity = nullptr; ///< If there is one, it gives the alpha as MapSlot::Opacity does.
    bool upright = false;           ///< Its pixels are to be turned as its EXIF data say.
};

struct ExportOptions {
    std::vector<int> clips;      ///< Empty for all. A format that holds one takes the first.
    std::optional<double> frame; ///< For a format that holds one; the clip's first if it is empty.
    bool inPlace = false;        ///< Takes a cycle's travel out.
    Tolerance tolerance;
    /// Makes a PNG or a JPEG of a picture that needs converting, turning or an alpha, which the core cannot. It may
    /// throw Error.
    std::function<QByteArray(const PictureUse&)> redraw;
    bool controls = true; ///< Keeps IK targets and poles in a glTF.
    /// Writes cubic keys to a glTF. They are fewer, but Blender and some engines ignore their tangents.
    bool splines = false;
    QStringList inputs; ///< The files that the document was read from, which no side file may replace.
};

struct ExportReport {
    struct Line {
        QString label;
        QString figure;
        QString place;
        bool passes = true;
        Worst worst;
        bool warns = false; ///< Of something amiss in the scene, which the file plays faithfully.
    };

    QString path;
    QString contents;
    Fidelity fidelity;
    std::vector<Line> lines; ///< The same, for people.
    QStringList lost;        ///< What the format could not carry, by name.
    /// The file misses its tolerance. A slide or a gap that it shares with the scene fails only passes().
    bool strays = false;

    [[nodiscard]] bool passes() const { return std::ranges::all_of(lines, &Line::passes); }
    [[nodiscard]] QString text() const;
};

/// Makes the file, reads it back, compares it with the document, and only then replaces the old one. Files that go
/// beside it never replace anyone else's. Throws Error, with a message that begins with the path, and changes no file.
ExportReport exportFile(const Document& document, const QString& path, const ExportOptions& options,
                        Progress& progress);

} // namespace keyarc
