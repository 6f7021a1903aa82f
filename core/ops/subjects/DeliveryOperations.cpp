#include "core/base/Names.h"
#include "core/edit/nodes/CustomProperties.h"
#include "core/ops/Delivering.h"
#include "core/ops/DeliverySettings.h"
#include "core/ops/subjects/Subjects.h"
#include "core/scene/Units.h"

/// What a scene holds for the program that takes it: its unit, custom properties, and the settings of its export.
namespace keyarc {
namespace {

void setDelivery(Call& call)
{
    const QString file = call.has("file") || !call.document.delivery ? call.file().path : call.document.delivery->file;
    if (!exportFormatOf(file)) {
        throw BadArguments("file must end in one of " + exportExtensions());
    }
    call.document.delivery = deliveryOf(call.document, file, call.arguments);
    call.report = "The scene remembers its export to " + listed(filesOf(call.document, *call.document.delivery));
}

void setCustom(Call& call)
{
    CustomProperty property{call.text("name").trimmed(), static_cast<CustomType>(call.choice("type"))};
    const QString typed = call.has("value") ? call.text("value") : QString();
    QList<double> numbers;
    if (property.type == CustomType::Text || property.type == CustomType::Choice) {
        property.text =
            property.type == CustomType::Text ? typed : typed.split(',').replaceInStrings("~", "-").join('~');
    } else if (!typed.trimmed().isEmpty()) {
        const Parameter kind = property.type == CustomType::Flag
            ? parameter::flag("value", {})
            : parameter::other(ParameterType::Numbers, "value", {});
        const QVariant parsed = kind.parsed(typed.trimmed());
        numbers = property.type == CustomType::Flag ? QList<double>{parsed.toDouble()} : parsed.value<QList<double>>();
        if (numbers.size() != property.width()) {
            throw BadArguments("value must be " + counted(property.width(), "number"));
        }
    }
    for (const NodeId node : call.selection.nodes) {
        for (int index = setCustomProperty(call.document, node, property); const double number : numbers) {
            call.document.editNode(node).values.set(Property::Custom, index++,
                                                    scalarValue(property.isWhole() ? std::round(number) : number));
        }
    }
}

void proposeCustomNames(const Query& query, Form& form)
{
    Parameter& name = form["name"];
    std::ranges::transform(query.editor.document().node(query.editor.selection().active()).custom,
                           std::back_inserter(name.choices), &CustomProperty::name);
    name.value = name.choices.back();
}

} // namespace

void declareDelivery(OperationTable& table)
{
    QStringList units;
    std::ranges::transform(namedUnits, std::back_inserter(units), &NamedUnit::name);
    table.push_back({.id = "scene.convertUnits",
                     .label = "Convert Units…",
                     .summary = "Count lengths in another unit. Everything keeps its real size, in every clip",
                     .menu = "Edit",
                     .group = 8,
                     .synonyms = "metres meters centimetres centimeters inches scale",
                     .parameters = {parameter::choice("unit", "To", "metres", units)},
                     .propose =
                         [](const Query& query, Form& form) {
                             form.help = QString("The scene is in %1. Everything keeps its real size.")
                                             .arg(unitName(query.editor.document().unit()));
                         },
                     .run = [](Call& call) { convertUnit(call.document, namedUnits[call.choice("unit")].metres); }});
    table.push_back(
        {.id = "custom.set",
         .label = "Set Custom Property…",
         .summary = "Give the selected nodes a named value, which goes out with an export. Numbers can be keyed",
         .menu = "Node/Custom Properties",
         .group = 8,
         .synonyms = "user attribute extras metadata",
         .help = "Separate the numbers of a vector or a colour, and the options of a choice, with commas.",
         .parameters = {parameter::text("name", "Name"), parameter::choice("type", "Type", "number", customTypeNames),
                        parameter::text("value", "Value")},
         .needs = need::nodes(),
         .run = setCustom});
    table.push_back(
        {.id = "custom.remove",
         .label = "Remove Custom Property…",
         .summary = "Remove one from the active node, with its keys",
         .menu = "Node/Custom Properties",
         .group = 8,
         .parameters = {parameter::choice("name", "Name", {}, {})},
         .needs = need::activeNode("The node has no custom properties",
                                   [](const Node& node) { return !node.custom.empty(); }),
         .propose = proposeCustomNames,
         .run = [](Call& call) { removeCustomProperty(call.document, call.selection.active(), call.text("name")); }});
    std::vector<Parameter> parameters = deliveryParameters();
    parameters.insert(parameters.begin(),
                      parameter::other(ParameterType::File, "file", "Where to write; its extension gives the format"));
    table.push_back({.id = "scene.delivery",
                     .label = "Export Settings",
                     .summary = "Save an export's settings with the scene, for F5 and for convert. It writes no file",
                     .parameters = parameters,
                     .run = setDelivery});
}

} // namespace keyarc
