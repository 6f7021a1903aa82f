#include "core/edit/rig/Planting.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/edit/clips/TimeWarp.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/Feet.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/rig/Matching.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Track.h"
#include "core/eval/rig/Plants.h"
#include "core/eval/rig/Reaching.h"

namespace keyarc {
namespace {

/// Puts the plant's footprint where its foot is on the plant's first frame.
Plant onFoot(const Document& document, int clip, Plant plant)
{
    const Pose pose = limbPose(document, {clip, plant.start}, {plant.node});
    const Stance footprint = footprintOf(pose, pose.of(plant.node));
    plant.position = footprint.place;
    plant.rotation = footprint.turn.coeffs();
    return plant;
}

void requireSound(const Clip& clip, const Plant& plant)
{
    if (plant.end < plant.start || std::max(-plant.start, plant.end) > limits::frame) {
        throw Error("A plant cannot end before it starts, or lie past the last frame that a clip can hold");
    }
    if (clip.period() > 0 && plant.end - plant.start > clip.period()) {
        throw Error("A plant cannot be longer than its cycle. Shorten it, or lengthen the clip");
    }
}

using Rekeying = std::function<AddressValues(const EditContext&, const PropertyValues& keyed, double share)>;

/// How much of a change to the footprint a key on this frame takes: all of it under the plant, and less and less
/// through the swing toward the foot's next or last plant. `frame` is in the plant's own round of a cycle.
double shareOfFootprint(const Clip& clip, const Plant& plant, double frame)
{
    const double away = std::max(plant.start - frame, frame - plant.end);
    if (away <= frameTolerance) {
        return 1;
    }
    double gap = HUGE_VAL;
    for (const Plant& other : clip.plants) {
        // In a cycle, a lone plant's neighbours are its own repeats, which move with it.
        if (other.node == plant.node && &other != &plant) {
            const double shift = roundsTo(clip, other, frame) * clip.period();
            const double between =
                frame > plant.end ? other.start + shift - plant.end : plant.start - other.end - shift;
            gap = between > 0 ? std::min(gap, between) : gap;
        }
    }
    const double t = gap == HUGE_VAL ? 0 : std::max(1 - away / gap, 0.0);
    return t * t * (3 - 2 * t);
}

/// Changes the target's existing keys under its plant and in the swings beside it, and adds none.
void rekeyUnderPlant(Document& document, int clip, const NodePose& target, const Rekeying& valuesAt)
{
    const NodeId id = target.node->id;
    const Clip& old = *document.clips[clip];
    const Plant& plant = old.plants.at(target.rigged().plant);
    std::vector<std::pair<double, AddressValues>> changes;
    for (const double frame : keyFrames(old, channelsOf(old, {&id, 1}))) {
        if (const double share = shareOfFootprint(old, plant, frame - roundsTo(old, plant, frame) * old.period());
            share != 0) {
            PropertyValues keyed = target.values;
            for (const Address& address :
                 old.channels.ofNode(id) | std::views::keys | std::views::transform(&ChannelId::address)) {
                keyed.set(address.property, address.index, playedValue(document, old, address, frame));
            }
            changes.emplace_back(frame, valuesAt({clip, frame}, keyed, share));
        }
    }
    for (const auto& [frame, values] : changes) {
        for (const auto& [address, value] : values) {
            if (const EditContext there{clip, frame}; keyState(document, there, {&address, 1}) == KeyState::Keyed) {
                setKey(document, there, address, value);
            }
        }
    }
}

} // namespace

void plantFoot(Document& document, int clip, Plant plant, bool stepped)
{
    requireSound(*document.clips[clip], plant);
    requireUnwarped(*document.clips[clip], plant.node);
    if (Progress progress; linkOf(document, *document.clips[clip], plant.node, Property::IkTarget) == noNode) {
        const bool loose = shinOver(document, plant.node) != noNode;
        const EditContext first{.clip = clip, .frame = plant.start, .stepped = stepped};
        plant.node = addIk(document, first, plant.node, {.bakes = loose}, progress).limb.tip;
        document.clips[clip].edit().fixed[{plant.node, Property::IkBlend}] = scalarValue(loose ? 1 : 0);
    }
    plant = onFoot(document, clip, plant);
    Clip& edited = document.clips[clip].edit();
    std::erase_if(edited.plants, [&](const Plant& old) {
        const double shift = roundsTo(edited, old, (plant.start + plant.end) / 2) * edited.period();
        return old.node == plant.node
            && (old.start + shift == plant.start || (old.start + shift < plant.end && old.end + shift > plant.start));
    });
    edited.plants.push_back(plant);
}

void retimePlant(Document& document, int clip, int index, const Plant& timing)
{
    requireSound(*document.clips[clip], timing);
    const Plant old = document.clips[clip]->plants.at(index);
    Plant plant{old.node, timing.start, timing.end, timing.easeIn, timing.easeOut, old.position, old.rotation};
    if (plant.start != old.start && std::abs(plant.start - old.start - (plant.end - old.end)) < frameTolerance) {
        Document unplanted = document;
        unplanted.clips[clip].edit().plants.clear();
        const Plant from = onFoot(unplanted, clip, old);
        const Plant to = onFoot(unplanted, clip, plant);
        plant.position += to.position - from.position;
        plant.rotation = (toQuat(to.rotation) * toQuat(from.rotation).conjugate() * toQuat(old.rotation)).coeffs();
    }
    document.clips[clip].edit().plants[index] = plant;
}

void moveFootprint(Document& document, int clip, const Pose& pose, NodeId target, const Vec3& offset)
{
    const NodePose& node = pose.of(target);
    document.clips[clip].edit().plants.at(node.rigged().plant).position += offset;
    if (const Mat3 space = pose.positionSpace(node); isInvertible(space)) {
        rekeyUnderPlant(document, clip, node, [&](const EditContext&, const PropertyValues& keyed, double share) {
            return vectorValues(target, Property::Position,
                                keyed.vector(Property::Position) + space.inverse() * offset * share);
        });
    }
}

void turnFootprint(Document& document, int clip, const Pose& pose, NodeId target, const Quat& turn)
{
    const NodePose& node = pose.of(target);
    document.clips[clip].edit().plants.at(node.rigged().plant).rotation = (turn * pose.worldTurn(node)).coeffs();
    const Quat space = properTurn(pose.rotationSpace(node));
    rekeyUnderPlant(document, clip, node, [&](const EditContext& there, const PropertyValues& keyed, double share) {
        return turnValues(document, there, target,
                          space.conjugate() * Quat::Identity().slerp(share, turn) * space * keyed.rotation());
    });
}

std::optional<Vec3> footprintNumbers(const NodePose& target, Property property)
{
    if (!target.rigging || target.rigging->plant < 0) {
        return {};
    }
    if (property == Property::Rotation) {
        return toEuler(target.rigging->rotation, target.values.angleOrder(), target.values.vector(property));
    }
    return property == Property::Position ? std::optional(target.rigging->position) : std::nullopt;
}

void setFootprintNumber(Document& document, int clip, const Pose& pose, const Address& address, double value)
{
    const NodePose& target = pose.of(address.owner);
    Vec3 numbers = footprintNumbers(target, address.property).value_or(Vec3::Zero());
    numbers[address.index] = value;
    if (address.property == Property::Position) {
        moveFootprint(document, clip, pose, address.owner,
                      pose.positionSpace(target) * (numbers - target.rigged().position));
    } else {
        const Quat wanted = properTurn(pose.rotationSpace(target)) * fromEuler(numbers, target.values.angleOrder());
        turnFootprint(document, clip, pose, address.owner, wanted * pose.worldTurn(target).conjugate());
    }
}

std::vector<double> framesOutOfReach(const Document& document, int clip, const Plant& plant)
{
    constexpr double mostFrames = 2000;
    const Evaluator evaluator(excerpt(document, clip, {plant.node}), 0);
    const double first = std::floor(plant.start - plant.easeIn) + 1;
    std::vector<double> frames;
    for (int step = 0; step < std::min(plant.end + plant.easeOut - first, mostFrames); ++step) {
        const Pose pose = evaluator.evaluate(first + step);
        if (const Reach* reach = pose.of(plant.node).reach(); reach && reach->fallsShort()) {
            frames.push_back(pose.frame);
        }
    }
    return frames;
}

int plantAt(const Clip& clip, NodeId foot, double frame)
{
    int found = -1;
    for (int index = 0; index < std::ssize(clip.plants); ++index) {
        const Plant& plant = clip.plants[index];
        const double own = frame - roundsTo(clip, plant, frame) * clip.period();
        const bool holds = own >= plant.start && own <= plant.end;
        if (plant.node == foot
            && (holds || (found < 0 && own > plant.start - plant.easeIn && own < plant.end + plant.easeOut))) {
            found = index;
        }
    }
    return found;
}

} // namespace keyarc
