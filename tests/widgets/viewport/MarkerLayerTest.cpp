#include "widgets/viewport/overlays/MarkerLayer.h"

#include "tests/support/Registry.h"
#include "tests/support/Samples.h"

using namespace keyarc;
using namespace keyarc::test;

class MarkerLayerTest : public QObject {
    Q_OBJECT

    static QImage painted(overlays::MarkerLayer& layer, const std::vector<overlays::ColoredMarker>& markers)
    {
        QImage image(400, 300, QImage::Format_RGB32);
        image.fill(Qt::darkGray);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        layer.paint(painter, markers);
        return image;
    }

private slots:
    void aCrowdThatIsRetouchedLooksFreshlyPainted()
    {
        Random random;
        const Pose pose = poseOf(sceneOf(R"("nodes": [{"id": "a", "type": "joint"}])"));
        const auto anyBone = [&] {
            const Vec2 from(random.between(0, 400), random.between(0, 300));
            Marker marker{.node = &pose.nodes.front(), .origin = from};
            marker.bones.push_back({from, from + random.vector(20).head<2>()});
            return overlays::ColoredMarker{marker, QColor::fromHsv(random.below(360), 200, 200), random.below(2) == 0};
        };
        std::vector<overlays::ColoredMarker> markers(300);
        std::ranges::generate(markers, anyBone);
        overlays::MarkerLayer kept;
        for (int edit = 0; edit < 20; ++edit) {
            markers[random.below(markers.size())] = anyBone();
            edit % 7 == 6 ? markers.pop_back() : void();
            overlays::MarkerLayer fresh;
            QCOMPARE(painted(kept, markers), painted(fresh, markers));
        }
    }
};

KEYARC_TEST(MarkerLayerTest)
#include "MarkerLayerTest.moc"
