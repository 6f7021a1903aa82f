#include "core/base/Numbers.h"

#include "core/base/Names.h"
#include "core/scene/FrameRate.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class NumbersTest : public QObject {
    Q_OBJECT

private slots:
    void arithmetic_data()
    {
        QTest::addColumn<QString>("text");
        QTest::addColumn<double>("expected");
        QTest::newRow("precedence") << "1 + 2*3" << 7.0;
        QTest::newRow("brackets") << "(1+2) / -4" << -0.75;
        QTest::newRow("decimal comma") << "1,5*2" << 3.0;
        QTest::newRow("power before minus") << "-2^2" << -4.0;
        QTest::newRow("exponent and degrees") << " .5e2° " << 50.0;
    }

    void arithmetic()
    {
        QFETCH(QString, text);
        QFETCH(double, expected);
        QCOMPARE(evaluateArithmetic(text), std::optional(expected));
    }

    void whatIsNotArithmeticIsRefused()
    {
        for (const QString text : {"", "two", "1/0", "(1", "1 2", "1,234.5", "1^", "3+"}) {
            QVERIFY2(!evaluateArithmetic(text), qPrintable(text));
        }
        QVERIFY(!evaluateArithmetic(QString(100000, '(')));
    }

    void numbersAreShownWithoutPadding()
    {
        QCOMPARE(formatNumber(100), "100");
        QCOMPARE(formatNumber(100, 0), "100");
        QCOMPARE(formatNumber(1.25), "1.25");
        QCOMPARE(formatNumber(-0.00001), "0");
    }

    void repeatedNamesNeverTakeAnotherName()
    {
        QCOMPARE(uniqueNames({"a", "a", "a 2", "b", "a"}), QStringList({"a", "a 3", "a 2", "b", "a 4"}));
        QCOMPARE(uniqueName("Cube 2", {"Cube", "Cube 2"}), "Cube 3");
        NamePool pool({"Cube", "Cube 3"});
        QCOMPARE((QStringList{pool.take("Cube"), pool.take("Cube 3"), pool.take("Cone"), pool.take("Cone")}),
                 (QStringList{"Cube 2", "Cube 4", "Cone", "Cone 2"}));
    }

    void videoRatesAreExact()
    {
        QCOMPARE(parseRate("29.97"), std::optional(30000.0 / 1001));
        QCOMPARE(parseRate("30000/1001"), std::optional(30000.0 / 1001));
        QCOMPARE(rateText(24000.0 / 1001), "24000/1001");
        QCOMPARE(rateOfFrameTime(0.0083333), 120.0);
        QCOMPARE(rateOfFrameTime(0.033367), 30000.0 / 1001);
        QVERIFY(!parseRate("0"));
    }

    void theRateOfFloatTimesIsFound_data()
    {
        QTest::addColumn<double>("fps");
        for (const double fps : {24.0, 25.0, 30.0, 60.0, 30000.0 / 1001, 90.0, 120.0}) {
            QTest::addRow("%g", fps) << fps;
        }
    }

    void theRateOfFloatTimesIsFound()
    {
        QFETCH(double, fps);
        std::vector<double> seconds(500);
        for (int frame = 0; frame < 500; ++frame) {
            seconds[frame] = static_cast<float>(frame / fps);
        }
        QCOMPARE(inferRate(seconds), fps);
        QVERIFY(frameOfTime(seconds[7], fps) == 7);
        COMPARE_NEAR(frameOfTime(7.2 / fps, fps), 7.2, 1e-9);
    }
};

KEYARC_TEST(NumbersTest)
#include "NumbersTest.moc"
