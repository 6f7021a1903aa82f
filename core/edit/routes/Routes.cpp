#include "core/edit/routes/Routes.h"

#include "core/base/Error.h"
#include "core/curve/Fitting.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Nodes.h"
#include "core/edit/routes/Anchors.h"
#include "core/edit/routes/PathEdits.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/routes/Trajectory.h"

namespace keyarc {
namespace {

constexpr std::array rotations{Property::Rotation, Property::Orientation, Property::Angle};

void store(Document& document, int clip, NodeId node, Property property, double number)
{
    storeForClip(document, clip, {node, property}, scalarValue(number));
}

void storeRest(Document& document, int clip, NodeId node, const Affine& rest)
{
    for (const Address& address : document.addressesOf(node, Property::Rest)) {
        storeForClip(document, clip, address, scalarValue(rest.data()[address.index]));
    }
}

void clearRoute(Document& document, int clip, NodeId node)
{
    for (const PropertyInfo& info : properties()) {
        if (info.topic == Topic::Route) {
            resetInClip(document, clip, node, info.id);
        }
    }
}

/// Gives the path points and handles that follow the trajectory.
void tracePath(Document& document, NodeId path, const Trajectory& trajectory, const Affine& rest)
{
    const Motion motion{CurveKind::Vector,
                        [&](double frame, const Value&) { return vectorValue(rest * trajectory.at(frame)); }};
    const Curve fit{fitKeys(motion, trajectory.frames(), Value::Zero(), 1e-4 * trajectory.size()).keys};
    std::vector<PathPoint> points{{.place = fit.keys.value(0).head<3>(), .kind = PointKind::Broken}};
    for (int index = 0; index + 1 < fit.keys.size(); ++index) {
        const Segment segment = segmentAt(fit, index);
        const Vec3 third = (segment.to - segment.from).head<3>() / 3;
        const bool curved = isCurved(segment.interpolation);
        if (curved || !third.isZero(0)) {
            points.back().out = curved ? Vec3(segment.out.value.head<3>()) : third;
            points.push_back({segment.to.head<3>(), curved ? Vec3(segment.in.value.head<3>()) : Vec3(-third),
                              Vec3::Zero(), PointKind::Broken});
        }
    }
    std::vector<Vec3> places;
    std::ranges::transform(points, std::back_inserter(places), &PathPoint::place);
    appendPoints(document, path, places);
    for (int index = 0; PathPoint& point : points) {
        setPathHandle(document, {}, path, index, point, Side::Out, point.out);
        document.editNode(path).values.set(
            Property::PointKinds, index++,
            scalarValue(static_cast<int>(point.isSmooth() ? PointKind::Aligned : PointKind::Broken)));
    }
}

Lean steepestLean(const Document& document, int clip, NodeId node)
{
    constexpr int samples = 240;
    const Evaluator evaluator(excerpt(document, clip, {node}), 0);
    const AddressValues level{{{node, Property::Bank}, scalarValue(0)}};
    Lean steepest;
    for (int sample = 0; sample <= samples; ++sample) {
        const double frame =
            std::round(std::lerp(evaluator.clip().start, evaluator.clip().end, double(sample) / samples));
        const Pose banked = evaluator.evaluate(frame);
        const Pose flat = evaluator.evaluate(frame, &level);
        const double degrees = degreesBetween(banked.worldTurn(banked.of(node)), flat.worldTurn(flat.of(node)));
        steepest = degrees > steepest.degrees ? Lean{degrees, frame} : steepest;
    }
    return steepest;
}

} // namespace

void faceAlongRoute(Document& document, int clip, NodeId node)
{
    requireEditable(document, clip, node);
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    if (flat && document.node(node).type == NodeType::Camera) {
        return; // A 2D camera must keep facing the drawing.
    }
    store(document, clip, node, Property::Orient, static_cast<int>(flat ? Orient::Normal : Orient::Level));
    if (flat) {
        store(document, clip, node, Property::Forward, 0);
    }
}

void aimAt(Document& document, int clip, NodeId node, NodeId target)
{
    requireEditable(document, clip, node);
    store(document, clip, node, Property::Aim, target);
    std::ranges::for_each(rotations, [&](Property property) { resetInClip(document, clip, node, property); });
    if (document.scene.choice<Space>(Property::Space) == Space::TwoD) {
        store(document, clip, node, Property::Forward, 0);
    }
}

Lean bankIntoTurns(Document& document, int clip, NodeId node)
{
    requireEditable(document, clip, node);
    if (fixedValue(document, *document.clips[clip], {node, Property::Orient}).x() == 0) {
        faceAlongRoute(document, clip, node);
    }
    for (const Property property :
         {Property::Bank, Property::BankSmoothing, Property::BankLimit, Property::BankGravity}) {
        resetInClip(document, clip, node, property);
    }
    store(document, clip, node, Property::Bank, 1);
    store(document, clip, node, Property::BankSmoothing, std::round(document.fps / 3));
    // Few scenes move at realistic speeds, so under true gravity a turn would bank fully or not at all.
    const Lean real = steepestLean(document, clip, node);
    const double wanted = std::clamp(real.degrees, 25.0, 50.0);
    if (real.degrees < 0.01 || wanted == real.degrees) {
        return real;
    }
    const double gravity = infoOf(Property::BankGravity).defaults.front();
    store(document, clip, node, Property::BankGravity,
          gravity * std::tan(toRadians(real.degrees)) / std::tan(toRadians(wanted)));
    return steepestLean(document, clip, node);
}

void keepAxesApart(Document& document, const EditContext& context, const Address& chosen)
{
    enum Axis { PlusY = 1, PlusZ = 2, MinusZ = 5 };
    const auto lineOf = [&](Property property) {
        return static_cast<int>(fixedValue(document, *document.clips[context.clip], {chosen.owner, property}).x()) % 3;
    };
    if (chosen.property == Property::Forward && lineOf(Property::Forward) == lineOf(Property::Up)) {
        setValue(document, context, {chosen.owner, Property::Up},
                 scalarValue(lineOf(Property::Up) == PlusY ? PlusZ : PlusY));
    } else if (chosen.property == Property::Up && lineOf(Property::Forward) == lineOf(Property::Up)) {
        setValue(document, context, {chosen.owner, Property::Forward},
                 scalarValue(lineOf(Property::Up) == PlusZ ? PlusY : MinusZ));
    }
}

void attachToPath(Document& document, const EditContext& context, NodeId node, NodeId path)
{
    const int clip = context.clip;
    requireEditable(document, clip, node);
    const Pose pose = Evaluator(excerpt(document, clip, {node}), 0).evaluate(context.frame);
    const bool moving = followsPath(document, clip, node);
    store(document, clip, node, Property::RoutePath, path);
    if (moving) {
        return;
    }
    // The route's frame is unscaled, so the scale inherited from the parents goes into the rest matrix.
    const Mat3 space = pose.positionSpace(pose.of(node));
    const Mat3 stretch = rotationPart(space).transpose() * space;
    Affine rest(stretch.isIdentity(1e-9) ? Mat3::Identity() : stretch);
    const bool flat = pose.scene.choice<Space>(Property::Space) == Space::TwoD;
    rest.translation().z() = flat ? pose.of(node).origin().z() : 0;
    storeRest(document, clip, node, rest);
    resetInClip(document, clip, node, Property::Position);
    resetInClip(document, clip, node, Property::Progress);
    std::ranges::for_each(rotations, [&](Property property) { resetInClip(document, clip, node, property); });
    faceAlongRoute(document, clip, node);
    // A node laid on its side, such as a cone or a cylinder, stays so, with its local Y forward.
    const Vec3 top = pose.worldTurn(pose.of(node)).conjugate() * Vec3::UnitY();
    if (int axis = 0; !flat && document.node(node).type != NodeType::Camera && top.cwiseAbs().maxCoeff(&axis) > 0.9
        && axis != 1 && pose.of(node).values.choice<int>(Property::Up) == 1) {
        store(document, clip, node, Property::Up, top[axis] > 0 ? axis : axis + 3);
        store(document, clip, node, Property::Forward, 1);
    }
    setConstantSpeed(document, clip, node);
}

void detachFromRoute(Document& document, const EditContext& context, NodeId node)
{
    requireEditable(document, context.clip, node);
    const Pose pose = Evaluator(excerpt(document, context.clip, {node}), 0).evaluate(context.frame);
    const NodePose& posed = pose.of(node);
    if (const Affine parent = pose.hierarchyWorld(posed);
        posed.values.flag(Property::RoutePath) && isInvertible(parent.linear())) {
        const Eigen::Translation3d position(posed.values.vector(Property::Position));
        storeRest(document, context.clip, node,
                  parent.inverse() * posed.pathState->base * posed.values.rest() * position
                      * Affine(posed.pathState->turn) * position.inverse());
    }
    clearRoute(document, context.clip, node);
}

RouteError bakeRoute(Document& document, int clip, NodeId node, const BakeSettings& settings, Progress& progress)
{
    requireEditable(document, clip, node);
    const Evaluator evaluator(excerpt(document, clip, {node}), 0);
    const Pose first = evaluator.evaluate(evaluator.clip().start);
    const NodePose& posed = first.of(node);
    if (!posed.pathState) {
        throw Error(QString("“%1” has no route to bake. Select a node that follows a path or has a speed graph")
                        .arg(posed.node->name));
    }
    // A node on a path ignores its parent's transform, but will inherit it once it is baked.
    const bool follows = posed.values.flag(Property::RoutePath);
    const Affine parent = first.hierarchyWorld(posed);
    const Affine rest = follows && isInvertible(parent.linear())
        ? Affine(parent.linear().inverse() * posed.values.rest().linear())
        : posed.values.rest();
    struct Local {
        Vec3 position;
        Quat rotation;
    };
    const auto localAt = [&](double frame) {
        progress.report(0);
        const Pose pose = evaluator.evaluate(frame);
        const NodePose& now = pose.of(node);
        const Affine space = pose.hierarchyWorld(now) * rest;
        const Mat3 turn = rotationPart(space.linear()).transpose() * rotationPart(pose.rotationSpace(now));
        return Local{isInvertible(space.linear()) ? space.inverse() * now.origin()
                                                  : now.values.vector(Property::Position),
                     now.values.preRotation().conjugate() * Quat(turn) * now.values.rotation()};
    };
    const std::vector<double> breaks = breaksOf(evaluator.clip());
    clearRoute(document, clip, node);
    storeRest(document, clip, node, rest);
    int keys = 0;
    if (follows || evaluator.clip().animates({node, Property::Progress})) {
        const double scale = std::max((parent * rest).linear().colwise().norm().maxCoeff(), 1e-12);
        keys += bakePosition(document, clip, node, [&](double frame) { return localAt(frame).position; },
                             {breaks, settings.units / scale, settings.wholeFrames, progress});
    }
    if (posed.values.flag(Property::Orient) || posed.values.flag(Property::Aim) || (follows && posed.parent >= 0)) {
        keys += bakeRotation(document, clip, node, [&](double frame) { return localAt(frame).rotation; },
                             {breaks, settings.degrees, settings.wholeFrames, progress});
    }
    RouteError error = changeOf(evaluator, Evaluator(excerpt(document, clip, {node}), 0), {&node, 1}, progress);
    error.keys = keys;
    return error;
}

RouteError keysToPath(Document& document, const EditContext& context, NodeId node, Progress& progress)
{
    const int clip = context.clip;
    requireEditable(document, clip, node);
    if (followsPath(document, clip, node)) {
        throw Error(QString("“%1” follows a path already. Edit that path, or choose Route ▸ Remove Route")
                        .arg(document.node(node).name));
    }
    const Evaluator before(excerpt(document, clip, {node}), 0);
    const Pose pose = before.evaluate(context.frame);
    const NodePose& posed = pose.of(node);
    separateTiming(document, clip, node);
    const Trajectory trajectory(document, *document.clips[clip], node);
    const NodeId path = addNode(document, NodeType::Path, posed.node->name + " path", posed.node->parent);
    tracePath(document, path, trajectory, posed.values.rest());

    const Mat3 space = pose.positionSpace(posed);
    storeRest(document, clip, node,
              Affine(posed.values.flag(Property::Orient) ? Mat3(rotationPart(space).transpose() * space) : space));
    resetInClip(document, clip, node, Property::Position);
    store(document, clip, node, Property::RoutePath, path);
    RouteError error = changeOf(before, Evaluator(excerpt(document, clip, {node}), 0), {&node, 1}, progress);
    error.keys = document.node(path).values.length(Property::Points);
    return error;
}

double shownRouteLength(const NodePose& node)
{
    return node.pathState && node.pathState->route && node.pathState->route->length() > 0
        ? node.pathState->route->length()
        : 1;
}

} // namespace keyarc
