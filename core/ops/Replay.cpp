#include "core/ops/Replay.h"

#include "core/eval/Looping.h"
#include "core/io/scene/ScenePatch.h"
#include "core/ops/Addresses.h"

#include <set>

namespace keyarc {
namespace {

using Steps = std::vector<Step>;

const Clip& clipOf(const EditorState& state)
{
    return *state.document.clips[state.clip];
}

bool haveSameParts(const EditorState& a, const EditorState& b)
{
    const auto idOf = [](const auto& part) { return part->id; };
    return a.clip == b.clip && clipOf(a).layers == clipOf(b).layers
        && std::ranges::equal(a.document.nodes, b.document.nodes, {}, idOf, idOf)
        && std::ranges::equal(a.document.materials, b.document.materials, {}, idOf, idOf);
}

/// Those of the steps that change something, if together they repeat the action. Otherwise none.
Steps verified(const Steps& steps, const Action& action)
{
    constexpr std::size_t mostSteps = 300;
    if (steps.empty() || steps.size() > mostSteps) {
        return {};
    }
    SceneEditor editor;
    editor.rewindTo(action);
    Steps needed;
    for (const Step& step : steps) {
        if (!editor.perform(step.id, step.arguments)) {
            return {};
        }
        if (editor.history().index() > std::ssize(needed)) {
            needed.push_back(step);
        }
    }
    return editor.document() == action.after.document ? needed : Steps();
}

/// Those that were added, removed or changed.
std::vector<ChannelId> changedChannels(const Action& action)
{
    const Clip& before = clipOf(action.before);
    const Clip& after = clipOf(action.after);
    std::vector<ChannelId> changed;
    for (const auto& [id, channel] : after.channels) {
        if (!before.channel(id) || *before.channel(id) != channel) {
            changed.push_back(id);
        }
    }
    std::ranges::copy_if(before.channels | std::views::keys, std::back_inserter(changed),
                         [&](const ChannelId& id) { return !after.channel(id); });
    return changed;
}

/// Those whose own value or whose keys changed, or that the clip holds a value for. Some may show no change.
std::set<Address> touchedAddresses(const Action& action)
{
    const Document& before = action.before.document;
    const Document& after = action.after.document;
    std::set<Address> touched;
    const auto compare = [&](Owner kind, int owner, const PropertyValues& was, const PropertyValues& is) {
        for (const PropertyInfo& info : was == is ? std::span<const PropertyInfo>() : properties()) {
            if (info.owner == kind && was.channelCount(info.id) == is.channelCount(info.id)
                && !std::ranges::equal(was.numbers(info.id), is.numbers(info.id))) {
                std::ranges::copy(after.addressesOf(owner, info.id), std::inserter(touched, touched.end()));
            }
        }
    };
    compare(Owner::Scene, 0, before.scene, after.scene);
    std::ranges::for_each(after.nodes, [&](const auto& node) {
        compare(Owner::Node, node->id, before.node(node->id).values, node->values);
    });
    std::ranges::for_each(after.materials, [&](const auto& material) {
        compare(Owner::Material, material->id, before.material(material->id).values, material->values);
    });
    std::ranges::for_each(changedChannels(action), [&](const ChannelId& id) { touched.insert(id.address); });
    for (const AddressValues* held : {&clipOf(action.after).fixed, clipOf(action.after).unkeyedAt(action.context.frame),
                                      clipOf(action.before).unkeyedAt(action.context.frame)}) {
        if (held) {
            std::ranges::copy(*held | std::views::keys, std::inserter(touched, touched.end()));
        }
    }
    // A list may have changed its length.
    const auto isIn = [](const Document& document, const Address& address) {
        return infoOf(address.property).owner == Owner::Layer
            || address.index < document.valuesOf(address).channelCount(address.property);
    };
    std::erase_if(touched, [&](const Address& address) { return !isIn(before, address) || !isIn(after, address); });
    return touched;
}

Value shownIn(const EditorState& state, const Address& address, const Action& action)
{
    return shownValue(state.document, clipOf(state), address, action.context.frame);
}

/// A step for each address or, where all the numbers of a vector are among them, one for the whole.
Steps onProperties(const QString& id, const std::set<Address>& addresses, const Action& action, bool withValues)
{
    Steps steps;
    for (const Address& address : addresses) {
        const PropertyInfo& info = infoOf(address.property);
        const std::vector<Address> all = info.isList() || info.owner == Owner::Layer
            ? std::vector<Address>()
            : action.after.document.addressesOf(address.owner, address.property);
        const bool whole =
            all.size() > 1 && std::ranges::all_of(all, [&](const Address& each) { return addresses.contains(each); });
        if (whole && address != all.front()) {
            continue;
        }
        QList<double> numbers;
        for (const Address& each : whole ? all : std::vector{address}) {
            const Value value = shownIn(action.after, each, action);
            std::copy_n(value.data(), widthOf(info.curveKind()), std::back_inserter(numbers));
        }
        Arguments arguments{{"property", addressName(action.before, address, whole)}};
        if (withValues) {
            arguments["value"] = numbers.size() == 1 ? scriptValue(action.after.document, info, numbers.front())
                                                     : QVariant::fromValue(numbers);
        }
        steps.push_back({id, arguments});
    }
    return steps;
}

Steps renaming(const Action& action)
{
    const Node* active = action.after.document.find(action.before.selection.active());
    if (!active || active->name == action.before.document.node(active->id).name) {
        return {};
    }
    return {{"node.rename", {{"name", active->name}}}};
}

Steps reparenting(const Action& action)
{
    for (const NodeId id : action.before.selection.nodes) {
        if (const NodeId parent = action.after.document.node(id).parent;
            parent != action.before.document.node(id).parent) {
            return {parent == noNode ? Step{"node.unparent"}
                                     : Step{"node.parent", {{"parent", action.after.document.node(parent).name}}}};
        }
    }
    return {};
}

Steps settingValues(const Action& action)
{
    std::set<Address> changed = touchedAddresses(action);
    std::erase_if(changed, [&](const Address& address) {
        const auto stays = [&](const Address& at) {
            return shownIn(action.before, at, action) == shownIn(action.after, at, action);
        };
        // A change of rotation mode converts the rotation by itself.
        return stays(address)
            || (infoOf(address.property).transform && !stays({address.owner, Property::RotationMode}));
    });
    return onProperties("property.set", changed, action, true);
}

std::set<Address> rekeyedAddresses(const Action& action)
{
    const std::set<Address> sound = touchedAddresses(action);
    std::set<Address> addresses;
    for (const ChannelId& id : changedChannels(action)) {
        if (sound.contains(id.address)) {
            addresses.insert(id.address);
        }
    }
    return addresses;
}

Steps keying(const Action& action)
{
    return onProperties("property.key", rekeyedAddresses(action), action, true);
}

Steps unkeying(const Action& action)
{
    return onProperties("property.unkey", rekeyedAddresses(action), action, false);
}

Steps movingKeys(const Action& action)
{
    const KeySelection& before = action.before.selection.keys;
    const KeySelection& after = action.after.selection.keys;
    if (before.isEmpty() || after.isEmpty()) {
        return {};
    }
    return {{"keys.move", {{"frames", after.first().front() - before.first().front()}}}};
}

/// After any move in time, the keys that still differ get their values.
Steps writingKeys(const Action& action)
{
    Steps steps = movingKeys(action);
    if (!steps.empty() && steps.front().arguments["frames"] == 0.0) {
        steps.clear();
    }
    for (const ChannelId& id : changedChannels(action)) {
        if (!clipOf(action.after).channel(id) || !clipOf(action.before).channel(id)) {
            return {};
        }
        const KeyList old = playedCurve(clipOf(action.before), id).keys;
        QList<double> frames;
        QList<double> values;
        for (const Key& key : playedCurve(clipOf(action.after), id).keys.all()) {
            if (const auto index = old.indexAt(key.frame); !index || old.value(*index) != key.value) {
                frames << key.frame;
                std::copy_n(key.value.data(), widthOf(old.kind()), std::back_inserter(values));
            }
        }
        steps.push_back({"keys.write",
                         {{"property", channelName(action.before, id)},
                          {"frames", QVariant::fromValue(frames)},
                          {"values", QVariant::fromValue(values)}}});
    }
    return steps;
}

Steps settingRange(const Action& action)
{
    return {{"clip.range", {{"start", clipOf(action.after).start}, {"end", clipOf(action.after).end}}}};
}

} // namespace

std::vector<Step> stepsOf(const Action& action)
{
    if (action.operation) {
        Arguments given = action.arguments;
        // A dialog's values are shown even at their defaults, since they are what one changes in a script.
        given.removeIf([&](Arguments::iterator entry) {
            const Parameter& parameter = action.operation->parameter(entry.key());
            return entry.value() == parameter.value && !(parameter.shown && action.operation->label.endsWith(u'…'));
        });
        return {{action.operation->id, given}};
    }
    if (haveSameParts(action.before, action.after)) {
        for (const auto guess :
             {renaming, reparenting, settingValues, keying, unkeying, movingKeys, writingKeys, settingRange}) {
            if (Steps steps = verified(guess(action), action); !steps.empty()) {
                return steps;
            }
        }
    }
    return {{"scene.patch", {{"patch", QString::fromUtf8(scenePatch(action.before.document, action.after.document))}}}};
}

} // namespace keyarc
