#include "widgets/timeline/Channels.h"

#include "widgets/controls/Colors.h"
#include "widgets/render/Picture.h"

namespace keyarc {

Channels::Channels(Editor& editor)
    : m_editor(editor)
{
    connect(&editor, &Editor::documentChanged, this, &Channels::refresh);
    connect(&editor, &Editor::selectionChanged, this, &Channels::refresh);
    for (const auto signal : {&Editor::opened, &Editor::clipChosen}) {
        connect(&editor, signal, this, [this] {
            m_graphs.clear();
            emit shownChanged();
        });
    }
}

void Channels::refresh()
{
    const auto& nodes = m_editor.selection().nodes;
    std::vector<LineId> listed;
    for (const ChannelId& id : channelsOf(m_editor.clip(), nodes)) {
        const PropertyInfo& info = infoOf(id.address.property);
        const int lines = info.type == ValueType::Quaternion ? 3 : 1;
        for (int line = 0; line < lines && (!nodes.empty() || info.owner != Owner::Node); ++line) {
            listed.push_back({id, line});
        }
    }
    std::erase_if(m_chosen, [&](const LineId& id) { return !std::ranges::binary_search(listed, id); });
    std::erase_if(m_graphs,
                  [&](const auto& entry) { return !std::ranges::binary_search(listed, LineId{entry.first}); });
    std::vector<LineId> shown = m_chosen.empty() ? listed : std::vector(m_chosen.begin(), m_chosen.end());

    const bool otherList = std::exchange(m_listed, listed) != listed;
    const bool otherShown = std::exchange(m_shown, shown) != shown;
    if (otherList) {
        emit listChanged();
    }
    if (otherShown) {
        emit shownChanged();
    }
}

void Channels::choose(std::set<LineId> lines)
{
    m_chosen = std::move(lines);
    refresh();
    // Keys that cannot be seen must not be edited.
    KeySelection keys = m_editor.selection().keys;
    const std::vector<ChannelId> channels = shownChannels();
    keys.removeIf([&](KeySelection::iterator entry) { return !std::ranges::binary_search(channels, entry.key()); });
    m_editor.selectKeys(keys);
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
    const Curve& curve = m_editor.clip().channels.at(id).curve;
    const EulerOrder order = curve.kind() == CurveKind::Rotation
        ? m_editor.document().node(id.address.owner).values.choice<EulerOrder>(Property::AngleOrder)
        : EulerOrder::Xyz;
    std::shared_ptr<const Graph>& graph = m_graphs[id];
    if (!graph || graph->order() != order) {
        graph = std::make_shared<Graph>(curve, order);
    } else if (const Curve& old = graph->curve(); !old.keys.isSharedWith(curve.keys) || old != curve) {
        // Starting near the old angles keeps the curve from jumping a turn while its first key is dragged.
        graph = std::make_shared<Graph>(curve, order, graph->keyValues(0));
    }
    return graph;
}

QString Channels::label(const LineId& id) const
{
    const QString name = m_editor.document().labelOf(id.channel.address);
    return id.channel.address.property == Property::Orientation ? name + ' ' + QChar('X' + id.line) : name;
}

QColor Channels::color(const LineId& id)
{
    const Address& address = id.channel.address;
    const ValueType type = infoOf(address.property).type;
    if (type == ValueType::Vector || type == ValueType::Color || type == ValueType::Quaternion) {
        return colors::fromSrgb(axisTints[address.index + id.line]);
    }
    constexpr std::array others{QColor(0xe0, 0xc0, 0x60), QColor(0xc0, 0x8c, 0xf0), QColor(0x58, 0xd0, 0xd0),
                                QColor(0xf0, 0x90, 0xc0)};
    return others[(static_cast<int>(address.property) + address.index) % others.size()];
}

} // namespace keyarc
