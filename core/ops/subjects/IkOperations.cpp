#include "core/edit/nodes/Apart.h"
#include "core/edit/rig/Bending.h"
#include "core/edit/rig/Feet.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/rig/Matching.h"
#include "core/edit/rig/RigBaking.h"
#include "core/eval/Excerpt.h"
#include "core/eval/rig/Jolts.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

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

int guessedBones(const SceneEditor& editor)
{
    return guessChain(editor.document(), editor.clip(), editor.selection().active()).bones;
}

void proposeIk(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const NodeId tip = editor.selection().active();
    const int bones = guessedBones(editor);
    const Limb limb{.tip = tip, .joints = chainAbove(editor.document(), editor.clip(), tip, bones)};
    const bool moves =
        !excerpt(editor.document(), editor.clipIndex(), editor.selection().nodes).clips.front()->channels.empty();
    form.help =
        QString("Makes a target and a pole that hold the present pose, in the clip “%1”. Other clips stay as they are.")
            .arg(editor.clip().name.left(60));
    form["bones"].value = bones;
    form["bake"].value = form["bake"].shown = moves;
    form["flip"].shown = limb.joints.size() >= 2 && shinOver(editor.document(), tip) == noNode
        && !guessBend(editor.document(), editor.pose(), limb).certain;
}

void addIkToSelection(Call& call)
{
    // While the count is left as it was offered, each selected limb gets its own.
    const int bones = call.integer("bones");
    const IkOptions options{bones == guessedBones(call.editor) ? std::nullopt : std::optional(bones), call.flag("bake"),
                            call.flag("flip")};
    const bool staysInFk = call.flag("stay_in_fk");

    RouteError error;
    QString cause;
    requireLimbEnds(call.document, call.selection.nodes);
    editApart(call.document, std::exchange(call.selection, {}).nodes, [&](Document& part, NodeId id) {
        const auto nameOf = [&](NodeId node) { return part.node(node).name; };
        const AddedIk added = addIk(part, call.context, id, options, call.progress);
        if (staysInFk) {
            storeForClip(part, call.clip, {added.limb.tip, Property::IkBlend}, scalarValue(0));
        }
        call.selection.nodes.push_back(staysInFk ? added.limb.tip : added.limb.target);
        keepWorst(error, added.error);
        if (added.bentBack && !staysInFk) {
            cause = QString(" From frame %1, “%2” bends backwards, and IK bends it one way only. To keep that pose, "
                            "stay in FK.")
                        .arg(formatNumber(*added.bentBack), nameOf(added.limb.joints.back()));
        }
        call.report = QString(added.limb.tip == id
                                  ? "The chain runs from “%1” to “%2”."
                                  : "No leg leads to “%2”, so the one from “%1” gains an ankle, which carries it.")
                          .arg(nameOf(added.limb.joints.front()), nameOf(id));
    });
    if (options.bakes) {
        call.report += '\n' + bakeText(error, staysInFk) + cause;
    }
}

void editLimbs(Call& call, std::span<const Limb> limbs, const std::function<void(Document&, const Limb&)>& edit)
{
    std::vector<NodeId> tips;
    QHash<NodeId, const Limb*> byTip;
    std::ranges::for_each(limbs, [&](const Limb& limb) { byTip[tips.emplace_back(limb.tip)] = &limb; });
    editApart(call.document, tips, [&](Document& part, NodeId tip) { edit(part, *byTip[tip]); });
}

/// The selection moves to whichever now poses the limb: its target in IK, and a joint in FK.
void switchLimbs(Call& call)
{
    const std::vector<Limb> limbs = selectedLimbs(call.state);
    if (limbs.empty()) {
        throw Error("The selection has no IK to switch to. Select a hand or a foot, and choose Rig ▸ Add IK");
    }
    const QSet<NodeId> selected(call.selection.nodes.begin(), call.selection.nodes.end());
    call.selection = {};
    editLimbs(call, limbs, [&](Document& part, const Limb& limb) {
        const bool ik = switchBlend(part, call.context, limb) > 0;
        const auto joint = std::ranges::find_if(limb.joints, [&](NodeId id) { return selected.contains(id); });
        const NodeId inFk = joint == limb.joints.end() ? limb.tip : *joint;
        call.selection.nodes.push_back(ik ? limb.target : inFk);
        call.report = QString("“%1” is in %2 from frame %3")
                          .arg(call.document.node(limb.tip).name, ik ? "IK" : "FK", formatNumber(call.context.frame));
    });
}

void softenLimbs(Call& call)
{
    const std::vector<Limb> limbs = selectedLimbs(call.state);
    const Jolt before = sharpestJolt(call.document, call.clip, limbs.back());
    for (const Limb& limb : limbs) {
        for (const auto& [property, value] : {std::pair(Property::IkSoft, call.number("soft")),
                                              std::pair(Property::IkStretch, call.number("stretch"))}) {
            const Address address{limb.tip, property};
            removeAnimation(call.document, call.context, {&address, 1});
            storeForClip(call.document, call.clip, address, scalarValue(value));
        }
    }
    const Jolt after = sharpestJolt(call.document, call.clip, limbs.back());
    call.report = QString("The last %1% of the reach is soft. ").arg(formatNumber(100 * call.number("soft"), 1));
    call.report += std::abs(after.degrees - before.degrees) < 0.05
        ? QString("That leaves the joint’s sharpest change of speed, on frame %1, at %2° a frame.")
              .arg(formatNumber(after.frame), formatNumber(after.degrees, 1))
        : QString("The joint’s sharpest change of speed, on frame %1, goes from %2° to %3° a frame.")
              .arg(formatNumber(before.frame), formatNumber(before.degrees, 1), formatNumber(after.degrees, 1));
}

} // namespace

void declareIk(OperationTable& table)
{
    const auto add = [&](Operation operation) {
        operation.menu = "Rig";
        operation.group = operation.group == 0 ? 3 : operation.group;
        operation.resting = false;
        if (!operation.needs.holds) {
            operation.needs = {"The selection has no IK. Select a hand or a foot, and choose Rig ▸ Add IK",
                               [](const Query& query) {
                                   return need::nodes().holds(query) && !selectedLimbs(query.editor.state()).empty();
                               }};
        }
        table.push_back(operation);
    };
    const auto onLimbs = [](void (*change)(Document&, const EditContext&, const Limb&)) {
        return [change](Call& call) {
            editLimbs(call, selectedLimbs(call.state),
                      [&](Document& part, const Limb& limb) { change(part, call.context, limb); });
        };
    };
    add({.id = "ik.add",
         .label = "Add IK…",
         .summary = "Pose the selected foot or hand by a target",
         .keys = {"Ctrl+I"},
         .synonyms = "inverse kinematics handle effector",
         .parameters = {parameter::integer("bones", "Bones", {}, 1, limits::chainBones),
                        parameter::flag("stay_in_fk", "Stay in FK until it is switched"),
                        parameter::flag("bake", "Bake the present motion onto the target", {}),
                        parameter::flag("flip", "Bend the other way")},
         .needs = need::nodes(),
         .propose = proposeIk,
         .run = addIkToSelection});
    add({.id = "ik.switch",
         .label = "Switch FK and IK",
         .summary = "Switch from this frame on, with both matched so that nothing jumps",
         .keys = {"Shift+I"},
         .needs = need::nodes(),
         .run = switchLimbs});
    add({.id = "ik.matchIk",
         .label = "Match IK to FK",
         .summary = "Key the target and the pole onto the joints' own pose",
         .synonyms = "snap",
         .run = onLimbs(matchIkToFk)});
    add({.id = "ik.matchFk",
         .label = "Match FK to IK",
         .summary = "Key the joints onto the pose that IK gives them",
         .synonyms = "snap",
         .run = onLimbs(matchFkToIk)});
    add({.id = "ik.soften",
         .label = "Soften Reach…",
         .summary = "Take the pop out of a knee or an elbow as it straightens",
         .synonyms = "soft ik stretchy",
         .help = "The limb eases into straightness instead of popping. It then falls a little short, unless it "
                 "stretches or is planted.",
         .parameters = {parameter::number(
                            "soft", "Soft reach", {},
                            {.step = 0.001, .minimum = 0, .maximum = infoOf(Property::IkSoft).maximum, .slider = true}),
                        parameter::flag("stretch", "Stretch to the target", {})},
         .propose =
             [](const Query& query, Form& form) {
                 const PropertyValues& now =
                     query.editor.pose().of(selectedLimbs(query.editor.state()).back().tip).values;
                 form["soft"].value = now.flag(Property::IkSoft) ? now.number(Property::IkSoft) : 0.03;
                 form["stretch"].value = now.flag(Property::IkStretch);
             },
         .run = softenLimbs});
    add({.id = "ik.remove",
         .label = "Remove IK",
         .summary = "Remove it in this clip. The joints go back to their own keys",
         .run = [](Call& call) {
             editLimbs(call, selectedLimbs(call.state),
                       [&](Document& part, const Limb& limb) { removeIk(part, call.clip, limb); });
             call.report =
                 QString("Removed IK%1. The joints follow their own keys; to keep the motion, undo and choose Rig ▸ "
                         "Bake to FK")
                     .arg(call.currentClip().plants.size() < call.editor.clip().plants.size() ? " and its plants" : "");
         }});
    add({.id = "rig.bake",
         .label = "Bake to FK…",
         .summary = "Replace IK, plants and constraints with plain keys",
         .group = 6,
         .synonyms = "plot bake simulation visual keying",
         .help = "Replaces the selection's IK, plants and constraints with plain keys, in this clip.",
         .parameters = {parameter::number("degrees", "Turns within", 0.05,
                                          {.step = 0.002, .unit = "°", .minimum = 0.001, .maximum = 45}),
                        parameter::number("units", "Position within", 0.001,
                                          {.step = 0.0001, .decimals = 4, .minimum = 1e-4, .maximum = 1e6}),
                        parameter::flag("whole_frames", "On whole frames only", true)},
         .remembers = true,
         .needs = need::nodes(),
         .propose = proposeUnits,
         .run = [](Call& call) {
             const std::vector<NodeId> tips = selectedTips(call.state);
             call.report = bakeText(bakeRig(
                 call.document, call.clip, selectedLimbs(call.state), call.selection.nodes,
                 {call.number("units"), call.number("degrees"), call.flag("whole_frames"), call.context.stepped},
                 call.progress));
             call.selection = {tips};
         }});
}

} // namespace keyarc
