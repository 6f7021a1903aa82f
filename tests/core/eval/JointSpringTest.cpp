#include "core/eval/Excerpt.h"
#include "core/eval/physics/SpringSet.h"
#include "tests/support/Acrobat.h"

using namespace keyarc;
using namespace keyarc::test;

class JointSpringTest : public QObject {
    Q_OBJECT

    /// Joints "j0", "j1" and so on, each `step` from the last, on a base that has these channels.
    static QByteArray chain(int bones, const QByteArray& step, const QByteArray& spring,
                            const QByteArray& channels = {}, const QByteArray& nodes = {},
                            const QByteArray& clip = R"("end": 100)")
    {
        QString joints;
        for (int index = 0; index <= bones; ++index) {
            joints +=
                QString(
                    R"(, {"id": "j%1", "type": "joint", "parent": "%2", "position": %3, "spring": {"amount": %4 %5}})")
                    .arg(QString::number(index), index == 0 ? "base" : 'j' + QString::number(index - 1),
                         index == 0 ? "[0, 0, 0]" : step, index < bones ? "1" : "0", spring);
        }
        return QString(
                   R"("nodes": [{"id": "base", "position": [0, 3, 0]} %1 %2], "clips": [{"start": 0, %3, "channels": [%4]}])")
            .arg(joints, nodes, clip, channels)
            .toUtf8();
    }

    /// The base rushes about at random for four seconds.
    static Document shaken(Document document, Random& random, double reach)
    {
        for (const Property property : {Property::Position, Property::Rotation}) {
            for (int axis = 0; axis < 3; ++axis) {
                Pairs keys;
                for (int frame = 0; frame <= 100; frame += 4) {
                    const double share = random.between(-1, 1);
                    keys.emplace_back(frame,
                                      property == Property::Rotation ? 120 * share
                                                                     : reach * share + (axis == 1 ? reach + 0.3 : 0));
                }
                document.clips[0].edit().channels[{{idOf(document, "base"), property, axis}}] = {curveOf(keys)};
            }
        }
        return document;
    }

    /// The deepest that a sprung bone lies in a collider that its joint is outside of, or under the floor. Distances
    /// are found by walking along each bone.
    static double deepestIn(const Pose& pose)
    {
        double deepest = 0;
        for (const NodePose& tip : pose.nodes) {
            const NodePose* joint = tip.parent < 0 ? nullptr : &pose.nodes[tip.parent];
            if (!joint || !joint->values.flag(Property::SpringCollides)) {
                continue;
            }
            const double thickness = joint->values.number(Property::SpringRadius);
            deepest = std::max(deepest, std::min(thickness, joint->origin().y()) - tip.origin().y());
            for (const NodePose& other : pose.nodes) {
                const Capsule capsule = colliderOf(other);
                const auto gapAt = [&](double share) {
                    const Vec3 point = joint->origin() + share * (tip.origin() - joint->origin());
                    return (capsule.nearestTo(point) - point).norm() - capsule.radius - thickness;
                };
                for (int step = 1; step <= 10 && capsule.radius > 0; ++step) {
                    deepest = std::max(deepest, std::min(gapAt(0), 0.0) - gapAt(step / 10.0));
                }
            }
        }
        return deepest;
    }

private slots:
    void anEditPlaysTheSameWhateverWasSimulatedBefore()
    {
        Random random;
        const auto tipAt = [](const Document& document, double frame) -> Vec3 {
            return Evaluator(document, 0).evaluate(frame).of(idOf(document, "j3")).origin();
        };
        const Document other = shaken(sceneOf(chain(3, "[0, -0.4, 0]", {})), random, 1);
        Document document = shaken(other, random, 1);
        for (int edit = 0; edit < 12; ++edit) {
            (void)tipAt(document, 100);
            KeyList& keys =
                document.clips[0].edit().channels.at({{idOf(document, "base"), Property::Position}}).curve.keys;
            const int index = random.below(keys.size());
            Key key = keys.key(index);
            key.value.x() += 0.5;
            keys = keys.changed({}, {&key, 1});
            const double frame = std::min(key.frame + random.between(-6, 10), 100.0);
            const Vec3 resumed = tipAt(document, frame);
            (void)tipAt(other, 100);
            QVERIFY(resumed == tipAt(document, frame));
        }
    }

    void aShoveRingsDownAsTheEquationSays_data()
    {
        QTest::addColumn<double>("fps");
        QTest::newRow("24") << 24.0;
        QTest::newRow("90") << 90.0;
    }

    void aShoveRingsDownAsTheEquationSays()
    {
        QFETCH(double, fps);
        // Half a second in, the base sets off at 0.01 a second, so x = −(v/ω′)·exp(−ζωt)·sin(ω′t).
        Document document = sceneOf(chain(1, "[0, 0.5, 0]", R"(, "frequency": 2, "damping": 0.2)"));
        document.fps = fps;
        document.clips[0].edit().channels[{{idOf(document, "base"), Property::Position, 0}}] = {
            curveOf({{fps / 2, 0}, {10.5 * fps, 0.1}}, {Interpolation::Linear})};
        const Evaluator evaluator(document, 0);
        const double pulsation = toRadians(720);
        const double ringing = pulsation * std::sqrt(1 - 0.04);
        for (const double seconds : {0.1, 0.33, 0.6, 1.07}) {
            const Pose pose = evaluator.evaluate((0.5 + seconds) * fps);
            COMPARE_NEAR(pose.of(idOf(document, "j1")).origin().x() - 0.01 * seconds,
                         -0.01 / ringing * std::exp(-0.2 * pulsation * seconds) * std::sin(ringing * seconds), 2e-6);
        }
    }

    void itStartsAndStaysWhereTheForcesBalance_data()
    {
        QTest::addColumn<QByteArray>("scene");
        QTest::addColumn<QByteArray>("spring");
        QTest::addColumn<Vec3>("direction");
        // The bone is 0.5 along X, and a force f bends it toward (0.5, 0, 0) + f/ω², with ω = 2π.
        const double stiffness = toRadians(360) * toRadians(360);
        QTest::newRow("gravity") << QByteArray() << QByteArray(R"(, "gravity": 1)") << Vec3(0.5, -9.81 / stiffness, 0);
        QTest::newRow("wind") << QByteArray(R"("wind": [0, 0, 4], )") << QByteArray(R"(, "drag": 3)")
                              << Vec3(0.5, 0, 12 / stiffness);
        QTest::newRow("no depth in 2D") << QByteArray(R"("space": "2d", "wind": [0, 2, 4], )")
                                        << QByteArray(R"(, "drag": 3)") << Vec3(0.5, 6 / stiffness, 0);
        QTest::newRow("at its limit") << QByteArray() << QByteArray(R"(, "gravity": 10, "angle": 45)")
                                      << Vec3(1, -1, 0);
    }

    void itStartsAndStaysWhereTheForcesBalance()
    {
        QFETCH(QByteArray, scene);
        QFETCH(QByteArray, spring);
        QFETCH(Vec3, direction);
        const Document document = sceneOf(scene + chain(1, "[0.5, 0, 0]", R"(, "frequency": 1)" + spring));
        for (const double frame : {0, 7, 100}) {
            COMPARE_NEAR(worldOf(document, "j1", frame).translation() - Vec3(0, 3, 0), 0.5 * direction.normalized(),
                         1e-3);
        }
    }

    void aChainNeverEndsAFrameInsideItsCollider()
    {
        Random random;
        const QByteArray obstacles =
            R"(, {"id": "body", "parent": "base", "collider": {"radius": 0.25, "start": [0.4, -0.1, 0], "end": [0.4, -0.9, 0]}},
            {"id": "arm", "parent": "base", "collider": {"radius": 0.1, "start": [-0.3, -0.5, -0.6], "end": [-0.3, -0.5, 0.6]}})";
        for (int round = 0; round < 8; ++round) {
            const QByteArray spring =
                R"(, "frequency": 1, "damping": 0.2, "gravity": 1, "radius": 0.03, "collides": true)";
            Document document =
                shaken(sceneOf(chain(6, "[0, -0.2, 0]", spring, {}, obstacles)), random, 0.3 * (round + 1));
            const Evaluator evaluator(document, 0);
            for (int step = 0; step < 400; ++step) {
                COMPARE_NEAR(deepestIn(evaluator.evaluate(0.26 * step)), 0, 1e-8);
            }
        }
    }

    void theSameMotionWouldHitThemWithoutCollisions()
    {
        Document document = acrobat();
        const auto deepest = [&](const Document& played) {
            const Evaluator evaluator(played, 0);
            double found = 0;
            for (int step = 0; step <= 216; ++step) {
                Pose pose = evaluator.evaluate(step / 3.0);
                std::ranges::for_each(pose.nodes,
                                      [&](NodePose& node) { node.values = document.node(node.node->id).values; });
                found = std::max(found, deepestIn(pose));
            }
            return found;
        };
        COMPARE_NEAR(deepest(document), 0, 1e-8);
        Document free = document;
        std::ranges::for_each(free.nodes,
                              [](Shared<Node>& node) { node.edit().values.setNumber(Property::SpringCollides, 0); });
        QVERIFY(deepest(free) > 0.03);
    }

    void aCycleLoopsExactlyEvenThroughCollisions()
    {
        Random random;
        const Document document =
            shaken(sceneOf(chain(4, "[0, -0.3, 0]", R"(, "frequency": 0.5, "damping": 0.02, "collides": true)", {}, {},
                                 R"("end": 48, "cycle": {})")),
                   random, 0.4);
        const Evaluator evaluator(document, 0);
        const auto tipAt = [&](double frame) { return evaluator.evaluate(frame).of(idOf(document, "j4")).origin(); };
        COMPARE_NEAR(tipAt(48 - 1e-7), tipAt(0), 1e-5);
        COMPARE_NEAR(tipAt(10.3 + 48 * 1000), tipAt(10.3), 1e-6);
    }

    void aLongClipHasNoSeamsAndAFarFrameIsQuick()
    {
        Document document = sceneOf(chain(3, "[0, -0.3, 0]", R"(, "damping": 0.9)",
                                          R"({"node": "base", "property": "position.x", "after": "cycle",
            "keys": [{"frame": 0, "value": 0}, {"frame": 7, "value": 0.2}, {"frame": 16, "value": 0}]})"));
        const Evaluator evaluator(document, 0);
        const auto tipAt = [&](double frame) { return evaluator.evaluate(frame).of(idOf(document, "j3")).origin(); };
        for (int frame = 80; frame < 400; ++frame) {
            COMPARE_NEAR(tipAt(frame), tipAt(64 + frame % 16), 1e-5);
        }
        COMPARE_NEAR(tipAt(16e6 + 3), tipAt(67), 1e-5);
    }

    void aNarrowedEvaluatorSwingsItsChainAlike()
    {
        const Evaluator whole(acrobat(), 0);
        const NodeId joint = idOf(whole.document(), "Cape R3");
        const Evaluator part = whole.narrowedTo(Excerpter(whole.document(), 0, Secondary::On), {joint});
        QVERIFY(!part.document().findByName("Cape L1"));
        for (const double frame : {8.4, 26.0, 41.7}) {
            COMPARE_NEAR(part.evaluate(frame).of(joint).world.matrix(), whole.evaluate(frame).of(joint).world.matrix(),
                         1e-12);
        }
    }

    void theOperationFallsOffDownTheChainAndServesEveryClip()
    {
        Scripted editor(acrobat());
        selectNamed(editor, {"Chest"});
        editor.run("spring.remove");
        const Vec3 stiff = shownWorld(editor, "Cape M end", 26).translation();
        selectNamed(editor, {"Cape M1"});
        VERIFY_CONTAINS(editor.run("spring.add", {{"frequency", 5}, {"tip_frequency", 1}}), "5 joints");
        QCOMPARE(editor.document().findByName("Cape M2")->values.number(Property::SpringFrequency), 4);
        QCOMPARE(editor.document().findByName("Cape M5")->values.number(Property::SpringFrequency), 1);
        const Vec3 sprung = shownWorld(editor, "Cape M end", 26).translation();
        QVERIFY((sprung - stiff).norm() > 0.2);
        editor.run("clip.duplicate");
        COMPARE_NEAR(shownWorld(editor, "Cape M end", 26).translation(), sprung, 1e-12);
    }

    void fittedCollidersPushNothingAtRest()
    {
        // The cloak hangs from the middle of the ball, and its bone leaves through the trunk's side.
        Scripted editor(
            sceneOf(R"("nodes": [{"id": "trunk", "type": "cube", "position": [0, 2, 0], "size": [0.6, 1.4, 0.6]},
            {"id": "head", "type": "sphere", "parent": "trunk", "position": [0, 1.2, 0]},
            {"id": "cloak", "type": "cube", "parent": "trunk", "position": [0, 1.2, 0], "size": [0.6, 1.6, 0.05], "pivot": [0, 0.8, 0.2]}])"));
        const Affine keyed = shownWorld(editor, "cloak", 5);
        selectNamed(editor, {"cloak"});
        VERIFY_CONTAINS(editor.run("spring.add", {{"gravity", 0}}), "2 colliders");
        COMPARE_NEAR(shownWorld(editor, "cloak", 5).matrix(), keyed.matrix(), 1e-3);
        const PropertyValues& head = editor.document().node(idOf(editor.document(), "head")).values;
        COMPARE_NEAR((head.vector(Property::ColliderStart) - head.vector(Property::ColliderEnd)).norm()
                         + 2 * head.number(Property::ColliderRadius),
                     1, 0.1);
    }

    void aLatticeAnchorsWhereItsObjectIsAttached_data()
    {
        QTest::addColumn<QByteArray>("nodes");
        QTest::addColumn<QString>("side");
        QTest::newRow("loose") << QByteArray(
            R"({"id": "g"}, {"id": "n", "type": "cube", "parent": "g", "position": [5, 0, 0]})")
                               << "-y";
        QTest::newRow("hung by its pivot")
            << QByteArray(R"({"id": "n", "type": "cube", "pivot": [0, 0.5, 0]})") << "+y";
        QTest::newRow("on a wall") << QByteArray(
            R"({"id": "w", "type": "cube"}, {"id": "n", "type": "cube", "parent": "w", "position": [1, 0, 0]})")
                                   << "-x";
    }

    void aLatticeAnchorsWhereItsObjectIsAttached()
    {
        QFETCH(QByteArray, nodes);
        QFETCH(QString, side);
        Scripted editor(sceneOf(R"("nodes": [)" + nodes + ']'));
        selectNamed(editor, {"n"});
        editor.run("grid.spring");
        QCOMPARE(infoOf(Property::Anchor)
                     .choices[editor.document().node(editor.selection().active()).values.choice<int>(Property::Anchor)],
                 side);
    }
};

KEYARC_TEST(JointSpringTest)
#include "JointSpringTest.moc"
