#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Links.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Where a limb's target and pole must be for IK to give the pose that the limb has.
struct Match {
    Rigging target;
    std::optional<Rigging> pole;
    std::optional<Vec3> bend; ///< If the pose bends against the one that is set.
};

/// Without `rebends`, it keeps to the bend that is set.
[[nodiscard]] Match matchIn(const Pose& pose, const Limb& limb, bool rebends = true);
/// The same as values, but for the bend.
[[nodiscard]] AddressValues valuesOf(const Document& document, const EditContext& context, const Limb& limb,
                                     const Match& match);

/// The pose that the context's frame shows, of the limb and what it depends on: as it is, or at this blend.
/// A blend of 0 also leaves out its plants.
[[nodiscard]] Pose limbPose(const Document& document, const EditContext& context, const Limb& limb,
                            std::optional<double> blend = {});

/// Keys the target and the pole onto the FK pose.
void matchIkToFk(Document& document, const EditContext& context, const Limb& limb);
/// Keys the joints onto the IK pose.
void matchFkToIk(Document& document, const EditContext& context, const Limb& limb);
/// Keys both onto the pose that is shown, and steps the blend to the other end. Later keys that the idle side
/// has never left take the poses shown there, and no other switch gains a jump. Returns the new blend.
double switchBlend(Document& document, const EditContext& context, const Limb& limb);

/// Which side of a switch is keyed. A key on a delayed joint is stranded when the delay changes, and one on a target
/// that holds still makes it slide.
enum class Rematched { Incoming, Ik, Fk };

/// Whether any limb's target stays in one place from a switch to IK until the next back to FK.
[[nodiscard]] bool holdsStillInIk(const Document& document, int clip);

/// Matches again each switch that had no jump in `before` and has one now. A switch that was made during a hold needs
/// this once the body moves through that hold, and any does once a joint is delayed.
void rematchSwitches(Document& document, int clip, const Document& before, Rematched side = Rematched::Incoming);

} // namespace keyarc
