#pragma once

#include "core/ops/SceneEditor.h"

#include <QTreeWidget>

namespace keyarc {

/// The scene's hierarchy: select, rename, hide, leave out of renders, lock, and drag to reparent. In a 2D scene, what
/// is drawn on top comes first, and a drag between rows restacks.
class NodeTree : public QTreeWidget {
    Q_OBJECT

public:
    enum Column { NameColumn, HiddenColumn, RendersColumn, LockedColumn };

    explicit NodeTree(SceneEditor& editor);

    [[nodiscard]] QTreeWidgetItem* itemOf(NodeId id) const { return m_items.value(id); }
    void setFilter(const QString& text);
    void renameActive();

protected:
    bool event(QEvent* event) override;
    void startDrag(Qt::DropActions) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Row {
        NodeId id;
        NodeId parent;
        NodeType type;
        QString name;
        bool hidden;
        bool renders;
        bool locked;
        QString unseen; ///< Why it is not drawn, if that is not for its eye.

        bool operator==(const Row&) const = default;
    };

    void refresh();
    void rebuild();
    /// A deep hierarchy is indented less, so that its last names can be read.
    void fitIndentation();
    void showSelection();
    void takeSelection();
    /// Flips a switch if the event is on one.
    bool toggleAt(const QMouseEvent& event);
    void endDrag();
    void drop(NodeId target, Qt::KeyboardModifiers modifiers);

    SceneEditor& m_editor;
    std::vector<Row> m_rows;
    QHash<NodeId, QTreeWidgetItem*> m_items;
    QString m_filter;
    int m_depth = 0;
    bool m_syncing = false;
    bool m_pressIsSpent = false; ///< Until its release, the current press neither selects nor drags.
    std::optional<NodeId> m_dropTarget;
    int m_dropSide = 0; ///< 1 above the target's row, -1 below it, and 0 on it.
};

} // namespace keyarc
