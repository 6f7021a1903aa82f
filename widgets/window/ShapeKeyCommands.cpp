#include "core/base/Numbers.h"
#include "core/edit/deform/ShapeKeys.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/window/DeformCommands.h"

namespace keyarc {
namespace {

LiveTool shapeFromTool(const Editor& editor)
{
    const NodeId node = editor.selection().nodes.front();
    const NodeId model = editor.selection().active();
    return {
        "Shape from Last Selected",
        QString("Gives “%1” a shape key that looks like “%2”.")
            .arg(editor.document().node(node).name, editor.document().node(model).name),
        {{"Within", 0.25, {.step = 0.005, .decimals = 2, .unit = "%", .minimum = 0.02, .maximum = 50}},
         {.label = "Scale to its own size", .isSwitch = true}},
        [=, pose = editor.pose()](EditorState& state, const EditContext&, const ToolValues& values,
                                  Progress& progress) {
            const ShapeFit fit =
                addShapeFrom(state.document, pose, node, model, values[0] / 100, values[1] != 0, progress);
            state.selection = {{node}};
            if (fit.sameVertices) {
                return QString("The two have the same vertices, so the shape is exact.");
            }
            return QString(
                       "The surfaces are at most %1% of the size apart, and %2% on average. %L3 vertices were added.")
                       .arg(formatNumber(100 * fit.worst, 2), formatNumber(100 * fit.mean, 3))
                       .arg(fit.addedVertices)
                + (fit.worst > values[0] / 100 ? "\nThat is as near as it comes: hollows and limbs are hard to reach."
                                               : "");
        }};
}

} // namespace

void addShapeKeyCommands(Commands& commands, Editor& editor)
{
    const auto active = [&editor] { return editor.document().find(editor.selection().active()); };
    const auto add = [&](Command command) {
        command.menu = "Deform";
        command.group = 4;
        commands.add(command);
    };
    add({.id = "shape.add",
         .label = "Add Shape Key",
         .keys = {"Shift+M"},
         .help = "Drag the vertices into a named shape, whose weight can be keyed",
         .run = editor.editing("Add shape key",
                               [](EditorState& state, const EditContext&) {
                                   const NodeId node = state.selection.active();
                                   state.selection = {.nodes = {node},
                                                      .shape = addShapeKey(state.document, node, "Shape 1")};
                               }),
         .enabled = [active] { return active() && takesShapeKeys(*active()); }});
    add({.id = "shape.edit",
         .label = "Edit Shape Key",
         .help = "The one that has most weight now. The inspector has a button for each",
         .run =
             [&editor] {
                 const auto weights = editor.pose().of(editor.selection().active()).values.numbers(Property::Weights);
                 editor.editShape(editor.selection().shape >= 0
                                      ? -1
                                      : static_cast<int>(std::ranges::max_element(weights) - weights.begin()));
             },
         .enabled = [active] { return active() && active()->values.length(Property::Weights) > 0; },
         .checked = [&editor] { return editor.selection().shape >= 0; }});
    add({.id = "shape.remove",
         .label = "Delete Shape Key",
         .help = "The one that is being edited, with its keys",
         .run = editor.editing("Delete shape key",
                               [](EditorState& state, const EditContext&) {
                                   removeShapeKey(state.document, state.selection.active(), state.selection.shape);
                                   state.selection = {state.selection.nodes};
                               }),
         .enabled = [&editor] { return editor.selection().shape >= 0; }});
    add({.id = "shape.from",
         .label = "Shape from Last Selected…",
         .help = "Select a mesh, and then the one that it should turn into",
         .run = [&] { runTool(commands.window(), editor, shapeFromTool(editor)); },
         .enabled = [&editor] { return editor.selection().nodes.size() == 2; }});
    add({.id = "shape.subdivide",
         .label = "Subdivide Mesh",
         .help = "Halve every edge, so that a coarse mesh can bend. Its shape, skin and shape keys are kept",
         .run = editor.editing(
             "Subdivide mesh",
             [](EditorState& state, const EditContext&) { subdivideMesh(state.document, state.selection.active()); }),
         .enabled = [active] { return active() && active()->mesh; }});
}

} // namespace keyarc
