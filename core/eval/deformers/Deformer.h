#pragma once

#include "core/eval/art/FigureMesh.h"
#include "core/eval/surface/Surface.h"

namespace keyarc {

/// Declares one step of the stack that moves a mesh's vertices, after its shape keys. Deforming is done on the CPU, so
/// that picking, bounds, drawing and export all see the same vertices.
struct Deformer {
    bool (*isOn)(const Node& node) = nullptr;
    /// Replaces the surface's deformed vertices, and may change the space that they are in.
    void (*apply)(const Pose& pose, const NodePose& node, Surface& surface) = nullptr;
    /// True if it deforms space and needs no per-vertex data. Such a deformer also moves a trail's traced point.
    bool spatial = false;
    bool baked = false; ///< No exchange format has it, so an export bakes it to morph targets.
};

// Each is defined in the file of its name.
[[nodiscard]] Deformer skinDeformer();
[[nodiscard]] Deformer latticeDeformer();
[[nodiscard]] Deformer smearDeformer();

/// In the order in which they apply.
[[nodiscard]] inline std::span<const Deformer> deformers()
{
    static const std::array all{skinDeformer(), latticeDeformer(), smearDeformer()};
    return all;
}

/// Whether the node's shape comes from control points or a deformer that no exchange format supports.
[[nodiscard]] inline bool needsBakedShape(const Node& node)
{
    return node.type == NodeType::Patch || isTessellated(node, node.values)
        || std::ranges::any_of(deformers(),
                               [&](const Deformer& deformer) { return deformer.baked && deformer.isOn(node); });
}

} // namespace keyarc
