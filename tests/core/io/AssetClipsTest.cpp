#include "tests/core/io/Assets.h"
#include "tests/support/Looks.h"
#include "tests/support/Reopening.h"

using namespace keyarc;
using namespace keyarc::test;

class AssetClipsTest : public Assets {
    Q_OBJECT

    /// A node that has a mesh, a camera and a spot, and one channel that runs from second 0 to 1.
    static GltfBuilder pointedAt(const QByteArray& pointer, const std::vector<float>& values);
    /// The linear channel at a pointer, at a time in seconds; empty if there is none.
    static Eigen::VectorXf playedIn(const QJsonValue& file, const QString& pointer, float time);

private slots:
    void aPointerChannelComesBack_data();
    void aPointerChannelComesBack();
    void aColourBlendsInLinearLight();
    void anUnknownPointerIsNamed();
    void fadesAndZoomsSurviveAnExport();
    void visibilityComesBackByItsExtension();
    void aPoseClipIsExported_data();
    void aPoseClipIsExported();
};

GltfBuilder AssetClipsTest::pointedAt(const QByteArray& pointer, const std::vector<float>& values)
{
    GltfBuilder model =
        triangleWith(paintedMesh + R"(, "textures": [{"source": 0}], "materials": [{"alphaMode": "BLEND",
            "emissiveTexture": {"index": 0}}], "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}],
            "extensions": {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]}}, "nodes": [{"mesh": 0,
            "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}], "animations": [{"samplers": [{"input": 2,
            "output": 3}], "channels": [{"sampler": 0, "target": {"path": "pointer", "extensions":
            {"KHR_animation_pointer": {"pointer": ")"
                     + pointer + "\"}}}}]}]");
    model.floats("SCALAR", {0, 1});
    model.floats(values.size() == 2 ? "SCALAR" : "VEC" + QString::number(values.size() / 2), values);
    return model;
}

Eigen::VectorXf AssetClipsTest::playedIn(const QJsonValue& file, const QString& pointer, float time)
{
    const QJsonValue animation = file["animations"][0];
    for (const QJsonValue channel : animation["channels"].toArray()) {
        const QJsonValue sampler = animation["samplers"][channel["sampler"].toInt()];
        if (channel["target"]["extensions"]["KHR_animation_pointer"]["pointer"] == pointer
            && sampler["interpolation"] == "LINEAR") {
            const std::vector<float> times = numbersIn(file, sampler["input"]);
            const std::vector<float> all = numbersIn(file, sampler["output"]);
            const auto values =
                Eigen::MatrixXf::Map(all.data(), std::ssize(all) / std::ssize(times), std::ssize(times));
            const auto next = std::ranges::upper_bound(times, time) - times.begin();
            const float share = (time - times[next - 1]) / (times.at(next) - times[next - 1]);
            return (1 - share) * values.col(next - 1) + share * values.col(next);
        }
    }
    return {};
}

void AssetClipsTest::aPointerChannelComesBack_data()
{
    QTest::addColumn<QByteArray>("pointer");
    QTest::addColumn<std::vector<float>>("values");
    const auto row = [](const char* pointer, const std::vector<float>& values) {
        QTest::newRow(pointer) << QByteArray(pointer) << values;
    };
    row("/materials/0/pbrMetallicRoughness/baseColorFactor", {1, 0, 0, 1, 0, 0.5, 1, 0});
    row("/materials/0/pbrMetallicRoughness/roughnessFactor", {0, 1});
    row("/materials/0/emissiveFactor", {0, 0, 0, 1, 1, 0});
    row("/materials/0/emissiveTexture/extensions/KHR_texture_transform/offset", {0, 0, 2, -1});
    row("/materials/0/extensions/KHR_materials_transmission/transmissionFactor", {0, 1});
    row("/cameras/0/perspective/yfov", {1.2F, 0.2F});
    row("/extensions/KHR_lights_punctual/lights/0/intensity", {0, 30});
    row("/extensions/KHR_lights_punctual/lights/0/color", {1, 1, 1, 1, 0, 0});
    row("/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", {0.2F, 1});
}

void AssetClipsTest::aPointerChannelComesBack()
{
    QFETCH(QByteArray, pointer);
    QFETCH(std::vector<float>, values);
    const Loaded loaded = readGltf(pointedAt(pointer, values).file(), {});
    QCOMPARE(loaded.warnings, QStringList());
    QCOMPARE(lostOnReopening(loaded.document), QString());
    const QJsonValue file = writtenFrom(loaded.document);
    const auto ends = Eigen::MatrixXf::Map(values.data(), std::ssize(values) / 2, 2);
    for (const float time : {0.F, 0.03F, 0.4F, 0.97F}) {
        const Eigen::VectorXf played = playedIn(file, pointer, time);
        QCOMPARE(played.size(), ends.rows());
        COMPARE_NEAR(played, ends * Eigen::Vector2f(1 - time, time), 2e-3 * ends.maxCoeff());
    }
    QCOMPARE(m_report.lost, QStringList());
}

void AssetClipsTest::aColourBlendsInLinearLight()
{
    const Document document =
        opened(pointedAt("/materials/0/pbrMetallicRoughness/baseColorFactor", {0, 0, 0, 1, 1, 1, 1, 0}));
    // Half the light of white is 0.7354 in sRGB.
    COMPARE_NEAR(paintIn(document, document.node(1), document.fps / 2), Vec4(0.7354, 0.7354, 0.7354, 0.5), 1e-3);
}

void AssetClipsTest::anUnknownPointerIsNamed()
{
    const Loaded loaded = readGltf(pointedAt("/nodes/0/extras/health", {0, 1}).file(), {});
    VERIFY_CONTAINS(loaded.warnings.join(' '), "\"/nodes/0/extras/health\" is left out");
}

void AssetClipsTest::fadesAndZoomsSurviveAnExport()
{
    const QByteArray straight = R"(, "interpolation": "linear")";
    const Document source = sceneOf(shortClip(
        R"({"id": "group"}, {"id": "box", "type": "cube", "parent": "group", "color": [1, 1, 1], "opacity": 0.5},
            {"id": "cam", "type": "camera"}, {"id": "other", "type": "camera", "fStop": 2})",
        {keyed("group", "opacity", {{3, 1}, {11, 0}}, straight), keyed("box", "color.g", {{3, 0}, {11, 1}}, straight),
         keyed("cam", "focalLength", {{3, 6}, {11, 18}}, straight),
         keyed("other", "projection", {}).replace("[]", R"([{"frame": 3,
             "value": "perspective"}, {"frame": 6, "value": "orthographic"}])")}));
    const QJsonValue file = writtenFrom(source);
    const float middle = 4.0F / 24;
    QCOMPARE(file["materials"][0]["alphaMode"].toString(), "BLEND");
    COMPARE_NEAR(playedIn(file, "/materials/0/pbrMetallicRoughness/baseColorFactor", middle),
                 Eigen::Vector4f(1, 0.2140F, 1, 0.25), 1e-3);
    // A lens of 12 mm sees 90° of a film that is 24 mm tall.
    COMPARE_NEAR(playedIn(file, "/cameras/0/perspective/yfov", middle)[0], toRadians(90), 3e-3);
    VERIFY_CONTAINS(m_report.text(), "The f-stop of “other”");
    VERIFY_CONTAINS(m_report.text(), "Changes to the setting “Projection” of “other”");
    QVERIFY(!m_report.text().contains("“box”\n") && !m_report.lost.join(' ').contains("“cam”"));
}

void AssetClipsTest::visibilityComesBackByItsExtension()
{
    GltfBuilder model = pointedAt("/nodes/0/extensions/KHR_node_visibility/visible", {1, 0});
    model.root["extensionsUsed"] = jsonIn(R"(["KHR_node_visibility"])");
    const Document document = opened(model);
    QVERIFY(poseOf(document, document.fps - 0.1).of(1).visible && !poseOf(document, document.fps).of(1).visible);
    const QJsonValue file = writtenFrom(document);
    const QJsonValue sampler = file["animations"][0]["samplers"][0];
    QCOMPARE(file["nodes"].toArray().size(), 1);
    QCOMPARE(sampler["interpolation"].toString(), "STEP");
    QCOMPARE(numbersIn<quint8>(file, sampler["output"]), (std::vector<quint8>{1, 0}));
}

void AssetClipsTest::aPoseClipIsExported_data()
{
    QTest::addColumn<QByteArray>("clip");
    QTest::addColumn<int>("channels");
    QTest::newRow("a new scene's own") << QByteArray(R"("name": "Clip")") << 0;
    QTest::newRow("the rest pose, named") << QByteArray(R"("name": "T-Pose")") << 4;
    QTest::newRow("posed without keys") << QByteArray(
        R"("values": [{"node": "b", "property": "rotation.z", "value": 30}])")
                                        << 1;
    QTest::newRow("keyed at rest") << R"("channels": [)" + keyed("a", "rotation.x", {{0, 0}}) + ']' << 1;
}

void AssetClipsTest::aPoseClipIsExported()
{
    QFETCH(QByteArray, clip);
    QFETCH(int, channels);
    const Document source =
        sceneOf(R"("nodes": [{"id": "a", "type": "joint"}, {"id": "b", "type": "joint", "parent": "a"}],
            "clips": [{"start": 0, "end": 1, )"
                + clip + "}]");
    QCOMPARE(writtenFrom(source)["animations"][0]["channels"].toArray().size(), channels);
    QVERIFY(m_report.passes());
}

KEYARC_TEST(AssetClipsTest)
#include "AssetClipsTest.moc"
