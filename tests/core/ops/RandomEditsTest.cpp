#include "core/eval/surface/Surface.h"
#include "core/io/Files.h"
#include "core/ops/Addresses.h"
#include "core/ops/Operation.h"
#include "tests/support/ArtFiles.h"
#include "tests/support/Checks.h"
#include "tests/support/Reopening.h"
#include "tests/support/Samples.h"

#include <QTemporaryDir>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// These multiply vertices.
const QStringList rarelyRun{"shape.subdivide", "shape.from"};

bool isLarge(const Shared<Node>& node)
{
    return node->values.pointCount() > 30;
}

} // namespace

class RandomEditsTest : public QObject {
    Q_OBJECT

    /// Among the first `most` nodes.
    void chooseSomething(std::size_t most)
    {
        const Document& document = m_editor.document();
        m_editor.setFrame(m_random.below(40) - 4);
        m_editor.setAutoKey(m_random.below(2) == 0);
        std::set<NodeId> nodes;
        for (int count = 1 + m_random.below(3); count > 0 && !document.nodes.empty(); --count) {
            nodes.insert(document.nodes[m_random.below(std::min(document.nodes.size(), most))]->id);
        }
        m_editor.select(std::vector(nodes.begin(), nodes.end()));
        const bool shaping = m_editor.selection().shape >= 0;
        if (const Node* active = document.find(m_editor.selection().active());
            active && (shaping || active->values.pointCount() > 0)) {
            m_editor.selectPoints(
                std::array{m_random.below(shaping ? active->mesh->positions.cols() : active->values.pointCount())});
        }
        const double first = m_random.between(-10, 25);
        m_editor.selectKeys(
            keysBetween(m_editor.clip(), m_editor.selectedChannels(), first, first + m_random.between(0, 40)));
    }

    QString anyNodeName()
    {
        const auto& nodes = m_editor.document().nodes;
        return nodes.empty() ? "Nobody" : nodes[m_random.below(nodes.size())]->name;
    }

    /// Null leaves it at its default. Counts stay small, so that the scene does.
    QVariant anyValue(const Parameter& parameter)
    {
        const auto number = [&] {
            return std::clamp(m_random.below(12) / 2.0 - 1, parameter.format.minimum, parameter.format.maximum);
        };
        const bool varies = m_random.below(2) == 0;
        switch (parameter.type) {
        case ParameterType::Number: return varies && parameter.name != "fps" ? number() : QVariant();
        case ParameterType::Integer: return varies ? std::ceil(number()) : QVariant();
        case ParameterType::Flag: return varies ? QVariant(m_random.below(2) == 0) : QVariant();
        case ParameterType::Choice:
            return varies && !parameter.choices.isEmpty() ? parameter.choices[m_random.below(parameter.choices.size())]
                                                          : QVariant();
        case ParameterType::Vector: return varies ? numberList(Vec3(number(), number(), number())) : QVariant();
        case ParameterType::Numbers: return numberList(Vec3(1, 2.5, 5 + number()));
        case ParameterType::Node: return varies ? anyNodeName() : QVariant();
        case ParameterType::PropertyValue:
            return varies ? QVariant(number()) : numberList(Vec3(number(), number(), number()));
        case ParameterType::File: return m_folder.filePath("other.keyarc");
        case ParameterType::Names: return {};
        case ParameterType::Text: break;
        }
        if (parameter.name == "property") {
            return anyNodeName() + ':'
                + (varies ? "position.x" : properties()[m_random.below(properties().size())].name);
        }
        if (parameter.name == "material" && !m_editor.document().materials.empty()) {
            return materialName(m_editor.document(), m_editor.document().materials.back()->id);
        }
        return parameter.name == "patch"
            ? QString(R"([{"op": "add", "path": "/ambient", "value": 0.%1}])").arg(m_random.below(99))
            : QString("Name %1").arg(m_random.below(2));
    }

    /// An operation refuses with an Error or makes at most one undo step, and leaves a finite scene that saves whole.
    void run(const Operation& operation)
    {
        Arguments arguments;
        std::ranges::for_each(operation.parameters,
                              [&](const Parameter& parameter) { arguments[parameter.name] = anyValue(parameter); });
        Progress unwatched;
        const bool refused = !errorOf([&] { return m_editor.apply(operation.id, arguments, unwatched); }).isEmpty();
        if (!refused) {
            m_succeeded << operation.id;
        }
        if (m_editor.document() != m_versions.back()) {
            QVERIFY(!refused);
            m_versions.push_back(m_editor.document());
            if (m_versions.size() % 20 == 0) {
                QCOMPARE(lostOnReopening(m_editor.document()), QString());
                QVERIFY(!vertexBounds(m_editor.pose()).min().hasNaN());
            }
            QVERIFY(std::ranges::all_of(m_editor.pose().nodes,
                                        [](const NodePose& node) { return node.world.matrix().allFinite(); }));
        }
        QCOMPARE(m_editor.history().index() + 1, std::ssize(m_versions));
    }

    /// Deletes the later nodes and the large grids, which would otherwise pile up and slow every edit.
    void thinOut(std::size_t kept)
    {
        run(operationCalled("node.unlockAll"));
        run(operationCalled("node.showAll"));
        std::vector<NodeId> later;
        for (std::size_t index = 0; const Shared<Node>& node : m_editor.document().nodes) {
            if (index++ >= kept || isLarge(node)) {
                later.push_back(node->id);
            }
        }
        m_editor.select(later);
        m_editor.selectPoints({});
        run(operationCalled("node.delete"));
    }

    QTemporaryDir m_folder;
    Random m_random;
    SceneEditor m_editor;
    std::vector<Document> m_versions;
    QSet<QString> m_succeeded;

private slots:
    void anyOrderOfOperationsIsUndoneAndRedoneExactly_data()
    {
        QTest::addColumn<QByteArray>("scene");
        QTest::addColumn<QString>("favoured"); // A pattern for the ids that are drawn half of the time.
        QTest::addColumn<int>("rounds");
        QTest::newRow("a rig") << biped(R"({"id": "Skin", "type": "rectangle"})", R"({"start": 0, "end": 24})")
                               << "^(ik|plant|rig|rest|skin|limits|constrain|pose|cycle|transform)[.]|key.character"
                               << 900;
        QTest::newRow("a walking humanoid")
            << biped({},
                     R"({"start": 0, "end": 24, "channels": [)" + steady("Hips", "position.z", 0.001) + ','
                         + steady("Elbow L", "rotation.y", -2) + "]}")
            << "^(motion|plant|layer)[.]|^humanoid.(rig|recognise|showBones)" << 200;
        QTest::newRow("deformers") << QByteArray(
            R"("nodes": [{"id": "a", "type": "cone", "detail": "coarse"}, {"id": "b", "type": "rectangle", "parent": "a", "detail": "coarse"},
        {"id": "o", "type": "outline", "points": [[0, 0, 0], [2, 1, 0], [0, 3, 0]]}, {"id": "p", "type": "patch", "detail": "coarse"}], "clips": [{"start": 0, "end": 24}])")
                                   << "^(grid|lattice|template|shape|path|transform)[.]" << 500;
        QTest::newRow("flat art") << QByteArray(
            R"("space": "2d", "images": [{"name": "dot", "data": ")"
            + pngOf(PaintedLayer{"", {2, 2, 9, 7}}.raster({0, 0, 14, 12})).toBase64()
            + R"("}], "nodes": [{"id": "g", "type": "group"}, {"id": "a", "type": "star", "parent": "g", "detail": "coarse", "stroke": {"width": 0.1}},
            {"id": "s", "type": "slot", "drawing": "b"}, {"id": "b", "type": "image", "image": 0, "parent": "s", "detail": "coarse"},
            {"id": "c", "type": "polygon", "parent": "s", "detail": "coarse"}, {"id": "j", "type": "joint"}], "clips": [{"start": 0, "end": 24, "channels": [)"
            + steady("a", "position.x", 0.1) + ',' + steady("c", "rotation.z", 3) + "]}]")
                                  << "^(matte|slot|stack|gradient|mesh|ease)[.]|^(add.(group|slot|star)|node.(ungroup|"
                                     "onTwos)|clip.onTwos|keys.stagger|rig.attach|shape.(toOutline|combine))"
                                  << 1200;
        QTest::newRow("materials") << QByteArray(
            R"("materials": [{"id": "m", "parameterNames": ["KHR_materials_ior/ior"], "parameters": [1.5]}, {"id": "spare"}],
        "nodes": [{"id": "a", "type": "cube", "materials": ["m"]}, {"id": "b", "type": "cone", "materials": ["m"]}, {"id": "c", "type": "cube"}],
        "clips": [{"start": 0, "end": 24, "channels": [
        {"material": "m", "property": "baseColor.g", "keys": [{"frame": 0, "value": 0}, {"frame": 9, "value": 1}, {"frame": 24, "value": 0.5}]},
        {"material": "m", "property": "parameters[0]", "keys": [{"frame": 2, "value": 1}, {"frame": 20, "value": 2}]}]}])")
                                   << "^(material|key|keys|layer|set|marker)[.]" << 700;
        QTest::newRow("references, sounds and drawings") << QByteArray(
            R"("sounds": [{"data": "AAAA"}], "nodes": [{"id": "r", "type": "reference", "link": "/none.mp4"}, {"id": "cam", "type": "camera"},
        {"id": "a", "type": "cube"}], "clips": [{"start": 0, "end": 24, "sound": 0, "strokes": [{"frame": 0, "points": [0, 0, 0]}], "channels": [
        {"node": "r", "property": "reference.frame", "keys": [{"frame": 0, "value": 1}, {"frame": 24, "value": 30}]}]}])")
                                                         << "^(reference|sound|drawing|camera|guides|time)[.]" << 900;
        QTest::newRow("curves and routes") << QByteArray(
            R"("nodes": [{"id": "a", "type": "cube"}, {"id": "b", "parent": "a", "type": "joint", "rotationMode": "quaternion"},
        {"id": "c", "rotationMode": "axis-angle"}, {"id": "p", "type": "path", "points": [[0, 0, 0], [2, 1, 0], [3, 0, 2], [5, 2, 2]]}], "clips": [{"start": 0, "end": 24, "channels": [
        {"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": 0}, {"frame": 9, "value": 3}, {"frame": 24, "value": 1}]},
        {"node": "b", "property": "orientation", "keys": [{"frame": 2, "value": [0, 0, 0, 1]}, {"frame": 20, "value": [1, 2, 0, 1]}]}]}])")
                                           << "^(curves|route|time|property|unkeyed|camera|cut)[.]|^key.set|^add.camera"
                                           << 1400;
    }

    void anyOrderOfOperationsIsUndoneAndRedoneExactly()
    {
        QFETCH(QByteArray, scene);
        QFETCH(QString, favoured);
        QFETCH(int, rounds);
        saveFile(sceneOf(R"("nodes": [{"id": "a"}], "clips": [{"channels": [)" + steady("a", "position.x", 1) + "]}]"),
                 m_folder.filePath("other.keyarc"));
        m_editor.open(sceneOf(scene));
        m_versions = {m_editor.document()};
        const std::size_t own = m_editor.document().nodes.size();
        std::vector<const Operation*> often;
        for (const QRegularExpression pattern(favoured); const Operation& operation : operations()) {
            if (operation.id.contains(pattern) && !rarelyRun.contains(operation.id)) {
                often.push_back(&operation);
            }
        }

        std::vector<const Operation*> order;
        std::ranges::for_each(operations(), [&](const Operation& operation) {
            order.insert(order.begin() + m_random.below(order.size() + 1), &operation);
        });

        // Odd rounds go through the whole table in turn, so that no operation is missed.
        for (int round = 0; round < rounds; ++round) {
            if (m_editor.document().nodes.size() > own + 25
                || std::ranges::any_of(m_editor.document().nodes, isLarge)) {
                thinOut(own + 8);
            }
            round % 3 == 0 ? chooseSomething(own + 8) : void();
            const Operation& operation =
                round % 2 == 0 ? *often[m_random.below(often.size())] : *order[round / 2 % order.size()];
            run(round % 30 == 0 ? operationCalled(round % 60 == 0 ? "node.showAll" : "node.unlockAll") : operation);
            QVERIFY2(!QTest::currentTestFailed(), qPrintable(operation.id));
        }

        const int steps = m_editor.history().index();
        QVERIFY2(steps > rounds / 6, qPrintable(QString::number(steps)));
        for (int step = steps - 1; step >= 0; --step) {
            m_editor.history().undo();
            QVERIFY(m_editor.document() == m_versions[step]);
        }
        for (int step = 1; step <= steps; ++step) {
            m_editor.history().redo();
            QVERIFY(m_editor.document() == m_versions[step]);
        }
    }

    /// The others need a selection that chance seldom makes.
    void mostOperationsHaveSucceeded()
    {
        QVERIFY2(m_succeeded.size() > 0.8 * double(operations().size()),
                 qPrintable(QString::number(m_succeeded.size())));
    }
};

KEYARC_TEST(RandomEditsTest)
#include "RandomEditsTest.moc"
