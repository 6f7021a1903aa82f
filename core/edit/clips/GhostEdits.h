#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Pins a ghost on the frame, or frees the one that is there. Throws Error past the limit.
void toggleCustomGhost(Clip& clip, double frame);

/// What a drag on this point of a ghost's surface poses. On a skin, that is the nearest joint or, if it `turns`, the
/// one with most weight there. Otherwise it is the first node upward that is selected or, failing that, keyed.
[[nodiscard]] NodeId posedThrough(const Pose& ghost, const Clip& clip, NodeId surface, const Vec3& point,
                                  std::span<const NodeId> selection, bool turns);

/// A lone key would move every frame alike. So a channel that an edit of the context's frame has first set moving also
/// gets its old value on the frame `present`, and on its node's next key on the other side.
void confineNewChannels(Document& document, const Document& before, const EditContext& context, double present);

} // namespace keyarc
