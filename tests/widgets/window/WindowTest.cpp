#include "core/edit/nodes/Transforming.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Reopening.h"
#include "tests/support/WindowDriver.h"
#include "widgets/keys/dope/DopeView.h"
#include "widgets/panels/Inspector.h"

#include <QApplication>
#include <QDir>
#include <QDockWidget>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QMessageBox>
#include <QMimeData>
#include <QPushButton>
#include <QRegularExpression>
#include <QSet>
#include <QSettings>
#include <QTextBrowser>
#include <QUrl>

using namespace keyarc;
using namespace keyarc::test;

class WindowTest : public WindowDriver {
    Q_OBJECT

private slots:
    void aSkinnedCharacterIsPosedKeyedShapedAndSaved()
    {
        // Where the hand and the strip's far corner stand when the elbow is at this angle.
        const auto verifyBend = [&](double degrees, double tolerance) {
            const Quat turn = turnAbout(Vec3::UnitZ(), degrees);
            COMPARE_NEAR(posed("Hand").origin(), Vec3(0, 2, 0) + turn * Vec3(0, 2, 0), tolerance);
            COMPARE_NEAR(surfaceOf(editor().pose(), posed("Arm")).worldPositions().col(5),
                         Vec3(0, 2, 0) + turn * Vec3(0.5, 2, 0), tolerance);
        };
        answerFileDialog(writeFile("arm.gltf", skinnedArm().file()));
        press(QKeySequence("Ctrl+O"));
        typeInto("Frame", "12");
        verifyBend(45, 1e-5);

        press(Qt::Key_1);
        click(view(), pixelOf(posed("Elbow").origin()));
        QCOMPARE(editor().selection().active(), idOf(document(), "Elbow"));
        press(Qt::Key_E);
        const Vec2 centre = pixelOf(posed("Elbow").origin());
        drag(view(), {centre + Vec2(80, 0), centre + 80 * Vec2(std::sqrt(0.75), -0.5)});
        verifyBend(75, 1e-5);
        COMPARE_NEAR(degreesBetween(Quat(worldOf(document(), "Elbow", 12).linear()), Quat::Identity()), 45, 1e-4);

        press(Qt::Key_S);
        QCOMPARE(curveOf("Elbow", Property::Orientation).keys.frames(), std::vector({0.0, 12.0, 24.0}));
        typeInto("Frame", "6");
        const double before = anglesOf("Elbow").z();
        const Document keyed = document();

        click(curves(), plotOf({{{2, Property::Orientation}}, 2}).keyPixel(1));
        const Plot plot = plotOf({{{2, Property::Orientation}}, 2});
        const Vec2 handle = plot.handlePixel(1, Side::In);
        drag(curves(), {handle, handle + Vec2(0, -24 * plot.value.scale)});
        // Half-way along a segment, each handle counts for 3/8. Hermite quaternions are not quite linear in angle.
        verifyBend(before - 9, 0.05);
        const double after = anglesOf("Elbow").z();

        press(QKeySequence("Ctrl+Z"));
        QVERIFY(document() == keyed);
        verifyBend(before, 1e-5);
        press(QKeySequence("Ctrl+Shift+Z"));
        verifyBend(after, 1e-5);

        answerFileDialog(pathOf("arm"));
        press(QKeySequence("Ctrl+S"));
        QVERIFY(!window().isWindowModified());
        press(QKeySequence("Ctrl+N"));
        QVERIFY(document().nodes.empty());
        answerFileDialog(pathOf("arm.keyarc"));
        press(QKeySequence("Ctrl+O"));
        editor().setFrame(6);
        verifyBend(after, 1e-5);
        editor().setFrame(12);
        verifyBend(75, 1e-5);
    }

    void aBadFileGetsAMessageAndChangesNothing()
    {
        choose("add.cube");
        const Document before = document();
        QString message;
        onDialog([&](QWidget& dialog) {
            message = static_cast<QMessageBox&>(dialog).text();
            dialog.close();
        });
        window().openFile(writeFile("<b>walk.bvh", "HIERARCHY\nROOT a\n{\nOFFSET 0 zero 0"));
        VERIFY_CONTAINS(message, "<b>walk.bvh: line 4");
        QVERIFY(document() == before);
        QCOMPARE(undoSteps(), 1);
    }

    void unsavedWorkIsAskedAbout()
    {
        const auto answer = [&](QMessageBox::StandardButton button) {
            onDialog([button](QWidget& dialog) {
                QTest::mouseClick(static_cast<QMessageBox&>(dialog).button(button), Qt::LeftButton);
            });
        };
        choose("add.cube");
        answer(QMessageBox::Cancel);
        QVERIFY(!window().close());
        answer(QMessageBox::Cancel);
        choose("file.new2d");
        QVERIFY(document().findByName("Cube"));
        answer(QMessageBox::Discard);
        choose("file.new2d");
        QVERIFY(editor().isFlat() && !document().findByName("Cube"));
    }

    void droppedFilesOpenAndJoinTheRecentList()
    {
        const auto drop = [&](const QString& path) {
            QMimeData data;
            data.setUrls({QUrl::fromLocalFile(path)});
            QDragEnterEvent enter({400, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QDropEvent dropped({400, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
            QApplication::sendEvent(&window(), &enter);
            QApplication::sendEvent(&window(), &dropped);
        };
        drop(writeFile("R&D.gltf", skinnedArm().file()));
        QTRY_VERIFY(document().findByName("Elbow"));
        drop(writeFile("ball.svg",
                       "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 10'><circle id='ball' r='5'/></svg>"));
        QTRY_VERIFY(document().findByName("ball"));
        COMPARE_NEAR(posed("ball").values.vector(Property::Size).head<2>(), Vec2(0.1, 0.1), 1e-9);

        auto* recent = window().findChild<QMenu*>("Recent files");
        emit recent->aboutToShow();
        QVERIFY(recent->actions().front()->text().startsWith("R&&D.gltf"));
    }

    void theAddMenuMakesEveryKindOfNode()
    {
        for (const NodeTypeInfo& info : nodeTypes()) {
            if (info.type == NodeType::Mesh) {
                onDialog([this](QWidget& picker) {
                    auto* name = picker.findChild<QLineEdit*>("fileNameEdit");
                    name->setText(writeFile("arm.gltf", skinnedArm().file()));
                    QTest::keyClick(name, Qt::Key_Return);
                    onDialog([this](QWidget&) { press(Qt::Key_Return); });
                });
            } else if (info.type == NodeType::Image || info.type == NodeType::Reference) {
                QImage(4, 4, QImage::Format_Mono).save(pathOf("a.png"));
                answerFileDialog(pathOf("a.png"));
            }
            choose(QString("add.") + info.name);
            if (hasPoints(info.type)) {
                click(view(), view().extent() / 2);
            }
            QVERIFY2(std::ranges::count(document().nodes, info.type, &Node::type) > 0, qPrintable(QString(info.name)));
        }
        QCOMPARE(undoSteps(), std::ssize(nodeTypes()));
        QCOMPARE(lostOnReopening(document()), QString());
    }

    void aNewSceneStartsWithoutTheLastOnesModes()
    {
        const QStringList modes{"key.auto", "key.stepped", "view.ghosts", "view.blur", "view.trails"};
        std::ranges::for_each(modes + QStringList{"tool.snap"}, [&](const QString& id) { choose(id); });
        choose("file.new2d");
        for (const QString& id : modes) {
            QTRY_VERIFY2(!window().commands().action(id)->isChecked(), qPrintable(id));
        }
        QVERIFY(window().viewports().options().snap);
        QVERIFY(window().findChild<QWidget*>("Wipe")->isHidden());
    }

    void aSceneReopensWithItsViewsAsTheyWereSaved()
    {
        const QString path = writeFile("shot.keyarc", writeScene(sceneOf(R"("nodes": [{"id": "box", "type": "cube"},
            {"id": "cam", "type": "camera", "position": [0, 0, 8]}])")));
        window().openFile(path);
        const QStringList modes{"view.trails", "view.blur", "blur.matrix", "view.second"};
        std::ranges::for_each(modes + QStringList{"view.camera"}, [&](const QString& id) { choose(id); });
        Viewport& second = window().viewports().view(1);
        enter(second);
        press(Qt::Key_3);
        select({"cam"});
        press(Qt::Key_F);
        const Affine side = second.camera().toWorld;
        press(QKeySequence("Ctrl+S"));
        choose("file.new2d");
        QVERIFY(second.isHidden());

        window().openFile(path);
        for (const QString& id : modes) {
            QTRY_VERIFY2(window().commands().action(id)->isChecked(), qPrintable(id));
        }
        QVERIFY(find("Wipe").isVisible());
        QCOMPARE(editor().selection().nodes, std::vector{idOf(document(), "cam")});
        QCOMPARE(view().navigator().title(editor().pose()), "Through cam");
        QCOMPARE(second.navigator().title(editor().pose()), "Right orthographic");
        QVERIFY(second.camera().toWorld.isApprox(side));
    }

    void oneCommandConvertsJoints()
    {
        window().openFile(writeFile("arm.gltf", skinnedArm().file()));
        choose("node.toEuler");
        COMPARE_NEAR(evaluate(curveOf("Elbow", Property::Rotation, 2), 12).x(), 45, 0.01);
        QCOMPARE(undoSteps(), 1);
    }

    void theManualOpensAndItsPagesExist()
    {
        press(Qt::Key_F1);
        auto& pages = find<QListWidget>("Pages");
        QCOMPARE(pages.count(), QDir(sourcePath("docs")).entryList({"*.md"}).size());
        for (int page = 0; page < pages.count(); ++page) {
            QTest::mouseClick(pages.viewport(), Qt::LeftButton, {}, pages.visualItemRect(pages.item(page)).center());
            auto& browser = find<QTextBrowser>();
            QVERIFY(browser.toPlainText().startsWith(pages.item(page)->text()));
            const QString text = readBytes(':' + browser.source().path());
            for (const auto& link : QRegularExpression(R"(\]\(([^)#]+))").globalMatch(text)) {
                QVERIFY2(QFile::exists(":/docs/" + link.captured(1)), qPrintable(link.captured(1)));
            }
        }
    }

    void aDraggedPanelSurvivesAResetAndAnExit()
    {
        if (isOnWayland()) {
            QSKIP("Panels stay in their places on Wayland");
        }
        for (const bool resets : {true, false}) {
            auto& dock = find<QDockWidget>("Outliner");
            const QPoint start = dock.mapToGlobal(QPoint(40, 4));
            const auto pixelAt = [&](QPoint moved) { return toVec(dock.mapFromGlobal(start + moved)); };
            hold(dock, {pixelAt({})});
            for (const QPoint moved : {QPoint(30, 30), QPoint(300, 100), QPoint(1300, 100), QPoint(1310, 110)}) {
                moveTo(dock, pixelAt(moved));
                settle();
            }
            QVERIFY(dock.isFloating());
            if (resets) {
                window().commands().run("window.reset");
                QVERIFY(!dock.isFloating() && !QWidget::mouseGrabber());
            }
            openWindow();
        }
    }

    void aPanelFillsTheWindowAndGivesItBack()
    {
        const std::pair sizes(view().size(), curves().size());
        if (isOnWayland()) {
            QSKIP("Wayland lets no program move the pointer");
        }
        for (QWidget* panel : std::initializer_list<QWidget*>{&view(), &find<Inspector>(), &curves()}) {
            QCursor::setPos(panel->mapToGlobal(panel->rect().center()));
            press(QKeySequence("Ctrl+Space"));
            QTRY_VERIFY(panel->height() > window().height() * 2 / 3 && panel->width() > window().width() * 3 / 4);
            press(QKeySequence("Ctrl+Space"));
            QTRY_COMPARE(std::pair(view().size(), curves().size()), sizes);
        }
        press(QKeySequence("Ctrl+Space"));
        press(QKeySequence("Ctrl+Tab"));
        QTRY_VERIFY(find<DopeView>().height() > window().height() * 2 / 3);
        press(QKeySequence("Ctrl+Space"));
        QTRY_VERIFY(view().isVisible() && !find<DopeView>().visibleRegion().isEmpty());
        press(QKeySequence("Ctrl+Space"));
        QVERIFY(window().close());
        openWindow();
        QVERIFY(view().isVisible() && window().findChild<QDockWidget*>("Outliner")->isVisible());
        QSettings().clear();
    }

    void oneOfTwoViewsFillsTheWindow()
    {
        if (isOnWayland()) {
            QSKIP("Wayland lets no program move the pointer");
        }
        clickButton("view.second");
        Viewport& second = window().viewports().view(1);
        const std::pair sizes(view().size(), second.size());
        for (Viewport* chosen : {&view(), &second}) {
            QCursor::setPos(chosen->mapToGlobal(chosen->rect().center()));
            press(QKeySequence("Ctrl+Space"));
            QTRY_VERIFY(chosen->width() > window().width() * 3 / 4);
            QCOMPARE(&window().viewports().activeView(), chosen);
            press(QKeySequence("Ctrl+Space"));
            QTRY_COMPARE(std::pair(view().size(), second.size()), sizes);
        }
        press(QKeySequence("Ctrl+Space"));
        openScene(R"("nodes": [])");
        QVERIFY(view().isVisible() && !second.isVisible());
    }

    void blendersShiftAOpensTheAddMenu()
    {
        useKeymap(Keymap::Preset::Blender);
        enter(view());
        press(QKeySequence("Shift+A"));
        auto& menu = find<QMenu>();
        click(menu, toVec(menu.actionGeometry(window().commands().action("add.cube")).center()));
        QVERIFY(document().findByName("Cube"));
    }

    void theLayoutIsRemembered()
    {
        choose("window.outliner");
        QVERIFY(window().close());
        openWindow();
        QVERIFY(window().findChild<QDockWidget*>("Outliner")->isHidden());
        choose("window.reset");
        QVERIFY(window().findChild<QDockWidget*>("Outliner")->isVisible());
        QSettings().clear();
    }
};

KEYARC_TEST(WindowTest)
#include "WindowTest.moc"
