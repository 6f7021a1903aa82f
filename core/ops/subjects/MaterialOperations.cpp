#include "core/edit/nodes/MaterialEdits.h"
#include "core/ops/Addresses.h"
#include "core/ops/Reloading.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

void reloadPictures(Call& call)
{
    const RereadPictures reread = rereadPictures(sourcesOfPictures(call.document),
                                                 call.has("folder") ? call.text("folder") : QString(), call.progress);
    if (!reread.outside.isEmpty() && !call.flag("pack")) {
        throw Error("That would embed " + reread.outside.join(", ") + ". Give their folder, or set pack, to allow it");
    }
    const QString report = adoptReread(call.document, reread);
    call.report = (QStringList(report.isEmpty() ? "No picture has changed" : report) + reread.faults).join('\n');
    call.outcome.warns = !reread.faults.isEmpty();
}

void packLinks(Call& call)
{
    const QStringList paths = linkedFiles(call.document);
    packPictures(call.document);
    const QStringList left = linkedFiles(call.document);
    call.outcome.warns = !left.isEmpty();
    if (paths.isEmpty()) {
        call.report = "The scene links to no pictures: it holds all that it shows";
    } else {
        call.report = left.isEmpty() ? "Packed " + counted(paths.size(), "picture")
                                     : "These could not be read, and stay links: " + left.join(", ");
    }
}

} // namespace

void declareMaterials(OperationTable& table)
{
    const Parameter part = parameter::integer("part", "Which part of the mesh", 0, 0, 1e6).hidden();
    const Parameter material = parameter::text("material", "The material's name");
    const Need surface =
        need::anyNode("Select something that takes a material",
                      [](const SceneEditor&, const Node& node) { return materialPartCount(node) > 0; });
    table.push_back(
        {.id = "material.new",
         .label = "New Material",
         .summary = "Give the selection a new material, which the inspector edits",
         .menu = "Node/Material",
         .group = 4,
         .synonyms = "shader",
         .parameters = {part},
         .needs = surface,
         .run = [](Call& call) { assignNewMaterial(call.document, call.selection.nodes, call.integer("part")); }});
    table.push_back({.id = "material.assign",
                     .label = "Assign Material",
                     .summary = "Give the selection one of the scene's materials or, with no name, none",
                     .parameters = {material, part},
                     .needs = surface,
                     .run = [](Call& call) {
                         assignMaterial(call.document, call.selection.nodes, call.integer("part"),
                                        call.has("material") ? materialCalled(call.document, call.text("material"))
                                                             : noMaterial);
                     }});
    table.push_back({.id = "material.rename",
                     .label = "Rename Material",
                     .summary = "Change a material's name, here and in exports",
                     .parameters = {material, parameter::text("name", "Its new name")},
                     .run = [](Call& call) {
                         renameMaterial(call.document, materialCalled(call.document, call.text("material")),
                                        call.text("name"));
                     }});
    table.push_back({.id = "material.reload",
                     .label = "Reload Pictures",
                     .summary = "Read every texture and image again from the file that it came from",
                     .menu = "Node/Material",
                     .group = 4,
                     .parameters = {parameter::text("folder", "The folder whose files may be embedded").hidden(),
                                    parameter::flag("pack", "Embed files from outside it too").hidden()},
                     .run = reloadPictures});
    table.push_back({.id = "material.removeUnused",
                     .label = "Remove Unused Materials",
                     .summary = "Remove those that no node uses, with their keys",
                     .menu = "Node/Material",
                     .group = 4,
                     .synonyms = "purge orphan",
                     .run = [](Call& call) {
                         const QStringList removed = removeAllUnusedMaterials(call.document);
                         call.report = removed.isEmpty() ? "No material is unused" : "Removed " + listed(removed);
                     }});
    table.push_back({.id = "file.pack",
                     .label = "Pac&k Linked Pictures…",
                     .summary = "Embed the pictures that the scene shows but does not hold",
                     .menu = "File",
                     .group = 3,
                     .step = "Pack pictures",
                     .run = packLinks});
}

} // namespace keyarc
