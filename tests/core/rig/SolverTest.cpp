#include "tests/support/Checks.h"
#include "tests/support/Panda.h"
#include "tests/support/Samples.h"

#include <QTest>

using namespace keyarc;
using namespace keyarc::test;

namespace {

/// Bones of length 1 up Y, each inner joint bent by this much about Z.
Bones chainOf(int count, double degrees)
{
    Bones bones{{}};
    for (int index = 0; index < count; ++index) {
        bones.push_back({.parent = index,
                         .offset = Affine(Eigen::Translation3d(Vec3::UnitY())),
                         .turn = turnAbout(Vec3::UnitZ(), index + 1 < count ? degrees : 0)});
    }
    return bones;
}

/// By plain products of matrices.
Affine placeOf(const Bones& bones, int index)
{
    return index < 0 ? Affine::Identity()
                     : placeOf(bones, bones[index].parent) * bones[index].offset * bones[index].turn;
}

Vec3 tipOf(const Bones& bones)
{
    return placeOf(bones, static_cast<int>(bones.size()) - 1).translation();
}

Bones solved(Bones bones, const LimbGoal& goal, bool planar = false)
{
    const int tip = static_cast<int>(bones.size()) - 1;
    solveTree(bones, std::array{TipGoal{tip, tip, 1, goal}}, planar);
    return bones;
}

double largestMove(const Bones& a, const Bones& b)
{
    const PlacedBones first(a);
    const PlacedBones second(b);
    double largest = 0;
    for (int index = 0; index < std::ssize(a); ++index) {
        largest = std::max(largest, (first.origin(index) - second.origin(index)).norm());
    }
    return largest;
}

/// A spine of two bones, with an arm of two on each side. The hands are bones 5 and 8.
Bones torso()
{
    Bones bones = chainOf(2, 5);
    for (const double side : {1, -1}) {
        for (int step = 0; step < 3; ++step) {
            bones.push_back({.parent = step == 0 ? 2 : static_cast<int>(bones.size()) - 1,
                             .offset = Affine(Eigen::Translation3d(side * (step == 0 ? 0.4 : 1), 0, 0)),
                             .turn = turnAbout(Vec3::UnitY(), step == 1 ? -30 * side : 0)});
        }
    }
    return bones;
}

} // namespace

class SolverTest : public QObject {
    Q_OBJECT

private slots:
    void twoBonesMakeTheTriangleOnThePolesSide()
    {
        // Sides of 3, 4 and 5: the knee is 1.8 along the line to the goal, and 2.4 out from it.
        const Vec3 upper(0, -3, 0);
        const Vec3 lower(0, -4, 0);
        const TwoBoneTurns turns = solveTwoBones(upper, lower, Vec3::UnitX(), {{5, 0, 0}, Vec3(-2, 0, 9)});
        COMPARE_NEAR(turns.whole * upper, Vec3(1.8, 0, 2.4), 1e-12);
        COMPARE_NEAR(turns.whole * (upper + turns.lower * lower), Vec3(5, 0, 0), 1e-12);
    }

    void aKneeKeyedPastStraightIsKeptAndThenComesRound()
    {
        const Vec3 upper(0, -1, 0);
        const Vec3 lower = turnAbout(Vec3::UnitX(), -5) * upper;
        const auto kneeAt = [&](double share) {
            const Bearing bearing{share * (upper + lower), Vec3(0, 0, 9)};
            return Vec3(solveTwoBones(upper, lower, -Vec3::UnitX(), bearing).whole * upper);
        };
        COMPARE_NEAR(kneeAt(1), upper, 1e-9);
        QVERIFY(kneeAt(0.9).z() > 0.4 && std::abs(kneeAt(0.9).x()) < 1e-9);
        for (int step = 0; step < 200; ++step) {
            COMPARE_NEAR(kneeAt(1 - 1e-4 * step), kneeAt(1 - 1e-4 * (step + 1)), 0.02);
        }
    }

    void anyChainReachesWhatItCan_data()
    {
        QTest::addColumn<int>("count");
        QTest::addColumn<Vec3>("scale");
        QTest::addColumn<bool>("empty");
        for (const int count : {2, 3, 7}) {
            QTest::addRow("%d plain", count) << count << Vec3(1, 1, 1) << false;
            QTest::addRow("%d mirrored", count) << count << Vec3(-1.5, 1.5, 1.5) << false;
            QTest::addRow("%d squashed", count) << count << Vec3(1.2, 0.9, 1) << false;
            QTest::addRow("%d with a bone of no length", count) << count << Vec3(1, 1, 1) << true;
        }
    }

    void anyChainReachesWhatItCan()
    {
        QFETCH(int, count);
        QFETCH(Vec3, scale);
        QFETCH(bool, empty);
        Random random;
        for (int round = 0; round < 40; ++round) {
            Bones bones = chainOf(count, round % 2 * 20);
            bones[1].offset = Eigen::Scaling(scale) * bones[1].offset;
            bones[1].offsetTurn = properTurn(bones[1].offset.linear());
            bones[1 + random.below(count)].offset.translation() *= empty ? 0 : 1;
            Bones posed = bones;
            std::ranges::for_each(posed, [&](Bone& bone) { bone.turn = fromRotationVector(random.vector(70)); });
            const auto pole = round % 4 < 2 ? std::optional(random.vector(5)) : std::nullopt;
            COMPARE_NEAR(tipOf(solved(bones, {{tipOf(posed), pole}})), tipOf(posed), 1e-6);
        }
    }

    void aChainThatIsThereAlreadyStays()
    {
        Random random;
        for (int round = 0; round < 100; ++round) {
            Bones bones = chainOf(2 + round % 5, 0);
            std::ranges::for_each(bones, [&](Bone& bone) { bone.turn = fromRotationVector(random.vector(40)); });
            LimbGoal goal{{tipOf(bones)}};
            goal.bearing.pole =
                round % 2 == 0 ? std::optional(hingeOf(bones, goal, false).cross(tipOf(bones))) : std::nullopt;
            const Bones result = solved(bones, goal);
            for (std::size_t index = 0; index < bones.size(); ++index) {
                COMPARE_NEAR(degreesBetween(result[index].turn, bones[index].turn), 0, 1e-5);
            }
        }
    }

    void aFreeChainNeverPops_data()
    {
        QTest::addColumn<int>("count");
        QTest::addColumn<double>("bend");
        QTest::addColumn<bool>("poled");
        QTest::addColumn<bool>("planar");
        for (const int count : {2, 3, 5, 9}) {
            for (const double bend : {0, 12}) {
                QTest::addRow("%d bent %g", count, bend) << count << bend << false << false;
                QTest::addRow("%d bent %g with a pole", count, bend) << count << bend << true << false;
                QTest::addRow("%d bent %g in 2D", count, bend) << count << bend << false << true;
            }
        }
    }

    /// A pop is a step that stays large however finely it is halved.
    void aFreeChainNeverPops()
    {
        QFETCH(int, count);
        QFETCH(double, bend);
        QFETCH(bool, poled);
        QFETCH(bool, planar);
        Random random;
        const Bones bones = chainOf(count, bend);
        for (int round = 0; round < 6; ++round) {
            const Vec3 flat(1, 1, planar ? 0 : 1);
            const Vec3 from = random.vector(0.8 * count).cwiseProduct(flat);
            const Vec3 to = random.vector(0.8 * count).cwiseProduct(flat);
            const auto pole = poled ? std::optional(random.vector(count)) : std::nullopt;
            const auto at = [&](double t) { return solved(bones, {{from + t * (to - from), pole}}, planar); };
            Vec2 span(0, 1);
            for (const int parts : {40, 8, 8, 8, 8, 8, 8, 8}) {
                const Vec2 whole = span;
                double largest = -1;
                for (int part = 0; part < parts; ++part) {
                    const Vec2 piece = whole.x() + (whole.y() - whole.x()) / parts * Vec2(part, part + 1).array();
                    const double move = largestMove(at(piece.x()), at(piece.y()));
                    span = move > largest ? piece : span;
                    largest = std::max(largest, move);
                }
            }
            COMPARE_NEAR(largestMove(at(span.x()), at(span.y())), 0, 1e-3 * count);
        }
    }

    void aStiffJointTurnsLess()
    {
        const LimbGoal goal{{{2, 2, 1}}};
        for (const int joint : {0, 2}) {
            Bones bones = chainOf(5, -15);
            const auto turnOf = [&] { return degreesBetween(solved(bones, goal)[joint].turn, bones[joint].turn); };
            const double free = turnOf();
            bones[joint].freedom = 0.1;
            QVERIFY(turnOf() < 0.5 * free);
            bones[joint].freedom = 0;
            COMPARE_NEAR(turnOf(), 0, 1e-9);
            COMPARE_NEAR(tipOf(solved(bones, goal)), goal.bearing.goal, 1e-8);
        }
    }

    void aHingeBendsOnlyItsOwnWay()
    {
        Bones bones = chainOf(2, 0);
        bones[1].limits = {{0, 0, -90}, {0, 0, 0}};
        // Sides of 1, 1 and √3 meet at 120°.
        const Bones result = solved(bones, {{{0, std::sqrt(3), 0}}});
        COMPARE_NEAR(toEuler(result[1].turn, EulerOrder::Xyz), Vec3(0, 0, -60), 1e-6);
        COMPARE_NEAR(tipOf(solved(bones, {{{0, 0.5, 0}}})), Vec3(0, std::sqrt(2), 0), 1e-4);
    }

    void softReachHasNoPop()
    {
        const Bones bones = chainOf(2, 30);
        const auto fastestKnee = [&](double soft) {
            double fastest = 0;
            for (int step = 0; step < 500; ++step) {
                const auto at = [&](int index) {
                    return solved(bones, {.bearing = {{0, 1.7 + 0.001 * index, 0}}, .soft = soft});
                };
                fastest = std::max(fastest, largestMove(at(step), at(step + 1)) / 0.001);
            }
            return fastest;
        };
        QVERIFY(fastestKnee(0) > 25);
        QVERIFY(fastestKnee(0.05) < 2);
        for (const double distance : {1.0, 1.95, 3.0}) {
            const Vec3 goal(distance, 0, 0);
            COMPARE_NEAR(tipOf(solved(bones, {.bearing = {goal}, .soft = 0.05, .stretch = 1})), goal, 1e-9);
            COMPARE_NEAR(tipOf(solved(bones, {.bearing = {goal}, .soft = 0.05, .held = 1})).x(),
                         std::min(distance, 2.0), 1e-9);
        }
    }

    void twoHandsShareASpine()
    {
        Random random;
        for (int round = 0; round < 40; ++round) {
            Bones posed = torso();
            std::ranges::for_each(posed,
                                  [&](Bone& bone) { bone.turn = fromRotationVector(random.vector(30)) * bone.turn; });
            const std::array goals{TipGoal{5, 5, 1, {{placeOf(posed, 5).translation()}}},
                                   TipGoal{8, 5, 1, {{placeOf(posed, 8).translation()}}}};
            Bones bones = torso();
            solveTree(bones, goals, false);
            for (const TipGoal& goal : goals) {
                COMPARE_NEAR(placeOf(bones, goal.tip).translation(), goal.limb.bearing.goal, 1e-6);
            }
        }
    }

    void oneOfTwoHandsFadesInWithoutAJump()
    {
        const auto at = [](double blend) {
            Bones bones = torso();
            solveTree(bones, std::array{TipGoal{5, 5, 1, {{{3, 1, 1}}}}, TipGoal{8, 5, blend, {{{-1, 1, 2}}}}}, false);
            return bones;
        };
        QVERIFY(largestMove(at(0), at(1)) > 0.5);
        for (const double blend : {0.0, 0.5, 0.999}) {
            COMPARE_NEAR(largestMove(at(blend), at(blend + 0.001)), 0, 0.01);
        }
    }

    void aRobotArmTakesWholePosesWithinItsLimits()
    {
        Random random;
        int missed = 0;
        for (int round = 0; round < 300; ++round) {
            const Affine goal = reachablePandaPose([&](double low, double high) { return random.between(low, high); });
            missed += solvesPanda(solvePanda(pandaBones(), goal), goal) ? 0 : 1;
        }
        QVERIFY2(missed <= 1, qPrintable(QString::number(missed)));
    }
};

KEYARC_TEST(SolverTest)
#include "SolverTest.moc"
