#include "widgets/render/Changes.h"

#include "core/eval/surface/Unchanged.h"
#include "widgets/render/Items.h"

namespace keyarc {
namespace {

bool isOneSurface(const Surface& a, const Surface& b)
{
    return a.mesh == b.mesh && a.deformed == b.deformed && (!a.mesh || a.toWorld.matrix() == b.toWorld.matrix());
}

/// Whether all but the nodes is the same.
bool haveOneSetting(const Picture& a, const Picture& b)
{
    const auto settings = [](const Picture& picture) {
        const Pose& pose = *picture.pose;
        return std::tie(picture.camera, picture.grid, picture.forEditor, picture.transparent, picture.shading,
                        picture.lean, picture.coarse, pose.scene, pose.materials, pose.document->materials);
    };
    const auto fadeAlike = [](const Ghost& x, const Ghost& y) {
        return x.future == y.future && x.opacity == y.opacity && x.camera == y.camera
            && x.pose.materials == y.pose.materials;
    };
    return settings(a) == settings(b) && a.pose->nodes.size() == b.pose->nodes.size()
        && std::ranges::equal(a.ghosts, b.ghosts, fadeAlike);
}

/// Whether a change to the node may show beyond its own surface, even without shadows.
bool reachesFar(const NodePose& node)
{
    const NodeTypeInfo& type = infoOf(node.node->type);
    return node.node->type == NodeType::Light || type.flat || type.groups || node.values.flag(Property::SmearLength);
}

} // namespace

std::vector<Surface> surfacesFor(const Picture& picture, const Picture* earlier)
{
    const Pose& pose = *picture.pose;
    std::vector<Surface> surfaces;
    surfaces.reserve(pose.nodes.size());
    for (const NodePose& node : pose.nodes) {
        if (!picture.shows(node)) {
            surfaces.push_back({.toWorld = node.world});
        } else if (const std::size_t index = surfaces.size(); earlier && hasSameSurface(*earlier->pose, pose, index)) {
            surfaces.push_back(earlier->surfaces[index]);
        } else {
            surfaces.push_back(surfaceOf(pose, node));
        }
    }
    return surfaces;
}

QRect changedPixels(const Picture& before, const Picture& after)
{
    const QRect whole(QPoint(), after.size());
    if (!haveOneSetting(before, after)) {
        return whole;
    }
    QRect changed;
    const auto add = [&](Surface surface, const Camera& camera) {
        surface.toWorld = carriedOver(camera, after.camera) * surface.toWorld;
        changed |= surface.mesh ? pixelsOf(surface, after) : QRect();
    };
    const bool shadows =
        after.hasFloorShadow() || (!after.lean && std::ranges::any_of(after.pose->nodes, [](const NodePose& node) {
            return node.node->type == NodeType::Light;
        }));
    for (std::size_t index = 0; index < after.surfaces.size(); ++index) {
        const auto differs = [&](const Pose& old, std::span<const Surface> had, const Pose& pose,
                                 std::span<const Surface> has) {
            return !isOneSurface(had[index], has[index])
                || (has[index].mesh && !isUnchanged(old.nodes[index], pose.nodes[index]));
        };
        const NodePose& node = after.pose->nodes[index];
        bool own = differs(*before.pose, before.surfaces, *after.pose, after.surfaces);
        if ((own && shadows)
            || ((reachesFar(node) || reachesFar(before.pose->nodes[index]))
                && (own || !isUnchanged(before.pose->nodes[index], node)))) {
            return whole;
        }
        for (std::size_t number = 0; number < after.ghosts.size(); ++number) {
            const Ghost& old = before.ghosts[number];
            const Ghost& ghost = after.ghosts[number];
            if (differs(old.pose, old.surfaces, ghost.pose, ghost.surfaces)) {
                if (reachesFar(node)) {
                    return whole;
                }
                add(old.surfaces[index], old.camera);
                add(ghost.surfaces[index], ghost.camera);
            }
            own = own || old.drawn[index] != ghost.drawn[index]; // A node that has ghosts stands in front of them all.
        }
        if (own) {
            add(before.surfaces[index], after.camera);
            add(after.surfaces[index], after.camera);
        }
    }
    return changed;
}

} // namespace keyarc
