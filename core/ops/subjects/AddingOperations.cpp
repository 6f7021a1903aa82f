#include "core/edit/art/Shapes.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/routes/PathEdits.h"
#include "core/eval/surface/Surface.h"
#include "core/io/Packing.h"
#include "core/io/pictures/SvgLinks.h"
#include "core/ops/Host.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"
#include "core/pictures/Tracing.h"
#include "core/scene/Units.h"

#include <QFileInfo>

namespace keyarc {
namespace {

std::vector<Parameter> placingParameters()
{
    return {parameter::text("name", "Name").hidden(), parameter::other(ParameterType::Node, "parent", "Parent"),
            parameter::vector("position", "Position, from the parent").hidden()};
}

/// Flat shapes are unlit, so two of one colour would merge where they touch.
Vec3 nextFlatColor(const Document& document)
{
    static const std::array<Vec3, 4> tints{Vec3(0.7, 0.7, 0.7), Vec3(0.36, 0.45, 0.6), Vec3(0.42, 0.66, 0.62),
                                           Vec3(0.66, 0.56, 0.8)};
    return tints[std::ranges::count_if(document.nodes, [](const Shared<Node>& node) { return infoOf(node->type).flat; })
                 % tints.size()];
}

Node& addOfType(Call& call, const NodeTypeInfo& info, const QString& usualName)
{
    const Node* active = call.editor.document().find(call.selection.active());
    const bool chained = info.type == NodeType::Joint && active && active->type == NodeType::Joint;
    const NodeId parent = call.has("parent") ? call.node("parent") : (chained ? active->id : noNode);
    const NodeId id = addNode(call.document, info.type, usualName, parent);
    if (call.has("name")) {
        renameNode(call.document, id, call.text("name"));
    }
    if (info.place) {
        info.place(call.document.editNode(id).values, call.editor.isFlat());
    }
    scaleLengths(call.document.editNode(id).values, info.type, 1 / call.document.unit());
    const QList<double> points = call.has("points") ? call.numbers("points") : QList<double>();
    if (points.size() % 3 != 0) {
        throw BadArguments("points must have three numbers for each point");
    }
    std::vector<Vec3> places;
    for (qsizetype first = 0; first < points.size(); first += 3) {
        places.emplace_back(&points[first]);
    }
    places.empty() ? void() : appendPoints(call.document, id, places);
    Node& node = call.document.editNode(id);
    if (call.has("position") || (chained && !call.has("parent"))) {
        node.values.setVector(Property::Position,
                              call.has("position") ? call.vector("position")
                                                   : Vec3(Vec3::UnitY() / call.document.unit()));
    }
    if (info.figure && info.boxed) {
        node.values.setVector(Property::Color, nextFlatColor(call.editor.document()));
    }
    call.selection = {{id}};
    return node;
}

void addGround(Call& call)
{
    const Box3 scene = vertexBounds(call.editor.pose());
    const double side = std::max(40 / call.document.unit(), scene.isEmpty() ? 0 : 8 * scene.sizes().maxCoeff());
    const double thickness = side / 400;
    PropertyValues& values = addOfType(call, infoOf(NodeType::Cube), "Ground").values;
    values.setVector(Property::Size, {side, thickness, side});
    values.setVector(Property::Position, {0, call.document.scene.number(Property::FloorHeight) - thickness / 2, 0});
}

void addImage(Call& call)
{
    InputFile file = call.file();
    if (!file.picture) {
        QStringList warnings;
        file = pictureCodec().read(file.path, warnings);
        file.picture = call.flag("pack") ? std::make_shared<Image>(packed(*file.picture)) : file.picture;
        call.report = warnings.join('\n');
        call.outcome.warns = true;
    }
    Node& node = addOfType(call, infoOf(NodeType::Image), QFileInfo(file.path).completeBaseName());
    const Vec2 size = file.pictureSize * unitsPerArtPixel(call.editor);
    node.image = file.picture;
    node.values.setVector(Property::Size, Vec3(size.x(), size.y(), 1 / call.document.unit()));
    // What an SVG links to may change, and is not the scene's to keep even in outline.
    if (const auto alpha = AlphaMap::of(node.image);
        alpha && !alpha->isSolid() && linksOfSvg(node.image->bytes).isEmpty()) {
        node.mesh = tracedMesh(*alpha);
    }
}

void addText(Call& call)
{
    const QString text = call.text("text");
    Node& node = addOfType(call, infoOf(NodeType::Text), text.simplified().left(24));
    node.values.setNumber(Property::TextSize, 72 * unitsPerArtPixel(call.editor));
    node.values.setVector(
        Property::Color,
        Vec3::Constant(call.editor.pose().scene.vector(Property::Background).mean() > 0.5 ? 0.1 : 0.95));
    if (const QString substitute = setText(call.document, node.id, text, call.text("font")); !substitute.isEmpty()) {
        call.report = QString("“%1” is not installed, so the text is set in %2").arg(call.text("font"), substitute);
        call.outcome.warns = true;
    }
}

} // namespace

void declareAdding(OperationTable& table)
{
    for (const NodeTypeInfo& info : nodeTypes()) {
        if (info.type == NodeType::Image || info.type == NodeType::Mesh || info.type == NodeType::Text || info.groups
            || !info.spatial || hasControlGrid(info.type)) {
            continue; // These come from a file or a text, or are fitted to something.
        }
        Operation operation{.id = QString("add.") + info.name,
                            .label = info.label,
                            .summary = QString("Add a new %1, and select it").arg(info.name),
                            .menu = "Add",
                            .group = info.flat ? 1 : (info.geometry ? 0 : 2),
                            .step = QString("Add ") + info.name,
                            .parameters = placingParameters(),
                            .run = [&info](Call& call) { addOfType(call, info, info.label); }};
        if (info.type == NodeType::Joint) {
            operation.summary = "Add a joint, below the selected joint if there is one";
            operation.synonyms = "bone armature skeleton";
            operation.resting = true;
        } else if (info.type == NodeType::Empty) {
            operation.synonyms = "null locator group";
        } else if (info.type == NodeType::Light) {
            operation.synonyms = "sun lamp spot point directional";
        } else if (hasPoints(info.type)) {
            operation.summary = "Add a curve through some points. In the window, click them out in the viewport";
            operation.synonyms = "spline curve";
            operation.parameters.push_back(
                parameter::other(ParameterType::Numbers, "points", "X, Y and Z of each point in turn"));
        }
        table.push_back(operation);
    }
    table.push_back({.id = "add.ground",
                     .label = "Ground",
                     .summary = "Add a wide slab to stand on and take shadows, with its top at the floor's height",
                     .menu = "Add",
                     .synonyms = "floor plane",
                     .step = "Add ground",
                     .parameters = {parameter::text("name", "Name").hidden(),
                                    parameter::other(ParameterType::Node, "parent", "Parent")},
                     .run = addGround});
    Operation text{.id = "add.text",
                   .label = "Text",
                   .summary = "Add a text. The inspector changes its words and its font",
                   .menu = "Add",
                   .group = 1,
                   .synonyms = "type title lettering caption",
                   .step = "Add text",
                   .parameters = placingParameters(),
                   .run = addText};
    text.parameters.push_back(
        {.name = "text", .label = "The words", .type = ParameterType::Text, .value = "Text", .shown = false});
    text.parameters.push_back({.name = "font",
                               .label = "A family, and perhaps a style after a comma",
                               .type = ParameterType::Text,
                               .value = "Inter, Bold",
                               .shown = false});
    table.push_back(text);
    Operation image{.id = "add.image",
                    .label = "Image…",
                    .summary = "Add a PNG, JPEG, WebP, TGA, TIFF or SVG picture",
                    .menu = "Add",
                    .group = 1,
                    .synonyms = "sprite picture",
                    .step = "Add image",
                    .parameters = placingParameters(),
                    .run = addImage};
    image.parameters.push_back(parameter::other(ParameterType::File, "file", "The picture"));
    image.parameters.push_back(parameter::flag("pack", "Embed what it links to outside its folder").hidden());
    table.push_back(image);
}

} // namespace keyarc
