#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Evaluator.h"
#include "core/view/Camera.h"

namespace keyarc {

/// A move of a camera, in the terms of a view's navigation. Angles are degrees.
struct Steering {
    Vec3 pivot = Vec3::Zero(); ///< In world space. The camera swings round it.
    double yaw = 0;            ///< About the world's Y.
    double pitch = 0;          ///< Upwards. It stops short of looking straight up or down.
    double roll = 0;           ///< About the line of sight, anticlockwise.
    Vec3 slide = Vec3::Zero(); ///< Along the camera's own axes, before it is turned.
    double zoom = 1;           ///< Divides the height that an orthographic camera sees.
};

/// What a camera swings round: the node that it aims at, or else the middle of the selection or of the scene. If that
/// is out of the picture, it is a point straight ahead.
[[nodiscard]] Vec3 steeringPivot(const Pose& pose, const NodePose& camera, std::span<const NodeId> selected);

/// Moves the camera from where it stands in `pose`, which `evaluator` gave. Auto-key keys its whole framing. Throws
/// Error if the camera is locked or hidden.
void steerCamera(Document& document, const EditContext& context, const Evaluator& evaluator, const Pose& pose,
                 NodeId camera, const Steering& steering);

/// The slide and zoom that fit a world-space box in a camera's picture.
[[nodiscard]] Steering steeringToFrame(const Camera& camera, const Box3& box);

} // namespace keyarc
