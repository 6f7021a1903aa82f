#include "tests/support/WindowDriver.h"

#include <QDir>
#include <QMessageBox>

using namespace keyarc;
using namespace keyarc::test;

/// The open scene's file is changed by something else.
class SaveConflictTest : public WindowDriver {
    Q_OBJECT

    QString m_asked;

    static QByteArray boxAt(int x)
    {
        return R"({"nodes": [{"id": "box", "position": [)" + QByteArray::number(x) + ", 0, 0]}]}";
    }

    [[nodiscard]] QString shot() const { return pathOf("shot.keyarc"); }

    /// Where the box is in each scene of the folder, by the file's name.
    [[nodiscard]] QMap<QString, double> places() const
    {
        QMap<QString, double> all;
        for (const QFileInfo& file : QDir(pathOf({})).entryInfoList({"*.keyarc"})) {
            all[file.completeBaseName()] = worldOf(loadFile(file.filePath()).document, "box").translation().x();
        }
        return all;
    }

    /// Presses the button with this text in the next message box, and then calls `next`.
    void answer(const QString& label, const std::function<void()>& next = {})
    {
        onDialog([=, this](QWidget& box) {
            m_asked = box.property("text").toString();
            for (QAbstractButton* button : dynamic_cast<QMessageBox&>(box).buttons()) {
                if (button->text().remove('&') == label) {
                    QTest::mouseClick(button, Qt::LeftButton);
                }
            }
            box.close();
            next ? next() : void();
        });
    }

    /// Any question is cancelled.
    bool savesUnasked()
    {
        QTimer cancel;
        connect(&cancel, &QTimer::timeout, this, [] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                box->close();
            }
        });
        cancel.start(10);
        choose("file.save");
        return !window().isWindowModified();
    }

private slots:
    void init()
    {
        WindowDriver::init();
        m_asked.clear();
        for (const QFileInfo& file : QDir(pathOf({})).entryInfoList(QDir::Files)) {
            QFile::remove(file.filePath());
        }
        window().openFile(writeFile("shot.keyarc", boxAt(1)));
        select({"box"});
        typeInto("Position X", "2");
    }

    void savingOverAnotherWindowsWorkAsks_data()
    {
        using Places = QMap<QString, double>;
        QTest::addColumn<QString>("button");
        QTest::addColumn<Places>("expected");
        QTest::addColumn<QString>("title");
        QTest::newRow("keep both") << "Keep Both" << Places{{"shot", 3}, {"shot 2", 9}, {"shot 3", 2}}
                                   << "shot 3.keyarc";
        QTest::newRow("replace") << "Replace It" << Places{{"shot", 2}, {"shot 2", 9}} << "shot.keyarc";
        QTest::newRow("cancel") << "Cancel" << Places{{"shot", 3}, {"shot 2", 9}} << "shot.keyarc";
    }

    void savingOverAnotherWindowsWorkAsks()
    {
        using Places = QMap<QString, double>;
        QFETCH(QString, button);
        QFETCH(Places, expected);
        QFETCH(QString, title);
        writeBytes(pathOf("shot 2.keyarc"), boxAt(9));
        {
            MainWindow other;
            other.openFile(shot());
            other.editor().edit("Move", [](EditorState& state, const EditContext& context) {
                setValue(state.document, context, {1, Property::Position}, scalarValue(3));
            });
            other.commands().run("file.save");
        }
        answer(button);
        choose("file.save");
        QCOMPARE(places(), expected);
        VERIFY_CONTAINS(m_asked, "shot.keyarc has changed");
        VERIFY_CONTAINS(window().windowTitle(), title);
        QCOMPARE(savesUnasked(), button != "Cancel");
    }

    void aChangeThatKeepsTheSizeAndTheDateIsSeen()
    {
        const QDateTime date = QFileInfo(shot()).lastModified();
        writeBytes(shot(), boxAt(3));
        QFile file(shot());
        QVERIFY(file.open(QIODevice::Append) && file.setFileTime(date, QFile::FileModificationTime));
        QVERIFY(!savesUnasked());
        QCOMPARE(readBytes(shot()), boxAt(3));
    }

    void nothingIsAskedWhereNothingWouldBeLost()
    {
        writeBytes(shot(), boxAt(1));
        QVERIFY(savesUnasked());
        press(QKeySequence::Undo);
        QVERIFY(savesUnasked());
        QVERIFY(QFile::remove(shot()));
        press(QKeySequence::Redo);
        QVERIFY(savesUnasked());
        QCOMPARE(places().value("shot"), 2.0);
    }

    void savingOnTheWayOutAsksToo()
    {
        writeBytes(shot(), boxAt(3));
        answer("Save", [this] { answer("Cancel"); });
        QVERIFY(!window().close());
        QCOMPARE(readBytes(shot()), boxAt(3));
    }

    void savingAsTheSameFileAsksToo()
    {
        writeBytes(shot(), boxAt(3));
        onDialog([this](QWidget& dialog) {
            answer("Yes", [this] { answer("Keep Both"); });
            auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
            name->setText(shot());
            QTest::keyClick(name, Qt::Key_Return);
        });
        choose("file.saveAs");
        QCOMPARE(places(), (QMap<QString, double>{{"shot", 3}, {"shot 2", 2}}));
    }
};

KEYARC_TEST(SaveConflictTest)
#include "SaveConflictTest.moc"
