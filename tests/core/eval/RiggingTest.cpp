#include "core/eval/Excerpt.h"
#include "core/eval/rig/ReachScan.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QTest>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Linear keys.
QByteArray channel(const char* node, const char* property, const Pairs& keys)
{
    QStringList list;
    for (const auto& [frame, value] : keys) {
        list << QString(R"({"frame": %1, "value": %2, "interpolation": "linear"})").arg(frame).arg(value);
    }
    return QString(R"({"node": "%1", "property": "%2", "keys": [%3]})").arg(node, property, list.join(',')).toUtf8();
}

Document riggedScene(const QByteArray& nodes, const QByteArrayList& channels, const QByteArray& clip = {})
{
    return sceneOf(R"("nodes": [)" + nodes + R"(], "clips": [{"start": 0, "end": 20, )" + clip + R"("channels": [)"
                   + channels.join(',') + "]}]");
}

QByteArray leg(const QByteArray& ik = {}, const QByteArray& body = {})
{
    return R"({"id": "body")" + body + R"(}, {"id": "hip", "parent": "body", "position": [0, 2, 0]},
        {"id": "knee", "parent": "hip", "position": [0, -1, 0]}, {"id": "goal", "position": [0, 0.5, 0]}, {"id": "pole", "position": [0, 1, 9]},
        {"id": "foot", "parent": "knee", "position": [0, -1, 0], "ik": {"target": "goal", "pole": "pole")"
        + ik + "}}";
}

Vec3 placeOf(const Document& document, const QString& name, double frame = 0)
{
    return worldOf(document, name, frame).translation();
}

std::vector<ReachMark> marksOf(const Document& document)
{
    ReachScan scan(document, 0);
    while (!scan.isDone()) {
        scan.advance();
    }
    return scan.marks();
}

} // namespace

class RiggingTest : public QObject {
    Q_OBJECT

private slots:
    void aLegReachesUnderAnyParent_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("turned") << QByteArray(R"(, "rotation": [20, 50, 10])");
        QTest::newRow("mirrored") << QByteArray(R"(, "rotation": [20, 50, 10], "scale": [-1, 1, 1])");
        QTest::newRow("squashed") << QByteArray(R"(, "rotation": [0, 0, 15], "scale": [2, 0.8, 1.3])");
    }

    void aLegReachesUnderAnyParent()
    {
        QFETCH(QByteArray, body);
        const Document document =
            riggedScene(leg(R"(, "rotation": 1)", body), {channel("goal", "rotation.x", {{0, 30}})});
        COMPARE_NEAR(placeOf(document, "foot"), Vec3(0, 0.5, 0), 1e-9);
        QVERIFY(placeOf(document, "knee").z() > placeOf(document, "hip").z() / 2);
        const Pose pose = Evaluator(document, 0).evaluate(0);
        COMPARE_NEAR(degreesBetween(pose.worldTurn(pose.of(idOf(document, "foot"))), turnAbout(Vec3::UnitX(), 30)), 0,
                     1e-6);
    }

    void aParentOfNoSizeLeavesThePoseFinite()
    {
        QVERIFY(worldOf(riggedScene(leg({}, R"(, "scale": [0, 1, 0])"), {}), "foot").matrix().allFinite());
    }

    void aDrawingBendsToItsPoleWithoutTurningOver()
    {
        for (const double side : {1, -1}) {
            Document document = riggedScene(
                leg(), {channel("pole", "position.x", {{0, 4 * side}}), channel("knee", "rotation.z", {{0, 20}})});
            document.scene.setNumber(Property::Space, 1);
            COMPARE_NEAR(placeOf(document, "knee"), Vec3(side * std::sqrt(1 - 0.75 * 0.75), 1.25, 0), 1e-9);
            COMPARE_NEAR(worldOf(document, "knee").linear().col(2), Vec3::UnitZ(), 1e-9);
        }
    }

    void aPlantHoldsEasesAndComesRoundAStrideOn()
    {
        const Document document =
            riggedScene(leg(R"(, "blend": 0)"),
                        {channel("body", "position.z", {{0, 0}}), channel("body", "position.y", {{0, -0.3}})},
                        R"("cycle": {"root": "body", "stride": [0, 0, 1]}, "plants": [
            {"node": "foot", "start": 16, "end": 24, "easeIn": 3, "easeOut": 3, "position": [0, 0, 1]}], )");
        for (const double frame : {16.0, 18.3, 20.0, 23.99}) {
            for (const double round : {-1, 0, 5}) {
                const Affine foot = worldOf(document, "foot", frame + 20 * round);
                COMPARE_NEAR(foot.translation(), Vec3(0, 0, 1 + round), 1e-9);
                COMPARE_NEAR(foot.linear(), Mat3::Identity(), 1e-9);
            }
        }
        COMPARE_NEAR(placeOf(document, "foot", 10), Vec3(0, -0.3, 0.5), 1e-9);
        const auto velocity = [&](double frame) {
            return Vec3((placeOf(document, "foot", frame + 1e-4) - placeOf(document, "foot", frame)) / 1e-4);
        };
        for (const double edge : {13, 16, 24, 27}) {
            COMPARE_NEAR(velocity(edge - 2e-4), velocity(edge + 1e-4), 1e-3);
        }
        QVERIFY(readScene(writeScene(document)).document == document);
    }

    void constraintsBlendByTheirWeights()
    {
        const Document document = riggedScene(R"({"id": "t", "position": [4, 0, 0], "rotation": [0, 0, 90]},
            {"id": "p", "scale": [2, 2, 2], "rotation": [0, 30, 0]}, {"id": "q", "copyRotation": {"target": "t"}},
            {"id": "n", "parent": "p", "copyPosition": {"target": "t", "offset": [0, 2, 0]}})",
                                              {channel("n", "copyPosition.weight", {{0, 0}, {10, 1}}),
                                               channel("q", "copyRotation.weight", {{0, 0}, {10, 1}})});
        COMPARE_NEAR(placeOf(document, "n", 5), Vec3(2, 1, 0), 1e-12);
        COMPARE_NEAR(worldOf(document, "q", 5).linear(), turnAbout(Vec3::UnitZ(), 45).toRotationMatrix(), 1e-12);
    }

    void anAimFacesItsTargetWithinItsLimit_data()
    {
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<Vec3>("forward");
        QTest::addColumn<Vec3>("up");
        const double half = std::sqrt(0.5);
        QTest::newRow("level") << QByteArray() << Vec3(1, 0, 0) << Vec3(0, 1, 0);
        QTest::newRow("on its side") << QByteArray(R"(, "upVector": [0, 0, 1])") << Vec3(1, 0, 0) << Vec3(0, 0, 1);
        QTest::newRow("half weight") << QByteArray(R"(, "weight": 0.5)") << Vec3(half, 0, -half) << Vec3(0, 1, 0);
        QTest::newRow("limited") << QByteArray(R"(, "limit": 30)") << Vec3(0.5, 0, -std::sqrt(0.75)) << Vec3(0, 1, 0);
    }

    void anAimFacesItsTargetWithinItsLimit()
    {
        QFETCH(QByteArray, settings);
        QFETCH(Vec3, forward);
        QFETCH(Vec3, up);
        const Affine world = worldOf(
            riggedScene(R"({"id": "t", "position": [4, 0, 0]}, {"id": "n", "aim": {"target": "t")" + settings + "}}",
                        {}),
            "n");
        COMPARE_NEAR(-world.linear().col(2), forward, 1e-12);
        COMPARE_NEAR(world.linear().col(1), up, 1e-12);
    }

    void aChangeOfParentMakesNoJump()
    {
        const QByteArray held = R"({"node": "cup", "property": "holder.node", "keys": [{"frame": 0, "value": null},
            {"frame": 5, "value": "hand"}, {"frame": 15, "value": null}]})";
        const Document document =
            riggedScene(R"({"id": "cup", "position": [1, 0, 0]}, {"id": "hand", "scale": [3, 3, 3]})",
                        {held, channel("hand", "rotation.z", {{0, 0}, {20, 180}}),
                         channel("cup", "holder.weight", {{18, 1}, {20, 0}})});
        COMPARE_NEAR(placeOf(document, "cup", 5), Vec3(1, 0, 0), 1e-12);
        COMPARE_NEAR(placeOf(document, "cup", 10), Vec3(1, 1, 0).normalized(), 1e-12);
        COMPARE_NEAR(worldOf(document, "cup", 17).matrix(),
                     (turnAbout(Vec3::UnitZ(), 90) * Eigen::Translation3d(1, 0, 0)).matrix(), 1e-12);
        COMPARE_NEAR(placeOf(document, "cup", 19), Vec3(0.5, 0.5, 0), 1e-12);
    }

    void unsoundRigsAreRefusedByName_data()
    {
        QTest::addColumn<QByteArray>("nodes");
        QTest::addColumn<QStringList>("words");
        QTest::newRow("constraints") << QByteArray(
            R"({"id": "a", "aim": {"target": "b"}}, {"id": "b", "copyPosition": {"target": "a"}})")
                                     << QStringList{"“a”", "“b”", "loop"};
        QTest::newRow("a target on its own chain") << QByteArray(
            R"({"id": "a"}, {"id": "b", "parent": "a", "ik": {"target": "c"}}, {"id": "c", "parent": "b"})")
                                                   << QStringList{"“a”", "“c”", "loop"};
        QTest::newRow("crossed limits") << QByteArray(R"({"id": "a", "limits": {"min": [5, 0, 0], "max": [0, 0, 0]}})")
                                        << QStringList{"“a”", "limits"};
    }

    void unsoundRigsAreRefusedByName()
    {
        QFETCH(QByteArray, nodes);
        QFETCH(QStringList, words);
        for (const QString& word : words) {
            VERIFY_CONTAINS(errorOf([&] { return riggedScene(nodes, {}); }), word);
        }
    }

    void anExcerptOfAKneeKeepsItsIk()
    {
        const Document document = riggedScene(leg(), {});
        COMPARE_NEAR(placeOf(excerpt(document, 0, {idOf(document, "knee")}), "knee"), placeOf(document, "knee"), 0);
    }

    void aScanFindsWhereTheTargetIsOutOfReach()
    {
        const auto marks =
            marksOf(riggedScene(leg(), {channel("goal", "position.y", {{0, 0.55}, {10, -0.45}, {20, 0.55}})}));
        QCOMPARE(marks.size(), 1);
        QVERIFY(marks[0].kind == ReachMark::FallsShort && marks[0].frames == (FrameRange{6, 14}));
    }

    void aScanFindsTheJumpOfARestart()
    {
        // The hinge cannot pass from 170° to 200°, so the arm goes round the other way.
        const QByteArray nodes =
            R"({"id": "arm", "rotation": [0, 0, 160], "limits": {"min": [0, 0, -160], "max": [0, 0, 170]}},
            {"id": "tip", "parent": "arm", "position": [1, 0, 0], "ik": {"target": "goal", "chain": 1}},
            {"id": "wheel"}, {"id": "goal", "parent": "wheel", "position": [1, 0, 0]})";
        const auto marks = marksOf(riggedScene(nodes, {channel("wheel", "rotation.z", {{0, 140}, {20, 240}})}));
        QCOMPARE(std::ranges::count(marks, ReachMark::Jumps, &ReachMark::kind), 1);
        const double frame = std::ranges::find(marks, ReachMark::Jumps, &ReachMark::kind)->frames.start;
        QVERIFY(frame >= 9 && frame <= 12.01);
        QVERIFY(marksOf(riggedScene(nodes, {channel("wheel", "rotation.z", {{0, 40}, {20, 160}})})).empty());
    }
};

KEYARC_TEST(RiggingTest)
#include "RiggingTest.moc"
