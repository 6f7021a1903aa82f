#include "core/edit/motion/Cleaning.h"

#include "core/edit/keys/Keying.h"
#include "core/edit/rig/Planting.h"
#include "core/eval/Links.h"
#include "core/eval/Track.h"
#include "core/humanoid/Grounding.h"
#include "tests/support/Reopening.h"
#include "tests/support/Scripted.h"

using namespace keyarc;
using namespace keyarc::test;

class CleaningTest : public QObject {
    Q_OBJECT

private slots:
    void feetArePlantedWithTheirRoll()
    {
        const Document walk = walker(96, 0.002);
        Scripted editor(walk);
        QVERIFY(editor.strays("leftToes", 37, 50) > 0.02);
        editor.run("motion.cleanFeet");
        QVERIFY(editor.strays("leftToes", 37, 50) < 4e-4);
        QVERIFY(editor.farthestFrom(walk) < 0.06);
        const NodeId foot = partOf(walk, "leftFoot");
        const Plant& plant = editor.clip().plants.at(plantAt(editor.clip(), foot, 40));
        COMPARE_NEAR(plant.start, 32, 1);
        COMPARE_NEAR(plant.end, 51, 1);
        COMPARE_NEAR(playedValue(editor.document(), editor.clip(), {foot, Property::IkRoll}, 50).x(), 35 * 25.0 / 36,
                     1.5);
        QVERIFY(playedValue(editor.document(), editor.clip(), {foot, Property::IkRoll}, 32).x() < -5);
        const ChannelId arm{{partOf(walk, "leftUpperArm"), Property::Rotation, 1}};
        QVERIFY(editor.clip().channels.at(arm) == walk.clips[0]->channels.at(arm));
    }

    void aPlantedLoopCanCycleInPlace()
    {
        Scripted editor(walker());
        editor.run("motion.makeLoop", {{"start", 32}, {"end", 64}});
        const Document travelling = editor.document();
        editor.run("cycle.inPlace");
        QVERIFY(editor.clip().cycle && editor.clip().plants.empty());
        const Evaluator before(travelling, 0);
        for (int frame = 32; frame <= 96; frame += 3) {
            COMPARE_NEAR(editor.at("hips", frame).z(), editor.at("hips", 32).z(), 0.05);
            COMPARE_NEAR(Vec3(editor.at("leftFoot", frame) - editor.at("hips", frame)),
                         Vec3(placeOf(before, "leftFoot", frame) - placeOf(before, "hips", frame)), 0.02);
        }
    }

    void aLoopOnTheSpotBecomesATravellingCycle()
    {
        Scripted editor(walker(32));
        editor.run("motion.inPlace");
        editor.run("motion.addRoot");
        editor.run("motion.travelFromFeet");
        QVERIFY(editor.clip().cycle);
        COMPARE_NEAR(editor.at("hips", 64).z() - editor.at("hips", 0).z(), 64 * 0.035, 0.1);
        const NodeId root = editor.document().node(partOf(editor.document(), "hips")).parent;
        COMPARE_NEAR(editor.evaluator().evaluate(32).of(root).origin().z(), 32 * 0.035, 0.05);
    }

    void travelFromFeetIsTheSameAtAnyFrameRate_data()
    {
        QTest::addColumn<double>("fps");
        QTest::addColumn<double>("hover"); // How far the standing foot floats between steps, in metres.
        for (const double fps : {12, 24, 25, 30, 60}) {
            QTest::addRow("%g fps", fps) << fps << 0.0;
            QTest::addRow("%g fps, hovering", fps) << fps << 0.05;
        }
    }

    void travelFromFeetIsTheSameAtAnyFrameRate()
    {
        QFETCH(double, fps);
        QFETCH(double, hover);
        Document figure = walker(32);
        const NodeId hips = partOf(figure, "hips");
        Clip& clip = figure.clips[0].edit();
        Pairs heights;
        for (int frame = 0; frame <= 32; ++frame) {
            heights.emplace_back(frame,
                                 playedValue(figure, clip, {hips, Property::Position, 1}, frame).x()
                                     + hover * std::min(3 * std::abs(std::sin(toRadians(180.0 * frame / 16))), 1.0));
        }
        clip.channels[{{hips, Property::Position, 1}}] = {curveOf(heights)};
        clip.channels[{{hips, Property::Position, 2}}] = {curveOf({{0, 0}})};
        Scripted editor(figure);
        editor.run("time.rate", {{"fps", fps}});
        editor.run("motion.travelFromFeet");
        const double period = 32 * fps / figure.fps;
        QVERIFY(editor.clip().cycle);
        COMPARE_NEAR(editor.clip().period(), period, 1e-9);
        COMPARE_NEAR(editor.at("hips", period).z() - editor.at("hips", 0).z(), 1.12, 0.03);
        QCOMPARE(editor.clip().plants.size(), 2U);
    }

    void aFootThatGoesBackUnevenlyIsPlantedForItsWholeStep()
    {
        Document figure = walker(32);
        // A surge of the hips, twice in each step, is all that is left of the travel.
        Pairs surge;
        for (int frame = 0; frame <= 32; ++frame) {
            surge.emplace_back(frame, 0.025 * std::sin(toRadians(360.0 * frame / 8)));
        }
        figure.clips[0].edit().channels[{{partOf(figure, "hips"), Property::Position, 2}}] = {curveOf(surge)};
        Scripted editor(figure);
        editor.run("motion.travelFromFeet");
        QVERIFY(editor.strays("leftToes", 4, 17) < 1e-3);
        QVERIFY(editor.strays("rightToes", 20, 32) < 1e-3);
    }

    void aFootfallEndsWhereItsLegCannotHoldIt()
    {
        const Document walk = walker();
        const Humanoid map = humanoidsOf(walk).at(0);
        const CharacterEdit edit(walk, 0, map, captureTolerance, true);
        const Outlines outlines(walk, map);
        const auto sinkingFor = [&](const Footfalls& footfalls) {
            WorldMotion motion = edit.motion;
            (void)groundFeet(edit.physique, outlines, motion, footfalls);
            double most = 0;
            for (int sample = 0; sample < motion.size(); ++sample) {
                most = std::max(most, edit.motion[map.hips()][sample].place.y() - motion[map.hips()][sample].place.y());
            }
            return most;
        };
        Footfalls footfalls;
        // The first runs on far into the swing, and the second is the true stance.
        footfalls[leftSide] = {{{32, 60}}, {{64, 83}}};
        QVERIFY(sinkingFor(footfalls) > 0.1);
        footfalls = withinReach(edit.physique, outlines, edit.motion, footfalls);
        QVERIFY(sinkingFor(footfalls) < 0.06);
        QVERIFY(footfalls[leftSide][0].span.first <= 35 && footfalls[leftSide][0].span.last >= 51);
        QVERIFY(footfalls[leftSide][1].span == (SampleSpan{64, 83}));
    }

    void aJointThatSlidesGoesOnSlidingUnderIk_data()
    {
        QTest::addColumn<QString>("part");
        QTest::addColumn<QString>("parent");
        QTest::newRow("a thigh in its socket") << "leftUpperLeg" << "hips";
        QTest::newRow("a stretching thigh") << "leftLowerLeg" << "leftUpperLeg";
    }

    void aJointThatSlidesGoesOnSlidingUnderIk()
    {
        QFETCH(QString, part);
        QFETCH(QString, parent);
        Document figure = walker();
        const Address height{partOf(figure, part), Property::Position, 1};
        const double rest = figure.stored(height).x();
        figure.clips[0].edit().channels[{height}] = {curveOf({{0, rest}, {20, rest}, {26, rest + 0.06}, {32, rest}})};
        Scripted editor(figure);
        const auto span = [&](int frame) { return (editor.at(part, frame) - editor.at(parent, frame)).norm(); };
        const Vec2 before(span(10), span(26));
        editor.run("motion.cleanFeet");
        COMPARE_NEAR(Vec2(span(10), span(26)), before, 0.004);
    }

    void footstepsAreMarkedOnceInALoop()
    {
        Scripted editor(walker());
        editor.run("motion.makeLoop", {{"start", 40}, {"end", 72}});
        editor.run("marker.footsteps");
        const auto& markers = editor.clip().markers;
        QCOMPARE(markers.size(), 2U);
        COMPARE_NEAR(markers.begin()->first, 48, 1);
        QCOMPARE(markers.begin()->second, (TimeMarker{"footstep", "RightFoot"}));
        COMPARE_NEAR(markers.rbegin()->first, 64, 1);
    }

    void trimmedKeysAndMutedLayersAreKept_data()
    {
        QTest::addColumn<QString>("id");
        for (const char* id : {"motion.cleanFeet", "motion.denoise", "motion.moveTravel"}) {
            QTest::newRow(id) << id;
        }
    }

    void trimmedKeysAndMutedLayersAreKept()
    {
        QFETCH(QString, id);
        Document walk = walker();
        Clip& clip = walk.clips[0].edit();
        clip.start = 30;
        clip.end = 60;
        clip.layers = {{1, "Crouch", true}};
        const ChannelId crouch{{partOf(walk, "hips"), Property::Position, 1}, 1};
        clip.channels[crouch] = {curveOf({{30, 0}, {40, -0.2}})};
        Scripted editor(walk);
        editor.run(id);
        QCOMPARE(editor.clip().end, 60);
        QVERIFY(editor.clip().channels.contains(crouch));
        for (const double frame : {5, 90}) {
            COMPARE_NEAR(editor.at("leftFoot", frame), placeOf(Evaluator(walk, 0), "leftFoot", frame), 0.04);
        }
    }

    void plantFootOffersTheContactsRange()
    {
        Scripted editor(walker(96, 0.002));
        editor.select(std::array{partOf(editor.document(), "rightFoot")});
        editor.setFrame(25);
        editor.run("plant.add");
        QCOMPARE(editor.clip().plants.size(), 1);
        COMPARE_NEAR(editor.clip().plants[0].start, 16, 1);
        COMPARE_NEAR(editor.clip().plants[0].end, 35, 1);
        QVERIFY(editor.strays("rightToes", 21, 34) < 4e-4);
        QVERIFY(editor.strays("leftToes", 37, 50) > 0.01);

        editor.select(std::array{partOf(editor.document(), "leftFoot")});
        editor.setFrame(40);
        editor.run("plant.add");
        QCOMPARE(editor.clip().plants.size(), 2);
        QVERIFY(editor.strays("leftToes", 37, 50) < 4e-4);
    }

    void aMovedFootprintTakesItsSwingsAlong()
    {
        Scripted cleaned(walker());
        cleaned.run("motion.cleanFeet");
        Document moved = cleaned.document();
        moveFootprint(moved, 0, cleaned.evaluator().evaluate(40),
                      linkOf(moved, cleaned.clip(), partOf(moved, "leftFoot"), Property::IkTarget), {0.1, 0, 0});
        const Evaluator after(moved, 0);
        const auto shift = [&](double frame) {
            return (placeOf(after, "leftFoot", frame) - cleaned.at("leftFoot", frame)).x();
        };
        COMPARE_NEAR(shift(40), 0.1, 1e-6);
        COMPARE_NEAR(shift(10), 0, 1e-6);
        COMPARE_NEAR(shift(70), 0, 1e-6);
        for (int frame = 19; frame < 64; ++frame) {
            QVERIFY(std::abs(shift(frame + 1) - shift(frame)) < 0.025);
        }
    }

    void spikesAndJitterGoAndTheMotionStays()
    {
        const Document walk = walker();
        Document noisy = walk;
        const Address swing{partOf(walk, "leftUpperArm"), Property::Rotation, 1};
        for (int frame = 1; frame < 96; ++frame) {
            const double noise = (frame % 2 == 0 ? 0.4 : -0.4) + (frame == 30 || frame == 60 || frame == 61 ? 40 : 0);
            setKey(noisy, {0, double(frame)}, swing,
                   playedValue(walk, *walk.clips[0], swing, frame) + scalarValue(noise));
        }
        Scripted editor(noisy);
        editor.select(std::array{swing.owner});
        VERIFY_CONTAINS(editor.run("motion.denoise", {{"selected", true}, {"tolerance", 0.1}}), "2 spikes");
        for (int frame = 2; frame < 95; ++frame) {
            COMPARE_NEAR(playedValue(editor.document(), editor.clip(), swing, frame).x(),
                         25 * std::cos(toRadians(360.0 * frame / 32)), frame < 57 || frame > 64 ? 0.7 : 1.5);
        }
    }

    void aLoopIsWholeStridesWithNoSeam_data()
    {
        QTest::addColumn<Arguments>("range");
        QTest::newRow("suggested") << Arguments();
        QTest::newRow("a frame too long") << Arguments{{"start", 8}, {"end", 41}};
    }

    void aLoopIsWholeStridesWithNoSeam()
    {
        QFETCH(Arguments, range);
        Scripted editor(walker(85, 0.002));
        editor.run("motion.makeLoop", range);
        const double start = editor.clip().start;
        const double period = editor.clip().period();
        QVERIFY(range.isEmpty() ? period == 32 || period == 64 : period == 33);
        for (const char* part : {"hips", "leftToes", "rightFoot", "leftLowerLeg", "rightHand"}) {
            const auto at = [&](double frames) { return editor.at(part, start + frames); };
            COMPARE_NEAR(at(2 * period + 5) - at(5), Vec3(0, 0, 0.07 * period), 1e-3);
            COMPARE_NEAR((at(period + 0.01) - at(period)) / 0.01, (at(period) - at(period - 0.01)) / 0.01, 0.007);
        }
        QCOMPARE(std::ssize(editor.clip().plants), 2 * std::lround(period / 32));
        const Plant& plant = editor.clip().plants.front();
        QVERIFY(
            editor.strays("leftToes", static_cast<int>(plant.start + period) + 6, static_cast<int>(plant.end + period))
            < 4e-4);
        QCOMPARE(lostOnReopening(editor.document()), QString());
    }

    void aPoseThatIsNotKeyedOutlivesALoop()
    {
        Document walk = walker();
        setValue(walk, {0, 12}, {partOf(walk, "head"), Property::Rotation, 0}, scalarValue(30));
        Scripted editor(walk);
        editor.run("motion.makeLoop");
        QCOMPARE(editor.clip().unkeyed, walk.clips[0]->unkeyed);
    }

    void travelMovesBetweenHipsAndRootAndTheBodyStays_data()
    {
        QTest::addColumn<QStringList>("first");
        QTest::newRow("a capture") << QStringList();
        QTest::newRow("planted") << QStringList("motion.cleanFeet");
        QTest::newRow("a loop") << QStringList("motion.makeLoop");
    }

    void travelMovesBetweenHipsAndRootAndTheBodyStays()
    {
        QFETCH(QStringList, first);
        Scripted editor(walker(85));
        std::ranges::for_each(first, [&](const QString& id) { editor.run(id); });
        const Document before = editor.document();
        const double start = editor.clip().start;
        const double far = editor.clip().cycle ? 100 : 85;
        editor.run("motion.moveTravel");
        QVERIFY(editor.farthestFrom(before) < 0.003);
        COMPARE_NEAR(editor.at("Root", start + far) - editor.at("Root", start), Vec3(0, 0, 0.035 * far), 0.01);
        COMPARE_NEAR(editor.at("leftToes", start + far), placeOf(Evaluator(before, 0), "leftToes", start + far), 0.003);
        editor.run("motion.moveTravel", {{"to", "hips"}});
        QVERIFY(editor.farthestFrom(before) < 0.005);
        COMPARE_NEAR(editor.at("Root", start + far), Vec3::Zero(), 1e-6);
        COMPARE_NEAR(editor.at("leftToes", start + far), placeOf(Evaluator(before, 0), "leftToes", start + far), 0.005);
    }

    void aClipStartsAtTheOriginFacingForward()
    {
        Scripted editor(walker());
        editor.run("motion.cleanFeet");
        const Document straight = editor.document();
        Document astray = walker();
        const Affine rest = Eigen::Translation3d(3, 0, -2) * Affine(turnAbout(Vec3::UnitY(), 130));
        for (const Address& address : astray.addressesOf(partOf(astray, "hips"), Property::Rest)) {
            astray.clips[0].edit().fixed[address] = scalarValue(rest.data()[address.index]);
        }
        editor.open(astray);
        editor.run("motion.cleanFeet");
        VERIFY_CONTAINS(editor.run("motion.startAtOrigin"), "-130°");
        QVERIFY(editor.farthestFrom(straight) < 0.015);
    }

    void travelIsTakenOutAndFoundAgainFromTheFeet()
    {
        Scripted editor(walker());
        VERIFY_CONTAINS(errorOf([&] { return editor.run("motion.travelFromFeet"); }), "they show no travel");
        editor.run("motion.inPlace");
        QVERIFY(editor.strays("hips", 0, 96) < 0.045);
        VERIFY_CONTAINS(errorOf([&] { return editor.run("motion.cleanFeet"); }), "Travel from Feet");
        editor.run("motion.travelFromFeet");
        COMPARE_NEAR(editor.at("hips", 96).z(), 3.36, 0.07);
        QVERIFY(editor.strays("leftToes", 37, 50) < 4e-4);
    }
};

KEYARC_TEST(CleaningTest)
#include "CleaningTest.moc"
