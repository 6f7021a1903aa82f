#include "core/curve/Jumps.h"
#include "core/eval/Shutter.h"
#include "core/io/scene/SceneFile.h"
#include "core/view/blur/BlurError.h"
#include "core/view/blur/Sampling.h"
#include "core/view/blur/Strobing.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// It turns 90° while the shutter is open, with a rider four units out.
Document planet()
{
    return sceneOf(
        staged(R"({"id": "planet", "type": "rectangle"}, {"id": "rider", "parent": "planet", "position": [0, 4, 0]})",
               steady("planet", "rotation.z", 180)));
}

Document propeller(int blades, double degrees)
{
    QByteArray nodes = R"({"id": "hub", "type": "sphere"})";
    for (int blade = 0; blade < blades; ++blade) {
        nodes +=
            QString(R"(, {"id": "b%1", "type": "cube", "parent": "hub", "pivot": [0, -2, 0], "rotation": [0, 0, %2]})")
                .arg(blade)
                .arg(360.0 * blade / blades)
                .toUtf8();
    }
    return sceneOf(staged(nodes, steady("hub", "rotation.z", degrees)));
}

} // namespace

class ExposureTest : public QObject {
    Q_OBJECT

    Progress m_progress;

private slots:
    void theShutterIsCentredUnlessItHasAPhase_data()
    {
        QTest::addColumn<QByteArray>("shutter");
        QTest::addColumn<double>("opens");
        QTest::addColumn<double>("closes");
        QTest::newRow("default") << QByteArray("{}") << 9.75 << 10.25;
        QTest::newRow("angle alone") << QByteArray(R"({"angle": 90})") << 9.875 << 10.125;
        QTest::newRow("phase of zero") << QByteArray(R"({"phase": 0})") << 10.0 << 10.5;
        QTest::newRow("trailing") << QByteArray(R"({"angle": 360, "phase": -360})") << 9.0 << 10.0;
        QTest::newRow("phase set aside") << QByteArray(R"({"phase": 45, "centred": true})") << 9.75 << 10.25;
    }

    void theShutterIsCentredUnlessItHasAPhase()
    {
        QFETCH(QByteArray, shutter);
        QFETCH(double, opens);
        QFETCH(double, closes);
        const Document scene = sceneOf(R"("shutter": )" + shutter);
        QCOMPARE(shutterOf(scene.scene, 10), FrameRange({opens, closes}));
        const Loaded saved = readScene(writeScene(scene));
        QVERIFY(saved.document.scene == scene.scene && saved.warnings.isEmpty());
    }

    void aShutterCrossesNoJump_data()
    {
        QTest::addColumn<Extrapolation>("after");
        QTest::addColumn<double>("frame");
        QTest::addColumn<double>("time");
        QTest::addColumn<double>("expected");
        using enum Extrapolation;
        // The curve rises to 2 at frame 2, holds, steps to 10 at frame 4, and rises to 14 at frame 6.
        QTest::newRow("before a step") << Constant << 3.9 << 4.2 << 2.0;
        QTest::newRow("on it, looking back") << Constant << 4.0 << 3.8 << 10.0;
        QTest::newRow("on it, looking on") << Constant << 4.0 << 4.25 << 10.5;
        QTest::newRow("just after it") << Constant << 4.1 << 3.8 << 10.0;
        QTest::newRow("motion into a hold") << Constant << 2.1 << 1.75 << 1.75;
        QTest::newRow("a step in a later cycle") << Cycle << 63.9 << 64.2 << 2.0;
        QTest::newRow("on through a seam") << Cycle << 11.9 << 12.25 << 14.25;
        QTest::newRow("back through a seam") << Cycle << 12.0 << 11.75 << -0.5;
        QTest::newRow("a step played backwards") << Oscillate << 8.0 << 8.2 << 10.0;
        QTest::newRow("motion before that") << Oscillate << 8.0 << 7.75 << 10.5;
    }

    void aShutterCrossesNoJump()
    {
        QFETCH(Extrapolation, after);
        QFETCH(double, frame);
        QFETCH(double, time);
        QFETCH(double, expected);
        Curve curve = curveOf({{0, 0}, {2, 2}, {4, 10}, {6, 14}}, {Interpolation::Linear});
        curve = {curve.keys.with({2, scalarValue(2), {Interpolation::Step}}), Extrapolation::Constant, after};
        COMPARE_NEAR(evaluateUnbroken(curve, time, frame).x(), expected, 1e-5);
    }

    void whatAShutterSeesIsContinuous()
    {
        Random random;
        for (int trial = 0; trial < 200; ++trial) {
            Pairs pairs;
            for (int index = 0; index < 5; ++index) {
                pairs.emplace_back(index * 0.5, random.between(-9, 9));
            }
            Curve curve = curveOf(pairs, {Interpolation::Linear});
            for (int steps = 0; steps < 2; ++steps) {
                Key key = curve.keys.key(random.below(5));
                key.shape.interpolation = Interpolation::Step;
                curve.keys = curve.keys.with(key);
            }
            curve.before = static_cast<Extrapolation>(random.below(5));
            curve.after = static_cast<Extrapolation>(random.below(5));
            const double frame = random.below(41) * 0.25 - 4;
            for (int step = -100; step < 100; ++step) {
                // No slope passes 36 a frame.
                COMPARE_NEAR(evaluateUnbroken(curve, frame + step / 128.0, frame),
                             evaluateUnbroken(curve, frame + (step + 1) / 128.0, frame), 0.3);
            }
        }
    }

    void methodsPartBetweenSnapshots_data()
    {
        QTest::addColumn<Blur>("blur");
        QTest::addColumn<double>("size");
        QTest::addColumn<double>("height");
        QTest::newRow("exact") << Blur{BlurMethod::Exact} << 1.0 << 4.0;
        QTest::newRow("matrix shrinks") << Blur{BlurMethod::Matrix} << std::sqrt(0.5) << std::sqrt(8.0);
        QTest::newRow("decomposed sinks") << Blur{BlurMethod::Decomposed} << 1.0 << std::sqrt(8.0);
        QTest::newRow("on a snapshot") << Blur{BlurMethod::Matrix, 2} << 1.0 << 4.0;
    }

    void methodsPartBetweenSnapshots()
    {
        QFETCH(Blur, blur);
        QFETCH(double, size);
        QFETCH(double, height);
        const Instant middle = Exposure(shotOf(planet()), blur).at(0.5);
        COMPARE_NEAR(middle.surfaces[0].toWorld.linear().col(0), Vec3(size, 0, 0), 1e-9);
        COMPARE_NEAR(middle.surfaces[1].toWorld.translation(), Vec3(0, height, 0), 1e-9);
    }

    void shearAndMirroringSurviveDecomposition()
    {
        Random random;
        for (int trial = 0; trial < 50; ++trial) {
            Affine shape = Affine::Identity();
            shape.linear() << random.vector(2), random.vector(2), random.vector(2);
            const Vec3 axis = random.vector(1).normalized();
            COMPARE_NEAR(blended(shape, turnAbout(axis, 120) * shape, 0.25).matrix(),
                         (turnAbout(axis, 30) * shape).matrix(), 1e-8);
        }
        // A flip goes through flat, and does not spin.
        COMPARE_NEAR(blended(Affine::Identity(), Affine(Eigen::Scaling(-1.0, 1.0, 1.0)), 0.25).linear(),
                     Vec3(0.5, 1, 1).asDiagonal().toDenseMatrix(), 1e-12);
    }

    void aRollingCameraShrinksThePictureUnlessItIsDecomposed()
    {
        const Shot shot =
            shotOf(sceneOf(staged(R"({"id": "a", "position": [4, 0, 0]})", steady("cam", "rotation.z", 180))));
        for (const bool decomposed : {false, true}) {
            const Instant middle = Exposure(shot, {BlurMethod::Matrix, 1, decomposed}).at(0.5);
            COMPARE_NEAR(middle.camera.project(middle.surfaces[0].toWorld.translation()).value_or(Vec2::Zero()),
                         Vec2(100 + 80 * (decomposed ? 1 : std::sqrt(0.5)), 100), 1e-9);
        }
    }

    void aNodeWithoutBlurKeepsItsPixelsUnderAMovingCamera()
    {
        const Shot shot =
            shotOf(sceneOf(staged(R"({"id": "a", "type": "cube", "motionBlur": false, "position": [0, 2, 0]})",
                                  steady("a", "position.x", 3) + ',' + steady("cam", "rotation.z", 40) + ','
                                      + steady("cam", "position.y", 2))));
        for (const BlurMethod method : {BlurMethod::Exact, BlurMethod::Matrix, BlurMethod::Decomposed}) {
            const Instant late = Exposure(shot, {method}).at(0.8);
            COMPARE_NEAR(late.camera.project(late.surfaces[0].toWorld * Vec3(1, 0, 0)).value_or(Vec2::Zero()),
                         Vec2(120, 60), 1e-9);
        }
    }

    void anOutlineKeepsItsVerticesBetweenSnapshots()
    {
        const Document scene = sceneOf(
            staged(R"({"id": "o", "type": "outline", "closed": true, "points": [[-2, -2, 0], [2, -2, 0], [0, 2, 0]]})",
                   steady("o", "points[2].x", 4)));
        const Surface late = Exposure(shotOf(scene), {BlurMethod::Matrix}).at(1).surfaces[0];
        COMPARE_NEAR(late.worldPositions().rowwise().maxCoeff(), verticesOf(scene, "o", 0.25).rowwise().maxCoeff(),
                     0.02);
        QVERIFY(late.mesh == surfaceOf(poseOf(scene), poseOf(scene).nodes[0]).mesh);
    }

    void theStreakIsMeasuredOnScreen_data()
    {
        QTest::addColumn<QByteArray>("node");
        QTest::addColumn<QByteArray>("channel");
        QTest::addColumn<double>("pixels");
        const QByteArray card = R"({"id": "a", "type": "rectangle")";
        QTest::newRow("slide") << card + '}' << steady("a", "position.x", 8) << 80.0;
        QTest::newRow("out of sight") << card + R"(, "position": [0, 30, 0]})" << steady("a", "position.x", 8) << 0.0;
        QTest::newRow("along the line of sight") << card + '}' << steady("a", "position.z", 8) << 0.0;
        QTest::newRow("a turn between each look")
            << card + '}' << steady("a", "rotation.z", 4320) << 12 * std::numbers::pi * std::sqrt(200);
        QTest::newRow("backdrop") << card + R"(, "size": [900, 900, 1]})" << steady("cam", "position.x", 2) << 20.0;
    }

    void theStreakIsMeasuredOnScreen()
    {
        QFETCH(QByteArray, node);
        QFETCH(QByteArray, channel);
        QFETCH(double, pixels);
        const double streak =
            longestStreak(Exposure(shotOf(sceneOf(staged(node, channel))), {BlurMethod::Exact}), m_progress);
        COMPARE_NEAR(streak, pixels, 0.001 * pixels + 1e-6);
        QVERIFY(samplesFor(streak) >= std::min(pixels / 1.5, 256.0) && samplesFor(streak) <= pixels + 16);
    }

    void everyTimeAndEveryPlaceInThePixelWeighsTheSame()
    {
        for (const auto& [times, places] :
             {std::pair(1, 16), std::pair(5, 16), std::pair(80, 4), std::pair(257, 64), std::pair(7, 1)}) {
            std::map<double, double> byTime;
            std::map<double, double> byRow;
            std::map<double, double> byColumn;
            for (const Sample& sample : samplesOf(times, places)) {
                byTime[sample.share] += sample.weight;
                byColumn[sample.jitter.x() + 0.5] += sample.weight;
                byRow[sample.jitter.y() + 0.5] += sample.weight;
            }
            for (const auto& [weights, count] :
                 {std::pair(byTime, times), std::pair(byRow, places), std::pair(byColumn, places)}) {
                QCOMPARE(std::ssize(weights), count);
                for (int index = 0; const auto& [at, weight] : weights) {
                    COMPARE_NEAR(Vec2(at, weight), Vec2(index + 0.5, 1) / count, 1e-12);
                    ++index;
                }
            }
        }
    }

    void theErrorIsTheSagOfAChord()
    {
        Shot shot = shotOf(planet());
        shot.wanted = {false, true, false};
        const auto sag = [](int segments) { return 80 * (1 - std::cos(toRadians(45.0 / segments))); };
        for (const int segments : {1, 3}) {
            COMPARE_NEAR(errorOf(shot, {BlurMethod::Decomposed, segments}, m_progress).pixels, sag(segments), 1e-9);
        }
        COMPARE_NEAR(errorOf(shot, {BlurMethod::Velocity}, m_progress).pixels, sag(2), 1e-9);
        QCOMPARE(errorOf(shot, {BlurMethod::Exact}, m_progress).pixels, 0.0);
        QVERIFY(sag(7) > 0.5 && sag(8) < 0.5);
        QCOMPARE(segmentsNeeded(shot, {BlurMethod::Matrix}, m_progress), 8);

        shot.wanted = {true, false, false};
        QCOMPARE(segmentsNeeded(shot, {BlurMethod::Decomposed}, m_progress), 1);
        QCOMPARE(segmentsNeeded(shot, {BlurMethod::Matrix}, m_progress), 3);
    }

    void aSpinStrobesPastHalfItsSymmetry_data()
    {
        QTest::addColumn<int>("blades");
        QTest::addColumn<double>("degrees");
        QTest::addColumn<double>("seeming"); // Not a number where there is no warning.
        QTest::newRow("three, slow") << 3 << 55.0 << qQNaN();
        QTest::newRow("three, backwards") << 3 << 105.0 << -15.0;
        QTest::newRow("four, standing") << 4 << 90.0 << 0.0;
        QTest::newRow("one, under half a turn") << 1 << 170.0 << qQNaN();
        QTest::newRow("two at 700") << 2 << 700.0 << -20.0;
        QTest::newRow("a bare ball") << 0 << 700.0 << qQNaN();
    }

    void aSpinStrobesPastHalfItsSymmetry()
    {
        QFETCH(int, blades);
        QFETCH(double, degrees);
        QFETCH(double, seeming);
        const std::vector<Strobe> strobes = strobesIn(shotOf(propeller(blades, degrees), 3));
        QCOMPARE(strobes.size(), std::isnan(seeming) ? 0 : 1);
        for (const Strobe& strobe : strobes) {
            QCOMPARE(strobe.symmetry, blades);
            COMPARE_NEAR(strobe.seeming, seeming, 1e-3);
        }
    }
};

KEYARC_TEST(ExposureTest)
#include "ExposureTest.moc"
