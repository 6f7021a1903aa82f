#include "core/edit/clips/Clips.h"
#include "core/edit/clips/MirroredClip.h"
#include "core/edit/clips/PlainClips.h"
#include "core/edit/clips/TimeWarp.h"
#include "core/eval/Track.h"
#include "core/ops/subjects/ClipSubjects.h"
#include "core/sequence/Flattening.h"

/// Operations that make one clip out of another, and those on its time warp.
namespace keyarc {
namespace {

/// Changes a copy of each chosen clip, which takes its name with `suffix`, and opens the first copy.
QStringList changeCopies(Call& call, const QString& suffix, const std::function<void(int copy, int original)>& change)
{
    const std::vector<int> clips = clipsOf(call);
    const int first = static_cast<int>(call.document.clips.size());
    QStringList names;
    for (const int clip : clips) {
        call.progress.startStep(static_cast<int>(names.size()), static_cast<int>(clips.size()));
        Clip copy = *call.document.clips[clip];
        copy.name += ' ' + suffix;
        const int made = appendClip(call.document, std::move(copy));
        change(made, clip);
        names << call.document.clips[made]->name;
    }
    call.state = {call.document, {call.selection.nodes}, first};
    return names;
}

void mirrorClips(Call& call)
{
    QStringList baked;
    const QStringList names = changeCopies(call, "mirrored", [&](int copy, int) {
        mirrorClip(call.document, copy, call.progress) ? void() : void(baked << call.document.clips[copy]->name);
    });
    call.report = "Added " + listed(names)
        + (baked.isEmpty() ? ""
                           : QString(". %1 had to be baked to FK")
                                 .arg(baked == names ? (names.size() == 1 ? "It" : "They") : listed(baked)));
}

void bakeClips(Call& call)
{
    int keys = 0;
    const QStringList names = changeCopies(call, "baked", [&](int copy, int original) {
        if (!needsFlattening(*call.document.clips[copy])) {
            throw Error(QString("“%1” has no strips and no time warp").arg(call.document.clips[original]->name));
        }
        keys += bakeClip(call.document, copy, call.number("degrees"), call.progress);
    });
    call.report = QString("Added %1, with %2").arg(listed(names), counted(keys, "key"));
}

void makeClipsAdditive(Call& call)
{
    const bool own = call.text("reference").isEmpty();
    call.report = "Added "
        + listed(changeCopies(call, "additive",
                              [&](int copy, int original) {
                                  const int reference =
                                      own ? original : clipCalled(call.document, call.text("reference"));
                                  makeAdditive(call.document, copy, reference,
                                               call.document.clips[reference]->start + call.number("frame"),
                                               call.progress);
                              }))
        + ". On a track or a layer it adds to what is below, and it exports as its difference from the rest pose";
}

void declareTimeWarp(OperationTable& table)
{
    const QString menu = "Time/Time Warp";
    const Need warped{"The clip has no time warp",
                      [](const Query& query) { return query.editor.clip().channel({timeWarpAddress}) != nullptr; }};
    for (const bool whole : {true, false}) {
        table.push_back({.id = whole ? "warp.add" : "warp.selection",
                         .label = whole ? "Warp the Whole Clip" : "Warp the Selection",
                         .summary = QString("Retime %1 by a curve, and leave the keys as they are")
                                        .arg(whole ? "the clip" : "the selected nodes, and those below them,"),
                         .menu = menu,
                         .group = 3,
                         .synonyms = "time remap slow motion speed ramp",
                         .needs = whole ? Need() : need::nodes(),
                         .run = [whole](Call& call) {
                             addTimeWarp(call.document, call.clip,
                                         whole ? std::vector<NodeId>() : call.selection.nodes);
                             call.report = "The Time warp curve gives the frame that plays. Shape it in the curve "
                                           "editor, or choose Play Frame Here";
                         }});
    }
    table.push_back({.id = "warp.key",
                     .label = "Play Frame Here…",
                     .summary = "Key the time warp so that a frame of the keys plays at the playhead",
                     .menu = menu,
                     .group = 3,
                     .synonyms = "time remap",
                     .parameters = {parameter::frame("frame", "Frame of the keys")},
                     .needs = warped,
                     .propose =
                         [](const Query& query, Form& form) {
                             form["frame"].value = playedValue(query.editor.document(), query.editor.clip(),
                                                               timeWarpAddress, query.editor.frame())
                                                       .x();
                         },
                     .run =
                         [](Call& call) {
                             keyChannel(call.document, call.clip, {timeWarpAddress}, call.context.frame,
                                        scalarValue(call.number("frame")));
                         }});
    table.push_back({.id = "warp.remove",
                     .label = "Remove Time Warp",
                     .summary = "Have the keys play on their own frames again",
                     .menu = menu,
                     .group = 3,
                     .needs = warped,
                     .run = [](Call& call) { removeTimeWarp(call.document, call.clip); }});
}

} // namespace

void declareClipTools(OperationTable& table)
{
    const QString menu = "Time/Clip";
    table.push_back(
        {.id = "clip.trim",
         .label = "Trim Clip…",
         .summary = "Keep only these frames of the clip, and delete the keys that do not shape them",
         .menu = menu,
         .group = 4,
         .synonyms = "crop cut",
         .parameters = {parameter::frame("start", "First frame"), parameter::frame("end", "Last frame")},
         .propose =
             [](const Query& query, Form& form) {
                 form["start"].value = query.editor.clip().playedRange().start;
                 form["end"].value = query.editor.clip().playedRange().end;
             },
         .run = [](Call& call) { trimClip(call.document, call.clip, {call.number("start"), call.number("end")}); }});
    table.push_back({.id = "clip.split",
                     .label = "Split Clip",
                     .summary = "End this clip at the playhead, and make the rest of it a new one",
                     .menu = menu,
                     .group = 4,
                     .run = [](Call& call) {
                         const int second = splitClip(call.document, call.clip, call.context.frame);
                         call.report = QString("The rest is the clip “%1”").arg(call.document.clips[second]->name);
                     }});
    table.push_back({.id = "clip.mirror",
                     .label = "Mirror Clip",
                     .summary = "Add a copy of the clip with the character’s left and right swapped",
                     .menu = menu,
                     .group = 4,
                     .synonyms = "flip",
                     .parameters = {clipsParameter()},
                     .propose = proposeClips,
                     .run = mirrorClips});
    table.push_back(
        {.id = "clip.additive",
         .label = "Make Additive…",
         .summary = "Add a copy of the clip that holds only its difference from a reference pose",
         .menu = menu,
         .group = 4,
         .synonyms = "delta difference",
         .parameters = {parameter::choice("reference", "Reference pose from", {}, {}),
                        parameter::frames("frame", "After its start by", 0, 0, limits::frame), clipsParameter()},
         .propose =
             [](const Query& query, Form& form) {
                 Parameter& reference = form["reference"];
                 offerClips(query, reference);
                 reference.choices.prepend("");
                 reference.choiceLabels.prepend("The clip itself");
                 reference.value = "";
                 proposeClips(query, form);
             },
         .run = makeClipsAdditive});
    table.push_back({.id = "clip.bake",
                     .label = "Bake to a Plain Clip…",
                     .summary = "Add a copy of the clip with keys in place of its strips and its time warp",
                     .menu = menu,
                     .group = 4,
                     .synonyms = "flatten plot sequence",
                     .parameters = {parameter::number("degrees", "Tolerance", bakedDegrees,
                                                      {.step = 0.002, .unit = "°", .minimum = 0.001, .maximum = 10}),
                                    clipsParameter()},
                     .propose = proposeClips,
                     .run = bakeClips});
    table.push_back({.id = "clip.folder",
                     .label = "Move to Folder…",
                     .summary = "File the clip under a folder of the clip browser. An empty name takes it out",
                     .menu = menu,
                     .group = 3,
                     .synonyms = "group organise",
                     .parameters = {parameter::text("folder", "Folder"), clipsParameter()},
                     .propose =
                         [](const Query& query, Form& form) {
                             form["folder"].value = query.editor.clip().folder;
                             proposeClips(query, form);
                         },
                     .run =
                         [](Call& call) {
                             std::ranges::for_each(clipsOf(call), [&](int clip) {
                                 call.document.clips[clip].edit().folder = call.text("folder").trimmed();
                             });
                         }});
    declareTimeWarp(table);
}

} // namespace keyarc
