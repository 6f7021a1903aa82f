#include "core/eval/Track.h"
#include "tests/support/WindowDriver.h"
#include "widgets/timeline/Scrubber.h"

#include <ranges>

using namespace keyarc;
using namespace keyarc::test;

class IkCommandsTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] Vec3 placeAt(const QString& name, double frame) const
    {
        return worldOf(document(), name, frame).translation();
    }

    /// With the hand selected, and the elbow bending throughout.
    void openArm()
    {
        openScene(biped({}, R"({"start": 0, "end": 24, "channels": [{"node": "Elbow L", "property": "rotation.y",
            "keys": [{"frame": 0, "value": -30}, {"frame": 24, "value": -110}]}]})"));
        enter(view());
        select({"Hand L"});
    }

    void addIk(const QStringList& tips)
    {
        openScene(biped({}, R"({"start": 0, "end": 24})"));
        enter(view());
        select(tips);
        useTool("ik.add");
    }

    void place(const QString& tip, const QString& field, double value)
    {
        select({tip + " target"});
        typeInto(field, QString::number(value));
    }

    [[nodiscard]] bool isWarning() const
    {
        return window().statusBar()->palette().color(QPalette::WindowText) == colors::changed;
    }

private slots:
    void aDelayThatChangesLeavesNoJumpAtASwitch()
    {
        openArm();
        useTool("ik.add");
        for (const char* frame : {"0", "8", "16"}) {
            typeInto("Frame", frame);
            press(QKeySequence("Shift+I"));
        }
        const Vec3 undelayed = placeAt("Hand L", 8);
        select({"Elbow L"});
        for (const QString delay : {"2", "5", "0"}) {
            useTool("curves.offset", {{"Delay", delay}});
            VERIFY_CONTAINS(message(), "matched");
            for (const double frame : {8, 16}) {
                COMPARE_NEAR(placeAt("Hand L", frame - 1e-5), placeAt("Hand L", frame + 1e-5), 1e-4);
            }
            QCOMPARE((placeAt("Hand L", 8) - undelayed).norm() < 1e-6, delay == "0");
        }
    }

    void aLimbThatStaysInFkIsBakedToo()
    {
        openArm();
        const Vec3 swung = placeAt("Hand L", 12);
        useTool("ik.add", {}, [this] { click(find("Stay in FK until it is switched"), {8, 8}); });
        VERIFY_CONTAINS(message(), "Nothing changes in FK");
        QCOMPARE(posed("Hand L").reach()->blend, 0.0);
        COMPARE_NEAR(placeAt("Hand L target", 12), swung, 1e-3);
    }

    void removingIkSaysWhatIsLost()
    {
        openArm();
        const Vec3 swung = placeAt("Hand L", 6);
        useTool("ik.add");
        useTool("plant.add");
        QVERIFY((placeAt("Hand L", 6) - swung).norm() > 0.01);
        choose("ik.remove");
        VERIFY_CONTAINS(message(), "IK and its plants");
        QVERIFY(editor().clip().plants.empty());
        COMPARE_NEAR(placeAt("Hand L", 6), swung, 1e-9);
    }

    void aTargetAddedPartWayThroughATravellingCycleIsOnItsHand()
    {
        openScene(biped({}, R"({"start": 0, "end": 24, "cycle": {"root": "Hips", "stride": [0, 0, 1]}})"));
        typeInto("Frame", "6");
        select({"Hand L"});
        useTool("ik.add");
        COMPARE_NEAR(placeAt("Hand L target", 6), Vec3(0.8, 1.5, 0.25), 1e-6);
    }

    void aSwitchDuringAHoldLeavesNoHitch()
    {
        openScene(
            biped({}, R"({"start": 0, "end": 24, "channels": [{"node": "Elbow L", "property": "rotation.y", "keys": [
            {"frame": 0, "value": -30, "interpolation": "step"}, {"frame": 24, "value": -54, "interpolation": "step"}]}]})"));
        QVERIFY(editor().isStepping());
        select({"Hand L"});
        useTool("ik.add");
        typeInto("Frame", "12");
        press(QKeySequence("Shift+I"));
        choose("select.character");
        enter(curves());
        press(QKeySequence("Ctrl+A"));
        clickButton("interpolation.linear");
        // Half-way, the elbow is at 42°. IK takes the chord of that arc, which is 0.0066 inside it.
        const double bend = toRadians(42);
        COMPARE_NEAR(placeAt("Hand L", 12), Vec3(0.5 + 0.3 * std::cos(bend), 1.5, 0.3 * std::sin(bend)), 0.01);
        COMPARE_NEAR(placeAt("Hand L", 12 - 1e-5), placeAt("Hand L", 12), 1e-4);
    }

    void aTrailShowsTheKeysOfTheSideThatPoses()
    {
        openArm();
        useTool("ik.add");
        typeInto("Frame", "8");
        press(QKeySequence("Shift+I"));
        select({"Hand L"});
        clickButton("view.trails");
        const auto driver = [this] {
            return document().node(window().viewports().trails().shown().at(0).trail.drivers.at(0).address.owner).name;
        };
        QCOMPARE(driver(), "Elbow L");
        typeInto("Frame", "4");
        QCOMPARE(driver(), "Hand L target");
    }

    void aClickTakesTheNearerOfTwoFeet()
    {
        addIk({"Ankle L", "Ankle R"});
        for (const auto& [keys, nearer] : {std::pair("3", "Ankle L target"), std::pair("Ctrl+3", "Ankle R target")}) {
            select({});
            press(QKeySequence(keys));
            click(view(), pixelOf(posed("Ankle L").origin()));
            QCOMPARE(editor().selection().active(), idOf(document(), nearer));
        }
    }

    void aSwitchThatIsSpoiledIsMarkedAndReported()
    {
        openArm();
        useTool("ik.add");
        typeInto("Frame", "8");
        press(QKeySequence("Shift+I"));
        clickButton("key.auto");
        select({"Shoulder L"});
        typeInto("Rotation Z", "-40");
        auto& scrubber = find<Scrubber>();
        QTRY_COMPARE(scrubber.reachMarks().size(), 1);
        moveTo(scrubber, {scrubber.timeAxis().pixelOf(8), 32});
        VERIFY_CONTAINS(hint(), "“Hand L” jumps at frame 8, where it switches");
        VERIFY_CONTAINS(exportTo(pathOf("arm.glb")).join('\n'), "IK jumps 1 time");
        choose("ik.matchIk");
        QTRY_COMPARE(std::ranges::count(scrubber.reachMarks(), ReachMark::Unmatched, &ReachMark::kind), 0);
    }

    void theStrideOnOfferIsTwoOfThePosedSteps_data()
    {
        QTest::addColumn<double>("step");
        QTest::addColumn<double>("stride");
        QTest::newRow("posed") << 0.4 << 0.8;
        QTest::newRow("feet together") << 0.0 << 1.4 * 0.9;
    }

    void theStrideOnOfferIsTwoOfThePosedSteps()
    {
        QFETCH(double, step);
        QFETCH(double, stride);
        addIk({"Ankle L", "Ankle R"});
        select({"Hips"});
        typeInto("Position Y", "0.9");
        place("Ankle L", "Position Z", step / 2);
        place("Ankle R", "Position Z", -step / 2);
        useTool("cycle.rootMotion");
        COMPARE_NEAR(placeAt("Hips", 24) - placeAt("Hips", 0), Vec3(0, 0, stride), 1e-9);
    }

    void aPlantEasesOnlyOnceItsTargetIsSplined()
    {
        addIk({"Ankle L"});
        clickButton("key.stepped");
        typeInto("Position Y", "0.3");
        clickButton("key.set");
        typeInto("Frame", "12");
        typeInto("Position Y", "0.2");
        clickButton("key.set");
        useTool("plant.add", {{"To", "20"}, {"Ease in", "4"}});
        COMPARE_NEAR(placeAt("Ankle L", 11.5).y(), 0.3, 1e-9);
        COMPARE_NEAR(placeAt("Ankle L", 12).y(), 0.2, 1e-9);
        enter(curves());
        press(QKeySequence("Ctrl+A"));
        clickButton("interpolation.linear");
        // Half-way through the ease, it is half-way from its keys to the plant.
        COMPARE_NEAR(placeAt("Ankle L", 10).y(), (std::lerp(0.3, 0.2, 10.0 / 12) + 0.2) / 2, 1e-9);
    }

    void aFootsRollBelongsToItsClipAndIsKeyedWithItsTarget()
    {
        addIk({"Ankle L"});
        clickButton("key.set");
        const Address roll{idOf(document(), "Ankle L"), Property::IkRoll};
        QVERIFY(editor().clip().animates(roll));
        choose("clip.add");
        place("Ankle L", "Foot roll", 30);
        press(Qt::Key_S);
        typeInto("Frame", "10");
        typeInto("Foot roll", "-10");
        press(Qt::Key_S);
        QVERIFY(editor().clip().unkeyed.empty());
        QCOMPARE(playedValue(document(), editor().clip(), roll, 0).x(), 30.0);
        QCOMPARE(playedValue(document(), editor().clip(), roll, 10).x(), -10.0);
        QCOMPARE(playedValue(document(), *document().clips[0], roll, 0).x(), 0.0);
    }

    void theInspectorSaysWhatOverridesATransform()
    {
        addIk({"Ankle L"});
        const auto& title = find<QLabel>("Inspector title");
        QCOMPARE(title.text(), "Ankle L target");
        const int row = find("Foot roll").y();
        useTool("plant.add", {{"To", "12"}});
        QCOMPARE(title.text(), "Ankle L target · planted");
        QCOMPARE(find("Foot roll").y(), row);
        select({"Knee L"});
        QCOMPARE(title.text(), "Knee L · turned by IK");
    }

    void anElbowThatBendsAnotherWayDoesNotSnapOnceSplined()
    {
        const auto poses = [](const char* axis, int first, int second) {
            return QString(R"({"node": "Elbow L", "property": "rotation.%1", "keys": [
                {"frame": 0, "value": %2, "interpolation": "step"}, {"frame": 6, "value": %2, "interpolation": "step"},
                {"frame": 18, "value": %3, "interpolation": "step"}]})")
                .arg(axis)
                .arg(first)
                .arg(second)
                .toUtf8();
        };
        openScene(biped(
            {}, R"({"start": 0, "end": 24, "channels": [)" + poses("y", -60, 15) + ',' + poses("z", 0, 60) + "]}"));
        enter(view());
        select({"Hand L"});
        typeInto("Frame", "18");
        useTool("ik.add", {}, [this] { click(find("Stay in FK until it is switched"), {8, 8}); });
        for (const char* frame : {"6", "18"}) {
            typeInto("Frame", frame);
            press(QKeySequence("Shift+I"));
        }
        QVERIFY(editor().clip().animates({idOf(document(), "Hand L"), Property::IkBend, 1}));
        choose("select.character");
        enter(curves());
        press(QKeySequence("Ctrl+A"));
        clickButton("interpolation.spline");
        const auto upperArm = [&](double frame) {
            return properTurn(
                worldOf(document(), document().node(document().findByName("Elbow L")->parent).name, frame).linear());
        };
        // In FK the upper arm never turns.
        for (int frame = 6; frame < 19; ++frame) {
            COMPARE_NEAR(degreesBetween(upperArm(frame), upperArm(frame + 1)), 0, 15);
        }
    }

    void framingAJointShowsTheBoneAboveIt()
    {
        openArm();
        select({"Knee L"});
        press(Qt::Key_F);
        const QString thigh = document().node(document().findByName("Knee L")->parent).name;
        for (const QString& joint : {thigh, QString("Ankle L")}) {
            QVERIFY(Box2(Vec2::Zero(), view().extent()).contains(pixelOf(placeAt(joint, 0))));
        }
    }

    void withNothingCopiedThePresentPoseIsMirrored()
    {
        addIk({"Ankle L", "Ankle R"});
        place("Ankle L", "Position Y", 0.35);
        press(QKeySequence("Shift+A"));
        press(QKeySequence("Ctrl+Alt+V"));
        VERIFY_CONTAINS(message(), "present pose");
        COMPARE_NEAR(placeAt("Ankle R", 12).y(), 0.35, 1e-6);
        COMPARE_NEAR(placeAt("Ankle L", 12).y(), placeAt("Ankle R", 0).y(), 1e-6);
    }

    void aRepeatedExportWarnsOfLimbsOutOfReach()
    {
        addIk({"Hand L", "Hand R"});
        QVERIFY(!exportTo(pathOf("arms.glb")).join('\n').contains("Out of reach"));
        press(Qt::Key_F5);
        QVERIFY(message().startsWith("Exported") && !isWarning());
        place("Hand L", "Position X", 2);
        place("Hand R", "Position X", -2);
        press(Qt::Key_F5);
        VERIFY_CONTAINS(message(), "Out of reach: “Hand L”, frame 0");
        VERIFY_CONTAINS(message(), "and 1 more");
        QVERIFY(isWarning());
        QCOMPARE(exportTo(pathOf("both.glb")).filter("Out of reach 25 frames").size(), 2);
    }

    void twoLabelsAtOnePlaceStandApart()
    {
        addIk({"Ankle L", "Ankle R"});
        press(Qt::Key_3);
        const auto lettering = [this] { // In pixels. The dashes to a target are a deeper red.
            select({});
            const QImage picture = view().grab().toImage();
            return std::ranges::count_if(std::views::iota(0, picture.width() * picture.height()), [&](int index) {
                const QColor color = picture.pixelColor(index % picture.width(), index / picture.width());
                const QColor ink = colors::recording.lighter(125);
                return std::abs(color.red() - ink.red()) + std::abs(color.green() - ink.green())
                    + std::abs(color.blue() - ink.blue())
                    < 50;
            });
        };
        place("Ankle L", "Position Y", 0.6);
        place("Ankle L", "Position Z", 1.2);
        const auto one = lettering();
        QVERIFY(one > 20);
        place("Ankle R", "Position Y", 0.6);
        place("Ankle R", "Position Z", 1.2);
        QVERIFY(lettering() > 1.7 * one);
    }

    void aMirroredPasteWithNothingToMirrorSaysSo()
    {
        openScene(R"("nodes": [{"id": "box", "type": "cube"}])");
        press(QKeySequence("Ctrl+Shift+V"));
        VERIFY_CONTAINS(message(), "Select any part of a character");
        QVERIFY(isWarning());
        QCOMPARE(undoSteps(), 0);
    }
};

KEYARC_TEST(IkCommandsTest)
#include "IkCommandsTest.moc"
