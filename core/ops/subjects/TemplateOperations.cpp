#include "core/edit/deform/LatticeTemplates.h"
#include "core/edit/deform/Lattices.h"
#include "core/io/Files.h"
#include "core/ops/SavedTemplates.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// `model` is given the lattice as it is posed.
void shapeByTemplate(Call& call, const std::function<PropertyValues(const NodePose&)>& model)
{
    const auto posed = [&] { return Evaluator(call.document, call.clip).evaluate(call.context.frame, Unkeyed::Show); };
    const bool isLattice = call.document.node(call.selection.active()).type == NodeType::Lattice;
    const NodeId lattice =
        isLattice ? call.selection.active() : addFittedLattice(call.document, posed(), call.selection.nodes);
    call.selection = {{lattice}};
    applyTemplate(call.document, call.context, lattice, model(posed().of(lattice)));
    call.report = QString("Shaped “%1”.").arg(call.document.node(lattice).name);
}

} // namespace

void declareTemplates(OperationTable& table)
{
    const QString menu = "Deform/Lattice Template";
    const QString help = "Replaces the shape and basis of the selected lattice, or makes one round the selection. Key "
                         "its Influence to animate the effect.";
    const Parameter percent = parameter::number(
        "amount", "Amount", 100, {.step = 1, .decimals = 0, .unit = "%", .minimum = -1000, .maximum = 1000});
    const Parameter degrees = parameter::number(
        "angle", "Angle", 90, {.step = 1, .decimals = 0, .unit = "°", .minimum = -1000, .maximum = 1000});
    for (int index = 0; const QString name : {"Bulge", "Bend", "Twist", "Taper"}) {
        const auto kind = static_cast<Shipped>(index++);
        const Parameter& amount = name == "Bend" || name == "Twist" ? degrees : percent;
        table.push_back({.id = "template." + name.toLower(),
                         .label = name + "…",
                         .summary = name + " the selection with a lattice",
                         .menu = menu,
                         .synonyms = "nonlinear simple deform",
                         .help = help,
                         .parameters = {parameter::choice("axis", "Along", "y", {"x", "y", "z"}), amount},
                         .needs = need::nodes(),
                         .run = [kind, amount](Call& call) {
                             shapeByTemplate(call, [&](const NodePose& lattice) {
                                 return shippedTemplate(kind, lattice, call.choice("axis"),
                                                        call.number(amount.name) / amount.value.toDouble());
                             });
                         }});
    }
    table.push_back({.id = "template.saved",
                     .label = "From My Templates…",
                     .summary = "Shape the selection with a lattice that you have saved",
                     .menu = menu,
                     .group = 1,
                     .help = help,
                     .parameters = {parameter::choice("template", "Template", {}, {}), percent},
                     .needs = need::nodes(),
                     .propose =
                         [](const Query&, Form& form) {
                             Parameter& chosen = form["template"];
                             chosen.choices = chosen.choiceLabels = savedTemplates().keys();
                             if (chosen.choices.isEmpty()) {
                                 throw Error("No template has been saved yet: shape a lattice, then Save as Template");
                             }
                             chosen.value = chosen.choices.front();
                         },
                     .run =
                         [](Call& call) {
                             shapeByTemplate(call, [&](const NodePose&) {
                                 return templateIn(loadFile(savedTemplates().value(call.text("template"))).document,
                                                   call.number("amount") / 100);
                             });
                         }});
}

} // namespace keyarc
