#pragma once

#include "core/bake/Sampler.h"
#include "core/eval/Evaluator.h"

namespace keyarc {

/// One clip as it is exported: its range, with its root motion kept or removed.
class Take {
public:
    /// Throws Error if the clip is too long to export.
    Take(const Document& document, int clip, bool inPlace);

    [[nodiscard]] const Document& document() const { return m_evaluator.document(); }
    [[nodiscard]] const Clip& clip() const { return m_evaluator.clip(); }
    [[nodiscard]] const Evaluator& evaluator() const { return m_evaluator; }
    /// The pose on the clip's first frame.
    [[nodiscard]] const Pose& opening() const { return m_opening; }

    /// The node's root motion per cycle, in world space. `node` indexes the document's nodes; -1 gives zero.
    [[nodiscard]] Vec3 rootMotionOf(int node) const
    {
        return node >= 0 && m_followsRoot[node] ? m_rootMotion : Vec3::Zero();
    }
    /// The offset to the node's world position that cancels its root motion. Zero unless exporting in place.
    [[nodiscard]] Vec3 shiftOf(int node, double frame) const;

    /// Whether IK may rotate the node.
    [[nodiscard]] bool isRigged(NodeId node) const { return m_rigged.contains(node); }
    /// Whether a flight or a spring may move the node from where its parent leaves it.
    [[nodiscard]] bool isCorrected(NodeId node) const { return m_corrected.contains(node); }
    /// Whether the node's world matrix may differ from its parent's times its own, because of its InheritScale.
    [[nodiscard]] bool isRescaled(int node) const { return m_rescaled[node]; }
    /// Whether the node plays on twos or slower, and the frame whose pose it then shows.
    [[nodiscard]] bool isHeld(NodeId node) const;
    [[nodiscard]] double shownFrame(NodeId node, double frame) const;

    /// Whether the property's channels give it more than one value. The scene is owner 0.
    [[nodiscard]] bool changes(int owner, Property property) const;
    /// Whether the property's keys look imported from a glTF: float values, on the same frames in every component, and
    /// either all linear or all cubic with free handles.
    [[nodiscard]] bool isAsImported(NodeId node, Property property) const;
    /// The key times of these properties of one node.
    [[nodiscard]] Timing timingOf(NodeId node, std::initializer_list<Property> properties) const;
    /// An evaluator of these nodes alone, and what they depend on.
    [[nodiscard]] std::shared_ptr<const Evaluator> evaluatorOf(std::vector<NodeId> nodes) const;
    /// The node, and all that decide its pose.
    [[nodiscard]] std::set<NodeId> sourcesOf(NodeId node) const;
    /// Every frame in range on which `part`, from evaluatorOf(), has a key, or a plant, a flight or an ease starts or
    /// ends. With springs, every frame.
    [[nodiscard]] std::vector<double> marksOf(const Evaluator& part) const;

private:
    Evaluator m_evaluator;
    std::shared_ptr<const Excerpter> m_parts;
    Pose m_opening;
    Vec3 m_rootMotion = Vec3::Zero();
    std::vector<bool> m_followsRoot;
    std::vector<bool> m_rescaled;
    bool m_inPlace;
    std::set<NodeId> m_rigged;
    std::set<NodeId> m_corrected;
};

} // namespace keyarc
