#include "widgets/render/blur/Accumulation.h"

#include "core/io/gltf/Gltf.h"
#include "tests/support/WindowDriver.h"

using namespace keyarc;
using namespace keyarc::test;

namespace {

const QByteArray whiteCard = R"({"id": "a", "type": "rectangle", "color": [1, 1, 1], "size": [2, 2, 1]})";

QColor accumulatedAt(const QImage& picture, double x, double y)
{
    return picture.pixelColor(static_cast<int>(100 + 20 * x), static_cast<int>(100 - 20 * y));
}

double lightAt(const QImage& picture, double x, double y)
{
    return srgbToLinear(accumulatedAt(picture, x, y).redF());
}

/// A strip 1 wide and 4 tall whose top edge alone slides, by four units while the shutter is open.
Document swayingStrip(bool skinned)
{
    if (!skinned) {
        return sceneOf(
            staged(R"({"id": "a", "type": "rectangle", "position": [0, 2, 0], "size": [1, 4, 1], "lattices": ["l"]},
            {"id": "l", "type": "lattice", "position": [0, 2, 0], "size": [1, 4, 1], "resolution": [2, 3, 1], "basis": "linear"})",
                   steady("l", "offsets[4].x", 8) + ',' + steady("l", "offsets[5].x", 8)));
    }
    Document arm = readGltf(skinnedArm().file(), {}).document;
    arm.scene.setVector(Property::Background, Vec3::Zero());
    arm.clips[0].edit().channels = {
        {{{idOf(arm, "Elbow"), Property::Position}}, {curveOf({{-1, -8}, {1, 8}}, {Interpolation::Linear})}}};
    return arm;
}

} // namespace

class AccumulationTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Accumulation begun(Shot shot, BlurMethod method, const Finish& finish = {}) const
    {
        Progress progress;
        return {*m_renderer, ShutterSamples(std::move(shot), {method}, progress), finish};
    }

    [[nodiscard]] QImage accumulated(const QByteArray& scene, BlurMethod method, double frame = 0,
                                     const Finish& finish = {}) const
    {
        return begun(shotOf(sceneOf(scene), frame), method, finish).complete();
    }

    static void addMethods()
    {
        QTest::addColumn<BlurMethod>("method");
        for (int index = 1; index < blurMethodNames.size(); ++index) {
            QTest::newRow(qPrintable(blurMethodNames[index])) << static_cast<BlurMethod>(index);
        }
    }

    std::unique_ptr<Renderer> m_renderer = std::make_unique<Renderer>();

private slots:
    void edgesAreAveragedInLinearLight()
    {
        const QImage picture = accumulated(
            staged(R"({"id": "a", "type": "rectangle", "color": [1, 1, 1], "size": [2.05, 2, 1]})"), BlurMethod::Off);
        COMPARE_NEAR(picture.pixelColor(120, 100).red(), 188, 1);
    }

    void whatStandsStillIsUntouched_data() { addMethods(); }
    void whatStandsStillIsUntouched()
    {
        QFETCH(BlurMethod, method);
        const QByteArray scene = staged(
            whiteCard
                + R"(, {"id": "b", "type": "cone", "position": [0, 3.5, 0], "size": [3, 2, 3], "rotation": [20, 0, 9]})",
            steady("a", "position.x", 7));
        const QRect top(0, 0, 200, 60);
        QCOMPARE(accumulated(scene, method).copy(top), accumulated(scene, BlurMethod::Off).copy(top));
    }

    void aSlideIsATrapezoid_data() { addMethods(); }
    void aSlideIsATrapezoid()
    {
        QFETCH(BlurMethod, method);
        const QImage picture = accumulated(staged(whiteCard, steady("a", "position.x", 8)), method);
        for (int column = 0; column < 200; ++column) {
            const double x = (column + 0.5) / 20 - 5;
            COMPARE_NEAR(lightAt(picture, x, 0), std::clamp((3 - std::abs(x)) / 4, 0.0, 0.5), 0.03);
        }
    }

    void skinsAndLatticesBlurByTheirVertices_data() { addMethods(); }
    void skinsAndLatticesBlurByTheirVertices()
    {
        QFETCH(BlurMethod, method);
        for (const bool skinned : {false, true}) {
            Shot shot = shotOf(swayingStrip(skinned));
            shot.lens = [camera = cameraOf(*poseOf(sceneOf(staged(whiteCard))).camera(), {200, 200})](const Pose&) {
                return camera;
            };
            const QImage picture = begun(shot, method).complete();
            const double full = lightAt(picture, 0, 1);
            QVERIFY(full > 0.2 && lightAt(picture, 0.4, 1) == full && lightAt(picture, 0.6, 1) == 0);
            // Half way up the part that sways, it sweeps two units.
            for (const double x : {-1.7, -1.0, 0.0, 0.3, 1.2, 1.7}) {
                COMPARE_NEAR(lightAt(picture, x + 0.025, 2.999) / full,
                             std::clamp((1.5 - std::abs(x + 0.025)) / 2, 0.0, 0.5), 0.05);
            }
        }
    }

    void nothingBlursAcrossACut_data() { addMethods(); }
    void nothingBlursAcrossACut()
    {
        QFETCH(BlurMethod, method);
        const QByteArray scene = staged(
            whiteCard + R"(, {"id": "side", "type": "camera", "projection": "orthographic", "position": [3, 0, 10]})",
            steady("a", "position.y", 2)
                + R"(, {"property": "camera", "keys": [{"frame": -9, "value": "cam"}, {"frame": 0, "value": "side"}]})");
        for (const double frame : {-0.1, 0.0}) {
            const QImage picture = accumulated(scene, method, frame);
            const double x = frame < 0 ? 0 : -3;
            QVERIFY(lightAt(picture, x, 0) == 1 && lightAt(picture, -3 - x, 0) == 0 && lightAt(picture, -1.5, 0) == 0);
            COMPARE_NEAR(lightAt(picture, x, 1 + 2 * frame), 0.5, 0.07); // Its own motion blurs in full, in 16 steps.
        }
    }

    void aBlurredEdgeKeepsItsColourAndLosesAlpha_data() { addMethods(); }
    void aBlurredEdgeKeepsItsColourAndLosesAlpha()
    {
        QFETCH(BlurMethod, method);
        const QImage picture =
            accumulated(staged(R"({"id": "a", "type": "rectangle", "color": [1, 0.4, 0.2], "size": [2, 2, 1]},
            {"id": "glass", "type": "rectangle", "color": [0.2, 0.6, 1], "position": [0, 3, 0], "size": [2, 2, 1], "opacity": 0.6})",
                               steady("a", "position.x", 8) + ',' + steady("glass", "position.x", 8)),
                        method, 0, {.transparent = true});
        const auto numbersAt = [&](double x, double y) {
            const QColor color = accumulatedAt(picture, x, y);
            return Vec4(color.red(), color.green(), color.blue(), color.alpha());
        };
        for (const double x : {0.025, 2.025, -2.475}) {
            const double cover = 255 * std::min((3 - std::abs(x)) / 4, 0.5);
            COMPARE_NEAR(numbersAt(x, 0), Vec4(255, 102, 51, cover), 6);
            COMPARE_NEAR(numbersAt(x, 3), Vec4(51, 153, 255, 0.6 * cover), 8);
        }
        QCOMPARE(accumulatedAt(picture, 4, 0).alpha(), 0);
    }

    void whatHasStoppedIsSharp_data() { addMethods(); }
    void whatHasStoppedIsSharp()
    {
        QFETCH(BlurMethod, method);
        const QByteArray scene = staged(
            whiteCard,
            R"({"node": "a", "property": "position.x", "keys": [{"frame": 0, "value": -8, "interpolation": "linear"}, {"frame": 1.7, "value": 0}]})");
        QCOMPARE(accumulated(scene, method, 2), accumulated(scene, BlurMethod::Off, 2));
        QCOMPARE(lightAt(accumulated(scene, method, 1.7), 1.1, 0), 0.0);
    }

    void aStillPostNeitherLeaksNorIsSmeared_data()
    {
        QTest::addColumn<QByteArray>("nodes");
        QTest::addColumn<QByteArray>("motion");
        const QByteArray post = R"({"id": "post", "type": "rectangle", "color": [1, 0, 0], "size": [2, 2, 1], )";
        const QByteArray belt = R"(}, {"id": "belt", "type": "rectangle", "color": [0, 0, 1], "size": [30, 30, 1])";
        QTest::newRow("in front") << post + R"("position": [0, 0, 2])" + belt + '}' << steady("belt", "position.x", 3);
        QTest::newRow("on top of a stack") << post + R"("order": 1)" + belt + '}' << steady("belt", "position.x", 3);
        // Below the post, the floor is nearer than the post is: only its slope tells that it runs behind.
        QTest::newRow("on a sloping floor")
            << post + R"("position": [0, 0, 0.1], "rotation": [-45, 0, 0])" + belt + R"(, "rotation": [-45, 0, 0]})"
            << steady("belt", "position.y", 0.2) + ',' + steady("belt", "position.x", 3);
        QTest::newRow("floor runs under it")
            << post + R"("position": [0, 0, 0.1], "rotation": [-45, 0, 0])" + belt + R"(, "rotation": [-45, 0, 0]})"
            << steady("belt", "position.y", 3) + ',' + steady("belt", "position.z", -3);
    }

    void aStillPostNeitherLeaksNorIsSmeared()
    {
        QFETCH(QByteArray, nodes);
        QFETCH(QByteArray, motion);
        const QImage sharp = accumulated(staged(nodes, motion), BlurMethod::Off);
        QCOMPARE(accumulatedAt(sharp, 0, 0), QColor(Qt::red));
        QCOMPARE(accumulated(staged(nodes, motion), BlurMethod::Velocity), sharp); // The belt is one colour.
    }

    void aSpinningDiscHasNoHalo()
    {
        const QByteArray scene = staged(R"({"id": "a", "type": "ellipse", "color": [1, 1, 1], "size": [6, 6, 1]})",
                                        steady("a", "rotation.z", 100));
        const QImage picture = accumulated(scene, BlurMethod::Velocity);
        // A chord of 25 degrees dips 0.07 inside the rim.
        for (int degrees = 0; degrees < 360; degrees += 5) {
            const Vec2 way(std::cos(toRadians(degrees)), std::sin(toRadians(degrees)));
            COMPARE_NEAR(lightAt(picture, 2.8 * way.x(), 2.8 * way.y()), 1, 0.02);
            COMPARE_NEAR(lightAt(picture, 3.12 * way.x(), 3.12 * way.y()), 0, 0.02);
        }
    }

    void aBounceDoesNotLiftTheFloorsPattern()
    {
        const QByteArray scene = staged(
            R"({"id": "a", "type": "rectangle", "color": [0, 0, 1], "size": [2, 4, 1], "order": 1},
               {"id": "stripe", "type": "rectangle", "color": [1, 0, 0], "position": [0, -1.2, 0], "size": [9, 0.8, 1]})",
            R"({"node": "a", "property": "position.y", "keys": [{"frame": -1, "value": 10, "interpolation": "linear"},
                {"frame": 0, "value": 2, "interpolation": "linear"}, {"frame": 1, "value": 10}]})");
        const QImage picture = accumulated(scene, BlurMethod::Velocity);
        for (const double y : {0.1, 0.4, 0.8}) {
            QVERIFY(lightAt(picture, 0, y) < 0.12); // Dragged along, the stripe would show 0.4 of the time.
            COMPARE_NEAR(srgbToLinear(accumulatedAt(picture, 0, y).blueF()), y / 2, 0.04);
        }
    }

    void theBufferShowsDirectionDepthAndSlope()
    {
        const QByteArray scene =
            staged(whiteCard + R"(, {"id": "b", "type": "rectangle", "position": [0, 3, 2], "rotation": [0, 45, 0]})",
                   steady("a", "position.x", 4));
        const auto part = [&](BufferPart shown) {
            return accumulated(scene, BlurMethod::Velocity, 0, {.buffer = shown});
        };
        const QImage velocity = part(BufferPart::Velocity);
        QVERIFY(accumulatedAt(velocity, 0, 0).red() > 220 && accumulatedAt(velocity, 0, 0).green() < 80);
        QVERIFY(accumulatedAt(velocity, 0, 3) == QColor(64, 64, 64)
                && accumulatedAt(velocity, 3, 0) == QColor(Qt::black));
        const QImage depth = part(BufferPart::Depth);
        QVERIFY(accumulatedAt(depth, 0, 3).red() > accumulatedAt(depth, 0, 0).red() + 80);
        COMPARE_NEAR(accumulatedAt(part(BufferPart::Gradient), 0, 3).redF(), 0.5 + 0.5 * std::sqrt(0.5), 0.01);
    }

    void twoPicturesCanTakeTurns()
    {
        Shot shot = shotOf(sceneOf(staged(whiteCard, steady("a", "rotation.z", 90))));
        shot.lens = shotLens(*shot.evaluator, {600, 400}); // More than one step can smear.
        Shot other = shot;
        other.frame = 0.5;
        Accumulation first = begun(shot, BlurMethod::Velocity);
        Accumulation second = begun(other, BlurMethod::Velocity);
        while (!first.isDone()) {
            first.step();
            second.step();
        }
        QCOMPARE(first.picture(), begun(shot, BlurMethod::Velocity).complete());
    }
};

KEYARC_TEST(AccumulationTest)
#include "AccumulationTest.moc"
