#pragma once

#include "core/io/NamedFiles.h"
#include "core/io/art/ArtParts.h"
#include "core/io/svg/SvgTree.h"
#include "core/io/svg/SvgValues.h"

/// The stages of the SVG reader.
namespace keyarc::svg {

/// What the whole reading shares.
struct SvgReading {
    const SvgTree& tree;
    Vec2 page = Vec2::Zero(); ///< Pixels; zero if the file does not say.
    ArtBudget budget;
    ArtWarnings warnings;
    ArtWarnings notes;
    int pictures = 0;
    qsizetype weight = 0;

    /// Counts the cost of reading an element once more. Throws Error at the limit.
    void visit(const SvgElement& element);
};

/// Where an element is drawn.
struct Setting {
    Affine2 toFile = Affine2::Identity();
    Vec2 viewport = Vec2::Zero(); ///< What percentages are of.
    Declarations style;           ///< Computed.
    bool instance = false;        ///< Within a `use`, a clip or a mask, where names repeat.
    bool clipping = false;        ///< Only geometry counts.
    Declarations context;         ///< The paints of the nearest `use`, as context-fill and context-stroke.

    /// Along X or Y or, for an axis of 2, in no direction.
    [[nodiscard]] double length(const QString& text, int axis, double usual = 0) const;
    [[nodiscard]] Vec2 point(const SvgElement& element, const QString& x, const QString& y) const
    {
        return {length(element[x], 0), length(element[y], 1)};
    }
};

/// Thrown by a stage for an element that only a picture can show.
struct NeedsPicture {
    QString reason;
};

/// Its label or its id. Empty if it has neither.
[[nodiscard]] QString artistsNameOf(const SvgElement& element);
/// What a warning calls it.
[[nodiscard]] QString titleOf(const SvgElement& element);

/// A path or a basic shape. Empty for any other element.
[[nodiscard]] std::optional<ArtPart> shapePart(SvgReading& reading, const SvgElement& element, const Setting& setting);
/// An upright white rectangle, for a clip.
[[nodiscard]] ArtPart clipRectangle(SvgReading& reading, const Box2& box, const Setting& setting);
[[nodiscard]] ArtPart textPart(SvgReading& reading, const SvgElement& element, const Setting& setting);

/// `files` is null if the SVG has no folder.
[[nodiscard]] ArtPart imagePart(SvgReading& reading, NamedFiles* files, const SvgElement& element,
                                const Setting& setting);

/// Sets a shape's fill and stroke from the style. `box` is its bounds in user space, and `toFigure` maps that space.
void paintShape(SvgReading& reading, const Setting& setting, const Box2& box, const Affine2& toFigure,
                PropertyValues& values);

/// Has the element drawn, with all its own effects. `above` is its parent's setting. Throws Error.
[[nodiscard]] ArtPart picturePart(SvgReading& reading, const SvgElement& element, const Setting& above);

} // namespace keyarc::svg
