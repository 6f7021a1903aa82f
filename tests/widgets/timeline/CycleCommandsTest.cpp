#include "tests/support/WindowDriver.h"

using namespace keyarc;
using namespace keyarc::test;

class CycleCommandsTest : public WindowDriver {
    Q_OBJECT

    /// Hips that walk along Z and sink, over a leg that swings every 20 frames and drifts by 0.3° a frame.
    void openCapture()
    {
        QByteArray text = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Yposition Zposition Xrotation\n"
                          "End Site\n{\nOFFSET 0 -1 0\n}\n}\nMOTION\nFrames: 100\nFrame Time: 0.04\n";
        for (int row = 0; row < 100; ++row) {
            const double swing = 10 * std::sin(toRadians(18 * row)) + 0.3 * row;
            text += QString("%1 %2 %3\n").arg(1 - 0.001 * row).arg(0.05 * row).arg(swing).toLatin1();
        }
        QVERIFY(window().files().open(writeFile("walk.bvh", text)));
    }

    void setRange(const QString& start, const QString& end)
    {
        typeInto("Start", start);
        typeInto("End", end);
    }

    void makeCycle(const QString& command) { command == "cycle.rootMotion" ? useTool(command) : choose(command); }

    /// The most that the foot's velocity changes in a frame, over two rounds.
    [[nodiscard]] double sharpestChange() const
    {
        const auto footAt = [&](int frame) -> Vec3 { return worldOf(document(), "Hips end", frame).translation(); };
        double sharpest = 0;
        for (int frame = 20; frame <= 60; ++frame) {
            sharpest = std::max(sharpest, (footAt(frame - 1) - 2 * footAt(frame) + footAt(frame + 1)).norm());
        }
        return sharpest;
    }

private slots:
    void aCaptureDoesNotJumpAtTheSeam_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<bool>("rangeFirst");
        QTest::addColumn<double>("stride");
        QTest::newRow("travelling") << "cycle.rootMotion" << true << 1.0;
        QTest::newRow("in place") << "cycle.inPlace" << true << 0.0;
        QTest::newRow("travelling, and then cut") << "cycle.rootMotion" << false << 1.0;
        QTest::newRow("in place, and then cut") << "cycle.inPlace" << false << 0.0;
    }

    void aCaptureDoesNotJumpAtTheSeam()
    {
        QFETCH(QString, command);
        QFETCH(bool, rangeFirst);
        QFETCH(double, stride);
        openCapture();
        rangeFirst ? setRange("20", "40") : makeCycle(command);
        rangeFirst ? makeCycle(command) : setRange("20", "40");
        // The swing alone changes it by 10° · (2π / 20)², or 0.017. A jump of the 6° that it drifts would be 0.1.
        QVERIFY2(sharpestChange() < 0.02, qPrintable(QString::number(sharpestChange())));
        COMPARE_NEAR(worldOf(document(), "Hips", 47).translation() - worldOf(document(), "Hips", 27).translation(),
                     Vec3(0, 0, stride), 1e-9);
        // The first pose stays, with its 6° of drift, and the swing is whole on top of that.
        COMPARE_NEAR(evaluate(curveOf("Hips", Property::Rotation), 25).x(), 16, 1e-3);
    }

    void switchingTheCycleOffGivesTheCaptureBack()
    {
        openCapture();
        setRange("20", "40");
        const Document before = document();
        useTool("cycle.rootMotion");
        choose("cycle.off");
        QVERIFY(document() == before);
    }
};

KEYARC_TEST(CycleCommandsTest)
#include "CycleCommandsTest.moc"
