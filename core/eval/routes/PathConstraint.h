#pragma once

#include "core/eval/Pose.h"
#include "core/eval/routes/Trajectory.h"

#include <mutex>

namespace keyarc {

/// Places one node that is a path, rides a route or aims. It keeps the last route that it measured, so one that does
/// not change shape is measured once.
class PathConstraint {
public:
    [[nodiscard]] static bool isNeeded(const Clip& clip, const NodePose& fixed);
    PathConstraint(const Document& document, const Clip& clip, const NodePose& fixed);

    /// Sets the world matrix. All that the node depends on must be placed. A position in `changes` is not retimed.
    void place(const Pose& pose, NodePose& node, const AddressValues* changes) const;
    /// Gives a path its shape, once it is placed for good.
    void shape(NodePose& node) const;

private:
    void ride(const Pose& pose, NodePose& node, const AddressValues* changes) const;
    void findProgress(const Pose& pose, NodePose& node, PathState& pathState, const AddressValues* changes) const;
    [[nodiscard]] double progressAt(double frame) const;
    /// In the route's space.
    [[nodiscard]] Mat3 frameOnRoute(const Pose& pose, const PropertyValues& values, PathState& pathState) const;
    [[nodiscard]] double bankOf(const Pose& pose, const PropertyValues& values, const PathState& pathState) const;

    const Clip& m_clip;
    Stack m_progress;
    std::optional<Trajectory> m_trajectory;

    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const RouteFrames> m_frames;
    mutable std::shared_ptr<const Route> m_shape;
    mutable std::vector<double> m_shapeSource; ///< The points and the linear map that made it.
};

} // namespace keyarc
