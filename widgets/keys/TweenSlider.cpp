#include "widgets/keys/TweenSlider.h"

#include "core/base/Numbers.h"
#include "core/edit/keys/Posing.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/timeline/TimeView.h"

#include <utility>

namespace keyarc {
namespace {

constexpr double overshoot = 0.5;
constexpr double inset = 6; // Pixels.

} // namespace

class TweenSlider::TweenDrag : public EditDrag {
public:
    explicit TweenDrag(TweenSlider& slider)
        : EditDrag(slider.m_editor, "Tween")
        , m_slider(slider)
    {
        immediate = true;
    }

    void move(const Pointer& pointer) override
    {
        const double amount =
            (pointer.position.x() - m_slider.pixelOf(0)) / (m_slider.pixelOf(1) - m_slider.pixelOf(0));
        const auto typed = m_typed.value();
        m_amount = typed ? *typed / 100
                         : snapped(std::clamp(amount, -overshoot, 1 + overshoot), pointer.shift() ? 0.01 : 0.05);
        m_slider.m_amount = m_amount;
        editor().preview([&](EditorState& state, const EditContext& context) {
            m_poses = tween(state.document, context, state.selection.nodes, m_amount);
        });
    }

    void key(const QKeyEvent& event) override { m_typed.take(event); }
    [[nodiscard]] QString hint() const override
    {
        const QString poses = m_poses ? QString("from the pose on frame %1 to that on %2")
                                            .arg(formatNumber(m_poses->start, 2), formatNumber(m_poses->end, 2))
                                      : "to the next pose";
        return m_typed.prompt() + formatNumber(100 * m_amount, 1) + "% of the way " + poses
            + "   ·   Shift: finely   ·   Type an amount   ·   Esc: cancel";
    }

private:
    TweenSlider& m_slider;
    TypedAmount m_typed;
    double m_amount = 0;
    std::optional<FrameRange> m_poses;
};

TweenSlider::TweenSlider(SceneEditor& editor)
    : m_editor(editor)
{
    setAccessibleName("Tween");
    setToolTip("<nobr><b>Tween</b></nobr><br>Click or drag to key a breakdown between the previous pose (left mark) "
               "and the next (right mark)");
    setFixedSize(140, 22);
    const auto rest = [this] {
        setEnabled(!m_editor.selection().nodes.empty());
        if (!activeDrag() && std::exchange(m_amount, {})) {
            update();
        }
    };
    connect(&editor, &SceneEditor::selectionChanged, this, rest);
    connect(&editor, &SceneEditor::frameChanged, this, rest);
    connect(&editor, &SceneEditor::documentChanged, this,
            [this, rest] { m_editor.history().canRedo() ? rest() : void(); });
    rest();
}

double TweenSlider::pixelOf(double amount) const
{
    return inset + (amount + overshoot) / (1 + 2 * overshoot) * (width() - 2 * inset);
}

std::unique_ptr<Drag> TweenSlider::dragAt(const Pointer& press)
{
    return press.button == Qt::LeftButton ? std::make_unique<TweenDrag>(*this) : nullptr;
}

QString TweenSlider::idleHint() const
{
    return "Click or drag: key a breakdown between the poses on either side of the playhead. Past the marks, it "
           "overshoots";
}

void TweenSlider::paintEvent(QPaintEvent*)
{
    QPainter painter(this);
    paintGroove(painter, *this);
    painter.fillRect(QRectF(QPointF(pixelOf(0), 2), QPointF(pixelOf(1), height() - 2)), colors::raised);
    if (m_amount) {
        painter.fillRect(QRectF(pixelOf(std::clamp(*m_amount, -overshoot, 1 + overshoot)) - 1.5, 2, 3, height() - 4),
                         colors::accent);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colors::keyed);
    for (const double pose : {0, 1}) {
        paintDiamond(painter, {pixelOf(pose), height() / 2.0}, 4.5);
    }
    painter.setPen(colors::text);
    painter.drawText(rect(), Qt::AlignCenter, m_amount ? formatNumber(100 * *m_amount, 0) + '%' : "Tween");
}

} // namespace keyarc
