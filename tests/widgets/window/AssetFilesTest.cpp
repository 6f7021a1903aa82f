#include "tests/support/WindowDriver.h"

#include <QDataStream>
#include <QDropEvent>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMessageBox>
#include <QMimeData>

using namespace keyarc;
using namespace keyarc::test;

class AssetFilesTest : public WindowDriver {
    Q_OBJECT

    /// The arm, with these extensions at its root.
    static GltfBuilder armWith(const QByteArray& extensions)
    {
        GltfBuilder gltf = skinnedArm();
        const QJsonObject object = QJsonDocument::fromJson(extensions).object();
        gltf.root["extensions"] = object;
        gltf.root["extensionsUsed"] = QJsonArray::fromStringList(object.keys());
        return gltf;
    }

    static QByteArray inBinaryContainer(QByteArray json)
    {
        json += QByteArray(3 - (json.size() + 3) % 4, ' ');
        QByteArray header;
        QDataStream stream(&header, QIODevice::WriteOnly);
        stream.setByteOrder(QDataStream::LittleEndian);
        stream << qint32(2) << qint32(20 + json.size()) << qint32(json.size());
        return "glTF" + header + "JSON" + json;
    }

private slots:
    void whatAReaderGuessedIsShown_data()
    {
        QTest::addColumn<bool>("imports");
        QTest::newRow("opening") << false;
        QTest::newRow("importing") << true;
    }

    void whatAReaderGuessedIsShown()
    {
        QFETCH(bool, imports);
        GltfBuilder gltf =
            armWith(R"({"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 5000}]}})");
        gltf.add("nodes", R"({"name": "Sun", "extensions": {"KHR_lights_punctual": {"light": 0}}})");
        const QString path = writeFile("lit.gltf", gltf.file());
        QString told;
        onDialog([&](QWidget& chooser) {
            onDialog([&](QWidget& box) {
                told = static_cast<QMessageBox&>(box).text();
                imports ? onDialog([](QWidget& tool) { tool.close(); }) : void();
                box.close();
            });
            auto* name = chooser.findChild<QLineEdit*>("fileNameEdit");
            name->setText(path);
            QTest::keyClick(name, Qt::Key_Return);
        });
        choose(imports ? "file.import" : "file.open");
        VERIFY_CONTAINS(told, "lit.gltf");
        VERIFY_CONTAINS(told, "dimmer");
    }

    void aDroppedVrmIsExportedAsOne()
    {
        VERIFY_CONTAINS(SceneFiles::sceneFilter().section(";;", 0, 0), "*.vrm");
        const GltfBuilder avatar = armWith(R"({"VRMC_vrm": {"humanoid": {"humanBones": {"leftHand": {"node": 2}}}}})");
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(writeFile("avatar.vrm", inBinaryContainer(avatar.file())))});
        QDragEnterEvent entered({400, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent dropped({400, 200}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(&window(), &entered);
        QApplication::sendEvent(&window(), &dropped);
        QTRY_VERIFY(document().findByName("Elbow"));

        QString offered;
        bool listsClips = false;
        onDialog([&](QWidget& dialog) {
            offered = dialog.findChild<QLineEdit*>("Output file")->text();
            listsClips = dialog.findChild<QWidget*>("Exported clips")->isVisibleTo(&dialog);
            dialog.close();
        });
        choose("file.export");
        QVERIFY2(offered.endsWith("avatar-export.vrm"), qPrintable(offered));
        QVERIFY(listsClips);
        QCOMPARE(exportTo(offered).back(), "Nothing was left out.");
        QVERIFY(readBytes(offered).startsWith("glTF") && readBytes(offered).contains("leftHand"));
    }
};

KEYARC_TEST(AssetFilesTest)
#include "AssetFilesTest.moc"
