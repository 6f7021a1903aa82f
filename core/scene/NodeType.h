#pragma once

#include "core/geometry/Mesh.h"

#include <span>

namespace keyarc {

enum class NodeType {
    Empty,
    Joint,
    Cube,
    Sphere,
    Cylinder,
    Cone,
    Rectangle,
    Ellipse,
    Image,
    Mesh,
    Camera,
    Light,
    Path
};

struct NodeTypeInfo {
    NodeType type;
    const char* name; ///< In files, and of its icon.
    const char* label;
    Mesh (*geometry)() = nullptr;
    bool flat = false; ///< Unlit, in its own XY plane, and stacked by order.
};

[[nodiscard]] std::span<const NodeTypeInfo> nodeTypes();
[[nodiscard]] const NodeTypeInfo& infoOf(NodeType type);

/// The geometry that every node of the type shares, or null.
[[nodiscard]] const std::shared_ptr<const Mesh>& builtInMesh(NodeType type);

} // namespace keyarc
