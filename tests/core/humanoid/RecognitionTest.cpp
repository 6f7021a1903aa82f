#include "core/edit/nodes/Nodes.h"
#include "core/io/gltf/Gltf.h"
#include "core/ops/BoneMaps.h"
#include "tests/support/Reopening.h"
#include "tests/support/Scripted.h"

using namespace keyarc;
using namespace keyarc::test;

class RecognitionTest : public QObject {
    Q_OBJECT

private slots:
    void everyBoneIsFound_data()
    {
        QTest::addColumn<QString>("prefix");
        QTest::addColumn<QString>("names");
        QTest::newRow("Mixamo") << "mixamorig:" << Build().names;
        QTest::newRow("Unreal") << ""
                                << "pelvis spine_01 spine_05 neck_01 head clavicle_{s} upperarm_{s} lowerarm_{s} "
                                   "hand_{s} thigh_{s} calf_{s} foot_{s} ball_{s} {f}_0{n}_{s}";
        QTest::newRow("Rigify") << "DEF-"
                                << "spine spine.001 spine.003 spine.004 spine.006 shoulder.{S} upper_arm.{S} "
                                   "forearm.{S} hand.{S} thigh.{S} shin.{S} foot.{S} toe.{S} f_{f}.0{n}.{S}";
        QTest::newRow("Biped") << "Bip01 "
                               << "Pelvis Spine Spine2 Neck Head {S}~Clavicle {S}~UpperArm {S}~Forearm {S}~Hand "
                                  "{S}~Thigh {S}~Calf {S}~Foot {S}~Toe0 {S}~Finger{n}";
        QTest::newRow("Character Creator") << "CC_Base_"
                                           << "Hip Waist Spine02 NeckTwist01 Head {S}_Clavicle {S}_Upperarm "
                                              "{S}_Forearm {S}_Hand {S}_Thigh {S}_Calf {S}_Foot {S}_ToeBase {S}_{f}{n}";
        QTest::newRow("SMPL") << ""
                              << "pelvis spine1 spine3 neck head {side}_collar {side}_shoulder {side}_elbow "
                                 "{side}_wrist {side}_hip {side}_knee {side}_ankle {side}_foot {side}_{f}{n}";
        QTest::newRow("names that mean nothing") << "" << "";
    }

    void everyBoneIsFound()
    {
        QFETCH(QString, prefix);
        QFETCH(QString, names);
        Random random;
        for (int round = 0; round < 4; ++round) {
            Document figure = figureOf({.names = names,
                                        .prefix = prefix,
                                        .legs = random.between(0.5, 1.8),
                                        .droop = 20.0 * round,
                                        .size = round % 2 == 0 ? 1.0 : 100.0,
                                        .fingers = true,
                                        .twists = round > 1,
                                        .anyAxes = true});
            transformRest(figure, partOf(figure, "hips"), Affine(random.rotation()));
            const std::vector<Humanoid> found = humanoidsOf(figure);
            QCOMPARE(found.size(), 1);
            for (int index = 1; index < humanBoneCount; ++index) {
                const auto bone = static_cast<HumanBone>(index);
                QVERIFY2(found[0][bone] == partOf(figure, nameOf(bone)), qPrintable(nameOf(bone)));
            }
        }
    }

    void feetNeedNotBeTheShinsChildren()
    {
        const Document figure = figureOf({.names = "", .looseFeet = true});
        const Humanoid map = humanoidsOf(figure).at(0);
        QCOMPARE(map.leg(rightSide)[2], partOf(figure, "rightFoot"));
        QCOMPARE(map[HumanBone::Root], partOf(figure, "root"));
    }

    void aQuadrupedIsNoHumanoidWhateverItsNames()
    {
        Document beast = figureOf({.droop = 90});
        beast.editNode(partOf(beast, "spine")).values.setVector(Property::Rotation, {90, 0, 0});
        QVERIFY(humanoidsOf(beast).empty());
    }

    void eachOfSeveralIsFound()
    {
        Document crowd = figureOf();
        const NodeId copy = duplicateNodes(crowd, std::array{partOf(crowd, "hips")}).front();
        Scripted editor(crowd);
        QCOMPARE(humanoidsOf(crowd).size(), 2);
        editor.select(std::array{copy + 3});
        QCOMPARE(requireHumanoid(editor.state()).hips(), copy);
    }

    void anAvatarsOwnMapCounts_data()
    {
        QTest::addColumn<QByteArray>("extension");
        QTest::newRow("VRM 0") << QByteArray(
            R"({"VRM": {"humanoid": {"humanBones": [{"bone": "hips", "node": 0}, {"bone": "leftThumbProximal", "node": 1}, {"bone": "head", "node": 9}]}}})");
        QTest::newRow("VRM 1") << QByteArray(
            R"({"VRMC_vrm": {"humanoid": {"humanBones": {"hips": {"node": 0}, "leftThumbMetacarpal": {"node": 1}}}}})");
    }

    void anAvatarsOwnMapCounts()
    {
        QFETCH(QByteArray, extension);
        const Document avatar =
            readGltf(
                R"({"asset": {"version": "2.0"}, "nodes": [{"name": "a", "children": [1]}, {"name": "b"}], "extensions": )"
                    + extension + '}',
                {})
                .document;
        QCOMPARE(entriesOf(avatar, humanoidsOf(avatar).at(0)), QStringList({"hips=a", "leftThumbMetacarpal=b"}));
    }

    void aCorrectionIsSavedWithTheSceneAndAsAPreset()
    {

        Scripted editor(figureOf({.prefix = "a:"}));
        editor.run("humanoid.map", {{"bones", QStringList{"head=a:Neck", "leftToes="}}});
        const Humanoid map = humanoidsOf(editor.document()).at(0);
        QCOMPARE(map[HumanBone::Head], partOf(editor.document(), "neck"));
        QCOMPARE(map[HumanBone::Neck], noNode);
        QCOMPARE(map[HumanBone::Toes], noNode);
        QCOMPARE(lostOnReopening(editor.document()), QString());

        editor.run("humanoid.savePreset", {{"name", "../Mine"}});
        Scripted other(figureOf({.prefix = "b:"}));
        other.run("humanoid.applyPreset", {{"name", "../Mine"}});
        QCOMPARE(humanoidsOf(other.document()).at(0), map);
        VERIFY_CONTAINS(errorOf([&] { return other.run("humanoid.map", {{"bones", QStringList("leftHnd=b:Head")}}); }),
                        "leftHand");
    }
};

KEYARC_TEST(RecognitionTest)
#include "RecognitionTest.moc"
