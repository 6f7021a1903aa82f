#pragma once

#include "widgets/keys/curves/Channels.h"

#include <QMouseEvent>
#include <QTreeWidget>

namespace keyarc {

/// Lists curves under their nodes, each with its switches. Choosing rows narrows what the editor shows.
class ChannelTree : public QTreeWidget {
    Q_OBJECT

public:
    enum Column { NameColumn, SoloColumn, MuteColumn, LockColumn, KeepColumn };

    ChannelTree(SceneEditor& editor, Channels& channels);

    /// The row of a listed line.
    [[nodiscard]] QTreeWidgetItem* rowOf(const LineId& id) const;

protected:
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    void rebuild();
    void refresh();
    void chooseSelected();
    [[nodiscard]] std::span<const LineId> linesOf(const QTreeWidgetItem& item) const;
    [[nodiscard]] bool isOn(const LineId& id, int column) const;
    /// False if the event is not on a switch.
    bool flip(const QMouseEvent& event);

    SceneEditor& m_editor;
    Channels& m_channels;
    std::vector<QTreeWidgetItem*> m_rows; ///< One for each listed line.
    bool m_onSwitch = false;              ///< The last press was on a switch.
};

} // namespace keyarc
