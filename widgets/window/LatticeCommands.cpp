#include "core/base/Numbers.h"
#include "core/edit/deform/GridEdits.h"
#include "core/edit/deform/Lattices.h"
#include "core/edit/deform/Regridding.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/surface/Surface.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/window/DeformCommands.h"

namespace keyarc {
namespace {

/// The active patch, or else latticeOf().
NodeId gridOwner(const EditorState& state)
{
    const Node* active = state.document.find(state.selection.active());
    return active && active->type == NodeType::Patch ? active->id : latticeOf(state);
}

/// The farthest that any vertex which the node shapes has moved between two versions of a document.
double largestShift(const Document& before, const Document& after, const EditContext& context, NodeId grid)
{
    const Pose was = Evaluator(before, context.clip).evaluate(context.frame, Unkeyed::Show);
    const Pose is = Evaluator(after, context.clip).evaluate(context.frame, Unkeyed::Show);
    double largest = 0;
    for (const NodePose& node : is.nodes) {
        if (node.node->id == grid || std::ranges::count(node.node->lattices, grid) > 0) {
            const Eigen::Matrix3Xd shifts =
                surfaceOf(is, node).worldPositions() - surfaceOf(was, was.of(node.node->id)).worldPositions();
            largest = std::max(largest, shifts.size() == 0 ? 0 : shifts.colwise().norm().maxCoeff());
        }
    }
    return largest;
}

LiveTool regridTool(const Editor& editor, const QString& title, const QString& help, std::vector<ToolField> fields,
                    const std::function<ControlGrid(const ControlGrid&, const Counts&, const ToolValues&)>& change)
{
    fields.front().format = {.step = 0.05, .decimals = 0, .minimum = 1, .maximum = 1e6};
    const int axes = editor.document().node(gridOwner(editor.state())).type == NodeType::Patch ? 2 : 3;
    fields.front().count = axes;
    return {title, help, fields,
            [change, axes](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
                const Document before = state.document;
                const NodeId id = gridOwner(state);
                const Vec3 typed(values[0], values[1], axes == 3 ? values[2] : 1);
                const ControlGrid grid =
                    change(controlGridOf(before.node(id)), typed.array().round().cast<int>(), values);
                regrid(state.document, id, grid);
                state.selection = {{id}};
                return QString("%1×%2×%3 points. On this frame, no vertex moves more than %4.")
                    .arg(grid.counts.x())
                    .arg(grid.counts.y())
                    .arg(grid.counts.z())
                    .arg(formatNumber(largestShift(before, state.document, context, id), 4));
            }};
}

void addAddingCommands(Commands& commands, Editor& editor)
{
    const QString about = "A grid that fits the selection. Drag its points to change the shape";
    const auto fit = editor.editing("Add lattice", [&editor](EditorState& state, const EditContext&) {
        state.selection = {{addLattice(state.document, editor.pose(), state.selection.nodes)}};
    });
    commands.add({.id = "add.lattice", .label = "Lattice", .menu = "Add", .group = 2, .help = about, .run = fit});
    commands.add({.id = "lattice.add",
                  .label = "Add Lattice",
                  .menu = "Deform",
                  .keys = {"Shift+X"},
                  .help = about,
                  .run = fit});
    const auto hasSurfaces = [&editor] {
        return !editor.selection().nodes.empty() && !deformable(editor.document(), editor.selection().nodes).empty();
    };
    commands.add({.id = "lattice.sweep",
                  .label = "Add Sweeping Lattice",
                  .menu = "Deform",
                  .help = "A short, bulging lattice, keyed to travel the length of the selection",
                  .run = editor.editing("Add sweeping lattice",
                                        [&editor](EditorState& state, const EditContext& context) {
                                            state.selection = {{addSweep(state.document, context, editor.pose(),
                                                                         state.selection.nodes)}};
                                        }),
                  .enabled = hasSurfaces});
    const auto selectedLattice = [&editor] {
        const auto& nodes = editor.selection().nodes;
        const auto found = std::find_if(nodes.rbegin(), nodes.rend(), [&](NodeId id) {
            return editor.document().node(id).type == NodeType::Lattice;
        });
        return found == nodes.rend() ? noNode : *found;
    };
    commands.add({.id = "lattice.attach",
                  .label = "Deform with Selected Lattice",
                  .menu = "Deform",
                  .help = "Select some objects and a lattice. It then deforms them too, wherever they move",
                  .run = editor.editing("Deform with lattice",
                                        [selectedLattice](EditorState& state, const EditContext&) {
                                            attachLattice(state.document, state.selection.nodes, selectedLattice());
                                        }),
                  .enabled = [=] { return selectedLattice() != noNode && hasSurfaces(); }});

    const auto addPatch = [&](const QString& id, const QString& label, const QString& help,
                              const std::function<void(PropertyValues&)>& shape) {
        commands.add({.id = id,
                      .label = label,
                      .menu = "Add/Spline Surface",
                      .group = 1,
                      .help = help,
                      .run = editor.editing("Add " + label, [=](EditorState& state, const EditContext&) {
                          state.selection = {{addNode(state.document, NodeType::Patch, label.section(' ', -1))}};
                          PropertyValues& values = state.document.editNode(state.selection.active()).values;
                          values.setVector(Property::Size, Vec3::Constant(2));
                          shape(values);
                      })});
    };
    const auto sheet = [](int side, GridBasis basis) {
        return [=](PropertyValues& values) { layOut(NodeType::Patch, {{side, side, 1}, basis}, values); };
    };
    addPatch("add.patch", "Bézier Patch", "Each point shapes the whole sheet", sheet(4, GridBasis::Bezier));
    addPatch("add.patchBSpline", "B-spline Patch", "Each point shapes the sheet near it", sheet(6, GridBasis::BSpline));
    addPatch("add.patchNurbs", "NURBS Patch", "With degrees and knots of your choice", sheet(5, GridBasis::Nurbs));
    addPatch("add.patchCylinder", "NURBS Cylinder", "Exactly round", makeCylinder);
}

} // namespace

NodeId latticeOf(const EditorState& state)
{
    const Node* active = state.document.find(state.selection.active());
    if (active && active->type == NodeType::Lattice) {
        return active->id;
    }
    return active && !active->lattices.empty() ? active->lattices.back() : noNode;
}

void addLatticeCommands(Commands& commands, Editor& editor)
{
    addAddingCommands(commands, editor);
    const auto add = [&](Command command) {
        command.menu = "Deform";
        if (!command.enabled) {
            command.enabled = [&editor] { return gridOwner(editor.state()) != noNode; };
        }
        commands.add(command);
    };
    const auto grid = [&editor] { return controlGridOf(editor.document().node(gridOwner(editor.state()))); };
    add({.id = "net.reset",
         .label = "Reset Points",
         .group = 1,
         .keys = {"Shift+Z"},
         .help = "Put the selected points of a lattice or a patch, or else all, back where they began",
         .run = editor.editing("Reset points", [&editor](EditorState& state, const EditContext& context) {
             const NodeId id = gridOwner(state);
             resetGridPoints(state.document, context, editor.pose().of(id),
                             id == state.selection.active() ? state.selection.points : std::vector<int>());
         })});
    add({.id = "net.resolution", .label = "Change Resolution…", .group = 1, .run = [&, grid] {
             runTool(commands.window(), editor,
                     regridTool(editor, "Change Resolution",
                                "Keeps the shape, on every key, as nearly as the new points can. A lattice with one "
                                "point along Z is a 2D grid.",
                                {{.label = "Points", .vector = grid().counts.cast<double>()}},
                                [](const ControlGrid& old, const Counts& counts, const ToolValues&) {
                                    return withCounts(old, counts);
                                }));
         }});
    add({.id = "net.regions", .label = "Divide into Bézier Regions…", .group = 1, .run = [&, grid] {
             runTool(commands.window(), editor,
                     regridTool(editor, "Divide into Regions",
                                "Each region is shaped by its own points, and shares those on its boundary.",
                                {{.label = "Regions", .vector = grid().regions.max(Counts(2, 1, 1)).cast<double>()},
                                 {.label = "Smooth joins", .value = 1, .isSwitch = true}},
                                [](const ControlGrid& old, const Counts& regions, const ToolValues& values) {
                                    ControlGrid divided = dividedInto(old, regions);
                                    divided.smoothJoins = values.back() != 0;
                                    return divided;
                                }));
         }});
    const auto addDriver = [&](Command command, void (*drive)(Document&, const EditContext&, NodeId)) {
        command.group = 2;
        command.enabled = [&editor] { return !editor.selection().nodes.empty(); };
        command.run = editor.editing(command.label, [&editor, drive](EditorState& state, const EditContext& context) {
            const NodeId known = gridOwner(state);
            state.selection = {
                {known != noNode ? known : addFittedLattice(state.document, editor.pose(), state.selection.nodes)}};
            drive(state.document, context, state.selection.active());
        });
        add(command);
    };
    addDriver(
        {.id = "net.wave", .label = "Add Wave", .help = "Ripple the points without keys. It adds a lattice if need be"},
        addWave);
    addDriver({.id = "net.spring",
               .label = "Add Spring",
               .help = "Let the points lag behind the motion and follow through. It adds a lattice if need be"},
              addSpring);
}

} // namespace keyarc
