#pragma once

#include "core/bake/Take.h"

#include <QHash>

namespace keyarc {

/// The largest of some error, and where it was.
struct Worst {
    double amount = -1; ///< Negative if there was nothing to measure.
    QString node;
    QString clip;
    double frame = 0;
};

/// How an export, read back, differs from its source. Distances are in world space.
struct Fidelity {
    Worst joint;
    Worst turn; ///< Degrees.
    Worst vertex;
    Worst slide; ///< Of a planted node, from where its plant began.
    Worst seam;  ///< Between the ends of a cycle, its travel aside.
    Worst seamTurn;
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
};

/// Adds how `copy`, which starts at its frame 0, plays the take. A long or heavy take is sampled more thinly.
void compare(const Take& take, const Plan& copy, const Counterparts& names, const Scrutiny& scrutiny,
             Fidelity& fidelity, const std::function<void(double fraction)>& checkpoint);

} // namespace keyarc
