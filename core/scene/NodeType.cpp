#include "core/scene/NodeType.h"

#include "core/geometry/Primitives.h"

#include <map>
#include <mutex>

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
        {Lattice, "lattice", "Lattice"},
        {Patch, "patch", "Patch", primitives::rectangle},
        {Outline, "outline", "Outline", [](int) { return keyarc::Mesh(); }, true},
    };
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
