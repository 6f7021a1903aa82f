#include "tests/support/WindowDriver.h"
#include "widgets/keys/dope/DopeView.h"
#include "widgets/timeline/Scrubber.h"
#include "widgets/timeline/ShutterGauge.h"

#include <QSplitter>

using namespace keyarc;
using namespace keyarc::test;

/// Things stay where the eye left them.
class LayoutTest : public WindowDriver {
    Q_OBJECT

    void verifyRulers(const TimeView& keys) const
    {
        const auto columnOf = [](const TimeView& view, double frame) {
            settle();
            return view.mapToGlobal(QPointF(view.timeAxis().pixelOf(frame), 0)).x();
        };
        for (const double frame : {0, 24}) {
            COMPARE_NEAR(columnOf(keys, frame), columnOf(find<Scrubber>(), frame), 0.5);
        }
    }

private slots:
    void init()
    {
        WindowDriver::init();
        // Its closing key lies on frame 30.
        openScene(
            R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 24, "cycle": {"root": null, "stride": [0, 0, 0]},
            "channels": [{"node": "n", "property": "position.x", "keys": [{"frame": 6, "value": 0}, {"frame": 12, "value": 1}]}]}])");
        select({"n"});
    }

    void theRulersLieOverEachOther()
    {
        verifyRulers(curves());
        QWidget& handle = *qobject_cast<QSplitter*>(curves().parentWidget())->handle(1);
        const int indent = curves().x();
        drag(handle, {{1, 40}, {61, 40}});
        QVERIFY(curves().x() > indent);
        verifyRulers(curves());
        choose("window.switch");
        verifyRulers(find<DopeView>());
        window().resize(1366, 728);
        QTRY_COMPARE(find<Scrubber>().geometry().right(), 1365);
        verifyRulers(find<DopeView>());
    }

    void blurMovesNothingAndFitsASmallScreen()
    {
        window().resize(1362, 728);
        settle();
        const auto place = [this] { return QRect(view().mapToGlobal(QPoint()), view().size()); };
        const QRect before = place();
        const QPoint button = find("view.blur").pos();
        clickButton("view.blur");
        QCOMPARE(place(), before);
        QCOMPARE(find("view.blur").pos(), button);
        QVERIFY(find("More").isVisible() && find("view.second").isVisible());
    }

    void theGaugeShowsTheShutterAtTheScaleOfAFrame()
    {
        typeInto("End", "2000");
        clickButton("view.blur");
        const auto openPixels = [this] {
            const QImage gauge = find<ShutterGauge>().grab().toImage();
            int count = 0;
            for (int x = gauge.width() / 2 - 8; x < gauge.width(); ++x) {
                count += gauge.pixelColor(x, gauge.height() - 4) == colors::text ? 1 : 0;
            }
            return count;
        };
        // A frame is 32 pixels, and the playhead's tick covers one.
        COMPARE_NEAR(openPixels(), 15, 1);
        typeInto("Shutter angle", "360");
        COMPARE_NEAR(openPixels(), 31, 1);
    }

    void aToolOpensWhereTheLastWasLeft()
    {
        if (isOnWayland()) {
            QSKIP("Wayland lets no program place its windows");
        }
        const QPoint aside = window().mapToGlobal(QPoint(30, 200));
        useTool("curves.noise", {}, [&] { QApplication::activeModalWidget()->move(aside); });
        QPoint opened;
        useTool("curves.noise", {}, [&] { opened = QApplication::activeModalWidget()->pos(); });
        QCOMPARE(opened, aside);
    }
};

KEYARC_TEST(LayoutTest)
#include "LayoutTest.moc"
