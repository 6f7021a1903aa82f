#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Layers.h"
#include "core/edit/keys/Clipboard.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

/// Keys that are pasted from the base to a layer, and back.
class LayerPasteTest : public QObject {
    Q_OBJECT

    static constexpr ChannelId heightChannel{{1, Property::Position, 1}};

    /// "n" rises from 10 on frame 0 to 14 on frame 40, in a straight line.
    static Document rising()
    {
        return sceneOf(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 40, "channels": [{"node": "n",
            "property": "position.y", "keys": [{"frame": 0, "value": 10, "interpolation": "linear"}, {"frame": 40, "value": 14}]}]}])");
    }

    static int layerOf(Document& scene, double weight)
    {
        const int layer = addLayer(scene, 0);
        setValue(scene, {}, {layer, Property::LayerWeight}, scalarValue(weight));
        return layer;
    }

    static double heightAt(const Document& scene, double frame) { return worldOf(scene, "n", frame).translation().y(); }

private slots:
    void keysFromTheBasePlayTheSameOnALayer_data()
    {
        QTest::addColumn<QByteArray>("property");
        QTest::addColumn<QByteArrayList>("values");
        QTest::addColumn<double>("weight");
        for (const double weight : {1.0, 0.5}) {
            const auto row = [&](const char* property, const QByteArrayList& values) {
                QTest::addRow("%s at %g", property, weight) << QByteArray(property) << values << weight;
            };
            row("position.y", {"1", "3", "2", "0.5"});
            row("rotation.z", {"80", "120", "100", "60"});
            row("scale.x", {"1", "1.5", "0.8", "1.2"});
            row("orientation", {"[0.6, 0, 0, 0.8]", "[0.6, 0.2, 0, 0.8]", "[0.5, 0, 0.3, 0.8]", "[0.3, 0, 0, 0.9]"});
        }
    }

    void keysFromTheBasePlayTheSameOnALayer()
    {
        QFETCH(QByteArray, property);
        QFETCH(QByteArrayList, values);
        QFETCH(double, weight);
        const Document original =
            sceneOf(QString(R"("nodes": [{"id": "n", "rotationMode": "%1"}], "clips": [{"channels": [
            {"node": "n", "property": "%2", "keys": [{"frame": 0, "value": %3}, {"frame": 8, "value": %4},
            {"frame": 23, "value": %5}, {"frame": 40, "value": %6}]}]}])")
                        .arg(property == "orientation" ? "quaternion" : "xyz", property, values[0], values[1],
                             values[2], values[3])
                        .toUtf8());
        Document scene = original;
        const int layer = layerOf(scene, weight);
        paste(scene, {.frame = 5, .layer = layer}, copyKeys(scene, 0, allKeys(scene)), {});
        for (const double frame : {0.0, 2.5, 8.0, 17.0, 23.0, 31.25, 40.0}) {
            COMPARE_NEAR(worldOf(scene, "n", frame + 5).matrix(), worldOf(original, "n", frame).matrix(), 1e-3);
        }
        removeLayer(scene, 0, layer);
        QVERIFY(scene.clips[0]->channels == original.clips[0]->channels);
    }

    void theMotionRoundAPastedStretchStaysAsItWas_data()
    {
        QTest::addColumn<bool>("cyclic");
        QTest::addColumn<int>("start");
        QTest::newRow("within the clip") << false << 20;
        QTest::newRow("in a cycle") << true << 20;
        QTest::newRow("across a cycle's seam") << true << 37;
    }

    void theMotionRoundAPastedStretchStaysAsItWas()
    {
        QFETCH(bool, cyclic);
        QFETCH(int, start);
        const auto wave = [](int frame) { return std::sin(toRadians(9 * frame)); };
        Pairs capture;
        for (int frame = 0; frame <= 40; ++frame) {
            capture.emplace_back(frame, wave(frame));
        }
        Document scene = sceneWith(curveOf(capture, {Interpolation::Linear}));
        scene.clips[0].edit().cycle = cyclic ? std::optional(Cycle()) : std::nullopt;
        const Clipboard copied = copyKeys(scene, 0, {{xChannel, {8, 9, 10, 11, 12, 13, 14}}});
        paste(scene, {.frame = double(start), .layer = addLayer(scene, 0)}, copied, {});
        for (int frame = 0; frame < 40; ++frame) {
            const int into = (frame - start + 40) % 40;
            COMPARE_NEAR(xAt(scene, frame), wave(into <= 6 ? 8 + into : frame), 1e-4);
        }
    }

    void overAStillBaseTheKeysStayAsFewAsTheyWere()
    {
        Document scene = sceneWith(curveOf({{0, 5}, {10, 8}, {20, 6}}));
        const Clipboard copied = copyKeys(scene, 0, allKeys(scene));
        const int clip = addClip(scene, 0);
        scene.clips[clip].edit().fixed[xChannel.address] = scalarValue(5);
        const int layer = addLayer(scene, clip);
        paste(scene, {.clip = clip, .layer = layer}, copied, {});
        QVERIFY(scene.clips[clip]->channels.at({xChannel.address, layer}).curve == curveOf({{0, 0}, {10, 3}, {20, 1}}));
    }

    void aKeyedWeightStillFadesWhatIsPasted()
    {
        Document scene = rising();
        const Clipboard copied = copyKeys(scene, 0, allKeys(scene));
        const int layer = addLayer(scene, 0);
        scene.clips[0].edit().channels[{{layer, Property::LayerWeight}}] = {
            curveOf({{-10, 0}, {10, 1}}, {Interpolation::Linear})};
        // Ten frames early, the copy is 1 above the base.
        paste(scene, {.frame = -10, .layer = layer}, copied, {});
        COMPARE_NEAR(heightAt(scene, -10), 10, 1e-9);
        COMPARE_NEAR(heightAt(scene, 0), 10.5, 1e-4);
        COMPARE_NEAR(heightAt(scene, 20), 13, 1e-4);
    }

    void keysFromALayerAddWhatTheyAdded_data()
    {
        QTest::addColumn<double>("from");
        QTest::addColumn<double>("to"); // Zero for the base.
        QTest::newRow("to the base") << 1.0 << 0.0;
        QTest::newRow("from half weight to the base") << 0.5 << 0.0;
        QTest::newRow("to another layer") << 1.0 << 1.0;
        QTest::newRow("to a lighter layer") << 0.5 << 0.25;
    }

    void keysFromALayerAddWhatTheyAdded()
    {
        QFETCH(double, from);
        QFETCH(double, to);
        Document scene = rising();
        const ChannelId bump{heightChannel.address, layerOf(scene, from)};
        scene.clips[0].edit().channels[bump] = {curveOf({{0, 0}, {4, 2}, {8, 0}}, {Interpolation::Linear})};
        const Clipboard copied = copyKeys(scene, 0, {{bump, {0, 4, 8}}});
        paste(scene, {.frame = 20, .layer = to > 0 ? layerOf(scene, to) : baseLayer}, copied, {});
        COMPARE_NEAR(heightAt(scene, 22), 12.2 + from, 1e-4);
        COMPARE_NEAR(heightAt(scene, 24), 12.4 + 2 * from, 1e-4);
        COMPARE_NEAR(heightAt(scene, 34), 13.4, 1e-4);
    }

    void aLayersAnglesAddToAQuaternion()
    {
        Document scene = sceneOf(R"("nodes": [{"id": "a", "rotation": [30, 0, 0]},
            {"id": "n", "rotationMode": "quaternion", "orientation": [0, 1, 0, 1]}])");
        const ChannelId turn{{1, Property::Rotation, 2}, addLayer(scene, 0)};
        scene.clips[0].edit().channels[turn] = {curveOf({{0, 0}, {10, 40}})};
        paste(scene, {}, copyKeys(scene, 0, allKeys(scene)), std::array{2});
        COMPARE_NEAR(worldOf(scene, "n", 10).linear(),
                     (turnAbout(Vec3::UnitY(), 90) * turnAbout(Vec3::UnitZ(), 40)).toRotationMatrix(), 1e-6);
    }

    void aLayerWithoutWeightTakesNoKeys()
    {
        Document scene = rising();
        const Clipboard copied = copyKeys(scene, 0, allKeys(scene));
        const int layer = layerOf(scene, 0);
        VERIFY_CONTAINS(errorOf([&] { return paste(scene, {.layer = layer}, copied, {}); }), "no weight");
    }
};

KEYARC_TEST(LayerPasteTest)
#include "LayerPasteTest.moc"
