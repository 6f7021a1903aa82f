#include "core/edit/Invariants.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

QString lossText(const KeySelection& collisions)
{
    const qsizetype count = countOf(collisions);
    return count == 0 ? QString() : QString("%1 key%2 replaced").arg(count).arg(count == 1 ? " is" : "s are");
}

/// A node whose keys are all retimed takes its lattices' keys along, or a dent would part from its contact.
KeySelection withLattices(const SceneEditor& editor, KeySelection keys)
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

void retime(Call& call, const TimeMap& map, Originals originals = Originals::Remove)
{
    call.selection.keys = call.keys();
    call.report = lossText(retimeKeys(call.document, call.clip, call.selection.keys, map, {}, originals));
    call.outcome.warns = true;
}

void scaleKeys(Call& call)
{
    const Clip& before = call.editor.clip();
    const KeySelection every = keysBetween(before, channelsOf(before, {}));
    const KeySelection chosen = call.flag("everything") ? every : withLattices(call.editor, call.keys());
    if (chosen.isEmpty()) {
        throw Error("There are no keys to scale");
    }
    const QString left = countOf(every) > countOf(chosen)
        ? "Left where they are: " + counted(countOf(every) - countOf(chosen), "other key") + '\n'
        : QString();
    const TimeMap map{call.number("about"), call.number("percent") / 100, 0,
                      call.flag("snap") && call.number("percent") != 100};
    // A cycle's keys are scaled as plain ones, or those that pass its old end would wrap round.
    const auto cycle = call.flag("range") ? std::exchange(call.editClip().cycle, {}) : std::nullopt;
    call.selection.keys = existing(call.currentClip(), chosen);
    const QString lost = lossText(retimeKeys(call.document, call.clip, call.selection.keys, map));
    if (call.flag("range")) {
        Clip& clip = call.editClip();
        const auto mapped = [&](double at) { return std::clamp(map(at), -limits::frame, limits::frame); };
        std::tie(clip.start, clip.end) = std::minmax({mapped(clip.start), mapped(clip.end)});
        clip.cycle = cycle;
    }
    restoreInvariants(call.document, Document(call.document)); // The report needs to know where retimed keys now play.
    const FrameRange range = rangeOf(call.currentClip(), call.selection.keys.isEmpty() ? chosen : call.selection.keys);
    call.report = QString("The keys run from frame %1 to %2\n").arg(formatNumber(range.start), formatNumber(range.end))
        + left + lost;
}

} // namespace

void declareKeyTiming(OperationTable& table)
{
    const auto add = [&](Operation operation) {
        operation.group = 2;
        operation.scope = "keys";
        operation.target = operation.needs.holds ? Target::Keys : Target::SelectedKeys;
        operation.needs = operation.needs.holds ? operation.needs : need::keys();
        table.push_back(operation);
    };
    const QString menu = "Key/Retime";
    const Parameter by = parameter::frames("frames", "Frames later", 0, -limits::frame, limits::frame);
    const Parameter percent = parameter::number(
        "percent", "Percent", 100, {.step = 0.5, .decimals = 1, .unit = "%", .minimum = -1e6, .maximum = 1e6});
    add({.id = "keys.move",
         .label = "Move Keys",
         .summary = "Move keys in time",
         .parameters = {by},
         .run = [](Call& call) { retime(call, {.shift = call.number("frames")}); }});
    add({.id = "keys.duplicate",
         .label = "Duplicate Keys",
         .summary = "Copy keys to other frames",
         .parameters = {by},
         .run = [](Call& call) { retime(call, {.shift = call.number("frames")}, Originals::Keep); }});
    add({.id = "keys.scale",
         .label = "Scale Keys about Playhead",
         .summary = "Scale keys in time, about the playhead",
         .parameters = {percent},
         .run = [](Call& call) { retime(call, {call.context.frame, call.number("percent") / 100}); }});
    add({.id = "keys.scaleBy",
         .label = "Scale Keys…",
         .summary = "Scale keys in time by a percentage, about any frame",
         .menu = menu,
         .synonyms = "stretch speed slow",
         .help = "Scales the selected keys, or with none selected all that are shown, in time. A negative amount "
                 "reverses them.",
         .parameters = {percent, parameter::frame("about", "About frame"),
                        parameter::flag("snap", "Land on whole frames", {}),
                        parameter::flag("range", "Scale the clip's range too"),
                        parameter::flag("everything", "Every key in the clip")},
         .needs = need::channels(),
         .propose =
             [](const Query& query, Form& form) {
                 const KeySelection keys = withLattices(query.editor, query.keys());
                 form["about"].value =
                     keys.isEmpty() ? query.editor.clip().start : rangeOf(query.editor.clip(), keys).start;
                 form["snap"].value = !query.editor.subFrames();
             },
         .run = scaleKeys});
    add({.id = "keys.reverse",
         .label = "Reverse Keys",
         .summary = "Play the keys backwards",
         .menu = menu,
         .synonyms = "mirror time",
         .run = [](Call& call) { reverseKeys(call.document, call.clip, call.selection.keys = call.keys()); }});
    add({.id = "keys.earlier",
         .label = "Nudge Keys Earlier",
         .summary = "Move the keys a frame earlier",
         .menu = menu,
         .keys = {"Ctrl+Left"},
         .step = "Move keys",
         .run = [](Call& call) { retime(call, {.shift = -1}); }});
    add({.id = "keys.later",
         .label = "Nudge Keys Later",
         .summary = "Move the keys a frame later",
         .menu = menu,
         .keys = {"Ctrl+Right"},
         .step = "Move keys",
         .run = [](Call& call) { retime(call, {.shift = 1}); }});
    add({.id = "keys.snap",
         .label = "Snap Keys to Whole Frames",
         .summary = "Move each key to the nearest whole frame",
         .menu = menu,
         .keys = {"Shift+S"},
         .step = "Snap keys",
         .run = [](Call& call) { retime(call, {.wholeFrames = true}); }});
    add({.id = "keys.snapToPlayhead",
         .label = "Snap Keys to Playhead",
         .summary = "Move the earliest key there. The rest keep their spacing",
         .menu = menu,
         .step = "Snap keys",
         .run = [](Call& call) {
             retime(call, {.shift = call.context.frame - rangeOf(call.currentClip(), call.keys()).start});
         }});
}

} // namespace keyarc
