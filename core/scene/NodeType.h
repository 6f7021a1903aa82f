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
    Path,
    Lattice,
    Patch,
    Outline
};

struct NodeTypeInfo {
    NodeType type;
    const char* name; ///< In files, and of its icon.
    const char* label;
    Mesh (*geometry)(int divisions) = nullptr;
    bool flat = false; ///< Unlit, in its own XY plane, and stacked by order.
};

[[nodiscard]] std::span<const NodeTypeInfo> nodeTypes();
[[nodiscard]] const NodeTypeInfo& infoOf(NodeType type);

/// The geometry that every node of the type shares, or null.
[[nodiscard]] const std::shared_ptr<const Mesh>& builtInMesh(NodeType type, int divisions);

/// Its control points stand in a grid.
constexpr bool hasControlGrid(NodeType type)
{
    return type == NodeType::Lattice || type == NodeType::Patch;
}

/// Its control points stand in a row.
constexpr bool hasPoints(NodeType type)
{
    return type == NodeType::Path || type == NodeType::Outline;
}

/// Its mesh is made from its control points at each time.
constexpr bool isSpline(NodeType type)
{
    return type == NodeType::Patch || type == NodeType::Outline;
}

} // namespace keyarc
