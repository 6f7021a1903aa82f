#include "core/edit/deform/ShapeKeys.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

void addShapeFromLast(Call& call)
{
    const NodeId model = takeTarget(call.selection);
    const double within = call.number("within") / 100;
    const ShapeFit fit = addShapeFrom(call.document, call.editor.pose(), call.selection.active(), model, within,
                                      call.flag("fit"), call.progress);
    if (fit.sameVertices) {
        call.report = "The two have the same vertices, so the shape is exact.";
        return;
    }
    call.report =
        QString("The surfaces are at most %1% of the size apart, and %2% on average. %L3 vertices were added.")
            .arg(formatNumber(100 * fit.worst, 2), formatNumber(100 * fit.mean, 3))
            .arg(fit.addedVertices)
        + (fit.worst > within ? "\nThat is as near as it comes: hollows and limbs are hard to reach." : "");
}

} // namespace

void declareShapeKeys(OperationTable& table)
{
    const Need editing{"Edit a shape key first",
                       [](const Query& query) { return query.editor.selection().shape >= 0; }};
    table.push_back(
        {.id = "shape.add",
         .label = "Add Shape Key",
         .summary = "Drag the vertices into a named shape, whose weight can be keyed",
         .menu = "Deform",
         .group = 4,
         .keys = {"Shift+M"},
         .synonyms = "blend shape morph target",
         .needs = need::activeNode("Select a mesh or a shape", [](const Node& node) { return takesShapeKeys(node); }),
         .run = [](Call& call) {
             const NodeId node = call.selection.active();
             call.selection = {.nodes = {node}, .shape = addShapeKey(call.document, node, "Shape 1")};
         }});
    table.push_back({.id = "shape.rename",
                     .label = "Rename Shape Key",
                     .summary = "Rename the shape key that is being edited",
                     .parameters = {parameter::text("name", "Name")},
                     .needs = editing,
                     .run = [](Call& call) {
                         renameShapeKey(call.document, call.selection.active(), call.selection.shape,
                                        call.text("name"));
                     }});
    table.push_back({.id = "shape.remove",
                     .label = "Delete Shape Key",
                     .summary = "Delete the one that is being edited, with its keys",
                     .menu = "Deform",
                     .group = 4,
                     .needs = editing,
                     .run = [](Call& call) {
                         removeShapeKey(call.document, call.selection.active(), call.selection.shape);
                         call.selection = {call.selection.nodes};
                     }});
    table.push_back(
        {.id = "shape.from",
         .label = "Shape from Last Selected…",
         .summary = "Select a mesh, and then the one that it should turn into",
         .menu = "Deform",
         .group = 4,
         .synonyms = "blend shape morph target join as shapes",
         .parameters = {parameter::number("within", "Within", 0.25,
                                          {.step = 0.005, .decimals = 2, .unit = "%", .minimum = 0.02, .maximum = 50}),
                        parameter::flag("fit", "Scale to its own size")},
         .needs = {"Select two meshes", [](const Query& query) { return query.editor.selection().nodes.size() == 2; }},
         .propose =
             [](const Query& query, Form& form) {
                 const auto nameOf = [&](int index) {
                     return query.editor.document().node(query.editor.selection().nodes[index]).name;
                 };
                 form.help = QString("Gives “%1” a shape key that looks like “%2”.").arg(nameOf(0), nameOf(1));
             },
         .run = addShapeFromLast});
    table.push_back(
        {.id = "shape.subdivide",
         .label = "Subdivide Mesh",
         .summary = "Halve every edge, so that a coarse mesh can bend. Its shape, skin and shape keys are kept",
         .menu = "Deform",
         .group = 4,
         .needs = need::activeNode("Select a mesh", [](const Node& node) { return node.mesh != nullptr; }),
         .run = [](Call& call) { subdivideMesh(call.document, call.selection.active()); }});
}

} // namespace keyarc
