#pragma once

#include "core/deform/Sculpting.h"
#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

/// A shape key is a morph target of a node's mesh. Its weight is an element of Property::Weights.
namespace keyarc {

/// True for a mesh, a built-in shape or a picture, with vertices.
[[nodiscard]] bool takesShapeKeys(const Node& node);
/// Adds a shape key with no offsets, at full weight. A built-in shape is first divided finely enough to bend.
int addShapeKey(Document& document, NodeId node, const QString& name);
void renameShapeKey(Document& document, NodeId node, int shape, const QString& name);
void removeShapeKey(Document& document, NodeId node, int shape);
/// Halves every edge of the node's own mesh. Throws Error if that would make too many vertices.
void subdivideMesh(Document& document, NodeId node);

struct ShapeFit {
    int shape = 0;
    bool sameVertices = false; ///< The vertices were copied, not resampled.
    int addedVertices = 0;
    double worst = 0; ///< As in Resampled.
    double mean = 0;
};

/// Adds a shape key that makes `node` look as `model` does in the pose, ignoring the model's position. With `fitted`,
/// the shape is scaled to the node's own size. `tolerance` is as for resample(). Throws Error if either has no surface.
ShapeFit addShapeFrom(Document& document, const Pose& pose, NodeId node, NodeId model, double tolerance, bool fitted,
                      Progress& progress);

/// One drag of some vertices of a shape key. They follow in world space, through whatever skin and lattices come after.
class Sculpt {
public:
    /// The pose must show the shape at full weight. `radius` is that of the soft falloff, in world space.
    Sculpt(const Pose& pose, NodeId node, int shape, std::span<const int> vertices, double radius);
    void apply(Document& document, const Affine& change) const;

private:
    struct Grip {
        int vertex;
        Vec3 place;   ///< In world space.
        Mat3 toShape; ///< From a world-space move to a shape key offset, times the soft weight.
    };

    NodeId m_node;
    int m_shape;
    std::shared_ptr<const Mesh> m_mesh;
    Welded m_welded;
    NormalTurner m_turner;
    std::vector<Grip> m_grips;
};

} // namespace keyarc
