#include "core/edit/motion/Travel.h"
#include "core/edit/rig/HumanoidRig.h"
#include "core/ops/subjects/MotionSubjects.h"
#include "core/scene/Units.h"

namespace keyarc {
namespace {

QString distanceText(const Call& call, double distance)
{
    return formatNumber(distance) + ' ' + unitName(call.document.unit());
}

void addRootJoint(Call& call)
{
    Humanoid map = requireSkeleton(call.state);
    if (const NodeId root = map[HumanBone::Root]; root != noNode) {
        throw Error(QString("The skeleton has a root already: “%1”").arg(call.document.node(root).name));
    }
    ensureRootJoint(call.document, map);
    call.selection = {{map[HumanBone::Root]}};
}

void transferTravel(Call& call)
{
    Humanoid map = requireSkeleton(call.state);
    const bool toRoot = call.choice("to") == 0;
    if (!toRoot && map[HumanBone::Root] == noNode) {
        throw Error("The skeleton has no root joint, so its hips have the travel already");
    }
    const bool added = ensureRootJoint(call.document, map);
    std::vector<int> clips{call.clip};
    for (int clip = 0; call.flag("all") && clip < std::ssize(call.document.clips); ++clip) {
        if (const Clip& other = *call.document.clips[clip];
            clip != call.clip && other.end - other.start >= 2 && !other.channels.empty()) {
            clips.push_back(clip);
        }
    }
    double distance = 0;
    for (int step = 0; const int clip : clips) {
        call.progress.startStep(step++, static_cast<int>(clips.size()));
        distance += moveTravel(call.document, clip, map, toRoot, call.flag("turning"), call.progress);
    }
    call.selection = {call.selection.nodes};
    call.report =
        QString("Moved %1 of travel to “%2”, in %3")
            .arg(distanceText(call, distance), call.document.node(toRoot ? map[HumanBone::Root] : map.hips()).name,
                 counted(clips.size(), "clip"))
        + (added ? ". Added that joint" : "");
}

} // namespace

void declareTravel(OperationTable& table)
{
    const auto add = [&](Operation operation) {
        operation.menu = "Motion";
        operation.group = 2;
        operation.synonyms += " root motion";
        operation.resting = false;
        operation.needs = needsNodes();
        table.push_back(operation);
    };
    add({.id = "motion.addRoot",
         .label = "Add Root Joint",
         .summary = "Put a joint on the floor above the skeleton, for a game to move the character by",
         .run = addRootJoint});
    add({.id = "motion.moveTravel",
         .label = "Move Travel to Root or Hips…",
         .summary = "Choose which joint carries the character over the floor. The body moves as it did",
         .synonyms = "extract bake",
         .parameters = {parameter::choice("to", "Travel goes on", "root", {"root", "hips"}, {"The root", "The hips"}),
                        parameter::flag("turning", "The root also turns", true),
                        parameter::flag("all", "In every clip")},
         .run = transferTravel});
    add({.id = "motion.startAtOrigin",
         .label = "Start at Origin",
         .summary = "Turn and shift the clip, so that it starts over the origin and faces forward",
         .synonyms = "forward centre align",
         .run = [](Call& call) {
             const Vec2 change = startAtOrigin(call.document, call.clip, requireSkeleton(call.state));
             call.report = QString("Turned by %1° and moved by %2")
                               .arg(formatNumber(change.x(), 1), distanceText(call, change.y()));
         }});
    add({.id = "motion.inPlace",
         .label = "Play in Place…",
         .summary =
             "Take the travel out of the clip, and keep the body’s sway. Its plants go, since the feet now slide back",
         .synonyms = "treadmill",
         .parameters = {parameter::flag("turning", "Take out turning too")},
         .run = [](Call& call) {
             const double distance = playInPlace(call.document, call.clip, requireSkeleton(call.state),
                                                 call.flag("turning"), call.progress);
             call.selection = {call.selection.nodes};
             call.report = QString("Took out %1 of travel").arg(distanceText(call, distance));
         }});
    add({.id = "motion.travelFromFeet",
         .label = "Travel from Feet",
         .summary = "Move a clip that plays in place as far as its feet carry it, and plant them",
         .run = [](Call& call) {
             const FoundTravel found =
                 travelFromFeet(call.document, call.clip, requireHumanoid(call.state), call.progress);
             call.selection = {call.selection.nodes};
             call.report = QString("It travels %1, with %2")
                               .arg(distanceText(call, found.distance), counted(found.plants, "plant"))
                 + (found.plants > 0 ? ". Its legs are in IK" : "");
         }});
}

} // namespace keyarc
