#include "core/edit/clips/GhostEdits.h"
#include "core/edit/clips/Timing.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

void proposeEvent(const Query& query, Form& form)
{
    const auto& markers = query.editor.clip().markers;
    const auto marker = markers.find(query.editor.frame());
    form["name"].value = marker == markers.end() ? "Event" : marker->second.name;
    form["payload"].value = marker == markers.end() ? "" : marker->second.payload.value_or("");
}

void markFootsteps(Call& call)
{
    const Clip clip = call.currentClip();
    std::map<double, QStringList> feet;
    for (const Plant& plant : clip.plants) {
        const double length = clip.end - clip.start;
        const double frame = clip.cycle && length > 0
            ? plant.start - length * std::floor((plant.start - clip.start) / length)
            : plant.start;
        // On the first frame of a clip that plays once, a foot is standing already.
        if (const QString& name = call.document.node(plant.node).name;
            (clip.cycle || (frame > clip.start && frame <= clip.end)) && !feet[frame].contains(name)) {
            feet[frame] << name;
        }
    }
    int marked = 0;
    for (const auto& [frame, names] : feet) {
        marked += int(call.editClip().markers.try_emplace(frame, TimeMarker{"footstep", names.join(',')}).second);
    }
    call.report = "Marked " + counted(marked, "footstep")
        + (marked < std::ssize(feet) ? ". The other frames have markers already" : "");
}

} // namespace

void declareGuides(OperationTable& table)
{
    const Need onMarker{"There is no marker at the playhead",
                        [](const Query& query) { return query.editor.clip().markers.contains(query.editor.frame()); }};
    const auto nameMarker = [](Call& call) {
        if (const QString name = call.has("name") ? call.text("name").trimmed() : QString(); !name.isEmpty()) {
            call.editClip().markers[call.context.frame].name = name;
        }
    };
    table.push_back({.id = "marker.add",
                     .label = "Add Marker",
                     .summary = "Mark the playhead's frame. Drag its flag to move it, and double-click to rename it",
                     .menu = "Time/Markers",
                     .group = 3,
                     .keys = {"M"},
                     .synonyms = "bookmark",
                     .parameters = {parameter::text("name", "Name").hidden()},
                     .run = [nameMarker](Call& call) {
                         addMarker(call.editClip(), call.context.frame);
                         nameMarker(call);
                     }});
    table.push_back(
        {.id = "marker.rename",
         .label = "Rename Marker…",
         .summary = "Rename the marker at the playhead",
         .menu = "Time/Markers",
         .group = 3,
         .keys = {"Ctrl+M"},
         .parameters = {parameter::text("name", "Name")},
         .needs = onMarker,
         .propose = [](const Query& query,
                       Form& form) { form["name"].value = query.editor.clip().markers.at(query.editor.frame()).name; },
         .run = nameMarker});
    table.push_back(
        {.id = "marker.event",
         .label = "Event…",
         .summary = "Make the playhead's marker an event, which goes out with an export. Adds one if need be",
         .menu = "Time/Markers",
         .group = 3,
         .synonyms = "notify trigger footstep payload",
         .help = "An event goes out with a glTF or an FBX, for a game to act on. Its payload is any text.",
         .parameters = {parameter::text("name", "Name"), parameter::text("payload", "Payload"),
                        parameter::flag("on", "Export as an event", true)},
         .propose = proposeEvent,
         .run = [nameMarker](Call& call) {
             addMarker(call.editClip(), call.context.frame);
             nameMarker(call);
             call.editClip().markers[call.context.frame].payload =
                 call.flag("on") ? std::optional(call.text("payload")) : std::nullopt;
         }});
    table.push_back(
        {.id = "marker.footsteps",
         .label = "Mark Footsteps",
         .summary = "Add an event named footstep where each plant starts, with the foot's name as its payload",
         .menu = "Time/Markers",
         .group = 3,
         .synonyms = "events notify contacts",
         .needs = {"No foot is planted in this clip. Choose Motion ▸ Clean Feet, or Rig ▸ Plant Foot",
                   [](const Query& query) { return !query.editor.clip().plants.empty(); }},
         .run = markFootsteps});
    table.push_back({.id = "marker.delete",
                     .label = "Delete Marker",
                     .summary = "Delete the marker at the playhead",
                     .menu = "Time/Markers",
                     .group = 3,
                     .keys = {"Alt+M"},
                     .needs = onMarker,
                     .run = [](Call& call) { call.editClip().markers.erase(call.context.frame); }});

    const QString preview = "Time/Preview Range";
    table.push_back({.id = "preview.start",
                     .label = "Start Preview Here",
                     .summary = "Play only from this frame",
                     .menu = preview,
                     .group = 3,
                     .keys = {"["},
                     .synonyms = "in point playback range work area",
                     .step = "Set preview range",
                     .run = [](Call& call) {
                         Clip& clip = call.editClip();
                         const double frame = call.context.frame;
                         const double end = clip.playedRange().end;
                         clip.preview = {frame, end > frame ? end : std::max(clip.end, frame)};
                     }});
    table.push_back({.id = "preview.end",
                     .label = "End Preview Here",
                     .summary = "Play only up to this frame",
                     .menu = preview,
                     .group = 3,
                     .keys = {"]"},
                     .synonyms = "out point playback range work area",
                     .step = "Set preview range",
                     .run = [](Call& call) {
                         Clip& clip = call.editClip();
                         const double frame = call.context.frame;
                         const double start = clip.playedRange().start;
                         clip.preview = {start < frame ? start : std::min(clip.start, frame), frame};
                     }});
    table.push_back({.id = "preview.keys",
                     .label = "Preview Selected Keys",
                     .summary = "Play only the range of the selected keys",
                     .menu = preview,
                     .group = 3,
                     .step = "Set preview range",
                     .target = Target::SelectedKeys,
                     .needs = need::keys(),
                     .run = [](Call& call) { call.editClip().preview = rangeOf(call.editor.clip(), call.keys()); }});
    table.push_back({.id = "preview.clear",
                     .label = "Clear Preview Range",
                     .summary = "Play the whole clip again",
                     .menu = preview,
                     .group = 3,
                     .keys = {"\\"},
                     .needs = {"The clip has no preview range",
                               [](const Query& query) { return query.editor.clip().preview.has_value(); }},
                     .run = [](Call& call) { call.editClip().preview.reset(); }});

    table.push_back({.id = "ghosts.custom",
                     .label = "Add or Remove Custom Ghost",
                     .summary = "Keep a ghost of this frame, wherever the playhead goes",
                     .menu = "View/Ghosts",
                     .group = 4,
                     .keys = {"Ctrl+Shift+G"},
                     .synonyms = "pin",
                     .parameters = {parameter::frame("frame", "In place of the playhead's frame").hidden()},
                     .run = [](Call& call) {
                         toggleCustomGhost(call.editClip(),
                                           call.has("frame") ? call.number("frame") : call.context.frame);
                     }});
    table.push_back({.id = "ghosts.clear",
                     .label = "Remove All Custom Ghosts",
                     .summary = "Keep only the ghosts that follow the playhead",
                     .menu = "View/Ghosts",
                     .group = 4,
                     .needs = {"The clip has no custom ghosts",
                               [](const Query& query) { return !query.editor.clip().ghosts.empty(); }},
                     .run = [](Call& call) { call.editClip().ghosts.clear(); }});
}

} // namespace keyarc
