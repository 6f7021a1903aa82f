#include "core/edit/art/Groups.h"
#include "core/edit/art/Stacking.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Transforming.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

void ungroupSelection(Call& call)
{
    std::vector<NodeId> freed;
    std::vector<NodeId> groups = topmost(call.document, call.selection.nodes);
    std::erase_if(groups, [&](NodeId id) { return !infoOf(call.document.node(id).type).groups; });
    editApart(call.document, groups, [&](Document& part, NodeId id) {
        std::ranges::copy(ungroup(part, call.editor.pose(), id), std::back_inserter(freed));
    });
    call.selection = {freed};
}

void slotSelection(Call& call)
{
    const NodeId active = call.selection.active();
    if (call.selection.nodes.size() == 1 && infoOf(call.document.node(active).type).groups) {
        makeSlot(call.document, active);
    } else {
        call.selection = {{groupNodes(call.document, call.editor.pose(), call.selection.nodes, NodeType::Slot)}};
    }
}

/// Once a slot has keys, each choice is keyed, since a drawing that is only shown would be lost on the next frame.
void showDrawing(Call& call, NodeId drawing)
{
    const Address address{slotAround(call.document, call.selection.active()), Property::SlotDrawing};
    if (drawing != noNode && call.document.node(drawing).parent != address.owner) {
        throw Error(QString("“%1” is not in this slot").arg(call.document.node(drawing).name));
    }
    requireEditable(call.document, call.clip, address.owner);
    call.context.autoKey || call.currentClip().animates(address)
        ? keySwitch(call.document, call.context, address, drawing)
        : setValue(call.document, call.context, address, scalarValue(drawing));
}

void stepDrawing(Call& call, int by)
{
    const NodeId slot = slotAround(call.document, call.selection.active());
    const std::vector<NodeId> drawings = drawingsOf(call.document, slot);
    const auto shown =
        std::ranges::find(drawings, call.editor.pose().of(slot).values.choice<NodeId>(Property::SlotDrawing))
        - drawings.begin();
    showDrawing(call, drawings.empty() ? noNode : drawings[(shown + by + std::ssize(drawings)) % std::ssize(drawings)]);
}

void placeInStack(Call& call)
{
    const NodeId target = call.node("target");
    const std::vector<NodeId> nodes = topmost(call.document, call.selection.nodes);
    std::ranges::for_each(nodes, [&](NodeId id) { requireEditable(call.document, call.clip, id); });
    call.flag("adopt") ? reparent(call.document, call.editor.pose(), nodes, call.document.node(target).parent) : void();
    stackBeside(call.document, nodes, target, call.flag("above"));
}

void useAsMatte(Call& call, MatteKind kind)
{
    const NodeId matte = takeTarget(call.selection);
    for (const NodeId id : call.selection.nodes) {
        if (!infoOf(call.document.node(matte).type).flat && call.document.isWithin(id, matte)) {
            throw Error("A group cannot be the matte of what is in it. Select a shape outside it last");
        }
        requireEditable(call.document, call.clip, id);
        setValue(call.document, call.context, {id, Property::MatteSource}, scalarValue(matte));
        setValue(call.document, call.context, {id, Property::MatteKind}, scalarValue(static_cast<int>(kind)));
    }
}

void attachArt(Call& call)
{
    std::vector<NodeId> joints;
    std::vector<NodeId> art = call.selection.nodes;
    std::erase_if(art, [&](NodeId id) {
        return !infoOf(call.document.node(id).type).flat && !infoOf(call.document.node(id).type).groups;
    });
    for (const Shared<Node>& node : call.document.nodes) {
        node->type == NodeType::Joint ? joints.push_back(node->id) : void();
    }
    // Selected joints stand for their skeletons.
    if (std::ranges::any_of(joints, [&](NodeId id) { return call.selection.contains(id); })) {
        const std::vector<NodeId> chosen = call.document.branches(call.selection.nodes);
        std::erase_if(joints, [&](NodeId id) { return !std::ranges::binary_search(chosen, id); });
    }
    if (joints.empty()) {
        throw Error("Draw some joints over the art first, with Rig ▸ Draw Joints");
    }
    call.report = "Attached to " + counted(attachToJoints(call.document, call.editor.pose(), art, joints), "joint");
    call.outcome.resting = false;
}

} // namespace

void declareGroups(OperationTable& table)
{
    table.push_back({.id = "add.group",
                     .label = "Group",
                     .summary = "Put the selection in a group, which moves, fades and blends as one",
                     .menu = "Node",
                     .group = 2,
                     .keys = {"Ctrl+G"},
                     .synonyms = "precompose folder",
                     .needs = need::nodes(),
                     .run = [](Call& call) {
                         call.selection = {
                             {groupNodes(call.document, call.editor.pose(), call.selection.nodes, NodeType::Group)}};
                     }});
    table.push_back(
        {.id = "node.ungroup",
         .label = "Ungroup",
         .summary = "Take what is in a group or a slot out of it, and remove it",
         .menu = "Node",
         .group = 2,
         .keys = {"Ctrl+Alt+G"},
         .needs = need::anyNode("Select a group first",
                                [](const SceneEditor&, const Node& node) { return infoOf(node.type).groups; }),
         .run = ungroupSelection});
    table.push_back({.id = "stack.place",
                     .label = "Restack",
                     .summary = "Put the selection directly above or below another node in the stack",
                     .parameters = {parameter::other(ParameterType::Node, "target", "The other node"),
                                    parameter::flag("above", "Above it", true),
                                    parameter::flag("adopt", "Give the selection that node's parent too")},
                     .needs = need::nodes(),
                     .run = placeInStack});

    const Need slot{"Select a slot, or a drawing in one", [](const Query& query) {
                        return slotAround(query.editor.document(), query.editor.selection().active()) != noNode;
                    }};
    table.push_back({.id = "add.slot",
                     .label = "Make Slot",
                     .summary = "Make a slot of the selected drawings, or of a group. It shows one of them at a time",
                     .menu = "Node/Slot",
                     .group = 2,
                     .synonyms = "switch layer drawing substitution mouth attachment replacement",
                     .needs = need::flatArt(),
                     .run = slotSelection});
    table.push_back(
        {.id = "slot.show",
         .label = "Show Drawing",
         .summary = "Show one of a slot's drawings. It is keyed if the slot has keys, or under auto-key",
         .parameters = {parameter::other(ParameterType::Node, "drawing", "Without it, the slot shows nothing")},
         .needs = slot,
         .run = [](Call& call) { showDrawing(call, call.has("drawing") ? call.node("drawing") : noNode); }});
    for (const int by : {1, -1}) {
        table.push_back({.id = by > 0 ? "slot.next" : "slot.previous",
                         .label = by > 0 ? "Next Drawing" : "Previous Drawing",
                         .summary = "Step through the slot's drawings",
                         .menu = "Node/Slot",
                         .group = 2,
                         .keys = {by > 0 ? "PgDown" : "PgUp"},
                         .step = "Show drawing",
                         .needs = slot,
                         .run = [by](Call& call) { stepDrawing(call, by); }});
    }

    const std::tuple<QString, QString, QString, MatteKind> mattes[] = {
        {"matte.clip", "Clip to Last Selected",
         "Show the others only within the last selected shape, which is still drawn", MatteKind::Clip},
        {"matte.alpha", "Use Last Selected as Matte",
         "Show the others only where the last selected shape is, and not that shape itself", MatteKind::Alpha},
        {"matte.inverted", "Cut Out Last Selected",
         "Hide the others where the last selected shape is, and that shape too", MatteKind::Inverted}};
    for (const auto& [id, label, summary, kind] : mattes) {
        table.push_back({.id = id,
                         .label = label,
                         .summary = summary,
                         .menu = "Node/Matte",
                         .group = 2,
                         .synonyms = "mask clipping track matte",
                         .step = "Set matte",
                         .needs = need::target(),
                         .run = [chosen = kind](Call& call) { useAsMatte(call, chosen); }});
    }
    table.push_back({.id = "matte.remove",
                     .label = "Remove Matte",
                     .summary = "Show the selection whole again",
                     .menu = "Node/Matte",
                     .group = 3,
                     .needs = need::anyNode(
                         "Select something that has a matte",
                         [](const SceneEditor&, const Node& node) { return node.values.flag(Property::MatteSource); }),
                     .run = [](Call& call) {
                         std::ranges::for_each(call.selection.nodes, [&](NodeId id) {
                             setValue(call.document, call.context, {id, Property::MatteSource}, scalarValue(noNode));
                         });
                     }});

    table.push_back(
        {.id = "rig.attach",
         .label = "Attach Art to Joints",
         .summary = "Parent each selected drawing to the joint whose bone runs through it, and name the joint after it",
         .menu = "Rig",
         .group = 1,
         .synonyms = "cut-out puppet parent layers",
         .step = "Attach art",
         .needs = need::flatArt(),
         .run = attachArt});
}

} // namespace keyarc
