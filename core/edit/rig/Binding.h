#pragma once

#include "core/base/Progress.h"
#include "core/deform/Weights.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Skins the node to these joints with automatic weights. The bind pose is `shown` or, if the node is skinned already,
/// the rest pose. A shape is first divided finely enough to bend, and a picture traced. Throws Error if it cannot be
/// skinned.
void bindSkin(Document& document, const Pose& shown, NodeId node, std::span<const NodeId> joints, Progress& progress);
void unbindSkin(Document& document, NodeId node);

enum class BrushMode { Add, Subtract, Smooth };

/// One stroke of the weight brush, for one joint, on every mesh that the joint skins.
class WeightStroke {
public:
    WeightStroke(const Pose& pose, NodeId joint, BrushMode mode, double strength);

    /// Applies the brush within a sphere in world space. Going over a place again within the stroke adds nothing.
    void dab(const Vec3& centre, double radius);
    /// Writes the stroke so far into the document of the pose.
    void apply(Document& document) const;

private:
    struct Canvas {
        NodeId node;
        std::shared_ptr<const Mesh> mesh;
        Welded welded;
        Eigen::Matrix3Xd points;
        int joint;
        int heir; ///< The joint that takes subtracted weight where no other has any.
        std::vector<float> coverage;
    };

    void smooth(const Canvas& canvas, std::vector<float>& weights) const;

    std::vector<Canvas> m_canvases;
    BrushMode m_mode;
    float m_strength;
};

/// The pose with each mesh that the joint skins coloured by its weights, from blue at 0 to red at 1.
[[nodiscard]] Pose showingWeights(const Pose& pose, NodeId joint);
/// The editable meshes that the joint skins.
[[nodiscard]] std::vector<NodeId> skinnedBy(const Document& document, NodeId joint);

} // namespace keyarc
