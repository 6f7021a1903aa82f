// Times the real window on each file given, with every panel open. docs/performance.md explains the figures.
#include "core/edit/deform/Lattices.h"
#include "core/eval/Links.h"
#include "core/eval/surface/PosedGrid.h"
#include "core/io/Files.h"
#include "tests/bench/Timing.h"
#include "tests/bench/WindowTiming.h"
#include "widgets/keys/dope/DopeView.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QEventLoop>
#include <QFileInfo>
#include <QJsonDocument>
#include <QTimer>
#include <ctime>
#include <iostream>

using namespace keyarc;
using namespace keyarc::bench;
using namespace keyarc::test;

namespace {

void report(const QString& name, double figure, const QString& unit)
{
    std::cout << QString("  %1 %2 %3\n").arg(name, -44).arg(figure, 8, 'f', 2).arg(unit).toStdString() << std::flush;
}

void timeRate(WindowDriver& driver, const QString& name)
{
    const auto [rate, rows] = playbackRate(driver);
    report(name, rate, QString("fps, drawn %1 pixels high").arg(rows));
}

/// The longest that an event waits, from the end of a draft to the finished picture.
void timeRefinement(WindowDriver& driver)
{
    driver.editor().setFrame(driver.editor().clip().start + 5);
    WindowDriver::settle();
    QElapsedTimer whole;
    QElapsedTimer sinceTick;
    qint64 longest = 0;
    QEventLoop loop;
    QTimer ticker;
    ticker.setTimerType(Qt::PreciseTimer);
    QObject::connect(&ticker, &QTimer::timeout, [&] {
        longest = std::max(longest, sinceTick.restart());
        driver.view().rendered().isFinished() ? loop.quit() : void();
    });
    whole.start();
    sinceTick.start();
    ticker.start(1);
    loop.exec();
    report("  refining takes", static_cast<double>(whole.elapsed()) / 1000, "s");
    report("  and holds input up by at most", static_cast<double>(longest), "ms");
}

void timeBlur(WindowDriver& driver)
{
    for (const QString& method : blurMethodNames.mid(1)) {
        driver.window().commands().run("blur." + method);
        sizeView(driver);
        timeRate(driver, "playback with draft blur, " + method);
        timeRefinement(driver);
    }
    driver.window().commands().run("view.blur");
    sizeView(driver);
}

void timePlayback(WindowDriver& driver)
{
    SceneEditor& editor = driver.editor();
    report("next frame", medianTime([&](int round) { editor.setFrame(editor.clip().start + round + 1); }), "ms");
    timeRate(driver, QString("playback at %1 fps").arg(editor.document().fps));
    driver.window().commands().run("view.ghosts");
    timeRate(driver, "playback with six ghosts");
    timeRefinement(driver);
    driver.window().commands().run("view.ghosts");
    (void)driver.refinedView();

    runFor(500);
    const std::clock_t before = std::clock();
    runFor(2000);
    report("processor time when idle", 1000.0 * static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC / 2,
           "ms a second");
}

/// From each move of the mouse to the end of the repaints that it causes.
void timeDrag(WindowDriver& driver, const QString& name, const Vec2& from)
{
    const Document before = driver.document();
    WindowDriver::hold(driver.view(), {from, from + Vec2(8, -8)});
    double worst = 0;
    const double median = medianTime([&](int round) {
        worst = std::max(worst, secondsFor([&] {
                             WindowDriver::moveTo(driver.view(), from + Vec2(9 + round, -8));
                             WindowDriver::settle();
                         }));
    });
    require(driver.document() != before, "the drag changed nothing");
    report(name, median,
           QString("ms, at worst %1; drawn %2 pixels high")
               .arg(1000 * worst, 0, 'f', 0)
               .arg(driver.view().rendered().draftHeight()));
    driver.view().cancelDrag();
}

/// Drags the IK target of a foot, without ghosts and with six, and then its ghost.
void timeDrags(WindowDriver& driver)
{
    SceneEditor& editor = driver.editor();
    const std::vector<Limb> limbs = limbsOf(editor.document(), editor.clip());
    const auto leg = std::ranges::min_element(
        limbs, {}, [&](const Limb& limb) { return editor.pose().of(limb.target).origin().y(); });
    if (leg == limbs.end()) {
        return;
    }
    Commands& commands = driver.window().commands();
    const NodeId control = leg->target;
    // Late in the clip, where springs have the most to simulate, and where no plant holds the foot.
    editor.setFrame(std::round(std::lerp(editor.clip().start, editor.clip().end, 0.8)));
    const auto isPlanted = [&](double frame) {
        return editor.evaluator().evaluate(frame).of(control).rigged().planted > 0;
    };
    while (isPlanted(editor.frame()) || isPlanted(editor.frame() - 4)) {
        editor.setFrame(editor.frame() + 1);
    }
    editor.select({&control, 1});
    commands.run("tool.move");
    for (const bool ghosts : {false, true}) {
        ghosts ? commands.run("view.ghosts") : void();
        (void)driver.refinedView();
        timeDrag(driver, ghosts ? "  with six ghosts" : "drag a control",
                 driver.pixelOf(editor.pose().of(control).origin()));
    }
    (void)driver.refinedView();
    const Vec2 ghost = driver.pixelOf(editor.evaluator().evaluate(editor.frame() - 4).of(control).origin());
    editor.select({});
    (void)driver.refinedView();
    report("move the mouse over ghosts", medianTime([&](int round) {
               const QPointF at = driver.view().mapTo(&driver.window(), toPoint(ghost + Vec2(round, -round)));
               QTest::mouseMove(driver.window().windowHandle(), at.toPoint());
               WindowDriver::settle();
           }),
           "ms");
    timeDrag(driver, "drag its ghost", ghost);
    commands.run("view.ghosts");
}

/// With every node selected and every key in view. The viewport is not drawn.
void timeKeys(WindowDriver& driver, KeyView& view, const QString& name)
{
    SceneEditor& editor = driver.editor();
    view.frameKeys(true);
    const Vec2 middle = view.extent() / 2;
    const auto sign = [](int round) { return round % 2 == 0 ? 1 : -1; };
    report(name + ": pan", medianTime([&](int round) { view.pan({7 * sign(round), 0}); }), "ms");
    report(name + ": zoom", medianTime([&](int round) { WindowDriver::wheel(view, middle, -sign(round)); }), "ms");
    report(name + ": move the playhead",
           medianTime([&](int round) { editor.setFrame(editor.clip().start + 7 * round); }), "ms");

    // Zooming in passes from columns of keys to single ones, and each way of drawing has its own worst case.
    view.frameKeys(true);
    double slowest = 0;
    for (int level = 0; level < 12; ++level) {
        view.zoom({2, 1}, middle);
        slowest = std::max(slowest, medianTime([&](int round) { view.pan({7 * sign(round), 0}); }));
    }
    report(name + ": pan, at the slowest zoom", slowest, "ms");

    view.frameKeys(true);
    WindowDriver::settle();
    const ChannelId id = view.shownChannels().front();
    const KeyList& keys = editor.clip().channels.at(id).curve.keys;
    const double frame = keys.frame(keys.size() / 2);
    const Vec2 key(view.timeAxis().pixelOf(frame), view.heightsOf(id)(frame).back());
    WindowDriver::hold(view, {key, key + Vec2(8, 8)});
    report(QString("%1: drag %2 keys").arg(name).arg(countOf(editor.selection().keys)),
           medianTime([&](int round) { WindowDriver::moveTo(view, key + Vec2(9 + round, 8)); }), "ms");
    view.cancelDrag();
    editor.selectKeys({});
}

/// From a mouse event to the edited document, the new pose and the new trail. Nothing is drawn.
void timeTrail(WindowDriver& driver)
{
    SceneEditor& editor = driver.editor();
    const Trails& trails = driver.window().viewports().trails();
    const NodeId tip = deepestNode(editor.document());
    editor.setFrame(editor.clip().start);
    editor.select({&tip, 1});
    driver.window().commands().run("tool.select");
    driver.window().commands().run("view.trails");
    const std::vector<Trail::Mark> dots = trails.shown().at(0).trail.dots;
    driver.view().navigate([&](Navigator& view) {
        Box3 box;
        std::ranges::for_each(dots, [&](const Trail::Mark& dot) { box.extend(dot.point); });
        view.frame(box, driver.view().extent());
    });
    const Vec2 dot = driver.pixelOf(dots[dots.size() / 2 + 3].point);
    const Trails::Hit held = trails.hitAt(driver.view().camera(), dot, noNode).value_or(Trails::Hit{tip, {}});
    WindowDriver::hold(driver.view(), {dot, dot + Vec2(8, 8)});
    driver.window().setUpdatesEnabled(false);
    report(QString("drag a trail of %1 dots").arg(dots.size()), medianTime([&](int round) {
               WindowDriver::moveTo(driver.view(), dot + Vec2(9 + round, 8));
               (void)editor.pose();
               (void)trails.shown();
           }),
           "ms");
    const Vec2 end = dot + Vec2(50, 8);
    WindowDriver::moveTo(driver.view(), end);
    report("  which ends off the cursor by", (trails.pixelOf(held, driver.view().camera()).value_or(dot) - end).norm(),
           "pixels");
    driver.window().setUpdatesEnabled(true);
    driver.view().cancelDrag();
    driver.window().commands().run("view.trails");
    editor.selectKeys({});
}

/// A 4×4×4 lattice round the largest mesh, with every point off its rest.
void timeLattice(WindowDriver& driver)
{
    SceneEditor& editor = driver.editor();
    const auto sizeOf = [](const Shared<Node>& node) {
        return node->geometry() ? node->geometry()->positions.cols() : 0;
    };
    const Shared<Node> largest = std::ranges::max(editor.document().nodes, {}, sizeOf);
    if (sizeOf(largest) == 0) {
        return;
    }
    const Surface bare = surfaceOf(editor.pose(), editor.pose().of(largest->id));
    editor.edit("Add lattice", [&](EditorState& state, const EditContext&) {
        state.selection = {{addLattice(state.document, editor.pose(), {&largest->id, 1})}};
        PropertyValues& values = state.document.editNode(state.selection.active()).values;
        layOut(NodeType::Lattice, {{4, 4, 4}}, values);
        Random random;
        for (int point = 0; point < values.pointCount(); ++point) {
            values.setVector(Property::Offsets, point, random.vector(0.05));
        }
    });
    WindowDriver::settle();
    const NodePose lattice = editor.pose().of(editor.selection().active());
    report(QString("lattice on %1 vertices, with normals").arg(sizeOf(largest)), medianTime([&](int) {
               (void)caged(bare.positions(), bare.normals(), cageOf(lattice),
                           boxToWorld(lattice).inverse() * bare.toWorld);
           }),
           "ms");
    driver.window().commands().run("view.frameSelected");
    const Vec2 corner = driver.pixelOf(controlPoints(lattice).col(63));
    WindowDriver::hold(driver.view(), {corner, corner + Vec2(8, 8)});
    report(QString("  drag %1 of its points, and redraw").arg(editor.selection().points.size()),
           medianTime([&](int round) { WindowDriver::moveTo(driver.view(), corner + Vec2(9 + round, 8)); }), "ms");
    driver.view().cancelDrag();
    editor.history().undo();
}

void timeKeyEditors(WindowDriver& driver)
{
    Commands& commands = driver.window().commands();
    commands.run("select.all");
    driver.view().setUpdatesEnabled(false);
    timeKeys(driver, driver.curves(), "curves");
    commands.run("window.switch");
    timeKeys(driver, driver.find<DopeView>(), "dope sheet");
}

/// Rounded rectangles, ellipses, stars and outlines of 40 to 80 pixels, which all move, turn and scale. Half have a
/// stroke, which a keyed trim draws on; a quarter have a gradient, a fifth are translucent, and the outlines morph.
Document swarmOfShapes(int count)
{
    Random random;
    QByteArrayList nodes{R"({"id": "eye", "type": "camera", "position": [0, 0, 1000], "projection": "orthographic",
        "height": 720, "far": 2000})"};
    QByteArrayList channels;
    for (int index = 0; index < count; ++index) {
        const auto keyed = [&](const char* property, double low, double high) {
            QByteArrayList keys;
            for (int frame = 0; frame <= 600; frame += 150) {
                keys << QString(R"({"frame": %1, "value": %2})").arg(frame).arg(random.between(low, high)).toUtf8();
            }
            channels << QString(R"({"node": "s%1", "property": "%2", "keys": [%3]})")
                            .arg(QString::number(index), property, keys.join(','))
                            .toUtf8();
        };
        const QStringList types{
            R"("rectangle", "cornerRadius": 8)", R"("ellipse")", R"("star")",
            R"("outline", "closed": true, "points": [[-30, -25, 0], [30, -20, 0], [20, 30, 0], [-25, 25, 0]])"};
        const QString gradient = R"(, "fill": {"gradient": "linear", "start": [-30, 0, 0], "end": [30, 0, 0],
            "stops": [0, 1], "stopColors": [[1, 0.5, 0], [0, 0.3, 1]]})";
        nodes << QString(R"({"id": "s%1", "type": %2, "size": [%3, %3, 1], "color": [%4, 0.5, 0.6], "opacity": %5,
            "stroke": {"width": %6}%7})")
                     .arg(QString::number(index), types[index % 4])
                     .arg(random.between(40, 80))
                     .arg(random.between(0, 1))
                     .arg(index % 5 == 0 ? 0.6 : 1)
                     .arg(index % 8 < 4 ? 3 : 0)
                     .arg(index % 16 < 4 ? gradient : QString())
                     .toUtf8();
        keyed("position.x", -600, 600);
        keyed("position.y", -320, 320);
        keyed("rotation.z", -180, 180);
        keyed("scale.x", 0.7, 1.3);
        index % 8 < 4 ? keyed("trim.end", 0.3, 1) : void();
        index % 4 == 3 ? keyed("points[0].x", -45, -15) : void();
    }
    // Playback keeps to the clock, so a usual rate would hide what the window can do.
    return sceneOf(R"("version": 2, "fps": 120, "space": "2d", "unit": 0.01, "nodes": [)" + nodes.join(',')
                   + R"(], "clips": [{"start": 0, "end": 600, "channels": [)" + channels.join(',') + "]}]");
}

} // namespace

int main(int argc, char** argv)
try {
    Renderer::prepareProcess();
    QApplication application(argc, argv);
    prepareApplication(application);
    if (QApplication::arguments().value(1) == "--workloads") {
        std::cout << QJsonDocument(timeWindow(QApplication::arguments().value(2))).toJson().toStdString();
        return 0;
    }
    if (QApplication::arguments().value(1) == "--shapes") {
        WindowDriver driver;
        driver.openWindow();
        sizeView(driver);
        driver.editor().open(swarmOfShapes(500));
        driver.window().commands().run("view.camera");
        runFor(300);
        timePlayback(driver);
        return 0;
    }
    const bool posing = QApplication::arguments().value(1) == "--posing";
    for (const QString& path : QApplication::arguments().mid(posing ? 2 : 1)) {
        (void)loadFile(path); // The window would wait for someone to close its error.
        WindowDriver driver;
        driver.openWindow();
        posing ? driver.window().commands().run("workspace.pose") : void();
        sizeView(driver);
        driver.window().openFile(path);
        runFor(300);
        std::cout << QFileInfo(path).fileName().toStdString() << ", viewport " << driver.view().width() << "x"
                  << driver.view().height() << '\n';
        if (posing) {
            driver.editor().pose().camera() ? driver.window().commands().run("view.camera") : void();
            timeRefinement(driver);
            timeDrags(driver);
            timePlayback(driver);
            continue;
        }
        timePlayback(driver);
        timeBlur(driver);
        timeLattice(driver);
        timeTrail(driver);
        timeKeyEditors(driver);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
