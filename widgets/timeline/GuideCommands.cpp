#include "core/edit/clips/Timing.h"
#include "widgets/timeline/Guides.h"
#include "widgets/timeline/TimeCommands.h"

namespace keyarc {

void addGuideCommands(Commands& commands, Editor& editor, SoundTrack& sound)
{
    const auto onClip = [&editor](const QString& label, const std::function<void(Clip&, double frame)>& change) {
        return editor.editing(label, [change](EditorState& state, const EditContext& context) {
            change(state.document.clips[state.clip].edit(), context.frame);
        });
    };
    const auto onMarker = [&editor] { return editor.clip().markers.contains(editor.frame()); };
    QObject::connect(&editor, &Editor::frameChanged, &commands, [&] {
        if (!editor.isPlaying() && !editor.clip().markers.empty()) {
            commands.refreshSoon();
        }
    });
    commands.add({.id = "marker.add",
                  .label = "Add Marker",
                  .menu = "Time/Markers",
                  .group = 3,
                  .keys = {"M"},
                  .help = "At the playhead. Drag its flag to move it, and double-click to rename it",
                  .run = onClip("Add marker", addMarker)});
    commands.add({.id = "marker.rename",
                  .label = "Rename Marker…",
                  .menu = "Time/Markers",
                  .group = 3,
                  .keys = {"Ctrl+M"},
                  .help = "The one at the playhead",
                  .run = [&] { renameMarker(commands.window(), editor, editor.frame()); },
                  .enabled = onMarker});
    commands.add({.id = "marker.delete",
                  .label = "Delete Marker",
                  .menu = "Time/Markers",
                  .group = 3,
                  .keys = {"Alt+M"},
                  .help = "The one at the playhead",
                  .run = onClip("Delete marker", [](Clip& clip, double frame) { clip.markers.erase(frame); }),
                  .enabled = onMarker});

    commands.add({.id = "preview.start",
                  .label = "Start Preview Here",
                  .menu = "Time/Preview Range",
                  .group = 3,
                  .keys = {"["},
                  .help = "Play only from this frame",
                  .run = onClip("Set preview range", [](Clip& clip, double frame) {
                      const double end = clip.playedRange().end;
                      clip.preview = {frame, end > frame ? end : std::max(clip.end, frame)};
                  })});
    commands.add({.id = "preview.end",
                  .label = "End Preview Here",
                  .menu = "Time/Preview Range",
                  .group = 3,
                  .keys = {"]"},
                  .help = "Play only up to this frame",
                  .run = onClip("Set preview range", [](Clip& clip, double frame) {
                      const double start = clip.playedRange().start;
                      clip.preview = {start < frame ? start : std::min(clip.start, frame), frame};
                  })});
    commands.add({.id = "preview.keys",
                  .label = "Preview Selected Keys",
                  .menu = "Time/Preview Range",
                  .group = 3,
                  .run = onClip("Set preview range",
                                [&editor](Clip& clip, double) {
                                    clip.preview = rangeOf(editor.clip(), editor.selection().keys);
                                }),
                  .enabled = [&] { return !editor.selection().keys.isEmpty(); }});
    commands.add({.id = "preview.clear",
                  .label = "Clear Preview Range",
                  .menu = "Time/Preview Range",
                  .group = 3,
                  .keys = {"\\"},
                  .run = onClip("Clear preview range", [](Clip& clip, double) { clip.preview.reset(); }),
                  .enabled = [&] { return editor.clip().preview.has_value(); }});

    const auto hasSound = [&editor] { return editor.clip().sound != nullptr; };
    commands.add({.id = "sound.mute",
                  .label = "Mute Sound",
                  .menu = "Time/Sound",
                  .group = 4,
                  .run = [&] { sound.setMuted(!sound.isMuted()); },
                  .enabled = hasSound,
                  .checked = [&] { return sound.isMuted(); }});
    commands.add({.id = "sound.remove",
                  .label = "Remove Sound",
                  .menu = "Time/Sound",
                  .group = 4,
                  .run = onClip("Remove sound",
                                [](Clip& clip, double) {
                                    clip.sound.reset();
                                    clip.soundStart = 0;
                                }),
                  .enabled = hasSound});
}

} // namespace keyarc
