// The part of SceneEditor that selects nodes, keys, points and bars. Selecting makes no undo step.
#include "core/edit/keys/MaterialKeys.h"
#include "core/edit/nodes/MaterialEdits.h"
#include "core/eval/Links.h"
#include "core/eval/rig/Character.h"
#include "core/ops/SceneEditor.h"

#include <QSet>
#include <set>
#include <utility>

namespace keyarc {

std::vector<ChannelId> SceneEditor::selectedChannels() const
{
    if (m_selectedChannels) {
        return *m_selectedChannels;
    }
    std::vector<ChannelId> channels = channelsWithMaterials(document(), clip(), selection().nodes);
    std::ranges::copy(settingsPosedBy(document(), clip(), selection().nodes), std::back_inserter(channels));
    std::ranges::sort(channels);
    std::erase_if(channels, [this](const ChannelId& id) { return id != channelFor(clip(), layer(), id.address); });
    return m_selectedChannels.emplace(std::move(channels));
}

void SceneEditor::select(std::span<const NodeId> nodes, SelectMode mode)
{
    Selection selection = m_state.selection;
    const QSet<NodeId> given(nodes.begin(), nodes.end());
    std::erase_if(selection.nodes, [&](NodeId id) { return mode == SelectMode::Replace || given.contains(id); });
    std::ranges::copy_if(nodes, std::back_inserter(selection.nodes), [&](NodeId id) {
        return mode != SelectMode::Remove && !(mode == SelectMode::Toggle && m_state.selection.contains(id));
    });
    if (selection.nodes != m_state.selection.nodes) {
        std::set<int> kept = materialsOn(document(), selection.nodes);
        kept.insert(selection.nodes.begin(), selection.nodes.end());
        selection.keys.removeIf([&](KeySelection::iterator entry) {
            return infoOf(entry.key().address.property).owner == Owner::Layer
                || !kept.contains(entry.key().address.owner);
        });
        if (selection.active() != m_state.selection.active()) {
            editShape(-1);
            selection.shape = -1;
            selection.points.clear();
        }
        selection.plant = selection.flight = -1;
        m_state.selection = std::move(selection);
        m_selectedChannels.reset();
        emit selectionChanged();
    }
}

void SceneEditor::selectKeys(const KeySelection& keys, SelectMode mode)
{
    const KeySelection& old = m_state.selection.keys;
    const KeySelection linked = existing(clip(), keys);
    const bool removes = mode == SelectMode::Remove || (mode == SelectMode::Toggle && without(keys, old).isEmpty());
    KeySelection result =
        removes ? without(old, linked) : united(linked, mode == SelectMode::Replace ? KeySelection() : old);
    if (const int bar =
            std::max(std::exchange(m_state.selection.plant, -1), std::exchange(m_state.selection.flight, -1));
        bar >= 0 || result != old) {
        m_state.selection.keys = std::move(result);
        emit selectionChanged();
    }
}

void SceneEditor::selectKeysAndNodes(const KeySelection& keys, SelectMode mode)
{
    std::vector<NodeId> owners;
    for (const ChannelId& id : keys.keys()) {
        if (infoOf(id.address.property).owner == Owner::Node && (owners.empty() || owners.back() != id.address.owner)) {
            owners.push_back(id.address.owner);
        }
    }
    // A material needs one node that uses it: one that is selected already, or else the first.
    std::set<MaterialId> reached = materialsOn(document(), owners);
    for (const ChannelId& id : keys.keys()) {
        if (infoOf(id.address.property).owner == Owner::Material && reached.insert(id.address.owner).second) {
            const std::vector<NodeId> users = usersOf(document(), id.address.owner);
            auto user = std::ranges::find_if(users, [this](NodeId node) { return selection().contains(node); });
            user = user == users.end() ? users.begin() : user;
            if (user != users.end() && std::ranges::count(owners, *user) == 0) {
                owners.push_back(*user);
            }
        }
    }
    const bool covered = std::ranges::all_of(owners, [this](NodeId id) { return selection().contains(id); });
    if (!covered && mode != SelectMode::Remove) {
        select(owners, mode == SelectMode::Replace ? mode : SelectMode::Add);
    }
    selectKeys(keys, mode);
}

void SceneEditor::selectPoints(std::span<const int> points, SelectMode mode)
{
    const std::vector<int>& old = m_state.selection.points;
    std::set<int> all(old.begin(), mode == SelectMode::Replace ? old.begin() : old.end());
    for (const int index : points) {
        mode == SelectMode::Remove || (mode == SelectMode::Toggle && all.contains(index)) ? void(all.erase(index))
                                                                                          : void(all.insert(index));
    }
    if (!std::ranges::equal(all, old)) {
        m_state.selection.points.assign(all.begin(), all.end());
        emit selectionChanged();
    }
}

void SceneEditor::editShape(int shape)
{
    if (shape != selection().shape) {
        EditorState state = m_state;
        state.selection.shape = shape;
        restore(std::move(state));
    }
}

void SceneEditor::selectPlant(int index)
{
    editShape(-1);
    const NodeId foot = clip().plants.at(index).node;
    const NodeId target = linkOf(document(), clip(), foot, Property::IkTarget);
    m_state.selection = {.nodes = {target == noNode ? foot : target}, .plant = index};
    m_selectedChannels.reset();
    emit selectionChanged();
}

void SceneEditor::selectFlight(int index)
{
    editShape(-1);
    m_state.selection = {.nodes = {clip().flights.at(index).node}, .flight = index};
    m_selectedChannels.reset();
    emit selectionChanged();
}

void SceneEditor::selectStrip(const StripId& id)
{
    if (std::exchange(m_state.selection.strip, id) != id) {
        emit selectionChanged();
    }
}

void SceneEditor::selectClips(const QStringList& names)
{
    if (std::exchange(m_state.selection.clips, names) != names) {
        emit selectionChanged();
    }
}

} // namespace keyarc
