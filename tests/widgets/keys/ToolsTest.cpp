#include "tests/support/WindowDriver.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/keys/TweenSlider.h"
#include "widgets/timeline/Scrubber.h"

#include <QDialogButtonBox>
#include <QPushButton>
#include <QSettings>

using namespace keyarc;
using namespace keyarc::test;

class ToolsTest : public WindowDriver {
    Q_OBJECT

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(R"("nodes": [{"id": "n"}, {"id": "m", "parent": "n"}], "clips": [{"start": 0, "end": 20, "channels": [
        {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 20, "value": 4}]},
        {"node": "m", "property": "rotation.z", "keys": [{"frame": 0, "value": 170}, {"frame": 20, "value": -170}]}]}])");
        select({"n"});
    }

    void cleanup()
    {
        WindowDriver::cleanup();
        QSettings().clear();
    }

    void reducingPreviewsItsResultAndItsError()
    {
        useTool("curves.bake");
        QCOMPARE(framesOf(document()).size(), 21);
        std::size_t previewedKeys = 0;
        QString report;
        const auto inspect = [&] {
            previewedKeys = framesOf(document()).size();
            report = find<QLabel>("Report").text();
        };
        useTool("curves.reduce", {{"Other values within", "0.05"}}, inspect, Qt::Key_Escape);
        QCOMPARE(previewedKeys, 2);
        VERIFY_CONTAINS(report, "21 keys become 2");
        VERIFY_CONTAINS(report, "largest change");
        QCOMPARE(framesOf(document()).size(), 21);
        useTool("curves.reduce", {{"Other values within", "0.05"}});
        COMPARE_NEAR(xAt(document(), 5), 0.625, 0.05);
        QCOMPARE(undoSteps(), 2);
    }

    void aNumberIsPreviewedAsItIsTyped()
    {
        bool previewed = false;
        useTool("time.insert", {}, [&] {
            find<QLineEdit>("Frames").setFocus(Qt::TabFocusReason);
            type("5");
            previewed = QTest::qWaitFor([this] { return framesOf(document()).back() == 25; });
        });
        QVERIFY(previewed);
        QCOMPARE(framesOf(document()).back(), 25.0);
    }

    void theRulersStayInLineWhileALongerClipIsPreviewed()
    {
        const auto screenX = [](const TimeView& ruler) {
            return ruler.mapToGlobal(QPointF(ruler.timeAxis().pixelOf(20), 0)).x();
        };
        bool inLine = false;
        useTool("time.insert", {{"Frames", "10"}}, [&] {
            inLine = QTest::qWaitFor([&] {
                return editor().clip().end == 30 && std::abs(screenX(curves()) - screenX(find<Scrubber>())) < 2;
            });
        });
        QVERIFY(inLine);
    }

    void aRejectedResultLeavesNothingToCommit_data()
    {
        QTest::addColumn<QString>("amount");
        QTest::addColumn<QString>("cause");
        QTest::newRow("by the tool") << "2" << "Too much";
        QTest::newRow("by the editor") << "3" << "cannot depend on itself";
        QTest::newRow("by a fault in the tool") << "4" << "Out of range";
    }

    void aRejectedResultLeavesNothingToCommit()
    {
        QFETCH(QString, amount);
        QFETCH(QString, cause);
        const auto apply = [](Call& call) {
            call.document.editNode(1).name = "changed";
            if (call.number("amount") == 2) {
                throw Error("Too much");
            }
            if (call.number("amount") == 3) {
                call.document.editNode(1).values.setNumber(Property::AimTarget, 1);
            }
            if (call.number("amount") == 4) {
                throw std::out_of_range("Out of range");
            }
            call.report = "Done";
        };
        const Document before = document();
        QString report;
        bool showsTheStart = false;
        onDialog([&](QWidget& dialog) {
            find<QLineEdit>("Amount").setFocus(Qt::TabFocusReason);
            type(amount);
            (void)QTest::qWaitFor([this] { return !find<QLabel>("Report").text().startsWith("Working"); });
            report = find<QLabel>("Report").text();
            showsTheStart = document() == before;
            QTest::mouseClick(dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Ok), Qt::LeftButton);
            dialog.close();
        });
        const bool accepted = applyWithDialog(
            window(), editor(),
            {.id = "try", .label = "Try", .parameters = {parameter::number("amount", "Amount", 1)}, .run = apply});
        QCOMPARE(undoSteps(), 0);
        QVERIFY(!accepted && showsTheStart && document() == before);
        VERIFY_CONTAINS(report, cause);
    }

    void aCurveThatGoesOnStraightKeepsMoving()
    {
        choose("after.linear");
        COMPARE_NEAR(xAt(document(), 30), 6, 1e-9);
    }

    void splinesEndSteppedKeying()
    {
        choose("interpolation.step");
        choose("key.stepped");
        choose("interpolation.spline");
        QVERIFY(!editor().isStepping());
    }

    void scalingANodesKeysTakesItsLatticesAlong()
    {
        openScene(R"("nodes": [{"id": "n", "type": "cube", "lattices": ["cage"]}, {"id": "cage", "type": "lattice"}],
            "clips": [{"start": 0, "end": 10, "channels": [)"
                  + steady("n", "position.x", 1) + ',' + steady("cage", "position.y", 1) + "]}]");
        const double end = curveOf("cage", Property::Position, 1).keys.lastFrame();
        select({"n"});
        useTool("keys.scaleBy", {{"Percent", "200"}, {"About frame", "0"}});
        QCOMPARE(curveOf("cage", Property::Position, 1).keys.lastFrame(), 2 * end);
    }

    void noiseIsBakedAndSmoothedAway()
    {
        const Document clean = document();
        const auto roughness = [&] {
            return std::abs(xAt(document(), 9) + xAt(document(), 11) - 2 * xAt(document(), 10));
        };
        useTool("curves.noise", {{"Amount", "1"}, {"New value every", "1"}});
        QCOMPARE(framesOf(document()), framesOf(clean));
        const double rough = roughness();
        QVERIFY(rough > 0.05);
        useTool("curves.bake");
        useTool("curves.smooth", {{"Radius", "8"}});
        QVERIFY(roughness() < rough / 5);
    }

    void aTravellingCycleIsOffsetAndDelayed()
    {
        useTool("cycle.rootMotion");
        QCOMPARE(xAt(document(), 50), 10.0);
        QTRY_VERIFY(window().commands().action("after.cyclewithoffset")->isChecked());
        QVERIFY(!window().commands().action("after.constant")->isChecked());
        useTool("curves.offset", {{"Delay", "10"}});
        QCOMPARE(xAt(document(), 0), -2.0);
        useTool("curves.delayChain", {{"Each by", "3"}});
        QCOMPARE(editor().clip().channels.at({{2, Property::Rotation, 2}}).offset, 3.0);
    }

    void aCycleInPlaceRepeatsUntilItIsSwitchedOff()
    {
        editor().setFrame(7);
        typeInto("Position X", "3");
        clickButton("Key Position");
        choose("cycle.inPlace");
        COMPARE_NEAR(xAt(document(), 7 + editor().clip().end - editor().clip().start), 3, 1e-9);
        choose("cycle.off");
        QVERIFY(!editor().clip().cycle);
    }

    void theSliderKeysABreakdownAndOvershoots()
    {
        editor().setFrame(5);
        auto& slider = find<TweenSlider>();
        hold(slider, {{slider.pixelOf(0.5), 10}, {slider.pixelOf(1.25), 10}});
        COMPARE_NEAR(posed("n").origin().x(), 5, 1e-9);
        moveTo(slider, {slider.pixelOf(0.75), 10});
        release(slider, {slider.pixelOf(0.75), 10});
        COMPARE_NEAR(xAt(document(), 5), 3, 1e-9);
        QCOMPARE(undoSteps(), 1);
    }

    void theEulerFilterTakesTheShortWay()
    {
        select({"m"});
        choose("curves.eulerFilter");
        QCOMPARE(curveOf("m", Property::Rotation, 2).keys.value(1).x(), 190.0);
    }

    void aLayerIsKeyedWeightedMutedAndMerged()
    {
        choose("layer.add");
        clickButton("layer.zero");
        editor().setFrame(20);
        choose("key.auto");
        typeInto("Position X", "6");
        QCOMPARE(curveOf("n", Property::Position).keys.value(1).x(), 4.0);
        QCOMPARE(xAt(document(), 10), 3.0);
        typeInto("Weight", "0.5");
        QVERIFY(editor().clip().animates({editor().layer(), Property::LayerWeight}));
        QCOMPARE(xAt(document(), 20), 5.0);

        auto& list = find<QTreeWidget>("Layer list");
        clickItem(list, list.topLevelItem(0), 3);
        QCOMPARE(xAt(document(), 20), 4.0);
        press(QKeySequence::Undo);
        clickItem(list, list.topLevelItem(1));
        QCOMPARE(editor().layer(), baseLayer);
        choose("layer.merge");
        QCOMPARE(list.topLevelItemCount(), 1);
        COMPARE_NEAR(xAt(document(), 20), 5, 1e-9);
    }
};

KEYARC_TEST(ToolsTest)
#include "ToolsTest.moc"
