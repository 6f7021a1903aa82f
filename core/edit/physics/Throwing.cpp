#include "core/edit/physics/Throwing.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/Fitting.h"
#include "core/curve/Shaping.h"
#include "core/edit/Refusals.h"
#include "core/edit/clips/TimeWarp.h"
#include "core/edit/keys/KeyEdits.h"
#include "core/edit/keys/Keying.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/rig/WorldKeys.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"
#include "core/eval/surface/Surface.h"
#include "core/scene/Body.h"

#include <ranges>

namespace keyarc {
namespace {

/// Replaces the channel's keys from the context's frame on with `base` plus `factor` times these.
void keyFromHere(Document& document, const EditContext& context, const Address& address, std::vector<Key> keys,
                 double base, double factor)
{
    const Clip& clip = *document.clips[context.clip];
    const ChannelId id{address};
    if (factor == 0 || keys.size() == 1) {
        keys.resize(clip.channel(id) ? 1 : 0);
    }
    for (Key& key : keys) {
        key.frame += context.frame;
        key.value = scalarValue(base) + factor * key.value;
        key.shape.in.value *= factor;
        key.shape.out.value *= factor;
    }
    if (clip.channel(id)) {
        const Curve old = withInsertedKey(playedCurve(clip, id), context.frame);
        std::vector<Key> earlier = old.keys.all();
        std::erase_if(earlier, [&](const Key& key) { return key.frame > context.frame - frameTolerance; });
        if (!earlier.empty()) {
            earlier.back() = freedKey(old, static_cast<int>(earlier.size()) - 1);
        }
        keys.insert(keys.begin(), earlier.begin(), earlier.end());
    }
    if (keys.empty()) {
        return;
    }
    if (!acceptsEdits(document, context, address)) {
        throw lockedOrMuted(document.titleOf(address));
    }
    if (clip.channel(id)) {
        replaceKeys(document, context.clip, id, KeyList(CurveKind::Scalar, keys));
        document.clips[context.clip].edit().channels.at(id).curve.after = Extrapolation::Constant;
    } else {
        document.clips[context.clip].edit().channels.add(id, {{KeyList(CurveKind::Scalar, keys)}});
    }
}

/// Keys the tumble's turn. That is one curve where one of the node's angles can do it.
void keyRoll(Document& document, const EditContext& context, const Pose& pose, NodeId id, const Tumble& tumble,
             Progress& progress)
{
    // Levelling about the axis of the roll is only more of the roll.
    const Vec3 levelling = toRotationVector(tumble.levelling);
    const Vec3 axis =
        tumble.degrees.back().value.isZero(0) && !levelling.isZero(1e-6) ? levelling.normalized() : tumble.axis;
    const bool simple = levelling.cross(axis).norm() < 1e-6;
    std::vector<Key> degrees = tumble.degrees;
    std::ranges::for_each(degrees | std::views::drop(1), [&](Key& key) { key.value.x() += levelling.dot(axis); });
    if (simple && std::abs(degrees.back().value.x()) < 1e-6) {
        return;
    }
    const NodePose& node = pose.of(id);
    const Vec3 own = properTurn(pose.rotationSpace(node)).conjugate() * axis;
    const Vec3 angles = node.values.vector(Property::Rotation);
    const auto keyAll = [&](Property property, const Vec3& bases, const Vec3& factors) {
        for (const Address& address : document.addressesOf(id, property)) {
            keyFromHere(document, context, address, degrees, bases[address.index], factors[address.index]);
        }
    };
    for (int index = 0; index < 3 && simple && node.values.usesEuler(); ++index) {
        const Vec3 about = node.values.rotation() * eulerRatesToVelocity(angles, node.values.angleOrder()).col(index);
        if (about.cross(own).norm() < 1e-6) {
            keyAll(Property::Rotation, angles, about.dot(own) * Vec3::Unit(index));
            return;
        }
    }
    const auto turns = [&](const Shared<Clip>& clip) {
        return std::ranges::any_of(
            std::array{Property::Rotation, Property::Orientation, Property::Angle, Property::Axis},
            [&](Property property) {
                return std::ranges::any_of(document.addressesOf(id, property), [&](const Address& address) {
                    return (clip->animates(address)
                            && (property != Property::Angle || &*clip != &*document.clips[context.clip]))
                        || clip->fixed.contains(address);
                });
            });
    };
    if (simple && degreesBetween(node.values.rotation(), Quat::Identity()) < 1e-9
        && std::ranges::none_of(document.clips, turns)) {
        document.editNode(id).values.setNumber(Property::RotationMode, axisAngleMode);
        document.editNode(id).values.setVector(Property::Axis, own);
        keyAll(Property::Angle, Vec3::Zero(), Vec3::Ones());
        return;
    }

    const auto turnAt = [&](double frame) -> Rigid {
        return {tumble.turnAt(frame - context.frame) * pose.worldTurn(node)};
    };
    keyInWorld(document, context, id, {context.frame, document.clips[context.clip]->end},
               {.at = turnAt, .moves = false}, progress);
}

/// `upward` and `onward` are what a unit of height and of distance add to the position. In a tilted space, a channel
/// has a share of both, and gets free handles.
void keyPath(Document& document, const EditContext& context, NodeId node, const Bounces& bounces, const Vec3& resting,
             const Vec3& upward, const Vec3& onward)
{
    const Curve height{KeyList(CurveKind::Scalar, bounces.heights)};
    const Curve distance{KeyList(CurveKind::Scalar, bounces.distances)};
    std::vector<double> breaks = height.keys.frames();
    std::ranges::copy(distance.keys.frames(), std::back_inserter(breaks));
    for (const Address& address : document.addressesOf(node, Property::Position)) {
        const Vec2 shares(upward[address.index], onward[address.index]);
        const Eigen::Array2<bool> counts = shares.array().abs() > 1e-6 * upward.norm();
        if (counts.all()) {
            const Motion mixed{CurveKind::Scalar, [&](double frame, const Value&) -> Value {
                                   return shares.x() * evaluate(height, frame) + shares.y() * evaluate(distance, frame);
                               }};
            keyFromHere(document, context, address,
                        fitKeys(mixed, settledFrames(breaks), Value::Zero(), 1e-5 * upward.norm()).keys.all(),
                        resting[address.index], 1);
        } else {
            keyFromHere(document, context, address, counts.x() ? bounces.heights : bounces.distances,
                        resting[address.index], counts.x() ? shares.x() : (counts.y() ? shares.y() : 0));
        }
    }
}

/// Whether what stands for the node's parent moves after the context's frame.
bool isCarried(const Document& document, const EditContext& context, NodeId node)
{
    const Evaluator evaluator(document, context.clip);
    const auto parentAt = [&](double frame) {
        const Pose pose = evaluator.evaluate(frame);
        return pose.parentWorld(pose.of(node));
    };
    const Affine now = parentAt(context.frame);
    return std::ranges::any_of(std::array{0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0},
                               [&](double later) { return !parentAt(context.frame + later).isApprox(now, 1e-9); });
}

/// The branch's vertices from the node's origin, in world space.
Eigen::Matrix3Xd pointsOf(const Pose& pose, NodeId node)
{
    Eigen::Matrix3Xd all(3, 0);
    for (const NodeId id : pose.document->branches({&node, 1})) {
        const Eigen::Matrix3Xd points = surfaceOf(pose, pose.of(id)).worldPositions();
        all.conservativeResize(3, all.cols() + points.cols());
        all.rightCols(points.cols()) = points.colwise() - pose.of(node).origin();
    }
    return all;
}

} // namespace

Thrown keyThrow(Document& document, const EditContext& context, NodeId node, const Throw& settings, Progress& progress)
{
    requireEditable(document, context.clip, node);
    requireUnwarped(*document.clips[context.clip], node);
    const double gravity = gravityOf(document.scene);
    if (context.layer != baseLayer || document.clips[context.clip]->cycle || gravity <= 0) {
        throw Error("A throw needs gravity, the base layer, and a clip that is not a cycle");
    }
    if (isCarried(document, context, node)) {
        changeParent(document, context, node, worldSpaceFor(document, node));
    }
    const Pose pose = Evaluator(document, context.clip).evaluate(context.frame, Unkeyed::Show);
    const NodePose& posed = pose.of(node);
    const Mat3 inward = pose.positionSpace(posed).inverse();
    const Vec3 along = Vec3(settings.velocity.x(), 0, settings.velocity.z()).normalized();
    if (!inward.allFinite()) {
        throw Error(QString("The parent of “%1” is scaled to nothing").arg(posed.node->name));
    }
    const Mat3 own = properTurn(posed.world.linear()).toRotationMatrix();
    const std::array<Vec3, 3> axes{own.col(0), own.col(1), own.col(2)};
    const bool flat = pose.scene.choice<Space>(Property::Space) == Space::TwoD;
    const Tumble tumble =
        tumbleOf(pointsOf(pose, node), std::span(axes).first(flat ? 2 : 3),
                 posed.origin().y() - pose.scene.number(Property::FloorHeight), gravity, document.fps, settings);
    const Bounces& bounces = tumble.bounces;
    const double frames = std::max(bounces.distances.back().frame, bounces.heights.back().frame);
    if (frames <= 0 || frames > limits::flightFrames) {
        throw Error(frames <= 0
                        ? QString("It lies on the floor already. Raise it, or give it more speed")
                        : QString("It would move for longer than the limit of %1 frames").arg(limits::flightFrames));
    }
    Clip& clip = document.clips[context.clip].edit();
    clip.end = std::max(clip.end, context.frame + frames);
    if (clip.unkeyed.contains(context.frame)) {
        std::erase_if(clip.unkeyed[context.frame], [&](const auto& entry) {
            return entry.first.owner == node && entry.first.property == Property::Position;
        });
        std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
    }
    keyPath(document, context, node, bounces, posed.values.vector(Property::Position) - tumble.height * inward.col(1),
            inward.col(1), inward * along);
    keyRoll(document, context, pose, node, tumble, progress);
    return {bounces.contacts, context.frame + frames, std::max(-tumble.height, 0.0)};
}

} // namespace keyarc
