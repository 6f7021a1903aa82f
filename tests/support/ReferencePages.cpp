#include "tests/support/ReferencePages.h"

#include "core/ops/Descriptions.h"

#include <QMenuBar>

namespace keyarc::test {
namespace {

QString keysIn(Keymap::Preset preset, const Command& command)
{
    Keymap keymap;
    keymap.setPreset(preset);
    keymap.resetAll();
    QStringList texts;
    for (const QKeySequence& keys : keymap.keysOf(command)) {
        texts << '`' + keysText({keys}) + '`';
    }
    return texts.join(", ");
}

} // namespace

QString shortcutPage(const Commands& commands)
{
    QString page =
        "# Shortcuts\n\n**Edit ▸ Preferences** chooses the keymap, and rebinds any command. Keys that belong to one "
        "panel work while the mouse is over it. `./dev pictures` writes this page from the registry of commands.\n";
    QStringList menus;
    for (const QAction* menu : commands.window().findChild<QMenuBar*>()->actions()) {
        menus << menu->text().remove('&');
    }
    for (const QString& menu : menus << "") {
        QString rows;
        for (const Command& command : commands.all()) {
            const QString maya = keysIn(Keymap::Maya, command);
            const QString blender = keysIn(Keymap::Blender, command);
            if (command.menu.section('/', 0, 0) == menu && !(maya + blender).isEmpty()) {
                const QString submenu = command.place().section(" ▸ ", 1);
                rows += QString("| %1 | %2 | %3 | %4 |\n")
                            .arg((submenu.isEmpty() ? "" : submenu + " ▸ ") + command.plainLabel(), maya, blender,
                                 command.scope);
            }
        }
        if (!rows.isEmpty()) {
            page += "\n## " + (menu.isEmpty() ? "In no menu" : menu)
                + "\n\n| Command | Maya | Blender | Panel |\n| --- | --- | --- | --- |\n" + rows;
        }
    }
    return page;
}

QString operationPage()
{
    QString page = "# Operations\n\nEach runs from `keyarc apply` and from [Python](scripting.md). A parameter without "
                   "a default takes one from the scene, as its dialog does, or must be given. "
                   "One that is marked ¹ also takes `channels`, a list of properties to act on in place of the "
                   "selection; ² takes that, and `first` and `last`, a range of frames. `./dev pictures` writes this "
                   "page from the table of operations.\n";
    QMap<QString, QString> sections;
    for (const Operation& operation : operations()) {
        QStringList parameters;
        for (const Parameter& parameter : operation.parameters) {
            if (operation.target == Target::Nodes
                || !QStringList{"channels", "first", "last"}.contains(parameter.name)) {
                parameters << '`' + parameter.name + "`: " + parameterHelp(parameter);
            }
        }
        const QString mark =
            operation.target == Target::Nodes ? "" : (operation.target == Target::Channels ? " ¹" : " ²");
        const QString menu = operation.menu.section('/', 0, 0);
        sections[menu.isEmpty() ? "Without a menu entry of their own" : menu] +=
            QString("| `%1`%2 | %3 | %4 | %5 |\n")
                .arg(operation.id, mark, operation.title(), operation.summary, parameters.join(". "));
    }
    for (const auto& [menu, rows] : sections.asKeyValueRange()) {
        page += "\n## " + menu + "\n\n| Id | Name | Does | Parameters |\n| --- | --- | --- | --- |\n" + rows;
    }
    return page;
}

} // namespace keyarc::test
