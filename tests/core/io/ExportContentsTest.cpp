#include "core/edit/nodes/Importing.h"
#include "core/io/bvh/Bvh.h"
#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "tests/core/io/Exporting.h"
#include "tests/support/Looks.h"

using namespace keyarc;
using namespace keyarc::test;

class ExportContentsTest : public Exporting {
    Q_OBJECT

private slots:
    void everyFeatureIsCarriedOrNamed()
    {
        Document source = loadFile(sourcePath("tests/data/version1.keyarc")).document;
        // These two frames hold a jump and a steep move. The whole clip would take ten times as long.
        source.clips[0].edit().start = 8;
        source.clips[0].edit().end = 10;
        const Document copy = exported(source, "all.gltf", {.clips = {0}});
        QVERIFY2(m_report.passes(), qPrintable(m_report.text()));
        for (const char* named : {"tick.wav", "c.svg", "camera cuts", "frame 5", "stacking order"}) {
            VERIFY_CONTAINS(m_report.lost.join('\n'), named);
        }
        QVERIFY(lookIn(copy, *copy.findByName("flap")).alphaMode == AlphaMode::Mask);
        QCOMPARE(textureIn(copy, *copy.findByName("flap"))->bytes,
                 textureIn(source, *source.findByName("flap"))->bytes);
        QCOMPARE(copy.findByName("flap")->mesh->morphs[0].name, "Swell");
        COMPARE_NEAR(paintIn(copy, *copy.findByName("Bäll “左”")), Vec4(0.9, 0.3, 0.2, 1), 1e-9);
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
            importNodes(scene, 0, model, ImportedMotion::NewClips);
        }
        scene = readScene(writeScene(scene)).document;
        QCOMPARE(exported(scene).credits, QStringList("CC BY 4.0"));
        exported(scene, "take.bvh");
        VERIFY_CONTAINS(m_report.text(), "The copyright notice: CC BY 4.0");
    }

    void aBvhKeepsItsOrdersAndAngles()
    {
        const QByteArray file =
            "HIERARCHY\nROOT Left_hip\n{\n\tOFFSET 0 1 0\n\tCHANNELS 6 Xposition Yposition Zposition Yrotation "
            "Xrotation Zrotation\n"
            "\tJOINT Knee\n\t{\n\t\tOFFSET 0 -2 0\n\t\tCHANNELS 3 Xrotation Zrotation Yrotation\n\t\tEnd "
            "Site\n\t\t{\n\t\t\tOFFSET 0 -1.5 0\n\t\t}\n\t}\n}\n"
            "MOTION\nFrames: 2\nFrame Time: 0.01\n1 2 3 170 95 -20 10 90 30\n1.5 2 3 200 100 -25 15 91 35\n";
        exported(readBvh(file).document, "out.bvh");
        QCOMPARE(readBytes(m_folder.filePath("out.bvh")), file);
    }

    void aBvhBakesScaleIntoItsBones()
    {
        const Document source = sceneOf(shortClip(
            R"({"id": "rig", "scale": [0.5, 0.5, 0.5], "rotation": [-90, 0, 0]}, {"id": "prop", "type": "cube"},
            {"id": "a", "type": "joint", "parent": "rig", "rotationMode": "axis-angle"}, {"id": "b{}", "type": "joint", "parent": "a", "position": [4, 0, 0]})",
            {keyed("a", "angle", {{3, 0}, {11, 90}})}));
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
        COMPARE_NEAR(paintIn(all, *all.findByName("Bäll_“左”")), Vec4(0.9, 0.3, 0.2, 1), 1e-5);
        QVERIFY(textureIn(all, *all.findByName("photo"))->bytes.startsWith("\xFF\xD8"));
    }
};

KEYARC_TEST(ExportContentsTest)
#include "ExportContentsTest.moc"
