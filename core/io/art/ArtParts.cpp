#include "core/io/art/ArtParts.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/pictures/Tracing.h"
#include "core/scene/Units.h"

#include <stb/stb_image_write.h>

namespace keyarc {
namespace {

QByteArray pngOf(const Raster& raster, const QRect& rect)
{
    QByteArray png;
    const auto append = [](void* bytes, void* piece, int size) {
        static_cast<QByteArray*>(bytes)->append(static_cast<const char*>(piece), size);
    };
    stbi_write_png_to_func(append, &png, rect.width(), rect.height(), 4,
                           raster.rgba.constData() + 4 * (qsizetype(rect.y()) * raster.width + rect.x()),
                           4 * raster.width);
    return png;
}

Raster cropped(const Raster& raster, const QRect& rect)
{
    Raster part{rect.width(), rect.height()};
    for (qsizetype y = rect.top(); y <= rect.bottom(); ++y) {
        part.rgba += QByteArrayView(raster.rgba).sliced(4 * (y * raster.width + rect.x()), 4LL * rect.width());
    }
    return part;
}

class ArtSceneMaker {
public:
    explicit ArtSceneMaker(Document& document)
        : m_document(document)
    {
    }

    void addChildren(const ArtPart& parent, NodeId id, const Affine2& place, const QString& key)
    {
        QHash<QString, int> repeats;
        NodeId base = noNode;
        for (const ArtPart& child : parent.children) {
            const NodeId made = add(child, id, place, key, repeats[child.name]++);
            if (!child.clipped || base == noNode) {
                base = made;
            } else if (child.matte.empty()) {
                setMatte(made, base);
                m_document.editNode(made).values.setNumber(Property::MatteKind, static_cast<int>(MatteKind::Clip));
            }
        }
    }

    /// The artist's names are handed out first, so that no made-up one takes them.
    void nameNodes()
    {
        std::vector<NodeId> ids = m_named;
        std::ranges::copy(m_unnamed, std::back_inserter(ids));
        ids.push_back(m_document.nodes.front()->id);
        QStringList names;
        std::ranges::transform(ids, std::back_inserter(names), [this](NodeId id) { return m_document.node(id).name; });
        for (int index = 0; const QString& name : uniqueNames(names)) {
            Node& node = m_document.editNode(ids[index++]);
            node.name = node.fileId = name;
        }
    }

private:
    void setMatte(NodeId node, NodeId matte)
    {
        m_document.editNode(node).values.setNumber(Property::MatteSource, matte);
    }

    /// A name of the artist's identifies a part wherever it is moved to. Any other counts within its parent.
    QString keyOf(const ArtPart& part, const QString& parentKey, int repeat)
    {
        const QString kind = part.image ? "picture" : (part.type == NodeType::Group ? "group" : "shape");
        QString key = kind + ' ' + part.name;
        if (!part.named || m_keys.contains(key)) {
            key = QString("%1/%2 %3").arg(parentKey.right(200), key, QString::number(repeat));
        }
        key += m_keys.contains(key) ? QString(" %1").arg(m_keys.size()) : QString();
        return *m_keys.insert(key);
    }

    NodeId add(const ArtPart& part, NodeId parent, const Affine2& parentPlace, const QString& parentKey, int repeat)
    {
        const bool group = part.type == NodeType::Group;
        const Affine2 place = !group
            ? part.place
            : Affine2(Eigen::Translation2d(part.bounds.isEmpty() ? Vec2(parentPlace.translation())
                                                                 : Vec2(part.bounds.center())));
        Node node{m_document.nextId(), {}, part.name, part.type, parent, part.values, part.mesh, {}, part.image};
        node.lettering = part.lettering;
        const Mat4 mesh = meshToNode(part.type, part.values).matrix();
        Affine2 meshToOwn(Eigen::Translation2d(mesh.block<2, 1>(0, 3)));
        meshToOwn.linear() = mesh.topLeftCorner<2, 2>();
        const QString key = keyOf(part, parentKey, repeat);
        node.art = {{}, key, (place * meshToOwn).affine()};

        const Vec2 offset = place.translation() - parentPlace.translation();
        const double radians = std::atan2(place(1, 0), place(0, 0));
        const Vec2 scale = (Eigen::Rotation2Dd(-radians) * place.linear()).diagonal();
        node.values.setVector(Property::Position, {offset.x(), offset.y(), 0});
        node.values.setVector(Property::Rotation, {0, 0, toDegrees(radians)});
        node.values.setVector(Property::Scale, {scale.x(), scale.y(), 1});
        if (!parentPlace.linear().isIdentity(0)) {
            Affine rest = Affine::Identity();
            rest.linear().topLeftCorner<2, 2>() = parentPlace.linear().inverse();
            node.values.setRest(rest);
        }
        node.values.setNumber(Property::Order, group ? 0 : m_order++);
        if (group && std::ranges::any_of(part.children, &ArtPart::named)) {
            node.values.setNumber(Property::PicksWhole, 0);
        }
        const NodeId id = m_document.nodes.emplace_back(std::move(node))->id;
        (part.named ? m_named : m_unnamed).push_back(id);
        for (const ArtPart& matte : part.matte) {
            setMatte(id, add(matte, id, place, key, 0));
        }
        addChildren(part, id, place, key);
        return id;
    }

    Document& m_document;
    std::vector<NodeId> m_named;
    std::vector<NodeId> m_unnamed;
    QSet<QString> m_keys;
    int m_order = 0;
};

/// Whether every shape is nearly white, and so would be lost on a white page.
bool isPale(const Document& document)
{
    return std::ranges::all_of(document.nodes, [](const Shared<Node>& node) {
        const bool filled = node->values.flag(Property::Filled);
        return !infoOf(node->type).flat
            || (!node->image
                && node->values.vector(filled ? Property::Color : Property::StrokeColor).minCoeff() > 0.85);
    });
}

} // namespace

void ArtPart::add(ArtPart child)
{
    child.values.flag(Property::Visible) ? void(bounds.extend(child.bounds)) : void();
    children.push_back(std::move(child));
}

ArtPart layerPart(const QString& name, const Raster& raster, const Vec2& corner, double pixel)
{
    const QRect used = AlphaMap(raster).usedRect();
    if (used.isNull()) {
        return {.name = name, .named = true};
    }
    if (std::max(used.width(), used.height()) > limits::pictureSide) {
        throw Error(QString("“%1” is larger than the limit of %2 pixels a side")
                        .arg(name, QString::number(limits::pictureSide)));
    }
    ArtPart part{NodeType::Image, name, true};
    part.image = std::make_shared<Image>(Image{name + ".png", pngOf(raster, used)});
    const AlphaMap alpha(cropped(raster, used));
    part.mesh = alpha.isSolid() ? nullptr : tracedMesh(alpha);
    const Vec2 size = pixel * alpha.size();
    const Vec2 centre = corner + pixel * Vec2(used.x(), -used.y()) + Vec2(size.x(), -size.y()) / 2;
    part.values.setVector(Property::Size, {size.x(), size.y(), 1});
    part.place = Eigen::Translation2d(centre);
    part.bounds = {centre - size / 2, centre + size / 2};
    return part;
}

void ArtBudget::addPart(int depth)
{
    if (++m_parts > limits::artParts) {
        throw Error(QString("it has more shapes, layers and groups than the limit of %1").arg(limits::artParts));
    }
    if (depth > limits::artNesting) {
        throw Error(QString("its groups lie deeper than the limit of %1").arg(limits::artNesting));
    }
}

void ArtBudget::addPoints(std::size_t count)
{
    if (m_points += count; m_points > limits::artPoints) {
        throw Error(QString("its shapes have more points than the limit of %1").arg(limits::artPoints));
    }
}

void ArtBudget::addPixels(std::int64_t width, std::int64_t height)
{
    if (std::max(width, height) > 2LL * limits::pictureSide) {
        throw Error(QString("a layer is larger than the limit of %1 pixels a side").arg(2 * limits::pictureSide));
    }
    if (m_pixels += width* height; m_pixels > limits::artPixels) {
        throw Error(QString("its layers have more pixels than the limit of %1").arg(limits::artPixels));
    }
}

Document flatScene(const Vec2& size)
{
    Document document;
    Node camera{document.nextId(), "Camera", "Camera", NodeType::Camera, noNode, PropertyValues(NodeType::Camera)};
    infoOf(NodeType::Camera).place(camera.values, true);
    scaleLengths(camera.values, NodeType::Camera, 1 / pixelUnit);
    camera.values.setNumber(Property::Height, size.y());
    const Vec2 picture = size * std::min(1.0, limits::pictureSide / size.maxCoeff());
    for (const auto& [property, value] :
         std::initializer_list<std::pair<Property, double>>{{Property::Space, static_cast<int>(Space::TwoD)},
                                                            {Property::Unit, pixelUnit},
                                                            {Property::Camera, camera.id},
                                                            {Property::PictureWidth, picture.x()},
                                                            {Property::PictureHeight, picture.y()}}) {
        document.scene.setNumber(property, value);
    }
    document.nodes.emplace_back(std::move(camera));
    return document;
}

Document sceneOfArt(const ArtPart& root, const Box2& page)
{
    if (page.isEmpty() || !(page.sizes().minCoeff() > 1e-3 && page.sizes().maxCoeff() < 1e9)) {
        throw Error("its page has no size, or an absurd one");
    }
    Document document = flatScene(page.sizes());
    ArtSceneMaker maker(document);
    maker.addChildren(root, noNode, Affine2(Eigen::Translation2d(page.center())), {});
    maker.nameNodes();
    isPale(document) ? void() : document.scene.setVector(Property::Background, Vec3::Ones());
    return document;
}

void linkArt(Document& document, const QString& path)
{
    for (Shared<Node>& node : document.nodes) {
        if (const auto& link = node->art; link && link->file.isEmpty()) {
            document.artFiles[path] << link->part;
            node.edit().art = {path, link->part, link->toFile};
        }
    }
}

QStringList ArtWarnings::lines() const
{
    QStringList all;
    for (auto [what, parts] : m_parts) {
        parts.removeDuplicates();
        all << what + ": " + listed(parts);
    }
    return all;
}

} // namespace keyarc
