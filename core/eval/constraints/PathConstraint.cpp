#include "core/eval/constraints/Constraint.h"
#include "core/eval/routes/Trajectory.h"

#include <mutex>

namespace keyarc {
namespace {

Vec3 axisOf(const PropertyValues& values, Property choice)
{
    const int index = values.choice<int>(choice);
    return (index < 3 ? 1 : -1) * Vec3::Unit(index % 3);
}

/// Takes -Z to `heading` and Y to `up`.
Mat3 facing(const Vec3& heading, const Vec3& up)
{
    Mat3 frame;
    frame << heading.cross(up), up, -heading;
    return frame;
}

/// Takes the node's forward axis to `heading` and its up axis, once rolled, to `up`.
Mat3 facing(const PropertyValues& values, const Vec3& heading, const Vec3& up, double bank)
{
    const Vec3 forward = axisOf(values, Property::Forward);
    const Vec3 top =
        levelled(axisOf(values, Property::Up), forward).value_or(forward.y() == 0 ? Vec3::UnitY() : Vec3::UnitZ());
    return facing(heading, turnAbout(heading, bank + values.number(Property::Roll)) * up)
        * facing(forward, top).transpose();
}

/// The world-space direction from `origin` to the node's UpFrom target; zero if it has none.
Vec3 upHint(const Pose& pose, const PropertyValues& values, const Vec3& origin, double progress)
{
    if (!values.flag(Property::UpFrom)) {
        return Vec3::Zero();
    }
    const NodePose& other = pose.of(values.choice<NodeId>(Property::UpFrom));
    return other.origin() - origin
        + (other.shape ? other.shape->pointAt(progress * other.shape->length()) : Vec3::Zero());
}

/// The world-space rotation that aims the node at its Aim target.
Mat3 aimed(const Pose& pose, const PropertyValues& values, const Vec3& origin, double progress)
{
    const Vec3 sight = pose.of(values.choice<NodeId>(Property::Aim)).origin() - origin;
    const Vec3 heading = sight.norm() > 1e-12 * origin.norm() ? sight.normalized() : Vec3(-Vec3::UnitZ());
    const bool flat = pose.scene.choice<Space>(Property::Space) == Space::TwoD && heading.z() == 0;
    const Vec3 usual = flat ? Vec3(Vec3::UnitZ().cross(heading))
                            : levelled(axisOf(values, Property::WorldUp), heading).value_or(heading.unitOrthogonal());
    return facing(values, heading, levelled(upHint(pose, values, origin, progress), heading).value_or(usual), 0);
}

/// Moves a node along a route, which is a path or the arc of its own position keys, and turns it to face along the
/// route or toward another node. It caches the route's frames, so a route that keeps its shape is measured once.
class PathConstraint : public Constraint {
public:
    PathConstraint(const Document& document, const Clip& clip, const NodePose& fixed);

    /// A position in `changes` is not retimed.
    void apply(const Pose& pose, NodePose& node, const AddressValues* changes) const override;

private:
    void findProgress(const Pose& pose, NodePose& node, PathState& pathState, const AddressValues* changes) const;
    [[nodiscard]] double progressAt(double frame) const;
    /// The node's orientation on the route, in the route's space.
    [[nodiscard]] Mat3 frameOnRoute(const Pose& pose, const PropertyValues& values, PathState& pathState) const;
    [[nodiscard]] double bankOf(const Pose& pose, const PropertyValues& values, const PathState& pathState) const;

    const Clip& m_clip;
    NodeId m_node;
    Stack m_progress;
    std::optional<Trajectory> m_trajectory;
    std::optional<Stack> m_timeWarp; ///< It changes the speed, and so the bank.

    mutable std::mutex m_mutex;
    mutable std::shared_ptr<const RouteFrames> m_frames;
};

PathConstraint::PathConstraint(const Document& document, const Clip& clip, const NodePose& fixed)
    : m_clip(clip)
    , m_node(fixed.node->id)
    , m_progress(document, clip, {fixed.node->id, Property::Progress})
{
    if (!fixed.values.flag(Property::RoutePath)
        && (fixed.values.flag(Property::Orient) || !m_progress.tracks().empty())) {
        m_trajectory.emplace(document, clip, fixed.node->id);
    }
    if (clip.isWarped({m_node})) {
        m_timeWarp.emplace(document, clip, timeWarpAddress);
    }
}

double PathConstraint::progressAt(double frame) const
{
    return m_trajectory && m_progress.tracks().empty() ? m_trajectory->progressAt(frame) : m_progress.at(frame).x();
}

void PathConstraint::findProgress(const Pose& pose, NodePose& node, PathState& pathState,
                                  const AddressValues* changes) const
{
    pathState.progress = node.values.number(Property::Progress);
    const auto [time, exposed] = pose.keyTime(m_clip, m_node);
    if (node.values.flag(Property::RoutePath)) {
        const NodePose& path = pose.of(node.values.choice<NodeId>(Property::RoutePath));
        pathState.route = path.shape;
        pathState.routeToWorld = Eigen::Translation3d(path.origin());
        // In a cyclic clip, progress along an open path starts again in each cycle.
        if (const double period = m_clip.period();
            period > 0 && !path.shape->isClosed() && (exposed < m_clip.start || exposed > m_clip.end)) {
            const double laps = period * std::floor((exposed - m_clip.start) / period);
            pathState.progress = m_progress.at(time - laps, exposed - laps).x();
        }
    } else if (m_trajectory) {
        pathState.route = m_trajectory->route();
        pathState.routeToWorld = pathState.base;
        if (m_progress.tracks().empty()) {
            pathState.progress = progressAt(time);
            return;
        }
        const Vec3 position = m_trajectory->at(pathState.route->parameterOf(pathState.progress));
        for (int axis = 0; axis < 3; ++axis) {
            if (!changes || !changes->contains({node.node->id, Property::Position, axis})) {
                node.values.set(Property::Position, axis, scalarValue(position[axis]));
            }
        }
    }
}

void PathConstraint::apply(const Pose& pose, NodePose& node, const AddressValues* changes) const
{
    const PropertyValues& values = node.values;
    PathState pathState{.base = pose.parentWorld(node)};
    findProgress(pose, node, pathState, changes);
    const bool faces = pathState.route && values.flag(Property::Orient);
    const Affine rest = values.rest();
    if (values.flag(Property::RoutePath)) {
        pathState.base = pathState.routeToWorld
            * Eigen::Translation3d(pathState.route->pointAt(pathState.progress * pathState.route->length()));
        if (faces) {
            pathState.base.linear() = frameOnRoute(pose, values, pathState);
        }
    } else if (faces) {
        pathState.turn = rotationPart(rest.linear()).transpose() * frameOnRoute(pose, values, pathState);
    }
    const Affine placed = pathState.base * rest * Eigen::Translation3d(values.vector(Property::Position));
    if (values.flag(Property::Aim)) {
        pathState.turn =
            rotationPart(placed.linear()).transpose() * aimed(pose, values, placed.translation(), pathState.progress);
    }
    node.pathState = std::make_shared<PathState>(std::move(pathState));
    node.world = placed;
    node.world.linear() = pose.rotationSpace(node) * values.rotation().toRotationMatrix() * node.stretch();
}

Mat3 PathConstraint::frameOnRoute(const Pose& pose, const PropertyValues& values, PathState& pathState) const
{
    const Route& route = *pathState.route;
    const auto orient = values.choice<Orient>(Property::Orient);
    const Mat3 fromWorld = rotationPart(pathState.routeToWorld.linear()).transpose();
    const Vec3 worldUp = fromWorld * axisOf(values, Property::WorldUp);
    {
        const std::scoped_lock lock(m_mutex);
        if (!m_frames || !m_frames->isFor(route, orient, worldUp)) {
            m_frames = std::make_shared<RouteFrames>(pathState.route, orient, worldUp);
        }
        pathState.frames = m_frames;
    }
    const double distance = route.confined(pathState.progress * route.length());
    const Vec3 point = route.pointAt(distance);
    Vec3 heading = route.tangentAt(distance);
    Vec3 up = pathState.frames->upAt(distance);
    if (const double ahead = distance + values.number(Property::LookAhead); ahead > distance) {
        // Past an open end the route continues straight. Past the end of a cycle it repeats, offset by the root motion.
        const Vec3 rootMotion = route.cubics().back().points[3] - route.cubics().front().points[0];
        const Vec3 beyond = route.isClosed() ? Vec3(rootMotion * std::floor(ahead / route.length()))
                                             : Vec3(route.tangentAt(ahead) * std::max(ahead - route.length(), 0.0));
        if (const Vec3 sight = route.pointAt(ahead) + beyond - point;
            sight.norm() > 1e-9 * route.length() && sight.allFinite()) {
            up = transported(up, std::exchange(heading, sight.normalized()), sight.normalized());
            up = orient == Orient::Level ? levelled(worldUp, heading).value_or(up) : up;
        }
    }
    up = levelled(fromWorld * upHint(pose, values, pathState.routeToWorld * point, pathState.progress), heading)
             .value_or(up);
    return facing(values, heading, up, bankOf(pose, values, pathState));
}

double PathConstraint::bankOf(const Pose& pose, const PropertyValues& values, const PathState& pathState) const
{
    if (!values.flag(Property::Bank) || values.choice<Orient>(Property::Orient) == Orient::Normal) {
        return 0;
    }
    // Sideways acceleration is speed times the rate of turn. Taken between tangents, it has no jump at a knot.
    const Route& route = *pathState.route;
    const double reach = std::max(values.number(Property::BankSmoothing), 0.05);
    const int steps = reach > 0.05 ? 16 : 1;
    const double seconds = 2 * reach / steps / pose.document->fps;
    const auto distanceAt = [&](int step) {
        const double time = pose.frame + reach * (2.0 * step / steps - 1);
        const double distance = progressAt(m_timeWarp ? m_timeWarp->at(time).x() : time) * route.length();
        return route.isClosed() ? distance : route.confined(distance);
    };
    double sum = 0;
    double weights = 0;
    for (int step = 0; step < steps; ++step) {
        const double from = distanceAt(step);
        const double to = distanceAt(step + 1);
        const Vec3 right = route.tangentAt((from + to) / 2).cross(pathState.frames->upAt((from + to) / 2));
        const double weight = std::pow(std::sin(std::numbers::pi * (step + 0.5) / steps), 2);
        const bool jumps = std::abs(to - from) > route.length() / 2;
        sum += jumps ? 0 : weight * (to - from) * (route.tangentAt(to) - route.tangentAt(from)).dot(right);
        weights += weight;
    }
    const double scale = std::cbrt(std::abs(pathState.routeToWorld.linear().determinant()));
    const double gravity = values.number(Property::BankGravity) / pose.scene.number(Property::Unit);
    const double degrees =
        values.number(Property::Bank) * toDegrees(std::atan(scale * sum / weights / (seconds * seconds) / gravity));
    return std::clamp(degrees, -values.number(Property::BankLimit), values.number(Property::BankLimit));
}

} // namespace

ConstraintType pathConstraint()
{
    return {
        .links = {Property::RoutePath, Property::Aim, Property::UpFrom},
        .switches = {Property::RoutePath, Property::Orient, Property::Aim},
        .keyed = Property::Progress,
        .replacesParent = true,
        .make = [](const Document& document, const Clip& clip, const NodePose& fixed) -> std::unique_ptr<Constraint> {
            return std::make_unique<PathConstraint>(document, clip, fixed);
        }};
}

} // namespace keyarc
