#include "core/edit/clips/Layers.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/Posing.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/IkEdits.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

/// Keys that hold until the next: those of switches, and those made under Step New Keys.
class SteppingTest : public QObject {
    Q_OBJECT

    static double playedAt(const Document& scene, const Address& address, double frame)
    {
        return playedValue(scene, *scene.clips[0], address, frame).x();
    }

private slots:
    void aSwitchKeepsItsOldValueBeforeItsFirstChange_data()
    {
        QTest::addColumn<int>("property");
        QTest::addColumn<bool>("cycles");
        for (const PropertyInfo& info : properties()) {
            if (info.isDiscrete() && info.keyable) {
                QTest::newRow(qPrintable(info.name)) << static_cast<int>(info.id) << false;
            }
        }
        QTest::newRow("in a cycle") << static_cast<int>(Property::Visible) << true;
    }

    void aSwitchKeepsItsOldValueBeforeItsFirstChange()
    {
        QFETCH(int, property);
        QFETCH(bool, cycles);
        const PropertyInfo& info = infoOf(static_cast<Property>(property));
        Document scene = sceneOf(R"("nodes": [{"id": "eye", "type": "camera"}, {"id": "n"}], "materials": [{"id": "m"}],
            "clips": [{"start": 1, "end": 24}])");
        setCycle(scene, 0, cycles ? std::optional(Cycle()) : std::nullopt);
        const Address address{info.owner == Owner::Node           ? 2
                                  : info.owner == Owner::Material ? firstMaterial
                                                                  : 0,
                              info.id};
        const double old = playedAt(scene, address, 9);
        const double changed = info.constrain(old == 1 ? 0 : 1);
        setValue(scene, {.frame = 9, .autoKey = true}, address, scalarValue(changed));
        for (const double frame : {1.0, 8.9, 9.0, 23.0}) {
            QCOMPARE(playedAt(scene, address, frame), frame < 9 ? old : changed);
        }
    }

    void aSwitchThatChangesBeforeItsFirstKeyKeepsTheFramesBefore()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "n"}], "clips": [{"start": 1, "end": 24}])");
        const Address visible{1, Property::Visible};
        setKeys(scene, {.frame = 20}, {&visible, 1});
        QCOMPARE(framesOf(scene, {visible}), std::vector({20.0}));
        setValue(scene, {.frame = 9, .autoKey = true}, visible, scalarValue(0));
        QCOMPARE(framesOf(scene, {visible}), std::vector({1.0, 9.0, 20.0}));
        QCOMPARE(playedAt(scene, visible, 8), 1.0);
    }

    void addIkMakesSteppedKeys_data()
    {
        QTest::addColumn<QByteArray>("keys");
        QTest::newRow("one pose") << QByteArray(R"({"frame": 0, "value": 40, "interpolation": "step"})");
        QTest::newRow("two poses") << QByteArray(
            R"({"frame": 0, "value": 40, "interpolation": "step"}, {"frame": 8, "value": 80})");
        QTest::newRow("a spline") << QByteArray(R"({"frame": 0, "value": 40}, {"frame": 8, "value": 80})");
    }

    void addIkMakesSteppedKeys()
    {
        QFETCH(QByteArray, keys);
        const Document before = sceneOf(
            biped({},
                  R"({"start": 0, "end": 24, "channels": [{"node": "Knee L", "property": "rotation.x", "keys": [)"
                      + keys + "]}]}"));
        Document scene = before;
        Progress progress;
        const Limb limb = addIk(scene, {.stepped = true}, idOf(scene, "Ankle L"), {.bakes = true}, progress).limb;
        const std::vector<ChannelId> channels = channelsOf(*scene.clips[0], std::array{limb.target, limb.pole});
        QCOMPARE(channels.size(), 9);
        for (const ChannelId& id : channels) {
            QVERIFY(scene.clips[0]->channel(id)->curve.keys.hasOnly(Interpolation::Step));
        }
        for (const double frame : {0, 3, 8, 24}) {
            COMPARE_NEAR(jointGap(poseOf(scene, frame), poseOf(before, frame)), 0, 2e-3);
        }
        // The next pose that is blocked out holds to the end.
        keyValues(scene, {.frame = 12, .stepped = true}, vectorValues(limb.target, Property::Position, {0.2, 0.4, 0}));
        COMPARE_NEAR(worldOf(scene, "Ankle L", 24).translation(), Vec3(0.2, 0.4, 0), 1e-9);
    }

    void aBreakdownSteps()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {10, 8}}));
        tween(scene, {.frame = 4, .stepped = true}, std::array{1}, 0.25);
        QCOMPARE(xAt(scene, 9), 2.0);
    }

    void aZeroKeySteps()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "n"}])");
        const int layer = addLayer(scene, 0);
        setZeroKeys(scene, {.layer = layer, .stepped = true}, std::array{1});
        setKey(scene, {.frame = 10, .layer = layer, .stepped = true}, xChannel.address, scalarValue(3));
        QCOMPARE(xAt(scene, 9), 0.0);
    }
};

KEYARC_TEST(SteppingTest)
#include "SteppingTest.moc"
