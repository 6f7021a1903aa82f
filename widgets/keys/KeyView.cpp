#include "widgets/keys/KeyView.h"

#include "widgets/controls/Colors.h"
#include "widgets/keys/KeyDrag.h"

namespace keyarc {
namespace {

constexpr double boxMargin = 13; // Pixels; keeps the handles clear of the keys.
const std::array<Vec2, 4> boxSides{{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};

} // namespace

KeyView::KeyView(SceneEditor& editor, const SoundTrack& sound, const KeyOptions& options)
    : TimeView(editor, sound)
    , m_options(options)
{
    setMinimumHeight(100);
}

std::optional<Vec2> KeyView::boxHandle(const Vec2& direction) const
{
    if (!m_options.scaleBox || m_bounds.isEmpty() || std::abs(m_bounds.sizes().dot(direction)) < 1
        || (direction.y() != 0 && !hasValues())) {
        return {};
    }
    // The handle is centred on the visible part of that side of the box.
    const Box2 seen = m_bounds.intersection(Box2(Vec2(0, rulerHeight), extent()));
    const int axis = direction.x() != 0 ? 0 : 1;
    Vec2 pixel = seen.center();
    pixel[axis] = (direction[axis] < 0 ? m_bounds.min() : m_bounds.max())[axis] + boxMargin * direction[axis];
    return seen.isEmpty() ? std::nullopt : std::optional(pixel);
}

std::optional<Vec2> KeyView::boxHandleAt(const Vec2& pixel) const
{
    for (const Vec2& side : boxSides) {
        if (const auto handle = boxHandle(side); handle && (*handle - pixel).cwiseAbs().maxCoeff() <= 6) {
            return side;
        }
    }
    return {};
}

std::unique_ptr<Drag> KeyView::scaleDrag(const Pointer& press, const Vec2& direction)
{
    const int axis = direction.x() != 0 ? 0 : 1;
    const bool leading = direction[axis] < 0;
    const FrameRange range = rangeOf(editor().clip(), editor().selection().keys);
    KeyGesture gesture{KeyMotion::Scale, press.position, axis};
    gesture.arm = leading ? m_bounds.min() : m_bounds.max();
    gesture.pivotFrame = (range.start + range.end) / 2;
    gesture.pivotHeight = m_bounds.center().y();
    if (m_options.pivot == ScalePivot::OppositeEdge) {
        gesture.pivotFrame = leading ? range.end : range.start;
        gesture.pivotHeight = (leading ? m_bounds.max() : m_bounds.min()).y();
    } else if (m_options.pivot == ScalePivot::Playhead) {
        gesture.pivotFrame = editor().frame();
    }
    return std::make_unique<KeyDrag>(*this, gesture);
}

bool KeyView::outgrewRange()
{
    const FrameRange old = std::exchange(m_range, {editor().clip().start, editor().clip().end});
    return old != m_range && timeAxis().pixelOf(old.start) >= 0 && timeAxis().pixelOf(old.end) <= width();
}

void KeyView::startMotion(KeyMotion motion)
{
    KeyGesture gesture{motion, pointer().position};
    gesture.arm = gesture.press;
    gesture.pivotFrame = editor().frame();
    gesture.pivotHeight = selectionBounds().isEmpty() ? 0 : selectionBounds().center().y();
    if (motion != KeyMotion::Move) {
        gesture.axis = 0;
    }
    startModal(std::make_unique<KeyDrag>(*this, gesture));
}

std::unique_ptr<Drag> KeyView::contentDragAt(const Pointer& press)
{
    emit activated();
    std::unique_ptr<Drag> drag;
    KeySelection clicked = grabKeys(press.position);
    const bool onKey = !clicked.isEmpty();
    if (onKey) {
        KeyGesture gesture{press.control() && !hasValues() ? KeyMotion::Duplicate : KeyMotion::Move, press.position};
        gesture.grabbed = clicked;
        drag = std::make_unique<KeyDrag>(*this, gesture);
    } else if (auto other = otherDragAt(press)) {
        return other;
    } else if (const auto side = boxHandleAt(press.position)) {
        return scaleDrag(press, *side);
    } else {
        clicked = keysNear(press.position);
        drag =
            std::make_unique<BoxDrag>(press, [this](const Box2& box, SelectMode mode) { select(keysIn(box), mode); });
    }
    drag->click = [=, this] {
        select(onKey && press.control() ? columnsOf(editor().clip(), shownChannels(), clicked) : clicked,
               press.shift() ? SelectMode::Toggle : SelectMode::Replace);
    };
    return drag;
}

void KeyView::hover(const Pointer& pointer)
{
    const auto side = boxHandleAt(pointer.position);
    side ? setCursor(side->x() != 0 ? Qt::SizeHorCursor : Qt::SizeVerCursor) : unsetCursor();
    showHint();
}

void KeyView::focusInEvent(QFocusEvent* event)
{
    emit activated();
    TimeView::focusInEvent(event);
}

void KeyView::paintContent(QPainter& painter)
{
    for (const Voice& voice : sound().mix().voices) {
        guides().paintWaveform(painter, voice, QRect(0, height() - 48, width(), 48), 0.22);
    }
    painter.save();
    paintKeys(painter);
    painter.restore();
    m_bounds = m_options.scaleBox ? selectionBounds() : Box2();
    if (std::ranges::none_of(boxSides, [this](const Vec2& side) { return boxHandle(side).has_value(); })) {
        return;
    }
    const auto corner = [this](const Vec2& pixel) {
        return toPoint(pixel.cwiseMax(-10).cwiseMin(extent() + Vec2(10, 10)).array().round());
    };
    painter.setPen(colors::faded(colors::text, 0.3));
    painter.drawRect(QRectF(corner(m_bounds.min().array() - boxMargin), corner(m_bounds.max().array() + boxMargin)));
    for (const Vec2& side : boxSides) {
        if (const auto handle = boxHandle(side)) {
            painter.fillRect(QRectF(corner(*handle) - QPointF(3, 3), QSizeF(7, 7)), colors::text);
        }
    }
}

} // namespace keyarc
