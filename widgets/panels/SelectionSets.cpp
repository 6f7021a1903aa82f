#include "widgets/panels/SelectionSets.h"

#include "core/base/Names.h"
#include "widgets/controls/Controls.h"

#include <QApplication>
#include <QMenu>
#include <QToolButton>

namespace keyarc {
namespace {

void saveSet(Editor& editor, const QString& name)
{
    editor.edit("Save selection set",
                [&](EditorState& state, const EditContext&) { state.document.sets[name] = state.selection.nodes; });
}

void askForSet(QWidget& window, Editor& editor)
{
    QSet<QString> names;
    std::ranges::for_each(editor.document().sets, [&](const auto& set) { names.insert(set.first); });
    const QString name = askName(window, "New Selection Set", uniqueName("Set", names)).simplified();
    if (!name.isEmpty()) {
        saveSet(editor, uniqueName(name, names));
    }
}

void fillMenu(QMenu& menu, Editor& editor, const Commands& commands)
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
        updating->addAction(label, &editor, [&editor, name] { saveSet(editor, name); });
        deleting->addAction(label, &editor,
                            editor.editing("Delete selection set", [name](EditorState& state, const EditContext&) {
                                state.document.sets.erase(name);
                            }));
    }
    updating->setEnabled(!updating->isEmpty() && !editor.selection().nodes.empty());
    deleting->setEnabled(!deleting->isEmpty());
}

} // namespace

QWidget* makeSetsButton(Editor& editor, Commands& commands)
{
    commands.add({.id = "set.create",
                  .label = "New Selection Set…",
                  .menu = "Edit",
                  .group = 2,
                  .help = "Name the selection. The outliner's Sets button then brings it back",
                  .run = [&] { askForSet(commands.window(), editor); },
                  .enabled = [&editor] { return !editor.selection().nodes.empty(); }});
    auto* menu = new QMenu;
    QToolButton* button = makeMenuButton(menu, "Sets");
    button->setAccessibleName("Selection sets");
    button->setToolTip("Selection sets. Hold Shift to add one to the selection");
    QObject::connect(menu, &QMenu::aboutToShow, menu,
                     [menu, &editor, &commands] { fillMenu(*menu, editor, commands); });
    return button;
}

} // namespace keyarc
