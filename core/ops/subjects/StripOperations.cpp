#include "core/edit/clips/Clips.h"
#include "core/edit/clips/MirroredClip.h"
#include "core/edit/clips/Strips.h"
#include "core/edit/clips/Tracks.h"
#include "core/eval/rig/Character.h"
#include "core/ops/subjects/ClipSubjects.h"

namespace keyarc {
namespace {

StripId chosenStrip(const Query& query)
{
    const StripId selected = query.editor.selection().strip;
    const int track = chosenTrack(query);
    return {track, query.has("strip") ? query.integer("strip") - 1 : (track == selected.track ? selected.strip : -1)};
}

QString joinReport(const Clip& clip, const StripId& id)
{
    const auto mismatch = joinMismatch(clip, id);
    if (!mismatch) {
        return {};
    }
    const Strip& first = clip.strip({id.track, id.strip - 1});
    return QString("“%1” blends into “%2” over %3 frames, where their poses differ by %4% of the character’s size")
               .arg(first.clip, clip.strip(id).clip, formatNumber(first.end() - clip.strip(id).start, 1),
                    formatNumber(100 * *mismatch, 0))
        + (*mismatch > 0.25 ? ". If that shows, lengthen the blend or trim to poses that are more alike" : "");
}

void showClip(Call& call, int clip)
{
    call.state = {call.document, {call.selection.nodes}, clip};
    call.outcome.frame = call.document.clips[clip]->start;
}

/// Offers a clip of the selected character, and the selected track unless that is another character's.
void proposeStrip(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const Document& document = editor.document();
    offerClips(query, form["clip"]);
    if (editor.selection().clips.isEmpty() && !editor.selection().nodes.empty()) {
        const std::vector<NodeId> nodes =
            document.branches(std::array{characterRoot(document, editor.clip(), editor.selection().active())});
        const auto own = std::ranges::find_if(document.clips, [&](const Shared<Clip>& clip) {
            return &*clip != &editor.clip()
                && std::ranges::any_of(nodes, [&](NodeId id) { return clip->animates(id); });
        });
        form["clip"].value = own == document.clips.end() ? form["clip"].value : QVariant((*own)->name);
    }
    int track = chosenTrack(query);
    const int source = document.indexOfClip(query.has("clip") ? query.text("clip") : form["clip"].value.toString());
    if (const auto count = static_cast<int>(editor.clip().tracks.size()); source >= 0 && track < count) {
        const NodeId character = onlyCharacterIn(document, source);
        track = suitsTrack(document, editor.clip(), track, character)
            ? track
            : lowestTrackOf(document, editor.clip(), character).value_or(count);
    }
    form["track"].value = track + 1;
}

void addStripOf(Call& call)
{
    const int source = clipCalled(call.document, call.text("clip"));
    const int track = chosenTrack(call);
    if (source == call.clip) {
        throw Error(QString("“%1” would contain itself").arg(call.currentClip().name));
    }
    const std::vector<StripTrack>& tracks = call.currentClip().tracks;
    if (track > std::ssize(tracks)) {
        throw Error(QString("There is no track %1; the next new one is %2").arg(track + 1).arg(tracks.size() + 1));
    }
    const NodeId own = onlyCharacterIn(call.document, source);
    if (track == std::ssize(tracks)) {
        tracks.empty() || own == noNode ? addTrack(call.document, call.clip, noNode)
                                        : addTrackFor(call.document, call.clip, own);
    } else if (!suitsTrack(call.document, call.currentClip(), track, own)) {
        throw Error(
            QString("“%1” moves “%2”, and track %3 plays another character. Put it on a track of “%2”, or on a new one")
                .arg(call.text("clip"), call.document.node(own).name, QString::number(track + 1)));
    }
    const std::optional<double> start = call.has("start") ? std::optional(call.number("start")) : std::nullopt;
    call.selection.strip = addStrip(call.document, call.clip, track, source, start);
    const Clip& clip = call.currentClip();
    const auto hidden = std::ranges::count_if(clip.channels | std::views::keys, [&](const ChannelId& id) {
        return id.layer == baseLayer && clip.stripsPlay(id.address) && !call.editor.clip().stripsPlay(id.address);
    });
    call.outcome.warns = hidden > 0;
    call.report = hidden == 0 ? joinReport(clip, call.selection.strip)
                              : QString("The strip plays in place of %1 of “%2”. To play both, use them as strips of a "
                                        "new clip, or choose Add Clip as Layer")
                                    .arg(counted(hidden, "keyed channel"), clip.name);
}

void moveStripBy(Call& call, const StripId& id)
{
    const int track = call.integer("to_track") - 1;
    if (track > std::ssize(call.currentClip().tracks)) {
        throw Error(QString("There is no track %1").arg(track + 1));
    }
    if (track == std::ssize(call.currentClip().tracks)) {
        addTrack(call.document, call.clip, call.currentClip().tracks[id.track].character);
    }
    call.selection.strip =
        moveStrip(call.document, call.clip, id, {call.number("start"), track, call.flag("alone"), call.flag("snap")});
}

constexpr std::array joinSwitches{std::pair("in_step", &Join::inStep), std::pair("place", &Join::place),
                                  std::pair("heading", &Join::heading), std::pair("velocity", &Join::velocity),
                                  std::pair("feet", &Join::feet)};

/// Declares operations on one strip. Each `propose` and `run` is given that strip.
struct StripTable {
    OperationTable& table;

    void add(Operation operation, const std::function<void(const Strip&, const Query&, Form&)>& propose,
             const std::function<void(Call&, const StripId&)>& run) const
    {
        operation.menu = operation.group < 0 ? QString() : "Time/Sequence";
        operation.group = std::max(operation.group, 0);
        operation.scope = operation.keys.isEmpty() ? QString() : "strips";
        operation.parameters.push_back(trackParameter());
        operation.parameters.push_back(
            parameter::integer("strip", "The strip, counted from 1 along its track; the selected one unless given", {},
                               1, limits::strips)
                .hidden());
        operation.needs = {"Select a strip first",
                           [](const Query& query) { return query.editor.clip().hasStrip(chosenStrip(query)); }};
        operation.propose = [propose](const Query& query, Form& form) {
            const StripId id = chosenStrip(query);
            form["track"].value = id.track + 1;
            form["strip"].value = id.strip + 1;
            propose ? propose(query.editor.clip().strip(id), query, form) : void();
        };
        operation.run = [run](Call& call) { run(call, call.selection.strip = chosenStrip(call)); };
        table.push_back(std::move(operation));
    }

    void addSwitch(Operation operation, bool Strip::* member) const
    {
        operation.parameters = {switchParameter()};
        operation.checked = [member](const Query& query) {
            return query.editor.clip().hasStrip(chosenStrip(query))
                && query.editor.clip().strip(chosenStrip(query)).*member;
        };
        add(std::move(operation), {}, [member](Call& call, const StripId& id) {
            if (member == &Strip::mirrored && switchesOn(call)) {
                requireMirrorable(call.document, call.document.indexOfClip(call.currentClip().strip(id).clip));
            }
            changeStrip(call.document, call.clip, id, [&](Strip& strip) { strip.*member = switchesOn(call); });
        });
    }
};

void declareStripTiming(const StripTable& strips)
{
    strips.add(
        {.id = "strip.move",
         .label = "Move Strip",
         .summary = "Move a strip in time or to another track, with the strips that are joined after it",
         .group = -1,
         .parameters = {parameter::frame("start", "Its first frame"),
                        parameter::integer("to_track", "The track that it goes to, which may be a new one", {}, 1,
                                           limits::strips),
                        parameter::flag("alone", "Leave the strips after it"),
                        parameter::flag("snap", "Go to the nearest frame that is in step", true)}},
        [](const Strip& strip, const Query&, Form& form) {
            form["start"].value = strip.start;
            form["to_track"].value = form["track"].value;
        },
        moveStripBy);
    strips.add(
        {.id = "strip.trim",
         .label = "Trim Strip…",
         .summary = "Move a strip’s ends, and leave its motion where it is",
         .group = 6,
         .parameters = {parameter::frame("start", "First frame"), parameter::frame("end", "Last frame"),
                        parameter::flag("ripple", "Move the strips after it with its end")}},
        [](const Strip& strip, const Query&, Form& form) {
            form["start"].value = strip.start;
            form["end"].value = strip.end();
        },
        [](Call& call, const StripId& id) {
            trimStrip(call.document, call.clip, id, {call.number("start"), call.number("end")}, call.flag("ripple"));
        });
    strips.add(
        {.id = "strip.split",
         .label = "Split Strip",
         .summary = "Cut a strip in two at the playhead",
         .group = 6,
         .keys = {"Y"},
         .synonyms = "razor cut",
         .parameters = {parameter::frame("frame", "Where to cut").hidden()}},
        [](const Strip&, const Query& query, Form& form) {
            form["frame"].value = query.editor.clip().keyFrame({}, query.editor.frame());
        },
        [](Call& call, const StripId& id) {
            call.selection.strip = splitStrip(call.document, call.clip, StripId(id), call.number("frame"));
        });
    strips.add(
        {.id = "strip.repeat",
         .label = "Repeat Strip…",
         .summary = "Play a strip several times, each carrying on from the last",
         .group = 6,
         .synonyms = "loop",
         .parameters = {parameter::number("repeats", "Times", {},
                                          {.step = 0.02, .decimals = 2, .minimum = 0.01, .maximum = limits::strips})}},
        [](const Strip& strip, const Query&, Form& form) { form["repeats"].value = strip.repeats; },
        [](Call& call, const StripId& id) { repeatStrip(call.document, call.clip, id, call.number("repeats")); });
    strips.add(
        {.id = "strip.retime",
         .label = "Retime Strip…",
         .summary = "Play a strip faster or slower",
         .group = 6,
         .synonyms = "speed scale stretch",
         .parameters = {parameter::number(
             "speed", "Speed", {},
             {.step = 0.005, .unit = "×", .minimum = 1 / limits::stripSpeed, .maximum = limits::stripSpeed})}},
        [](const Strip& strip, const Query&, Form& form) { form["speed"].value = strip.speed; },
        [](Call& call, const StripId& id) {
            changeStrip(call.document, call.clip, id, [&](Strip& strip) { strip.speed = call.number("speed"); });
        });
    strips.addSwitch({.id = "strip.reverse", .label = "Reverse Strip", .summary = "Play a strip backward", .group = 6},
                     &Strip::reversed);
    strips.addSwitch({.id = "strip.mirror",
                      .label = "Mirror Strip",
                      .summary = "Swap the character’s left and right in a strip",
                      .group = 6,
                      .synonyms = "flip"},
                     &Strip::mirrored);
    strips.add({.id = "strip.remove",
                .label = "Delete Strip",
                .summary = "Delete a strip. Those that are joined after it close the gap",
                .group = 6,
                .keys = {"Delete"},
                .parameters = {parameter::flag("alone", "Leave the gap").hidden()}},
               {}, [](Call& call, const StripId& id) {
                   removeStrip(call.document, call.clip, id, call.flag("alone"));
                   call.selection.strip.strip = -1;
               });
}

void declareJoins(const StripTable& strips)
{
    strips.add(
        {.id = "strip.join",
         .label = "Join Settings…",
         .summary = "Choose how a strip takes over from the one before it",
         .group = 7,
         .synonyms = "transition blend crossfade match",
         .parameters = {parameter::flag("in_step", "Keep in step when it is edited", {}),
                        parameter::flag("place", "Carry on from the place", {}),
                        parameter::flag("heading", "Carry on the heading", {}),
                        parameter::flag("velocity", "Keep the velocity continuous", {}),
                        parameter::flag("feet", "Keep standing feet planted", {}),
                        parameter::vector("offset", "Then move by"),
                        parameter::number("turn", "And turn by", {},
                                          {.step = 0.5, .decimals = 1, .unit = "°", .minimum = -360, .maximum = 360})}},
        [](const Strip& strip, const Query&, Form& form) {
            std::ranges::for_each(joinSwitches,
                                  [&](const auto& entry) { form[entry.first].value = strip.join.*entry.second; });
            form["offset"].value = numberList(strip.offset);
            form["turn"].value = strip.turn;
        },
        [](Call& call, const StripId& id) {
            Strip& strip = call.editClip().strip(id);
            std::ranges::for_each(joinSwitches,
                                  [&](const auto& entry) { strip.join.*entry.second = call.flag(entry.first); });
            strip.offset = call.vector("offset");
            strip.turn = call.number("turn");
            call.report = joinReport(call.editor.clip(), id);
        });
    strips.add(
        {.id = "strip.matchStep",
         .label = "Join in Step…",
         .summary = "Overlap a strip with the one before it, trimming both to where they are in step",
         .group = 7,
         .synonyms = "transition match phase sync",
         .parameters = {parameter::frames("blend", "Blend over", {}, 0, 1000)}},
        [](const Strip&, const Query& query, Form& form) {
            form["blend"].value = std::round(joinSeconds * query.editor.document().fps);
        },
        [](Call& call, const StripId& id) {
            if (id.strip == 0) {
                throw Error("The first strip of a track has none before it");
            }
            call.editClip().strip(id).join.inStep = true;
            rejoinStrip(call.document, call.clip, id, call.number("blend"));
            call.report = joinReport(call.currentClip(), id);
        });
    strips.add(
        {.id = "strip.fade",
         .label = "Fade Strip…",
         .summary = "Choose how long a strip takes to come in over the tracks below, and to go",
         .group = 7,
         .synonyms = "ease blend in out",
         .parameters = {parameter::frames("fade_in", "Fade in over", {}, 0, 10'000),
                        parameter::frames("fade_out", "Fade out over", {}, 0, 10'000)}},
        [](const Strip& strip, const Query&, Form& form) {
            form["fade_in"].value = strip.fadeIn;
            form["fade_out"].value = strip.fadeOut;
        },
        [](Call& call, const StripId& id) {
            call.editClip().strip(id).fadeIn = call.number("fade_in");
            call.editClip().strip(id).fadeOut = call.number("fade_out");
        });
}

} // namespace

void declareStrips(OperationTable& table)
{
    table.push_back(
        {.id = "clip.sequence",
         .label = "Join Clips into a Sequence",
         .summary =
             "Add a clip that plays the chosen clips in turn, joined in step, each carrying on from the one before",
         .menu = "Time/Sequence",
         .group = 5,
         .synonyms = "nla story time editor nonlinear concatenate",
         .parameters = {clipsParameter(), parameter::text("name", "Name").hidden()},
         .propose = proposeClips,
         .run = [](Call& call) {
             const std::vector<int> sources = clipsOf(call);
             showClip(call, addSequence(call.document, sources));
             if (call.has("name")) {
                 renameClip(call.document, call.state.clip, call.text("name"));
             }
             const Clip& made = *call.document.clips[call.state.clip];
             call.report = QString("“%1” plays %2 in %3 frames")
                               .arg(made.name, counted(sources.size(), "strip"), formatNumber(made.end - made.start));
         }});
    table.push_back({.id = "strip.add",
                     .label = "Add Strip…",
                     .summary = "Have this clip play another, joined in step to the end of a track",
                     .menu = "Time/Sequence",
                     .group = 5,
                     .synonyms = "nla action",
                     .parameters = {parameter::choice("clip", "Clip", {}, {}), trackParameter(),
                                    parameter::frame("start", "Its first frame, in place of the track’s end").hidden()},
                     .needs = {"There is no other clip to play. Import or add one first",
                               [](const Query& query) { return query.editor.document().clips.size() > 1; }},
                     .propose = proposeStrip,
                     .run = addStripOf});
    declareStripTiming({table});
    declareJoins({table});
}

} // namespace keyarc
