#pragma once

#include "core/edit/keys/KeyEdits.h"

/// The interpolation, tangents and handles of selected keys.
namespace keyarc {

/// Whether the clip moves things, and only from one stepped pose to the next.
[[nodiscard]] bool isBlockedOut(const Clip& clip);

void changeShapes(Document& document, int clip, KeySelection& selection, const std::function<void(KeyShape&)>& change);

/// Free keeps the curve as it is, with handles where the old tangent had them. Contact makes the segments on both
/// sides parabolas.
void setTangent(Document& document, int clip, KeySelection& selection, Tangent tangent);
void setInterpolation(Document& document, int clip, KeySelection& selection, Interpolation interpolation);
/// Eases the segments that start at the keys. A curve's last key, selected alone, eases the segment before it.
void setEasing(Document& document, int clip, const KeySelection& selection, EaseShape shape, EaseEnds ends);

/// An automatic tangent is flat at a curve's end, so linear extrapolation from it would never move. This makes those
/// tangents linear, and returns whether there were any.
bool keepEndsMoving(Document& document, int clip, std::span<const ChannelId> channels, Side side);

/// Both free the handles first. Aligning gives them the mean of their two slopes.
void setBroken(Document& document, int clip, KeySelection& selection, bool broken);
void setWeighted(Document& document, int clip, KeySelection& selection, bool weighted);

} // namespace keyarc
