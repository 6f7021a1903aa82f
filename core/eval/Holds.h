#pragma once

#include "core/eval/Pose.h"

#include <QHash>

namespace keyarc {

/// Which nodes of a clip play on twos, threes or fours, and which frame each shows.
class PoseHolds {
public:
    PoseHolds(const Document& document, const Clip& clip);

    [[nodiscard]] bool isEmpty() const { return m_rhythms.empty(); }
    [[nodiscard]] bool holds(NodeId node) const { return m_rhythmOf.contains(node); }
    /// The frame whose pose the node shows at `frame`.
    [[nodiscard]] double shownFrame(NodeId node, double frame) const;

    /// Gives each held node the pose that `poseAt` has for it on its shownFrame(). It still moves with a parent that
    /// has another timing. `order` lists the nodes' indices, parents first.
    void apply(Pose& pose, std::span<const int> order, const std::function<Pose(double)>& poseAt) const;

private:
    /// The nodes that change pose together. The count starts afresh on each of their keys, so that no key is missed.
    struct Rhythm {
        int step = 2;
        std::vector<double> starts;

        [[nodiscard]] double shownAt(double frame) const;
    };

    std::vector<Rhythm> m_rhythms;
    QHash<NodeId, int> m_rhythmOf;
};

} // namespace keyarc
