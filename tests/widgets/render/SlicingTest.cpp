#include "core/eval/Evaluator.h"
#include "core/view/Navigation.h"
#include "tests/support/Registry.h"
#include "tests/support/Samples.h"
#include "widgets/render/Changes.h"
#include "widgets/render/Renderer.h"

#include <QPainter>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Solids on a floor, of which "a" and "b" move. `more` adds nodes.
Document yard(const QByteArray& more = {})
{
    return sceneOf(R"("nodes": [{"id": "floor", "type": "cube", "size": [12, 0.1, 12], "position": [0, -0.6, 0]},
        {"id": "a", "type": "sphere", "position": [-2, 0, 0], "color": [1, 0, 0]},
        {"id": "b", "type": "cylinder", "position": [2, 0, 1]}, {"id": "c", "type": "sphere", "position": [-1, 0, 2]},
        {"id": "veil", "type": "cone", "position": [-2, 0, 1], "opacity": 0.5})"
                   + more + R"(], "clips": [{"channels": [)" + steady("a", "position.y", 0.15) + ','
                   + steady("b", "position.z", 0.1) + "]}]");
}

const QByteArray yardSun = R"(, {"id": "sun", "type": "light", "rotation": [-50, 30, 0]})";

Camera yardCamera()
{
    return Viewpoint{{0, 0, 0}, 20, -20}.camera({320, 200});
}

/// A picture with ghosts, and all that it refers to.
struct HeldPicture {
    HeldPicture(const Evaluator& evaluator, const AddressValues& changes, bool lean,
                const HeldPicture* earlier = nullptr)
        : pose(evaluator.evaluate(4, &changes))
        , ghosts(ghostsAround(evaluator, pose, yardCamera(), GhostScope::Everything, {},
                              earlier ? std::span(earlier->ghosts) : std::span<const Ghost>()))
        , picture{.pose = &pose, .camera = yardCamera(), .ghosts = ghosts, .grid = Grid(), .lean = lean}
        , surfaces(surfacesFor(picture, earlier ? &earlier->picture : nullptr))
    {
        picture.surfaces = surfaces;
    }

    Pose pose;
    std::vector<Ghost> ghosts;
    Picture picture;
    std::vector<Surface> surfaces;
};

/// Steps this short cut every mesh into pieces.
constexpr double briefStep = 0.6;

} // namespace

class SlicingTest : public QObject {
    Q_OBJECT

private slots:
    void stepsGiveThePictureThatIsDrawnWhole_data()
    {
        QTest::addColumn<bool>("multisampled");
        QTest::addColumn<ShadingMode>("shading");
        QTest::newRow("multisampled") << true << ShadingMode::Rendered;
        QTest::newRow("plain") << false << ShadingMode::Rendered;
        QTest::newRow("wireframe") << false << ShadingMode::Wireframe;
    }

    void stepsGiveThePictureThatIsDrawnWhole()
    {
        QFETCH(bool, multisampled);
        QFETCH(ShadingMode, shading);
        HeldPicture held(Evaluator(yard(yardSun), 0), {}, false);
        held.picture.shading = shading;
        Renderer renderer;
        const Renderer::Steps steps = renderer.drawInSteps(held.picture, multisampled);
        std::optional<QImage> image;
        int count = 0;
        for (; !image; ++count) {
            image = steps(briefStep);
        }
        QVERIFY(count > 10);
        QCOMPARE(*image, Renderer().draw(held.picture, multisampled));
    }

    void stepsSurviveOtherDrawing()
    {
        const HeldPicture first(Evaluator(yard(yardSun), 0), {}, false);
        const HeldPicture second(Evaluator(yard(), 0), {}, false);
        Renderer renderer;
        const std::array steps{renderer.drawInSteps(first.picture), renderer.drawInSteps(second.picture)};
        std::array<std::optional<QImage>, 2> images;
        for (int round = 0; !images[0] || !images[1]; ++round) {
            images[round % 2] = images[round % 2] ? images[round % 2] : steps[round % 2](3 * briefStep);
            round == 9 ? void(renderer.draw(second.picture, false)) : void();
        }
        QCOMPARE(images[0], renderer.draw(first.picture));
        QCOMPARE(images[1], renderer.draw(second.picture));
    }

    void nothingChangesOutsideTheChangedPixels()
    {
        Random random;
        Renderer renderer;
        for (int trial = 0; trial < 12; ++trial) {
            const bool lit = trial % 3 == 0;
            const Evaluator evaluator(yard(lit ? yardSun : QByteArray()), 0);
            const HeldPicture before(evaluator, {}, trial % 2 == 0);
            const NodeId moved = idOf(evaluator.document(), QStringList{"a", "b", "c", "veil"}[trial % 4]);
            const HeldPicture after(
                evaluator, {{{moved, Property::Position, random.below(3)}, scalarValue(random.between(-1, 1))}},
                trial % 2 == 0, &before);
            const QRect changed = changedPixels(before.picture, after.picture);
            QCOMPARE(changed == after.picture.wanted(), lit && trial % 2 == 1); // Shadows may fall anywhere.

            Picture patch = after.picture;
            patch.region = changed;
            QImage retouched = renderer.draw(before.picture);
            QPainter(&retouched).drawImage(changed.topLeft(), renderer.draw(patch));
            QCOMPARE(retouched, renderer.draw(after.picture));
        }
    }

    void aCoarseDraftCoversMuchTheSamePixels()
    {
        const Pose pose =
            Evaluator(
                sceneOf(
                    R"("background": [0, 0, 0], "nodes": [{"id": "a", "type": "sphere", "size": [3, 3, 3], "detail": "fine", "lattices": ["l"]}, {"id": "l", "type": "lattice"}])"),
                0)
                .evaluate(0);
        Renderer renderer;
        const QImage full = renderer.draw({.pose = &pose, .camera = yardCamera()}, false);
        const QImage coarse = renderer.draw({.pose = &pose, .camera = yardCamera(), .coarse = true}, false);
        const auto covered = [](const QImage& image) {
            return double(std::ranges::count_if(
                std::span(reinterpret_cast<const QRgb*>(image.constBits()), image.sizeInBytes() / 4),
                [](QRgb pixel) { return qGray(pixel) > 0; }));
        };
        QVERIFY(coarse != full);
        COMPARE_NEAR(covered(coarse) / covered(full), 1, 0.06);
    }
};

KEYARC_TEST(SlicingTest)
#include "SlicingTest.moc"
