#include "core/edit/art/Groups.h"
#include "core/edit/art/Stacking.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/routes/PathEdits.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

void deleteSelection(Call& call)
{
    const NodeId active = call.selection.active();
    if (call.selection.points.empty() || !call.document.isEditable(active)) {
        removeNodesAndControls(call.document, call.clip, call.editor.pose(), call.selection.nodes);
    } else if (hasPoints(call.document.node(active).type)) {
        removePoints(call.document, active, std::exchange(call.selection.points, {}));
    } else {
        throw Error("These points cannot be deleted one by one. Deselect them to delete the whole node");
    }
}

/// Sets the flag on the selection, or clears it everywhere.
std::function<void(Call&)> flagging(Property flag, bool on)
{
    return [=](Call& call) {
        for (Shared<Node>& node : call.document.nodes) {
            if (node->values.flag(flag) != on && (!on || call.selection.contains(node->id))) {
                node.edit().values.setNumber(flag, on ? 1 : 0);
            }
        }
    };
}

} // namespace

void declareNodes(OperationTable& table)
{
    table.push_back({.id = "node.rename",
                     .label = "Rename",
                     .summary = "Rename the active node",
                     .parameters = {parameter::text("name", "Name")},
                     .needs = need::nodes(),
                     .run = [](Call& call) { renameNode(call.document, call.selection.active(), call.text("name")); }});
    table.push_back(
        {.id = "node.duplicate",
         .label = "Duplicate",
         .summary = "Copy the selection, with all below it and its animation",
         .menu = "Node",
         .group = 1,
         .keys = {"Ctrl+D"},
         .blender = {{"Shift+D"}},
         .synonyms = "clone",
         .needs = need::nodes(),
         .run = [](Call& call) { call.selection = {duplicateNodes(call.document, call.selection.nodes)}; }});
    table.push_back(
        {.id = "node.delete",
         .label = "Delete",
         .summary = "Delete the selection with all below it, or the selected points of a path, or keys on a trail",
         .menu = "Node",
         .group = 1,
         .keys = {"Del", "Backspace"},
         .blender = {{"X", "Del", "Backspace"}},
         .needs = need::nodes(),
         .run = deleteSelection});
    table.push_back({.id = "node.parent",
                     .label = "Parent to Last Selected",
                     .summary = "Make the last selected node the parent of the others. Everything stays where it is",
                     .menu = "Node",
                     .group = 2,
                     .keys = {"P"},
                     .blender = {{"Ctrl+P"}},
                     .step = "Reparent",
                     .parameters = {parameter::other(ParameterType::Node, "parent",
                                                     "The parent, in place of the last selected node")},
                     .needs = {"Select the nodes, and then their parent",
                               [](const Query& query) {
                                   return std::ssize(query.editor.selection().nodes) > int(!query.has("parent"));
                               }},
                     .run = [](Call& call) {
                         const std::span nodes(call.selection.nodes);
                         const NodeId parent = call.has("parent") ? call.node("parent") : nodes.back();
                         reparent(call.document, call.editor.pose(),
                                  call.has("parent") ? nodes : nodes.first(nodes.size() - 1), parent);
                         nameJointAfter(call.document, parent, nodes.front());
                     }});
    table.push_back(
        {.id = "node.unparent",
         .label = "Clear Parent",
         .summary = "Move the selection to the top of the hierarchy. It stays where it is",
         .menu = "Node",
         .group = 2,
         .keys = {"Shift+P"},
         .blender = {{"Alt+P"}},
         .synonyms = "unparent",
         .needs = need::nodes(),
         .run = [](Call& call) { reparent(call.document, call.editor.pose(), call.selection.nodes, noNode); }});
    table.push_back(
        {.id = "node.align",
         .label = "Align to Parent",
         .summary = "Clear the rest turn, or parent inverse, that it kept when it was parented. It stays in place",
         .menu = "Node",
         .group = 2,
         .needs = need::nodes(),
         .run = [](Call& call) { alignToParent(call.document, call.editor.pose(), call.selection.nodes); }});

    const std::tuple<QString, QString, QString, int> moves[] = {{"front", "Bring to Front", "Ctrl+}", INT_MAX},
                                                                {"raise", "Bring Forward", "Ctrl+]", 1},
                                                                {"lower", "Send Backward", "Ctrl+[", -1},
                                                                {"back", "Send to Back", "Ctrl+{", -INT_MAX}};
    for (const auto& [id, label, key, by] : moves) {
        table.push_back({.id = "stack." + id,
                         .label = label,
                         .summary = "Change which flat shapes are drawn over which",
                         .menu = "Node/Stacking",
                         .group = 2,
                         .keys = {key},
                         .synonyms = "z order arrange",
                         .needs = need::flatArt(),
                         .run = [places = by](Call& call) { restack(call.document, call.selection.nodes, places); }});
    }

    table.push_back({.id = "node.hide",
                     .label = "Hide",
                     .summary = "Hide the selection in the viewport. It is still rendered",
                     .menu = "Node",
                     .group = 3,
                     .keys = {"H"},
                     .needs = need::nodes(),
                     .run = flagging(Property::Hidden, true)});
    table.push_back({.id = "node.showAll",
                     .label = "Show All",
                     .summary = "Show every hidden node",
                     .menu = "Node",
                     .group = 3,
                     .keys = {"Alt+H"},
                     .synonyms = "unhide reveal",
                     .run = flagging(Property::Hidden, false)});
    table.push_back({.id = "node.renders",
                     .label = "Show in Renders",
                     .summary = "Whether the selection and all below it are rendered. The viewport shows it either way",
                     .menu = "Node",
                     .group = 3,
                     .synonyms = "renderable hide in render",
                     .parameters = {switchParameter()},
                     .needs = need::nodes(),
                     .checked =
                         [](const Query& query) {
                             const Node* active = query.editor.document().find(query.editor.selection().active());
                             return active && active->values.flag(Property::Renders);
                         },
                     .run =
                         [](Call& call) {
                             for (const NodeId id : call.selection.nodes) {
                                 call.document.editNode(id).values.setNumber(Property::Renders, int(switchesOn(call)));
                             }
                         }});
    table.push_back({.id = "node.lock",
                     .label = "Lock",
                     .summary = "Protect the selection from edits",
                     .menu = "Node",
                     .group = 3,
                     .keys = {"Ctrl+L"},
                     .needs = need::nodes(),
                     .run = flagging(Property::Locked, true)});
    table.push_back({.id = "node.unlockAll",
                     .label = "Unlock All",
                     .summary = "Unlock every locked node",
                     .menu = "Node",
                     .group = 3,
                     .run = flagging(Property::Locked, false)});
}

} // namespace keyarc
