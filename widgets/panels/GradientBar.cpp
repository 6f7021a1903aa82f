#include "widgets/panels/GradientBar.h"

#include "core/edit/keys/Setting.h"
#include "widgets/controls/Colors.h"

#include <QPainter>

namespace keyarc {
namespace {

double placeAlong(const QRectF& ramp, const Pointer& pointer)
{
    return std::clamp(std::round(1000 * (pointer.position.x() - ramp.left()) / ramp.width()) / 1000, 0.0, 1.0);
}

class StopDrag : public EditDrag {
public:
    StopDrag(SceneEditor& editor, const Address& place, const QRectF& ramp)
        : EditDrag(editor, "Move gradient stop")
        , m_place(place)
        , m_ramp(ramp)
    {
    }

    void move(const Pointer& pointer) override
    {
        editor().preview([&](EditorState& state, const EditContext& context) {
            setValue(state.document, context, m_place, scalarValue(placeAlong(m_ramp, pointer)));
        });
    }

private:
    Address m_place;
    QRectF m_ramp;
};

} // namespace

GradientBar::GradientBar(SceneEditor& editor, int which, int& chosen)
    : m_editor(editor)
    , m_which(which)
    , m_chosen(chosen)
{
    setObjectName(which == 0 ? "Fill stops" : "Stroke stops");
    setAccessibleName(objectName());
    setToolTip(GradientBar::idleHint());
    setFixedHeight(28);
    setAttribute(Qt::WA_OpaquePaintEvent, false);
    connect(&editor, &SceneEditor::poseChanged, this, qOverload<>(&QWidget::update));
}

const PropertyValues* GradientBar::values() const
{
    const NodeId active = m_editor.selection().active();
    return active == noNode ? nullptr : &m_editor.pose().of(active).values;
}

QString GradientBar::idleHint() const
{
    return "Click: add a stop, or choose one   ·   Drag a stop: move it";
}

void GradientBar::removeChosen()
{
    const int last = values()->length(shapeBrushes[m_which].stops[0]) - 1;
    m_editor.perform("gradient.removeStop", {{"stop", std::min(m_chosen, last)}, {"of", paintName()}});
}

std::unique_ptr<Drag> GradientBar::dragAt(const Pointer& press)
{
    constexpr double reach = 7; // Pixels.
    const Property list = shapeBrushes[m_which].stops[0];
    const auto nearestStop = [&] {
        const auto places = values()->numbers(list);
        const auto pixelsFrom = [&](double place) {
            return std::abs(place - placeAlong(ramp(), press)) * ramp().width();
        };
        const auto nearest = std::ranges::min_element(places, {}, pixelsFrom);
        return nearest != places.end() && pixelsFrom(*nearest) <= reach ? int(nearest - places.begin()) : -1;
    };
    if (press.button != Qt::LeftButton || !values()) {
        return {};
    }
    const bool adds = nearestStop() < 0;
    if (adds && !m_editor.perform("gradient.addStop", {{"at", placeAlong(ramp(), press)}, {"of", paintName()}})) {
        return {};
    }
    m_chosen = std::max(nearestStop(), 0);
    update();
    if (adds) {
        emit stopChosen();
        return {};
    }
    auto drag = std::make_unique<StopDrag>(m_editor, Address{m_editor.selection().active(), list, m_chosen}, ramp());
    drag->click = [this] { emit stopChosen(); };
    return drag;
}

void GradientBar::paintEvent(QPaintEvent*)
{
    if (!values()) {
        return;
    }
    const BrushProperties& which = shapeBrushes[m_which];
    QPainter painter(this);
    QLinearGradient gradient(ramp().topLeft(), ramp().topRight());
    for (const auto& [place, color, alpha] : brushOf(*values(), which).stops) {
        gradient.setColorAt(std::clamp(place, 0.0, 1.0), colors::faded(colors::fromSrgb(color), alpha));
    }
    painter.fillRect(ramp(), colors::text);
    painter.fillRect(ramp(), QBrush(colors::dimText, Qt::DiagCrossPattern));
    painter.fillRect(ramp(), gradient);
    painter.setRenderHint(QPainter::Antialiasing);
    const auto places = values()->numbers(which.stops[0]);
    for (int index = 0; index < std::ssize(places); ++index) {
        const QPointF tip(ramp().left() + places[index] * ramp().width(), ramp().bottom() - 5);
        const bool chosen = index == std::min(m_chosen, int(places.size()) - 1);
        painter.setPen(QPen(chosen ? colors::selected : colors::dimText, chosen ? 2 : 1.2));
        painter.setBrush(colors::fromSrgb(values()->vector(which.stops[1], index)));
        painter.drawConvexPolygon(
            QPolygonF({tip, tip + QPointF(5, 6), tip + QPointF(5, 13), tip + QPointF(-5, 13), tip + QPointF(-5, 6)}));
    }
}

} // namespace keyarc
