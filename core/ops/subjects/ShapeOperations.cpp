#include "core/edit/art/PictureMeshes.h"
#include "core/edit/art/Shapes.h"
#include "core/edit/keys/Setting.h"
#include "core/ops/subjects/Subjects.h"
#include "core/pictures/Tracing.h"

namespace keyarc {
namespace {

const BrushProperties& chosenBrush(const Query& query)
{
    return shapeBrushes[query.choice("of")];
}

void placeGradient(Call& call)
{
    const NodeId id = call.selection.active();
    const BrushProperties& which = chosenBrush(call);
    requireEditable(call.document, call.clip, id);
    if (!call.document.node(id).values.flag(which.gradient)) {
        setValue(call.document, call.context, {id, which.gradient},
                 scalarValue(static_cast<int>(GradientKind::Linear)));
        startGradients(call.document, call.editor.document());
    }
    setVector(call.document, call.context, id, which.start, call.vector("start"));
    setVector(call.document, call.context, id, which.end, call.vector("end"));
}

void retype(Call& call)
{
    for (const NodeId id : call.selection.nodes) {
        const auto old = call.document.node(id).lettering;
        if (!old) {
            continue;
        }
        const QString text = call.has("text") ? call.text("text") : old->text;
        const QString font = call.has("font") ? call.text("font") : old->font;
        if (const QString substitute =
                text == old->text && font == old->font ? QString() : setText(call.document, id, text, font);
            !substitute.isEmpty()) {
            call.report = QString("“%1” is not installed, so the text is now set in %2").arg(font, substitute);
            call.outcome.warns = true;
        }
    }
}

void traceSelection(Call& call)
{
    Eigen::Index vertices = 0;
    for (const NodeId id : call.selection.nodes) {
        if (call.document.node(id).image) {
            call.progress.check();
            traceMesh(call.document, id, call.integer("detail"));
            vertices += call.document.node(id).mesh->positions.cols();
        }
    }
    call.selection.points.clear();
    call.report = QString("%1 vertices").arg(vertices);
}

void declarePaints(OperationTable& table, const Need& shape)
{
    const Parameter of = parameter::choice("of", "Which paint", "fill", {"fill", "stroke"});
    table.push_back(
        {.id = "gradient.place",
         .label = "Place Gradient",
         .summary = "Lay the active shape's gradient from one point to another, and give it one if it has none",
         .parameters = {parameter::vector("start", "In the shape's own space, before its pivot"),
                        parameter::vector("end", "Likewise"), of},
         .needs = shape,
         .run = placeGradient});
    table.push_back(
        {.id = "gradient.addStop",
         .label = "Add Gradient Stop",
         .summary = "Add a stop of the colour that the gradient has there",
         .parameters = {parameter::number("at", "How far along, from 0 to 1", 0.5, {.minimum = 0, .maximum = 1}), of},
         .needs = shape,
         .run = [](Call& call) {
             addGradientStop(call.document, call.editor.pose().of(call.selection.active()), chosenBrush(call),
                             call.number("at"));
         }});
    table.push_back({.id = "gradient.removeStop",
                     .label = "Remove Gradient Stop",
                     .summary = "Remove a stop, with its keys",
                     .parameters = {parameter::integer("stop", "Counted from 0", {}, 0, limits::gradientStops), of},
                     .needs = shape,
                     .run = [](Call& call) {
                         removeGradientStop(call.document, call.selection.active(), chosenBrush(call),
                                            call.integer("stop"));
                     }});
}

void declarePictureMeshes(OperationTable& table)
{
    const Need picture =
        need::activeNode("Select a picture first", [](const Node& node) { return node.image != nullptr; });
    const Parameter vertex = parameter::integer("vertex", "Counted from 0", {}, 0, limits::verticesPerMesh);
    const Parameter point = parameter::vector("point", "From the picture's centre, in its widths and heights");
    table.push_back({.id = "mesh.trace",
                     .label = "Trace Mesh…",
                     .summary = "Make a picture's mesh afresh from its opaque pixels. Its weights and shape keys stay",
                     .menu = "Deform",
                     .group = 5,
                     .synonyms = "auto mesh alpha outline sprite",
                     .parameters = {parameter::integer("detail", "Triangles along it", usualTracedDetail, 2, 64)},
                     .needs = picture,
                     .run = traceSelection});
    table.push_back({.id = "mesh.moveVertex",
                     .label = "Move Mesh Vertex",
                     .summary = "Move a vertex of a picture's mesh. The picture stays as it is",
                     .parameters = {vertex, point},
                     .needs = picture,
                     .run = [](Call& call) {
                         moveMeshVertex(call.document, call.selection.active(), call.integer("vertex"),
                                        call.vector("point").head<2>());
                     }});
    table.push_back({.id = "mesh.addVertex",
                     .label = "Add Mesh Vertex",
                     .summary = "Add a vertex to a picture's mesh. One outside it widens the mesh",
                     .parameters = {point},
                     .needs = picture,
                     .run = [](Call& call) {
                         addMeshVertex(call.document, call.selection.active(), call.vector("point").head<2>());
                     }});
    table.push_back(
        {.id = "mesh.removeVertex",
         .label = "Remove Mesh Vertex",
         .summary = "Remove a vertex from a picture's mesh",
         .parameters = {vertex},
         .needs = picture,
         .run = [](Call& call) { removeMeshVertex(call.document, call.selection.active(), call.integer("vertex")); }});
}

} // namespace

void declareShapes(OperationTable& table)
{
    const QString menu = "Node/Shape";
    const Need shape =
        need::activeNode("Select a flat shape first", [](const Node& node) { return infoOf(node.type).figure; });
    const Need text =
        need::activeNode("Select a text first", [](const Node& node) { return node.lettering != nullptr; });
    table.push_back({.id = "shape.toOutline",
                     .label = "Convert to Outline",
                     .summary = "Make an outline of each selected shape or text, whose points can be edited and keyed",
                     .menu = menu,
                     .group = 2,
                     .synonyms = "path expand curves",
                     .needs = shape,
                     .run = [](Call& call) {
                         std::ranges::for_each(call.selection.nodes,
                                               [&](NodeId id) { convertToOutline(call.document, id); });
                     }});
    table.push_back(
        {.id = "shape.combine",
         .label = "Combine Shapes",
         .summary = "Make one outline of the selection, painted as the last. Where they overlap, it has holes",
         .menu = menu,
         .group = 2,
         .synonyms = "compound path hole merge",
         .needs = need::target(),
         .run = [](Call& call) {
             const NodeId target = takeTarget(call.selection);
             combineShapes(call.document, call.editor.pose(), call.selection.nodes, target);
             call.selection = {{target}};
         }});
    table.push_back({.id = "text.set",
                     .label = "Edit Text",
                     .summary = "Change the words or the font of the selected texts",
                     .parameters = {parameter::text("text", "The words"),
                                    parameter::text("font", "A family, and perhaps a style after a comma")},
                     .needs = text,
                     .run = retype});
    table.push_back({.id = "text.split",
                     .label = "Split Text…",
                     .summary = "Make a group of the text, with a node for each letter, word or line",
                     .menu = menu,
                     .group = 2,
                     .synonyms = "break apart characters",
                     .parameters = {parameter::choice("into", "Into", "letters", {"letters", "words", "lines"})},
                     .needs = text,
                     .run = [](Call& call) {
                         call.selection = {splitText(call.document, call.selection.active(),
                                                     static_cast<TextUnit>(call.choice("into")))};
                         call.report = counted(call.selection.nodes.size(), call.text("into").chopped(1));
                     }});
    declarePaints(table, shape);
    declarePictureMeshes(table);
}

} // namespace keyarc
