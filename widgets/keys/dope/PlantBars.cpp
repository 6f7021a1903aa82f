#include "widgets/keys/dope/PlantBars.h"

#include "core/base/Numbers.h"
#include "core/edit/rig/Planting.h"
#include "widgets/controls/Colors.h"

#include <QPainter>

namespace keyarc {
namespace {

/// The draggable parts of a bar. The first four are in order from left to right.
enum Grip { EaseIn, Start, End, EaseOut, Whole };

struct Bar {
    int plant;
    bool repeat;
    std::array<double, 4> edges; ///< Pixels, by Grip.
};

std::vector<Bar> barsOf(const TimeView& view, NodeId foot)
{
    const Clip& clip = view.editor().clip();
    std::vector<Bar> bars;
    for (int index = 0; index < std::ssize(clip.plants); ++index) {
        const Plant& plant = clip.plants[index];
        const int repeats = clip.period() > 0 ? 2 : 0;
        for (int round = -repeats; round <= repeats && plant.node == foot; ++round) {
            const auto pixelOf = [&](double frame) {
                return toPoint({view.timeAxis().pixelOf(frame + round * clip.period()), 0}).x();
            };
            bars.push_back({index,
                            round != 0,
                            {pixelOf(plant.start - plant.easeIn), pixelOf(plant.start), pixelOf(plant.end),
                             pixelOf(plant.end + plant.easeOut)}});
        }
    }
    return bars;
}

class PlantDrag : public EditDrag {
public:
    PlantDrag(const TimeView& view, const Pointer& press, int index, Grip grip)
        : EditDrag(view.editor(), "Move plant")
        , m_time(view.timeAxis())
        , m_press(m_time.numberAt(press.position.x()))
        , m_index(index)
        , m_grip(grip)
        , m_old(view.editor().clip().plants[index])
    {
    }

    void move(const Pointer& pointer) override
    {
        const double shift = editor().snapFrame(m_time.numberAt(pointer.position.x()) - m_press);
        m_now = m_old;
        switch (m_grip) {
        case EaseIn: m_now.easeIn = std::max(m_old.easeIn - shift, 0.0); break;
        case Start: m_now.start = std::min(m_old.start + shift, m_old.end); break;
        case End: m_now.end = std::max(m_old.end + shift, m_old.start); break;
        case EaseOut: m_now.easeOut = std::max(m_old.easeOut + shift, 0.0); break;
        case Whole: m_now.start += shift; m_now.end += shift;
        }
        editor().preview([&](EditorState& state, const EditContext&) {
            retimePlant(state.document, state.clip, m_index, m_now);
            state.selection.keys.clear();
            state.selection.plant = m_index;
        });
    }

    [[nodiscard]] QString hint() const override
    {
        return QString("Planted from %1 to %2, easing over %3 and %4 frames   ·   Esc: cancel")
            .arg(formatNumber(m_now.start), formatNumber(m_now.end), formatNumber(m_now.easeIn),
                 formatNumber(m_now.easeOut));
    }

private:
    const Axis& m_time;
    double m_press;
    int m_index;
    Grip m_grip;
    Plant m_old;
    Plant m_now = m_old;
};

} // namespace

void PlantBars::paint(QPainter& painter) const
{
    const double top = row.top + 3.5;
    const double bottom = row.top + row.height - 4.5;
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Bar& bar : barsOf(view, row.foot)) {
        const auto& x = bar.edges;
        const QColor color = colors::faded(
            bar.plant == view.editor().selection().plant ? colors::selected : colors::plant, bar.repeat ? 0.55 : 1);
        painter.setPen(QPen(color, 1));
        painter.setBrush(colors::faded(color, 0.2));
        painter.drawPolygon(QPolygonF{{x[EaseIn], bottom}, {x[Start], top}, {x[End], top}, {x[EaseOut], bottom}});
        const QRectF held(QPointF(x[Start], top), QPointF(x[End], bottom));
        painter.fillRect(held, colors::faded(color, 0.45));
        for (const double edge : {x[Start], x[End]}) {
            painter.fillRect(QRectF(edge - 1.5, top, 3, bottom - top), color);
        }
    }
}

std::unique_ptr<Drag> PlantBars::dragAt(const Pointer& press) const
{
    constexpr double reach = 5; // Pixels.
    if (!view.editor().document().isEditable(row.foot)) {
        return {};
    }
    std::optional<std::pair<int, Grip>> found;
    double nearest = HUGE_VAL;
    for (const Bar& bar : barsOf(view, row.foot)) {
        const double x = press.position.x();
        for (const Grip grip : {Whole, End, Start, EaseIn, EaseOut}) {
            const bool inside = x >= bar.edges[EaseIn] && x <= bar.edges[EaseOut];
            // An ease of zero length coincides with the bar's end. A press low in the row then grabs the ease.
            const double bias =
                (grip == EaseIn || grip == EaseOut) == (press.position.y() > row.top + 0.7 * row.height) ? 0 : 0.01;
            const double pixels = grip == Whole ? (inside ? reach : HUGE_VAL) : std::abs(x - bar.edges[grip]) + bias;
            if (pixels <= reach && pixels < nearest) {
                nearest = pixels;
                found = {bar.plant, grip};
            }
        }
    }
    if (!found) {
        return {};
    }
    auto drag = std::make_unique<PlantDrag>(view, press, found->first, found->second);
    drag->click = [&editor = view.editor(), index = found->first] { editor.selectPlant(index); };
    return drag;
}

} // namespace keyarc
