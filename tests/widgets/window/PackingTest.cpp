#include "core/io/Packing.h"

#include "tests/support/Looks.h"
#include "tests/support/Models.h"
#include "tests/support/WindowDriver.h"
#include "widgets/render/Images.h"
#include "widgets/window/files/ImportPrompts.h"

#include <QDir>
#include <QDropEvent>
#include <QListWidget>
#include <QMimeData>
#include <QPushButton>

using namespace keyarc;
using namespace keyarc::test;

class PackingTest : public WindowDriver {
    Q_OBJECT

    QStringList m_listed;

    /// Enter takes the default button.
    void answerList(bool pack)
    {
        onDialog([this, pack](QWidget& dialog) {
            const auto* list = dialog.findChild<QListWidget*>();
            for (int row = 0; list && row < list->count(); ++row) {
                m_listed << list->item(row)->text();
            }
            pack ? QTest::mouseClick(dialog.findChild<QPushButton*>("Pack"), Qt::LeftButton)
                 : QTest::keyClick(&dialog, Qt::Key_Return);
        });
    }

    void dropAndAnswer(const QString& path, bool pack)
    {
        m_listed.clear();
        answerList(pack);
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(path)});
        QDragEnterEvent entered({400, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent dropped({400, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window(), &entered);
        QApplication::sendEvent(&window(), &dropped);
        QTRY_VERIFY(!m_listed.isEmpty());
        settle();
    }

    [[nodiscard]] QString photo() const { return QFileInfo(pathOf("photo.png")).canonicalFilePath(); }

private slots:
    void initTestCase()
    {
        QVERIFY(QDir().mkpath(pathOf("download")));
        writeBytes(pathOf("photo.png"), greenPng());
        writeTextured(pathOf("download/model.obj"), "../photo.png");
        writeBytes(pathOf("download/logo.svg"), svgShowing("../photo.png"));
    }

    void outsidePicturesAreListedAndPackedOnlyIfAsked_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<bool>("pack");
        QTest::newRow("a model, by default") << "model.obj" << false;
        QTest::newRow("a model, packed") << "model.obj" << true;
        QTest::newRow("an SVG, by default") << "logo.svg" << false;
        QTest::newRow("an SVG, packed") << "logo.svg" << true;
    }

    void outsidePicturesAreListedAndPackedOnlyIfAsked()
    {
        QFETCH(QString, name);
        QFETCH(bool, pack);
        dropAndAnswer(pathOf("download/" + name), pack);
        QCOMPARE(m_listed, {photo()});
        QTRY_VERIFY(document().findByName(name == "logo.svg" ? "Picture" : "Object"));
        QCOMPARE(linkedFiles(document()), pack ? QStringList() : QStringList(photo()));
    }

    void linksCanBePackedLaterAndThatUndone()
    {
        dropAndAnswer(pathOf("download/model.obj"), false);
        answerList(true);
        choose("file.pack");
        QCOMPARE(m_listed, QStringList(2, photo()));
        QCOMPARE(linkedFiles(document()), QStringList());
        choose("edit.undo");
        QCOMPARE(linkedFiles(document()), {photo()});
    }

    void anSvgsOutsidePictureIsShownButNotExported()
    {
        openFlatSceneInUnits();
        answerList(false);
        addImageFile(window(), editor(), pathOf("download/logo.svg"));
        typeInto("Size X", "2");
        typeInto("Size Y", "2");
        const QImage shown = refinedView();
        QCOMPARE(shown.pixelColor((toPoint(pixelOf({-0.5, -0.4, 0})) * shown.devicePixelRatio()).toPoint()),
                 QColor(Qt::green));

        VERIFY_CONTAINS(exportTo(pathOf("logo.glb")).join('\n'), photo());
        const Document exported = loadFile(pathOf("logo.glb")).document;
        QCOMPARE(decodeImage(*textureIn(exported, *exported.findByName("logo"))).pixelColor(1000, 1000).alpha(), 0);
    }

    void anOutsideBufferIsReadOnlyIfAsked()
    {
        const QString model = pathOf("download/model.gltf");
        writeBytes(pathOf("other.bin"), writeWithBuffer(model, "../other.bin"));
        dropAndAnswer(model, false);
        VERIFY_CONTAINS(m_listed.join('\n'), "other.bin");
        QVERIFY(!document().findByName("Node 0"));
        dropAndAnswer(model, true);
        QTRY_VERIFY(document().findByName("Node 0"));
    }
};

KEYARC_TEST(PackingTest)
#include "PackingTest.moc"
