#pragma once

#include <QString>

namespace keyarc {

/// What a joint's name says that it is. Some words mean one of two things: a "leg" is a thigh or a shin, and a
/// "shoulder" a collar bone or an upper arm.
enum class NamedPart {
    Unknown,
    Hips,
    Spine,
    Neck,
    Head,
    Jaw,
    Eye,
    Collar,
    Shoulder,
    UpperArm,
    LowerArm,
    Hand,
    Palm,
    Finger,
    UpperLeg,
    Leg,
    LowerLeg,
    Foot,
    Toes,
    Appendage, ///< Hair, a tail, clothing or a prop.
};

struct JointName {
    NamedPart part = NamedPart::Unknown;
    int side = -1;       ///< leftSide, rightSide, or -1 if it does not say.
    int finger = -1;     ///< From 0 for the thumb, or -1 if it does not say.
    bool helper = false; ///< A twist joint, a socket, or a control of another program's rig.
    bool end = false;    ///< It only marks where its parent's bone ends.
};

[[nodiscard]] JointName readJointName(const QString& name);

} // namespace keyarc
