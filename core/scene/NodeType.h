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
    Outline,
    Reference,
    Polygon,
    Star,
    Text,
    Group,
    Slot
};

class PropertyValues;

enum class PointLayout { None, Row, Grid };

/// All that sets one type of node apart. Other code asks for these traits, so that a new type is one row.
struct NodeTypeInfo {
    NodeType type;
    const char* name; ///< Used in files, and as the name of its icon.
    const char* label;
    Mesh (*geometry)(int divisions) = nullptr;
    bool flat = false;                      ///< Unlit, in its own XY plane, and stacked by order.
    PointLayout points = PointLayout::None; ///< How its control points are arranged.
    int mostPoints = 0;                     ///< The limit on control points, for PointLayout::Row.
    bool spline = false;                    ///< Its mesh is built from its properties at each time.
    bool figure = false;                    ///< It is made of curves, with a fill and a stroke.
    bool groups = false;                    ///< It fades, blends and is matted with all below it, as one picture.
    bool boxed = false;                     ///< It has a size and a pivot.
    bool squashes = true;
    bool equipment = false; ///< A camera, a light or a reference, which is not part of what is shown.
    bool spatial = true;    ///< It has a place in the world, and so a transform and a marker.
    /// Sets the values whose defaults differ for this type. Files leave those defaults out.
    void (*setDefaults)(PropertyValues& values) = nullptr;
    /// Positions a node that the user has just added. `flatScene` is true in 2D.
    void (*place)(PropertyValues& values, bool flatScene) = nullptr;
};

[[nodiscard]] std::span<const NodeTypeInfo> nodeTypes();
[[nodiscard]] const NodeTypeInfo& infoOf(NodeType type);

/// The geometry that every node of the type shares, or null.
[[nodiscard]] const std::shared_ptr<const Mesh>& builtInMesh(NodeType type, int divisions);

inline bool hasControlGrid(NodeType type)
{
    return infoOf(type).points == PointLayout::Grid;
}

inline bool hasPoints(NodeType type)
{
    return infoOf(type).points == PointLayout::Row;
}

inline bool isSpline(NodeType type)
{
    return infoOf(type).spline;
}

} // namespace keyarc
