#include "core/view/blur/Exposure.h"

#include "core/eval/Shutter.h"
#include "core/eval/art/FigureMesh.h"
#include "core/view/Navigation.h"

namespace keyarc {
namespace {

Affine elementwise(const Affine& from, const Affine& to, double t)
{
    return Affine(Mat4(from.matrix() + t * (to.matrix() - from.matrix())));
}

std::shared_ptr<const Vertices> verticesBetween(const Surface& from, const Surface& to, float t)
{
    if (from.deformed == to.deformed) {
        return from.deformed;
    }
    Vertices vertices{from.positions() + t * (to.positions() - from.positions()), from.normals()};
    if (to.normals().size() == from.normals().size()) {
        vertices.normals += t * (to.normals() - from.normals());
    }
    return std::make_shared<Vertices>(std::move(vertices));
}

} // namespace

Lens shotLens(const Evaluator& evaluator, const Vec2& size)
{
    const Pose start = evaluator.evaluate(evaluator.clip().start);
    if (!start.camera()) {
        return [camera = overview(start, size).camera(size)](const Pose&) { return camera; };
    }
    return [size](const Pose& pose) { return cameraOf(*pose.camera(), size); };
}

Exposure::Exposure(Shot shot, const Blur& blur)
    : m_shot(std::move(shot))
    , m_blur(blur)
{
    m_sharp = instantAt(m_shot.frame, nullptr);
    m_shutter = shutterOf(m_sharp.pose->scene, m_shot.frame);
    for (int index = 0; index <= blur.segments && blur.usesSnapshots() && isOpen(); ++index) {
        m_snapshots.push_back(matching(m_sharp, double(index) / blur.segments));
    }
}

Instant Exposure::instantAt(double time, const Instant* like) const
{
    Instant instant{std::make_shared<Pose>(m_shot.evaluator->evaluateWithin(m_shot.frame, time, &m_shot.changes))};
    const Pose& pose = *instant.pose;
    const NodePose* eye = m_sharp.pose ? m_sharp.pose->camera() : nullptr;
    instant.camera = eye && !eye->values.flag(Property::MotionBlur) ? m_sharp.camera : m_shot.lens(pose);
    instant.surfaces.reserve(pose.nodes.size());
    for (std::size_t index = 0; index < pose.nodes.size(); ++index) {
        const NodePose& node = pose.nodes[index];
        const bool visible = (m_sharp.pose ? m_sharp.pose->nodes[index] : node).visible;
        if (!node.node->geometry() || !visible || !(m_shot.wanted.empty() || m_shot.wanted[index])) {
            instant.surfaces.push_back({.toWorld = node.world});
            continue;
        }
        Surface shape = shapeOf(node);
        // A shape is triangulated again whenever its curves change, so `like`'s triangles are moved instead.
        if (const auto& mesh = like ? like->surfaces[index].mesh : nullptr; mesh && mesh != shape.mesh) {
            shape.mesh = mesh;
            shape.deformed = std::make_shared<Vertices>(
                Vertices{figureMovedTo(mesh->positions, *node.node, like->pose->nodes[index].values, node.values),
                         mesh->normals});
        }
        instant.surfaces.push_back(applyDeformers(pose, node, std::move(shape)));
    }
    return instant;
}

void Exposure::holdUnblurred(Instant& instant) const
{
    const Affine held = carriedOver(m_sharp.camera, instant.camera);
    std::shared_ptr<Pose> own;
    for (std::size_t index = 0; index < instant.surfaces.size(); ++index) {
        const NodePose& node = m_sharp.pose->nodes[index];
        if (node.values.flag(Property::MotionBlur)) {
            continue;
        }
        instant.surfaces[index] = m_sharp.surfaces[index];
        instant.surfaces[index].toWorld = held * m_sharp.surfaces[index].toWorld;
        if (instant.pose != m_sharp.pose) {
            instant.pose = own = own ? own : std::make_shared<Pose>(*instant.pose);
            own->nodes[index] = node;
        }
    }
}

Instant Exposure::between(const Instant& from, const Instant& to, double t) const
{
    const bool decomposes = m_blur.method == BlurMethod::Decomposed;
    Instant instant{m_sharp.pose, from.surfaces, from.camera};
    instant.camera.height = std::lerp(from.camera.height, to.camera.height, t);
    // A Camera must stay rigid, so the distortion from blending its matrix is applied to the world instead.
    std::optional<Affine> distortion;
    if (from.camera.toWorld.matrix() != to.camera.toWorld.matrix()) {
        instant.camera.toWorld = blended(from.camera.toWorld, to.camera.toWorld, t);
        if (!decomposes && !m_blur.decomposedCamera) {
            distortion = instant.camera.toWorld
                * elementwise(from.camera.toWorld.inverse(Eigen::Isometry), to.camera.toWorld.inverse(Eigen::Isometry),
                              t);
        }
    }
    for (std::size_t index = 0; index < instant.surfaces.size(); ++index) {
        Surface& surface = instant.surfaces[index];
        const Surface& next = to.surfaces[index];
        if (surface.toWorld.matrix() != next.toWorld.matrix()) {
            surface.toWorld = (decomposes ? blended : elementwise)(surface.toWorld, next.toWorld, t);
        }
        surface.toWorld = distortion ? *distortion * surface.toWorld : surface.toWorld;
        surface.deformed = verticesBetween(surface, next, static_cast<float>(t));
    }
    return instant;
}

Instant Exposure::at(double share) const
{
    if (!isOpen()) {
        return m_sharp;
    }
    const int segment = std::min(static_cast<int>(share * m_blur.segments), m_blur.segments - 1);
    Instant instant = m_snapshots.empty()
        ? instantAt(std::lerp(m_shutter.start, m_shutter.end, share), nullptr)
        : between(m_snapshots[segment], m_snapshots[segment + 1], share * m_blur.segments - segment);
    holdUnblurred(instant);
    return instant;
}

Instant Exposure::matching(const Instant& like, double share) const
{
    Instant instant = instantAt(std::lerp(m_shutter.start, m_shutter.end, share), &like);
    holdUnblurred(instant);
    return instant;
}

} // namespace keyarc
