#pragma once

#include "core/scene/Document.h"

/// Edits of a clip's strips. Each links them again, and so throws as linkStrips() does. A range that fitted the strips
/// goes on fitting them.
namespace keyarc {

/// The usual overlap of two strips.
constexpr double joinSeconds = 0.4;

/// The frames that the clip's strips cover. Empty without any.
[[nodiscard]] std::optional<FrameRange> stripRange(const Clip& clip);

void removeTrack(Document& document, int clip, int track);

/// Adds the whole of `source` at `start` or, without one, joined in step to the end of the track.
StripId addStrip(Document& document, int clip, int track, int source, std::optional<double> start);
/// Adds, as the last clip, one that plays these in turn, with a track for each character. Returns its index.
int addSequence(Document& document, std::span<const int> sources);
/// Unless it is `alone`, the strips that were joined after it close the gap.
void removeStrip(Document& document, int clip, const StripId& id, bool alone);

struct StripMove {
    double start = 0;
    int track = 0;
    bool alone = false; ///< Otherwise the strips that are joined after it on its own track keep their joins.
    bool snaps = true;  ///< To the nearest start that is in step, if its join asks for that.
};
StripId moveStrip(Document& document, int clip, const StripId& id, const StripMove& move);

/// Moves the strip's ends over its motion, which stays where it is. They stop at the ends of a clip that is no cycle.
/// With `ripples`, the strips that are joined after it move as its end does.
void trimStrip(Document& document, int clip, const StripId& id, const FrameRange& range, bool ripples);
/// The halves play as the whole did. Returns the second.
StripId splitStrip(Document& document, int clip, const StripId& id, double frame);

/// For a change to its speed, repeats or direction. The strips that are joined after it follow its end, and joins that
/// are to be in step are matched again if they have fallen out of it.
void changeStrip(Document& document, int clip, const StripId& id, const std::function<void(Strip&)>& change);

/// The frames of its clip that each repeat would play: the strip's own or, of a loop, the nearest whole rounds.
[[nodiscard]] double repeatLength(const Document& document, int clip, const StripId& id);
void repeatStrip(Document& document, int clip, const StripId& id, double repeats);

/// Joins the strip to the one before it, over `blend` frames and, if its join asks for that, in step.
void rejoinStrip(Document& document, int clip, const StripId& id, double blend);
/// See mismatchOf(). Empty unless the strip overlaps the one before it.
[[nodiscard]] std::optional<double> joinMismatch(const Clip& clip, const StripId& id);

} // namespace keyarc
