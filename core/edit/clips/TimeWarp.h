#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Gives the clip a time warp that changes nothing, unless it has one, and has it retime these nodes with all below
/// them and their IK controls or, with none, the whole clip.
void addTimeWarp(Document& document, int clip, std::span<const NodeId> nodes);
void removeTimeWarp(Document& document, int clip);

/// For an edit that keys motion as it is seen. Throws Error if a time warp would then retime it a second time.
void requireUnwarped(const Clip& clip, NodeId node);

} // namespace keyarc
