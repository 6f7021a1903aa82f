#include "core/edit/curves/ChannelEdits.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/edit/rig/Matching.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"
#include "core/eval/rig/Switches.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// An empty one if the query has none.
Channel firstChannel(const Query& query)
{
    const std::vector<ChannelId> ids = query.channels();
    return ids.empty() ? Channel() : query.editor.clip().channels.at(ids.front());
}

/// A delay can break a switch between FK and IK. Where the clip has one, the dialog asks which side gives way.
void proposeKeepingTargets(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const bool switches = std::ranges::any_of(limbsOf(editor.document(), editor.clip()), [&](const Limb& limb) {
        return !switchesOf(editor.clip(), limb.tip).empty();
    });
    form["keep_targets"].shown = switches;
    form["keep_targets"].value = switches && holdsStillInIk(editor.document(), editor.clipIndex());
}

/// Returns what to add to the report.
QString keepSwitches(Call& call)
{
    const Document delayed = call.document;
    const bool keepsTargets = call.flag("keep_targets");
    rematchSwitches(call.document, call.clip, call.editor.document(), keepsTargets ? Rematched::Fk : Rematched::Ik);
    if (call.document == delayed) {
        return {};
    }
    return keepsTargets ? ". So that no switch jumps, the joints are keyed to meet the IK target there"
                        : ". So that no switch jumps, the IK target is matched to it there";
}

void proposeNoise(const Query& query, Form& form)
{
    const std::vector<ChannelId> channels = query.channels();
    const bool angular = !channels.empty() && infoOf(channels.front().address.property).isAngular();
    const Noise noise = firstChannel(query).noise.value_or(Noise{angular ? 5 : 0.1});
    form.help = "Adds a repeatable wobble to " + counted(channels.size(), "channel")
        + ", leaving the keys alone. An amount of zero removes it.";
    form["amount"].value = noise.amount;
    form["amount"].format.step = angular ? 0.1 : 0.005;
    form["period"].value = noise.period;
    form["detail"].value = noise.octaves;
    form["seed"].value = noise.seed;
}

void declareExtrapolations(OperationTable& table)
{
    const std::pair<QString, QString> modes[] = {
        {"Constant", "Hold the end value"},
        {"Linear", "Run on in a straight line"},
        {"Cycle", "Repeat the keys"},
        {"Cycle with Offset", "Repeat the keys, each time from where they ended"},
        {"Oscillate", "Repeat the keys, back and forth"}};
    const Need acyclic{"It takes keyed channels, in a clip that is not a cycle",
                       [](const Query& query) { return !query.editor.clip().cycle && need::channels().holds(query); }};
    for (const Side side : {Side::In, Side::Out}) {
        const bool before = side == Side::In;
        for (int index = 0; const auto& [label, summary] : modes) {
            const auto mode = static_cast<Extrapolation>(index++);
            table.push_back({.id = (before ? "before." : "after.") + label.toLower().remove(' '),
                             .label = label,
                             .summary = summary + (before ? ", before the first key" : ", after the last key"),
                             .menu = before ? "Curve/Before First Key" : "Curve/After Last Key",
                             .group = 1,
                             .synonyms = before ? "pre infinity extrapolation" : "post infinity extrapolation",
                             .step = "Set extrapolation",
                             .target = Target::Channels,
                             .needs = acyclic,
                             .checked =
                                 [=](const Query& query) {
                                     const std::vector<ChannelId> ids = query.channels();
                                     // A cyclic clip overrides what the channel stores, so the played curve is asked.
                                     const auto played = ids.empty()
                                         ? std::nullopt
                                         : std::optional(playedCurve(query.editor.clip(), ids.front()));
                                     return played && (before ? played->before : played->after) == mode;
                                 },
                             .run =
                                 [=](Call& call) {
                                     setExtrapolation(call.document, call.clip, call.channels(), side, mode);
                                     if (mode == Extrapolation::Linear
                                         && keepEndsMoving(call.document, call.clip, call.channels(), side)) {
                                         call.report = "The end key came to rest, so its tangent is now linear";
                                     }
                                 }});
        }
    }
}

} // namespace

void declareChannels(OperationTable& table)
{
    declareExtrapolations(table);
    const Parameter keepTargets = parameter::flag("keep_targets", "Keep IK targets in place", {});
    table.push_back(
        {.id = "curves.offset",
         .label = "Time Offset…",
         .summary = "Play channels late without changing their keys",
         .menu = "Curve",
         .group = 2,
         .synonyms = "delay phase",
         .target = Target::Channels,
         .parameters = {parameter::frames("delay", "Delay", {}, -limits::frame, limits::frame), keepTargets},
         .needs = need::channels(),
         .propose =
             [](const Query& query, Form& form) {
                 form.help = "Plays " + counted(query.channels().size(), "channel")
                     + " late, leaving their keys alone. In a cycle, it wraps round. Zero puts them back.";
                 form["delay"].value = firstChannel(query).offset;
                 proposeKeepingTargets(query, form);
             },
         .run =
             [](Call& call) {
                 setOffset(call.document, call.clip, call.channels(), call.number("delay"));
                 call.report =
                     QString("Offset by %1 frames").arg(formatNumber(call.number("delay"))) + keepSwitches(call);
             }});
    table.push_back(
        {.id = "curves.delayChain",
         .label = "Delay down Chain…",
         .summary = "Offset each node below the selection more than its parent",
         .menu = "Curve",
         .group = 2,
         .synonyms = "overlap follow through stagger",
         .help = "Offsets each node below the selection a little more than its parent, for overlapping action. Zero "
                 "puts them back.",
         .parameters = {parameter::frames("delay", "Each by", 2, -limits::frame, limits::frame), keepTargets},
         .remembers = true,
         .needs = need::nodes(),
         .propose = proposeKeepingTargets,
         .run = [](Call& call) {
             delayDownChains(call.document, call.clip, call.selection.nodes, call.number("delay"));
             call.report = call.document == call.editor.document()
                 ? QString("Nothing changes: select the top of a chain whose lower nodes are animated")
                 : QString("Each node follows its parent by %1 frames").arg(formatNumber(call.number("delay")))
                     + keepSwitches(call);
         }});
    table.push_back(
        {.id = "curves.noise",
         .label = "Noise…",
         .summary = "Add a repeatable wobble without changing the keys",
         .menu = "Curve",
         .group = 2,
         .synonyms = "wiggle shake jitter",
         .target = Target::Channels,
         .parameters = {parameter::number("amount", "Amount", {}, {.minimum = 0, .maximum = 1e9}),
                        parameter::number(
                            "period", "New value every", {},
                            {.step = 0.05, .decimals = 1, .unit = " frames", .minimum = 0.5, .maximum = 1e5}),
                        parameter::integer("detail", "Detail", {}, 1, Noise::mostOctaves),
                        parameter::integer("seed", "Seed", {}, 0, 1e9)},
         .needs = need::channels(),
         .propose = proposeNoise,
         .run = [](Call& call) {
             setNoise(call.document, call.clip, call.channels(),
                      {call.number("amount"), call.number("period"), call.integer("detail"), call.integer("seed")});
             call.report = (call.number("amount") > 0 ? "Noise is on " : "Noise is off ")
                 + counted(call.channels().size(), "channel");
         }});

    const Need frozen{"None of these curves has a frozen copy", [](const Query& query) {
                          return std::ranges::any_of(query.channels(), [&](const ChannelId& id) {
                              return query.editor.clip().channels.at(id).frozen.has_value();
                          });
                      }};
    table.push_back({.id = "curves.freeze",
                     .label = "Freeze a Copy",
                     .summary = "Keep the curves as they are now, in grey, to compare with",
                     .menu = "Curve",
                     .group = 3,
                     .synonyms = "buffer curve snapshot",
                     .target = Target::Channels,
                     .needs = need::channels(),
                     .run = [](Call& call) { freezeCurves(call.document, call.clip, call.channels(), true); }});
    table.push_back({.id = "curves.swap",
                     .label = "Swap with Frozen Copy",
                     .summary = "Exchange each curve with its frozen copy",
                     .menu = "Curve",
                     .group = 3,
                     .synonyms = "buffer curve",
                     .target = Target::Channels,
                     .needs = frozen,
                     .run = [](Call& call) { swapFrozen(call.document, call.clip, call.channels()); }});
    table.push_back({.id = "curves.thaw",
                     .label = "Discard Frozen Copy",
                     .summary = "Forget the frozen copies of the curves",
                     .menu = "Curve",
                     .group = 3,
                     .target = Target::Channels,
                     .needs = frozen,
                     .run = [](Call& call) { freezeCurves(call.document, call.clip, call.channels(), false); }});
    table.push_back(
        {.id = "curves.mute",
         .label = "Mute Channels",
         .summary = "Hold their present values instead of playing",
         .menu = "Curve",
         .group = 4,
         .target = Target::Channels,
         .parameters = {switchParameter()},
         .needs = need::channels(),
         .checked = [](const Query& query) { return firstChannel(query).mutedAt.has_value(); },
         .run = [](Call& call) { setMuted(call.document, call.context, call.channels(), switchesOn(call)); }});
    table.push_back({.id = "curves.lock",
                     .label = "Lock Channels",
                     .summary = "Protect their keys from edits",
                     .menu = "Curve",
                     .group = 4,
                     .target = Target::Channels,
                     .parameters = {switchParameter()},
                     .needs = need::channels(),
                     .checked = [](const Query& query) { return firstChannel(query).locked; },
                     .run =
                         [](Call& call) {
                             setLocked(call.document, call.clip, call.channels(), switchesOn(call));
                             call.selection.keys.removeIf([&](KeySelection::iterator entry) {
                                 return !isEditable(call.document, call.clip, entry.key());
                             });
                         }});
}

} // namespace keyarc
