#include "core/view/picking/Markers.h"

#include "core/eval/surface/PosedGrid.h"
#include "core/scene/HumanBone.h"
#include "core/view/picking/ControlShapes.h"

#include <QSet>
#include <map>

namespace keyarc {
namespace {

class Sketch {
public:
    Sketch(const Camera& camera, const NodePose& node, std::vector<ScreenLine>& lines)
        : m_camera(camera)
        , m_lines(lines)
        , m_toWorld(Eigen::Translation3d(node.origin()) * Quat(rotationPart(node.world.linear()))
                    * Eigen::Scaling(camera.unitsPerPixel(node.origin())))
    {
    }

    void worldLine(const Vec3& from, const Vec3& to)
    {
        if (const auto seen = m_camera.project(from, to)) {
            m_lines.push_back(*seen);
        }
    }

    /// In the node's axes, measured in pixels.
    void line(const Vec3& from, const Vec3& to) { worldLine(m_toWorld * from, m_toWorld * to); }

    void ring(double radius, double z)
    {
        for (int step = 0; step < 16; ++step) {
            line(spoke(step / 16.0, radius, z), spoke((step + 1) / 16.0, radius, z));
        }
    }

    static Vec3 spoke(double turn, double radius, double z)
    {
        return {radius * std::cos(toRadians(360 * turn)), radius * std::sin(toRadians(360 * turn)), z};
    }

private:
    const Camera& m_camera;
    std::vector<ScreenLine>& m_lines;
    Affine m_toWorld;
};

void sketchCamera(Sketch& sketch, const Pose& pose, const NodePose& node, const Camera& view)
{
    const bool box = node.values.choice<Projection>(Property::Projection) == Projection::Orthographic;
    const auto corners = pictureCorners(pose, node, box ? 0 : 50 * view.unitsPerPixel(node.origin()));
    for (int corner = 0; corner < 4; ++corner) {
        sketch.worldLine(corners[corner], corners[(corner + 1) % 4]);
        if (!box) {
            sketch.worldLine(node.origin(), corners[corner]);
        }
    }
    if (!box) {
        const Vec3 peak = (corners[2] + corners[3]) / 2 + (corners[2] - corners[1]) * 0.4;
        sketch.worldLine(corners[2], peak);
        sketch.worldLine(corners[3], peak);
    }
}

void sketchPath(Sketch& sketch, const Pose&, const NodePose& node, const Camera&)
{
    const int steps = std::clamp<int>(4000 / std::ssize(node.shape->cubics()), 2, 32);
    for (const Cubic& cubic : node.shape->cubics()) {
        for (int step = 0; step < steps; ++step) {
            sketch.worldLine(node.origin() + cubic.at(double(step) / steps),
                             node.origin() + cubic.at((step + 1.0) / steps));
        }
    }
}

/// Only the edges of its box.
void sketchLattice(Sketch& sketch, const Pose&, const NodePose& node, const Camera&)
{
    const ControlGrid grid = controlGridOf(*node.node);
    const Eigen::Matrix3Xd points = controlPoints(node);
    for (int index = 0; index < grid.size(); ++index) {
        const Counts place = grid.placeOf(index);
        const Eigen::Array3<bool> outer = place == 0 || place == grid.counts - 1;
        for (int axis = 0; axis < 3; ++axis) {
            if (outer[(axis + 1) % 3] && outer[(axis + 2) % 3] && place[axis] + 1 < grid.counts[axis]) {
                sketch.worldLine(points.col(index), points.col(index + grid.stride(axis)));
            }
        }
    }
}

void sketchLight(Sketch& sketch, const Pose&, const NodePose& node, const Camera&)
{
    const auto type = node.values.choice<LightType>(Property::LightType);
    const double half = toRadians(node.values.number(Property::SpotAngle)) / 2;
    sketch.ring(7, 0);
    for (int ray = 0; ray < 8; ++ray) {
        sketch.line(Sketch::spoke(ray / 8.0, 10, 0), Sketch::spoke(ray / 8.0, 15, 0));
        if (type == LightType::Spot && ray % 2 == 0) {
            sketch.line(Vec3::Zero(), Sketch::spoke(ray / 8.0, 60 * std::sin(half), -60 * std::cos(half)));
        }
    }
    if (type == LightType::Spot) {
        sketch.ring(60 * std::sin(half), -60 * std::cos(half));
    } else if (type == LightType::Sun) {
        sketch.line(Vec3::Zero(), {0, 0, -60});
    }
}

/// How each type without a surface is drawn. One that has no row is drawn as a cross.
const std::map<NodeType, void (*)(Sketch&, const Pose&, const NodePose&, const Camera&)> sketchers{
    {NodeType::Camera, sketchCamera},
    {NodeType::Path, sketchPath},
    {NodeType::Lattice, sketchLattice},
    {NodeType::Light, sketchLight}};

/// The edges of a box for a target, or of an octahedron for a pole.
void sketchControl(Sketch& sketch, bool pole)
{
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3 along = Vec3::Unit(axis);
        for (const double a : {-1, 1}) {
            for (const double b : {-1, 1}) {
                const Vec3 first = a * Vec3::Unit((axis + 1) % 3);
                const Vec3 second = b * Vec3::Unit((axis + 2) % 3);
                pole ? sketch.line(8 * first, 8 * second)
                     : sketch.line(10 * (first + second - along), 10 * (first + second + along));
            }
        }
    }
}

struct Control {
    bool pole;
    double blend;
    bool idle; ///< Its limb is in FK, and has a control shape of its own to pick.
};

std::map<const NodePose*, Control> controlsIn(const Pose& pose)
{
    std::map<const NodePose*, Control> controls;
    for (const NodePose& node : pose.nodes) {
        if (const Reach* reach = node.reach()) {
            const bool idle = reach->blend == 0 && node.values.flag(Property::ControlShape);
            controls[pose.linked(node, Property::IkPole)] = {true, reach->blend, idle};
            controls[pose.linked(node, Property::IkTarget)] = {false, reach->blend, idle};
        }
    }
    return controls;
}

/// Whether it hangs from a joint, perhaps through a few empties, as the ends of fingers that no skin uses do.
bool isInSkeleton(const Pose& pose, const NodePose& node)
{
    constexpr int levels = 3;
    int above = node.parent;
    for (int level = 1; level < levels && above >= 0 && pose.nodes[above].node->type == NodeType::Empty; ++level) {
        above = pose.nodes[above].parent;
    }
    return above >= 0 && pose.nodes[above].node->type == NodeType::Joint;
}

/// The child to which a joint's own bone leads: its only one, its only mapped one, or one that is clearly the farthest.
/// Failing those, it is the farthest that carries on in the direction of its parent's bone. A root that only carries a
/// whole body has none.
const NodePose* boneEndOf(const Pose& pose, const NodePose& joint,
                          const std::vector<std::vector<const NodePose*>>& children)
{
    const auto childrenOf = [&](const NodePose& node) -> const auto& { return children[&node - pose.nodes.data()]; };
    const bool isTop = joint.parent < 0 || pose.nodes[joint.parent].node->type != NodeType::Joint;
    std::vector<const NodePose*> own = childrenOf(joint);
    if (joint.values.choice<HumanBone>(Property::HumanBone) == HumanBone::Root
        || (isTop && std::ranges::any_of(own, [&](const NodePose* child) { return childrenOf(*child).size() > 2; }))) {
        return nullptr;
    }
    const auto isMapped = [](const NodePose* child) { return child->values.flag(Property::HumanBone); };
    if (std::ranges::count_if(own, isMapped) == 1) {
        return *std::ranges::find_if(own, isMapped);
    }
    const auto reach = [&](const NodePose* child) { return (child->origin() - joint.origin()).norm(); };
    std::ranges::sort(own, std::greater(), reach);
    if (own.size() == 1 || (!isTop && reach(own[0]) > 1.3 * reach(own[1]))) {
        return own.front();
    }
    const Vec3 along = isTop ? Vec3::UnitY() : (joint.origin() - pose.nodes[joint.parent].origin()).normalized();
    std::pair<double, const NodePose*> best(0, nullptr);
    for (const NodePose* child : childrenOf(joint)) {
        const Vec3 bone = child->origin() - joint.origin();
        if (bone.dot(along) > std::max(0.8 * bone.norm(), best.first)) {
            best = {bone.dot(along), child};
        }
    }
    return best.second;
}

void addBones(const Pose& pose, const Camera& camera, const std::vector<int>& markerOf, std::vector<Marker>& markers)
{
    std::vector<std::vector<const NodePose*>> children(pose.nodes.size());
    for (const NodePose& node : pose.nodes) {
        if (node.node->type == NodeType::Joint && node.parent >= 0
            && pose.nodes[node.parent].node->type == NodeType::Joint) {
            children[node.parent].push_back(&node);
        }
    }
    for (std::size_t index = 0; index < children.size(); ++index) {
        const NodePose& joint = pose.nodes[index];
        if (children[index].empty() || markerOf[index] < 0 || !joint.values.flag(Property::BoneShown)) {
            continue;
        }
        Marker& marker = markers[markerOf[index]];
        const NodePose* end = boneEndOf(pose, joint, children);
        for (const NodePose* child : children[index]) {
            if (const auto line = camera.project(joint.origin(), child->origin());
                line && child->isShown() && (child == end || child->values.flag(Property::BoneShown))) {
                (child == end ? marker.bones : marker.links).push_back(*line);
            }
        }
    }
}

} // namespace

std::array<Vec3, 4> pictureCorners(const Pose& pose, const NodePose& node, double depth)
{
    const Camera lens = cameraOf(node, pictureSize(pose.scene));
    const double y = lens.height / 2 * (lens.orthographic ? 1 : depth);
    const double x = y * lens.size.x() / lens.size.y();
    return {lens.toWorld * Vec3(-x, -y, -depth), lens.toWorld * Vec3(x, -y, -depth), lens.toWorld * Vec3(x, y, -depth),
            lens.toWorld * Vec3(-x, y, -depth)};
}

namespace {

std::vector<Marker> markersAmong(const Pose& pose, const Camera& camera,
                                 const std::function<bool(std::size_t index)>& isWanted)
{
    const auto controls = controlsIn(pose);
    std::vector<Marker> markers;
    std::vector<int> markerOf(pose.nodes.size(), -1);
    for (std::size_t index = 0; index < pose.nodes.size(); ++index) {
        const NodePose& node = pose.nodes[index];
        const bool marked = !node.node->geometry() && node.isShown() && infoOf(node.node->type).spatial
            && !infoOf(node.node->type).groups
            && (node.values.flag(Property::BoneShown) || node.values.flag(Property::ControlShape)) && isWanted(index);
        const auto origin = marked
            ? camera.project(node.origin() + (node.shape ? node.shape->pointAt(0) : Vec3::Zero()))
            : std::nullopt;
        const auto control = controls.find(&node);
        if (!marked || (control != controls.end() && control->second.idle)
            || (!origin && infoOf(node.node->type).points == PointLayout::None)) {
            continue;
        }
        Marker marker{&node, origin.value_or(Vec2::Constant(-1e6))};
        if (node.rigging && node.rigging->solved > 0) {
            marker.blend = node.rigging->solved;
        }
        if (isInSkeleton(pose, node)) {
            marker.room =
                (node.origin() - pose.nodes[node.parent].origin()).norm() / camera.unitsPerPixel(node.origin());
        }
        if (node.values.flag(Property::ControlShape)) {
            Sketch sketch(camera, node, marker.lines);
            std::ranges::for_each(controlLinesOf(node), [&](const auto& line) { sketch.worldLine(line[0], line[1]); });
        } else if (node.node->type != NodeType::Joint) {
            Sketch sketch(camera, node, marker.lines);
            if (const auto own = sketchers.find(node.node->type); own != sketchers.end()) {
                own->second(sketch, pose, node, camera);
            } else if (control != controls.end()) {
                sketchControl(sketch, control->second.pole);
                marker.blend = control->second.blend;
            } else {
                const double size = std::clamp(marker.room / 4, 1.5, 12.0);
                for (int axis = 0; axis < 3; ++axis) {
                    sketch.line(-size * Vec3::Unit(axis), size * Vec3::Unit(axis));
                }
            }
        }
        markerOf[index] = static_cast<int>(markers.size());
        markers.push_back(std::move(marker));
    }
    addBones(pose, camera, markerOf, markers);
    return markers;
}

} // namespace

std::vector<Marker> markersOf(const Pose& pose, const Camera& camera)
{
    return markersAmong(pose, camera, [](std::size_t) { return true; });
}

std::vector<Marker> markersOf(const Ghost& ghost)
{
    QSet<NodeId> covered;
    for (std::size_t index = 0; index < ghost.drawn.size(); ++index) {
        if (const auto& skin = ghost.pose.nodes[index].node->skin; skin && ghost.drawn[index]) {
            covered.unite({skin->joints.begin(), skin->joints.end()});
        }
    }
    const auto shows = [&](std::size_t index) {
        const Node& node = *ghost.pose.nodes[index].node;
        return ghost.drawn[index] && !covered.contains(node.id) && node.type != NodeType::Lattice
            && (node.parent == noNode || !covered.contains(node.parent));
    };
    // A bone ends at its child's marker.
    std::vector<Marker> markers = markersAmong(ghost.pose, ghost.camera, [&](std::size_t index) {
        return shows(index) || (ghost.pose.nodes[index].parent >= 0 && shows(ghost.pose.nodes[index].parent));
    });
    std::erase_if(markers, [&](const Marker& marker) { return !shows(marker.node - ghost.pose.nodes.data()); });
    return markers;
}

} // namespace keyarc
