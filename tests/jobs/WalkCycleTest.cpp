#include "core/edit/rig/RestPose.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Symmetry.h"
#include "core/io/scene/SceneFile.h"
#include "tests/support/WindowDriver.h"
#include "widgets/panels/NodeTree.h"

#include <QFileInfo>

using namespace keyarc;
using namespace keyarc::test;

/// KEYARC_CHARACTERS adds files to walk: "path,left ankle,left hand,forward axis;…".
class WalkCycleTest : public WindowDriver {
    Q_OBJECT

    [[nodiscard]] QString nameOf(NodeId id) const { return document().node(id).name; }
    [[nodiscard]] QString above(const QString& name) const { return nameOf(posed(name).node->parent); }
    [[nodiscard]] QString other(const QString& name) const
    {
        return nameOf(m_symmetry.partnerOf(idOf(document(), name)));
    }
    [[nodiscard]] Pose poseAt(double frame) const { return editor().evaluator().evaluate(frame); }
    [[nodiscard]] Affine worldAt(const QString& name, double frame) const
    {
        return poseAt(frame).of(idOf(document(), name)).world;
    }
    void goTo(double frame) const { typeInto("Frame", QString::number(frame)); }

    void pick(const QString& name) const
    {
        auto& tree = find<NodeTree>();
        tree.scrollToItem(tree.itemOf(idOf(document(), name)));
        clickItem(tree, tree.itemOf(idOf(document(), name)));
    }

    /// In lengths of the leg, by the move tool's middle handle.
    void move(const QString& name, double forward, double up) const
    {
        pick(name);
        const Vec3 from = posed(name).origin();
        drag(view(),
             {pixelOf(from), pixelOf(from) + Vec2(9, 9),
              pixelOf(from + m_leg * (forward * m_forward + up * Vec3::UnitY()))});
    }

    void turn(const QString& name, int degrees) const
    {
        pick(name);
        enter(view());
        choose("transform.rotate");
        QTest::keyClicks(&view(), QString::number(degrees));
        QTest::keyClick(&view(), Qt::Key_Return);
    }

    void addIk()
    {
        const Vec3 knee = posed(above(m_ankle)).origin();
        m_leg = (knee - posed(m_ankle).origin()).norm() + (knee - posed(above(above(m_ankle))).origin()).norm();
        m_symmetry = symmetryOf(document(), editor().clip(), idOf(document(), m_ankle));
        m_hips = nameOf(hubOf(document(), editor().clip(), idOf(document(), m_ankle)));
        enter(view());
        press(m_forward.x() > 0 ? Qt::Key_1 : Qt::Key_3);
        const Vec2 shin = (pixelOf(knee) + pixelOf(posed(m_ankle).origin())) / 2;
        click(view(), shin);
        QVERIFY(QStringList({above(m_ankle), other(above(m_ankle))}).contains(nameOf(editor().selection().active())));

        const Evaluator before = editor().evaluator();
        for (const QString& ankle : {m_ankle, other(m_ankle)}) {
            pick(ankle);
            useTool("ik.add");
            QVERIFY(posed(ankle + " target").isShown() && posed(ankle + " pole").isShown());
        }
        for (int frame = 0; frame <= editor().clip().end; ++frame) {
            COMPARE_NEAR(worldAt(above(m_ankle), frame).translation(),
                         before.evaluate(frame).of(idOf(document(), above(m_ankle))).origin(), 0.005 * m_leg);
        }
    }

    void block()
    {
        choose("clip.add");
        typeInto("Start", "0");
        typeInto("End", "24");
        goTo(0);
        pick(m_hips);
        useTool("cycle.rootMotion",
                {{m_forward.x() > 0 ? "Root motion X" : "Root motion Z", QString::number(m_leg, 'g', 17)}});
        clickButton("key.stepped");
        move(m_hips, 0, -0.12);
        move(m_ankle + " target", 0.25, 0);
        move(other(m_ankle) + " target", -0.25, 0);
        turn(above(above(m_hand)), 25);
        press(QKeySequence("Shift+A"));
        QVERIFY(editor().clip().unkeyed.empty());
        copyToOtherStep(0);

        goTo(6);
        move(m_hips, 0.25, 0.05);
        move(other(m_ankle) + " target", 0.5, 0.2);
        press(QKeySequence("Shift+A"));
        copyToOtherStep(6);
        COMPARE_NEAR(jointGap(poseAt(6), poseAt(11.9)), 0, 1e-9);
    }

    void copyToOtherStep(double frame)
    {
        choose("select.character");
        choose("pose.copy");
        choose("pose.pasteOpposite");
        for (const QString& name : {m_ankle, above(m_ankle), other(m_ankle), m_hand, m_hips}) {
            // A model is seldom exactly symmetrical.
            const Pose rest = restPose(document());
            const Vec3 skew = rest.of(idOf(document(), other(name))).origin()
                - m_symmetry.reflection() * rest.of(idOf(document(), name)).origin();
            COMPARE_NEAR(worldAt(other(name), frame + 12).translation(),
                         m_symmetry.reflection() * worldAt(name, frame).translation() + m_leg / 2 * m_forward,
                         2 * skew.norm() + 0.002 * m_leg);
        }
    }

    void verifyThePlant() const
    {
        const Affine first = worldAt(m_ankle, 0);
        for (int step = 0; step <= 120; ++step) {
            for (const int round : {0, 3}) {
                const Affine foot = worldAt(m_ankle, step / 10.0 + 24 * round);
                COMPARE_NEAR(foot.translation(), first.translation() + round * m_leg * m_forward, 1e-6 * m_leg);
                COMPARE_NEAR(degreesBetween(properTurn(foot.linear()), properTurn(first.linear())), 0, 1e-3);
            }
        }
    }

    void plant()
    {
        goTo(0);
        pick(m_ankle);
        useTool("plant.add");
        QVERIFY(editor().clip().plants.at(0).end == 12);
        clickButton("key.auto");
        goTo(3);
        const Vec3 knee = posed(above(m_ankle)).origin();
        move(m_hips, 0.12, -0.06);
        QVERIFY((posed(above(m_ankle)).origin() - knee).norm() > 0.02 * m_leg);
        verifyThePlant();
    }

    void switchAnArm()
    {
        goTo(6);
        turn(above(m_hand), 20);
        pick(m_hand);
        useTool("ik.add");
        goTo(0);
        press(QKeySequence("Shift+I"));
        for (const int frame : {8, 16}) {
            goTo(frame);
            const Pose before = editor().pose();
            pick(m_hand);
            press(QKeySequence("Shift+I"));
            QCOMPARE(posed(m_hand).reach()->blend, frame == 8 ? 1.0 : 0.0);
            COMPARE_NEAR(jointGap(before, editor().pose()), 0, 1e-4 * std::max(m_leg, 1.0));
        }
    }

    void spline()
    {
        clickButton("key.stepped");
        choose("select.character");
        enter(curves());
        press(QKeySequence("Ctrl+A"));
        clickButton("interpolation.spline");
        const auto heightAt = [&](double frame) {
            return worldAt(other(m_ankle) + " target", frame).translation().y();
        };
        COMPARE_NEAR(heightAt(15), heightAt(12), 1e-9 * m_leg);
        const auto velocity = [&](double frame) {
            return Vec3((worldAt(m_hips, frame + 1e-3).translation() - worldAt(m_hips, frame).translation()) * 1e3);
        };
        COMPARE_NEAR(velocity(23.999), velocity(24), 1e-3 * m_leg);
        QVERIFY(velocity(24).dot(m_forward) > 0.02 * m_leg);
        for (const double frame : {8, 16}) {
            COMPARE_NEAR(worldAt(m_hand, frame - 1e-4).translation(), worldAt(m_hand, frame + 1e-4).translation(),
                         1e-3 * m_leg);
        }
        QCOMPARE(poseAt(4).of(idOf(document(), m_hand)).reach()->blend, 0.0);

        const NodeId forearm = idOf(document(), other(above(m_hand)));
        const Quat late = poseAt(23).of(forearm).values.rotation();
        pick(nameOf(forearm));
        useTool("curves.offset", {{"Delay", "2"}});
        COMPARE_NEAR(degreesBetween(poseAt(1).of(forearm).values.rotation(), late), 0, 1e-6);
        verifyThePlant();
    }

    void polish()
    {
        pick(m_ankle);
        clickButton("view.trails");
        clickButton("view.ghosts");
        const Trail& trail = window().viewports().trails().shown().at(0).trail;
        COMPARE_NEAR(trail.dots.at(5).point, worldAt(m_ankle, trail.dots.at(5).grip.frame).translation(), 1e-12);
        QCOMPARE(trail.drivers.at(0).address.owner, idOf(document(), m_ankle + " target"));

        goTo(18);
        move(m_hips, 0, 0.4);
        const auto sharpestTurn = [&] {
            const auto kneeAt = [&](int step) {
                return poseAt(13 + step / 50.0).of(idOf(document(), above(other(m_ankle)))).rigged().rotation;
            };
            double sharpest = 0;
            for (int step = 0; step < 250; ++step) {
                sharpest = std::max(sharpest,
                                    std::abs(degreesBetween(kneeAt(step), kneeAt(step + 1))
                                             - degreesBetween(kneeAt(step + 1), kneeAt(step + 2))));
            }
            return sharpest;
        };
        const double pop = sharpestTurn();
        select({m_ankle, other(m_ankle)});
        useTool("ik.soften", {{"Soft reach", "0.05"}});
        QVERIFY2(sharpestTurn() < pop / 10, qPrintable(QString("%1 against %2").arg(sharpestTurn()).arg(pop)));
        verifyThePlant();
        const Document saved = readScene(writeScene(document())).document;
        QCOMPARE(jointGap(Evaluator(saved, editor().clipIndex()).evaluate(30.5), poseAt(30.5)), 0.0);
    }

    void rollTheFoot()
    {
        pick(m_ankle + " target");
        goTo(8);
        clickButton("Key Foot roll");
        goTo(12);
        const Vec3 flat = posed(m_ankle).origin();
        typeInto("Foot roll", "25");
        QVERIFY(posed(m_ankle).origin().y() > flat.y() + 0.01 * m_leg);
        COMPARE_NEAR(worldAt(m_ankle, 8).translation(), flat, 1e-6 * m_leg);
        QCOMPARE(std::ranges::count(curves().shownChannels(), ChannelId{{idOf(document(), m_ankle), Property::IkRoll}}),
                 1);
    }

    void exportForAGame()
    {
        const QStringList report = exportTo(pathOf("walk.glb"));
        for (const char* label : {"Worst joint error 0", "Foot slide 0", "Seam gap 0"}) {
            VERIFY_CONTAINS(report.join('\n'), label);
        }
        QVERIFY2(report.filter("over the tolerance").isEmpty(), qPrintable(report.join('\n')));
        const Document copy = loadFile(pathOf("walk.glb")).document;
        const Evaluator played(copy, editor().clipIndex());
        for (int step = 0; step <= 80; ++step) {
            COMPARE_NEAR(played.evaluate(step * 0.3).of(idOf(copy, m_ankle)).origin(),
                         poseAt(editor().clip().start + step * 0.3).of(idOf(document(), m_ankle)).origin(), 1e-3);
        }
        QVERIFY(QFile::remove(pathOf("walk.glb")));
    }

    QString m_ankle;
    QString m_hand;
    QString m_hips;
    Vec3 m_forward;
    double m_leg = 0;
    Symmetry m_symmetry;

private slots:
    void aCharacterWalks_data()
    {
        QTest::addColumn<QStringList>("character");
        QTest::newRow("built in") << QStringList{"", "Ankle L", "Hand L", "z"};
        for (const QString& entry : qEnvironmentVariable("KEYARC_CHARACTERS").split(';', Qt::SkipEmptyParts)) {
            QTest::newRow(qPrintable(QFileInfo(entry.section(',', 0, 0)).fileName())) << entry.split(',');
        }
    }

    void aCharacterWalks()
    {
        QFETCH(QStringList, character);
        character.at(0).isEmpty() ? openScene(biped()) : window().openFile(character.at(0));
        m_ankle = character.at(1);
        m_hand = character.at(2);
        m_forward = character.at(3) == "x" ? Vec3::UnitX() : Vec3::UnitZ();
        for (const auto step : {&WalkCycleTest::addIk, &WalkCycleTest::block, &WalkCycleTest::plant,
                                &WalkCycleTest::switchAnArm, &WalkCycleTest::spline, &WalkCycleTest::polish,
                                &WalkCycleTest::rollTheFoot, &WalkCycleTest::exportForAGame}) {
            QVERIFY(!QTest::currentTestFailed());
            (this->*step)();
        }
    }
};

KEYARC_TEST(WalkCycleTest)
#include "WalkCycleTest.moc"
