#include "widgets/timeline/ShutterGauge.h"

#include "core/base/Numbers.h"
#include "core/eval/Shutter.h"
#include "widgets/controls/Colors.h"

#include <QPainter>

namespace keyarc {
namespace {

constexpr int scaleWidth = 64;
constexpr int margin = 5;

} // namespace

ShutterGauge::ShutterGauge(const SceneEditor& editor)
{
    setAccessibleName("Shutter");
    setFixedSize(fontMetrics().horizontalAdvance("Shutter") + scaleWidth + 4 * margin, 18);
    connect(&editor, &SceneEditor::poseChanged, this, [this, &editor] { refresh(editor.pose().scene); });
}

void ShutterGauge::refresh(const PropertyValues& scene)
{
    if (const FrameRange open = shutterOf(scene, 0); std::exchange(m_open, open) != open || toolTip().isEmpty()) {
        setToolTip(QString("The shutter is open from %1 to %2 frames after the playhead; each tick is a frame. Motion "
                           "Blur’s bar sets it")
                       .arg(formatNumber(open.start, 2), formatNumber(open.end, 2)));
        update();
    }
}

void ShutterGauge::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    painter.setPen(colors::dimText);
    painter.drawText(rect().adjusted(margin, 0, 0, 0), Qt::AlignVCenter, "Shutter");
    const QRectF scale(width() - scaleWidth - margin, 3, scaleWidth, height() - 6);
    const int reach = static_cast<int>(std::ceil(std::max({1.0, -m_open.start, m_open.end})));
    const auto pixelOf = [&](double frame) { return scale.center().x() + frame / reach * scaleWidth / 2; };
    painter.fillRect(scale, colors::well);
    const QRectF open(QPointF(pixelOf(m_open.start), scale.top()), QPointF(pixelOf(m_open.end), scale.bottom()));
    painter.fillRect(open, colors::faded(colors::text, 0.16));
    painter.fillRect(open.adjusted(0, open.height() - 2, 0, 0), colors::text);
    for (int frame = -reach; frame <= reach; ++frame) {
        painter.fillRect(QRectF(pixelOf(frame), 1, 1, height() - 2), frame == 0 ? colors::accent : colors::dimText);
    }
}

} // namespace keyarc
