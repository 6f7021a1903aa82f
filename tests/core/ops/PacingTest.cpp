#include "tests/support/Scripted.h"

using namespace keyarc;
using namespace keyarc::test;

class PacingTest : public QObject {
    Q_OBJECT

    /// Each node's X is the frame, from 0 to 12.
    static Document sliders(const QByteArray& nodes, const QByteArrayList& names)
    {
        QByteArrayList channels;
        for (const QByteArray& name : names) {
            channels << QByteArray(R"({"node": "NAME", "property": "position.x", "keys": [
                {"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 12, "value": 12}]})")
                            .replace("NAME", name);
        }
        return sceneOf(R"("nodes": [)" + nodes + R"(], "clips": [{"start": 0, "end": 24, "channels": [)"
                       + channels.join(',') + "]}]");
    }

    static double shownX(const Scripted& editor, const QString& name, double frame)
    {
        return worldOf(editor.document(), name, frame).translation().x();
    }

private slots:
    void aNodeOnTwosHoldsItsBranchAndChangesNoKey()
    {
        Scripted editor(sliders(R"({"id": "a"}, {"id": "child", "parent": "a"}, {"id": "b"})", {"a", "child", "b"}));
        const ChannelMap before = editor.clip().channels;
        editor.select(std::array{idOf(editor.document(), "a")});
        editor.run("node.onTwos");
        for (const double frame : {0.0, 1.0, 1.9, 2.0, 7.5, 12.0}) {
            const double held = 2 * std::floor(frame / 2);
            COMPARE_NEAR(shownX(editor, "a", frame), held, 1e-9);
            COMPARE_NEAR(shownX(editor, "child", frame), 2 * held, 1e-9);
            COMPARE_NEAR(shownX(editor, "b", frame), frame, 1e-9);
        }
        QVERIFY(editor.clip().channels == before);
        editor.run("node.onTwos");
        COMPARE_NEAR(shownX(editor, "a", 3), 3, 1e-9);
    }

    void aClipOnTwosLeavesCamerasAndOtherClipsOnOnes()
    {
        Scripted editor(sliders(R"({"id": "a"}, {"id": "eye", "type": "camera"})", {"a", "eye"}));
        editor.run("clip.duplicate");
        editor.setClip(0);
        editor.run("clip.onTwos");
        COMPARE_NEAR(shownX(editor, "a", 5), 4, 1e-9);
        COMPARE_NEAR(shownX(editor, "eye", 5), 5, 1e-9);
        COMPARE_NEAR(worldOf(editor.document(), "a", 5, 1).translation().x(), 5, 1e-9);
    }

    void aHoldStartsAgainWhereARetimedKeyPlaysInAFileThatIsOnlyRead()
    {
        // At 0.8 times the speed, the key on frame 4 plays on frame 5.
        const Document read = sceneOf(R"("version": 2, "nodes": [{"id": "a"}], "clips": [{"start": 0, "end": 24,
            "values": [{"property": "timing", "value": "twos"}], "channels": [
            {"property": "timeWarp", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"},
                                              {"frame": 20, "value": 16}]},
            {"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"},
                {"frame": 4, "value": 4, "interpolation": "linear"}, {"frame": 16, "value": 16}]}]}])");
        COMPARE_NEAR(worldOf(read, "a", 5).translation().x(), 4, 1e-9);
        COMPARE_NEAR(worldOf(read, "a", 6).translation().x(), 4, 1e-9);
        COMPARE_NEAR(worldOf(read, "a", 7).translation().x(), 5.6, 1e-9);
    }

    void aStaggerDelaysEachNodeByOneStepMore_data()
    {
        QTest::addColumn<QString>("order");
        QTest::addColumn<bool>("reverse");
        QTest::addColumn<QList<int>>("delays");
        QTest::newRow("as selected") << "selected" << false << QList{0, 3, 6};
        QTest::newRow("reversed") << "selected" << true << QList{6, 3, 0};
        QTest::newRow("from the top") << "top" << false << QList{3, 6, 0};
        QTest::newRow("from the centre") << "centre" << false << QList{0, 3, 3};
    }

    void aStaggerDelaysEachNodeByOneStepMore()
    {
        QFETCH(QString, order);
        QFETCH(bool, reverse);
        QFETCH(QList<int>, delays);
        Scripted editor(
            sliders(R"({"id": "a"}, {"id": "b", "position": [0, -1, 0]}, {"id": "c", "position": [0, 1, 0]})",
                    {"a", "b", "c"}));
        editor.select(std::array<NodeId, 3>{1, 2, 3});
        editor.run("keys.stagger", {{"frames", 3}, {"order", order}, {"reverse", reverse}});
        for (int index = 0; const char* name : {"a", "b", "c"}) {
            COMPARE_NEAR(shownX(editor, name, 10), 10 - delays[index++], 1e-9);
        }
    }

    void anEasesAmountScalesItsOvershoot()
    {
        Scripted editor(sliders(R"({"id": "a"})", {"a"}));
        const auto overshoot = [&] {
            double most = 0;
            for (int step = 0; step <= 240; ++step) {
                most = std::max(most, shownX(editor, "a", step / 20.0) / 12 - 1);
            }
            return most;
        };
        editor.run("ease.backout");
        COMPARE_NEAR(overshoot(), 0.1, 1e-3);
        editor.run("ease.amount", {{"amount", 2}});
        // 1 + (s + 1)t³ + st² peaks at 4s³ / 27(s + 1)² above 1.
        const double s = 2 * 1.70158;
        COMPARE_NEAR(overshoot(), 4 * s * s * s / (27 * (s + 1) * (s + 1)), 1e-3);
        editor.run("ease.elasticout");
        editor.run("ease.amount", {{"amount", 1}});
        const double usual = overshoot();
        editor.run("ease.amount", {{"amount", 2}});
        QVERIFY(overshoot() > 1.2 * usual);
        COMPARE_NEAR(shownX(editor, "a", 12), 12, 1e-9);
    }
};

KEYARC_TEST(PacingTest)
#include "PacingTest.moc"
