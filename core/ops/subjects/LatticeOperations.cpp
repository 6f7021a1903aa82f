#include "core/edit/deform/GridEdits.h"
#include "core/edit/deform/Lattices.h"
#include "core/edit/deform/Regridding.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/surface/Surface.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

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

ControlGrid selectedGrid(const Query& query)
{
    return controlGridOf(query.editor.document().node(gridOwner(query.editor.state())));
}

bool isPatchSelected(const Query& query)
{
    return query.editor.document().node(gridOwner(query.editor.state())).type == NodeType::Patch;
}

void proposeCounts(const Query& query, Parameter& parameter, const Counts& counts)
{
    parameter.value = numberList(Vec3(counts.cast<double>()));
    parameter.axes = isPatchSelected(query) ? 2 : 3;
}

Counts countsIn(const Query& query, const QString& name)
{
    const Counts counts = query.vector(name).array().round().cast<int>();
    return {counts.x(), counts.y(), isPatchSelected(query) ? 1 : counts.z()};
}

void changeGrid(Call& call, const ControlGrid& grid)
{
    const NodeId id = gridOwner(call.state);
    regrid(call.document, id, grid);
    call.selection = {{id}};
    call.report = QString("%1×%2×%3 points. On this frame, no vertex moves more than %4.")
                      .arg(grid.counts.x())
                      .arg(grid.counts.y())
                      .arg(grid.counts.z())
                      .arg(formatNumber(largestShift(call.editor.document(), call.document, call.context, id), 4));
}

std::function<void(Call&)> driving(void (*drive)(Document&, const EditContext&, NodeId))
{
    return [drive](Call& call) {
        const NodeId known = gridOwner(call.state);
        call.selection = {
            {known != noNode ? known : addFittedLattice(call.document, call.editor.pose(), call.selection.nodes)}};
        drive(call.document, call.context, call.selection.active());
    };
}

bool hasSurfaces(const Query& query)
{
    return need::nodes().holds(query) && !deformable(query.editor.document(), query.editor.selection().nodes).empty();
}

NodeId lastSelectedLattice(const Query& query)
{
    const auto& nodes = query.editor.selection().nodes;
    const auto found = std::find_if(nodes.rbegin(), nodes.rend(), [&](NodeId id) {
        return query.editor.document().node(id).type == NodeType::Lattice;
    });
    return found == nodes.rend() ? noNode : *found;
}

void declareNewGrids(OperationTable& table)
{
    const QString about = "Add a grid that fits the selection. Drag its points to change the shape";
    const auto fit = [](Call& call) {
        call.selection = {{addLattice(call.document, call.editor.pose(), call.selection.nodes)}};
    };
    table.push_back({.id = "add.lattice",
                     .label = "Lattice",
                     .summary = about,
                     .menu = "Add",
                     .group = 2,
                     .step = "Add lattice",
                     .run = fit});
    table.push_back({.id = "lattice.add",
                     .label = "Add Lattice",
                     .summary = about,
                     .menu = "Deform",
                     .keys = {"Shift+X"},
                     .synonyms = "ffd free form deformation cage",
                     .run = fit});
    table.push_back({.id = "lattice.sweep",
                     .label = "Add Sweeping Lattice",
                     .summary = "Add a short, bulging lattice, keyed to travel the length of the selection",
                     .menu = "Deform",
                     .needs = {"Select something that has a surface", hasSurfaces},
                     .run = [](Call& call) {
                         call.selection = {
                             {addSweep(call.document, call.context, call.editor.pose(), call.selection.nodes)}};
                     }});
    table.push_back(
        {.id = "lattice.attach",
         .label = "Deform with Selected Lattice",
         .summary = "Select some objects and a lattice. It then deforms them too, wherever they move",
         .menu = "Deform",
         .step = "Deform with lattice",
         .needs = {"Select some objects and a lattice",
                   [](const Query& query) { return lastSelectedLattice(query) != noNode && hasSurfaces(query); }},
         .run = [](Call& call) { attachLattice(call.document, call.selection.nodes, lastSelectedLattice(call)); }});

    const auto addPatch = [&](const QString& id, const QString& label, const QString& summary,
                              const std::function<void(PropertyValues&)>& shape) {
        table.push_back({.id = id,
                         .label = label,
                         .summary = summary,
                         .menu = "Add/Spline Surface",
                         .group = 1,
                         .step = "Add " + label,
                         .run = [label, shape](Call& call) {
                             call.selection = {{addNode(call.document, NodeType::Patch, label.section(' ', -1))}};
                             PropertyValues& values = call.document.editNode(call.selection.active()).values;
                             values.setVector(Property::Size, Vec3::Constant(2));
                             shape(values);
                         }});
    };
    const auto sheet = [](int side, GridBasis basis) {
        return [=](PropertyValues& values) { layOut(NodeType::Patch, {{side, side, 1}, basis}, values); };
    };
    addPatch("add.patch", "Bézier Patch", "Add a sheet that each point shapes as a whole", sheet(4, GridBasis::Bezier));
    addPatch("add.patchBSpline", "B-spline Patch", "Add a sheet that each point shapes only nearby",
             sheet(6, GridBasis::BSpline));
    addPatch("add.patchNurbs", "NURBS Patch", "Add a sheet with degrees and knots of your choice",
             sheet(5, GridBasis::Nurbs));
    addPatch("add.patchCylinder", "NURBS Cylinder", "Add a tube that is exactly round", makeCylinder);
}

} // namespace

void declareLattices(OperationTable& table)
{
    declareNewGrids(table);
    const Need grid{"Select a lattice or a patch",
                    [](const Query& query) { return gridOwner(query.editor.state()) != noNode; }};
    const NumberFormat counts{.step = 0.05, .decimals = 0, .minimum = 1, .maximum = 1e6};
    table.push_back({.id = "grid.reset",
                     .label = "Reset Points",
                     .summary = "Put the selected points of a lattice or a patch, or else all, back where they began",
                     .menu = "Deform",
                     .group = 1,
                     .keys = {"Shift+Z"},
                     .needs = grid,
                     .run = [](Call& call) {
                         const NodeId id = gridOwner(call.state);
                         resetGridPoints(call.document, call.context, call.editor.pose().of(id),
                                         id == call.selection.active() ? call.selection.points : std::vector<int>());
                     }});
    table.push_back(
        {.id = "grid.resolution",
         .label = "Change Resolution…",
         .summary = "Change how many control points a lattice or a patch has",
         .menu = "Deform",
         .group = 1,
         .synonyms = "divisions",
         .help = "Keeps the shape, on every key, as nearly as the new points can. A lattice with one point along Z is "
                 "a 2D grid.",
         .parameters = {parameter::vector("points", "Points", {}, counts)},
         .needs = grid,
         .propose = [](const Query& query,
                       Form& form) { proposeCounts(query, form["points"], selectedGrid(query).counts); },
         .run = [](Call& call) { changeGrid(call, withCounts(selectedGrid(call), countsIn(call, "points"))); }});
    table.push_back({.id = "grid.regions",
                     .label = "Divide into Bézier Regions…",
                     .summary = "Divide a lattice or a patch, so that each point shapes only its own region",
                     .menu = "Deform",
                     .group = 1,
                     .help = "Each region is shaped by its own points, and shares those on its boundary.",
                     .parameters = {parameter::vector("regions", "Regions", {}, counts),
                                    parameter::flag("smooth", "Smooth joins", true)},
                     .needs = grid,
                     .propose =
                         [](const Query& query, Form& form) {
                             proposeCounts(query, form["regions"], selectedGrid(query).regions.max(Counts(2, 1, 1)));
                         },
                     .run =
                         [](Call& call) {
                             ControlGrid divided = dividedInto(selectedGrid(call), countsIn(call, "regions"));
                             divided.smoothJoins = call.flag("smooth");
                             changeGrid(call, divided);
                         }});
    table.push_back({.id = "grid.wave",
                     .label = "Add Wave",
                     .summary = "Ripple the points without keys. It adds a lattice if need be",
                     .menu = "Deform",
                     .group = 2,
                     .synonyms = "sine flag",
                     .needs = need::nodes(),
                     .run = driving(addWave)});
    table.push_back({.id = "grid.spring",
                     .label = "Add Spring",
                     .summary = "Let the points lag behind the motion and follow through. It adds a lattice if need be",
                     .menu = "Deform",
                     .group = 2,
                     .synonyms = "jiggle soft body",
                     .needs = need::nodes(),
                     .run = driving(addSpring)});
}

} // namespace keyarc
