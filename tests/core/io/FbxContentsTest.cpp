#include "core/io/fbx/Conventions.h"
#include "core/view/Camera.h"
#include "tests/support/Checks.h"
#include "tests/support/FbxText.h"
#include "tests/support/Models.h"
#include "tests/support/Samples.h"

#include <QtEndian>

using namespace keyarc;
using namespace keyarc::test;

namespace {

QByteArray fbxArm()
{
    return readBytes(sourcePath("tests/data/arm.fbx"));
}

/// A binary file of one record, whose one value is a deflated array that claims to hold `count` doubles.
QByteArray fbxClaiming(quint32 count)
{
    const auto word = [](quint32 number) {
        QByteArray bytes(4, '\0');
        qToLittleEndian(number, bytes.data());
        return bytes;
    };
    const QByteArray array = 'd' + word(count) + word(1) + word(4) + "junk";
    return QByteArray().append(fbx::binaryMagic) + '\0' + word(7400) + word(27 + 14 + array.size()) + word(1)
        + word(array.size()) + "\1A" + array + QByteArray(13, '\0');
}

} // namespace

class FbxContentsTest : public QObject {
    Q_OBJECT

private slots:
    void aSkinAndAShapePlayFromTheStartOfTheTake()
    {
        const Loaded loaded = readFbx(fbxArm(), {});
        const Document& scene = loaded.document;
        QVERIFY(scene.fps == 30 && scene.clips[0]->name == "Bend" && scene.clips[0]->end == 30);
        // One vertex has no bone, one has the blend shape, and one swings round (0, 1).
        COMPARE_NEAR(verticesOf(scene, "Skin", 0), (Mat3() << 0, 1, 0, 0, 0, 3, 0, 0, 0).finished(), 1e-6);
        COMPARE_NEAR(verticesOf(scene, "Skin", 30), (Mat3() << 0, 3, -2, 0, 0, 1, 0, 0, 0).finished(), 1e-6);
        QCOMPARE(loaded.warnings, QStringList());
    }

    void dualQuaternionsKeepATwistFromPinching_data()
    {
        QTest::addColumn<QByteArray>("records");
        QTest::addColumn<double>("radius");
        QTest::newRow("linear") << QByteArray() << 0.5;
        QTest::newRow("dual") << QByteArray(R"(SkinningType: "DualQuaternion")") << 1.0;
        QTest::newRow("half of each") << QByteArray("SkinningType: \"Blend\"\nIndexes: 2\nBlendWeights: 0.5") << 0.75;
    }

    void dualQuaternionsKeepATwistFromPinching()
    {
        QFETCH(QByteArray, records);
        QFETCH(double, radius);
        FbxText file;
        const int skin = file.join(file.add("Deformer", {}, "Skin", {}, records), file.triangle(file.model("Arm")));
        for (const char* turn : {"Lcl Rotation=0,0,0", "Lcl Rotation=120,0,0"}) {
            const int cluster = file.add("Deformer", {}, "Cluster", {},
                                         "Indexes: 2\nWeights: 0.5\nTransform: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1");
            file.join(file.model("Bone", turn, 0, "LimbNode"), file.join(cluster, skin));
        }
        COMPARE_NEAR(Vec3(verticesOf(file.read().document, "Arm").col(2)), Vec3(radius * Vec3(0, 0.5, std::sqrt(0.75))),
                     1e-6);
    }

    void aShapePassesThroughItsInBetweens()
    {
        FbxText file;
        const int shapes = file.join(file.add("Deformer", {}, "BlendShape"), file.triangle(file.model("Lid")));
        const int channel = file.join(
            file.add("Deformer", "Blink", "BlendShapeChannel", {}, "DeformPercent: 75\nFullWeights: 50,100"), shapes);
        for (const QByteArray offset : {"0,0,2", "4,0,0"}) {
            file.join(file.add("Geometry", {}, "Shape", {}, "Indexes: 0\nVertices: " + offset), channel);
        }
        COMPARE_NEAR(Vec3(verticesOf(file.read().document, "Lid").col(0)), Vec3(2, 0, 1), 1e-6);
    }

    void coloursAreSrgbAndEveryUvSetIsKept()
    {
        const auto element = [](const QByteArray& kind, const QByteArray& values) {
            return "LayerElement" + kind
                + ": 0 {\nMappingInformationType: \"AllSame\"\nReferenceInformationType: \"Direct\"\n" + values
                + "\n}\n";
        };
        FbxText file;
        file.triangle(file.model("Card"),
                      element("Color", "Colors: 0.5,0,1,0.5") + element("UV", "UV: 0,0")
                          + element("UV", "UV: 0.5,0.25"));
        const auto mesh = file.read().document.nodes[0]->mesh;
        COMPARE_NEAR(Vec4(mesh->colors.col(0).cast<double>()), Vec4(0.214, 0, 1, 0.5), 1e-3);
        COMPARE_NEAR(Vec2(uvSetOf(*mesh, 1).col(2).cast<double>()), Vec2(0.5, 0.75), 0);
    }

    void aMaterialKeepsItsNameAndItsEmbeddedTexture()
    {
        FbxText file;
        const int card = file.model("Card");
        file.triangle(card);
        const int material = file.join(file.add("Material", "Paint", "", "ShininessExponent=25; Opacity=0.5"), card);
        file.join(file.add("Video", {}, "Clip", {}, "Content: ,\n\"" + greenPng().toBase64() + '"'),
                  file.join(file.add("Texture", {}, ""), material, "DiffuseColor"));
        const Material paint = *file.read().document.materials.at(0);
        QVERIFY(paint.name == "Paint" && paint.map(MapSlot::BaseColor).image->bytes == greenPng());
        QVERIFY(paint.values.number(Property::Roughness) == 0.5 && paint.values.number(Property::BaseAlpha) == 0.5);
    }

    void aCameraLooksAlongItsXThroughAKeyedLens()
    {
        FbxText file;
        const int lens = file.equipment("Camera",
                                        "ApertureMode=3; FocalLength=35; FilmWidth=1.41732283; AspectWidth=1280; "
                                        "AspectHeight=720; FarPlane=20000")
                             .second;
        file.key(lens, "FocalLength", "FocalLength", {{0, 35}, {30, 18}});
        const Document scene = file.read().document;
        COMPARE_NEAR(poseOf(scene).camera()->values.number(Property::FocalLength), 41.5, 0.05);
        // An 18 mm lens on a 36 mm film sees 45° to each side.
        const Camera camera = cameraOf(*poseOf(scene, 30).camera(), {1280, 720});
        COMPARE_NEAR(camera.project(Vec3(500, 0, 500)).value_or(Vec2::Zero()), Vec2(1280, 360), 1e-3);
        QCOMPARE(camera.farClip, 20000);
    }

    void anOrthographicCameraAndASpotKeepTheirSizes()
    {
        FbxText file;
        file.equipment("Camera", "CameraProjectionType=1; OrthoZoom=2");
        file.equipment("Light", "LightType=2; OuterAngle=30; InnerAngle=10");
        const Pose pose = poseOf(file.read().document);
        QVERIFY(pose.nodes[0].values.flag(Property::Projection) && pose.nodes[0].values.number(Property::Height) == 60);
        QCOMPARE(pose.nodes[1].values.number(Property::SpotAngle), 30);
        COMPARE_NEAR(Vec3(pose.nodes[1].world.linear() * -Vec3::UnitZ()), Vec3(0, -1, 0), 1e-9);
    }

    void customPropertiesKeepTheirValuesAndKeys()
    {
        FbxText file;
        file.key(file.model("Hero", R"(Tag*="a &quot;b&quot;"; Aim*=1,2,3; Health*=5)"), "Health", "Health",
                 {{0, 5}, {30, 0}});
        const Pose pose = poseOf(file.read().document, 15);
        QCOMPARE(pose.nodes[0].node->custom.at(0).text, "a \"b\"");
        QVERIFY(std::ranges::equal(pose.nodes[0].values.numbers(Property::Custom), std::array{1.0, 2.0, 3.0, 2.5}));
    }

    void embeddedAudioBecomesTheClipsSound()
    {
        FbxText file;
        file.model("Hero");
        file.join(file.add("Audio", "Step", "Clip", {}, "Content: ,\n\"UklGRg==\""),
                  file.join(file.add("AudioLayer", {}, ""), 1));
        const auto sound = file.read().document.clips[0]->sounds.at(0).sound;
        QVERIFY(sound->bytes == "RIFF");
    }

    void aFileAsPeopleSaveItReadsAlike()
    {
        const auto wanted = verticesOf(readFbx(fbxArm(), {}).document, "Skin", 30);
        for (const QByteArray& text : {"\xEF\xBB\xBF" + fbxArm(), fbxArm().replace("\n", "\r\n"),
                                       fbxArm().replace("\n", "\r"), fbxArm().trimmed()}) {
            COMPARE_NEAR(verticesOf(readFbx(text, {}).document, "Skin", 30), wanted, 0);
        }
    }

    void namesThatAreNotUtf8StayDistinct()
    {
        const Loaded loaded =
            readFbx(fbxArm().replace("rig:Bone", "bl\xE9").replace("Model::Skin", "Model::bl\xE8"), {});
        VERIFY_CONTAINS(loaded.notes.join('\n'), "“bl%E8” and “bl%E9”");
    }

    void aBadFileNamesItsFault_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("cut short") << fbxArm().first(900) << "cut short";
        QTest::newRow("binary, cut short") << fbxClaiming(1).chopped(20) << "cut short";
        QTest::newRow("something else") << QByteArray("<html></html>") << "not an FBX";
        QTest::newRow("too old") << fbxArm().replace("7400", "5800") << "older than FBX 6";
        QTest::newRow("nested") << "; FBX\n" + QByteArray("A: {\n").repeated(100'000) << "line 202";
        QTest::newRow("in a loop") << fbxArm().replace("21,0", "21,22") << "its own ancestor";
        QTest::newRow("a missing vertex") << fbxArm().replace("0,1,-3", "0,1,-9") << "vertex 8 of 3";
        QTest::newRow("an array past the limit") << fbxClaiming(4'000'000'000) << "more numbers than the limit";
        QTest::newRow("an array that cannot unpack so far") << fbxClaiming(900'000'000) << "fewer bytes";
    }

    void aBadFileNamesItsFault()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(errorOf([&] { return readFbx(bytes, "/nonexistent"); }), cause);
    }
};

KEYARC_TEST(FbxContentsTest)
#include "FbxContentsTest.moc"
