#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/Links.h"
#include "core/eval/Pose.h"

namespace keyarc {

/// Where a limb's target and pole must be for IK to give the pose that the limb has.
struct Match {
    Rigging target;
    std::optional<Rigging> pole;
    std::optional<Vec3> bend; ///< A new bend direction, if the pose bends against the present one.
};

/// Without `rebends`, the limb's bend direction is never changed.
[[nodiscard]] Match matchIn(const Pose& pose, const Limb& limb, bool rebends = true);
/// The match as property values of the target and the pole. Its bend direction is left out.
[[nodiscard]] AddressValues valuesOf(const Document& document, const EditContext& context, const Limb& limb,
                                     const Match& match);

/// The pose of the limb and what it depends on at the context's frame, with its IK blend replaced by `blend` if that is
/// given. A blend of 0 also leaves out its plants.
[[nodiscard]] Pose limbPose(const Document& document, const EditContext& context, const Limb& limb,
                            std::optional<double> blend = {});

/// Keys the target and the pole to match the FK pose.
void matchIkToFk(Document& document, const EditContext& context, const Limb& limb);
/// Keys the joints to match the IK pose.
void matchFkToIk(Document& document, const EditContext& context, const Limb& limb);
/// Switches between FK and IK: keys both sides to the pose that is shown, and steps the blend to its other end. If the
/// side that takes over has later keys that were never posed, they are matched too, and no other switch gains a jump.
/// Returns the new blend.
double switchBlend(Document& document, const EditContext& context, const Limb& limb);

/// Which side of an FK/IK switch is keyed to match the other. Each has a cost: a key on a delayed joint leaves the
/// switch's frame when the delay changes, and a key on a still target makes it slide.
enum class Rematched { Incoming, Ik, Fk };

/// Whether any limb's target stays in one place from a switch to IK until the next back to FK.
[[nodiscard]] bool holdsStillInIk(const Document& document, int clip);

/// Matches FK and IK again at each switch that had no jump in `before` and has one now. That happens when a switch was
/// made during a held pose and the body now moves through it, or when a joint is delayed.
void rematchSwitches(Document& document, int clip, const Document& before, Rematched side = Rematched::Incoming);

} // namespace keyarc
