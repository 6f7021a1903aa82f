#include "widgets/window/Help.h"

#include "widgets/window/dialogs/Manual.h"
#include "widgets/window/dialogs/Palette.h"
#include "widgets/window/dialogs/Preferences.h"

#include <QApplication>
#include <QMessageBox>

namespace keyarc {

void addHelpCommands(Commands& commands)
{
    QWidget& window = commands.window();
    commands.add({.id = "help.manual", .label = "Manual", .menu = "Help", .keys = {"F1"}, .run = [&window] {
                      showManual(window);
                  }});
    commands.add({.id = "help.palette",
                  .label = "Find a Command…",
                  .menu = "Help",
                  .keys = {"Ctrl+Shift+P", "F3"},
                  .blender = {{"F3", "Ctrl+Shift+P"}},
                  .help = "The command palette",
                  .run = [&commands] { showPalette(commands); }});
    commands.add({.id = "help.shortcuts",
                  .label = "Keyboard Shortcuts…",
                  .menu = "Help",
                  .help = "List them, and change them",
                  .run = [&commands] { showPreferences(commands); }});
    commands.add({.id = "edit.preferences",
                  .label = "Preferences…",
                  .menu = "Edit",
                  .group = 9,
                  .keys = {"Ctrl+,"},
                  .help = "Choose the Maya or Blender keymap, and rebind shortcuts",
                  .run = [&commands] { showPreferences(commands); }});
    commands.add({.id = "help.about", .label = "About Keyarc", .menu = "Help", .group = 1, .run = [&window] {
                      QMessageBox::about(&window, "About Keyarc",
                                         QString("Keyarc %1\n\nA keyframe animation editor, built on Qt %2.")
                                             .arg(QApplication::applicationVersion(), qVersion()));
                  }});
}

} // namespace keyarc
