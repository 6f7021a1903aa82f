#include "widgets/controls/NumberField.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"

#include <QDialog>
#include <QFocusEvent>
#include <QKeyEvent>
#include <QLabel>
#include <QMouseEvent>
#include <QPaintEvent>
#include <QPainter>
#include <QToolTip>
#include <QWheelEvent>
#include <utility>

namespace keyarc {
namespace {

QString singular(const QString& unit)
{
    return unit == " frames" || unit == " units" ? unit.chopped(1) : unit;
}

} // namespace

NumberField::NumberField(const QString& name, NumberFormat format, QWidget* parent)
    : QLineEdit(parent)
    , m_format(std::move(format))
{
    setAccessibleName(name);
    setObjectName(name);
    setToolTip("<nobr>" + name.toHtmlEscaped()
               + "</nobr><br><nobr>Drag to change (Shift: finely), or click to type</nobr>");
    setAlignment(Qt::AlignCenter);
    setCursor(Qt::SizeHorCursor);
    setFocusPolicy(Qt::TabFocus); // A press may become a scrub, so a click must not give the focus by itself.
    setAcceptDrops(false);
    display();
    connect(this, &QLineEdit::textChanged, this, [this] {
        const auto number = isModified() ? typedNumber() : std::nullopt;
        const double value = std::clamp(number.value_or(m_value), m_format.minimum, m_format.maximum);
        emit typed(number && m_format.decimals == 0 && !m_format.typedFractions ? std::round(value) : value);
    });
}

QSize NumberField::sizeHint() const
{
    return {fontMetrics().horizontalAdvance("-000.00" + m_format.unit + m_tag) + 12, QLineEdit::sizeHint().height()};
}

QSize NumberField::minimumSizeHint() const
{
    return {44, QLineEdit::minimumSizeHint().height()};
}

void NumberField::setValue(double value, bool mixed)
{
    m_value = value;
    m_mixed = mixed;
    if (!isTyping() || !isModified()) {
        display();
    }
}

void NumberField::setTag(const QString& tag, const QColor& color)
{
    m_tag = tag;
    m_tagColor = color;
    setTextMargins(fontMetrics().horizontalAdvance(tag) + 2, 0, 0, 0);
}

void NumberField::bind(SceneEditor& editor, const QString& label, const Apply& apply,
                       const std::function<void()>& prepare)
{
    connect(this, &NumberField::scrubStarted, &editor, [&editor, prepare] {
        if (prepare) {
            prepare();
        }
        editor.beginGesture();
    });
    connect(this, &NumberField::scrubEnded, &editor,
            [&editor, label](bool kept) { kept ? editor.commitGesture(label) : editor.cancelGesture(); });
    connect(
        this, &NumberField::changeMade, &editor, [this, &editor, label, apply, prepare](const NumberChange& change) {
            const auto edit = [&](EditorState& state, const EditContext& context) { apply(state, context, change); };
            if (m_scrub) {
                editor.preview(edit);
                return;
            }
            if (prepare) {
                prepare();
            }
            editor.edit(label, edit);
        });
}

void NumberField::display()
{
    // Large numbers give up decimals so as to fit.
    const int digits = static_cast<int>(std::log10(std::max(std::abs(m_value), 1.0)));
    const int decimals = std::max(m_format.decimals - digits, m_format.decimals == 0 ? 2 : int(digits < 4));
    const bool lowest = m_value <= m_format.minimum && !m_format.lowestText.isEmpty();
    const QString number = formatNumber(m_value, decimals);
    const QString shown =
        lowest ? m_format.lowestText : number + (number == "1" ? singular(m_format.unit) : m_format.unit);
    const QString text =
        isTyping() ? formatNumber(m_value, 6) + (m_format.unit == "%" ? "%" : "") : (m_mixed ? "≠ " : "") + shown;
    if (text != this->text() || isModified()) {
        setText(text);
        isTyping() ? selectAll() : setCursorPosition(0);
    }
}

void NumberField::change(const NumberChange& change, double from)
{
    const double value = std::clamp(change.appliedTo(from), m_format.minimum, m_format.maximum);
    setModified(false);
    const bool whole = m_format.decimals == 0 && (change.relative ? change.amount != 0 : !m_format.typedFractions);
    setValue(whole ? std::round(value) : value);
    const NumberChange made{change.relative ? m_value - from : m_value, change.relative};
    emit edited(m_value);
    emit changeMade(made);
}

std::optional<double> NumberField::typedNumber() const
{
    const QString unit = m_format.unit.trimmed();
    return evaluateArithmetic(unit.isEmpty() ? text() : text().remove(unit).remove(singular(m_format.unit).trimmed()));
}

void NumberField::commitText()
{
    if (!isModified()) {
        return;
    }
    if (const auto value = typedNumber()) {
        change({*value}, m_value);
    } else {
        QToolTip::showText(mapToGlobal(rect().bottomLeft()),
                           "<nobr>“" + text().left(40).toHtmlEscaped() + "” is not a number</nobr>");
        display();
    }
}

void NumberField::nudge(double steps)
{
    commitText();
    change({steps * (m_format.decimals == 0 || m_format.step >= 0.1 ? 1 : 10 * m_format.step), true}, m_value);
}

bool NumberField::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride
        && (m_scrub || !static_cast<QKeyEvent*>(event)->modifiers().testFlag(Qt::ControlModifier))) {
        event->accept();
        return true;
    }
    // A field in a menu that closes never gets the mouse release, so the scrub is cancelled here.
    if (event->type() == QEvent::Hide) {
        endScrub(false);
    }
    return QLineEdit::event(event);
}

void NumberField::mousePressEvent(QMouseEvent* event)
{
    if (isTyping()) {
        QLineEdit::mousePressEvent(event);
    } else if (event->button() == Qt::LeftButton) {
        m_scrub = Scrub{event->position().x(), m_value};
        setFocus(Qt::MouseFocusReason);
    } else {
        endScrub(false);
    }
}

void NumberField::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_scrub) {
        if (hasFocus()) {
            QLineEdit::mouseMoveEvent(event);
        }
        return;
    }
    Scrub& scrub = *m_scrub;
    const double pixels = event->position().x() - scrub.lastX;
    if (!scrub.moving && std::abs(pixels) < 3) {
        return;
    }
    if (!std::exchange(scrub.moving, true)) {
        emit scrubStarted();
    }
    const double step = m_format.step * (event->modifiers().testFlag(Qt::ShiftModifier) ? 0.1 : 1);
    scrub.lastX = event->position().x();
    scrub.amount =
        std::clamp(scrub.amount + pixels * step, m_format.minimum - scrub.start, m_format.maximum - scrub.start);
    change({scrub.amount, true}, scrub.start);
}

void NumberField::mouseReleaseEvent(QMouseEvent* event)
{
    if (!m_scrub) {
        QLineEdit::mouseReleaseEvent(event);
    } else if (m_scrub->moving) {
        endScrub(true);
    } else {
        m_scrub.reset();
        display();
        selectAll();
        setCursor(Qt::IBeamCursor);
    }
}

void NumberField::endScrub(bool kept)
{
    const std::optional<Scrub> scrub = m_scrub;
    if (!scrub) {
        return;
    }
    if (scrub->moving && !kept) {
        change({0, true}, scrub->start);
    }
    m_scrub.reset();
    clearFocus();
    if (scrub->moving) {
        emit scrubEnded(kept);
    }
}

void NumberField::wheelEvent(QWheelEvent* event)
{
    event->setAccepted(isTyping());
    if (isTyping() && event->angleDelta().y() != 0) {
        nudge(event->angleDelta().y() > 0 ? 1 : -1);
    }
}

void NumberField::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    // In a dialog, Enter and Escape propagate to the dialog's buttons.
    const bool stays = m_scrub || qobject_cast<QDialog*>(window()) == nullptr;
    if (key == Qt::Key_Escape) {
        event->setAccepted(stays);
        endScrub(false);
        setModified(false);
        clearFocus();
    } else if (m_scrub) {
        event->accept();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        event->setAccepted(stays);
        clearFocus();
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        nudge(key == Qt::Key_Up ? 1 : -1);
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void NumberField::focusInEvent(QFocusEvent* event)
{
    if (!isModified()) {
        display();
    }
    QLineEdit::focusInEvent(event);
    if (isTyping() && !isModified() && event->reason() != Qt::PopupFocusReason) {
        selectAll();
    }
}

void NumberField::focusOutEvent(QFocusEvent* event)
{
    QLineEdit::focusOutEvent(event);
    endScrub(false);
    if (event->reason() != Qt::PopupFocusReason) {
        commitText();
        display();
        setCursor(Qt::SizeHorCursor);
    }
}

void NumberField::paintEvent(QPaintEvent* event)
{
    QLineEdit::paintEvent(event);
    QPainter painter(this);
    const double opacity = isEnabled() ? 1 : 0.4;
    if (m_format.slider && !isTyping()) {
        const auto xOf = [&](double value) {
            const double share = (value - m_format.minimum) / (m_format.maximum - m_format.minimum);
            return 2 + (width() - 4) * std::clamp(share, 0.0, 1.0);
        };
        const QRectF bar(QPointF(xOf(0), 2), QPointF(xOf(m_value), height() - 2));
        painter.fillRect(bar.normalized(), colors::faded(colors::accent, 0.25 * opacity));
        painter.fillRect(QRectF(xOf(m_value) - 1, height() - 6, 2, 4), colors::faded(colors::accent, opacity));
    }
    if (!m_tag.isEmpty()) {
        painter.setPen(colors::faded(m_tagColor, opacity));
        painter.drawText(rect().adjusted(5, 0, 0, 0), Qt::AlignVCenter, m_tag);
    }
}

void addLabelledField(QToolBar& bar, const QString& label, double& setting, const NumberFormat& format)
{
    auto* field = new NumberField(label, format);
    field->setValue(setting);
    field->setFixedWidth(90);
    QObject::connect(field, &NumberField::edited, &bar, [&setting](double value) { setting = value; });
    bar.addWidget(new QLabel("   " + label + "  "));
    bar.addWidget(field);
}

} // namespace keyarc
