#include "core/io/scene/SceneParts.h"

namespace keyarc::json {
namespace {

/// A property's name in two parts, where a dot divides it.
struct Member {
    std::string group;
    std::string name;
};

const Member& memberOf(const PropertyInfo& property)
{
    static const std::vector<Member> all = [] {
        std::vector<Member> members;
        for (const PropertyInfo& info : properties()) {
            members.push_back({info.name.section('.', -2, -2).toStdString(), info.name.section('.', -1).toStdString()});
        }
        return members;
    }();
    return all[static_cast<int>(property.id)];
}

bool isOneChannel(const PropertyInfo& info)
{
    return info.type == ValueType::Quaternion || (!info.isList() && info.defaults.size() == 1);
}

Json writeProperty(const Document& document, const PropertyInfo& info, const PropertyValues& values)
{
    if (info.type != ValueType::Vectors) {
        return isOneChannel(info) ? writeValue(document, info, values.get(info.id, 0))
                                  : numbers(values.numbers(info.id));
    }
    Json list = Json::array();
    for (int element = 0; element < values.length(info.id); ++element) {
        list.push_back(numbers(values.numbers(info.id).subspan(3 * element, 3)));
    }
    return list;
}

std::vector<double> readVectors(const Field& field, int length)
{
    if (field.size() != length) {
        field.fail(QString("expected one [x, y, z] for each of %1 points").arg(length));
    }
    std::vector<double> all;
    for (int element = 0; element < length; ++element) {
        std::ranges::copy(field.at(element).exactly(3), std::back_inserter(all));
    }
    return all;
}

} // namespace

void readProperty(const Reading& reading, const PropertyInfo& info, const Field& field, PropertyValues& values)
{
    const int count = values.channelCount(info.id);
    std::vector<double> all;
    if (!isOneChannel(info)) {
        all = info.type == ValueType::Vectors ? readVectors(field, count / 3) : field.exactly(count);
    }
    for (int index = 0; index < count; ++index) {
        const Value value = all.empty() ? readValue(reading, info, field) : scalarValue(all[index]);
        if (value.x() < info.minimum || value.x() > info.maximum) {
            field.fail(QString("%1 is outside %2 to %3").arg(value.x()).arg(info.minimum).arg(info.maximum));
        }
        if (info.whole && value.x() != std::round(value.x())) {
            field.fail(QString("%1 is not a whole number").arg(value.x()));
        }
        values.set(info.id, index, value);
    }
}

void writeProperties(const Document& document, Owner owner, const PropertyValues& values,
                     const PropertyValues& defaults, Json& object)
{
    for (const PropertyInfo& info : properties()) {
        const auto own = values.numbers(info.id);
        // Most lists take their length from another, so one that is all defaults can be left out.
        const bool usual = info.isList() && !info.sizes ? std::ranges::count(own, info.defaults[0]) == std::ssize(own)
                                                        : std::ranges::equal(own, defaults.numbers(info.id));
        if (info.owner == owner && !usual) {
            const auto& [group, name] = memberOf(info);
            (group.empty() ? object : object[group])[name] = writeProperty(document, info, values);
        }
    }
    // In the file, the presence of a phase means that the shutter is not centred.
    if (owner == Owner::Scene && !values.flag(Property::ShutterCentred)) {
        object["shutter"]["phase"] = number(values.number(Property::ShutterPhase));
        object["shutter"].erase("centred");
    } else if (owner == Owner::Scene && values.flag(Property::ShutterPhase)) {
        object["shutter"]["centred"] = true;
    }
}

void readProperties(const Reading& reading, Owner owner, const Field& object, PropertyValues& values)
{
    std::map<std::string, std::optional<Field>> groups;
    for (const PropertyInfo& info : properties()) {
        if (info.owner != owner) {
            continue;
        }
        const auto& [groupName, name] = memberOf(info);
        const Field* holder = &object;
        if (!groupName.empty()) {
            if (!groups.contains(groupName)) {
                groups.emplace(groupName, object.find(groupName));
            }
            const auto& group = groups.at(groupName);
            holder = group ? &*group : nullptr;
        }
        if (const auto field = holder ? holder->find(name) : std::nullopt) {
            readProperty(reading, info, *field, values);
        }
    }
    if (const auto& shutter = groups["shutter"]; shutter && shutter->find("phase") && !shutter->find("centred")) {
        values.setNumber(Property::ShutterCentred, 0);
    }
    for (const auto& [name, group] : groups) {
        if (group) {
            group->warnOfUnread();
        }
    }
}

} // namespace keyarc::json
