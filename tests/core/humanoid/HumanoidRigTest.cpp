#include "core/edit/keys/Keying.h"
#include "core/edit/nodes/Nodes.h"
#include "core/eval/Links.h"
#include "core/eval/rig/FootRoll.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/view/Navigation.h"
#include "core/view/picking/Markers.h"
#include "tests/support/Reopening.h"
#include "tests/support/Scripted.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

class HumanoidRigTest : public QObject {
    Q_OBJECT

private slots:
    void noPoseMovesInAnyClip_data()
    {
        QTest::addColumn<bool>("looseFeet");
        QTest::newRow("a plain skeleton") << false;
        QTest::newRow("feet that hang from the root") << true;
    }

    void noPoseMovesInAnyClip()
    {
        QFETCH(bool, looseFeet);
        Document walk = walker(40, 0, {.fingers = true, .twists = true, .looseFeet = looseFeet});
        setKey(walk, {}, {partOf(walk, "leftHand"), Property::Rotation, 0}, scalarValue(70));
        walk.clips.emplace_back(Clip{.name = "Empty", .end = 3});
        Scripted editor(walk);
        VERIFY_CONTAINS(editor.run("humanoid.rig"), "IK on 4 limbs, curls on 10 fingers, and 2 twist joints");
        for (const int clip : {0, 1}) {
            editor.setClip(clip);
            QVERIFY(editor.farthestFrom(walk, clip) < 1e-6);
            COMPARE_NEAR(worldOf(editor.document(), "LeftForeArm_twist", 2, clip).matrix(),
                         worldOf(walk, "LeftForeArm_twist", 2, clip).matrix(), 1e-6);
        }
        QCOMPARE(lostOnReopening(editor.document()), QString());
        const auto nodes = editor.document().nodes.size();
        editor.run("humanoid.rig");
        QCOMPARE(editor.document().nodes.size(), nodes);
    }

    void aRootKeepsAScaleThatTheHipsUndo()
    {
        Document figure = figureOf();
        const NodeId group = addNode(figure, NodeType::Empty, "Group");
        figure.editNode(group).values.setVector(Property::Scale, Vec3::Constant(0.01));
        Node& hips = figure.editNode(partOf(figure, "hips"));
        hips.parent = group;
        hips.values.setNumber(Property::InheritScale, static_cast<int>(InheritScale::None));
        hips.values.setVector(Property::Position, {0, 97, 0});
        Scripted editor(figure);
        editor.run("motion.addRoot");
        QVERIFY(editor.farthestFrom(figure) < 1e-9);
    }

    void anIdleRigAddsNoKeysToAnExport()
    {
        const auto keysOf = [](const Document& scene) {
            const QTemporaryDir folder;
            Progress unwatched;
            exportFile(scene, folder.filePath("out.glb"), {}, unwatched);
            const Document written = loadFile(folder.filePath("out.glb")).document;
            return countOf(allKeys(written));
        };
        Scripted editor(walker(20, 0, {.fingers = true}));
        const auto before = keysOf(editor.document());
        editor.run("humanoid.rig");
        QCOMPARE(keysOf(editor.document()), before);
    }

    void theControlsWork()
    {
        Scripted editor(figureOf({.fingers = true, .twists = true, .anyAxes = true}));
        editor.run("humanoid.rig");
        Document rigged = editor.document();
        const auto at = [&](const QString& part) { return placeOf(Evaluator(rigged, 0), part, 0); };
        const auto set = [&](const QString& part, Property property, int index, double value) {
            setValue(rigged, {}, {partOf(rigged, part), property, index}, scalarValue(value));
        };
        // The feet stay as the hips sink, and the knees go forward.
        set("hips", Property::Position, 1, 0.8);
        COMPARE_NEAR(at("leftFoot"), Vec3(0.09, 0.08, 0), 1e-6);
        QVERIFY(at("leftLowerLeg").z() > 0.2);
        set("leftFoot", Property::IkRoll, 0, 30);
        set("leftFoot", Property::IkPivot, 0, 90);
        COMPARE_NEAR(at("leftToes"), Vec3(0.09, 0.02, 0.14), 1e-6);
        COMPARE_NEAR(at("leftFoot").z(), 0.14, 1e-6);
        // The root carries the controls.
        set("Root", Property::Position, 0, 2);
        COMPARE_NEAR(at("rightFoot"), Vec3(1.91, 0.08, 0), 1e-6);

        rigged = editor.document();
        set("rightHand", Property::Curl, 0, 60);
        set("rightIndexProximal", Property::Curl, 0, 30);
        COMPARE_NEAR(at("rightIndexIntermediate") - at("rightIndexProximal"), Vec3(0, -0.03, 0), 1e-6);
        COMPARE_NEAR(at("rightIndexDistal") - at("rightIndexIntermediate"), Vec3(0.03, 0, 0), 1e-6);
        COMPARE_NEAR((at("rightRingIntermediate") - at("rightRingProximal")).y(), -0.03 * std::sin(toRadians(60)),
                     1e-6);

        const NodeId target = linkOf(rigged, *rigged.clips[0], partOf(rigged, "leftHand"), Property::IkTarget);
        setValue(rigged, {}, {target, Property::Orientation}, turnAbout(Vec3::UnitX(), 80).coeffs());
        COMPARE_NEAR(worldOf(rigged, "LeftForeArm_twist").linear(),
                     turnAbout(Vec3::UnitX(), 40) * worldOf(editor.document(), "LeftForeArm_twist").linear(), 1e-4);
    }

    void aRiggedCharacterTakesACapture()
    {
        Scripted plain(figureOf({.anyAxes = true}));
        plain.retarget(walker());
        Scripted rigged(figureOf({.anyAxes = true}));
        rigged.run("humanoid.rig");
        rigged.retarget(walker());
        QVERIFY(rigged.farthestFrom(plain.document(), 1) < 0.005);
    }

    void helpersAreLinksAndGroupsHide()
    {
        Document figure = figureOf({.fingers = true, .looseFeet = true});
        const NodeId helper = addNode(figure, NodeType::Joint, "Hand IK", partOf(figure, "root"));
        figure.editNode(helper).values.setVector(Property::Position, {0.5, 1.4, 0});
        Scripted editor(figure);
        const auto markerOf = [&](const QString& part) {
            const std::vector<Marker> markers = markersOf(editor.pose(), Viewpoint().camera({800, 600}));
            const auto found =
                std::ranges::find(markers, part, [](const Marker& marker) { return marker.node->node->fileId; });
            return found == markers.end() ? QString("none")
                                          : QString("%1 and %2").arg(found->bones.size()).arg(found->links.size());
        };
        QCOMPARE(markerOf("root"), "0 and 4");
        QCOMPARE(markerOf("hips"), "1 and 2");
        QCOMPARE(markerOf("leftHand"), "1 and 4");
        editor.run("humanoid.showBones", {{"group", "fingers"}, {"on", false}});
        QCOMPARE(markerOf("leftRingDistal"), "none");
        QCOMPARE(markerOf("leftHand"), "1 and 0");
    }
};

KEYARC_TEST(HumanoidRigTest)
#include "HumanoidRigTest.moc"
