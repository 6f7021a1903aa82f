#include "widgets/panels/Outliner.h"

#include "widgets/controls/Controls.h"
#include "widgets/panels/NodeTree.h"

#include <QLineEdit>
#include <QMenu>
#include <QVBoxLayout>

namespace keyarc {

Outliner::Outliner(Editor& editor, Commands& commands)
{
    auto* tree = new NodeTree(editor);
    auto* filter = new QLineEdit;
    filter->setObjectName("Filter nodes");
    filter->setAccessibleName("Filter nodes");
    filter->setPlaceholderText("Filter");
    filter->setToolTip("Show only the nodes whose names hold this text");
    filter->setClearButtonEnabled(true);
    connect(filter, &QLineEdit::textChanged, tree, &NodeTree::setFilter);
    connect(filter, &QLineEdit::returnPressed, tree, qOverload<>(&QWidget::setFocus));
    connect(&editor, &Editor::opened, filter, &QLineEdit::clear);

    commands.add({.id = "node.rename",
                  .label = "Rename",
                  .menu = "Node",
                  .group = 1,
                  .keys = {"F2"},
                  .run =
                      [this, tree] {
                          parentWidget()->show();
                          parentWidget()->raise();
                          tree->renameActive();
                      },
                  .enabled =
                      [&editor] {
                          return editor.selection().active() != noNode
                              && editor.document().isEditable(editor.selection().active());
                      }});
    auto* menu = makeMenu(commands, "Node");
    menu->setParent(this, menu->windowFlags());
    tree->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tree, &QWidget::customContextMenuRequested, menu,
            [=](const QPoint& at) { menu->popup(tree->viewport()->mapToGlobal(at)); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    layout->addWidget(filter);
    layout->addWidget(tree);
}

} // namespace keyarc
