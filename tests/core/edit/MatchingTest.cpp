#include "core/edit/rig/Matching.h"

#include "core/edit/clips/Timing.h"
#include "core/edit/curves/ChannelEdits.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Keying.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/IkEdits.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class MatchingTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Vec3 handAt(double frame, std::optional<double> blend = {}) const
    {
        return limbPose(m_document, {0, frame}, m_arm, blend).of(m_arm.tip).origin();
    }

    void key(NodeId node, Property property, double frame, const Vec3& value)
    {
        keyValues(m_document, {0, frame}, vectorValues(node, property, value));
    }

    /// In FK, from one bend on frame 0 to another on frame 12.
    void swing()
    {
        storeForClip(m_document, 0, {m_arm.tip, Property::IkBlend}, scalarValue(0));
        key(m_arm.joints.back(), Property::Rotation, 0, {0, -30, 0});
        key(m_arm.joints.back(), Property::Rotation, 12, {0, -90, 0});
    }

    Document m_document;
    Limb m_arm;

private slots:
    void init()
    {
        m_document = sceneOf(biped({}, R"({"start": 0, "end": 20})"));
        Progress progress;
        m_arm = addIk(m_document, {}, idOf(m_document, "Hand L"), {}, progress).limb;
    }

    void aSwitchToIkKeepsLaterPoses_data()
    {
        QTest::addColumn<bool>("moved");
        QTest::newRow("the target was only keyed") << false;
        QTest::newRow("the target was posed") << true;
    }

    void aSwitchToIkKeepsLaterPoses()
    {
        QFETCH(bool, moved);
        const Vec3 rest = handAt(0);
        const Vec3 later = moved ? Vec3(rest - Vec3(0.2, 0.1, 0)) : rest;
        swing();
        key(m_arm.target, Property::Position, 0, rest);
        key(m_arm.target, Property::Position, 12, later);
        const Vec3 seen = handAt(12);
        QVERIFY((seen - later).norm() > 0.1);
        QCOMPARE(switchBlend(m_document, {0, 4}, m_arm), 1.0);
        COMPARE_NEAR(handAt(12), moved ? later : seen, 1e-3);
    }

    void aSwitchToFkKeepsLaterPoses()
    {
        const Vec3 rest = handAt(0);
        for (const double frame : {0, 12}) {
            key(m_arm.joints.back(), Property::Rotation, frame, {0, -30, 0});
            key(m_arm.target, Property::Position, frame, rest - Vec3(0.1 + frame / 80, 0, 0));
        }
        const Vec3 seen = handAt(12);
        QCOMPARE(switchBlend(m_document, {0, 4}, m_arm), 0.0);
        COMPARE_NEAR(handAt(12), seen, 1e-6);
    }

    void aStretchOfIkLeavesALaterPoseThatRepeatsAnEarlierOne()
    {
        swing();
        key(m_arm.joints.back(), Property::Rotation, 8, {0, -60, 0});
        key(m_arm.joints.back(), Property::Rotation, 18, {0, -60, 0});
        const Vec3 passing = handAt(18);
        switchBlend(m_document, {0, 0}, m_arm);
        switchBlend(m_document, {0, 8}, m_arm);
        COMPARE_NEAR(handAt(18), passing, 2e-3);
    }

    void noRunOfSwitchesAndDelaysLeavesAJumpInACycle()
    {
        swing();
        setCycle(m_document, 0, Cycle());
        Random random;
        for (int step = 0; step < 40; ++step) {
            const EditContext context{0, double(random.below(20))};
            if (const Document old = m_document; random.below(4) == 0) {
                setOffset(m_document, 0, channelsOf(*old.clips[0], {&m_arm.joints.back(), 1}), random.below(4));
                rematchSwitches(m_document, 0, old, Rematched::Ik);
            } else {
                const Vec3 shown = handAt(context.frame);
                switchBlend(m_document, context, m_arm);
                COMPARE_NEAR(handAt(context.frame), shown, 1e-5);
            }
            for (int frame = 1; frame <= 20; ++frame) {
                COMPARE_NEAR(handAt(frame - 1e-5), handAt(frame), 2e-3);
            }
        }
    }

    void aDelayLeavesNoJumpAtASwitch_data()
    {
        QTest::addColumn<bool>("withHand");
        QTest::newRow("the forearm") << false;
        QTest::newRow("and the hand, with its switch") << true;
    }

    void aDelayLeavesNoJumpAtASwitch()
    {
        QFETCH(bool, withHand);
        swing();
        switchBlend(m_document, {0, 6}, m_arm);
        const Document undelayed = m_document;
        const auto delay = [this](NodeId node, double frames) {
            setOffset(m_document, 0, channelsOf(*m_document.clips[0], {&node, 1}), frames);
        };
        delay(m_arm.joints.back(), 2);
        delay(m_arm.tip, withHand ? 4 : 0);
        const double frame = withHand ? 10 : 6;
        QVERIFY((handAt(frame, 0) - handAt(frame, 1)).norm() > 0.01);
        rematchSwitches(m_document, 0, undelayed, Rematched::Ik);
        COMPARE_NEAR(handAt(frame, 0), handAt(frame, 1), 1e-6);
    }

    void aDelayThatIsTakenBackLeavesNoKeyOnTheJoint()
    {
        swing();
        switchBlend(m_document, {0, 2}, m_arm);
        switchBlend(m_document, {0, 8}, m_arm);
        const Document undelayed = m_document;
        const std::vector<ChannelId> channels = channelsOf(*m_document.clips[0], {&m_arm.joints.back(), 1});
        for (const double frames : {2, 6, 0}) {
            const Document old = m_document;
            setOffset(m_document, 0, channels, frames);
            rematchSwitches(m_document, 0, old, Rematched::Ik);
            COMPARE_NEAR(handAt(8, 0), handAt(8, 1), 1e-6);
        }
        QCOMPARE(keyFrames(*m_document.clips[0], channels), keyFrames(*undelayed.clips[0], channels));
        for (int frame = 0; frame <= 20; ++frame) {
            COMPARE_NEAR(handAt(frame), limbPose(undelayed, {0, double(frame)}, m_arm).of(m_arm.tip).origin(), 1e-6);
        }
    }
};

KEYARC_TEST(MatchingTest)
#include "MatchingTest.moc"
