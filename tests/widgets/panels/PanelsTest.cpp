#include "core/eval/surface/Surface.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/NumberField.h"
#include "widgets/panels/NodeTree.h"

#include <QColorDialog>
#include <QComboBox>
#include <QToolButton>

using namespace keyarc;
using namespace keyarc::test;

namespace {

const QByteArray family =
    R"("nodes": [{"id": "root", "position": [1, 0, 0], "rotation": [0, 0, 90]}, {"id": "arm", "type": "cube", "position": [0.123456789, 2, 0]},
    {"id": "hand", "parent": "arm"}], "clips": [{"start": 1, "end": 20}])";

Vec2 cell(const NodeTree& tree, NodeId id, int column = 0)
{
    const QRect row = tree.visualItemRect(tree.itemOf(id));
    return {column == 0 ? row.left() + 30 : tree.columnViewportPosition(column) + 10, row.center().y()};
}

} // namespace

class PanelsTest : public WindowDriver {
    Q_OBJECT

private slots:
    void everyPropertyIsSetKeyedSavedAndUndone_data()
    {
        QTest::addColumn<Property>("property");
        for (const PropertyInfo& info : properties()) {
            QTest::newRow(qPrintable(info.name)) << info.id;
        }
    }

    void everyPropertyIsSetKeyedSavedAndUndone()
    {
        QFETCH(Property, property);
        const PropertyInfo& info = infoOf(property);
        QCOMPARE(&info - properties().data(), static_cast<int>(info.id));
        openScene(
            R"("nodes": [{"id": "n", "type": "mesh", "mesh": 0, "custom": [{"name": "Health"}]}, {"id": "c", "type": "camera"}, {"id": "p", "type": "path", "points": [[0, 0, 0]]},
            {"id": "s", "type": "patch", "resolution": [5, 5, 1]}, {"id": "f", "type": "star", "fill": {"stops": [0]},
            "stroke": {"stops": [0], "moreDashes": [1]}}], "clips": [{"layers": [{"name": "L"}]}],
            "materials": [{"id": "paint", "parameterNames": ["baseColor/rotation"], "parameters": [0]}],
            "meshes": [{"positions": [0, 0, 0], "morphs": [{"name": "m", "positions": [1, 0, 0]}]}])");
        const Document before = document();
        const bool listed = info.isList() && property != Property::Weights && property != Property::Custom;
        const bool painted = info.topic == Topic::Fill || info.topic == Topic::Stroke;
        const NodeId node = painted ? 5 : (listed ? 3 + int(info.isRare()) : 1);
        const Address address{info.owner == Owner::Scene          ? 0
                                  : info.owner == Owner::Material ? firstMaterial
                                                                  : node,
                              property, 0};
        const double old = before.stored(address).x();
        const double other = info.type == ValueType::Camera ? 2
            : info.type == ValueType::Node                  ? 3
            : info.constrain(old + 1) != old                ? info.constrain(old + 1)
                                                            : info.constrain(old - 1);
        const Value value = info.type == ValueType::Quaternion ? Value(0, 1, 0, 0) : scalarValue(other);
        for (const bool autoKey : {false, true}) {
            editor().setAutoKey(autoKey);
            editor().edit("Set", [&](EditorState& state, const EditContext& context) {
                setValue(state.document, context, address, value);
            });
            const Document reopened = readScene(writeScene(document())).document;
            QCOMPARE(reopened.clips[0]->animates(address), autoKey && info.keyable);
            COMPARE_NEAR(playedValue(reopened, *reopened.clips[0], address, 7), value, 0);
            if (const Pose pose = Evaluator(reopened, 0).evaluate(7); info.owner != Owner::Layer) {
                COMPARE_NEAR(pose.valuesOf(address).get(property, 0), value, 0);
            }
            editor().history().undo();
            QVERIFY(document() == before);
        }
    }

    void aRowShowsWhetherItIsKeyedAnimatedOrChanged()
    {
        openScene(family);
        select({"arm"});
        const auto state = [&] { return find<QToolButton>("Key Position").property("keyState").toString(); };
        QCOMPARE(state(), "fixed");
        clickButton("Key Position");
        QCOMPARE(state(), "keyed");
        typeInto("Frame", "9");
        QCOMPARE(state(), "animated");
        typeInto("Position Y", "1,5*4");
        QCOMPARE(state(), "changed");

        press(Qt::Key_Right);
        QCOMPARE(posed("arm").origin().y(), 2.0);
        QCOMPARE(find<QToolButton>("unkeyed.key").text(), "Key it at frame 9");
        clickButton("unkeyed.key");
        QCOMPARE(posed("arm").origin().y(), 6.0);
        QCOMPARE(curveOf("arm", Property::Position, 1).keys.frames(), std::vector({1.0, 9.0}));
    }

    void aCustomPropertyHasARowThatIsTypedInAndKeyed()
    {
        openScene(R"("nodes": [{"id": "n", "custom": [{"name": "Health"}, {"name": "Ammo", "type": "integer"}]}])");
        select({"n"});
        typeInto("Ammo", "7");
        clickButton("Key Ammo");
        QCOMPARE(curveOf("n", Property::Custom, 1).keys.value(0).x(), 7.0);
        QVERIFY(!editor().clip().animates({idOf(document(), "n"), Property::Custom, 0}));
        QCOMPARE(undoSteps(), 2);
    }

    void aFieldAppliesToTheWholeSelection()
    {
        openScene(family);
        select({"root", "arm"});
        drag(find("Position Y"), {{20, 10}, {70, 10}});
        COMPARE_NEAR(Vec2(posed("root").origin().y(), posed("arm").origin().y()), Vec2(0.5, 2.5), 1e-9);
        typeInto("Position Y", "3");
        COMPARE_NEAR(Vec2(posed("root").origin().y(), posed("arm").origin().y()), Vec2(3, 3), 0);
        QCOMPARE(undoSteps(), 2);
    }

    void aFieldLeavesAloneWhatWasNotChanged()
    {
        openScene(family);
        select({"arm"});
        const Document before = document();
        typeInto("Position X", "");
        typeInto("Position X", "sweep"); // Each letter is also a shortcut.
        wheel(find("Position X"), {20, 10}, 1);
        hold(find("Position X"), {{20, 10}, {70, 10}});
        press(Qt::Key_Escape);
        release(find("Position X"), {70, 10});
        QVERIFY(document() == before);
        QCOMPARE(undoSteps(), 0);
    }

    void typingAPivotLeavesTheShapeInPlace()
    {
        openScene(R"("nodes": [{"id": "box", "type": "cube", "rotation": [0, 0, 90], "scale": [1, 2, 1]}])");
        select({"box"});
        typeInto("Pivot Y", "-0.5");
        COMPARE_NEAR(posed("box").origin(), Vec3(1, 0, 0), 1e-12);
        COMPARE_NEAR(vertexBounds(editor().pose(), posed("box")).center(), Vec3::Zero(), 1e-6);
        QCOMPARE(undoSteps(), 1);
    }

    void aGroupOfRowsFoldsAway()
    {
        openScene(R"("nodes": [{"id": "a", "type": "cube"}, {"id": "b", "type": "cube"}])");
        select({"a"});
        const auto heightOfColour = [this] { return find<NumberField>("Opacity").y(); };
        const int low = heightOfColour();
        clickButton("Transform rows");
        select({"b"});
        QVERIFY(heightOfColour() < low - 60);
        clickButton("Transform rows");
        QCOMPARE(heightOfColour(), low);
    }

    void eachHeadingStandsOnce()
    {
        openScene(
            R"("nodes": [{"id": "lens", "type": "camera", "fStop": 2}, {"id": "lamp", "type": "light", "light": "spot"},
            {"id": "stray", "type": "cube", "inScene": false}])");
        for (const QString name : {"lens", "lamp", "stray"}) {
            select({name});
            QStringList headings;
            for (const QToolButton* button : window().findChildren<QToolButton*>()) {
                if (button->isVisible() && button->objectName().endsWith(" rows")) {
                    headings << button->objectName();
                }
            }
            QVERIFY2(headings.size() > 2 && QStringList(headings).removeDuplicates() == 0,
                     qPrintable(headings.join(", ")));
        }
    }

    void aColourIsOneUndo()
    {
        openScene(family);
        select({"arm"});
        onDialog([](QWidget& dialog) {
            for (const QColor color : {Qt::blue, Qt::red}) {
                static_cast<QColorDialog&>(dialog).setCurrentColor(color);
            }
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        clickButton("Colour");
        COMPARE_NEAR(posed("arm").values.vector(Property::Color), Vec3(1, 0, 0), 0);
        QCOMPARE(undoSteps(), 1);
    }

    void choosingARotationModeKeepsThePose()
    {
        openScene(family);
        select({"root"});
        QTest::keyClick(&find<QComboBox>("Rotate as"), Qt::Key_End);
        COMPARE_NEAR(find<NumberField>("Angle").value(), 90, 1e-9);
        QTest::keyClick(&find<QComboBox>("Rotate as"), Qt::Key_Up);
        QVERIFY(posed("root").values.usesQuaternion());
        COMPARE_NEAR(find<NumberField>("Orientation Z").value(), 90, 1e-9);
    }

    void theOutlinerReparentsByDragging()
    {
        openScene(family);
        auto& tree = find<NodeTree>();
        const Mat4 before = posed("arm").world.matrix();
        drag(*tree.viewport(), {cell(tree, 2), cell(tree, 1)});
        QCOMPARE(document().node(2).parent, 1);
        COMPARE_NEAR(posed("arm").world.matrix(), before, 1e-12);
        drag(*tree.viewport(), {cell(tree, 1), cell(tree, 3)});
        QCOMPARE(document().node(1).parent, noNode);
        drag(*tree.viewport(), {cell(tree, 2), cell(tree, 3) + Vec2(0, 100)});
        QCOMPARE(document().node(2).parent, noNode);
        QCOMPARE(undoSteps(), 2);
    }

    void aChildIsSquaredToItsParentWhereItStands()
    {
        openScene(R"("nodes": [{"id": "plane", "rotation": [10, 40, 0], "scale": [3, 1, 1], "position": [1, 2, 3]},
            {"id": "prop", "position": [4, 2, 1]}])");
        select({"prop", "plane"});
        choose("node.parent");
        select({"prop"});
        VERIFY_CONTAINS(find<QLabel>("Rest note").text(), "Align to Parent");
        choose("node.align");
        COMPARE_NEAR(posed("prop").origin(), Vec3(4, 2, 1), 1e-9);
        COMPARE_NEAR(posed("prop").world.linear(), fromEuler({10, 40, 0}, EulerOrder::Xyz).toRotationMatrix(), 1e-9);
        choose("node.align");
        VERIFY_CONTAINS(message(), "already");
        press(QKeySequence("Ctrl+Z"));
        COMPARE_NEAR(posed("prop").world.linear(), Mat3::Identity(), 1e-9);
    }

    void theOutlinerRenamesDuplicatesLocksAndDeletes()
    {
        openScene(family);
        auto& tree = find<NodeTree>();
        doubleClick(*tree.viewport(), cell(tree, 2));
        type("<i>leg");
        press(Qt::Key_Return);
        QCOMPARE(document().node(2).name, "<i>leg");
        press(QKeySequence("Ctrl+D"));
        QCOMPARE(tree.itemOf(4)->text(0), "<i>leg 2");
        click(*tree.viewport(), cell(tree, 4, NodeTree::LockedColumn));
        press(Qt::Key_Delete);
        QCOMPARE(document().nodes.size(), 5);
        click(*tree.viewport(), cell(tree, 4, NodeTree::LockedColumn));
        press(Qt::Key_Delete);
        QCOMPARE(document().nodes.size(), 3);
        click(*tree.viewport(), cell(tree, 2, NodeTree::HiddenColumn));
        QVERIFY(posed("hand").hidden);
    }

    void theEditMenuNamesTheStepsToUndoAndRedo()
    {
        const auto entry = [this](const QString& id) {
            settle();
            return window().commands().action(id)->text();
        };
        openScene(family);
        QCOMPARE(entry("edit.undo"), "&Undo\tCtrl+Z");
        auto& tree = find<NodeTree>();
        click(*tree.viewport(), cell(tree, 2, NodeTree::HiddenColumn));
        click(*tree.viewport(), cell(tree, 2, NodeTree::LockedColumn));
        QCOMPARE(entry("edit.undo"), "&Undo Lock or unlock\tCtrl+Z");
        press(QKeySequence("Ctrl+Z"));
        useKeymap(Keymap::Blender);
        QCOMPARE(entry("edit.undo"), "&Undo Hide or show\tCtrl+Z");
        QCOMPARE(entry("edit.redo"), "&Redo Lock or unlock\tCtrl+Shift+Z");
        editor().edit("Set R&D\tarm",
                      [](EditorState& state, const EditContext&) { state.document.editNode(1).name = "a"; });
        QCOMPARE(entry("edit.undo"), "&Undo Set R&&D arm\tCtrl+Z");
        QCOMPARE(entry("edit.redo"), "&Redo\tCtrl+Shift+Z");
    }

    void theFilterKeepsTheParentsOfAMatch()
    {
        openScene(family);
        typeInto("Filter nodes", "HAN");
        const auto& tree = find<NodeTree>();
        QVERIFY(tree.itemOf(1)->isHidden() && !tree.itemOf(2)->isHidden() && !tree.itemOf(3)->isHidden());
    }

    void theOutlinerHighlightsTheSelectionAfterFiltering_data()
    {
        QTest::addColumn<Qt::KeyboardModifier>("modifier");
        QTest::addColumn<QStringList>("before");
        QTest::addColumn<QStringList>("after");
        QTest::newRow("click") << Qt::NoModifier << QStringList{"root"} << QStringList{"hand"};
        QTest::newRow("add") << Qt::ControlModifier << QStringList{"root"} << QStringList{"hand", "root"};
        QTest::newRow("remove") << Qt::ControlModifier << QStringList{"root", "hand"} << QStringList{"root"};
        QTest::newRow("range") << Qt::ShiftModifier << QStringList{"root", "arm"} << QStringList{"arm", "hand"};
    }

    void theOutlinerHighlightsTheSelectionAfterFiltering()
    {
        QFETCH(Qt::KeyboardModifier, modifier);
        QFETCH(QStringList, before);
        QFETCH(QStringList, after);
        openScene(family);
        select(before);
        typeInto("Filter nodes", "hand");
        auto& tree = find<NodeTree>();
        click(*tree.viewport(), cell(tree, 3), modifier);
        find<QLineEdit>("Filter nodes").clear();
        QStringList highlighted;
        QStringList selected;
        for (const QString name : {"arm", "hand", "root"}) {
            const NodeId id = idOf(document(), name);
            highlighted += tree.itemOf(id)->isSelected() ? QStringList{name} : QStringList();
            selected += editor().selection().contains(id) ? QStringList{name} : QStringList();
        }
        QCOMPARE(highlighted, selected);
        QCOMPARE(selected, after);
    }

    void aLargeBranchJoinsTheOutlinerFolded()
    {
        QByteArray nodes = R"("nodes": [{"id": "Small"}, {"id": "Part", "parent": "Small"}, {"id": "Large"})";
        for (int index = 0; index < 20; ++index) {
            nodes += QString(R"(, {"parent": "Large", "id": "Part %1"})").arg(index).toUtf8();
        }
        openScene(nodes + ']');
        const auto isOpen = [&](NodeId id) { return find<NodeTree>().itemOf(id)->isExpanded(); };
        for (const QString name : {"Small", "Large"}) {
            select({name});
            choose("node.duplicate");
            QCOMPARE(isOpen(editor().selection().active()), name == "Small");
            QVERIFY(isOpen(idOf(document(), name)));
        }
    }
};

KEYARC_TEST(PanelsTest)
#include "PanelsTest.moc"
