#include "core/edit/clips/Seams.h"

#include "core/geometry/Rotation.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class SeamsTest : public QObject {
    Q_OBJECT

    /// A linear key on each frame from 0 to 80.
    static Curve captured(CurveKind kind, const std::function<Value(double)>& at)
    {
        std::vector<Key> keys;
        for (int frame = 0; frame <= 80; ++frame) {
            keys.push_back({double(frame), at(frame), {Interpolation::Linear}});
        }
        return {KeyList(kind, keys)};
    }

    static Document cycled(Document document)
    {
        Clip& clip = document.clips[0].edit();
        clip.start = 0;
        clip.end = 24;
        clip.cycle = Cycle();
        return document;
    }

private slots:
    void theMismatchIsSharedEvenlyAndFadesAfterTheEnd()
    {
        const Curve ramp = captured(CurveKind::Scalar, [](double frame) { return scalarValue(5 + frame); });
        Document scene = cycled(sceneWith(ramp));
        QCOMPARE(spreadSeam(scene, 0), 1);
        for (const double frame : {0.0, 7.5, 23.5, 30.0}) {
            COMPARE_NEAR(xAt(scene, frame), 5, 1e-12);
        }
        COMPARE_NEAR(evaluate(scene.clips[0]->channels.at(xChannel).curve, 48).x(), 53, 1e-12);
        restoreSeam(scene, 0);
        QVERIFY(scene == cycled(sceneWith(ramp)));
    }

    void theVelocitiesAtTheSeamMeet()
    {
        Document scene =
            cycled(sceneWith(captured(CurveKind::Scalar, [](double frame) { return scalarValue(frame * frame); })));
        spreadSeam(scene, 0);
        COMPARE_NEAR(xAt(scene, 24) - xAt(scene, 23), xAt(scene, 25) - xAt(scene, 24), 1e-9);
    }

    void keyedPosesAndLockedChannelsStay()
    {
        Document posed = cycled(sceneWith(curveOf({{0, 0}, {6, 1}, {12, 0}, {18, -1}, {24, 3}})));
        QCOMPARE(spreadSeam(posed, 0), 0);
        Document locked = cycled(sceneWith(captured(CurveKind::Scalar, scalarValue)));
        locked.clips[0].edit().channels.at(xChannel).locked = true;
        QCOMPARE(spreadSeam(locked, 0), 0);
    }

    void aLaterEditIsNotTakenBack()
    {
        Document scene = cycled(sceneWith(captured(CurveKind::Scalar, scalarValue)));
        spreadSeam(scene, 0);
        KeyList& keys = scene.clips[0].edit().channels.at(xChannel).curve.keys;
        keys = keys.with({10, scalarValue(99), {Interpolation::Linear}});
        restoreSeam(scene, 0);
        QCOMPARE(xAt(scene, 10), 99.0);
    }

    void aTurnIsCorrectedByNoMoreThanItsMismatch_data()
    {
        QTest::addColumn<bool>("euler");
        QTest::newRow("quaternion") << false;
        QTest::newRow("Euler angles, with the seam near gimbal lock") << true;
    }

    void aTurnIsCorrectedByNoMoreThanItsMismatch()
    {
        QFETCH(bool, euler);
        // It nods from 88° about Y and back, and drifts by 4° about Z on the way.
        const auto at = [](double frame) {
            return turnAbout(Vec3::UnitY(), 58 + 30 * std::cos(toRadians(15 * frame)))
                * turnAbout(Vec3::UnitZ(), frame / 6);
        };
        Document scene = sceneWith(captured(CurveKind::Rotation, [&](double frame) { return at(frame).coeffs(); }));
        if (euler) {
            scene = sceneOf(R"("nodes": [{"id": "n"}])");
            for (int axis = 0; axis < 3; ++axis) {
                scene.clips[0].edit().channels[{{1, Property::Rotation, axis}}] = {
                    captured(CurveKind::Scalar,
                             [&](double frame) { return scalarValue(toEuler(at(frame), EulerOrder::Xyz)[axis]); })};
            }
        }
        scene = cycled(scene);
        spreadSeam(scene, 0);
        const auto played = [&](double frame) { return Quat(worldOf(scene, "n", frame).linear()); };
        COMPARE_NEAR(degreesBetween(played(12), at(12)), 2, 1e-6);
        COMPARE_NEAR(degreesBetween(played(23), played(24)), 0, 0.5);
    }
};

KEYARC_TEST(SeamsTest)
#include "SeamsTest.moc"
