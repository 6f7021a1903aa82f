#include "core/edit/nodes/Steering.h"

#include "core/base/Error.h"
#include "core/edit/Refusals.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/nodes/Transforming.h"
#include "core/view/Navigation.h"

namespace keyarc {
namespace {

/// The node that wholly decides where the camera looks, or null.
const NodePose* aimedAtBy(const Pose& pose, const NodePose& camera)
{
    const NodePose* target = pose.linked(camera, Property::AimTarget);
    return target && camera.values.number(Property::AimWeight) >= 1 ? target : pose.linked(camera, Property::Aim);
}

/// All that steering can change.
std::vector<Address> framingOf(const Document& document, const EditContext& context, const Pose& pose,
                               const NodePose& camera)
{
    std::vector<Address> addresses = keyingSet(document, context, camera.node->id);
    std::erase_if(addresses, [&](const Address& address) {
        return !infoOf(address.property).transform || address.property == Property::Scale
            || (address.property != Property::Position && aimedAtBy(pose, camera));
    });
    if (camera.values.choice<Projection>(Property::Projection) == Projection::Orthographic) {
        addresses.push_back({camera.node->id, Property::Height});
    }
    return addresses;
}

/// Keys what is not yet animated on the camera's keys to each side or, without any, on the clip's first frame. The
/// framings there then outlast a move that changes it.
void holdOtherFramings(Document& document, EditContext context, NodeId camera, std::vector<Address> addresses)
{
    const Shared<Clip> clip = document.clips[context.clip];
    std::erase_if(addresses, [&](const Address& address) { return clip->animates(address); });
    std::vector<double> frames =
        addresses.empty() ? std::vector<double>() : keyFrames(*clip, channelsOf(*clip, {&camera, 1}));
    const auto later = std::ranges::upper_bound(frames, context.frame + frameTolerance);
    const auto own = std::ranges::lower_bound(frames, context.frame - frameTolerance);
    std::vector<double> held = frames.empty() ? std::vector{clip->start} : std::vector<double>();
    own != frames.begin() ? held.push_back(own[-1]) : void();
    later != frames.end() ? held.push_back(*later) : void();
    for (const double frame : held) {
        context.frame = frame;
        setKeys(document, context, addresses);
    }
}

} // namespace

Vec3 steeringPivot(const Pose& pose, const NodePose& camera, std::span<const NodeId> selected)
{
    if (const NodePose* target = aimedAtBy(pose, camera)) {
        return target->origin();
    }
    const Camera seen = cameraOf(camera, pictureSize(pose.scene));
    std::vector<NodeId> subjects;
    std::ranges::copy_if(selected, std::back_inserter(subjects),
                         [&](NodeId id) { return !infoOf(pose.of(id).node->type).equipment; });
    double ahead = 5 / pose.document->unit();
    for (const Box3& box : {framingBox(pose, subjects), framingBox(pose)}) {
        if (const auto pixel = box.isEmpty() ? std::nullopt : seen.project(box.center())) {
            if (Box2(Vec2::Zero(), seen.size).contains(*pixel)) {
                return box.center();
            }
            ahead = seen.depthOf(box.center());
        }
    }
    return camera.origin() + ahead * seen.forward();
}

void steerCamera(Document& document, const EditContext& context, const Evaluator& evaluator, const Pose& pose,
                 NodeId camera, const Steering& steering)
{
    const NodePose& node = pose.of(camera);
    if (!document.isEditable(camera)) {
        throw lockedOrHidden(node.node->name);
    }
    const std::vector<Address> framing =
        context.autoKey ? framingOf(document, context, pose, node) : std::vector<Address>();
    holdOtherFramings(document, context, camera, framing);
    const Camera seen = cameraOf(node, {1, 1});
    const Vec3 level = seen.forward().cross(Vec3::UnitY());
    const Vec3 right = level.norm() > 1e-6 ? level.normalized() : Vec3(seen.toWorld.linear().col(0));
    const double elevation = toDegrees(std::asin(std::clamp(seen.forward().y(), -1.0, 1.0)));
    constexpr double steepest = 89.9;
    const double pitch =
        std::clamp(steering.pitch, std::min(-steepest - elevation, 0.0), std::max(steepest - elevation, 0.0));

    const Vec3 arm = node.origin() + seen.toWorld.linear() * steering.slide - steering.pivot;
    const Vec3 offset =
        steering.pivot + turnAbout(Vec3::UnitY(), steering.yaw) * turnAbout(right, pitch) * arm - node.origin();
    if (steering.yaw != 0 || pitch != 0 || !steering.slide.isZero(0)) {
        moveNodes(document, context, pose, {&camera, 1}, offset);
    }
    if (seen.orthographic && steering.zoom != 1) {
        setValue(document, context, {camera, Property::Height}, scalarValue(seen.height / steering.zoom));
    }

    // One axis at a time, so that each Euler angle counts its own turns, and none flips at gimbal lock.
    const std::pair<Vec3, double> turns[] = {
        {-seen.forward(), steering.roll}, {right, pitch}, {Vec3::UnitY(), steering.yaw}};
    for (const auto& [axis, degrees] : turns) {
        if (degrees != 0 && !aimedAtBy(pose, node)) {
            const Pose now = Evaluator(document, context.clip, evaluator).evaluate(context.frame, Unkeyed::Show);
            turnNode(document, context, now, camera, axis, degrees);
        }
    }
    setKeys(document, context, framing);
    if (steering.roll != 0 && aimedAtBy(pose, node)) {
        throw Error(QString("“%1” is aimed at a node, which decides its roll. Change its Roll in the inspector")
                        .arg(node.node->name));
    }
}

Steering steeringToFrame(const Camera& camera, const Box3& box)
{
    if (box.isEmpty() || !box.sizes().allFinite()) {
        return {};
    }
    constexpr double margin = 1.2;
    double height = 0;
    double distance = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 seen =
            camera.toWorld.linear().transpose() * (box.corner(static_cast<Box3::CornerType>(corner)) - box.center());
        const double needed =
            2 * margin * std::max(std::abs(seen.y()), std::abs(seen.x()) * camera.size.y() / camera.size.x());
        height = std::max(height, needed);
        distance = std::max(distance, needed / camera.height + seen.z());
    }
    Steering steering{.slide = camera.toWorld.inverse(Eigen::Isometry) * box.center()};
    const bool backs = !camera.orthographic && height > 0;
    steering.slide.z() = backs ? steering.slide.z() + distance : 0;
    steering.zoom = camera.orthographic && height > 0 ? camera.height / height : 1;
    return steering;
}

} // namespace keyarc
