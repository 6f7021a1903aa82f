#include "core/edit/art/Stacking.h"
#include "core/eval/art/Figures.h"
#include "core/eval/surface/Surface.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/NumberField.h"
#include "widgets/panels/Inspector.h"
#include "widgets/panels/NodeTree.h"

#include <QComboBox>
#include <QMenuBar>

using namespace keyarc;
using namespace keyarc::test;

class FlatPanelsTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] bool shows(const QString& name) const
    {
        settle();
        return find<Inspector>().widget()->findChild<QWidget*>(name) != nullptr;
    }

    [[nodiscard]] QStringList listedNames() const
    {
        QStringList names;
        for (QTreeWidgetItemIterator item(&find<NodeTree>()); *item; ++item) {
            names << (*item)->text(0);
        }
        return names;
    }

    /// Without the selection's handles.
    [[nodiscard]] QColor colorAt(const Vec3& point) const
    {
        const std::vector<NodeId> selected = editor().selection().nodes;
        editor().select({});
        const QColor color = refinedView().pixelColor(toPoint(pixelOf(point)).toPoint());
        editor().select(selected);
        return color;
    }

private slots:
    void init()
    {
        WindowDriver::init();
        choose("file.new2d");
    }

    void theInspectorHasPixelsXAndYAndOneAngle()
    {
        choose("add.rectangle");
        for (const char* name : {"Position X", "Position Y", "Rotation Z", "Scale Y", "Size X", "Corner radius"}) {
            QVERIFY2(shows(name), name);
        }
        for (const char* name : {"Position Z", "Rotation X", "Scale Z", "Size Z"}) {
            QVERIFY2(!shows(name), name);
        }
        typeInto("Position X", "640");
        VERIFY_CONTAINS(find<NumberField>("Position X").text(), "px");
        QCOMPARE(cameraOf(*editor().pose().camera(), {1280, 720})
                     .project(posed("Rectangle").origin())
                     .value_or(Vec2::Zero())
                     .x(),
                 1280.0);

        choose("inspector.depth");
        typeInto("Position Z", "-50");
        choose("inspector.depth");
        QVERIFY(shows("Position Z") && !shows("Rotation X"));
    }

    void aLockedScaleKeepsItsProportions()
    {
        choose("add.star");
        typeInto("Scale Y", "0.5");
        clickButton("Keep proportions");
        typeInto("Scale X", "3");
        COMPARE_NEAR(posed("Star").values.vector(Property::Scale), Vec3(3, 1.5, 1), 1e-12);
    }

    void aColourTakesATypedValue_data()
    {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QColor>("color");
        QTest::newRow("hex") << "#ff8000" << QColor(255, 128, 0);
        QTest::newRow("as design programs copy it") << " 1A2B3C " << QColor(0x1a, 0x2b, 0x3c);
        QTest::newRow("short") << "f08" << QColor(255, 0, 0x88);
        QTest::newRow("a name") << "Teal" << QColor(0, 128, 128);
        QTest::newRow("neither") << "#12345" << QColor();
    }

    void aColourTakesATypedValue()
    {
        QFETCH(QString, typed);
        QFETCH(QColor, color);
        choose("add.ellipse");
        typeInto("Colour hex", typed);
        QCOMPARE(undoSteps(), color.isValid() ? 2 : 1);
        QVERIFY(color.isValid() ? colorAt({10, 10, 0}) == color : message().contains("not a colour"));
    }

    void flatThingsComeFirstInAdd()
    {
        const auto first = [&] { return window().menuBar()->actions()[2]->menu()->actions().front()->text(); };
        QCOMPARE(first(), "Rectangle");
        choose("file.new3d");
        QCOMPARE(first(), "Cube");
    }

    void theOutlinerIsTheStackAndIsDraggedAndGrouped()
    {
        for (const char* id : {"add.rectangle", "add.ellipse", "add.star"}) {
            choose(id);
        }
        QCOMPARE(listedNames(), QStringList({"Camera", "Star", "Ellipse", "Rectangle"}));
        auto& tree = find<NodeTree>();
        const auto rowOf = [&](const char* name) { return tree.visualItemRect(tree.itemOf(idOf(document(), name))); };
        const Vec2 from(60, rowOf("Rectangle").center().y());
        drag(*tree.viewport(),
             {from, from - Vec2(0, 4), from - Vec2(0, 18), from - Vec2(0, 25), {60, rowOf("Star").top() + 1}});
        QCOMPARE(listedNames(), QStringList({"Camera", "Rectangle", "Star", "Ellipse"}));
        QCOMPARE(colorAt({3, 3, 0}).rgb(), colors::fromSrgb(posed("Rectangle").values.vector(Property::Color)).rgb());

        select({"Star", "Ellipse"});
        enter(view());
        press(QKeySequence("Ctrl+G"));
        QCOMPARE(listedNames(), QStringList({"Camera", "Rectangle", "Group", "Star", "Ellipse"}));
        QCOMPARE(posed("Star").node->parent, idOf(document(), "Group"));
    }

    void aGradientIsDraggedInTheViewAndEditedOnItsBar()
    {
        choose("add.rectangle");
        typeInto("Size X", "400");
        enter(view());
        press(QKeySequence("Shift+O"));
        drag(view(), {pixelOf({-150, 20, 0}), pixelOf({0, 20, 0}), pixelOf({150, 20, 0})});
        const auto brush = [&] { return brushOf(posed("Rectangle").values, fillBrush); };
        COMPARE_NEAR(brush().start, Vec2(-150, 20), 3);
        COMPARE_NEAR(brush().end, Vec2(150, 20), 3);
        press(Qt::Key_Return);

        const double width = find("Fill stops").width();
        click(find("Fill stops"), {width / 2, 20});
        typeInto("Fill colour hex", "00ff00");
        drag(find("Fill stops"), {{width / 2, 20}, {width / 3, 20}, {6 + (width - 12) / 4, 20}});
        QCOMPARE(brush().stops.size(), 3U);
        COMPARE_NEAR(brush().stops[1].place, 0.25, 0.01);
        QVERIFY(colorAt({-75, -20, 0}).green() > 240 && colorAt({-75, -20, 0}).red() < 15);
        clickButton("Remove from Fill stops");
        QCOMPARE(brush().stops.size(), 2U);
    }

    void aSecondContourIsAHoleAndAKeyedTrimDrawsTheLineOn()
    {
        choose("add.outline");
        for (const double radius : {250, 100}) {
            for (const Vec2& way : {Vec2(1, 0), Vec2(0, 1), Vec2(-1, 0), Vec2(0, -1), Vec2(1, 0)}) {
                click(view(), pixelOf({radius * way.x(), radius * way.y(), 0}));
            }
            radius > 200 ? choose("tool.draw") : void();
        }
        const QRgb fill = colors::fromSrgb(posed("Outline").values.vector(Property::Color)).rgb();
        QCOMPARE(colorAt({125, 125, 0}).rgb(), fill);
        QVERIFY(colorAt({20, 20, 0}).rgb() != fill);

        clickButton("Key Trim end");
        const QColor drawn = colorAt({-250, 10, 0});
        editor().setAutoKey(true);
        editor().setFrame(10);
        typeInto("Trim end", "0");
        QCOMPARE(curveOf("Outline", Property::TrimEnd).keys.size(), 2);
        QVERIFY(colorAt({-250, 10, 0}) != drawn);
    }

    void textIsTypedSplitStaggeredAndNeedsNoFont()
    {
        choose("add.text");
        enter(view());
        type("To go");
        press(Qt::Key_Return);
        const QString name = document().node(editor().selection().active()).name;
        const double width = vertexBounds(editor().pose()).sizes().x();
        typeInto("Tracking", "100");
        COMPARE_NEAR(vertexBounds(editor().pose()).sizes().x(), width + 4 * 7.2, 1e-3);
        const Box3 whole = vertexBounds(editor().pose());
        const Document elsewhere = readScene(writeScene(document()).replace("Inter, Bold", "No Such Font")).document;
        COMPARE_NEAR(vertexBounds(poseOf(elsewhere)).max(), whole.max(), 1e-3);

        useTool("text.split");
        QCOMPARE(editor().selection().nodes.size(), 4U);
        QCOMPARE(posed(name).node->type, NodeType::Group);
        COMPARE_NEAR(vertexBounds(editor().pose()).min(), whole.min(), 1e-3);
        clickButton("Key Opacity");
        useTool("keys.stagger", {{"Frames apart", "3"}});
        QCOMPARE(curveOf(document().node(editor().selection().active()).name, Property::Opacity).keys.firstFrame(),
                 editor().frame() + 9);
    }

    void aFontIsFoundByTyping()
    {
        choose("add.text");
        press(Qt::Key_Return);
        const double bold = vertexBounds(editor().pose()).sizes().x();
        click(*find<QComboBox>("Font").lineEdit(), {20, 8});
        press(QKeySequence::SelectAll);
        type("Inter, Light");
        press(Qt::Key_Return);
        QCOMPARE(posed("Text").node->lettering->font, "Inter, Light");
        QVERIFY(vertexBounds(editor().pose()).sizes().x() < bold);
        QCOMPARE(undoSteps(), 2);
    }

    void easeAmountsAndTwosAreInTheMenus()
    {
        openScene(
            R"("space": "2d", "nodes": [{"id": "a", "type": "star"}], "clips": [{"start": 0, "channels": [{"node": "a", "property": "position.x", "keys": [
            {"frame": 0, "value": 0, "interpolation": "ease", "ease": {"shape": "back", "ends": "out"}}, {"frame": 10, "value": 1}]}]}])");
        select({"a"});
        useTool("ease.amount", {{"Amount", "3"}});
        editor().setFrame(5);
        QVERIFY(posed("a").origin().x() > 1.4);
        choose("node.onTwos");
        COMPARE_NEAR(posed("a").origin(), worldOf(document(), "a", 4).translation(), 0);
    }

    void aMatteIsSetFromTheMenu()
    {
        choose("add.rectangle");
        typeInto("Size X", "600");
        choose("add.ellipse");
        const QColor bar = colorAt({200, 20, 0});
        select({"Rectangle", "Ellipse"});
        choose("matte.alpha");
        QCOMPARE(colorAt({15, 15, 0}), bar);
        QVERIFY(colorAt({200, 20, 0}) != bar);
    }
};

KEYARC_TEST(FlatPanelsTest)
#include "FlatPanelsTest.moc"
