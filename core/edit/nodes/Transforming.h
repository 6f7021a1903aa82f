#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

/// Each function changes `document` from `pose`, which is the pose that it showed when the gesture began.
namespace keyarc {

/// Those of `nodes` that a transform can change: unlocked, not hidden, not skinned and not references.
[[nodiscard]] std::vector<NodeId> transformable(const Document& document, std::span<const NodeId> nodes);
/// Those of `nodes` that lie below no other of them.
[[nodiscard]] std::vector<NodeId> topmost(const Document& document, std::span<const NodeId> nodes);

/// The node to edit in order to move this one, or to rotate it if `turning`. For the tip of a limb in full IK that is
/// its target, though for rotating only if the target drives the tip's rotation. Any other node is its own handle.
[[nodiscard]] NodeId handleOf(const Pose& pose, NodeId id, bool turning);

/// `offset` is in world space. A descendant of another of the nodes moves only with it, and an IK tip by its target.
void moveNodes(Document& document, const EditContext& context, const Pose& pose, std::span<const NodeId> nodes,
               const Vec3& offset);

/// Turns a node about its own origin and a world-space axis. Euler angles keep whole turns.
void turnNode(Document& document, const EditContext& context, const Pose& pose, NodeId node, const Vec3& axis,
              double degrees);

/// Turns nodes together about a world-space line, so that they swing round it as well as turn.
void orbitNodes(Document& document, const EditContext& context, const Pose& pose, std::span<const NodeId> nodes,
                const Vec3& point, const Vec3& axis, double degrees);

/// The world-space axes about which a node's three Euler angles turn it, as columns. In gimbal lock two coincide.
[[nodiscard]] Mat3 gimbalAxes(const Pose& pose, const NodePose& node);

/// Scales a node along world-space `axes`. If those are not its local axes, each local axis is scaled by the change in
/// its length.
void scaleNode(Document& document, const EditContext& context, const Pose& pose, NodeId node, const Mat3& axes,
               const Vec3& factors);

/// Moves a node's origin by a world-space offset, in every clip, while its geometry and children stay where they are.
void movePivot(Document& document, const Pose& pose, NodeId node, const Vec3& offset);

/// The Euler angles displayed for a node that is posed at this frame of the clip. For a quaternion they are the angles
/// that were typed for it, or else those nearest `near`.
[[nodiscard]] Vec3 shownAngles(const Clip& clip, double frame, const NodePose& node, const Vec3& near = Vec3::Zero());
/// Sets the rotation from displayed angles. A quaternion remembers them, so they read back as they were typed.
void setShownAngles(Document& document, const EditContext& context, const NodePose& node, const Vec3& degrees,
                    const Vec3& near = Vec3::Zero());

} // namespace keyarc
