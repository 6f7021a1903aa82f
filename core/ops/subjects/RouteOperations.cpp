#include "core/edit/nodes/Apart.h"
#include "core/edit/routes/Anchors.h"
#include "core/edit/routes/Chase.h"
#include "core/edit/routes/Routes.h"
#include "core/eval/Track.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// The last selected path or, if none is, the scene's only one.
NodeId chosenPath(const SceneEditor& editor)
{
    const auto isPath = [&](NodeId id) { return editor.document().node(id).type == NodeType::Path; };
    const auto& nodes = editor.selection().nodes;
    if (const auto found = std::find_if(nodes.rbegin(), nodes.rend(), isPath); found != nodes.rend()) {
        return *found;
    }
    auto paths = editor.document().nodes | std::views::transform([](const Shared<Node>& node) { return node->id; })
        | std::views::filter(isPath);
    return std::ranges::distance(paths) == 1 ? paths.front() : noNode;
}

/// The selected nodes, with a path standing for those that follow it.
std::vector<NodeId> routedNodes(const EditorState& state)
{
    const QSet<NodeId> selected(state.selection.nodes.begin(), state.selection.nodes.end());
    std::vector<NodeId> nodes;
    for (const Shared<Node>& node : state.document.nodes) {
        const auto path = static_cast<NodeId>(
            fixedValue(state.document, *state.document.clips[state.clip], {node->id, Property::RoutePath}).x());
        if ((selected.contains(node->id) && (node->type != NodeType::Path || path != noNode))
            || (path != noNode && selected.contains(path))) {
            nodes.push_back(node->id);
        }
    }
    return nodes;
}

QString errorText(const RouteError& error)
{
    return QString("The largest change, between frames too, is %1 units and %2°.")
        .arg(formatNumber(error.units, 4), formatNumber(error.degrees));
}

/// The playhead may well be on a straight, where banking changes nothing that can be seen.
QString leanText(const Lean& lean)
{
    return lean.degrees < 0.5 ? "The route has no turns to lean into"
                              : QString("It leans most at frame %1, by %2°. Bank, in the inspector, sets how much")
                                    .arg(formatNumber(lean.frame), formatNumber(lean.degrees, 0));
}

/// The first thing but a camera that follows the path.
NodeId leaderOn(const Pose& pose, NodeId path)
{
    const auto leader = std::ranges::find_if(pose.nodes, [&](const NodePose& node) {
        return node.pathState && node.pathState->route && node.node->type != NodeType::Camera
            && node.values.choice<NodeId>(Property::RoutePath) == path;
    });
    return leader == pose.nodes.end() ? noNode : leader->node->id;
}

bool hasRouted(const Query& query)
{
    const std::size_t count = query.editor.selection().nodes.size();
    return count > 1 || (count == 1 && !routedNodes(query.editor.state()).empty());
}

void attachSelection(Call& call)
{
    const NodeId path = chosenPath(call.editor);
    const NodeId leader = call.editor.isFlat() ? noNode : leaderOn(call.editor.pose(), path);
    std::erase(call.selection.nodes, path);
    const auto attach = [&](Document& part, NodeId node) {
        const bool films = part.node(node).type == NodeType::Camera && !followsPath(part, call.clip, node);
        attachToPath(part, call.context, node, path);
        if (films && leader != noNode) {
            chase(part, call.context, node, leader);
            call.report =
                QString("The camera follows “%1” at its pace, and looks at it. Position is its offset from the path")
                    .arg(call.document.node(leader).name);
        } else if (!films && !call.editor.isFlat()) {
            call.report = "It travels the path over the clip. If it faces the wrong way, choose its Forward axis in "
                          "the inspector";
        }
    };
    editApart(call.document, call.selection.nodes, attach, std::array{path, leader});
}

std::optional<int> selectedPathPoint(const SceneEditor& editor)
{
    const std::vector<int>& points = editor.selection().points;
    return points.empty() || !editedPath(editor) ? std::nullopt : std::optional(points.front());
}

void anchorPlace(Call& call, Document& part, NodeId node)
{
    const double frame = call.number("frame");
    const auto point = selectedPathPoint(call.editor);
    separateTiming(part, call.clip, node);
    const double progress = point
        ? routeOf(part, call.clip, node, frame)->progressOf(*point)
        : shownValue(part, *part.clips[call.clip], {node, Property::Progress}, call.context.frame).x();
    anchorPlaces(part, call.clip, node, {{progress, frame}});
    call.outcome.frame = frame;
    call.report = "Anchored to frame " + formatNumber(frame);
}

} // namespace

void declareRoutes(OperationTable& table)
{
    const auto add = [&](Operation operation) {
        operation.menu = "Route";
        operation.needs =
            operation.needs.holds ? operation.needs : Need{"Select a node, or a path that a node follows", hasRouted};
        table.push_back(operation);
    };
    const auto onEach = [](const std::function<void(Call&, Document & part, NodeId)>& change) {
        return [change](Call& call) {
            editApart(call.document, routedNodes(call.state),
                      [&](Document& part, NodeId node) { change(call, part, node); });
        };
    };
    add({.id = "route.attach",
         .label = "Attach to Path",
         .summary = "The selection follows the selected path, or the only one, from the clip's start to its end",
         .keys = {"Ctrl+Shift+F"},
         .synonyms = "motion path constraint follow path",
         .needs = {"Select a node and a path",
                   [](const Query& query) {
                       const NodeId path = chosenPath(query.editor);
                       return path != noNode
                           && std::ssize(query.editor.selection().nodes) > int(query.editor.selection().contains(path));
                   }},
         .run = attachSelection});
    add({.id = "route.detach",
         .label = "Remove Route",
         .summary = "End its path constraint, retiming, facing and aim",
         .run = onEach([](Call& call, Document& part, NodeId node) { detachFromRoute(part, call.context, node); })});
    add({.id = "route.constantSpeed",
         .label = "Constant Speed",
         .summary = "Travel the path, or the arc of the position keys, at one pace",
         .group = 1,
         .synonyms = "arc length rove across time",
         .run = onEach([](Call& call, Document& part, NodeId node) { setConstantSpeed(part, call.clip, node); })});
    add({.id = "route.separate",
         .label = "Add Speed Graph",
         .summary = "Keep the motion, and edit its timing apart from its arc",
         .group = 1,
         .run = onEach([](Call& call, Document& part, NodeId node) {
             const bool known = part.clips[call.clip]->animates({node, Property::Progress});
             separateTiming(part, call.clip, node);
             call.report = QString(known ? "It has one already. " : "")
                 + "Edit Speed in the curve editor: drag a key to zero to ease it";
         })});
    add({.id = "route.anchor",
         .label = "Anchor Place to Frame…",
         .summary = "Say when this place, or the selected point of the path, is reached",
         .group = 1,
         .synonyms = "pin timing",
         .parameters = {parameter::frame("frame", "Frame")},
         .propose =
             [](const Query& query, Form& form) {
                 form.help = QString("%1 is reached on this frame. Other anchors and the ends stay, and the keys "
                                     "between them rove. The route does not move.")
                                 .arg(selectedPathPoint(query.editor) ? "The selected point"
                                                                      : "The place where the node is now");
                 form["frame"].value = query.editor.frame();
             },
         .run = onEach(anchorPlace)});
    add({.id = "route.original",
         .label = "Restore Original Timing",
         .summary = "Play the position keys on their own frames again",
         .group = 1,
         .needs = need::anyNode(
             "The selection is not retimed",
             [](const SceneEditor& editor, const Node& node) { return editor.clip().warps.byNode.contains(node.id); }),
         .run = onEach([](Call& call, Document& part, NodeId node) { removeRetiming(part, call.clip, node); })});
    add({.id = "route.face",
         .label = "Face along Route",
         .summary = "Turn to face the way it moves. The inspector then chooses its axes and which way is up",
         .group = 2,
         .synonyms = "auto orient follow curve",
         .run = onEach([](Call& call, Document& part, NodeId node) { faceAlongRoute(part, call.clip, node); })});
    add({.id = "route.bank",
         .label = "Bank into Turns",
         .summary = "Lean into turns. The inspector then sets the amount, smoothing and limit",
         .group = 2,
         .needs = {"Select a node in a 3D scene",
                   [](const Query& query) { return hasRouted(query) && !query.editor.isFlat(); }},
         .run = onEach([](Call& call, Document& part, NodeId node) {
             call.report = leanText(bankIntoTurns(part, call.clip, node));
         })});
    add({.id = "route.aim",
         .label = "Aim at Last Selected",
         .summary = "The others keep facing it",
         .group = 2,
         .step = "Aim",
         .needs = need::target(),
         .run = [](Call& call) {
             const NodeId target = takeTarget(call.selection);
             editApart(call.document, call.selection.nodes,
                       [&](Document& part, NodeId node) { aimAt(part, call.clip, node, target); }, {&target, 1});
         }});
    add({.id = "route.bake",
         .label = "Bake Route to Keys…",
         .summary = "Replace the route and any aim with plain keys, in this clip",
         .group = 3,
         .parameters = {parameter::number("units", "Position within", BakeSettings().units,
                                          {.step = 0.0001, .decimals = 4, .minimum = 1e-4, .maximum = 1e6}),
                        parameter::number("degrees", "Turns within", BakeSettings().degrees,
                                          {.step = 0.005, .unit = "°", .minimum = 0.001, .maximum = 45}),
                        parameter::flag("whole_frames", "On whole frames only", true)},
         .remembers = true,
         .propose = proposeUnits,
         .run = [](Call& call) {
             RouteError error;
             editApart(call.document, routedNodes(call.state), [&](Document& part, NodeId node) {
                 keepWorst(error,
                           bakeRoute(part, call.clip, node,
                                     {call.number("units"), call.number("degrees"), call.flag("whole_frames")},
                                     call.progress));
             });
             call.report = QString("Made %L1 keys.\n").arg(error.keys) + errorText(error);
         }});
    add({.id = "route.toPath",
         .label = "Position Keys to Path…",
         .summary = "Replace the position keys with a path and a speed graph, in this clip",
         .group = 3,
         .run = [](Call& call) {
             RouteError error;
             editApart(call.document, routedNodes(call.state), [&](Document& part, NodeId node) {
                 keepWorst(error, keysToPath(part, call.context, node, call.progress));
             });
             call.report = QString("Made a path of %L1 points.\n").arg(error.keys) + errorText(error);
         }});
}

} // namespace keyarc
