#include "core/io/gltf/Fields.h"

#include "core/base/Limits.h"
#include "core/io/Nesting.h"

#include <cmath>

namespace keyarc::gltf {

std::string extensionPath(const std::string& name)
{
    return "/extensions/" + name;
}

Json parsed(std::string_view text)
{
    requireShallow(text);
    return text.empty() ? Json::object() : Json::parse(text);
}

const Json& peek(const Json& object, std::string_view path)
{
    static const Json nothing;
    const Pointer pointer{std::string(path)};
    return object.contains(pointer) ? object.at(pointer) : nothing;
}

Json take(Json& object, const std::string& path)
{
    const Pointer pointer(path);
    if (!object.contains(pointer) || !object.at(pointer.parent_pointer()).is_object()) {
        return {};
    }
    Json value = std::move(object.at(pointer));
    object.at(pointer.parent_pointer()).erase(pointer.back());
    return value;
}

void prune(Json& object)
{
    for (auto member = object.begin(); object.is_object() && member != object.end();) {
        const bool prunable = member->is_object() && member.key() != "extras";
        if (prunable && member.key() == "extensions") {
            // Only in KHR_materials_ extensions is an empty object known to mean nothing.
            for (auto extension = member->begin(); extension != member->end(); ++extension) {
                extension.key().starts_with("KHR_materials_") ? prune(*extension) : void();
            }
        } else if (prunable) {
            prune(*member);
        }
        member = prunable && member->empty() ? object.erase(member) : std::next(member);
    }
}

QString textOf(const Json& value)
{
    return value.is_string() ? QString::fromStdString(value.get_ref<const std::string&>()) : QString();
}

bool isIndex(const Json& value)
{
    const double number = value.is_number() ? value.get<double>() : -1;
    return number >= 0 && number <= INT_MAX && number == std::round(number);
}

Json numberOf(double value)
{
    return value == std::round(value) && std::abs(value) <= limits::number ? Json(std::llround(value)) : Json(value);
}

} // namespace keyarc::gltf
