#include "widgets/viewport/overlays/RouteOverlays.h"

#include "core/base/Numbers.h"
#include "core/eval/Looping.h"
#include "core/eval/art/Figures.h"
#include "core/eval/routes/PathShape.h"
#include "widgets/controls/Colors.h"
#include "widgets/render/Picture.h"
#include "widgets/viewport/overlays/Overlays.h"

#include <limits>
#include <ranges>
#include <utility>

namespace keyarc::overlays {
namespace {

void paintLine(QPainter& painter, const Camera& camera, const Vec3& from, const Vec3& to)
{
    if (const auto line = camera.project(from, to)) {
        painter.drawLine(toPoint((*line)[0]), toPoint((*line)[1]));
    }
}

void paintHandle(QPainter& painter, const Camera& camera, const Vec3& from, const Vec3& tip, bool filled,
                 Qt::PenStyle style = Qt::SolidLine)
{
    painter.setPen(QPen(colors::active, 1, style));
    paintLine(painter, camera, from, tip);
    if (const auto pixel = camera.project(tip)) {
        painter.setPen(QPen(colors::active, 1.2));
        painter.setBrush(filled ? colors::active : colors::well);
        painter.drawEllipse(toPoint(*pixel), 3.5, 3.5);
    }
}

void paintArc(QPainter& painter, const Camera& camera, const Trails::Shown& shown, const Affine& toWorld)
{
    const auto& dots = shown.trail.dots;
    const auto speedTo = [&](std::size_t index) {
        return (dots[index].point - dots[index - 1].point).norm()
            / (dots[index].grip.frame - dots[index - 1].grip.frame);
    };
    double slowest = std::numeric_limits<double>::infinity();
    double fastest = 1e-12;
    for (std::size_t index = 1; index < dots.size(); ++index) {
        slowest = std::min(slowest, speedTo(index));
        fastest = std::max(fastest, speedTo(index));
    }
    for (std::size_t index = 1; index < dots.size(); ++index) {
        // A constant speed gets the middle colour.
        const auto share = static_cast<float>(0.5 + (speedTo(index) - (slowest + fastest) / 2) / fastest);
        painter.setPen(QPen(QColor::fromHsvF(0.57F + 0.42F * share, 0.62F, 1), 1.8));
        Vec3 from = toWorld * dots[index - 1].point;
        const Vec3 end = toWorld * dots[index].point;
        // Between dots that are far apart, the line is subdivided to follow the true motion.
        const int steps = static_cast<int>(
            std::clamp((end - from).norm() / camera.unitsPerPixel(end) / 14, 1.0, dots.size() < 150 ? 6.0 : 1.0));
        for (int step = 1; step <= steps; ++step) {
            const Vec3 to = step == steps ? end
                                          : toWorld
                    * shown.tracer.pointAt(
                        std::lerp(dots[index - 1].grip.frame, dots[index].grip.frame, double(step) / steps));
            paintLine(painter, camera, std::exchange(from, to), to);
        }
    }
}

void paintDots(QPainter& painter, const SceneEditor& editor, const Camera& camera, const Trails::Shown& shown,
               const Affine& toWorld)
{
    const Trail& trail = shown.trail;
    const ChannelId timing{{trail.node, Property::Progress}};
    const KeyList progress = editor.clip().channel(timing) ? playedCurve(editor.clip(), timing).keys : KeyList();
    // Where most frames are keys, a key is no landmark, and is drawn as small as a dot.
    const auto isAmongKeys = [&](std::ptrdiff_t index) {
        constexpr std::ptrdiff_t window = 13;
        const std::ptrdiff_t first = std::min(index - window / 2, std::ssize(trail.dots) - window);
        return std::ssize(trail.dots) >= window
            && 2
                * std::ranges::count_if(std::span(trail.dots).subspan(std::max<std::ptrdiff_t>(first, 0), window),
                                        [](const Trail::Mark& dot) { return dot.grip.isKey; })
            > window + 1;
    };
    for (const bool landmarks : {false, true}) {
        Vec2 last = Vec2::Constant(1e9);
        for (std::ptrdiff_t number = 0; const auto& [grip, point] : trail.dots) {
            const bool dense = grip.isKey && isAmongKeys(number);
            ++number;
            const bool selected = grip.isKey && std::ranges::binary_search(shown.selected, grip.frame);
            const bool few = selected && shown.selected.size() <= 3;
            const auto pixel = camera.project(toWorld * point);
            if (!pixel || (grip.isKey && (!dense || few)) != landmarks) {
                continue;
            }
            const QPointF at = toPoint(*pixel);
            constexpr double radius = 6;
            // Crowded dots shrink, so that the line's colour still shows.
            const double dot = std::clamp((*pixel - std::exchange(last, *pixel)).norm() / 3, 0.6, 2.6);
            painter.setPen(landmarks || dot > 2 ? QPen(selected ? Qt::white : colors::rim, 1) : QPen(Qt::NoPen));
            painter.setBrush(selected ? colors::selected : grip.isKey ? colors::keyed : colors::text);
            landmarks ? painter.drawConvexPolygon(QPolygonF({at + QPointF(radius, 0), at + QPointF(0, radius),
                                                             at - QPointF(radius, 0), at - QPointF(0, radius)}))
                      : painter.drawEllipse(at, dot, dot);
            if (const auto index = progress.empty() ? std::nullopt : progress.indexAt(grip.frame);
                index && progress.style(*index).anchor) {
                painter.setPen(QPen(colors::text, 1.2));
                painter.setBrush(Qt::NoBrush);
                painter.drawEllipse(at, 8, 8);
            }
        }
    }
}

} // namespace

void paintTrails(QPainter& painter, const SceneEditor& editor, const Camera& camera, const Trails& trails,
                 const std::optional<Trails::Hit>& hovered, NodeId eye)
{
    for (const Trails::Shown& shown : trails.shown()) {
        if (shown.trail.node == eye) {
            continue;
        }
        const Affine toWorld = trailToWorld(editor.pose(), shown.trail.node, shown.space);
        paintArc(painter, camera, shown, toWorld);
        for (const auto& [grip, tip] : shown.handles) {
            paintHandle(painter, camera, toWorld * shown.tracer.pointAt(grip.frame), toWorld * tip, true);
        }
        paintDots(painter, editor, camera, shown, toWorld);
    }
    if (const auto pixel = hovered ? trails.pixelOf(*hovered, camera) : std::nullopt) {
        painter.setPen(QPen(Qt::white, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(toPoint(*pixel), 7, 7);
        painter.drawText(toPoint(*pixel + Vec2(10, -8)), formatNumber(hovered->grip.frame, 2));
    }
}

void paintPathPoints(QPainter& painter, const Camera& camera, const NodePose& path, std::span<const int> selected)
{
    const bool polygon = path.values.flag(Property::OutlineBasis);
    painter.setPen(QPen(colors::faded(colors::animated, 0.7), 1));
    for (const Cubic& side : polygon ? pathCubics(path.values, path.world.linear()) : std::vector<Cubic>()) {
        paintLine(painter, camera, path.origin() + side.at(0), path.origin() + side.at(1));
    }
    // A trim may hide the outline, and a deformer move it from its points, so the curve itself is drawn too.
    if (path.node->type == NodeType::Outline) {
        for (const Subpath& subpath : figureOf(*path.node, path.values)) {
            const std::vector<Vec2> curve = flattened(subpath, 16);
            const auto at = [&](std::size_t index) {
                return Vec3(path.world * (Vec3() << curve[index % curve.size()], 0).finished());
            };
            for (std::size_t index = subpath.closed ? 0 : 1; index < curve.size(); ++index) {
                paintLine(painter, camera, at(index + curve.size() - 1), at(index));
            }
        }
    }
    for (int index = 0; const PathPoint& point : pathPoints(path.values)) {
        const bool chosen = std::ranges::binary_search(selected, index);
        for (const Side side : {Side::In, Side::Out}) {
            if (chosen && !polygon) {
                paintHandle(painter, camera, path.world * point.place, path.world * (point.place + point.handle(side)),
                            point.kind != PointKind::Computed,
                            point.kind == PointKind::Broken ? Qt::DashLine : Qt::SolidLine);
            }
        }
        if (const auto pixel = camera.project(path.world * point.place)) {
            const double half = chosen ? 4.5 : 3.5;
            painter.setPen(QPen(chosen ? Qt::white : colors::rim, 1));
            painter.setBrush(chosen ? colors::selected : colors::animated);
            painter.drawRect(QRectF(toPoint(pixel->array() - half), QSizeF(2 * half, 2 * half)));
            if (index == 0) {
                paintCaption(painter, {toPoint(*pixel + Vec2(14, 8)), QSizeF(80, 20)}, Qt::AlignLeft | Qt::AlignTop,
                             "start", colors::animated);
            }
        }
        ++index;
    }
}

void paintRouteFrames(QPainter& painter, const Camera& camera, const PathState& pathState, bool frames)
{
    constexpr int count = 40;
    const Route& route = *pathState.route;
    for (int step = 0; frames && step <= count; ++step) {
        const double distance = route.length() * step / count;
        const Vec3 point = pathState.routeToWorld * route.pointAt(distance);
        const Vec3 up = pathState.frames->upAt(distance);
        const auto paintAxis = [&](int tint, const Vec3& direction, double pixels) {
            painter.setPen(QPen(colors::fromSrgb(axisTints[tint]), 1.2));
            paintLine(painter, camera, point,
                      point
                          + (pathState.routeToWorld.linear() * direction).normalized() * pixels
                              * camera.unitsPerPixel(point));
        };
        paintAxis(0, route.tangentAt(distance).cross(up), 12);
        paintAxis(1, up, 24);
    }
    painter.setPen(QPen(colors::recording, 2));
    for (const double distance : pathState.frames->flips() | std::views::take(50)) {
        if (const auto pixel = camera.project(pathState.routeToWorld * route.pointAt(distance))) {
            painter.drawLine(toPoint(*pixel - Vec2(6, 6)), toPoint(*pixel + Vec2(6, 6)));
            painter.drawLine(toPoint(*pixel - Vec2(6, -6)), toPoint(*pixel + Vec2(6, -6)));
            painter.drawText(toPoint(*pixel + Vec2(10, 4)), "flips");
        }
    }
}

} // namespace keyarc::overlays
