#include "widgets/clips/PoseSlider.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDrag.h"

namespace keyarc {

class PoseSlider::AmountDrag : public OperationDrag {
public:
    AmountDrag(PoseSlider& slider, Arguments arguments)
        : OperationDrag(slider.m_editor)
        , m_slider(slider)
        , m_arguments(std::move(arguments))
    {
        immediate = true;
    }

    void move(const Pointer& pointer) override
    {
        m_slider.m_percent =
            snapped(std::clamp(100 * pointer.position.x() / m_slider.width(), 0.0, 100.0), pointer.shift() ? 1 : 5);
        m_arguments["amount"] = m_slider.m_percent;
        show("library.apply", m_arguments);
    }

    [[nodiscard]] QString hint() const override
    {
        return refusal().isEmpty()
            ? formatNumber(m_slider.m_percent, 0) + "% of the way to the pose   ·   Shift: finely   ·   Esc: cancel"
            : refusal();
    }

private:
    PoseSlider& m_slider;
    Arguments m_arguments;
};

PoseSlider::PoseSlider(SceneEditor& editor, std::function<Arguments()> arguments)
    : m_editor(editor)
    , m_arguments(std::move(arguments))
{
    setAccessibleName("Pose amount");
    setToolTip("Click or drag to key part of the way to the chosen pose");
    setFixedHeight(24);
    setMinimumWidth(80);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

std::unique_ptr<Drag> PoseSlider::dragAt(const Pointer& press)
{
    const Arguments arguments = press.button == Qt::LeftButton ? m_arguments() : Arguments();
    return arguments.isEmpty() ? nullptr : std::make_unique<AmountDrag>(*this, arguments);
}

QString PoseSlider::idleHint() const
{
    return "Click or drag: key part of the way to the chosen pose";
}

void PoseSlider::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintGroove(painter, *this);
    if (activeDrag()) {
        painter.fillRect(QRectF(2, 2, (width() - 4) * m_percent / 100, height() - 4), colors::accentFill);
    }
    painter.setPen(colors::text);
    painter.drawText(rect(), Qt::AlignCenter, activeDrag() ? formatNumber(m_percent, 0) + '%' : "Drag to blend");
}

} // namespace keyarc
