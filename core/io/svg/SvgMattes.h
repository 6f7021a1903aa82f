#pragma once

#include "core/io/svg/SvgReading.h"

/// Putting clips and masks on the parts of an SVG.
namespace keyarc::svg {

/// A group with no matte and no values of its own.
[[nodiscard]] bool isPlainGroup(const ArtPart& part);
/// As a mask, it would give the same by its alpha as by its luminance.
[[nodiscard]] bool isPlainWhite(const ArtPart& part);
/// A part that has a matte already goes into a group, which takes the new one.
void addMatte(ArtPart& part, ArtPart matte, MatteKind kind, const QString& noun);
/// The part's bounds with room for its strokes, if `stroked`, in the setting's user space.
[[nodiscard]] Box2 userBoundsOf(const ArtPart& part, const Setting& setting, bool stroked);
/// Clips the part to a box, if it reaches beyond that.
void confine(SvgReading& reading, ArtPart& part, const Box2& box, const Setting& setting);

} // namespace keyarc::svg
