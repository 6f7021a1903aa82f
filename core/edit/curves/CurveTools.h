#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/KeyEdits.h"

/// Tools that rewrite runs of selected keys. They pass over properties that only step, and the selection follows.
namespace keyarc {

/// A figure for angles and one for everything else.
struct ByUnit {
    double degrees = 0;
    double units = 0;

    [[nodiscard]] double& of(const ChannelId& id) { return infoOf(id.address.property).isAngular() ? degrees : units; }
};

struct ToolReport {
    int keysBefore = 0;
    int keysAfter = 0;
    /// The most that the motion changed. A node's three Euler angles count as the one turn that they make.
    ByUnit error;
};

/// Over `radius` frames each way. The ends of each run stay, except at a cycle's seam.
ToolReport smoothKeys(Document& document, int clip, KeySelection& selection, double radius, Progress& progress);

/// Replaces each run with a key every `step` frames. A wholly selected channel is baked over the clip's range too,
/// with its extrapolation, and its noise becomes keys.
ToolReport bakeKeys(Document& document, int clip, KeySelection& selection, double step, Interpolation interpolation,
                    Progress& progress);

/// Removes as many keys as it can while every frame stays within `tolerance`.
ToolReport reduceKeys(Document& document, int clip, KeySelection& selection, ByUnit tolerance, Progress& progress);

} // namespace keyarc
