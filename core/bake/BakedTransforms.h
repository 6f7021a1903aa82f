#pragma once

#include "core/bake/BakedScene.h"
#include "core/bake/Placement.h"

namespace keyarc {

/// Every node's transform in every take, as links and their keys. Nodes are given by index.
class BakedTransforms {
public:
    /// Fits them all, on all processors. Throws Error, naming the node, if its motion cannot be fitted.
    BakedTransforms(std::span<const Take> takes, const BakeOptions& options,
                    const std::function<void(double fraction)>& checkpoint);

    struct OfNode {
        Linkage linkage;
        bool keyedOnly = true; ///< Its own keys alone move it, in every take, and it needs no helper.
        std::vector<Link> rest;
        /// By take, the keys of each part of each link.
        std::vector<std::vector<Sampler>> samplers;
    };

    [[nodiscard]] OfNode& of(int node) { return m_nodes[node]; }
    /// Whether the exported node keeps its InheritScale, so that its transform need not make up for that.
    [[nodiscard]] bool inherits(int node) const { return m_inherits[node]; }
    [[nodiscard]] const Budget& budgetOf(std::size_t take, int node) const { return m_budgets[take][node]; }

private:
    using Visit = std::function<void(std::size_t take, int node, Placement& placement)>;

    /// Visits every node of every take, and of the rest pose, which comes after the takes.
    void eachPlacement(const Visit& visit);
    void survey();
    void fit(std::size_t take, int node, Placement& placement);

    std::span<const Take> m_takes;
    Take m_rest;
    BakeOptions m_options;
    std::function<void(double)> m_checkpoint;
    std::vector<std::pair<std::size_t, BakeBatch>> m_batches; ///< With their takes.
    std::atomic<int> m_batchesDone = 0;                       ///< Over both passes.
    std::vector<bool> m_inherits;
    std::vector<OfNode> m_nodes;
    std::vector<std::vector<Budget>> m_budgets;
};

/// Fits one property of a node as the options ask, and calls `checkpoint` often.
[[nodiscard]] Sampler fitChannel(const Take& take, NodeId node, Property property, Signal signal,
                                 const BakeOptions& options, const std::function<void()>& checkpoint);

} // namespace keyarc
