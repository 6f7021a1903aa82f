#include "widgets/viewport/GhostControls.h"

#include "widgets/controls/SceneFields.h"

#include <QFormLayout>
#include <QWidgetAction>

namespace keyarc {

void addGhostCommands(Commands& commands, ViewOptions& options, const std::function<void()>& changed)
{
    const auto show = [&options, changed](bool on) {
        options.ghosts = on;
        changed();
    };
    commands.add(
        {.id = "view.ghosts",
         .label = "Show Ghosts",
         .menu = "View/Ghosts",
         .group = 2,
         .keys = {"Shift+G"},
         .help = "Onion skins: earlier poses in blue, later in orange. Click one to go there, or drag it to pose it",
         .run = [&options, show] { show(!options.ghosts); },
         .checked = [&options] { return options.ghosts; },
         .synonyms = "onion skin skinning ghosting"});
    const std::tuple<GhostScope, QString, QString> scopes[] = {
        {GhostScope::Everything, "everything", "Ghosts of Everything"},
        {GhostScope::Branch, "branch", "Ghosts of the Selected Branch"},
        {GhostScope::Selection, "selection", "Ghosts of the Selection Only"}};
    for (const auto& [scope, id, label] : scopes) {
        commands.add({.id = "ghosts." + id,
                      .label = label,
                      .menu = "View/Ghosts",
                      .group = 3,
                      .run =
                          [&options, show, scope = scope] {
                              options.ghostScope = scope;
                              show(true);
                          },
                      .checked = [&options, scope = scope] { return options.ghostScope == scope; }});
    }
    commands.follow("ghosts.custom", [show] { show(true); });
}

QMenu* makeGhostMenu(Commands& commands, SceneEditor& editor, const ViewOptions& options)
{
    auto* form = new QWidget;
    auto* layout = new QFormLayout(form);
    for (const PropertyInfo& info : properties()) {
        if (info.name.startsWith("ghosts.")) {
            layout->addRow(info.type == ValueType::Flag ? QString() : info.label, makeSceneField(editor, info.id));
        }
    }
    auto* menu = new QMenu;
    auto* holder = new QWidgetAction(menu);
    holder->setDefaultWidget(form);
    menu->addAction(holder);
    menu->addSeparator();
    commands.fill(*menu, "View/Ghosts");
    QObject::connect(menu, &QMenu::aboutToShow, menu,
                     [&commands, &options] { options.ghosts ? void() : commands.run("view.ghosts"); });
    return menu;
}

} // namespace keyarc
