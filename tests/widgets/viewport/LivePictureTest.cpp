#include "widgets/viewport/LivePicture.h"

#include "core/eval/Evaluator.h"
#include "core/view/Navigation.h"
#include "tests/support/Registry.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class LivePictureTest : public QObject {
    Q_OBJECT

private slots:
    /// With no time allowed, every draft overruns on any machine.
    void aDraftThatShrinksInMidDragLeavesNoTrace()
    {
        const Evaluator evaluator(sceneOf(R"("background": [0, 0, 0], "nodes": [
            {"id": "still", "type": "cube", "position": [2, 0, 0], "color": [0, 1, 0]},
            {"id": "ball", "type": "sphere", "position": [-2, 0, 0], "color": [1, 0, 0]}],
            "clips": [{"channels": [)" + steady("ball", "position.y", 0.15)
                                          + "]}]"),
                                  0);
        const Lens lens = [](const Pose&) { return Viewpoint{{0, 0, 0}, 0, 0}.camera({640, 400}); };
        Renderer renderer;
        LivePicture live(renderer);
        int shrinkings = 0;
        for (int frame = 0; frame <= 12; ++frame) {
            const int height = live.draftHeight();
            const Pose pose = evaluator.evaluate(frame);
            live.draft({.shot = {.lens = lens},
                        .pose = pose,
                        .finish = {.ghosts = std::make_shared<const std::vector<Ghost>>()},
                        .refines = false});
            shrinkings += live.draftHeight() < height && live.redrawn().height() < live.draftHeight() ? 1 : 0;

            // Edges soften as the draft shrinks, so only pixels well inside a colour are compared.
            const QImage whole = renderer.draw({.pose = &pose, .camera = lens(pose)});
            const auto litAt = [](const QImage& image, int x, int y) {
                const QRgb pixel = image.pixel(x, y);
                return (qRed(pixel) > qGreen(pixel) + 20 ? 1 : 0) + (qGreen(pixel) > qRed(pixel) + 20 ? 2 : 0);
            };
            for (int y = 5; y < 395; y += 2) {
                for (int x = 5; x < 635; x += 2) {
                    const int expected = litAt(whole, x, y);
                    const bool inside = std::ranges::all_of(std::array{-5, 5}, [&](int by) {
                        return litAt(whole, x + by, y + by) == expected && litAt(whole, x + by, y - by) == expected;
                    });
                    QVERIFY(!inside || litAt(live.image(), x, y) == expected);
                }
            }
        }
        QVERIFY(shrinkings > 0);
    }
};

KEYARC_TEST(LivePictureTest)
#include "LivePictureTest.moc"
