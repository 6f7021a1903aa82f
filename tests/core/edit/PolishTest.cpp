#include "core/eval/Looping.h"
#include "tests/support/Acrobat.h"

using namespace keyarc;
using namespace keyarc::test;

class PolishTest : public QObject {
    Q_OBJECT

    static Document ball(const QByteArray& members = {})
    {
        return sceneOf(R"("nodes": [{"id": "n", "type": "sphere", "position": [0, 2.5, 0])" + members
                       + R"(}], "clips": [{"start": 0, "end": 24}])");
    }

private slots:
    void aSliderMovesTheSelectedKeys_data()
    {
        QTest::addColumn<QString>("slider");
        QTest::addColumn<double>("amount");
        QTest::addColumn<Vec2>("values");
        // The keys are 0, 4, 10 and 6, ten frames apart. The line between the outer two passes 2 and 4.
        QTest::newRow("push") << "keys.push" << 50.0 << Vec2(5, 13);
        QTest::newRow("relax") << "keys.push" << -100.0 << Vec2(2, 4);
        QTest::newRow("ease to the next") << "keys.favour" << 50.0 << Vec2(4.25, 8);
        QTest::newRow("ease to the previous") << "keys.favour" << -100.0 << Vec2(0, 0);
        QTest::newRow("to the default") << "keys.toDefault" << 25.0 << Vec2(3, 7.5);
        QTest::newRow("to the frozen copy") << "keys.toFrozen" << 50.0 << Vec2(12, 15);
        QTest::newRow("later") << "keys.offset" << 5.0 << Vec2(2, 7);
    }

    void aSliderMovesTheSelectedKeys()
    {
        QFETCH(QString, slider);
        QFETCH(double, amount);
        QFETCH(Vec2, values);
        Document document = sceneWith(curveOf({{0, 0}, {10, 4}, {20, 10}, {30, 6}}, {Interpolation::Linear}));
        document.clips[0].edit().channels.at(xChannel).frozen = curveOf({{0, 20}});
        Scripted editor(document);
        editor.selectKeys({{xChannel, {10, 20}}});
        editor.run(slider, {{"amount", amount}});
        COMPARE_NEAR(Vec2(xAt(editor.document(), 10), xAt(editor.document(), 20)), values, 1e-9);
        QCOMPARE(framesOf(editor.document()), (std::vector<double>{0, 10, 20, 30}));
        QCOMPARE(xAt(editor.document(), 30), 6);
    }

    void withoutSelectedKeysItTakesThePoseAtThePlayhead()
    {
        const auto turnKey = [](double frame, double degrees) {
            return Key{frame, turnAbout(Vec3::UnitY(), degrees).coeffs()};
        };
        Scripted editor(
            sceneWith({KeyList(CurveKind::Rotation, std::vector{turnKey(0, 0), turnKey(10, 50), turnKey(20, 40)})}));
        selectNamed(editor, {"n"});
        editor.setFrame(10);
        editor.run("keys.push", {{"amount", 100}});
        COMPARE_NEAR(degreesBetween(editor.pose().nodes[0].values.rotation(), turnAbout(Vec3::UnitY(), 80)), 0, 1e-6);
    }

    void aShakyRecordingBecomesAFewSmoothKeys()
    {
        Random random;
        const auto pathAt = [](double frame) { return Vec3(std::cos(frame / 10), 2 + std::sin(frame / 10), 0); };
        QList<double> frames;
        QList<double> places;
        for (int sample = 0; sample <= 180; ++sample) {
            const Vec3 place =
                pathAt(frames.emplace_back(sample / 3.0)) + random.vector(0.01).cwiseProduct(Vec3(1, 1, 0));
            places << place.x() << place.y() << place.z();
        }
        Scripted editor(ball());
        selectNamed(editor, {"n"});
        editor.run("motion.record", {{"frames", QVariant::fromValue(frames)}, {"places", QVariant::fromValue(places)}});
        QVERIFY(framesOf(editor.document()).size() <= 7);
        QVERIFY(!editor.clip().animates({1, Property::Position, 2}));
        for (int frame = 0; frame <= 60; ++frame) {
            COMPARE_NEAR(shownWorld(editor, "n", frame).translation(), pathAt(frame), 0.08);
        }
    }

    void aThrowBouncesUnderGravityAndRolls_data()
    {
        QTest::addColumn<Vec3>("velocity");
        QTest::addColumn<QByteArray>("members");
        QTest::newRow("along X") << Vec3(2, 3, 0) << QByteArray();
        QTest::newRow("aslant") << Vec3(2, 3, -1) << QByteArray();
        QTest::newRow("aslant, and turned already") << Vec3(2, 0, -1) << QByteArray(R"(, "rotation": [20, 30, 40])");
        QTest::newRow("downward") << Vec3(1, -2, 0) << QByteArray();
    }

    void aThrowBouncesUnderGravityAndRolls()
    {
        QFETCH(Vec3, velocity);
        QFETCH(QByteArray, members);
        Scripted editor(ball(members));
        selectNamed(editor, {"n"});
        editor.run("motion.throw", {{"velocity", numberList(velocity)}});
        const auto placeAt = [&](double frame) { return shownWorld(editor, "n", frame).translation().eval(); };
        COMPARE_NEAR(24 * (placeAt(0.01) - placeAt(0)) / 0.01, velocity, 0.3);
        std::vector<double> contacts;
        const std::vector<Key> keys = playedCurve(editor.clip(), {{1, Property::Position, 1}}).keys.all();
        for (const Key& key : keys) {
            QCOMPARE(key.frame, std::round(key.frame));
            std::abs(key.value.x() - 0.5) < 0.01 ? contacts.push_back(key.frame) : void();
        }
        QVERIFY(contacts.size() >= 4 && keys.size() <= 16);
        QVERIFY(strayFromFreeFall(placeAt, {contacts[0], contacts[1]}, 24) < 1e-6);
        COMPARE_NEAR((contacts[2] - contacts[1]) / (contacts[1] - contacts[0]), 0.6, 0.1);

        // Rolling, the point that touches the floor does not slide, and in the end the ball stops.
        const double rolling = contacts.back() + 1;
        const Vec3 touching = placeAt(rolling) - Vec3(0, 0.5, 0);
        const Vec3 later =
            shownWorld(editor, "n", rolling + 0.05) * (shownWorld(editor, "n", rolling).inverse() * touching);
        QVERIFY((later - touching).norm() < 0.1 * (placeAt(rolling + 0.05) - placeAt(rolling)).norm());
        COMPARE_NEAR(placeAt(editor.clip().end - 0.01), placeAt(editor.clip().end), 1e-5);
    }

    void aBoxTumblesClearOfTheFloorAndLandsFlat_data()
    {
        QTest::addColumn<QByteArray>("members");
        QTest::addColumn<Vec3>("velocity");
        QTest::addColumn<double>("thickness");
        QTest::newRow("a cube") << QByteArray(R"("size": [1, 1, 1])") << Vec3(2, 3, 0) << 1.0;
        QTest::newRow("tipped") << QByteArray(R"("size": [1.6, 1, 2], "rotation": [0, 0, 25])") << Vec3(-3, 3, 0)
                                << 1.0;
        QTest::newRow("askew") << QByteArray(R"("rotation": [20, 30, 40])") << Vec3(2, 1, -1) << 1.0;
        QTest::newRow("dropped askew") << QByteArray(R"("rotation": [20, 30, 40])") << Vec3(0, 0, 0) << 1.0;
        QTest::newRow("an upright staff") << QByteArray(R"("size": [0.1, 2, 0.1])") << Vec3(1, 3, 1) << 0.1;
        QTest::newRow("off its pivot") << QByteArray(
            R"("size": [0.3, 1, 0.3], "pivot": [0, -0.5, 0], "rotation": [10, 0, 50])")
                                       << Vec3(2, 3, 0) << 0.3;
    }

    void aBoxTumblesClearOfTheFloorAndLandsFlat()
    {
        QFETCH(QByteArray, members);
        QFETCH(Vec3, velocity);
        QFETCH(double, thickness);
        Scripted editor(sceneOf(R"("nodes": [{"id": "n", "type": "cube", "position": [0, 2, 0], )" + members + "}]"));
        selectNamed(editor, {"n"});
        const Affine start = shownWorld(editor, "n", editor.frame());
        editor.run("motion.throw", {{"velocity", numberList(velocity)}});
        COMPARE_NEAR(shownWorld(editor, "n", editor.frame()).matrix(), start.matrix(), 1e-3);
        for (int frame = 1; frame <= editor.clip().end; ++frame) {
            QVERIFY(verticesOf(editor.document(), "n", frame).row(1).minCoeff() > -0.03);
        }
        const Eigen::Matrix3Xd lying = verticesOf(editor.document(), "n", editor.clip().end);
        COMPARE_NEAR(lying.row(1).minCoeff(), 0, 2e-3);
        COMPARE_NEAR(lying.row(1).maxCoeff(), thickness, 2e-3);
    }

    void aThrowCarriesOnAtTheSpeedThatItHas()
    {
        Document before = ball();
        before.clips[0].edit().channels[xChannel] = {curveOf({{0, 0}, {12, -2}}, {Interpolation::Linear})};
        Scripted editor(before);
        selectNamed(editor, {"n"});
        editor.setFrame(12);
        editor.run("motion.throw");
        COMPARE_NEAR(xAt(editor.document(), 15), -2.5, 1e-9);
    }

    void aHeldPropIsLetGoEvenInMidAir()
    {
        Scripted editor(acrobat());
        editor.run("add.sphere", {{"name", "Ball"}});
        selectNamed(editor, {"Ball", "Hand R"});
        editor.run("space.snap");
        editor.setFrame(23);
        const Vec3 hand = shownWorld(editor, "Hand R", 23).translation();
        editor.run("motion.throw", {{"velocity", numberList(Vec3(2, 3, 0))}});
        const auto placeAt = [&](double frame) { return shownWorld(editor, "Ball", frame).translation().eval(); };
        COMPARE_NEAR(placeAt(23), hand, 1e-6);
        COMPARE_NEAR(placeAt(35).x() - hand.x(), 1, 1e-3);
        QVERIFY(strayFromFreeFall(placeAt, {23, 30}, 24) < 0.05);
        COMPARE_NEAR(placeAt(editor.clip().end).tail<2>(), Vec2(0.5, hand.z()), 0.01);
    }

    void aRecordingRunsOnToTheNextKey()
    {
        Scripted editor(sceneWith(curveOf({{0, 0}, {40, 0}})));
        selectNamed(editor, {"n"});
        editor.run("motion.record",
                   {{"frames", numberList(std::array{0.0, 10.0})},
                    {"places", numberList(std::array{0.0, 0.0, 0.0, 5.0, 0.0, 0.0})}});
        QCOMPARE(framesOf(editor.document()), (std::vector<double>{0, 10, 40}));
    }

    void aThrowKeepsTheKeysBeforeIt()
    {
        Document before = ball();
        before.clips[0].edit().channels[xChannel] = {curveOf({{0, 0}, {8, 1}, {20, 5}})};
        Scripted editor(before);
        selectNamed(editor, {"n"});
        editor.setFrame(8);
        editor.run("motion.throw", {{"velocity", numberList(Vec3(2, 3, 0))}});
        COMPARE_NEAR(xAt(editor.document(), 3), xAt(before, 3), 0.1);
        COMPARE_NEAR(xAt(editor.document(), 14), 1 + 2 * 6 / 24.0, 1e-9);
    }

    void aThrowRespectsTheChannel()
    {
        Document before = ball();
        const Curve old = curveOf({{0, 0}, {8, 1}});
        before.clips[0].edit().channels[xChannel] = {.curve = old, .offset = 3, .frozen = old};
        Scripted editor(before);
        selectNamed(editor, {"n"});
        editor.setFrame(11);
        editor.run("motion.throw", {{"velocity", numberList(Vec3(2, 3, 0))}});
        COMPARE_NEAR(xAt(editor.document(), 17), 1 + 2 * 6 / 24.0, 1e-9);
        QVERIFY(editor.clip().channel(xChannel)->frozen == old);

        before.clips[0].edit().channels.at(xChannel).locked = true;
        Scripted locked(before);
        selectNamed(locked, {"n"});
        VERIFY_CONTAINS(errorOf([&] { return locked.run("motion.throw"); }), "locked");
    }
};

KEYARC_TEST(PolishTest)
#include "PolishTest.moc"
