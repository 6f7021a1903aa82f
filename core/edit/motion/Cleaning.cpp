#include "core/edit/motion/Cleaning.h"

#include "core/base/Error.h"
#include "core/edit/clips/Seams.h"
#include "core/eval/Links.h"
#include "core/humanoid/Grounding.h"

namespace keyarc {
namespace {

void requireHuman(const Physique& physique)
{
    if (!physique.isHuman()) {
        throw Error("Only the feet of a character that stands on two legs are found. Use Plant Foot on each foot");
    }
}

} // namespace

Document overAllKeys(Document document, int clip, const Humanoid& map)
{
    const Shared<Clip> old = document.clips[clip];
    FrameRange keyed{old->start, old->end};
    for (const CarriedNode& node : old->cycle ? std::vector<CarriedNode>() : nodesOfCharacter(document, *old, map)) {
        for (const Channel& channel : old->channels.ofNode(node.id) | std::views::values) {
            keyed = {std::min(keyed.start, channel.curve.keys.firstFrame()),
                     std::max(keyed.end, channel.curve.keys.lastFrame())};
        }
    }
    document.clips[clip].edit().start -= std::round(old->start - keyed.start);
    document.clips[clip].edit().end += std::round(keyed.end - old->end);
    return document;
}

CharacterEdit::CharacterEdit(const Document& document, int clip, const Humanoid& map, double tolerance, bool grounds,
                             std::optional<double> rate)
    : motion(sampleMotion(document, clip, map, rate))
    , movers(bodyMovers(document, clip, map, motion))
{
    if (motion.size() < 3) {
        throw Error("The clip needs at least three frames");
    }
    if (const Quat turn = grounds ? uprightTurnOf(document, map, motion) : Quat::Identity(); !turn.vec().isZero(1e-9)) {
        moveBody(motion, plan, movers, [&](int) { return Rigid{turn}; });
        uprighted = true;
    }
    physique = physiqueOf(document, map, motion);
    plan.tolerance = planFor(physique, tolerance, false).tolerance;
    plan.cyclic = document.clips[clip]->cycle.has_value();
    if (const double floor = grounds && physique.isHuman() ? floorLevelOf(physique, motion) : 0;
        std::abs(floor) > 1e-3 * physique.leg) {
        moveBody(motion, plan, movers, [&](int) { return Rigid{.place = -floor * Vec3::UnitY()}; });
    }
}

KeyedCharacter CharacterEdit::plantAndKey(Document& document, int clip, Progress& progress, double skating) const
{
    const WorldMotion whole = plan.cyclic ? withNeighbouringRounds(motion) : motion;
    Footfalls footfalls = physique.isHuman() ? findFootfalls(physique, whole, skating) : Footfalls();
    if (skating > 0 && !footfalls.empty()) {
        footfalls = withinReach(physique, Outlines(document, physique.map), whole, std::move(footfalls));
    }
    const KeyedCharacter keyed = footfalls.empty()
        ? KeyedCharacter{keyCharacter(document, clip, physique, motion, plan, progress)}
        : plantAndKeyCharacter(document, clip, physique, whole, footfalls, plan, progress);
    if (plan.cyclic) {
        setCycleOf(document, clip, physique, motion);
    }
    return keyed;
}

CleanedFeet cleanFeet(Document& document, int clip, const Humanoid& map, double tolerance, Progress& progress)
{
    const CharacterEdit edit(overAllKeys(document, clip, map), clip, map, tolerance, true);
    requireHuman(edit.physique);
    const Footfalls footfalls = findFootfalls(edit.physique, edit.motion);
    if (footfalls.empty()) {
        throw Error("The feet never stand still in this clip. If it plays in place, choose Travel from Feet");
    }
    const KeyedCharacter keyed = edit.plantAndKey(document, clip, progress);
    Document whole = document;
    whole.clips[clip].edit().start = edit.motion.start;
    whole.clips[clip].edit().end = edit.motion.frame(edit.motion.size() - 1);
    return {keyed, slideOf(edit.physique, edit.motion, footfalls),
            slideOf(edit.physique, sampleMotion(whole, clip, map), footfalls), edit.uprighted};
}

std::optional<FrameRange> footfallAt(const Document& document, int clip, const Humanoid& map, int side, double frame)
{
    const Clip& own = *document.clips[clip];
    if (own.end - own.start < 2) {
        return {};
    }
    const CharacterEdit edit(overAllKeys(document, clip, map), clip, map, captureTolerance, true);
    const Footfalls footfalls = edit.physique.isHuman() ? findFootfalls(edit.physique, edit.motion) : Footfalls();
    for (const Footfall& footfall : footfalls[side]) {
        if (const FrameRange range{edit.motion.frame(footfall.span.first), edit.motion.frame(footfall.span.last)};
            range.start - document.fps / 8 <= frame && frame <= range.end) {
            return range;
        }
    }
    return {};
}

void plantFootfall(Document& document, int clip, const Humanoid& map, int side, const FrameRange& range,
                   Progress& progress)
{
    CharacterEdit edit(overAllKeys(document, clip, map), clip, map, captureTolerance, true);
    requireHuman(edit.physique);
    edit.plan.cyclic = false;
    Footfalls footfalls;
    const auto add = [&](int foot, double start, double end) {
        const auto sampleOf = [&](double frame) {
            return std::clamp(static_cast<int>(std::lround((frame - edit.motion.start) / edit.motion.step)), 0,
                              edit.motion.size() - 1);
        };
        const SampleSpan span{sampleOf(start), sampleOf(end)};
        if (std::ranges::none_of(footfalls[foot], [&](const Footfall& other) {
                return other.span.first <= span.last && span.first <= other.span.last;
            })) {
            footfalls[foot].push_back(footfallOver(edit.physique, edit.motion, foot, span));
        }
    };
    if (range.end < range.start) {
        throw Error("A plant cannot end before it starts");
    }
    add(side, range.start, range.end);
    for (const int foot : bothSides) {
        const NodeId own = map.leg(foot)[2];
        for (const Plant& plant : document.clips[clip]->plants) {
            if (plant.node == own
                || plant.node == linkOf(document, *document.clips[clip], own, Property::PositionSource)) {
                add(foot, plant.start, plant.end);
            }
        }
        std::ranges::sort(footfalls[foot], {}, [](const Footfall& footfall) { return footfall.span.first; });
    }
    plantAndKeyCharacter(document, clip, edit.physique, edit.motion, footfalls, edit.plan, progress);
}

Denoised denoiseClip(Document& document, int clip, const Humanoid& map, std::span<const NodeId> only,
                     const DenoiseSettings& settings, double tolerance, Progress& progress)
{
    CharacterEdit edit(overAllKeys(document, clip, map), clip, map, tolerance, false);
    planKeyedNodes(edit.plan, document, clip, edit.motion);
    std::erase_if(edit.plan.nodes,
                  [&](const auto& entry) { return !only.empty() && std::ranges::count(only, entry.first) == 0; });
    if (edit.plan.nodes.empty()) {
        throw Error(only.empty() ? "The character has no keys in this clip"
                                 : "The selected joints have no keys in this clip");
    }
    std::set<NodeId> nodes;
    std::ranges::copy(edit.plan.nodes | std::views::keys, std::inserter(nodes, nodes.end()));
    WorldMotion motion = edit.plan.cyclic ? withNeighbouringRounds(edit.motion) : edit.motion;
    Denoised result{denoise(motion, nodes, edit.physique.leg, settings)};
    if (const int period = edit.motion.size() - 1; edit.plan.cyclic) {
        motion = motion.part(period, 2 * period);
        result.spikes /= 3;
    }
    result.keys = keyCharacter(document, clip, edit.physique, motion, edit.plan, progress);
    for (const NodeId id : map.mapped()) {
        for (int sample = 0; sample < motion.size(); ++sample) {
            result.farthest = std::max(
                result.farthest, (motion[id][sample].place - edit.motion[id][sample].place).norm() / edit.physique.leg);
        }
    }
    return result;
}

MadeLoop makeLoop(Document& document, int clip, const Humanoid& map, const FrameRange& range, double tolerance,
                  Progress& progress)
{
    CharacterEdit edit(document, clip, map, tolerance, true);
    const auto sampleOf = [&](double frame) { return std::round((frame - edit.motion.start) / edit.motion.step); };
    if (sampleOf(range.start) < 0 || sampleOf(range.end) >= edit.motion.size()
        || sampleOf(range.end) - sampleOf(range.start) < 4) {
        throw Error("A loop must lie within the clip's range, and be at least four frames long");
    }
    edit.motion = edit.motion.part(static_cast<int>(sampleOf(range.start)), static_cast<int>(sampleOf(range.end)));
    const double travel = closeLoop(edit.physique, edit.motion).norm();
    planKeyedNodes(edit.plan, document, clip, edit.motion);
    edit.plan.cyclic = true;
    restoreSeam(document, clip);
    Clip& cut = document.clips[clip].edit();
    cut.start = edit.motion.start;
    cut.end = edit.motion.frame(edit.motion.size() - 1);
    cut.preview.reset();
    cut.cycle = Cycle();
    std::erase_if(cut.plants, [&](const Plant& plant) { return edit.motion.tracks.contains(plant.node); });
    // This closes the channels that are not the character's, such as a face's. Its own are then keyed afresh.
    spreadSeam(document, clip);
    document.clips[clip].edit().cycle.reset();
    return {edit.plantAndKey(document, clip, progress), travel};
}

} // namespace keyarc
