#include "widgets/render/blur/Smearing.h"

#include "widgets/render/Materials.h"

#include <QVector2D>
#include <QVector4D>
#include <Qt3DRender/QGeometryRenderer>
#include <Qt3DRender/QMaterial>

using namespace Qt3DRender;

namespace keyarc {
namespace {

constexpr int longestReach = 12; // The search radius for motion vectors, in tiles.

int tileSide(QSize size)
{
    return std::max((std::max(size.width(), size.height()) + 47) / 48, 8);
}

/// The longest motion vector, in pixels. It checks each vertex of a deforming mesh, and the box corners of a rigid one.
double farthestMove(const Picture& picture, const ShutterEnds& ends)
{
    double farthest = 0;
    for (std::size_t node = 0; node < picture.surfaces.size(); ++node) {
        const Surface& middle = picture.surfaces[node];
        if (!middle.mesh || middle.positions().cols() == 0) {
            continue;
        }
        for (const Instant& end : ends) {
            const Surface& other = end.surfaces[node];
            const auto follow = [&](const Eigen::Vector3f& from, const Eigen::Vector3f& to) {
                const auto here = picture.camera.project(middle.toWorld * from.cast<double>());
                const auto there = end.camera.project(other.toWorld * to.cast<double>());
                farthest = std::max(farthest, here && there ? (*there - *here).norm() : HUGE_VAL);
            };
            const Eigen::AlignedBox3f box(middle.positions().rowwise().minCoeff(),
                                          middle.positions().rowwise().maxCoeff());
            const bool bends = middle.deformed != other.deformed;
            for (Eigen::Index index = 0; index < (bends ? middle.positions().cols() : 8); ++index) {
                const Eigen::Vector3f corner = box.corner(static_cast<Eigen::AlignedBox3f::CornerType>(index % 8));
                bends ? follow(middle.positions().col(index), other.positions().col(index)) : follow(corner, corner);
            }
        }
    }
    return farthest;
}

} // namespace

Smearing::Smearing(Qt3DCore::QEntity* root, FrameGraph& graph)
    : m_graph(graph)
    , m_tileQuads{makeQuad(), makeQuad()}
{
    for (const char* name : {"band", "tileSide", "tileShift", "tileReach", "timeOffset", "part", "depthScale"}) {
        m_uniforms[name] = new QParameter(name, QVariant(), root);
    }
    const std::tuple<QString, Canvas, int> samplers[] = {
        {"sharp", Canvas::Sharp, 0},       {"toOpen", Canvas::Velocities, 0}, {"toClose", Canvas::Velocities, 1},
        {"openTiles", Canvas::Tiles, 0},   {"closeTiles", Canvas::Tiles, 1},  {"openGuides", Canvas::Guides, 0},
        {"closeGuides", Canvas::Guides, 1}};
    for (const auto& [name, canvas, index] : samplers) {
        m_uniforms[name] = new QParameter(name, graph.texture(canvas, index), root);
    }
    const auto addPass = [&](const QString& name, QGeometryRenderer* quad, const QString& vertex,
                             const QByteArray& defines) {
        auto* material = new QMaterial;
        material->setEffect(makeEffect(makeShader(vertex, name, defines, root), {}, root));
        std::ranges::for_each(std::as_const(m_uniforms), [&](QParameter* uniform) { material->addParameter(uniform); });
        Qt3DCore::QEntity* pass = m_passes[name] = new Qt3DCore::QEntity(root);
        pass->addComponent(material);
        pass->addComponent(quad);
        pass->setEnabled(false);
    };
    for (const char* name : {"tiles", "guides", "buffer"}) {
        addPass(name, makeQuad(), "whole", {});
    }
    addPass("smear", m_tileQuads[0], "tile", "#define MOVING\n");
    addPass("copy", m_tileQuads[1], "tile", {});
}

int Smearing::longestMove(QSize size)
{
    return longestReach * tileSide(size);
}

QImage Smearing::run(const QStringList& passes, Canvas canvas, QSize size, const QRect& pixels)
{
    const auto enable = [&](bool on) {
        std::ranges::for_each(passes, [&](const QString& pass) { m_passes[pass]->setEnabled(on); });
    };
    m_graph.configure(canvas, size);
    enable(true);
    const auto ending = qScopeGuard([&] { enable(false); });
    if (pixels.isEmpty()) {
        m_graph.draw();
        return {};
    }
    return m_graph.capture(pixels);
}

void Smearing::findGuides(const Picture& picture, const ShutterEnds& ends)
{
    const QSize size = picture.size();
    const int side = tileSide(size);
    const QSize tiles(size.width() / side + 2, size.height() / side + 2);
    // The tile grid shifts with the antialiasing jitter, so that tile edges average out too.
    const Eigen::Array2f shift = ((picture.jitter.array() + 0.5) * side).floor().cast<float>();
    m_uniforms["tileShift"]->setValue(QVector2D(shift.x(), shift.y()));
    m_uniforms["tileSide"]->setValue(side);
    m_uniforms["tileReach"]->setValue(
        static_cast<int>(std::min<double>(2.5 + 1.2 * farthestMove(picture, ends) / side, longestReach)));
    std::ranges::for_each(m_tileQuads,
                          [&](QGeometryRenderer* quads) { quads->setInstanceCount(tiles.width() * tiles.height()); });
    run({"tiles"}, Canvas::Tiles, tiles);
    run({"guides"}, Canvas::Guides, tiles, {0, 0, 1, 1}); // Reading a pixel waits for the work.
}

QImage Smearing::smear(QSize size, int firstRow, int rows, double timeOffset)
{
    m_uniforms["timeOffset"]->setValue(static_cast<float>(timeOffset));
    const int bottom = size.height() - firstRow - rows;
    m_uniforms["band"]->setValue(QVector2D(float(bottom), float(bottom + rows)));
    return run({"smear", "copy"}, Canvas::Plain, size, {0, bottom, size.width(), rows});
}

QImage Smearing::show(const Picture& picture, BufferPart part)
{
    const Camera& camera = picture.camera;
    Eigen::AlignedBox1d depths;
    for (const Surface& surface : picture.surfaces) {
        if (surface.mesh && surface.positions().cols() > 0) {
            const Eigen::RowVectorXd all =
                camera.forward().transpose() * (surface.worldPositions().colwise() - camera.toWorld.translation());
            depths.extend(Eigen::Matrix<double, 1, 1>(std::max(all.minCoeff(), camera.nearClip)));
            depths.extend(Eigen::Matrix<double, 1, 1>(std::max(all.maxCoeff(), camera.nearClip)));
        }
    }
    const double middle = depths.center().x();
    m_uniforms["part"]->setValue(static_cast<int>(part));
    m_uniforms["depthScale"]->setValue(QVector4D(float(middle),
                                                 float(std::max(depths.sizes().x() / 2, 1e-3 * std::abs(middle))),
                                                 float(camera.height / camera.size.y()), camera.orthographic ? 1 : 0));
    return run({"buffer"}, Canvas::Plain, picture.size(), {QPoint(), picture.size()});
}

} // namespace keyarc
