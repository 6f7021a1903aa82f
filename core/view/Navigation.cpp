#include "core/view/Navigation.h"

#include "core/eval/surface/PosedGrid.h"
#include "core/eval/surface/Surface.h"

#include <QSet>

namespace keyarc {
namespace {

constexpr double viewHeight = filmHeight / 35;

double limitedDistance(double distance)
{
    return std::clamp(distance, 1e-4, 1e8);
}

/// What a 2D scene's camera films. It is empty for any other scene.
Box3 flatStage(const Pose& pose)
{
    const NodePose* node = pose.camera();
    const Vec2 picture = pictureSize(pose.scene);
    if (pose.scene.choice<Space>(Property::Space) != Space::TwoD || !node || !cameraOf(*node, picture).orthographic) {
        return {};
    }
    const Vec3 half = Vec3(picture.x() / picture.y(), 1, 0) * node->values.number(Property::Height) / 2;
    const Vec3 centre(node->origin().x(), node->origin().y(), 0);
    return {centre - half, centre + half};
}

} // namespace

Viewpoint Viewpoint::from(const Camera& camera, double distance)
{
    const Vec3 angles = toEuler(Quat(camera.toWorld.linear()), EulerOrder::Zxy);
    const Vec3 back = -camera.forward();
    return {camera.toWorld.translation() + distance * camera.forward(),
            std::abs(back.y()) > 1 - 1e-9 ? angles.y() : toDegrees(std::atan2(back.x(), back.z())),
            toDegrees(std::asin(std::clamp(-back.y(), -1.0, 1.0))),
            limitedDistance(camera.orthographic ? camera.height / viewHeight : distance), camera.orthographic};
}

Quat Viewpoint::rotation() const
{
    return fromEuler({pitch, yaw, 0}, EulerOrder::Xyz);
}

Camera Viewpoint::camera(const Vec2& size) const
{
    Camera result{.orthographic = orthographic, .size = size};
    result.toWorld = Eigen::Translation3d(target + rotation() * Vec3(0, 0, distance)) * rotation();
    result.height = viewHeight * (orthographic ? distance : 1);
    // An orthographic view also sees behind itself, so zooming in cuts nothing away.
    result.farClip = orthographic ? std::max(100 * distance, 1000.0) : 2000 * distance;
    result.nearClip = orthographic ? -result.farClip : distance / 100;
    return result;
}

void Viewpoint::orbit(const Vec2& offset)
{
    constexpr double degreesPerPixel = 0.4;
    yaw = std::remainder(yaw - degreesPerPixel * offset.x(), 360);
    pitch = std::clamp(pitch - degreesPerPixel * offset.y(), -90.0, 90.0);
}

void Viewpoint::pan(const Vec2& offset, const Vec2& size)
{
    target += rotation() * Vec3(-offset.x(), offset.y(), 0) * (viewHeight * distance / size.y());
}

void Viewpoint::zoom(double factor, const Vec2& pixel, const Vec2& size)
{
    pan(size / 2 - pixel, size);
    distance = limitedDistance(distance / factor);
    pan(pixel - size / 2, size);
}

void Viewpoint::frame(const Box3& box, const Vec2& size)
{
    if (box.isEmpty() || !box.sizes().allFinite()) {
        return;
    }
    target = box.center();
    if (box.sizes().norm() < 1e-9) {
        return;
    }
    constexpr double margin = 1.2;
    double needed = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3 seen = rotation().conjugate() * (box.corner(static_cast<Box3::CornerType>(corner)) - target);
        const double half = std::max(std::abs(seen.y()), std::abs(seen.x()) * size.y() / size.x());
        needed = std::max(needed, 2 * half * margin / viewHeight + (orthographic ? 0 : seen.z()));
    }
    distance = limitedDistance(std::max(needed, box.sizes().norm() / 2));
}

Box3 framingBox(const Pose& pose, std::span<const NodeId> nodes)
{
    const std::vector<NodeId> branches = pose.document->branches(nodes);
    const QSet<NodeId> chosen(branches.begin(), branches.end());
    Box3 surfaces;
    Box3 joints;
    Box3 others;
    for (const NodePose& node : pose.nodes) {
        const bool joint = node.node->type == NodeType::Joint;
        if ((!chosen.isEmpty() && !chosen.contains(node.node->id))
            || (!node.isShown() && std::ranges::count(nodes, node.node->id) == 0)) {
            continue;
        }
        if (node.matte >= 0 && std::ranges::count(nodes, pose.nodes[node.matte].node->id) == 0) {
            continue;
        }
        if (node.node->geometry()) {
            surfaces.extend(vertexBounds(pose, node));
        } else if (hasControlGrid(node.node->type)) {
            const Eigen::Matrix3Xd points = controlPoints(node);
            surfaces.extend(Box3(points.rowwise().minCoeff(), points.rowwise().maxCoeff()));
        } else if (node.shape) {
            for (const Cubic& cubic : node.shape->cubics()) {
                std::ranges::for_each(cubic.points, [&](const Vec3& point) { surfaces.extend(node.origin() + point); });
            }
        } else if (infoOf(node.node->type).spatial && !infoOf(node.node->type).groups) {
            (joint ? joints : others).extend(node.origin());
            if (joint && node.parent >= 0 && pose.nodes[node.parent].node->type == NodeType::Joint) {
                joints.extend(pose.nodes[node.parent].origin()); // Frames at least a whole bone.
            }
        }
    }
    // Cameras and lights stand well back from what they look at, so the whole scene is framed without them.
    const Box3 subject = surfaces.merged(joints);
    const Box3 box = chosen.isEmpty() && !subject.isEmpty() ? subject : subject.merged(others);
    return chosen.isEmpty() ? box.merged(flatStage(pose)) : box;
}

std::optional<Box2> stageSeenBy(const Pose& pose, const Camera& view)
{
    const Box3 stage = flatStage(pose);
    const auto corners = stage.isEmpty() ? std::nullopt : view.project(stage.min(), stage.max());
    return corners ? std::optional(Box2(corners->front()).extend(corners->back())) : std::nullopt;
}

Viewpoint overview(const Pose& pose, const Vec2& size)
{
    const bool flat = pose.scene.choice<Space>(Property::Space) == Space::TwoD;
    Viewpoint view = flat ? Viewpoint::flat() : Viewpoint();
    if (const Box3 stage = flatStage(pose); !stage.isEmpty()) {
        view.frame(stage, size);
    } else if (std::ranges::any_of(pose.nodes, [](const NodePose& at) { return !infoOf(at.node->type).equipment; })) {
        view.frame(framingBox(pose), size);
    }
    return view;
}

} // namespace keyarc
