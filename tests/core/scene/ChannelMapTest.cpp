#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class ChannelMapTest : public QObject {
    Q_OBJECT

private slots:
    void behavesAsAPlainMapAndLeavesItsCopiesAlone()
    {
        Random random;
        ChannelMap map;
        std::map<ChannelId, Channel> plain;
        const auto anyId = [&] { return ChannelId{{7 * random.below(30), Property::Position, random.below(2)}}; };
        for (int round = 0; round < 600; ++round) {
            const ChannelMap copy = map;
            const auto plainCopy = plain;
            const ChannelId id = anyId();
            const Channel channel{curveOf({{0, round}})};
            switch (random.below(6)) {
            case 0: map[id] = plain[id] = channel; break;
            case 1:
                map.erase(id);
                plain.erase(id);
                break;
            case 2: {
                const auto isNear = [&](const ChannelId& other) {
                    return std::abs(other.address.owner - id.address.owner) < 20;
                };
                map.eraseIf(isNear);
                std::erase_if(plain, [&](const auto& entry) { return isNear(entry.first); });
                break;
            }
            default: QCOMPARE(map.add(id, channel), plain.try_emplace(id, channel).second);
            }
            QVERIFY(std::ranges::equal(map, plain));
            QVERIFY(std::ranges::equal(copy, plainCopy));
            QCOMPARE(map.size(), plain.size());
            QCOMPARE(map == copy, plain == plainCopy);
            const auto [first, last] = std::minmax({anyId(), anyId()});
            QCOMPARE(map.contains(first), plain.contains(first));
            QVERIFY(std::ranges::equal(map.between(first, last),
                                       std::ranges::subrange(plain.lower_bound(first), plain.lower_bound(last))));
        }
    }
};

KEYARC_TEST(ChannelMapTest)
#include "ChannelMapTest.moc"
