#include "core/curve/SampleFit.h"

#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class SampleFitTest : public QObject {
    Q_OBJECT

private slots:
    void aCubicNeedsTwoKnots()
    {
        std::vector<Value> samples(101);
        for (int at = 0; at <= 100; ++at) {
            samples[at] = scalarValue(std::pow(at / 50.0 - 1, 3));
        }
        const SampleFit fit =
            fitSamples(samples, {}, [&](int at, const Value& value) { return gap(value, samples[at]) / 1e-4; });
        QCOMPARE(fit.knots.size(), 2);
        COMPARE_NEAR(fit.knots[0].slope.x(), 3 / 50.0, 1e-5);
    }

    void everySampleIsWithinItsToleranceAndPinsStay()
    {
        Random random;
        for (int round = 0; round < 30; ++round) {
            std::vector<Value> samples{Value::Zero()};
            for (int count = 10 + random.below(200); count > 0; --count) {
                samples.emplace_back(samples.back() + vectorValue(random.vector(random.below(20) == 0 ? 5 : 0.1)));
            }
            const double tolerance = random.between(0.01, 0.5);
            const SampleKnot pin{5, samples[5], scalarValue(0.25), true};
            const SampleFit fit = fitSamples(
                samples, {&pin, 1}, [&](int at, const Value& value) { return gap(value, samples[at]) / tolerance; });
            for (std::size_t at = 0; at < samples.size(); ++at) {
                COMPARE_NEAR(fit.values[at], samples[at], tolerance);
            }
            QCOMPARE(std::ranges::find(fit.knots, 5, &SampleKnot::sample)->slope.x(), 0.25);
            COMPARE_NEAR(fit.values.back(), samples.back(), 0);
        }
    }
};

KEYARC_TEST(SampleFitTest)
#include "SampleFitTest.moc"
