#include "core/edit/physics/Throwing.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/Shaping.h"
#include "core/edit/clips/TimeWarp.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/WorldKeys.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"
#include "core/eval/surface/Surface.h"
#include "core/scene/Body.h"

namespace keyarc {
namespace {

/// Frames count from the throw. Heights are above the resting height, and distances along the floor.
struct Bounces {
    std::vector<Key> heights;
    std::vector<Key> distances;
    int contacts = 0;
};

/// Speeds are in units a frame, and gravity in units a frame squared. Times are rounded to whole frames, and each arc
/// then gets the height that gravity gives it in that time.
Bounces bouncesOf(double height, Vec2 speed, double gravity, const Throw& settings)
{
    const KeyShape contact{.tangent = Tangent::Contact};
    const KeyShape apex{.tangent = Tangent::Flat};
    constexpr int mostContacts = 24;
    const double rise = std::max(std::round(speed.y() / gravity), 0.0);
    const double top = height + gravity * rise * rise / 2;
    const double down = rise > 0 ? 0 : std::max(-speed.y(), 0.0);
    double impact = std::sqrt(down * down + 2 * gravity * top);
    double frame = rise + std::max(std::round((impact - down) / gravity), top > 0 ? 1.0 : 0.0);
    Bounces bounces{{{0, scalarValue(height), rise > 0 ? contact : apex}},
                    {{0, Value::Zero(), {Interpolation::Linear}}}};
    if (rise > 0) {
        bounces.heights.push_back({rise, scalarValue(top), apex});
    } else if (down > 0 && frame > 0) {
        const double slope = std::min(gravity * frame / 2 - height / frame, 0.0);
        bounces.heights.front().shape = {
            .tangent = Tangent::Free, .broken = true, .out = Handle{1, scalarValue(slope)}.scaled(frame / 3)};
    }
    for (double half = HUGE_VAL; frame > 0 && half >= 1;) {
        const Key& last = bounces.distances.back();
        bounces.distances.push_back(
            {frame, last.value + scalarValue(speed.x() * (frame - last.frame)), {Interpolation::Linear}});
        bounces.heights.push_back({frame, Value::Zero(), contact});
        impact *= settings.bounce;
        speed.x() *= settings.carry;
        half = ++bounces.contacts < mostContacts
            ? std::min(std::round(impact / gravity), settings.bounce < 1 ? half - 1 : half)
            : 0;
        if (half >= 1) {
            bounces.heights.push_back({frame + half, scalarValue(gravity * half * half / 2), apex});
            frame += 2 * half;
        }
    }
    // It rolls to a stop against a steady friction.
    const double stopping = std::round(speed.x() / (std::max(1 - settings.carry, 0.05) * gravity / 2));
    if (Key& last = bounces.distances.back(); stopping > 0) {
        last.shape = contact;
        bounces.distances.push_back({last.frame + stopping, last.value + scalarValue(speed.x() * stopping / 2), apex});
    }
    return bounces;
}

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
    if (!keys.empty()) {
        document.clips[context.clip].edit().channels[id] = {{KeyList(CurveKind::Scalar, keys)}};
    }
}

/// Turns the node about a world-space axis by so many degrees for each unit of the distances. That is one curve where
/// one of its angles can do it.
void keyRoll(Document& document, const EditContext& context, const Pose& pose, NodeId id, const Vec3& axis,
             double degrees, const std::vector<Key>& distances, Progress& progress)
{
    const NodePose& node = pose.of(id);
    const Vec3 own = properTurn(pose.rotationSpace(node)).conjugate() * axis;
    const Vec3 angles = node.values.vector(Property::Rotation);
    const auto keyAll = [&](Property property, const Vec3& bases, const Vec3& factors) {
        for (const Address& address : document.addressesOf(id, property)) {
            keyFromHere(document, context, address, distances, bases[address.index], factors[address.index]);
        }
    };
    for (int index = 0; index < 3 && node.values.usesEuler(); ++index) {
        const Vec3 about = node.values.rotation() * eulerRatesToVelocity(angles, node.values.angleOrder()).col(index);
        if (about.cross(own).norm() < 1e-6) {
            keyAll(Property::Rotation, angles, about.dot(own) * degrees * Vec3::Unit(index));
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
    if (degreesBetween(node.values.rotation(), Quat::Identity()) < 1e-9
        && std::ranges::none_of(document.clips, turns)) {
        document.editNode(id).values.setNumber(Property::RotationMode, axisAngleMode);
        document.editNode(id).values.setVector(Property::Axis, own);
        keyAll(Property::Angle, Vec3::Zero(), Vec3::Constant(degrees));
        return;
    }
    const Curve travel{KeyList(CurveKind::Scalar, distances)};
    const auto turnAt = [&](double frame) -> Rigid {
        return {turnAbout(axis, degrees * evaluate(travel, frame - context.frame).x()) * pose.worldTurn(node)};
    };
    keyInWorld(document, context, id, {context.frame, document.clips[context.clip]->end}, turnAt, progress, false);
}

} // namespace

Thrown keyThrow(Document& document, const EditContext& context, NodeId node, const Throw& settings, Progress& progress)
{
    requireEditable(document, context.clip, node);
    requireUnwarped(*document.clips[context.clip], node);
    const double gravity = gravityOf(document.scene) / (document.fps * document.fps);
    if (context.layer != baseLayer || document.clips[context.clip]->cycle || gravity <= 0) {
        throw Error("A throw needs gravity, the base layer, and a clip that is not a cycle");
    }
    const Pose pose = Evaluator(document, context.clip).evaluate(context.frame, Unkeyed::Show);
    const NodePose& posed = pose.of(node);
    const Mat3 inward = pose.positionSpace(posed).inverse();
    const Vec3 along = Vec3(settings.velocity.x(), 0, settings.velocity.z()).normalized();
    int upright = 0;
    const double steepest = inward.col(1).cwiseAbs().maxCoeff(&upright);
    if (!inward.allFinite() || steepest < (1 - 1e-9) * inward.col(1).norm()
        || std::abs((inward * along)[upright]) > 1e-4 * steepest) {
        throw Error(
            QString("The space of “%1” is tilted, so none of its curves is its height. Take it out of its parent first")
                .arg(posed.node->name));
    }
    Box3 box;
    std::ranges::for_each(document.branches({&node, 1}),
                          [&](NodeId id) { box.extend(vertexBounds(pose, pose.of(id))); });
    const double radius = box.isEmpty() ? 0 : posed.origin().y() - box.min().y();
    const double height = posed.origin().y() - radius - pose.scene.number(Property::FloorHeight);
    const Vec2 speed = Vec2(settings.velocity.dot(along), settings.velocity.y()) / document.fps;
    const Bounces bounces = bouncesOf(std::max(height, 0.0), speed, gravity, settings);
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
    const Vec3 resting = posed.values.vector(Property::Position) - height * inward.col(1);
    for (int axis = 0; axis < 3; ++axis) {
        const double factor = axis == upright ? inward(axis, 1) : (inward * along)[axis];
        keyFromHere(document, context, {node, Property::Position, axis},
                    axis == upright ? bounces.heights : bounces.distances, resting[axis],
                    std::abs(factor) < 1e-9 * steepest ? 0 : factor);
    }
    // It rolls about its origin, which would swing it through the floor if that were not its middle.
    if (settings.rolls && radius > 0 && speed.x() > 0 && (box.center() - posed.origin()).norm() < 0.2 * radius) {
        keyRoll(document, context, pose, node, Vec3::UnitY().cross(along), toDegrees(1 / radius), bounces.distances,
                progress);
    }
    return {bounces.contacts, context.frame + frames};
}

} // namespace keyarc
