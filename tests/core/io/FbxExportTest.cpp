#include "core/edit/nodes/CustomProperties.h"
#include "core/io/fbx/Objects.h"
#include "core/io/gltf/Gltf.h"
#include "tests/core/io/Exporting.h"
#include "tests/support/FbxText.h"
#include "tests/support/Models.h"

using namespace keyarc;
using namespace keyarc::test;

class FbxExportTest : public Exporting {
    Q_OBJECT

    /// Z is up, the unit is an inch, and the forearm ignores the arm's scale.
    static Document mayaArm()
    {
        FbxText file;
        const int arm =
            file.model("Arm", "PreRotation=10,20,30; Lcl Translation=1,2,3; Lcl Scaling=2,1,1", 0, "LimbNode");
        const int forearm = file.model(
            "Forearm", "PreRotation=0,0,45; RotationOrder=4; Lcl Translation=5,0,0; InheritType=2", arm, "LimbNode");
        file.triangle(file.model("Watch", "Lcl Translation=2,0,0", forearm));
        file.key(forearm, "Lcl Rotation", "Z", {{0, 0}, {12, 400}, {30, 10}}, 0x2108);
        return file.read("UnitScaleFactor=2.54; UpAxis=2; FrontAxis=1; FrontAxisSign=-1").document;
    }

    static void verifyWholeFrames(const Document& source, const Document& copy, double scale = 1)
    {
        const Clip& clip = *source.clips[0];
        for (int frame = 0; frame <= clip.end - clip.start; ++frame) {
            const Pose wanted = poseOf(source, clip.start + frame);
            const Pose got = poseOf(copy, frame);
            for (const NodePose& node : wanted.nodes) {
                const Affine& world = got.of(idOf(copy, node.node->name)).world;
                COMPARE_NEAR(Vec3(world.translation() / scale), node.origin(), 2e-3);
                COMPARE_NEAR(world.linear(), node.world.linear(), 3e-3);
            }
            if (const Box3 box = vertexBounds(wanted); !box.isEmpty()) {
                COMPARE_NEAR(Vec3(vertexBounds(got).max() / scale), box.max(), 1e-2);
            }
        }
    }

private slots:
    void aSkeletonGoesBackWithItsNamesAxesAndUnit()
    {
        const Document source = mayaArm();
        const Document copy = exported(source, "arm.fbx");
        verifyWholeFrames(source, copy);
        QCOMPARE(copy.nodes.size(), 3);
        QCOMPARE(m_report.lost, QStringList());
        const fbx::File file(readBytes(m_folder.filePath("arm.fbx")));
        QVERIFY(file.version == 7400 && file.settings.number("UpAxis") == 2);
        COMPARE_NEAR(file.settings.number("UnitScaleFactor"), 2.54, 1e-12);
        const auto model = [&](fbx::Text name) -> const fbx::Object& {
            return *std::ranges::find(file.objects, name, &fbx::Object::name);
        };
        COMPARE_NEAR(model("Arm").vector("PreRotation"), Vec3(10, 20, 30), 0);
        COMPARE_NEAR(model("Arm").vector("Lcl Translation"), Vec3(1, 2, 3), 0);
        COMPARE_NEAR(model("Arm").vector("Lcl Rotation"), Vec3(0, 0, 0), 1e-8);
        QVERIFY(model("Forearm").subtype == "LimbNode" && model("Forearm").number("InheritType") == 2
                && model("Forearm").number("RotationOrder") == 4);
    }

    void aGltfIsInMetresAndAnFbxMayBeInCentimetres()
    {
        verifyWholeFrames(mayaArm(), exported(mayaArm(), "arm.glb", {.tolerance = {1e-5, 0.01}}), 0.0254);
        verifyWholeFrames(mayaArm(), exported(mayaArm(), "arm.fbx", {.switches = {.centimetres = true}}), 2.54);
    }

    void splinesKeepTheAnimatorsKeys()
    {
        const Document copy = exported(mayaArm(), "arm.fbx", {.switches = {.splines = true}});
        verifyPlaysAlike(mayaArm(), copy);
        QCOMPARE(copy.clips[0]->channels.at({{idOf(copy, "Forearm"), Property::Rotation, 2}}).curve.keys.size(), 3);
    }

    void whateverMovesASceneIsRightOnWholeFrames_data()
    {
        QTest::addColumn<Document>("source");
        QTest::newRow("IK and plants") << plantedWalk(1);
        QTest::newRow("a skin and a shape") << readFbx(readBytes(sourcePath("tests/data/arm.fbx")), {}).document;
        QTest::newRow("a glTF's skin") << readGltf(skinnedArm().file(), {}).document;
        QTest::newRow("a child of a camera and of a light") << sceneOf(shortClip(
            R"({"id": "eye", "type": "camera", "scale": [1, 2, 3]}, {"id": "lamp", "type": "light", "parent": "eye", "position": [1, 2, 3]},
                                    {"id": "box", "type": "cube", "parent": "lamp", "position": [3, 0, 1], "rotation": [10, 20, 30]})",
            {keyed("eye", "rotation.y", {{3, 0}, {11, 200}}), keyed("eye", "focalLength", {{3, 20}, {11, 80}}),
             keyed("lamp", "intensity", {{3, 0}, {11, 4}})}));
    }

    void whateverMovesASceneIsRightOnWholeFrames()
    {
        QFETCH(Document, source);
        verifyWholeFrames(source, exported(source, "out.fbx"));
        QVERIFY2(!m_report.strays && !m_report.lost.join('\n').contains("Changes"), qPrintable(m_report.text()));
    }

    void bakedShapesHaveWeightsThatBlenderDoesNotClamp()
    {
        const Document copy = exported(loadFile(sourcePath("resources/examples/waving-flag.keyarc")).document, "a.fbx");
        QVERIFY2(!m_report.strays, qPrintable(m_report.text()));
        int weights = 0;
        for (const auto& [id, channel] : copy.clips[0]->channels) {
            for (int key = 0; id.address.property == Property::Weights && key < channel.curve.keys.size(); ++key) {
                const double weight = channel.curve.keys.value(key).x();
                QVERIFY(weight >= 0 && weight < 1.001);
                ++weights;
            }
        }
        QVERIFY(weights > 100);
    }

    void aJumpThatIsTakenBackAtOnceIsNoError()
    {
        const Document source =
            sceneOf(R"("nodes": [{"id": "a"}], "clips": [{"channels": [{"node": "a", "property": "position.x",
            "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 4, "value": 1, "interpolation": "step"},
                     {"frame": 6, "value": 5, "interpolation": "step"}, {"frame": 6.001, "value": 1}, {"frame": 9, "value": 1}]}]}])");
        COMPARE_NEAR(worldOf(exported(source, "a.glb"), "a", 6).translation(), Vec3(5, 0, 0), 1e-6);
        QVERIFY2(!m_report.strays, qPrintable(m_report.text()));
    }

    void aStraightMoveHasTwoKeysUnlessEveryFrameIsAskedFor()
    {
        const Document source = sceneOf(shortClip(
            R"({"id": "ball"})", {keyed("ball", "position.x", {{3, 0}, {11, 8}}, R"(, "interpolation": "linear")")}));
        for (const char* name : {"out.fbx", "out.glb"}) {
            QCOMPARE(exported(source, name).clips[0]->channels.at({{1}}).curve.keys.size(), 2);
            QCOMPARE(exported(source, name, {.switches = {.everyFrame = true}})
                         .clips[0]
                         ->channels.at({{1}})
                         .curve.keys.size(),
                     9);
        }
    }

    void inBetweensPlayWhetherOrNotTheFormatHasThem()
    {
        Document source = readFbx(readBytes(sourcePath("tests/data/arm.fbx")), {}).document;
        Mesh mesh = *source.nodes[0]->mesh;
        mesh.morphs[0].inBetweens = {{0.4, Points::Constant(3, 3, 4)}};
        source.nodes[0].edit().mesh = std::make_shared<Mesh>(mesh);
        for (const bool kept : {true, false}) {
            const Document copy = exported(source, "out.fbx", {.switches = {.inBetweens = kept}});
            verifyWholeFrames(source, copy);
            QCOMPARE(copy.findByName("Skin")->mesh->morphs.size(), kept ? 1 : 2);
        }
        exported(source, "out.glb");
        QVERIFY(!m_report.strays);
        VERIFY_CONTAINS(m_report.lost.join('\n'), "in-betweens of “Skin”");
    }

    void texturesAndCustomPropertiesGoOut()
    {
        writeBytes(m_folder.filePath("oak.png"), greenPng());
        writeTextured(m_folder.filePath("card.obj"), "oak.png");
        Document source = loadFile(m_folder.filePath("card.obj")).document;
        QFile::remove(m_folder.filePath("oak.png"));
        setCustomProperty(source, 1, {"Tag", CustomType::Text, "loot"});
        setCustomProperty(source, 1, {"Worth", CustomType::Integer});
        source.editNode(1).values.setNumber(Property::Custom, 7);
        const Document copy = exported(source, "out.fbx");
        QVERIFY(copy.materials.at(0)->name == "Paint"
                && copy.materials[0]->map(MapSlot::BaseColor).image->bytes == greenPng());
        QVERIFY(copy.node(1).custom == source.node(1).custom && copy.node(1).values.number(Property::Custom) == 7);
        exported(source, "out.gltf");
        QCOMPARE(jsonOf("out.gltf")[u"nodes"][0][u"extras"], QJsonValue(QJsonObject{{"Tag", "loot"}, {"Worth", 7}}));
    }
};

KEYARC_TEST(FbxExportTest)
#include "FbxExportTest.moc"
