#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/MaterialKeys.h"
#include "core/ops/subjects/ClipSubjects.h"

namespace keyarc {
namespace {

/// The selection follows its keys. Returns what to tell the user.
QString ripple(EditorState& state, double frame, double count, std::span<const NodeId> nodes = {})
{
    const int removed = rippleTime(state.document, state.clip, frame, count, nodes);
    const std::vector<ChannelId> moved =
        channelsWithMaterials(state.document, *state.document.clips[state.clip], nodes);
    for (auto&& [id, selected] : state.selection.keys.asKeyValueRange()) {
        if (!std::ranges::binary_search(moved, id) || state.document.clips[state.clip]->warpOf(id.address)) {
            continue;
        }
        selected.removeIf([&](double at) { return at > frame && at + count <= frame; });
        std::ranges::for_each(selected, [&](double& at) { at += at > frame ? count : 0; });
    }
    const QString frames = QString("%1 frame%2").arg(formatNumber(std::abs(count)), std::abs(count) == 1 ? "" : "s");
    const QString lost =
        removed == 0 ? QString() : QString(", with %1 key%2").arg(removed).arg(removed == 1 ? "" : "s");
    return QString("%1 %2 after frame %3%4").arg(count < 0 ? "Removed" : "Inserted", frames, formatNumber(frame), lost);
}

void showNewClip(Call& call, int made)
{
    call.state.clip = made;
    call.selection.clips.clear();
    if (call.has("name")) {
        renameClip(call.document, made, call.text("name"));
    }
    call.report = QString("This is the clip “%1”").arg(call.document.clips[made]->name)
        + (call.has("name") ? "" : ". Time ▸ Clip ▸ Rename Clip changes its name");
}

} // namespace

void declareClips(OperationTable& table)
{
    for (const int direction : {1, -1}) {
        const bool inserts = direction > 0;
        const QString summary = inserts ? "Move the keys and markers after the playhead, and the clip's end, later"
                                        : "Remove frames after the playhead, with their keys, and close the gap";
        table.push_back(
            {.id = inserts ? "time.insert" : "time.remove",
             .label = inserts ? "Insert Time…" : "Remove Time…",
             .summary = summary,
             .menu = "Time",
             .group = 2,
             .synonyms = "ripple",
             .parameters =
                 {parameter::number(
                      "frames", "Frames", 1,
                      {.step = 0.1, .decimals = 0, .minimum = 0, .maximum = limits::frame, .typedFractions = true}),
                  parameter::flag("selected", "Only the selected nodes")},
             .propose = [](const Query& query,
                           Form& form) { form["selected"].shown = !query.editor.selection().nodes.empty(); },
             .run =
                 [direction](Call& call) {
                     call.report = ripple(call.state, call.context.frame, direction * call.number("frames"),
                                          call.flag("selected") ? call.selection.nodes : std::vector<NodeId>());
                 }});
        table.push_back(
            {.id = inserts ? "time.insertOne" : "time.removeOne",
             .label = inserts ? "Insert a Frame" : "Remove a Frame",
             .summary = summary,
             .menu = "Time",
             .group = 2,
             .keys = inserts ? QStringList{"+", "="} : QStringList{"-"},
             .synonyms = "ripple inbetween",
             .step = inserts ? "Insert time" : "Remove time",
             .run = [direction](Call& call) { call.report = ripple(call.state, call.context.frame, direction); }});
    }
    const Parameter name = parameter::text("name", "Name");
    table.push_back({.id = "clip.add",
                     .label = "New Clip",
                     .summary = "Start another animation of the same nodes",
                     .menu = "Time/Clip",
                     .group = 3,
                     .synonyms = "action take",
                     .parameters = {name.hidden()},
                     .run = [](Call& call) { showNewClip(call, addClip(call.document, call.clip)); }});
    table.push_back({.id = "clip.duplicate",
                     .label = "Duplicate Clip",
                     .summary = "Copy this clip. The copy is the last",
                     .menu = "Time/Clip",
                     .group = 3,
                     .synonyms = "action take",
                     .parameters = {name.hidden(), clipsParameter()},
                     .propose = proposeClips,
                     .run = [](Call& call) {
                         for (const int clip : clipsOf(call)) {
                             showNewClip(call, duplicateClip(call.document, clip));
                         }
                     }});
    table.push_back({.id = "clip.rename",
                     .label = "Rename Clip…",
                     .summary = "Change this clip's name",
                     .menu = "Time/Clip",
                     .group = 3,
                     .parameters = {name, clipsParameter()},
                     .propose =
                         [](const Query& query, Form& form) {
                             form["name"].value = query.editor.selection().clips.value(0, query.editor.clip().name);
                             proposeClips(query, form);
                         },
                     .run =
                         [](Call& call) {
                             std::ranges::for_each(
                                 clipsOf(call), [&](int clip) { renameClip(call.document, clip, call.text("name")); });
                         }});
    table.push_back(
        {.id = "clip.range",
         .label = "Set Clip Range…",
         .summary = "Choose the frames that the clip plays, renders and exports. Keys outside them are kept",
         .menu = "Time/Clip",
         .group = 3,
         .synonyms = "trim crop length duration start end",
         .step = "Set range",
         .parameters = {parameter::frame("start", "First frame"), parameter::frame("end", "Last frame")},
         .propose =
             [](const Query& query, Form& form) {
                 form["start"].value = query.editor.clip().start;
                 form["end"].value = query.editor.clip().end;
             },
         .run =
             [](Call& call) {
                 if (call.number("start") > call.number("end")) {
                     throw Error("The clip cannot end before it starts");
                 }
                 setClipStart(call.document, call.clip, call.number("start"));
                 setClipEnd(call.document, call.clip, call.number("end"));
                 call.report = QString("The clip plays frames %1 to %2")
                                   .arg(formatNumber(call.currentClip().start), formatNumber(call.currentClip().end));
             }});
    table.push_back({.id = "clip.delete",
                     .label = "Delete Clip",
                     .summary = "Delete this clip, with its keys",
                     .menu = "Time/Clip",
                     .group = 3,
                     .parameters = {clipsParameter()},
                     .needs = {"The only clip cannot be deleted",
                               [](const Query& query) { return query.editor.document().clips.size() > 1; }},
                     .propose = proposeClips,
                     .run = [](Call& call) {
                         const QString open = call.currentClip().name;
                         const std::vector<int> clips = clipsOf(call);
                         removeClips(call.document, clips);
                         if (std::ranges::count(clips, call.clip) == 0) {
                             call.state.clip = call.document.indexOfClip(open);
                         }
                     }});
    table.push_back(
        {.id = "time.rate",
         .label = "Frame Rate…",
         .summary = "Change the scene's frames a second",
         .menu = "Time",
         .group = 2,
         .synonyms = "fps",
         .step = "Set frame rate",
         .parameters = {parameter::number("fps", "Frames a second", {},
                                          {.minimum = limits::lowestRate, .maximum = limits::highestRate}),
                        parameter::flag("keep_seconds", "Move the keys, so that the motion keeps its speed", true),
                        parameter::flag("snap", "Round moved keys and markers to whole frames")},
         .propose = [](const Query& query, Form& form) { form["fps"].value = query.editor.document().fps; },
         .run =
             [](Call& call) {
                 if (call.flag("keep_seconds")) {
                     call.outcome.frame = std::round(call.context.frame * call.number("fps") / call.document.fps);
                 }
                 setFrameRate(call.document, call.number("fps"), call.flag("keep_seconds"), call.flag("snap"));
             }});
}

} // namespace keyarc
