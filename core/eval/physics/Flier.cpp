#include "core/eval/physics/Flier.h"

#include <set>

namespace keyarc {
namespace {

Affine shareOfMove(const Affine& move, const Vec3& point, double share)
{
    return turnedAbout(Quat::Identity().slerp(share, Quat(move.linear())), point,
                       point + share * (move * point - point));
}

Quat turnBetween(const Vec3& from, const Vec3& to)
{
    return swingBetween(from.normalized(), to.normalized(), from.unitOrthogonal());
}

/// The moves of a limb's three joints that follow `move` at the top, and `footing` at the tip, as far as it reaches.
/// A limb that is nearly straight bends toward `ahead`.
std::array<Affine, 3> bentLimb(const std::array<Vec3, 3>& keyed, const Affine& move, const Affine& footing,
                               const Vec3& ahead)
{
    const Vec3 top = move * keyed[0];
    const Vec3 upper = move * keyed[1] - top;
    const Vec3 lower = move.linear() * (keyed[2] - keyed[1]);
    const Vec3 wanted = footing * keyed[2] - top;
    const double length = upper.norm() + lower.norm();
    if (std::min({upper.norm(), lower.norm(), (upper + lower).norm(), wanted.norm()}) <= 1e-6 * length) {
        return {move, move, move};
    }
    const Vec3 line = wanted.normalized();
    const Quat swing = turnBetween(upper + lower, line);
    const double reach = std::clamp(wanted.norm(), std::abs(upper.norm() - lower.norm()), length);
    const double along = (reach * reach + upper.squaredNorm() - lower.squaredNorm()) / (2 * reach);
    const double aside = std::sqrt(std::max(upper.squaredNorm() - along * along, 0.0));
    const auto across = [&](const Vec3& vector) -> Vec3 { return vector - line * line.dot(vector); };
    const Vec3 bend = across(swing * upper);
    const double straightness = std::max(1 - bend.norm() / (0.08 * length), 0.0);
    const Vec3 side = bend + 3 * straightness * std::max(aside - bend.norm(), 0.0) * across(ahead).normalized();
    const Vec3 middle = along * line + aside * side.normalized();
    const Quat first = turnBetween(swing * upper, middle) * swing;
    const Quat second = turnBetween(first * lower, reach * line - middle) * first;
    const Quat body(move.linear());
    return {turnedAbout(first * body, keyed[0], top), turnedAbout(second * body, keyed[1], top + middle),
            turnedAbout(Quat(footing.linear()), keyed[2], top + reach * line)};
}

/// The side to which a straight limb should bend.
Vec3 bendSideOf(const Pose& pose, const Body& body, const Flier::Prop& prop)
{
    const NodePose& tip = pose.of(prop.joints[2]);
    const Vec3 line = tip.origin() - pose.of(prop.joints[0]).origin();
    if (const NodePose* pole = prop.leg ? nullptr : pose.linked(tip, Property::IkPole)) {
        return pole->origin() - tip.origin();
    }
    if (pose.scene.choice<Space>(Property::Space) == Space::TwoD) {
        return Vec3::UnitZ().cross(line);
    }
    return prop.leg ? line.cross(pose.of(body.legs[0][0]).origin() - pose.of(body.legs[1][0]).origin())
                    : line.unitOrthogonal();
}

} // namespace

Flier::Flier(const Document& document, const Clip& clip, const Links& links, const Flight& flight)
    : node(flight.node)
    , body(flight.linked.body)
{
    const auto isBelow = [&](NodeId id, NodeId above) { return id != above && document.isWithin(id, above); };
    for (const std::array<NodeId, 3>& leg : body->legs) {
        if (isBelow(leg[0], node) && isBelow(leg[1], leg[0]) && isBelow(leg[2], leg[1])) {
            props.push_back({leg, true});
        }
    }
    std::set<NodeId> taken{noNode};
    std::ranges::for_each(clip.flights, [&](const Flight& other) { taken.insert(other.node); });
    for (const Rig& rig : links.rigs()) {
        for (const Limb& limb : rig.limbs) {
            const NodeId top = limb.joints.front();
            if (!document.isWithin(top, node)) {
                continue;
            }
            const auto shares = [&](const Prop& prop) {
                return document.isWithin(top, prop.joints[0]) || document.isWithin(prop.joints[0], top);
            };
            auto prop = std::ranges::find_if(props, shares);
            if (prop == props.end() && limb.joints.size() > 1 && top != node) {
                const bool leg = std::ranges::any_of(body->legs, [&](const auto& own) { return own[0] == top; });
                prop = props.insert(prop, {{top, limb.joints[limb.joints.size() / 2], limb.tip}, leg});
            }
            for (const NodeId control : {limb.target, limb.pole}) {
                if (!taken.contains(control) && !document.isWithin(node, control)) {
                    taken.insert(control);
                    controls.push_back({control, limb.tip, prop == props.end() ? -1 : int(prop - props.begin())});
                }
            }
        }
    }
}

std::vector<NodeId> Flier::tops() const
{
    std::vector<NodeId> all{node};
    std::ranges::transform(controls, std::back_inserter(all), &Control::node);
    std::ranges::for_each(props, [&](const Prop& prop) { std::ranges::copy(prop.joints, std::back_inserter(all)); });
    return all;
}

std::vector<NodeId> Flier::sources() const
{
    std::vector<NodeId> all = tops();
    std::ranges::transform(body->masses, std::back_inserter(all), &Mass::node);
    std::ranges::transform(controls, std::back_inserter(all), &Control::tip);
    std::ranges::for_each(body->legs, [&](const auto& leg) { std::ranges::copy(leg, std::back_inserter(all)); });
    return all;
}

double Flier::footingOf(const Pose& pose, const Prop& prop) const
{
    const NodePose& tip = pose.of(prop.joints[2]);
    if (prop.leg || !tip.reach()) {
        return prop.leg ? 1 : 0;
    }
    // Any limb of another creature may be a leg.
    return body->legs.empty() ? tip.reach()->blend : pose.linked(tip, Property::IkTarget)->rigged().planted;
}

std::vector<Affine> Flier::movesFor(const Pose& pose, const Affine& move, bool grounded) const
{
    std::vector<Affine> moves(1 + controls.size() + 3 * props.size(), move);
    for (std::size_t index = 0; index < controls.size(); ++index) {
        const Control& control = controls[index];
        const Reach* reach = pose.of(control.tip).reach();
        // A control that is not in use may be a part of the set.
        const double used = reach && !pose.document->isWithin(control.node, node) ? reach->blend : 1;
        const double free = grounded && control.prop >= 0 ? 1 - footingOf(pose, props[control.prop]) : 1;
        if (used * free < 1) {
            moves[1 + index] = shareOfMove(move, pose.of(control.node).origin(), used * free);
        }
    }
    for (std::size_t index = 0; grounded && index < props.size(); ++index) {
        const Prop& prop = props[index];
        std::array<Vec3, 3> keyed;
        std::ranges::transform(prop.joints, keyed.begin(), [&](NodeId id) { return pose.of(id).origin(); });
        if (const double footing = footingOf(pose, prop); footing > 0) {
            std::ranges::copy(
                bentLimb(keyed, move, shareOfMove(move, keyed[2], 1 - footing), bendSideOf(pose, *body, prop)),
                &moves[1 + controls.size() + 3 * index]);
        }
    }
    return moves;
}

std::vector<Flier> fliersOf(const Document& document, const Clip& clip, const Links& links)
{
    std::vector<Flier> fliers;
    std::set<NodeId> seen;
    const auto exists = [&](NodeId id) { return document.find(id) != nullptr; };
    for (const Flight& flight : clip.flights) {
        // In the middle of an edit, a body may still name nodes that have been deleted.
        if (const Body* body = flight.linked.body.get(); body && seen.insert(flight.node).second && exists(flight.node)
            && std::ranges::all_of(body->masses, exists, &Mass::node)
            && std::ranges::all_of(body->legs, [&](const auto& leg) { return std::ranges::all_of(leg, exists); })) {
            fliers.emplace_back(document, clip, links, flight);
        }
    }
    return fliers;
}

std::set<NodeId> flownNodesOf(const Document& document, const Clip& clip)
{
    std::set<NodeId> nodes;
    for (const Flier& flier :
         clip.flights.empty() ? std::vector<Flier>() : fliersOf(document, clip, Links(document, clip))) {
        std::ranges::copy(flier.tops(), std::inserter(nodes, nodes.end()));
    }
    return nodes;
}

Vec3 centreOfMass(const Pose& pose, const Body& body)
{
    Vec3 sum = Vec3::Zero();
    for (const Mass& mass : body.masses) {
        sum += mass.kilograms * (pose.of(mass.node).world * mass.centre);
    }
    return sum / body.kilograms();
}

} // namespace keyarc
