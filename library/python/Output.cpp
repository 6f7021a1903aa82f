#include "core/io/Converting.h"
#include "core/ops/Delivering.h"
#include "core/ops/DeliverySettings.h"
#include "library/python/ScriptScene.h"
#include "widgets/render/Images.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonArray>
#include <QJsonObject>
#include <QProcess>
#include <QStandardPaths>
#include <QTemporaryDir>

namespace keyarc {
namespace {

using ClipChoices = std::variant<ClipChoice, std::vector<ClipChoice>>;

QStringList inputsAtRisk(const ScriptScene& scene, const QString& output)
{
    if (scene.path.isEmpty() || !QFileInfo::exists(output)) {
        return {};
    }
    const QStringList inputs = QStringList{scene.path} + scene.source.sideFiles;
    requireNoLoss(inputs, output, scene.source);
    return inputs;
}

ExportReport exported(ScriptScene& scene, const QString& path, Arguments settings)
{
    const ExportFormat* format = exportFormatOf(path);
    if (!format) {
        throw Error(path + ": a scene must end in .keyarc, and an export in one of " + exportExtensions());
    }
    if (!settings.contains("clips") && !settings.contains("pattern") && format->holds != Holds::Clips) {
        settings["clips"] = scene.editor().clip().name;
    }
    Delivery delivery = deliveryOf(scene.editor().document(), path, settings);
    delivery.file = path;
    ExportOptions options{.redraw = redrawn};
    for (const QString& file : filesOf(scene.editor().document(), delivery)) {
        options.inputs << inputsAtRisk(scene, file);
    }
    return scene.unlocked([&](SceneEditor& editor, Progress& progress) {
        return deliver(editor.document(), delivery, options, progress);
    });
}

void saveScene(ScriptScene& scene, const QString& path)
{
    if (isNativePath(path)) {
        inputsAtRisk(scene, path);
        scene.unlocked([&](SceneEditor& editor, Progress& progress) { saveFile(editor.document(), path, progress); });
    } else if (const ExportReport report = exported(scene, path, {}); report.strays || !report.lost.isEmpty()) {
        py::module_::import("warnings").attr("warn")(report.text());
    }
}

py::object exportScene(ScriptScene& scene, const QString& path, const std::optional<ClipChoices>& clips,
                       const py::kwargs& others)
{
    Arguments settings;
    for (const auto& [key, value] : others) {
        const auto name = key.cast<QString>();
        if (std::ranges::count(deliveryParameters(), name, &Parameter::name) == 0) {
            throw py::type_error("export() has no option named " + name.toStdString());
        }
        value.is_none() ? void() : void(settings[name] = argumentFrom(value, name));
    }
    const ClipChoices chosen = clips.value_or(std::vector<ClipChoice>());
    const auto* one = std::get_if<ClipChoice>(&chosen);
    for (const ClipChoice& choice : one ? std::vector{*one} : std::get<1>(chosen)) {
        settings["clips"] = settings["clips"].toStringList()
            << scene.editor().document().clips[scene.clipAt(choice)]->name;
    }
    const ExportReport report = exported(scene, path, settings);
    QJsonArray checks;
    for (const ExportReport::Line& line : report.lines) {
        checks.append(QJsonObject{{"label", line.label},
                                  {"figure", line.figure},
                                  {"value", line.worst.amount},
                                  {"place", line.place},
                                  {"passes", line.passes}});
    }
    return toPython(QJsonObject{{"path", report.path},
                                {"contents", report.contents},
                                {"within_tolerance", !report.strays},
                                {"passes", report.passes()},
                                {"lost", QJsonArray::fromStringList(report.lost)},
                                {"checks", checks},
                                {"text", report.text()}});
}

/// The editor that embeds this module, or the program that was built or installed with it.
QString keyarcProgram()
{
    const py::object file = py::getattr(py::module_::import("keyarc"), "__file__", py::none());
    if (file.is_none()) {
        return QCoreApplication::applicationFilePath();
    }
    const QDir package = QFileInfo(file.cast<QString>()).dir();
    return QStandardPaths::findExecutable("keyarc", {package.filePath("../.."), package.filePath("../../../../bin")});
}

/// The renderer needs a process's main thread and its own application object, which a module cannot claim.
void renderScene(ScriptScene& scene, const QString& path, const std::optional<std::vector<double>>& frames,
                 const std::optional<ClipChoice>& clip, std::optional<std::pair<int, int>> size,
                 const std::optional<QString>& camera, const QString& blur, int antialiasing, const QString& shading,
                 bool transparent, const QString& quality, bool sound, int step, int repeat, bool sheet,
                 const std::optional<std::variant<std::pair<double, double>, QString>>& pivot, bool burnIn,
                 const std::optional<QString>& note, bool playblast)
{
    const QTemporaryDir folder;
    const QString copy = folder.filePath((scene.path.isEmpty() ? "Untitled" : QFileInfo(scene.path).completeBaseName())
                                         + ".keyarc"); // For the burn-in.
    QStringList words{"render",
                      copy,
                      QFileInfo(path).absoluteFilePath(),
                      QString("--clip=%1").arg(scene.clipAt(clip)),
                      "--blur=" + blur,
                      QString("--antialiasing=%1").arg(antialiasing),
                      "--shading=" + shading,
                      "--quality=" + quality,
                      QString("--step=%1").arg(step)};
    if (frames) {
        QStringList numbers;
        std::ranges::transform(*frames, std::back_inserter(numbers),
                               [](double frame) { return QString::number(frame, 'g', 17); });
        words << "--frames=" + numbers.join(',');
    }
    if (size) {
        words << QString("--size=%1x%2").arg(size->first).arg(size->second);
    }
    if (camera) {
        words << "--camera=" + *camera;
    }
    if (repeat != 1) {
        words << QString("--repeat=%1").arg(repeat);
    }
    if (pivot) {
        const auto* place = std::get_if<0>(&*pivot);
        words << "--pivot=" + (place ? QString("%1,%2").arg(place->first).arg(place->second) : std::get<1>(*pivot));
    }
    if (note) {
        words << "--note=" + *note;
    }
    for (const auto& [on, word] :
         {std::pair(transparent, "--transparent"), std::pair(!sound, "--no-sound"), std::pair(sheet, "--sheet"),
          std::pair(burnIn, "--burn-in"), std::pair(playblast, "--playblast")}) {
        on ? void(words << word) : void();
    }
    scene.unlocked([&, program = keyarcProgram()](SceneEditor& editor, Progress& progress) {
        saveFile(editor.document(), copy, progress);
        QProcess process;
        process.start(program, words);
        if (!process.waitForStarted()) {
            throw Error("The keyarc program, which renders, could not be started");
        }
        while (!process.waitForFinished(100) && process.state() != QProcess::NotRunning) {
            progress.report(0);
        }
        if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0) {
            const QString said = QString::fromLocal8Bit(process.readAllStandardError()).section("\nUsage:", 0, 0);
            throw Error(said.section("keyarc: ", -1).remove(copy + ": ").trimmed());
        }
    });
}

} // namespace

void bindOutput(SceneClass& scene)
{
    scene.def("save", saveScene, "path"_a, R"(save(self, path: StrPath) -> None

Writes a .keyarc scene, or exports with the scene's settings for that format, or else the defaults.
An export that misses its tolerance or leaves something out gives a warning.)");
    scene.def(
        "export", exportScene, "path"_a, py::kw_only(), "clips"_a = py::none(),
        R"(export(self, path: StrPath, *, clips: int | str | Sequence[int | str] | None = None, **settings: Any) -> dict[str, Any]
Writes a .glb, .gltf, .vrm, .fbx, .bvh or .obj file and reads it back. The settings are the parameters of the operation
scene.delivery, such as preset, only, pattern, in_place and tolerance. Returns the report: path, contents,
within_tolerance, passes, lost, checks (each with label, figure, value, place and passes) and text.)");
    scene.def(
        "render", renderScene, "path"_a, py::kw_only(), "frames"_a = py::none(), "clip"_a = py::none(),
        "size"_a = py::none(), "camera"_a = py::none(), "blur"_a = "off", "antialiasing"_a = 16,
        "shading"_a = "rendered", "transparent"_a = false, "quality"_a = "high", "sound"_a = true, "step"_a = 1,
        "repeat"_a = 1, "sheet"_a = false, "pivot"_a = py::none(), "burn_in"_a = false, "note"_a = py::none(),
        "playblast"_a = false,
        R"(render(self, path: StrPath, *, frames: Sequence[float] | None = None, clip: int | str | None = None, size: tuple[int, int] | None = None, camera: str | None = None, blur: str = "off", antialiasing: int = 16, shading: str = "rendered", transparent: bool = False, quality: str = "high", sound: bool = True, step: int = 1, repeat: int = 1, sheet: bool = False, pivot: tuple[float, float] | str | None = None, burn_in: bool = False, note: str | None = None, playblast: bool = False) -> None

Renders to .png, .mp4, .webm, .mov or .gif as "keyarc render" does, by running it. That needs a display; Xvfb will do.)");
}

} // namespace keyarc
