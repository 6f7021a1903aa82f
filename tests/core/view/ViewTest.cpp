#include "core/view/Navigation.h"
#include "core/view/Tags.h"
#include "core/view/picking/Gizmo.h"
#include "core/view/picking/Picking.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

const Vec2 size(800, 600);

} // namespace

class ViewTest : public QObject {
    Q_OBJECT

private slots:
    void raysPixelsAndClipSpaceAgree()
    {
        Random random;
        for (int trial = 0; trial < 40; ++trial) {
            Camera camera =
                Viewpoint{random.vector(5), random.between(-180, 180), random.between(-90, 90), 10, trial % 2 == 0}
                    .camera(size);
            camera.shift = random.vector(50).head<2>();
            const Vec2 pixel(random.between(0, 800), random.between(0, 600));
            const Vec3 point = camera.rayThrough(pixel).at(7);
            COMPARE_NEAR(camera.project(point).value_or(Vec2::Zero()), pixel, 1e-8);
            const Vec3 clip = (camera.worldToClip() * point.homogeneous()).hnormalized();
            COMPARE_NEAR(Vec2((1 + clip.x()) * 400, (1 - clip.y()) * 300), pixel, 1e-8);
        }
    }

    void zoomingKeepsWhatIsUnderTheCursor()
    {
        Viewpoint view = Viewpoint::flat();
        const Vec2 pixel = view.camera(size).project({2, 1, 0}).value_or(size);
        QVERIFY(pixel.x() > 400 && pixel.y() < 300);
        view.zoom(3, pixel, size);
        COMPARE_NEAR(view.camera(size).project({2, 1, 0}).value_or(size), pixel, 1e-9);
    }

    void framingShowsTheWholeBox()
    {
        Random random;
        for (int trial = 0; trial < 40; ++trial) {
            Viewpoint view{{0, 0, 0}, random.between(-180, 180), random.between(-90, 90), 1, trial % 2 == 0};
            const Box3 box = Box3(random.vector(500)).extend(random.vector(500));
            view.frame(box, size);
            for (int corner = 0; corner < 8; ++corner) {
                QVERIFY(Box2(Vec2::Zero(), size)
                            .contains(view.camera(size)
                                          .project(box.corner(static_cast<Box3::CornerType>(corner)))
                                          .value_or(-size)));
            }
        }
    }

    void pickingFollowsStackingAndPassesOverLocks()
    {
        const Pose pose =
            Evaluator(
                sceneOf(R"("nodes": [{"id": "top", "type": "rectangle", "order": 2}, {"id": "low", "type": "ellipse"},
            {"id": "lock", "type": "rectangle", "order": 5, "locked": true}, {"id": "hid", "type": "cube", "hidden": true},
            {"id": "behind", "type": "sphere", "position": [0, 0, -3]}])"),
                0)
                .evaluate(0);
        const Camera camera = Viewpoint::flat().camera(size);
        QCOMPARE(nodesAt(pose, camera, size / 2), std::vector({1, 2, 5}));
        const Vec2 corner = camera.project({0.48, 0.48, 0}).value_or(size);
        QCOMPARE(nodesAt(pose, camera, corner), std::vector({1}));
        QCOMPARE(nodesIn(pose, camera, Box2(corner, corner + Vec2(50, 1))), std::vector({1}));
    }

    void aStrokeIsPickedAtItsOwnDepth_data()
    {
        QTest::addColumn<double>("tilt");
        QTest::addColumn<double>("beside"); // Pixels.
        for (const double tilt : {89.9, 89.999, 90.0}) {
            // On one side the ray meets the ring's plane behind the camera, and on the other far beyond the ring.
            for (const double beside : {-2, 2}) {
                QTest::addRow("tilted %g, %g pixels off", tilt, beside) << tilt << beside;
            }
        }
    }

    void aStrokeIsPickedAtItsOwnDepth()
    {
        QFETCH(double, tilt);
        QFETCH(double, beside);
        const Document scene =
            sceneOf(R"("version": 2, "nodes": [{"id": "front", "type": "rectangle", "position": [0, 0, 2]},
            {"id": "ring", "type": "ellipse", "rotation": [)"
                    + QByteArray::number(tilt) + R"(, 0, 0], "filled": false,
            "stroke": {"width": 0.1}}, {"id": "back", "type": "rectangle", "position": [0, 0, -2]}])");
        const Pose pose = Evaluator(scene, 0).evaluate(0);
        QCOMPARE(nodesAt(pose, Viewpoint::flat().camera(size), size / 2 + Vec2(0, beside)), std::vector({1, 2, 3}));
    }

    void aBoneIsPickedAlongItsLengthThroughAMesh()
    {
        const Pose pose =
            Evaluator(
                sceneOf(
                    R"("nodes": [{"id": "hip", "type": "joint"}, {"id": "knee", "type": "joint", "parent": "hip", "position": [0, 2, 0]},
            {"id": "body", "type": "cube", "size": [9, 9, 9]}])"),
                0)
                .evaluate(0);
        const Camera camera = Viewpoint::flat().camera(size);
        QCOMPARE(nodesAt(pose, camera, camera.project({0, 1.3, 0}).value_or(size)), std::vector({1, 3}));
        QCOMPARE(nodesAt(pose, camera, camera.project({0, 2, 0}).value_or(size)).front(), 2);
    }

    void aDragKeepsTheGrabbedPointUnderTheCursor()
    {
        const Gizmo gizmo{GizmoKind::Move, Viewpoint().camera(size), {1, 0, 0}};
        const auto pixel = [&](const Vec3& point) { return gizmo.camera.project(point).value_or(size); };
        COMPARE_NEAR(gizmo.offset({AxisLock::Axis, 1}, pixel({1, 1, 0}), pixel({1, 3, 0})).value_or(Vec3::Zero()),
                     Vec3(0, 2, 0), 1e-9);
        COMPARE_NEAR(gizmo.offset({AxisLock::Plane, 1}, pixel({1, 0, 1}), pixel({3, 0, -2})).value_or(Vec3::Zero()),
                     Vec3(2, 0, -3), 1e-9);
        QVERIFY(gizmo.handleAt(pixel({1, 0.7, 0})) == AxisLock(AxisLock::Axis, 1));
    }

    void aTagGoesBelowItsPointUnlessTheViewEndsThere()
    {
        const std::array<TagShape, 2> tags{{{{400, 300}, {80, 20}}, {{400, 580}, {80, 20}}}};
        const auto boxes = placeTags(tags, size);
        const Box2 below = boxes[0].value_or(Box2());
        const Box2 beside = boxes[1].value_or(Box2());
        QVERIFY(below.center().x() == 400 && below.min().y() > 300);
        QVERIFY(beside.center().y() == 580 && beside.max().x() < 400);
    }

    void inACrowdNoTagCoversAnotherAndTheFirstIsKept()
    {
        std::vector<TagShape> tags(40);
        for (int index = 0; TagShape& tag : tags) {
            tag = {Vec2(300 + 37 * index % 200, 250 + 23 * index % 100), {80, 20}};
            ++index;
        }
        const auto boxes = placeTags(tags, size);
        QVERIFY(boxes.front());
        std::vector<Box2> shown;
        for (const auto& box : boxes) {
            if (box) {
                QVERIFY(std::ranges::none_of(shown, [own = *box](const Box2& other) { return other.intersects(own); }));
                shown.push_back(*box);
            }
        }
        QVERIFY(shown.size() > 4);
    }
};

KEYARC_TEST(ViewTest)
#include "ViewTest.moc"
