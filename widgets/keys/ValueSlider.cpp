#include "widgets/keys/ValueSlider.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDrag.h"

namespace keyarc {
namespace {

struct SliderKind {
    const char* operation;
    const char* name;
    double reach; ///< The amount at its right end.
    const char* unit;
};

constexpr std::array sliderKinds{SliderKind{"keys.push", "Push", 100, "%"}, SliderKind{"keys.favour", "Ease", 100, "%"},
                                 SliderKind{"keys.toDefault", "To default", 100, "%"},
                                 SliderKind{"keys.toFrozen", "To frozen", 100, "%"},
                                 SliderKind{"keys.offset", "Offset", 10, " frames"}};
constexpr double arrowWidth = 18; // Pixels.
constexpr double grooveMargin = 5;

} // namespace

class ValueSlider::SlideDrag : public OperationDrag {
public:
    explicit SlideDrag(ValueSlider& slider)
        : OperationDrag(slider.m_editor)
        , m_slider(slider)
    {
        immediate = true;
    }

    void move(const Pointer& pointer) override
    {
        const SliderKind& kind = sliderKinds[m_slider.m_kind];
        const double share = (pointer.position.x() - m_slider.pixelOf(0)) / (m_slider.pixelOf(1) - m_slider.pixelOf(0));
        m_slider.m_amount =
            m_typed.value().value_or(kind.reach * snapped(std::clamp(share, -1.0, 1.0), pointer.shift() ? 0.01 : 0.05));
        show(kind.operation, {{"amount", m_slider.m_amount}});
    }

    void key(const QKeyEvent& event) override { m_typed.take(event); }
    [[nodiscard]] QString hint() const override
    {
        return refusal().isEmpty() ? m_typed.prompt() + "Shift: finely   ·   Type an amount   ·   Esc: cancel"
                                   : refusal();
    }

private:
    ValueSlider& m_slider;
    TypedAmount m_typed;
};

ValueSlider::ValueSlider(SceneEditor& editor)
    : m_editor(editor)
{
    setAccessibleName("Key slider");
    setFixedSize(112, 22);
    choose(0);
    connect(this, &DragSurface::menuRequested, this, &ValueSlider::showChoices);
    const auto followSelection = [this] {
        setEnabled(!m_editor.selection().nodes.empty() || !m_editor.selection().keys.isEmpty());
    };
    connect(&editor, &SceneEditor::selectionChanged, this, followSelection);
    followSelection();
}

double ValueSlider::pixelOf(double share) const
{
    return grooveMargin + (share + 1) / 2 * (width() - arrowWidth - 2 * grooveMargin);
}

void ValueSlider::choose(int kind)
{
    m_kind = kind;
    const Operation& operation = operationCalled(sliderKinds[kind].operation);
    setToolTip(QString("<nobr><b>%1</b></nobr><br>%2. The arrow chooses another slider")
                   .arg(operation.title(), operation.summary));
    update();
}

void ValueSlider::showChoices()
{
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (int kind = 0; kind < std::ssize(sliderKinds); ++kind) {
        QAction* action =
            menu->addAction(operationCalled(sliderKinds[kind].operation).title(), this, [this, kind] { choose(kind); });
        action->setCheckable(true);
        action->setChecked(kind == m_kind);
    }
    menu->popup(mapToGlobal(rect().bottomLeft()));
}

std::unique_ptr<Drag> ValueSlider::dragAt(const Pointer& press)
{
    if (press.button == Qt::LeftButton && press.position.x() < width() - arrowWidth) {
        return std::make_unique<SlideDrag>(*this);
    }
    if (press.button == Qt::LeftButton) {
        showChoices();
    }
    return nullptr;
}

QString ValueSlider::idleHint() const
{
    return "Click or drag from the middle. " + operationCalled(sliderKinds[m_kind].operation).summary;
}

void ValueSlider::paintEvent(QPaintEvent*)
{
    const SliderKind& kind = sliderKinds[m_kind];
    QPainter painter(this);
    paintGroove(painter, *this);
    const QRectF arrow(width() - arrowWidth, 2, arrowWidth - 2, height() - 4);
    painter.fillRect(arrow, colors::raised);
    if (activeDrag()) {
        painter.fillRect(QRectF(QPointF(pixelOf(0), 2),
                                QPointF(pixelOf(std::clamp(m_amount / kind.reach, -1.0, 1.0)), height() - 2)),
                         colors::accentFill);
    }
    for (const double top : {1, height() - 4}) {
        painter.fillRect(QRectF(pixelOf(0) - 0.5, top, 1, 3), colors::dimText);
    }
    painter.setPen(colors::text);
    painter.drawText(arrow, Qt::AlignCenter, "▾");
    painter.drawText(QRectF(0, 0, width() - arrowWidth, height()), Qt::AlignCenter,
                     activeDrag() ? formatNumber(m_amount, 1) + kind.unit : QString(kind.name));
}

} // namespace keyarc
