#include "core/ops/DeliverySettings.h"

#include "core/base/Names.h"
#include "core/io/Export.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace keyarc {
namespace {

std::vector<Parameter> makeDeliveryParameters()
{
    QStringList names{"none"};
    std::ranges::transform(presets(), std::back_inserter(names), &Preset::name);
    std::vector<Parameter> all{
        parameter::choice("preset", "Starts from the settings for a program, or from the defaults", {}, names),
        parameter::other(ParameterType::Names, "clips", "The clips that go out; without it, all"),
        parameter::other(ParameterType::Names, "only", "Only these nodes, with all below them and what they depend on"),
        parameter::choice("meshes", "Whether meshes go with the motion, are left out, or go in a file of their own", {},
                          exportedMeshesNames),
        parameter::text("pattern", "Writes a file for each clip, named from {name} and {clip}"),
        parameter::frame("frame", "The frame that an OBJ holds; without it, the clip's first"),
        parameter::number("tolerance", "How far a joint or a vertex may stray, in units; without it, a millimetre", {},
                          {.minimum = 1e-6, .maximum = 1000}),
        parameter::number("angle_tolerance", "How far a joint may turn, in degrees; without it, 0.1", {},
                          {.minimum = 1e-3, .maximum = 45})};
    for (const DeliverySwitch& option : deliverySwitches) {
        all.push_back(parameter::flag(argumentNameOf(option), option.help, {}));
    }
    std::ranges::for_each(all, [](Parameter& one) { one = one.hidden(); });
    return all;
}

Delivery startingDelivery(const Document& document, const QString& file, const Arguments& arguments)
{
    const auto preset = std::ranges::find(presets(), arguments.value("preset").toString(), &Preset::name);
    if (preset == presets().end()) {
        return repeatsDelivery(document, file, arguments) ? document.delivery.value_or(Delivery()) : Delivery();
    }
    if (const ExportFormat* format = exportFormatOf(file); format && format->holds != Holds::Clips) {
        throw BadArguments(QString("the preset for %1 is meant for a .%2 file").arg(preset->label, preset->extension));
    }
    return preset->delivery;
}

} // namespace

QString argumentNameOf(const DeliverySwitch& option)
{
    static const QRegularExpression capital("([A-Z])");
    return QString(option.name).replace(capital, "_\\1").toLower();
}

std::span<const Preset> presets()
{
    static const Preset all[] = {
        {"unity",
         "Unity",
         "fbx",
         "One FBX with a take for each clip, and blend shapes with their in-betweens",
         {.switches = {.controls = false, .inBetweens = true}}},
        {"unreal",
         "Unreal",
         "fbx",
         "An FBX of the mesh and one for each clip, in centimetres, keyed on every frame",
         {.meshes = ExportedMeshes::Separate,
          .pattern = "{name}_{clip}",
          .switches = {.everyFrame = true, .controls = false, .inBetweens = true, .centimetres = true}}},
        {"godot",
         "Godot",
         "glb",
         "One GLB, with cycles named so that Godot loops them",
         {.switches = {.controls = false, .loopSuffix = true}}},
        {"blender",
         "Blender",
         "glb",
         "One GLB with linear keys, which Blender plays exactly, IK targets and poles, and lights as bright as it "
         "needs",
         {.switches = {.photometric = true}}},
        {"web",
         "The web",
         "glb",
         "One GLB with cubic keys, which is the smallest",
         {.switches = {.splines = true, .controls = false}}},
    };
    return all;
}

const std::vector<Parameter>& deliveryParameters()
{
    static const std::vector<Parameter> all = makeDeliveryParameters();
    return all;
}

bool repeatsDelivery(const Document& document, const QString& file, const Arguments& arguments)
{
    return document.delivery && !arguments.value("preset").isValid()
        && exportFormatOf(document.delivery->file) == exportFormatOf(file);
}

Delivery deliveryOf(const Document& document, const QString& file, const Arguments& arguments)
{
    Delivery delivery = startingDelivery(document, file, arguments);
    delivery.file = QFileInfo(file).absoluteFilePath();
    const auto given = [&](const QString& name) {
        const QVariant value = arguments.value(name);
        return value.isValid() ? std::ranges::find(deliveryParameters(), name, &Parameter::name)->checked(value)
                               : value;
    };
    const auto take = [&](const QString& name, const auto& set) {
        given(name).isValid() ? void(set(given(name))) : void();
    };
    given("preset");
    take("clips", [&](const QVariant& names) { (delivery.clips = names.toStringList()).removeDuplicates(); });
    take("only", [&](const QVariant& names) {
        QHash<QString, NodeId> ids;
        std::ranges::for_each(document.nodes, [&](const Shared<Node>& node) { ids[node->name] = node->id; });
        delivery.nodes.clear();
        for (const QString& name : names.toStringList()) {
            ids.contains(name) ? delivery.nodes.push_back(ids[name])
                               : throw Error("There is no node named " + listed({name}) + suggestion(name, ids.keys()));
        }
    });
    take("meshes",
         [&](const QVariant& name) { delivery.meshes = ExportedMeshes(exportedMeshesNames.indexOf(name.toString())); });
    take("pattern", [&](const QVariant& text) { delivery.pattern = text.toString().trimmed(); });
    take("frame", [&](const QVariant& number) { delivery.frame = number.toDouble(); });
    take("tolerance", [&](const QVariant& number) { delivery.tolerance = number.toDouble(); });
    take("angle_tolerance", [&](const QVariant& number) { delivery.angleTolerance = number.toDouble(); });
    for (const DeliverySwitch& option : deliverySwitches) {
        take(argumentNameOf(option), [&](const QVariant& on) { delivery.switches.*option.member = on.toBool(); });
    }
    return delivery;
}

} // namespace keyarc
