#include "core/eval/rig/Symmetry.h"
#include "tests/support/WindowDriver.h"
#include "widgets/keys/curves/ChannelTree.h"

#include <QCheckBox>

using namespace keyarc;
using namespace keyarc::test;

/// What an animator meets in posing hands and feet.
class LimbsTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] Vec3 placeAt(const QString& name, double frame) const
    {
        return worldOf(document(), name, frame).translation();
    }

    void openBiped(const QStringList& selection, const QByteArray& channels)
    {
        openScene(biped({}, R"({"start": 0, "end": 24, "channels": [)" + channels + "]}"));
        enter(view());
        select(selection);
    }

    void addIk(const QStringList& tips, const QByteArray& channels = {})
    {
        openBiped(tips, channels);
        useTool("ik.add");
    }

    void keyAt(double frame, const QString& field, double value) const
    {
        typeInto("Frame", QString::number(frame));
        typeInto(field, QString::number(value));
        clickButton("key.set");
    }

    void grab(const QString& command, const QString& keys) const
    {
        enter(view());
        choose(command);
        QTest::keyClicks(&view(), keys);
        QTest::keyClick(&view(), Qt::Key_Return);
    }

    [[nodiscard]] bool hasRow(const QString& name) const
    {
        settle();
        return std::ranges::any_of(window().findChildren<QWidget*>(name), &QWidget::isVisible);
    }

private slots:
    void aFootprintTakesTheKeysUnderItAlong()
    {
        addIk({"Ankle L"});
        for (const auto& [frame, height] : {std::pair(0, 0.4), {4, 0.3}, {12, 0.3}, {20, 0.4}}) {
            keyAt(frame, "Position Y", height);
        }
        useTool("plant.add", {{"From", "4"}, {"To", "12"}});
        typeInto("Frame", "8");
        const Vec3 before = placeAt("Ankle L", 8);
        grab("transform.move", "z0.2");
        grab("transform.rotate", "y30");
        VERIFY_CONTAINS(message(), "for all of frames 4 to 12");
        COMPARE_NEAR(placeAt("Ankle L", 8), before + Vec3(0, 0, 0.2), 1e-9);
        for (const auto& [property, axis, change] :
             {std::tuple(Property::Position, 2, 0.2), {Property::Rotation, 1, 30.0}}) {
            const Curve& curve = curveOf("Ankle L target", property, axis);
            QCOMPARE(curve.keys.frames(), std::vector<double>({0, 4, 12, 20}));
            for (int key = 0; key < 4; ++key) {
                COMPARE_NEAR(curve.keys.value(key).x(), key == 1 || key == 2 ? change : 0, 1e-9);
            }
        }
    }

    void aFootprintIsTyped()
    {
        addIk({"Ankle L"});
        keyAt(0, "Position Y", 0.3);
        keyAt(24, "Position Y", 0.5);
        typeInto("Frame", "0");
        useTool("plant.add");
        typeInto("Frame", "8");
        QCOMPARE(find<QLineEdit>("Position Y").text(), "0.3");
        typeInto("Position Y", "0.25");
        typeInto("Rotation Y", "40");
        const Affine foot = worldOf(document(), "Ankle L", 2);
        COMPARE_NEAR(foot.translation().y(), 0.25, 1e-9);
        COMPARE_NEAR(degreesBetween(properTurn(foot.linear()), turnAbout(Vec3::UnitY(), 40)), 0, 1e-5);
        QVERIFY(editor().clip().unkeyed.empty());
    }

    void setKeyKeysTheTargetOfAnAnkleThatWasDragged()
    {
        addIk({"Ankle L"});
        clickButton("key.set");
        const Vec3 before = placeAt("Ankle L", 0);
        typeInto("Frame", "9");
        select({"Ankle L"});
        grab("transform.move", "y0.2");
        press(Qt::Key_S);
        QVERIFY(editor().clip().unkeyed.empty());
        COMPARE_NEAR(placeAt("Ankle L", 9), before + Vec3(0, 0.2, 0), 1e-6);
    }

    void aFirstRollLeavesTheOtherPosesFlat()
    {
        addIk({"Ankle L"});
        press(QKeySequence("Shift+A"));
        const Vec3 flat = placeAt("Ankle L", 0);
        keyAt(18, "Foot roll", 25);
        COMPARE_NEAR(placeAt("Ankle L", 0), flat, 1e-9);
        QVERIFY(placeAt("Ankle L", 18).y() > flat.y() + 0.01);
    }

    void anEaseThatTheLegCannotFollowIsOfferedShorter()
    {
        // The hip passes 0.85 over the ankle on frame 6, and a leg of 0.9 then reaches √(0.9² − 0.85²) = 0.296 back.
        // At 0.045 a frame that lasts from frame 0 to 12, and no longer.
        openBiped({"Ankle L"}, R"({"node": "Hips", "property": "position.y", "keys": [{"frame": 0, "value": 0.95}]},
            {"node": "Hips", "property": "position.z", "keys": [{"frame": 0, "value": -0.27, "interpolation": "linear"},
            {"frame": 24, "value": 0.81}]})");
        useTool("ik.add", {}, [this] { click(find("Bake the present motion onto the target"), {8, 8}); });
        typeInto("Position Y", "0.1");
        typeInto("Position Z", "0");
        useTool("plant.add", {{"Ease in", "1"}});
        QCOMPARE(editor().clip().plants.at(0).easeOut, 1.0);
        QVERIFY2(!message().contains("reach"), qPrintable(message()));
        useTool("plant.add", {{"Ease out", "2"}});
        VERIFY_CONTAINS(message(), "out of reach on frame 13: shorten the ease");
        useTool("plant.add", {{"To", "14"}});
        VERIFY_CONTAINS(message(), "frame 13 and 2 more: shorten the plant");
    }

    void aDelayLeavesAHeldHandWhereItIs()
    {
        openBiped({"Hand L"}, R"({"node": "Elbow L", "property": "rotation.y",
            "keys": [{"frame": 0, "value": -30}, {"frame": 24, "value": -110}]})");
        useTool("ik.add", {}, [this] {
            click(find("Stay in FK until it is switched"), {8, 8});
            click(find("Bake the present motion onto the target"), {8, 8});
        });
        for (const char* frame : {"8", "16"}) {
            typeInto("Frame", frame);
            press(QKeySequence("Shift+I"));
        }
        QCOMPARE(editor().selection().nodes, std::vector{idOf(document(), "Hand L")});
        const Vec3 rail = placeAt("Hand L", 8);
        select({"Elbow L"});
        useTool("curves.offset", {{"Delay", "2"}},
                [this] { QVERIFY(find<QCheckBox>("Keep IK targets in place").isChecked()); });
        for (const double frame : {8 - 1e-5, 8.0, 12.0, 16 - 1e-5, 16.0}) {
            COMPARE_NEAR(placeAt("Hand L", frame), rail, 1e-4);
        }
    }

    void aHandHasAFootsRowsOnlyOnceItIsPlanted()
    {
        addIk({"Hand L", "Ankle L"});
        select({"Ankle L"});
        QVERIFY(hasRow("Foot roll") && hasRow("Heel X"));
        for (const char* name : {"Hand L", "Hand L target"}) {
            select({name});
            QVERIFY(hasRow("IK blend") && !hasRow("Foot roll") && !hasRow("Heel X"));
        }
        useTool("plant.add");
        QVERIFY(hasRow("Foot roll"));
    }

    void theRightSideIsFoundWithoutNames()
    {
        openScene(biped().replace(" L\"", " 1\"").replace(" R\"", " 2\""));
        select({"Ankle 1", "Ankle 2"});
        useTool("ik.add");
        std::set<NodeId> right;
        for (const char* name : {"Thigh 2", "Knee 2", "Ankle 2 target", "Ankle 2 pole"}) {
            right.insert(idOf(document(), name));
        }
        QCOMPARE(rightLimbs(document(), editor().clip()), right);
    }

    void aTargetHasGhostsOnlyWhileItIsSelected()
    {
        addIk({"Hand L"}, steady("Elbow L", "rotation.y", -4));
        typeInto("Frame", "12");
        clickButton("view.ghosts");
        const auto ghostsOfTarget = [this] {
            view().grab();
            return std::ranges::count_if(view().rendered().ghosts(), [this](const Ghost& ghost) {
                return bool(ghost.drawn[document().indexOf(idOf(document(), "Hand L target"))]);
            });
        };
        QVERIFY(ghostsOfTarget() > 0);
        select({"Hand L"});
        QCOMPARE(ghostsOfTarget(), 0);
        QVERIFY(!view().rendered().ghosts().empty());
    }

    void theAxisThatRisesIsNamed()
    {
        openScene(
            R"("nodes": [{"id": "Z up", "rotation": [-90, 0, 0]}, {"id": "Hips", "type": "joint", "parent": "Z up"}])");
        select({"Hips"});
        clickButton("key.set");
        VERIFY_CONTAINS(find<QLabel>("Rest note").text(), "Position Z is up");
        const auto label = [this](int axis) {
            return find<ChannelTree>().rowOf({{{idOf(document(), "Hips"), Property::Position, axis}}})->text(0);
        };
        QCOMPARE(label(1), "Position Y");
        QCOMPARE(label(2), "Position Z (up)");
    }

    void aBakeSaysWhereTheElbowBendsBackwards()
    {
        addIk({"Hand L"}, R"({"node": "Elbow L", "property": "rotation.y", "keys": [
            {"frame": 0, "value": -72, "interpolation": "linear"}, {"frame": 24, "value": 24}]})");
        // At 4° a frame it passes 15° beyond straight, which is all that IK allows, just before frame 22.
        VERIFY_CONTAINS(message(), "From frame 22, “Elbow L” bends backwards");
    }

    void hipsThatLoseTheirKeysStillTravel()
    {
        openBiped({"Hips"}, {});
        useTool("cycle.rootMotion", {{"Root motion Z", "1"}});
        keyAt(6, "Position Z", 0.4);
        enter(curves());
        press(QKeySequence("Ctrl+A"));
        clickButton("keys.delete");
        COMPARE_NEAR(placeAt("Hips", 6).z(), 0.25, 1e-9);
    }
};

KEYARC_TEST(LimbsTest)
#include "LimbsTest.moc"
