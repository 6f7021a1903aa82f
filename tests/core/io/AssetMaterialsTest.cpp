#include "core/edit/nodes/Importing.h"
#include "core/edit/nodes/Nodes.h"
#include "tests/core/io/Assets.h"
#include "tests/support/Looks.h"
#include "tests/support/Reopening.h"

using namespace keyarc;
using namespace keyarc::test;

class AssetMaterialsTest : public Assets {
    Q_OBJECT

    static GltfBuilder paintedWith(const QByteArray& material,
                                   const QByteArray& textures = R"("textures": [{"source": 0}])");

private slots:
    void aMaterialComesBackAsItWas_data();
    void aMaterialComesBackAsItWas();
    void aTextureComesBackAsItWas_data();
    void aTextureComesBackAsItWas();
    void aLookFollowsTheFile();
    void aTintedNodeLeavesTheSharedMaterialAlone();
    void aMaterialKeepsItsNameWhenAllItsNodesFade();
    void aDeletedModelTakesItsPicturesWithIt();
    void theReportNamesWhatAFormatCannotHold();
    void theReportRemembersWhatCouldNotBeRead();
    void version1PartsBecomeMaterials();
};

GltfBuilder AssetMaterialsTest::paintedWith(const QByteArray& material, const QByteArray& textures)
{
    return triangleWith(paintedMesh + R"(, "nodes": [{"name": "Card", "mesh": 0}], "materials": [)" + material + "], "
                        + textures);
}

void AssetMaterialsTest::aMaterialComesBackAsItWas_data()
{
    QTest::addColumn<QByteArray>("material");
    const auto row = [](const char* name, const char* text) { QTest::newRow(name) << QByteArray(text); };
    row("empty", "{}");
    row("factors", R"({"name": "Skin", "doubleSided": true, "alphaMode": "MASK", "alphaCutoff": 0.25,
            "emissiveFactor": [0.1, 0.2, 0.3], "pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.002, 0.5, 0.7],
            "metallicFactor": 0, "roughnessFactor": 0.35}})");
    row("maps", R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1},
            "metallicRoughnessTexture": {"index": 0}}, "normalTexture": {"index": 0, "scale": -2},
            "occlusionTexture": {"index": 0, "strength": 0.5}, "emissiveTexture": {"index": 0, "extras": {"a": {}}}})");
    row("a transform", R"({"normalTexture": {"index": 0, "extensions": {"KHR_texture_transform":
            {"offset": [0.5, 0], "rotation": 1.25, "scale": [2, 3]}}}})");
    row("an empty transform", R"({"normalTexture": {"index": 0, "extensions": {"KHR_texture_transform": {}}}})");
    row("unlit", R"({"alphaMode": "BLEND", "extensions": {"KHR_materials_unlit": {}}})");
    row("specular and gloss", R"({"pbrMetallicRoughness": {"metallicFactor": 0.5, "baseColorTexture": {"index": 0}},
            "extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [0.5, 0.25, 1, 1],
            "specularFactor": [0.1, 0.2, 0.3], "glossinessFactor": 0.75, "diffuseTexture": {"index": 0}}}})");
    row("extensions", R"({"extensions": {"KHR_materials_ior": {}, "KHR_materials_emissive_strength":
            {"emissiveStrength": 8}, "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": {"index": 0,
            "extensions": {"KHR_texture_transform": {"rotation": 0.5}}}}, "STUDIO_toon": {"steps": 3, "rampTexture":
            {"index": 0}}}, "extras": {"node": 7, "quote\"d": [null, 1.5, "左"]}})");
    row("the largest float", R"({"extensions": {"KHR_materials_volume": {"attenuationDistance": 3.4028235e38}}})");
    row("past its range", R"({"emissiveFactor": [4, 0, 0], "pbrMetallicRoughness": {"roughnessFactor": 1.5}})");
}

void AssetMaterialsTest::aMaterialComesBackAsItWas()
{
    QFETCH(QByteArray, material);
    const Document document = opened(paintedWith(material));
    QCOMPARE(lostOnReopening(document), QString());
    const QJsonValue file = writtenFrom(document);
    QCOMPARE(file["materials"], QJsonArray{jsonIn(material)});
    QCOMPARE(file["textures"], jsonIn(R"([{"source": 0}])"));
    QCOMPARE(viewIn(file, file["images"][0]["bufferView"]), greenPng());
    QCOMPARE(m_report.lost, QStringList());
}

void AssetMaterialsTest::aTextureComesBackAsItWas_data()
{
    QTest::addColumn<QByteArray>("textures");
    QTest::addColumn<QByteArray>("required");
    QTest::newRow("a sampler") << QByteArray(
        R"("textures": [{"source": 0, "sampler": 0, "name": "Bark"}], "samplers":
            [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9986, "name": "Hard"}])")
                               << QByteArray();
    QTest::newRow("only KTX2") << QByteArray(R"("textures": [{"extensions": {"KHR_texture_basisu": {"source": 0}}}],
            "images": [{"uri": "data:image/ktx2;base64,q0tUWCAyMLsNChoK", "mimeType": "image/ktx2"}])")
                               << QByteArray("KHR_texture_basisu");
    QTest::newRow("KTX2 without its extension") << QByteArray(R"("textures": [{"source": 0}],
            "images": [{"uri": "data:image/ktx2;base64,q0tUWCAyMLsNChoK"}])")
                                                << QByteArray();
    QTest::newRow("WebP beside a PNG")
        << R"("textures": [{"source": 1, "extensions": {"EXT_texture_webp": {"source": 0}}}],
            "images": [{"uri": "data:image/webp;base64,UklGRgAAAABXRUJQ"}, {"uri": "data:image/png;base64,)"
            + greenPng().toBase64() + "\"}]"
        << QByteArray();
}

void AssetMaterialsTest::aTextureComesBackAsItWas()
{
    QFETCH(QByteArray, textures);
    QFETCH(QByteArray, required);
    const GltfBuilder model = paintedWith(R"({"emissiveTexture": {"index": 0}})", textures);
    const QJsonValue source = model.root;
    const QJsonValue file = writtenFrom(opened(model));
    QCOMPARE(file["textures"], source["textures"]);
    QCOMPARE(file["samplers"], source["samplers"]);
    QCOMPARE(file["extensionsRequired"][0].toString(), required);
    for (int index = 0; index < source["images"].toArray().size(); ++index) {
        QCOMPARE(viewIn(file, file["images"][index]["bufferView"]).toBase64(),
                 source["images"][index]["uri"].toString().section(',', 1));
    }
}

void AssetMaterialsTest::aLookFollowsTheFile()
{
    const Document document =
        opened(paintedWith(R"({"pbrMetallicRoughness": {"baseColorFactor": [0.21404114, 0, 1, 0.5],
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [1, 0], "texCoord": 1,
            "rotation": 1.5707963267949, "scale": [2, 3]}}}}, "emissiveFactor": [0.5, 0, 0],
            "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}}})"));
    const Look look = lookIn(document, document.node(1));
    COMPARE_NEAR(paintIn(document, document.node(1)), Vec4(0.5, 0, 1, 1), 1e-7);
    COMPARE_NEAR(look.emission, Vec3(2, 0, 0), 1e-9);
    QVERIFY(look.metallic == 1 && !look.doubleSided && look.map(MapSlot::BaseColor).uvSet == 1);
    // Scaled to (2, 3), turned anticlockwise in a picture whose V runs down, and shifted.
    COMPARE_NEAR(look.map(MapSlot::BaseColor).transform * Vec2(1, 1), Vec2(4, -2), 1e-9);
}

void AssetMaterialsTest::aTintedNodeLeavesTheSharedMaterialAlone()
{
    const QByteArray material = R"({"name": "Paint", "normalTexture": {"index": 0}})";
    Document document = opened(paintedWith(material));
    const NodeId copy = duplicateNodes(document, std::array{1}).front();
    document.editNode(copy).values.setVector(Property::Color, {1, 0, 0});
    const QJsonValue file = writtenFrom(document);
    QCOMPARE(file["materials"][0], jsonIn(material));
    QCOMPARE(file["materials"][1], jsonIn(R"json({"name": "Paint (Card 2)", "normalTexture": {"index": 0},
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})json"));
}

void AssetMaterialsTest::aMaterialKeepsItsNameWhenAllItsNodesFade()
{
    Document document = opened(triangleWith(R"("materials": [{"name": "Coat"}], "meshes": [{"primitives":
        [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "nodes": [{"name": "Hero", "children": [1, 2]}, {"mesh": 0}, {"mesh": 0}])"));
    document.clips[0].edit().channels[{{idOf(document, "Hero"), Property::Opacity}}] = {curveOf({{1, 1}, {9, 0}})};
    const QJsonValue file = writtenFrom(document);
    QCOMPARE(file["materials"], jsonIn(R"([{"name": "Coat", "alphaMode": "BLEND",
        "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 1]}}])"));
    QCOMPARE(file["animations"][0]["channels"][0]["target"]["extensions"]["KHR_animation_pointer"]["pointer"],
             "/materials/0/pbrMetallicRoughness/baseColorFactor");
    VERIFY_CONTAINS(m_report.contents, "only for players with KHR_animation_pointer");
    QCOMPARE(m_report.lost, QStringList());
}

void AssetMaterialsTest::aDeletedModelTakesItsPicturesWithIt()
{
    Document document = sceneOf(R"("nodes": [{"id": "floor", "type": "cube"}])");
    for (const char* name : {"First", "Second"}) {
        const QByteArray material =
            R"({"name": "Paint", "emissiveTexture": {"index": 0}, "extras": ")" + QByteArray(name) + "\"}";
        importNodes(document, 0, opened(paintedWith(material)), ImportedMotion::NewClips);
    }
    QCOMPARE(lostOnReopening(document), QString());
    removeNodes(document, poseOf(document), std::array{2});
    const QJsonValue file = writtenFrom(document);
    QCOMPARE(file["images"].toArray().size(), 1);
    const QJsonValue primitive = file["meshes"][file["nodes"][1]["mesh"].toInt()]["primitives"][0];
    QCOMPARE(file["materials"][primitive["material"].toInt()]["extras"].toString(), "Second");
}

void AssetMaterialsTest::theReportNamesWhatAFormatCannotHold()
{
    GltfBuilder model = paintedWith(R"({"name": "Coat", "occlusionTexture": {"index": 0}, "extras": {"id": 4},
            "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}})");
    model.root["meshes"] =
        jsonIn(R"([{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_1": 1}, "material": 0}]}])");
    model.root["extensions"] = jsonIn(R"({"STUDIO_notes": {"by": "me"}})");
    Document document = opened(model);
    document.scene.setNumber(Property::FloorShadow, 1);
    exported(document, "out.obj");
    VERIFY_CONTAINS(m_report.text(), "The floor shadow of the scene");
    for (const char* named : {"attribute TEXCOORD_1 of “Card”", "extension STUDIO_notes of the scene"}) {
        VERIFY_CONTAINS(m_report.text(), named);
    }
}

void AssetMaterialsTest::theReportRemembersWhatCouldNotBeRead()
{
    GltfBuilder model = paintedWith(R"({"normalTexture": {"index": 0, "scale": 2}})");
    model.root["images"] = jsonIn(R"([{"uri": "gone.png"}])");
    writeBytes(m_folder.filePath("in.gltf"), model.file());
    QCOMPARE(writtenFrom(loadFile(m_folder.filePath("in.gltf")).document)["materials"], jsonIn("[{}]"));
    VERIFY_CONTAINS(m_report.text(), "\"gone.png\" is missing");
}

void AssetMaterialsTest::version1PartsBecomeMaterials()
{
    const QByteArray mesh = R"({"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0], "indices": [0, 1, 2], "parts": [
            {"first": 0, "count": 3, "color": [1, 0.5, 0, 0.25], "alpha": "blend", "unlit": true},
            {"first": 0, "count": 3, "color": [1, 0.5, 0, 0.25], "alpha": "mask", "cutoff": 0.75}, {"first": 0, "count": 3}]})";
    const Document document = sceneOf(R"("version": 1, "meshes": [)" + mesh + ',' + mesh + R"(], "nodes": [
            {"id": "a", "type": "mesh", "mesh": 0}, {"id": "b", "type": "mesh", "mesh": 1, "color": [0.5, 1, 1]}])");
    QCOMPARE(document.materials.size(), 2);
    COMPARE_NEAR(paintIn(document, document.node(2)), Vec4(0.5, 0.5, 0, 0.25), 0);
    QVERIFY(lookIn(document, document.node(1)).shading == ShadingModel::Unlit);
    const Look masked = lookIn(document, document.node(1), 1);
    QVERIFY(masked.alpha == 1 && masked.alphaCutoff == 0.75 && masked.doubleSided && masked.metallic == 0);
    QCOMPARE(lookIn(document, document.node(1), 2).material, noMaterial);
}

KEYARC_TEST(AssetMaterialsTest)
#include "AssetMaterialsTest.moc"
