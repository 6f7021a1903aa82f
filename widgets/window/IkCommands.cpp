#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/Bending.h"
#include "core/edit/rig/Feet.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/rig/Matching.h"
#include "core/edit/rig/Planting.h"
#include "core/eval/Excerpt.h"
#include "core/eval/rig/Character.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/window/RigCommands.h"

#include <ranges>

namespace keyarc {
namespace {

std::vector<Limb> selectedLimbs(const EditorState& state)
{
    return limbsAt(state.document, *state.document.clips[state.clip], state.selection.nodes);
}

/// The selection, with each target or pole standing for its tip.
std::vector<NodeId> selectedFeet(const EditorState& state)
{
    std::vector<NodeId> feet;
    for (const NodeId id : state.selection.nodes) {
        const std::vector<Limb> limbs = limbsAt(state.document, *state.document.clips[state.clip], {&id, 1});
        if (const NodeId foot = limbs.empty() ? id : limbs.front().tip; std::ranges::count(feet, foot) == 0) {
            feet.push_back(foot);
        }
    }
    return feet;
}

QString bakeText(const RouteError& error, bool staysInFk = false)
{
    const auto amounts = [](double units, double degrees) {
        return QString("%1 units and %2°").arg(formatNumber(units, 4), formatNumber(degrees, 2));
    };
    return QString("Made %L1 keys. %2 change by up to %3 on whole frames, and %4 between them.")
               .arg(error.keys)
               .arg(staysInFk ? "Nothing changes in FK. In IK, the joints would" : "The joints",
                    amounts(error.frameUnits, error.frameDegrees), amounts(error.units, error.degrees))
        + (error.frameDegrees < 1 && error.degrees > 5 ? " Only blur and slow motion show what lies between." : "");
}

/// A whole skeleton, left selected by another command, is surely not what was meant.
void requireEnds(const Document& document, std::span<const NodeId> nodes)
{
    if (topmost(document, nodes).size() < nodes.size()) {
        throw Error("Select only the ends of limbs, such as a foot or a hand");
    }
}

LiveTool addIkTool(const Editor& editor)
{
    const NodeId tip = editor.selection().active();
    const int bones = guessChain(editor.document(), editor.clip(), tip).bones;
    const Limb limb{.tip = tip, .joints = chainAbove(editor.document(), editor.clip(), tip, bones)};
    const bool moves =
        !excerpt(editor.document(), editor.clipIndex(), editor.selection().nodes).clips.front()->channels.empty();
    const bool straight = limb.joints.size() >= 2 && shinOver(editor.document(), tip) == noNode
        && !guessBend(editor.document(), editor.pose(), limb).certain;
    LiveTool tool{
        "Add IK",
        QString("Makes a target and a pole that hold the present pose, in the clip “%1”. Other clips stay as they are.")
            .arg(editor.clip().name.left(60)),
        {{"Bones",
          static_cast<double>(bones),
          {.step = 0.05, .decimals = 0, .minimum = 1, .maximum = limits::chainBones}},
         {.label = "Stay in FK until it is switched", .isSwitch = true}},
        [bones, moves, straight](EditorState& state, const EditContext& context, const ToolValues& values,
                                 Progress& progress) {
            // While the count is left as it was offered, each selected limb gets its own.
            const auto typed = static_cast<int>(values[0]);
            const IkOptions options{typed == bones ? std::nullopt : std::optional(typed), moves && values[2] != 0,
                                    straight && values.back() != 0};
            const bool staysInFk = values[1] != 0;
            RouteError error;
            QString report;
            QString cause;
            requireEnds(state.document, state.selection.nodes);
            for (const NodeId id : std::exchange(state.selection, {}).nodes) {
                const AddedIk added = addIk(state.document, context, id, options, progress);
                if (staysInFk) {
                    storeForClip(state.document, state.clip, {added.limb.tip, Property::IkBlend}, scalarValue(0));
                }
                state.selection.nodes.push_back(staysInFk ? added.limb.tip : added.limb.target);
                keepWorst(error, added.error);
                if (added.bentBack && !staysInFk) {
                    cause = QString(" From frame %1, “%2” bends backwards, and IK bends it one way only. To keep that "
                                    "pose, stay in FK.")
                                .arg(formatNumber(*added.bentBack), state.document.node(added.limb.joints.back()).name);
                }
                report = QString(added.limb.tip == id
                                     ? "The chain runs from “%1” to “%2”."
                                     : "No leg leads to “%2”, so the one from “%1” gains an ankle, which carries it.")
                             .arg(state.document.node(added.limb.joints.front()).name, state.document.node(id).name);
            }
            return options.bakes ? report + '\n' + bakeText(error, staysInFk) + cause : report;
        }};
    if (moves) {
        tool.fields.push_back({.label = "Bake the present motion onto the target", .value = 1, .isSwitch = true});
    }
    if (straight) {
        tool.fields.push_back({.label = "Bend the other way", .isSwitch = true});
    }
    return tool;
}

/// A long ease holds the foot back while the body moves on, so one that a leg could not follow is offered shorter.
Plant withinReach(const Editor& editor, Plant plant)
{
    if (linkOf(editor.document(), editor.clip(), plant.node, Property::IkTarget) == noNode) {
        return plant;
    }
    Document tried = editor.document();
    try {
        plantFoot(tried, editor.clipIndex(), plant);
    } catch (const Error&) {
        return plant; // The dialog will say why.
    }
    for (const double frame : framesOutOfReach(tried, editor.clipIndex(), plant)) {
        plant.easeIn = frame < plant.start ? 1 : plant.easeIn;
        plant.easeOut = frame > plant.end ? 1 : plant.easeOut;
    }
    return plant;
}

QString reachWarning(const Document& document, int clip)
{
    const Plant& plant = document.clips[clip]->plants.back();
    const std::vector<double> frames = framesOutOfReach(document, clip, plant);
    if (frames.empty()) {
        return {};
    }
    const bool holding = std::ranges::any_of(frames, [&](double at) { return at >= plant.start && at <= plant.end; });
    return QString(". It is out of reach on frame %1%2: shorten the %3, or lower the hips")
        .arg(formatNumber(frames.front()), frames.size() > 1 ? QString(" and %1 more").arg(frames.size() - 1) : "",
             holding ? "plant" : "ease");
}

LiveTool plantTool(const Editor& editor)
{
    const Clip& clip = editor.clip();
    const NodeId active = selectedFeet(editor.state()).back();
    const int old = plantAt(clip, active, editor.frame());
    const double length = clip.cycle ? std::floor(clip.period() / 2) : std::round(editor.document().fps / 2);
    const FrameRange range = clip.preview.value_or(FrameRange{editor.frame(), editor.frame() + length});
    const Plant first = old >= 0 ? clip.plants[old] : withinReach(editor, {active, range.start, range.end});
    const NumberField::Format frame{
        .step = 0.2, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true};
    const NumberField::Format ease{
        .step = 0.1, .decimals = 0, .unit = " frames", .minimum = 0, .maximum = 1000, .typedFractions = true};
    return {"Plant Foot",
            "The foot keeps the place and rotation of its first frame, whatever the body does. For a heel strike or a "
            "toe-off, key Foot roll in the inspector.",
            {{"From", first.start, frame},
             {"To", first.end, frame},
             {"Ease in", first.easeIn, ease},
             {"Ease out", first.easeOut, ease}},
            [](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
                requireEnds(state.document, selectedFeet(state));
                for (const NodeId foot : selectedFeet(state)) {
                    plantFoot(state.document, state.clip, {foot, values[0], values[1], values[2], values[3]},
                              context.stepped);
                }
                const auto& cycle = state.document.clips[state.clip]->cycle;
                return QString("Planted from frame %1 to %2").arg(formatNumber(values[0]), formatNumber(values[1]))
                    + reachWarning(state.document, state.clip)
                    + (cycle && cycle->root == noNode
                           ? ". This cycle is in place, so the foot will not slide back. For a walk, choose Time ▸ "
                             "Clip ▸ Cycle and Travel; an export can still be in place"
                           : "");
            }};
}

struct Jolt {
    double degrees = 0; ///< A frame, from one frame to the next.
    double frame = 0;
};

/// Where the selected limb's knee or elbow changes its rate of bending most.
Jolt sharpestJolt(const EditorState& state)
{
    const Limb limb = selectedLimbs(state).back();
    const Evaluator evaluator(excerpt(state.document, state.clip, {limb.tip}), 0);
    const int frames = static_cast<int>(std::min(evaluator.clip().end - evaluator.clip().start, 2000.0)) + 1;
    const auto stiffnessOf = [&](NodeId id) {
        return fixedValue(evaluator.document(), evaluator.clip(), {id, Property::Stiffness}).x();
    };
    const NodeId bending = std::ranges::min(std::views::reverse(limb.joints), {}, stiffnessOf);
    Vec3 bends = Vec3::Zero();
    Jolt sharpest;
    for (int frame = 0; frame < frames; ++frame) {
        const Pose pose = evaluator.evaluate(evaluator.clip().start + frame);
        const Vec3 knee = pose.of(bending).origin();
        const Vec3 upper = knee - pose.of(limb.joints.front()).origin();
        const Vec3 lower = pose.of(limb.tip).origin() - knee;
        bends = Vec3(bends.y(), bends.z(), toDegrees(std::atan2(upper.cross(lower).norm(), upper.dot(lower))));
        if (const double degrees = std::abs(bends.dot(Vec3(1, -2, 1))); frame >= 2 && degrees > sharpest.degrees) {
            sharpest = {degrees, pose.frame - 1};
        }
    }
    return sharpest;
}

LiveTool softenTool(const Editor& editor)
{
    const PropertyValues& now = editor.pose().of(selectedLimbs(editor.state()).back().tip).values;
    const NumberField::Format share{
        .step = 0.001, .minimum = 0, .maximum = infoOf(Property::IkSoft).maximum, .slider = true};
    return {
        "Soften Reach",
        "The limb eases into straightness instead of popping. It then falls a little short, unless it stretches or "
        "is planted.",
        {{"Soft reach", now.flag(Property::IkSoft) ? now.number(Property::IkSoft) : 0.03, share},
         {.label = "Stretch to the target", .value = now.number(Property::IkStretch), .isSwitch = true}},
        [](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
            const Jolt before = sharpestJolt(state);
            for (const Limb& limb : selectedLimbs(state)) {
                for (const auto& [property, value] :
                     {std::pair(Property::IkSoft, values[0]), std::pair(Property::IkStretch, values[1])}) {
                    const Address address{limb.tip, property};
                    removeAnimation(state.document, context, {&address, 1});
                    storeForClip(state.document, state.clip, address, scalarValue(value));
                }
            }
            const Jolt after = sharpestJolt(state);
            const QString soft = QString("The last %1% of the reach is soft. ").arg(formatNumber(100 * values[0], 1));
            if (std::abs(after.degrees - before.degrees) < 0.05) {
                return soft
                    + QString("That leaves the joint’s sharpest change of speed, on frame %1, at %2° a frame.")
                          .arg(formatNumber(after.frame), formatNumber(after.degrees, 1));
            }
            return soft
                + QString("The joint’s sharpest change of speed, on frame %1, goes from %2° to %3° a frame.")
                      .arg(formatNumber(before.frame), formatNumber(before.degrees, 1), formatNumber(after.degrees, 1));
        }};
}

LiveTool bakeTool()
{
    return {"Bake to FK",
            "Replaces the selection's IK, plants and constraints with plain keys, in this clip.",
            {{"Turns within", 0.05, {.step = 0.002, .unit = "°", .minimum = 0.001, .maximum = 45}},
             {"Position within", 0.001, {.step = 0.0001, .decimals = 4, .minimum = 1e-4, .maximum = 1e6}},
             {.label = "On whole frames only", .value = 1, .isSwitch = true}},
            [](EditorState& state, const EditContext& context, const ToolValues& values, Progress& progress) {
                const std::vector<NodeId> feet = selectedFeet(state);
                const RouteError error =
                    bakeRig(state.document, state.clip, selectedLimbs(state), state.selection.nodes,
                            {values[1], values[0], values[2] != 0, context.stepped}, progress);
                state.selection = {feet};
                return bakeText(error);
            },
            true};
}

/// A target and its tip stand for each other in the selection.
void switchLimbs(Editor& editor, EditorState& state, const EditContext& context)
{
    const std::vector<Limb> limbs = selectedLimbs(state);
    if (limbs.empty()) {
        throw Error("The selection has no IK to switch to. Select a hand or a foot, and choose Rig ▸ Add IK");
    }
    const std::vector<NodeId> selected = std::exchange(state.selection, {}).nodes;
    for (const Limb& limb : limbs) {
        const bool ik = switchBlend(state.document, context, limb) > 0;
        const auto joint = std::ranges::find_first_of(limb.joints, selected);
        const NodeId inFk = joint == limb.joints.end() ? limb.tip : *joint;
        state.selection.nodes.push_back(ik ? limb.target : inFk);
        emit editor.announced(
            QString("“%1” is in %2 from frame %3")
                .arg(state.document.node(limb.tip).name, ik ? "IK" : "FK", formatNumber(context.frame)));
    }
}

void removeLimbs(Editor& editor, EditorState& state)
{
    const auto plants = state.document.clips[state.clip]->plants.size();
    for (const Limb& limb : selectedLimbs(state)) {
        removeIk(state.document, state.clip, limb);
        emit editor.announced(
            QString(
                "Removed IK%1. The joints follow their own keys; to keep the motion, undo and choose Rig ▸ Bake to FK")
                .arg(state.document.clips[state.clip]->plants.size() < plants ? " and its plants" : ""));
    }
}

void unplant(EditorState& state, const EditContext& context)
{
    Clip& clip = state.document.clips[state.clip].edit();
    const auto count = clip.plants.size();
    for (const NodeId foot : selectedFeet(state)) {
        if (const int index = plantAt(clip, foot, context.frame); index >= 0) {
            clip.plants.erase(clip.plants.begin() + index);
        }
    }
    state.selection.plant = -1;
    if (clip.plants.size() == count) {
        throw Error("The selection is not planted on this frame");
    }
}

} // namespace

void addIkCommands(Commands& commands, Editor& editor)
{
    const auto hasNodes = [&editor] { return !editor.selection().nodes.empty(); };
    const auto add = [&](Command command) {
        command.menu = "Rig";
        command.run = [&editor, run = command.run] {
            editor.setResting(false);
            run();
        };
        if (!command.enabled) {
            command.enabled = [&editor, hasNodes] { return hasNodes() && !selectedLimbs(editor.state()).empty(); };
        }
        commands.add(command);
    };
    const auto onLimbs = [&editor](const QString& label, void (*change)(Document&, const EditContext&, const Limb&)) {
        return editor.editing(label, [change](EditorState& state, const EditContext& context) {
            std::ranges::for_each(selectedLimbs(state),
                                  [&](const Limb& limb) { change(state.document, context, limb); });
        });
    };
    add({.id = "ik.add",
         .label = "Add IK…",
         .group = 3,
         .keys = {"Ctrl+I"},
         .help = "Pose the selected foot or hand by a target",
         .run = [&] { runTool(commands.window(), editor, addIkTool(editor)); },
         .enabled = hasNodes});
    add({.id = "ik.switch",
         .label = "Switch FK and IK",
         .group = 3,
         .keys = {"Shift+I"},
         .help = "From this frame on, with both matched so that nothing jumps",
         .run = editor.editing(
             "Switch FK and IK",
             [&editor](EditorState& state, const EditContext& context) { switchLimbs(editor, state, context); }),
         .enabled = hasNodes});
    add({.id = "ik.matchIk",
         .label = "Match IK to FK",
         .group = 3,
         .help = "Key the target and the pole onto the joints' own pose",
         .run = onLimbs("Match IK to FK", matchIkToFk)});
    add({.id = "ik.matchFk",
         .label = "Match FK to IK",
         .group = 3,
         .help = "Key the joints onto the pose that IK gives them",
         .run = onLimbs("Match FK to IK", matchFkToIk)});
    add({.id = "ik.soften",
         .label = "Soften Reach…",
         .group = 3,
         .help = "Take the pop out of a knee or an elbow as it straightens",
         .run = [&] { runTool(commands.window(), editor, softenTool(editor)); }});
    add({.id = "ik.remove",
         .label = "Remove IK",
         .group = 3,
         .help = "In this clip. The joints go back to their own keys",
         .run = editor.editing("Remove IK",
                               [&editor](EditorState& state, const EditContext&) { removeLimbs(editor, state); })});
    add({.id = "plant.add",
         .label = "Plant Foot…",
         .group = 4,
         .keys = {"Shift+F"},
         .help = "Hold the selected foot or hand still over a range of frames",
         .run = [&] { runTool(commands.window(), editor, plantTool(editor)); },
         .enabled = hasNodes});
    add({.id = "plant.remove",
         .label = "Remove Plant",
         .group = 4,
         .help = "The one at the playhead",
         .run = editor.editing("Remove plant", unplant)});
    add({.id = "rig.bake",
         .label = "Bake to FK…",
         .group = 6,
         .help = "Replace IK, plants and constraints with plain keys",
         .run = [&] { runTool(commands.window(), editor, bakeTool()); },
         .enabled = hasNodes});
}

} // namespace keyarc
