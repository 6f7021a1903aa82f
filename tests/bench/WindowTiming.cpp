#include "tests/bench/WindowTiming.h"

#include "core/edit/keys/KeyEdits.h"
#include "core/eval/Excerpt.h"
#include "core/io/Files.h"
#include "tests/bench/Timing.h"

#include <QElapsedTimer>
#include <QEventLoop>
#include <QProcess>
#include <QRegularExpression>
#include <QTimer>
#include <malloc.h>

namespace keyarc::bench {

using test::WindowDriver;

namespace {

/// Of the real program, with settings of its own. It logs its first frame once that is on the screen.
QJsonObject timeLaunch()
{
    const QTemporaryDir home;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("QT_LOGGING_RULES", "keyarc.view.debug=true");
    environment.insert("XDG_CONFIG_HOME", home.path());
    environment.insert("XDG_DATA_HOME", home.path());
    QProcess editor;
    editor.setProcessEnvironment(environment);
    editor.setReadChannel(QProcess::StandardError);
    double peak = 0;
    const auto stop = [&] {
        QFile status(QString("/proc/%1/status").arg(editor.processId()));
        if (status.open(QIODevice::ReadOnly)) {
            peak =
                std::max(peak, QRegularExpression(R"(VmHWM:\s*(\d+))").match(status.readAll()).captured(1).toDouble());
        }
        editor.kill();
        editor.waitForFinished();
    };
    const QJsonObject seconds = measure(
        [&] {
            editor.start(QCoreApplication::applicationDirPath() + "/keyarc", {});
            for (QByteArray log; !log.contains("first frame"); log += editor.readAll()) {
                require(editor.waitForReadyRead(), "the editor drew nothing: " + log);
            }
        },
        5, 1, stop);
    stop();
    return {{"first_frame_s", seconds}, {"peak_mib", rounded(peak / 1024)}};
}

/// In the curve editor, on the deepest node, with its trail shown: from a mouse event to the new pose and trail.
double timeKeyMove(WindowDriver& driver)
{
    SceneEditor& editor = driver.editor();
    const NodeId tip = deepestNode(editor.document());
    editor.select({&tip, 1});
    editor.setFrame(100);
    driver.window().commands().run("view.trails");
    const Trails& trails = driver.window().viewports().trails();
    CurveView& view = driver.curves();
    view.frameKeys(true);
    const ChannelId id = view.shownChannels().front();
    const Vec2 zoomed(view.timeAxis().pixelOf(100), 0);
    view.zoom({20 / view.timeAxis().scale, 1}, zoomed);
    view.pan({view.extent().x() / 2 - zoomed.x(), 0});
    WindowDriver::settle();

    const Vec2 key(view.timeAxis().pixelOf(100), view.heightsOf(id)(100).back());
    WindowDriver::hold(view, {key, key + Vec2(0, 8)});
    require(countOf(editor.selection().keys) == 1, "the drag does not hold one key");
    driver.window().setUpdatesEnabled(false);
    const auto axes = [&] { return Mat4(editor.pose().of(tip).world.matrix()); };
    const double milliseconds = medianTime([&](int round) {
        const Mat4 before = axes();
        WindowDriver::moveTo(view, key + Vec2(0, 9 + round));
        require(axes() != before && trails.shown().size() == 1, "the key did not move the pose");
    });
    driver.window().setUpdatesEnabled(true);
    view.cancelDrag();
    driver.window().commands().run("view.trails");
    return rounded(milliseconds);
}

/// MiB that the heap grows by. Each step moves a key in time, which copies more than a change of value would.
double measureUndo(SceneEditor& editor, int steps)
{
    const auto inUse = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd) / (1 << 20); };
    const std::vector<ChannelId> channels = channelsOf(editor.clip(), {});
    const Document start = editor.document();
    const double before = inUse();
    for (int step = 0; step < steps; ++step) {
        editor.edit("Move keys", [&](EditorState& state, const EditContext&) {
            state.selection.keys = {{channels[step % channels.size()], {9.0 * step}}};
            retimeKeys(state.document, state.clip, state.selection.keys, {.shift = 0.25});
        });
        (void)editor.pose();
    }
    const double growth = inUse() - before;
    require(editor.history().count() == steps, "some steps changed nothing");
    editor.history().setIndex(0);
    require(editor.document() == start, "undoing every step did not restore the scene");
    return rounded(growth);
}

} // namespace

double medianTime(const std::function<void(int)>& step)
{
    std::vector<double> times;
    for (int round = 0; round < 41; ++round) {
        QElapsedTimer clock;
        clock.start();
        step(round);
        WindowDriver::settle();
        times.push_back(static_cast<double>(clock.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void runFor(int milliseconds)
{
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

void sizeView(WindowDriver& driver)
{
    runFor(100);
    driver.window().resize(driver.window().size() + QSize(1280, 720) - driver.view().size());
    runFor(200);
}

std::pair<double, int> playbackRate(WindowDriver& driver)
{
    int frames = 0;
    driver.window().commands().run("time.play");
    runFor(1000);
    const auto counting = QObject::connect(&driver.editor(), &SceneEditor::frameChanged, [&] { ++frames; });
    runFor(4000);
    QObject::disconnect(counting);
    const int rows = driver.view().rendered().draftHeight();
    driver.window().commands().run("time.play");
    return {frames / 4.0, rows};
}

NodeId deepestNode(const Document& document)
{
    const auto depthOf = [&](const Shared<Node>& node) { return excerpt(document, 0, {node->id}).nodes.size(); };
    return (*std::ranges::max_element(document.nodes, {}, depthOf))->id;
}

QJsonObject timeWindow(const QDir& folder)
{
    QJsonObject figures{{"launch", timeLaunch()}};
    for (const QString name : {"crowd", "character", "mocap"}) {
        WindowDriver driver;
        driver.openWindow();
        sizeView(driver);
        Document document = loadFile(folder.filePath(name + ".glb")).document;
        document.fps = 120; // Playback keeps to the clock, so the file's own rate would hide what the window can do.
        driver.editor().open(std::move(document));
        runFor(300);
        const auto [rate, rows] = playbackRate(driver);
        QJsonObject own{{"play_fps", rate}, {"drawn_rows", rows}, {"move_key_ms", timeKeyMove(driver)}};
        if (name == "mocap") {
            own["undo_1000_mib"] = measureUndo(driver.editor(), 1000);
        }
        figures[name] = own;
    }
    return figures;
}

} // namespace keyarc::bench
