#include "core/edit/clips/Timing.h"
#include "core/edit/nodes/Importing.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// At 24 frames a second, with three clips. The second fixes the bank's smoothing, and the third keys it.
Document sceneWithDurations()
{
    return sceneOf(R"("nodes": [{"id": "flag", "type": "lattice", "wave": {"height": [0, 0, 1], "period": 12}},
        {"id": "plane", "route": {"bankSmoothing": 3}}, {"id": "sea", "type": "lattice"}],
        "clips": [{"name": "A"}, {"name": "B", "values": [{"node": "plane", "property": "route.bankSmoothing", "value": 4}]},
        {"name": "C", "channels": [{"node": "plane", "property": "route.bankSmoothing",
            "keys": [{"frame": 0, "value": 5}, {"frame": 24, "value": 7}]}]}])");
}

double secondsOf(const Document& document, const QString& node, Property property, int clip = 0, double second = 0)
{
    const Pose pose = Evaluator(document, clip).evaluate(second * document.fps);
    return pose.of(idOf(document, node)).values.number(property) / document.fps;
}

} // namespace

class FrameRateTest : public QObject {
    Q_OBJECT

private slots:
    void durationsKeepTheirSecondsOrTheirFrames_data()
    {
        QTest::addColumn<bool>("keepSeconds");
        QTest::addColumn<double>("rate"); // At which the old numbers of frames give the new seconds.
        QTest::newRow("keep seconds") << true << 24.0;
        QTest::newRow("keep frames") << false << 60.0;
    }

    void durationsKeepTheirSecondsOrTheirFrames()
    {
        QFETCH(bool, keepSeconds);
        QFETCH(double, rate);
        Document scene = sceneWithDurations();
        setFrameRate(scene, 60, keepSeconds);
        COMPARE_NEAR(secondsOf(scene, "flag", Property::WavePeriod), 12 / rate, 1e-12);
        COMPARE_NEAR(secondsOf(scene, "sea", Property::WavePeriod), 24 / rate, 1e-12);
        COMPARE_NEAR(secondsOf(scene, "plane", Property::BankSmoothing), 3 / rate, 1e-12);
        COMPARE_NEAR(secondsOf(scene, "plane", Property::BankSmoothing, 1), 4 / rate, 1e-12);
        COMPARE_NEAR(secondsOf(scene, "plane", Property::BankSmoothing, 2, 12 / rate), 6 / rate, 1e-9);
    }

    void anImportedWaveKeepsItsSpeed()
    {
        Document scene = sceneWith(curveOf({{0, 0}, {10, 1}}));
        scene.fps = 60;
        importNodes(scene, 0, sceneWithDurations(), ImportedMotion::NewClips);
        COMPARE_NEAR(secondsOf(scene, "flag", Property::WavePeriod), 0.5, 1e-12);
        COMPARE_NEAR(secondsOf(scene, "plane", Property::BankSmoothing, 2), 4.0 / 24, 1e-12);
    }

    void aWaveKeepsItsSpeedWhenAnImportBringsItsRate()
    {
        Document scene = sceneWithDurations();
        scene.clips.resize(1);
        Document other = sceneWith(curveOf({{0, 0}, {10, 1}}));
        other.fps = 60;
        importNodes(scene, 0, other, ImportedMotion::NewClips);
        QCOMPARE(scene.fps, 60);
        COMPARE_NEAR(secondsOf(scene, "flag", Property::WavePeriod), 0.5, 1e-12);
    }
};

KEYARC_TEST(FrameRateTest)
#include "FrameRateTest.moc"
