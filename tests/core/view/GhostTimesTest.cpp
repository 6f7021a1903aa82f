#include "core/edit/clips/GhostEdits.h"
#include "core/edit/clips/Timing.h"
#include "core/io/scene/SceneFile.h"
#include "core/view/ghosts/Ghosts.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

const Camera view{Affine(Eigen::Translation3d(0, 0, 10)), true, 10, 0.1, 100, {200, 200}};

/// "moving" has keys on 0, 4, 9 and 20 and carries "child". "other" has keys on 5 and 6.
Document sceneWithGhosts(const QByteArray& ghosts, const QByteArray& clip = {})
{
    return sceneOf(
        R"("ghosts": {)" + ghosts
        + R"(}, "nodes": [{"id": "moving"}, {"id": "child", "parent": "moving"}, {"id": "other"}, {"id": "still"}],
        "clips": [{)"
        + clip + R"("start": 0, "end": 20, "channels": [
        {"node": "moving", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 4, "value": 1}, {"frame": 9, "value": 5}, {"frame": 20, "value": 0}]},
        {"node": "other", "property": "position.y", "keys": [{"frame": 5, "value": 0}, {"frame": 6, "value": 1}]}]}])");
}

} // namespace

class GhostTimesTest : public QObject {
    Q_OBJECT
    using Frames = QList<double>;

private slots:
    void theNearestComeFirst_data()
    {
        QTest::addColumn<QByteArray>("ghosts");
        QTest::addColumn<QByteArray>("clip");
        QTest::addColumn<double>("frame");
        QTest::addColumn<Frames>("expected");
        const auto row = [](const char* name, const QByteArray& ghosts, const QByteArray& clip) -> QTestData& {
            return QTest::newRow(name) << R"("before": 2, "after": 2, )" + ghosts << clip;
        };
        const QByteArray cycle = R"("cycle": {},)";
        row("frames", R"("step": 3)", {}) << 10.0 << Frames{7, 13, 4, 16};
        row("past the end", R"("step": 1)", {}) << 20.0 << Frames{19, 21, 18, 22};
        row("round a loop", R"("step": 1, "wrap": true)", {}) << 20.0 << Frames{19, 0, 18, 1};
        row("round a cycle", R"("step": 1, "wrap": true)", cycle) << 1.0 << Frames{0, 2, 19, 3};
        row("keys", R"("times": "keys")", {}) << 4.0 << Frames{0, 9, 20};
        row("keys of a cycle", R"("times": "keys")", cycle) << 2.0 << Frames{0, 4, -11, 9};
        row("keys, wrapped", R"("times": "keys", "wrap": true)", cycle) << 12.0 << Frames{9, 0, 4, 4};
        row("shutter", R"("times": "shutter")", {}) << 10.0 << Frames{9.875, 10.125, 9.75, 10.25};
        row("pinned", R"("times": "pinned")", R"("ghosts": [1, 3, 10, 18],)") << 10.0 << Frames{3, 18, 1};
        row("pinned as well", R"("step": 1)", R"("ghosts": [9, 18],)") << 10.0 << Frames{9, 11, 8, 12, 18};
    }

    void theNearestComeFirst()
    {
        QFETCH(QByteArray, ghosts);
        QFETCH(QByteArray, clip);
        QFETCH(double, frame);
        QFETCH(Frames, expected);
        const Evaluator evaluator(sceneWithGhosts(ghosts, clip), 0);
        Frames frames;
        for (const Ghost& ghost :
             ghostsAround(evaluator, evaluator.evaluate(frame), view, GhostScope::Everything, std::array{1})) {
            frames << ghost.pose.frame;
        }
        QCOMPARE(frames, expected);
    }

    void theyFadeAndShowWhatMovesInTheirScope()
    {
        const Evaluator evaluator(sceneWithGhosts({}), 0);
        const auto ghostsOf = [&](GhostScope scope) {
            return ghostsAround(evaluator, evaluator.evaluate(6), view, scope, std::array{1});
        };
        const std::vector<Ghost> all = ghostsOf(GhostScope::Everything);
        QVERIFY(!all[0].future && all[1].future && all[2].opacity < all[0].opacity);
        QCOMPARE(all[0].drawn, std::vector({true, true, true, false}));
        QCOMPARE(ghostsOf(GhostScope::Branch)[0].drawn, std::vector({true, true, false, false}));
        QCOMPARE(ghostsOf(GhostScope::Selection)[0].drawn, std::vector({true, false, false, false}));
    }

    void inCameraSpaceWhatIsTrackedStandsStill()
    {
        const Evaluator evaluator(sceneOf(staged(R"({"id": "hero"}, {"id": "tree"})",
                                                 steady("hero", "position.x", 1) + ',' + steady("cam", "position.x", 1),
                                                 R"("ghosts": {"space": "camera"},)")),
                                  0);
        QCOMPARE(ghostsAround(evaluator, evaluator.evaluate(0), view).front().drawn, std::vector(3, false));
        const Ghost earlier =
            ghostsAround(evaluator, evaluator.evaluate(0), view, GhostScope::Selection, std::array{1, 2}).front();
        QCOMPARE(earlier.drawn, std::vector({false, true, false}));
        COMPARE_NEAR(earlier.camera.project(Vec3::Zero()).value_or(Vec2::Zero()), Vec2(140, 100), 1e-9);
    }

    void carryingOverKeepsPixels()
    {
        Random random;
        for (int trial = 0; trial < 40; ++trial) {
            const auto any = [&] {
                return Camera{Eigen::Translation3d(random.vector(5)) * Affine(random.rotation()),
                              trial % 2 == 0,
                              random.between(0.3, 3),
                              0.1,
                              100,
                              {300, 200},
                              random.vector(50).head<2>()};
            };
            const Camera from = any();
            const Camera to = any();
            const Vec3 point = from.rayThrough({70, 120}).at(4);
            COMPARE_NEAR(to.project(carriedOver(from, to) * point).value_or(Vec2::Zero()), Vec2(70, 120), 1e-8);
        }
    }

    void pinsAreSavedAndFollowTheRate()
    {
        const Clip clip = *readScene(writeScene(sceneWithGhosts({}, R"("ghosts": [3, 8],)"))).document.clips[0];
        Clip doubled = stretched(clip, 2);
        QCOMPARE(doubled.ghosts, std::set({6.0, 16.0}));
        VERIFY_CONTAINS(errorOf([&] {
                            for (int frame = 100; frame < 199; ++frame) {
                                toggleCustomGhost(doubled, frame);
                            }
                        }),
                        "at most 100");
    }
};

KEYARC_TEST(GhostTimesTest)
#include "GhostTimesTest.moc"
