#include "core/eval/routes/PathShape.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/NumberField.h"
#include "widgets/keys/curves/ChannelTree.h"
#include "widgets/panels/Inspector.h"

#include <QByteArrayList>
#include <QScrollBar>
#include <numbers>

using namespace keyarc;
using namespace keyarc::test;

namespace {

QByteArray channel(const QString& node, const QString& property, double first, double middle, double last)
{
    return QString(
               R"({"node": "%1", "property": "%2", "keys": [{"frame": 0, "value": %3}, {"frame": 12, "value": %4, "tangent": "catmull-rom"}, {"frame": 24, "value": %5}]})")
        .arg(node, property)
        .arg(first)
        .arg(middle)
        .arg(last)
        .toUtf8();
}

/// A ball on a moving cart, an arm, a retimed node with a load, and a car on a path, under a moving camera.
const QByteArray stage =
    R"("nodes": [{"id": "cart", "rotation": [0, 0, 10]}, {"id": "ball", "type": "sphere", "parent": "cart"},
    {"id": "shoulder", "type": "joint"}, {"id": "elbow", "type": "joint", "parent": "shoulder", "position": [3, 0, 0]},
    {"id": "tip", "type": "joint", "parent": "elbow", "position": [3, 0, 0]}, {"id": "even"}, {"id": "load", "parent": "even", "position": [0, 1, 0]},
    {"id": "eye", "type": "camera", "position": [0, 2, 12]},
    {"id": "road", "type": "path", "points": [[0, 0, 0], [4, 3, 0], [8, 1, 0]]}, {"id": "car", "route": {"path": "road"}}],
    "clips": [{"start": 0, "end": 24, "channels": [)"
    + QByteArrayList{channel("cart", "position.x", 0, 0.5, 1),
                     channel("eye", "position.x", 0, 0.4, 1),
                     channel("ball", "position.x", 0, 3, 7),
                     channel("ball", "position.y", 0, 3, 0),
                     channel("shoulder", "rotation.z", -30, 10, 70),
                     channel("elbow", "rotation.z", 40, 60, 90),
                     channel("even", "position.x", 0, 2, 8),
                     channel("even", "position.y", 0, 3, 1),
                     channel("even", "route.progress", 0, 0.5, 1),
                     R"({"node": "car", "property": "route.progress", "keys": [{"frame": 0, "value": 0}, {"frame": 24, "value": 1}]})"}
          .join(',')
    + "]}]";

} // namespace

class TrailTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] Vec2 at(const QString& name, const TrailGrip& grip) const
    {
        return window()
            .viewports()
            .trails()
            .pixelOf({idOf(document(), name), grip}, view().camera())
            .value_or(Vec2::Constant(-1e6));
    }

    [[nodiscard]] qsizetype poseKeys() const
    {
        KeySelection keys = allKeys(document());
        keys.removeIf([](KeySelection::iterator entry) { return entry.key().address.property == Property::Progress; });
        return countOf(keys);
    }

    void show(const QString& name, const QString& space)
    {
        openScene(stage);
        select({name});
        editor().setFrame(3);
        press(Qt::Key_Q);
        choose("trails." + space);
        view().navigate([&](Navigator& navigator) {
            navigator.lookAlong(15, -10);
            navigator.setOrthographic(false);
            navigator.frame({Vec3(-1, -1, -1), Vec3(9, 6, 1)}, view().extent());
        });
    }

private slots:
    void aKeyWinsOverTheHandleThatItHides()
    {
        // It is all but at rest on frame 24, so that handle is under a pixel long.
        openScene(R"("space": "2d", "nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 24, "channels": [)"
                  + channel("n", "position.x", -4, 1, 1.02) + ',' + channel("n", "position.y", 0, 0, 0) + "]}]");
        editor().edit("Shorten", [](EditorState& state, const EditContext&) {
            Key last{24, scalarValue(3), {.tangent = Tangent::Free}};
            last.shape.in = {-4, scalarValue(-0.01)};
            last.shape.out = {4, scalarValue(0.01)};
            replaceKeys(state.document, 0, xChannel, state.document.clips[0]->channel(xChannel)->curve.keys.with(last));
        });
        select({"n"});
        clickButton("view.trails");
        editor().selectKeys({{xChannel, {24}}});
        const Vec2 press = pixelOf({3, 0, 0}) - Vec2(3, 0);
        drag(view(), {press, press + Vec2(10, 0), press + pixelOf({4, 0, 0}) - pixelOf({3, 0, 0})});
        COMPARE_NEAR(xAt(document(), 24), 4, 0.15);
    }

    void anArrowsHeadWinsOverAKeyOnAnotherFrame()
    {
        openScene(R"("space": "2d", "nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 24, "channels": [)"
                  + channel("n", "position.x", 0, 1, 5) + "]}]");
        select({"n"});
        clickButton("key.auto");
        const std::vector<GizmoHandle> handles = view().gizmo().value_or(Gizmo()).handles();
        QVERIFY(!handles.empty());
        const Vec2 head =
            std::ranges::find(handles, AxisLock{AxisLock::Axis, 0}, &GizmoHandle::constraint)->points.back();
        const Vec2 unit = pixelOf({1, 0, 0}) - pixelOf({0, 0, 0});
        const double under = (head - pixelOf({0, 0, 0})).x() / unit.x();
        typeInto("Frame", "12");
        typeInto("Position X", QString::number(under, 'g', 17));
        typeInto("Frame", "0");
        clickButton("view.trails");
        drag(view(), {head, head + Vec2(10, 0), head + unit});
        COMPARE_NEAR(xAt(document(), 0), 1, 0.05);
        COMPARE_NEAR(xAt(document(), 12), under, 1e-9);
    }

    void aDraggedGripEndsUnderTheCursor_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("space");
        QTest::addColumn<QString>("what");
        for (const char* space : {"world", "parent", "camera"}) {
            for (const char* name : {"ball", "tip", "even", "load", "car"}) {
                for (const QString what : {"key", "handle", "dot"}) {
                    // What is carried stands still in its parent's space, and a path has handles of its own.
                    const bool carried = name == QString("tip") || name == QString("load");
                    if ((!carried || space != QString("parent")) && (name != QString("car") || what == "dot")) {
                        QTest::addRow("%s %s %s", space, name, qPrintable(what)) << name << space << what;
                    }
                }
            }
        }
    }

    void aDraggedGripEndsUnderTheCursor()
    {
        QFETCH(QString, name);
        QFETCH(QString, space);
        QFETCH(QString, what);
        show(name, space);
        const auto keyFrame = [&] {
            return editor().clip().shownFrame({idOf(document(), name == "load" ? "even" : name)}, 12);
        };
        const auto grip = [&] {
            return what == "dot" ? TrailGrip{18}
                                 : TrailGrip{keyFrame(), true, what == "key" ? std::nullopt : std::optional(Side::Out)};
        };
        if (what == "handle") {
            click(view(), at(name, {keyFrame(), true}));
            QCOMPARE(editor().frame(), keyFrame());
        }
        const Document before = document();
        const qsizetype keys = poseKeys();
        const Vec2 target = at(name, grip()) + Vec2(-7, 11);
        hold(view(), {at(name, grip()), target});
        const Pose live = editor().pose();
        release(view(), target);
        COMPARE_NEAR(at(name, grip()), target, 0.5);
        COMPARE_NEAR(live.of(idOf(document(), name)).world.matrix(),
                     worldOf(document(), name, editor().frame()).matrix(), 1e-9);
        QCOMPARE(poseKeys(), keys);
        QVERIFY(!curves().plots().empty());
        press(QKeySequence::Undo);
        QVERIFY(document() == before);
    }

    void aSlidDotKeepsTheArc_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("space");
        for (const char* space : {"world", "parent", "camera"}) {
            for (const char* name : {"ball", "tip", "even", "car"}) {
                if (name != QString("tip") || space != QString("parent")) {
                    QTest::addRow("%s %s", space, name) << name << space;
                }
            }
        }
    }

    void aSlidDotKeepsTheArc()
    {
        QFETCH(QString, name);
        QFETCH(QString, space);
        show(name, space);
        const Document before = document();
        const qsizetype keys = poseKeys();
        // Where the dot of frame 17 would be, had the node got as far as it now does by frame 18.5.
        const NodeId id = idOf(before, name);
        const auto inParent = [&](const Document& scene, double frame) {
            const Affine world = worldOf(scene, name, frame);
            return Vec3(name == "ball" ? worldOf(scene, "cart", frame).inverse() * world.translation()
                                       : world.translation());
        };
        const Vec3 place = inParent(before, 18.5);
        const Pose then = Evaluator(before, 0).evaluate(17);
        const auto kind = static_cast<TrailSpace>(QStringList{"world", "parent", "camera"}.indexOf(space));
        const Vec3 world = name == "ball" ? worldOf(before, "cart", 17) * place : place;
        const Vec2 target =
            pixelOf(trailToWorld(editor().pose(), id, kind) * trailToWorld(then, id, kind).inverse() * world);

        drag(view(), {at(name, {17}), target}, Qt::ControlModifier);
        COMPARE_NEAR(at(name, {17, name == "car"}), target, 0.5);
        COMPARE_NEAR(inParent(document(), 17), place, 0.01);
        QCOMPARE(poseKeys(), keys);
        press(QKeySequence::Undo);
        QVERIFY(document() == before);
    }

    void deleteTakesAClickedKeyAndLeavesTheNode()
    {
        show("ball", "world");
        click(view(), at("ball", {12, true}));
        press(Qt::Key_Delete);
        QCOMPARE(curveOf("ball", Property::Position, 1).keys.frames(), (std::vector<double>{0, 24}));
        click(view(), at("ball", {24, true}));
        click(view(), at("ball", {24, true}) + Vec2(12, 12));
        QVERIFY(editor().selection().keys.isEmpty());
    }

    void aSoloKeepsTheCurveEditorOffAClickedKeysOtherCurves()
    {
        show("ball", "world");
        const LineId y{{{idOf(document(), "ball"), Property::Position, 1}}};
        clickItem(find<ChannelTree>(), find<ChannelTree>().rowOf(y), ChannelTree::SoloColumn);
        const KeyList across = curveOf("ball", Property::Position, 0).keys;
        click(view(), at("ball", {24, true}));
        clickButton("keys.delete");
        QCOMPARE(curveOf("ball", Property::Position, 1).keys.frames(), (std::vector<double>{0, 12}));
        QVERIFY(curveOf("ball", Property::Position, 0).keys == across);
        press(QKeySequence::Undo);
        click(view(), at("ball", {24, true}));
        press(Qt::Key_Delete); // In the viewport, it is the trail's whole key that goes.
        QCOMPARE(curveOf("ball", Property::Position, 0).keys.size(), across.size() - 1);
    }

    void controlBreaksAHandle()
    {
        show("ball", "world");
        click(view(), at("ball", {12, true}));
        const Vec2 other = at("ball", {12, true, Side::In});
        const Vec2 target = at("ball", {12, true, Side::Out}) + Vec2(0, -30);
        drag(view(), {at("ball", {12, true, Side::Out}), target}, Qt::ControlModifier);
        COMPARE_NEAR(at("ball", {12, true, Side::Out}), target, 0.5);
        COMPARE_NEAR(at("ball", {12, true, Side::In}), other, 0.05);
    }

    void theEndOfAPathsTrailMovesItsPoint()
    {
        show("car", "world");
        choose("route.constantSpeed");
        const Vec2 target = at("car", {24, true}) + Vec2(-20, -30);
        drag(view(), {at("car", {24, true}), target});
        COMPARE_NEAR(at("car", {24, true}), target, 0.5);
        COMPARE_NEAR(pixelOf(pathPoints(posed("road").values).back().place), target, 0.5);
    }

    void aLongPullOnAPathMakesACornerAndNoLoop()
    {
        show("car", "world");
        choose("route.constantSpeed");
        const PathPoint before = pathPoints(posed("road").values)[1];
        drag(view(), {at("car", {8}), at("car", {8}) + Vec2(30, 70)});
        const PathPoint after = pathPoints(posed("road").values)[1];
        QCOMPARE(after.kind, PointKind::Broken);
        COMPARE_NEAR(after.out.normalized().dot(before.out.normalized()), std::sqrt(0.5), 1e-6);
    }

    void theViewNamesTheSpaceAndSaysWhenNothingMovesInIt()
    {
        show("tip", "parent");
        VERIFY_CONTAINS(window().viewports().trails().caption(), "does not move");
        choose("trails.camera");
        QCOMPARE(window().viewports().trails().caption(), "Trails in camera space");
    }

    void aKeyAmongDenseOnesTakesItsNeighboursAndKeepsALoopClosed()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 24}])");
        for (int frame = 0; frame <= 24; ++frame) {
            const double angle = frame * std::numbers::pi / 12;
            setKey(scene, {.frame = double(frame)}, {1, Property::Position, 0}, scalarValue(3 * std::cos(angle)));
            setKey(scene, {.frame = double(frame)}, {1, Property::Position, 1}, scalarValue(3 * std::sin(angle)));
        }
        editor().open(scene);
        select({"n"});
        press(Qt::Key_Q);
        choose("view.trails");
        view().navigate(
            [&](Navigator& navigator) { navigator.frame({Vec3(-4, -4, -1), Vec3(4, 4, 1)}, view().extent()); });
        const auto moved = [&](double frame) {
            return (worldOf(document(), "n", frame).translation() - worldOf(scene, "n", frame).translation()).norm();
        };
        drag(view(), {at("n", {2, true}), at("n", {2, true}) + Vec2(30, 0)});
        // Six frames each way at 24 fps, so a raised cosine is at a half after three.
        COMPARE_NEAR(moved(5), moved(2) / 2, 1e-6);
        COMPARE_NEAR(moved(23), moved(2) / 2, 1e-6);
        COMPARE_NEAR(moved(0), moved(24), 1e-9);
        COMPARE_NEAR(moved(8), 0.0, 1e-9);
        press(QKeySequence::Undo);
        choose("trails.soft");
        drag(view(), {at("n", {2, true}), at("n", {2, true}) + Vec2(30, 0)});
        QVERIFY(moved(2) > 0.1 && moved(3) == 0);
    }

    void aScrubOutlivesTheRowsThatItBrings()
    {
        show("car", "world");
        choose("route.face");
        auto& scroll = *find<Inspector>().verticalScrollBar();
        auto& bank = find<NumberField>("Bank");
        scroll.setValue(40);
        const int steps = undoSteps();
        drag(bank, {{10, 8}, {20, 8}, {60, 8}});
        QVERIFY(!editor().inGesture());
        QCOMPARE(undoSteps(), steps + 1);
        COMPARE_NEAR(posed("car").values.number(Property::Bank), 0.5, 1e-9);
        QCOMPARE(find<NumberField>("Bank limit").value(), 180.0);
        QCOMPARE(scroll.value(), 40);
    }

    void aTravellingCycleIsTracedInPlace()
    {
        openScene(R"("nodes": [{"id": "body"}, {"id": "hand", "parent": "body"}], "clips": [{"start": 0, "end": 24,
            "cycle": {"root": "body", "stride": [4, 0, 0]}, "channels": [)"
                  + channel("body", "position.x", 0, 2, 4) + ',' + channel("hand", "position.y", 0, 1, 0) + "]}]");
        select({"hand"});
        editor().setFrame(6);
        choose("trails.place");
        // All of it stands where the body is now, a quarter of the stride along.
        COMPARE_NEAR(at("hand", {12, true}), pixelOf({1, 1, 0}), 1e-6);
        COMPARE_NEAR(at("hand", {24, true}), pixelOf({1, 0, 0}), 1e-6);
    }

    void aNearMissOfAKeyTakesItAndNotADot()
    {
        show("ball", "world");
        view().navigate(
            [&](Navigator& navigator) { navigator.frame({Vec3::Constant(-12), Vec3::Constant(12)}, view().extent()); });
        const Vec2 apex = at("ball", {12, true});
        const Vec2 beside = at("ball", {13});
        QVERIFY((beside - apex).norm() > 3 && (beside - apex).norm() < 8);
        click(view(), beside);
        QCOMPARE(editor().frame(), 12.0);
    }

    void keysOnEveryFrameAreDotsAndCanStillBeDragged()
    {
        const auto keyedPixels = [this] {
            const QImage image = refinedView();
            return std::ranges::count(
                std::span(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / 4),
                colors::keyed.rgb());
        };
        show("ball", "world");
        const auto threeDiamonds = keyedPixels();
        QVERIFY(editor().perform("curves.bake"));
        QCOMPARE(curveOf("ball", Property::Position, 0).keys.size(), 25);
        QVERIFY(threeDiamonds > 60 && keyedPixels() < 3 * threeDiamonds);
        const Vec2 goal = at("ball", {9, true}) + Vec2(0, 30);
        drag(view(), {at("ball", {9, true}), goal});
        COMPARE_NEAR(at("ball", {9, true}), goal, 0.5);
    }

    void aTipOutOfReachSaysSoAndEscapeRestores()
    {
        show("tip", "world");
        const Document before = document();
        hold(view(), {at("tip", {18}), pixelOf({9, 5, 0})});
        VERIFY_CONTAINS(hint(), "Set a key on this frame");
        press(Qt::Key_Escape);
        QVERIFY(document() == before);
    }

    void aClickGoesToTheFrameAndAnyPointCanBeTraced()
    {
        show("ball", "world");
        click(view(), at("ball", {20}));
        QCOMPARE(editor().frame(), 20.0);
        const Vec2 rim = at("ball", {20}) + Vec2(8, -6);
        choose("trails.pickPoint");
        moveTo(view(), rim);
        click(view(), rim);
        COMPARE_NEAR(at("ball", {20}), rim, 0.01);
        COMPARE_NEAR(posed("ball").values.vector(Property::TrailPoint).norm(), 0.5, 0.01);
    }

    void aTrailFollowsEveryEditOfALongCurve()
    {
        Document scene = sceneWith(Random().curve(CurveKind::Scalar, 20));
        editor().open(scene);
        select({"n"});
        choose("view.trails");
        for (const double frame : framesOf(scene)) {
            editor().edit("Key", [&](EditorState& state, const EditContext&) {
                setKey(state.document, {.frame = frame}, xChannel.address, scalarValue(frame));
            });
            const Evaluator evaluator(document(), 0);
            for (const auto& [grip, point] : window().viewports().trails().shown().at(0).trail.dots) {
                COMPARE_NEAR(point, evaluator.evaluate(grip.frame).nodes[0].origin(), 1e-12);
            }
        }
    }
};

KEYARC_TEST(TrailTest)
#include "TrailTest.moc"
