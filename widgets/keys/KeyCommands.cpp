#include "widgets/keys/KeyCommands.h"

#include "widgets/keys/KeyEditors.h"

#include <QMenu>

namespace keyarc {
namespace {

void addKeyingModes(Commands& commands, SceneEditor& editor)
{
    commands.add({.id = "key.auto",
                  .label = "Auto-key",
                  .menu = "Key",
                  .keys = {"Shift+K"},
                  .help = "Key whatever you change",
                  .run = [&editor] { editor.setAutoKey(!editor.autoKey()); },
                  .checked = [&editor] { return editor.autoKey(); },
                  .synonyms = "record auto keying"});
    commands.add({.id = "key.stepped",
                  .label = "Step New Keys",
                  .menu = "Key",
                  .help = "Each key that you set holds until the next, for blocking out poses",
                  .run = [&editor] { editor.setStepping(!editor.isStepping()); },
                  .checked = [&editor] { return editor.isStepping(); }});
}

std::function<bool()> hasKeys(const SceneEditor& editor)
{
    return [&editor] { return !editor.selection().keys.isEmpty(); };
}

void addKeySelecting(KeyEditors& keys)
{
    SceneEditor& editor = keys.editor();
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
         .enabled = hasKeys(editor)},
        [&](auto channels) { return columnsOf(editor.clip(), channels, editor.selection().keys); });
    add({.id = "keys.selectAtPlayhead", .label = "Select Column at Playhead", .keys = {"Ctrl+K"}},
        [&](auto channels) { return keysBetween(editor.clip(), channels, editor.frame(), editor.frame()); });
    add({.id = "keys.selectBefore", .label = "Select Keys up to Playhead", .keys = {"<"}},
        [&](auto channels) { return keysBetween(editor.clip(), channels, -HUGE_VAL, editor.frame()); });
    add({.id = "keys.selectAfter", .label = "Select Keys from Playhead", .keys = {">"}},
        [&](auto channels) { return keysBetween(editor.clip(), channels, editor.frame()); });
}

void addKeyMotions(KeyEditors& keys)
{
    const auto add = [&](KeyMotion motion, Command command) {
        command.menu = "Key/Retime";
        command.group = 1;
        command.scope = "keys";
        command.enabled = hasKeys(keys.editor());
        command.run = [&keys, motion] { keys.view().startMotion(motion); };
        keys.commands().add(command);
    };
    const QString help = "With the mouse, or by a typed amount";
    add(KeyMotion::Move, {.id = "keys.move", .label = "Move Keys", .keys = {"G"}, .help = help});
    add(KeyMotion::Duplicate,
        {.id = "keys.duplicate",
         .label = "Duplicate Keys",
         .keys = {"Ctrl+D"},
         .blender = {{"Shift+D"}},
         .help = "Then move the copies"});
    add(KeyMotion::Scale,
        {.id = "keys.scale", .label = "Scale Keys about Playhead", .keys = {"R"}, .blender = {{"S"}}, .help = help});
}

} // namespace

void addKeyCommands(KeyEditors& keys)
{
    addKeyingModes(keys.commands(), keys.editor());
    addKeySelecting(keys);
    addKeyMotions(keys);
    const auto addPopup = [&](const QString& label, const QString& path, const QString& key) {
        keys.commands().add({.id = "popup." + label.toLower(),
                             .label = label + " Menu",
                             .blender = {{key}},
                             .run =
                                 [&commands = keys.commands(), path] {
                                     QMenu menu;
                                     commands.fill(menu, path);
                                     menu.exec(QCursor::pos());
                                 },
                             .scope = "keys"});
    };
    addPopup("Interpolation", "Key/Interpolation", "T");
    addPopup("Easing", "Key/Easing", "Ctrl+E");
    addPopup("Tangent", "Key/Tangent", "V");
}

} // namespace keyarc
