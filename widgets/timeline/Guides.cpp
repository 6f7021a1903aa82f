#include "widgets/timeline/Guides.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/Posing.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDrag.h"

#include <QLineEdit>
#include <ranges>

namespace keyarc {
namespace {

/// Drags a frame number stored in the clip, such as a marker's.
class FrameDrag : public EditDrag {
public:
    using Apply = std::function<void(Document&, int clip, double frame)>;

    FrameDrag(const Guides& guides, const QString& label, const Pointer& press, double frame, Apply apply)
        : EditDrag(guides.editor, label)
        , m_time(guides.time)
        , m_grip(frame - m_time.numberAt(press.position.x()))
        , m_apply(std::move(apply))
    {
    }

    void move(const Pointer& pointer) override
    {
        m_frame = std::clamp(editor().snapFrame(m_time.numberAt(pointer.position.x()) + m_grip), -limits::frame,
                             limits::frame);
        editor().preview([&](EditorState& state, const EditContext&) { m_apply(state.document, state.clip, m_frame); });
    }
    [[nodiscard]] QString hint() const override { return "Frame " + formatNumber(m_frame) + "   ·   Esc: cancel"; }

private:
    const Axis& m_time;
    double m_grip;
    double m_frame = 0;
    Apply m_apply;
};

class LaneDrag : public OperationDrag {
public:
    LaneDrag(const Guides& guides, QString id, const Pointer& press, Guides::ArgumentsFor arguments)
        : OperationDrag(guides.editor)
        , m_time(guides.time)
        , m_id(std::move(id))
        , m_press(press.position)
        , m_arguments(std::move(arguments))
    {
    }

    void move(const Pointer& pointer) override
    {
        const Vec2 moved = pointer.position - m_press;
        const double frames = moved.x() / m_time.scale;
        const Arguments arguments = m_arguments(editor().subFrames() ? frames : std::round(frames), moved.y());
        show(m_id, arguments);
        m_values.clear();
        for (const Parameter& parameter : operationCalled(m_id).parameters) {
            if (parameter.shown && arguments.contains(parameter.name)) {
                m_values += parameter.label + ' ' + formatNumber(arguments[parameter.name].toDouble(), 2)
                    + parameter.format.unit + "   ·   ";
            }
        }
    }

    [[nodiscard]] QString hint() const override { return m_values + "Esc: cancel"; }

private:
    const Axis& m_time;
    QString m_id;
    Vec2 m_press;
    Guides::ArgumentsFor m_arguments;
    QString m_values;
};

class CarryDrag : public EditDrag {
public:
    explicit CarryDrag(const Guides& guides)
        : EditDrag(guides.editor, "Carry pose")
        , m_time(guides.time)
        , m_from(guides.editor.frame())
    {
        immediate = true;
    }

    void move(const Pointer& pointer) override
    {
        const double to = editor().snapFrame(m_time.numberAt(pointer.position.x()));
        editor().setFrame(to);
        editor().preview([&](EditorState& state, const EditContext& context) {
            if (editor().frame() != m_from) {
                carryPose(state.document, context, state.selection.nodes, editor().frame());
            }
        });
    }

    void cancel() override
    {
        EditDrag::cancel();
        editor().setFrame(m_from);
    }

    [[nodiscard]] QString hint() const override
    {
        return QString("Release to key the pose of frame %1 here   ·   Esc: cancel").arg(formatNumber(m_from));
    }

private:
    const Axis& m_time;
    double m_from;
};

/// An event is told from a plain marker by a diamond.
QString captionOf(const TimeMarker& marker)
{
    return (marker.payload ? "◆ " : "") + marker.name.left(60);
}

QRectF flagOf(const Guides& guides, double frame, const TimeMarker& marker)
{
    const int width = std::min(guides.view.fontMetrics().horizontalAdvance(captionOf(marker)), 160);
    return {std::floor(toPoint({guides.time.pixelOf(frame), 0}).x()),
            double(guides.view.height() - Guides::markerHeight), width + 10.0, Guides::markerHeight - 1.0};
}

} // namespace

void Guides::paintMarkers(QPainter& painter) const
{
    for (const auto& [frame, marker] : editor.clip().markers) {
        if (const QRectF flag = flagOf(*this, frame, marker); flag.intersects(view.rect())) {
            painter.fillRect(QRectF(flag.left(), 0, 1, view.height()), colors::faded(colors::marker, 0.45));
            painter.fillRect(flag, colors::marker.darker(290));
            painter.fillRect(QRectF(flag.topLeft(), QSizeF(2, flag.height())), colors::marker);
            painter.setPen(colors::marker.lighter(120));
            painter.drawText(flag.adjusted(6, 0, 0, 0), Qt::AlignVCenter | Qt::TextSingleLine,
                             view.fontMetrics().elidedText(captionOf(marker), Qt::ElideRight, 162));
        }
    }
}

void Guides::paintPreview(QPainter& painter, int rulerHeight) const
{
    if (const auto& preview = editor.clip().preview) {
        const QRectF band(toPoint({time.pixelOf(preview->start), 0}),
                          toPoint({time.pixelOf(preview->end), rulerHeight}));
        painter.fillRect(band.intersected(view.rect()), colors::faded(colors::animated, 0.18));
        for (const double x : {band.left() - 4, band.right() + 1}) {
            painter.fillRect(QRectF(std::floor(x), 0, 4, rulerHeight), colors::animated);
        }
    }
}

QRectF Guides::blockOf(const FrameRange& frames, const QRect& lane) const
{
    const auto edgeOf = [&](double frame) {
        return std::clamp(std::floor(time.pixelOf(frame)), -20.0, view.width() + 20.0);
    };
    return {edgeOf(frames.start), double(lane.top()), std::max(edgeOf(frames.end) - edgeOf(frames.start), 6.0),
            lane.height() - 1.0};
}

void Guides::paintWaveform(QPainter& painter, const Voice& voice, const QRect& lane, double opacity) const
{
    const double fps = editor.document().fps;
    const QRect block = blockOf(voice.range(fps), lane).toRect();
    const auto secondsAt = [&](int column) { return (time.numberAt(column) - voice.strip.start) / fps; };
    const QColor color = colors::faded(voice.strip.muted ? colors::dimText : colors::sound, opacity);
    for (int column = block.left(); column <= block.right(); ++column) {
        const double peak = std::min(voice.peakBetween(secondsAt(column), secondsAt(column + 1)), 1.0);
        const int half = static_cast<int>(peak * (lane.height() - 2) / 2);
        painter.fillRect(column, block.center().y() - half, 1, 2 * half + 1, color);
    }
}

std::optional<double> Guides::markerAt(const Vec2& pixel) const
{
    for (const auto& [frame, marker] : std::views::reverse(editor.clip().markers)) {
        if (flagOf(*this, frame, marker).adjusted(-3, 0, 0, 1).contains(toPoint(pixel))) {
            return frame;
        }
    }
    return {};
}

std::unique_ptr<Drag> Guides::dragAt(const Pointer& press, int rulerHeight) const
{
    std::unique_ptr<Drag> drag;
    double frame = 0;
    const auto& preview = editor.clip().preview;
    const auto isOn = [&](double x) {
        return press.position.y() < rulerHeight && std::abs(press.position.x() - x) <= 4;
    };
    if (const auto marker = markerAt(press.position)) {
        frame = *marker;
        drag = frameDrag("Move marker", press, frame, [frame](Document& document, int clip, double to) {
            moveMarker(document.clips[clip].edit(), frame, to);
        });
    } else if (preview && (isOn(time.pixelOf(preview->start) - 2) || isOn(time.pixelOf(preview->end) + 3))) {
        const bool first = isOn(time.pixelOf(preview->start) - 2);
        frame = first ? preview->start : preview->end;
        const double other = first ? preview->end : preview->start;
        drag = frameDrag("Set preview range", press, frame, [other](Document& document, int clip, double to) {
            document.clips[clip].edit().preview = {std::min(to, other), std::max(to, other)};
        });
    }
    if (drag) {
        drag->click = [&owner = editor, frame] { owner.setFrame(frame); };
    }
    return drag;
}

std::unique_ptr<Drag> Guides::frameDrag(const QString& label, const Pointer& press, double frame,
                                        const std::function<void(Document&, int clip, double frame)>& apply) const
{
    return std::make_unique<FrameDrag>(*this, label, press, frame, apply);
}

std::unique_ptr<Drag> Guides::operationDrag(const QString& id, const Pointer& press,
                                            const ArgumentsFor& arguments) const
{
    auto drag = std::make_unique<LaneDrag>(*this, id, press, arguments);
    drag->click = [&owner = editor, frame = editor.snapFrame(time.numberAt(press.position.x()))] {
        owner.setFrame(frame);
    };
    return drag;
}

std::unique_ptr<Drag> Guides::carryDrag() const
{
    return std::make_unique<CarryDrag>(*this);
}

void renameMarker(QWidget& parent, SceneEditor& editor, double frame)
{
    const QString name = askName(parent, "Rename Marker", editor.clip().markers.at(frame).name);
    if (!name.isEmpty()) {
        editor.edit("Rename marker", [&](EditorState& state, const EditContext&) {
            state.document.clips[state.clip].edit().markers[frame].name = name;
        });
    }
}

} // namespace keyarc
