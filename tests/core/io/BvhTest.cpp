#include "core/io/bvh/Bvh.h"

#include "core/edit/nodes/Importing.h"
#include "core/geometry/Rotation.h"
#include "tests/core/io/Exporting.h"

using namespace keyarc;
using namespace keyarc::test;

class BvhTest : public Exporting {
    Q_OBJECT

    static QByteArray bvh(const QByteArray& rows, int count = 2)
    {
        return "HIERARCHY\nROOT Left Hip\n{\nOFFSET 5 6 7\nCHANNELS 4 Xposition Zrotation Xrotation Yrotation\n"
               "End Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: "
            + QByteArray::number(count) + "\nFrame Time: .0333333\n" + rows;
    }

    static Document opened(const QByteArray& text) { return readBvh(text).document; }

    /// What follows each ROOT and JOINT of the last export.
    [[nodiscard]] QByteArrayList writtenJoints() const
    {
        QByteArrayList lines = readBytes(m_report.path).replace('\t', "").split('\n');
        lines.removeIf([](const QByteArray& line) { return !line.startsWith("ROOT") && !line.startsWith("JOINT"); });
        return lines;
    }

private slots:
    void channelsReplaceTheOffsetAndTurnInOrder()
    {
        const Document scene = opened(bvh("0 0 0 0\n1.5 90 90 0\n"));
        QCOMPARE(scene.fps, 30.0);
        // X, listed later, turns first: it takes the end from Y to Z, where Z leaves it.
        COMPARE_NEAR(worldOf(scene, "Left Hip end", 1).translation(), Vec3(1.5, 6, 8), 1e-12);
    }

    void itDoesNotSpinWhereItsAnglesWrap()
    {
        COMPARE_NEAR(worldOf(opened(bvh("0 170 0 0\n0 -170 0 0")), "Left Hip end", 0.5).translation(), Vec3(0, 5, 7),
                     1e-12);
    }

    void itTurnsTheShortWayNearGimbalLock_data()
    {
        QTest::addColumn<Vec3>("from"); // About Z, X and Y, as the file lists them.
        QTest::addColumn<Vec3>("to");
        QTest::newRow("near the lock") << Vec3(-130, -80, -140) << Vec3(-10, -60, -30);
        QTest::newRow("past the lock") << Vec3(10, 87, 0) << Vec3(100, 87, 85);
        QTest::newRow("through the lock") << Vec3(0, 80, 0) << Vec3(180, 80, 180);
        QTest::newRow("out of the lock") << Vec3(70, 90, -70) << Vec3(0, 70, 0);
    }

    void itTurnsTheShortWayNearGimbalLock()
    {
        QFETCH(Vec3, from);
        QFETCH(Vec3, to);
        const auto rowOf = [](const Vec3& angles) {
            return QString("0 %1 %2 %3\n").arg(angles[0]).arg(angles[1]).arg(angles[2]).toLatin1();
        };
        const auto turnOf = [](const Vec3& angles) {
            return turnAbout(Vec3::UnitZ(), angles[0]) * turnAbout(Vec3::UnitX(), angles[1])
                * turnAbout(Vec3::UnitY(), angles[2]);
        };
        const Document scene = opened(bvh(rowOf(from) + rowOf(to)));
        for (int step = 0; step <= 20; ++step) {
            const Quat played(worldOf(scene, "Left Hip", step / 20.0).linear());
            COMPARE_NEAR(degreesBetween(played, turnOf(from).slerp(step / 20.0, turnOf(to))), 0,
                         step % 20 == 0 ? 1e-6 : 0.3);
        }
    }

    void spellingsReadAlike()
    {
        const QByteArray clean = bvh("0 0 0 0\n1.5 90 90 0\n");
        for (const QByteArray& text :
             {"\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n"), QByteArray(clean).replace("\n", "\r"),
              QByteArray(clean).replace("\n{", "{").replace(": ", ":"), QByteArray(clean).replace("\n", "\t\n\n"),
              QByteArray(clean).replace("rotation", "ROTATION").replace("1.5", "+15E-001"), clean + "\x1A",
              clean + '\0', QByteArray(clean).replace(" ", "\xC2\xA0"), clean.trimmed() + "\x1A\r\n"}) {
            QVERIFY2(opened(text) == opened(clean), text);
        }
    }

    void aBadFileNamesTheLine()
    {
        VERIFY_CONTAINS(errorOf([] { return opened(bvh("0 0 0\n0 0 0 0 0\n")); }), "line 14: frame 1 has too few");
        VERIFY_CONTAINS(errorOf([] { return opened(bvh("0 0 0 0\n1,5 0 0 0\n")); }),
                        "line 15: expected a number with a point");
        VERIFY_CONTAINS(errorOf([] { return opened(bvh("0 0 0 0\n", 3)); }), "ends after 1 of its 3 frames");
        VERIFY_CONTAINS(errorOf([] { return opened(bvh("0 0 0 0\n0 0 0 0\n", 0)); }), "goes on after its 0 frames");
        VERIFY_CONTAINS(errorOf([] { return opened(bvh("0 0 0 0\n0 0", 1)); }), "line 15: frame 2 has too few");
        VERIFY_CONTAINS(errorOf([] { return opened(bvh("", 2000000000)); }), "at most");
        VERIFY_CONTAINS(errorOf([] { return opened(bvh("").left(60)); }), "line 5");
    }

    void aCountThatIsOneOutOpensWithEveryRow()
    {
        const QByteArray rows = "0 0 0 0\n1.5 90 90 0\n";
        for (const int count : {1, 3}) {
            const Loaded loaded = readBvh(bvh(rows, count));
            QVERIFY(loaded.document == opened(bvh(rows)));
            VERIFY_CONTAINS(loaded.notes.join('\n'), "but has 2 rows");
        }
        QCOMPARE(readBvh(bvh(rows)).notes, QStringList());
    }

    void scaleChannelsScaleBeforeTheJointTurns()
    {
        const Document scene =
            opened(bvh("1 1 5 0 0 0\n3 2 5 90 0 0\n").replace("CHANNELS 4", "CHANNELS 6 Yscale Xscale"));
        COMPARE_NEAR(worldOf(scene, "Left Hip end", 1).translation(), Vec3(2, 6, 7), 1e-12);
        COMPARE_NEAR(worldOf(scene, "Left Hip", 1).linear().col(0), Vec3(0, 2, 0), 1e-12);
        COMPARE_NEAR(worldOf(exported(scene, "out.bvh"), "Left_Hip_end", 1).translation(), Vec3(2, 6, 7), 1e-5);
        VERIFY_CONTAINS(m_report.lost.join('\n'), "Scale, which is kept only in the lengths of bones: “Left Hip”");
    }

    void aShortFrameTimeIsTheUsualRate_data()
    {
        QTest::addColumn<double>("fps");
        const std::pair<const char*, double> rows[] = {{"0.0333", 30},  {"0.033", 30},   {"0.0083", 120},
                                                       {"0.0167", 60},  {"0.0166", 60},  {"0.0417", 24},
                                                       {"0.0111", 90},  {"0.0042", 240}, {"0.008", 125},
                                                       {"0.016", 62.5}, {"0.08", 12.5},  {"0.0334", 30000.0 / 1001}};
        for (const auto& [time, fps] : rows) {
            QTest::newRow(time) << fps;
        }
    }

    void aShortFrameTimeIsTheUsualRate()
    {
        QFETCH(double, fps);
        QCOMPARE(opened(bvh("0 0 0 0\n", 1).replace(".0333333", QTest::currentDataTag())).fps, fps);
    }

    /// In Shift-JIS, ボ and マ end in the bytes of { and }.
    void namesThatAreNotUtf8StayDistinct()
    {
        const Loaded loaded = readBvh(
            bvh("0 0 0 0\n", 1).replace("Left Hip", "\x83\x7B").replace("End Site\n", "JOINT \x83\x7D\x8D\xB6"));
        QCOMPARE(loaded.document.node(1).name, "%83{");
        QCOMPARE(loaded.document.node(2).name, "%83}%8D%B6");
        VERIFY_CONTAINS(loaded.notes.join('\n'), "not UTF-8");
    }

    void anExportHasOneRootAndOneWordForEachName()
    {
        const Document source = sceneOf(shortClip(
            R"({"id": "Left Arm", "type": "joint", "position": [1, 0, 0]}, {"id": "Left_Arm", "type": "joint"},
            {"id": "Scene", "type": "joint", "parent": "Left Arm", "position": [0, 2, 0]})",
            {keyed("Left Arm", "rotation.z", {{3, 0}, {11, 90}})}));
        COMPARE_NEAR(worldOf(exported(source, "out.bvh"), "Scene", 8).translation(), Vec3(-1, 0, 0), 1e-5);
        QCOMPARE(writtenJoints(),
                 (QByteArrayList{"ROOT Scene_2", "JOINT Left_Arm_2", "JOINT Scene", "JOINT Left_Arm"}));
        QVERIFY2(m_report.passes(), qPrintable(m_report.text()));
        VERIFY_CONTAINS(m_report.lost.join('\n'), "written as _: “Left Arm”");
    }

    void anExportsClipFindsItsJointsAgain()
    {
        Document scene = opened(bvh("0 0 0 0\n1.5 90 90 0\n"));
        Progress progress;
        const int clip = importClips(scene, exported(scene, "out.bvh"), progress).clip;
        COMPARE_NEAR(worldOf(scene, "Left Hip end", 1, clip).translation(), Vec3(1.5, 6, 8), 1e-5);
    }
};

KEYARC_TEST(BvhTest)
#include "BvhTest.moc"
