#include "core/eval/rig/Plants.h"

#include "core/eval/constraints/Constraint.h"

namespace keyarc {
namespace {

/// 1 from the start to the end, easing to 0 outside with no jump in speed.
double weightOf(Plant plant, double frame, double exposed, bool eases)
{
    if (!eases) {
        plant.easeIn = plant.easeOut = 0;
    }
    // An end without an ease is a jump, so a shutter sample stays on the same side of it as the exposed frame.
    if (plant.easeIn == 0 && (frame < plant.start) != (exposed < plant.start)) {
        frame = std::min(exposed, plant.start);
    }
    if (plant.easeOut == 0 && (frame > plant.end) != (exposed > plant.end)) {
        frame = std::max(exposed, plant.end);
    }
    const double outside = std::max(plant.start - frame, frame - plant.end);
    const double ease = frame < plant.start ? plant.easeIn : plant.easeOut;
    if (outside <= frameTolerance || outside >= ease) {
        return outside <= frameTolerance ? 1 : 0;
    }
    const double t = 1 - outside / ease;
    return t * t * (3 - 2 * t);
}

/// Whether the node's position has keys, and all of them are stepped.
bool isBlocked(const Clip& clip, NodeId node)
{
    bool keyed = false;
    for (int axis = 0; axis < 3; ++axis) {
        const Channel* channel = clip.channel({{node, Property::Position, axis}});
        if (channel && !channel->curve.keys.hasOnly(Interpolation::Step)) {
            return false;
        }
        keyed = keyed || channel;
    }
    return keyed;
}

} // namespace

double roundsTo(const Clip& clip, const Plant& plant, double frame)
{
    return clip.roundsTo({plant.start, plant.end}, frame);
}

PlantList::PlantList(const Clip& clip, std::vector<int> indices)
    : m_indices(std::move(indices))
{
    const double slack = clip.period() > 0 ? HUGE_VAL : 2 * frameTolerance;
    const auto startOf = [&](int index) { return clip.plants[index].start - clip.plants[index].easeIn - slack; };
    std::ranges::sort(m_indices, {}, startOf);
    for (const int index : m_indices) {
        const double end = clip.plants[index].end + clip.plants[index].easeOut + slack;
        m_starts.push_back(startOf(index));
        m_reach.push_back(m_reach.empty() ? end : std::max(m_reach.back(), end));
    }
}

QVarLengthArray<int, 8> PlantList::near(const KeyTime& at) const
{
    const auto first = std::ranges::lower_bound(m_reach, std::min(at.time, at.exposed)) - m_reach.begin();
    const auto end = std::ranges::upper_bound(m_starts, std::max(at.time, at.exposed)) - m_starts.begin();
    QVarLengthArray<int, 8> found(m_indices.begin() + std::min(first, end), m_indices.begin() + end);
    std::ranges::sort(found);
    return found;
}

void plantTarget(const Pose& pose, NodePose& target, const Clip& clip, NodeId tip, const PlantList& plants,
                 const Vec3& rootMotion)
{
    // Plants are weighted by their odds, w / (1 − w), so that one that is easing never disturbs one at full weight.
    constexpr double certain = 1e100;
    Rigging rigging = target.rigged();
    Vec3 place = Vec3::Zero();
    Quat turn = Quat::Identity();
    double total = 0;
    const auto [time, exposed] = pose.keyTime(clip, target.node->id);
    const bool eases = !clip.plants.empty() && !isBlocked(clip, target.node->id); // A stepped pose must not drift.
    for (const int index : plants.near({time, exposed})) {
        const Plant& plant = clip.plants[index];
        const int others = clip.period() > 0 ? 1 : 0;
        for (int step = -others; step <= others && rigging.plant < 0; ++step) {
            const double rounds = roundsTo(clip, plant, time) + step;
            const double laps = rounds * clip.period();
            if (const double weight = weightOf(plant, time - laps, exposed - laps, eases); weight > 0) {
                const double odds = weight < 1 ? weight / (1 - weight) : certain;
                total += odds;
                place += (plant.position + rounds * rootMotion - place) * (odds / total);
                turn = turn.slerp(odds / total, toQuat(plant.rotation));
                rigging.plant = weight < 1 ? -1 : index;
            }
        }
    }
    if (total > 0) {
        rigging.planted = total / (1 + total);
        // On a limb in FK the target's keyed position is meaningless, so the target snaps to the plant and the IK blend
        // eases instead.
        const double share =
            rigging.planted / raisedByPlant(pose.of(tip).values.number(Property::IkBlend), rigging.planted);
        moveToward(pose, target, rigging, place, share);
        turnToward(pose, target, rigging, turn, share);
    }
    pose.rig(target, rigging);
}

} // namespace keyarc
