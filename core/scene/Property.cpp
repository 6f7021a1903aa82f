#include "core/scene/Property.h"

#include "core/base/Limits.h"

#include <QRegularExpression>
#include <QStringBuilder>

namespace keyarc {
namespace {

QLatin1StringView componentLetters(const PropertyInfo& info)
{
    const ValueType type = info.type;
    if (type == ValueType::Color || info.colors) {
        return QLatin1StringView("rgb");
    }
    return QLatin1StringView(type == ValueType::Vector || type == ValueType::Vectors ? "xyz" : "");
}

bool isIndexed(ValueType type)
{
    return type == ValueType::List || type == ValueType::Vectors || type == ValueType::Matrix;
}

} // namespace

bool PropertyInfo::isDiscrete() const
{
    using enum ValueType;
    return type == Integer || type == Flag || type == Choice || type == Camera || type == Node;
}

CurveKind PropertyInfo::curveKind() const
{
    return type == ValueType::Quaternion ? CurveKind::Rotation : CurveKind::Scalar;
}

double PropertyInfo::constrain(double number) const
{
    number = std::clamp(number, std::max(minimum, -limits::number), std::min(maximum, limits::number));
    if (type == ValueType::Flag || type == ValueType::Choice) {
        number = std::clamp(number, 0.0, type == ValueType::Flag ? 1.0 : choices.size() - 1.0);
    }
    return isDiscrete() || whole ? std::round(number) : number;
}

const PropertyInfo& infoOf(Property property)
{
    return properties()[static_cast<int>(property)];
}

QString componentLabel(const Address& address)
{
    return QString(componentLetters(infoOf(address.property)).mid(address.index % 3, 1)).toUpper();
}

QString pathOf(const Address& address)
{
    const PropertyInfo& info = infoOf(address.property);
    const QString name =
        isIndexed(info.type) ? QString("%1[%2]").arg(info.name).arg(address.index / info.elementWidth()) : info.name;
    const QLatin1StringView component = componentLetters(info).mid(address.index % 3, 1);
    return component.isEmpty() ? name : name % '.' % component;
}

std::optional<ParsedPath> parsePath(const QString& path, Owner owner)
{
    static const QRegularExpression subscript(R"(^\[(\d{1,8})\](?:\.([xyzrgb]))?$)");
    for (const PropertyInfo& info : properties()) {
        if (info.owner != owner || !path.startsWith(info.name)) {
            continue;
        }
        const QString tail = path.mid(info.name.size());
        const QString letters = componentLetters(info);
        if (tail.isEmpty()) {
            return ParsedPath{info.id, letters.isEmpty() && !isIndexed(info.type) ? std::optional(0) : std::nullopt};
        }
        if (!info.isList() && tail.size() == 2 && tail[0] == '.' && letters.contains(tail[1])) {
            return ParsedPath{info.id, letters.indexOf(tail[1])};
        }
        if (const auto match = subscript.match(tail); isIndexed(info.type) && match.hasMatch()
            && match.captured(2).isEmpty() == letters.isEmpty() && letters.contains(match.captured(2))) {
            return ParsedPath{
                info.id, match.captured(1).toInt() * info.elementWidth() + int(letters.indexOf(match.captured(2)))};
        }
    }
    return {};
}

} // namespace keyarc
