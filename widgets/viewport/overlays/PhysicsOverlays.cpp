#include "widgets/viewport/overlays/PhysicsOverlays.h"

#include "core/base/Numbers.h"
#include "core/edit/physics/FlightEdits.h"
#include "core/eval/Excerpt.h"
#include "core/eval/physics/SpringSet.h"
#include "core/geometry/Polygon.h"
#include "core/view/Trail.h"
#include "widgets/controls/Colors.h"
#include "widgets/viewport/overlays/Overlays.h"
#include "widgets/viewport/tools/ApexDrag.h"

namespace keyarc::overlays {
namespace {

/// A line through the points, with a dot on every `stride`th.
void paintDotted(QPainter& painter, const Camera& camera, std::span<const Vec3> points, const QColor& color,
                 std::size_t stride)
{
    for (const QPen& pen : {QPen(colors::faded(colors::rim, 0.5), 3.2), QPen(color, 1.4)}) {
        for (std::size_t index = 1; index < points.size(); ++index) {
            paintLink(painter, camera, points[index - 1], points[index], pen);
        }
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    for (std::size_t index = 0; index < points.size(); index += stride) {
        if (const auto pixel = camera.project(points[index])) {
            painter.drawEllipse(toPoint(*pixel), 2, 2);
        }
    }
}

void paintApex(QPainter& painter, const Vec2& pixel, const QString& label, bool lit)
{
    const QPointF at = toPoint(pixel);
    painter.setPen(QPen(colors::rim, 1.2));
    painter.setBrush(lit ? colors::active : colors::flight);
    for (const double side : {-1, 1}) {
        painter.drawPolygon(QPolygonF{{-7, 2 * side}, {7, 2 * side}, {0, 10 * side}}.translated(at));
    }
    if (lit) {
        paintCaption(painter, QRectF(at.x() - 150, at.y() - 36, 300, 20), Qt::AlignHCenter | Qt::AlignTop, label,
                     colors::flight);
    }
}

void paintCentreOfMass(QPainter& painter, const Vec2& pixel)
{
    const QRectF disc(toPoint(pixel - Vec2(7, 7)), QSizeF(14, 14));
    painter.setPen(QPen(colors::rim, 1.2));
    for (int quarter = 0; quarter < 4; ++quarter) {
        painter.setBrush(quarter % 2 == 0 ? colors::keyed : colors::well);
        painter.drawPie(disc, quarter * 90 * 16, 90 * 16);
    }
}

void paintSupport(QPainter& painter, const Camera& camera, const Balance& balance, double depth)
{
    const QColor color =
        balance.support.empty() ? colors::dimText : (balance.balanced ? colors::animated : colors::changed);
    QPolygonF outline;
    for (const Vec2& corner : balance.support) {
        if (const auto pixel = camera.project({corner.x(), balance.level, corner.y() + depth})) {
            outline << toPoint(*pixel);
        }
    }
    painter.setPen(QPen(color, 2.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.setBrush(colors::faded(color, 0.25));
    painter.drawPolygon(outline);
    const Vec3 below(balance.centre.x(), balance.level, balance.centre.z());
    paintLink(painter, camera, balance.centre, below, QPen(color, 1.2, Qt::DashLine));
    if (const auto pixel = camera.project(below)) {
        painter.setPen(QPen(colors::rim, 1));
        painter.setBrush(color);
        painter.drawEllipse(toPoint(*pixel), 3.5, 3.5);
    }
}

} // namespace

void paintFlights(QPainter& painter, const SceneEditor& editor, const Camera& camera, int hovered)
{
    for (const ShownFlight& shown : shownFlights(editor)) {
        const Flight& flight = shown.path->flight();
        const int frames = static_cast<int>(std::clamp(std::round(flight.duration()), 1.0, 300.0));
        const int stride = frames < 60 ? 3 : 1;
        std::vector<Vec3> points(frames * stride + 1);
        for (int index = 0; index < std::ssize(points); ++index) {
            points[index] = shown.path->centreAt(std::lerp(flight.start, flight.end, double(index) / (frames * stride)))
                + shown.shift;
        }
        paintDotted(painter, camera, points, colors::flight, stride);
        if (const auto apex = camera.project(shown.apex())) {
            const QString gravity = flight.gravity == 1 ? QString() : "  ·  " + formatNumber(flight.gravity, 2) + " g";
            paintApex(painter, *apex,
                      QString("%1 m  ·  %2 frames")
                              .arg(formatNumber(riseOf(*shown.path) * editor.document().unit(), 2),
                                   formatNumber(flight.duration(), 1))
                          + gravity,
                      shown.index == hovered || shown.index == editor.selection().flight);
        }
    }
}

void paintColliders(QPainter& painter, const SceneEditor& editor, const Camera& camera)
{
    const Pose& pose = editor.pose();
    const bool all = std::ranges::any_of(editor.selection().nodes,
                                         [&](NodeId id) { return pose.of(id).values.flag(Property::SpringCollides); });
    painter.setPen(QPen(colors::faded(colors::sound, 0.8), 1));
    painter.setBrush(colors::faded(colors::sound, 0.07));
    for (const NodePose& node : pose.nodes) {
        if (!node.values.flag(Property::ColliderRadius) || !(all || editor.selection().contains(node.node->id))) {
            continue;
        }
        // Its outline on screen is the hull of the discs of its two ends.
        const Capsule capsule = colliderOf(node);
        std::vector<Vec2> rim;
        for (const Vec3& end : {capsule.start, capsule.end}) {
            const auto centre = camera.project(end);
            for (int step = 0; centre && step < 32; ++step) {
                rim.emplace_back(*centre
                                 + Eigen::Rotation2Dd(toRadians(step * 360.0 / 32))
                                     * Vec2(capsule.radius / camera.unitsPerPixel(end), 0));
            }
        }
        QPolygonF outline;
        std::ranges::for_each(convexHull(rim), [&](const Vec2& corner) { outline << toPoint(corner); });
        painter.drawPolygon(outline);
    }
}

void WeightPainter::trace(const SceneEditor& editor)
{
    const FrameRange range = trailRange(editor.clip(), editor.frame());
    if (std::exchange(m_range, range) == range && m_traced.lock() == editor.sharedEvaluator()) {
        return;
    }
    m_traced = editor.sharedEvaluator();
    std::vector<double> frames(static_cast<std::size_t>(range.end - range.start) + 1);
    std::iota(frames.begin(), frames.end(), range.start);
    m_trail.resize(frames.size());
    std::vector<NodeId> nodes;
    std::ranges::transform(m_scales->body().masses, std::back_inserter(nodes), &Mass::node);
    Evaluator(excerpt(editor.document(), editor.clipIndex(), nodes, Secondary::Flights), 0, Secondary::Flights)
        .evaluateEach(frames, [&](std::size_t index, const Pose& pose) {
            m_trail[index] = centreOfMass(pose, m_scales->body());
        });
}

QString WeightPainter::paint(QPainter& painter, const SceneEditor& editor, const Camera& camera)
{
    // Weighing a mesh takes too long for each step of a drag, and no drag removes a node.
    if (!editor.inGesture() || !m_scales || m_scales->body().source.size() != editor.document().nodes.size()) {
        m_scales = shownScales(editor.document(), m_scales);
    }
    if (!m_scales) {
        return {};
    }
    if (!editor.isResting()) {
        trace(editor);
        paintDotted(painter, camera, m_trail, colors::faded(colors::keyed, 0.85), 1);
    }
    const Balance balance = m_scales->balanceOf(editor.pose());
    paintSupport(painter, camera, balance, editor.isFlat() ? balance.centre.z() : 0);
    if (const auto pixel = camera.project(balance.centre)) {
        paintCentreOfMass(painter, *pixel);
    }
    const double kilograms = m_scales->body().kilograms();
    return QString("%1   ·   %2   ·   %3")
        .arg(painter.fontMetrics().elidedText(editor.document().node(m_scales->top()).name, Qt::ElideRight, 160),
             kilograms < 1e4 ? formatNumber(kilograms, 1) + " kg" : formatNumber(kilograms / 1000, 0) + " tonnes",
             balance.support.empty() ? "In the air" : (balance.balanced ? "Balanced" : "Off balance"));
}

} // namespace keyarc::overlays
