#include "core/edit/nodes/Transforming.h"

#include "core/edit/art/Shapes.h"
#include "core/edit/rig/Planting.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <QSet>
#include <set>

namespace keyarc {
namespace {

/// Drops components that are only rounding noise beside the largest.
Vec3 cleaned(const Vec3& vector)
{
    return (vector.array().abs() < 1e-9 * vector.norm()).select(0.0, vector);
}

/// Whether a constraint at full weight overrides the node's own value. An edit then goes to the constraint's offset.
bool isLedBy(const NodePose& node, Property source, Property weight)
{
    return node.values.flag(source) && node.values.number(weight) >= 1;
}

/// While an IK target is planted, an edit moves its footprint instead.
bool movesFootprint(const Document& document, const NodePose& node)
{
    return node.rigging && node.rigging->plant >= 0 && document.isEditable(node.node->id);
}

} // namespace

std::vector<NodeId> transformable(const Document& document, std::span<const NodeId> nodes)
{
    std::vector<NodeId> result;
    std::ranges::copy_if(nodes, std::back_inserter(result), [&](NodeId id) {
        return document.isEditable(id) && !document.node(id).skin && infoOf(document.node(id).type).spatial;
    });
    return result;
}

std::vector<NodeId> topmost(const Document& document, std::span<const NodeId> nodes)
{
    const QSet<NodeId> all(nodes.begin(), nodes.end());
    std::vector<NodeId> result;
    for (const NodeId id : nodes) {
        NodeId above = document.node(id).parent;
        while (above != noNode && !all.contains(above)) {
            above = document.node(above).parent;
        }
        if (above == noNode) {
            result.push_back(id);
        }
    }
    return result;
}

NodeId handleOf(const Pose& pose, NodeId id, bool turning)
{
    const NodePose& node = pose.of(id);
    if (!node.reach() || node.reach()->blend < 1) {
        return id;
    }
    const NodePose& target = *pose.linked(node, Property::IkTarget);
    return !turning || node.values.number(Property::IkRotation) >= 1 || target.rigged().plant >= 0 ? target.node->id
                                                                                                   : id;
}

void moveNodes(Document& document, const EditContext& context, const Pose& pose, std::span<const NodeId> nodes,
               const Vec3& offset)
{
    std::set<NodeId> handles;
    std::ranges::for_each(topmost(document, nodes), [&](NodeId id) { handles.insert(handleOf(pose, id, false)); });
    for (const NodeId id : handles) {
        const NodePose& node = pose.of(id);
        if (movesFootprint(document, node)) {
            moveFootprint(document, context.clip, pose, id, offset);
        } else if (isLedBy(node, Property::PositionSource, Property::PositionWeight)) {
            setVector(document, context, id, Property::PositionOffset,
                      node.values.vector(Property::PositionOffset) + offset);
        } else if (const Mat3 space = pose.positionSpace(node); isInvertible(space)) {
            setVector(document, context, id, Property::Position,
                      node.values.vector(Property::Position) + cleaned(space.inverse() * offset));
        }
    }
}

void turnNode(Document& document, const EditContext& context, const Pose& pose, NodeId node, const Vec3& axis,
              double degrees)
{
    node = handleOf(pose, node, true);
    const NodePose& posed = pose.of(node);
    const Mat3 space = pose.rotationSpace(posed);
    // An axis is a pseudovector, so it reverses under a mirror. properTurn() accounts for that.
    const Vec3 own = cleaned(properTurn(space).conjugate() * axis).normalized();
    if (movesFootprint(document, posed)) {
        turnFootprint(document, context.clip, pose, node, turnAbout(axis, degrees));
    } else if (isLedBy(posed, Property::RotationSource, Property::RotationWeight)) {
        const Vec3 inSource = pose.worldTurn(*pose.linked(posed, Property::RotationSource)).conjugate() * axis;
        setVector(document, context, node, Property::RotationOffset,
                  turnEuler(posed.values.vector(Property::RotationOffset), EulerOrder::Xyz, inSource, degrees));
    } else if (posed.values.usesQuaternion()) {
        setValue(document, context, {node, Property::Orientation},
                 (turnAbout(own, degrees) * posed.values.rotation()).coeffs());
    } else if (posed.values.usesEuler()) {
        setVector(document, context, node, Property::Rotation,
                  turnEuler(posed.values.vector(Property::Rotation), posed.values.angleOrder(), own, degrees));
    } else {
        // In small steps, so that whole turns are counted.
        const int steps = static_cast<int>(std::clamp(std::ceil(std::abs(degrees) / 10), 1.0, 1e5));
        Vec4 turned = posed.values.axisAngle();
        for (int step = 1; step <= steps; ++step) {
            turned = toAxisAngle(turnAbout(own, degrees * step / steps) * posed.values.rotation(), turned);
        }
        if (!turned.head<3>().isApprox(posed.values.vector(Property::Axis).normalized(), 1e-9)) {
            setVector(document, context, node, Property::Axis, cleaned(turned.head<3>()));
        }
        setValue(document, context, {node, Property::Angle}, scalarValue(turned.w()));
    }
}

void orbitNodes(Document& document, const EditContext& context, const Pose& pose, std::span<const NodeId> nodes,
                const Vec3& point, const Vec3& axis, double degrees)
{
    for (const NodeId id : topmost(document, nodes)) {
        const Vec3 arm = pose.of(id).origin() - point;
        moveNodes(document, context, pose, {&id, 1}, turnAbout(axis, degrees) * arm - arm);
        turnNode(document, context, pose, id, axis, degrees);
    }
}

Mat3 gimbalAxes(const Pose& pose, const NodePose& node)
{
    const Mat3 space = pose.rotationSpace(node);
    const Mat3 rates = eulerRatesToVelocity(node.values.vector(Property::Rotation), node.values.angleOrder());
    return properTurn(space) * node.values.rotation() * rates;
}

void scaleNode(Document& document, const EditContext& context, const Pose& pose, NodeId node, const Mat3& axes,
               const Vec3& factors)
{
    const NodePose& posed = pose.of(node);
    const Mat3 own =
        rotationPart(pose.rotationSpace(posed) * (posed.values.rotation() * posed.values.postRotation()).matrix());
    Vec3 scale = posed.values.vector(Property::Scale);
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 before = axes.transpose() * own.col(axis);
        const Vec3 after = factors.cwiseProduct(before);
        scale[axis] *= std::copysign(after.norm(), after.dot(before));
    }
    setVector(document, context, node, Property::Scale, scale);
}

void movePivot(Document& document, const Pose& pose, NodeId node, const Vec3& offset)
{
    const NodePose& posed = pose.of(node);
    if (!isInvertible(posed.world.linear())) {
        return;
    }
    const Vec3 own = cleaned(posed.world.linear().inverse() * offset);
    const Vec3 moved = cleaned((posed.pathState ? posed.pathState->turn : Mat3::Identity())
                               * (posed.values.preRotation() * posed.values.rotation() * (posed.stretch() * own)));
    // A joint's offset goes into its rest matrix, so that its position stays relative to its rest pose.
    const bool joint = posed.node->type == NodeType::Joint;
    if (joint) {
        transformRest(document, node, Affine::Identity(), Affine(Eigen::Translation3d(moved)));
    }
    for (int axis = 0; axis < 3; ++axis) {
        shiftEverywhere(document, {node, Property::Position, axis}, joint ? 0 : moved[axis]);
        shiftEverywhere(document, {node, Property::Pivot, axis},
                        infoOf(Property::Pivot).applies(posed.node->type, posed.values) ? own[axis] : 0);
    }
    for (const Address& address : document.addressesOf(node, Property::Points)) {
        shiftEverywhere(document, address, -own[address.index % 3]);
    }
    if (posed.node->type == NodeType::Outline) {
        shiftFigureSpace(document, node, -own.head<2>());
    }
    const Affine back(Eigen::Translation3d{-own});
    for (const NodePose& other : pose.nodes) {
        if (other.node->parent == node && !other.values.flag(Property::RoutePath)) {
            transformRest(document, other.node->id, back);
        }
        if (other.node->skin && std::ranges::count(other.node->skin->joints, node) > 0) {
            Skin skin = *document.node(other.node->id).skin;
            for (std::size_t index = 0; index < skin.joints.size(); ++index) {
                skin.inverseBinds[index] =
                    (skin.joints[index] == node ? back : Affine::Identity()) * skin.inverseBinds[index];
            }
            document.editNode(other.node->id).skin = std::make_shared<Skin>(std::move(skin));
        }
    }
}

Vec3 shownAngles(const Clip& clip, double frame, const NodePose& node, const Vec3& near)
{
    const PropertyValues& values = node.values;
    Vec3 typed = values.vector(Property::Rotation);
    if (values.usesEuler()) {
        return typed;
    }
    if (const ChannelId id{{node.node->id, Property::Orientation}}; clip.channel(id)) {
        const Curve curve = playedCurve(clip, id);
        const auto index = curve.keys.indexAt(keyedFrame(clip, curve, frame));
        if (index && !curve.keys.style(*index).angles.isZero(0)
            && makesTurn(curve.keys.style(*index).angles, values.angleOrder(), values.rotation())) {
            return curve.keys.style(*index).angles;
        }
    }
    return makesTurn(typed, values.angleOrder(), values.rotation())
        ? typed
        : toEuler(values.rotation(), values.angleOrder(), near);
}

void setShownAngles(Document& document, const EditContext& context, const NodePose& node, const Vec3& degrees,
                    const Vec3& near)
{
    const NodeId id = node.node->id;
    if (node.values.usesEuler()) {
        setVector(document, context, id, Property::Rotation, degrees);
    } else if (acceptsEdits(document, context, {id, Property::Orientation})
               && degrees != shownAngles(*document.clips[context.clip], context.frame, node, near)) {
        document.editNode(id).values.setVector(Property::Rotation, degrees);
        setValue(document, context, {id, Property::Orientation}, fromEuler(degrees, node.values.angleOrder()).coeffs());
        rememberAngles(document, context, id);
    }
}

} // namespace keyarc
