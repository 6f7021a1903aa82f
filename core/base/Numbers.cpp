#include "core/base/Numbers.h"

#include <QRegularExpression>
#include <cmath>

namespace keyarc {
namespace {

/// Recursive descent. A syntax error is a NaN, which spreads to the result.
class Arithmetic {
public:
    explicit Arithmetic(QString text)
        : m_text(std::move(text))
    {
    }

    double whole()
    {
        const double value = sum();
        return m_text.trimmed().isEmpty() ? value : NAN;
    }

private:
    bool take(char symbol)
    {
        m_text = m_text.trimmed();
        const bool found = m_text.startsWith(QLatin1Char(symbol));
        m_text.remove(0, found ? 1 : 0);
        return found;
    }

    double sum()
    {
        for (double value = product();;) {
            if (take('+')) {
                value += product();
            } else if (take('-')) {
                value -= product();
            } else {
                return value;
            }
        }
    }

    double product()
    {
        for (double value = power();;) {
            if (take('*')) {
                value *= power();
            } else if (take('/')) {
                value /= power();
            } else {
                return value;
            }
        }
    }

    double power()
    {
        if (take('-')) {
            return -power();
        }
        take('+');
        const double base = operand();
        return !std::isnan(base) && take('^') ? raised(base, power()) : base;
    }

    static double raised(double base, double exponent) { return std::isnan(exponent) ? NAN : std::pow(base, exponent); }

    double operand()
    {
        if (take('(')) {
            const double value = sum();
            return take(')') ? value : NAN;
        }
        static const QRegularExpression number(R"(^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)");
        const QString digits = number.match(m_text).captured();
        m_text.remove(0, digits.size());
        return digits.isEmpty() ? NAN : digits.toDouble();
    }

    QString m_text;
};

} // namespace

std::optional<double> evaluateArithmetic(const QString& text)
{
    constexpr int longest = 500; // Bounds the recursion.
    if (text.size() > longest) {
        return {};
    }
    const double value = Arithmetic(QString(text).replace(',', '.').replace(u'−', '-').remove(u'°')).whole();
    return std::isfinite(value) ? std::optional(value) : std::nullopt;
}

QString formatNumber(double value, int decimals)
{
    QString text = QString::number(value, 'f', decimals);
    while (text.contains('.') && (text.endsWith('0') || text.endsWith('.'))) {
        text.chop(1);
    }
    return text == "-0" ? "0" : text;
}

double snapped(double value, double step)
{
    // Dividing by 10 gives the double nearest a tenth; multiplying by 0.1 need not.
    return step < 1 ? std::round(value / step) / (1 / step) : std::round(value / step) * step;
}

double roundStep(double minimum)
{
    const double power = std::pow(10.0, std::floor(std::log10(minimum)));
    for (const double multiple : {1, 2, 5}) {
        if (multiple * power >= minimum) {
            return multiple * power;
        }
    }
    return 10 * power;
}

} // namespace keyarc
