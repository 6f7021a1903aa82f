#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

QString freeSetName(const Document& document, const QString& wanted)
{
    QSet<QString> names;
    std::ranges::for_each(document.sets, [&](const auto& set) { names.insert(set.first); });
    return uniqueName(wanted.isEmpty() ? "Set" : wanted, names);
}

QString existingSet(const Call& call)
{
    if (!call.document.sets.contains(call.text("name"))) {
        throw Error(QString("No selection set is named “%1”").arg(call.text("name")));
    }
    return call.text("name");
}

} // namespace

void declareSelecting(OperationTable& table)
{
    table.push_back({.id = "select.branch",
                     .label = "Select Branch",
                     .summary = "Add everything below the selection",
                     .menu = "Edit",
                     .group = 2,
                     .keys = {"Ctrl+B"},
                     .synonyms = "hierarchy children",
                     .needs = need::nodes(),
                     .run = [](Call& call) {
                         call.selection = {call.document.branches(call.selection.nodes), call.selection.keys};
                     }});
    table.push_back({.id = "select.character",
                     .label = "Select Whole Character",
                     .summary = "Select every joint, target and pole",
                     .menu = "Edit",
                     .group = 2,
                     .keys = {"Ctrl+Shift+B"},
                     .run = [](Call& call) { call.selection = {selectedCharacter(call.state)}; }});
    table.push_back({.id = "set.create",
                     .label = "New Selection Set…",
                     .summary = "Name the selection. The outliner's Sets button then brings it back",
                     .menu = "Edit",
                     .group = 2,
                     .step = "Save selection set",
                     .parameters = {parameter::text("name", "Name")},
                     .needs = need::nodes(),
                     .propose = [](const Query& query,
                                   Form& form) { form["name"].value = freeSetName(query.editor.document(), "Set"); },
                     .run =
                         [](Call& call) {
                             call.document.sets[freeSetName(call.document, call.text("name").simplified())] =
                                 call.selection.nodes;
                         }});
    table.push_back({.id = "set.replace",
                     .label = "Replace Selection Set",
                     .summary = "Put the selection in a set, in place of what it held",
                     .step = "Save selection set",
                     .parameters = {parameter::text("name", "The set")},
                     .needs = need::nodes(),
                     .run = [](Call& call) { call.document.sets[existingSet(call)] = call.selection.nodes; }});
    table.push_back({.id = "set.delete",
                     .label = "Delete Selection Set",
                     .summary = "Forget a set. Its nodes stay",
                     .parameters = {parameter::text("name", "The set")},
                     .run = [](Call& call) { call.document.sets.erase(existingSet(call)); }});
}

} // namespace keyarc
