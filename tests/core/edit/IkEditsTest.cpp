#include "core/edit/rig/IkEdits.h"

#include "core/edit/Invariants.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/rig/Matching.h"
#include "core/edit/rig/Planting.h"
#include "core/edit/rig/RigBaking.h"
#include "core/eval/Excerpt.h"
#include "core/view/Trail.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QTest>

using namespace keyarc;
using namespace keyarc::test;

class IkEditsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] NodeId id(const QString& name) const { return idOf(m_document, name); }
    [[nodiscard]] Pose poseAt(double frame, int clip = 0) const
    {
        return Evaluator(m_document, clip).evaluate(frame, Unkeyed::Show);
    }
    [[nodiscard]] Vec3 placeOf(const QString& name, double frame = 0) const
    {
        return poseAt(frame).of(id(name)).origin();
    }

    void key(const QString& name, Property property, double frame, const Vec3& value)
    {
        keyValues(m_document, {0, frame}, vectorValues(id(name), property, value));
    }

    Limb add(const QString& tip, const IkOptions& options = {}, double frame = 0)
    {
        return addIk(m_document, {0, frame}, id(tip), options, m_progress).limb;
    }

    /// The knee goes from bent, through 4° past straight, to bent again.
    void kick()
    {
        for (const auto& [frame, knee] : Pairs{{0, 60}, {10, -4}, {20, 35}}) {
            key("Thigh L", Property::Rotation, frame, {20 - 3 * frame, frame, 5});
            key("Knee L", Property::Rotation, frame, {knee, 3, 1});
        }
    }

    Document m_document;
    Progress m_progress;

private slots:
    void aSwitchThatBendsAnotherWaySparesLaterPoses_data()
    {
        QTest::addColumn<Vec3>("elbow");
        QTest::newRow("nearly sideways") << Vec3(0, -2, 40);
        QTest::newRow("backwards") << Vec3(0, 50, 0);
    }

    void aSwitchThatBendsAnotherWaySparesLaterPoses()
    {
        QFETCH(Vec3, elbow);
        const Limb limb = add("Hand L");
        const auto pose = [&](double frame, const Vec3& angles) {
            key("Elbow L", Property::Rotation, frame, angles);
            matchIkToFk(m_document, {0, frame}, limb);
        };
        pose(12, {0, -60, 0});
        const Pose later = poseAt(12);
        pose(6, elbow);
        COMPARE_NEAR(placeOf("Elbow L", 6), Vec3(0.5, 1.5, 0), 1e-6);
        COMPARE_NEAR(poseAt(6).of(id("Shoulder L")).world.linear(), Mat3::Identity(), 1e-6);
        COMPARE_NEAR(jointGap(poseAt(12), later), 0, 1e-6);
    }

    void init() { m_document = sceneOf(biped({}, R"({"start": 0, "end": 20}, {"name": "Other"})")); }

    void addingIkMovesNothingInAnyClip()
    {
        Random random;
        for (int round = 0; round < 30; ++round) {
            init();
            for (const char* name : {"Hips", "Spine", "Chest", "Shoulder L", "Elbow L", "Hand L"}) {
                key(name, Property::Rotation, 0, random.vector(round % 3 == 0 ? 8 : 80));
            }
            key("Hips", Property::Scale, 0, {round % 2 == 0 ? -1.5 : 1.5, 1.5, 1.5});
            const Pose before = poseAt(0);
            const Pose other = poseAt(0, 1);
            const Limb limb = add("Hand L", {.bones = 1 + round % 4});
            QCOMPARE(std::ssize(limb.joints), 1 + round % 4);
            COMPARE_NEAR(jointGap(before, poseAt(0)), 0, 1e-6);
            QVERIFY(jointGap(other, poseAt(0, 1)) == 0 && !poseAt(0, 1).of(limb.target).visible
                    && !poseAt(0, 1).of(limb.tip).reach());
            const Pose later = poseAt(0, addClip(m_document, 0));
            QVERIFY(later.of(limb.tip).reach());
            COMPARE_NEAR(jointGap(other, later), 0, 1e-6);
        }
    }

    void aDeadStraightLimbBendsTheRightWay_data()
    {
        QTest::addColumn<QString>("tip");
        QTest::addColumn<double>("facing");
        QTest::addColumn<bool>("flips");
        QTest::addColumn<Vec3>("bend");
        QTest::newRow("a knee goes forward") << "Ankle R" << 0.0 << false << Vec3(0, 0, 1);
        QTest::newRow("a knee follows the toes") << "Ankle R" << 90.0 << false << Vec3(1, 0, 0);
        QTest::newRow("an elbow goes back") << "Hand R" << 0.0 << false << Vec3(0, 0, -1);
        QTest::newRow("a bird's goes back") << "Ankle R" << 0.0 << true << Vec3(0, 0, -1);
    }

    void aDeadStraightLimbBendsTheRightWay()
    {
        QFETCH(QString, tip);
        QFETCH(double, facing);
        QFETCH(bool, flips);
        QFETCH(Vec3, bend);
        key("Hips", Property::Rotation, 0, {0, facing, 0});
        const Limb limb = add(tip, {.flips = flips});
        const Pose pose = poseAt(0);
        const Vec3 along = pose.of(limb.tip).origin() - pose.of(limb.joints[0]).origin();
        moveNodes(m_document, {}, pose, {&limb.target, 1}, -0.3 * along);
        const Vec3 moved = poseAt(0).of(limb.joints[1]).origin() - pose.of(limb.joints[1]).origin();
        COMPARE_NEAR((moved - along * moved.dot(along) / along.squaredNorm()).normalized(), bend, 0.02);
        // The thigh swings, and does not twist.
        const Eigen::AngleAxisd turn(poseAt(0).of(limb.joints[0]).world.linear()
                                     * pose.of(limb.joints[0]).world.linear().transpose());
        COMPARE_NEAR(turn.axis().dot(along), 0, 1e-6);
    }

    void aBakeOntoTheTargetAndBackKeepsTheMotion()
    {
        kick();
        const Evaluator before(m_document, 0);
        const auto worst = [&] {
            double most = 0;
            for (int frame = 0; frame <= 20; ++frame) {
                most = std::max(most, jointGap(before.evaluate(frame), poseAt(frame)));
            }
            return most;
        };
        const Limb limb = add("Ankle L", {.bakes = true}, 10);
        COMPARE_NEAR(worst(), 0, 0.01);
        bakeRig(m_document, 0, {&limb, 1}, {}, {1e-4, 0.02}, m_progress);
        COMPARE_NEAR(worst(), 0, 0.01);
        QVERIFY(!poseAt(0).of(limb.tip).reach() && !m_document.find(limb.target) && !m_document.find(limb.pole));
    }

    void aSwitchMakesNoJump_data()
    {
        QTest::addColumn<int>("bones");
        QTest::addColumn<double>("soft");
        QTest::addColumn<double>("elbow");
        QTest::newRow("two bones") << 2 << 0.0 << -50.0;
        QTest::newRow("bent against its hinge") << 2 << 0.0 << 70.0;
        QTest::newRow("soft") << 2 << 0.1 << -35.0;
        QTest::newRow("four bones") << 4 << 0.0 << -50.0;
    }

    void aSwitchMakesNoJump()
    {
        QFETCH(int, bones);
        QFETCH(double, soft);
        QFETCH(double, elbow);
        const Limb limb = add("Hand L", {.bones = bones});
        storeForClip(m_document, 0, {limb.tip, Property::IkSoft}, scalarValue(soft));
        QCOMPARE(switchBlend(m_document, {0, 0}, limb), 0.0);
        key("Shoulder L", Property::Rotation, 10, {30, -20, -60});
        key("Elbow L", Property::Rotation, 10, {10, elbow, 4});
        const Pose keyed = poseAt(6);
        QCOMPARE(switchBlend(m_document, {0, 6}, limb), 1.0);
        COMPARE_NEAR(jointGap(keyed, poseAt(6)), 0, 1e-6);
        key("Hand L target", Property::Position, 14, {0.4, 1.3, 0.3});
        const Pose solved = poseAt(14);
        QCOMPARE(switchBlend(m_document, {0, 14}, limb), 0.0);
        COMPARE_NEAR(jointGap(solved, poseAt(14)), 0, 1e-6);
        for (const double frame : {6, 14}) {
            COMPARE_NEAR(jointGap(poseAt(frame - 1e-5), poseAt(frame)), 0, 1e-4);
        }
    }

    void matchingEitherWayMakesTheBlendIdle()
    {
        kick();
        const Limb limb = add("Ankle L");
        for (const auto& [frame, match] : {std::pair(5.0, &matchIkToFk), std::pair(17.0, &matchFkToIk)}) {
            const auto gapAt = [&](double at) {
                return jointGap(limbPose(m_document, {0, at}, limb, 0), limbPose(m_document, {0, at}, limb, 1));
            };
            QVERIFY(gapAt(frame) > 0.1);
            match(m_document, {0, frame}, limb);
            COMPARE_NEAR(gapAt(frame), 0, 1e-6);
        }
    }

    void aFootWithoutIkIsPlantedAndOtherwiseLeftAlone()
    {
        kick();
        key("Hips", Property::Position, 0, {0, 1, 0});
        key("Hips", Property::Position, 20, {0, 0.7, 0.1});
        const Evaluator before(m_document, 0);
        plantFoot(m_document, 0, {id("Ankle L"), 2, 8});
        for (const double frame : {2.0, 3.7, 8.0}) {
            COMPARE_NEAR(poseAt(frame).of(id("Ankle L")).world.matrix(),
                         before.evaluate(2).of(id("Ankle L")).world.matrix(), 1e-9);
        }
        for (const double frame : {0, 2, 10, 15}) {
            COMPARE_NEAR(jointGap(before.evaluate(frame), poseAt(frame)), 0, 1e-6);
        }
        retimePlant(m_document, 0, 0, {noNode, 14, 20});
        COMPARE_NEAR(placeOf("Ankle L", 16), before.evaluate(14).of(id("Ankle L")).origin(), 1e-9);
        rippleTime(m_document, 0, 15, 4);
        setFrameRate(m_document, 48, true);
        QVERIFY(m_document.clips[0]->plants[0].start == 28 && m_document.clips[0]->plants[0].end == 48);
        removeNodes(m_document, poseAt(0), std::array{id("Knee L")});
        QVERIFY(m_document.clips[0]->plants.empty());
    }

    void aPlantGoesWithItsTargetsKeys_data()
    {
        QTest::addColumn<double>("firstMoved");
        QTest::addColumn<double>("scale");
        QTest::addColumn<Vec4>("expected"); // Start, end and the two eases.
        QTest::newRow("all, at half speed") << 0.0 << 2.0 << Vec4(12, 28, 4, 4);
        QTest::newRow("from the key before it") << 4.0 << 2.0 << Vec4(12, 28, 4, 4);
        QTest::newRow("only some under it") << 10.0 << 2.0 << Vec4(6, 14, 2, 2);
        QTest::newRow("backwards") << 0.0 << -1.0 << Vec4(-14, -6, 2, 2);
    }

    void aPlantGoesWithItsTargetsKeys()
    {
        QFETCH(double, firstMoved);
        QFETCH(double, scale);
        QFETCH(Vec4, expected);
        add("Ankle L", {});
        for (const double frame : {0, 4, 10, 20}) {
            key("Ankle L target", Property::Position, frame, {0.1, 0.2, frame / 100});
        }
        plantFoot(m_document, 0, {id("Ankle L"), 6, 14});
        KeySelection keys = keysBetween(*m_document.clips[0], channelsOf(*m_document.clips[0], {}), firstMoved, 20);
        retimeKeys(m_document, 0, keys, {.scale = scale});
        const Plant& plant = m_document.clips[0]->plants.at(0);
        QCOMPARE(Vec4(plant.start, plant.end, plant.easeIn, plant.easeOut), expected);
    }

    void aBlockedLimbGivesItsTargetOneKeyAPose()
    {
        for (const double frame : {0, 6, 12}) {
            setKey(m_document, {.frame = frame, .stepped = true}, {id("Knee L"), Property::Rotation},
                   scalarValue(10 + 4 * frame));
        }
        const Evaluator before(m_document, 0);
        add("Ankle L", {.bakes = true});
        const KeyList keys =
            m_document.clips[0]->channels.at({{id("Ankle L target"), Property::Position, 1}}).curve.keys;
        QVERIFY(keys.hasOnly(Interpolation::Step) && keys.frame(1) == 6 && keys.frame(2) == 12);
        COMPARE_NEAR(jointGap(before.evaluate(11.5), poseAt(11.5)), 0, 1e-6);
    }

    void steppingLeavesASplinedKeyAlone()
    {
        const Address knee{id("Knee L"), Property::Rotation};
        for (const double frame : {0, 6, 12}) {
            setKey(m_document, {.frame = frame}, knee, scalarValue(frame));
        }
        for (const double frame : {6, 9}) {
            setKey(m_document, {.frame = frame, .stepped = true}, knee, scalarValue(20));
        }
        const KeyList keys = m_document.clips[0]->channels.at({knee}).curve.keys;
        QVERIFY(keys.style(1).interpolation == Interpolation::Spline
                && keys.style(2).interpolation == Interpolation::Step);
    }

    void aSwitchStaysSuddenWhenAllIsSplined()
    {
        setClipEnd(m_document, 0, 24);
        setCycle(m_document, 0, Cycle());
        const Limb limb = add("Hand L", {});
        switchBlend(m_document, {.frame = 7}, limb);
        KeySelection keys = allKeys(m_document);
        setInterpolation(m_document, 0, keys, Interpolation::Spline);
        QCOMPARE(poseAt(18).of(limb.tip).values.number(Property::IkBlend), 0.0);
    }

    void aSwitchInAHoldHasNoJumpOnceTheBodyMoves()
    {
        for (const double frame : {0, 12}) {
            const EditContext stepped{.frame = frame, .stepped = true};
            keyValues(m_document, stepped, vectorValues(id("Hips"), Property::Position, {0, 1, frame / 40}));
            keyValues(m_document, stepped, vectorValues(id("Elbow L"), Property::Rotation, {0, -70, 0}));
        }
        const Limb limb = add("Hand L");
        for (const double frame : {0, 4, 9}) {
            switchBlend(m_document, {.frame = frame, .stepped = true}, limb);
        }
        const Document blocked = m_document;
        KeySelection keys = allKeys(m_document);
        setInterpolation(m_document, 0, keys, Interpolation::Spline);
        const auto jumpAt = [&](double frame) {
            return jointGap(limbPose(m_document, {0, frame}, limb, 0), limbPose(m_document, {0, frame}, limb, 1));
        };
        QVERIFY(jumpAt(4) > 0.05 && jumpAt(9) > 0.05);
        rematchSwitches(m_document, 0, blocked);
        COMPARE_NEAR(jumpAt(4), 0, 1e-6);
        COMPARE_NEAR(jumpAt(9), 0, 1e-6);
    }

    void anExcerptWithoutTheCyclesRootSettles()
    {
        add("Ankle L", {});
        setClipEnd(m_document, 0, 24);
        setCycle(m_document, 0, Cycle{id("Hips"), {0, 0, 1}});
        restoreInvariants(m_document, Document(m_document));
        Document part = excerpt(m_document, 0, {id("Ankle L target")});
        const Vec3 later = worldOf(part, "Ankle L target", 48).translation();
        restoreInvariants(part, Document(part));
        COMPARE_NEAR(worldOf(part, "Ankle L target", 48).translation(), later, 1e-12);
    }

    void aTipThatHasLeftItsChainIsNotDrivenByItsTarget()
    {
        add("Ankle L", {});
        key("Ankle L target", Property::Position, 0, {0, 1, 0});
        QCOMPARE(driversOf(m_document, 0, baseLayer, id("Ankle L"), TrailSpace::World).size(), 3);
        m_document.editNode(id("Ankle L")).values.setNumber(Property::Orient, 1);
        QVERIFY(driversOf(m_document, 0, baseLayer, id("Ankle L"), TrailSpace::World).empty());
    }

    void aLongerCycleTakesItsSeamAlong()
    {
        const Address knee{id("Knee L"), Property::Rotation};
        setClipStart(m_document, 0, 1);
        setClipEnd(m_document, 0, 24);
        setCycle(m_document, 0, Cycle());
        for (const double frame : {1, 13}) {
            setKey(m_document, {.frame = frame}, knee, scalarValue(frame));
        }
        setClipEnd(m_document, 0, 25);
        QCOMPARE(framesOf(m_document, {knee}), std::vector({1.0, 13.0, 25.0}));
    }

    void twoHandsBendOneSpine()
    {
        const Pose before = poseAt(0);
        const std::array limbs{add("Hand L", {.bones = 4}), add("Hand R", {.bones = 4})};
        COMPARE_NEAR(jointGap(before, poseAt(0)), 0, 1e-6);
        // Both are farther from the shoulders than the arms are long.
        key("Hand L target", Property::Position, 0, {0.3, 1.2, 0.75});
        key("Hand R target", Property::Position, 0, {-0.4, 1.3, 0.7});
        for (const Limb& limb : limbs) {
            COMPARE_NEAR(poseAt(0).of(limb.tip).origin(), poseAt(0).of(limb.target).origin(), 1e-6);
        }
        QVERIFY(placeOf("Chest").z() > 0.1);
    }

    void aCopyOfARigHasItsOwnTargets()
    {
        const Limb limb = add("Ankle L");
        duplicateNodes(m_document, std::array{id("Hips")});
        const std::vector<Limb> limbs = limbsOf(m_document, *m_document.clips[0]);
        QVERIFY(limbs.size() == 2 && limbs[1].target != limb.target && limbs[1].pole != limb.pole);
    }

    void targetsKeepUpWithACyclesStride()
    {
        add("Ankle L");
        setCycle(m_document, 0, Cycle{id("Hips"), {0, 0, 1.5}});
        restoreInvariants(m_document, Document(m_document));
        COMPARE_NEAR(placeOf("Ankle L", 67) - placeOf("Ankle L", 7), Vec3(0, 0, 4.5), 1e-9);
        QVERIFY(!poseAt(67).of(id("Ankle L")).reach()->fallsShort());
    }

    void aBakeOnATravellingCycleIsSmoothToItsEnd()
    {
        for (const auto& [frame, knee] : Pairs{{0, 20}, {5, 22}, {10, 20}}) { // Slight, so that keys can be spared.
            key("Knee L", Property::Rotation, frame, {knee, 0, 0});
        }
        setCycle(m_document, 0, Cycle{id("Hips"), {0, 0, 1.5}});
        const Evaluator before(m_document, 0);
        add("Ankle L", {.bakes = true});
        for (int quarter = 0; quarter <= 80; ++quarter) {
            COMPARE_NEAR(placeOf("Ankle L", quarter / 4.0), before.evaluate(quarter / 4.0).of(id("Ankle L")).origin(),
                         1e-3);
        }
    }

    void constraintsKeepThePoseBakeAndSurviveDeletion()
    {
        kick();
        const NodeId prop = addNode(m_document, NodeType::Cube, "Prop");
        const Pose before = poseAt(5);
        addAim(m_document, 0, before, id("Head"), id("Toe L"), {});
        addPositionConstraint(m_document, 0, before, id("Hand R"), id("Toe L"), true);
        addRotationConstraint(m_document, 0, before, id("Hand R"), id("Toe L"), true);
        changeParent(m_document, {0, 5}, prop, id("Toe L"));
        COMPARE_NEAR(jointGap(before, poseAt(5)), 0, 1e-9);
        VERIFY_CONTAINS(errorOf([&, copy = m_document]() mutable { changeParent(copy, {}, id("Knee L"), prop); }),
                        "“Prop”");

        const Document rigged = m_document;
        const RouteError error =
            bakeRig(m_document, 0, {}, std::array{id("Head"), id("Hand R"), prop}, {1e-4, 0.01}, m_progress);
        QVERIFY(error.keys > 0 && !hasConstraints(m_document, 0, prop));
        COMPARE_NEAR(jointGap(Evaluator(rigged, 0).evaluate(13), poseAt(13)), 0, 1e-3);
        COMPARE_NEAR(worldOf(m_document, "Prop", 13).matrix(), worldOf(rigged, "Prop", 13).matrix(), 1e-3);

        m_document = rigged;
        removeNodes(m_document, before, std::array{id("Toe L")});
        COMPARE_NEAR(worldOf(m_document, "Prop", 13).matrix(), Mat4::Identity(), 0);
    }
};

KEYARC_TEST(IkEditsTest)
#include "IkEditsTest.moc"
