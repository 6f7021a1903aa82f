#include "tests/support/ArtFiles.h"
#include "tests/support/WindowDriver.h"
#include "widgets/render/Renderer.h"
#include "widgets/render/SvgPicture.h"
#include "widgets/render/blur/Accumulation.h"

using namespace keyarc;
using namespace keyarc::test;

class FlatPaintingTest : public WindowDriver {
    Q_OBJECT

    /// 200 by 100 pixels of one unit each, on white.
    static Document stagedArt(const QString& space, const QByteArray& nodes, const QByteArray& more = {})
    {
        return sceneOf(R"("version": 2, "space": )" + ('"' + space + '"').toUtf8() + R"(, "background": [1, 1, 1], )"
                       + more + R"("nodes": [
            {"id": "eye", "type": "camera", "position": [0, 0, 10], "projection": "orthographic", "height": 100},)"
                       + nodes + ']');
    }

    [[nodiscard]] QImage painted(const Document& scene, bool transparent = false) const
    {
        const Pose pose = poseOf(scene);
        return window().viewports().renderer().draw(
            {.pose = &pose, .camera = cameraOf(*pose.camera(), {200, 100}), .transparent = transparent});
    }

    static Vec3 levelsAt(const QImage& picture, int x, int y)
    {
        const QRgb pixel = picture.pixel(100 + x, 50 - y);
        return Eigen::Vector3i(qRed(pixel), qGreen(pixel), qBlue(pixel)).cast<double>();
    }

    /// The pixels in which a channel differs by more than `levels`.
    static int pixelsApart(const QImage& first, const QImage& second, int levels)
    {
        const QImage a = first.convertToFormat(QImage::Format_ARGB32_Premultiplied);
        const QImage b = second.convertToFormat(QImage::Format_ARGB32_Premultiplied);
        int count = 0;
        for (qsizetype at = 0; at < a.sizeInBytes(); at += 4) {
            count += int(std::ranges::any_of(std::views::iota(at, at + 4), [&](qsizetype byte) {
                return std::abs(a.constBits()[byte] - b.constBits()[byte]) > levels;
            }));
        }
        return count;
    }

private slots:
    void artIsCompositedAlikeIn2dAndAmongSolids_data()
    {
        QTest::addColumn<QString>("space");
        QTest::addColumn<QByteArray>("nodes");
        QTest::addColumn<QList<int>>("levels"); // At the centre, and 30 pixels to its right.
        const auto row = [](const char* name, const QByteArray& nodes, const QList<int>& levels) {
            for (const char* space : {"2d", "3d"}) {
                QTest::addRow("%s, %s", name, space) << space << nodes << levels;
            }
        };
        const QByteArray red = R"({"id": "red", "type": "rectangle", "size": [80, 40, 1], "color": [1, 0, 0])";
        const QByteArray dot = R"({"id": "dot", "type": "ellipse", "size": [30, 30, 1], "order": 1, "color": )";
        row("a group fades as one",
            R"({"id": "g", "type": "group", "opacity": 0.5},)" + red + R"(, "parent": "g"},)" + dot
                + R"([0, 0, 1], "parent": "g"})",
            {128, 128, 255, 255, 128, 128});
        row("multiply", red + "}," + dot + R"([0.5, 1, 1], "blend": "multiply"})", {128, 0, 0, 255, 0, 0});
        row("screen", red + "}," + dot + R"([0, 0.5, 0], "blend": "screen"})", {255, 128, 0, 255, 0, 0});
        row("add", red + "}," + dot + R"([0.5, 0, 1], "blend": "add"})", {255, 0, 255, 255, 0, 0});
        row("alpha matte", red + R"(, "matte": {"node": "dot"}},)" + dot + R"([0, 0, 0], "opacity": 0.5})",
            {255, 128, 128, 255, 255, 255});
        row("inverted matte", red + R"(, "matte": {"node": "dot", "mode": "inverted"}},)" + dot + "[0, 0, 0]}",
            {255, 255, 255, 255, 0, 0});
        row("luminance matte",
            red + R"(, "matte": {"node": "dot", "mode": "luminance"}},)" + dot + "[0.25, 0.25, 0.25]}",
            {255, 191, 191, 255, 255, 255});
        row("clip",
            red + "}," + R"({"id": "b", "type": "rectangle", "size": [200, 9, 1], "position": [110, 0, 0], "order": 1,
            "color": [0, 1, 0], "matte": {"node": "red", "mode": "clip"}})",
            {255, 0, 0, 0, 255, 0});
        row("gradient",
            red + R"(, "fill": {"gradient": "linear", "start": [-39.5, 0, 0], "end": [40.5, 0, 0], "stops": [0, 1],
            "stopColors": [[0, 0, 0], [1, 1, 0]]}})",
            {128, 128, 0, 223, 223, 0});
        row("a fill and its stroke fade as one",
            R"({"id": "a", "type": "rectangle", "color": [1, 0, 0], "opacity": 0.5, "size": [70, 60, 1], "stroke": {"width": 20, "color": [0, 0, 1]}})",
            {255, 128, 128, 128, 128, 255});
        row("a slot shows one",
            R"({"id": "s", "type": "slot", "drawing": "dot"},)" + red + R"(, "parent": "s"},)" + dot
                + R"([0, 0, 1], "parent": "s"})",
            {0, 0, 255, 255, 255, 255});
        row("a shape of no size spoils nothing",
            R"({"id": "none", "type": "star", "scale": [0, 1, 1], "stroke": {"width": 1},
            "fill": {"gradient": "radial", "end": [1, 0, 0], "stops": [0]}},)"
                + red + "}",
            {255, 0, 0, 255, 0, 0});
    }

    void artIsCompositedAlikeIn2dAndAmongSolids()
    {
        QFETCH(QString, space);
        QFETCH(QByteArray, nodes);
        QFETCH(QList<int>, levels);
        const QImage picture = painted(stagedArt(space, nodes));
        COMPARE_NEAR(levelsAt(picture, 0, 0), Vec3(levels[0], levels[1], levels[2]), 3);
        COMPARE_NEAR(levelsAt(picture, 30, 0), Vec3(levels[3], levels[4], levels[5]), 3);
    }

    void anSvgRendersAsLibrsvgDrawsIt()
    {
        const QByteArray svg = readBytes(sourcePath("tests/data/paints.svg"));
        const Loaded loaded = loadFile(writeFile("art.svg", svg));
        VERIFY_CONTAINS(loaded.notes.join(""), "Glow");
        QCOMPARE(loaded.document.node(idOf(loaded.document, "Hullo")).type, NodeType::Text);
        Progress progress;
        Shot shot = shotOf(loaded.document);
        shot.lens = [](const Pose& pose) { return cameraOf(*pose.camera(), {200, 100}); };
        const QImage ours =
            Accumulation(window().viewports().renderer(), ShutterSamples(shot, {}, progress), {.transparent = true})
                .complete();
        const QImage theirs = drawSvg({"art", svg}, 200);
        // librsvg hints its letters.
        QVERIFY(pixelsApart(ours.copy(0, 0, 200, 70), theirs.copy(0, 0, 200, 70), 40) < 15);
        QVERIFY(pixelsApart(ours, theirs, 200) < 30);
    }

    void aPictureIsExactAtItsOwnSizeAndBendsWithoutSeams()
    {
        Random random;
        Raster noise{60, 40, QByteArray(qsizetype{4} * 60 * 40, '\x80')};
        std::ranges::for_each(std::views::iota(0, 60 * 40),
                              [&](int at) { noise.rgba[4 * at] = char(random.below(256)); });
        const QByteArray images =
            QByteArray(R"("images": [{"name": "noise", "data": "PNG"}], )").replace("PNG", pngOf(noise).toBase64());
        const QByteArray card = R"({"id": "card", "type": "image", "image": 0, "size": [60, 40, 1])";
        const QImage source(reinterpret_cast<const uchar*>(noise.rgba.constData()), 60, 40, QImage::Format_RGBA8888);
        QCOMPARE(pixelsApart(painted(stagedArt("2d", card + '}', images), true).copy(70, 30, 60, 40), source, 0), 0);

        const QImage bent = painted(stagedArt("2d", card + R"(, "lattices": ["cage"]}, {"id": "cage", "type": "lattice",
            "resolution": [2, 2, 1], "basis": "linear", "size": [60, 40, 1], "offsets": [[0, 0, 0], [0, 0, 0], [0, 0, 0], [0.5, 0.5, 0]]})",
                                              images),
                                    true);
        // Barely bent, each pixel stays where it was.
        const QImage barely =
            painted(stagedArt("2d", card + R"(, "lattices": ["cage"]}, {"id": "cage", "type": "lattice",
            "resolution": [2, 2, 1], "size": [60, 40, 1], "offsets": [[0, 0, 0], [0, 0, 0], [0, 0, 0], [1e-4, 0, 0]]})",
                              images),
                    true);
        QCOMPARE(pixelsApart(barely.copy(70, 30, 60, 40), source, 3), 0);

        // The quadrilateral has an area of 3600. A gap or an overlap would change a pixel's alpha.
        double area = 0;
        for (int at = 0; at < 200 * 100; ++at) {
            const int alpha = qAlpha(bent.pixel(at % 200, at / 200));
            QVERIFY(alpha <= 129);
            QVERIFY(alpha == 128 || !QRect(72, 32, 56, 36).contains(at % 200, at / 200));
            area += alpha / 128.0;
        }
        COMPARE_NEAR(area, 3600, 12);
    }

    void aSkinnedPictureTurnsWithItsJoint()
    {
        writeLayers(pathOf("puppet.psd"));
        window().openFile(pathOf("puppet.psd"));
        editor().perform("add.joint", {{"name", "Shoulder"}, {"position", numberList(Vec3(20, 0, 0))}});
        const auto turned = [&](const char* attaching) {
            select({"Left arm", "Shoulder"});
            editor().perform(attaching);
            editor().perform("property.set", {{"property", "Shoulder:rotation.z"}, {"value", 30}});
            const QImage picture = painted(document(), true);
            editor().history().setIndex(1);
            return picture;
        };
        // Their edges are smoothed in different ways.
        QCOMPARE(pixelsApart(turned("skin.bind"), turned("node.parent"), 140), 0);
    }

    void aCurveStaysSmoothAThousandTimesCloser()
    {
        // The top of a circle of this radius drops by x² / 2r, which is 0.1 pixels at the picture's side.
        const QImage picture = painted(stagedArt("2d", R"({"id": "a", "type": "ellipse", "size": [100000, 100000, 1],
            "position": [0, -50000, 0], "color": [0, 0, 0]})"));
        for (const int x : {-99, 0, 99}) {
            COMPARE_NEAR(levelsAt(picture, x, 1), Vec3::Constant(255), 0);
            COMPARE_NEAR(levelsAt(picture, x, -1), Vec3::Zero(), 0);
        }
    }
};

KEYARC_TEST(FlatPaintingTest)
#include "FlatPaintingTest.moc"
