#include "core/edit/rig/Skeleton.h"

#include "core/edit/keys/Setting.h"
#include "core/edit/motion/Retargeting.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/Bending.h"
#include "core/edit/rig/Binding.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/rig/MirroredPose.h"
#include "core/edit/rig/PairChecks.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/rig/Symmetry.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QTest>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// The same rest pose, with every joint's axes turned at random and its name taken away.
Document disguised(Document document, const Quat& facing)
{
    Random random;
    for (const Shared<Node>& node : std::vector(document.nodes)) {
        const Affine turn(random.rotation());
        transformRest(document, node->id, Affine(node->parent == noNode ? facing : Quat::Identity()));
        setRestLocal(document, node->id, document.node(node->id).values.local() * turn);
        for (const Shared<Node>& child : std::vector(document.nodes)) {
            if (child->parent == node->id) {
                transformRest(document, child->id, turn.inverse());
            }
        }
        document.editNode(node->id).name = QString("Node %1").arg(node->id);
    }
    return document;
}

/// A shape 4 long up Y, bound to joints at y = -2, 0 and 2.
Document boundArm(const QByteArray& type)
{
    Document document = sceneOf(R"("nodes": [{"id": "a", "type": "joint", "position": [0, -2, 0]},
        {"id": "b", "type": "joint", "parent": "a", "position": [0, 2, 0]}, {"id": "c", "type": "joint", "parent": "b", "position": [0, 2, 0]},
        {"id": "skin", "size": [0.6, 4, 0.6], "type": ")"
                                + type + "\"}]");
    Progress progress;
    bindSkin(document, restPose(document), 4, std::array{1, 2, 3}, progress);
    return document;
}

} // namespace

class SkeletonTest : public QObject {
    Q_OBJECT

private slots:
    void posingLeavesTheRestPoseAndRestEditsCarryTheKeys()
    {
        Document document = sceneOf(biped());
        const NodeId knee = idOf(document, "Knee L");
        const Pose rest = restPose(document);
        setVector(document, {}, knee, Property::Rotation, {90, 0, 0});
        QCOMPARE(jointGap(rest, restPose(document)), 0.0);
        applyRestChanges(document, vectorValues(knee, Property::Position, {0, -0.6, 0}));
        COMPARE_NEAR(restPose(document).of(knee).origin(), Vec3(0.15, 0.4, 0), 1e-12);
        COMPARE_NEAR(worldOf(document, "Ankle L").translation(), Vec3(0.15, 0.4, -0.4), 1e-12);
        takeAsRest(document, {}, {&knee, 1});
        COMPARE_NEAR(jointGap(restPose(document), Evaluator(document, 0).evaluate(0)), 0, 1e-12);
    }

    void namesTellTheirSides_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("other");
        for (const auto& [name, other] : std::map<QString, QString>{{"mixamorig:LeftArm", "mixamorig:RightArm"},
                                                                    {"Foot.R 2", "Foot.L 2"},
                                                                    {"l_hip", "r_hip"},
                                                                    {"LHipJoint", "RHipJoint"},
                                                                    {"leg-right", "leg-left"},
                                                                    {"handL", "handR"},
                                                                    {"Leg", ""},
                                                                    {"Root", ""},
                                                                    {"upright", ""}}) {
            QTest::newRow(qPrintable(name)) << name << other;
        }
    }

    void namesTellTheirSides()
    {
        QFETCH(QString, name);
        QFETCH(QString, other);
        QCOMPARE(sideOf(name).value_or(SidedName()).other, other);
    }

    void namelessJointsPairBySymmetryAndCanBeCorrected()
    {
        const Document named = sceneOf(biped());
        const Symmetry byName = symmetryOf(named, *named.clips[0], 1);
        QCOMPARE(std::ranges::count(byName.pairs, PairedBy::Name, &Pair::by), 7);
        Document document = disguised(named, turnAbout(Vec3::UnitY(), 90));
        const Symmetry found = symmetryOf(document, *document.clips[0], 1);
        COMPARE_NEAR(std::abs(found.normal.z()), 1, 1e-12);
        for (const Shared<Node>& node : named.nodes) {
            QCOMPARE(found.partnerOf(node->id), byName.partnerOf(node->id));
        }
        const NodeId toe = idOf(named, "Toe L");
        choosePair(document, toe, idOf(named, "Hand R"));
        QCOMPARE(symmetryOf(document, *document.clips[0], 1).partnerOf(idOf(named, "Hand R")), toe);
        choosePair(document, toe, toe);
        QCOMPARE(symmetryOf(document, *document.clips[0], 1).partnerOf(idOf(named, "Hand R")), idOf(named, "Hand L"));
    }

    void aMirroredPasteIsTheMirrorImage_data()
    {
        QTest::addColumn<QStringList>("feet");
        QTest::newRow("FK") << QStringList();
        QTest::newRow("IK on one leg") << QStringList{"Ankle L"};
        QTest::newRow("IK on both") << QStringList{"Ankle L", "Ankle R"};
    }

    void aMirroredPasteIsTheMirrorImage()
    {
        QFETCH(QStringList, feet);
        const Document named = sceneOf(biped({}, R"({"start": 0, "end": 24})"));
        Document document = disguised(named, Quat::Identity());
        Random random;
        Progress progress;
        std::vector<NodeId> joints;
        for (const Shared<Node>& node : named.nodes) {
            keyValues(document, {}, vectorValues(joints.emplace_back(node->id), Property::Rotation, random.vector(40)));
        }
        keyValues(document, {}, vectorValues(1, Property::Position, {0.1, 0.9, 0.2}));
        std::ranges::for_each(feet, [&](const QString& foot) { addIk(document, {}, idOf(named, foot), {}, progress); });
        const Pose before = Evaluator(document, 0).evaluate(0);
        pasteMirrored(document, {}, copyPose(document, {}, joints), 0.5);
        const Pose after = Evaluator(document, 0).evaluate(12);
        const Symmetry symmetry = symmetryOf(named, *named.clips[0], 1);
        for (const NodeId id : joints) {
            COMPARE_NEAR(after.of(symmetry.partnerOf(id)).origin(), before.of(id).origin().cwiseProduct(Vec3(-1, 1, 1)),
                         1e-6);
        }
    }

    void aMirroredPoleKeepsItsDistanceOnUnevenLegs()
    {
        Document document = sceneOf(biped());
        document.editNode(idOf(document, "Knee R")).values.setVector(Property::Position, {0, -0.51, 0});
        Progress progress;
        const Limb left = addIk(document, {}, idOf(document, "Ankle L"), {}, progress).limb;
        addIk(document, {}, idOf(document, "Ankle R"), {}, progress);
        keyValues(document, {}, vectorValues(left.target, Property::Position, {0.2, 0.4, 0.1}));
        keyValues(document, {}, vectorValues(left.pole, Property::Position, {0.5, 1, 3}));
        pasteMirrored(document, {0, 12}, copyPose(document, {}, chainOf(left)));
        COMPARE_NEAR(worldOf(document, "Ankle R pole", 12).translation(), Vec3(-0.5, 1, 3), 0.05);
        COMPARE_NEAR(worldOf(document, "Ankle R", 12).translation(), Vec3(-0.2, 0.4, 0.1), 1e-6);
    }

    void aDrawingSeenFromTheSideExchangesItsLegs()
    {
        Document document = sceneOf(R"("space": "2d", "nodes": [{"id": "body", "type": "ellipse"},
            {"id": "near", "type": "rectangle", "parent": "body", "position": [0.05, -1, 0]},
            {"id": "far", "type": "rectangle", "parent": "body", "position": [-0.05, -1, 0]},
            {"id": "shoe", "parent": "near", "position": [0.4, -1, 0]}, {"id": "boot", "parent": "far", "position": [0.4, -1, 0]}])");
        keyValues(document, {}, vectorValues(2, Property::Rotation, {0, 0, 30}));
        pasteMirrored(document, {0, 5}, copyPose(document, {}, std::array{1, 2, 3}));
        COMPARE_NEAR(worldOf(document, "far", 5).linear(), worldOf(document, "near", 0).linear(), 1e-12);
        COMPARE_NEAR(worldOf(document, "near", 5).linear(), Mat3::Identity(), 1e-12);
    }

    void aDrawnChainMirrorsWithItsLimits()
    {
        Document document;
        NodeId last = noNode;
        for (const Vec3& point : {Vec3(0, 1, 0), Vec3(1, 1, 0), Vec3(2, 0, 1), Vec3(2, -1, 1)}) {
            last = addJoint(document, last, point, Vec3::UnitZ());
            COMPARE_NEAR(restPose(document).of(last).origin(), point, 1e-12);
        }
        COMPARE_NEAR(restPose(document).of(2).world.linear().col(1), Vec3(1, -1, 1).normalized(), 1e-12);
        document.editNode(3).values.setVector(Property::LimitMin, {-5, 0, 0});
        document.editNode(3).values.setVector(Property::LimitMax, {20, 0, 90});
        mirrorBranches(document, 0, std::array{2}, 0);
        const PropertyValues copy = document.node(idOf(document, "Joint 3 R")).values;
        COMPARE_NEAR(copy.vector(Property::LimitMin), Vec3(-5, 0, -90), 0);
        setVector(document, {}, 3, Property::Rotation, {20, 0, 90});
        setVector(document, {}, idOf(document, "Joint 3 R"), Property::Rotation, {20, 0, -90});
        COMPARE_NEAR(worldOf(document, "Joint 4 R").translation(),
                     worldOf(document, "Joint 4 L").translation().cwiseProduct(Vec3(-1, 1, 1)), 1e-12);
    }

    void aMirroredBranchKeepsItsCustomPropertiesAndFootage()
    {
        Document document =
            sceneOf(R"("nodes": [{"id": "arm", "type": "joint", "position": [1, 0, 0], "custom": [{"name": "grip"}],
            "customValues": [3]}, {"id": "take", "type": "reference", "parent": "arm", "link": "/a.mp4"}])");
        mirrorBranches(document, 0, std::array{1}, 0);
        QVERIFY(document.node(3).custom == document.node(1).custom && document.node(4).footage == "/a.mp4");
    }

    void aSkeletonWithoutAKneeIsStillCompared()
    {
        const Document document = sceneOf(biped({}, "{}"));
        Humanoid map = humanoidsOf(document).at(0);
        map[HumanBone::LowerLeg] = noNode;
        QVERIFY(areOneSkeleton(document, map, document, map));
    }

    void aSwitchThatStripsPlayIsKeyedOnTheLayer()
    {
        Document document = sceneOf(
            R"("nodes": [{"id": "a"}], "clips": [{"name": "A", "channels": [)" + steady("a", "position.x", 1)
            + R"(]}, {"layers": [{"name": "L"}], "tracks": [{"strips": [{"clip": "A", "start": 1, "from": 1, "to": 20}]}]}])");
        keySwitch(document, {.clip = 1, .frame = 5}, {1, Property::Position}, 9);
        COMPARE_NEAR(Evaluator(document, 1).evaluate(5).nodes[0].origin().x(), 9, 1e-9);
    }

    void automaticWeightsAreSmoothAndFollowTheNearestBone_data()
    {
        QTest::addColumn<QByteArray>("type");
        for (const char* type : {"cylinder", "cube", "rectangle", "ellipse"}) {
            QTest::newRow(type) << QByteArray(type);
        }
    }

    void automaticWeightsAreSmoothAndFollowTheNearestBone()
    {
        QFETCH(QByteArray, type);
        Document document = readScene(writeScene(boundArm(type))).document;
        const Mesh& mesh = *document.node(4).mesh;
        const Welded welded(mesh);
        for (int vertex = 0; vertex < mesh.positions.cols(); ++vertex) {
            const double y = 4 * mesh.positions(1, vertex);
            const double upper = weightOf(mesh, vertex, 0);
            COMPARE_NEAR(mesh.weights.col(vertex).sum(), 1, 1e-6);
            QVERIFY(std::abs(y) < 1.2 || std::abs(upper - (y < 0 ? 1 : 0)) < 0.03);
            for (const int other : welded.neighbours[welded.pointOf[vertex]]) {
                COMPARE_NEAR(weightOf(mesh, welded.first[other], 0), upper, 0.65);
            }
        }
        COMPARE_NEAR(vertexBounds(restPose(document)).max().head<2>(), Vec2(0.3, 2), 1e-6);
        setVector(document, {}, 2, Property::Rotation, {0, 0, -90});
        COMPARE_NEAR(vertexBounds(Evaluator(document, 0).evaluate(0)).max().x(), 2, 0.02);

        const Pose bent = Evaluator(document, 0).evaluate(0);
        Progress progress;
        bindSkin(document, bent, 4, std::array{1, 2, 3}, progress);
        const Pose rebound = Evaluator(document, 0).evaluate(0);
        COMPARE_NEAR(surfaceOf(rebound, rebound.of(4)).worldPositions(), surfaceOf(bent, bent.of(4)).worldPositions(),
                     0.05);
    }

    void aBrushChangesOnlyWhatItTouches_data()
    {
        QTest::addColumn<BrushMode>("mode");
        QTest::addColumn<int>("joint");
        QTest::addColumn<double>("weight");
        QTest::newRow("add") << BrushMode::Add << 2 << 0.5;
        QTest::newRow("subtract, to its heir") << BrushMode::Subtract << 1 << 0.5;
        QTest::newRow("smooth what is even") << BrushMode::Smooth << 1 << 1.0;
    }

    void aBrushChangesOnlyWhatItTouches()
    {
        QFETCH(BrushMode, mode);
        QFETCH(int, joint);
        QFETCH(double, weight);
        Document document = boundArm("rectangle");
        const Mesh before = *document.node(4).mesh;
        WeightStroke stroke(restPose(document), joint, mode, 0.5);
        stroke.dab({0, -2, 0}, 1);
        stroke.dab({0, -2, 0}, 1);
        stroke.apply(document);
        const Mesh& mesh = *document.node(4).mesh;
        for (int vertex = 0; vertex < mesh.positions.cols(); ++vertex) {
            const double distance =
                (mesh.positions.col(vertex).cast<double>().cwiseProduct(Vec3(0.6, 4, 0)) - Vec3(0, -2, 0)).norm();
            COMPARE_NEAR(mesh.weights.col(vertex).sum(), 1, 1e-6);
            QVERIFY(distance < 1 || mesh.weights.col(vertex) == before.weights.col(vertex));
            QVERIFY(distance > 0.33 || std::abs(weightOf(mesh, vertex, joint - 1) - weight) < 0.01);
        }
    }
};

KEYARC_TEST(SkeletonTest)
#include "SkeletonTest.moc"
