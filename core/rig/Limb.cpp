#include "core/rig/Limb.h"

#include "core/geometry/RouteFrames.h"
#include "core/rig/Curling.h"
#include "core/rig/LeastSquares.h"

namespace keyarc {
namespace {

Vec3 directionOf(const Vec3& vector)
{
    return vector.squaredNorm() > 0 ? vector.normalized() : Vec3::UnitY();
}

bool isTwoBones(const Bones& chain, const PlacedBones& placement)
{
    const double tiny = 1e-9 * placement.length(chain);
    return chain.size() == 3 && placement.origin(1).norm() > tiny
        && (placement.tip() - placement.origin(1)).norm() > tiny && keepsAngles(chain[1].offset.linear(), 1e-4);
}

/// Bends the chain to the goal's distance and swings it rigidly onto the goal. Limits are left for the caller to apply.
void shape(Bones& chain, const LimbGoal& goal, bool planar)
{
    Vec3 hinge = hingeOf(chain, goal, planar);
    Bearing bearing = goal.bearing;
    // A 2D chain cannot twist out of its plane, so the pole only chooses the side of the bend.
    const bool flips =
        planar && bearing.pole && bearing.poleWeight > 0.5 && hinge.cross(bearing.goal).dot(*bearing.pole) < 0;
    hinge *= flips ? -1 : 1;
    bearing.pole = planar ? std::nullopt : bearing.pole;

    const PlacedBones keyed(chain);
    Quat whole;
    if (isTwoBones(chain, keyed)) {
        const TwoBoneTurns turns =
            solveTwoBones(keyed.origin(1), keyed.tip() - keyed.origin(1), hinge, bearing, planar);
        chain[1].turn = keyed.turns[1].conjugate() * turns.lower * keyed.turns[1] * chain[1].turn;
        whole = turns.whole;
    } else {
        if (flips) {
            flipBends(chain);
        }
        curlTo(chain, bearing.goal.norm(), hinge);
        whole = pointLimb(directionOf(keyed.tip()), directionOf(PlacedBones(chain).tip()), hinge, bearing);
    }
    chain[0].turn = (whole * chain[0].turn).normalized();
}

} // namespace

double softened(double distance, double reach, double soft)
{
    const double zone = soft * reach;
    if (distance <= reach - zone) {
        return distance;
    }
    return zone > 0 ? reach - zone * std::exp((reach - zone - distance) / zone) : reach;
}

Vec3 hingeOf(const Bones& chain, const LimbGoal& goal, bool planar)
{
    const PlacedBones placement(chain);
    const Vec3 along = directionOf(isTwoBones(chain, placement) ? placement.origin(1) : placement.tip());
    const auto bent = bendAxis(chain);
    const auto hinged = chain.size() == 3 ? chain[1].limits.hinge() : std::nullopt;
    const Vec3 chosen = along.cross(chain[0].turn * goal.bend);
    const Vec3 heading = directionOf(goal.bearing.goal);
    const Vec3 toPole = swingBetween(heading, along, along.unitOrthogonal()) * goal.bearing.pole.value_or(Vec3::Zero());
    // In order of preference. The last needs no twist to face the pole.
    for (const Vec3& axis : {hinged ? Vec3(placement.turns[1] * -*hinged) : Vec3::Zero(),
                             chain.size() == 3 || !bent ? chosen : Vec3::Zero(), bent.value_or(Vec3::Zero()),
                             planar ? Vec3::UnitZ() : along.cross(toPole), Vec3(Vec3::UnitZ())}) {
        if (const auto square = levelled(planar ? Vec3(0, 0, axis.z()) : axis, along)) {
            return *square;
        }
    }
    return along.unitOrthogonal();
}

LimbResult solveLimb(Bones& chain, const LimbGoal& goal, bool planar)
{
    const double reach = fullReach(chain);
    const double distance = goal.bearing.goal.norm();
    if (!(reach > 0)) {
        return {};
    }
    const double eased = softened(distance, reach, goal.soft);
    const double stretched = std::lerp(eased, distance, goal.stretch);
    LimbResult result{.stretch = eased > 0
                          ? std::lerp(stretched, std::max(stretched, std::min(distance, reach)), goal.held) / eased
                          : 1};
    LimbGoal aim = goal;
    aim.bearing.goal *= eased < distance && (goal.soft > 0 || goal.stretch > 0) ? eased / distance : 1;

    const int tip = static_cast<int>(chain.size()) - 1;
    const bool orients = goal.rotation && chain[tip].limits.any() && tip > 2;
    const bool bound = orients || std::any_of(chain.begin(), chain.end() - 1, [](const Bone& bone) {
                           return bone.limits.any() || bone.freedom <= 0;
                       });
    const Bones keyed = chain;
    const Vec3 keyedTip = PlacedBones(keyed).tip();
    Effector effector{tip, aim.bearing.goal};
    if (!bound || tip == 2 || goal.bearing.pole) {
        shape(chain, aim, planar);
    } else if (!bendAxis(chain, 2)) {
        // A straight chain is singular: it has no gradient toward a nearer goal, so it is bent a little first.
        const double slack = std::max(keyedTip.norm() - eased, 0.0) / reach;
        bendEvenly(chain, hingeOf(chain, goal, planar), std::min(std::sqrt(slack), 0.3));
    }
    for (int index = 0; index < tip; ++index) {
        chain[index].setTurn(chain[index].freedom > 0 ? chain[index].turn : keyed[index].turn);
    }
    if (!bound && tip > 2 && !goal.bearing.pole) {
        // The first joint took the whole swing, so share it along the chain. This fades out where the solution is
        // unique or ambiguous: with the chain straight or folded, or the goal opposite the keyed tip.
        const double room = std::min({1.0, 40 * (1 - eased / reach), 4 * eased / reach});
        const double ahead = (1 + directionOf(keyedTip).dot(directionOf(effector.position))) / 2;
        relax(chain, keyed, {&effector, 1}, planar, room * ahead);
    }
    // Under an uneven scale, the straight pose need not be the one that reaches farthest.
    const bool even =
        std::ranges::all_of(chain, [](const Bone& bone) { return keepsAngles(bone.offset.linear(), 1e-4); });
    const int restarts = bound && eased < reach ? std::min(2 * tip * tip, mostRestarts) : (bound || !even ? 4 : 0);
    if (orients) {
        Bones posed = chain;
        posed[tip].setTurn(posed[tip].turn);
        const Effector whole{tip, effector.position, goal.rotation};
        if (const Descent descent = descend(posed, {&whole, 1}, planar, restarts);
            descent.reached || descent.seed == 0) {
            chain = posed;
            result.seed = descent.seed;
        }
    }
    // The tip's position takes priority over its rotation.
    result.seed += descend(chain, {&effector, 1}, planar, restarts).seed;
    chain[tip] = keyed[tip];
    return result;
}

} // namespace keyarc
