#include "widgets/window/files/ReferenceFiles.h"

#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/window/files/RecentFiles.h"

#include <QFileDialog>

namespace keyarc {
namespace {

QString askForFootage(SceneFiles& files, const QString& title)
{
    return files.askForFile(
        title, "Video and pictures (*." + (videoExtensions() + imageExtensions()).join(" *.") + ");;All files (*)");
}

/// The status bar is too easily missed after a file dialog.
void applyOrExplain(QWidget& window, SceneEditor& editor, const QString& id, const Arguments& arguments)
{
    QString refusal;
    const auto listening =
        QObject::connect(&editor, &SceneEditor::warned, [&](const QString& text) { refusal = text; });
    const bool applied = applyInJob(window, editor, id, arguments);
    QObject::disconnect(listening);
    if (!applied && !refusal.isEmpty()) {
        showMessage(&window, "The footage cannot be shown.", refusal);
    }
}

} // namespace

void addReferenceFile(Commands& commands, SceneEditor& editor, ViewportPanel& views, const QString& path)
{
    editor.cancelGesture();
    const bool folder = QFileInfo(path).isDir();
    Arguments arguments{{"file", folder ? path : sequenceOf(path)}};
    if (views.activeView().navigator().stage(editor.pose(), views.activeView().extent())) {
        arguments.insert({{"place", "behind"}, {"camera", editor.pose().camera()->node->name}});
    }

    applyOrExplain(commands.window(), editor, folder ? "add.storyboard" : "add.reference", arguments);
}

void bindReferences(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& views)
{
    const auto add = [&](const QString& path) {
        path.isEmpty() ? void() : addReferenceFile(commands, editor, views, path);
    };
    const auto askForFolder = [&](const QString& title) {
        return QFileDialog::getExistingDirectory(&commands.window(), title, recent::folder());
    };
    commands.command("add.reference").run = [&files, add] { add(askForFootage(files, "Add Reference")); };
    commands.command("add.storyboard").run = [=] { add(askForFolder("Add a Folder as a Storyboard")); };
    commands.command("reference.relink").run = [&, askForFolder] {
        // Unless a reference is selected, it is for the one that cannot be shown.
        for (const NodeId id : referencesOf(editor.document(), editor.clip())) {
            if (!editor.selection().contains(currentReference(editor.pose(), editor.selection().nodes)->node->id)
                && !views.references().failureOf(editor.document().node(id)).isEmpty()) {
                editor.select({&id, 1});
            }
        }
        const QFileInfo old(currentReference(editor.pose(), editor.selection().nodes)->node->footage);
        const bool folder =
            !(videoExtensions() + imageExtensions()).contains(old.suffix(), Qt::CaseInsensitive) && !old.isFile();
        const QString title = "Find " + old.fileName();
        if (const QString path = folder ? askForFolder(title) : askForFootage(files, title); !path.isEmpty()) {
            applyOrExplain(commands.window(), editor, "reference.relink",
                           {{"file", old.fileName().contains('#') ? sequenceOf(path) : path}});
            views.references().refresh();
        }
    };
}

} // namespace keyarc
