#pragma once

#include "core/base/Progress.h"
#include "core/edit/keys/KeyEdits.h"

/// Tools that rewrite runs of selected keys, and update the selection to match. They skip discrete properties.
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
    /// The largest change to the motion. A node's three Euler angles are measured as one rotation.
    ByUnit error;
};

/// Smooths over `radius` frames each way. The ends of each run stay, except at a cycle's seam.
ToolReport smoothKeys(Document& document, int clip, KeySelection& selection, double radius, Progress& progress);

/// Replaces each run with a key every `step` frames. A wholly selected channel is baked over the clip's range too,
/// with its extrapolation, and its noise becomes keys.
ToolReport bakeKeys(Document& document, int clip, KeySelection& selection, double step, Interpolation interpolation,
                    Progress& progress);

/// Removes as many keys as it can while every frame stays within `tolerance`. A node's Euler angles share one tolerance
/// on the rotation that they make, since three curves that are each within it can add up to more.
ToolReport reduceKeys(Document& document, int clip, KeySelection& selection, ByUnit tolerance, Progress& progress);

} // namespace keyarc
