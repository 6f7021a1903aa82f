#include "core/base/Error.h"
#include "core/base/Numbers.h"
#include "core/edit/rig/MirroredPose.h"
#include "core/eval/rig/Character.h"
#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyEditors.h"

namespace keyarc {
namespace {

std::vector<NodeId> characterIn(const EditorState& state)
{
    std::vector<NodeId> nodes = characterOf(state.document, *state.document.clips[state.clip], state.selection.nodes);
    if (nodes.empty()) {
        throw Error("Select any part of a character first");
    }
    return nodes;
}

void addPasteCommand(KeyEditors& keys, Command command, double rounds)
{
    Editor& editor = keys.editor();
    command.menu = "Edit";
    command.group = 1;
    command.run =
        editor.editing("Paste mirrored", [&keys, &editor, rounds](EditorState& state, const EditContext& context) {
            const bool copied = keys.clipboard().pose;
            const Clipboard pose = copied ? keys.clipboard() : copyPose(state.document, context, characterIn(state));
            const auto count = pasteMirrored(state.document, context, pose, rounds).size();
            const double frame = context.frame + rounds * (editor.clip().end - editor.clip().start);
            emit editor.announced(QString("Keyed the %2 pose, mirrored, on frame %3: %1 node%4")
                                      .arg(count)
                                      .arg(copied ? "copied" : "present", formatNumber(frame), count == 1 ? "" : "s"));
        });
    keys.commands().add(command);
}

} // namespace

void addCharacterCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    Commands& commands = keys.commands();
    commands.add({.id = "key.character",
                  .label = "Key Whole Character",
                  .menu = "Key",
                  .keys = {"Shift+A"},
                  .blender = {{"K"}},
                  .help = "Key every joint, target and pole of the character that the selection belongs to",
                  .run = editor.editing("Key character", [&editor](EditorState& state, const EditContext& context) {
                      const std::vector<NodeId> nodes = characterIn(state);
                      for (const NodeId id : nodes) {
                          setKeys(state.document, context, keyingSet(state.document, context, id));
                      }
                      emit editor.announced(QString("Keyed %1 node%2 on frame %3")
                                                .arg(nodes.size())
                                                .arg(nodes.size() == 1 ? "" : "s", formatNumber(context.frame)));
                  })});
    commands.add({.id = "key.stepped",
                  .label = "Step New Keys",
                  .menu = "Key",
                  .help = "Each key that you set holds until the next, for blocking out poses",
                  .run = [&editor] { editor.setStepping(!editor.isStepping()); },
                  .checked = [&editor] { return editor.isStepping(); }});
    commands.add({.id = "select.character",
                  .label = "Select Whole Character",
                  .menu = "Edit",
                  .group = 2,
                  .keys = {"Ctrl+Shift+B"},
                  .help = "Every joint, target and pole",
                  .run = editor.editing("Select", [](EditorState& state, const EditContext&) {
                      state.selection = {characterIn(state)};
                  })});
    addPasteCommand(keys,
                    {.id = "pose.pasteMirrored",
                     .label = "Paste Pose Mirrored",
                     .keys = {"Ctrl+Shift+V"},
                     .help = "Key the copied pose, or else the present one, with left and right exchanged"},
                    0);
    addPasteCommand(keys,
                    {.id = "pose.pasteOpposite",
                     .label = "Paste Mirrored Half a Cycle Later",
                     .keys = {"Ctrl+Alt+V"},
                     .help = "Key it half the clip after the playhead, and half a stride on"},
                    0.5);
}

} // namespace keyarc
