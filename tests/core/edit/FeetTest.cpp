#include "core/edit/rig/Feet.h"

#include "core/edit/Invariants.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/Binding.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/rig/Matching.h"
#include "core/edit/rig/Planting.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/rig/Character.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Its legs end at the knees, and its feet hang from the root.
Document looseRig()
{
    return sceneOf(R"("nodes": [{"id": "Root", "type": "joint"},
        {"id": "Hips", "type": "joint", "parent": "Root", "position": [0, 1, 0]},
        {"id": "Thigh L", "type": "joint", "parent": "Hips", "position": [0.2, 0, 0]},
        {"id": "Shin L", "type": "joint", "parent": "Thigh L", "position": [0, -0.4, 0.2]},
        {"id": "Thigh R", "type": "joint", "parent": "Hips", "position": [-0.2, 0, 0]},
        {"id": "Shin R", "type": "joint", "parent": "Thigh R", "position": [0, -0.4, 0.2]},
        {"id": "Foot L", "type": "joint", "parent": "Root", "position": [0.2, 0.1, 0], "rotation": [80, 0, 0]},
        {"id": "Foot R", "type": "joint", "parent": "Root", "position": [-0.2, 0.1, 0]},
        {"id": "Pole L", "type": "joint", "parent": "Root", "position": [0.2, 0.6, 1]}],
        "clips": [{"start": 0, "end": 20}, {"name": "Other"}])");
}

} // namespace

class FeetTest : public QObject {
    Q_OBJECT

    [[nodiscard]] NodeId id(const QString& name) const { return idOf(m_document, name); }
    [[nodiscard]] Affine at(const QString& name, double frame) const { return worldOf(m_document, name, frame); }

    void key(const QString& name, Property property, double frame, const Vec3& value)
    {
        keyValues(m_document, {0, frame}, vectorValues(id(name), property, value));
    }

    /// The biped crouches on a planted left foot, which lies flat on frame 0 and has rolled by frame 10.
    void rollPlantedFoot(double degrees)
    {
        addIk(m_document, {}, id("Ankle L"), {}, m_progress);
        key("Hips", Property::Position, 0, {0, 0.8, 0});
        plantFoot(m_document, 0, {id("Ankle L"), 0, 12});
        setKey(m_document, {0, 0}, {id("Ankle L"), Property::IkRoll}, scalarValue(0));
        setKey(m_document, {0, 10}, {id("Ankle L"), Property::IkRoll}, scalarValue(degrees));
    }

    Document m_document;
    Progress m_progress;

private slots:
    void init() { m_document = sceneOf(biped({}, R"({"start": 0, "end": 20})")); }

    void aRollingFootKeepsOnePointOnTheGround_data()
    {
        QTest::addColumn<double>("degrees");
        QTest::addColumn<Vec3>("contact");
        // The ball is 0.2 ahead of the ankle, so the toe is 0.28 ahead and the heel 0.098 behind.
        QTest::newRow("toe-off") << 40.0 << Vec3(0, -0.1, 0.28);
        QTest::newRow("heel strike") << -20.0 << Vec3(0, -0.1, -0.098);
    }

    void aRollingFootKeepsOnePointOnTheGround()
    {
        QFETCH(double, degrees);
        QFETCH(Vec3, contact);
        rollPlantedFoot(degrees);
        for (const double frame : {0.0, 3.3, 10.0}) {
            COMPARE_NEAR(at("Ankle L", frame) * contact, Vec3(0.15, 0.1, 0) + contact, 1e-9);
        }
        COMPARE_NEAR(at("Ankle L", 10).linear(), turnAbout(Vec3::UnitX(), degrees).toRotationMatrix(), 1e-9);
    }

    void aShoeRollsOnItsOwnEnds_data()
    {
        QTest::addColumn<bool>("skinned");
        QTest::addColumn<double>("degrees");
        QTest::addColumn<double>("contact");
        for (const bool skinned : {false, true}) {
            QTest::addRow("toe-off, skinned %d", int(skinned)) << skinned << 50.0 << 0.45;
            QTest::addRow("heel strike, skinned %d", int(skinned)) << skinned << -25.0 << -0.05;
        }
    }

    void aShoeRollsOnItsOwnEnds()
    {
        QFETCH(bool, skinned);
        QFETCH(double, degrees);
        QFETCH(double, contact);
        m_document = sceneOf(biped(R"({"id": "Shoe", "type": "cube", "parent": "Ankle L", "position": [0, -0.05, 0.2],
            "scale": [0.2, 0.1, 0.5]})",
                                   R"({"start": 0, "end": 20})"));
        if (skinned) {
            bindSkin(m_document, restPose(m_document), id("Shoe"), std::array{id("Ankle L"), id("Toe L")}, m_progress);
        }
        rollPlantedFoot(degrees);
        Eigen::Index lowest = 0;
        const Eigen::Matrix3Xd shoe = verticesOf(m_document, "Shoe", 10);
        COMPARE_NEAR(shoe.row(1).minCoeff(&lowest), 0, 1e-5);
        COMPARE_NEAR(shoe(2, lowest), contact, 1e-5);
    }

    void aRolledFootIsMatchedAndPlantedWithoutAJump()
    {
        rollPlantedFoot(30);
        const Affine foot = at("Ankle L", 10);
        plantFoot(m_document, 0, {id("Ankle L"), 10, 15});
        COMPARE_NEAR(at("Ankle L", 10).matrix(), foot.matrix(), 1e-9);
        m_document.clips[0].edit().plants.clear();
        const Limb limb = limbsOf(m_document, *m_document.clips[0]).front();
        for (int turn = 0; turn < 2; ++turn) {
            switchBlend(m_document, {0, 10}, limb);
            COMPARE_NEAR(at("Ankle L", 10).matrix(), foot.matrix(), 1e-6);
        }
    }

    void anExportTellsRollFromSlideAndNamesTheOtherFoot()
    {
        rollPlantedFoot(40);
        const QTemporaryDir folder;
        const ExportReport report =
            exportFile(m_document, folder.filePath("a.glb"), {.switches = {.controls = false}}, m_progress);
        QVERIFY2(report.passes() && report.fidelity.slide.amount >= 0, qPrintable(report.text()));
        VERIFY_CONTAINS(report.text(), "“Ankle R”, whose slide is not measured");
        const Document copy = loadFile(folder.filePath("a.glb")).document;
        QCOMPARE(copy.nodes.size(), m_document.nodes.size() - 2);
        COMPARE_NEAR(worldOf(copy, "Toe L", 7).translation(), at("Toe L", 7).translation(), 1e-3);
    }

    void onlyAFootThatNoLegLeadsToIsLoose()
    {
        for (const Shared<Node>& node : m_document.nodes) {
            QCOMPARE(shinOver(m_document, node->id), noNode);
        }
        m_document = looseRig();
        for (const Shared<Node>& node : m_document.nodes) {
            QCOMPARE(shinOver(m_document, node->id),
                     node->name.startsWith("Foot") ? id("Shin " + node->name.right(1)) : noNode);
        }
    }

    void aLooseFootIsCarriedByItsLeg()
    {
        m_document = looseRig();
        const Affine rest = at("Foot L", 0);
        const Limb limb = addIk(m_document, {}, id("Foot L"), {}, m_progress).limb;
        QCOMPARE(limb.joints, std::vector({id("Thigh L"), id("Shin L")}));
        COMPARE_NEAR(at("Foot L", 0).matrix(), rest.matrix(), 1e-9);

        keyValues(m_document, {}, vectorValues(limb.target, Property::Position, {0.2, 0.4, 0.1}));
        COMPARE_NEAR(at("Foot L", 0).matrix(), (Eigen::Translation3d(0, 0.3, 0.1) * rest).matrix(), 1e-9);
        COMPARE_NEAR((at("Shin L", 0).translation() - Vec3(0.2, 0.4, 0.1)).norm(), std::hypot(0.5, 0.2), 1e-9);
        COMPARE_NEAR(at("Hips", 0).translation(), Vec3(0, 1, 0), 0);
        COMPARE_NEAR(worldOf(m_document, "Foot L", 0, 1).matrix(), rest.matrix(), 1e-12);
        QCOMPARE(limbsAt(m_document, *m_document.clips[0], std::array{id("Foot L")}).at(0).tip, limb.tip);
    }

    void aPlantsEndFollowsThePoseOnItsFrame_data()
    {
        QTest::addColumn<double>("pose");
        QTest::addColumn<double>("shift");
        QTest::addColumn<int>("axes");      // How many of the target's three curves move.
        QTest::addColumn<Vec4>("expected"); // The ranges of the two plants.
        QTest::newRow("where one ends") << 12.0 << 2.0 << 3 << Vec4(0, 14, 18, 30);
        QTest::newRow("where one starts") << 18.0 << -1.0 << 3 << Vec4(0, 12, 17, 30);
        QTest::newRow("past the seam") << 6.0 << 1.0 << 3 << Vec4(0, 12, 18, 31);
        QTest::newRow("a part of the pose") << 12.0 << 2.0 << 2 << Vec4(0, 12, 18, 30);
        QTest::newRow("before its start") << 12.0 << -13.0 << 3 << Vec4(0, 12, 18, 30);
    }

    void aPlantsEndFollowsThePoseOnItsFrame()
    {
        QFETCH(double, pose);
        QFETCH(double, shift);
        QFETCH(int, axes);
        QFETCH(Vec4, expected);
        m_document = sceneOf(biped({}, R"({"start": 0, "end": 24, "cycle": {}})"));
        std::vector<ChannelId> channels;
        for (const QString foot : {"Ankle L", "Ankle R"}) {
            addIk(m_document, {}, id(foot), {}, m_progress);
            for (const double frame : {0, 6, 12, 18}) {
                key(foot + " target", Property::Position, frame, {0.1, 0.2, frame / 100});
            }
            for (int axis = 0; axis < axes; ++axis) {
                channels.push_back({{id(foot + " target"), Property::Position, axis}});
            }
        }
        plantFoot(m_document, 0, {id("Ankle L"), 0, 12});
        plantFoot(m_document, 0, {id("Ankle R"), 18, 30});
        KeySelection keys = keysBetween(*m_document.clips[0], channels, pose, pose);
        retimeKeys(m_document, 0, keys, {.shift = shift});
        const std::vector<Plant>& plants = m_document.clips[0]->plants;
        QCOMPARE(Vec4(plants[0].start, plants[0].end, plants[1].start, plants[1].end), expected);
    }

    void aLooseFootKeepsItsMotionAndCanBePlanted()
    {
        m_document = looseRig();
        key("Foot R", Property::Position, 0, {-0.2, 0.1, 0});
        key("Foot R", Property::Position, 20, {-0.2, 0.5, 0.3});
        const Vec3 swinging = at("Foot R", 15).translation();
        plantFoot(m_document, 0, {id("Foot R"), 0, 8});
        COMPARE_NEAR(at("Foot R", 8).translation(), Vec3(-0.2, 0.1, 0), 1e-6);
        COMPARE_NEAR(at("Foot R", 15).translation(), swinging, 1e-3);
    }

    void aBakeInATravellingCycleReportsNoFalseChange()
    {
        key("Hips", Property::Position, 0, {0, 1, 0});
        key("Elbow L", Property::Rotation, 0, {0, -30, 0});
        key("Elbow L", Property::Rotation, 10, {0, -70, 0});
        setCycle(m_document, 0, Cycle{id("Hips"), {0, 0, 1}});
        restoreInvariants(m_document, Document(m_document));
        const AddedIk added = addIk(m_document, {}, id("Hand L"), {.bakes = true}, m_progress);
        COMPARE_NEAR(added.error.frameUnits, 0, 1e-3);
    }
};

KEYARC_TEST(FeetTest)
#include "FeetTest.moc"
