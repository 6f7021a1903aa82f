#include "core/io/Packing.h"
#include "tests/support/Models.h"
#include "tests/support/WindowDriver.h"
#include "widgets/panels/Inspector.h"
#include "widgets/render/Images.h"

#include <QDir>
#include <QListWidget>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>

using namespace keyarc;
using namespace keyarc::test;

class PictureFilesTest : public WindowDriver {
    Q_OBJECT

    QStringList m_told; ///< What the last dialog said or listed.

    static QByteArray plainPng(const QColor& color, int width = 2)
    {
        QImage picture(width, 2, QImage::Format_RGB32);
        picture.fill(color);
        return encodePng(picture);
    }

    [[nodiscard]] QString realPath(const QString& name) const { return QDir(pathOf({})).canonicalPath() + '/' + name; }
    [[nodiscard]] SharedImage mapOf(int material) const
    {
        return document().materials[material]->map(MapSlot::BaseColor).image;
    }

    /// Two cubes, whose materials share the picture with these fields, and an image node that shows it too.
    void openShowing(const QByteArray& image)
    {
        window().openFile(writeFile(
            "scene/cubes.keyarc", R"({"format": "keyarc", "version": 1, "images": [{"name": "paint", )" + image + R"(}],
            "materials": [{"id": "One", "maps": {"baseColor": {"image": 0}}}, {"id": "Two", "maps": {"baseColor": {"image": 0}}}],
            "nodes": [{"id": "a", "type": "cube", "materials": ["One"]}, {"id": "b", "type": "cube", "materials": ["Two"]},
                {"id": "card", "type": "image", "image": 0, "size": [2, 2, 1]}]})"));
        select({"a"});
    }

    void openHolding(const QByteArray& bytes, const QByteArray& source)
    {
        openShowing("\"data\": \"" + bytes.toBase64()
                    + (source.isEmpty() ? source : QByteArray("\", \"source\": \"" + source)) + "\"");
    }

    /// Enter takes the default button.
    void answerWith(const QString& button = {})
    {
        m_told.clear();
        onDialog([this, button](QWidget& dialog) {
            const auto* box = qobject_cast<QMessageBox*>(&dialog);
            m_told << (box ? box->text() : dialog.findChild<QListWidget*>()->item(0)->text());
            button.isEmpty() ? QTest::keyClick(&dialog, Qt::Key_Return)
                             : QTest::mouseClick(dialog.findChild<QPushButton*>(button), Qt::LeftButton);
        });
    }

private slots:
    void init()
    {
        WindowDriver::init();
        QVERIFY(QDir().mkpath(pathOf("scene")));
        (void)writeFile("scene/paint.png", plainPng(Qt::red));
        (void)writeFile("private.png", plainPng(Qt::blue, 6));
    }

    void replacingChangesOnePlace()
    {
        openHolding(greenPng(), {});
        answerFileDialog(pathOf("private.png"));
        clickButton("Replace base colour map");
        QCOMPARE(mapOf(0)->bytes, plainPng(Qt::blue, 6));
        QCOMPARE(mapOf(1)->bytes, greenPng());
        QCOMPARE(find<QLabel>("Base colour map name").text(), "private.png");

        // The user has picked that file, so nothing is asked.
        (void)writeFile("private.png", plainPng(Qt::white, 6));
        clickButton("Reload base colour map");
        QCOMPARE(mapOf(0)->bytes, plainPng(Qt::white, 6));

        select({"card"});
        answerFileDialog(pathOf("private.png"));
        clickButton("Replace picture");
        QCOMPARE(posed("card").values.vector(Property::Size), Vec3(6, 2, 1));
        QCOMPARE(undoSteps(), 3);
    }

    void everyUserFollowsAReload_data()
    {
        QTest::addColumn<QString>("node");
        QTest::addColumn<QString>("button");
        QTest::newRow("from a map") << "a" << "Reload base colour map";
        QTest::newRow("from an image") << "card" << "Reload picture";
        QTest::newRow("from the menu") << "a" << QString();
    }

    void everyUserFollowsAReload()
    {
        QFETCH(QString, node);
        QFETCH(QString, button);
        openHolding(greenPng(), "paint.png");
        select({node});
        for (const char* said : {"Reloaded", "changed"}) {
            button.isEmpty() ? choose("material.reload") : clickButton(button);
            VERIFY_CONTAINS(message(), said);
            QCOMPARE(undoSteps(), 1);
        }
        QCOMPARE(picturesOf(document()).size(), 1);
        QCOMPARE(mapOf(1)->bytes, plainPng(Qt::red));
        QCOMPARE(mapOf(1)->name, "paint");
    }

    void aSourceOutsideTheFolderIsShownBeforeItIsEmbedded_data()
    {
        QTest::addColumn<QByteArray>("source");
        QTest::newRow("by its path") << QByteArray("../private.png");
        QTest::newRow("through a symbolic link") << QByteArray("alias.png");
        QTest::newRow("through an SVG") << QByteArray("frame.svg");
    }

    void aSourceOutsideTheFolderIsShownBeforeItIsEmbedded()
    {
        QFETCH(QByteArray, source);
        QFile::link(pathOf("private.png"), pathOf("scene/alias.png"));
        (void)writeFile("scene/frame.svg", svgShowing("../private.png"));
        openHolding(greenPng(), source);
        answerWith();
        choose("material.reload");
        QCOMPARE(m_told, {realPath("private.png")});
        QCOMPARE(undoSteps(), 0);
        answerWith("Pack");
        clickButton("Reload base colour map");
        QCOMPARE(linkedFiles(document()), QStringList());
        const QImage shown = decodeImage(*mapOf(0));
        QCOMPARE(shown.pixelColor(shown.rect().center()), QColor(Qt::blue));
    }

    void aLinkStaysALink()
    {
        openShowing(R"("link": "../private.png")");
        (void)writeFile("private.png", plainPng(Qt::white));
        clickButton("Reload base colour map");
        QCOMPARE(mapOf(0)->bytes, plainPng(Qt::white));
        QCOMPARE(linkedFiles(document()), {realPath("private.png")});
    }

    void aFileThatIsGoneIsAskedFor()
    {
        openHolding(greenPng(), "gone.png");
        answerFileDialog(pathOf("private.png"));
        clickButton("Reload base colour map");
        QCOMPARE(mapOf(1)->bytes, plainPng(Qt::blue, 6));
        QCOMPARE(mapOf(1)->source, realPath("private.png"));
    }

    void aBadFileCostsNothing_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("said");
        QTest::newRow("half written") << greenPng().first(30) << "paint.png";
        QTest::newRow("no picture") << QByteArray("a shopping list") << "not a picture";
    }

    void aBadFileCostsNothing()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, said);
        openHolding(greenPng(), "paint.png");
        (void)writeFile("scene/paint.png", bytes);
        answerWith();
        clickButton("Reload base colour map");
        VERIFY_CONTAINS(m_told.join('\n'), said);
        QCOMPARE(mapOf(0)->bytes, greenPng());
    }

    void aTextureThatCannotBeShownIsNamed_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        QTest::newRow("KTX2") << QByteArray("\xABKTX 20\xBB\r\n\x1A\n") + QByteArray(80, 0) << "KTX2";
        QTest::newRow("damaged") << greenPng().first(30) << "read";
        QTest::newRow("a missing link") << QByteArray() << "gone.png, which is missing";
    }

    void aTextureThatCannotBeShownIsNamed()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, cause);
        if (bytes.isEmpty()) {
            answerWith();
            openShowing(R"("link": "../gone.png")");
        } else {
            openHolding(bytes, "paint.png");
        }
        const auto* notice = window().findChild<QLabel*>("Unshown textures");
        QTRY_VERIFY(notice->isVisible());
        QCOMPARE(notice->text(), "“paint” cannot be shown");

        QStringList rows;
        onDialog([&](QWidget& dialog) {
            auto* list = dialog.findChild<QTreeWidget*>();
            for (int row = 0; row < list->topLevelItemCount(); ++row) {
                rows << list->topLevelItem(row)->text(1) + list->topLevelItem(row)->text(2);
            }
            QTest::keyClick(list, Qt::Key_Down);
            QTest::mouseClick(dialog.findChild<QPushButton*>("Show in inspector"), Qt::LeftButton);
        });
        clickButton("material.unshown");
        QCOMPARE(rows.size(), 3);
        VERIFY_CONTAINS(rows[1], "Two (base colour)");
        VERIFY_CONTAINS(rows[1], cause);
        QCOMPARE(editor().selection().nodes, std::vector{2});
        VERIFY_CONTAINS(find<QLabel>("Base colour map fault").text(), cause);
        VERIFY_CONTAINS(find<QLabel>("Base colour map fault").text(), "kept for export");
        QTRY_VERIFY(!find("Base colour map fault").visibleRegion().isEmpty());

        bytes.isEmpty() ? answerFileDialog(pathOf("private.png")) : void();
        clickButton("Reload base colour map");
        QVERIFY(!notice->isVisible());
        // What was found before is remembered, so the notice is back with no wait.
        editor().history().undo();
        QVERIFY(notice->isVisible());
    }

    void anEditDecodesNoPictureAgain()
    {
        openHolding(greenPng(), {});
        const auto* checks = window().findChild<PictureChecks*>();
        QTRY_VERIFY(checks->isDone());
        const QSignalSpy changes(checks, &PictureChecks::changed);
        typeInto("Roughness", "0.5");
        QVERIFY(undoSteps() == 1 && checks->isDone() && changes.isEmpty());
    }
};

KEYARC_TEST(PictureFilesTest)
#include "PictureFilesTest.moc"
