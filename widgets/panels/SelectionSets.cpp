#include "widgets/panels/SelectionSets.h"

#include "widgets/controls/Controls.h"

#include <QApplication>
#include <QMenu>
#include <QToolButton>

namespace keyarc {
namespace {

void fillMenu(QMenu& menu, SceneEditor& editor, const Commands& commands)
{
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    menu.clear();
    menu.addAction(commands.action("select.character"));
    QAction* line = menu.addSeparator();
    menu.addAction(commands.action("set.create"));
    QMenu* updating = menu.addMenu("Replace with Selection");
    QMenu* deleting = menu.addMenu("Delete Set");
    for (const auto& set : editor.document().sets) {
        const QString name = set.first;
        const QString label = name.simplified().left(60).replace('&', "&&");
        menu.insertAction(line, menu.addAction(label, &editor, [&editor, nodes = set.second] {
            editor.select(nodes,
                          QApplication::keyboardModifiers().testFlag(Qt::ShiftModifier) ? SelectMode::Add
                                                                                        : SelectMode::Replace);
        }));
        updating->addAction(label, &editor, [&editor, name] { editor.perform("set.replace", {{"name", name}}); });
        deleting->addAction(label, &editor, [&editor, name] { editor.perform("set.delete", {{"name", name}}); });
    }
    updating->setEnabled(!updating->isEmpty() && !editor.selection().nodes.empty());
    deleting->setEnabled(!deleting->isEmpty());
}

} // namespace

QWidget* makeSetsButton(SceneEditor& editor, Commands& commands)
{

    auto* menu = new QMenu;
    QToolButton* button = makeMenuButton(menu, "Sets");
    button->setAccessibleName("Selection sets");
    button->setToolTip("Selection sets. Hold Shift to add one to the selection");
    QObject::connect(menu, &QMenu::aboutToShow, menu,
                     [menu, &editor, &commands] { fillMenu(*menu, editor, commands); });
    return button;
}

} // namespace keyarc
