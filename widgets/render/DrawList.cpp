#include "widgets/render/DrawList.h"

#include "core/motion/Look.h"
#include "widgets/render/GridLines.h"

#include <algorithm>
#include <numeric>

namespace keyarc {
namespace {

/// One part of one node.
struct Item {
    Batch batch; ///< Without instances.
    Instance instance;
    bool opaque = true;
    double depth = 0;
    int plane = -1;
    double order = 0;
    std::size_t node = 0;
};

auto identity(const Batch& batch)
{
    return std::tuple(batch.surface.mesh.get(), batch.surface.deformed.get(), batch.part, batch.texture.get(),
                      batch.pass, batch.ghost, batch.ends[0].get(), batch.ends[1].get());
}

/// Gives every flat shape in one plane the same depth equation.
class Planes {
public:
    explicit Planes(const Camera& camera)
        : m_camera(camera)
        , m_fromClip(camera.worldToClip().inverse())
    {
    }

    int indexOf(const Vec3& point, const Vec3& normal)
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

    [[nodiscard]] Eigen::Vector4f depthEquation(int index) const
    {
        const Vec4 clip = m_fromClip.transpose() * m_planes[index];
        const Vec4 depth = clip / -std::copysign(std::max(std::abs(clip.z()), 1e-20), clip.z());
        return Vec4(depth.x() / m_camera.size.x(), depth.y() / m_camera.size.y(),
                    (depth.w() - depth.x() - depth.y() + 1) / 2, 0)
            .cast<float>();
    }

private:
    Camera m_camera;
    Mat4 m_fromClip;
    std::vector<Vec4> m_planes;
};

class Builder {
public:
    explicit Builder(const Picture& picture)
        : m_picture(picture)
        , m_toCamera(picture.camera.toWorld.inverse(Eigen::Isometry))
        , m_planes(picture.jittered(picture.camera))
    {
    }

    std::vector<Batch> build()
    {
        const std::vector<Item> items = sceneItems();
        const auto translucent = std::ranges::partition_point(items, &Item::opaque);
        if (m_picture.grid && m_picture.grid->backdrop) {
            appendGrid(*m_picture.grid);
        }
        std::for_each(items.begin(), translucent, [&](const Item& item) { append(item); });
        if (m_picture.grid && !m_picture.grid->backdrop) {
            appendGrid(*m_picture.grid);
        }
        std::for_each(translucent, items.end(), [&](const Item& item) {
            appendDepthOf(item);
            append(item);
        });
        for (int index = 0; index < std::ssize(m_picture.ghosts); ++index) {
            appendGhost(m_picture.ghosts[index], index + 1);
        }
        return std::move(m_batches);
    }

    std::vector<Batch> buildVelocities(const ShutterEnds& ends)
    {
        std::array<Eigen::Matrix<double, 3, 4>, 2> toPixels;
        for (const int end : {0, 1}) {
            const Mat4 clip = m_picture.jittered(ends[end].camera).worldToClip();
            const Vec2 half = m_picture.camera.size / 2;
            toPixels[end] << half.x() * (clip.row(0) + clip.row(3)), half.y() * (clip.row(1) + clip.row(3)),
                -ends[end].camera.toWorld.inverse(Eigen::Isometry).matrix().row(2);
        }
        std::map<int, float> stacked; // By plane.
        for (Item& item : sceneItems()) {
            item.batch.pass = Pass::Velocity;
            item.batch.texture = item.instance.style.y() != 0 ? item.batch.texture : nullptr;
            item.instance.plane.w() = item.plane < 0 ? 1 : ++stacked[item.plane];
            for (const int end : {0, 1}) {
                const Surface& surface = ends[end].surfaces[item.node];
                item.batch.ends[end] = surface.deformed;
                for (int row = 0; row < 3; ++row) {
                    item.instance.ends[3 * end + row] =
                        (toPixels[end].row(row) * surface.toWorld.matrix()).cast<float>();
                }
            }
            // What is barely there must not smear what shows through it.
            if (item.instance.color.w() >= 0.1F) {
                append(item);
            }
        }
        return std::move(m_batches);
    }

private:
    [[nodiscard]] bool shows(const NodePose& node) const
    {
        return node.node->geometry() && (m_picture.forEditor ? node.isShown() : node.visible) && node.opacity > 0;
    }

    std::vector<Item> sceneItems()
    {
        const Pose& pose = *m_picture.pose;
        std::vector<Item> items;
        for (std::size_t index = 0; index < pose.nodes.size(); ++index) {
            const bool ghosted = std::ranges::any_of(m_picture.ghosts, [&](const Ghost& g) { return g.drawn[index]; });
            if (shows(pose.nodes[index])) {
                addNode(items, pose, index,
                        m_picture.surfaces.empty() ? surfaceOf(pose, pose.nodes[index]) : m_picture.surfaces[index],
                        ghosted ? Pass::Subject : Pass::Scene);
            }
        }
        sort(items);
        return items;
    }
    [[nodiscard]] Instance placed(const Affine& toWorld) const
    {
        const Eigen::Matrix4f matrix = (m_toCamera * toWorld).matrix().cast<float>();
        const Eigen::Vector4f zero = Eigen::Vector4f::Zero();
        return {{matrix.row(0), matrix.row(1), matrix.row(2)}, Eigen::Vector4f::Ones(), zero, zero, {1, -1, 0, 0},
                {zero, zero, zero, zero, zero, zero}};
    }

    void addNode(std::vector<Item>& items, const Pose& pose, std::size_t nodeIndex, const Surface& surface, Pass pass)
    {
        if (!surface.mesh || !surface.toWorld.matrix().allFinite()) {
            return;
        }
        const NodePose& node = pose.nodes[nodeIndex];
        Item item{{.surface = surface, .pass = pass, .flat = infoOf(node.node->type).flat && surface.isPlanar()},
                  placed(surface.toWorld)};
        item.depth = m_picture.camera.depthOf(surface.toWorld.translation());
        item.node = nodeIndex;
        if (item.batch.flat) {
            const Mat3 axes = surface.toWorld.linear();
            const double level = surface.deformed && surface.positions().cols() > 0 ? surface.positions()(2, 0) : 0;
            item.plane =
                m_planes.indexOf(surface.toWorld * Vec3(0, 0, level), axes.col(0).cross(axes.col(1)).normalized());
            item.instance.plane = m_planes.depthEquation(item.plane);
            item.order = node.values.number(Property::Order);
        }
        for (int index = 0; index < std::ssize(surface.mesh->parts); ++index) {
            const MeshPart& part = surface.mesh->parts[index];
            const Look look = lookOf(pose, node, *surface.mesh, index);
            const bool blends = look.alphaMode == AlphaMode::Blend;
            const double cutoff = look.alphaMode == AlphaMode::Mask ? look.alphaCutoff : 0;
            item.batch.part = index;
            item.batch.texture = look.map(MapSlot::BaseColor).image;
            item.instance.color << look.color.cast<float>(), float(look.opacity * (blends ? look.alpha : 1));
            item.instance.style << (look.shading == ShadingModel::Unlit ? 1.F : 0.F), float(blends ? -1 : cutoff), 0, 0;
            item.opaque = !blends && node.opacity >= 1;
            if (part.indexCount > 0) {
                items.push_back(item);
            }
        }
    }

    /// Opaque items come first, grouped for instancing; then the rest from the back. A plane's shapes stay together.
    static void sort(std::vector<Item>& items)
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
                              item.opaque && item.plane < 0 ? identity(item.batch) : identity(Batch()));
        });
    }

    void append(const Item& item)
    {
        if (m_batches.empty() || identity(m_batches.back()) != identity(item.batch)) {
            m_batches.push_back(item.batch);
        }
        m_batches.back().instances.push_back(item.instance);
    }

    /// An invisible copy writes depth first, so that a see-through solid shows only its front surface.
    void appendDepthOf(Item item)
    {
        if (!item.batch.flat && item.instance.style.y() >= 0) {
            item.instance.color.w() = 0;
            append(item);
        }
    }

    /// From the top of each stack down, since the first to reach a pixel keeps it.
    std::vector<Item> ghostItems(const Ghost& ghost, int number, GhostStyle style)
    {
        const Affine carried = carriedOver(ghost.camera, m_picture.camera);
        std::vector<Item> items;
        for (std::size_t index = 0; index < ghost.drawn.size(); ++index) {
            if (Surface surface = ghost.surfaces[index]; surface.mesh && shows(ghost.pose.nodes[index])) {
                surface.toWorld = carried * surface.toWorld;
                addNode(items, ghost.pose, index, surface, Pass::Ghost);
            }
        }
        sort(items);
        std::ranges::reverse(items);
        // A thin line needs more ink than a fill.
        const double opacity = style == GhostStyle::Outline ? std::min(2 * ghost.opacity, 1.0) : ghost.opacity;
        for (Item& item : items) {
            item.batch.ghost = number;
            item.batch.texture = item.instance.style.y() != 0 ? item.batch.texture : nullptr;
            item.instance.color.w() *= static_cast<float>(opacity);
            const float solidTint = item.batch.texture ? 0.6F : 0.85F;
            item.instance.tint << (ghost.future ? futureTint : pastTint).cast<float>(),
                style == GhostStyle::Solid ? solidTint : 1;
            item.instance.style.x() = style == GhostStyle::Solid ? 0 : 1;
        }
        return items;
    }

    void appendGhost(const Ghost& ghost, int number)
    {
        const auto style = m_picture.pose->scene.choice<GhostStyle>(Property::GhostStyle);
        const std::vector<Item> items = ghostItems(ghost, number, style);
        for (Item item : items) {
            item.batch.pass = style == GhostStyle::Solid ? Pass::GhostDepth : Pass::GhostMask;
            if (style == GhostStyle::Outline || (style == GhostStyle::Solid && !item.batch.flat)) {
                append(item);
            }
        }
        // An outline is what four shifted copies show round the mask.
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
            Item item{{.surface = surface, .pass = Pass::Grid, .flat = true}, placed(surface.toWorld)};
            item.instance.color = color.cast<float>();
            item.instance.plane = grid.backdrop
                ? Eigen::Vector4f(0, 0, 0.99999F, 0)
                : m_planes.depthEquation(m_planes.indexOf(Vec3::Zero(), Vec3::Unit(grid.normal)));
            append(item);
        }
    }

    const Picture& m_picture;
    Affine m_toCamera;
    Planes m_planes;
    std::vector<Batch> m_batches;
};

} // namespace

std::vector<Batch> drawList(const Picture& picture)
{
    return Builder(picture).build();
}

std::vector<Batch> velocityList(const Picture& picture, const ShutterEnds& ends)
{
    return Builder(picture).buildVelocities(ends);
}

std::vector<Light> lightsOf(const Picture& picture)
{
    const Affine toCamera = picture.camera.toWorld.inverse(Eigen::Isometry);
    std::vector<Light> lights;
    bool anyLight = false;
    for (const NodePose& node : picture.pose->nodes) {
        if (node.node->type != NodeType::Light || (picture.forEditor && node.hidden)) {
            continue;
        }
        anyLight = true;
        const auto type = node.values.choice<LightType>(Property::LightType);
        const Affine& world =
            picture.surfaces.empty() ? node.world : picture.surfaces[&node - picture.pose->nodes.data()].toWorld;
        const Vec3 beam = -toCamera.linear() * rotationPart(world.linear()).col(2);
        Light light{(toCamera * world.translation()).homogeneous(),
                    node.values.vector(Property::Color).unaryExpr(&srgbToLinear)
                        * node.values.number(Property::Intensity)};
        if (type == LightType::Sun) {
            light.place << -beam, 0;
        } else if (type == LightType::Spot) {
            light.cone << beam, std::cos(toRadians(node.values.number(Property::SpotAngle) / 2));
        }
        if (node.visible && lights.size() < mostLights) {
            lights.push_back(light);
        }
    }
    if (!anyLight) {
        lights = {{Vec4(-0.4, 0.6, 0.7, 0).normalized(), {0.85, 0.83, 0.8}},
                  {Vec4(0.8, -0.1, 0.5, 0).normalized(), {0.2, 0.22, 0.26}}};
    }
    return lights;
}

} // namespace keyarc
