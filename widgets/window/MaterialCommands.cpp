#include "widgets/window/MaterialCommands.h"

#include "core/base/Names.h"
#include "core/edit/nodes/MaterialEdits.h"

namespace keyarc {

void addMaterialCommands(Commands& commands, Editor& editor, const Inspector& inspector, PictureFiles& pictures)
{
    commands.add({.id = "material.new",
                  .label = "New Material",
                  .menu = "Node/Material",
                  .group = 4,
                  .help = "Give the selection a new material, which the inspector edits",
                  .run = editor.editing("New material",
                                        [&inspector](EditorState& state, const EditContext&) {
                                            assignNewMaterial(state.document, state.selection.nodes, inspector.part());
                                        }),
                  .enabled = [&editor] {
                      return std::ranges::any_of(editor.selection().nodes, [&](NodeId id) {
                          return materialPartCount(editor.document().node(id)) > 0;
                      });
                  }});
    commands.add({.id = "material.reload",
                  .label = "Reload Pictures",
                  .menu = "Node/Material",
                  .group = 4,
                  .help = "Read every texture and image again from the file that it came from",
                  .run = [&pictures] { pictures.reloadAll(); }});
    commands.add({.id = "material.removeUnused",
                  .label = "Remove Unused Materials",
                  .menu = "Node/Material",
                  .group = 4,
                  .help = "Those that no node uses, with their keys",
                  .run = editor.editing("Remove unused materials", [&editor](EditorState& state, const EditContext&) {
                      const QStringList removed = removeAllUnusedMaterials(state.document);
                      emit editor.announced(removed.isEmpty() ? "No material is unused" : "Removed " + listed(removed));
                  })});
}

} // namespace keyarc
