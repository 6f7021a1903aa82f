#include "core/io/gltf/KeptFields.h"

#include "core/io/gltf/Fields.h"

#include <ranges>
#include <set>

namespace keyarc {
namespace gltf {
namespace {

/// The scalar values found within each extension, by its name, and within "extras".
using Contents = std::map<QString, std::set<std::string>>;

void gather(const Json& value, const QString& within, Contents& contents)
{
    if (!value.is_structured()) {
        // A whole number in an extension may be an index.
        within.isEmpty() || (isIndex(value) && within != "extras") ? void()
                                                                   : void(contents[within].insert(value.dump()));
        return;
    }
    for (auto member = value.begin(); member != value.end(); ++member) {
        const std::string name = value.is_object() && within != "extras" ? member.key() : "";
        if (name == "extensions" && member->is_object()) {
            for (const auto& [extension, fields] : member->items()) {
                const QString what = "extension " + QString::fromStdString(extension);
                // A texture transform's numbers become material parameters, so the empty extension is not counted.
                extension == "KHR_texture_transform" ? void() : void(contents[what]);
                gather(fields, what, contents);
            }
        } else if (within != "extras" || !value.is_object() || member.key() != "fps") {
            gather(*member, name == "extras" ? "extras" : within, contents);
        }
    }
}

void gather(const Passthrough& passthrough, Contents& contents, bool lenient)
{
    for (const Fragment& fragment : passthrough | std::views::values) {
        Contents own;
        gather(parsed({fragment.json.data(), std::size_t(fragment.json.size())}), {}, own);
        const bool broken = lenient && std::ranges::count(fragment.references, std::optional(0), &Reference::id) > 0;
        for (auto& [what, words] : own) {
            std::set<std::string>& all = contents[what];
            broken ? void() : all.merge(words);
        }
    }
}

} // namespace
} // namespace gltf

QStringList keptFieldsMissing(const Passthrough& own, std::span<const Passthrough* const> others)
{
    gltf::Contents wanted;
    gltf::Contents found;
    try {
        gltf::gather(own, wanted, true);
        for (std::size_t at = 0; at < others.size() && !wanted.empty(); ++at) {
            gltf::gather(*others[at], found, false);
        }
    } catch (const gltf::Json::exception&) {
        return {"damaged glTF fields"};
    }
    QStringList missing;
    for (const auto& [what, words] : wanted) {
        if (!found.contains(what) || !std::ranges::includes(found[what], words)) {
            missing << what;
        }
    }
    const auto isDeletedBone = [](const Reference& at) { return at.id == 0 && at.at.contains("/humanBones/"); };
    if (std::ranges::any_of(
            own, [&](const auto& entry) { return std::ranges::any_of(entry.second.references, isDeletedBone); })) {
        missing << "deleted bones in the VRM humanoid";
    }
    return missing;
}

} // namespace keyarc
