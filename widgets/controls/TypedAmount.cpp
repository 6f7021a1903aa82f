#include "widgets/controls/TypedAmount.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"

#include <QKeyEvent>

namespace keyarc {

void TypedAmount::take(const QKeyEvent& event)
{
    const QString text = event.text();
    if (event.key() == Qt::Key_Backspace) {
        m_negative = m_negative && !m_text.isEmpty();
        m_text.chop(1);
    } else if (text == "-") {
        m_negative = !m_negative;
    } else if (text.size() == 1 && QString("0123456789.,*/").contains(text) && m_text.size() < 40) {
        m_text += text;
    }
}

std::optional<double> TypedAmount::value() const
{
    for (QString text = m_text; !text.isEmpty(); text.chop(1)) {
        if (const auto number = evaluateArithmetic(text)) {
            return std::min(*number, limits::number) * (m_negative ? -1 : 1);
        }
    }
    return {};
}

QString TypedAmount::prompt() const
{
    return m_text.isEmpty() && !m_negative ? QString()
                                           : QString("Typed: %1%2   ·   ").arg(m_negative ? "-" : "", m_text);
}

} // namespace keyarc
