#include "core/edit/clips/Strips.h"
#include "core/edit/clips/Tracks.h"
#include "core/eval/rig/Character.h"
#include "core/ops/subjects/ClipSubjects.h"
#include "core/sequence/Sequence.h"

namespace keyarc {
namespace {

StripTrack& editTrack(const Call& call)
{
    return call.editClip().tracks[chosenTrack(call)];
}

void addTrackForSelection(Call& call)
{
    const Clip& clip = call.currentClip();
    const NodeId like = clip.tracks.empty() ? noNode : clip.tracks[std::max(call.selection.strip.track, 0)].character;
    call.selection.strip = {
        call.selection.nodes.empty()
            ? addTrack(call.document, call.clip, like)
            : addTrackFor(call.document, call.clip, characterRoot(call.document, clip, call.selection.active()))};
}

void offerPaths(const Query& query, Parameter& choice)
{
    const SceneEditor& editor = query.editor;
    choice.choices = {""};
    for (const Shared<Node>& node : editor.document().nodes) {
        node->type == NodeType::Path ? void(choice.choices << node->name) : void();
    }
    if (choice.choices.size() == 1) {
        throw Error("The scene has no path. Choose Add ▸ Path, and draw one");
    }
    choice.choiceLabels = choice.choices;
    choice.choiceLabels[0] = "None";
    const Node* active = editor.document().find(editor.selection().active());
    const Node* own = editor.document().find(editor.clip().tracks[chosenTrack(query)].path);
    choice.value =
        active && active->type == NodeType::Path ? active->name : (own ? own->name : choice.choices.value(1));
}

void layAlongPath(Call& call)
{
    const int track = chosenTrack(call);
    editTrack(call).path = call.text("path").isEmpty() ? noNode : call.node("path");
    const Clip& clip = call.editor.clip();
    if (call.text("path").isEmpty() || clip.tracks[track].strips.empty() || clip.tracks[track].muted) {
        return;
    }
    if (!isLowestTrack(clip, track)) {
        throw Error("Only a character’s lowest track carries it about. Lay that one along the path");
    }
    const auto repertoire = repertoireOf(clip, track);
    const auto travels = [&](const Strip& strip) {
        const Gait& gait = repertoire->gaitOf(strip);
        return onFloor(gait.at(strip.to).hub.place - gait.at(strip.from).hub.place).norm() > 0.2 * gait.size();
    };
    if (repertoire->cast().hub < 0 || std::ranges::none_of(clip.tracks[track].strips, travels)) {
        call.outcome.warns = true;
        call.report = "Its clips play in place, so it stays at the path’s start. Give the walk travel with Motion ▸ "
                      "Travel from Feet";
    }
}

} // namespace

void declareTracks(OperationTable& table)
{
    const QString menu = "Time/Sequence";
    const auto add = [&](Operation operation,
                         const std::function<void(const StripTrack&, const Query&, Form&)>& propose = {}) {
        operation.menu = menu;
        operation.group = 8;
        operation.parameters.push_back(trackParameter());
        operation.needs = {"The clip has no such track", [](const Query& query) {
                               return chosenTrack(query) < std::ssize(query.editor.clip().tracks);
                           }};
        operation.propose = [propose](const Query& query, Form& form) {
            form["track"].value = chosenTrack(query) + 1;
            propose ? propose(query.editor.clip().tracks[chosenTrack(query)], query, form) : void();
        };
        table.push_back(std::move(operation));
    };
    table.push_back({.id = "track.add",
                     .label = "New Track",
                     .summary = "Add a track for the selected character. Its strips play over those below",
                     .menu = menu,
                     .group = 8,
                     .run = addTrackForSelection});
    add({.id = "track.mask",
         .label = "Mask Track…",
         .summary = "Have a track play on one part of the body, such as a wave over a walk",
         .parameters = {partParameter("upper-body"), softnessParameter()},
         .run = [](Call& call) {
             auto mask = maskOf(call, call.currentClip().tracks[chosenTrack(call)].character);
             editTrack(call).mask = std::move(mask);
         }});
    add({.id = "track.weight",
         .label = "Track Weight…",
         .summary = "Choose how much of a track plays",
         .synonyms = "influence",
         .parameters = {parameter::number("weight", "Weight", {},
                                          {.step = 0.005, .minimum = 0, .maximum = 1, .slider = true})},
         .run = [](Call& call) { editTrack(call).weight = call.number("weight"); }},
        [](const StripTrack& track, const Query&, Form& form) { form["weight"].value = track.weight; });
    add({.id = "track.path",
         .label = "Lay Along Path…",
         .summary = "Bend a track’s travel along a path, with the feet still planted",
         .synonyms = "follow curve walk",
         .parameters = {parameter::choice("path", "Path", {}, {})},
         .run = layAlongPath},
        [](const StripTrack&, const Query& query, Form& form) { offerPaths(query, form["path"]); });
    add({.id = "track.mute",
         .label = "Mute Track",
         .summary = "Have a track not play, or play again",
         .step = "Mute or unmute track",
         .parameters = {switchParameter()},
         .checked =
             [](const Query& query) {
                 const std::vector<StripTrack>& tracks = query.editor.clip().tracks;
                 return chosenTrack(query) < std::ssize(tracks) && tracks[chosenTrack(query)].muted;
             },
         .run = [](Call& call) { editTrack(call).muted = switchesOn(call); }});
    add({.id = "track.remove",
         .label = "Delete Track",
         .summary = "Delete a track, with its strips",
         .run = [](Call& call) {
             removeTrack(call.document, call.clip, chosenTrack(call));
             call.selection.strip = {};
         }});
}

} // namespace keyarc
