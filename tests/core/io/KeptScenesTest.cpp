#include "core/eval/surface/Surface.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/Checks.h"
#include "tests/support/Reopening.h"
#include "tests/support/Samples.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <ranges>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// These files, and the poses that they gave when they were saved, are never changed.
QFileInfoList keptScenes()
{
    return QDir(sourcePath("tests/data")).entryInfoList({"version*.keyarc"});
}

Eigen::VectorXd numbersOf(const QJsonValue& list)
{
    Eigen::VectorXd numbers(list.toArray().size());
    std::ranges::transform(list.toArray().toVariantList(), numbers.begin(),
                           [](const QVariant& number) { return number.toDouble(); });
    return numbers;
}

} // namespace

class KeptScenesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("path");
        for (const QFileInfo& file : keptScenes()) {
            QTest::newRow(qPrintable(file.baseName())) << file.filePath();
        }
    }

    void itOpensWholeAndPlaysAsItDid()
    {
        QFETCH_GLOBAL(QString, path);
        const Loaded loaded = loadFile(path);
        QCOMPARE(loaded.warnings, QStringList());
        const Document document = readScene(writeScene(loaded.document)).document;
        QCOMPARE(differenceBetween(loaded.document, document), QString());
        const QJsonArray poses =
            QJsonDocument::fromJson(readBytes(QString(path).replace(".keyarc", ".poses.json"))).array();
        QVERIFY(!poses.isEmpty());
        std::map<std::pair<int, double>, Pose> known;
        for (const auto& entry : poses) {
            const std::pair time(entry[u"clip"].toInt(), entry[u"frame"].toDouble());
            const Pose& pose = known.contains(time)
                ? known[time]
                : known[time] = Evaluator(document, time.first).evaluate(time.second);
            const NodePose& node = pose.of(idOf(document, entry[u"node"].toString()));
            COMPARE_NEAR(node.world.matrix().reshaped(), numbersOf(entry[u"world"]), 1e-5);
            if (const Eigen::VectorXd box = numbersOf(entry[u"box"]); box.size() > 0) {
                COMPARE_NEAR(vertexBounds(pose, node).min(), box.head<3>(), 1e-4);
                COMPARE_NEAR(vertexBounds(pose, node).max(), box.tail<3>(), 1e-4);
            }
        }
    }

    void savingKeepsEveryField()
    {
        QFETCH_GLOBAL(QString, path);
        QByteArray saved;
        writeScene(loadFile(path).document, [&](QByteArrayView bytes) { saved.append(bytes); }, QFileInfo(path).path());
        if (QFileInfo(path).fileName().startsWith("version" + QString::number(sceneVersion))) {
            QCOMPARE(saved, readBytes(path));
            return;
        }
        // Version 2 moved the fields of a mesh's parts into materials, and added to the ends of other lines.
        for (const QByteArray& line : readBytes(path).split('\n')) {
            if (!line.contains("\"version\"") && !line.contains("\"first\"") && line.size() > 2) {
                QVERIFY2(saved.contains(line.chopped(2)), line.left(200));
            }
        }
    }

    void anUnknownFieldIsNamedWhereverItStands()
    {
        QFETCH_GLOBAL(QString, path);
        QByteArray text = readBytes(path);
        int fields = 0;
        for (qsizetype at = 0; (at = text.indexOf('{', at) + 1) > 0;) {
            if (text[at] == '"') { // Any other bracket is within a text.
                text.insert(at, "\"extra" + QByteArray::number(fields++) + "x\": 1, ");
            }
        }
        const QString warnings = readScene(text).warnings.join('\n');
        for (int field = 0; field < fields; ++field) {
            const QByteArray name = "extra" + QByteArray::number(field) + 'x';
            QVERIFY2(warnings.contains(name), text.mid(text.indexOf(name) - 30, 90));
        }
    }

    void togetherTheyUseEveryPropertyAndTypeOfNode()
    {
        QSet<QString> unused;
        std::ranges::for_each(properties(), [&](const PropertyInfo& info) { unused << info.name; });
        std::ranges::for_each(nodeTypes(), [&](const NodeTypeInfo& info) { unused << QString("a ") + info.name; });
        for (const QFileInfo& file : keptScenes()) {
            const Document document = loadFile(file.filePath()).document;
            const auto note = [&](Owner owner, const PropertyValues& values, const PropertyValues& defaults) {
                for (const PropertyInfo& info : properties()) {
                    if (info.owner == owner
                        && !std::ranges::equal(values.numbers(info.id), defaults.numbers(info.id))) {
                        unused.remove(info.name);
                    }
                }
            };
            note(Owner::Scene, document.scene, PropertyValues(Owner::Scene));
            for (const Shared<Node>& node : document.nodes) {
                unused.remove(QString("a ") + infoOf(node->type).name);
                note(Owner::Node, node->values, PropertyValues(node->type));
            }
            for (const Shared<Material>& material : document.materials) {
                note(Owner::Material, material->values, PropertyValues(Owner::Material));
            }
            for (const ChannelId& id : document.clips.front()->channels | std::views::keys) {
                unused.remove(infoOf(id.address.property).name);
            }
        }
        QCOMPARE(unused.values(), QStringList());
    }
};

KEYARC_TEST(KeptScenesTest)
#include "KeptScenesTest.moc"
