#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/edit/Invariants.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyEditors.h"

#include <utility>

namespace keyarc {
namespace {

QString lossText(const KeySelection& collisions)
{
    const qsizetype count = countOf(collisions);
    return count == 0 ? QString() : QString("%1 key%2 replaced").arg(count).arg(count == 1 ? " is" : "s are");
}

/// A node whose keys are all retimed takes its lattices' keys along, or a dent would part from its contact.
KeySelection withLattices(const Editor& editor, KeySelection keys)
{
    for (const NodeId id : editor.selection().nodes) {
        const std::vector<NodeId>& lattices = editor.document().node(id).lattices;
        const KeySelection own = keysBetween(editor.clip(), channelsOf(editor.clip(), {&id, 1}));
        if (!lattices.empty() && !own.isEmpty() && without(own, keys).isEmpty()) {
            keys = united(keys, keysBetween(editor.clip(), channelsOf(editor.clip(), lattices)));
        }
    }
    return keys;
}

LiveTool scaleKeysTool(const KeyEditors& keys)
{
    const KeySelection selected = withLattices(keys.editor(), keys.targetKeys());
    const NumberField::Format frame{
        .step = 0.2, .decimals = 0, .minimum = -limits::frame, .maximum = limits::frame, .typedFractions = true};
    return {
        "Scale Keys",
        "Scales the selected keys, or with none selected all that are shown, in time. A negative amount reverses them.",
        {{"Percent", 100, {.step = 0.5, .decimals = 1, .unit = "%", .minimum = -1e6, .maximum = 1e6}},
         {"About frame", rangeOf(keys.editor().clip(), selected).start, frame},
         {.label = "Land on whole frames", .value = keys.editor().subFrames() ? 0.0 : 1.0, .isSwitch = true},
         {.label = "Scale the clip's range too", .isSwitch = true},
         {.label = "Every key in the clip", .isSwitch = true}},
        [selected](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
            const Clip& before = *state.document.clips[state.clip];
            const KeySelection every = keysBetween(before, channelsOf(before, {}));
            const KeySelection chosen = values[4] != 0 ? every : selected;
            const QString left = countOf(every) > countOf(chosen)
                ? "Left where they are: " + counted(countOf(every) - countOf(chosen), "other key") + '\n'
                : QString();
            const TimeMap map{values[1], values[0] / 100, 0, values[2] != 0 && values[0] != 100};
            // A cycle's keys are scaled as plain ones, or those that pass its old end would wrap round.
            const auto cycle =
                values[3] != 0 ? std::exchange(state.document.clips[state.clip].edit().cycle, {}) : std::nullopt;
            state.selection.keys = existing(*state.document.clips[state.clip], chosen);
            const QString lost = lossText(retimeKeys(state.document, state.clip, state.selection.keys, map));
            if (values[3] != 0) {
                Clip& clip = state.document.clips[state.clip].edit();
                const auto mapped = [&](double at) { return std::clamp(map(at), -limits::frame, limits::frame); };
                std::tie(clip.start, clip.end) = std::minmax({mapped(clip.start), mapped(clip.end)});
                clip.cycle = cycle;
            }
            restoreInvariants(state.document, Document(state.document));
            const FrameRange range = rangeOf(*state.document.clips[state.clip],
                                             state.selection.keys.isEmpty() ? chosen : state.selection.keys);
            return QString("The keys run from frame %1 to %2\n").arg(formatNumber(range.start), formatNumber(range.end))
                + left + lost;
        }};
}

} // namespace

void addTimingCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    const auto add = [&](Command command) {
        command.menu = "Key/Retime";
        command.group = 2;
        command.scope = "keys";
        command.enabled = command.enabled ? command.enabled : keys.hasKeys();
        keys.commands().add(command);
    };
    const auto modal = [&keys](KeyMotion motion) { return [&keys, motion] { keys.view().startMotion(motion); }; };
    const auto retiming = [&editor](const QString& label, const std::function<TimeMap()>& map) {
        return editor.editing(label, [&editor, map](EditorState& state, const EditContext&) {
            if (const QString lost = lossText(retimeKeys(state.document, state.clip, state.selection.keys, map()));
                !lost.isEmpty()) {
                emit editor.warned(lost);
            }
        });
    };
    add({.id = "keys.move",
         .label = "Move Keys",
         .keys = {"G"},
         .help = "With the mouse, or by a typed amount",
         .run = modal(KeyMotion::Move)});
    add({.id = "keys.duplicate",
         .label = "Duplicate Keys",
         .keys = {"Ctrl+D"},
         .blender = {{"Shift+D"}},
         .help = "Then move the copies",
         .run = modal(KeyMotion::Duplicate)});
    add({.id = "keys.scale",
         .label = "Scale Keys about Playhead",
         .keys = {"R"},
         .blender = {{"S"}},
         .help = "With the mouse, or by a typed amount",
         .run = modal(KeyMotion::Scale)});
    add({.id = "keys.scaleBy",
         .label = "Scale Keys…",
         .help = "By a percentage, about any frame",
         .run = [&keys] { runTool(keys.commands().window(), keys.editor(), scaleKeysTool(keys)); },
         .enabled = keys.hasTargets()});
    add({.id = "keys.reverse",
         .label = "Reverse Keys",
         .help = "Play them backwards",
         .run = editor.editing("Reverse keys", [](EditorState& state, const EditContext&) {
             reverseKeys(state.document, state.clip, state.selection.keys);
         })});
    add({.id = "keys.earlier", .label = "Nudge Keys Earlier", .keys = {"Ctrl+Left"}, .run = retiming("Move keys", [] {
                                                                                         return TimeMap{.shift = -1};
                                                                                     })});
    add({.id = "keys.later", .label = "Nudge Keys Later", .keys = {"Ctrl+Right"}, .run = retiming("Move keys", [] {
                                                                                      return TimeMap{.shift = 1};
                                                                                  })});
    add({.id = "keys.snap", .label = "Snap Keys to Whole Frames", .keys = {"Shift+S"}, .run = retiming("Snap keys", [] {
                                                                                           return TimeMap{.wholeFrames =
                                                                                                              true};
                                                                                       })});
    add({.id = "keys.snapToPlayhead",
         .label = "Snap Keys to Playhead",
         .help = "The earliest lands there, and the rest keep their spacing",
         .run = retiming("Snap keys", [&editor] {
             return TimeMap{.shift = editor.frame() - rangeOf(editor.clip(), editor.selection().keys).start};
         })});
}

} // namespace keyarc
