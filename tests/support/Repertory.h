#pragma once

#include "tests/support/Walker.h"

namespace keyarc::test {

/// The default figure at 30 frames a second, with these clips:
/// - Walk: walker(96), along +Z from the origin.
/// - Away: its frames 10 to 96, turned by 130° about Y and moved to (5, 0, −3).
/// - Idle: 60 frames of standing at the origin, with the chest rocking.
/// - Wave: 30 frames of standing, with the left arm raised to 70° about Z.
[[nodiscard]] Document repertory();

/// The farthest that a point on the floor, such as a toe, creeps along it in any one spell there.
[[nodiscard]] double creepOf(const Evaluator& evaluator, const QString& fileId);
/// The largest change in a part's velocity between half frames, in units a frame.
[[nodiscard]] double sharpestTurnOf(const Evaluator& evaluator, const QString& fileId);

} // namespace keyarc::test
