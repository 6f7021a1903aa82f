#include "core/rig/Curling.h"

#include <functional>

namespace keyarc {
namespace {

/// For each joint, the local rotation that puts its bone in line with the one before, as axis times degrees.
std::vector<Vec3> straighteningsOf(const Bones& chain)
{
    const PlacedBones placement(chain);
    const double tiny = 1e-9 * placement.length(chain);
    std::vector<Vec3> turns(chain.size(), Vec3::Zero());
    Vec3 incoming = Vec3::Zero();
    for (int index = 0; index + 1 < std::ssize(chain); ++index) {
        const Vec3 outgoing = placement.origin(index + 1) - placement.origin(index);
        const Mat3 space = placement.spaces[index].linear();
        if (outgoing.norm() <= tiny) {
            continue;
        }
        if (!incoming.isZero(0) && isInvertible(space)) {
            const Vec3 from = (space.inverse() * outgoing).normalized();
            const Vec3 axis = std::abs(from.z()) < 1e-9 ? Vec3::UnitZ() : from.unitOrthogonal();
            turns[index] = toRotationVector(swingBetween(from, (space.inverse() * incoming).normalized(), axis));
        }
        incoming = outgoing;
    }
    return turns;
}

/// Limits are left for the caller to apply.
Bones turnedBy(Bones chain, const std::vector<Vec3>& turns, const std::function<double(const Bone&)>& share)
{
    for (std::size_t index = 1; index + 1 < chain.size(); ++index) {
        chain[index].turn = fromRotationVector(share(chain[index]) * turns[index]) * chain[index].turn;
    }
    return chain;
}

double reachOf(const Bones& chain)
{
    return PlacedBones(chain).tip().norm();
}

/// Finds the shape(t), for t in 0..1, whose reach is `distance`, by the Illinois method. The ends must bracket it.
Bones shapeAt(const std::function<Bones(double)>& shape, double distance)
{
    Vec2 near(0, reachOf(shape(0)) - distance);
    Vec2 far(1, reachOf(shape(1)) - distance);
    for (int step = 0; step < 60 && std::abs(far.y()) > 1e-13 * distance && far.y() != near.y(); ++step) {
        const double at = std::lerp(far.x(), near.x(), far.y() / (far.y() - near.y()));
        const Vec2 next(at, reachOf(shape(at)) - distance);
        near = next.y() * far.y() < 0 ? far : Vec2(near.x(), near.y() / 2);
        far = next;
    }
    return shape(far.x());
}

/// The joint rotations that bring the tip toward the first joint fastest, scaled to one short step.
std::vector<Vec3> shorteningOf(const Bones& chain)
{
    const PlacedBones placement(chain);
    const Vec3 inward = -placement.tip().normalized();
    std::vector<Vec3> turns(chain.size(), Vec3::Zero());
    Vec3 lever = Vec3::Zero();
    double total = 0;
    double gain = 0;
    for (std::size_t index = chain.size() - 1; index > 0; --index) {
        lever = chain[index].turn * lever;
        const Vec3 slope = lever.cross(placement.spaces[index].linear().transpose() * inward);
        turns[index] = chain[index].freedom * slope;
        total += turns[index].norm();
        gain += turns[index].dot(slope);
        lever = chain[index].offset * lever;
    }
    const double size = gain > 0 ? std::min(0.25 / total, 0.3 * placement.tip().norm() / gain) : 0;
    std::ranges::for_each(turns, [&](Vec3& turn) { turn *= toDegrees(size); });
    return turns;
}

} // namespace

double fullReach(const Bones& chain)
{
    return reachOf(turnedBy(chain, straighteningsOf(chain), [](const Bone&) { return 1.0; }));
}

std::optional<Vec3> bendAxis(const Bones& chain, double degrees)
{
    const PlacedBones placement(chain);
    const double length = placement.length(chain);
    Vec3 area = Vec3::Zero();
    for (int index = 2; index < std::ssize(chain); ++index) {
        area += placement.origin(index).cross(placement.origin(index - 1));
    }
    return area.norm() > toRadians(degrees) * length * length / 4 ? std::optional(area.normalized()) : std::nullopt;
}

void bendEvenly(Bones& chain, const Vec3& hinge, double radians)
{
    const PlacedBones placement(chain);
    for (int index = 1; index + 1 < std::ssize(chain); ++index) {
        Bone& bone = chain[index];
        const Vec3 axis = bone.limits.hinge().value_or(placement.turns[index].conjugate() * -hinge);
        bone.turn = Eigen::AngleAxisd(bone.freedom * radians / (chain.size() - 2), axis) * bone.turn;
    }
}

void flipBends(Bones& chain)
{
    chain = turnedBy(chain, straighteningsOf(chain), [](const Bone&) { return 2.0; });
}

void curlTo(Bones& chain, double distance, const Vec3& hinge)
{
    if (distance >= reachOf(chain)) {
        const std::vector<Vec3> turns = straighteningsOf(chain);
        const auto straightened = [&](double amount) {
            // A stiff joint straightens last.
            return turnedBy(chain, turns, [&](const Bone& bone) { return std::pow(amount, 1 / bone.freedom); });
        };
        chain = distance >= reachOf(straightened(1)) ? straightened(1) : shapeAt(straightened, distance);
        return;
    }
    const bool straight = reachOf(chain) > (1 - 1e-8) * fullReach(chain);
    double size = 1;
    for (int step = 0; step < 300 && size > 1e-3 && reachOf(chain) > 1e-9 * PlacedBones(chain).length(chain); ++step) {
        const std::vector<Vec3> turns = shorteningOf(chain);
        const auto shortened = [&](double amount) {
            Bones bent = chain;
            if (straight && step == 0) {
                bendEvenly(bent, hinge, 0.2 * amount);
                return bent;
            }
            return turnedBy(bent, turns, [&](const Bone&) { return size * amount; });
        };
        Bones next = shortened(1);
        if (reachOf(next) <= distance) {
            chain = shapeAt(shortened, distance);
            return;
        }
        reachOf(next) < reachOf(chain) ? chain.swap(next) : void(size /= 2);
    }
}

} // namespace keyarc
