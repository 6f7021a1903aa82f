#include "widgets/panels/NodeTree.h"

#include "core/edit/art/Stacking.h"
#include "core/edit/nodes/Nodes.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QHeaderView>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QSet>
#include <QStyledItemDelegate>

namespace keyarc {
namespace {

NodeId idOf(const QTreeWidgetItem* item)
{
    return item ? item->data(0, Qt::UserRole).toInt() : noNode;
}

/// Leaves a name's namespace out where its parent has the same, as in "mixamorig:Spine". Renaming shows it whole.
class NameDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override
    {
        QStyledItemDelegate::initStyleOption(option, index);
        const QString prefix = option->text.left(option->text.lastIndexOf(':') + 1);
        if (prefix != option->text && index.parent().data().toString().startsWith(prefix)) {
            option->text.remove(0, prefix.size());
        }
    }
};

} // namespace

NodeTree::NodeTree(SceneEditor& editor)
    : m_editor(editor)
{
    setAccessibleName("Nodes");
    setColumnCount(4);
    setHeaderHidden(true);
    setItemDelegateForColumn(NameColumn, new NameDelegate(this));
    setUniformRowHeights(true);
    setSelectionMode(ExtendedSelection);
    setEditTriggers(DoubleClicked);
    setExpandsOnDoubleClick(false);
    setTextElideMode(Qt::ElideMiddle);
    setDragEnabled(true);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(22);
    header()->setDefaultSectionSize(22);
    header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);

    connect(&editor, &SceneEditor::documentChanged, this, &NodeTree::refresh);
    connect(&editor, &SceneEditor::selectionChanged, this, &NodeTree::showSelection);
    connect(&editor, &SceneEditor::opened, this, &QTreeView::expandAll);
    connect(this, &QTreeWidget::itemSelectionChanged, this, &NodeTree::takeSelection);
    connect(this, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        if (!m_syncing) {
            const NodeId id = idOf(item);
            const QString name = item->text(NameColumn);
            m_editor.edit("Rename",
                          [&](EditorState& state, const EditContext&) { renameNode(state.document, id, name); });
            const QScopedValueRollback syncing(m_syncing, true);
            item->setText(NameColumn, m_editor.document().node(id).name);
        }
    });
}

void NodeTree::refresh()
{
    QSet<NodeId> mattes;
    for (const Shared<Node>& node : m_editor.document().nodes) {
        if (node->values.choice<MatteKind>(Property::MatteKind) != MatteKind::Clip) {
            mattes << node->values.choice<NodeId>(Property::MatteSource);
        }
    }
    std::vector<Row> rows;
    for (const Shared<Node>& node : m_editor.document().nodes) {
        const bool invisible =
            !node->values.flag(Property::Visible) && !m_editor.clip().animates({node->id, Property::Visible});
        rows.push_back({node->id, node->parent, node->type, node->name, node->values.flag(Property::Hidden),
                        node->values.flag(Property::Renders), node->values.flag(Property::Locked),
                        mattes.contains(node->id) ? "A matte, which is not drawn itself"
                            : invisible           ? "Visible is off"
                                                  : ""});
    }
    if (m_editor.isFlat()) {
        const QHash<NodeId, int> places = stackPlaces(m_editor.document());
        std::ranges::stable_sort(rows, std::greater(), [&](const Row& row) { return places.value(row.id, INT_MAX); });
    }
    if (rows == m_rows) {
        return;
    }
    const bool sameTree = std::ranges::equal(
        rows, m_rows, [](const Row& a, const Row& b) { return a.id == b.id && a.parent == b.parent; });
    m_rows = std::move(rows);
    if (!sameTree) {
        rebuild();
    }
    const QScopedValueRollback syncing(m_syncing, true);
    for (const Row& row : m_rows) {
        QTreeWidgetItem* item = m_items[row.id];
        item->setText(NameColumn, row.name);
        item->setToolTip(NameColumn,
                         "<nobr>" + row.name.toHtmlEscaped() + "</nobr>"
                             + (row.unseen.isEmpty() ? "" : "<br>" + row.unseen));
        item->setIcon(NameColumn, icon(QString("add.") + infoOf(row.type).name));
        item->setForeground(NameColumn,
                            m_editor.document().isHidden(row.id) || !row.unseen.isEmpty() ? colors::dimText.darker(120)
                                                                                          : colors::text);
        item->setIcon(HiddenColumn, icon(row.hidden ? "hidden" : "shown"));
        item->setToolTip(HiddenColumn,
                         row.hidden ? "Hidden in the viewport; click to show" : "Click to hide in the viewport");
        item->setIcon(RendersColumn, icon(row.renders ? "rendered" : "unrendered"));
        item->setToolTip(RendersColumn,
                         row.renders ? "Click to leave out of renders" : "Left out of renders; click to render");
        item->setIcon(LockedColumn, icon(row.locked ? "locked" : "unlocked"));
        item->setToolTip(LockedColumn, row.locked ? "Locked; click to unlock" : "Click to lock against edits");
    }
    setFilter(m_filter);
}

void NodeTree::rebuild()
{
    {
        const QScopedValueRollback syncing(m_syncing, true);
        const int scrolled = verticalScrollBar()->value();
        QList<NodeId> folded;
        for (const QTreeWidgetItem* item : std::as_const(m_items)) {
            if (item->childCount() > 0 && !item->isExpanded()) {
                folded << idOf(item);
            }
        }
        clear();
        const auto earlier = std::exchange(m_items, {});
        for (const Row& row : m_rows) {
            auto* item = m_items[row.id] = new QTreeWidgetItem;
            item->setData(0, Qt::UserRole, row.id);
            item->setFlags(item->flags() | Qt::ItemIsEditable);
        }
        QList<QTreeWidgetItem*> roots;
        for (const Row& row : m_rows) {
            row.parent == noNode ? roots.append(m_items[row.id]) : m_items[row.parent]->addChild(m_items[row.id]);
        }
        addTopLevelItems(roots);
        m_depth = 0;
        for (QTreeWidgetItem* root : std::as_const(roots)) {
            int depth = 0;
            int arrivals = 0;
            for (QList<QTreeWidgetItem*> level{root}; !level.isEmpty(); m_depth = std::max(m_depth, ++depth)) {
                for (const QTreeWidgetItem* item : std::exchange(level, {})) {
                    arrivals += earlier.contains(idOf(item)) ? 0 : 1;
                    for (int child = 0; child < item->childCount(); ++child) {
                        level << item->child(child);
                    }
                }
            }
            // A character that joins a scene would otherwise push all else out of sight.
            constexpr int mostUnfolded = 12;
            if (arrivals > mostUnfolded && !earlier.isEmpty() && !earlier.contains(idOf(root))) {
                folded << idOf(root);
            }
        }
        fitIndentation();
        expandAll();
        std::ranges::for_each(folded, [&](NodeId id) { collapseItem(itemOf(id)); });
        verticalScrollBar()->setValue(scrolled);
    }
    showSelection();
}

void NodeTree::fitIndentation()
{
    constexpr int roomForNames = 222; // Pixels, with the icon and the three switches.
    setIndentation(std::clamp((width() - roomForNames) / std::max(m_depth, 1), 4, 10));
}

void NodeTree::resizeEvent(QResizeEvent* event)
{
    QTreeWidget::resizeEvent(event);
    fitIndentation();
}

void NodeTree::setFilter(const QString& text)
{
    const QScopedValueRollback syncing(m_syncing, true);
    m_filter = text;
    QSet<const QTreeWidgetItem*> kept;
    for (const QTreeWidgetItem* match : std::as_const(m_items)) {
        if (match->text(NameColumn).contains(text.trimmed(), Qt::CaseInsensitive)) {
            for (const QTreeWidgetItem* item = match; item != nullptr && !kept.contains(item); item = item->parent()) {
                kept.insert(item);
            }
        }
    }
    for (QTreeWidgetItem* item : std::as_const(m_items)) {
        if (item->isHidden() == kept.contains(item)) {
            item->setHidden(!kept.contains(item));
        }
    }
    if (!text.isEmpty()) {
        expandAll();
    }
}

void NodeTree::showSelection()
{
    if (m_syncing) {
        return;
    }
    const QScopedValueRollback syncing(m_syncing, true);
    QItemSelection rows;
    for (const NodeId id : m_editor.selection().nodes) {
        rows.select(indexFromItem(itemOf(id)), indexFromItem(itemOf(id), LockedColumn));
    }
    selectionModel()->select(rows, QItemSelectionModel::ClearAndSelect);
    if (QTreeWidgetItem* active = itemOf(m_editor.selection().active())) {
        setCurrentItem(active, NameColumn, QItemSelectionModel::NoUpdate);
        scrollToItem(active);
    }
}

void NodeTree::takeSelection()
{
    if (m_syncing) {
        return;
    }
    const QScopedValueRollback syncing(m_syncing, true);
    std::vector<NodeId> ids;
    // selectedItems() leaves out the rows that the filter hides, which are still selected.
    for (const QModelIndex& index : selectionModel()->selectedIndexes()) {
        if (index.column() == NameColumn) {
            ids.push_back(idOf(itemFromIndex(index)));
        }
    }
    std::ranges::stable_partition(ids, [&](NodeId id) { return id != idOf(currentItem()); });
    m_editor.select(ids);
}

void NodeTree::renameActive()
{
    window()->activateWindow();
    editItem(itemOf(m_editor.selection().active()), NameColumn);
}

bool NodeTree::toggleAt(const QMouseEvent& event)
{
    const QModelIndex index = indexAt(event.position().toPoint());
    m_pressIsSpent = event.button() == Qt::LeftButton && index.column() > NameColumn;
    if (m_pressIsSpent) {
        const NodeId id = idOf(itemFromIndex(index));
        const auto [label, property] =
            std::array{std::pair("Hide or show", Property::Hidden), std::pair("Show in renders", Property::Renders),
                       std::pair("Lock or unlock", Property::Locked)}[index.column() - 1];
        m_editor.edit(label, [&, flag = property](EditorState& state, const EditContext&) {
            PropertyValues& values = state.document.editNode(id).values;
            values.setNumber(flag, values.flag(flag) ? 0 : 1);
        });
    }
    return m_pressIsSpent;
}

bool NodeTree::event(QEvent* event)
{
    if (event->type() == QEvent::ShortcutOverride) {
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (m_dropTarget || key == Qt::Key_Up || key == Qt::Key_Down) {
            event->accept();
            return true;
        }
    } else if (event->type() == QEvent::FocusOut && m_dropTarget) {
        endDrag();
    }
    return QTreeWidget::event(event);
}

// Reparenting tracks the mouse here rather than by the system's drag and drop, so that it ends like every other drag.
void NodeTree::startDrag(Qt::DropActions)
{
    m_dropTarget = idOf(currentItem());
    m_dropSide = 0;
    viewport()->setCursor(Qt::DragMoveCursor);
}

void NodeTree::endDrag()
{
    m_dropTarget.reset();
    m_pressIsSpent = true;
    viewport()->unsetCursor();
    viewport()->update();
}

void NodeTree::drop(NodeId target, Qt::KeyboardModifiers modifiers)
{
    if (m_dropSide == 0) {
        m_editor.edit("Reparent", [&](EditorState& state, const EditContext&) {
            reparent(state.document, m_editor.pose(), state.selection.nodes, target);
        });
        return;
    }
    // The gap below an open row is the one above its first child.
    const QTreeWidgetItem* item = itemOf(target);
    const bool opens = m_dropSide < 0 && item->isExpanded() && item->childCount() > 0;
    if (const NodeId beside = opens ? idOf(item->child(0)) : target; !m_editor.selection().contains(beside)) {
        m_editor.perform("stack.place",
                         {{"target", m_editor.document().node(beside).name},
                          {"above", opens || m_dropSide > 0},
                          {"adopt", !modifiers.testFlag(Qt::ControlModifier)}});
    }
}

void NodeTree::mousePressEvent(QMouseEvent* event)
{
    if (!toggleAt(*event)) {
        QTreeWidget::mousePressEvent(event);
    }
}

void NodeTree::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (!toggleAt(*event)) {
        QTreeWidget::mouseDoubleClickEvent(event);
    }
}

void NodeTree::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_dropTarget && !m_pressIsSpent) {
        QTreeWidget::mouseMoveEvent(event);
        return;
    }
    if (m_dropTarget) {
        const QPoint at = event->position().toPoint();
        verticalScrollBar()->setValue(verticalScrollBar()->value() + int(at.y() > viewport()->height() - 8)
                                      - int(at.y() < 8));
        m_dropTarget = idOf(itemAt(at));
        const QRect row = visualItemRect(itemAt(at));
        const int edge = m_editor.isFlat() && itemAt(at) ? row.height() / 3 : -height();
        m_dropSide = int(at.y() < row.top() + edge) - int(at.y() > row.bottom() - edge);
        viewport()->update();
    }
}

void NodeTree::mouseReleaseEvent(QMouseEvent* event)
{
    if (const auto target = m_dropTarget) {
        endDrag();
        if (viewport()->rect().contains(event->position().toPoint()) && !m_editor.selection().contains(*target)) {
            drop(*target, event->modifiers());
        }
    }
    if (!std::exchange(m_pressIsSpent, false)) {
        QTreeWidget::mouseReleaseEvent(event);
    }
}

void NodeTree::keyPressEvent(QKeyEvent* event)
{
    if (!m_dropTarget) {
        QTreeWidget::keyPressEvent(event);
    } else if (event->key() == Qt::Key_Escape) {
        endDrag();
    }
}

void NodeTree::paintEvent(QPaintEvent* event)
{
    QTreeWidget::paintEvent(event);
    QPainter painter(viewport());
    if (m_dropTarget) {
        const QTreeWidgetItem* item = itemOf(*m_dropTarget);
        painter.setPen(QPen(colors::selected, 2));
        const QRect row = (item ? visualItemRect(item) : viewport()->rect()).adjusted(1, 1, -1, -1);
        const int gap = m_dropSide > 0 ? row.top() : row.bottom() + 2;
        m_dropSide == 0 ? painter.drawRect(row) : painter.drawLine(row.left(), gap, viewport()->width(), gap);
    } else if (m_rows.empty()) {
        painter.setPen(colors::dimText);
        painter.drawText(viewport()->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         "Nothing here yet. Choose a shape from the Add menu");
    }
}

} // namespace keyarc
