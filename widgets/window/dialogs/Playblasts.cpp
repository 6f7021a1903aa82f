#include "widgets/window/dialogs/Playblasts.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "widgets/controls/Controls.h"
#include "widgets/output/RenderJob.h"
#include "widgets/viewport/review/Playblast.h"
#include "widgets/window/dialogs/PlayblastOptions.h"

#include <QDesktopServices>
#include <QDir>
#include <QElapsedTimer>
#include <QProgressDialog>
#include <QRegularExpression>
#include <QStandardPaths>

namespace keyarc {
namespace {

/// Each take has the next number, so none is written over. A scene that has no file of its own uses the user's videos.
QString nextTakePath(const SceneFiles& files, const Clip& clip, const QString& chosenFolder)
{
    static const QRegularExpression forbidden(R"([\x00-\x1f/\\:*?"<>|])");
    const QDir home = isNativePath(files.path())
        ? QFileInfo(files.path()).absoluteDir()
        : QDir(QStandardPaths::writableLocation(QStandardPaths::MoviesLocation));
    const QDir folder(chosenFolder.startsWith("~/")
                          ? QDir::home().filePath(chosenFolder.mid(2))
                          : home.absoluteFilePath(chosenFolder.isEmpty() ? "playblasts" : chosenFolder));
    if (!folder.mkpath(".")) {
        throw Error(folder.path() + ": this folder cannot be made. Choose another in File ▸ Playblast Settings");
    }
    const QString stem = QString(files.sceneName().left(30) + '-' + clip.name.left(30) + '-').replace(forbidden, "_");
    qint64 last = 0;
    for (const QString& name : folder.entryList({"*.mp4"}, QDir::Files | QDir::Hidden)) {
        last = name.startsWith(stem) ? std::max<qint64>(last, name.sliced(stem.size()).chopped(4).toInt()) : last;
    }
    return folder.filePath(stem + QString::number(last + 1).rightJustified(3, '0') + ".mp4");
}

RenderSettings playblastSettings(const SceneEditor& editor, const SceneFiles& files, const ViewportPanel& viewports,
                                 const PlayblastOptions& options)
{
    const Clip& clip = editor.clip();
    const Viewport& view = viewports.activeView();
    const Vec2 picture = pictureSize(editor.pose().scene);
    const Vec2 size = picture * (options.side > 0 ? options.side / picture.minCoeff() : 1);
    ViewOptions shown = viewports.options();
    shown.trails = options.trails;
    shown.markers = options.markers;

    RenderSettings settings{
        .frames = framesToRender(renderedRange(clip, clip.playedRange())),
        .size = 2 * (size * std::min(limits::pictureSide / size.maxCoeff(), 1.0) / 2).array().round().max(1),
        .blur = shown.blur.sides().front(),
        .antialiasing = 4,
        .shading = view.rendered().shading(),
        .ghosts = options.ghosts ? std::optional(shown.ghostScope) : std::nullopt,
        .ghosted = editor.selection().nodes,
        .sound = options.sound,
        .burnsIn = options.burnsIn,
        .sceneName = files.sceneName(),
        .note = options.note};
    constexpr int draftSamples = 8;
    settings.blur.samples = settings.blur.method == BlurMethod::Velocity ? 1 : draftSamples;
    const bool repeats =
        options.repeat == PlayblastRepeat::Always || (options.repeat == PlayblastRepeat::Cycles && clip.cycle);
    settings.repeats = repeats ? options.times : 1;
    settings.view.emplace(lookOfView(editor, view.navigator(), view.extent(), shown, settings.size)).references =
        options.references;
    settings.path = nextTakePath(files, clip, options.folder);
    return settings;
}

/// False if the user cancels. Throws Error.
bool runWithProgress(QWidget& window, RenderJob& job)
{
    QProgressDialog dialog("Writing the playblast…", "Cancel", 0, 1001, &window); // The maximum would close it.
    dialog.setWindowTitle("Playblast");
    dialog.setMinimumWidth(320);
    std::exception_ptr failure;
    QTimer steps;
    QObject::connect(&steps, &QTimer::timeout, &dialog, [&] {
        try {
            steps.stop(); // Setting the value handles events.
            if (!job.step()) {
                dialog.accept();
                return;
            }
            dialog.setLabelText(QString("Frame %1 of %2").arg(job.framesDone()).arg(job.frameCount()));
            dialog.setValue(static_cast<int>(1000 * job.progress()));
            steps.start();
        } catch (const std::exception&) {
            failure = std::current_exception();
            dialog.reject();
        }
    });
    steps.start(0);
    const bool finished = dialog.exec() == QDialog::Accepted;
    failure ? std::rethrow_exception(failure) : void();
    return finished;
}

void playblast(Commands& commands, SceneEditor& editor, const SceneFiles& files, ViewportPanel& viewports)
try {
    editor.isPlaying() ? commands.run("time.play") : void();
    QElapsedTimer clock;
    clock.start();
    const PlayblastOptions options = PlayblastOptions::kept();
    const RenderSettings settings = playblastSettings(editor, files, viewports, options);
    RenderJob job(viewports.renderer(), editor.document(), editor.clipIndex(), settings);
    if (!runWithProgress(commands.window(), job)) {
        emit editor.announced("Cancelled. Nothing was written");
        return;
    }
    const bool unopened = options.opens && !QDesktopServices::openUrl(QUrl::fromLocalFile(settings.path));
    emit editor.announced(
        QString("Wrote %1 in %2 s").arg(settings.path, formatNumber(double(clock.elapsed()) / 1000, 1))
        + (unopened ? ". The desktop has no player to open it" : "")
        + (editor.clip().unkeyed.empty() ? "" : ". Changes that are not keyed are left out"));
} catch (const Error& error) {
    showMessage(&commands.window(), "The playblast could not be written.", error.message());
}

} // namespace

void addPlayblastCommands(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& viewports)
{
    const auto run = [&] { playblast(commands, editor, files, viewports); };
    commands.add({.id = "file.playblast",
                  .label = "Play&blast",
                  .menu = "File",
                  .group = 4,
                  .keys = {"F11"},
                  .help = "Write the view to a video, with sound and frame numbers, and open it",
                  .run = run,
                  .synonyms = "preview movie flipbook viewport render dailies review"});
    commands.add({.id = "file.playblastSettings",
                  .label = "Playblast Settings…",
                  .menu = "File",
                  .group = 4,
                  .keys = {"Shift+F11"},
                  .help = "Its size, repeats, burn-in, trails and ghosts",
                  .run = [&commands, run] { editPlayblastOptions(commands.window()) ? run() : void(); }});
}

} // namespace keyarc
