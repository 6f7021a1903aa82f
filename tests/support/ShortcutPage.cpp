#include "tests/support/ShortcutPage.h"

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

} // namespace keyarc::test
