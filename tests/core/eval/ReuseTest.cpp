#include "core/base/Parallel.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/eval/Evaluator.h"
#include "core/io/Files.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <QDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Empty if they are alike to the last bit.
QString firstDifference(const Pose& a, const Pose& b)
{
    const auto factsOf = [](const NodePose& at) {
        return std::tuple(at.world.matrix(), at.values, at.opacity, at.visible, at.hidden, !at.pathState, !at.rigging,
                          !at.sway, !at.shape);
    };
    for (std::size_t index = 0; index < a.nodes.size(); ++index) {
        if (factsOf(a.nodes[index]) != factsOf(b.nodes.at(index))) {
            return a.nodes[index].node->name;
        }
    }
    return a.scene == b.scene ? "" : "the scene";
}

/// Chains of five, each node keyed along X.
Document crowdOf(Random& random, int count)
{
    Document document;
    for (NodeId id = 1; id <= count; ++id) {
        document.nodes.emplace_back(
            Node{id, QString::number(id), QString::number(id), NodeType::Empty, id % 5 == 1 ? noNode : id - 1});
        document.clips.front().edit().channels[{{id}}] = {random.curve(CurveKind::Scalar, 6)};
    }
    return document;
}

void editAtRandom(Random& random, Document& document)
{
    Clip& clip = document.clips.front().edit();
    const std::vector<ChannelId> channels = channelsOf(clip, {});
    const ChannelId id = channels.empty() ? xChannel : channels[random.below(channels.size())];
    const NodeId node = document.nodes[random.below(document.nodes.size())]->id;
    const Property property = std::array{Property::Position, Property::Opacity, Property::Squash}[random.below(3)];
    switch (random.below(channels.empty() ? 3 : 9)) {
    case 0: document.editNode(node).values.setNumber(property, random.between(0.5, 1)); break;
    case 1: clip.channels[{{node, property}}] = {curveOf({{1, 1}, {30, random.between(0.5, 1)}})}; break;
    case 2: clip.fixed[{node, property}] = scalarValue(random.between(0.5, 1)); break;
    case 3: clip.channels.erase(id); break;
    case 4: clip.channels.at(id).mutedAt = random.between(0, 20); break;
    case 5:
        clip.end += 1;
        std::ranges::for_each(clip.layers, [](Layer& layer) { layer.muted = !layer.muted; });
        break;
    case 6: document.nodes.emplace_back(Node{document.nextId(), "new", "new", NodeType::Empty, node}); break;
    default:
        KeySelection keys{{id, {clip.channels.at(id).curve.keys.firstFrame()}}};
        keys = existing(clip, keys);
        retimeKeys(document, 0, keys, {.shift = random.between(-2, 2)});
    }
}

} // namespace

class ReuseTest : public QObject {
    Q_OBJECT

private slots:
    void aPlanAndAPoseThatAreCarriedThroughEditsEqualFreshOnes_data()
    {
        QTest::addColumn<Document>("document");
        for (const QString& folder : {sourcePath("resources/examples"), sourcePath("tests/data")}) {
            for (const QFileInfo& file : QDir(folder).entryInfoList({"*.keyarc"})) {
                QTest::newRow(qPrintable(file.fileName())) << loadFile(file.filePath()).document;
            }
        }
        Random random;
        QTest::newRow("crowd") << crowdOf(random, 80);
    }

    void aPlanAndAPoseThatAreCarriedThroughEditsEqualFreshOnes()
    {
        QFETCH(Document, document);
        Random random;
        Evaluator evaluator(document, 0);
        Pose pose;
        for (int round = 0; round < 40; ++round) {
            editAtRandom(random, document);
            evaluator = Evaluator(document, 0, evaluator);
            const Evaluator fresh(document, 0);
            for (int visit = 0; visit < 3; ++visit) {
                const double frame = random.between(-5, 40);
                const double time = frame + random.below(2) * 0.3;
                const AddressValues changes{{{document.nodes.front()->id, Property::Scale}, scalarValue(2)}};
                const AddressValues* chosen = random.below(4) == 0 ? &changes : nullptr;
                evaluator.evaluateInto(pose, frame, time, chosen);
                QCOMPARE(firstDifference(pose, fresh.evaluateWithin(frame, time, chosen)), "");
            }
        }
    }

    void theQuickWayToPlaceNodesAgreesWithTheGeneralOne_data()
    {
        aPlanAndAPoseThatAreCarriedThroughEditsEqualFreshOnes_data();
    }

    void theQuickWayToPlaceNodesAgreesWithTheGeneralOne()
    {
        QFETCH(Document, document);
        const Evaluator evaluator(document, 0);
        const Address idle{0, Property::GhostsBefore};
        const AddressValues noChange{{idle, document.stored(idle)}};
        for (const double frame : {1.0, 7.5, 30.0}) {
            QCOMPARE(firstDifference(evaluator.evaluate(frame), evaluator.evaluate(frame, &noChange)), "");
        }
    }

    void anEditCompilesOnlyWhatItTouches()
    {
        Random random;
        Document document = crowdOf(random, 200);
        const Evaluator first(document, 0);
        QCOMPARE(first.compiledPages(), 7);

        document.clips.front().edit().channels.at({{77}}).offset = 3;
        const Evaluator keyed(document, 0, first);
        QCOMPARE(keyed.compiledPages(), 1);
        QVERIFY(keyed.evaluate(0).layout == first.evaluate(0).layout);

        document.editNode(5).values.setVector(Property::Scale, {2, 2, 2});
        QCOMPARE(Evaluator(document, 0, keyed).compiledPages(), 0);
    }

    void aLayerWithNoKeysBelowItDoesNotPileUp()
    {
        const Evaluator evaluator(
            sceneOf(
                R"("nodes": [{"id": "n", "position": [5, 0, 0]}], "clips": [{"layers": [{"name": "l"}], "channels": [
            {"node": "n", "layer": "l", "property": "position.x", "keys": [{"frame": 0, "value": 1}]}]}])"),
            0);
        Pose pose;
        evaluator.evaluateInto(pose, 0, 0);
        evaluator.evaluateInto(pose, 1, 1);
        QCOMPARE(pose.of(1).origin().x(), 6.0);
    }

    void manyThreadsGiveThePosesThatOneDoes()
    {
        Random random;
        const Evaluator evaluator(crowdOf(random, 500), 0);
        std::vector<double> frames(60);
        std::ranges::generate(frames, [&] { return random.between(-20, 60); });
        std::vector<Pose> poses(frames.size());
        limitThreads(4);
        evaluator.evaluateEach(frames, [&](std::size_t index, const Pose& pose) { poses[index] = pose; });
        for (std::size_t index = 0; index < frames.size(); ++index) {
            QCOMPARE(firstDifference(poses[index], evaluator.evaluate(frames[index])), "");
        }
    }
};

KEYARC_TEST(ReuseTest)
#include "ReuseTest.moc"
