#include "core/edit/art/ReloadedArt.h"

#include "core/base/Error.h"
#include "core/edit/art/PictureMeshes.h"
#include "core/edit/art/Shapes.h"
#include "core/edit/art/Stacking.h"
#include "core/edit/nodes/Copying.h"
#include "core/edit/nodes/Renumbering.h"
#include "core/eval/Evaluator.h"
#include "core/eval/art/FigureMesh.h"
#include "core/eval/surface/Surface.h"
#include "core/pictures/Tracing.h"

namespace keyarc {
namespace {

Affine2 toFileOf(const Node& node)
{
    return node.art ? Affine2(node.art->toFile) : Affine2::Identity();
}

bool isDrawn(const PropertyInfo& info)
{
    return (info.topic == Topic::Shape || info.topic == Topic::Text || info.topic == Topic::Fill
            || info.topic == Topic::Stroke || info.perPoint || info.id == Property::Color
            || info.id == Property::Closed)
        && info.id != Property::Detail && info.id != Property::TrimStart && info.id != Property::TrimEnd
        && info.id != Property::TrimOffset;
}

/// What the node's values would be with the fresh drawing. `map` takes the fresh mesh's space to the node's own mesh's.
PropertyValues redrawnValues(const Node& node, const Node& fresh, const Affine2& map)
{
    PropertyValues values = fresh.values;
    const Vec3 size = node.values.vector(Property::Size);
    Vec3 pivot = node.values.vector(Property::Pivot);
    Affine2 figures = map * figureToMesh(fresh.type, fresh.values);
    if (infoOf(node.type).boxed) {
        const Vec2 own = size.head<2>().cwiseProduct(map.linear().diagonal());
        values.setVector(Property::Size, {own.x(), own.y(), size.z()});
        pivot.head<2>() -= size.head<2>().cwiseProduct(map.translation());
        figures = Eigen::Scaling(own) * figureToMesh(fresh.type, fresh.values);
    } else if (node.type == NodeType::Text) {
        pivot.head<2>() -= map.translation();
        figures.translation().setZero();
    } else {
        setFigure(values, transformed(figureOf(fresh, fresh.values), figures));
        values.setVector(Property::Size, size);
        values.setNumber(Property::CornerRadius, 0);
    }
    values.setVector(Property::Pivot, pivot);
    const double scale = std::sqrt(std::abs(figures.linear().determinant()));
    for (const Property length : {Property::StrokeWidth, Property::CornerRadius, Property::Dash, Property::DashGap,
                                  Property::MoreDashes, Property::DashOffset}) {
        for (int index = 0; index < values.channelCount(length); ++index) {
            values.set(length, index, scale * values.get(length, index));
        }
    }
    values.setNumber(Property::TextSize, (node.type == NodeType::Text ? scale : 1) * values.number(Property::TextSize));
    for (const BrushProperties& which : shapeBrushes) {
        Brush brush = brushOf(values, which);
        brush.transform(figures);
        setBrush(values, which, brush);
    }
    if (node.image) {
        values.setVector(Property::Color, node.values.vector(Property::Color)); // A tint is the animator's.
    }
    return values;
}

/// Keys on lengths move by as much as the drawing has, so that what they do to it stays. Returns whether any changed.
bool adoptValues(Document& document, NodeId id, const PropertyValues& values)
{
    bool changed = false;
    for (const PropertyInfo& info : properties()) {
        if (info.owner != Owner::Node || !isDrawn(info)) {
            continue;
        }
        if (const int length = info.isList() ? values.length(info.id) : 0;
            info.isList() && length != document.node(id).values.length(info.id)) {
            std::vector<int> newIndex(document.node(id).values.length(info.id));
            std::ranges::generate(newIndex, [length, old = -1]() mutable { return ++old < length ? old : -1; });
            renumberLists(document, id, {&info.id, 1}, newIndex, length);
            changed = true;
        }
        for (int index = 0; index < values.channelCount(info.id); ++index) {
            const double wanted = values.numbers(info.id)[index];
            if (const double change = wanted - document.node(id).values.numbers(info.id)[index];
                std::abs(change) > 1e-9 * (1 + std::abs(wanted))) {
                info.length ? shiftEverywhere(document, {id, info.id, index}, change)
                            : document.editNode(id).values.set(info.id, index, scalarValue(wanted));
                changed = true;
            }
        }
    }
    return changed;
}

/// The mesh stays, with its edits, while it still fits the picture.
void refitPicture(Node& node, const Node& fresh, const Affine2& map)
{
    const auto alpha = AlphaMap::of(node.image = fresh.image);
    const bool rigged = node.mesh && (node.skin || !node.mesh->morphs.empty());
    if (node.mesh && alpha && !node.mesh->indices.empty() && map.matrix().isIdentity(1e-9)
        && !alpha->isCutBy(node.mesh)) {
        return;
    }
    const auto traced = fresh.mesh || !rigged || !alpha ? fresh.mesh : tracedMesh(*alpha);
    node.mesh = !rigged ? traced : (traced ? std::make_shared<Mesh>(withRigOf(*traced, node.mesh, map)) : node.mesh);
}

bool hasKeyedPoints(const Document& document, NodeId id)
{
    return std::ranges::any_of(document.clips, [&](const Shared<Clip>& clip) {
        return std::ranges::any_of(clip->channels.ofNode(id) | std::views::keys,
                                   [](const ChannelId& channel) { return infoOf(channel.address.property).perPoint; });
    });
}

/// False if the node cannot take the fresh drawing's type or points.
bool makeRoomFor(Document& document, NodeId id, const Node& fresh)
{
    const Node old = document.node(id);
    const Mat2 linear = (toFileOf(old).inverse() * toFileOf(fresh)).linear();
    if (!linear.allFinite()) {
        return false;
    }
    try {
        old.image || (old.type == fresh.type && linear.isDiagonal(1e-6)) ? void() : convertToOutline(document, id);
    } catch (const Error&) {
        return false;
    }
    return !hasKeyedPoints(document, id)
        || std::size_t(old.values.length(Property::Points)) == knotCount(figureOf(fresh, fresh.values));
}

bool redraw(Document& document, NodeId id, const Node& fresh)
{
    const Node old = document.node(id);
    const Affine2 map = toFileOf(old).inverse() * toFileOf(fresh);
    const bool repainted = old.image && old.image->bytes != fresh.image->bytes;
    const bool retyped = old.lettering
        && std::tie(old.lettering->text, old.lettering->font) != std::tie(fresh.lettering->text, fresh.lettering->font);
    if (!adoptValues(document, id, redrawnValues(old, fresh, map)) && !repainted && !retyped) {
        return false;
    }
    // A boxed shape's mesh space becomes the fresh one, a text's is only shifted, and an outline's stays.
    const Affine2 toOld = infoOf(old.type).boxed
        ? map
        : Affine2(Eigen::Translation2d(old.lettering ? Vec2(map.translation()) : Vec2::Zero()));
    Node& node = document.editNode(id);
    node.art = {old.art.value_or(ArtLink()).file, old.art.value_or(ArtLink()).part, (toFileOf(old) * toOld).affine()};
    node.lettering = retyped ? fresh.lettering : node.lettering;
    if (node.image) {
        refitPicture(node, fresh, map);
    } else if (const auto mesh = node.mesh ? figureMesh(node, node.values, node.values.divisions()) : nullptr;
               mesh && !mesh->indices.empty()) {
        node.mesh = std::make_shared<Mesh>(withRigOf(*mesh, node.mesh, toOld));
    }
    node.tracedVertex() >= 0 ? node.values.setNumber(Property::TrailVertex, -1) : void();
    return true;
}

Affine inSpace(const Affine2& map)
{
    Affine lifted(Eigen::Translation3d(map(0, 2), map(1, 2), 0));
    lifted.linear().topLeftCorner<2, 2>() = map.linear();
    const double scale = std::sqrt(std::abs(map.linear().determinant()));
    lifted(2, 2) = scale > 0 ? scale : 1;
    return lifted;
}

/// A new part joins its parent if that is here, or else the part that lies next below it in the file. It is placed as
/// it lies beside that one there.
void addNewParts(Document& document, const Document& fresh, const QSet<NodeId>& wanted, IdMap& known)
{
    std::vector<NodeId> ids(wanted.begin(), wanted.end());
    std::ranges::sort(ids);
    const QList<NodeId> present = known.keys();
    known.insert(copyNodes(document, fresh, ids));

    NodeId below = noNode;
    for (const NodeId shape : stackOf(fresh)) {
        const NodeId own = known.value(shape, noNode);
        if (wanted.contains(shape)) {
            below == noNode ? restack(document, {&own, 1}, -INT_MAX) : stackBeside(document, {&own, 1}, below, true);
        }
        below = own == noNode ? below : own;
    }
    for (const NodeId id : ids) {
        const Node& source = fresh.node(id);
        Node& node = document.editNode(known[id]);
        node.parent = known.value(source.parent, noNode);
        node.values.setNumber(Property::MatteSource,
                              known.value(source.values.choice<NodeId>(Property::MatteSource), noNode));
    }
    const Pose drawn = Evaluator(fresh, 0).evaluate(0);
    const auto boxOf = [&](NodeId top) {
        Box3 box;
        std::ranges::for_each(fresh.branches({&top, 1}),
                              [&](NodeId id) { box.extend(vertexBounds(drawn, drawn.of(id))); });
        return box;
    };
    for (const NodeId id : ids) {
        const Node& source = fresh.node(id);
        const auto isNeighbour = [&](NodeId other) { return fresh.node(other).parent == source.parent; };
        // The nearest sibling below it that is here, any sibling, or its parent.
        if (wanted.contains(source.parent) || present.empty()) {
            continue;
        }
        const NodeId nearest = std::ranges::min(present, {}, [&](NodeId other) {
            return std::tuple(!isNeighbour(other), other != source.parent, other > id, std::abs(other - id));
        });
        const Node guide = document.node(known[nearest]);
        const Affine fileToGuide = meshToNode(guide.type, guide.values) * inSpace(toFileOf(guide).inverse());
        const Affine ownToFile = inSpace(toFileOf(source)) * meshToNode(source.type, source.values).inverse();
        const bool within = nearest == source.parent;
        Node& node = document.editNode(known[id]);
        node.parent = within ? guide.id : guide.parent;
        Affine rest = (within ? Affine::Identity() : guide.values.local()) * fileToGuide * ownToFile;
        // A slot that the animator made takes only what is drawn where its own drawings are.
        if (const Node* slot = within ? nullptr : document.find(guide.parent);
            slot && slot->type == NodeType::Slot && !slot->art && !boxOf(id).intersects(boxOf(nearest))) {
            node.parent = slot->parent;
            rest = slot->values.local() * rest;
        }
        node.values.setRest(Affine::Identity());
        rest = rest * node.values.local().inverse();
        // A mere shift goes into its position, as it would have on import.
        rest.linear().topLeftCorner<2, 2>().isIdentity(1e-9)
            ? node.values.setVector(Property::Position, node.values.vector(Property::Position) + rest.translation())
            : node.values.setRest(rest);
    }
}

} // namespace

QStringList artFilesInUse(const Document& document)
{
    std::set<QString> files;
    for (const Shared<Node>& node : document.nodes) {
        if (const auto& link = node->art; link && document.artFiles.contains(link->file)) {
            files.insert(link->file);
        }
    }
    return {files.begin(), files.end()};
}

ArtChanges reloadArt(Document& document, const QString& file, const Document& fresh)
{
    QHash<QString, const Node*> parts;
    std::ranges::for_each(
        fresh.nodes, [&](const Shared<Node>& node) { node->art ? void(parts[node->art->part] = &*node) : void(); });
    ArtChanges changes;
    IdMap known;
    for (const auto nodes = document.nodes; const Shared<Node>& node : nodes) {
        const auto& link = node->art;
        const Node* part = link && link->file == file ? parts.value(link->part) : nullptr;
        if (!part || infoOf(part->type).flat != infoOf(node->type).flat || !part->image != !node->image) {
            link && link->file == file ? void(changes.gone << node->name) : void();
            continue;
        }
        known.insert(part->id, known.value(part->id, node->id));
        if (infoOf(node->type).flat && !makeRoomFor(document, node->id, *part)) {
            changes.kept << node->name;
        } else if (infoOf(node->type).flat && redraw(document, node->id, *part)) {
            changes.changed << node->name;
        }
    }
    const QSet<QString> before(document.artFiles[file].begin(), document.artFiles[file].end());
    QSet<NodeId> wanted;
    std::ranges::for_each(parts.keys(), [&](const QString& key) {
        before.contains(key) || known.contains(parts[key]->id) ? void() : void(wanted.insert(parts[key]->id));
    });
    const NodeId firstNew = document.nextId();
    const IdMap old = known;
    wanted.isEmpty() ? void() : addNewParts(document, fresh, wanted, known);
    for (NodeId id = firstNew; id < document.nextId(); ++id) {
        Node& node = document.editNode(id);
        node.art = {file, node.art.value_or(ArtLink()).part, toFileOf(node).affine()};
        changes.added << node.name;
    }
    // A part that was here may have been given a new clip.
    for (const auto& [theirs, ours] : old.asKeyValueRange()) {
        if (const auto matte = fresh.node(theirs).values.choice<NodeId>(Property::MatteSource);
            wanted.contains(matte)) {
            document.editNode(ours).values.setNumber(Property::MatteSource, known[matte]);
            document.editNode(ours).values.setNumber(Property::MatteKind,
                                                     fresh.node(theirs).values.number(Property::MatteKind));
        }
    }
    document.artFiles[file] = fresh.artFiles.empty() ? QStringList() : fresh.artFiles.begin()->second;
    return changes;
}

} // namespace keyarc
