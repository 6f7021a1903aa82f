#pragma once

#include "core/bake/Take.h"
#include "core/base/Progress.h"
#include "core/deform/Deform.h"

namespace keyarc {

/// Bakes what lattices and spline surfaces do to one node's mesh into a few morph targets. They are the principal
/// components of the shapes that the mesh passes through, so one keyed lattice point makes one target, however long the
/// clip. The targets are in the bind pose, so that a player, which morphs before it skins, gets the same vertices.
class ShapeBasis {
public:
    /// `tolerance` is a distance in the mesh's space. The takes must outlive this object.
    ShapeBasis(std::span<const Take> takes, NodeId node, double tolerance, const std::function<void()>& checkpoint);

    /// The mesh as it is on the first take's first frame, with the morph targets added.
    [[nodiscard]] const std::shared_ptr<const Mesh>& mesh() const { return m_mesh; }
    /// The targets' weights. The result refers to this basis.
    [[nodiscard]] Signal signalOf(std::size_t take) const;
    /// True if the tolerance would take too many targets, so that only those that matter most were kept.
    [[nodiscard]] bool isCoarse() const { return m_loss > m_tolerance; }

private:
    /// An orthonormal basis of vertex offsets, and each sampled shape's coefficients (amounts) in it.
    struct Span {
        Eigen::MatrixXf directions;
        Eigen::MatrixXf normals; ///< For each direction, the samples' normal offsets times their amounts, summed.
        Eigen::MatrixXf amounts; ///< A column for each sample, and spare ones of zeros.
        Eigen::Index samples = 0;
    };

    [[nodiscard]] Vertices shapeAt(std::size_t take, double frame) const;
    /// Adds a sample. True if that took a new direction.
    bool extend(Span& span, const Vertices& shape, double tolerance) const;
    [[nodiscard]] Span spanOfTakes(const std::function<void()>& checkpoint);
    /// Rotates the basis to its principal components, the least significant first.
    static void makePrincipal(Span& span);
    /// The largest error in any vertex of any sample if the first `least` directions were dropped.
    [[nodiscard]] static double lossWithout(const Span& span, Eigen::Index least);
    void drop(Span& span, Eigen::Index least);
    void makeTargets(Span span, Mesh& mesh);

    NodeId m_node;
    double m_tolerance;
    Eigen::Index m_mostTargets = 0;
    double m_loss = 0;                                          ///< The largest error that one drop() has caused.
    std::vector<std::shared_ptr<const Evaluator>> m_evaluators; ///< By take.
    std::vector<std::vector<double>> m_marks;
    NodePose m_opening;
    std::shared_ptr<const Mesh> m_source;
    Vertices m_base;
    Eigen::MatrixXf m_toWeights; ///< A column for each target; its dot product with the vertex offsets is the weight.
    std::shared_ptr<const Mesh> m_mesh;
};

/// For each morph target, the farthest that it moves a vertex.
[[nodiscard]] Numbers leverageOf(const Mesh& mesh);

} // namespace keyarc
