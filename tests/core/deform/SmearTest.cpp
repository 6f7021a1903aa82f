#include "core/eval/deformers/SmearDeformer.h"
#include "core/io/Export.h"
#include "tests/support/Acrobat.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class SmearTest : public QObject {
    Q_OBJECT

    /// A unit cube, "n", that goes along X at half a unit a frame, which is 12 m/s.
    static Document dash(const QByteArray& members, const QByteArray& type = "cube")
    {
        return sceneOf(R"("nodes": [{"id": "n", "type": ")" + type + R"(", )" + members
                       + R"(}], "clips": [{"start": 0, "end": 12, "channels": [)" + steady("n", "position.x", 0.5)
                       + "]}]");
    }

    static Box3 boxOf(const Document& document, double frame)
    {
        const Pose pose = poseOf(document, frame);
        return vertexBounds(pose, pose.of(idOf(document, "n")));
    }

private slots:
    void onlyTheBackOfWhatIsFastIsStretched_data()
    {
        QTest::addColumn<QByteArray>("smear");
        QTest::addColumn<QByteArray>("type");
        QTest::addColumn<double>("tail");
        QTest::newRow("in full") << QByteArray(R"("length": 2)") << QByteArray("sphere") << 1.0;
        QTest::newRow("flat") << QByteArray(R"("length": 2)") << QByteArray("ellipse") << 1.0;
        QTest::newRow("by half") << QByteArray(R"("length": 2, "amount": 0.5)") << QByteArray("sphere") << 0.5;
        QTest::newRow("too slow") << QByteArray(R"("length": 2, "speed": 12.1)") << QByteArray("sphere") << 0.0;
    }

    void onlyTheBackOfWhatIsFastIsStretched()
    {
        QFETCH(QByteArray, smear);
        QFETCH(QByteArray, type);
        QFETCH(double, tail);
        const Box3 box = boxOf(dash(R"("smear": {)" + smear + '}', type), 10);
        COMPARE_NEAR(box.max().x(), 5.5, 1e-5);
        COMPARE_NEAR(box.min().x(), 4.5 - tail, 0.01);
        COMPARE_NEAR(box.sizes().y(), 1, 1e-5);
    }

    void itFollowsTheArc()
    {
        const Document document = sceneOf(
            R"("nodes": [{"id": "hub"}, {"id": "n", "type": "sphere", "parent": "hub", "position": [5, 0, 0], "smear": {"length": 3}}],
            "clips": [{"channels": [)"
            + steady("hub", "rotation.z", 30) + "]}]");
        const Eigen::Matrix3Xd points = verticesOf(document, "n", 6);
        // It is at 180°, and its tail reaches back to 90°. A straight streak would leave the ring that it goes round.
        QVERIFY(points.row(0).maxCoeff() > 0);
        QVERIFY((points.topRows(2).colwise().norm().array() - 5).abs().maxCoeff() < 0.55);
    }

    void hardEdgesDoNotTear()
    {
        const Eigen::Matrix3Xd plain = verticesOf(dash(R"("smear": {"length": 2, "amount": 0})"), "n", 10);
        const Eigen::Matrix3Xd smeared = verticesOf(dash(R"("smear": {"length": 2})"), "n", 10);
        std::map<std::array<long, 3>, Vec3> moved;
        for (Eigen::Index vertex = 0; vertex < plain.cols(); ++vertex) {
            const Vec3 place = 1e4 * plain.col(vertex);
            const auto known =
                moved
                    .try_emplace({std::lround(place.x()), std::lround(place.y()), std::lround(place.z())},
                                 smeared.col(vertex))
                    .first;
            COMPARE_NEAR(known->second, smeared.col(vertex), 1e-5);
        }
        QVERIFY(std::ssize(moved) < plain.cols());
    }

    void multiplesAreFadingCopiesOfTheFastParts()
    {
        const Pose pose =
            poseOf(dash(R"("smear": {"length": 4, "amount": 0}, "multiples": {"count": 2, "opacity": 0.8})"), 10);
        const std::vector<Multiple> copies = multiplesOf(pose, pose.nodes[0]);
        QCOMPARE(copies.size(), 2);
        COMPARE_NEAR(copies[1].surface.toWorld.translation(), Vec3(3, 0, 0), 1e-9);
        COMPARE_NEAR(Vec2(copies[0].opacity, copies[1].opacity), Vec2(0.8, 0.4), 1e-9);

        // As the arms swing back, they are fast and the legs are not.
        Scripted editor(acrobat());
        selectNamed(editor, {"Acrobat"});
        editor.run("smear.add", {{"multiples", 1}, {"stretch", false}, {"length", 1}, {"speed", 3}});
        const Pose swing = editor.evaluator().evaluate(8);
        const NodePose& body = swing.of(idOf(editor.document(), "Acrobat"));
        const Surface part = multiplesOf(swing, body).at(0).surface;
        QVERIFY(!part.mesh->indices.empty() && part.mesh->indices.size() < body.node->mesh->indices.size() / 2);
        const Pose still = editor.evaluator().evaluate(70);
        QVERIFY(multiplesOf(still, still.of(body.node->id)).empty());
    }

    void itIsAddedToOneClip()
    {
        Scripted editor(dash(R"("opacity": 1)", "sphere"));
        editor.run("clip.duplicate");
        selectNamed(editor, {"n"});
        editor.run("smear.add");
        QVERIFY(vertexBounds(editor.evaluator().evaluate(10)).sizes().x() > 1.5);
        COMPARE_NEAR(boxOf(editor.document(), 10).sizes().x(), 1, 1e-5);
    }

    void itExportsAsMorphTargets()
    {
        Document document = dash(R"("smear": {"length": 2}, "multiples": {"count": 1})", "sphere");
        document.clips[0].edit().channels.at(xChannel).curve = curveOf({{0, 0}, {12, 6}});
        const QTemporaryDir folder;
        Progress unwatched;
        const ExportReport report = exportFile(document, folder.filePath("smear.glb"), {}, unwatched);
        QVERIFY(report.passes());
        VERIFY_CONTAINS(report.lost.join(' ').toLower(), "multiples");
        const Document written = loadFile(folder.filePath("smear.glb")).document;
        QVERIFY(!written.findByName("n")->mesh->morphs.empty());
        for (const double frame : {0.0, 2.5, 6.0}) {
            COMPARE_NEAR(boxOf(written, written.clips[0]->start + frame * written.fps / 24).min(),
                         boxOf(document, frame).min(), 2e-3);
        }
    }
};

KEYARC_TEST(SmearTest)
#include "SmearTest.moc"
