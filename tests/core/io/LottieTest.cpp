#include "tests/core/io/Exporting.h"

#include <QJsonArray>

using namespace keyarc;
using namespace keyarc::test;

class LottieTest : public Exporting {
    Q_OBJECT

    /// A unit is 72 pixels, and the origin is at (640, 360).
    QJsonValue lottieOf(const QByteArray& nodes, const QByteArrayList& channels)
    {
        const QByteArray camera =
            R"({"id": "eye", "type": "camera", "position": [0, 0, 10], "projection": "orthographic"},)";
        Progress progress;
        m_report = exportFile(sceneOf(R"("space": "2d", )" + shortClip(camera + nodes, channels)),
                              m_folder.filePath("out.json"), {}, progress);
        return jsonOf("out.json");
    }

    static QJsonValue layerCalled(const QJsonValue& lottie, const QString& name)
    {
        const QJsonArray layers = lottie[u"layers"].toArray();
        const auto found =
            std::ranges::find(layers, name, [](const QJsonValue& layer) { return layer[u"nm"].toString(); });
        return found == layers.end() ? QJsonValue() : QJsonValue(*found);
    }

private slots:
    void twoKeysStayTwoKeysWithTheirHandles()
    {
        const QJsonValue lottie =
            lottieOf(R"({"id": "card", "type": "rectangle"})",
                     {keyed("card", "rotation.z", {{3, 0}, {11, 720}}, R"(, "tangent": "flat")")});
        QCOMPARE(lottie[u"ip"].toInt(), 0);
        QCOMPARE(lottie[u"op"].toInt(), 9);
        const QJsonValue keys = layerCalled(lottie, "card")[u"ks"][u"r"][u"k"];
        QCOMPARE(keys.toArray().size(), 2);
        QCOMPARE(keys[1][u"t"].toDouble(), 8.0);
        QCOMPARE(keys[1][u"s"][0].toDouble(), -720.0); // Lottie turns clockwise.
        const auto handle = [&](const char* side, const char* axis) {
            const QJsonValue number = keys[0][QLatin1StringView(side)][QLatin1StringView(axis)];
            return (number.isArray() ? number[0] : number).toDouble();
        };
        COMPARE_NEAR(Vec4(handle("o", "x"), handle("o", "y"), handle("i", "x"), handle("i", "y")),
                     Vec4(1.0 / 3, 0, 2.0 / 3, 1), 1e-3);
        QVERIFY(m_report.passes());
        QCOMPARE(m_report.lost, QStringList());
    }

    void solvedAndBentMotionIsFittedWithinTheTolerance_data()
    {
        QTest::addColumn<QByteArray>("nodes");
        QTest::addColumn<QByteArray>("channel");
        QTest::newRow("IK") << QByteArray(R"({"id": "card", "type": "rectangle", "rotation": [0, 0, 20]},
            {"id": "shin", "type": "rectangle", "parent": "card", "position": [0, -2, 0], "rotation": [0, 0, -40]},
            {"id": "foot", "parent": "shin", "position": [0, -2, 0], "ik": {"target": "goal"}},
            {"id": "goal", "position": [0, -3, 0]})")
                            << keyed("goal", "position.x", {{3, -2}, {11, 2}});
        QTest::newRow("route") << QByteArray(
            R"({"id": "road", "type": "path", "points": [[-5, -3, 0], [0, 3, 0], [5, 0, 0]]},
            {"id": "card", "type": "star", "route": {"path": "road", "orient": "level", "forward": "+x"}})")
                               << keyed("card", "route.progress", {{3, 0}, {11, 1}});
        QTest::newRow("lattice") << QByteArray(
            R"({"id": "cage", "type": "lattice", "resolution": [3, 3, 1], "size": [3, 3, 1]},
            {"id": "card", "type": "ellipse", "size": [2, 2, 1], "lattices": ["cage"]})")
                                 << keyed("cage", "offsets[4].x", {{3, 0}, {11, 0.4}});
        QTest::newRow("on twos") << QByteArray(R"({"id": "card", "type": "polygon", "timing": "twos"})")
                                 << keyed("card", "position.x", {{3, 0}, {11, 4}});
    }

    void solvedAndBentMotionIsFittedWithinTheTolerance()
    {
        QFETCH(QByteArray, nodes);
        QFETCH(QByteArray, channel);
        QVERIFY(layerCalled(lottieOf(nodes, {channel}), "card").isObject());
        QVERIFY2(m_report.passes(), qPrintable(m_report.text()));
        QCOMPARE(m_report.lost, QStringList());
        QVERIFY(readBytes(m_folder.filePath("out.json")).contains(R"("a":1)"));
    }

    void aMattedShapeGoesInAPrecompositionBelowItsMatte()
    {
        const QJsonValue lottie = lottieOf(R"({"id": "hole", "type": "ellipse"},
            {"id": "card", "type": "rectangle", "matte": {"node": "hole", "mode": "inverted"}})",
                                           {});
        const QJsonValue card = layerCalled(lottie, "card");
        QCOMPARE(card[u"ty"].toInt(-1), 0);
        QCOMPARE(card[u"tt"].toInt(), 2);
        QCOMPARE(card[u"tp"], lottie[u"layers"][0][u"ind"]);
        QCOMPARE(lottie[u"layers"][0][u"td"].toInt(), 1);
    }

    void whatItCannotHoldIsNamed()
    {
        (void)lottieOf(R"({"id": "card", "type": "rectangle", "blend": "multiply"}, {"id": "box", "type": "cube"})",
                       {});
        VERIFY_CONTAINS(m_report.lost.filter("not flat").join(""), "box");
        VERIFY_CONTAINS(m_report.lost.filter("Blend").join(""), "card");
        VERIFY_CONTAINS(errorOf([&] { return lottieOf(R"({"id": "box", "type": "cube"})", {}); }), "flat shapes");
    }
};

KEYARC_TEST(LottieTest)
#include "LottieTest.moc"
