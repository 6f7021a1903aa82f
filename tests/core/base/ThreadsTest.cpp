#include "core/eval/Evaluator.h"
#include "core/io/Files.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <future>

using namespace keyarc;
using namespace keyarc::test;

/// These also run under ThreadSanitizer, which is what finds a missing order between threads.
class ThreadsTest : public QObject {
    Q_OBJECT

private slots:
    void anEditInPlaceFollowsAnotherThreadsLastRead()
    {
        Shared<int> value(1);
        const int* place = &*value;
        std::atomic<bool> released = false;
        auto reader = std::async(std::launch::async, [copy = value, &released]() mutable {
            const int seen = *Shared(std::move(copy));
            released.store(true, std::memory_order_relaxed); // This orders nothing, so Shared must.
            return seen;
        });
        while (!released.load(std::memory_order_relaxed)) {
            std::this_thread::yield();
        }
        value.edit() = 2;
        QCOMPARE(reader.get(), 1);
        QCOMPARE(&*value, place);
    }

    void aSnapshotIsSavedWhileItsDocumentIsEdited()
    {
        Document document = sceneWith(curveOf({{0, 0}, {10, 1}}));
        std::vector<std::future<QByteArray>> saves;
        for (int round = 0; round < 20; ++round) {
            document.editNode(1).values.setVector(Property::Position, {0, double(round), 0});
            document.clips[0].edit().channels.at(xChannel).curve = curveOf({{0, round}});
            saves.push_back(std::async(std::launch::async, [document] { return writeScene(document); }));
        }
        for (int round = 0; round < 20; ++round) {
            COMPARE_NEAR(worldOf(readScene(saves[round].get()).document, "n").translation(), Vec3(round, round, 0), 0);
        }
    }

    /// An evaluator fills caches as it plays: of cubics, routes, flights and springs.
    void oneEvaluatorPlaysOnTwoThreads_data()
    {
        QTest::addColumn<QString>("path");
        QTest::newRow("routes and rigs") << "tests/data/version1.keyarc";
        QTest::newRow("physics") << "tests/data/version2-physics.keyarc";
    }

    void oneEvaluatorPlaysOnTwoThreads()
    {
        QFETCH(QString, path);
        const Document document = loadFile(sourcePath(path)).document;
        const auto play = [](const Evaluator& evaluator) {
            std::vector<Mat4> worlds;
            for (int frame = 0; frame < 24; frame += 3) {
                const Pose pose = evaluator.evaluate(frame + 0.5);
                std::ranges::transform(pose.nodes, std::back_inserter(worlds),
                                       [](const NodePose& node) { return node.world.matrix(); });
            }
            return worlds;
        };
        for (int clip = 0; clip < std::ssize(document.clips); ++clip) {
            const Evaluator shared(document, clip);
            auto other = std::async(std::launch::async, [&] { return play(shared); });
            const std::vector<Mat4> own = play(shared);
            QVERIFY(other.get() == own && play(Evaluator(document, clip)) == own);
        }
    }
};

KEYARC_TEST(ThreadsTest)
#include "ThreadsTest.moc"
