#pragma once

#include "core/geometry/Mesh.h"

#include <functional>

namespace keyarc {

/// Whether to halve the edge between two vertices, which may be new. It must not depend on their order.
using EdgeTest = std::function<bool(std::uint32_t a, std::uint32_t b, double length)>;

/// The same surface, with edges halved until `splits` is false for all of them. Old vertices keep their indices, and
/// new ones average the attributes of their edge's ends. Lengths are measured after applying `linear`.
[[nodiscard]] Mesh subdivided(Mesh mesh, const Mat3& linear, const EdgeTest& splits);
/// Until no edge is longer than `longest`.
[[nodiscard]] Mesh subdivided(Mesh mesh, const Mat3& linear, double longest);

} // namespace keyarc
