#include "widgets/viewport/blur/BlurReport.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"
#include "widgets/viewport/ViewOptions.h"

#include <ranges>

namespace keyarc {
namespace {

/// Whether the method blurs the spin along its arc, rather than along a chord.
bool follows(const Blur& blur, const Strobe& strobe, const Pose& pose)
{
    const double swept = strobe.turn * pose.scene.number(Property::ShutterAngle) / 360;
    const double longest = blur.method == BlurMethod::Decomposed ? 180 : 60; // Degrees in one straight piece.
    return blur.method == BlurMethod::Exact || swept / (blur.usesSnapshots() ? blur.segments : 2) < longest;
}

QString warningOf(const Strobe& strobe, const Pose& pose, const Blur& blur)
{
    const QString pace = formatNumber(std::abs(strobe.seeming), 0) + "°";
    const QString seems =
        std::abs(strobe.seeming) < 0.5 ? "stand still" : "turn " + pace + (strobe.seeming < 0 ? " backwards" : " only");
    const bool hidden = pose.scene.number(Property::ShutterAngle) >= strobe.hidingShutter();
    const QString cure = strobe.hidingShutter() <= 360
        ? QString(" A shutter of %1° hides that").arg(std::ceil(strobe.hidingShutter()))
        : QString(" No shutter is long enough to hide that");
    const QString hiding = follows(blur, strobe, pose)
        ? " This blur hides most of that"
        : " Exact blur hides most of that, but this method cannot follow it";
    return QString("“%1” strobes: it turns %2° a frame, and seems to %3.%4")
        .arg(pose.of(strobe.node).node->name.left(40), formatNumber(strobe.turn, 0), seems, hidden ? hiding : cure);
}

QString figureOf(const Blur& blur, const BlurError& error)
{
    const QString segments = blur.usesSnapshots()
        ? QString(blur.segments == 1 ? ", %1 segment" : ", %1 segments").arg(blur.segments)
        : QString();
    return QString("%1%2: worst error %3 px")
        .arg(blurMethodLabels[static_cast<int>(blur.method)], segments, formatNumber(error.pixels, 2));
}

} // namespace

BlurReport::BlurReport()
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        if (!m_pending) {
            m_pending.emplace(std::exchange(m_work, {}));
        }
        if (auto findings = m_pending->take()) {
            m_findings = *std::move(findings);
            m_pending.reset();
            emit changed();
        } else {
            m_timer.start(20);
        }
    });
}

void BlurReport::clear()
{
    m_timer.stop();
    m_work = {};
    m_pending.reset();
    m_findings = {};
}

void BlurReport::request(Shot shot, std::vector<Blur> blurs)
{
    clear();
    m_work = [shot = std::move(shot), blurs = std::move(blurs)](Progress& progress) {
        return find(shot, blurs, progress);
    };
    m_timer.start(100);
}

BlurReport::Findings BlurReport::find(const Shot& shot, const std::vector<Blur>& blurs, Progress& progress)
{
    const Pose pose = shot.evaluator->evaluate(shot.frame, &shot.changes);
    Findings findings{.strobes = strobesIn(shot), .size = shot.lens(pose).size};
    for (const Strobe& strobe : findings.strobes | std::views::take(3)) {
        findings.warnings << warningOf(strobe, pose, blurs.front());
    }
    if (shot.wanted.empty()) {
        return findings;
    }
    for (const Blur& blur : blurs) {
        findings.figures << figureOf(blur, findings.errors.emplace_back(errorOf(shot, blur, progress)));
    }
    const auto needed = [&](BlurMethod method) {
        const auto segments = segmentsNeeded(shot, {method, 1, blurs.front().decomposedCamera}, progress);
        return segments ? QString::number(*segments) : QString("over %1").arg(limits::blurSegments);
    };
    findings.figures << QString("Segments for ½ px at %1×%2: matrix %3, decomposed %4")
                            .arg(findings.size.x())
                            .arg(findings.size.y())
                            .arg(needed(BlurMethod::Matrix), needed(BlurMethod::Decomposed));
    return findings;
}

void BlurReport::paintStreaks(QPainter& painter, std::size_t blur, const Box2& frame) const
{
    if (blur >= m_findings.errors.size()) {
        return;
    }
    const auto inView = [&](const Vec2& pixel) {
        return toPoint(frame.min() + pixel.cwiseProduct(frame.sizes()).cwiseQuotient(m_findings.size));
    };
    const auto paintLine = [&](const std::vector<Vec2>& pixels, const QColor& color, Qt::PenStyle style) {
        QPolygonF line;
        std::ranges::transform(pixels, std::back_inserter(line), inView);
        for (const QPen& pen : {QPen(colors::faded(colors::well, 0.6), 3.5), QPen(color, 1.6, style)}) {
            painter.setPen(pen);
            painter.drawPolyline(line);
        }
    };
    const std::vector<Streak>& streaks = m_findings.errors[blur].streaks;
    for (const Streak& streak : streaks) {
        paintLine(streak.truth, truthColor, Qt::SolidLine);
        if (streak.error > 0) {
            paintLine(streak.blurred, methodColor, Qt::DashLine);
        }
    }
    if (!streaks.empty() && streaks.front().error >= unseenError) {
        const Streak& worst = streaks.front();
        const QLineF gap(inView(worst.truth[worst.worst]), inView(worst.blurred[worst.worst]));
        painter.setPen(QPen(colors::text, 1));
        painter.drawLine(gap);
        for (const auto& [end, color] : {std::pair(gap.p1(), truthColor), std::pair(gap.p2(), methodColor)}) {
            painter.setBrush(color);
            painter.drawEllipse(end, 3, 3);
        }
    }
}

} // namespace keyarc
