#include "core/bake/DrivenNodes.h"
#include "core/deform/Deform.h"
#include "core/edit/nodes/Nodes.h"
#include "core/geometry/Primitives.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "tests/support/Checks.h"
#include "tests/support/Registry.h"
#include "tests/support/Samples.h"

#include <QTemporaryDir>
#include <ranges>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Chains of nodes that each follow the one before, a tenth of a unit on. The first of each moves a unit a frame.
Document followerChains(int chains, int length)
{
    QByteArrayList nodes;
    QByteArrayList channels;
    for (int chain = 0; chain < chains; ++chain) {
        const auto name = [chain](int link) { return QString("n%1.%2").arg(chain).arg(link); };
        nodes << QString(R"({"id": "%1"})").arg(name(0)).toUtf8();
        channels << steady(name(0).toUtf8(), "position.x", 1);
        for (int link = 1; link <= length; ++link) {
            nodes << QString(R"({"id": "%1", "copyPosition": {"target": "%2", "offset": [0.1, 0, 0]}})")
                         .arg(name(link), name(link - 1))
                         .toUtf8();
        }
    }
    return sceneOf(R"("nodes": [)" + nodes.join(',') + R"(], "clips": [{"start": 0, "end": 10, "channels": [)"
                   + channels.join(',') + "]}]");
}

/// A fine sphere with shape keys that each move a run of its vertices, of these lengths.
Mesh morphingSphere(std::initializer_list<Eigen::Index> lengths)
{
    Random random;
    Mesh mesh = primitives::sphere(32);
    for (const Eigen::Index length : lengths) {
        const Points none = Points::Zero(3, mesh.positions.cols());
        MorphTarget& morph = mesh.morphs.emplace_back(MorphTarget{QString::number(length), none, none});
        for (Eigen::Index step = 0, first = random.below(none.cols()); step < std::min(length, none.cols()); ++step) {
            morph.positions.col((first + step) % none.cols()) = random.vector(0.1).cast<float>();
            morph.normals.col((first + step) % none.cols()) = random.vector(0.1).cast<float>();
        }
    }
    return mesh;
}

} // namespace

class LargeBakeTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void aChainSharesItsPosesAndSeparateChainsDoNot()
    {
        const Document document = followerChains(3, 50);
        std::multiset<std::size_t> driven;
        std::multiset<int> all;
        for (const BakeBatch& batch : batchesOf(Take(document, 0, false), std::vector<bool>(document.nodes.size()))) {
            batch.driven ? void(driven.insert(batch.nodes.size())) : void();
            all.insert(batch.nodes.begin(), batch.nodes.end());
        }
        QCOMPARE(driven, (std::multiset<std::size_t>{50, 50, 50}));
        QVERIFY(std::ranges::equal(all, std::views::iota(0, 3 * 51)));
    }

    void aLongChainArrivesWhereItShould()
    {
        Progress unwatched;
        const QString path = m_folder.filePath("chain.glb");
        QVERIFY(exportFile(followerChains(1, 200), path, {}, unwatched).passes());
        COMPARE_NEAR(worldOf(loadFile(path).document, "n0.200", 7.5).translation().x(), 7.5 + 20, 1e-3);
    }

    void shapeKeysAddUpHoweverLittleTheyMove()
    {
        const auto mesh = std::make_shared<const Mesh>(morphingSphere({0, 1, 7, 100, 100'000}));
        const std::array weights{0.3, -1.0, 0.0, 2.0, 0.5};
        Vertices sum{mesh->positions, mesh->normals};
        for (std::size_t index = 0; index < weights.size(); ++index) {
            sum.positions += float(weights[index]) * mesh->morphs[index].positions;
            sum.normals += float(weights[index]) * mesh->morphs[index].normals;
        }
        const Vertices result = morphed(mesh, weights);
        QVERIFY((result.positions - sum.positions).isZero(1e-6F) && (result.normals - sum.normals).isZero(1e-6F));
    }

    void aLocalShapeKeyTakesLittleOfAFile()
    {
        const auto exported = [this](const Mesh& mesh) {
            Document document;
            Node& node = document.editNode(addNode(document, NodeType::Mesh, "Head"));
            node.mesh = std::make_shared<Mesh>(mesh);
            node.values.resize(Property::Weights, int(mesh.morphs.size()));
            Progress unwatched;
            (void)exportFile(document, m_folder.filePath("head.glb"), {}, unwatched);
            return QFileInfo(m_folder.filePath("head.glb")).size();
        };
        const qint64 plain = exported(morphingSphere({}));
        const Mesh mesh = morphingSphere({10, 20, 30});
        QVERIFY(exported(mesh) - plain < 12 * mesh.positions.cols()); // Less than one full array, in place of six.
        const auto copy = loadFile(m_folder.filePath("head.glb")).document.findByName("Head")->mesh;
        for (int index = 0; index < 3; ++index) {
            QVERIFY(copy->morphs[index].positions == mesh.morphs[index].positions
                    && copy->morphs[index].normals == mesh.morphs[index].normals);
        }
    }
};

KEYARC_TEST(LargeBakeTest)
#include "LargeBakeTest.moc"
