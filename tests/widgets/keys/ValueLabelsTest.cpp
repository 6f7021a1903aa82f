#include "tests/support/WindowDriver.h"

using namespace keyarc;
using namespace keyarc::test;

/// The numbers on the curve editor's right edge.
class ValueLabelsTest : public WindowDriver {
    Q_OBJECT

    /// A position, which takes the left edge, and an angle that rises to `peak` and ends on `last`.
    void openTurn(double peak, double last, const QString& after = "constant")
    {
        openScene(QString(R"("nodes": [{"id": "n"}], "clips": [{"start": 0, "end": 30, "channels": [
            {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 30, "value": 6}]},
            {"node": "n", "property": "rotation.z", "after": "%3", "keys": [{"frame": 0, "value": 0},
                {"frame": 10, "value": %1}, {"frame": 30, "value": %2}]}]}])")
                      .arg(peak)
                      .arg(last)
                      .arg(after)
                      .toUtf8());
        select({"n"});
    }

    /// As wide as this number, with room for a minus sign before it.
    [[nodiscard]] QImage rightEdge(const QString& widest) const
    {
        settle();
        const int wide = curves().fontMetrics().horizontalAdvance(widest) + 10;
        return curves().grab(curves().rect().adjusted(curves().width() - wide, TimeView::rulerHeight, 0, 0)).toImage();
    }

private slots:
    void noLineCrossesTheNumbers_data()
    {
        QTest::addColumn<QString>("after");
        QTest::addColumn<bool>("velocity");
        QTest::addColumn<double>("pan");
        QTest::newRow("held") << "constant" << false << 0.0;
        QTest::newRow("oscillating") << "oscillate" << false << 0.0;
        QTest::newRow("with its velocity") << "oscillate" << true << 0.0;
        QTest::newRow("between keys") << "constant" << false << 120.0;
    }

    void noLineCrossesTheNumbers()
    {
        QFETCH(QString, after);
        QFETCH(bool, velocity);
        QFETCH(double, pan);
        velocity ? window().commands().run("curves.velocity") : void();
        // Both curves have the same scale, and lie at different heights under the numbers.
        const auto numbersOver = [&](double last) {
            openTurn(60, last, after);
            pan > 0 ? drag(curves(), {{100, 100}, {100 + pan, 100}}, Qt::AltModifier) : void();
            return rightEdge("50°");
        };
        const QImage first = numbersOver(50);
        const QImage second = numbersOver(20);
        velocity ? window().commands().run("curves.velocity") : void();
        QCOMPARE(first, second);
    }

    void theLastKeysAreFramedClearOfLongNumbers()
    {
        openTurn(600'000, 500'000);
        const QImage first = rightEdge("500000°");
        openTurn(600'000, 200'000);
        QCOMPARE(rightEdge("500000°"), first);
    }
};

KEYARC_TEST(ValueLabelsTest)
#include "ValueLabelsTest.moc"
