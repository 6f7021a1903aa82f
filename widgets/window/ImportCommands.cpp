#include "widgets/window/ImportCommands.h"

#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/eval/surface/Surface.h"
#include "widgets/controls/ToolDialog.h"

#include <QFileInfo>

namespace keyarc {
namespace {

std::vector<ToolField> spaceFields()
{
    return {{"Import scale", 1, {.step = 0.005, .decimals = 4, .unit = "×", .minimum = 1e-6, .maximum = 1e6}},
            {.label = "The file’s up axis", .choices = {"Y", "Z", "X"}}};
}

ImportSpace spaceOf(const ToolValues& values)
{
    return {values[0], static_cast<UpAxis>(static_cast<int>(values[1]))};
}

void showClip(EditorState& state, int clip)
{
    if (std::exchange(state.clip, clip) != clip) {
        state.layer = baseLayer;
    }
    state.selection = {};
}

QString heightOf(const Document& document, const Arrival& arrival)
{
    const Pose pose = Evaluator(document, arrival.clip).evaluate(document.clips[arrival.clip]->start);
    Box3 box;
    for (const NodeId id : document.branches(arrival.nodes)) {
        const NodePose& node = pose.of(id);
        node.node->geometry()                    ? box.extend(vertexBounds(pose, node))
            : node.node->type == NodeType::Joint ? box.extend(node.origin())
                                                 : box;
    }
    return box.isEmpty() ? QString() : QString(", %1 units tall").arg(formatNumber(box.sizes().y()));
}

/// A BVH file does not name its motion, so the clip takes the file's name.
std::optional<Loaded> loadToImport(SceneFiles& files, const QString& path)
{
    auto loaded = path.isEmpty() ? std::nullopt : files.load(path);
    if (const QString name = QFileInfo(path).completeBaseName().trimmed();
        loaded && !name.isEmpty() && path.endsWith(".bvh", Qt::CaseInsensitive)) {
        loaded->document.clips.front().edit().name = name;
    }
    return loaded;
}

void importClipsFromFile(QWidget& window, Editor& editor, SceneFiles& files)
{
    const QString path = files.askForFile("Import Clips", SceneFiles::sceneFilter());
    const auto other = loadToImport(files, path);
    if (!other) {
        return;
    }
    runTool(window, editor,
            {"Import clips", "The file’s motion plays on the nodes that have the same names.", spaceFields(),
             [other = other->document](EditorState& state, const EditContext&, const ToolValues& values,
                                       Progress& progress) {
                 const Arrival arrival = importClips(state.document, other, spaceOf(values), progress);
                 showClip(state, arrival.clip);
                 return QString("%1 on %2").arg(counted(other.clips.size(), "clip"), counted(arrival.matched, "node"))
                     + (arrival.unmatched.isEmpty() ? QString()
                                                    : ". Nothing here is named " + listed(arrival.unmatched));
             }});
}

} // namespace

void importIntoScene(Commands& commands, Editor& editor, SceneFiles& files, ImportedMotion motion)
{
    const QString path = files.askForFile("Import", SceneFiles::sceneFilter());
    const auto other = loadToImport(files, path);
    if (!other) {
        return;
    }
    std::vector<ToolField> fields = spaceFields();
    const bool moves =
        std::ranges::any_of(other->document.clips, [](const auto& clip) { return !clip->channels.empty(); });
    if (moves) {
        fields.push_back({.label = "Motion",
                          .value = static_cast<double>(motion),
                          .choices = {"As new clips", "The first clip, into this one", "Leave it out"}});
    }
    LiveTool tool{"Import", "For a file in centimetres, a scale of 0.01 gives metres.", fields,
                  [other = other->document, name = QFileInfo(path).completeBaseName(), moves,
                   motion](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
                      const Arrival arrival =
                          importNodes(state.document, state.clip, other, name, spaceOf(values),
                                      moves ? static_cast<ImportedMotion>(static_cast<int>(values[2])) : motion);
                      showClip(state, arrival.clip);
                      state.selection = {arrival.nodes};
                      return counted(other.nodes.size(), "node") + heightOf(state.document, arrival);
                  }};
    const bool first = editor.document().nodes.empty();
    if (first) {
        // Directly, since commands are held back while a tool is open.
        tool.previewed = std::ranges::find(commands.all(), "view.frameAll", &Command::id)->run;
    }
    if (runTool(commands.window(), editor, tool) && first) {
        editor.setFrame(editor.clip().start);
        commands.run("view.frameAll");
    }
}

void addImportCommands(Commands& commands, Editor& editor, SceneFiles& files)
{
    commands.add({.id = "file.import",
                  .label = "&Import…",
                  .menu = "File",
                  .group = 3,
                  .keys = {"Ctrl+Shift+O"},
                  .help = "Add a glTF, VRM, FBX, OBJ or BVH file, or another scene, to this one",
                  .run = [&] { importIntoScene(commands, editor, files, ImportedMotion::NewClips); }});
    commands.add({.id = "file.importClips",
                  .label = "Import &Clips…",
                  .menu = "File",
                  .group = 3,
                  .help = "Play another file’s animation on the skeleton here that has the same joint names",
                  .run = [&] { importClipsFromFile(commands.window(), editor, files); },
                  .enabled = [&editor] { return !editor.document().nodes.empty(); }});
}

} // namespace keyarc
