#include "core/edit/rig/Matching.h"

#include "core/base/Error.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/Bending.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"
#include "core/eval/constraints/Constraint.h"
#include "core/eval/rig/Reaching.h"
#include "core/eval/rig/Switches.h"
#include "core/rig/Curling.h"

namespace keyarc {
namespace {

/// How far off a target must be for a soft limb to reach this far.
double unsoftened(double distance, double reach, const PropertyValues& values)
{
    const double soft = values.number(Property::IkSoft);
    Vec2 range(distance, distance + 6 * soft * reach);
    for (int step = 0; step < 50; ++step) {
        const double reached =
            std::lerp(softened(range.mean(), reach, soft), range.mean(), values.number(Property::IkStretch));
        range[reached < distance ? 0 : 1] = range.mean();
    }
    return range.x();
}

/// The node's nearest key after the frame or, with a `direction` of -1, before it, short of a whole cycle away.
std::optional<double> neighbouringKey(const Clip& clip, NodeId node, double frame, double direction)
{
    double nearest = HUGE_VAL;
    for (const double key : keyFrames(clip, channelsOf(clip, {&node, 1}))) {
        double away = direction * (key - frame);
        away -= clip.period() > 0 ? clip.period() * std::floor((away + frameTolerance) / clip.period()) : 0;
        nearest = away > frameTolerance ? std::min(nearest, away) : nearest;
    }
    return nearest < HUGE_VAL ? std::optional(frame + direction * nearest) : std::nullopt;
}

/// Keys a new bend direction. A pole's keys give their poses only with the bend for which they were set, so the old
/// bend is keyed on the pole's neighbouring keys. The bend is stepped or splined as the pole is, since the limb would
/// twist if it lagged.
void keyBend(Document& document, const EditContext& context, NodeId tip, NodeId pole, const Vec3& bend)
{
    const Document before = document;
    const Clip& old = *before.clips[context.clip];
    const std::vector<ChannelId> leading = channelsOf(old, {&pole, 1});
    for (const std::optional<double> frame :
         {neighbouringKey(old, pole, context.frame, -1), neighbouringKey(old, pole, context.frame, 1),
          std::optional(context.frame)}) {
        if (!frame) {
            continue;
        }
        const bool holds = std::ranges::all_of(leading, [&](const ChannelId& id) {
            const Curve curve = playedCurve(old, id);
            const int index = std::max(curve.keys.countUpTo(keyedFrame(old, curve, *frame)) - 1, 0);
            return curve.keys.style(index).interpolation == Interpolation::Step;
        });
        for (int axis = 0; axis < 3; ++axis) {
            const Address address{tip, Property::IkBend, axis};
            setKey(document, {context.clip, *frame}, address,
                   *frame == context.frame ? scalarValue(bend[axis]) : playedValue(before, old, address, *frame));
            const Clip& clip = *document.clips[context.clip];
            if (clip.channel({address})) {
                KeySelection key =
                    existing(clip, {{{address}, {keyedFrame(clip, playedCurve(clip, {address}), *frame)}}});
                setInterpolation(document, context.clip, key, holds ? Interpolation::Step : Interpolation::Spline);
            }
        }
    }
}

void keyControls(Document& document, const EditContext& context, const Pose& pose, const Limb& limb)
{
    const NodeId pole = limb.pole == noNode ? limb.target : limb.pole;
    Match match = matchIn(pose, limb);
    if (match.bend && match.bend->dot(pose.of(limb.tip).values.vector(Property::IkBend)) > 0
        && neighbouringKey(*document.clips[context.clip], pole, context.frame, 1)) {
        match = matchIn(pose, limb, false); // The old bend fits poorly, but can still give this pose.
    }
    keyValues(document, context, valuesOf(document, context, limb, match));
    if (match.bend) {
        keyBend(document, context, limb.tip, pole, *match.bend);
    }
}

void keyJoints(Document& document, const EditContext& context, const Pose& pose, const Limb& limb)
{
    for (const NodeId id : chainOf(limb)) {
        const Rigging rigging = pose.of(id).rigged();
        keyValues(document, context, turnValues(document, context, id, rigging.rotation));
        if (rigging.position != pose.of(id).values.vector(Property::Position)) {
            for (const auto& [address, value] : vectorValues(id, Property::Position, rigging.position)) {
                keySwitch(document, context, address, value.x());
            }
        }
    }
}

void requireEditable(const Document& document, int clip, const Limb& limb)
{
    std::vector<NodeId> nodes = chainOf(limb);
    nodes.insert(nodes.end(), {limb.target, limb.pole == noNode ? limb.target : limb.pole});
    std::ranges::for_each(nodes, [&](NodeId id) { keyarc::requireEditable(document, clip, id); });
}

/// Whether FK and IK give the limb one pose.
bool isMatched(const Document& document, const EditContext& context, const Limb& limb, double within = 1e-4)
{
    return chainGap(limbPose(document, context, limb, 0), limbPose(document, context, limb, 1), limb.tip,
                    static_cast<int>(limb.joints.size()))
        <= within;
}

/// Whether FK and IK both hold the same stepped pose over this frame. A key here would become a hitch once they are
/// splined.
bool isHeldOnBothSides(const Document& document, const EditContext& context, const Limb& limb)
{
    const Clip& clip = *document.clips[context.clip];
    std::vector<NodeId> nodes = chainOf(limb);
    nodes.insert(nodes.end(), {limb.target, limb.pole == noNode ? limb.target : limb.pole});
    const auto holds = [&](const ChannelId& id) {
        return !infoOf(id.address.property).transform || clip.channel(id)->curve.keys.hasOnly(Interpolation::Step);
    };
    const auto turnAt = [&](double blend) {
        const Pose pose = limbPose(document, context, limb, blend);
        return pose.worldTurn(pose.of(limb.tip));
    };
    return !clip.unkeyedAt(context.frame) && !channelsOf(clip, {&limb.target, 1}).empty()
        && !channelsOf(clip, limb.joints).empty() && std::ranges::all_of(channelsOf(clip, nodes), holds)
        && isMatched(document, context, limb, noticedGap / 10) && degreesBetween(turnAt(0), turnAt(1)) < 0.1;
}

/// The outgoing side (FK or IK) is keyed too, so that later keys on it cannot undo the match.
void keyBothSides(Document& document, const EditContext& context, const Pose& pose, const Limb& limb, bool toIk)
{
    if (toIk) {
        keyControls(document, context, pose, limb);
    } else {
        // A long chain's bend direction comes from its joints' keys, which are about to change, so its pole is matched.
        const bool keepsPole = limb.pole != noNode && limb.joints.size() == 2;
        const Match own{pose.of(limb.target).rigged(),
                        keepsPole ? pose.of(limb.pole).rigged() : matchIn(pose, limb).pole};
        keyValues(document, context, valuesOf(document, context, limb, own));
    }
    keyJoints(document, context, pose, limb);
}

/// Later keys that only held the old blend take the new one, or they would switch back.
void keyBlend(Document& document, const EditContext& context, const Limb& limb, double blend)
{
    const Address address{limb.tip, Property::IkBlend};
    keySwitch(document, context, address, blend);
    const Clip& clip = *document.clips[context.clip];
    const double last = clip.cycle ? clip.end - frameTolerance : HUGE_VAL;
    for (const Key& key : playedCurve(clip, {address}).keys.all()) {
        if (key.frame > context.frame + frameTolerance) {
            if (key.frame > last || key.value.x() != 1 - blend) {
                break;
            }
            setKey(document, {.clip = context.clip, .frame = key.frame, .stepped = true}, address, scalarValue(blend));
        }
    }
}

/// The later key frames on which the nodes have the same transforms as at `now`. Keying a whole character leaves such
/// unposed keys on the inactive side of a limb.
std::vector<double> idleFrames(const Clip& clip, std::span<const NodeId> nodes, double now)
{
    const std::vector<ChannelId> channels = channelsOf(clip, nodes);
    std::vector<double> frames = keyFrames(clip, channels);
    std::erase_if(frames, [&](double frame) {
        return frame < now + frameTolerance || (clip.cycle && frame > now + clip.period() - frameTolerance);
    });
    for (const ChannelId& id : channels) {
        if (infoOf(id.address.property).transform) {
            const Curve curve = playedCurve(clip, id);
            const Value present = evaluate(curve, now);
            std::erase_if(frames, [&](double frame) { return (evaluate(curve, frame) - present).norm() > 1e-9; });
        }
    }
    return frames;
}

/// Matches the incoming side's later unposed keys to the poses that were shown there. Otherwise the limb would move to
/// poses that were never seen.
void keepLaterPoses(Document& document, const Document& before, const EditContext& context, const Limb& limb, bool toIk)
{
    const std::vector<NodeId> idle = toIk ? std::vector{limb.target} : limb.joints;
    const Clip& clip = *before.clips[context.clip];
    const std::vector<double> posed = keyFrames(clip, channelsOf(clip, {&limb.target, 1}));
    EditContext later = context;
    for (const double frame : idleFrames(clip, idle, context.frame)) {
        const auto blendIn = [&](const Document& source) {
            return playedValue(source, *source.clips[context.clip], {limb.tip, Property::IkBlend}, frame).x();
        };
        if (std::abs(blendIn(document) - blendIn(before)) < 1) {
            break;
        }
        // Where the target has no key, IK was not posed there, and the joints' keys are the intended pose.
        if (toIk
            || std::ranges::any_of(posed, [frame](double key) { return std::abs(key - frame) < frameTolerance; })) {
            later.frame = frame;
            (toIk ? keyControls : keyJoints)(document, later, limbPose(before, later, limb), limb);
        }
    }
}

/// One switch may create another, where the blend returns at its next key or at a cycle's seam, and its keys may spoil
/// the match at a third. This matches FK and IK at each such switch that had no jump before.
void matchOtherSwitches(Document& document, const Document& before, const EditContext& context, const Limb& limb)
{
    const std::vector<Switch> known = switchesOf(*before.clips[context.clip], limb.tip);
    EditContext there = context;
    // A new key on a joint bends its curve through nearby switches, so the target is matched last.
    for (const bool keysJoints : {true, false}) {
        for (const auto& [frame, toIk] : switchesOf(*document.clips[context.clip], limb.tip)) {
            there.frame = frame;
            const bool jumped =
                std::ranges::count(known, frame, &Switch::frame) > 0 && !isMatched(before, there, limb, noticedGap);
            if (frame != context.frame && (toIk || !keysJoints) && !jumped && !isMatched(document, there, limb)) {
                (keysJoints ? matchFkToIk : matchIkToFk)(document, there, limb);
            }
        }
    }
}

/// Returns whether any switch had to be matched again.
bool rematchOnce(Document& document, int clip, const Document& before, const Limb& limb, Rematched side)
{
    const Clip& old = *before.clips[clip];
    const ChannelId blend{{limb.tip, Property::IkBlend}};
    bool keyed = false;
    for (const auto& [frame, toIk] : switchesOf(old, limb.tip)) {
        const Channel* now = document.clips[clip]->channel(blend);
        const EditContext context{clip, frame + (now ? now->offset - old.channel(blend)->offset : 0)};
        if (isMatched(before, {clip, frame}, limb, noticedGap) && !isMatched(document, context, limb)) {
            const bool keysTarget = side == Rematched::Incoming ? toIk : side == Rematched::Ik;
            (keysTarget ? matchIkToFk : matchFkToIk)(document, context, limb);
            keyed = true;
        }
    }
    return keyed;
}

} // namespace

Match matchIn(const Pose& pose, const Limb& limb, bool rebends)
{
    const std::vector<NodeId> nodes = chainOf(limb);
    const NodePose& tip = pose.of(limb.tip);
    const NodePose& target = pose.of(limb.target);
    const Bones chain = bonesOf(pose, nodes);
    const Affine space = solveSpace(pose, nodes.front());
    const Vec3 end = PlacedBones(chain).tip();
    const double reach = fullReach(chain);

    Match match{target.rigged()};
    const double beyond = unsoftened(end.norm(), reach, tip.values) - end.norm();
    const Stance footprint = footprintOf(pose, tip);
    moveToward(pose, target, match.target, footprint.place + space.linear() * end.normalized() * beyond, 1);
    turnToward(pose, target, match.target, footprint.turn, 1);

    LimbGoal goal{.bearing = {end}, .bend = tip.values.vector(Property::IkBend)};
    const bool planar = isPlanar(pose, nodes);
    const Vec3 upper = PlacedBones(chain).origin(1);
    const double angle = toDegrees(std::atan2(upper.cross(end).norm(), upper.dot(end - upper)));
    if (const auto bend = bendIn(pose, limb, 1e-4); bend && rebends && chain.size() == 3 && !goal.bend.isZero(0)
        && bend->dot(goal.bend.normalized()) < 0.1 && (planar || angle > overstretch)) {
        match.bend = goal.bend = *bend;
    }
    if (limb.pole != noNode) {
        const Vec3 side = hingeOf(chain, goal, planar).cross(end).normalized();
        const double out = std::sqrt(std::max(reach * reach - end.squaredNorm(), 0.0)) / 2 + reach;
        moveToward(pose, pose.of(limb.pole), match.pole.emplace(pose.of(limb.pole).rigged()),
                   space * (end / 2 + out * side), 1);
    }
    return match;
}

AddressValues valuesOf(const Document& document, const EditContext& context, const Limb& limb, const Match& match)
{
    AddressValues values = turnValues(document, context, limb.target, match.target.rotation);
    values.merge(vectorValues(limb.target, Property::Position, match.target.position));
    if (match.pole) {
        values.merge(vectorValues(limb.pole, Property::Position, match.pole->position));
    }
    return values;
}

Pose limbPose(const Document& document, const EditContext& context, const Limb& limb, std::optional<double> blend)
{
    Document part = excerpt(document, context.clip, {limb.tip, limb.target, limb.pole});
    AddressValues changes = changesWithin(part, document.clips[context.clip]->unkeyedAt(context.frame));
    if (blend) {
        changes[{limb.tip, Property::IkBlend}] = scalarValue(*blend);
    }
    if (blend == 0) {
        std::erase_if(part.clips.front().edit().plants, [&](const Plant& plant) { return plant.node == limb.tip; });
    }
    return Evaluator(std::move(part), 0).evaluate(context.frame, &changes);
}

void matchIkToFk(Document& document, const EditContext& context, const Limb& limb)
{
    requireEditable(document, context.clip, limb);
    keyControls(document, context, limbPose(document, context, limb, 0), limb);
}

void matchFkToIk(Document& document, const EditContext& context, const Limb& limb)
{
    requireEditable(document, context.clip, limb);
    keyJoints(document, context, limbPose(document, context, limb, 1), limb);
}

double switchBlend(Document& document, const EditContext& context, const Limb& limb)
{
    requireEditable(document, context.clip, limb);
    const Document before = document;
    const Pose pose = limbPose(document, context, limb);
    const double blend = pose.of(limb.tip).values.number(Property::IkBlend);
    const bool toIk = blend < 0.5;
    if (!isHeldOnBothSides(document, context, limb)) {
        keyBothSides(document, context, pose, limb, toIk);
    }
    keyBlend(document, context, limb, toIk ? 1 : 0);
    keepLaterPoses(document, before, context, limb, toIk);
    matchOtherSwitches(document, before, context, limb);
    return toIk ? 1 : 0;
}

bool holdsStillInIk(const Document& document, int clip)
{
    return std::ranges::any_of(limbsOf(document, *document.clips[clip]), [&](const Limb& limb) {
        const auto placeAt = [&](double frame) {
            return limbPose(document, {clip, frame}, limb).of(limb.target).origin();
        };
        const std::vector<Switch> switches = switchesOf(*document.clips[clip], limb.tip);
        return std::ranges::adjacent_find(switches,
                                          [&](const Switch& from, const Switch& to) {
                                              return from.toIk && placeAt(from.frame).isApprox(placeAt(to.frame), 1e-6);
                                          })
            != switches.end();
    });
}

void rematchSwitches(Document& document, int clip, const Document& before, Rematched side)
{
    for (const Limb& limb : limbsOf(before, *before.clips[clip])) {
        try {
            // Each match changes the curves at the other switches. Later rounds key only one side, so a switch that
            // they have matched stays matched.
            auto rounds = switchesOf(*before.clips[clip], limb.tip).size() + 1;
            for (Rematched keyed = side; rounds > 0 && rematchOnce(document, clip, before, limb, keyed); --rounds) {
                keyed = side == Rematched::Fk ? side : Rematched::Ik;
            }
        } catch (const Error&) {
            continue; // A limb with anything locked stays as it is.
        }
    }
}

} // namespace keyarc
