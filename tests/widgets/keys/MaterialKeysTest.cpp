#include "tests/support/WindowDriver.h"
#include "widgets/keys/curves/ChannelTree.h"
#include "widgets/keys/dope/DopeView.h"

using namespace keyarc;
using namespace keyarc::test;

class MaterialKeysTest : public WindowDriver {
    Q_OBJECT

    const ChannelId m_glow{{firstMaterial, Property::EmissionStrength}};

    [[nodiscard]] std::vector<double> glowFrames() const { return framesOf(document(), m_glow); }

    [[nodiscard]] Vec2 onSheet(int row, double frame) const
    {
        const DopeRow found = find<DopeView>().rows().at(row);
        return {find<DopeView>().timeAxis().pixelOf(frame), found.top + found.height / 2.0};
    }

private slots:
    void init()
    {
        WindowDriver::init();
        openScene(R"("materials": [{"id": "Ember"}, {"id": "Ash"}],
        "nodes": [{"id": "coal", "type": "cube", "materials": ["Ember"]}, {"id": "spark", "type": "cube", "materials": ["Ember"]},
            {"id": "dust", "type": "cube", "materials": ["Ash"]}], "clips": [{"start": 0, "end": 30, "channels": [
            {"material": "Ember", "property": "emissionStrength", "keys": [
                {"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 10, "value": 4, "interpolation": "linear"}, {"frame": 20, "value": 2}]}]}])");
    }

    void theyAreListedWithEachNodeThatUsesTheMaterial_data()
    {
        QTest::addColumn<QStringList>("selected");
        QTest::addColumn<bool>("listed");
        QTest::newRow("a user") << QStringList{"spark"} << true;
        QTest::newRow("both users") << QStringList{"coal", "spark"} << true;
        QTest::newRow("nothing") << QStringList() << true;
        QTest::newRow("another") << QStringList{"dust"} << false;
    }

    void theyAreListedWithEachNodeThatUsesTheMaterial()
    {
        QFETCH(QStringList, selected);
        QFETCH(bool, listed);
        select(selected);
        const auto& tree = find<ChannelTree>();
        QCOMPARE(tree.topLevelItemCount(), int(listed));
        if (listed) {
            QCOMPARE(tree.topLevelItem(0)->text(0), "Ember");
            QCOMPARE(tree.topLevelItem(0)->childCount(), 1);
            QCOMPARE(tree.topLevelItem(0)->child(0)->text(0), "Emission strength");
        }
        enter(view());
        press(Qt::Key_Period);
        QCOMPARE(editor().frame(), listed ? 10.0 : 0.0);
        press(QKeySequence("Ctrl+Tab"));
        clickButton("dope.selectedOnly");
        QCOMPARE(find<DopeTree>().channels().size(), int(listed && !selected.isEmpty()));
    }

    void theDopeSheetSelectsAndMovesThem()
    {
        press(QKeySequence("Ctrl+Tab"));
        drag(find<DopeView>(), {onSheet(1, 10), onSheet(1, 13.2)});
        QCOMPARE(glowFrames(), std::vector({0.0, 13.0, 20.0}));
        QCOMPARE(editor().selection().nodes, std::vector{1});
        auto& tree = find<DopeTree>();
        clickItem(tree, tree.topLevelItem(1));
        QCOMPARE(editor().selection().nodes, std::vector({1, 2}));
        QCOMPARE(countOf(editor().selection().keys), 1);
        select({"dust"});
        QVERIFY(editor().selection().keys.isEmpty());
    }

    void theyAreScaledCopiedMutedAndDeleted()
    {
        select({"coal"});
        enter(curves());
        press(QKeySequence("Ctrl+A"));
        useTool("keys.scaleBy", {{"Percent", "50"}});
        QCOMPARE(glowFrames(), std::vector({0.0, 5.0, 10.0}));
        choose("keys.copy");
        select({"dust"});
        choose("keys.paste");
        QCOMPARE(framesOf(document(), {{firstMaterial + 1, Property::EmissionStrength}}), glowFrames());

        auto& tree = find<ChannelTree>();
        clickItem(tree, tree.topLevelItem(0), ChannelTree::MuteColumn);
        typeInto("Frame", "5");
        const auto strengthOf = [&](int index) {
            return editor().pose().materials[index].number(Property::EmissionStrength);
        };
        QCOMPARE(Vec2(strengthOf(0), strengthOf(1)), Vec2(4, 0));
        choose("keys.delete");
        QCOMPARE(editor().clip().channels.size(), 1);
    }

    void theyAreBakedAndReduced()
    {
        select({"coal"});
        useTool("curves.bake");
        QCOMPARE(glowFrames().size(), 31);
        useTool("curves.reduce");
        QVERIFY(glowFrames().size() < 10);
        typeInto("Frame", "15");
        COMPARE_NEAR(editor().pose().materials[0].number(Property::EmissionStrength), 3, 0.01);
    }

    void setKeyTakesThemAlong()
    {
        select({"coal", "spark"});
        typeInto("Frame", "4");
        choose("key.set");
        QCOMPARE(glowFrames(), std::vector({0.0, 4.0, 10.0, 20.0}));
        choose("key.remove");
        QCOMPARE(glowFrames(), std::vector({0.0, 10.0, 20.0}));
        choose("node.lock");
        choose("key.clear");
        QCOMPARE(glowFrames().size(), 3);
    }
};

KEYARC_TEST(MaterialKeysTest)
#include "MaterialKeysTest.moc"
