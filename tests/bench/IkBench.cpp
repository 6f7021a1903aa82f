#include "tests/support/Panda.h"

#include <chrono>
#include <cstdio>
#include <kdl/chainiksolverpos_lma.hpp>
#include <random>

using namespace keyarc;
using namespace keyarc::test;

namespace {

template <class Work>
double microsecondsFor(Work work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

KDL::Frame toKdl(const Affine& frame)
{
    const Quat turn(frame.linear());
    const Vec3 place = frame.translation();
    return {KDL::Rotation::Quaternion(turn.x(), turn.y(), turn.z(), turn.w()), {place.x(), place.y(), place.z()}};
}

KDL::Chain kdlPanda(const Bones& bones)
{
    KDL::Chain chain;
    for (std::size_t index = 1; index < bones.size(); ++index) {
        chain.addSegment(KDL::Segment(KDL::Joint(KDL::Joint::RotZ), toKdl(bones[index].offset)));
    }
    return chain;
}

void timePanda(std::mt19937& random)
{
    constexpr int poses = 10'000;
    const Bones bones = pandaBones();
    const KDL::Chain chain = kdlPanda(bones);
    // Equal weights, so that its 1e-5 holds for the orientation too.
    KDL::ChainIkSolverPos_LMA kdl(chain, Eigen::Matrix<double, 6, 1>::Ones(), 1e-5);
    KDL::JntArray middle(7);
    KDL::JntArray theirs(7);
    for (int index = 0; index < 7; ++index) {
        middle(index) = (pandaJoints[index].min + pandaJoints[index].max) / 2;
    }
    Vec2 time = Vec2::Zero();
    Vec2 solved = Vec2::Zero();
    for (int pose = 0; pose < poses; ++pose) {
        const Affine goal = reachablePandaPose(
            [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); });
        const KDL::Frame frame = toKdl(goal);
        PandaAngles ours;
        time.x() += microsecondsFor([&] { ours = solvePanda(bones, goal); });
        time.y() += microsecondsFor([&] { kdl.CartToJnt(middle, frame, theirs); });
        // KDL knows no limits, so its angles are first brought round toward them.
        const PandaAngles turns = ((theirs.data - middle.data) / toRadians(360)).array().round();
        solved += Vec2(solvesPanda(ours, goal), solvesPanda(theirs.data - toRadians(360) * turns, goal));
    }
    std::printf("Panda, %d full poses from mid-range\n", poses);
    std::printf("  Keyarc   %6.1f us, %6.2f%% solved within limits\n", time.x() / poses, 100 * solved.x() / poses);
    std::printf("  KDL LMA  %6.1f us, %6.2f%% solved within limits\n", time.y() / poses, 100 * solved.y() / poses);
    std::printf("  ratio    %6.2f\n", time.x() / time.y());
}

void timeTwoBones(std::mt19937& random)
{
    const auto point = [&] {
        return Vec3(Vec3::NullaryExpr([&] { return std::uniform_real_distribution(-1.1, 1.1)(random); }));
    };
    std::vector<Bearing> bearings(1'000'000);
    std::ranges::generate(bearings, [&] { return Bearing{point(), point()}; });
    const Vec3 upper(0, -1, 0);
    const Vec3 lower(0, -0.8, -0.6);
    double worst = 0;
    const double time = microsecondsFor([&] {
        for (const Bearing& bearing : bearings) {
            const TwoBoneTurns turns = solveTwoBones(upper, lower, -Vec3::UnitX(), bearing);
            worst = std::max(worst, (turns.whole * (upper + turns.lower * lower) - bearing.goal).norm());
        }
    });
    std::printf("Two bones with a pole: %.3f us, worst miss %.1e\n", time / bearings.size(), worst);
}

} // namespace

int main(int argc, char** argv)
{
    std::mt19937 random(argc > 1 ? std::stoul(argv[1]) : 1);
    timePanda(random);
    timeTwoBones(random);
}
