#include "widgets/render/DrawList.h"

#include "core/eval/deformers/SmearDeformer.h"
#include "core/view/picking/Bounds.h"
#include "widgets/render/GridLines.h"
#include "widgets/render/Items.h"

#include <algorithm>

namespace keyarc {
namespace {

/// A unit square that faces up, from 0 to 1 in X and Z. Its UVs are its X and Z.
const std::shared_ptr<const Mesh>& floorSquare()
{
    static const std::shared_ptr<const Mesh> square = [] {
        Mesh mesh{.indices = {0, 2, 1, 1, 2, 3}, .parts = {{.indexCount = 6}}};
        mesh.positions = Eigen::Matrix<float, 3, 4>{{0, 1, 0, 1}, {0, 0, 0, 0}, {0, 0, 1, 1}};
        mesh.uvs = Eigen::Matrix<float, 2, 4>{{0, 1, 0, 1}, {0, 0, 1, 1}};
        return std::make_shared<Mesh>(std::move(mesh));
    }();
    return square;
}

class Builder {
public:
    explicit Builder(const Picture& picture)
        : m_picture(picture)
        , m_maker(picture)
    {
    }

    std::vector<Batch> build(const Lighting& lighting)
    {
        const std::vector<Item> items = sceneItems(Pass::Scene);
        const auto translucent = std::ranges::partition_point(items, &Item::opaque);
        if (m_picture.grid && m_picture.grid->backdrop) {
            appendGrid(*m_picture.grid);
        }
        std::for_each(items.begin(), translucent, [&](const Item& item) { append(item); });
        if (lighting.contact) {
            appendFloor(lighting);
        }
        if (m_picture.grid && !m_picture.grid->backdrop) {
            appendGrid(*m_picture.grid);
        }
        std::for_each(translucent, items.end(), [&](const Item& item) { appendTranslucent(item); });
        for (int index = 0; index < std::ssize(m_picture.ghosts); ++index) {
            appendGhost(m_picture.ghosts[index], index + 1);
        }
        return std::move(m_batches);
    }

    std::vector<Batch> buildVelocities(const ShutterEnds& ends)
    {
        std::array<Eigen::Matrix<double, 3, 4>, 2> toPixels;
        for (const int end : {0, 1}) {
            const Mat4 clip = m_picture.worldToClip(ends[end].camera);
            const Vec2 half = m_picture.camera.size / 2;
            toPixels[end] << half.x() * (clip.row(0) + clip.row(3)), half.y() * (clip.row(1) + clip.row(3)),
                -ends[end].camera.toWorld.inverse(Eigen::Isometry).matrix().row(2);
        }
        std::map<int, float> stacked; // By plane.
        for (Item& item : sceneItems(Pass::Velocity)) {
            item.instance.color.w() *= float(1 - item.transmission);
            if (item.blends()) {
                item.instance.style.y() = 0.1F / std::max(item.instance.color.w(), 1e-3F);
            }
            item.instance.plane.w() = item.plane < 0 ? 1 : ++stacked[item.plane];
            for (const int end : {0, 1}) {
                const Surface& surface = ends[end].surfaces[item.node];
                item.batch.ends[end] = surface.deformed;
                for (int row = 0; row < 3; ++row) {
                    item.instance.ends[3 * end + row] =
                        (toPixels[end].row(row) * surface.toWorld.matrix()).cast<float>();
                }
            }
            // A nearly transparent surface writes no motion vectors, or it would smear what shows through it.
            if (item.instance.color.w() >= 0.1F) {
                append(item);
            }
        }
        return std::move(m_batches);
    }

    std::vector<Batch> buildShadows(const Lighting& lighting)
    {
        std::vector<std::pair<Mat4, Vec4>> tiles; // World space to each tile's clip space, and its place in the atlas.
        const Vec2 scale(1.0 / lighting.tiles.width(), 1.0 / lighting.tiles.height());
        for (const ShadowFit& fit : lighting.shadows) {
            for (const Cascade& cascade : fit.cascades) {
                const auto [row, column] = std::div(int(tiles.size()), lighting.tiles.width());
                const Affine toClip = Eigen::Translation3d(-1, -1, -1)
                    * Eigen::Scaling(2 / cascade.side, 2 / cascade.side, 2.0)
                    * Eigen::Translation3d(-cascade.corner.x(), -cascade.corner.y(), 0);
                tiles.emplace_back(
                    toClip.matrix() * fit.toLight,
                    Vec4(scale.x(), scale.y(), (2 * column + 1) * scale.x() - 1, (2 * row + 1) * scale.y() - 1));
            }
        }
        for (Item& item : sceneItems(Pass::Shadow)) {
            item.instance.color.w() = float(item.coverage);
            for (const auto& [toClip, place] : std::span(tiles).first(lighting.casts[item.node] ? tiles.size() : 0)) {
                const Eigen::Matrix4f matrix = (toClip * item.batch.surface.toWorld.matrix()).cast<float>();
                item.instance.rows = {matrix.row(0), matrix.row(1), matrix.row(2)};
                item.instance.plane = matrix.row(3);
                item.instance.tint = place.cast<float>();
                append(item);
            }
        }
        return std::move(m_batches);
    }

private:
    std::vector<Item> sceneItems(Pass pass)
    {
        const Pose& pose = *m_picture.pose;
        std::vector<Item> items;
        for (std::size_t index = 0; index < pose.nodes.size(); ++index) {
            const bool ghosted = std::ranges::any_of(m_picture.ghosts, [&](const Ghost& g) { return g.drawn[index]; });
            if (m_picture.shows(pose.nodes[index])) {
                m_maker.addNode(items, pose, index, m_picture.surfaces[index],
                                ghosted && pass == Pass::Scene ? Pass::Subject : pass);
                for (const Multiple& multiple :
                     pass == Pass::Scene ? multiplesOf(pose, pose.nodes[index]) : std::vector<Multiple>()) {
                    m_maker.addNode(items, pose, index, multiple.surface, pass, 0, multiple.opacity);
                }
            }
        }
        pass == Pass::Scene ? m_maker.paintSheets(items) : void();
        sortItems(items);
        return items;
    }

    void append(const Item& item)
    {
        if (m_batches.empty() || identityOf(m_batches.back()) != identityOf(item.batch)) {
            m_batches.push_back(item.batch);
        }
        m_batches.back().translucent |= item.batch.translucent;
        m_batches.back().instances.push_back(item.instance);
        m_batches.back().pixels.push_back(item.pixels);
    }

    /// Sorting cannot order parts that interleave, so translucent triangles write depth only in a pre-pass. A surface
    /// gets that pre-pass if it is mostly opaque, or is a solid that is fading out and should show only its front.
    void appendTranslucent(Item item)
    {
        if (item.plane >= 0 || item.batch.primitive != Primitive::Triangles) {
            append(item);
            return;
        }
        const bool fadingSolid = !item.blends() && item.transmission == 0;
        const auto appendSide = [&](Winding winding) {
            item.batch.winding = winding;
            if (fadingSolid || item.coverage > 0.5) {
                appendDepthOf(item);
            }
            item.batch.writesDepth = false;
            append(item);
        };
        if (fadingSolid || item.batch.winding != Winding::Either) {
            appendSide(item.batch.winding);
        } else {
            // Back faces are drawn before front faces.
            const bool mirrored = item.batch.surface.toWorld.linear().determinant() < 0;
            appendSide(mirrored ? Winding::Anticlockwise : Winding::Clockwise);
            appendSide(mirrored ? Winding::Clockwise : Winding::Anticlockwise);
        }
    }

    void appendDepthOf(Item item)
    {
        item.batch.pass = Pass::Depth;
        item.batch.paint = item.depthPaint;
        item.batch.writesDepth = true;
        if (item.blends()) {
            item.instance.style.y() = 0.9F; // The soft edges of hair and leaves write no depth.
        }
        append(item);
    }

    void appendFloor(const Lighting& lighting)
    {
        const Box3& floor = lighting.floor;
        const Box2& mapped = lighting.contact->area;
        const Vec2 corner(floor.min().x(), floor.min().z());
        const Vec2 size(floor.sizes().x(), floor.sizes().z());
        Look look;
        look.maps.front().transform = Eigen::Scaling(Vec2(mapped.sizes().cwiseInverse()))
            * Eigen::Translation2d(corner - mapped.min()) * Eigen::Scaling(size);
        const Affine toWorld = Eigen::Translation3d(floor.min()) * Eigen::Scaling(size.x(), 1.0, size.y());
        Item item{{.surface = {floorSquare(), nullptr, toWorld},
                   .winding = Winding::Anticlockwise,
                   .paint = m_maker.paintFor(look, featureOf(MapSlot::BaseColor)),
                   .pass = Pass::Floor},
                  m_maker.placed(toWorld)};
        item.instance.color.w() = float(m_picture.pose->scene.number(Property::FloorShadow));
        item.pixels = pixelsOf(item.batch.surface, m_picture);
        append(item);
    }

    /// The ghost's items, topmost first, since the stencil lets only the first item to reach a pixel colour it.
    std::vector<Item> ghostItems(const Ghost& ghost, int number, GhostStyle style)
    {
        const Affine carried = carriedOver(ghost.camera, m_picture.camera);
        std::vector<Item> items;
        for (std::size_t index = 0; index < ghost.drawn.size(); ++index) {
            if (Surface surface = ghost.surfaces[index]; surface.mesh && m_picture.shows(ghost.pose.nodes[index])) {
                surface.toWorld = carried * surface.toWorld;
                m_maker.addNode(items, ghost.pose, index, surface, Pass::Ghost, number);
            }
        }
        sortItems(items);
        std::ranges::reverse(items);
        if (m_picture.lean && style == GhostStyle::Solid) {
            // A draft has no depth pass, and draws the nearer solids first instead.
            const auto flat = std::ranges::stable_partition(items, [](const Item& item) { return item.plane < 0; });
            std::ranges::stable_sort(items.begin(), flat.begin(), {}, [this](const Item& item) {
                const auto bounds = orientedBoxOf(item.batch.surface);
                return bounds ? m_picture.camera.depthOf(bounds->inWorld().center()) : 0;
            });
        }
        // A thin outline needs more opacity than a fill.
        const double opacity = style == GhostStyle::Outline ? std::min(2 * ghost.opacity, 1.0) : ghost.opacity;
        for (Item& item : items) {
            item.batch.writesDepth = m_picture.lean && style == GhostStyle::Solid && item.plane < 0;
            item.instance.color.w() *= static_cast<float>(opacity);
            const float solidTint = item.batch.paint->maps.front().image ? 0.6F : 0.85F;
            item.instance.tint << (ghost.future ? futureTint : pastTint).cast<float>(),
                style == GhostStyle::Solid ? solidTint : 1;
            item.instance.style.x() =
                style == GhostStyle::Solid && item.batch.primitive == Primitive::Triangles ? 0 : 1;
        }
        return items;
    }

    void appendGhost(const Ghost& ghost, int number)
    {
        const auto style = m_picture.pose->scene.choice<GhostStyle>(Property::GhostStyle);
        const std::vector<Item> items = ghostItems(ghost, number, style);
        for (Item item : items) {
            item.batch.pass = style == GhostStyle::Solid ? Pass::Depth : Pass::GhostMask;
            item.batch.writesDepth = style == GhostStyle::Solid;
            if (style == GhostStyle::Outline || (style == GhostStyle::Solid && item.plane < 0 && !m_picture.lean)) {
                append(item);
            }
        }
        // An outline is four shifted copies of the ghost, which show only outside its stencil mask.
        const Vec2 shift = 2 * std::max(1.0, m_picture.camera.size.y() / 600) * m_picture.camera.size.cwiseInverse();
        for (Item item : items) {
            for (int copy = 0; copy < (style == GhostStyle::Outline ? 4 : 1); ++copy) {
                if (style == GhostStyle::Outline) {
                    item.instance.style.tail<2>() =
                        shift.cwiseProduct(Vec2(copy < 2 ? -1 : 1, copy % 2 * 2 - 1)).cast<float>();
                }
                append(item);
            }
        }
    }

    void appendGrid(const Grid& grid)
    {
        const GridLines lines = gridLines(grid, m_picture.pose->scene.vector(Property::Background));
        for (const auto& [surface, color] : lines) {
            Item item{{.surface = surface,
                       .primitive = Primitive::Lines,
                       .paint = m_maker.paintFor({}, feature::flat | feature::overlay),
                       .pass = Pass::Grid},
                      m_maker.placed(surface.toWorld)};
            item.instance.color = color.cast<float>();
            item.instance.plane = grid.backdrop
                ? Eigen::Vector4f(0, 0, 0.99999F, 0)
                : m_maker.depthEquation(m_maker.planeThrough(Vec3::Zero(), Vec3::Unit(grid.normal)));
            append(item);
        }
    }

    const Picture& m_picture;
    ItemMaker m_maker;
    std::vector<Batch> m_batches;
};

} // namespace

std::vector<Batch> drawList(const Picture& picture, const Lighting& lighting)
{
    return Builder(picture).build(lighting);
}

std::vector<Batch> velocityList(const Picture& picture, const ShutterEnds& ends)
{
    return Builder(picture).buildVelocities(ends);
}

std::vector<Batch> shadowList(const Picture& picture, const Lighting& lighting)
{
    return lighting.shadows.empty() ? std::vector<Batch>() : Builder(picture).buildShadows(lighting);
}

Blending blendingOf(const Picture& picture, const std::vector<Batch>& batches)
{
    const auto isSolid = [](const NodePose& node) { return node.node->geometry() && !infoOf(node.node->type).flat; };
    const bool linear =
        std::ranges::any_of(batches, &Batch::translucent) && std::ranges::any_of(picture.pose->nodes, isSolid);
    return linear ? Blending::Linear : Blending::Srgb;
}

bool drawAlike(const std::vector<Batch>& first, const std::vector<Batch>& second)
{
    return std::ranges::equal(first, second, [](const Batch& a, const Batch& b) {
        return identityOf(a) == identityOf(b) && a.instances == b.instances && a.paint->features == b.paint->features
            && a.paint->numbers == b.paint->numbers
            && std::ranges::equal(a.paint->maps, b.paint->maps, std::equal_to<TextureMap>());
    });
}

} // namespace keyarc
