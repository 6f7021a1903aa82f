#include "core/ops/Parameter.h"
#include "tests/support/Registry.h"
#include "tests/support/Samples.h"
#include "tests/support/WindowDriver.h"
#include "widgets/clips/ClipBrowser.h"
#include "widgets/clips/StripView.h"
#include "widgets/keys/dope/DopeView.h"

#include <QContextMenuEvent>
#include <QDockWidget>
#include <QMenu>
#include <QPushButton>
#include <QSettings>
#include <QTabBar>

using namespace keyarc;
using namespace keyarc::test;

class WorkspaceTest : public WindowDriver {
    Q_OBJECT

    template <class Widget>
    [[nodiscard]] bool isInSight() const
    {
        settle();
        return !window().findChild<Widget*>()->visibleRegion().isEmpty();
    }

    [[nodiscard]] QString workspace() const
    {
        const auto& tabs = find<QTabBar>("Workspaces");
        return tabs.tabText(tabs.currentIndex());
    }

    void clickTab(int index) const
    {
        auto& tabs = find<QTabBar>("Workspaces");
        click(tabs, toVec(tabs.tabRect(index).center()));
    }

    [[nodiscard]] QStringList shownCurves() const
    {
        QStringList names;
        std::ranges::transform(curves().shownChannels(), std::back_inserter(names),
                               [this](const ChannelId& id) { return document().labelOf(id.address); });
        return names;
    }

    /// Its Y moves. Its X is keyed flat, and its scale only to the precision of a float.
    void openBakedBall()
    {
        openScene(
            R"("nodes": [{"id": "ball", "type": "sphere"}, {"id": "other"}], "clips": [{"start": 0, "end": 10, "channels": [
            {"node": "ball", "property": "position.x", "keys": [{"frame": 0, "value": 3}, {"frame": 10, "value": 3}]},
            {"node": "ball", "property": "position.y", "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 2}]},
            {"node": "ball", "property": "scale.x", "keys": [{"frame": 0, "value": 1}, {"frame": 10, "value": 0.9999999}]},
            {"node": "other", "property": "position.z", "keys": [{"frame": 0, "value": 1}, {"frame": 10, "value": 1}]}]}])");
        select({"ball"});
    }

private slots:
    void eachSuitsItsWorkOnALaptop()
    {
        window().resize(1362, 728);
        QTRY_COMPARE(window().height(), 728);
        QSettings().clear();
        press(QKeySequence("Alt+1"));
        QVERIFY(!isInSight<CurveView>());
        QVERIFY2(view().height() > 0.7 * window().height(), qPrintable(QString::number(view().height())));
        QSettings().clear();
        clickTab(1);
        QVERIFY2(curves().height() >= 260, qPrintable(QString::number(curves().height())));
        QVERIFY(view().height() >= 160);
        choose("workspace.clips");
        QVERIFY(workspace() == "Clips" && isInSight<StripView>() && isInSight<ClipBrowser>());
        clickTab(3);
        QVERIFY(isInSight<DopeView>() && !isInSight<ClipBrowser>());
        QCOMPARE(window().size(), QSize(1362, 728));
        QSettings().clear();
    }

    void aPanelMovesByTheMenuOfItsGrip()
    {
        clickTab(0);
        auto& outliner = find<QDockWidget>("Outliner");
        QWidget& grip = *outliner.titleBarWidget();
        const QPoint point = grip.rect().center();
        QContextMenuEvent rightClick(QContextMenuEvent::Mouse, point, grip.mapToGlobal(point));
        QApplication::sendEvent(&grip, &rightClick);
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        QVERIFY(menu && !menu->actions().front()->isEnabled());
        QTest::keyClick(menu, Qt::Key_R);
        settle();
        QCOMPARE(window().dockWidgetArea(&outliner), Qt::RightDockWidgetArea);
        QVERIFY(!outliner.visibleRegion().isEmpty() && outliner.x() > window().width() / 2);
        choose("window.reset");
        QCOMPARE(window().dockWidgetArea(&outliner), Qt::LeftDockWidgetArea);
    }

    void aMenuStaysInsideTheWindowOnWayland()
    {
        if (!isOnWayland()) {
            QSKIP("Elsewhere Qt keeps it on the screen");
        }
        window().resize(1000, 640);
        QTRY_COMPARE(window().height(), 640);
        QMenu menu(&window());
        menu.addAction("An entry");
        menu.move(window().geometry().bottomRight());
        menu.adjustSize();
        QShowEvent shown;
        QApplication::sendEvent(&menu, &shown);
        QVERIFY(window().geometry().contains(menu.geometry()));
    }

    void eachRemembersHowItWasLeft()
    {
        const auto outlinerIsOpen = [this] { return !window().findChild<QDockWidget*>("Outliner")->isHidden(); };
        clickTab(0);
        choose("window.outliner");
        clickTab(2);
        QVERIFY(outlinerIsOpen());
        QVERIFY(window().close());
        openWindow();
        QCOMPARE(workspace(), "Clips");
        clickTab(0);
        QVERIFY(!outlinerIsOpen());
        choose("window.reset");
        QVERIFY(outlinerIsOpen() && workspace() == "Pose");
        QSettings().clear();
    }

    void posingFollowsTheKindOfScene()
    {
        openFlatSceneInUnits();
        QCOMPARE(workspace(), "Curves");
        clickTab(0);
        openFlatSceneInUnits();
        QCOMPARE(workspace(), "2D");
        openScene(R"("nodes": [])");
        QCOMPARE(workspace(), "Pose");
        QSettings().clear();
    }

    void theTutorialStaysOpenAcrossThem()
    {
        choose("tutorial.show");
        clickTab(0);
        QVERIFY(!find<QDockWidget>("Tutorial").visibleRegion().isEmpty());
        QSettings().clear();
    }

    void curvesThatNeverMoveGiveWay()
    {
        openBakedBall();
        QCOMPARE(shownCurves(), QStringList{"Position Y"});
        QCOMPARE(find<QPushButton>("Still curves").text(), "Show 2 still curves");
        clickButton("Still curves");
        QCOMPARE(shownCurves(), (QStringList{"Position X", "Position Y", "Scale X"}));
        clickButton("Still curves");
        select({"other"});
        QCOMPARE(shownCurves(), QStringList{"Position Z"}); // It has no other.
    }

    void keyingByHandLeavesOnlyWhatMoves()
    {
        choose("add.cube");
        press(Qt::Key_S);
        QCOMPARE(shownCurves().size(), 9);
        editor().setFrame(12);
        typeInto("Position Y", "2");
        choose("key.set");
        QCOMPARE(shownCurves(), QStringList{"Position Y"});
    }

    void aCommandStillReachesStillCurves()
    {
        openBakedBall();
        choose("after.cycle");
        QCOMPARE(curveOf("ball", Property::Position, 0).after, Extrapolation::Cycle);
    }

    void anEditBringsACurveInAndNeverTakesOneAway()
    {
        openBakedBall();
        editor().setFrame(10);
        editor().setAutoKey(true);
        QVERIFY(
            editor().perform("property.set", {{"property", "ball:position"}, {"value", numberList(Vec3(5, 0, 0))}}));
        QCOMPARE(shownCurves(), (QStringList{"Position X", "Position Y"}));
    }
};

KEYARC_TEST(WorkspaceTest)
#include "WorkspaceTest.moc"
