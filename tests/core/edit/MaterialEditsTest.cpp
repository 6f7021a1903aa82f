#include "core/edit/nodes/MaterialEdits.h"

#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Layers.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/Clipboard.h"
#include "core/edit/keys/Posing.h"
#include "core/edit/nodes/MapEdits.h"
#include "core/eval/Track.h"
#include "core/eval/surface/Look.h"
#include "tests/support/Checks.h"
#include "tests/support/Models.h"

using namespace keyarc;
using namespace keyarc::test;

class MaterialEditsTest : public QObject {
    Q_OBJECT

    enum : int { A = 1, B, C, Plain, Skin = firstMaterial, Cloth, Spare };

    /// Skin's roughness rises by 0.1 a frame, from 0 on frame 0 to 1 on frame 10.
    static Document dressed()
    {
        return sceneOf(R"("materials": [
            {"id": "Skin", "parameterNames": ["KHR_materials_ior/ior", "baseColor/rotation"], "parameters": [1.5, 0]},
            {"id": "Cloth", "parameterNames": ["baseColor/rotation"], "parameters": [0]}, {"id": "Spare"}],
        "nodes": [{"id": "a", "type": "cube", "materials": ["Skin"]}, {"id": "b", "type": "cube", "materials": ["Skin"]},
            {"id": "c", "type": "cube", "materials": ["Cloth"]}, {"id": "plain", "type": "cube", "color": [1, 0.5, 0]}],
        "clips": [{"start": 0, "end": 20, "channels": [
            {"material": "Skin", "property": "roughness", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 10, "value": 1}]},
            {"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 1}]}]}])");
    }

    static double roughnessAt(const Document& scene, MaterialId material, double frame, int clip = 0)
    {
        return playedValue(scene, *scene.clips[clip], {material, Property::Roughness}, frame).x();
    }

    static std::shared_ptr<const Image> pictureOf(const QByteArray& bytes)
    {
        return std::make_shared<Image>(Image{"picture", bytes});
    }

private slots:
    void aMaterialGoesWithItsLastUser()
    {
        Document scene = dressed();
        assignMaterial(scene, std::array<int, 1>{A}, 0, Cloth);
        QCOMPARE(usersOf(scene, Skin), std::vector<int>{B});
        assignMaterial(scene, std::array<int, 1>{B}, 0, noMaterial);
        QVERIFY(!scene.findMaterial(Skin) && scene.node(B).materials.empty());
        QCOMPARE(scene.clips[0]->channels.size(), 1);
        QCOMPARE(removeAllUnusedMaterials(scene), QStringList("Spare"));
        QCOMPARE(scene.materials.size(), 1);
    }

    void aNewMaterialChangesNothingThatIsSeen_data()
    {
        QTest::addColumn<bool>("keyed");
        QTest::newRow("it takes a fixed colour") << false;
        QTest::newRow("a keyed colour stays on the node") << true;
    }

    void aNewMaterialChangesNothingThatIsSeen()
    {
        QFETCH(bool, keyed);
        Document scene = dressed();
        if (keyed) {
            setKeys(scene, {}, scene.addressesOf(Plain, Property::Color));
        }
        const MaterialId id = assignNewMaterial(scene, std::array<int, 1>{Plain}, 0);
        const Pose pose = poseOf(scene);
        const Look look = lookOf(pose, pose.of(Plain), *scene.node(Plain).geometry(), 0);
        QCOMPARE(look.material, id);
        COMPARE_NEAR(look.color, Vec3(1, 0.5, 0), 0);
        QCOMPARE(scene.material(id).values.vector(Property::BaseColor).isOnes(), keyed);
    }

    void aLockedNodeKeepsItsMaterial()
    {
        Document scene = dressed();
        scene.editNode(A).values.setNumber(Property::Locked, 1);
        const Document before = scene;
        VERIFY_CONTAINS(errorOf([&] { return assignNewMaterial(scene, std::array<int, 1>{A}, 0); }), "locked");
        VERIFY_CONTAINS(errorOf([&] { return copyMaterialFor(scene, A, Skin); }), "locked");
        QVERIFY(scene == before);
        assignMaterial(scene, std::array<int, 2>{A, B}, 0, Cloth);
        QCOMPARE(usersOf(scene, Skin), std::vector<int>{A});
    }

    void aCopyHasItsOwnKeysInEveryClip()
    {
        Document scene = dressed();
        duplicateClip(scene, 0);
        const MaterialId copy = copyMaterialFor(scene, B, Skin);
        QCOMPARE(scene.material(copy).title(), "Skin 2");
        QCOMPARE(usersOf(scene, copy), std::vector<int>{B});
        setKey(scene, {.frame = 10}, {copy, Property::Roughness}, scalarValue(0.5));
        COMPARE_NEAR(Vec3(roughnessAt(scene, copy, 4), roughnessAt(scene, copy, 4, 1), roughnessAt(scene, Skin, 4)),
                     Vec3(0.2, 0.4, 0.4), 1e-12);
    }

    void aNewMapTakesEffect()
    {
        Document scene = dressed();
        for (const MapInfo& info : mapSlots()) {
            setMapPicture(scene, Cloth, info.slot, pictureOf(greenPng()));
        }
        const Pose pose = poseOf(scene);
        const Look look = lookOf(pose, pose.of(C), *scene.node(C).geometry(), 0);
        COMPARE_NEAR(look.emission, Vec3::Ones(), 1e-12);
        QCOMPARE(look.metallic, 1.0);
        QCOMPARE(look.alphaMode, AlphaMode::Blend);
    }

    void whatToldOfTheOldTextureGoes_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<bool>("reloads");
        QTest::addColumn<bool>("stays");
        QTest::newRow("replaced") << greenPng() << false << false;
        QTest::newRow("removed") << QByteArray() << false << false;
        QTest::newRow("reloaded") << greenPng() + "more" << true << true;
        QTest::newRow("reloaded as a JPEG") << QByteArray("\xFF\xD8\xFF\xE0") << true << false;
    }

    void whatToldOfTheOldTextureGoes()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(bool, reloads);
        QFETCH(bool, stays);
        Document scene = dressed();
        const auto old = std::make_shared<Image>(Image{"old", greenPng(), {}, {}, R"({"extras":1,"mimeType":"a"})"});
        Material& material = scene.editMaterial(Skin);
        material.map(MapSlot::Normal) = {old, 1, Wrap::Mirror};
        material.passthrough = {{"normal", {"{}"}}, {"material", {"{}"}}};
        if (reloads) {
            const auto fresh = adoptReloaded(scene, *old, {"new", bytes});
            QCOMPARE(fresh->name, "old");
            QCOMPARE(fresh->gltfNotes, stays ? old->gltfNotes : R"({"extras":1})");
        } else {
            setMapPicture(scene, Skin, MapSlot::Normal, bytes.isEmpty() ? nullptr : pictureOf(bytes));
        }
        QCOMPARE(scene.material(Skin).passthrough.contains("normal"), stays);
        QVERIFY(scene.material(Skin).passthrough.contains("material"));
        QCOMPARE(scene.material(Skin).map(MapSlot::Normal).wrapU, bytes.isEmpty() ? Wrap::Repeat : Wrap::Mirror);
    }

    void keysArePastedOnTheRightMaterial_data()
    {
        QTest::addColumn<bool>("withNode");
        QTest::addColumn<std::vector<int>>("selected");
        QTest::addColumn<int>("target");
        QTest::newRow("its namesake") << false << std::vector<int>{} << int(Skin);
        QTest::newRow("its namesake, among others") << false << std::vector<int>{B, C} << int(Skin);
        QTest::newRow("the selection's") << false << std::vector<int>{C} << int(Cloth);
        QTest::newRow("along with its node") << true << std::vector<int>{C} << int(Cloth);
    }

    void keysArePastedOnTheRightMaterial()
    {
        QFETCH(bool, withNode);
        QFETCH(std::vector<int>, selected);
        QFETCH(int, target);
        Document scene = dressed();
        KeySelection keys = allKeys(scene);
        withNode ? void() : void(keys.remove(xChannel));
        const KeySelection pasted = paste(scene, {.frame = 30}, copyKeys(scene, 0, keys), selected);
        QCOMPARE(pasted.size(), keys.size());
        COMPARE_NEAR(roughnessAt(scene, target, 33), 0.3, 1e-12);
    }

    void aParameterIsPastedByItsName()
    {
        Document scene = dressed();
        setKey(scene, {}, {Skin, Property::Parameters, 0}, scalarValue(2));
        setKey(scene, {}, {Skin, Property::Parameters, 1}, scalarValue(0.25));
        paste(scene, {}, copyKeys(scene, 0, allKeys(scene)), std::array<int, 1>{C});
        QCOMPARE(playedValue(scene, *scene.clips[0], {Cloth, Property::Parameters, 0}, 0).x(), 0.25);
        QVERIFY(!scene.clips[0]->animates({Cloth, Property::Parameters, 1}));
    }

    void aNodesPoseHasItsMaterials()
    {
        const std::array<int, 2> both{A, B};
        Document scene = dressed();
        tween(scene, {.frame = 2}, both, 0.75);
        COMPARE_NEAR(roughnessAt(scene, Skin, 2), 0.75, 1e-12);
        carryPose(scene, {.frame = 2}, both, 15);
        COMPARE_NEAR(roughnessAt(scene, Skin, 15), 0.75, 1e-12);
        paste(scene, {.frame = 18}, copyPose(scene, {.frame = 0}, both), both);
        QCOMPARE(roughnessAt(scene, Skin, 18), 0.0);
    }

    void itsKeysFollowEditsOfTime()
    {
        const ChannelId roughness{{Skin, Property::Roughness}};
        Document scene = dressed();
        rippleTime(scene, 0, 5, 3, std::array<int, 1>{C});
        QCOMPARE(framesOf(scene, roughness), std::vector({0.0, 10.0}));
        rippleTime(scene, 0, 5, 3, std::array<int, 2>{A, B});
        QCOMPARE(framesOf(scene, roughness), std::vector({0.0, 13.0}));
        setFrameRate(scene, 48, true);
        QCOMPARE(framesOf(scene, roughness), std::vector({0.0, 26.0}));
    }

    void aLayerCorrectsIt()
    {
        Document scene = dressed();
        const int layer = addLayer(scene, 0);
        setZeroKeys(scene, {.frame = 2, .layer = layer}, std::array<int, 1>{B});
        setKey(scene, {.frame = 6, .layer = layer}, {Skin, Property::Roughness}, scalarValue(0.1));
        Progress progress;
        mergeLayers(scene, 0, progress);
        COMPARE_NEAR(Vec2(roughnessAt(scene, Skin, 2), roughnessAt(scene, Skin, 6)), Vec2(0.2, 0.1), 1e-4);
    }
};

KEYARC_TEST(MaterialEditsTest)
#include "MaterialEditsTest.moc"
