#include "core/edit/physics/SpringEdits.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// The meshes at and below the selection, and those that its joints skin.
std::vector<NodeId> smearable(const SceneEditor& editor)
{
    const Document& document = editor.document();
    const std::vector<NodeId> branch = document.branches(editor.selection().nodes);
    const auto isChosen = [&](NodeId id) { return std::ranges::binary_search(branch, id); };
    std::vector<NodeId> meshes;
    for (const Shared<Node>& node : document.nodes) {
        if (node->geometry() && document.isEditable(node->id)
            && (isChosen(node->id) || (node->skin && std::ranges::any_of(node->skin->joints, isChosen)))) {
            meshes.push_back(node->id);
        }
    }
    return meshes;
}

void smearSelection(Call& call)
{
    const std::vector<NodeId> meshes = smearable(call.editor);
    for (const NodeId id : meshes) {
        PropertyValues& values = call.document.editNode(id).values;
        // The other clips are left as they are, which is without a smear if there was none.
        values.setNumber(Property::SmearAmount,
                         values.flag(Property::SmearLength) ? values.number(Property::SmearAmount) : 0);
        values.setNumber(Property::SmearLength, call.number("length"));
        values.setNumber(Property::SmearSpeed, call.number("speed"));
        storeForClip(call.document, call.clip, {id, Property::SmearAmount}, scalarValue(call.flag("stretch") ? 1 : 0));
        storeForClip(call.document, call.clip, {id, Property::Multiples}, scalarValue(call.integer("multiples")));
    }
    call.report = QString("Parts faster than %1 m/s smear in this clip, on %2")
                      .arg(formatNumber(call.number("speed")),
                           meshes.size() == 1 ? "1 mesh" : QString("%1 meshes").arg(meshes.size()));
}

} // namespace

void declareSmears(OperationTable& table)
{
    table.push_back(
        {.id = "smear.add",
         .label = "Smear…",
         .summary = "Stretch the fast parts back along their arcs, or leave fading multiples of them",
         .menu = "Deform",
         .group = 4,
         .synonyms = "smear frames multiples speed lines cartoon blur",
         .help = "Only what is faster than the speed is affected. To smear a single move, key Stretch or Multiples in "
                 "the mesh’s inspector.",
         .parameters = {parameter::frames("length", "Length", 1.5, 0.01, infoOf(Property::SmearLength).maximum),
                        parameter::number("speed", "From speed", 3,
                                          {.step = 0.02, .decimals = 2, .unit = " m/s", .minimum = 0, .maximum = 1e6}),
                        parameter::flag("stretch", "Stretch", true),
                        parameter::integer("multiples", "Multiples", 0, 0, infoOf(Property::Multiples).maximum)},
         .remembers = true,
         .resting = false,
         .needs = {"Select a mesh, a shape or a character first",
                   [](const Query& query) { return !smearable(query.editor).empty(); }},
         .run = smearSelection});
    table.push_back({.id = "smear.remove",
                     .label = "Remove Smear",
                     .summary = "Take the smear and the multiples off the selection",
                     .menu = "Deform",
                     .group = 4,
                     .needs = {"The selection has no smear",
                               [](const Query& query) {
                                   return std::ranges::any_of(smearable(query.editor), [&](NodeId id) {
                                       return query.editor.document().node(id).values.flag(Property::SmearLength);
                                   });
                               }},
                     .run = [](Call& call) { resetTopic(call.document, smearable(call.editor), Topic::Smear); }});
}

} // namespace keyarc
