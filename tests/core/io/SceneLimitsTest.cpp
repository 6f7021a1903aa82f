#include "core/io/scene/SceneLimits.h"

#include "core/io/gltf/Gltf.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Reopening.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

using SceneChange = void (*)(Document&);
Q_DECLARE_METATYPE(SceneChange)

namespace {

/// A skinned mesh with a keyed elbow.
Document armScene()
{
    return readGltf(skinnedArm().file(), {}).document;
}

Node& skinnedNodeOf(Document& document)
{
    return std::ranges::find_if(document.nodes, [](const Shared<Node>& node) { return node->skin != nullptr; })->edit();
}

void addRow(const char* name, SceneChange change)
{
    QTest::newRow(name) << change;
}

} // namespace

class SceneLimitsTest : public QObject {
    Q_OBJECT

private slots:
    void whatWouldNotReopenIsRefused_data()
    {
        QTest::addColumn<SceneChange>("change");
        addRow("a key's value", [](Document& d) { d.clips[0].edit().channels[xChannel] = {curveOf({{0, 1e16}})}; });
        addRow("a key's frame", [](Document& d) { d.clips[0].edit().channels[xChannel] = {curveOf({{2e8, 0}})}; });
        addRow("a handle", [](Document& d) {
            d.clips[0].edit().channels[xChannel] = {
                curveOf({{0, 0}}, {.tangent = Tangent::Free, .out = {1, scalarValue(1e16)}})};
        });
        addRow("a clip's own value",
               [](Document& d) { d.clips[0].edit().fixed[xChannel.address] = scalarValue(-1e16); });
        addRow("a marker", [](Document& d) { d.clips[0].edit().markers[2e8].name = "Late"; });
        addRow("a stride", [](Document& d) { d.clips[0].edit().cycle = Cycle{1, {1e16, 0, 0}}; });
        addRow("a plant",
               [](Document& d) { d.clips[0].edit().plants.push_back({.node = 1, .position = {0, 1e16, 0}}); });
        addRow("a vertex", [](Document& d) {
            Mesh mesh = *skinnedNodeOf(d).mesh;
            mesh.positions(0, 0) = 1e30F;
            skinnedNodeOf(d).mesh = std::make_shared<Mesh>(mesh);
        });
        addRow("a bind matrix", [](Document& d) {
            Skin skin = *skinnedNodeOf(d).skin;
            skin.inverseBinds[0].scale(1e16);
            skinnedNodeOf(d).skin = std::make_shared<Skin>(skin);
        });
    }

    void whatWouldNotReopenIsRefused()
    {
        QFETCH(SceneChange, change);
        const Document before = armScene();
        QCOMPARE(errorOf([&] { requireWithinLimits(before); }), QString());
        Document document = before;
        change(document);
        QVERIFY(!errorOf([&] { return readScene(writeScene(document)); }).isEmpty());
        VERIFY_CONTAINS(errorOf([&] { requireWithinLimits(document, before); }), "past the limit");
    }

    void theSizeLimitIsTheFilesOwnSize_data()
    {
        QTest::addColumn<SceneChange>("change");
        addRow("sparse keys",
               [](Document& d) { d.clips[0].edit().channels[xChannel] = {Random().curve(CurveKind::Scalar, 60)}; });
        addRow("dense keys", [](Document& d) {
            d.clips[0].edit().channels[turnChannel] = {Random().curve(CurveKind::Rotation, 900)};
        });
        addRow("a sound", [](Document& d) {
            d.clips[0].edit().sounds = {{std::make_shared<Sound>(Sound{"a", QByteArray(300'000, 'x')})}};
        });
        addRow("a mesh", [](Document& d) {
            d.nodes.emplace_back(Node{.id = d.nextId(),
                                      .fileId = "m",
                                      .name = "m",
                                      .type = NodeType::Mesh,
                                      .mesh = std::make_shared<Mesh>(Mesh{Points::Constant(3, 30'000, 0.1F)})});
        });
    }

    void theSizeLimitIsTheFilesOwnSize()
    {
        QFETCH(SceneChange, change);
        const Document before = armScene();
        Document document = before;
        change(document);
        const std::int64_t size = writeScene(document).size();
        QCOMPARE(errorOf([&] { requireSavableSize(document, before, size); }), QString());
        VERIFY_CONTAINS(errorOf([&] { requireSavableSize(document, before, size - 1); }), "larger than the limit");
        QCOMPARE(errorOf([&] { requireSavableSize(before, document, 1); }), QString()); // Shrinking is always allowed.
    }

    void theComparisonOfScenesSeesWhatTheWriterOmits()
    {
        Document document = armScene();
        QCOMPARE(lostOnReopening(document), QString());
        skinnedNodeOf(document).art = {"/unlisted.svg", "Arm"}; // A link to a file that the scene does not list.
        QCOMPARE(writeScene(readScene(writeScene(document)).document), writeScene(document));
        VERIFY_CONTAINS(lostOnReopening(document), skinnedNodeOf(document).name);
    }
};

KEYARC_TEST(SceneLimitsTest)
#include "SceneLimitsTest.moc"
