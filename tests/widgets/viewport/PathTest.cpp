#include "core/eval/routes/PathShape.h"
#include "tests/support/WindowDriver.h"

using namespace keyarc;
using namespace keyarc::test;

class PathTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] std::vector<PathPoint> points() const { return pathPoints(posed("Path").values); }

private slots:
    void init()
    {
        WindowDriver::init();
        openFlatSceneInUnits();
        choose("add.path");
        for (const Vec3& point : {Vec3(-4, 0, 0), Vec3(0, 3, 0), Vec3(4, 0, 0)}) {
            click(view(), pixelOf(point));
        }
    }

    void clickingTheLineInsertsAPoint()
    {
        const Vec3 onLine = posed("Path").origin() + posed("Path").shape->pointAt(0.5);
        click(view(), pixelOf(onLine));
        QCOMPARE(points().size(), 4);
        COMPARE_NEAR(points()[1].place, onLine, 0.05);
        COMPARE_NEAR(points()[3].place, Vec3(4, 0, 0), 1e-9);
    }

    void clickingTheFirstPointClosesIt()
    {
        click(view(), pixelOf({-4, 0, 0}));
        QVERIFY(points().size() == 3 && posed("Path").values.flag(Property::Closed));
        COMPARE_NEAR(points()[1].place, Vec3(0, 3, 0), 1e-9);
        QCOMPARE(undoSteps(), 4);
    }

    void pointsAreMovedKeyedScaledAndDeleted()
    {
        press(Qt::Key_Return);
        drag(view(), {pixelOf({0, 3, 0}), pixelOf({1, 2, 0})});
        press(Qt::Key_S);
        editor().setFrame(10);
        typeInto("Point 2 Y", "4");
        clickButton("Key Point 2");
        editor().setFrame(1);
        COMPARE_NEAR(points()[1].place, Vec3(1, 2, 0), 1e-9);

        drag(view(), {pixelOf({-6, -2, 0}), pixelOf({6, 1, 0})});
        choose("transform.scale");
        type(".5");
        press(Qt::Key_Return);
        COMPARE_NEAR(points()[2].place, Vec3(2, 0, 0), 1e-9);
        click(view(), pixelOf({-2, 0, 0}));
        press(Qt::Key_Delete);
        editor().setFrame(10);
        COMPARE_NEAR(points()[0].place, Vec3(1, 4, 0), 1e-9);
    }

    void aPointIsInsertedOnTheCurveAndTheSpacingChosen()
    {
        press(Qt::Key_Return);
        click(view(), pixelOf({0, 3, 0}));
        const Vec3 middle = posed("Path").shape->cubics()[1].at(0.5);
        choose("path.insert");
        COMPARE_NEAR(points().at(2).place, middle, 1e-9);
        choose("path.uniform");
        // A uniform Catmull-Rom handle is a sixth of the way between the neighbours.
        COMPARE_NEAR(points()[1].out, Vec3((middle - Vec3(-4, 0, 0)) / 6), 1e-9);
    }

    void aHandleIsDraggedAndTensionTyped()
    {
        press(Qt::Key_Escape);
        click(view(), pixelOf({0, 3, 0}));
        const Vec3 loose = points()[1].out;
        typeInto("TCB 2 T", "0.25");
        COMPARE_NEAR(points()[1].out, 0.75 * loose, 1e-9);
        drag(view(), {pixelOf(points()[1].place + points()[1].out), pixelOf({2, 4, 0})});
        COMPARE_NEAR(points()[1].out, Vec3(2, 1, 0), 1e-9);
        COMPARE_NEAR(points()[1].in.normalized(), Vec3(-2, -1, 0).normalized(), 1e-9);
    }

    void aLoopOfLinksIsRefused()
    {
        press(Qt::Key_Return);
        choose("add.ellipse");
        choose("route.attach");
        select({"Path", "Ellipse"});
        choose("node.parent");
        VERIFY_CONTAINS(message(), "loop");
        QCOMPARE(posed("Path").node->parent, noNode);
    }
};

KEYARC_TEST(PathTest)
#include "PathTest.moc"
