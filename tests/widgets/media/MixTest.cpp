#include "widgets/media/Mix.h"

#include "tests/support/Checks.h"

using namespace keyarc;

namespace {

/// Two seconds whose level is 1,000 in the first and 10,000 in the second.
std::shared_ptr<const Samples> twoLevels()
{
    std::vector<qint16> levels(std::size_t{2} * sampleRate * soundChannels, 10'000);
    std::fill_n(levels.begin(), levels.size() / 2, 1000);
    return std::make_shared<Samples>(
        Samples{QByteArray(reinterpret_cast<const char*>(levels.data()), 2 * std::ssize(levels))});
}

} // namespace

class MixTest : public QObject {
    Q_OBJECT
    using Strips = std::vector<SoundStrip>;

private slots:
    void theLevelOnAFrame_data()
    {
        QTest::addColumn<Strips>("strips");
        QTest::addColumn<double>("frame");
        QTest::addColumn<int>("level");
        QTest::newRow("before it starts") << Strips{{.start = 5}} << 4.99 << 0;
        QTest::newRow("as it starts") << Strips{{.start = 5}} << 5.0 << 1000;
        QTest::newRow("before frame 0") << Strips{{.start = -15}} << -4.0 << 10'000;
        QTest::newRow("after its end") << Strips{{.start = 5}} << 25.0 << 0;
        QTest::newRow("trimmed in") << Strips{{.start = 5, .from = 1}} << 5.0 << 10'000;
        QTest::newRow("trimmed out") << Strips{{.from = 0.5, .to = 1.5}} << 10.0 << 0;
        QTest::newRow("trimmed past its end") << Strips{{.from = 3}} << 0.0 << 0;
        QTest::newRow("volume") << Strips{{.volume = 0.25}} << 1.0 << 250;
        QTest::newRow("fading in") << Strips{{.fadeIn = 0.8}} << 2.0 << 250;
        QTest::newRow("fading out to the trim") << Strips{{.to = 1.6, .fadeOut = 0.4}} << 15.0 << 2500;
        QTest::newRow("muted") << Strips{{.muted = true}} << 1.0 << 0;
        QTest::newRow("two add") << Strips{{}, {.start = 10}} << 12.0 << 11'000;
        QTest::newRow("too loud") << Strips{{.volume = 4}} << 12.0 << 32'767;
    }

    void theLevelOnAFrame()
    {
        QFETCH(Strips, strips);
        QFETCH(double, frame);
        QFETCH(int, level);
        Mix mix{10};
        std::ranges::for_each(strips, [&](const SoundStrip& strip) { mix.voices.push_back({strip, twoLevels()}); });
        const Samples heard{mix.samples(mix.sampleAt(frame) - 100, 200)};
        COMPARE_NEAR(heard.levels()[200], level, 1);
        COMPARE_NEAR(heard.levels()[201], level, 1);
    }
};

KEYARC_TEST(MixTest)
#include "MixTest.moc"
