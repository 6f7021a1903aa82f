#pragma once

#include "core/sequence/Repertoire.h"

/// Finds where two strips are in step: where the character's pose, apart from its place and heading, is most alike in
/// both all through their overlap.
namespace keyarc {

/// Trims the end of `first` and the start of `second`, by as little as will do, and moves `second` to overlap `first`
/// by up to `blend` frames. A first that is a cycle is lengthened instead, and a second is moved in phase. The overlap
/// starts no earlier than the frame `free`.
void matchStep(const Repertoire& repertoire, Strip& first, Strip& second, double blend, double free);

/// The start near its own, by whole frames, at which `second` overlaps `first` in step. If they do not overlap, or are
/// as alike anywhere, it is its own.
[[nodiscard]] double nearestStartInStep(const Repertoire& repertoire, const Strip& first, const Strip& second);

/// The root mean square distance between the joints of the two over their overlap, in legs or the character's size.
[[nodiscard]] double mismatchOf(const Repertoire& repertoire, const Strip& first, const Strip& second);

} // namespace keyarc
