#pragma once

#include "core/ops/SceneEditor.h"

#include <QTreeWidget>
#include <set>

namespace keyarc {

struct DopeRow {
    enum Level { Summary, Owner, Property, Channel, Flights, Plants };
    Level level = Summary;
    int first = 0; ///< Its channels, as indices into DopeTree::channels().
    int last = 0;  ///< One past.
    int top = 0;   ///< Pixels down the tree's viewport.
    int height = 0;
    bool selected = false;
    NodeId node = noNode; ///< Set only on a row of bars, which has no channels.

    [[nodiscard]] bool hasBars() const { return level >= Flights; }
};

/// The dope sheet's row headings: a summary, each flying body and planted foot, then each animated node with its
/// properties and their channels.
class DopeTree : public QTreeWidget {
    Q_OBJECT

public:
    explicit DopeTree(SceneEditor& editor);

    [[nodiscard]] const std::vector<ChannelId>& channels() const { return m_channels; }
    /// The rows that overlap this range of pixel heights.
    [[nodiscard]] std::vector<DopeRow> rowsBetween(int top, int bottom) const;

    [[nodiscard]] bool isSelectedOnly() const { return m_selectedOnly; }
    void setSelectedOnly(bool on);
    void setFilter(const QString& text);

signals:
    void rowsMoved();

private:
    void refresh();
    void rebuild();
    void relabel();
    void selectOwner(const QTreeWidgetItem* item);

    SceneEditor& m_editor;
    std::vector<ChannelId> m_channels;
    std::set<std::pair<DopeRow::Level, NodeId>> m_barRows;
    std::map<std::pair<int, Address>, bool> m_expanded; ///< What the user has opened or closed, by level and address.
    QString m_filter;
    bool m_selectedOnly = false;
};

} // namespace keyarc
