#include "core/edit/nodes/Apart.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/physics/FlightEdits.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/rig/Planting.h"
#include "core/edit/rig/WorldKeys.h"
#include "core/eval/rig/Character.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

enum class SpaceChoice { World, Root, Chest, Own, Target };

FrameRange givenRange(const Query& query)
{
    return {query.number("start"), query.number("end")};
}

/// The selection, with the tip of a limb in IK replaced by its target, and parents before their children.
std::vector<NodeId> selectedHandles(const Call& call)
{
    const QSet<NodeId> selected(call.selection.nodes.begin(), call.selection.nodes.end());
    std::vector<NodeId> handles;
    for (const int index : parentsFirst(call.document)) {
        if (const NodeId id = call.document.nodes[index]->id; selected.contains(id)) {
            handles.push_back(handleOf(call.editor.pose(), id, false));
        }
    }
    return handles;
}

NodeId spaceFor(Document& document, int clip, NodeId node, SpaceChoice choice)
{
    if (choice == SpaceChoice::World || choice == SpaceChoice::Own) {
        return choice == SpaceChoice::Own ? noNode : worldSpaceFor(document, node);
    }
    const NodeId root = characterRoot(document, *document.clips[clip], node);
    if (choice == SpaceChoice::Root && root != node) {
        return root;
    }
    for (const Humanoid& map : humanoidsOf(document)) {
        if (choice == SpaceChoice::Chest && document.isWithin(map.hips(), root)) {
            return map.chest();
        }
    }
    throw Error(QString("“%1” is not a control of a %2. Select it and then the node whose space it should take")
                    .arg(document.node(node).name, choice == SpaceChoice::Root ? "character" : "humanoid"));
}

void switchSpace(Call& call)
{
    const auto choice = static_cast<SpaceChoice>(call.choice("space"));
    if (choice == SpaceChoice::Target && call.selection.nodes.size() < 2) {
        throw Error(need::target().reason);
    }
    const NodeId target = choice == SpaceChoice::Target ? takeTarget(call.selection) : noNode;
    const std::vector<NodeId> handles = selectedHandles(call);
    const auto child =
        std::ranges::find_if(handles, [&](NodeId id) { return call.document.node(id).parent != noNode; });
    const NodeId shared =
        choice == SpaceChoice::World && child != handles.end() ? worldSpaceFor(call.document, *child) : target;
    const auto change = [&](Document& part, NodeId node) {
        const NodeId parent = target != noNode ? target : spaceFor(part, call.clip, node, choice);
        call.flag("bake")
            ? bakeIntoSpace(part, call.context, node, parent, givenRange(call), call.progress)
            : changeParent(part, {call.clip, call.number("start"), true, call.context.layer}, node, parent);
        const bool world = choice == SpaceChoice::World;
        call.report = QString("In %1 from frame %2")
                          .arg(world ? "world space"
                                     : (parent == noNode ? "its own space"
                                                         : "the space of “" + call.document.node(parent).name + "”"),
                               formatNumber(call.number("start")));
    };
    editApart(call.document, handles, change, {&shared, 1});
    call.report += call.flag("bake") ? " to " + formatNumber(call.number("end")) + ", moving as before" : "";
}

/// Whether the node is held by a limb, as a foot or a hand is. Keying its position would pull it off its bone.
bool endsLimb(const Document& document, const Clip& clip, NodeId id)
{
    const NodeId hub = hubOf(document, clip, id);
    const std::vector<NodeId> chain = chainAbove(document, clip, id, 2);
    return document.node(id).type == NodeType::Joint && chain.size() == 2 && chain.front() != hub
        && document.isWithin(chain.front(), hub);
}

void pinSelection(Call& call)
{
    const FrameRange range = givenRange(call);
    bool planted = false;
    editApart(call.document, selectedHandles(call), [&](Document& part, NodeId node) {
        const std::vector<Limb> limbs = limbsOf(part, *part.clips[call.clip]);
        const auto limb = std::ranges::find(limbs, node, &Limb::target);
        const bool jointed = limb != limbs.end() || endsLimb(part, *part.clips[call.clip], node);
        // A flight takes a plant along with it.
        const bool flies = std::ranges::any_of(part.clips[call.clip]->flights, [&](const Flight& flight) {
            return flight.start < range.end && flight.end > range.start
                && isFlownBy(part, *part.clips[call.clip], flight, {&node, 1});
        });
        const bool inIk = limb != limbs.end() && handleOf(call.editor.pose(), limb->tip, false) == node;
        if (flies && !inIk && jointed) {
            throw Error(
                QString("To pin “%1” during a flight, its limb must be in IK. Choose Rig ▸ Add IK, or switch it to IK")
                    .arg(part.node(node).name));
        }
        if (!flies && jointed) {
            plantFoot(part, call.clip, {limb != limbs.end() ? limb->tip : node, range.start, range.end},
                      call.context.stepped);
            planted = true;
        } else {
            keyInWorld(part, call.context, node, range,
                       stillAt(worldPathOf(part, call.clip, node, Secondary::Flights).at(range.start)), call.progress);
        }
    });
    call.report = QString("Pinned from frame %1 to %2%3")
                      .arg(formatNumber(range.start), formatNumber(range.end), planted ? ", by a plant" : "");
}

void copyWorlds(Call& call)
{
    Clipboard& clipboard = call.outcome.clipboard.emplace(call.editor.clipboard());
    clipboard.worlds.clear();
    const Pose& pose = call.editor.pose();
    for (const NodeId id : selectedHandles(call)) {
        clipboard.worlds.emplace_back(pose.of(id).node->name,
                                      affineOf({pose.worldTurn(pose.of(id)), pose.of(id).origin()}));
    }
    call.report = "Copied the world transform of " + counted(clipboard.worlds.size(), "node");
}

void pasteWorlds(Call& call)
{
    const auto& worlds = call.editor.clipboard().worlds;
    editApart(call.document, selectedHandles(call), [&](Document& part, NodeId node) {
        const QString name = part.node(node).name;
        const auto copied =
            worlds.size() == 1 ? worlds.begin() : std::ranges::find(worlds, name, &std::pair<QString, Affine>::first);
        if (copied == worlds.end()) {
            throw Error(QString("Several transforms were copied, and none is that of “%1”").arg(name));
        }
        keyInWorld(part, call.context, node, givenRange(call), stillAt(rigidOf(copied->second)), call.progress);
    });
    const FrameRange range = givenRange(call);
    call.report = range.end > range.start
        ? QString("Pasted from frame %1 to %2").arg(formatNumber(range.start), formatNumber(range.end))
        : "Pasted on frame " + formatNumber(range.start);
}

} // namespace

void declareSpaces(OperationTable& table)
{
    const auto add = [&](Operation operation) {
        operation.menu = "Rig/Spaces";
        operation.group += 5;
        operation.resting = false;
        table.push_back(operation);
    };
    const Parameter start = parameter::frame("start", "From");
    const Parameter end = parameter::frame("end", "To");
    add({.id = "space.switch",
         .label = "Switch Space…",
         .summary = "Let a control or a pole go with the world, the root, the chest or a prop, with no jump",
         .keys = {"Ctrl+Alt+S"},
         .synonyms = "parent follow dynamic",
         .help = "From the first frame on, its keys count from the new space. Baking keys it anew, so that it moves in "
                 "the world as it does now, and switches back on the last frame.",
         .parameters = {parameter::choice(
                            "space", "Space", {}, {"world", "root", "chest", "own", "target"},
                            {"World", "Character’s root", "Chest", "Its own parent", "Last selected node"}),
                        start, parameter::flag("bake", "Bake over a range"), parameter::frame("end", "To, if baked")},
         .needs = need::nodes(),
         .propose =
             [](const Query& query, Form& form) {
                 const Clip& clip = query.editor.clip();
                 form["space"].value = query.editor.selection().nodes.size() > 1 ? "target" : "world";
                 form["start"].value = query.editor.frame();
                 form["end"].value = std::max(clip.playedRange().end, query.editor.frame());
             },
         .run = switchSpace});
    add({.id = "space.snap",
         .label = "Snap to Socket",
         .summary = "From this frame on, put the props on the last selected node, and let it carry them",
         .synonyms = "attach weapon hand align",
         .needs = need::target(),
         .run = [](Call& call) {
             const NodeId socket = takeTarget(call.selection);
             editApart(call.document, selectedHandles(call),
                       [&](Document& part, NodeId node) { snapToSocket(part, call.context, node, socket); },
                       {&socket, 1});
             call.report = QString("On “%1” from frame %2")
                               .arg(call.document.node(socket).name, formatNumber(call.context.frame));
         }});
    add({.id = "space.pin",
         .label = "Pin in World…",
         .summary = "Hold the selection still in the world over a range of frames",
         .group = 1,
         .synonyms = "lock stick hold",
         .help = "It keeps the place and rotation of its first frame. The end of a limb is planted, and anything else "
                 "is keyed.",
         .parameters = {start, end},
         .needs = need::nodes(),
         .propose = proposeRange,
         .run = pinSelection});
    add({.id = "world.copy",
         .label = "Copy World Transform",
         .summary = "Remember where the selection is in the world, and how it is turned",
         .group = 1,
         .synonyms = "xform matrix",
         .needs = need::nodes(),
         .run = copyWorlds});
    add({.id = "world.paste",
         .label = "Paste World Transform…",
         .summary = "Key the selection at the copied place in the world, on a frame or over a range",
         .group = 1,
         .synonyms = "xform matrix",
         .parameters = {start, end},
         .needs = {"Copy a world transform, and select a node",
                   [](const Query& query) {
                       return need::nodes().holds(query) && !query.editor.clipboard().worlds.empty();
                   }},
         .propose =
             [](const Query& query, Form& form) {
                 proposeRange(query, form);
                 if (!query.editor.clip().preview) {
                     form["end"].value = query.has("start") ? query.number("start") : query.editor.frame();
                 }
             },
         .run = pasteWorlds});
}

} // namespace keyarc
