#include "core/ops/Parameter.h"

#include "core/base/Limits.h"
#include "core/base/Names.h"

namespace keyarc {
namespace {

bool isPlainNumber(const QVariant& given)
{
    return given.typeId() == QMetaType::Double || given.typeId() == QMetaType::Int;
}

/// A number alone counts as a list of one.
std::optional<QList<double>> numbersIn(const QVariant& given)
{
    if (given.metaType() == QMetaType::fromType<QList<double>>()) {
        return given.value<QList<double>>();
    }
    return isPlainNumber(given) ? std::optional(QList<double>{given.toDouble()}) : std::nullopt;
}

} // namespace

Parameter Parameter::hidden() const
{
    Parameter copy = *this;
    copy.shown = false;
    return copy;
}

QString Parameter::typeName() const
{
    static const QStringList names{"number",  "integer", "flag",  "choice", "text", "vector",
                                   "numbers", "node",    "names", "file",   "value"};
    return names[static_cast<int>(type)];
}

QVariant Parameter::checked(const QVariant& given) const
{
    const bool isText = given.typeId() == QMetaType::QString;
    const auto require = [&](bool holds, const QString& wanted) {
        if (!holds) {
            throw BadArguments(name + " must be " + wanted
                               + (isText ? ", and not the text " + listed({given.toString().left(80)}) : QString()));
        }
    };
    const double lowest = std::max(format.minimum, -limits::number);
    const double highest = std::min(format.maximum, limits::number);
    const auto inRange = [&](double number) { return number >= lowest && number <= highest; };
    const QString range = QString(" from %1 to %2").arg(lowest).arg(highest);
    switch (type) {
    case ParameterType::Number:
        require(isPlainNumber(given) && inRange(given.toDouble()), "a number" + range);
        return given.toDouble();
    case ParameterType::Integer:
        require(isPlainNumber(given) && inRange(given.toDouble()) && given.toDouble() == std::round(given.toDouble()),
                "a whole number" + range);
        return given.toInt();
    case ParameterType::Flag: require(given.typeId() == QMetaType::Bool, "true or false"); return given;
    case ParameterType::Choice:
        require(isText && (choices.isEmpty() || choices.contains(given.toString())), "one of " + choices.join(", "));
        return given;
    case ParameterType::Names:
        require(isText || given.typeId() == QMetaType::QStringList || numbersIn(given) == QList<double>(),
                "a list of names");
        return isText ? QStringList{given.toString()} : given.toStringList();
    case ParameterType::File:
        require(isText || given.metaType() == QMetaType::fromType<InputFile>(), "a path");
        return given;
    case ParameterType::Text:
    case ParameterType::Node: require(isText, type == ParameterType::Node ? "a node's name" : "text"); return given;
    case ParameterType::PropertyValue:
        if (isText) {
            return given;
        }
        break;
    default: break;
    }
    const auto found = numbersIn(
        type == ParameterType::PropertyValue && given.typeId() == QMetaType::Bool ? QVariant(given.toInt()) : given);
    QList<double> numbers = found.value_or(QList<double>());
    const bool isVector = type == ParameterType::Vector;
    require(found && std::ranges::all_of(numbers, inRange) && (!isVector || numbers.size() == 2 || numbers.size() == 3),
            (isVector ? "three numbers" : "numbers") + range);
    if (isVector && numbers.size() == 2) {
        numbers.append(value.value<QList<double>>().value(2, std::clamp(0.0, lowest, highest)));
    }
    return QVariant::fromValue(numbers);
}

QVariant Parameter::parsed(const QString& text) const
{
    static const QMap<QString, bool> truths{{"true", true},   {"yes", true}, {"on", true},   {"1", true},
                                            {"false", false}, {"no", false}, {"off", false}, {"0", false}};
    const QStringList parts = text.split(',', Qt::SkipEmptyParts);
    QList<double> numbers;
    for (const QString& part : parts) {
        bool ok = false;
        if (const double number = part.toDouble(&ok); ok) {
            numbers << number;
        }
    }
    const bool numeric = !parts.isEmpty() && numbers.size() == parts.size();
    switch (type) {
    case ParameterType::Number:
    case ParameterType::Integer:
        return checked(numeric && numbers.size() == 1 ? QVariant(numbers.front()) : QVariant(text));
    case ParameterType::Flag:
        return checked(truths.contains(text.toLower()) ? QVariant(truths[text.toLower()]) : QVariant(text));
    case ParameterType::Vector:
    case ParameterType::Numbers:
    case ParameterType::PropertyValue: return checked(numeric ? QVariant::fromValue(numbers) : QVariant(text));
    case ParameterType::Names: return parts;
    default: return checked(text);
    }
}

QVariant numberList(std::span<const double> numbers)
{
    return QVariant::fromValue(QList<double>(numbers.begin(), numbers.end()));
}

QVariant numberList(const Vec3& vector)
{
    return numberList(std::span(vector.data(), 3));
}

namespace parameter {

Parameter number(const QString& name, const QString& label, const QVariant& value, const NumberFormat& format)
{
    return {name, label, ParameterType::Number, value, format};
}

Parameter integer(const QString& name, const QString& label, const QVariant& value, double minimum, double maximum)
{
    return {name,
            label,
            ParameterType::Integer,
            value,
            {.step = 0.05, .decimals = 0, .minimum = minimum, .maximum = maximum}};
}

Parameter frame(const QString& name, const QString& label)
{
    return number(
        name, label, {},
        {.step = 0.2, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true});
}

Parameter frames(const QString& name, const QString& label, const QVariant& value, double minimum, double maximum)
{
    return number(name, label, value,
                  {.step = 0.1,
                   .decimals = 0,
                   .unit = " frames",
                   .minimum = minimum,
                   .maximum = maximum,
                   .typedFractions = true});
}

Parameter flag(const QString& name, const QString& label, const QVariant& value)
{
    return {name, label, ParameterType::Flag, value};
}

Parameter choice(const QString& name, const QString& label, const QVariant& value, const QStringList& choices,
                 const QStringList& labels)
{
    return {name, label, ParameterType::Choice, value, {}, choices, labels};
}

Parameter vector(const QString& name, const QString& label, const QVariant& value, const NumberFormat& format)
{
    return {name, label, ParameterType::Vector, value, format};
}

Parameter text(const QString& name, const QString& label)
{
    return {name, label, ParameterType::Text};
}

Parameter other(ParameterType type, const QString& name, const QString& label)
{
    return Parameter{name, label, type}.hidden();
}

} // namespace parameter

} // namespace keyarc
