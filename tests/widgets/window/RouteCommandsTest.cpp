#include "tests/support/WindowDriver.h"
#include "widgets/controls/NumberField.h"
#include "widgets/keys/curves/ChannelTree.h"

#include <QComboBox>

using namespace keyarc;
using namespace keyarc::test;

class RouteCommandsTest : public WindowDriver {
    Q_OBJECT

    Document m_start;

    [[nodiscard]] Vec3 placeAt(double frame) const { return worldOf(document(), "n", frame).translation(); }

    [[nodiscard]] double distanceFromStart() const
    {
        double worst = 0;
        for (int frame = 0; frame <= 30; ++frame) {
            worst = std::max(worst, (placeAt(frame) - worldOf(m_start, "n", frame).translation()).norm());
        }
        return worst;
    }

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 30, "channels": [
            {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 30, "value": 6}]},
            {"node": "n", "property": "position.y", "keys": [{"frame": 0, "value": 0}, {"frame": 12, "value": 2}, {"frame": 30, "value": 1}]}]}])");
        select({"n"});
        m_start = document();
    }

    void constantSpeedEvensThePaceAndComesOffExactly()
    {
        choose("route.constantSpeed");
        COMPARE_NEAR((placeAt(5.01) - placeAt(5)).norm(), (placeAt(20.01) - placeAt(20)).norm(), 1e-6);
        QVERIFY(distanceFromStart() > 0.1);
        choose("route.original");
        QVERIFY(document() == m_start);
    }

    void progressIsTypedInUnitsAsItsCurveShowsIt()
    {
        openScene(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 30, "channels": [
            {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 30, "value": 6}]}]}])");
        select({"n"});
        choose("route.constantSpeed");
        clickButton("key.auto");
        typeInto("Frame", "10");
        QCOMPARE(find<QLineEdit>("Progress").text(), "2 units");
        typeInto("Progress", "3");
        COMPARE_NEAR(placeAt(10).x(), 3, 1e-6);
        typeInto("Progress", "1 unit");
        QCOMPARE(find<QLineEdit>("Progress").text(), "1 unit");
    }

    void aSteadySpeedIsFramedWithRestInSight()
    {
        choose("route.constantSpeed");
        const LineId speed{{{1, Property::Progress}}, speedLine};
        clickItem(find<ChannelTree>(), find<ChannelTree>().rowOf(speed));
        const Plot plot = plotOf(speed);
        QVERIFY(plot.value.pixelOf(0) < curves().height());
        QVERIFY(plot.keyPixel(0).y() < curves().height() / 2.0);
    }

    void spinOffersTheSpinThatIsThere()
    {
        useTool("key.spin", {{"Degrees a frame", "700"}},
                [this] { QTest::keyClick(&find<QComboBox>("Axis"), Qt::Key_End); });
        double speed = 0;
        QString axis;
        useTool("key.spin", {}, [&] {
            speed = find<NumberField>("Degrees a frame").value();
            axis = find<QComboBox>("Axis").currentText();
        });
        QCOMPARE(speed, 700.0);
        QCOMPARE(axis, "Z");
    }

    void aSpeedGraphKeepsTheMotion()
    {
        choose("route.separate");
        QVERIFY(plotOf({{{1, Property::Progress}}, speedLine}).editable);
        COMPARE_NEAR(distanceFromStart(), 0.0, 0.002);
        choose("route.separate");
        VERIFY_CONTAINS(message(), "It has one already");
    }

    void aConeThatWasLaidDownFliesPointFirst()
    {
        openScene(R"("nodes": [{"id": "cone", "type": "cone", "rotation": [90, 0, 0]},
            {"id": "road", "type": "path", "points": [[0, 0, 0], [5, 0, 0]]}])");
        select({"cone"});
        choose("route.attach");
        COMPARE_NEAR(posed("cone").world.linear().col(1), Vec3::UnitX(), 1e-9);
        COMPARE_NEAR(posed("cone").world.linear().col(2), -Vec3::UnitY(), 1e-9);
    }

    void keysBecomeAPathAndAreBakedBack()
    {
        useTool("route.toPath");
        VERIFY_CONTAINS(message(), "largest change");
        QCOMPARE(document().nodes.back()->type, NodeType::Path);
        QVERIFY(!editor().clip().animates({1, Property::Position}));
        COMPARE_NEAR(distanceFromStart(), 0.0, 0.005);
        useTool("route.bake", {{"Position within", "0.02"}});
        VERIFY_CONTAINS(message(), "largest change");
        QVERIFY(!posed("n").pathState && curveOf("n", Property::Position).keys.size() < 8);
        COMPARE_NEAR(distanceFromStart(), 0.0, 0.025);
        press(QKeySequence::Undo);
        press(QKeySequence::Undo);
        QVERIFY(document() == m_start);
    }

    void forwardAndUpStayApartAndTheRouteIsRemoved()
    {
        editor().setFrame(8);
        choose("route.face");
        // Four up from −Z in the list is +Y, which is the top.
        for (int step = 0; step < 4; ++step) {
            QTest::keyClick(&find<QComboBox>("Forward"), Qt::Key_Up);
        }
        QCOMPARE(find<QComboBox>("Forward").currentText(), "+Y");
        QCOMPARE(find<QComboBox>("Up").currentText(), "+Z");
        COMPARE_NEAR(posed("n").world.linear().col(1), (placeAt(8.001) - placeAt(7.999)).normalized(), 1e-4);
        choose("route.detach");
        QVERIFY(!posed("n").pathState);
    }

    void routeFramesAreDrawn()
    {
        choose("route.face");
        const QImage bare = refinedView();
        choose("view.routeFrames");
        QVERIFY(refinedView() != bare);
        choose("view.routeFrames");
        QCOMPARE(refinedView(), bare);
    }
};

KEYARC_TEST(RouteCommandsTest)
#include "RouteCommandsTest.moc"
