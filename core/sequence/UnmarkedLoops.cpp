#include "core/sequence/UnmarkedLoops.h"

namespace keyarc {
namespace {

/// Whether each of the lowest left and right joints below the hub is at some time well above the other.
bool stepsInTurn(const Document& document, const Clip& clip, const Cast& cast, std::span<const LocalPose> poses)
{
    bool steps = false;
    double lowest = 0;
    for (const auto& [left, right] : mirrorPartners(document, clip, cast.nodes[cast.hub].id)) {
        if (left >= right || !cast.indices.contains(left) || !cast.indices.contains(right)
            || document.node(left).type != NodeType::Joint) {
            continue;
        }
        double height = 0;
        double apart = 0;
        Vec2 lifts = Vec2::Zero();
        double moved = 0;
        std::optional<Vec3> first;
        for (const LocalPose& pose : poses) {
            const Vec3 one = pose.world(cast.indices.at(left)).place;
            const Vec3 between = pose.world(cast.indices.at(right)).place - one;
            height += one.y() + between.y() / 2 - pose.world(cast.hub).place.y();
            apart += between.norm() / static_cast<double>(poses.size());
            lifts = lifts.cwiseMax(Vec2(between.y(), -between.y()));
            moved = std::max(moved, (between - first.value_or(between)).norm());
            first = first.value_or(between);
        }
        // A pair that holds still is some rig's controls, and no feet.
        if (moved > 0.01 * apart && height < lowest) {
            lowest = height;
            steps = lifts.minCoeff() > 0.17 * apart;
        }
    }
    return steps;
}

} // namespace

LoopSign loopSignOf(const Document& document, const Clip& clip, const Cast& cast,
                    const std::function<LocalPose(double)>& poseAt)
{
    if (cast.hub < 0 || clip.end - clip.start < 6) {
        return LoopSign::None;
    }
    // How every joint moves about the hub, as one long vector.
    const auto changeOf = [&](const LocalPose& from, const LocalPose& to) {
        Eigen::VectorXd change = Eigen::VectorXd::Zero(3 * std::ssize(cast.nodes));
        const Vec3 travel = onFloor(to.world(cast.hub).place - from.world(cast.hub).place);
        for (int node = cast.hub; node < std::ssize(cast.nodes); ++node) {
            if (document.node(cast.nodes[node].id).type == NodeType::Joint
                && document.isWithin(cast.nodes[node].id, cast.nodes[cast.hub].id)) {
                change.segment<3>(3 * Eigen::Index{node}) = to.world(node).place - from.world(node).place - travel;
            }
        }
        return change;
    };
    constexpr int probes = 16;
    std::vector<LocalPose> poses;
    double usual = 0;
    for (int probe = 0; probe < probes; ++probe) {
        const double frame = std::lerp(clip.start, clip.end - 1, (probe + 0.5) / probes);
        usual += changeOf(poses.emplace_back(poseAt(frame)), poseAt(frame + 1)).norm() / probes;
    }
    const LocalPose opening = poseAt(clip.start);
    const LocalPose closing = poseAt(clip.end);
    const Eigen::VectorXd leaving = changeOf(opening, poseAt(clip.start + 1));
    const Eigen::VectorXd arriving = changeOf(poseAt(clip.end - 1), closing);
    const auto [slower, faster] = std::minmax({leaving.norm(), arriving.norm()});
    const bool passes = slower > 0.5 * usual && leaving.dot(arriving) > 0.8 * slower * faster;
    if (changeOf(closing, opening).norm() >= 0.3 * usual || faster <= 0.3 * usual) {
        return LoopSign::None;
    }
    return stepsInTurn(document, clip, cast, poses) ? LoopSign::Steps : (passes ? LoopSign::Passes : LoopSign::None);
}

} // namespace keyarc
