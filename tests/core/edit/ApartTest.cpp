#include "core/edit/nodes/Apart.h"

#include "core/edit/nodes/Nodes.h"
#include "core/edit/rig/IkEdits.h"
#include "core/edit/rig/Planting.h"
#include "core/eval/Evaluator.h"
#include "tests/support/Registry.h"
#include "tests/support/Reopening.h"
#include "tests/support/Samples.h"

#include <QTest>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Swinging legs, "hip0" to "foot0" and so on, in the first of two clips. `holder` may name their parent.
Document manyLegs(int count, const QByteArray& holder)
{
    QByteArrayList nodes{R"({"id": "set", "position": [0, 0.5, 0]})"};
    QByteArrayList channels;
    for (int leg = 0; leg < count; ++leg) {
        const QByteArray number = QByteArray::number(leg);
        nodes << QByteArray(R"({"id": "hipN", "type": "joint", HOLDER "position": [N, 1, 0]},
            {"id": "kneeN", "type": "joint", "parent": "hipN", "position": [0, -0.5, 0.1]},
            {"id": "footN", "type": "joint", "parent": "kneeN", "position": [0, -0.5, -0.1]})")
                     .replace("N", number)
                     .replace("HOLDER", holder);
        channels << steady("hip" + number, "rotation.x", 0.5 + 0.01 * leg);
    }
    return sceneOf(R"("nodes": [)" + nodes.join(',') + R"(], "clips": [{"start": 0, "end": 8, "channels": [)"
                   + channels.join(',') + R"(]}, {"name": "Other"}])");
}

std::vector<NodeId> feetOf(const Document& document)
{
    std::vector<NodeId> feet;
    for (const Shared<Node>& node : document.nodes) {
        node->name.startsWith("foot") && node->type == NodeType::Joint ? feet.push_back(node->id) : void();
    }
    return feet;
}

} // namespace

class ApartTest : public QObject {
    Q_OBJECT

private slots:
    void itGivesWhatEditsOfTheWholeGive_data()
    {
        QTest::addColumn<QByteArray>("holder");
        QTest::newRow("loose") << QByteArray();
        QTest::newRow("in one container") << QByteArray(R"("parent": "set",)");
    }

    void itGivesWhatEditsOfTheWholeGive()
    {
        QFETCH(QByteArray, holder);
        Document whole = manyLegs(40, holder);
        Document apart = whole;
        const std::vector<NodeId> feet = feetOf(whole);
        Progress unwatched;
        const auto both = [&](const std::function<void(Document&, NodeId)>& edit) {
            std::ranges::for_each(feet, [&](NodeId foot) { edit(whole, foot); });
            editApart(apart, feet, edit);
            return apart == whole;
        };
        QVERIFY(
            both([&](Document& part, NodeId foot) { (void)addIk(part, {0, 2}, foot, {.bakes = true}, unwatched); }));
        QCOMPARE(apart.nodes.size(), 1U + 40 * 5);
        QVERIFY(both([](Document& part, NodeId foot) { plantFoot(part, 0, {foot, 2, 5}); }));
        QCOMPARE(apart.clips.front()->plants.size(), 40U);
        QCOMPARE(lostOnReopening(apart), QString());
        QVERIFY(both([](Document& part, NodeId foot) {
            const std::vector<Limb> limbs = limbsOf(part, *part.clips.front());
            removeIk(part, 0, *std::ranges::find(limbs, foot, &Limb::tip));
        }));
        QCOMPARE(apart.nodes.size(), 1U + 40 * 3);
    }

    void aPartDoesNotGrowWithTheCrowd()
    {
        const auto largestPart = [](int legs) {
            Document document = manyLegs(legs, R"("parent": "set",)");
            std::size_t largest = 0;
            editApart(document, feetOf(document),
                      [&](const Document& part, NodeId) { largest = std::max(largest, part.nodes.size()); });
            return largest;
        };
        QCOMPARE(largestPart(400), largestPart(40));
    }

    void newNodesGetNamesThatAreFreeInTheWhole()
    {
        Document document = manyLegs(3, {});
        editApart(document, feetOf(document),
                  [](Document& part, NodeId foot) { addNode(part, NodeType::Empty, "set", foot); });
        for (int leg = 0; leg < 3; ++leg) {
            const Node& added = document.node(idOf(document, QString("set %1").arg(leg + 2)));
            QCOMPARE(added.fileId, added.name);
            QCOMPARE(added.parent, idOf(document, QString("foot%1").arg(leg)));
        }
    }

    void aControlThatAnotherHierarchyUsesIsKept()
    {
        Document document = manyLegs(3, {});
        Progress unwatched;
        const std::vector<NodeId> feet = feetOf(document);
        editApart(document, feet, [&](Document& part, NodeId foot) { (void)addIk(part, {}, foot, {}, unwatched); });
        document.editNode(idOf(document, "set")).values.setNumber(Property::AimTarget, idOf(document, "foot1 target"));
        const std::vector<Limb> limbs = limbsOf(document, *document.clips.front());
        editApart(document, feet,
                  [&](Document& part, NodeId foot) { removeIk(part, 0, *std::ranges::find(limbs, foot, &Limb::tip)); });
        QVERIFY(document.findByName("foot1 target") && !document.findByName("foot0 target")
                && !document.findByName("foot1 pole"));
    }
};

KEYARC_TEST(ApartTest)
#include "ApartTest.moc"
