#include "core/scene/NodeType.h"

#include "core/base/Limits.h"
#include "core/geometry/Primitives.h"
#include "core/scene/ControlGrid.h"

#include <map>
#include <mutex>

namespace keyarc {

namespace {

/// The colour multiplies a picture, a material or a light, so it starts white.
void startUntinted(PropertyValues& values)
{
    values.setVector(Property::Color, Vec3::Ones());
}

void startStroked(PropertyValues& values)
{
    values.setNumber(Property::StrokeWidth, 0.06);
}

void startAsHexagon(PropertyValues& values)
{
    values.setNumber(Property::Sides, 6);
}

Mesh noFixedMesh(int)
{
    return {};
}

void startUnrendered(PropertyValues& values)
{
    values.setNumber(Property::Renders, 0);
}

void startAsLattice(PropertyValues& values)
{
    layOut(NodeType::Lattice, ControlGrid(), values);
}

void startAsPatch(PropertyValues& values)
{
    layOut(NodeType::Patch, {{4, 4, 1}, GridBasis::Bezier}, values);
}

void placeCamera(PropertyValues& values, bool flatScene)
{
    values.setVector(Property::Position, flatScene ? Vec3(0, 0, 10) : Vec3(0, 1, 6));
    values.setNumber(Property::Projection, flatScene ? 1 : 0);
}

void placeLight(PropertyValues& values, bool)
{
    values.setVector(Property::Position, {2, 3, 0});
    values.setVector(Property::Rotation, {-45, 25, 0});
}

} // namespace

std::span<const NodeTypeInfo> nodeTypes()
{
    using enum NodeType;
    // In the order of the enumeration.
    // clang-format off
    static constexpr NodeTypeInfo table[] = {
        {.type = Empty, .name = "empty", .label = "Empty"},
        {.type = Joint, .name = "joint", .label = "Joint"},
        {.type = Cube, .name = "cube", .label = "Cube", .geometry = primitives::cube, .boxed = true},
        {.type = Sphere, .name = "sphere", .label = "Sphere", .geometry = primitives::sphere, .boxed = true},
        {.type = Cylinder, .name = "cylinder", .label = "Cylinder", .geometry = primitives::cylinder, .boxed = true},
        {.type = Cone, .name = "cone", .label = "Cone", .geometry = primitives::cone, .boxed = true},
        {.type = Rectangle, .name = "rectangle", .label = "Rectangle", .geometry = primitives::rectangle,
         .flat = true, .figure = true, .boxed = true},
        {.type = Ellipse, .name = "ellipse", .label = "Ellipse", .geometry = primitives::ellipse, .flat = true,
         .figure = true, .boxed = true},
        {.type = Image, .name = "image", .label = "Image", .geometry = primitives::rectangle, .flat = true,
         .boxed = true, .setDefaults = startUntinted},
        {.type = Mesh, .name = "mesh", .label = "Mesh", .boxed = true, .setDefaults = startUntinted},
        {.type = Camera, .name = "camera", .label = "Camera", .squashes = false, .equipment = true,
         .place = placeCamera},
        {.type = Light, .name = "light", .label = "Light", .squashes = false, .equipment = true,
         .setDefaults = startUntinted, .place = placeLight},
        {.type = Path, .name = "path", .label = "Path", .points = PointLayout::Row, .mostPoints = limits::pathPoints,
         .squashes = false},
        {.type = Lattice, .name = "lattice", .label = "Lattice", .points = PointLayout::Grid, .boxed = true,
         .squashes = false, .setDefaults = startAsLattice},
        {.type = Patch, .name = "patch", .label = "Patch", .geometry = primitives::rectangle,
         .points = PointLayout::Grid, .spline = true, .boxed = true, .setDefaults = startAsPatch},
        {.type = Outline, .name = "outline", .label = "Outline", .geometry = noFixedMesh,
         .flat = true, .points = PointLayout::Row, .mostPoints = limits::outlinePoints, .spline = true,
         .figure = true, .setDefaults = startStroked},
        {.type = Reference, .name = "reference", .label = "Reference", .squashes = false, .equipment = true,
         .spatial = false, .setDefaults = startUnrendered},
        {.type = Polygon, .name = "polygon", .label = "Polygon", .geometry = noFixedMesh, .flat = true, .spline = true,
         .figure = true, .boxed = true, .setDefaults = startAsHexagon},
        {.type = Star, .name = "star", .label = "Star", .geometry = noFixedMesh, .flat = true, .spline = true,
         .figure = true, .boxed = true},
        {.type = Text, .name = "text", .label = "Text", .geometry = noFixedMesh, .flat = true, .spline = true,
         .figure = true},
        {.type = Group, .name = "group", .label = "Group", .groups = true},
        {.type = Slot, .name = "slot", .label = "Slot", .groups = true},
    };
    // clang-format on
    return table;
}

const NodeTypeInfo& infoOf(NodeType type)
{
    return nodeTypes()[static_cast<int>(type)];
}

const std::shared_ptr<const Mesh>& builtInMesh(NodeType type, int divisions)
{
    static std::map<std::pair<NodeType, int>, std::shared_ptr<const Mesh>> meshes;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    auto& mesh = meshes[{type, divisions}];
    if (!mesh && infoOf(type).geometry != nullptr) {
        mesh = std::make_shared<Mesh>(infoOf(type).geometry(divisions));
    }
    return mesh;
}

} // namespace keyarc
