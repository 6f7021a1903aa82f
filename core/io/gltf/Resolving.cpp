#include "core/io/gltf/write/Output.h"

namespace keyarc::gltf {
namespace {

/// A marker for a value that is to be removed. Parsing JSON text never gives a binary value.
Json gone()
{
    return Json::binary({});
}

/// Renumbers indices into one of an extension's own lists, such as VRM's spring colliders. They are found as arrays of
/// integers with the same `name` as that list. `numbers` gives each new index, or -1.
void renumber(Json& value, const std::string& name, const std::vector<int>& numbers)
{
    for (auto member = value.begin(); value.is_structured() && member != value.end(); ++member) {
        if (value.is_object() && member.key() == name && member->is_array() && std::ranges::all_of(*member, isIndex)) {
            for (Json& index : *member) {
                const int number = index.get<std::size_t>() < numbers.size() ? numbers[index.get<std::size_t>()] : -1;
                index = number < 0 ? gone() : Json(number);
            }
        } else if (!value.is_object() || member.key() != "extras") {
            renumber(*member, name, numbers);
        }
    }
}

/// Whether the reference names a node for the sake of its mesh, which an export may move to a child.
bool meansItsMesh(const Reference& reference)
{
    return reference.list == "nodes"
        && (reference.at.contains("/morphTargetBinds/") || reference.at.contains("/meshAnnotations/"));
}

bool sweep(Json& value);

/// Returns the new index of each element, or -1; nothing if none was removed.
std::vector<int> sweepList(Json& list)
{
    std::vector<int> numbers;
    Json kept = Json::array();
    for (Json& element : list) {
        const bool goes = sweep(element);
        numbers.push_back(goes ? -1 : static_cast<int>(kept.size()));
        goes ? void() : kept.push_back(std::move(element));
    }
    list = std::move(kept);
    return list.size() == numbers.size() ? std::vector<int>() : numbers;
}

/// Removes the gone() markers, and whatever is then empty or lacks an essential member (see `subjects`). Returns
/// whether the value itself must be removed.
bool sweep(Json& value)
{
    static const std::set<std::string> subjects{"node",   "mesh",  "material",   "source",   "index",    "constraint",
                                                "joints", "bones", "humanBones", "humanoid", "mappings", "ids"};
    if (value.is_array()) {
        return !sweepList(value).empty() && value.empty();
    }
    bool orphaned = false;
    const bool hadMembers = value.is_object() && !value.empty();
    for (bool again = hadMembers; std::exchange(again, false);) {
        for (auto member = value.begin(); member != value.end();) {
            bool goes = false;
            if (member->is_array() && !member->empty() && member->front().is_object()) {
                if (const std::vector<int> numbers = sweepList(*member); !numbers.empty()) {
                    renumber(value, member.key(), numbers);
                    again = true;
                    goes = member->empty();
                }
            } else {
                goes = sweep(*member);
            }
            orphaned = orphaned || (goes && subjects.contains(member.key()));
            member = goes ? value.erase(member) : std::next(member);
        }
    }
    return value == gone() || orphaned || (hadMembers && value.empty());
}

} // namespace

Json Output::resolved(const Passthrough& passthrough, const QString& key)
{
    const auto found = passthrough.find(key);
    if (found == passthrough.end()) {
        return Json::object();
    }
    const Fragment& fragment = found->second;
    Json fields = parsed({fragment.json.data(), std::size_t(fragment.json.size())});
    bool broken = false;
    for (const Reference& reference : fragment.references) {
        const std::string name = reference.list.toStdString();
        Json& place = fields.at(Pointer(reference.at.toStdString()));
        int index = -1;
        if (reference.id) {
            index = *reference.id == 0 ? -1 : indexOf(meansItsMesh(reference) ? "mesh nodes" : name, *reference.id);
            index += index < 0 ? 0 : reference.shapeKey.value_or(0);
        } else if (reference.file && name == "images") {
            index = addImage(*reference.file);
        } else if (reference.file) {
            const auto [view, added] = m_keptViews.try_emplace({reference.file.get(), place.dump()});
            index = added ? view->second = addView(reference.file->bytes, place) : view->second;
        } else if (name == "samplers") {
            index = addSampler(place);
        } else if (!broken || !sweep(place)) {
            index = addOnce(name, place);
        }
        place = index < 0 ? gone() : indexInto(name, index);
        broken = broken || index < 0;
    }
    if (broken) {
        // Primitives and scenes keep their indices, however little is left of them.
        Json placed;
        for (const char* name : {"primitives", "scenes"}) {
            if (Json items = take(fields, std::string("/") + name); items.is_array()) {
                std::ranges::for_each(items, sweep);
                placed[name] = std::move(items);
            }
        }
        sweep(fields);
        placed.is_null() ? void() : fields.update(placed);
    }
    return fields;
}

} // namespace keyarc::gltf
