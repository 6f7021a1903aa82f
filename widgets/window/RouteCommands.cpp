#include "widgets/window/RouteCommands.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/routes/Anchors.h"
#include "core/edit/routes/Chase.h"
#include "core/edit/routes/PathEdits.h"
#include "core/edit/routes/Routes.h"
#include "core/eval/Track.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/viewport/tools/PathDrags.h"

#include <ranges>

namespace keyarc {
namespace {

/// The last selected path or, if none is, the scene's only one.
NodeId railOf(const Editor& editor)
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
    std::vector<NodeId> riders;
    for (const Shared<Node>& node : state.document.nodes) {
        const auto path = static_cast<NodeId>(
            fixedValue(state.document, *state.document.clips[state.clip], {node->id, Property::RoutePath}).x());
        if ((state.selection.contains(node->id) && (node->type != NodeType::Path || path != noNode))
            || (path != noNode && state.selection.contains(path))) {
            riders.push_back(node->id);
        }
    }
    return riders;
}

QString errorText(const RouteError& error)
{
    return QString("The largest change, between frames too, is %1 units and %2°.")
        .arg(formatNumber(error.units, 4), formatNumber(error.degrees));
}

LiveTool anchorTool(const Editor& editor)
{
    const std::vector<int>& points = editor.selection().points;
    const std::optional<int> point =
        points.empty() || !editedPath(editor) ? std::nullopt : std::optional(points.front());
    return {
        "Pin Place to Frame",
        QString(
            "%1 is reached on this frame. Other pins and the ends stay, and the rest roves. The route does not move.")
            .arg(point ? "The selected point" : "The place where the node is now"),
        {{"Frame",
          editor.frame(),
          {.step = 0.2, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true}}},
        [point](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
            for (const NodeId node : routedNodes(state)) {
                separateTiming(state.document, state.clip, node);
                const double progress = point ? routeOf(state.document, state.clip, node, values[0])->progressOf(*point)
                                              : shownValue(state.document, *state.document.clips[state.clip],
                                                           {node, Property::Progress}, context.frame)
                                                    .x();
                anchorPlaces(state.document, state.clip, node, {{progress, values[0]}});
            }
            return "Pinned to frame " + formatNumber(values[0]);
        }};
}

LiveTool routeBakeTool()
{
    return {
        "Bake Route",
        "Replaces the route and any aim with plain keys, in this clip.",
        {{"Position within", BakeSettings().units, {.step = 0.0001, .decimals = 4, .minimum = 1e-4, .maximum = 1e6}},
         {"Turns within", BakeSettings().degrees, {.step = 0.005, .unit = "°", .minimum = 0.001, .maximum = 45}},
         {.label = "On whole frames only", .value = 1, .isSwitch = true}},
        [](EditorState& state, const EditContext&, const ToolValues& values, Progress& progress) {
            RouteError error;
            for (const NodeId node : routedNodes(state)) {
                keepWorst(
                    error,
                    bakeRoute(state.document, state.clip, node, {values[0], values[1], values[2] != 0}, progress));
            }
            return QString("Made %L1 keys.\n").arg(error.keys) + errorText(error);
        },
        true};
}

LiveTool pathTool()
{
    return {"Keys to Path",
            "Replaces the position keys with a path and a speed graph, in this clip.",
            {},
            [](EditorState& state, const EditContext& context, const ToolValues&, Progress& progress) {
                RouteError error;
                for (const NodeId node : routedNodes(state)) {
                    keepWorst(error, keysToPath(state.document, context, node, progress));
                }
                return QString("Made a path of %L1 points.\n").arg(error.keys) + errorText(error);
            }};
}

void addPathCommands(Commands& commands, Editor& editor)
{
    using Change = std::function<void(EditorState&, const EditContext&, const NodePose& path)>;
    const auto add = [&](Command command, bool needsPoints, const Change& change) {
        command.menu = "Route/Path";
        command.group += 10;
        command.enabled = [&editor, needsPoints] {
            return editedPath(editor) && (!needsPoints || !editor.selection().points.empty());
        };
        command.run = editor.editing(command.label, [&editor, change](EditorState& state, const EditContext& context) {
            change(state, context, *editedPath(editor));
        });
        commands.add(command);
    };
    const auto has = [&editor](Property property, double value) {
        return [=, &editor] { return editedPath(editor) && editedPath(editor)->values.number(property) == value; };
    };
    add({.id = "path.closed", .label = "Closed Path", .keys = {"Ctrl+J"}, .checked = has(Property::Closed, 1)}, false,
        [](EditorState& state, const EditContext& context, const NodePose& path) {
            setValue(state.document, context, {path.node->id, Property::Closed},
                     scalarValue(1 - path.values.number(Property::Closed)));
        });
    add({.id = "path.insert",
         .label = "Insert Point",
         .help = "Beside the selected one. Double-clicking the path does the same"},
        true, [](EditorState& state, const EditContext&, const NodePose& path) {
            state.selection.points = {
                splitPath(state.document, path,
                          std::min(state.selection.points.back() + 0.5, path.shape->cubics().back().to - 0.5))};
        });
    for (double alpha = 0; const QString name : {"Uniform", "Centripetal", "Chordal"}) {
        add({.id = "path." + name.toLower(),
             .label = name + " Spacing",
             .group = 1,
             .checked = has(Property::Alpha, alpha)},
            false, [alpha](EditorState& state, const EditContext& context, const NodePose& path) {
                setValue(state.document, context, {path.node->id, Property::Alpha}, scalarValue(alpha));
            });
        alpha += 0.5;
    }
    for (int kind = 0; const QString name : {"Computed", "Aligned", "Broken"}) {
        add({.id = "path." + name.toLower(), .label = name + " Point Handles", .group = 2}, true,
            [kind](EditorState& state, const EditContext&, const NodePose& path) {
                setPointKind(state.document, path, state.selection.points, static_cast<PointKind>(kind));
            });
        ++kind;
    }
}

/// The playhead may well be on a straight, where banking changes nothing that can be seen.
QString leanText(const Lean& lean)
{
    return lean.degrees < 0.5 ? "The route has no turns to lean into"
                              : QString("It leans most at frame %1, by %2°. Bank, in the inspector, sets how much")
                                    .arg(formatNumber(lean.frame), formatNumber(lean.degrees, 0));
}

/// The first thing but a camera that rides the path.
NodeId leaderOn(const Pose& pose, NodeId rail)
{
    const auto leader = std::ranges::find_if(pose.nodes, [&](const NodePose& node) {
        return node.pathState && node.pathState->route && node.node->type != NodeType::Camera
            && node.values.choice<NodeId>(Property::RoutePath) == rail;
    });
    return leader == pose.nodes.end() ? noNode : leader->node->id;
}

void attachSelection(Editor& editor, EditorState& state, const EditContext& context)
{
    const NodeId rail = railOf(editor);
    const NodeId leader = editor.isFlat() ? noNode : leaderOn(editor.pose(), rail);
    std::erase(state.selection.nodes, rail);
    for (const NodeId node : state.selection.nodes) {
        const bool films =
            state.document.node(node).type == NodeType::Camera && !followsPath(state.document, state.clip, node);
        attachToPath(state.document, context, node, rail);
        if (films && leader != noNode) {
            chase(state.document, context, node, leader);
            emit editor.announced(
                QString("The camera follows “%1” at its pace, and looks at it. Position is its offset from the path")
                    .arg(state.document.node(leader).name));
        } else if (!films && !editor.isFlat()) {
            emit editor.announced("It travels the path over the clip. If it faces the wrong way, choose its Forward "
                                  "axis in the inspector");
        }
    }
}

} // namespace

void addRouteCommands(Commands& commands, Editor& editor)
{
    const auto hasRouted = [&editor] {
        return !editor.selection().nodes.empty()
            && (editor.selection().nodes.size() > 1 || !routedNodes(editor.state()).empty());
    };
    const auto add = [&](Command command) {
        command.menu = "Route";
        command.enabled = command.enabled ? command.enabled : hasRouted;
        commands.add(command);
    };
    const auto addEdit = [&](Command command,
                             const std::function<void(Document&, const EditContext&, NodeId)>& change) {
        command.run = editor.editing(command.label, [change](EditorState& state, const EditContext& context) {
            std::ranges::for_each(routedNodes(state), [&](NodeId node) { change(state.document, context, node); });
        });
        add(command);
    };
    add({.id = "route.attach",
         .label = "Attach to Path",
         .keys = {"Ctrl+Shift+F"},
         .help = "The selection rides the selected path, or the only one, from the clip's start to its end",
         .run = editor.editing(
             "Attach to path",
             [&editor](EditorState& state, const EditContext& context) { attachSelection(editor, state, context); }),
         .enabled = [&editor] {
             return railOf(editor) != noNode
                 && std::ssize(editor.selection().nodes) > int(editor.selection().contains(railOf(editor)));
         }});
    addEdit({.id = "route.detach", .label = "Remove Route", .help = "End its path, retiming, facing and aim"},
            detachFromRoute);

    addEdit({.id = "route.constantSpeed",
             .label = "Constant Speed",
             .group = 1,
             .help = "Travel the path, or the arc of the position keys, at one pace"},
            [](Document& document, const EditContext& context, NodeId node) {
                setConstantSpeed(document, context.clip, node);
            });
    addEdit({.id = "route.separate",
             .label = "Add Speed Graph",
             .group = 1,
             .help = "Keep the motion, and edit its timing apart from its arc"},
            [&editor](Document& document, const EditContext& context, NodeId node) {
                const bool known = document.clips[context.clip]->animates({node, Property::Progress});
                separateTiming(document, context.clip, node);
                emit editor.announced(QString(known ? "It has one already. " : "")
                                      + "Edit Speed in the curve editor: drag a key to zero to ease it");
            });
    add({.id = "route.pin",
         .label = "Pin Place to Frame…",
         .group = 1,
         .help = "Say when this place, or the selected point of the path, is reached",
         .run = [&] {
             if (const auto values = runTool(commands.window(), editor, anchorTool(editor))) {
                 editor.setFrame(values->front());
             }
         }});
    addEdit({.id = "route.original",
             .label = "Restore Original Timing",
             .group = 1,
             .help = "Play the position keys on their own frames again",
             .enabled =
                 [&editor] {
                     return std::ranges::any_of(editor.selection().nodes,
                                                [&](NodeId node) { return editor.clip().warps.byNode.contains(node); });
                 }},
            [](Document& document, const EditContext& context, NodeId node) {
                removeRetiming(document, context.clip, node);
            });

    addEdit({.id = "route.face",
             .label = "Face along Route",
             .group = 2,
             .help = "The inspector then chooses its axes and which way is up"},
            [](Document& document, const EditContext& context, NodeId node) {
                faceAlongRoute(document, context.clip, node);
            });
    addEdit({.id = "route.bank",
             .label = "Bank into Turns",
             .group = 2,
             .help = "The inspector then sets the amount, smoothing and limit",
             .enabled = [&editor, hasRouted] { return hasRouted() && !editor.isFlat(); }},
            [&editor](Document& document, const EditContext& context, NodeId node) {
                emit editor.announced(leanText(bankIntoTurns(document, context.clip, node)));
            });
    add({.id = "route.aim",
         .label = "Aim at Last Selected",
         .group = 2,
         .help = "The others keep facing it",
         .run = editor.editing("Aim",
                               [](EditorState& state, const EditContext&) {
                                   const NodeId target = state.selection.active();
                                   state.selection = {
                                       std::vector(state.selection.nodes.begin(), state.selection.nodes.end() - 1)};
                                   std::ranges::for_each(state.selection.nodes, [&](NodeId node) {
                                       aimAt(state.document, state.clip, node, target);
                                   });
                               }),
         .enabled = [&editor] { return editor.selection().nodes.size() > 1; }});

    add({.id = "route.bake", .label = "Bake Route to Keys…", .group = 3, .run = [&] {
             runTool(commands.window(), editor, routeBakeTool());
         }});
    add({.id = "route.toPath", .label = "Position Keys to Path…", .group = 3, .run = [&] {
             runTool(commands.window(), editor, pathTool());
         }});
    addPathCommands(commands, editor);
}

} // namespace keyarc
