#include "core/curve/KeyList.h"

#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <numeric>
#include <ranges>

using namespace keyarc;
using namespace keyarc::test;

class KeyListTest : public QObject {
    Q_OBJECT

private slots:
    void changesMatchAPlainMap()
    {
        Random random;
        KeyList list;
        std::map<double, Key> model;
        for (int round = 0; round < 30; ++round) {
            std::vector<double> removed;
            std::vector<Key> added;
            const int from = random.below(3000);
            for (int frame = from; frame < from + 900; ++frame) {
                if (random.below(round % 3 + 1) == 0) {
                    removed.push_back(frame);
                    model.erase(frame);
                }
                if (round % 6 != 0 && random.below(2) == 0) {
                    added.push_back(model[frame] = {double(frame),
                                                    scalarValue(round),
                                                    {static_cast<Interpolation>(random.below(3))}});
                }
            }
            list = list.changed(removed, added);
            QVERIFY(std::ranges::equal(list.all(), model | std::views::values));
            QCOMPARE(list.countUpTo(from), std::distance(model.begin(), model.upper_bound(from)));
        }
    }

    void oneEditCopiesLittleOfADenseList()
    {
        std::vector<double> numbers(50'000);
        std::iota(numbers.begin(), numbers.end(), 0.0);
        const KeyShape linear{Interpolation::Linear};
        const auto times = KeyList::shareTimes(numbers);
        const KeyList dense(CurveKind::Scalar, times, numbers, {&linear, 1});
        const KeyList edited = dense.with({777, scalarValue(-1), linear});
        QCOMPARE(edited.value(777).x(), -1.0);
        QCOMPARE(dense.value(777).x(), 777.0);
        QVERIFY(edited.bytesNotIn(dense) < 5000);
        // A second list on the same times costs only its values.
        QVERIFY(KeyList(CurveKind::Scalar, times, numbers, {&linear, 1}).bytesNotIn(dense) < 9 * numbers.size());
    }
};

KEYARC_TEST(KeyListTest)
#include "KeyListTest.moc"
