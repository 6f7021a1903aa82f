#include "core/io/gltf/Gltf.h"
#include "tests/core/io/Exporting.h"

using namespace keyarc;
using namespace keyarc::test;

class ExportReportTest : public Exporting {
    Q_OBJECT

private slots:
    /// In centimetres. The knee's speed has no bound as the leg straightens, and no keys that floats can time follow
    /// it.
    void aLongLegThatSnapsStraightIsNoError()
    {
        const Document scene = sceneOf(shortClip(
            R"({"id": "hip", "position": [0, 80, 0]}, {"id": "knee", "parent": "hip", "position": [0, -40, 4]},
            {"id": "foot", "parent": "knee", "position": [0, -40, -4], "ik": {"target": "goal"}}, {"id": "goal"})",
            {keyed("goal", "position.y", {{3, 30}, {11, -20}})}));
        verifyPlaysAlike(scene, exported(scene));
        QVERIFY2(m_report.passes(), qPrintable(m_report.text()));
    }

    void aCycleClosesWithItsTravelOrWithout_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("inPlace");
        QTest::newRow("glTF, root motion") << "walk.glb" << false;
        QTest::newRow("glTF, in place") << "walk.glb" << true;
        QTest::newRow("BVH, root motion") << "walk.bvh" << false;
        QTest::newRow("BVH, in place") << "walk.bvh" << true;
    }

    void aCycleClosesWithItsTravelOrWithout()
    {
        QFETCH(QString, name);
        QFETCH(bool, inPlace);
        const Document copy = exported(plantedWalk(1), name, {.switches = {.inPlace = inPlace}});
        QVERIFY2(m_report.passes() && m_report.fidelity.slide.amount >= 0 && m_report.fidelity.seam.amount >= 0,
                 qPrintable(m_report.text()));
        const auto footAt = [&](double frame) -> Vec3 { return worldOf(copy, "foot", frame).translation(); };
        COMPARE_NEAR(footAt(8) - footAt(0), Vec3(0, 0, inPlace ? 0 : 1), 1e-5);
        // In place, the ground goes back by an eighth each frame.
        COMPARE_NEAR(footAt(4), Vec3(0, 0.4, inPlace ? -0.1 : 0.4), 1e-3);
    }

    void aSkinTravelsWithoutItsFirstJoint()
    {
        Document arm = readGltf(skinnedArm().file(), {}).document;
        Node& skinned = arm.editNode(idOf(arm, "Arm"));
        Mesh mesh = *skinned.mesh;
        mesh.joints.setOnes();
        skinned.mesh = std::make_shared<Mesh>(mesh);
        const NodeId elbow = idOf(arm, "Elbow");
        Clip& clip = arm.clips[0].edit();
        clip.channels = {{{{elbow, Property::Position, 2}}, {curveOf({{0, 0}, {24, 3}})}}};
        clip.cycle = {elbow, Vec3(0, 0, 3)};
        for (const bool inPlace : {false, true}) {
            exported(arm, "out.glb", {.switches = {.inPlace = inPlace}});
            QVERIFY2(m_report.passes() && m_report.fidelity.seam.amount >= 0, qPrintable(m_report.text()));
        }
    }

    void theReportFindsASlideAndAGap()
    {
        // On frame 8 the hip is 3.75 along, and a leg of 2.01 ends well short of the plant at 0.4.
        exported(plantedWalk(6));
        QVERIFY(!m_report.passes() && m_report.fidelity.slide.amount > 1.5 && m_report.fidelity.slide.node == "foot");
        VERIFY_CONTAINS(m_report.text(), "over the tolerance");
        QVERIFY(!m_report.strays);
        exported(sceneOf(shortClip(
            R"({"id": "a", "type": "patch", "detail": "coarse", "wave": {"height": [0, 0, 0.25], "period": 16, "length": 1000, "phase": 22.5}})",
            {}, R"("cycle": {},)")));
        COMPARE_NEAR(m_report.fidelity.seam.amount, 0.5, 2e-3);
    }

    void theReportSaysWhereALegFirstFallsShort()
    {
        // The hip is 1.6 above the plant at 0.4, so a leg of 2.01 reaches until the hip is 1.62 along: frame 5.2.
        exported(plantedWalk(6));
        QCOMPARE(m_report.lines.back().label, "Out of reach");
        QVERIFY(m_report.lines.back().warns);
        VERIFY_CONTAINS(m_report.lines.back().place, "“foot”, frame 6");
        QCOMPARE(m_report.lines.back().worst.frame, 6.0);
        exported(plantedWalk(1));
        QVERIFY(!m_report.text().contains("Out of reach"));
    }

    void theReportMeasuresTheFile()
    {
        const Document source =
            sceneOf(shortClip(R"({"id": "a", "position": [5, 0, 0]})",
                              {keyed("a", "position.y", {{3, 0}, {11, 9}},
                                     R"(, "interpolation": "ease", "ease": {"shape": "elastic"})")}));
        const Document copy = exported(source, "out.glb", {.tolerance = {0.2, 10}});
        const Worst& worst = m_report.fidelity.joint;
        QVERIFY(worst.amount > 1e-3 && worst.amount < 0.2);
        COMPARE_NEAR(
            gap(worldOf(copy, "a", worst.frame - 3).translation(), worldOf(source, "a", worst.frame).translation()),
            worst.amount, 1e-9);
    }

    void briefErrorsAreFoundAndJumpsExcused_data()
    {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QByteArray>("copy"); // Its frames count from the source's third.
        QTest::addColumn<double>("error");
        const auto lines = [](const Pairs& keys) {
            return keyed("a", "position.x", keys, R"(, "interpolation": "linear")");
        };
        QTest::newRow("a spike that was dropped") << lines({{5.1, 0}, {5.12, 1}, {5.14, 0}}) << lines({{0, 0}}) << 1.0;
        QTest::newRow("a spike that was added") << lines({{3, 0}}) << lines({{2.1, 0}, {2.12, 1}, {2.14, 0}}) << 0.5;
        // The source has risen all the way by the middle of the copy's ramp.
        QTest::newRow("a steep rise") << lines({{5.1, 0}, {5.101, 1}}) << lines({{2.1, 0}, {2.102, 1}}) << 0.5;
        QTest::newRow("a jump") << keyed("a", "position.x", {{3, 0}, {5.102, 1}}, R"(, "interpolation": "step")")
                                << lines({{2.1, 0}, {2.102, 1}}) << 0.0;
    }

    void briefErrorsAreFoundAndJumpsExcused()
    {
        QFETCH(QByteArray, source);
        QFETCH(QByteArray, copy);
        QFETCH(double, error);
        Fidelity fidelity;
        compare(Take(sceneOf(shortClip(R"({"id": "a"})", {source})), 0, false),
                Evaluator(sceneOf(shortClip(R"({"id": "a"})", {copy})), 0), {{{1, "a"}}, {}}, {{3, 11}}, fidelity,
                [](double) {});
        COMPARE_NEAR(fidelity.joint.amount, error, 1e-6);
    }

    void theReportGivesTheVelocityAtTheSeam_data()
    {
        QTest::addColumn<QByteArray>("channel");
        QTest::addColumn<QString>("label");
        QTest::addColumn<QString>("figure");
        QTest::addColumn<bool>("warns");
        const auto lines = [](const QByteArray& property, const Pairs& keys) {
            return keyed("a", property, keys, R"(, "interpolation": "linear")");
        };
        // It gains 1 a frame, and loses 7 in the last.
        QTest::newRow("a leap back") << lines("position.x", {{3, 0}, {10, 7}}) << "Seam velocity" << "8 units/frame"
                                     << true;
        QTest::newRow("a turn back") << lines("rotation.y", {{3, 0}, {10, 70}}) << "Seam turn rate" << "80°/frame"
                                     << true;
        QTest::newRow("a bounce") << lines("position.x", {{3, 0}, {7, 4}}) << "Seam velocity" << "2 units/frame"
                                  << false;
    }

    void theReportGivesTheVelocityAtTheSeam()
    {
        QFETCH(QByteArray, channel);
        QFETCH(QString, label);
        QFETCH(QString, figure);
        QFETCH(bool, warns);
        exported(sceneOf(shortClip(R"({"id": "a"})", {channel}, R"("cycle": {},)")));
        const auto line = std::ranges::find(m_report.lines, label, &ExportReport::Line::label);
        QVERIFY2(line != m_report.lines.end(), qPrintable(m_report.text()));
        QCOMPARE(line->figure, figure);
        QCOMPARE(line->warns, warns);
        QVERIFY(m_report.passes());
    }
};

KEYARC_TEST(ExportReportTest)
#include "ExportReportTest.moc"
