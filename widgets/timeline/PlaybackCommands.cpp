#include "widgets/timeline/PlaybackCommands.h"

#include "widgets/controls/Controls.h"

#include <ranges>

namespace keyarc {
namespace {

void goToNeighbour(SceneEditor& editor, const std::vector<double>& frames, bool next)
{
    const auto after = std::ranges::upper_bound(frames, editor.frame() + (next ? frameTolerance : -frameTolerance));
    if (after != (next ? frames.end() : frames.begin())) {
        editor.setFrame(next ? *after : after[-1]);
    }
}

} // namespace

void addPlaybackCommands(Commands& commands, SceneEditor& editor, Playback& playback)
{
    commands.add({.id = "time.play",
                  .label = "Play",
                  .menu = "Time",
                  .keys = {"Space", "Alt+V"},
                  .blender = {{"Space"}},
                  .help = "Play or pause. Editing goes on while it plays",
                  .run = [&] { editor.isPlaying() ? playback.stop() : playback.play(); },
                  .checked = [&] { return editor.isPlaying(); }});
    QObject::connect(&editor, &SceneEditor::modesChanged, &commands,
                     [&] { commands.action("time.play")->setIcon(icon(editor.isPlaying() ? "pause" : "time.play")); });
    commands.add({.id = "time.loop",
                  .label = "Loop",
                  .menu = "Time",
                  .help = "Go back to the start on reaching the end",
                  .run = [&] { playback.setLoops(!playback.loops()); },
                  .checked = [&] { return playback.loops(); }});

    const auto addMove = [&](const QString& id, const QString& label, const QStringList& keys,
                             const std::function<void()>& run) {
        commands.add({.id = id, .label = label, .menu = "Time/Go To", .group = 1, .keys = keys, .run = run});
    };
    const auto toKey = [&editor](bool next) {
        return
            [&editor, next] { goToNeighbour(editor, shownKeyFrames(editor.clip(), editor.selectedChannels()), next); };
    };
    const auto toMarker = [&editor](bool next) {
        return [&editor, next] {
            const auto frames = editor.clip().markers | std::views::keys;
            goToNeighbour(editor, {frames.begin(), frames.end()}, next);
        };
    };
    addMove("time.previous", "Previous Frame", {"Left", "Alt+,"},
            [&] { editor.setFrame(std::ceil(editor.frame()) - 1); });
    addMove("time.next", "Next Frame", {"Right", "Alt+."}, [&] { editor.setFrame(std::floor(editor.frame()) + 1); });
    addMove("time.previousKey", "Previous Key", {",", "Down"}, toKey(false));
    addMove("time.nextKey", "Next Key", {".", "Up"}, toKey(true));
    addMove("time.previousMarker", "Previous Marker", {"Ctrl+Down"}, toMarker(false));
    addMove("time.nextMarker", "Next Marker", {"Ctrl+Up"}, toMarker(true));
    for (const bool next : {false, true}) {
        addMove(next ? "time.nextDrawing" : "time.previousDrawing", next ? "Next Drawing" : "Previous Drawing",
                {next ? "Shift+Up" : "Shift+Down"}, [&editor, next] {
                    const auto frames = editor.clip().drawings | std::views::keys;
                    goToNeighbour(editor, {frames.begin(), frames.end()}, next);
                });
    }
    addMove("time.start", "Go to Start", {"Shift+Left"}, [&] { editor.setFrame(editor.clip().playedRange().start); });
    addMove("time.end", "Go to End", {"Shift+Right"}, [&] { editor.setFrame(editor.clip().playedRange().end); });
    commands.add({.id = "time.subFrames",
                  .label = "Sub-frames",
                  .menu = "Time",
                  .group = 5,
                  .help = "Let the playhead and keys be dragged between whole frames",
                  .run = [&] { editor.setSubFrames(!editor.subFrames()); },
                  .checked = [&] { return editor.subFrames(); }});
}

} // namespace keyarc
