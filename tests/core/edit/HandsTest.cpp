#include "core/edit/keys/Setting.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/routes/TrailEdits.h"
#include "core/eval/Excerpt.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

/// IK on arms that have more joints than a shoulder and an elbow, and the trails of what their hands carry.
class HandsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] NodeId id(const QString& name) const { return idOf(m_document, name); }

    /// Joints "0", "1" and so on, along X with these bones between them. "0" has a second limb, as a chest does.
    static Document jointsAlongX(const QList<double>& bones)
    {
        QByteArray nodes = R"({"id": "0", "type": "joint"}, {"id": "neck", "type": "joint", "parent": "0"},
            {"id": "head", "type": "joint", "parent": "neck", "position": [0, 0.2, 0]})";
        for (int index = 0; index < bones.size(); ++index) {
            nodes += QString(R"(, {"id": "%1", "type": "joint", "parent": "%2", "position": [%3, 0, 0]})")
                         .arg(index + 1)
                         .arg(index)
                         .arg(bones[index])
                         .toUtf8();
        }
        return sceneOf(R"("nodes": [)" + nodes + ']');
    }

    /// The left hand is in IK, and has a sword in a socket, a blade of joints and a finger. All have keys.
    void arm(bool keysTarget)
    {
        m_document = sceneOf(biped(R"({"id": "Socket", "type": "joint", "parent": "Hand L", "position": [0.1, 0, 0]},
            {"id": "Sword", "type": "cube", "parent": "Socket"}, {"id": "Dagger", "type": "cube", "position": [0.7, 1.7, 0.2]},
            {"id": "Point", "type": "joint", "parent": "Socket", "position": [0, 0.8, 0]},
            {"id": "Finger", "type": "joint", "parent": "Hand L", "position": [0.08, 0, 0]},
            {"id": "Nail", "type": "joint", "parent": "Finger", "position": [0.1, 0, 0]})",
                                   R"({"start": 0, "end": 24})"));
        m_document.editNode(id("Sword")).values.setVector(Property::TrailPoint, {0, 0.8, 0});
        for (const double frame : {0, 12, 24}) {
            keyValues(m_document, {0, frame}, vectorValues(id("Elbow L"), Property::Rotation, {0, -80 - frame, 0}));
            for (const char* name : {"Hand L", "Socket", "Finger"}) {
                keyValues(m_document, {0, frame}, vectorValues(id(name), Property::Rotation, {0, 0, frame}));
            }
        }
        Progress progress;
        const NodeId target = addIk(m_document, {}, id("Hand L"), {}, progress).limb.target;
        for (const double frame : keysTarget ? std::vector<double>{0, 12, 24} : std::vector<double>()) {
            keyValues(m_document, {0, frame}, vectorValues(target, Property::Position, {0.5, 1.5 + frame / 240, 0.3}));
        }
        changeParent(m_document, {0, 4}, id("Dagger"), id("Hand L"));
    }

    /// Drags the node's trail at a frame, as seen from the front.
    void dragTrail(const QString& name, double frame, const Vec3& offset, double playhead = 0)
    {
        const Camera camera{
            .toWorld = Affine(Eigen::Translation3d(0, 1, 5)), .orthographic = true, .height = 4, .size = {4000, 4000}};
        const TrailHold hold(m_document, {0, playhead}, id(name), TrailSpace::World, {frame, frame == 12}, camera);
        const Vec3 point = Tracer(hold.part, hold.node, hold.space).pointAt(frame);
        Document part = hold.part;
        reshapeTrail(part, hold, camera.project(point + offset).value_or(Vec2::Zero()));
        graft(m_document, 0, part);
    }

    Document m_document;

private slots:
    void theChainStartsAtTheUpperArm_data()
    {
        QTest::addColumn<QList<double>>("bones");
        QTest::addColumn<int>("top");
        QTest::newRow("a plain arm") << QList{0.2, 0.3, 0.28} << 1;
        QTest::newRow("a collar bone") << QList{0.05, 0.15, 0.3, 0.28} << 2;
        QTest::newRow("a short forearm") << QList{0.2, 0.3, 0.12} << 1;
        QTest::newRow("a wrist before the hand") << QList{0.2, 0.24, 0.26, 0.07} << 1;
        QTest::newRow("a collar bone and a wrist") << QList{0.05, 0.15, 0.3, 0.28, 0.05} << 2;
        QTest::newRow("a wrist and a socket") << QList{0.2, 0.24, 0.26, 0.07, 0.11} << 1;
        QTest::newRow("a double elbow") << QList{0.2, 0.3, 0.04, 0.28} << 1;
        QTest::newRow("a tail") << QList{0.2, 0.2, 0.18, 0.16, 0.14, 0.12} << 4;
    }

    void theChainStartsAtTheUpperArm()
    {
        QFETCH(QList<double>, bones);
        QFETCH(int, top);
        m_document = jointsAlongX(bones);
        Progress progress;
        const Limb limb = addIk(m_document, {}, id(QString::number(bones.size())), {}, progress).limb;
        QCOMPARE(m_document.node(limb.joints.front()).name, QString::number(top));
    }

    void theElbowBendsAndTheWristDoesNot()
    {
        m_document = jointsAlongX({0.2, 0.3, 0.33, 0.07});
        Progress progress;
        const Limb limb = addIk(m_document, {}, id("4"), {}, progress).limb;
        keyValues(m_document, {}, vectorValues(limb.target, Property::Position, {0.2, -0.5, 0}));
        const Pose pose = poseOf(m_document);
        COMPARE_NEAR(pose.of(limb.tip).origin(), Vec3(0.2, -0.5, 0), 1e-6);
        // Sides of 0.3, 0.4 and 0.5 make a right angle.
        COMPARE_NEAR(degreesBetween(pose.of(id("2")).rigged().rotation, Quat::Identity()), 90, 1);
        COMPARE_NEAR(degreesBetween(pose.of(id("3")).rigged().rotation, Quat::Identity()), 0, 1);
    }

    void aTwistJointIsNotTakenForTheElbow()
    {
        m_document = jointsAlongX({0.2, 0.1, 0.2, 0.2, 0.2});
        m_document.editNode(id("3")).values.setVector(Property::Rotation, {0, -20, 0});
        Progress progress;
        const Limb limb = addIk(m_document, {}, id("5"), {}, progress).limb;
        keyValues(m_document, {}, vectorValues(limb.target, Property::Position, {0.2, -0.5, 0}));
        COMPARE_NEAR(worldOf(m_document, "5").translation(), Vec3(0.2, -0.5, 0), 1e-6);
        COMPARE_NEAR(degreesBetween(poseOf(m_document).of(id("3")).rigged().rotation, Quat::Identity()), 90, 2);
    }

    void aCountOfBonesThatIsGivenIsKept()
    {
        m_document = jointsAlongX({0.2, 0.3, 0.33, 0.07});
        Progress progress;
        QCOMPARE(addIk(m_document, {}, id("4"), {.bones = 2}, progress).limb.joints, std::vector({id("2"), id("3")}));
    }

    void theTrailOfWhatAHandCarriesMovesItsTarget_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<double>("frame");
        QTest::addColumn<bool>("keysTarget");
        QTest::newRow("a sword's tip, on a key") << "Sword" << 12.0 << true;
        QTest::newRow("a sword's tip, between keys") << "Sword" << 6.0 << true;
        QTest::newRow("a target without keys") << "Sword" << 12.0 << false;
        QTest::newRow("a blade of joints") << "Point" << 12.0 << true;
        QTest::newRow("a dagger that was picked up") << "Dagger" << 12.0 << true;
    }

    void theTrailOfWhatAHandCarriesMovesItsTarget()
    {
        QFETCH(QString, name);
        QFETCH(double, frame);
        QFETCH(bool, keysTarget);
        arm(keysTarget);
        const Document before = m_document;
        const Vec3 offset(-0.1, 0.05, 0);
        dragTrail(name, frame, offset);
        const auto pointIn = [&](const Document& scene) {
            return Tracer(scene, id(name), TrailSpace::World).pointAt(frame);
        };
        COMPARE_NEAR(pointIn(m_document), pointIn(before) + offset, 1e-3);
        COMPARE_NEAR(worldOf(m_document, "Socket", frame).linear(), worldOf(before, "Socket", frame).linear(), 1e-9);
        QCOMPARE(countOf(allKeys(m_document)), countOf(allKeys(before)));
    }

    void theFrameThatIsDraggedDecidesBetweenFkAndIk()
    {
        arm(true);
        keySwitch(m_document, {0, 20}, {id("Hand L"), Property::IkBlend}, 0);
        dragTrail("Sword", 12, {-0.1, 0, 0}, 22);
        COMPARE_NEAR(worldOf(m_document, "Hand L", 12).translation(), Vec3(0.4, 1.55, 0.3), 1e-3);
    }

    void aFingersTrailTurnsTheFinger()
    {
        arm(true);
        const Document before = m_document;
        dragTrail("Nail", 12, {0, 0.02, 0});
        COMPARE_NEAR(worldOf(m_document, "Hand L", 12).matrix(), worldOf(before, "Hand L", 12).matrix(), 1e-12);
        COMPARE_NEAR(worldOf(m_document, "Nail", 12).translation().y(),
                     worldOf(before, "Nail", 12).translation().y() + 0.02, 1e-3);
    }
};

KEYARC_TEST(HandsTest)
#include "HandsTest.moc"
