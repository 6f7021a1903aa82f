#include "widgets/keys/dope/RangeBars.h"

#include "core/base/Numbers.h"
#include "core/edit/rig/Planting.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/OperationDrag.h"

#include <QPainter>
#include <QPainterPath>

namespace keyarc {
namespace {

/// The draggable parts of a bar. The first four are in order from left to right.
enum Grip { EaseIn, Start, End, EaseOut, Whole };

struct Bar {
    int index;
    bool repeat;
    std::array<double, 4> edges; ///< Pixels, by Grip.
};

std::vector<Bar> barsOf(const TimeView& view, const DopeRow& row)
{
    const Clip& clip = view.editor().clip();
    std::vector<Bar> bars;
    const auto addAll = [&](const auto& ranges) {
        for (int index = 0; index < std::ssize(ranges); ++index) {
            const auto& range = ranges[index];
            const int repeats =
                clip.period() > 0 && (row.level == DopeRow::Plants || clip.plays(clip.flights[index])) ? 2 : 0;
            for (int round = -repeats; round <= repeats && range.node == row.node; ++round) {
                const auto pixelOf = [&](double frame) {
                    return toPoint({view.timeAxis().pixelOf(frame + round * clip.period()), 0}).x();
                };
                bars.push_back({index,
                                round != 0,
                                {pixelOf(range.start - range.easeIn), pixelOf(range.start), pixelOf(range.end),
                                 pixelOf(range.end + range.easeOut)}});
            }
        }
    };
    row.level == DopeRow::Plants ? addAll(clip.plants) : addAll(clip.flights);
    return bars;
}

std::optional<std::pair<int, Grip>> gripAt(const TimeView& view, const DopeRow& row, const Vec2& pixel)
{
    constexpr double reach = 5; // Pixels.
    std::optional<std::pair<int, Grip>> found;
    double nearest = HUGE_VAL;
    for (const Bar& bar : barsOf(view, row)) {
        const double x = pixel.x();
        for (const Grip grip : {Whole, End, Start, EaseIn, EaseOut}) {
            const bool inside = x >= bar.edges[EaseIn] && x <= bar.edges[EaseOut];
            // An ease of zero length coincides with the bar's end. A press low in the row then grabs the ease.
            const double bias =
                (grip == EaseIn || grip == EaseOut) == (pixel.y() > row.top + 0.7 * row.height) ? 0 : 0.01;
            const double pixels = grip == Whole ? (inside ? reach : HUGE_VAL) : std::abs(x - bar.edges[grip]) + bias;
            if (pixels <= reach && pixels < nearest) {
                nearest = pixels;
                found = {bar.index, grip};
            }
        }
    }
    return found;
}

/// Follows the mouse with one grip of a plant or a flight, which stays at least `shortest` frames long.
template <class Range>
struct HeldBar {
    const TimeView& view;
    double press; ///< The frame under it.
    int index;
    Grip grip;
    Range old;
    Range now = old;

    void follow(const Pointer& pointer, double shortest)
    {
        const double shift = view.editor().snapFrame(view.timeAxis().numberAt(pointer.position.x()) - press);
        now = old;
        switch (grip) {
        case EaseIn: now.easeIn = std::max(old.easeIn - shift, 0.0); break;
        case Start: now.start = std::min(old.start + shift, old.end - shortest); break;
        case End: now.end = std::max(old.end + shift, old.start + shortest); break;
        case EaseOut: now.easeOut = std::max(old.easeOut + shift, 0.0); break;
        case Whole: now.start += shift; now.end += shift;
        }
    }

    [[nodiscard]] QString text() const
    {
        return QString("from %1 to %2, easing over %3 and %4 frames")
            .arg(formatNumber(now.start), formatNumber(now.end), formatNumber(now.easeIn), formatNumber(now.easeOut));
    }
};

class PlantDrag : public EditDrag {
public:
    explicit PlantDrag(const HeldBar<Plant>& bar)
        : EditDrag(bar.view.editor(), "Move plant")
        , m_bar(bar)
    {
    }

    void move(const Pointer& pointer) override
    {
        m_bar.follow(pointer, 0);
        editor().preview([&](EditorState& state, const EditContext&) {
            retimePlant(state.document, state.clip, m_bar.index, m_bar.now);
            state.selection.keys.clear();
            state.selection.flight = -1;
            state.selection.plant = m_bar.index;
        });
    }

    [[nodiscard]] QString hint() const override { return "Planted " + m_bar.text() + "   ·   Esc: cancel"; }

private:
    HeldBar<Plant> m_bar;
};

class FlightDrag : public OperationDrag {
public:
    explicit FlightDrag(const HeldBar<Flight>& bar)
        : OperationDrag(bar.view.editor())
        , m_bar(bar)
    {
    }

    void start() override
    {
        editor().selectFlight(m_bar.index);
        OperationDrag::start();
    }

    void move(const Pointer& pointer) override
    {
        m_bar.follow(pointer, 1);
        const Flight& now = m_bar.now;
        if (m_bar.grip == End && pointer.control()) {
            show("flight.retime", {{"duration", now.duration()}});
        } else {
            show("flight.edit",
                 {{"start", now.start}, {"end", now.end}, {"ease_in", now.easeIn}, {"ease_out", now.easeOut}});
        }
    }

    [[nodiscard]] QString hint() const override
    {
        return (refusal().isEmpty() ? "In the air " + m_bar.text() : refusal())
            + (m_bar.grip == End ? "   ·   Ctrl: retime its keys too" : "") + "   ·   Esc: cancel";
    }

private:
    HeldBar<Flight> m_bar;
};

} // namespace

void RangeBars::paint(QPainter& painter) const
{
    const double top = row.top + 3.5;
    const double bottom = row.top + row.height - 4.5;
    const bool planted = row.level == DopeRow::Plants;
    const Selection& selection = view.editor().selection();
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Bar& bar : barsOf(view, row)) {
        const auto& x = bar.edges;
        const QColor usual = planted ? colors::plant : colors::flight;
        const QColor color =
            colors::faded(bar.index == (planted ? selection.plant : selection.flight) ? colors::selected : usual,
                          bar.repeat ? 0.55 : 1);
        painter.setPen(QPen(color, 1));
        painter.setBrush(colors::faded(color, 0.2));
        painter.drawPolygon(QPolygonF{{x[EaseIn], bottom}, {x[Start], top}, {x[End], top}, {x[EaseOut], bottom}});
        if (planted) {
            painter.fillRect(QRectF(QPointF(x[Start], top), QPointF(x[End], bottom)), colors::faded(color, 0.45));
        } else {
            QPainterPath arc({x[Start], bottom});
            arc.quadTo((x[Start] + x[End]) / 2, 2 * top + 4 - bottom, x[End], bottom);
            painter.setBrush(colors::faded(color, 0.45));
            painter.drawPath(arc);
        }
        for (const double edge : {x[Start], x[End]}) {
            painter.fillRect(QRectF(edge - 1.5, top, 3, bottom - top), color);
        }
    }
}

std::unique_ptr<Drag> RangeBars::dragAt(const Pointer& press) const
{
    SceneEditor& editor = view.editor();
    const auto found = editor.document().isEditable(row.node) ? gripAt(view, row, press.position) : std::nullopt;
    if (!found) {
        return {};
    }
    const int index = found->first;
    const double frame = view.timeAxis().numberAt(press.position.x());
    std::unique_ptr<Drag> drag;
    if (row.level == DopeRow::Plants) {
        drag =
            std::make_unique<PlantDrag>(HeldBar<Plant>{view, frame, index, found->second, editor.clip().plants[index]});
        drag->click = [&editor, index] { editor.selectPlant(index); };
    } else {
        drag = std::make_unique<FlightDrag>(
            HeldBar<Flight>{view, frame, index, found->second, editor.clip().flights[index]});
        drag->click = [&editor, index] { editor.selectFlight(index); };
    }
    return drag;
}

int RangeBars::indexAt(const Pointer& pointer) const
{
    const auto found = gripAt(view, row, pointer.position);
    return found ? found->first : -1;
}

QString RangeBars::hint() const
{
    return row.level == DopeRow::Plants
        ? "Drag a bar: slide the plant   ·   Drag its ends: its range   ·   Drag the tips of its slopes: its eases   · "
          "  Click, then Del: remove it"
        : "Drag a bar, its ends or its slopes   ·   Ctrl+drag its right end: retime its keys too   ·   Double-click: "
          "its settings   ·   Click, then Del: remove it";
}

} // namespace keyarc
