#pragma once

#include "core/view/Camera.h"

namespace keyarc {

/// A caption for a point of the view. Both are in pixels.
struct TagShape {
    Vec2 pixel;
    Vec2 size;
};

/// A box for each tag, below its point. If it would cover a point or another tag, or leave the view, it goes beside or
/// above. One that would still cover an earlier tag gets none: in a crowd, a tag that can be read says more than a
/// heap.
[[nodiscard]] std::vector<std::optional<Box2>> placeTags(std::span<const TagShape> tags, const Vec2& viewSize);

} // namespace keyarc
