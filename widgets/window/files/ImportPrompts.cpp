#include "widgets/window/files/ImportPrompts.h"

#include "core/ops/Host.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/render/Images.h"
#include "widgets/window/files/OutsideFiles.h"

namespace keyarc {
namespace {

void importScene(Commands& commands, SceneEditor& editor, SceneFiles& files, const QString& id)
{
    const QString path = files.askForFile(operationCalled(id).title(), SceneFiles::sceneFilter());
    auto loaded = path.isEmpty() ? std::nullopt : files.load(path);
    if (!loaded) {
        return;
    }
    const InputFile file{path, std::make_shared<Document>(std::move(loaded->document))};
    // An import into an empty scene is framed. The command's function is called directly, since commands are blocked
    // during a preview.
    const auto frameAll = editor.document().nodes.empty() ? commands.command("view.frameAll").run : nullptr;
    if (applyWithDialog(commands.window(), editor, operationCalled(id), {{"file", QVariant::fromValue(file)}}, frameAll)
        && frameAll) {
        frameAll();
    }
}

} // namespace

void bindImports(Commands& commands, SceneEditor& editor, SceneFiles& files)
{
    for (const QString id : {"file.import", "add.mesh", "file.importClips"}) {
        commands.command(id).run = [&, id] { importScene(commands, editor, files, id); };
    }
    commands.command("add.image").run = [&] {
        if (const QString path = files.askForFile("Add Image", "Pictures (*." + imageExtensions().join(" *.") + ")");
            !path.isEmpty()) {
            addImageFile(commands.window(), editor, path);
        }
    };
}

void addImageFile(QWidget& window, SceneEditor& editor, const QString& path)
{
    try {
        QStringList warnings;
        InputFile file = pictureCodec().read(path, warnings);
        file.picture = withOutsideFilesSettled(window, file.picture);
        if (!warnings.isEmpty()) {
            showMessage(&window, "Parts of " + file.picture->name + " could not be read.", warnings.join('\n'));
        }
        editor.perform("add.image", {{"file", QVariant::fromValue(file)}});
    } catch (const Error& error) {
        showMessage(&window, "The picture could not be added.", error.message());
    }
}

} // namespace keyarc
