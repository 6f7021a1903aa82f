#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Adds a custom ghost on the frame, or removes the one that is there. Throws Error past the limit.
void toggleCustomGhost(Clip& clip, double frame);

/// The node to pose when this point of a ghost's surface is dragged. On a skin, it is the joint with most weight there
/// if the drag `turns`, and otherwise the joint at that bone's nearer end. On any other surface it is the nearest of
/// the node and its ancestors that is selected or a joint or, failing that, keyed.
[[nodiscard]] NodeId posedThrough(const Pose& ghost, const Clip& clip, NodeId surface, const Vec3& point,
                                  std::span<const NodeId> selection, bool turns);

/// Keeps an edit of a ghost from changing the whole clip, as a lone key would. Each channel that was constant before
/// the edit at the context's frame is also keyed with its old value at `present`, and at its node's next key on the far
/// side of the edited frame.
void confineNewChannels(Document& document, const Document& before, const EditContext& context, double present);

} // namespace keyarc
