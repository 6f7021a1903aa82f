#include "tests/bench/Preparations.h"

#include "core/edit/keys/KeySelection.h"
#include "core/io/Files.h"
#include "core/ops/SavedTemplates.h"
#include "core/ops/SceneEditor.h"
#include "tests/support/ArtFiles.h"
#include "tests/support/Samples.h"
#include "tests/support/Walker.h"

#include <QProcess>
#include <QRegularExpression>

namespace keyarc::bench {
namespace {

struct Preparation {
    QString pattern; ///< For the whole of an operation's id.
    std::vector<std::pair<QString, Arguments>> steps;
    Arguments arguments;
};

QVariant listOf(const std::vector<double>& numbers)
{
    return numberList(numbers);
}

/// Each that matches applies, in this order.
std::vector<Preparation> preparationsIn(const QDir& folder)
{
    const auto file = [&](const QString& name) { return Arguments{{"file", folder.filePath(name)}}; };
    const Arguments stroke{{"points", listOf({0, 0, 0, 1, 1, 0})}};
    return {
        {"set.(replace|delete)", {{"set.create", {{"name", "Name"}}}}},
        {"cut.delete", {{"cut.add", {}}}},
        {"material.rename", {{"material.new", {}}}},
        {"node.align", {{"transform.rotate", {{"angle", 30}}}, {"node.parent", {}}}},
        {"keys.write", {}, {{"property", "Crate:position.x"}}},
        {"unkeyed.*", {{"transform.move", {{"offset", listOf({0.1, 0.1, 0})}}}}},
        {"curves.(swap|thaw)|keys.toFrozen", {{"curves.freeze", {}}}},
        {"ease.amount", {{"ease.backin", {}}}},
        {"warp.(key|remove)", {{"warp.add", {}}}},
        {R"(clip.bake|strip\.(?!add).*|track\.(?!add).*)",
         {{"clip.sequence", {{"clips", QStringList{"Main", "Main"}}}}}},
        {R"(track\.(?!add).*|strip\.(?!add).*)", {}, {{"track", 1}}},
        {R"(strip\.(?!add).*)", {}, {{"strip", 1}}},
        {"strip.(join|matchStep)", {}, {{"strip", 2}}},
        {"strip.split", {}, {{"frame", 12}}},
        {"preview.clear", {{"preview.start", {}}}},
        {"ghosts.clear", {{"ghosts.custom", {}}}},
        {"constrain.(release|remove)", {{"constrain.parent", {}}}},
        {"route.original", {{"route.constantSpeed", {}}}},
        {"shape.(rename|remove)", {{"shape.add", {}}}},
        {"custom.set", {}, {{"value", "2"}}},
        {"custom.remove", {{"custom.set", {{"name", "Name"}, {"value", "2"}}}}},
        {"scene.delivery", {}, file("out.glb")},
        {"humanoid.map", {}, {{"bones", QStringList{"leftToes="}}}},
        {"humanoid.applyPreset", {{"humanoid.savePreset", {{"name", "Name"}}}}},
        {"library.apply", {}, file("step.keyarc")},
        {"motion.travelFromFeet", {{"motion.inPlace", {}}}},
        {"motion.record", {}, {{"frames", listOf({0, 10})}, {"places", listOf({0, 0, 0, 1, 1, 1})}}},
        {"flight.(edit|retime|remove)", {{"flight.add", {{"start", 8}, {"end", 20}}}}},
        {"smear.remove", {{"smear.add", {}}}},
        {"sound.add", {}, file("take.mov")},
        {R"(sound\.(?!add).*)", {{"sound.add", file("take.mov")}}},
        {"add.reference|reference.relink", {}, file("take.mov")},
        {"add.storyboard", {}, file("layers")},
        {R"(reference\..*)", {{"add.reference", file("take.mov")}}},
        {"reference.move", {}, {{"frames", 2}}},
        {"reference.show", {{"reference.retime", {{"on", true}}}}, {{"frame", 2}}},
        {"drawing.stroke", {}, stroke},
        {R"(drawing\.(?!stroke).*)", {{"drawing.stroke", stroke}}},
        {"drawing.erase", {}, {{"frames", listOf({12})}, {"strokes", listOf({0})}}},
        {"drawing.note",
         {{"drawing.stroke", {{"points", listOf({0, 0, 0})}, {"text", "Slow"}}}},
         {{"stroke", 1}, {"text", "Quick"}}},
        {"drawing.move", {}, {{"frame", 12}, {"to", 14}}},
        {"stack.place", {}, {{"target", "Badge"}}},
        {"matte.remove", {{"matte.clip", {}}}},
        {R"(text\..*)", {{"add.text", {}}}},
        {R"(gradient\..*)", {{"property.set", {{"property", "fill.gradient"}, {"value", "linear"}}}}},
        {"gradient.place", {}, {{"start", listOf({0, 0, 0})}, {"end", listOf({1, 1, 0})}}},
        {"gradient.removeStop", {{"gradient.addStop", {}}}, {{"stop", 1}}},
        {"add.image", {}, file("picture.png")},
        {R"(mesh\..*)", {{"add.image", file("picture.png")}}},
        {R"(mesh\..*Vertex)", {{"mesh.trace", {}}}},
        {"mesh.(add|move)Vertex", {}, {{"point", listOf({0.01, 0.02, 0})}}},
        {"mesh.(re)?moveVertex", {}, {{"vertex", 0}}},
        {"art.reload", {{"file.import", file("art.psd")}}, file("art.psd")},
    };
}

/// A value for each parameter that neither has a default nor takes one from the scene.
void fillIn(Arguments& arguments, const Operation& operation, const SceneEditor& editor, const QString& capture)
{
    const QVariantMap known{{"property", "position.x"},
                            {"value", 2},
                            {"patch", R"([{"op": "add", "path": "/ambient", "value": 0.3}])"},
                            {"source", capture},
                            {"file", capture},
                            {"name", "Name"}};
    for (const Parameter& parameter : operation.parameters) {
        if (!arguments.contains(parameter.name) && parameter.type == ParameterType::File
            && known.contains(parameter.name)) {
            arguments[parameter.name] = capture;
        }
    }
    for (const Parameter& parameter : operation.form(editor, arguments).parameters) {
        if (parameter.name == "offset" && parameter.type == ParameterType::Vector) {
            arguments[parameter.name] = listOf({0.1, 0.1, 0});
        } else if (parameter.value.isValid() || parameter.name == "channels") {
            continue;
        } else if (known.contains(parameter.name)) {
            arguments[parameter.name] = known[parameter.name];
        } else if (parameter.type == ParameterType::Numbers && parameter.name != "pressures") {
            arguments[parameter.name] = listOf({1, 2, 3, 4, 5, 6});
        }
    }
}

} // namespace

void writeInputs(const QDir& folder, int frames)
{
    saveFile(test::walker(frames), folder.filePath("walk.keyarc"));
    saveFile(test::walker(16), folder.filePath("step.keyarc"));
    test::writeLayers(folder.filePath("art.psd"));
    test::writeLayers(folder.filePath("layers"));
    QFile::copy(QDir(folder.filePath("layers")).entryInfoList({"*.png"}).value(0).filePath(),
                folder.filePath("picture.png"));
    QProcess::execute("ffmpeg",
                      QProcess::splitCommand(u"-v error -f lavfi -i testsrc=d=1 -f lavfi -i sine=d=1")
                          << folder.filePath("take.mov"));
}

Arguments prepareFor(const Operation& operation, SceneEditor& editor, const QDir& folder)
{
    Progress unwatched;
    if (operation.id.contains("paste")) {
        editor.apply(operation.id.section('.', 0, 0) + ".copy", {}, unwatched);
    }
    if (operation.id.startsWith("path.")) {
        editor.selectPoints(std::array{1});
    }
    if (operation.id == "shape.from") {
        editor.select(std::array{test::idOf(editor.document(), "Crate"), test::idOf(editor.document(), "Car")});
    }
    if (operation.id == "template.saved" && savedTemplates().isEmpty()) {
        saveTemplate(editor.pose().of(test::idOf(editor.document(), "Cage")), "Name");
    }
    Arguments arguments;
    for (const auto& [pattern, steps, given] : preparationsIn(folder)) {
        if (operation.id.contains(QRegularExpression(QRegularExpression::anchoredPattern(pattern)))) {
            std::ranges::for_each(steps, [&](const auto& step) { editor.apply(step.first, step.second, unwatched); });
            arguments.insert(given);
        }
    }
    if (operation.id == "material.rename") {
        arguments["material"] = editor.document().materials.back()->title();
    }
    (void)editor.pose();
    // Some operations write the file that others read.
    QFile::remove(folder.filePath("given.keyarc"));
    QFile::copy(folder.filePath("walk.keyarc"), folder.filePath("given.keyarc"));
    fillIn(arguments, operation, editor, folder.filePath("given.keyarc"));
    return arguments;
}

} // namespace keyarc::bench
