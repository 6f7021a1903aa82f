#pragma once

#include "core/eval/surface/Surface.h"
#include "widgets/render/Picture.h"

namespace keyarc {

/// Meshes whose indices are pairs, each with its sRGB colour and opacity.
using GridLines = std::vector<std::pair<Surface, Vec4>>;

/// Fine lines, every tenth line and the two axes, in colours that show against `background`.
[[nodiscard]] GridLines gridLines(const Grid& grid, const Vec3& background);

} // namespace keyarc
