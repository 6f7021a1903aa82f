#include "core/scene/NodeType.h"

#include "core/geometry/Primitives.h"

namespace keyarc {

std::span<const NodeTypeInfo> nodeTypes()
{
    using enum NodeType;
    // In the order of the enumeration.
    static constexpr NodeTypeInfo table[] = {
        {Empty, "empty", "Empty"},
        {Joint, "joint", "Joint"},
        {Cube, "cube", "Cube", primitives::cube},
        {Sphere, "sphere", "Sphere", primitives::sphere},
        {Cylinder, "cylinder", "Cylinder", primitives::cylinder},
        {Cone, "cone", "Cone", primitives::cone},
        {Rectangle, "rectangle", "Rectangle", primitives::rectangle, true},
        {Ellipse, "ellipse", "Ellipse", primitives::ellipse, true},
        {Image, "image", "Image", primitives::rectangle, true},
        {Mesh, "mesh", "Mesh"},
        {Camera, "camera", "Camera"},
        {Light, "light", "Light"},
        {Path, "path", "Path"},
    };
    return table;
}

const NodeTypeInfo& infoOf(NodeType type)
{
    return nodeTypes()[static_cast<int>(type)];
}

const std::shared_ptr<const Mesh>& builtInMesh(NodeType type)
{
    static const auto meshes = [] {
        std::vector<std::shared_ptr<const Mesh>> all;
        for (const NodeTypeInfo& info : nodeTypes()) {
            all.push_back(info.geometry ? std::make_shared<Mesh>(info.geometry()) : nullptr);
        }
        return all;
    }();
    return meshes[static_cast<int>(type)];
}

} // namespace keyarc
