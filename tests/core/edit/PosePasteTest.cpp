#include "core/edit/clips/Layers.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/rig/MirroredPose.h"
#include "core/edit/rig/PairChecks.h"
#include "core/edit/rig/Planting.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Symmetry.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

/// Poses that are pasted between FK and IK, plainly or mirrored.
class PosePasteTest : public QObject {
    Q_OBJECT

    static constexpr int fkClip = 0;
    static constexpr int ikClip = 1;
    static constexpr int otherIkClip = 2;

    [[nodiscard]] NodeId id(const QString& name) const { return idOf(m_document, name); }

    /// With none named, the whole character.
    [[nodiscard]] std::vector<NodeId> ids(const QStringList& names, int clip) const
    {
        std::vector<NodeId> nodes;
        std::ranges::transform(names, std::back_inserter(nodes), [this](const QString& name) { return id(name); });
        return names.isEmpty() ? characterOf(m_document, *m_document.clips[clip], {}) : nodes;
    }

    void key(int clip, const QString& name, Property property, const Vec3& value)
    {
        keyValues(m_document, {clip}, vectorValues(id(name), property, value));
    }

    void giveIk(int clip, const QString& tip)
    {
        Progress progress;
        addIk(m_document, {clip}, id(tip), {}, progress);
    }

    /// Each clip has the left leg in another pose.
    void poseLegs()
    {
        m_document = sceneOf(biped({}, R"({"name": "FK"}, {"name": "IK"}, {"name": "Other IK"})"));
        key(fkClip, "Thigh L", Property::Rotation, {-50, 20, 10});
        key(fkClip, "Knee L", Property::Rotation, {70, 0, 0});
        key(fkClip, "Ankle L", Property::Rotation, {-15, 5, 0});
        for (const int clip : {ikClip, otherIkClip}) {
            giveIk(clip, "Ankle L");
            giveIk(clip, "Ankle R");
            key(clip, "Ankle L target", Property::Position, {0.3, 0.2 + 0.1 * clip, -0.2});
            key(clip, "Ankle L target", Property::Rotation, {20, 10.0 * clip, 0});
        }
    }

    Document m_document;

private slots:
    void aLimbTakesThePoseThatWasShown_data()
    {
        QTest::addColumn<int>("from");
        QTest::addColumn<int>("to");
        QTest::addColumn<QStringList>("names");
        QTest::addColumn<bool>("mirrors");
        const QStringList leg{"Thigh L", "Knee L", "Ankle L"};
        for (const bool mirrors : {false, true}) {
            const auto row = [&](const char* name, int from, int to, const QStringList& names) {
                QTest::addRow("%s%s", name, mirrors ? ", mirrored" : "") << from << to << names << mirrors;
            };
            row("character, FK to IK", fkClip, ikClip, {});
            row("character, IK to FK", ikClip, fkClip, {});
            row("character, IK to IK", ikClip, otherIkClip, {});
            row("joints, FK to IK", fkClip, ikClip, leg);
            row("joints, IK to FK", ikClip, fkClip, leg);
            row("joints, IK to IK", ikClip, otherIkClip, leg);
            row("target, FK to IK", fkClip, ikClip, {"Ankle L target"});
            row("target, IK to FK", ikClip, fkClip, {"Ankle L target"});
            row("foot, IK to FK", ikClip, fkClip, {"Ankle L"});
        }
    }

    void aLimbTakesThePoseThatWasShown()
    {
        QFETCH(int, from);
        QFETCH(int, to);
        QFETCH(QStringList, names);
        QFETCH(bool, mirrors);
        poseLegs();
        const Document before = m_document;
        const Clipboard copied = copyPose(m_document, {from}, ids(names, from));
        if (mirrors) {
            pasteMirrored(m_document, {to, 10}, copied);
        } else {
            paste(m_document, {to, 10}, copied, {});
        }
        for (const QString joint : {"Knee", "Ankle", "Toe"}) {
            COMPARE_NEAR(
                worldOf(m_document, joint + (mirrors ? " R" : " L"), 10, to).translation(),
                worldOf(before, joint + " L", 0, from).translation().cwiseProduct(Vec3(mirrors ? -1 : 1, 1, 1)), 1e-6);
        }
        QCOMPARE(limbsOf(m_document, *m_document.clips[to]).size(), to == fkClip ? 0 : 2);
    }

    void aPasteLeavesTheClipInFkOrIk_data()
    {
        QTest::addColumn<bool>("mirrors");
        QTest::newRow("plain") << false;
        QTest::newRow("mirrored") << true;
    }

    void aPasteLeavesTheClipInFkOrIk()
    {
        QFETCH(bool, mirrors);
        poseLegs();
        setKey(m_document, {otherIkClip}, {id("Ankle L"), Property::IkBlend}, scalarValue(0));
        key(otherIkClip, "Knee L", Property::Rotation, {90, 0, 0});
        const Clipboard copied = copyPose(m_document, {otherIkClip}, ids({}, otherIkClip));
        if (mirrors) {
            pasteMirrored(m_document, {ikClip, 10}, copied);
        } else {
            paste(m_document, {ikClip, 10}, copied, {});
        }
        const QString ankle = mirrors ? "Ankle R" : "Ankle L";
        QCOMPARE(playedValue(m_document, *m_document.clips[ikClip], {id(ankle), Property::IkBlend}, 0).x(), 1.0);
        COMPARE_NEAR(worldOf(m_document, ankle, 10, ikClip).translation(), Vec3(mirrors ? -0.15 : 0.15, 0.5, -0.4),
                     1e-6);
    }

    void oneJointLeavesTheRestOfItsLimbAsIkHadIt()
    {
        poseLegs();
        const Document before = m_document;
        paste(m_document, {ikClip}, copyPose(m_document, {fkClip}, ids({"Ankle L"}, fkClip)), {});
        const Affine knee = worldOf(before, "Knee L", 0, ikClip);
        COMPARE_NEAR(worldOf(m_document, "Knee L", 0, ikClip).matrix(), knee.matrix(), 1e-6);
        COMPARE_NEAR(worldOf(m_document, "Ankle L", 0, ikClip).linear(),
                     knee.linear() * fromEuler({-15, 5, 0}, EulerOrder::Xyz), 1e-6);
    }

    void aPlantedFootIsPastedWhereItStood()
    {
        poseLegs();
        plantFoot(m_document, ikClip, {id("Ankle L"), 0, 20});
        keyValues(m_document, {ikClip, 10}, vectorValues(id("Ankle L target"), Property::Position, {0, 0.5, 0.3}));
        paste(m_document, {otherIkClip}, copyPose(m_document, {ikClip, 10}, ids({}, ikClip)), {});
        COMPARE_NEAR(worldOf(m_document, "Ankle L", 0, otherIkClip).translation(), Vec3(0.3, 0.3, -0.2), 1e-6);
    }

    void aPoseReachesALimbInIkFromALayer()
    {
        poseLegs();
        const int layer = addLayer(m_document, ikClip);
        paste(m_document, {.clip = ikClip, .layer = layer}, copyPose(m_document, {fkClip}, ids({}, fkClip)), {});
        COMPARE_NEAR(worldOf(m_document, "Toe L", 0, ikClip).matrix(), worldOf(m_document, "Toe L").matrix(), 1e-6);
    }

    void aFootThatHangsFromTheRootGoesBothWays()
    {
        m_document = sceneOf(R"("nodes": [{"id": "Root", "type": "joint"},
            {"id": "Hips", "type": "joint", "parent": "Root", "position": [0, 1, 0]},
            {"id": "Thigh", "type": "joint", "parent": "Hips", "position": [0.2, 0, 0]},
            {"id": "Shin", "type": "joint", "parent": "Thigh", "position": [0, -0.4, 0.2]},
            {"id": "Foot", "type": "joint", "parent": "Root", "position": [0.2, 0.1, 0]}],
            "clips": [{"name": "FK"}, {"name": "IK"}])");
        giveIk(ikClip, "Foot");
        key(ikClip, "Foot ankle target", Property::Position, {0.2, 0.4, 0.1});
        key(ikClip, "Foot ankle target", Property::Rotation, {30, 0, 0});
        const Affine foot = Eigen::Translation3d(0.2, 0.4, 0.1) * turnAbout(Vec3::UnitX(), 30);
        paste(m_document, {fkClip}, copyPose(m_document, {ikClip}, ids({}, ikClip)), {});
        COMPARE_NEAR(worldOf(m_document, "Foot").matrix(), foot.matrix(), 1e-6);

        key(ikClip, "Foot ankle target", Property::Position, {0.2, 0.2, 0});
        paste(m_document, {ikClip}, copyPose(m_document, {fkClip}, ids({"Thigh", "Shin", "Foot"}, fkClip)), {});
        COMPARE_NEAR(worldOf(m_document, "Foot", 0, ikClip).matrix(), foot.matrix(), 1e-6);
    }

    void aMirrorWithoutSoundPairsIsRefused_data()
    {
        QTest::addColumn<QByteArray>("scene");
        QTest::addColumn<QString>("reason");
        const QByteArray spine =
            R"({"id": "a", "type": "joint"}, {"id": "b", "type": "joint", "parent": "a", "position": [0, 1, 0]})";
        QTest::newRow("no pairs") << R"("nodes": [)" + spine + ']' << "no left and right pairs";
        // Some captures lay every bone along X, and leave it to the keys to unfold them.
        QTest::newRow("both arms point one way at rest")
            << biped().replace("[-0.3, 0, 0]", "[0.3, 0, 0]") << "does not mirror";
        QTest::newRow("the spine lies sideways at rest")
            << biped().replace("[0, 0.3, 0]", "[0.3, 0, 0]") << "“Chest” is off the middle";
        QTest::newRow("a third arm") << biped(
            R"({"id": "c", "type": "joint", "parent": "Spine", "position": [0.2, 0, 0]},
            {"id": "d", "type": "joint", "parent": "c", "position": [0.3, 0, 0]},
            {"id": "e", "type": "joint", "parent": "d", "position": [0.3, 0, 0]})")
                                     << "“c” lies to one side";
    }

    void aMirrorWithoutSoundPairsIsRefused()
    {
        QFETCH(QByteArray, scene);
        QFETCH(QString, reason);
        m_document = sceneOf(scene);
        VERIFY_CONTAINS(errorOf([&] { return pasteMirrored(m_document, {}, copyPose(m_document, {}, ids({}, 0))); }),
                        reason);
    }

    void aChainThatIsChosenAsTheMiddleMirrorsOntoItself()
    {
        m_document = sceneOf(
            R"("nodes": [{"id": "a", "type": "joint"}, {"id": "b", "type": "joint", "parent": "a", "position": [0, 0, 1]}])");
        choosePair(m_document, 1, 1);
        key(0, "a", Property::Rotation, {0, 90, 0});
        pasteMirrored(m_document, {}, copyPose(m_document, {}, ids({}, 0)));
        COMPARE_NEAR(worldOf(m_document, "b").translation(), Vec3(-1, 0, 0), 1e-9);
    }

    void whatOnlyOneHandCarriesIsNotMirrored()
    {
        m_document =
            sceneOf(biped(R"({"id": "Socket", "type": "joint", "parent": "Hand R", "position": [-0.1, 0, 0]})"));
        key(0, "Socket", Property::Rotation, {0, 0, 40});
        pasteMirrored(m_document, {}, copyPose(m_document, {}, ids({}, 0)));
        COMPARE_NEAR(worldOf(m_document, "Socket").linear(), turnAbout(Vec3::UnitZ(), 40).toRotationMatrix(), 1e-9);
        VERIFY_CONTAINS(
            errorOf([&] { return pasteMirrored(m_document, {}, copyPose(m_document, {}, ids({"Socket"}, 0))); }),
            "has a partner");
    }
};

KEYARC_TEST(PosePasteTest)
#include "PosePasteTest.moc"
