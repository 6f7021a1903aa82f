#include "core/edit/rig/HumanoidRig.h"
#include "core/humanoid/Recognition.h"
#include "core/ops/subjects/MotionSubjects.h"

namespace keyarc {
namespace {

QString mapReport(const Humanoid& map)
{
    QStringList missing;
    for (const int side : bothSides) {
        for (int part = 0; part < 6; ++part) {
            if (const HumanBone bone = sided(HumanBone::UpperArm + part, side); map[bone] == noNode) {
                missing << labelOf(bone).toLower();
            }
        }
    }
    return counted(map.mapped().size(), "bone") + " mapped"
        + (missing.isEmpty() || missing.size() > 4 ? QString() : ". A humanoid also needs its " + missing.join(", "));
}

void recognise(Call& call)
{
    const auto old = selectedHumanoid(call.state, humanoidsOf(call.document));
    if (old) {
        storeHumanoid(call.document, {}, *old);
    }
    const Humanoid map = requireHumanoid(call.state);
    storeHumanoid(call.document, map);
    call.report = mapReport(map);
}

/// The map that is being edited: the selection's own or, on a skeleton that has none, a new one with only its hips.
Humanoid editedMap(const EditorState& state)
{
    const bool hasJoints =
        std::ranges::any_of(state.document.nodes, [](const auto& node) { return node->type == NodeType::Joint; });
    return hasJoints ? requireSkeleton(state)
                     : selectedHumanoid(state, humanoidsOf(state.document)).value_or(Humanoid());
}

void storeEntries(Call& call, const QStringList& entries, bool replaces)
{
    const Humanoid old = editedMap(call.state);
    const Humanoid map = withEntries(call.document, replaces ? Humanoid() : old, entries);
    if (map.hips() == noNode) {
        throw Error("A map needs its hips. Give them another joint first");
    }
    storeHumanoid(call.document, map, old);
    if (const auto stored = storedHumanoids(call.document); std::ranges::count(stored, map) == 0) {
        throw Error("Each bone must be in the same hierarchy as the hips. Choose a joint of this character");
    }
    // It is not refused, since exchanging two limbs passes through such a map.
    const QString fault = faultOf(call.document, map);
    call.outcome.warns = !fault.isEmpty();
    call.report = fault.isEmpty() ? mapReport(map) : fault;
}

void rig(Call& call)
{
    const RiggedHumanoid rigged = rigHumanoid(call.document, call.clip, requireHumanoid(call.state), call.progress);
    call.report = QString("IK on %1, curls on %2, and %3")
                      .arg(counted(rigged.limbs, "limb"), counted(rigged.fingers, "finger"),
                           counted(rigged.twists, "twist joint"))
        + (rigged.addedRoot ? ". Added a root joint" : "")
        + (rigged.clipsInFk == 0 ? QString()
                                 : QString(". Limbs stay as they were in %1; Switch FK and IK changes one")
                                       .arg(counted(rigged.clipsInFk, "clip")));
}

} // namespace

void declareHumanoids(OperationTable& table)
{
    table.push_back(
        {.id = "humanoid.rig",
         .label = "Rig Humanoid",
         .summary = "Add controls, IK with foot roll, finger curls and forearm twist, without moving any pose",
         .menu = "Rig/Humanoid",
         .synonyms = "auto rig control rig humanik rigify",
         .resting = false,
         .needs = needsNodes(),
         .run = rig});
    table.push_back({.id = "humanoid.recognise",
                     .label = "Recognise Humanoid",
                     .summary = "Map the skeleton’s bones from their names and shapes, in place of any map that it has",
                     .menu = "Rig/Humanoid",
                     .synonyms = "characterize avatar bone map detect",
                     .needs = needsNodes(),
                     .run = recognise});
    table.push_back({.id = "humanoid.map",
                     .label = "Map Bones",
                     .summary = "Correct the selected character’s map, or start one for another creature",
                     .parameters = {parameter::other(ParameterType::Names, "bones",
                                                     "BONE=NODE entries; an empty NODE clears the bone")},
                     .needs = needsNodes(),
                     .run = [](Call& call) { storeEntries(call, call.value("bones").toStringList(), false); }});
    table.push_back({.id = "humanoid.savePreset",
                     .label = "Save Bone Map…",
                     .summary = "Keep the character’s map as a preset, for skeletons that have the same names",
                     .menu = "Rig/Humanoid",
                     .parameters = {parameter::text("name", "Name")},
                     .needs = needsNodes(),
                     .propose = [](const Query&, Form& form) { form["name"].value = "My skeleton"; },
                     .run =
                         [](Call& call) {
                             const QString name = saveBoneMapPreset(
                                 call.text("name"), entriesOf(call.document, requireHumanoid(call.state)));
                             call.report = QString("Saved the map as “%1”").arg(name);
                         }});
    table.push_back({.id = "humanoid.applyPreset",
                     .label = "Apply Bone Map",
                     .summary = "Map the character by a saved preset",
                     .parameters = {parameter::text("name", "Name")},
                     .needs = needsNodes(),
                     .run = [](Call& call) { storeEntries(call, readBoneMapPreset(call.text("name")), true); }});
    table.push_back({.id = "humanoid.showBones",
                     .label = "Show Bones",
                     .summary = "Draw or hide one group of the character’s bones",
                     .parameters = {parameter::choice("group", "Group", "helpers",
                                                      {"body", "arms", "legs", "fingers", "face", "helpers"}),
                                    parameter::flag("on", "Shown", true)},
                     .needs = needsNodes(),
                     .run = [](Call& call) {
                         showBoneGroup(call.document, requireSkeleton(call.state),
                                       static_cast<BoneGroup>(call.choice("group")), call.flag("on"));
                     }});
}

} // namespace keyarc
