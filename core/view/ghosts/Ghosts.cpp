#include "core/view/ghosts/Ghosts.h"

#include "core/base/Parallel.h"
#include "core/eval/surface/Unchanged.h"
#include "core/view/ghosts/GhostTimes.h"

#include <QBitArray>
#include <QCache>
#include <mutex>

namespace keyarc {
namespace {

/// Also marks each mesh that a marked joint skins, or a marked lattice deforms.
std::vector<bool> withDeformed(const Document& document, const std::vector<bool>& marked)
{
    const auto isMarked = [&](NodeId id) { return id != noNode && marked[document.indexOf(id)]; };
    std::vector<bool> all = marked;
    for (std::size_t index = 0; index < marked.size(); ++index) {
        const Node& node = *document.nodes[index];
        all[index] = marked[index] || std::ranges::any_of(node.lattices, isMarked)
            || (node.skin && std::ranges::any_of(node.skin->joints, isMarked));
    }
    return all;
}

bool standsElsewhere(const NodePose& a, const Affine& carried, const NodePose& b)
{
    using enum Property;
    const auto differs = [&](Property shape) {
        return !std::ranges::equal(a.values.numbers(shape), b.values.numbers(shape));
    };
    return !(carried * a.world * a.values.geometry()).isApprox(b.world * b.values.geometry(), 1e-9)
        || std::ranges::any_of(std::array{Points, HandlesIn, HandlesOut, PointWeights, StrokeWidth, Weights, Offsets,
                                          Shear, Influence, Falloff, CornerRadius, Sides, InnerRadius, TrimStart,
                                          TrimEnd, TrimOffset, TextSize, Tracking, Leading},
                               differs)
        || (a.sway && b.sway ? !(*a.sway - *b.sway).isZero(1e-5) : a.sway != b.sway);
}

/// The view, moved with the scene's camera from its place in `now` to its place in `then`.
Camera ridingAlong(Camera view, const Pose& now, const Pose& then)
{
    if (const NodePose* eye = now.camera()) {
        const Camera present = cameraOf(*eye, view.size);
        const Camera other = cameraOf(then.of(eye->node->id), view.size);
        if (view.toWorld.isApprox(present.toWorld) && other.orthographic == present.orthographic) {
            view.height *= other.height / present.height;
        }
        if (!other.toWorld.isApprox(present.toWorld)) {
            view.toWorld = other.toWorld * present.toWorld.inverse(Eigen::Isometry) * view.toWorld;
        }
    }
    return view;
}

/// By node index, what differs between the two poses once `carried` is applied to `then`.
std::vector<bool> movedBetween(const Pose& now, const Pose& then, const Affine& carried)
{
    std::vector<bool> moved;
    moved.reserve(now.nodes.size());
    const bool level = carried.matrix().isIdentity(0);
    for (std::size_t index = 0; index < now.nodes.size(); ++index) {
        const bool still = level && isUnchanged(then.nodes[index], now.nodes[index]);
        moved.push_back(!still && standsElsewhere(then.nodes[index], carried, now.nodes[index]));
    }
    return withDeformed(*now.document, moved);
}

/// By node index, the nodes in scope, without the meshes that they deform.
std::vector<bool> chosenBy(const Document& document, GhostScope scope, std::span<const NodeId> selection)
{
    std::vector<bool> chosen(document.nodes.size(), scope == GhostScope::Everything);
    for (const NodeId id :
         scope == GhostScope::Branch ? document.branches(selection) : std::vector(selection.begin(), selection.end())) {
        chosen[document.indexOf(id)] = true;
    }
    return chosen;
}

/// The mesh with only the triangles that mostly follow the marked joints of its skin.
Mesh limbOf(Mesh mesh, const QBitArray& joints)
{
    const std::vector<std::uint32_t> all = std::exchange(mesh.indices, {});
    for (MeshPart& part : mesh.parts) {
        const auto corners = std::span(all).subspan(part.firstIndex, part.indexCount);
        part.firstIndex = static_cast<int>(mesh.indices.size());
        for (std::size_t first = 0; first < corners.size(); first += 3) {
            float share = 0;
            for (const std::uint32_t vertex : corners.subspan(first, 3)) {
                for (Eigen::Index row = 0; row < mesh.weights.rows(); ++row) {
                    share += joints[mesh.joints(row, vertex)] ? mesh.weights(row, vertex) / 3 : 0;
                }
            }
            std::ranges::copy(corners.subspan(first, share > 0.3F ? 3 : 0), std::back_inserter(mesh.indices));
        }
        part.indexCount = static_cast<int>(mesh.indices.size()) - part.firstIndex;
    }
    return mesh;
}

/// If only some joints of a skin are in scope, its ghosts show only the triangles that follow those joints.
std::shared_ptr<const Mesh> ghostedMesh(const Document& document, const Node& node, const std::vector<bool>& chosen)
{
    const auto isChosen = [&](NodeId id) { return id != noNode && chosen[document.indexOf(id)]; };
    if (isChosen(node.id) || std::ranges::any_of(node.lattices, isChosen)
        || std::ranges::all_of(node.skin->joints, isChosen)) {
        return node.geometry();
    }
    QBitArray joints(std::ssize(node.skin->joints));
    for (int joint = 0; joint < joints.size(); ++joint) {
        joints[joint] = isChosen(node.skin->joints[joint]);
    }
    // Cached, since the renderer keeps a mesh's buffers only while it gets the same object. An entry also holds the
    // whole mesh, so that the address in its key cannot be reused.
    using Entry = std::pair<std::shared_ptr<const Mesh>, std::shared_ptr<const Mesh>>;
    static QCache<std::pair<const Mesh*, QBitArray>, Entry> recent(32);
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    const std::pair key(node.geometry().get(), joints);
    if (!recent.contains(key)) {
        recent.insert(key, new Entry(node.geometry(), std::make_shared<Mesh>(limbOf(*node.geometry(), joints))));
    }
    return recent[key]->second;
}

/// Leaves out unselected IK targets and poles, whose ghosts would only clutter those of the limb.
void dropUnselectedControls(std::vector<bool>& wanted, const Pose& pose, std::span<const NodeId> selection)
{
    for (const NodePose& tip : pose.nodes) {
        for (const Property link : {Property::IkTarget, Property::IkPole}) {
            if (const NodePose* control = tip.reach() ? pose.linked(tip, link) : nullptr; control
                && control->node->type == NodeType::Empty && std::ranges::count(selection, control->node->id) == 0) {
                wanted[control - pose.nodes.data()] = false;
            }
        }
    }
}

} // namespace

std::vector<bool> nodesInScope(const Document& document, GhostScope scope, std::span<const NodeId> selection)
{
    return withDeformed(document, chosenBy(document, scope, selection));
}

std::vector<Ghost> ghostsAround(const Evaluator& evaluator, const Pose& now, const Camera& view, GhostScope scope,
                                std::span<const NodeId> selection, std::span<const Ghost> earlier)
{
    const std::vector<bool> chosen = chosenBy(evaluator.document(), scope, selection);
    std::vector<bool> wanted = withDeformed(evaluator.document(), chosen);
    dropUnselectedControls(wanted, now, selection);
    const bool rides = now.scene.choice<GhostSpace>(Property::GhostSpace) == GhostSpace::Camera;
    std::vector<NodeId> keyed = scope == GhostScope::Selection ? std::vector(selection.begin(), selection.end())
                                                               : evaluator.document().branches(selection);
    std::ranges::sort(keyed);

    const std::vector<GhostTime> times = ghostTimes(evaluator.clip(), now, keyed);
    std::vector<Ghost> ghosts(times.size());
    eachInParallel(std::ssize(times), [&](std::ptrdiff_t number) {
        const GhostTime& time = times[number];
        Ghost ghost{evaluator.evaluateWithin(time.inShutter ? now.frame : time.frame, time.frame, nullptr),
                    time.place > 0, now.scene.number(Property::GhostOpacity) * time.strength};
        ghost.camera = rides ? ridingAlong(view, now, ghost.pose) : view;
        ghost.drawn = movedBetween(now, ghost.pose, carriedOver(ghost.camera, view));
        // Seen from a moving camera all the scenery moves, and its ghosts would hide those of what really moves.
        const std::vector<bool> moved =
            rides && scope == GhostScope::Everything ? movedBetween(now, ghost.pose, Affine::Identity()) : ghost.drawn;
        const double spread = time.place * now.scene.number(Property::GhostSpread) / 100;
        ghost.camera.shift.x() += spread * view.size.x();
        ghost.surfaces.resize(wanted.size());
        const Ghost* old = number < std::ssize(earlier) ? &earlier[number] : nullptr;
        for (std::size_t index = 0; index < wanted.size(); ++index) {
            const NodePose& node = ghost.pose.nodes[index];
            // Spread ghosts show the still parts of the selection too.
            const bool shows = (ghost.drawn[index] && moved[index]) || (spread != 0 && scope != GhostScope::Everything);
            ghost.drawn[index] = shows && wanted[index] && node.visible;
            if (ghost.drawn[index] && node.node->geometry()) {
                const bool same = old && hasSameSurface(old->pose, ghost.pose, index) && old->surfaces[index].mesh;
                ghost.surfaces[index] = same ? old->surfaces[index] : surfaceOf(ghost.pose, node);
                // A shape is painted from its curves, which cannot be cut down to some triangles.
                if (node.node->skin && !infoOf(node.node->type).figure) {
                    ghost.surfaces[index].mesh = ghostedMesh(evaluator.document(), *node.node, chosen);
                }
            }
        }
        ghosts[number] = std::move(ghost);
    });
    return ghosts;
}

Ghost keyedGhost(const Evaluator& evaluator, const Pose& now, const AddressValues& changes, const Camera& view,
                 NodeId top)
{
    Ghost ghost{evaluator.evaluateKeyed(now.frame, &changes), false, 0.6 * now.scene.number(Property::GhostOpacity),
                view, nodesInScope(evaluator.document(), GhostScope::Branch, {&top, 1})};
    ghost.surfaces.resize(ghost.drawn.size());
    const bool solid = std::ranges::any_of(ghost.pose.nodes, [&](const NodePose& node) {
        return ghost.drawn[&node - ghost.pose.nodes.data()] && node.node->geometry();
    });
    for (std::size_t index = 0; const NodePose& node : ghost.pose.nodes) {
        // A second set of bones would only clutter a body that has a surface.
        ghost.drawn[index] = ghost.drawn[index] && node.visible && (node.node->geometry() || !solid);
        if (ghost.drawn[index] && node.node->geometry()) {
            ghost.surfaces[index] = surfaceOf(ghost.pose, node);
        }
        ++index;
    }
    return ghost;
}

} // namespace keyarc
