#include "core/edit/art/Shapes.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/edit/Refusals.h"
#include "core/edit/art/Stacking.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Copying.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Renumbering.h"
#include "core/eval/art/MeshWarp.h"
#include "core/pictures/ArtHost.h"

namespace keyarc {
namespace {

bool shapesFigure(const PropertyInfo& info)
{
    return info.topic == Topic::Shape || info.topic == Topic::Text || info.perPoint;
}

/// Keys on what makes the curves could not go on working.
void requireStillFigure(const Document& document, NodeId id)
{
    const Node& node = document.node(id);
    requireEditable(document, 0, id);
    if (!infoOf(node.type).figure || node.mesh) {
        throw Error(
            QString("“%1” is not a flat shape, or has a skin or shape keys. Select a plain shape, or unbind this one")
                .arg(node.name));
    }
    for (const Shared<Clip>& clip : document.clips) {
        for (const ChannelId& channel : clip->channels.ofNode(id) | std::views::keys) {
            if (shapesFigure(infoOf(channel.address.property))) {
                throw Error(document.titleOf(channel.address) + " has keys, which would be lost. Remove them first");
            }
        }
    }
}

void shiftGradients(Document& document, NodeId node, const Vec2& offset)
{
    for (const BrushProperties& brush : shapeBrushes) {
        for (int axis = 0; axis < 2 && document.node(node).values.flag(brush.gradient); ++axis) {
            shiftEverywhere(document, {node, brush.start, axis}, offset[axis]);
            shiftEverywhere(document, {node, brush.end, axis}, offset[axis]);
        }
    }
}

void requireFewPoints(const Figure& figure)
{
    if (knotCount(figure) > limits::outlinePoints) {
        throw Error(QString("An outline can have at most %1 points").arg(limits::outlinePoints));
    }
}

/// The runs of glyphs that make each unit. Spaces belong to none but lines.
std::vector<std::pair<int, int>> unitsOf(const Lettering& lettering, TextUnit unit)
{
    std::vector<std::pair<int, int>> runs;
    for (int index = 0; const Lettering::Glyph& glyph : lettering.glyphs) {
        const Lettering::Glyph* last = runs.empty() ? nullptr : &lettering.glyphs[runs.back().second - 1];
        const bool joins = last && last->line == glyph.line
            && (unit == TextUnit::Lines
                || (runs.back().second == index && (unit == TextUnit::Words || last->character == glyph.character)));
        ++index;
        if (!glyph.figure.empty()) {
            joins ? void(runs.back().second = index) : void(runs.emplace_back(index - 1, index));
        }
    }
    return runs;
}

Lettering letteringOfRun(const Lettering& whole, int first, int end)
{
    Lettering part{{}, whole.font, {whole.glyphs.begin() + first, whole.glyphs.begin() + end}};
    const auto [low, high] = std::ranges::minmax(part.glyphs | std::views::transform(&Lettering::Glyph::character));
    auto next = static_cast<int>(whole.text.size());
    for (const Lettering::Glyph& glyph : whole.glyphs) {
        next = glyph.character > high ? std::min(next, glyph.character) : next;
    }
    part.text = whole.text.mid(low, next - low).section('\n', 0, 0);
    for (Lettering::Glyph& glyph : part.glyphs) {
        glyph = {glyph.figure, glyph.x - whole.glyphs[first].x, glyph.advance, 0,
                 std::min(glyph.character - low, int(part.text.size()) - 1)};
    }
    return part;
}

bool isPaint(const PropertyInfo& info)
{
    return info.id == Property::Color || info.topic == Topic::Fill || info.topic == Topic::Stroke;
}

/// Moves the keys and the clips' own values of a node's paints to each of the others.
void handDownPaints(Document& document, NodeId from, std::span<const NodeId> to)
{
    const auto goes = [from](const Address& address) {
        return address.owner == from && isOnNode(address) && isPaint(infoOf(address.property));
    };
    for (Shared<Clip>& shared : document.clips) {
        Clip own;
        std::ranges::for_each(shared->channels.ofNode(from), [&](const auto& entry) {
            goes(entry.first.address) ? void(own.channels.add(entry.first, entry.second)) : void();
        });
        std::ranges::copy_if(shared->fixed, std::inserter(own.fixed, own.fixed.end()),
                             [&](const auto& entry) { return goes(entry.first); });
        Clip& clip = shared.edit();
        std::ranges::for_each(to, [&](NodeId id) { copyMotion(clip, own, {{from, id}}); });
        clip.channels.eraseIf([&](const ChannelId& id) { return goes(id.address); });
        std::erase_if(clip.fixed, [&](const auto& entry) { return goes(entry.first); });
        for (AddressValues& changes : clip.unkeyed | std::views::values) {
            std::erase_if(changes, [&](const auto& entry) { return goes(entry.first); });
        }
        std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
    }
}

void resetWhere(PropertyValues& values, bool (*goes)(const PropertyInfo&))
{
    const PropertyValues usual;
    for (const PropertyInfo& info : properties()) {
        if (info.owner == Owner::Node && goes(info)) {
            info.isList() ? values.resize(info.id, 0) : void();
            for (int index = 0; index < usual.channelCount(info.id); ++index) {
                values.set(info.id, index, usual.get(info.id, index));
            }
        }
    }
}

} // namespace

void convertToOutline(Document& document, NodeId node)
{
    const Node old = document.node(node);
    if (old.type == NodeType::Outline) {
        return;
    }
    requireStillFigure(document, node);
    const Eigen::Translation2d shift(-old.values.vector(Property::Pivot).head<2>());
    const Figure figure = transformed(figureOf(old, old.values), Affine2(shift));
    requireFewPoints(figure);
    shiftGradients(document, node, shift.vector());
    Node& made = document.editNode(node);
    made.type = NodeType::Outline;
    made.lettering.reset();
    resetWhere(made.values, shapesFigure);
    setFigure(made.values, figure);
    if (made.art) {
        made.art->toFile = (Affine2(made.art->toFile) * figureToMesh(old.type, old.values) * shift.inverse()).affine();
    }
}

void combineShapes(Document& document, const Pose& pose, std::span<const NodeId> others, NodeId target)
{
    requireStillFigure(document, target);
    convertToOutline(document, target);
    if (!isInvertible(withDepth(pose.of(target).world).linear())) {
        throw scaledToNothing(document.node(target).name);
    }
    ViewMatrix toTarget = withDepth(pose.of(target).world).inverse().affine();
    toTarget.row(2) << 0, 0, 0, 1;
    Figure figure = figureOf(document.node(target), document.node(target).values);
    for (const NodeId id : others) {
        requireStillFigure(document, id);
        if (document.branches({&id, 1}).size() > 1) {
            throw Error(
                QString("“%1” has children, which would be lost. Unparent them first").arg(document.node(id).name));
        }
        const NodePose& node = pose.of(id);
        const Affine2 map = planeSeenBy(toTarget, node.world * meshToNode(node.node->type, node.values))
            * figureToMesh(node.node->type, node.values);
        std::ranges::move(transformed(figureOf(*node.node, node.values), map), std::back_inserter(figure));
    }
    requireFewPoints(figure);
    removeNodes(document, pose, others);
    PropertyValues& values = document.editNode(target).values;
    setFigure(values, figure);
    values.setNumber(Property::OutlineBasis, 0);
    values.setNumber(Property::FillRule, 1);
}

void shiftFigureSpace(Document& document, NodeId node, const Vec2& offset)
{
    shiftGradients(document, node, offset);
    Node& own = document.editNode(node);
    if (own.art) {
        own.art->toFile.col(2) -= own.art->toFile.leftCols<2>() * offset;
    }
    if (own.mesh) {
        Mesh mesh = *own.mesh;
        mesh.positions.topRows<2>().colwise() += offset.cast<float>();
        own.mesh = std::make_shared<Mesh>(std::move(mesh));
    }
}

void startGradients(Document& document, const Document& before)
{
    for (std::size_t index = 0; index < document.nodes.size(); ++index) {
        const bool unchanged = index < before.nodes.size() && document.nodes[index].isSharedWith(before.nodes[index]);
        for (const BrushProperties& which : unchanged ? std::span<const BrushProperties>() : shapeBrushes) {
            const Node& node = *document.nodes[index];
            if (!infoOf(node.type).figure || !node.values.flag(which.gradient)
                || node.values.length(which.stops[0]) > 0) {
                continue;
            }
            const Box2 bounds = boundsOf(figureOf(node, node.values));
            const Box2 box = bounds.isEmpty() ? Box2(-Vec2::Ones(), Vec2::Ones()) : bounds;
            Brush brush = brushOf(node.values, which);
            brush.gradient = node.values.choice<GradientKind>(which.gradient);
            brush.start = {brush.gradient == GradientKind::Radial ? box.center().x() : box.min().x(), box.center().y()};
            brush.end = {box.max().x(), box.center().y()};
            brush.stops = {{0, brush.color},
                           {1, brush.color.maxCoeff() > 0.3 ? Vec3(0.35 * brush.color) : Vec3::Ones()}};
            setBrush(document.nodes[index].edit().values, which, brush);
        }
    }
}

int addGradientStop(Document& document, const NodePose& node, const BrushProperties& which, double place)
{
    requireEditable(document, 0, node.node->id);
    const std::vector<GradientStop> stops = brushOf(node.values, which).stops;
    if (stops.empty() || std::ssize(stops) == limits::gradientStops) {
        throw Error(stops.empty() ? "It has no gradient"
                                  : QString("A gradient can have at most %1 stops").arg(limits::gradientStops));
    }
    const auto next = std::ranges::upper_bound(stops, place, {}, &GradientStop::place);
    const GradientStop& low = next == stops.begin() ? *next : next[-1];
    const GradientStop& high = next == stops.end() ? low : *next;
    const double share = high.place > low.place ? (place - low.place) / (high.place - low.place) : 0;
    const auto index = static_cast<int>(next - stops.begin());
    std::vector<int> newIndex(stops.size());
    std::ranges::generate(newIndex, [index, old = -1]() mutable { return ++old < index ? old : old + 1; });
    renumberLists(document, node.node->id, which.stops, newIndex, int(stops.size()) + 1);
    PropertyValues& values = document.editNode(node.node->id).values;
    values.set(which.stops[0], index, scalarValue(place));
    values.setVector(which.stops[1], index, low.color + share * (high.color - low.color));
    values.set(which.stops[2], index, scalarValue(std::lerp(low.alpha, high.alpha, share)));
    return index;
}

void removeGradientStop(Document& document, NodeId node, const BrushProperties& which, int stop)
{
    requireEditable(document, 0, node);
    const int count = document.node(node).values.length(which.stops[0]);
    if (count <= 2 || stop >= count) {
        throw Error(count <= 2 ? "A gradient needs two stops" : "It has no such stop");
    }
    std::vector<int> newIndex(count - 1);
    std::iota(newIndex.begin(), newIndex.end(), 0);
    newIndex.insert(newIndex.begin() + stop, -1);
    renumberLists(document, node, which.stops, newIndex, count - 1);
}

QString setText(Document& document, NodeId node, const QString& text, const QString& font)
{
    requireEditable(document, 0, node);
    if (text.trimmed().isEmpty() || text.size() > limits::textLength) {
        throw Error(QString("A text has from 1 to %1 characters").arg(limits::textLength));
    }
    if (document.node(node).mesh) {
        throw Error("Unbind the text before you change it");
    }
    ShapedText shaped = artHost().shape(text, font);
    document.editNode(node).lettering = std::make_shared<Lettering>(std::move(shaped.lettering));
    return shaped.substitute;
}

std::vector<NodeId> splitText(Document& document, NodeId node, TextUnit unit)
{
    requireStillFigure(document, node);
    const Node whole = document.node(node);
    const std::vector<Vec2> places = glyphPlaces(*whole.lettering, whole.values);
    NamePool names(takenNames(document, &Node::name) + takenNames(document, &Node::fileId));
    std::vector<NodeId> parts;
    std::vector<Vec2> origins;
    for (const auto& [first, end] : unitsOf(*whole.lettering, unit)) {
        Node part{.id = document.nextId(),
                  .type = NodeType::Text,
                  .parent = node,
                  .values = whole.values,
                  .lattices = whole.lattices,
                  .lettering = std::make_shared<Lettering>(letteringOfRun(*whole.lettering, first, end))};
        part.name = part.fileId = names.take(whole.name + ' ' + part.lettering->text.left(24));
        resetWhere(part.values, [](const PropertyInfo& info) {
            return !isPaint(info) && info.topic != Topic::Text && info.id != Property::Order;
        });
        // Each turns about the middle of its baseline.
        part.values.setNumber(Property::TextAlign, static_cast<int>(TextAlign::Centre));
        const Vec2& origin = origins.emplace_back(places[first] - glyphPlaces(*part.lettering, part.values).front());
        part.values.setVector(Property::Position,
                              Vec3(origin.x(), origin.y(), 0) - whole.values.vector(Property::Pivot));
        parts.push_back(document.nodes.emplace_back(std::move(part))->id);
    }
    handDownPaints(document, node, parts);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        shiftGradients(document, parts[index], -origins[index]);
    }
    stackBeside(document, parts, node, true);
    Node& group = document.editNode(node);
    group.type = NodeType::Group;
    group.lettering.reset();
    group.art.reset();
    group.lattices.clear();
    resetWhere(group.values, [](const PropertyInfo& info) { return isPaint(info) || shapesFigure(info); });
    group.values.setNumber(Property::PicksWhole, 0);
    return parts;
}

} // namespace keyarc
