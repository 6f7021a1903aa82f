#include "widgets/keys/curves/Channels.h"

#include "core/edit/keys/MaterialKeys.h"
#include "core/edit/rig/RestPose.h"
#include "core/edit/routes/Routes.h"
#include "core/eval/rig/Character.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/render/Picture.h"

#include <QSet>
#include <ranges>
#include <utility>

namespace keyarc {

namespace {

/// Baked files hold their constants only as well as floats can.
bool neverMoves(const Channel& channel)
{
    const KeyList& keys = channel.curve.keys;
    const double slack = 1e-5 * std::max(keys.value(0).norm(), 1.0);
    return !channel.noise && std::ranges::all_of(std::views::iota(0, keys.size()), [&](int key) {
        return (keys.value(key) - keys.value(0)).norm() <= slack && keys.handle(key, Side::In).value.norm() <= slack
            && keys.handle(key, Side::Out).value.norm() <= slack;
    });
}

} // namespace

QString ownerName(const SceneEditor& editor, const Address& address)
{
    switch (infoOf(address.property).owner) {
    case Owner::Node:
    case Owner::Material: return editor.document().ownerNameOf(address);
    case Owner::Layer: return editor.clip().layer(address.owner).name;
    case Owner::Scene: break;
    }
    return "Scene";
}

Channels::Channels(SceneEditor& editor)
    : m_editor(editor)
{
    connect(&editor, &SceneEditor::documentChanged, this, &Channels::refresh);
    connect(&editor, &SceneEditor::selectionChanged, this, &Channels::refresh);
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_kept.clear();
        m_solo.clear();
        refresh();
    });
    for (const auto signal : {&SceneEditor::opened, &SceneEditor::clipChosen}) {
        connect(&editor, signal, this, [this] {
            m_graphs.clear();
            m_lasting.clear();
            refresh();
            emit shownChanged();
        });
    }
}

std::vector<LineId> Channels::findListed() const
{
    const Selection& selection = m_editor.selection();
    const QSet<NodeId> nodes(selection.nodes.begin(), selection.nodes.end());
    const std::vector<ChannelId> settings = settingsPosedBy(m_editor.document(), m_editor.clip(), selection.nodes);
    const std::vector<ChannelId> surfaces = materialChannelsOf(m_editor.document(), m_editor.clip(), selection.nodes);
    std::vector<LineId> listed;
    for (const ChannelId& id : m_editor.clip().channels | std::views::keys) {
        const PropertyInfo& info = infoOf(id.address.property);
        const bool belongs = info.owner == Owner::Node
            ? nodes.contains(id.address.owner) || std::ranges::count(settings, id) > 0
            : nodes.isEmpty() || id.address == timeWarpAddress || std::ranges::binary_search(surfaces, id)
                || (info.owner == Owner::Layer && id.address.owner == m_editor.layer());
        const int scalarLines = info.id == Property::Progress ? speedLine + 1 : 1;
        const int lines = info.type == ValueType::Quaternion ? timingLine + 1 : scalarLines;
        for (int line = 0; line < lines && (belongs || m_kept.contains(id) || selection.keys.contains(id)); ++line) {
            if (m_filter.isEmpty()
                || passesFilter(ownerName(m_editor, id.address) + ' ' + label({id, line}), m_filter)) {
                listed.push_back({id, line});
            }
        }
    }
    return listed;
}

std::vector<LineId> Channels::withoutStill(std::vector<LineId> lines)
{
    if (std::exchange(m_lastingFor, m_editor.selection().nodes) != m_editor.selection().nodes) {
        m_lasting.clear();
    }
    const auto known = std::exchange(m_still, {});
    bool anyMoves = false;
    for (const LineId& id : lines) {
        const Channel& channel = m_editor.clip().channels.at(id.channel);
        const auto old = known.find(id.channel);
        if (m_lasting.contains(id.channel) || m_still.contains(id.channel) || m_kept.contains(id.channel)
            || m_solo.contains(id) || m_chosen.contains(id)) {
            continue;
        }
        if (m_editor.clip().rootMotionOf(id.channel.address) == 0
            && ((old != known.end() && old->second.isSharedWith(channel.curve.keys) && !channel.noise)
                || neverMoves(channel))) {
            m_still[id.channel] = channel.curve.keys;
        } else {
            anyMoves = true;
        }
    }
    // With nothing to give way to, or with a filter that asks for them, they are listed as any others.
    const bool allStill = !anyMoves && m_lasting.empty();
    if (allStill || !m_filter.isEmpty()) {
        m_still.clear();
    }
    const auto isStill = [this](const LineId& id) { return m_still.contains(id.channel); };
    m_stillCount = static_cast<int>(
        std::ranges::count_if(lines, [&](const LineId& id) { return isStill(id) && id.line != timingLine; }));
    for (const LineId& id : m_filter.isEmpty() && !allStill ? std::span(lines) : std::span<LineId>()) {
        isStill(id) ? void() : void(m_lasting.insert(id.channel));
    }
    m_showsStill ? void() : void(std::erase_if(lines, isStill));
    return lines;
}

void Channels::setShowsStill(bool on)
{
    m_showsStill = on;
    refresh();
    dropUnseenKeys();
}

std::vector<ChannelId> Channels::meantChannels() const
{
    std::vector<ChannelId> channels = shownChannels();
    if (!m_showsStill && m_chosen.empty()
        && std::ranges::none_of(m_shown, [this](const LineId& id) { return isSolo(id); })) {
        std::ranges::copy_if(m_still | std::views::keys, std::back_inserter(channels), [this](const ChannelId& id) {
            return id == channelFor(m_editor.clip(), m_editor.layer(), id.address);
        });
        std::ranges::sort(channels);
    }
    return channels;
}

std::vector<LineId> Channels::findShown() const
{
    std::vector<LineId> shown;
    std::ranges::set_intersection(m_listed, m_solo, std::back_inserter(shown));
    if (!shown.empty()) {
        return shown;
    }
    std::ranges::copy_if(m_listed, std::back_inserter(shown), [&](const LineId& id) {
        const bool usual =
            m_chosen.empty() && id.channel == channelFor(m_editor.clip(), m_editor.layer(), id.channel.address);
        return m_chosen.contains(id) || ((usual || isKept(id)) && id.line != timingLine);
    });
    return shown.empty() && !m_filter.isEmpty() ? m_listed : shown;
}

void Channels::widenChoice(const std::vector<LineId>& listed)
{
    std::map<int, int> chosenLines; // A count for each owner; negative if any of its lines is not chosen.
    for (const LineId& id : m_chosen.empty() ? std::span<const LineId>() : m_listed) {
        int& count = chosenLines[id.channel.address.owner];
        count = count >= 0 && (m_chosen.contains(id) || id.line == timingLine) ? count + 1 : -1;
    }
    std::ranges::copy_if(listed, std::inserter(m_chosen, m_chosen.end()), [&](const LineId& id) {
        return id.line != timingLine && chosenLines[id.channel.address.owner] > 1;
    });
}

void Channels::refresh()
{
    const int stillBefore = m_stillCount;
    const std::vector<LineId> listed = withoutStill(findListed());
    const bool otherList = m_listed != listed;
    if (otherList) {
        widenChoice(listed);
    }
    m_listed = listed;
    std::erase_if(m_chosen, [&](const LineId& id) { return !std::ranges::binary_search(listed, id); });
    m_graphs.keep([&](const ChannelId& id) { return std::ranges::binary_search(listed, id, {}, &LineId::channel); });
    const std::vector<LineId> shown = findShown();
    const bool otherShown = std::exchange(m_shown, shown) != shown;
    if (otherList) {
        emit listChanged();
    }
    if (m_stillCount != stillBefore) {
        emit marksChanged();
    }
    if (otherShown) {
        emit shownChanged();
    }
}

void Channels::dropUnseenKeys()
{
    KeySelection keys = m_editor.selection().keys;
    const std::vector<ChannelId> meant = meantChannels();
    const auto isUnseen = [&](KeySelection::iterator entry) { return !std::ranges::binary_search(meant, entry.key()); };
    if (keys.removeIf(isUnseen) > 0) {
        m_editor.selectKeys(keys);
    }
}

void Channels::choose(std::set<LineId> lines)
{
    m_chosen = std::move(lines);
    refresh();
    dropUnseenKeys();
}

void Channels::setSolo(std::span<const LineId> lines, bool on)
{
    std::ranges::for_each(lines, [&](const LineId& id) { on ? void(m_solo.insert(id)) : void(m_solo.erase(id)); });
    refresh();
    dropUnseenKeys();
    emit marksChanged();
}

void Channels::setKept(std::span<const LineId> lines, bool on)
{
    std::ranges::for_each(
        lines, [&](const LineId& id) { on ? void(m_kept.insert(id.channel)) : void(m_kept.erase(id.channel)); });
    refresh();
    emit marksChanged();
}

void Channels::setFilter(const QString& text)
{
    m_filter = text;
    refresh();
    dropUnseenKeys();
}

std::vector<ChannelId> Channels::shownChannels() const
{
    std::vector<ChannelId> channels;
    for (const LineId& id : m_shown) {
        if (channels.empty() || channels.back() != id.channel) {
            channels.push_back(id.channel);
        }
    }
    return channels;
}

std::shared_ptr<const Graph> Channels::graph(const ChannelId& id) const
{
    const EulerOrder order = id.address.property == Property::Orientation
        ? m_editor.document().node(id.address.owner).values.choice<EulerOrder>(Property::AngleOrder)
        : EulerOrder::Xyz;
    RouteReading route{0, m_editor.document().fps, m_editor.clip().warpOf(id.address)};
    if (id.address.property == Property::Progress) {
        route.length = shownRouteLength(m_editor.pose().of(id.address.owner));
    }
    return m_graphs.get(m_editor.clip(), id, static_cast<int>(order) + route.length * route.fps,
                        [&](const Curve& curve, const Graph* old) {
                            return old && old->isRotation() && old->order() == order
                                ? Graph(curve, *old)
                                : Graph(curve, order, Vec3::Zero(), route);
                        });
}

Vec3 Channels::anglesAt(NodeId node, double frame) const
{
    const ChannelId id{{node, Property::Orientation}};
    return m_editor.clip().channel(id) ? Vec3(graph(id)->at(frame).head<3>()) : Vec3::Zero();
}

QString Channels::label(const LineId& id) const
{
    QString name = m_editor.document().labelOf(id.channel.address);
    if (id.channel.address.property == Property::Orientation) {
        name = id.line == timingLine ? "Turn timing" : name + ' ' + QChar('X' + id.line);
    } else if (id.channel.address.property == Property::Progress) {
        name = id.line == speedLine ? "Speed (units a second)" : "Progress";
    } else if (const QString upright = uprightNote(m_editor.document(), id.channel.address); !upright.isEmpty()) {
        name += " (" + upright + ')';
    }
    return id.channel.layer == baseLayer ? name : name + " · " + m_editor.clip().layer(id.channel.layer).name;
}

QColor Channels::color(const LineId& id)
{
    const Address& address = id.channel.address;
    const ValueType type = infoOf(address.property).type;
    if ((type == ValueType::Vector || type == ValueType::Vectors || type == ValueType::Color
         || type == ValueType::Quaternion)
        && id.line != timingLine) {
        // Colours stay near their axis's hue. Rotations are paler than positions, and other properties except scale are
        // darker.
        const QColor tint = colors::fromSrgb(axisTints[address.index % 3 + id.line]);
        if (infoOf(address.property).isAngular()) {
            return QColor::fromHsvF(tint.hueF(), 0.62F * tint.saturationF(), 1);
        }
        if (address.property == Property::Position) {
            return tint;
        }
        if (address.property == Property::Scale) {
            return std::array{QColor(0xd0, 0x7c, 0x3c), QColor(0x30, 0xb0, 0xa8),
                              QColor(0x98, 0x74, 0xe8)}[address.index];
        }
        return tint.darker(135 + 20 * (address.index / 3 % 3));
    }
    if (address.property == Property::Progress) {
        return id.line == speedLine ? QColor(0xe4, 0xe6, 0xee) : QColor(0xf0, 0x98, 0x48);
    }
    constexpr std::array others{QColor(0xe0, 0xc0, 0x60), QColor(0xc0, 0x8c, 0xf0), QColor(0x58, 0xd0, 0xd0),
                                QColor(0xf0, 0x90, 0xc0)};
    return others[(static_cast<int>(address.property) + address.index + id.line) % others.size()];
}

} // namespace keyarc
