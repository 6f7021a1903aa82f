#include "core/io/gltf/Gltf.h"
#include "tests/core/io/Exporting.h"

using namespace keyarc;
using namespace keyarc::test;

class ExportShapesTest : public Exporting {
    Q_OBJECT

private slots:
    void anOutlineThatStraysIsMeasured_data()
    {
        QTest::addColumn<double>("corner");
        QTest::addColumn<bool>("strays");
        QTest::newRow("a corner that folds through it") << -3.0 << true;
        QTest::newRow("a corner that hardly moves") << 2.0001 << false;
    }

    void anOutlineThatStraysIsMeasured()
    {
        QFETCH(double, corner);
        QFETCH(bool, strays);
        Document source = sceneOf(shortClip(
            R"({"id": "o", "type": "outline", "closed": true, "stroke": {"width": 0.3},
 "points": [[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]]})",
            {keyed("o", "points[2].x", {{3, 2}, {4, corner}}), keyed("o", "points[2].y", {{3, 2}, {4, corner}})}));
        source.clips[0].edit().end = 4;
        const Document copy = exported(source);
        // The boxes of two surfaces cannot differ by more than the surfaces do.
        const double apart =
            (vertexBounds(poseOf(source, 3.5)).max() - vertexBounds(poseOf(copy, 0.5)).max()).lpNorm<Eigen::Infinity>();
        QCOMPARE(apart > 0.001, strays);
        QVERIFY(m_report.fidelity.vertex.amount >= apart - 1e-6);
        QCOMPARE(m_report.strays, strays);
    }

    void aSpinThroughLatticeCellsHoldsBetweenFrames()
    {
        Document source =
            sceneOf(shortClip(R"({"id": "a", "type": "cube", "position": [1, 0.3, 0], "lattices": ["l"]},
        {"id": "l", "type": "lattice", "size": [6, 6, 6], "resolution": [3, 3, 3], "basis": "linear"})",
                              {keyed("a", "rotation.z", {{6, 0}, {7, 170}}), keyed("l", "offsets[13].y", {{3, 0.2}})}));
        // The cube's corners alone cross the cells.
        source.editNode(idOf(source, "a")).mesh = builtInMesh(NodeType::Cube, 1);
        const Evaluator before(source, 0);
        const Evaluator after(exported(source), 0);
        for (int look = 0; look < 97; ++look) {
            const Box3 wanted = vertexBounds(before.evaluate(6 + look / 97.0));
            const Box3 got = vertexBounds(after.evaluate(3 + look / 97.0));
            COMPARE_NEAR(got.min(), wanted.min(), 1.8e-3);
            COMPARE_NEAR(got.max(), wanted.max(), 1.8e-3);
        }
    }

    void aLatticeIsBakedThroughTheSkin()
    {
        Document arm = readGltf(skinnedArm().file(), {}).document;
        Node lattice =
            sceneOf(
                R"("nodes": [{"id": "l", "type": "lattice", "size": [9, 9, 9], "offsets": [[0, 0, 0], [0, 0, 0], [0.2, 0.1, 0], [0, 0, 0], [0, 0, 0], [0, 0, 0], [0.2, 0.1, 0], [0, 0, 0]]}])")
                .node(1);
        const auto mesh = std::ranges::find_if(arm.nodes, [](const auto& node) { return node->skin != nullptr; });
        const QString name = (*mesh)->name;
        mesh->edit().lattices = {lattice.id = arm.nextId()};
        arm.nodes.emplace_back(lattice);
        const Document copy = exported(arm);
        QVERIFY(copy.findByName(name)->skin && !copy.findByName(name)->mesh->morphs.empty());
        for (const double frame : {0.0, 7.3, 15.6, 24.0}) {
            QVERIFY((verticesOf(copy, name, frame) - verticesOf(arm, name, frame)).colwise().norm().maxCoeff() < 1e-3);
        }
    }

    void onePointOfALatticeTakesOneTarget()
    {
        const Document source = sceneOf(shortClip(
            R"({"id": "a", "type": "sphere", "detail": "coarse", "lattices": ["l"]}, {"id": "l", "type": "lattice"})",
            {keyed("l", "offsets[3].x", {{3, 0}, {6, 1}, {11, 0.5}})}));
        const Document copy = exported(source, "out.glb", {.switches = {.splines = true}});
        QCOMPARE(copy.findByName("a")->mesh->morphs.size(), 1);
        VERIFY_CONTAINS(m_report.contents, "3 keys");
    }

    void aQuickPassThroughALatticeIsKept()
    {
        // At 120 units a frame, the card is inside the lattice around frame 5.06 alone, for a fortieth of a frame.
        const Document source = sceneOf(shortClip(
            R"({"id": "a", "type": "rectangle", "size": [0.1, 0.1, 1], "detail": "coarse", "lattices": ["l"]},
            {"id": "l", "type": "lattice", "falloff": 1, "offsets": [[0, 0.1, 0], [0, 0.1, 0], [0, 0.1, 0], [0, 0.1, 0], [0, 0.1, 0], [0, 0.1, 0], [0, 0.1, 0], [0, 0.1, 0]]})",
            {keyed("a", "position.x", {{5, -7.2}, {6, 112.8}}, R"(, "interpolation": "linear")")}));
        COMPARE_NEAR(vertexBounds(poseOf(exported(source), 2.06)).max().y(), 0.15, 1e-3);
    }

    void aShapeThatNeedsTooManyTargetsGetsAllThereAre()
    {
        // Each step takes one more of 270 vertices over the lattice's hard edge, where it is lifted by 40 · 0.01.
        constexpr int count = 270;
        Mesh strip{Points::Zero(3, count)};
        Pairs steps;
        for (int vertex = 0; vertex < count; ++vertex) {
            strip.positions.col(vertex) << -0.1F * float(vertex), 0, float(vertex % 2);
            strip.indices.push_back(vertex);
            steps.emplace_back(3 + vertex / 40.0, -19.95 + 0.1 * vertex);
        }
        strip.parts = {{.indexCount = count}};
        Document source = sceneOf(shortClip(
            R"({"id": "a", "type": "cube", "lattices": ["l"]},
            {"id": "l", "type": "lattice", "size": [40, 40, 40], "falloff": 0, "offsets": [)"
                + QByteArrayList(8, "[0, 0.01, 0]").join(',') + "]}",
            {keyed("a", "position.x", steps, R"(, "interpolation": "step")")}));
        source.editNode(idOf(source, "a")).mesh = std::make_shared<Mesh>(strip);
        const Document copy = exported(source);
        QCOMPARE(copy.findByName("a")->mesh->morphs.size(), 128);
        COMPARE_NEAR(verticesOf(copy, "a", 8).row(1).mean(), 0.4, 0.01);
        QVERIFY(!m_report.passes());
        QVERIFY(m_report.strays);
        VERIFY_CONTAINS(m_report.text(), "more ways than 128 morph targets");
    }
};

KEYARC_TEST(ExportShapesTest)
#include "ExportShapesTest.moc"
