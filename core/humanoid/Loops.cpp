#include "core/humanoid/Loops.h"

namespace keyarc {
namespace {

constexpr double shortestLoop = 0.35; // Seconds.
constexpr double longestLoop = 8;
constexpr double lookAhead = 0.1; // Seconds. A velocity counts as the distance that it covers in this time.

/// A column for each sample: the places and velocities of the main joints, over the point of the floor below the seat.
/// They keep the world's heading, so a stretch that turns is a poor loop.
Eigen::MatrixXf loopFeatures(const Physique& physique, const WorldMotion& motion)
{
    constexpr std::size_t mostJoints = 24;
    std::vector<NodeId> joints;
    std::set<NodeId> body{physique.map.hips()};
    for (const auto& [id, carrier] : motion.nodes) {
        const HumanBone bone = physique.map.boneOf(id);
        const bool isMain = bone != HumanBone::None
            && (bone <= HumanBone::Toes || (bone >= HumanBone::RightEye && bone <= sided(HumanBone::Toes, rightSide)));
        if ((body.contains(carrier) && body.insert(id).second && (isMain || !physique.isHuman()))
            || bone == HumanBone::Hips) {
            joints.push_back(id);
        }
    }
    const std::size_t stride = (joints.size() + mostJoints - 1) / mostJoints;
    const auto used = static_cast<Eigen::Index>((joints.size() + stride - 1) / stride);
    const int last = motion.size() - 1;
    const int reach = std::max(static_cast<int>(motion.rate / 30), 1);
    Eigen::MatrixXf features(6 * used, motion.size());
    for (Eigen::Index joint = 0; joint < used; ++joint) {
        const RigidTrack& track = motion[joints[joint * stride]];
        for (int sample = 0; sample <= last; ++sample) {
            const int from = std::max(sample - reach, 0);
            const int to = std::min(sample + reach, last);
            features.block<3, 1>(6 * joint, sample) =
                (track[sample].place - onFloor(seatOf(motion, physique.map, sample))).cast<float>();
            features.block<3, 1>(6 * joint + 3, sample) =
                ((track[to].place - track[from].place) * lookAhead * motion.rate / std::max(to - from, 1))
                    .cast<float>();
        }
    }
    return features / static_cast<float>(physique.leg * std::sqrt(used));
}

/// Adds to a track the correction that closes it. `gain` is the move that it should keep.
void closeTrack(RigidTrack& track, const Vec3& gain, double rate)
{
    using Change = Eigen::Matrix<double, 6, 1>;
    const auto change = [&](int from, int to) {
        Change both;
        both << track[to].place - track[from].place,
            toRotationVector(alignedWith(track[to].turn * track[from].turn.conjugate(), Quat::Identity()));
        return both;
    };
    const int last = static_cast<int>(track.size()) - 1;
    Change mismatch = change(0, last);
    mismatch.head<3>() -= gain;
    const Change kink = (change(last - 1, last) - change(0, 1)) / 2;
    // The steps on the two sides of the seam are a sample apart, so they may differ as neighbouring steps do.
    const Change bend = (change(1, 2) - change(0, 1) + change(last - 1, last) - change(last - 2, last - 1)) / 4;
    const double ease = std::clamp(0.2 * rate, 2.0, std::max(last / 3.0, 2.0));
    const auto bump = [&](int since) { return since < ease ? since * std::pow((ease - since) / (ease - 1), 2) : 0; };
    for (int sample = 1; sample <= last; ++sample) {
        const Change correction = (kink + bend) * (bump(sample) + bump(last - sample)) - mismatch * sample / last;
        track[sample] = {fromRotationVector(correction.tail<3>()) * track[sample].turn,
                         track[sample].place + correction.head<3>()};
    }
}

} // namespace

std::vector<LoopPoints> findLoops(const Physique& physique, const WorldMotion& motion, int count)
{
    const Eigen::MatrixXf features = loopFeatures(physique, motion);
    const auto apart = [&](int a, int b) -> double { return (features.col(a) - features.col(b)).norm(); };
    const int last = motion.size() - 1;
    const int step = std::max(static_cast<int>(motion.rate / 30), 1);
    const int shortest = std::max(static_cast<int>(shortestLoop * motion.rate), 4);
    struct Candidate {
        SampleSpan span;
        double cost = HUGE_VAL; ///< The mismatch, as a share of the farthest that the pose goes in between.
        double excursion = 0;
    };
    std::vector<Candidate> candidates;
    std::vector<double> excursions;
    for (int first = 0; first + shortest <= last; first += step) {
        Candidate best;
        double excursion = 1e-9;
        for (int end = first + step; end <= std::min<double>(last, first + longestLoop * motion.rate); end += step) {
            const double distance = apart(first, end);
            excursion = std::max(excursion, distance);
            if (end - first >= shortest && distance / excursion < best.cost) {
                best = {{first, end}, distance / excursion, excursion};
            }
        }
        excursions.push_back(excursion);
        candidates.push_back(best);
    }
    // A pause loops perfectly, but it is not the motion.
    const double lively = excursions.empty() ? 0 : 0.5 * quantile(excursions, 0.5);
    std::erase_if(candidates, [&](const Candidate& at) { return at.cost > 0.6 || at.excursion < lively; });
    std::ranges::stable_sort(candidates, {}, &Candidate::cost);
    std::vector<LoopPoints> loops;
    const auto add = [&](SampleSpan span) {
        const Eigen::VectorXf gap = features.col(span.first) - features.col(span.last);
        loops.push_back({span, gap.reshaped(6, gap.size() / 6).topRows(3).norm()});
    };
    if (add({0, last}); loops.back().mismatch > 0.005 && !candidates.empty()) {
        loops.clear();
    }
    for (const Candidate& candidate : candidates) {
        const auto [first, end] = candidate.span;
        if (std::ssize(loops) < count && std::ranges::none_of(loops, [&, from = first](const LoopPoints& other) {
                return std::abs(other.span.first - from) < shortest;
            })) {
            add({first,
                 std::ranges::min(std::views::iota(end - step + 1, std::min(end + step, last + 1)), {},
                                  [&, from = first](int at) { return apart(from, at); })});
        }
    }
    return loops;
}

Vec3 closeLoop(const Physique& physique, WorldMotion& motion)
{
    const NodeId hips = physique.map.hips();
    Vec3 travel = onFloor(motion[hips].back().place - motion[hips].front().place);
    travel *= travel.norm() > 0.1 * physique.leg ? 1 : 0;
    // What travels is closed in the world, and the body relative to its carriers, so that bones keep their lengths.
    std::set<NodeId> body{hips};
    std::map<NodeId, RigidTrack> closed;
    for (const auto& [id, carrier] : motion.nodes) {
        const bool carried = body.contains(carrier) && body.insert(id).second;
        RigidTrack& track = closed[id] = motion.relativeTo(carried ? carrier : noNode, id);
        const bool travels =
            !carried && (track.back().place - track.front().place).dot(travel) > travel.squaredNorm() / 2;
        closeTrack(track, travels ? travel : Vec3::Zero(), motion.rate);
        if (carried) {
            std::ranges::transform(closed[carrier], track, track.begin(), std::multiplies());
        }
    }
    motion.tracks = std::move(closed);
    return travel;
}

WorldMotion withNeighbouringRounds(const WorldMotion& loop)
{
    const int period = loop.size() - 1;
    WorldMotion motion{loop.frame(-period), loop.step, loop.rate, loop.nodes};
    for (const auto& [id, track] : loop.tracks) {
        const Vec3 gain = track.back().place - track.front().place;
        for (int sample = 0; sample <= 3 * period; ++sample) {
            const Rigid& own = track[sample % period];
            const int round = sample / period - 1;
            motion.tracks[id].push_back({own.turn, own.place + round * gain});
        }
    }
    return motion;
}

} // namespace keyarc
