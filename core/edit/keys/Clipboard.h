#pragma once

#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Copied keys. It stands alone, so it can be pasted into another clip or scene.
struct Clipboard {
    Document source;   ///< The nodes that the keys came from, with one clip that holds the keys as they played.
    bool pose = false; ///< The keys are a pose as it was shown, and are pasted as one.
    std::shared_ptr<const Pose> shown; ///< That pose, evaluated, for limbs and for mirroring.
    std::vector<NodeId> nodes;         ///< The nodes of that pose that were copied.
    /// The addresses whose keys came from a layer, and so are differences, each with that layer's fullWeight().
    std::map<Address, double> added;
    /// World transforms, with their nodes' names. They are copied apart from the keys.
    std::vector<std::pair<QString, Affine>> worlds;

    [[nodiscard]] bool isEmpty() const { return source.clips.front()->channels.empty(); }
};

[[nodiscard]] Clipboard copyKeys(const Document& document, int clip, const KeySelection& selection);
[[nodiscard]] Clipboard copyPose(const Document& document, const EditContext& context, std::span<const NodeId> nodes);

/// Pastes from the context's frame on, over any keys in the way, and returns the new keys. A single copied curve goes
/// to each of `channels` that is of its kind, and a single copied node to each of `nodes`. Several nodes are matched by
/// name or, failing that, in order if `nodes` has as many. Rotations are converted to the receiving node's mode.
///
/// A material's keys go to the materials on the same parts of the matched nodes, or else to the material of the same
/// name or, if nothing else was copied, to each material of `nodes`. Keys from the base set the motion and keys from a
/// layer add to it, whichever layer receives them. A pose is applied to limbs in FK and in IK alike. Throws Error if
/// there is nowhere to paste.
KeySelection paste(Document& document, const EditContext& context, const Clipboard& clipboard,
                   std::span<const NodeId> nodes, std::span<const ChannelId> channels = {});

} // namespace keyarc
