#include "widgets/window/files/ImportPrompts.h"

#include "core/io/FootageFiles.h"
#include "core/ops/BoneMaps.h"
#include "core/ops/Host.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/render/Images.h"
#include "widgets/window/files/OutsideFiles.h"
#include "widgets/window/files/RecentFiles.h"

#include <QFileDialog>

namespace keyarc {
namespace {

/// Keeps a retargeted character and its source in view as they travel. The preview's last top-level node is the source.
class PreviewFollower {
public:
    PreviewFollower(const SceneEditor& editor, Viewport& view)
        : m_editor(editor)
        , m_view(view)
        , m_map(selectedHumanoid(editor.state(), humanoidsOf(editor.document())))
        , m_nodes(editor.document().nodes.size())
    {
    }

    void operator()()
    {
        const Pose& pose = m_editor.pose();
        if (!m_map || pose.nodes.size() == m_nodes) {
            return;
        }
        const Vec3 hips = pose.of(m_map->hips()).origin().cwiseProduct(Vec3(1, 0, 1));
        if (m_box.isEmpty()) {
            const auto last = std::ranges::find(pose.nodes | std::views::reverse, -1, &NodePose::parent);
            m_box = framingBox(pose, std::array{m_map->hips(), last->node->id}).translate(-hips);
        }
        m_view.navigate([&](Navigator& navigator) { navigator.frame(m_box.translated(hips), m_view.extent()); });
    }

private:
    const SceneEditor& m_editor;
    Viewport& m_view;
    std::optional<Humanoid> m_map;
    std::size_t m_nodes;
    Box3 m_box; ///< Relative to the floor below the hips.
};

/// A capture travels, so a preview of another frame may leave the view.
void keepCharacterInView(const SceneEditor& editor, Viewport& view)
{
    if (const auto map = selectedHumanoid(editor.state(), humanoidsOf(editor.document()))) {
        const auto pixel = view.camera().project(editor.pose().of(map->hips()).origin());
        if (!pixel || !Box2(Vec2::Zero(), view.extent()).contains(*pixel)) {
            const Box3 box = framingBox(editor.pose(), std::array{map->hips()});
            view.navigate([&](Navigator& navigator) { navigator.frame(box, view.extent()); });
        }
    }
}

void importScene(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& views, const QString& id)
{
    const Operation& operation = operationCalled(id);
    const QString path = files.askForFile(operation.title(), SceneFiles::sceneFilter());
    auto loaded = path.isEmpty() ? std::nullopt : files.load(path);
    if (!loaded) {
        return;
    }
    const InputFile file{path, std::make_shared<Document>(std::move(loaded->document))};
    // An import into an empty scene is framed. The command's function is called directly, since commands are blocked
    // during a preview.
    std::function<void()> show = editor.document().nodes.empty() ? commands.command("view.frameAll").run : nullptr;
    if (id == "motion.retarget" || id == "file.importClips") {
        show = PreviewFollower(editor, views.activeView());
    }
    if (applyWithDialog(commands.window(), editor, operation,
                        {{operation.parameters.front().name, QVariant::fromValue(file)}}, show)
        && show) {
        show();
    }
}

/// The list of files that were left out is too long for the status bar.
void retargetFolder(QWidget& window, SceneEditor& editor, const QString& folder)
{
    QString warning;
    const auto listening =
        QObject::connect(&editor, &SceneEditor::warned, [&](const QString& text) { warning = text; });
    applyInJob(window, editor, "motion.retarget", {{"source", folder}});
    QObject::disconnect(listening);
    if (warning.contains("Left out")) {
        showMessage(&window, "Some files could not be retargeted.", warning);
    }
}

} // namespace

void bindImports(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& views)
{
    for (const Operation& operation : operations()) {
        if (operation.menu.startsWith("Motion") && operation.label.endsWith(u'…')) {
            commands.command(operation.id).run = [&] {
                const auto show = [&] { keepCharacterInView(editor, views.activeView()); };
                applyWithDialog(commands.window(), editor, operation, {}, show);
                show();
            };
        }
    }
    for (const QString id : {"file.import", "add.mesh", "file.importClips", "motion.retarget"}) {
        commands.command(id).run = [&, id] { importScene(commands, editor, files, views, id); };
    }
    commands.add({.id = "file.importLayers",
                  .label = "Import Folder of Layers…",
                  .menu = "File",
                  .group = 3,
                  .help = "Add each PNG in a folder as a layer, in its place",
                  .run =
                      [&] {
                          if (const QString folder = QFileDialog::getExistingDirectory(
                                  &commands.window(), "Import Folder of Layers", recent::folder());
                              !folder.isEmpty()) {
                              addArtFile(commands.window(), editor, files, folder);
                          }
                      },
                  .synonyms = "png cut-out art parts"});
    commands.add({.id = "motion.retargetFolder",
                  .label = "Retarget Folder…",
                  .menu = "Motion",
                  .help = "Add every capture in a folder as a clip of this character",
                  .run =
                      [&] {
                          if (const QString folder = QFileDialog::getExistingDirectory(
                                  &commands.window(), "Retarget Folder", recent::folder());
                              !folder.isEmpty()) {
                              retargetFolder(commands.window(), editor, folder);
                          }
                      },
                  .enabled = [&editor] { return !editor.document().nodes.empty(); }});
    commands.command("add.image").run = [&] {
        if (const QString path = files.askForFile("Add Image", "Pictures (*." + imageExtensions().join(" *.") + ")");
            !path.isEmpty()) {
            addImageFile(commands.window(), editor, path);
        }
    };
}

void addArtFile(QWidget& window, SceneEditor& editor, SceneFiles& files, const QString& path)
{
    if (files.mayGiveWayTo({}) && editor.document().nodes.size() <= 1) {
        files.open(path);
    } else if (auto loaded = files.load(path)) {
        const InputFile file{path, std::make_shared<Document>(std::move(loaded->document))};
        applyInJob(window, editor, "file.import", {{"file", QVariant::fromValue(file)}});
    }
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
