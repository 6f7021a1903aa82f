#include "core/edit/motion/Travel.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/motion/Cleaning.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/RestView.h"
#include "core/humanoid/GroundTravel.h"

namespace keyarc {
namespace {

/// In legs. These edits should change nothing that can be seen, so it is far below a capture's.
constexpr double travelTolerance = 0.001;
constexpr double swaySeconds = 0.35;
constexpr double groundRate = 120; // Samples a second.
/// A standing foot that was keyed in place goes back unevenly, so it skates by up to this share of the pace.
constexpr double keyedSkating = 0.6;

/// The character's place on the floor and its turn from the way that it faces at rest. A cycle goes straight and
/// steadily.
RigidTrack travelOf(const CharacterEdit& edit, bool turning)
{
    const Humanoid& map = edit.physique.map;
    std::vector<Vec3> places;
    std::vector<double> headings;
    for (int sample = 0; sample < edit.motion.size(); ++sample) {
        places.push_back(onFloor(seatOf(edit.motion, map, sample)));
        // The twist about Y, which is defined however far the hips tilt forward or to the side.
        const Quat turn = edit.physique.anatomical(edit.motion, map.hips(), sample) * edit.physique.facing.conjugate();
        const double heading = toDegrees(2 * std::atan2(turn.y(), turn.w()));
        const double before = headings.empty() ? 0 : headings.back();
        headings.push_back(before + std::remainder(heading - before, 360));
    }
    places = blurred(places, swaySeconds * edit.motion.rate);
    headings = blurred(headings, swaySeconds * edit.motion.rate);
    RigidTrack travel(places.size());
    for (std::size_t sample = 0; sample < travel.size(); ++sample) {
        const double share = static_cast<double>(sample) / static_cast<double>(travel.size() - 1);
        travel[sample] = {turnAbout(Vec3::UnitY(), turning && !edit.plan.cyclic ? headings[sample] : 0),
                          edit.plan.cyclic ? Vec3(places.front() + share * (places.back() - places.front()))
                                           : places[sample]};
    }
    return travel;
}

double pathLengthOf(const RigidTrack& track)
{
    double length = 0;
    for (std::size_t sample = 1; sample < track.size(); ++sample) {
        length += (track[sample].place - track[sample - 1].place).norm();
    }
    return length;
}

/// Gives the root a new track, and leaves the body where it is.
void setRootTrack(CharacterEdit& edit, const RigidTrack& track)
{
    const NodeId root = edit.physique.map[HumanBone::Root];
    std::map<NodeId, RigidTrack> tracks{{root, track}};
    for (const NodeId id : edit.movers) {
        tracks[id] = edit.motion[id];
        edit.plan.nodes[id] = {.moves = true};
    }
    edit.plan.nodes[root] = {.moves = true, .slack = 5};
    edit.motion.replace(tracks);
}

void finishTravelEdit(Document& document, int clip, const CharacterEdit& edit, Progress& progress)
{
    keyCharacter(document, clip, edit.physique, edit.motion, edit.plan, progress);
    if (edit.plan.cyclic) {
        setCycleOf(document, clip, edit.physique, edit.motion);
    }
}

} // namespace

double moveTravel(Document& document, int clip, const Humanoid& map, bool toRoot, bool turning, Progress& progress)
{
    CharacterEdit edit(overAllKeys(document, clip, map), clip, map, travelTolerance, false);
    const Rigid rest = rigidOf(restWorld(document, map[HumanBone::Root]));
    const Vec3 seat =
        edit.physique.restsOnFloor ? onFloor(seatOf(edit.physique.reference.pose, map, 0)) : onFloor(rest.place);
    RigidTrack track = toRoot ? travelOf(edit, turning) : RigidTrack(edit.motion.size(), {.place = seat});
    std::ranges::for_each(track, [&](Rigid& sample) { sample = sample * Rigid{.place = -seat} * rest; });
    const double length = pathLengthOf(toRoot ? track : edit.motion[map[HumanBone::Root]]);
    setRootTrack(edit, track);
    finishTravelEdit(document, clip, edit, progress);
    return length;
}

Vec2 startAtOrigin(Document& document, int clip, const Humanoid& map)
{
    CharacterEdit edit(document, clip, map, travelTolerance, false);
    const bool cyclic = std::exchange(edit.plan.cyclic, false);
    const RigidTrack travel = travelOf(edit, true);
    const int early =
        cyclic ? edit.motion.size() - 1 : std::min(static_cast<int>(2 * edit.motion.rate), edit.motion.size() - 1);
    const Vec3 course = travel[early].place - travel[0].place;
    const Vec3 faces = travel[0].turn * edit.physique.facing * Vec3::UnitZ();
    // Hips swing as they walk, so a course that is roughly forward says better which way that is.
    const bool walks = course.norm() > 0.5 * edit.physique.leg && course.normalized().dot(faces) > 0.8;
    const double forward = edit.physique.reference.isFrame ? 0 : headingOf(edit.physique.facing * Vec3::UnitZ());
    const double degrees = std::remainder(forward - headingOf(walks ? course : faces), 360);
    const Rigid change = Rigid{turnAbout(Vec3::UnitY(), degrees)} * Rigid{.place = -travel[0].place};

    // The clip gets its own rest matrix for each topmost node that moves, which carries that node's keys with it.
    std::vector<NodeId> tops = edit.movers;
    for (const auto& [id, carrier] : edit.motion.nodes) {
        carrier == document.node(id).parent ? void() : tops.push_back(id);
    }
    if (const NodeId root = map[HumanBone::Root];
        root != noNode && pathLengthOf(edit.motion[root]) > 0.1 * edit.physique.leg) {
        tops.push_back(root);
    }
    const Pose pose = Evaluator(excerpt(document, clip, tops), 0).evaluate(edit.motion.start);
    for (const NodeId id : std::set(tops.begin(), tops.end())) {
        if (std::ranges::none_of(tops, [&](NodeId other) { return other != id && document.isWithin(id, other); })) {
            requireEditable(document, clip, id);
            const Affine parent = pose.hierarchyWorld(pose.of(id));
            const Affine rest = parent.inverse() * affineOf(change) * parent * pose.of(id).values.rest();
            for (const Address& address : document.addressesOf(id, Property::Rest)) {
                holdInClip(document, clip, {{address, scalarValue(rest.data()[address.index])}});
            }
        }
    }
    for (Plant& plant : document.clips[clip].edit().plants) {
        if (edit.motion.tracks.contains(plant.node)) {
            plant.position = change * plant.position;
            plant.rotation = (change.turn * toQuat(plant.rotation)).coeffs();
        }
    }
    return {degrees, travel[0].place.norm()};
}

double playInPlace(Document& document, int clip, const Humanoid& map, bool turning, Progress& progress)
{
    CharacterEdit edit(overAllKeys(document, clip, map), clip, map, travelTolerance, false);
    const RigidTrack travel = travelOf(edit, turning);
    if (const NodeId root = map[HumanBone::Root]; root != noNode && pathLengthOf(edit.motion[root]) > 0) {
        setRootTrack(edit, RigidTrack(edit.motion.size(), edit.motion[root].front()));
    }
    moveBody(edit.motion, edit.plan, edit.movers,
             [&](int sample) { return travel.front() * travel[sample].inverse(); });
    std::erase_if(document.clips[clip].edit().plants,
                  [&](const Plant& plant) { return edit.motion.tracks.contains(plant.node); });
    finishTravelEdit(document, clip, edit, progress);
    return pathLengthOf(travel);
}

FoundTravel travelFromFeet(Document& document, int clip, const Humanoid& map, Progress& progress)
{
    const Document whole = overAllKeys(document, clip, map);
    CharacterEdit edit(whole, clip, map, captureTolerance, true);
    if (!edit.physique.isHuman()) {
        throw Error(
            "Travel is only worked out for a character that stands on two legs. Map both legs in the Humanoid panel");
    }
    const int period = edit.motion.size() - 1;
    const LoopPoints loop = findLoops(edit.physique, edit.motion, 1).front();
    const bool closed = edit.plan.cyclic || loop.span == SampleSpan{0, period};
    edit.plan.cyclic = edit.plan.cyclic || (closed && loop.mismatch < travelTolerance);
    // A runner's foot is down for only a frame or two, so the ground is read between the frames too.
    const int parts = std::clamp(static_cast<int>(std::lround(groundRate / edit.motion.rate)), 1,
                                 static_cast<int>(limits::capturedFrames) / period);
    const CharacterEdit fine(whole, clip, map, captureTolerance, true, parts * edit.motion.rate);
    const std::vector<Vec3> path =
        groundTravelOf(fine.physique, closed ? withNeighbouringRounds(fine.motion) : fine.motion);
    const int first = closed ? parts * period : 0;
    const auto travelAt = [&](int sample) { return Vec3(path[first + parts * sample] - path[first]); };
    if (std::ranges::none_of(std::views::iota(0, period + 1),
                             [&](int sample) { return travelAt(sample).norm() > 0.1 * edit.physique.leg; })) {
        throw Error(QString("In “%1” the feet below “%2” do not slide back along the floor, so they show no travel. "
                            "Select a character that walks in place in this clip, or key the hips")
                        .arg(document.clips[clip]->name,
                             document.node(characterRoot(document, *document.clips[clip], map.hips())).name));
    }
    // The root takes along any joints that hang beside the hips.
    const NodeId root = map[HumanBone::Root];
    root != noNode ? edit.movers.push_back(root) : void();
    moveBody(edit.motion, edit.plan, edit.movers, [&](int sample) { return Rigid{.place = travelAt(sample)}; });
    return {travelAt(period).norm(), edit.plantAndKey(document, clip, progress, keyedSkating).plants};
}

} // namespace keyarc
