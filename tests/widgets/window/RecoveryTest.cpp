#include "widgets/window/files/Recovery.h"

#include "core/io/scene/SceneFile.h"
#include "tests/support/WindowDriver.h"

#include <QDirIterator>
#include <QListWidget>
#include <QMessageBox>
#include <QProcess>
#include <QStandardPaths>

using namespace keyarc;
using namespace keyarc::test;

class RecoveryTest : public WindowDriver {
    Q_OBJECT

    static QString dataFolder() { return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation); }

    static int copiesWith(const QByteArray& text = {})
    {
        int count = 0;
        for (QDirIterator file(dataFolder(), {"unsaved.keyarc"}, QDir::Files, QDirIterator::Subdirectories);
             file.hasNext();) {
            count += readBytes(file.next()).contains(text) ? 1 : 0;
        }
        return count;
    }

    /// Starts this program again as another window, which moves a node of the file and then waits.
    static void startOther(QProcess& process, const QString& path, const QString& x)
    {
        process.start("env",
                      {"KEYARC_TEST_DATA=" + dataFolder(), "KEYARC_TEST_EDIT=" + path + ';' + x,
                       QCoreApplication::applicationFilePath(), "RecoveryTest", "anEditIsDraftedUntilItIsSaved"});
        QTRY_COMPARE_WITH_TIMEOUT(copiesWith(x.toLatin1()), 1, 60'000);
    }

    static void kill(QProcess& process)
    {
        process.kill();
        QVERIFY(process.waitForFinished());
    }

    void answerOffer(int recoveryCopies, const QString& button)
    {
        onDialog([=](QWidget& dialog) {
            const int offered = dialog.findChild<QListWidget*>()->count();
            QTest::mouseClick(dialog.findChild<QAbstractButton*>(button), Qt::LeftButton);
            QCOMPARE(offered, recoveryCopies);
        });
        window().commands().run("file.recover");
    }

    [[nodiscard]] QString sceneFile(const QString& name) const
    {
        return writeFile(name, R"({"nodes": [{"id": "box", "type": "cube"}]})");
    }

private slots:
    void anEditIsDraftedUntilItIsSaved()
    {
        const QStringList order = qEnvironmentVariable("KEYARC_TEST_EDIT").split(';', Qt::SkipEmptyParts);
        window().openFile(order.value(0, sceneFile("own.keyarc")));
        select({"box"});
        typeInto("Position X", order.value(1, "3.125"));
        QTest::qWait(order.isEmpty() ? 0 : 200'000);
        QTRY_COMPARE(copiesWith("3.125"), 1);
        typeInto("Position X", "4.125");
        QTRY_COMPARE_WITH_TIMEOUT(copiesWith("4.125"), 1, 20'000);
        press(QKeySequence::Save);
        QCOMPARE(copiesWith(), 0);
        press(QKeySequence::Undo);
        QTRY_COMPARE(copiesWith("3.125"), 1);
        onDialog([](QWidget& box) {
            QTest::mouseClick(dynamic_cast<QMessageBox&>(box).button(QMessageBox::Discard), Qt::LeftButton);
        });
        QVERIFY(window().close());
        QCOMPARE(copiesWith(), 0);
    }

    void theWorkOfEachKilledWindowComesBack()
    {
        std::array<QProcess, 3> others;
        startOther(others[0], sceneFile("first.keyarc"), "1.625");
        startOther(others[1], sceneFile("second.keyarc"), "2.625");
        startOther(others[2], sceneFile("alive.keyarc"), "3.625");
        kill(others[0]);
        kill(others[1]);
        answerOffer(2, "Later");
        QVERIFY(document().nodes.empty());
        answerOffer(2, "Recover");
        QMap<QString, double> places;
        for (QWidget* widget : QApplication::topLevelWidgets()) {
            if (auto* home = qobject_cast<MainWindow*>(widget)) {
                QVERIFY(home->isWindowModified() && !home->viewports().view(0).grab().isNull());
                places[home->windowTitle().section('.', 0, 0)] =
                    worldOf(home->editor().document(), "box").translation().x();
                QCOMPARE(copiesWith(QByteArray::number(places[home->windowTitle().section('.', 0, 0)])), 1);
                home->commands().run("file.save");
                QVERIFY(home == &window() || home->close());
            }
        }
        QCOMPARE(places, (QMap<QString, double>{{"first", 1.625}, {"second", 2.625}}));
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        QVERIFY(!refinedView().isNull());
        VERIFY_CONTAINS(readBytes(pathOf("first.keyarc")), "1.625");
        QCOMPARE(copiesWith(), 1);

        kill(others[2]);
        onDialog([this](QWidget& dialog) {
            onDialog([](QWidget& box) {
                QTest::mouseClick(dynamic_cast<QMessageBox&>(box).button(QMessageBox::Yes), Qt::LeftButton);
            });
            QTest::mouseClick(dialog.findChild<QAbstractButton*>("Discard…"), Qt::LeftButton);
        });
        QVERIFY(offerRecovery(window()));
        QCOMPARE(copiesWith(), 0);
        QVERIFY(!offerRecovery(window()));
    }

    void aDraftThatIsOlderThanItsFileIsSavedBesideIt()
    {
        QProcess other;
        startOther(other, sceneFile("shared.keyarc"), "5.625");
        kill(other);
        const QByteArray newer = R"({"nodes": [{"id": "a day of work"}]})";
        writeBytes(pathOf("shared.keyarc"), newer);
        answerOffer(1, "Recover");
        onDialog([](QWidget& box) { QTest::keyClick(&box, Qt::Key_Return); });
        choose("file.save");
        QCOMPARE(readBytes(pathOf("shared.keyarc")), newer);
        VERIFY_CONTAINS(readBytes(pathOf("shared 2.keyarc")), "5.625");
        QCOMPARE(copiesWith(), 0);
    }

    void savingOverAnUnknownFieldAsksFirst()
    {
        const QByteArray text = R"({"nodes": [{"id": "box", "glow": 3}]})";
        QStringList said;
        const auto dismiss = [&](QWidget& box) {
            said << dynamic_cast<QMessageBox&>(box).text();
            QTest::keyClick(&box, Qt::Key_Escape);
        };
        onDialog(dismiss);
        window().openFile(writeFile("later.keyarc", text));
        onDialog(dismiss);
        window().commands().run("file.save");
        QCOMPARE(said.filter("node \"box\", glow").size(), 2);
        QCOMPARE(readBytes(pathOf("later.keyarc")), text);
    }
};

KEYARC_TEST(RecoveryTest)
#include "RecoveryTest.moc"
