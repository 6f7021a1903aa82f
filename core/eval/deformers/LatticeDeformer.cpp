#include "core/eval/deformers/Deformer.h"
#include "core/eval/surface/PosedGrid.h"

namespace keyarc {
namespace {

/// Moves a zero scale out of the matrix and into the vertices, so that a lattice can push them out of their plane.
void unflatten(Surface& surface)
{
    const Mat3 turn = rotationPart(surface.toWorld.linear());
    const Mat3 squeeze = turn.transpose() * surface.toWorld.linear();
    surface.deformed = std::make_shared<Vertices>(
        Vertices{squeeze.cast<float>() * surface.positions(), cofactorsOf(squeeze).cast<float>() * surface.normals()});
    surface.toWorld.linear() = turn;
}

void applyLattices(const Pose& pose, const NodePose& node, Surface& surface)
{
    for (const NodeId id : node.node->lattices) {
        const Cage cage = cageOf(pose.of(id));
        const Affine box = boxToWorld(pose.of(id));
        if (cage.offsets.isZero(0) || !isInvertible(box.linear())) {
            continue;
        }
        if (!isInvertible(surface.toWorld.linear())) {
            unflatten(surface);
        }
        surface.deformed = std::make_shared<Vertices>(
            caged(surface.positions(), surface.normals(), cage, box.inverse() * surface.toWorld));
    }
}

} // namespace

Deformer latticeDeformer()
{
    return {.isOn = [](const Node& node) { return !node.lattices.empty(); },
            .apply = applyLattices,
            .spatial = true,
            .baked = true};
}

} // namespace keyarc
