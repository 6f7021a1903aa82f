#include "widgets/keys/dope/DopeTree.h"

#include "core/edit/keys/MaterialKeys.h"
#include "core/edit/nodes/MaterialEdits.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"
#include "widgets/keys/curves/Channels.h"

#include <QApplication>
#include <QScrollBar>
#include <QSet>
#include <QTreeWidgetItemIterator>
#include <ranges>
#include <utility>

namespace keyarc {
namespace {

class RowItem : public QTreeWidgetItem {
public:
    RowItem(DopeRow::Level level, int first, const Address& subject)
        : row{level, first, first}
        , address(subject)
    {
    }

    [[nodiscard]] std::pair<int, Address> key() const { return {row.level, address}; }

    DopeRow row;
    Address address; ///< The address of its first channel, without the fields that are finer than the row's level.
};

QString barRowName(const Document& document, DopeRow::Level level, NodeId node)
{
    return document.node(node).name + (level == DopeRow::Plants ? " plants" : " flights");
}

const RowItem& rowItem(const QTreeWidgetItem* item)
{
    return static_cast<const RowItem&>(*item);
}

} // namespace

DopeTree::DopeTree(SceneEditor& editor)
    : m_editor(editor)
{
    setAccessibleName("Dope sheet rows");
    setHeaderHidden(true);
    setIndentation(12);
    setUniformRowHeights(true);
    setSelectionMode(NoSelection);
    setVerticalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&editor, &SceneEditor::documentChanged, this, &DopeTree::refresh);
    connect(&editor, &SceneEditor::selectionChanged, this, &DopeTree::refresh);
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_expanded.clear();
        rebuild();
        relabel();
    });
    connect(this, &QTreeWidget::itemPressed, this, &DopeTree::selectOwner);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &DopeTree::rowsMoved);
    for (const auto signal : {&QTreeWidget::itemExpanded, &QTreeWidget::itemCollapsed}) {
        connect(this, signal, this, [this](const QTreeWidgetItem* item) {
            m_expanded[rowItem(item).key()] = item->isExpanded();
            emit rowsMoved();
        });
    }
}

void DopeTree::setSelectedOnly(bool on)
{
    m_selectedOnly = on;
    refresh();
}

void DopeTree::setFilter(const QString& text)
{
    m_filter = text;
    refresh();
}

void DopeTree::refresh()
{
    decltype(m_barRows) bars;
    const auto addBar = [&](DopeRow::Level level, NodeId node) {
        if (passesFilter(barRowName(m_editor.document(), level, node), m_filter)) {
            bars.emplace(level, node);
        }
    };
    std::ranges::for_each(m_editor.clip().plants, [&](const Plant& plant) { addBar(DopeRow::Plants, plant.node); });
    std::ranges::for_each(m_editor.clip().flights,
                          [&](const Flight& flight) { addBar(DopeRow::Flights, flight.node); });
    const bool sameBars = std::exchange(m_barRows, bars) == bars;
    if (m_editor.inGesture() && sameBars
        && std::ranges::equal(m_editor.clip().channels | std::views::keys, m_channels)) {
        return; // No gesture renames a row.
    }
    const std::vector<NodeId>& nodes = m_editor.selection().nodes;
    std::vector<ChannelId> channels =
        channelsWithMaterials(m_editor.document(), m_editor.clip(), m_selectedOnly ? nodes : std::span<const NodeId>());
    std::erase_if(channels, [&](const ChannelId& id) {
        return (m_selectedOnly && nodes.empty())
            || (!m_filter.isEmpty()
                && !passesFilter(ownerName(m_editor, id.address) + ' ' + m_editor.document().labelOf(id.address),
                                 m_filter));
    });
    // Layer numbers overlap node ids and would sort among them, so layer weights are moved to the end.
    std::ranges::stable_partition(channels,
                                  [](const ChannelId& id) { return id.address.property != Property::LayerWeight; });
    if (std::exchange(m_channels, channels) != channels || !sameBars) {
        rebuild();
    }
    relabel();
}

void DopeTree::rebuild()
{
    const int scrolled = verticalScrollBar()->value();
    {
        const QSignalBlocker quiet(this);
        clear();
        std::vector<RowItem*> all;
        QList<QTreeWidgetItem*> roots;
        std::array<RowItem*, 4> open{};
        for (int index = 0; index < std::ssize(m_channels); ++index) {
            const ChannelId& id = m_channels[index];
            const Property family =
                infoOf(id.address.property).owner == Owner::Layer ? Property::LayerWeight : Property::Position;
            const std::array<Address, 4> subjects{
                {{}, {id.address.owner, family}, {id.address.owner, id.address.property}, id.address}};
            for (int level = 0; level < 4; ++level) {
                if (!open[level] || open[level]->address != subjects[level] || level == DopeRow::Channel) {
                    open[level] =
                        all.emplace_back(new RowItem(static_cast<DopeRow::Level>(level), index, subjects[level]));
                    level <= DopeRow::Owner ? roots.append(open[level]) : open[level - 1]->addChild(open[level]);
                }
                open[level]->row.last = index + 1;
            }
        }
        for (const auto& [level, node] : m_barRows | std::views::reverse) {
            auto* item = new RowItem(level, 0, {node});
            item->row.node = node;
            item->setIcon(0, icon(level == DopeRow::Plants ? "plant.add" : "flight.add"));
            roots.insert(m_channels.empty() ? 0 : 1, item);
        }
        addTopLevelItems(roots);
        for (RowItem* item : all) {
            const auto chosen = m_expanded.find(item->key());
            const Node* node = m_editor.document().find(item->address.owner);
            if (chosen != m_expanded.end() ? chosen->second
                                           : item->row.level == DopeRow::Owner && !(node && hasControlGrid(node->type))
                        && roots.size() - std::ssize(m_barRows) <= 3) {
                item->setExpanded(true);
            }
        }
    }
    doItemsLayout();
    verticalScrollBar()->setValue(scrolled);
    emit rowsMoved();
}

void DopeTree::relabel()
{
    const QSet<NodeId> selected(m_editor.selection().nodes.begin(), m_editor.selection().nodes.end());
    const std::set<MaterialId> materials = materialsOn(m_editor.document(), m_editor.selection().nodes);
    for (QTreeWidgetItemIterator at(this); *at != nullptr; ++at) {
        auto& item = static_cast<RowItem&>(**at);
        if (item.row.hasBars()) {
            item.setText(0, barRowName(m_editor.document(), item.row.level, item.row.node));
            continue;
        }
        const ChannelId& id = m_channels[item.row.first];
        const PropertyInfo& info = infoOf(id.address.property);
        if (item.row.level == DopeRow::Summary) {
            item.setText(0, "Summary");
        } else if (item.row.level == DopeRow::Owner) {
            const bool chosen =
                info.owner == Owner::Node ? selected.contains(id.address.owner) : materials.contains(id.address.owner);
            if (std::exchange(item.row.selected, chosen) != chosen) {
                item.setBackground(0, chosen ? QBrush(colors::accentFill) : QBrush());
            }
            if (const QString name = ownerName(m_editor, id.address); item.text(0) != name) {
                item.setText(0, name);
                item.setIcon(0,
                             icon(info.owner == Owner::Node
                                      ? QString("add.") + infoOf(m_editor.document().node(id.address.owner).type).name
                                      : info.owner == Owner::Material ? "material"
                                                                      : "more"));
            }
        } else if (item.text(0).isEmpty() || id.layer != baseLayer || info.type == ValueType::List) {
            const QString layer = id.layer == baseLayer ? QString() : " · " + m_editor.clip().layer(id.layer).name;
            item.setText(0,
                         item.row.level == DopeRow::Property ? info.label + (info.isList() ? "s" : "")
                                                             : m_editor.document().labelOf(id.address) + layer);
        }
    }
}

std::vector<DopeRow> DopeTree::rowsBetween(int top, int bottom) const
{
    std::vector<DopeRow> rows;
    for (QModelIndex at = indexAt({1, std::max(top, -verticalScrollBar()->value())}); at.isValid();
         at = indexBelow(at)) {
        const QRect rect = visualRect(at);
        if (rect.top() > bottom) {
            break;
        }
        DopeRow& row = rows.emplace_back(rowItem(itemFromIndex(at)).row);
        row.top = rect.top();
        row.height = rect.height();
    }
    return rows;
}

void DopeTree::selectOwner(const QTreeWidgetItem* item)
{
    const DopeRow& row = rowItem(item).row;
    const Address address = row.hasBars() ? Address{row.node} : m_channels[row.first].address;
    const Owner owner = infoOf(address.property).owner;
    if (row.level != DopeRow::Summary && (owner == Owner::Node || owner == Owner::Material) && !m_selectedOnly) {
        const bool extends = QApplication::keyboardModifiers().testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
        m_editor.select(owner == Owner::Node ? std::vector{address.owner} : usersOf(m_editor.document(), address.owner),
                        extends ? SelectMode::Toggle : SelectMode::Replace);
    }
}

} // namespace keyarc
