#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyEditors.h"

namespace keyarc {
namespace {

void addClipboardCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    Commands& commands = keys.commands();
    const auto copy = [&] {
        keys.clipboard() = copyKeys(editor.document(), editor.clipIndex(), editor.selection().keys);
        const qsizetype count = countOf(editor.selection().keys);
        emit editor.announced(
            QString("Copied %1 key%2. Paste starts at the playhead").arg(count).arg(count == 1 ? "" : "s"));
    };
    commands.add({.id = "keys.copy",
                  .label = "Copy Keys",
                  .menu = "Edit",
                  .group = 1,
                  .keys = {"Ctrl+C"},
                  .run = copy,
                  .enabled = keys.hasKeys(),
                  .scope = "keys"});
    commands.add({.id = "keys.cut",
                  .label = "Cut Keys",
                  .menu = "Edit",
                  .group = 1,
                  .keys = {"Ctrl+X"},
                  .run =
                      [&commands, copy] {
                          copy();
                          commands.run("keys.delete");
                      },
                  .enabled = keys.hasKeys(),
                  .scope = "keys"});
    commands.add(
        {.id = "keys.paste",
         .label = "Paste",
         .menu = "Edit",
         .group = 1,
         .keys = {"Ctrl+V"},
         .help = "At the playhead, on the selected nodes or on the curves chosen in the curve editor",
         .run = editor.editing(
             "Paste",
             [&keys](EditorState& state, const EditContext& context) {
                 Channels& channels = keys.channels();
                 const bool narrowed = !channels.chosen().empty()
                     || std::ranges::any_of(channels.shown(), [&](const LineId& id) { return channels.isSolo(id); });
                 const auto chosen =
                     narrowed && keys.isCurveView() ? channels.shownChannels() : std::vector<ChannelId>();
                 const Shared<Clip> old = state.document.clips[state.clip];
                 state.selection.keys = paste(state.document, context, keys.clipboard(), state.selection.nodes, chosen);
                 qsizetype replaced = 0;
                 for (const auto& [id, frames] : state.selection.keys.asKeyValueRange()) {
                     replaced +=
                         old->channel(id) ? countOf(keysBetween(*old, {&id, 1}, frames.front(), frames.back())) : 0;
                 }
                 emit keys.editor().announced(
                     QString("Keys pasted: %1. Keys replaced: %2").arg(countOf(state.selection.keys)).arg(replaced));
             }),
         .enabled = [&keys] { return !keys.clipboard().isEmpty(); }});
}

} // namespace

void addSelectionCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    Commands& commands = keys.commands();
    const auto add = [&](Command command, const std::function<KeySelection(std::span<const ChannelId>)>& find) {
        command.menu = "Key/Select";
        command.group = 2;
        command.scope = "keys";
        command.run = [&, find] {
            std::vector<ChannelId> channels = keys.view().shownChannels();
            std::erase_if(channels,
                          [&](const ChannelId& id) { return !isEditable(editor.document(), editor.clipIndex(), id); });
            keys.view().select(find(channels), SelectMode::Replace);
        };
        commands.add(command);
    };
    add({.id = "keys.selectAll", .label = "Select All Keys", .keys = {"Ctrl+A"}, .blender = {{"A", "Ctrl+A"}}},
        [&](auto channels) { return keysBetween(editor.clip(), channels); });
    add({.id = "keys.selectNone",
         .label = "Select No Keys",
         .keys = {"Ctrl+Shift+A"},
         .blender = {{"Alt+A", "Ctrl+Shift+A"}}},
        [](auto) { return KeySelection(); });
    add({.id = "keys.selectColumns",
         .label = "Select Columns",
         .keys = {"K"},
         .help = "Every key on the frames of the selected ones",
         .enabled = keys.hasKeys()},
        [&](auto channels) { return columnsOf(editor.clip(), channels, editor.selection().keys); });
    add({.id = "keys.selectAtPlayhead", .label = "Select Column at Playhead", .keys = {"Ctrl+K"}},
        [&](auto channels) { return keysBetween(editor.clip(), channels, editor.frame(), editor.frame()); });
    add({.id = "keys.selectBefore", .label = "Select Keys up to Playhead", .keys = {"<"}},
        [&](auto channels) { return keysBetween(editor.clip(), channels, -HUGE_VAL, editor.frame()); });
    add({.id = "keys.selectAfter", .label = "Select Keys from Playhead", .keys = {">"}},
        [&](auto channels) { return keysBetween(editor.clip(), channels, editor.frame()); });

    commands.add({.id = "keys.insert",
                  .label = "Insert Key on Curves",
                  .menu = "Key",
                  .group = 2,
                  .keys = {"I"},
                  .help = "Add a key to the shown curves at the playhead, without changing their shape",
                  .run = editor.editing("Insert keys",
                                        [&keys](EditorState& state, const EditContext& context) {
                                            const auto channels = state.selection.nodes.empty()
                                                ? keys.view().shownChannels()
                                                : keys.channels().shownChannels();
                                            state.selection.keys =
                                                insertKeys(state.document, state.clip, channels, context.frame);
                                        }),
                  .enabled = keys.hasTargets(),
                  .scope = "keys"});
    commands.add({.id = "keys.delete",
                  .label = "Delete Selected Keys",
                  .menu = "Key",
                  .group = 2,
                  .keys = {"Del", "Backspace"},
                  .blender = {{"X", "Del", "Backspace"}},
                  .run = editor.editing("Delete keys",
                                        [](EditorState& state, const EditContext&) {
                                            deleteKeys(state.document, state.clip, state.selection.keys);
                                            if (const int plant = std::exchange(state.selection.plant, -1);
                                                plant >= 0) {
                                                auto& plants = state.document.clips[state.clip].edit().plants;
                                                plants.erase(plants.begin() + plant);
                                            }
                                        }),
                  .enabled = [&keys] { return keys.hasKeys()() || keys.editor().selection().plant >= 0; },
                  .scope = "keys"});
    addClipboardCommands(keys);
}

} // namespace keyarc
