#include "core/edit/keys/KeyEdits.h"
#include "core/edit/nodes/Transforming.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

const Address x{1, Property::Position, 0};
const Address y{1, Property::Position, 1};

Document animated()
{
    return sceneOf(R"("nodes": [{"id": "n"}], "clips": [{"channels": [{"node": "n", "property": "position.x", "keys": [
        {"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 10, "value": 10, "interpolation": "linear"}, {"frame": 20, "value": 0}]}]}, {}])");
}

} // namespace

class KeyingTest : public QObject {
    Q_OBJECT

private slots:
    void aChangeToAnAnimatedValueWaitsUnkeyed()
    {
        Document scene = animated();
        const EditContext context{0, 4};
        QCOMPARE(keyState(scene, context, {&x, 1}), KeyState::Animated);
        setValue(scene, context, x, scalarValue(7));
        QCOMPARE(keyState(scene, context, {&x, 1}), KeyState::Changed);
        QCOMPARE(Evaluator(scene, 0).evaluate(4, Unkeyed::Show).nodes[0].origin().x(), 7.0);
        QCOMPARE(worldOf(scene, "n", 4).translation().x(), 4.0);

        keyUnkeyed(scene, context);
        QCOMPARE(keyState(scene, context, {&x, 1}), KeyState::Keyed);
        QCOMPARE(worldOf(scene, "n", 4).translation().x(), 7.0);
        QVERIFY(scene.clips[0]->unkeyed.empty());
    }

    void changingBackLeavesNothingWaiting()
    {
        Document scene = animated();
        setValue(scene, {0, 4}, x, scalarValue(7));
        setValue(scene, {0, 4}, x, scalarValue(4));
        QVERIFY(scene == animated());
    }

    void autoKeyKeysOnlyWhatChanged()
    {
        Document scene = animated();
        setVector(scene, {0, 4, true}, 1, Property::Position, {4, 2, 0});
        QCOMPARE(scene.clips[0]->channels.size(), 2);
        QCOMPARE(scene.clips[0]->channel({x})->curve.keys.size(), 3);
        QCOMPARE(scene.clips[0]->channel({y})->curve.keys.frames(), std::vector({4.0}));
    }

    void lockedAndHiddenNodesAreNeverEdited()
    {
        for (const Property flag : {Property::Locked, Property::Hidden}) {
            Document scene = animated();
            scene.editNode(1).values.setNumber(flag, 1);
            const Document before = scene;
            setValue(scene, {0, 4}, y, scalarValue(7));
            setKeys(scene, {0, 4}, {&x, 1});
            removeAnimation(scene, {0, 4}, {&x, 1});
            deleteKeys(scene, 0, {{{x}, {10}}});
            QVERIFY(scene == before);
        }
    }

    void removingAnimationKeepsThePoseInThisClipAlone()
    {
        Document scene = animated();
        removeAnimation(scene, {0, 4}, {&x, 1});
        QCOMPARE(worldOf(scene, "n", 99, 0).translation().x(), 4.0);
        QCOMPARE(worldOf(scene, "n", 99, 1).translation().x(), 0.0);
    }

    void aMovedKeyReplacesTheOneThatItLandsOn()
    {
        Document scene = animated();
        KeySelection selection{{{x}, {10}}};
        changeKeys(scene, 0, selection,
                   [](const ChannelId&, const Curve& curve, int index) { return Key{20, curve.keys.value(index)}; });
        QCOMPARE(scene.clips[0]->channel({x})->curve.keys.frames(), std::vector({0.0, 20.0}));
        QCOMPARE(worldOf(scene, "n", 20).translation().x(), 10.0);
        QCOMPARE(selection[{x}], QList({20.0}));
    }

    void transformsActInWorldSpaceUnderAnyParent()
    {
        Random random;
        for (int trial = 0; trial < 40; ++trial) {
            Document scene = sceneOf(R"("nodes": [{"id": "p"}, {"id": "n", "parent": "p", "position": [1, 2, 3]}])");
            scene.editNode(1).values.setVector(Property::Rotation, random.vector(180));
            scene.editNode(1).values.setVector(Property::Scale, {trial % 2 == 0 ? 2.0 : -2.0, 2, 2});
            scene.editNode(2).values.setVector(Property::Rotation, random.vector(180));
            scene.editNode(2).values.setNumber(Property::RotationMode, trial % 7);
            const Pose pose = Evaluator(scene, 0).evaluate(0);
            const Vec3 axis = random.vector(1).normalized();
            moveNodes(scene, {}, pose, std::array{2}, axis);
            turnNode(scene, {}, pose, 2, axis, 70);
            COMPARE_NEAR(worldOf(scene, "n").translation(), pose.of(2).origin() + axis, 1e-8);
            COMPARE_NEAR(worldOf(scene, "n").linear(), turnAbout(axis, 70) * pose.of(2).world.linear(), 1e-8);
        }
    }

    void typedAnglesReadBackFromAQuaternion()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "n", "rotationMode": "quaternion"}])");
        setShownAngles(scene, {}, Evaluator(scene, 0).evaluate(0).nodes[0], {90, 90, 90});
        QVERIFY(shownAngles(*scene.clips[0], 0, Evaluator(scene, 0).evaluate(0).nodes[0]) == Vec3(90, 90, 90));
        COMPARE_NEAR(worldOf(scene, "n") * Vec3::UnitZ(), Vec3::UnitX(), 1e-12);
    }
};

KEYARC_TEST(KeyingTest)
#include "KeyingTest.moc"
