#include "tests/widgets/render/Swatch.h"

using namespace keyarc;
using namespace keyarc::test;

class SurfaceLookTest : public QObject {
    Q_OBJECT

    /// A letter for each eighth of the swatch: its one strong colour, a dot for black, or ? for a mixture.
    [[nodiscard]] QString huesOf(const Swatch& swatch) const
    {
        const QImage picture = swatch.drawn(*m_renderer);
        QString hues;
        for (int eighth = 0; eighth < 8; ++eighth) {
            const Vec3 light = lightSeenAt(picture, eighth - 3.5);
            int channel = 0;
            const double most = light.maxCoeff(&channel);
            hues += most < 0.01 ? '.' : (most > 0.9 * light.sum() ? "rgb"[channel] : '?');
        }
        return hues;
    }

    [[nodiscard]] Vec3 lightOf(const Swatch& swatch, double x = 0) const
    {
        return lightSeenAt(swatch.drawn(*m_renderer), x);
    }

    static Swatch unlit(const Vec3& color = Vec3::Ones())
    {
        Swatch swatch;
        swatch.set(Property::Shading, int(ShadingModel::Unlit));
        swatch.material.values.setVector(Property::BaseColor, color);
        return swatch;
    }

    std::unique_ptr<Renderer> m_renderer;

private slots:
    void initTestCase() { m_renderer = std::make_unique<Renderer>(); }
    void cleanupTestCase() { m_renderer.reset(); }

    void reflectionIsGltfs_data()
    {
        QTest::addColumn<double>("metallic");
        QTest::addColumn<double>("roughness");
        QTest::addColumn<double>("degrees");
        QTest::addColumn<double>("expected");
        // On a base colour of 0.2. Head on, the highlight is F / (4 · roughness⁴).
        QTest::newRow("matte") << 0.0 << 1.0 << 0.0 << 0.96 * 0.2 + 0.01;
        QTest::newRow("plastic") << 0.0 << 0.5 << 0.0 << 0.96 * 0.2 + 0.16;
        QTest::newRow("metal") << 1.0 << 0.5 << 0.0 << 0.8;
        // With the half vector at 30°, π D = 0.7091, V = 0.4785 and the cosine is 0.5.
        QTest::newRow("metal, lit aslant") << 1.0 << 0.5 << 60.0 << 0.2 * 0.7091 * 0.4785 * 0.5;
    }

    void reflectionIsGltfs()
    {
        QFETCH(double, metallic);
        QFETCH(double, roughness);
        QFETCH(double, degrees);
        QFETCH(double, expected);
        Swatch swatch;
        swatch.others = sunAt(degrees);
        swatch.material.values.setVector(Property::BaseColor, Vec3::Constant(linearToSrgb(0.2)));
        swatch.set(Property::Metallic, metallic);
        swatch.set(Property::Roughness, roughness);
        COMPARE_NEAR(lightOf(swatch).x(), expected, 0.02 * expected);

        swatch.set(Property::Metallic, 1);
        swatch.set(Property::Roughness, 1);
        swatch.material.map(MapSlot::MetalRough) = stripes({QColor::fromRgbF(0, float(roughness), float(metallic))});
        COMPARE_NEAR(lightOf(swatch).x(), expected, 0.03 * expected);
    }

    void specularAndGlossColourTheHighlight()
    {
        Swatch swatch;
        swatch.set(Property::Shading, int(ShadingModel::SpecularGloss));
        swatch.set(Property::Roughness, 0);
        swatch.material.values.setVector(Property::BaseColor, Vec3::Zero());
        swatch.material.map(MapSlot::MetalRough) = stripes({QColor(124, 0, 0, 127)}); // 0.2 of red, and half gloss.
        COMPARE_NEAR(lightOf(swatch), Vec3(0.8, 0, 0), 0.02);
    }

    void aPictureIsFilteredInLinearLight()
    {
        Swatch swatch = unlit();
        swatch.material.map(MapSlot::BaseColor) = stripes({Qt::black, Qt::white}, 1);
        COMPARE_NEAR(lightOf(swatch).x(), 0.5, 0.03);
        swatch.material.map(MapSlot::BaseColor) = stripes({QColor(3, 128, 250)});
        swatch.scene = R"("exposure": 2, "toneMapping": "filmic",)";
        QCOMPARE(swatch.drawn(*m_renderer).pixelColor(50, 50), QColor(3, 128, 250));
    }

    void aMapIsReadAsItSays()
    {
        Swatch swatch = unlit();
        TextureMap& map = swatch.material.map(MapSlot::BaseColor) = stripes({Qt::red, Qt::blue});
        QCOMPARE(huesOf(swatch), "rrrrbbbb");
        swatch.material.setUvTransform(MapSlot::BaseColor, {0, 0}, {2, 1});
        QCOMPARE(huesOf(swatch), "rrbbrrbb");
        map.wrapU = Wrap::Clamp;
        QCOMPARE(huesOf(swatch), "rrbbbbbb");
        map.wrapU = Wrap::Mirror;
        QCOMPARE(huesOf(swatch), "rrbbbbrr");
        map = stripes({Qt::red, Qt::blue}, 1);
        QCOMPARE(huesOf(swatch), "????????");
        map.magnify = map.minify = Filter::Nearest;
        QCOMPARE(huesOf(swatch), "rrbbrrbb");
        swatch.mesh.attributes = {{"TEXCOORD_1", swatch.mesh.uvs}, {"TEXCOORD_2", 0.5F - swatch.mesh.uvs.array() / 2}};
        map.uvSet = 2;
        QCOMPARE(huesOf(swatch), "bbbbrrrr");
    }

    void aPictureThatCannotBeDecodedLeavesItsSlotEmpty()
    {
        Swatch swatch;
        swatch.others = sunAt(40);
        const QImage plain = swatch.drawn(*m_renderer);
        swatch.material.maps.fill({std::make_shared<Image>(Image{"broken.ktx2", "not a picture"})});
        QCOMPARE(swatch.drawn(*m_renderer), plain);
        swatch.material.values.setVector(Property::Emission, Vec3::Ones());
        swatch.material.maps.fill({std::make_shared<Image>(Image{"glow.ktx2", "\xABKTX 20\xBB\r\n\x1A\n"})});
        QCOMPARE(swatch.drawn(*m_renderer), plain);
    }

    void aMaskCountsEveryAlpha()
    {
        Swatch swatch = unlit({0, 1, 0});
        swatch.mesh.colors = Eigen::Matrix4f::Ones();
        swatch.mesh.colors.row(3) << 0, 1, 1, 0;
        QCOMPARE(huesOf(swatch), "gggggggg");
        swatch.set(Property::Transparency, int(AlphaMode::Mask));
        QCOMPARE(huesOf(swatch), "....gggg");
        swatch.set(Property::BaseAlpha, 2.0 / 3);
        QCOMPARE(huesOf(swatch), "......gg");
        swatch.material.map(MapSlot::BaseColor) = stripes({Qt::white, Qt::white, Qt::white, Qt::transparent});
        QCOMPARE(huesOf(swatch), "........");
        swatch.mesh.colors.setOnes();
        swatch.material.map(MapSlot::BaseColor) = {};
        swatch.material.map(MapSlot::Opacity) = stripes({Qt::white, Qt::black});
        QCOMPARE(huesOf(swatch), "gggg....");
    }

    void aSingleSideStaysTheFrontInAMirror()
    {
        Swatch swatch = unlit({1, 0, 0});
        swatch.set(Property::DoubleSided, 0);
        swatch.fields = R"("scale": [-1, 1, 1],)";
        QCOMPARE(huesOf(swatch), "rrrrrrrr");
        swatch.fields = R"("rotation": [0, 180, 0],)";
        QCOMPARE(huesOf(swatch), "........");
        swatch.set(Property::DoubleSided, 1);
        QCOMPARE(huesOf(swatch), "rrrrrrrr");
    }

    void aNormalMapTiltsTheSurface_data()
    {
        QTest::addColumn<bool>("tangents");
        QTest::addColumn<QByteArray>("fields");
        QTest::addColumn<double>("lean"); // Degrees to the right.
        for (const bool tangents : {false, true}) {
            const char* how = tangents ? "with tangents" : "without";
            QTest::addRow("as it is, %s", how) << tangents << QByteArray() << 30.0;
            QTest::addRow("mirrored, %s", how) << tangents << QByteArray(R"("scale": [-1, 1, 1],)") << -30.0;
            QTest::addRow("from behind, %s", how) << tangents << QByteArray(R"("rotation": [0, 180, 0],)") << 30.0;
        }
    }

    void aNormalMapTiltsTheSurface()
    {
        QFETCH(bool, tangents);
        QFETCH(QByteArray, fields);
        QFETCH(double, lean);
        Swatch swatch;
        swatch.fields = fields;
        swatch.others = sunAt(45);
        if (tangents) {
            swatch.mesh.attributes = {{"TANGENT", Eigen::Vector4f(1, 0, 0, 1).replicate(1, 4)}};
        }
        swatch.material.map(MapSlot::Normal) = stripes({QColor(191, 128, 238)});
        COMPARE_NEAR(lightOf(swatch).x(), std::cos(toRadians(45 - lean)), 0.04);
        // Green is up, which the sun then comes from.
        swatch.others = R"({"id": "sun", "type": "light", "rotation": [-45, 0, 0]})";
        swatch.material.map(MapSlot::Normal) = stripes({QColor(128, 191, 238)});
        COMPARE_NEAR(lightOf(swatch).x(), std::cos(toRadians(fields.contains("rotation") ? 75 : 15)), 0.04);
    }

    void occlusionDimsOnlyTheSkyAndEmissionNeedsNoLight()
    {
        Swatch swatch;
        swatch.material.map(MapSlot::Occlusion) = stripes({Qt::white, Qt::black});
        COMPARE_NEAR(lightOf(swatch, 2).x(), 0.97, 0.01);
        swatch.others = sunAt(180);
        swatch.scene = R"("ambient": 0.5, "ground": [1, 1, 1],)";
        COMPARE_NEAR(lightOf(swatch, -2).x(), 0.5, 0.02);
        COMPARE_NEAR(lightOf(swatch, 2).x(), 0.0, 0.001);
        swatch.material.values.setVector(Property::Emission, {1, 1, 0});
        swatch.set(Property::EmissionStrength, 2);
        swatch.material.map(MapSlot::Emission) = stripes({QColor(124, 0, 255)});
        COMPARE_NEAR(lightOf(swatch, 2), Vec3(0.4, 0, 0), 0.01);
    }

    void metalMirrorsTheSkyAndTheGround()
    {
        Swatch swatch;
        swatch.set(Property::Metallic, 1);
        swatch.set(Property::Roughness, 0);
        swatch.others = sunAt(180);
        swatch.scene = {};
        QVERIFY(lightOf(swatch).minCoeff() > 0.1);
        swatch.scene = R"("ambient": 0.5, "sky": [0, 0, 1], "ground": [1, 0, 0],)";
        swatch.fields = R"("rotation": [-20, 0, 0],)";
        COMPARE_NEAR(lightOf(swatch), Vec3(0, 0, 0.5), 0.02);
        swatch.fields = R"("rotation": [20, 0, 0],)";
        COMPARE_NEAR(lightOf(swatch), Vec3(0.5, 0, 0), 0.02);
    }

    void linesAndPointsAreDrawn()
    {
        Swatch swatch;
        swatch.fields = R"("position": [0.05, 0.05, 0],)";
        swatch.mesh.indices.clear();
        swatch.mesh.parts = {{.lines = {0, 1}, .points = {2}}};
        const QImage picture = swatch.drawn(*m_renderer);
        QCOMPARE(lightSeenAt(picture, 0, -3.95).x(), 1);
        QCOMPARE(lightSeenAt(picture, 4.15, 4.15).x(), 1);
        QCOMPARE(lightSeenAt(picture, -3.95, 4.05).x() + lightSeenAt(picture, 0, 0).x(), 0);
    }

    void aSpotHasTwoConesAndARange()
    {
        const auto lit = [this](const QByteArray& fields, double x) {
            const Pose pose = poseOf(sceneOf(staged(
                R"({"id": "wall", "type": "cube", "color": [1, 1, 1], "size": [10, 10, 2], "position": [0, 0, -1]},
                {"id": "spot", "type": "light", "light": "spot", "position": [0.05, 0, 3], "intensity": 9, )"
                    + fields + "}",
                {}, R"("ambient": 0,)")));
            return lightSeenAt(m_renderer->draw({&pose, cameraOf(*pose.camera(), {100, 100})}, false), x + 0.05).x();
        };
        // 3 to the side is 45° off the beam, where the light is cos³ 45° of that in the middle.
        COMPARE_NEAR(lit(R"("spotAngle": 120, "spotInner": 100)", 3), 0.3536, 0.01);
        COMPARE_NEAR(lit(R"("spotAngle": 120, "spotInner": 0)", 3), 0.3536 * std::pow(0.2071 / 0.5, 2), 0.003);
        COMPARE_NEAR(lit(R"("spotAngle": 80)", 3), 0.0, 0.001);
        COMPARE_NEAR(lit(R"("range": 4)", 0), 1 - std::pow(0.75, 4), 0.01);
    }

    void ofTooManyLightsTheStrongestShine()
    {
        Swatch swatch;
        swatch.others = sunAt(0, R"("color": [0, 1, 0], "shadows": false,)");
        for (int index = 0; index < 12; ++index) {
            const QString lamp = R"({"id": "far %1", "type": "light", "light": "point", "position": [0, 0, 90]},)";
            swatch.others.prepend(lamp.arg(index).toUtf8());
        }
        QCOMPARE(huesOf(swatch), "gggggggg");
    }

    void exposureComesBeforeToneMapping_data()
    {
        QTest::addColumn<QByteArray>("scene");
        QTest::addColumn<double>("expected"); // Of a glow of 0.18.
        QTest::newRow("a stop") << QByteArray(R"("exposure": 1,)") << 0.36;
        QTest::newRow("clipped") << QByteArray(R"("exposure": 3,)") << 1.0;
        QTest::newRow("neutral, below its knee") << QByteArray(R"("toneMapping": "neutral",)") << 0.14;
        QTest::newRow("neutral, above") << QByteArray(R"("exposure": 3, "toneMapping": "neutral",)")
                                        << 1 - 0.0576 / 0.88;
        QTest::newRow("filmic keeps grey") << QByteArray(R"("toneMapping": "filmic",)") << 0.18;
        QTest::newRow("filmic, bright") << QByteArray(R"("exposure": 3, "toneMapping": "filmic",)") << 0.832;
    }

    void exposureComesBeforeToneMapping()
    {
        QFETCH(QByteArray, scene);
        QFETCH(double, expected);
        Swatch swatch;
        swatch.others = sunAt(180);
        swatch.scene += scene;
        swatch.material.values.setVector(Property::Emission, Vec3::Constant(linearToSrgb(0.18)));
        COMPARE_NEAR(lightOf(swatch).x(), expected, 0.006);
    }

    void aLeanDraftKeepsTheColourAndDropsTheRest()
    {
        Swatch swatch;
        swatch.others = sunAt(60) + R"(, {"id": "roof", "type": "cube", "position": [5, 0, 3], "size": [3, 9, 1]})";
        swatch.material.map(MapSlot::BaseColor) = stripes({Qt::green});
        swatch.material.map(MapSlot::Normal) = stripes({QColor(191, 128, 238)});
        QCOMPARE(lightOf(swatch).y(), 0);
        COMPARE_NEAR(lightSeenAt(swatch.drawn(*m_renderer, {.lean = true}), 0), Vec3(0, 0.5, 0), 0.01);
    }
};

KEYARC_TEST(SurfaceLookTest)
#include "SurfaceLookTest.moc"
