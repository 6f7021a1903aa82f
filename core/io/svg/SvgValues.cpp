#include "core/io/svg/SvgValues.h"

#include <QRegularExpression>

namespace keyarc::svg {
namespace {

Affine2 stepOf(const QString& name, const QString& arguments)
{
    const std::vector<double> all = numbersIn(QString(arguments).remove("px").remove("deg"));
    const auto at = [&](std::size_t index, double usual = 0) { return index < all.size() ? all[index] : usual; };
    Affine2 step = Affine2::Identity();
    if (name == "matrix" && all.size() == 6) {
        step.affine() = Eigen::Matrix<double, 2, 3>(all.data());
    } else if (name.startsWith("translate")) {
        step.translate(name.endsWith('Y') ? Vec2(0, at(0)) : Vec2(at(0), at(1)));
    } else if (name.startsWith("scale")) {
        step.scale(name.endsWith('Y') ? Vec2(1, at(0, 1)) : Vec2(at(0, 1), name.endsWith('X') ? 1 : at(1, at(0, 1))));
    } else if (name == "rotate") {
        step.translate(Vec2(at(1), at(2))).rotate(toRadians(at(0))).translate(Vec2(-at(1), -at(2)));
    } else if (name.startsWith("skew")) {
        (name.endsWith('Y') ? step(1, 0) : step(0, 1)) = std::tan(toRadians(at(0)));
    }
    return step;
}

} // namespace

QChar Scanner::peek()
{
    while (!m_left.isEmpty() && (m_left.front().isSpace() || m_left.front() == ',')) {
        m_left = m_left.sliced(1);
    }
    return m_left.isEmpty() ? QChar() : m_left.front();
}

QChar Scanner::take()
{
    const QChar next = peek();
    m_left = m_left.mid(1);
    return next;
}

std::optional<double> Scanner::number()
{
    qsizetype end = peek() == '-' || peek() == '+' ? 1 : 0;
    const auto isAt = [&](qsizetype at, QStringView any) { return at < m_left.size() && any.contains(m_left[at]); };
    const auto skipDigits = [&] {
        while (end < m_left.size() && m_left[end] >= u'0' && m_left[end] <= u'9') {
            ++end;
        }
    };
    skipDigits();
    end += isAt(end, u".") ? 1 : 0;
    skipDigits();
    // The e of "em" or "ex" is no exponent.
    if (const qsizetype digits = end + (isAt(end + 1, u"+-") ? 2 : 1);
        isAt(end, u"eE") && isAt(digits, u"0123456789")) {
        end = digits;
        skipDigits();
    }
    bool valid = false;
    const double value = m_left.first(end).toDouble(&valid);
    if (!valid || !(std::abs(value) < 1e12)) {
        return {};
    }
    m_left = m_left.sliced(end);
    return value;
}

std::vector<double> numbersIn(QStringView text)
{
    std::vector<double> all;
    Scanner scanner(text);
    while (const auto number = scanner.number()) {
        all.push_back(*number);
    }
    return all;
}

std::optional<double> lengthIn(QStringView text, double whole, double em)
{
    Scanner scanner(text);
    const auto number = scanner.number();
    const std::pair<QStringView, double> units[] = {
        {u"", 1},           {u"px", 1},         {u"%", whole / 100}, {u"pt", 96.0 / 72}, {u"pc", 16}, {u"in", 96},
        {u"cm", 96 / 2.54}, {u"mm", 96 / 25.4}, {u"em", em},         {u"ex", em / 2},    {u"rem", 16}};
    for (const auto& [name, size] : units) {
        if (number && scanner.rest().trimmed().compare(name, Qt::CaseInsensitive) == 0) {
            return *number * size;
        }
    }
    return {};
}

double shareIn(QStringView text, double usual)
{
    return std::clamp(lengthIn(text, 1).value_or(usual), 0.0, 1.0);
}

Affine2 transformIn(const QString& text)
{
    Affine2 whole = Affine2::Identity();
    for (const QString& step : text.split(')')) {
        whole = whole * stepOf(step.section('(', 0, 0).remove(',').trimmed(), step.section('(', 1));
    }
    return whole;
}

Affine2 fitted(const Box2& viewBox, const Box2& viewport, const QString& aspect)
{
    Vec2 scale = viewport.sizes().cwiseQuotient(viewBox.sizes());
    if (!aspect.contains("none")) {
        scale.setConstant(aspect.contains("slice") ? scale.maxCoeff() : scale.minCoeff());
    }
    const auto share = [&](const QString& axis) {
        return aspect.contains(axis + "Min") ? 0 : (aspect.contains(axis + "Max") ? 1 : 0.5);
    };
    const Vec2 spare =
        (viewport.sizes() - scale.cwiseProduct(viewBox.sizes())).cwiseProduct(Vec2(share("x"), share("Y")));
    return Eigen::Translation2d(viewport.min() + spare) * Eigen::Scaling(scale) * Eigen::Translation2d(-viewBox.min());
}

std::optional<Box2> viewBoxIn(QStringView text)
{
    const std::vector<double> all = numbersIn(text);
    if (all.size() != 4 || all[2] <= 0 || all[3] <= 0) {
        return {};
    }
    return Box2(Vec2(all[0], all[1]), Vec2(all[0] + all[2], all[1] + all[3]));
}

} // namespace keyarc::svg
