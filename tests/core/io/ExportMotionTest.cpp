#include "tests/core/io/Exporting.h"

using namespace keyarc;
using namespace keyarc::test;

class ExportMotionTest : public Exporting {
    Q_OBJECT

private slots:
    void playsAsAuthored_data()
    {
        QTest::addColumn<QByteArray>("scene");
        QTest::addColumn<int>("helpers");
        const QByteArray cube = R"({"id": "a", "type": "cube"})";
        const QByteArray spin = keyed("a", "rotation.z", {{3, 0}, {11, 500}});
        const QByteArray flight =
            keyed("a", "position.x", {{3, 0}, {11, 4}}) + ',' + keyed("a", "position.y", {{3, 3}, {7, 0}, {11, 2}});
        QTest::newRow("three Euler angles, with a long arm") << shortClip(
            cube + R"(, {"id": "b", "parent": "a", "position": [90, 0, 0]})",
            {spin, keyed("a", "rotation.x", {{0, 0}, {20, 140}}), keyed("a", "rotation.y", {{5, 80}, {9, 100}})})
                                                             << 0;
        QTest::newRow("weighted handles") << shortClip(
            cube,
            {keyed("a", "position.x", {{3, 0}, {11, 9}}, R"(, "tangent": "free", "in": [-7, 0], "out": [0.1, 2])")})
                                          << 0;
        QTest::newRow("a step among splines")
            << shortClip(cube, {flight, keyed("a", "position.z", {{3, 0}, {6, 5}}, R"(, "interpolation": "step")")})
            << 0;
        QTest::newRow("noise on a layer") << shortClip(
            cube,
            {flight,
             R"({"node": "a", "layer": "L", "property": "position.y", "noise": {"amount": 0.4, "period": 2}, "keys": [{"frame": 0, "value": 0}]})"},
            R"("layers": [{"name": "L"}],)")
                                          << 0;
        QTest::newRow("a curve that snaps back") << shortClip(
            cube,
            {R"({"node": "a", "property": "scale.x", "after": "cycle", "keys": [{"frame": 0, "value": 1}, {"frame": 2.5, "value": 2}]})"})
                                                 << 0;
        QTest::newRow("scaled up from nothing")
            << shortClip(cube, {spin, keyed("a", "scale.y", {{3, 0}, {7, 0}, {11, -2}})}) << 0;
        QTest::newRow("IK") << shortClip(ikLeg, {keyed("hip", "position.z", {{3, -0.9}, {11, 1.6}})}) << 0;
        QTest::newRow("IK through a squashed joint") << shortClip(
            ikLeg,
            {keyed("hip", "position.z", {{3, -0.9}, {11, 1.6}}), keyed("hip", "squash.amount", {{3, 1}, {11, 0.6}})})
                                                     << 1;
        QTest::newRow("a banked route") << shortClip(
            R"({"id": "p", "type": "path", "closed": true, "points": [[0, 0, 0], [4, 1, 0], [2, 0, 5]]},
            {"id": "a", "type": "cube", "route": {"path": "p", "orient": "level", "bank": 0.01}})",
            {keyed("a", "route.progress", {{3, 0}, {11, 0.7}})})
                                        << 0;
        QTest::newRow("an aim") << shortClip(
            cube + R"(, {"id": "b", "type": "camera", "position": [1, 1, 3], "aim": {"target": "a"}})", {flight})
                                << 0;
        QTest::newRow("a mirrored rest") << shortClip(
            R"({"id": "a", "type": "cube", "rest": [0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1]})", {spin, flight})
                                         << 0;
        QTest::newRow("an uneven rest") << shortClip(
            R"({"id": "a", "type": "cube", "rest": [3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]})", {spin})
                                        << 1;
        QTest::newRow("a rest that is uneven only by rounding") << shortClip(
            R"({"id": "a", "type": "cube", "rest": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.999997, 0, 0, 0, 0, 1]})", {spin})
                                                                << 0;
        QTest::newRow("a sheared rest") << shortClip(
            R"({"id": "a", "type": "cube", "rest": [1, 0, 0, 0, 0.5, 1, 0, 0, -0.3, 2, 1, 0, 0, 0, 0, 1]})", {spin})
                                        << 4;
        QTest::newRow("squash on its own axis")
            << shortClip(cube, {spin, keyed("a", "squash.amount", {{3, 1}, {7, 0.5}, {11, 1.4}})}) << 0;
        QTest::newRow("squash along the travel") << shortClip(
            R"({"id": "a", "type": "ellipse", "squash": {"amount": 1.5, "axis": "travel"}})",
            {spin, keyed("a", "position.x", {{0, 0}, {20, 9}}), keyed("a", "position.y", {{0, 3}, {7, 0}, {20, 2}})})
                                                 << 2;
        QTest::newRow("a keyed size") << shortClip(
            R"({"id": "a", "type": "cube", "pivot": [0, 1, 0]}, {"id": "b", "parent": "a"})",
            {keyed("a", "size.y", {{3, 1}, {11, 3}})})
                                      << 1;
        QTest::newRow("through a lattice") << shortClip(
            R"({"id": "a", "type": "cube", "detail": "coarse", "lattices": ["l"]}, {"id": "l", "type": "lattice", "size": [6, 6, 6]})",
            {keyed("a", "position.x", {{3, -1}, {11, 1}}), keyed("l", "offsets[7].y", {{3, 0}, {11, 0.3}})})
                                           << 0;
    }

    void playsAsAuthored()
    {
        QFETCH(QByteArray, scene);
        QFETCH(int, helpers);
        const Document source = sceneOf(scene);
        const Document copy = exported(source);
        QVERIFY2(m_report.passes(), qPrintable(m_report.text()));
        QCOMPARE(copy.nodes.size(), source.nodes.size() + helpers);
        const auto shearers =
            std::ranges::count_if(copy.nodes, [](const auto& node) { return node->name.contains(" shear"); });
        QCOMPARE(m_report.contents.contains(QString("nodes (%1 added for shear)").arg(shearers)), shearers > 0);
        QVERIFY(copy.clips[0]->start == 0 && copy.clips[0]->end == 8);
        verifyPlaysAlike(source, copy);
    }

    void whatIsNotVisibleIsScaledAway()
    {
        const Document copy = exported(sceneOf(shortClip(R"({"id": "g"}, {"id": "a", "type": "cube", "parent": "g"})",
                                                         {keyed("g", "visible", {{3, 1}, {7, 0}})})));
        COMPARE_NEAR(vertexBounds(poseOf(copy, 3.99)).sizes(), Vec3::Ones(), 1e-6);
        COMPARE_NEAR(vertexBounds(poseOf(copy, 4)).sizes(), Vec3::Zero(), 0);
    }

    void chosenClipsKeepTheirOwnValuesAndOrder()
    {
        const Document source =
            sceneOf(R"("fps": 50, "nodes": [{"id": "a"}], "clips": [{"name": "Empty", "start": -5, "end": 5},
            {"name": "Raised", "start": 0, "end": 7, "values": [{"node": "a", "property": "position.y", "value": 2}]}, {"name": "Unused"}])");
        const Document copy = exported(source, "out.glb", {.clips = {1, 0}});
        QVERIFY(copy.fps == 50 && copy.clips.size() == 2 && copy.clips[0]->name == "Raised"
                && copy.clips[1]->end == 10);
        QCOMPARE(worldOf(copy, "a", 3, 0).translation().y(), 2.0);
        QCOMPARE(worldOf(copy, "a", 3, 1).translation().y(), 0.0);
    }

    void anEmptySceneExports() { QVERIFY(exported({}).nodes.empty()); }
};

KEYARC_TEST(ExportMotionTest)
#include "ExportMotionTest.moc"
