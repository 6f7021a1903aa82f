#include "library/python/ScriptScene.h"

#include "core/base/Limits.h"
#include "core/edit/nodes/Nodes.h"
#include "core/io/Converting.h"
#include "core/ops/Addresses.h"
#include "core/ops/Descriptions.h"
#include "widgets/media/Codecs.h"

#include <QFileInfo>

namespace keyarc {
namespace {

std::shared_ptr<ScriptScene> openScene(const QString& path, bool pack)
{
    auto scene = std::make_shared<ScriptScene>();
    scene->unlocked([&](SceneEditor& editor, Progress&) {
        scene->path = QFileInfo(path).absoluteFilePath();
        scene->source = loadFile(path);
        scene->remarks = remarksOn(scene->source);
        scene->remarks += packIfAsked(path, scene->source, pack, "pack=True");
        editor.open(std::exchange(scene->source.document, {}));
    });
    return scene;
}

std::shared_ptr<ScriptScene> newScene(bool flat)
{
    auto scene = std::make_shared<ScriptScene>();
    scene->editor().open(newDocument(flat ? Space::TwoD : Space::ThreeD));
    return scene;
}

} // namespace

SceneEditor& ScriptScene::editor()
{
    if (m_busy) {
        throw Error("The scene is in use on another thread");
    }
    return m_editor;
}

QString ScriptScene::apply(const QString& id, const Arguments& arguments)
{
    return unlocked([&](SceneEditor& own, Progress& watched) { return own.apply(id, arguments, watched); });
}

int ScriptScene::clipAt(const std::optional<ClipChoice>& choice)
{
    const ClipChoice chosen = choice.value_or(editor().clipIndex());
    if (const auto* name = std::get_if<QString>(&chosen)) {
        return clipCalled(editor().document(), *name);
    }
    const int index = std::get<int>(chosen);
    if (const auto count = std::ssize(editor().document().clips); index < 0 || index >= count) {
        throw Error(QString("There is no clip %1; the last is %2").arg(index).arg(count - 1));
    }
    return index;
}

const Evaluator& ScriptScene::evaluatorOf(int clip)
{
    const Document& document = editor().document();
    if (!m_evaluator || m_evaluated != clip || m_evaluator->document() != document) {
        m_evaluator = m_evaluator ? std::make_shared<Evaluator>(document, clip, *m_evaluator)
                                  : std::make_shared<Evaluator>(document, clip);
        m_evaluated = clip;
    }
    return *m_evaluator;
}

double checkedFrame(double frame)
{
    if (!(std::abs(frame) <= limits::frame)) {
        throw BadArguments(QString("A frame must be a number within ±%1").arg(limits::frame));
    }
    return frame;
}

void bindModule(py::module_& module)
{
    py::options options;
    options.disable_function_signatures();
    lendPictureCodec();
    module.doc() = "Opens, edits, evaluates and exports Keyarc's scenes. Times are frames, and angles are degrees.";
    module.attr("__version__") = KEYARC_VERSION;
    py::register_exception<Error>(module, "Error").doc() =
        "A failure or a refusal. The message names the cause, and the scene is as it was.";

    SceneClass scene(module, "Scene", "A scene with its history, its selection and its playhead, as in the editor.");
    bindEditing(scene);
    bindValues(scene);
    bindOutput(scene);

    module.def("open", openScene, "path"_a, py::kw_only(), "pack"_a = false,
               R"(open(path: StrPath, *, pack: bool = False) -> Scene

Reads a .keyarc, .gltf, .glb, .vrm, .fbx, .obj or .bvh file. With pack, files that it names outside its own
folder are embedded.)");
    module.def("new", newScene, py::kw_only(), "flat"_a = false, R"(new(*, flat: bool = False) -> Scene

An empty scene, in 2D if flat.)");
    module.def("operations", [] { return toPython(describeOperations()); }, R"(operations() -> list[dict[str, Any]]

Each operation's id, label, summary, menu and parameters.)");
}

} // namespace keyarc
