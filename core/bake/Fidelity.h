#pragma once

#include "core/bake/Budget.h"

#include <QHash>

namespace keyarc {

/// The largest of some error, and where it was.
struct Worst {
    double amount = -1; ///< Negative if there was nothing to measure.
    QString node;
    QString clip;
    double frame = 0;
};

/// How much a velocity, taken over one frame, changes across a cycle's seam.
struct SeamKink {
    Worst worst;
    double elsewhere = 0; ///< The most that the same node's changes on any other frame.
    bool jumps = false;   ///< The node leaps in the last frame, as it does nowhere else.
};

/// How an export, read back, differs from its source. Distances are in world space.
struct Fidelity {
    Worst joint;
    Worst turn; ///< Degrees.
    Worst vertex;
    Worst slide; ///< Of a planted node, from where its plant began.
    Worst seam;  ///< Between the ends of a cycle, its travel aside.
    Worst seamTurn;
    SeamKink seamVelocity; ///< Units a frame.
    SeamKink seamTurnRate; ///< Degrees a frame.
};

/// The names that an export gives to the source's nodes, and to those that hold their meshes.
struct Counterparts {
    QHash<NodeId, QString> nodes;
    QHash<NodeId, QString> meshes;
};

/// The times at which a format can be held to its source.
struct Scrutiny {
    FrameRange range;
    bool betweenFrames = true;
    Tolerance tolerance;             ///< A larger error is excused only within 0.01 frame of a jump.
    const Pose* firstPose = nullptr; ///< In a format that bends one mesh through all clips, the pose that gave it.
};

/// Adds how `copy`, which starts at its frame 0, plays the take: four times a frame, between the keys that were
/// written, and on the take's own. A long or heavy take is sampled more thinly, but still where it is steepest.
void compare(const Take& take, const Evaluator& copy, const Counterparts& names, const Scrutiny& scrutiny,
             Fidelity& fidelity, const std::function<void(double fraction)>& checkpoint);

} // namespace keyarc
