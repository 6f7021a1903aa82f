#include "tests/support/WindowDriver.h"
#include "widgets/keys/dope/DopeView.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

enum Row : std::uint8_t { SummaryRow, NodeRow, PropertyRow };

const ChannelId opacity{{2, Property::Opacity}};

} // namespace

class DopeSheetTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] DopeView& sheet() const { return find<DopeView>(); }

    [[nodiscard]] Vec2 at(int row, double frame) const
    {
        const DopeRow found = sheet().rows().at(row);
        return {sheet().timeAxis().pixelOf(frame), found.top + found.height / 2.0};
    }

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(R"("nodes": [{"id": "n"}, {"id": "m"}], "clips": [{"start": 0, "end": 30, "channels": [
        {"node": "n", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 10, "value": 4}, {"frame": 20, "value": 4}]},
        {"node": "m", "property": "opacity", "keys": [{"frame": 10, "value": 0}, {"frame": 16, "value": 1}]}]}])");
        press(QKeySequence("Ctrl+Tab"));
    }

    void aHoldIsABarOnRowsWhereNothingMoves()
    {
        QCOMPARE(sheet().rows().size(), 5);
        const auto heldFrames = [&](int row) {
            const auto [from, to] = sheet().stripOf(sheet().rows().at(row)).holds().at(0);
            return Vec2(sheet().timeAxis().numberAt(from), sheet().timeAxis().numberAt(to));
        };
        COMPARE_NEAR(heldFrames(NodeRow), Vec2(10, 20), 0.1);
        COMPARE_NEAR(heldFrames(SummaryRow), Vec2(16, 20), 0.1);
    }

    void aSummaryKeyMovesEverythingUnderIt()
    {
        drag(sheet(), {at(SummaryRow, 10), at(SummaryRow, 13.2)});
        QCOMPARE(framesOf(document()), std::vector({0.0, 13.0, 20.0}));
        QCOMPARE(framesOf(document(), opacity), std::vector({13.0, 16.0}));
        QCOMPARE(editor().selection().nodes.size(), 2);
        QCOMPARE(undoSteps(), 1);
    }

    void keysAreDuplicatedInsertedAndCancelled()
    {
        drag(sheet(), {at(NodeRow, 0), at(NodeRow, 26)}, Qt::ControlModifier);
        doubleClick(sheet(), at(PropertyRow, 5));
        QCOMPARE(framesOf(document()), std::vector({0.0, 5.0, 10.0, 20.0, 26.0}));
        hold(sheet(), {at(NodeRow, 5), at(NodeRow, 10)});
        VERIFY_CONTAINS(hint(), "Replaces 1 key");
        press(Qt::Key_Escape);
        COMPARE_NEAR(xAt(document(), 5), 2, 1e-12);
        QCOMPARE(undoSteps(), 2);
    }

    void aBoxSelectsAndItsHandleScales()
    {
        drag(sheet(), {at(NodeRow, -0.7) - Vec2(0, 5), at(PropertyRow, 23)});
        QCOMPARE(countOf(editor().selection().keys), 3);
        choose("pivot.centre");
        const Vec2 right = sheet().boxHandle({1, 0}).value_or(Vec2::Zero());
        drag(sheet(), {right, right - Vec2(5 * sheet().timeAxis().scale, 0)});
        QCOMPARE(framesOf(document()), std::vector({5.0, 10.0, 15.0}));
        QCOMPARE(framesOf(document(), opacity), std::vector({10.0, 16.0}));
    }

    void columnsAreSelectedReversedAndSnapped()
    {
        click(sheet(), at(NodeRow, 10));
        press(Qt::Key_K);
        QCOMPARE(countOf(editor().selection().keys), 2);
        press(QKeySequence("Ctrl+A"));
        choose("keys.reverse");
        QCOMPARE(framesOf(document(), opacity), std::vector({4.0, 10.0}));
        typeInto("Key frame", "1,4");
        QCOMPARE(framesOf(document()).front(), 1.4);
        choose("keys.snap");
        QCOMPARE(framesOf(document()), std::vector({1.0, 11.0, 21.0}));
    }

    void keysAreCopiedToAnotherNodeAndClip()
    {
        drag(sheet(), {at(NodeRow, 5) - Vec2(0, 5), at(PropertyRow, 23)});
        press(QKeySequence::Copy);
        choose("clip.add");
        select({"m"});
        choose("keys.paste");
        QCOMPARE(curveOf("m", Property::Position).keys.frames(), std::vector({0.0, 10.0}));
    }
};

KEYARC_TEST(DopeSheetTest)
#include "DopeSheetTest.moc"
