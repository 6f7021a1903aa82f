#pragma once

#include "core/bake/Sampler.h"
#include "core/eval/Evaluator.h"

namespace keyarc {

/// One clip as it is exported: its range, and its travel kept or taken out.
class Take {
public:
    /// Throws Error if the clip is too long to export.
    Take(const Document& document, int clip, bool inPlace);

    [[nodiscard]] const Document& document() const { return m_evaluator.document(); }
    [[nodiscard]] const Clip& clip() const { return m_evaluator.clip(); }
    [[nodiscard]] const Evaluator& evaluator() const { return m_evaluator; }
    /// The pose on the clip's first frame.
    [[nodiscard]] const Pose& opening() const { return m_opening; }

    /// How far a cycle carries the node each time round, in world space. `node` indexes the document's; -1 stays put.
    [[nodiscard]] Vec3 travelOf(int node) const
    {
        return node >= 0 && m_motionExcerpts[node] ? m_travel : Vec3::Zero();
    }
    /// What playing in place adds to the node's place in the world.
    [[nodiscard]] Vec3 shiftOf(int node, double frame) const;

    /// Whether IK may turn the node.
    [[nodiscard]] bool isRigged(NodeId node) const { return m_rigged.contains(node); }
    /// Whether the property's channels give it more than one value. The scene is owner 0.
    [[nodiscard]] bool changes(int owner, Property property) const;
    /// Whether the property's keys are such as a glTF gives: floats, on the same frames in every component, with one
    /// interpolation and their own handles.
    [[nodiscard]] bool isAsImported(NodeId node, Property property) const;
    /// From the channels of these properties of one node.
    [[nodiscard]] Timing timingOf(NodeId node, std::initializer_list<Property> properties) const;
    /// An evaluator of these nodes alone, and what they depend on.
    [[nodiscard]] std::shared_ptr<const Evaluator> evaluatorOf(std::vector<NodeId> nodes) const;
    /// Every frame in range on which such an evaluator has a key, or the edge of a plant.
    [[nodiscard]] std::vector<double> marksOf(const Evaluator& part) const;

private:
    int m_index;
    Evaluator m_evaluator;
    Pose m_opening;
    Vec3 m_travel = Vec3::Zero();
    std::vector<bool> m_motionExcerpts;
    bool m_inPlace;
    std::set<NodeId> m_rigged;
};

} // namespace keyarc
