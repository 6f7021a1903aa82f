#pragma once

#include "core/bake/Budget.h"

#include <QHash>

namespace keyarc {

/// The largest error of one kind, and where it occurred.
struct Worst {
    double amount = -1; ///< Negative if there was nothing to measure.
    QString node;
    QString clip;
    double frame = 0;
};

/// How much a velocity, taken over one frame, changes across a cycle's seam.
struct SeamKink {
    Worst worst;
    double elsewhere = 0; ///< The same node's largest change of velocity on any other frame.
    bool jumps = false;   ///< The node jumps in the last frame, by far more than anywhere else.
};

/// How an export, read back, differs from its source. Distances are in world space.
struct Fidelity {
    Worst joint;
    Worst turn; ///< Degrees.
    Worst vertex;
    Worst slide; ///< How far a planted node slides from where its plant began.
    Worst seam;  ///< The gap between the ends of a cycle, not counting root motion.
    Worst seamTurn;
    SeamKink seamVelocity; ///< Units a frame.
    SeamKink seamTurnRate; ///< Degrees a frame.
};

/// By source node, its name in the export, and the name of the exported node that has its mesh.
struct Counterparts {
    QHash<NodeId, QString> nodes;
    QHash<NodeId, QString> meshes;
};

/// At which times, and how strictly, an export is compared with its source.
struct Scrutiny {
    FrameRange range;
    bool betweenFrames = true;
    Tolerance tolerance;             ///< A larger error is excused only within 0.01 frame of a jump.
    double effort = 1;               ///< Scales the number of vertices that are compared.
    const Pose* firstPose = nullptr; ///< The pose that gave the base meshes, if all clips share them.
};

/// Compares the take with `copy`, the export as read back, and keeps the worst errors in `fidelity`. The copy starts at
/// its frame 0. It is sampled four times a frame, between the keys that were written, and on the take's own keys. A
/// long or heavy take is sampled more sparsely, but still where it is steepest.
void compare(const Take& take, const Evaluator& copy, const Counterparts& names, const Scrutiny& scrutiny,
             Fidelity& fidelity, const std::function<void(double fraction)>& checkpoint);

} // namespace keyarc
