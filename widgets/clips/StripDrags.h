#pragma once

#include "widgets/clips/StripView.h"

namespace keyarc {

/// The parts of a strip that can be dragged.
enum class StripGrip { Body, Start, End, Repeat, FadeIn, FadeOut };

struct StripHit {
    StripId id;
    StripGrip grip = StripGrip::Body;
};

/// Ends and handles win over bodies, and the selected strip over the one that it overlaps.
[[nodiscard]] std::optional<StripHit> stripHitAt(const StripView& view, const Vec2& pixel);
[[nodiscard]] std::unique_ptr<Drag> makeStripDrag(StripView& view, const Pointer& press, const StripHit& hit);
[[nodiscard]] QString hintFor(StripGrip grip);

/// Whether that end of the strip fades over the tracks below, since no other strip meets it there.
[[nodiscard]] bool fadesAt(const Clip& clip, const StripId& id, Side side);

} // namespace keyarc
