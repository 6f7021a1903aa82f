#pragma once

#include "core/geometry/Mesh.h"

#include <functional>

namespace keyarc {

/// Whether to halve the edge between two vertices, which may be new. It must not depend on their order.
using EdgeTest = std::function<bool(std::uint32_t a, std::uint32_t b, double length)>;

/// The same surface, with edges halved until the test passes none. Old vertices keep their numbers, and new ones take
/// the mean of all that their edge's ends hold. Lengths are measured after `linear`.
[[nodiscard]] Mesh subdivided(Mesh mesh, const Mat3& linear, const EdgeTest& splits);
/// Until no edge is longer than `longest`.
[[nodiscard]] Mesh subdivided(Mesh mesh, const Mat3& linear, double longest);

} // namespace keyarc
