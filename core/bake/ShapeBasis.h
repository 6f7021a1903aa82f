#pragma once

#include "core/bake/Take.h"
#include "core/base/Progress.h"
#include "core/deform/Deform.h"

namespace keyarc {

/// What lattices and spline surfaces do to one node's mesh, as a few morph targets. They lie before its skin, so that
/// a player, which morphs first, arrives at the same vertices.
class ShapeBasis {
public:
    /// `tolerance` is a distance in the mesh's space. The takes must outlive it.
    ShapeBasis(std::span<const Take> takes, NodeId node, double tolerance, const std::function<void()>& checkpoint);

    /// As on the first take's first frame, with the targets.
    [[nodiscard]] const std::shared_ptr<const Mesh>& mesh() const { return m_mesh; }
    /// The targets' weights. The result refers to this basis.
    [[nodiscard]] Signal signalOf(std::size_t take) const;
    /// True if the tolerance would take too many targets, so that only those that matter most were kept.
    [[nodiscard]] bool isCoarse() const { return m_loss > m_tolerance; }

private:
    /// Orthonormal changes of shape, and what each sample has of them.
    struct Span {
        Eigen::MatrixXf directions;
        Eigen::MatrixXf normals; ///< For each, the samples' changes of normal, summed by their amounts of it.
        Eigen::MatrixXf amounts; ///< A column for each sample, and spare ones of zeros.
        Eigen::Index samples = 0;
    };

    [[nodiscard]] Vertices shapeAt(std::size_t take, double frame) const;
    /// Adds a sample. True if that took a new direction.
    bool extend(Span& span, const Vertices& shape, double tolerance) const;
    [[nodiscard]] Span spanOfTakes(const std::function<void()>& checkpoint);
    /// Turns the span to its principal components, the least first.
    static void makePrincipal(Span& span);
    /// The farthest that any vertex of any sample would be off without so many of the first directions.
    [[nodiscard]] static double lossWithout(const Span& span, Eigen::Index least);
    void drop(Span& span, Eigen::Index least);
    void makeTargets(Span span, Mesh& mesh);

    NodeId m_node;
    double m_tolerance;
    Eigen::Index m_mostTargets = 0;
    double m_loss = 0;                                          ///< The most that dropping directions has cost at once.
    std::vector<std::shared_ptr<const Evaluator>> m_evaluators; ///< By take.
    std::vector<std::vector<double>> m_marks;
    NodePose m_opening;
    std::shared_ptr<const Mesh> m_source;
    Vertices m_base;
    Eigen::MatrixXf m_toWeights; ///< A column for each target, to multiply a change of shape by.
    std::shared_ptr<const Mesh> m_mesh;
};

/// For each morph target, the farthest that it moves a vertex.
[[nodiscard]] Numbers leverageOf(const Mesh& mesh);

} // namespace keyarc
