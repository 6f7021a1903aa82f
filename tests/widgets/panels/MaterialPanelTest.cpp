#include "core/edit/nodes/MaterialEdits.h"
#include "tests/support/Models.h"
#include "tests/support/WindowDriver.h"
#include "widgets/controls/NumberField.h"

#include <QColorDialog>
#include <QComboBox>
#include <QMenu>
#include <QPushButton>
#include <QTimer>

using namespace keyarc;
using namespace keyarc::test;

class MaterialPanelTest : public WindowDriver {
    Q_OBJECT

    enum : int { Skin = firstMaterial, Cloth, Spare };

    [[nodiscard]] bool shows(const QString& name) const
    {
        settle();
        return std::ranges::any_of(window().findChildren<QWidget*>(name), &QWidget::isVisible);
    }

    [[nodiscard]] double shownOf(MaterialId material, Property property, int index = 0) const
    {
        return editor().pose().valuesOf({material, property}).numbers(property)[index];
    }

    void step(const QString& choice, Qt::Key key = Qt::Key_Down) const
    {
        QTest::keyClick(&find<QComboBox>(choice), key);
        settle();
    }

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(R"("images": [{"name": "green.png", "data": ")" + greenPng().toBase64() + R"("}],
        "materials": [{"id": "Skin", "roughness": 0.5, "maps": {"baseColor": {"image": 0}},
                "parameterNames": ["KHR_materials_ior/ior", "baseColor/rotation"], "parameters": [1.2, 0]},
            {"id": "Cloth", "maps": {"normal": {"image": 0, "uvSet": 2}}}, {"id": "Spare"}],
        "meshes": [{"positions": [0, 0, 0, 1, 0, 0, 0, 1, 0], "indices": [0, 1, 2, 2, 1, 0], "uvs": [0, 0, 1, 0, 0, 1],
            "parts": [{"first": 0, "count": 3}, {"first": 3, "count": 3}]}],
        "nodes": [{"id": "body", "type": "mesh", "mesh": 0, "materials": ["Skin", "Cloth"]},
            {"id": "head", "type": "sphere", "materials": ["Skin"]}, {"id": "hat", "type": "cone", "materials": ["Cloth"]},
            {"id": "box", "type": "cube"}, {"id": "card", "type": "rectangle"}], "clips": [{"start": 1, "end": 20}])");
        select({"body"});
    }

    void aFactorIsEditedAndKeyedLikeAnyRow()
    {
        const auto state = [&] { return find<QToolButton>("Key Roughness").property("keyState").toString(); };
        drag(find("Roughness"), {{20, 10}, {60, 10}});
        const double scrubbed = shownOf(Skin, Property::Roughness);
        QVERIFY(scrubbed > 0.6);
        QCOMPARE(undoSteps(), 1);
        clickButton("Key Roughness");
        QCOMPARE(state(), "keyed");
        typeInto("Frame", "9");
        typeInto("Roughness", "1/4");
        QCOMPARE(state(), "changed");
        clickButton("unkeyed.key");
        QCOMPARE(framesOf(document(), {{Skin, Property::Roughness}}), std::vector({1.0, 9.0}));
        select({"head"});
        QCOMPARE(find<NumberField>("Roughness").value(), 0.25);
        typeInto("Frame", "1");
        QCOMPARE(find<NumberField>("Roughness").value(), scrubbed);
    }

    void aColourIsAutoKeyedInOneUndo()
    {
        clickButton("key.auto");
        onDialog([](QWidget& dialog) {
            for (const QColor color : {Qt::blue, Qt::red}) {
                static_cast<QColorDialog&>(dialog).setCurrentColor(color);
            }
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        clickButton("Base colour");
        QCOMPARE(shownOf(Skin, Property::BaseColor, 2), 0.0);
        QVERIFY(editor().clip().animates({Skin, Property::BaseColor, 2}));
        QCOMPARE(undoSteps(), 1);
    }

    void aFieldAppliesToTheMaterialsOfTheSelection()
    {
        select({"hat", "box", "head"});
        typeInto("Metallic", "0.75");
        QCOMPARE(Vec3(shownOf(Skin, Property::Metallic), shownOf(Cloth, Property::Metallic),
                      shownOf(Spare, Property::Metallic)),
                 Vec3(0.75, 0.75, 0));
    }

    void aRowIsResetToItsOwnDefault_data()
    {
        QTest::addColumn<QString>("row");
        QTest::addColumn<double>("usual");
        QTest::newRow("a factor") << "Roughness" << 1.0;
        QTest::newRow("a parameter") << "Ior" << 1.5;
    }

    void aRowIsResetToItsOwnDefault()
    {
        QFETCH(QString, row);
        QFETCH(double, usual);
        QWidget& button = find("Key " + row);
        QTimer::singleShot(0, this, [] {
            auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
            const QList<QAction*> actions = menu->actions();
            QAction* reset = *std::ranges::find(actions, QString("Reset to Default"), &QAction::text);
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(reset).center());
        });
        QContextMenuEvent event(QContextMenuEvent::Mouse, {5, 5}, window().mapToGlobal(QPoint(50, 50)));
        QApplication::sendEvent(&button, &event);
        QCOMPARE(find<NumberField>(row).value(), usual);
    }

    void onlyRowsThatHaveAnEffectAreShown()
    {
        QVERIFY(!shows("Normal strength") && !shows("Alpha") && shows("Base color rotation"));
        step("Alpha mode");
        QVERIFY(shows("Alpha") && shows("Cutoff"));
        clickButton("Remove base colour map");
        QVERIFY(!shows("Base color rotation") && shows("Add base colour map"));
        step("Shading", Qt::Key_End);
        QVERIFY(!shows("Roughness") && !shows("Add normal map"));
        step("Part");
        QVERIFY(shows("Normal strength") && !shows("Occlusion strength"));
        select({"card"});
        QVERIFY(!shows("Material rows"));
    }

    void manyParametersAreFoldedAway()
    {
        editor().edit("Add", [](EditorState& state, const EditContext&) {
            for (const char* name : {"a", "b", "c", "d", "e"}) {
                state.document.editMaterial(Skin).setParameter(QString("KHR_materials_x/") + name, 0);
            }
        });
        QVERIFY(!shows("Ior"));
        clickButton("Material parameters rows");
        typeInto("Ior", "2");
        QCOMPARE(shownOf(Skin, Property::Parameters), 2.0);
    }

    void aPartTakesAnotherMaterial()
    {
        step("Part");
        QCOMPARE(find<QComboBox>("Material").currentText(), "Cloth");
        step("Material");
        QCOMPARE(document().node(1).materials, std::vector<int>({Skin, Spare}));
        choose("material.new");
        QCOMPARE(find<QLineEdit>("Material name").text(), "body");
        QVERIFY(!document().findMaterial(Spare));
        step("Material", Qt::Key_Home);
        QCOMPARE(document().node(1).materials, std::vector<int>({Skin, noMaterial}));
        QCOMPARE(undoSteps(), 3);
        editor().history().setIndex(0);
        choose("material.removeUnused");
        QCOMPARE(message(), "Removed “Spare”");
    }

    void aSharedMaterialIsCopiedAndRenamed()
    {
        QCOMPARE(find<QLabel>("Material users").text(), "2 nodes");
        clickButton("Copy material");
        QCOMPARE(find<QLabel>("Material users").text(), "1 node");
        QVERIFY(!find("Copy material").isEnabled());
        for (const Qt::Key end : {Qt::Key_Escape, Qt::Key_Return}) {
            QCOMPARE(find<QLineEdit>("Material name").text(), "Skin 2");
            find("Material name").setFocus(Qt::TabFocusReason);
            type("<b>sweat"); // Each letter is also a shortcut.
            press(end);
        }
        QCOMPARE(find<QComboBox>("Material").currentText(), "<b>sweat");
        QCOMPARE(usersOf(document(), Skin), std::vector{2});
        QCOMPARE(undoSteps(), 2);
    }

    void aMapShowsItsPictureAndItsSampler()
    {
        step("Part");
        QTRY_COMPARE(find<QLabel>("Normal map size").text(), "1 × 1");
        QCOMPARE(find<QLabel>("Normal map name").text(), "green.png");
        QCOMPARE(find("Normal map thumbnail").grab().toImage().pixelColor(30, 30), QColor(Qt::green));
        QCOMPARE(find<QComboBox>("Normal map UV set").currentText(), "No UV 2");
        step("Normal map UV set", Qt::Key_Home);
        step("Normal map wrap V", Qt::Key_End);
        step("Normal map magnification");
        step("Normal map minification", Qt::Key_End);
        const TextureMap map = document().material(Cloth).map(MapSlot::Normal);
        QVERIFY(map
                == TextureMap({map.image, 0, Wrap::Repeat, Wrap::Mirror, Filter::Nearest, Filter::LinearMipLinear}));
        choose("edit.undo");
        QCOMPARE(find<QComboBox>("Normal map minification").currentText(), "Auto");
    }

    void aLockedNodesMaterialIsOnlyShown()
    {
        choose("node.lock");
        for (const char* name :
             {"Roughness", "Key Roughness", "Material", "New material", "Copy material", "Material name",
              "Replace base colour map", "Add normal map", "Base colour map wrap U"}) {
            QVERIFY2(!find(name).isEnabled(), name);
        }
        QVERIFY(find("Part").isEnabled());
    }
};

KEYARC_TEST(MaterialPanelTest)
#include "MaterialPanelTest.moc"
