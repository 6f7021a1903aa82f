#include "widgets/render/Items.h"

#include "core/view/picking/Bounds.h"
#include "widgets/render/flat/FlatPicture.h"
#include "widgets/render/flat/Sheets.h"

#include <algorithm>
#include <set>

namespace keyarc {
namespace {

/// Whether the node is mirrored, which reverses the winding of its front faces. A skin is mirrored by its joints.
bool isMirrored(const Pose& pose, const NodePose& node)
{
    const Skin* skin = node.node->skin.get();
    if (!skin || skin->joints.empty() || skin->joints.front() == noNode) {
        return node.world.linear().determinant() < 0;
    }
    return (pose.of(skin->joints.front()).world * skin->inverseBinds.front()).linear().determinant() < 0;
}

/// Batch::mostTriangles for a mesh that covers these pixels. There are few steps, since each needs a buffer.
int trianglesFor(const Mesh& mesh, const QRect& pixels, bool ghost)
{
    const double wanted = double(pixels.width()) * pixels.height() / (ghost ? 40 : 14);
    int triangles = 48;
    while (triangles < std::min(wanted / 2, 12'000.0)) {
        triangles *= 4;
    }
    // Each step is also a batch, which costs as much as a thousand triangles.
    const auto own = std::ssize(mesh.indices) / 3;
    return own > 2L * triangles && (triangles == 48 || own > 1500) ? triangles : 0;
}

/// The depth that a translucent part is sorted by: that of its nearest vertex if it is fully transparent, moving to its
/// farthest as it becomes opaque. Of two parts that interleave, the more opaque is then drawn first, which loses least
/// if the order is wrong. Squaring the coverage puts the inner of two similar shells first.
double sortingDepthOf(const Item& item, const Camera& camera)
{
    const Surface& surface = item.batch.surface;
    const MeshPart& part = surface.mesh->parts[item.batch.part];
    Eigen::AlignedBox1d depths;
    for (int corner = 0; corner < part.indexCount; corner += 1 + part.indexCount / 256) {
        const Vec3 position = surface.positions().col(surface.mesh->indices[part.firstIndex + corner]).cast<double>();
        depths.extend(Eigen::Vector<double, 1>(camera.depthOf(surface.toWorld * position)));
    }
    const double depth = std::lerp(depths.min().value(), depths.max().value(), item.coverage * item.coverage);
    return depths.isEmpty() || !std::isfinite(depth) ? item.depth : depth;
}

} // namespace

QRect pixelsOf(const Surface& surface, const Picture& picture)
{
    const QRect whole(QPoint(), picture.size());
    const auto bounds = orientedBoxOf(surface);
    if (!bounds || !picture.lensShear.matrix().isIdentity(0)) {
        return whole;
    }
    const double margin = 3 + picture.camera.size.y() / 300; // For jitter, points and the outlines of ghosts.
    const Box2 seen = pixelsOf(*bounds, picture.camera);
    const Box2 box = Box2(seen.min().array() - margin, seen.max().array() + margin)
                         .intersection(Box2(Vec2::Zero(), picture.camera.size));
    return box.isEmpty()
        ? QRect()
        : QRect(QPoint(int(box.min().x()), int(box.min().y())), QPoint(int(box.max().x()), int(box.max().y()))) & whole;
}

void sortItems(std::vector<Item>& items)
{
    std::map<int, std::pair<bool, double>> planes;
    for (const Item& item : items) {
        auto& [opaque, depth] = planes.try_emplace(item.plane, true, item.depth).first->second;
        opaque = opaque && item.opaque;
        depth = std::max(depth, item.depth);
    }
    for (Item& item : items) {
        if (item.plane >= 0) {
            std::tie(item.opaque, item.depth) = planes[item.plane];
        }
    }
    std::ranges::stable_sort(items, {}, [](const Item& item) {
        return std::tuple(!item.opaque, item.opaque ? 0 : -item.depth, item.plane, item.order,
                          item.opaque && item.plane < 0 ? identityOf(item.batch) : decltype(identityOf(item.batch))());
    });
}

ItemMaker::ItemMaker(const Picture& picture)
    : m_picture(picture)
    , m_toCamera(picture.camera.toWorld.inverse(Eigen::Isometry))
    , m_fromClip(picture.worldToClip(picture.camera).inverse())
{
}

int ItemMaker::planeThrough(const Vec3& point, const Vec3& normal)
{
    const auto holds = [&](const Vec4& plane) {
        return plane.head<3>().cross(normal).norm() < 1e-6
            && std::abs(plane.dot(point.homogeneous())) < 1e-6 * std::max(1.0, point.norm());
    };
    if (const auto found = std::ranges::find_if(m_planes, holds); found != m_planes.end()) {
        return static_cast<int>(found - m_planes.begin());
    }
    m_planes.emplace_back(normal.x(), normal.y(), normal.z(), -normal.dot(point));
    return static_cast<int>(m_planes.size()) - 1;
}

Eigen::Vector4f ItemMaker::depthEquation(int plane) const
{
    const Vec2& size = m_picture.camera.size;
    const Vec4 clip = m_fromClip.transpose() * m_planes[plane];
    const Vec4 depth = clip / -std::copysign(std::max(std::abs(clip.z()), 1e-20), clip.z());
    return Vec4(depth.x() / size.x(), depth.y() / size.y(), (depth.w() - depth.x() - depth.y() + 1) / 2, 0)
        .cast<float>();
}

Instance ItemMaker::placed(const Affine& toWorld) const
{
    const Eigen::Matrix4f matrix = (m_toCamera * toWorld).matrix().cast<float>();
    const Eigen::Vector4f zero = Eigen::Vector4f::Zero();
    return {{matrix.row(0), matrix.row(1), matrix.row(2)}, Eigen::Vector4f::Ones(), zero, zero, {1, -1, 0, 0},
            {zero, zero, zero, zero, zero, zero}};
}

std::shared_ptr<const Paint> ItemMaker::paintFor(const Look& look, unsigned features, int ghost)
{
    // Without maps or lighting, the instance holds all that the shader needs, so materials can share one Paint.
    const bool own = (features & ((feature::flat - 1) | feature::lit)) != 0;
    auto& paint = m_paints[{own ? look.material : noMaterial, own ? look.map(MapSlot::BaseColor).image.get() : nullptr,
                            features, ghost}];
    if (!paint) {
        Paint made = paintOf(own ? look : Look(), features);
        made.number = static_cast<int>(m_paints.size());
        paint = std::make_shared<Paint>(std::move(made));
    }
    return paint;
}

void ItemMaker::dress(Item& item, const Look& look, bool mirrored)
{
    Batch& batch = item.batch;
    const bool blends = look.alphaMode == AlphaMode::Blend;
    const double opacity = look.opacity * (blends ? look.alpha : 1);
    unsigned features = featuresOf(look, batch.surface, batch.part, m_picture);
    const bool glass = (features & feature::glass) != 0;
    features |= item.plane >= 0 && batch.pass != Pass::Shadow ? feature::flat : 0U;
    const bool shaded = batch.pass == Pass::Scene || batch.pass == Pass::Subject;
    if (!shaded) {
        features = coveringFeatures(features);
    }
    if (batch.pass == Pass::Shadow && (opacity < 1 || glass)) {
        features |= feature::cuts;
    }
    batch.paint = paintFor(look, features, batch.ghost);
    const bool bothSides = look.doubleSided || batch.primitive != Primitive::Triangles || batch.pass == Pass::Shadow;
    batch.winding = bothSides ? Winding::Either : (mirrored ? Winding::Clockwise : Winding::Anticlockwise);

    const Vec3 color = (features & feature::linear) != 0 ? Vec3(look.color.unaryExpr(&srgbToLinear)) : look.color;
    // Slightly lowered, so that an alpha equal to the cutoff passes however it was rounded.
    const double cutoff =
        look.alphaMode == AlphaMode::Mask ? (1 - 1e-5) * look.alphaCutoff / std::max(look.alpha, 1e-9) : 0;
    item.instance.color << color.cast<float>(), float(opacity);
    item.instance.style.y() = float(blends ? -1 : cutoff);
    item.transmission = glass ? look.transmission * (1 - look.metallic) : 0;
    item.coverage = coverageOf(look);
    item.opaque = !blends && !glass && look.opacity >= 1;
    batch.translucent = shaded && !item.opaque;
    if (!item.opaque && item.plane < 0) {
        item.depth = sortingDepthOf(item, m_picture.camera);
        item.depthPaint = shaded ? paintFor(look, coveringFeatures(features)) : nullptr;
    }
}

void ItemMaker::addNode(std::vector<Item>& items, const Pose& pose, std::size_t nodeIndex, const Surface& surface,
                        Pass pass, int ghost, double fade)
{
    if (!surface.mesh || !surface.toWorld.matrix().allFinite()) {
        return;
    }
    const NodePose& node = pose.nodes[nodeIndex];
    const bool flatArt = infoOf(node.node->type).flat;
    const bool wires = m_picture.shading == ShadingMode::Wireframe;
    Item item{{.surface = surface, .pass = pass, .ghost = ghost}, placed(surface.toWorld)};
    item.depth = m_picture.camera.depthOf(surface.toWorld.translation());
    item.node = nodeIndex;
    item.pixels = pass == Pass::Shadow ? QRect() : pixelsOf(surface, m_picture);
    item.batch.mostTriangles =
        m_picture.coarse && !flatArt && pass != Pass::Shadow ? trianglesFor(*surface.mesh, item.pixels, ghost > 0) : 0;
    const bool unseen = pass != Pass::Shadow && !flatArt && !item.pixels.intersects(m_picture.wanted());
    if (flatArt && !wires && surface.isPlanar()) {
        const Mat3 axes = surface.toWorld.linear();
        if (axes.col(0).cross(axes.col(1)).isZero(0)) {
            return; // It covers nothing, and lies in no one plane.
        }
        const double level = surface.deformed && surface.positions().cols() > 0 ? surface.positions()(2, 0) : 0;
        item.plane = planeThrough(surface.toWorld * Vec3(0, 0, level), axes.col(0).cross(axes.col(1)).normalized());
        item.instance.plane = depthEquation(item.plane);
        item.order = node.values.number(Property::Order) + fade - 1;
    }
    const bool mirrored = isMirrored(pose, node);
    for (int index = 0; index < std::ssize(surface.mesh->parts); ++index) {
        const MeshPart& part = surface.mesh->parts[index];
        Look look = lookInMode(lookOf(pose, node, *surface.mesh, index), m_picture, flatArt);
        look.opacity *= fade;
        const auto add = [&](Primitive primitive, const Look& shown) {
            item.batch.part = index;
            item.batch.primitive = primitive;
            dress(items.emplace_back(item), shown, mirrored);
            // One that is translucent stays, since it decides how the whole picture is blended.
            unseen && !items.back().batch.translucent ? items.pop_back() : void();
        };
        if (part.indexCount > 0) {
            add(wires ? Primitive::Edges : Primitive::Triangles, look);
        }
        if (!part.lines.empty() && pass != Pass::Shadow) {
            add(Primitive::Lines, withoutLight(look));
        }
        if (!part.points.empty() && pass != Pass::Shadow) {
            add(Primitive::Points, withoutLight(look));
        }
    }
}

void ItemMaker::paintSheets(std::vector<Item>& items)
{
    const Pose& pose = *m_picture.pose;
    const auto paintable = [&](const Item& item) { return item.plane >= 0 && isPaintable(pose.nodes[item.node]); };
    std::map<int, std::set<int>> planes;
    for (const Item& item : items) {
        if (paintable(item) && !planes.contains(item.plane) && needsPainting(pose, pose.nodes[item.node])) {
            planes[item.plane] = {};
        }
    }
    std::map<int, Item> sheets;
    std::erase_if(items, [&](const Item& item) {
        if (!paintable(item) || !planes.contains(item.plane)) {
            return false;
        }
        planes[item.plane].insert(static_cast<int>(item.node));
        Item& sheet = sheets.try_emplace(item.plane, item).first->second;
        sheet.batch.pass = std::max(sheet.batch.pass, item.batch.pass);
        sheet.depth = std::max(sheet.depth, item.depth);
        return true;
    });

    static const std::shared_ptr<const Mesh> square = [] {
        Mesh mesh{.indices = {0, 1, 2, 1, 3, 2}, .parts = {{.indexCount = 6}}};
        mesh.positions = Eigen::Matrix<float, 3, 4>{{-0.5, 0.5, -0.5, 0.5}, {-0.5, -0.5, 0.5, 0.5}, {0, 0, 0, 0}};
        mesh.uvs = Eigen::Matrix<float, 2, 4>{{0, 1, 0, 1}, {1, 1, 0, 0}};
        return std::make_shared<Mesh>(std::move(mesh));
    }();
    const bool inked = m_picture.shading == ShadingMode::Silhouette;
    for (int number = 0; auto& [plane, item] : sheets) {
        const ArtSheet sheet = paintSheet(m_picture, {planes[plane].begin(), planes[plane].end()});
        if (sheet.pixels.isNull()) {
            continue;
        }
        Paint paint = paintOf({},
                              featureOf(MapSlot::BaseColor) | feature::premultiplied | feature::cuts | feature::flat
                                  | (inked ? feature::ink : 0U));
        paint.sheet = sheet.pixels;
        paint.sheetNumber = ++number;
        paint.number = -number;
        item.batch = {.surface = {square, nullptr, sheet.toWorld},
                      .paint = std::make_shared<Paint>(std::move(paint)),
                      .pass = item.batch.pass};
        item.batch.translucent = true;
        item.instance = placed(sheet.toWorld);
        item.pixels = m_picture.wanted();
        item.instance.plane = depthEquation(plane);
        if (inked) {
            item.instance.color.head<3>() = inkOn(pose.scene.vector(Property::Background)).cast<float>();
        }
        item.opaque = false;
        items.push_back(item);
    }
}

} // namespace keyarc
