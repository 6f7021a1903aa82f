#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/curves/ChannelEdits.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/edit/rig/Matching.h"
#include "core/eval/Looping.h"
#include "core/eval/rig/Switches.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/keys/KeyCommands.h"
#include "widgets/keys/KeyEditors.h"
#include "widgets/keys/curves/ChannelTree.h"

namespace keyarc {
namespace {

const NumberField::Format frames{.step = 0.1,
                                 .decimals = 0,
                                 .unit = " frames",
                                 .minimum = -limits::frame,
                                 .maximum = limits::frame,
                                 .typedFractions = true};

QString countText(std::span<const ChannelId> channels)
{
    return QString("%1 channel%2").arg(channels.size()).arg(channels.size() == 1 ? "" : "s");
}

/// Where the clip switches between FK and IK, the delay is followed by a choice of the side that gives way.
std::vector<ToolField> delayFields(const Editor& editor, const ToolField& delay)
{
    std::vector fields{delay};
    if (std::ranges::any_of(limbsOf(editor.document(), editor.clip()),
                            [&](const Limb& limb) { return !switchesOf(editor.clip(), limb.tip).empty(); })) {
        fields.push_back({.label = "Keep IK targets in place",
                          .value = holdsStillInIk(editor.document(), editor.clipIndex()) ? 1.0 : 0.0,
                          .isSwitch = true});
    }
    return fields;
}

/// Returns what to add to the tool's report.
QString keepSwitches(EditorState& state, const Document& undelayed, const ToolValues& values)
{
    const Document delayed = state.document;
    const bool keepsTargets = values.size() > 1 && values[1] != 0;
    rematchSwitches(state.document, state.clip, undelayed, keepsTargets ? Rematched::Fk : Rematched::Ik);
    if (state.document == delayed) {
        return {};
    }
    return keepsTargets ? ". So that no switch jumps, the joints are keyed to meet the IK target there"
                        : ". So that no switch jumps, the IK target is matched to it there";
}

LiveTool offsetTool(const Editor& editor, const std::vector<ChannelId>& channels)
{
    return {"Time Offset",
            "Plays " + countText(channels)
                + " late, leaving their keys alone. In a cycle, it wraps round. Zero puts them back.",
            delayFields(editor, {"Delay", editor.clip().channels.at(channels.front()).offset, frames}),
            [channels](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
                const Document old = state.document;
                setOffset(state.document, state.clip, channels, values[0]);
                return QString("Offset by %1 frames").arg(formatNumber(values[0])) + keepSwitches(state, old, values);
            }};
}

LiveTool chainTool(const Editor& editor)
{
    return {"Delay down Chain",
            "Offsets each node below the selection a little more than its parent, for overlapping action. Zero puts "
            "them back.",
            delayFields(editor, {"Each by", 2, frames}),
            [](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
                const Document old = state.document;
                delayDownChains(state.document, state.clip, state.selection.nodes, values[0]);
                return state.document == old
                    ? QString("Nothing changes: select the top of a chain whose lower nodes are animated")
                    : QString("Each node follows its parent by %1 frames").arg(formatNumber(values[0]))
                        + keepSwitches(state, old, values);
            },
            true};
}

LiveTool noiseTool(const Clip& clip, const std::vector<ChannelId>& channels)
{
    const bool angular = infoOf(channels.front().address.property).isAngular();
    const Noise noise = clip.channels.at(channels.front()).noise.value_or(Noise{angular ? 5 : 0.1});
    return {
        "Noise",
        "Adds a repeatable wobble to " + countText(channels)
            + ", leaving the keys alone. An amount of zero removes it.",
        {{"Amount", noise.amount, {.step = angular ? 0.1 : 0.005, .minimum = 0, .maximum = 1e9}},
         {"New value every",
          noise.period,
          {.step = 0.05, .decimals = 1, .unit = " frames", .minimum = 0.5, .maximum = 1e5}},
         {"Detail", double(noise.octaves), {.step = 0.05, .decimals = 0, .minimum = 1, .maximum = Noise::mostOctaves}},
         {"Seed", double(noise.seed), {.step = 0.1, .decimals = 0, .minimum = 0, .maximum = 1e9}}},
        [channels](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
            setNoise(state.document, state.clip, channels,
                     {values[0], values[1], static_cast<int>(values[2]), static_cast<int>(values[3])});
            return (values[0] > 0 ? "Noise is on " : "Noise is off ") + countText(channels);
        }};
}

/// Whether the first target passes.
std::function<bool()> firstIs(const KeyEditors& keys, const std::function<bool(const Channel&)>& test)
{
    return [&keys, test] {
        const std::vector<ChannelId> ids = keys.targets();
        return !ids.empty() && test(keys.editor().clip().channels.at(ids.front()));
    };
}

/// Of the first target. A cyclic clip overrides what the channel stores.
std::optional<Extrapolation> playedExtrapolation(const KeyEditors& keys, Side side)
{
    const std::vector<ChannelId> ids = keys.targets();
    if (ids.empty()) {
        return std::nullopt;
    }
    const Curve played = playedCurve(keys.editor().clip(), ids.front());
    return side == Side::In ? played.before : played.after;
}

void addExtrapolationCommands(KeyEditors& keys)
{
    const QStringList labels{"Constant", "Linear", "Cycle", "Cycle with Offset", "Oscillate"};
    for (const Side side : {Side::In, Side::Out}) {
        for (int index = 0; index < labels.size(); ++index) {
            const auto mode = static_cast<Extrapolation>(index);
            keys.commands().add({.id = (side == Side::In ? "before." : "after.") + labels[index].toLower().remove(' '),
                                 .label = labels[index],
                                 .menu = side == Side::In ? "Curve/Before First Key" : "Curve/After Last Key",
                                 .group = 1,
                                 .run = keys.editor().editing(
                                     "Set extrapolation",
                                     [=, &keys](EditorState& state, const EditContext&) {
                                         setExtrapolation(state.document, state.clip, keys.targets(), side, mode);
                                         if (mode == Extrapolation::Linear
                                             && keepEndsMoving(state.document, state.clip, keys.targets(), side)) {
                                             emit keys.editor().announced(
                                                 "The end key came to rest, so its tangent is now linear");
                                         }
                                     }),
                                 .enabled = [&keys] { return keys.hasTargets()() && !keys.editor().clip().cycle; },
                                 .checked = [=, &keys] { return playedExtrapolation(keys, side) == mode; }});
        }
    }
}

} // namespace

void addChannelCommands(KeyEditors& keys)
{
    Editor& editor = keys.editor();
    Commands& commands = keys.commands();
    addExtrapolationCommands(keys);
    commands.add({.id = "curves.offset",
                  .label = "Time Offset…",
                  .menu = "Curve",
                  .group = 2,
                  .help = "Play channels late without changing their keys",
                  .run = [&] { runTool(commands.window(), editor, offsetTool(editor, keys.targets())); },
                  .enabled = keys.hasTargets()});
    commands.add({.id = "curves.delayChain",
                  .label = "Delay down Chain…",
                  .menu = "Curve",
                  .group = 2,
                  .help = "Offset each node below the selection more than its parent",
                  .run = [&] { runTool(commands.window(), editor, chainTool(editor)); },
                  .enabled = [&] { return !editor.selection().nodes.empty(); }});
    commands.add({.id = "curves.noise",
                  .label = "Noise…",
                  .menu = "Curve",
                  .group = 2,
                  .help = "Add a repeatable wobble without changing the keys",
                  .run = [&] { runTool(commands.window(), editor, noiseTool(editor.clip(), keys.targets())); },
                  .enabled = keys.hasTargets()});

    const auto freezing = [&](const QString& label, bool frozen) {
        return editor.editing(label, [&keys, frozen](EditorState& state, const EditContext&) {
            freezeCurves(state.document, state.clip, keys.targets(), frozen);
        });
    };
    const auto hasFrozen = [&] {
        return std::ranges::any_of(
            keys.targets(), [&](const ChannelId& id) { return editor.clip().channels.at(id).frozen.has_value(); });
    };
    commands.add({.id = "curves.freeze",
                  .label = "Freeze a Copy",
                  .menu = "Curve",
                  .group = 3,
                  .help = "Keep the curves as they are now, in grey, to compare with",
                  .run = freezing("Freeze a copy", true),
                  .enabled = keys.hasTargets()});
    commands.add({.id = "curves.swap",
                  .label = "Swap with Frozen Copy",
                  .menu = "Curve",
                  .group = 3,
                  .run = editor.editing("Swap with frozen copy",
                                        [&keys](EditorState& state, const EditContext&) {
                                            swapFrozen(state.document, state.clip, keys.targets());
                                        }),
                  .enabled = hasFrozen});
    commands.add({.id = "curves.thaw",
                  .label = "Discard Frozen Copy",
                  .menu = "Curve",
                  .group = 3,
                  .run = freezing("Discard frozen copy", false),
                  .enabled = hasFrozen});

    const auto muted = firstIs(keys, [](const Channel& channel) { return channel.mutedAt.has_value(); });
    const auto locked = firstIs(keys, [](const Channel& channel) { return channel.locked; });
    commands.add({.id = "curves.mute",
                  .label = "Mute Channels",
                  .menu = "Curve",
                  .group = 4,
                  .help = "Hold their present values instead of playing",
                  .run = [&, muted] { muteChannels(editor, keys.targets(), !muted()); },
                  .enabled = keys.hasTargets(),
                  .checked = muted});
    commands.add({.id = "curves.lock",
                  .label = "Lock Channels",
                  .menu = "Curve",
                  .group = 4,
                  .run = [&, locked] { lockChannels(editor, keys.targets(), !locked()); },
                  .enabled = keys.hasTargets(),
                  .checked = locked});
}

} // namespace keyarc
