#include "core/eval/surface/PosedGrid.h"
#include "tests/support/Checks.h"
#include "tests/support/Samples.h"

#include <future>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// A springy lattice on a cart that moves at a tenth of a unit a frame, and stops dead on frame 10.
Document cart(const QByteArray& spring, const QByteArray& clip = {})
{
    return sceneOf(
        R"("nodes": [{"id": "cart"}, {"id": "l", "type": "lattice", "parent": "cart", "anchor": "-y", "spring": {"amount": 1, "limit": 1e6, )"
        + spring + R"(}}], "clips": [{"start": 0, "end": 20, )" + clip
        + R"("channels": [{"node": "cart", "property": "position.x", "keys": [
        {"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 10, "value": 1}]}]}])");
}

Eigen::Matrix3Xd swayAt(const Evaluator& evaluator, double frame)
{
    return *evaluator.evaluate(frame).of(2).sway;
}

double volumeOf(const Document& scene, const QString& name, double frame = 0)
{
    const Eigen::Matrix3Xd points = verticesOf(scene, name, frame);
    const auto& indices = scene.findByName(name)->geometry()->indices;
    double volume = 0;
    for (std::size_t at = 0; at < indices.size(); at += 3) {
        volume += points.col(indices[at]).dot(points.col(indices[at + 1]).cross(points.col(indices[at + 2]))) / 6;
    }
    return volume;
}

} // namespace

class SecondaryTest : public QObject {
    Q_OBJECT

private slots:
    void aSpringFollowsThroughAsOneOnPaperDoes_data()
    {
        QTest::addColumn<double>("damping");
        QTest::newRow("ringing") << 0.1;
        QTest::newRow("critical") << 1.0;
    }

    void aSpringFollowsThroughAsOneOnPaperDoes()
    {
        QFETCH(double, damping);
        const Evaluator evaluator(cart(R"("frequency": 2, "damping": )" + QByteArray::number(damping)), 0);
        COMPARE_NEAR(swayAt(evaluator, 9.6).norm(), 0, 1e-12);
        // Euler's method on x'' = -ω²x - 2ζωx', from the speed that the cart had.
        const double omega = 2 * std::numbers::pi * 2 / 24;
        Vec2 state(0, 0.1);
        for (int step = 1; step <= 200'000; ++step) {
            state += 1e-4 * Vec2(state.y(), -omega * omega * state.x() - 2 * damping * omega * state.y());
            if (step % 33'333 == 0) {
                const Eigen::Matrix3Xd sway = swayAt(evaluator, 10 + 1e-4 * step);
                COMPARE_NEAR(sway.col(7), Vec3(state.x(), 0, 0), 1e-4);
                COMPARE_NEAR(sway.col(0), Vec3::Zero(), 0);
            }
        }
    }

    void aSpringIsTheSameHoweverTheTimeIsReached()
    {
        Random random;
        Document scene = cart(R"("frequency": 6, "damping": 0.3)");
        Curve curve = random.curve(CurveKind::Scalar, 12);
        curve.after = Extrapolation::Oscillate;
        scene.clips[0].edit().channels[{{1, Property::Rotation, 2}}] = {curve};
        std::vector<double> frames{-3, 1e7};
        std::generate_n(std::back_inserter(frames), 60, [&] { return random.between(0, 500); });
        std::ranges::sort(frames);
        std::map<double, Eigen::Matrix3Xd> played;
        const Evaluator forward(scene, 0);
        std::ranges::for_each(frames, [&](double frame) { played[frame] = swayAt(forward, frame); });
        QVERIFY(std::ranges::any_of(frames, [&](double frame) { return played[frame].norm() > 1e-4; }));

        const Evaluator shuffled(scene, 0);
        const auto agrees = [&](std::vector<double> order, unsigned seed) {
            std::ranges::shuffle(order, std::mt19937(seed));
            return std::ranges::all_of(order,
                                       [&](double frame) { return swayAt(shuffled, frame) == played.at(frame); });
        };
        auto other = std::async(std::launch::async, agrees, frames, 1);
        QVERIFY(agrees(frames, 2) && other.get());
        QVERIFY(swayAt(Evaluator(scene, 0), frames[40]) == played[frames[40]]);
    }

    void aSpringRunsThroughTheSeamOfACycle()
    {
        const Evaluator evaluator(cart(R"("damping": 0.1)", R"("cycle": {}, )"), 0);
        QVERIFY(swayAt(evaluator, 0).norm() > 0.01);
        for (const double frame : {0.0, 20.0, -400.0, 1000.0}) {
            COMPARE_NEAR(swayAt(evaluator, frame + 0.1), swayAt(evaluator, 40.1), 1e-6);
        }
    }

    void aWaveTravelsAndHoldsItsAnchor()
    {
        const Evaluator evaluator(
            sceneOf(R"("nodes": [{"id": "a"}, {"id": "l", "type": "lattice", "resolution": [5, 2, 1], "anchor": "-x",
            "freedom": [1, 1, 1, 1, 1, 0, 0, 0, 0, 0], "wave": {"height": [0, 0, 2], "period": 8}}])"),
            0);
        const auto heights = [&](double frame) -> Eigen::VectorXd {
            return gridPoints(evaluator.evaluate(frame).of(2)).row(2);
        };
        COMPARE_NEAR(heights(0), (Eigen::VectorXd(10) << 0, 0.5, 0, -1.5, 0, 0, 0, 0, 0, 0).finished(), 1e-12);
        COMPARE_NEAR(heights(2), (Eigen::VectorXd(10) << 0, 0, 1, 0, -2, 0, 0, 0, 0, 0).finished(), 1e-12);
    }

    void squashKeepsVolume_data()
    {
        QTest::addColumn<QString>("axis");
        for (const QString& axis : infoOf(Property::SquashAxis).choices) {
            QTest::newRow(qPrintable(axis)) << axis;
        }
    }

    void squashKeepsVolume()
    {
        QFETCH(QString, axis);
        const Document scene = sceneOf(R"("nodes": [{"id": "p", "scale": [1, 2, 3], "rotation": [10, 20, 30]},
            {"id": "b", "type": "cube", "parent": "p", "rotation": [40, 5, 70], "pivot": [0, -0.5, 0], "squash": {"axis": ")"
                                       + axis.toUtf8() + R"("}}],
            "clips": [{"channels": [{"node": "b", "property": "position.z", "keys": [{"frame": 0, "value": 0}, {"frame": 20, "value": 5}]},
            {"node": "b", "property": "squash.amount", "keys": [{"frame": 0, "value": 0.1}, {"frame": 20, "value": 7}]}]}])");
        Document plain = scene;
        plain.clips[0].edit().channels.erase({{2, Property::Squash}});
        for (const double frame : {0.0, 1.3, 11.0, 20.0}) {
            COMPARE_NEAR(volumeOf(scene, "b", frame), 6, 1e-6);
            COMPARE_NEAR(worldOf(scene, "b", frame).translation(), worldOf(plain, "b", frame).translation(), 1e-12);
            QVERIFY(!worldOf(scene, "b", frame).isApprox(worldOf(plain, "b", frame), 0.01));
        }
    }

    void squashGoesAlongItsAxis_data()
    {
        QTest::addColumn<QByteArray>("node");
        QTest::addColumn<Vec3>("sizes");
        const auto row = [](const char* name, const char* node, const Vec3& sizes) {
            QTest::newRow(name) << QByteArray(node) << sizes;
        };
        row("solid", R"("type": "cube", "squash": {"amount": 0.25}}])", {2, 0.25, 2});
        row("own axis", R"("type": "cube", "rotation": [0, 0, 90], "squash": {"amount": 0.25}}])", {0.25, 2, 2});
        row("upright", R"("type": "cube", "rotation": [0, 0, 90], "squash": {"amount": 0.25, "axis": "upright"}}])",
            {2, 0.25, 2});
        row("flat", R"("type": "ellipse", "squash": {"amount": 0.25}}])", {4, 0.25, 0});
        row("flat, across", R"("type": "ellipse", "squash": {"amount": 0.25, "axis": "z"}}])", {1, 1, 0});
        row("a group in 2D",
            R"("squash": {"amount": 2, "axis": "x"}}, {"id": "eye", "type": "rectangle", "parent": "n"}], "space": "2d")",
            {2, 0.5, 0});
        row("never moving", R"("type": "cube", "squash": {"amount": 4, "axis": "travel"}}])", {0.5, 4, 0.5});
    }

    void squashGoesAlongItsAxis()
    {
        QFETCH(QByteArray, node);
        QFETCH(Vec3, sizes);
        COMPARE_NEAR(vertexBounds(Evaluator(sceneOf(R"("nodes": [{"id": "n", )" + node), 0).evaluate(0)).sizes(), sizes,
                     1e-6);
    }

    void stretchFollowsTheTravelThroughABounceAndAHold()
    {
        const Document scene = sceneOf(
            R"("nodes": [{"id": "b", "type": "ellipse", "squash": {"amount": 2, "axis": "travel"}}], "clips": [{"channels": [
            {"node": "b", "property": "position.x", "keys": [{"frame": 0, "value": 0, "interpolation": "linear"}, {"frame": 20, "value": 6}]},
            {"node": "b", "property": "position.y", "keys": [{"frame": 0, "value": 4, "interpolation": "linear"},
             {"frame": 10, "value": 0, "interpolation": "linear"}, {"frame": 20, "value": 4}]}]}])");
        for (const auto& [frame, line] : {std::pair(5.0, Vec3(3, -4, 0)), std::pair(10.0, Vec3(0, 1, 0)),
                                          std::pair(15.0, Vec3(3, 4, 0)), std::pair(29.0, Vec3(3, 4, 0))}) {
            COMPARE_NEAR(worldOf(scene, "b", frame).linear() * line, 2 * line, 1e-9);
            COMPARE_NEAR(worldOf(scene, "b", frame).linear().determinant(), 1, 1e-9);
        }
    }
};

KEYARC_TEST(SecondaryTest)
#include "SecondaryTest.moc"
