#include "widgets/panels/Outliner.h"

#include "widgets/controls/Controls.h"
#include "widgets/panels/NodeTree.h"
#include "widgets/panels/SelectionSets.h"

#include <QLineEdit>
#include <QMenu>
#include <QVBoxLayout>

namespace keyarc {

Outliner::Outliner(SceneEditor& editor, Commands& commands)
{
    auto* tree = new NodeTree(editor);
    QLineEdit* filter = makeFilter("Filter nodes", "Show only the nodes whose names hold this text");
    connect(filter, &QLineEdit::textChanged, tree, &NodeTree::setFilter);
    connect(filter, &QLineEdit::returnPressed, tree, qOverload<>(&QWidget::setFocus));
    connect(&editor, &SceneEditor::opened, filter, &QLineEdit::clear);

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
    commands.add({.id = "outliner.selectAll",
                  .label = "Select All That Pass the Filter",
                  .keys = {"Ctrl+A"},
                  .blender = {{"A", "Ctrl+A"}},
                  .run =
                      [&editor, &commands, filter] {
                          commands.run("select.all");
                          std::vector<NodeId> nodes = editor.selection().nodes;
                          std::erase_if(nodes, [&](NodeId id) {
                              return !editor.document().node(id).name.contains(filter->text().trimmed(),
                                                                               Qt::CaseInsensitive);
                          });
                          editor.select(nodes);
                      },
                  .scope = "outliner"});
    Commands::setScope(*this, "outliner");

    auto* menu = makeMenu(commands, "Node");
    menu->setParent(this, menu->windowFlags());
    tree->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tree, &QWidget::customContextMenuRequested, menu,
            [=](const QPoint& at) { menu->popup(tree->viewport()->mapToGlobal(at)); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(4);
    auto* top = new QHBoxLayout;
    top->addWidget(filter, 1);
    top->addWidget(makeSetsButton(editor, commands));
    layout->addLayout(top);
    layout->addWidget(tree);
}

} // namespace keyarc
