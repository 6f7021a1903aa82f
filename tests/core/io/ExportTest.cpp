#include "core/io/Export.h"

#include "core/edit/Importing.h"
#include "core/io/Bvh.h"
#include "core/io/Gltf.h"
#include "core/io/SceneFile.h"
#include "core/motion/Surface.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

QByteArray channel(const QByteArray& node, const QByteArray& property, const Pairs& keys, const QByteArray& more = {})
{
    QByteArrayList list;
    for (const auto& [frame, value] : keys) {
        list << R"({"frame": )" + QByteArray::number(frame) + R"(, "value": )" + QByteArray::number(value) + more + '}';
    }
    return R"({"node": ")" + node + R"(", "property": ")" + property + R"(", "keys": [)" + list.join(',') + "]}";
}

QByteArray shot(const QByteArray& nodes, const QByteArrayList& channels, const QByteArray& more = {})
{
    return R"("nodes": [)" + nodes + R"(], "clips": [{"start": 3, "end": 11, )" + more + R"("channels": [)"
        + channels.join(',') + "]}]";
}

const QByteArray leg = R"({"id": "hip", "type": "joint", "position": [0, 2, 0]},
    {"id": "knee", "type": "joint", "parent": "hip", "position": [0, -1, 0.1]},
    {"id": "foot", "type": "joint", "parent": "knee", "position": [0, -1, -0.1], "ik": {"target": "goal"}},
    {"id": "goal", "position": [0, 0.4, 0]})";

Document walk(double stride)
{
    const QByteArray travel = "[0, 0, " + QByteArray::number(stride) + ']';
    return sceneOf(shot(
        leg,
        {channel("hip", "position.z", {{3, 0}, {11, stride}}, R"(, "interpolation": "linear")"),
         channel("goal", "position.z", {{3, 0}, {11, stride}})},
        R"("cycle": {"root": "hip", "stride": )" + travel + R"(, "followers": [{"node": "goal", "stride": )" + travel
            + R"(}]}, "plants": [{"node": "foot", "start": 4, "end": 8, "position": [0, 0.4, 0.4], "orientation": [0, 0, 0, 1]}],)"));
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    ExportReport m_report;

    Document exported(const Document& document, const QString& name = "out.glb", const ExportOptions& options = {})
    {
        Progress progress;
        m_report = exportFile(document, m_folder.filePath(name), options, progress);
        return loadFile(m_folder.filePath(name)).document;
    }

    [[nodiscard]] QJsonValue jsonOf(const QString& name) const
    {
        return QJsonDocument::fromJson(readBytes(m_folder.filePath(name))).object();
    }

    /// Without the report's help, at times that it does not look at.
    static void verifyPlaysAlike(const Document& source, const Document& copy, int clip = 0)
    {
        const Plan before(source, clip);
        const Plan after(copy, clip);
        for (int look = 0; look < 40; ++look) {
            const double since = (before.clip().end - before.clip().start) * (look + 0.43) / 40;
            const Pose wanted = before.evaluate(before.clip().start + since);
            const Pose got = after.evaluate(since);
            for (const NodePose& node : wanted.nodes) {
                const NodePose& same = got.of(idOf(copy, node.node->name));
                COMPARE_NEAR(same.origin(), node.origin(), 1e-3);
                COMPARE_NEAR(same.world.linear(), node.world.linear(), 2e-3 * node.world.linear().norm() + 1e-6);
            }
            if (const Box3 box = vertexBounds(wanted); !box.isEmpty()) {
                COMPARE_NEAR(vertexBounds(got).min(), box.min(), 1.8e-3);
                COMPARE_NEAR(vertexBounds(got).max(), box.max(), 1.8e-3);
            }
        }
    }

private slots:
    void playsAsAuthored_data()
    {
        QTest::addColumn<QByteArray>("scene");
        QTest::addColumn<int>("helpers");
        const QByteArray cube = R"({"id": "a", "type": "cube"})";
        const QByteArray spin = channel("a", "rotation.z", {{3, 0}, {11, 500}});
        const QByteArray flight =
            channel("a", "position.x", {{3, 0}, {11, 4}}) + ',' + channel("a", "position.y", {{3, 3}, {7, 0}, {11, 2}});
        QTest::newRow("three Euler angles, with a long arm") << shot(
            cube + R"(, {"id": "b", "parent": "a", "position": [90, 0, 0]})",
            {spin, channel("a", "rotation.x", {{0, 0}, {20, 140}}), channel("a", "rotation.y", {{5, 80}, {9, 100}})})
                                                             << 0;
        QTest::newRow("weighted handles") << shot(
            cube,
            {channel("a", "position.x", {{3, 0}, {11, 9}}, R"(, "tangent": "free", "in": [-7, 0], "out": [0.1, 2])")})
                                          << 0;
        QTest::newRow("a step among splines")
            << shot(cube, {flight, channel("a", "position.z", {{3, 0}, {6, 5}}, R"(, "interpolation": "step")")}) << 0;
        QTest::newRow("noise on a layer") << shot(
            cube,
            {flight,
             R"({"node": "a", "layer": "L", "property": "position.y", "noise": {"amount": 0.4, "period": 2}, "keys": [{"frame": 0, "value": 0}]})"},
            R"("layers": [{"name": "L"}],)")
                                          << 0;
        QTest::newRow("a curve that snaps back") << shot(
            cube,
            {R"({"node": "a", "property": "scale.x", "after": "cycle", "keys": [{"frame": 0, "value": 1}, {"frame": 2.5, "value": 2}]})"})
                                                 << 0;
        QTest::newRow("scaled up from nothing")
            << shot(cube, {spin, channel("a", "scale.y", {{3, 0}, {7, 0}, {11, -2}})}) << 0;
        QTest::newRow("IK") << shot(leg, {channel("hip", "position.z", {{3, -0.9}, {11, 1.6}})}) << 0;
        QTest::newRow("IK through a squashed joint") << shot(leg,
                                                             {channel("hip", "position.z", {{3, -0.9}, {11, 1.6}}),
                                                              channel("hip", "squash.amount", {{3, 1}, {11, 0.6}})})
                                                     << 1;
        QTest::newRow("a banked route") << shot(
            R"({"id": "p", "type": "path", "closed": true, "points": [[0, 0, 0], [4, 1, 0], [2, 0, 5]]},
            {"id": "a", "type": "cube", "route": {"path": "p", "orient": "level", "bank": 0.01}})",
            {channel("a", "route.progress", {{3, 0}, {11, 0.7}})})
                                        << 0;
        QTest::newRow("an aim") << shot(
            cube + R"(, {"id": "b", "type": "camera", "position": [1, 1, 3], "aim": {"target": "a"}})", {flight})
                                << 0;
        QTest::newRow("a mirrored rest") << shot(
            R"({"id": "a", "type": "cube", "rest": [0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1]})", {spin, flight})
                                         << 0;
        QTest::newRow("an uneven rest") << shot(
            R"({"id": "a", "type": "cube", "rest": [3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]})", {spin})
                                        << 1;
        QTest::newRow("a sheared rest") << shot(
            R"({"id": "a", "type": "cube", "rest": [1, 0, 0, 0, 0.5, 1, 0, 0, -0.3, 2, 1, 0, 0, 0, 0, 1]})", {spin})
                                        << 4;
        QTest::newRow("squash on its own axis")
            << shot(cube, {spin, channel("a", "squash.amount", {{3, 1}, {7, 0.5}, {11, 1.4}})}) << 0;
        QTest::newRow("squash along the travel")
            << shot(R"({"id": "a", "type": "ellipse", "squash": {"amount": 1.5, "axis": "travel"}})",
                    {spin, channel("a", "position.x", {{0, 0}, {20, 9}}),
                     channel("a", "position.y", {{0, 3}, {7, 0}, {20, 2}})})
            << 2;
        QTest::newRow("a keyed size") << shot(
            R"({"id": "a", "type": "cube", "pivot": [0, 1, 0]}, {"id": "b", "parent": "a"})",
            {channel("a", "size.y", {{3, 1}, {11, 3}})})
                                      << 1;
        QTest::newRow("through a lattice") << shot(
            R"({"id": "a", "type": "cube", "detail": "coarse", "lattices": ["l"]}, {"id": "l", "type": "lattice", "size": [6, 6, 6]})",
            {channel("a", "position.x", {{3, -1}, {11, 1}}), channel("l", "offsets[7].y", {{3, 0}, {11, 0.3}})})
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
        QVERIFY(copy.clips[0]->start == 0 && copy.clips[0]->end == 8);
        verifyPlaysAlike(source, copy);
    }

    void anImportedSplineIsWrittenAsItCame()
    {
        const Document arm = readGltf(skinnedArm().file(), {}).document;
        const Document copy = exported(arm, "arm.gltf");
        VERIFY_CONTAINS(m_report.contents, "1 clip, 2 keys");
        QVERIFY(m_report.fidelity.vertex.amount >= 0 && m_report.fidelity.vertex.amount < 1e-6);
        QCOMPARE(jsonOf("arm.gltf")["animations"][0]["samplers"][0]["interpolation"].toString(), "CUBICSPLINE");
        verifyPlaysAlike(arm, copy);
    }

    void aSpinThroughLatticeCellsHoldsBetweenFrames()
    {
        const Document source =
            sceneOf(shot(R"({"id": "a", "type": "cube", "detail": "coarse", "position": [1, 0.3, 0], "lattices": ["l"]},
        {"id": "l", "type": "lattice", "size": [6, 6, 6], "resolution": [3, 3, 3], "basis": "linear"})",
                         {channel("a", "rotation.z", {{6, 0}, {7, 170}}), channel("l", "offsets[13].y", {{3, 0.2}})}));
        const Plan before(source, 0);
        const Plan after(exported(source), 0);
        for (int look = 0; look < 97; ++look) {
            const Box3 wanted = vertexBounds(before.evaluate(6 + look / 97.0));
            const Box3 got = vertexBounds(after.evaluate(3 + look / 97.0));
            COMPARE_NEAR(got.min(), wanted.min(), 1.8e-3);
            COMPARE_NEAR(got.max(), wanted.max(), 1.8e-3);
        }
    }

    void aLatticeIsBakedThroughTheSkin()
    {
        Document arm = readGltf(skinnedArm().file(), {}).document;
        Node lattice =
            sceneOf(
                R"("nodes": [{"id": "l", "type": "lattice", "size": [9, 9, 9], "offsets": [[0, 0, 0], [0, 0, 0], [0.2, 0.1, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0.2, 0.1, 0], [0, 0, 0]]}])")
                .node(1);
        const auto mesh = std::ranges::find_if(arm.nodes, [](const auto& node) { return node->skin != nullptr; });
        const QString name = (*mesh)->name;
        mesh->edit().lattices = {lattice.id = arm.nextId()};
        arm.nodes.emplace_back(lattice);
        const Document copy = exported(arm);
        QVERIFY(copy.findByName(name)->skin && !copy.findByName(name)->mesh->morphs.empty());
        for (const double frame : {0.0, 7.3, 15.6, 24.0}) {
            QVERIFY((verticesOf(copy, name, frame) - verticesOf(arm, name, frame)).colwise().norm().maxCoeff() < 1e-3);
        }
    }

    void onePointOfALatticeTakesOneTarget()
    {
        const Document copy = exported(sceneOf(shot(
            R"({"id": "a", "type": "sphere", "detail": "coarse", "lattices": ["l"]}, {"id": "l", "type": "lattice"})",
            {channel("l", "offsets[3].x", {{3, 0}, {6, 1}, {11, 0.5}})})));
        QCOMPARE(copy.findByName("a")->mesh->morphs.size(), 1);
        VERIFY_CONTAINS(m_report.contents, "3 keys");
    }

    void whatIsNotVisibleIsScaledAway()
    {
        const Document copy = exported(sceneOf(shot(R"({"id": "g"}, {"id": "a", "type": "cube", "parent": "g"})",
                                                    {channel("g", "visible", {{3, 1}, {7, 0}})})));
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
        const Document copy = exported(walk(1), name, {.inPlace = inPlace});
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
            exported(arm, "out.glb", {.inPlace = inPlace});
            QVERIFY2(m_report.passes() && m_report.fidelity.seam.amount >= 0, qPrintable(m_report.text()));
        }
    }

    void theReportFindsASlideAndAGap()
    {
        // On frame 8 the hip is 3.75 along, and a leg of 2.01 ends well short of the plant at 0.4.
        exported(walk(6));
        QVERIFY(!m_report.passes() && m_report.fidelity.slide.amount > 1.5 && m_report.fidelity.slide.node == "foot");
        VERIFY_CONTAINS(m_report.text(), "over the tolerance");
        exported(sceneOf(shot(
            R"({"id": "a", "type": "patch", "detail": "coarse", "wave": {"height": [0, 0, 0.25], "period": 16, "length": 1000, "phase": 22.5}})",
            {}, R"("cycle": {},)")));
        COMPARE_NEAR(m_report.fidelity.seam.amount, 0.5, 2e-3);
    }

    void theReportSaysWhereALegFirstFallsShort()
    {
        // The hip is 1.6 above the plant at 0.4, so a leg of 2.01 reaches until the hip is 1.62 along: frame 5.2.
        exported(walk(6));
        QCOMPARE(m_report.lines.back().label, "Out of reach");
        QVERIFY(m_report.lines.back().warns);
        VERIFY_CONTAINS(m_report.lines.back().place, "“foot”, frame 6");
        QCOMPARE(m_report.lines.back().worst.frame, 6.0);
        exported(walk(1));
        QVERIFY(!m_report.text().contains("Out of reach"));
    }

    void theReportMeasuresTheFile()
    {
        const Document source = sceneOf(shot(R"({"id": "a", "position": [5, 0, 0]})",
                                             {channel("a", "position.y", {{3, 0}, {11, 9}},
                                                      R"(, "interpolation": "ease", "ease": {"shape": "elastic"})")}));
        const Document copy = exported(source, "out.glb", {.tolerance = {0.2, 10}});
        const Worst& worst = m_report.fidelity.joint;
        QVERIFY(worst.amount > 1e-3 && worst.amount < 0.2);
        COMPARE_NEAR(
            gap(worldOf(copy, "a", worst.frame - 3).translation(), worldOf(source, "a", worst.frame).translation()),
            worst.amount, 1e-9);
    }

    void everyFeatureIsCarriedOrNamed()
    {
        const Document source = loadFile(sourcePath("tests/data/version1.keyarc")).document;
        const Document copy = exported(source, "all.gltf", {.clips = {0}});
        QVERIFY2(m_report.passes(), qPrintable(m_report.text()));
        for (const char* named :
             {"tick.wav", "c.svg", "colour of “tilted”", "camera cuts", "frame 5", "“blob”", "stacking order"}) {
            VERIFY_CONTAINS(m_report.lost.join('\n'), named);
        }
        const MeshPart& part = copy.findByName("flap")->mesh->parts[0];
        QVERIFY(part.alphaMode == AlphaMode::Mask
                && part.texture->bytes == source.findByName("flap")->mesh->parts[0].texture->bytes);
        QCOMPARE(copy.findByName("flap")->mesh->morphs[0].name, "Swell");
        COMPARE_NEAR(copy.findByName("Bäll “左”")->mesh->parts[0].color, Vec4(0.9, 0.3, 0.2, 1), 1e-9);
        COMPARE_NEAR(copy.findByName("cam")->values.number(Property::FocalLength), 50, 1e-9);
        COMPARE_NEAR(copy.findByName("ortho")->values.number(Property::Height), 14, 1e-9);
        QCOMPARE(jsonOf("all.gltf")["extensions"]["KHR_lights_punctual"]["lights"][0]["type"].toString(), "spot");
    }

    void aCopyrightNoticeGoesWithTheWork()
    {
        const Document model =
            readGltf(R"({"asset": {"version": "2.0", "copyright": "CC BY 4.0"}, "nodes": [{}]})", {}).document;
        Document scene;
        for (int copy = 0; copy < 2; ++copy) {
            importNodes(scene, 0, model, "Model", {}, ImportedMotion::NewClips);
        }
        scene = readScene(writeScene(scene)).document;
        QCOMPARE(exported(scene).credits, QStringList("CC BY 4.0"));
        exported(scene, "take.bvh");
        VERIFY_CONTAINS(m_report.text(), "The copyright notice: CC BY 4.0");
    }

    void aBvhKeepsItsOrdersAndAngles()
    {
        const QByteArray file =
            "HIERARCHY\nROOT Left hip\n{\n\tOFFSET 0 1 0\n\tCHANNELS 6 Xposition Yposition Zposition Yrotation "
            "Xrotation Zrotation\n"
            "\tJOINT Knee\n\t{\n\t\tOFFSET 0 -2 0\n\t\tCHANNELS 3 Xrotation Zrotation Yrotation\n\t\tEnd "
            "Site\n\t\t{\n\t\t\tOFFSET 0 -1.5 0\n\t\t}\n\t}\n}\n"
            "MOTION\nFrames: 2\nFrame Time: 0.01\n1 2 3 170 95 -20 10 90 30\n1.5 2 3 200 100 -25 15 91 35\n";
        exported(readBvh(file), "out.bvh");
        QCOMPARE(readBytes(m_folder.filePath("out.bvh")), file);
    }

    void aBvhBakesScaleIntoItsBones()
    {
        const Document source = sceneOf(
            shot(R"({"id": "rig", "scale": [0.5, 0.5, 0.5], "rotation": [-90, 0, 0]}, {"id": "prop", "type": "cube"},
            {"id": "a", "type": "joint", "parent": "rig", "rotationMode": "axis-angle"}, {"id": "b{}", "type": "joint", "parent": "a", "position": [4, 0, 0]})",
                 {channel("a", "angle", {{3, 0}, {11, 90}})}));
        COMPARE_NEAR(worldOf(exported(source, "out.bvh"), "b__", 8).translation(), Vec3(0, 0, -2), 1e-6);
        VERIFY_CONTAINS(m_report.lost.join('\n'), "skeleton: “prop”");
        VERIFY_CONTAINS(m_report.lost.join('\n'), "bones: “rig”");
    }

    void anObjHoldsTheDeformedFrame()
    {
        const Document copy = exported(readGltf(skinnedArm().file(), {}).document, "bent arm.obj", {.frame = 24});
        COMPARE_NEAR(vertexBounds(poseOf(copy)).min(), Vec3(-2, 0, 0), 1e-5);
        QVERIFY(m_report.passes() && m_report.fidelity.vertex.amount >= 0);
        const Document all = exported(loadFile(sourcePath("tests/data/version1.keyarc")).document, "all.obj");
        QVERIFY2(m_report.passes(), qPrintable(m_report.text()));
        COMPARE_NEAR(all.findByName("Bäll_“左”")->mesh->parts[0].color, Vec4(0.9, 0.3, 0.2, 1), 1e-5);
        QVERIFY(all.findByName("photo")->mesh->parts[0].texture->bytes.startsWith("\xFF\xD8"));
    }

    void aFailedOrCancelledExportLeavesTheOldFile()
    {
        const QString path = m_folder.filePath("kept.glb");
        writeBytes(path, "precious");
        Progress progress;
        const Document endless =
            sceneOf(R"("nodes": [{"id": "a"}], "clips": [{"name": "Long", "start": 0, "end": 2e6}])");
        VERIFY_CONTAINS(errorOf([&] { return exportFile(endless, path, {}, progress); }),
                        "kept.glb: clip \"Long\" is longer than the limit");
        VERIFY_CONTAINS(errorOf([&] { return exportFile({}, m_folder.filePath("none.obj"), {}, progress); }),
                        "no visible surface");
        progress.cancel();
        QVERIFY_THROWS_EXCEPTION(Cancelled, exportFile(walk(1), path, {}, progress));
        QCOMPARE(readBytes(path), "precious");
    }

    void anEmptySceneExports() { QVERIFY(exported({}).nodes.empty()); }
};

KEYARC_TEST(ExportTest)
#include "ExportTest.moc"
