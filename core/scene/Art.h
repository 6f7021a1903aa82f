#pragma once

#include "core/geometry/Figure.h"
#include "core/scene/Property.h"

namespace keyarc {

/// A text with the outlines of its letters, so that it needs no font. Lengths are in ems.
struct Lettering {
    struct Glyph {
        Figure figure; ///< About its own origin, on the baseline.
        double x = 0;  ///< From the left end of its line, without tracking.
        double advance = 0;
        int line = 0;
        int character = 0; ///< The index in the text of the first character that it shows.
    };

    QString text;
    QString font;              ///< A family, and perhaps a style: "Inter Bold".
    std::vector<Glyph> glyphs; ///< By line, and then from the left.
};

/// The part of an art file that a node was made from, for Reload Art.
struct ArtLink {
    QString file; ///< An absolute path.
    QString part; ///< Unique in the file.
    /// To the file's pixels, from its centre and with Y up, from the space of the node's mesh.
    Eigen::Matrix<double, 2, 3> toFile = Affine2::Identity().affine();

    bool operator==(const ArtLink&) const = default;
};

/// The properties of a shape's fill, or of its stroke.
struct BrushProperties {
    Property color;
    Property opacity;
    Property gradient;
    Property start;
    Property end;
    Property aspect;
    Property focus;
    std::array<Property, 3> stops; ///< Lists of their places, colours and opacities.
};

inline constexpr BrushProperties fillBrush{
    Property::Color,        Property::FillOpacity,
    Property::FillGradient, Property::FillStart,
    Property::FillEnd,      Property::FillAspect,
    Property::FillFocus,    {Property::FillStops, Property::FillStopColors, Property::FillStopOpacities}};
inline constexpr BrushProperties strokeBrush{
    Property::StrokeColor,    Property::StrokeOpacity,
    Property::StrokeGradient, Property::StrokeStart,
    Property::StrokeEnd,      Property::StrokeAspect,
    Property::StrokeFocus,    {Property::StrokeStops, Property::StrokeStopColors, Property::StrokeStopOpacities}};
inline constexpr std::array shapeBrushes{fillBrush, strokeBrush};

} // namespace keyarc
