#include "core/edit/nodes/CustomProperties.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/edit/Refusals.h"
#include "core/edit/nodes/Renumbering.h"

namespace keyarc {
namespace {

void requireUnlocked(const Document& document, NodeId node)
{
    if (!document.isEditable(node)) {
        throw lockedOrHidden(document.node(node).name);
    }
}

} // namespace

int setCustomProperty(Document& document, NodeId node, const CustomProperty& property)
{
    requireUnlocked(document, node);
    if (property.name.isEmpty()) {
        throw Error("A custom property needs a name");
    }
    std::vector<CustomProperty> all = document.node(node).custom;
    const auto old = std::ranges::find(all, property.name, &CustomProperty::name);
    if (old != all.end() && old->width() == property.width()) {
        document.editNode(node).custom[old - all.begin()] = property;
        return widthOf({all.begin(), old});
    }
    old == all.end() ? void() : removeCustomProperty(document, node, property.name);
    Node& edited = document.editNode(node);
    if (edited.custom.size() >= limits::customProperties) {
        throw Error(QString("A node may have at most %1 custom properties").arg(limits::customProperties));
    }
    edited.custom.push_back(property);
    edited.values.resize(Property::Custom, widthOf(edited.custom));
    return widthOf(edited.custom) - property.width();
}

void removeCustomProperty(Document& document, NodeId node, const QString& name)
{
    requireUnlocked(document, node);
    std::vector<int> newIndex;
    int count = 0;
    for (const CustomProperty& property : document.node(node).custom) {
        std::generate_n(std::back_inserter(newIndex), property.width(),
                        [&] { return property.name == name ? -1 : count++; });
    }
    if (std::erase_if(document.editNode(node).custom,
                      [&](const CustomProperty& property) { return property.name == name; })
        == 0) {
        throw Error(
            QString("%1 has no custom property named %2").arg(listed({document.node(node).name}), listed({name})));
    }
    renumberLists(document, node, std::array{Property::Custom}, newIndex, count);
}

} // namespace keyarc
