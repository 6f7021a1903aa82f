#include "widgets/viewport/overlays/DeformOverlays.h"

#include "core/deform/Sculpting.h"
#include "core/eval/surface/PosedGrid.h"
#include "core/eval/surface/Surface.h"
#include "widgets/controls/Colors.h"

#include <numeric>

namespace keyarc::overlays {
namespace {

constexpr int crowd = 1000; // Points.

void paintGridLines(QPainter& painter, const Camera& camera, const ControlGrid& grid, const Eigen::Matrix3Xd& points)
{
    std::array<QList<QLineF>, 2> lines; // Plain ones, and those between regions.
    for (int index = 0; index < grid.size(); ++index) {
        for (int axis = 0; axis < 3; ++axis) {
            const bool last = grid.placeOf(index)[axis] + 1 == grid.counts[axis];
            if (const auto line = last || isBuried(grid, index) || isBuried(grid, index + grid.stride(axis))
                    ? std::nullopt
                    : camera.project(points.col(index), points.col(index + grid.stride(axis)))) {
                lines[int(grid.isJoin(index, (axis + 1) % 3) || grid.isJoin(index, (axis + 2) % 3))]
                    << QLineF(toPoint((*line)[0]), toPoint((*line)[1]));
            }
        }
    }
    // A dark edge shows on a pale surface.
    painter.setPen(QPen(colors::faded(colors::rim, 0.4), 2.6));
    painter.drawLines(painter.testRenderHint(QPainter::Antialiasing) ? lines[0] + lines[1] : QList<QLineF>());
    painter.setPen(QPen(colors::faded(colors::cage, grid.size() > crowd ? 0.3 : 0.85), 1));
    painter.drawLines(lines[0]);
    painter.setPen(QPen(colors::cage.lighter(125), 2));
    painter.drawLines(lines[1]);
}

} // namespace

bool isBuried(const ControlGrid& grid, int index)
{
    const Counts place = grid.placeOf(index);
    return grid.size() > crowd && (place > 0).all() && (place < grid.counts - 1).all();
}

void paintControlGrid(QPainter& painter, const Camera& camera, const NodePose& node, std::span<const int> selected)
{
    const Eigen::Matrix3Xd points = controlPoints(node);
    const bool crowded = points.cols() > crowd;
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, !crowded);
    const ControlGrid grid = controlGridOf(*node.node);
    paintGridLines(painter, camera, grid, points);

    // Drawn back to front, with far points dimmer and smaller, so that the layers of a 3D grid can be told apart.
    const Eigen::RowVectorXd depths = camera.forward().transpose() * points;
    const double nearest = depths.minCoeff();
    const double range = depths.maxCoeff() - nearest + 1e-3 * (points.colwise() - points.col(0)).norm() + 1e-30;
    std::vector<int> order(points.cols());
    std::iota(order.begin(), order.end(), 0);
    const auto isChosen = [&](int index) { return std::ranges::binary_search(selected, index); };
    std::ranges::sort(order, {}, [&](int index) { return std::pair(isChosen(index), -depths[index]); });
    for (const int index : order) {
        if (const auto pixel =
                isBuried(grid, index) && !isChosen(index) ? std::nullopt : camera.project(points.col(index))) {
            const double far = (depths[index] - nearest) / range;
            const double half = (isChosen(index) ? 4.5 : 3.8 - far) * (crowded ? 0.4 : 1);
            painter.setPen(crowded ? QPen(Qt::NoPen) : QPen(isChosen(index) ? Qt::white : colors::rim, 1));
            painter.setBrush(isChosen(index) ? colors::selected
                                             : colors::cage.darker(100 + static_cast<int>(60 * far)));
            painter.drawRect(QRectF(toPoint(pixel->array() - half), QSizeF(2 * half, 2 * half)));
        }
    }
    painter.restore();
}

void VertexPainter::paint(QPainter& painter, const Camera& camera, const SceneEditor& editor, double radius)
{
    const Selection& selection = editor.selection();
    const NodePose& node = editor.pose().of(selection.active());
    const Surface surface = surfaceOf(editor.pose(), node);
    const Eigen::Matrix3Xd points = surface.worldPositions();
    if (const std::tuple source(editor.gestureStart() ? editor.gestureStart()->document.node(node.node->id).mesh
                                                      : surface.mesh,
                                selection.points, radius);
        source != m_source || std::ssize(m_weights) != points.cols()) {
        m_source = source;
        m_weights = softWeights(Welded(*surface.mesh), points, selection.points, radius);
    }
    constexpr int shades = 8;
    std::array<QPolygonF, shades + 2> dots; // Unaffected vertices, then each shade of falloff, then selected ones.
    const bool oneSided = surface.normals().size() > 0 && !infoOf(node.node->type).flat;
    const Mat3 normalsToWorld = surface.toWorld.linear().inverse().transpose();
    for (int vertex = 0; vertex < points.cols(); ++vertex) {
        const bool chosen = std::ranges::binary_search(selection.points, vertex);
        const bool away = oneSided
            && (normalsToWorld * surface.normals().col(vertex).cast<double>())
                    .dot(camera.directionTo(points.col(vertex)))
                > 0;
        if (const auto pixel = away && !chosen ? std::nullopt : camera.project(points.col(vertex))) {
            dots[chosen ? shades + 1 : static_cast<int>(std::ceil(shades * m_weights[vertex]))] << toPoint(*pixel);
        }
    }
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing, false);
    const double size = points.cols() < 1500 ? 3 : 2;
    if (points.cols() < 1500) {
        painter.setPen(QPen(colors::text, size + 2)); // A pale rim shows on a dark surface.
        painter.drawPoints(dots[0]);
    }
    for (int shade = 0; shade < std::ssize(dots); ++shade) {
        const QColor warm = QColor::fromHsvF(0.62F - 0.55F * static_cast<float>(shade) / shades / 1.125F, 0.85F, 1);
        painter.setPen(shade == 0 ? QPen(colors::faded(colors::rim, 0.7), points.cols() < 1500 ? size : 1)
                                  : QPen(shade > shades ? colors::selected : warm, shade > shades ? size + 3 : size));
        painter.drawPoints(dots[shade]);
    }
    painter.restore();
}

} // namespace keyarc::overlays
