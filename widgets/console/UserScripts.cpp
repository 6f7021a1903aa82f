#include "widgets/console/UserScripts.h"

#include "core/base/Names.h"
#include "core/io/Files.h"
#include "core/ops/Host.h"
#include "widgets/controls/Controls.h"

#include <QFileDialog>
#include <QFileSystemWatcher>

namespace keyarc {
namespace {

/// A command stays when its file goes, out of the menu, so that its shortcut is still there if the file comes back.
void listScripts(Commands& commands, Console& console)
{
    const QString prefix = "script.user.";
    for (const QFileInfo& file : userFolder("scripts").entryInfoList({"*.py"}, QDir::Files, QDir::Name)) {
        const QString name = file.completeBaseName();
        if (std::ranges::count(commands.all(), prefix + name, &Command::id) == 0) {
            commands.add({.id = prefix + name,
                          .label = name.simplified().replace('_', ' ').replace('&', "&&"),
                          .group = 2,
                          .help = "Run " + file.filePath(),
                          .run = [&console, path = file.filePath()] { console.runFile(path); },
                          .enabled = [path = file.filePath()] { return QFileInfo::exists(path); }});
        }
    }
    for (const Command& command : commands.all()) {
        if (command.id.startsWith(prefix)) {
            commands.command(command.id).menu = command.isEnabled() ? "Python" : "";
        }
    }
    commands.refreshSoon();
}

void saveConsole(Commands& commands, SceneEditor& editor, Console& console)
{
    const QString script = console.script();
    if (script.isEmpty()) {
        emit editor.warned("The console is empty. Do something in the window, or type some Python, and then save it");
        return;
    }
    const QString typed = askName(commands.window(), "Save Console as Script", "My script")
                              .replace('/', '-')
                              .remove(QRegularExpression(R"(^\.+|\.py$)"));
    if (typed.isEmpty()) {
        return;
    }
    const QDir folder = userFolder("scripts");
    QSet<QString> taken;
    std::ranges::for_each(folder.entryInfoList({"*.py"}),
                          [&](const QFileInfo& file) { taken.insert(file.completeBaseName()); });
    const QString path = folder.filePath(uniqueName(typed, taken) + ".py");
    if (editor.attempt([&] { writeBytes(path, script.toUtf8() + '\n'); })) {
        listScripts(commands, console);
        emit editor.announced("Saved as " + path
                              + ". It is in the Python menu, and Preferences can give it a shortcut");
    }
}

} // namespace

void addUserScripts(Commands& commands, SceneEditor& editor, Console& console)
{
    const QDir folder = userFolder("scripts");
    commands.add({.id = "script.run",
                  .label = "Run Script…",
                  .menu = "Python",
                  .group = 1,
                  .help = "Run a Python file on this scene, as one undo step",
                  .run = [&, folder] {
                      if (const QString path = QFileDialog::getOpenFileName(&commands.window(), "Run Script",
                                                                            folder.path(), "Python (*.py)");
                          !path.isEmpty()) {
                          console.runFile(path);
                      }
                  }});
    commands.add(
        {.id = "script.save",
         .label = "Save Console as Script…",
         .menu = "Python",
         .group = 1,
         .help = "Keep its selected lines, or all of them, as an entry of this menu, which can take a shortcut",
         .run = [&] { saveConsole(commands, editor, console); },
         .synonyms = "macro shelf"});

    folder.mkpath(".");
    auto* watcher = new QFileSystemWatcher({folder.path()}, &console);
    QObject::connect(watcher, &QFileSystemWatcher::directoryChanged, &console, [&] { listScripts(commands, console); });
    listScripts(commands, console);
}

} // namespace keyarc
