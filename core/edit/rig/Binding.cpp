#include "core/edit/rig/Binding.h"

#include "core/base/Error.h"
#include "core/edit/Refusals.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/art/FigureMesh.h"
#include "core/eval/rig/Character.h"
#include "core/eval/surface/Surface.h"
#include "core/geometry/Subdivision.h"
#include "core/pictures/Tracing.h"

namespace keyarc {
namespace {

int slotOf(const Skin& skin, NodeId joint)
{
    const auto found = std::ranges::find(skin.joints, joint);
    return found == skin.joints.end() ? -1 : static_cast<int>(found - skin.joints.begin());
}

std::vector<BoneLine> boneLinesOf(const Pose& pose, const Skin& skin)
{
    std::vector<BoneLine> bones;
    for (int slot = 0; slot < std::ssize(skin.joints); ++slot) {
        const NodePose& joint = pose.of(skin.joints[slot]);
        const std::vector<NodeId> children = limbChildren(*pose.document, joint.node->id);
        std::ranges::for_each(children,
                              [&](NodeId child) { bones.push_back({slot, joint.origin(), pose.of(child).origin()}); });
        if (children.empty()) {
            // The last joint of a chain gets a short extra bone, to take the vertices beyond it.
            const Vec3 before = joint.parent < 0 ? joint.origin() : pose.nodes[joint.parent].origin();
            bones.push_back({slot, joint.origin(), joint.origin() + 0.5 * (joint.origin() - before)});
        }
    }
    return bones;
}

/// With its stroke untrimmed and solid, so that all of it gets weights.
std::shared_ptr<const Mesh> wholeFigureMesh(NodePose node)
{
    node.values.setNumber(Property::TrimStart, 0);
    node.values.setNumber(Property::TrimEnd, 1);
    node.values.setNumber(Property::DashGap, 0);
    node.values.resize(Property::MoreDashes, 0);
    return figureMesh(*node.node, node.values, node.values.divisions());
}

/// The colour is in linear light.
Eigen::Vector4f heatColor(float weight)
{
    static const std::array<Eigen::Vector4f, 5> ramp{{{0.02F, 0.04F, 0.3F, 1},
                                                      {0.02F, 0.45F, 0.8F, 1},
                                                      {0.1F, 0.7F, 0.1F, 1},
                                                      {0.95F, 0.75F, 0.03F, 1},
                                                      {0.9F, 0.04F, 0.03F, 1}}};
    const float at = 4 * std::clamp(weight, 0.F, 0.9999F);
    const auto step = static_cast<std::size_t>(at);
    return ramp[step] + (at - std::floor(at)) * (ramp[step + 1] - ramp[step]);
}

} // namespace

void bindSkin(Document& document, const Pose& shown, NodeId node, std::span<const NodeId> joints, Progress& progress)
{
    const Pose pose = document.node(node).skin ? restPose(document) : shown;
    const NodePose& posed = pose.of(node);
    requireEditable(document, 0, node);
    const bool drawn = isTessellated(*posed.node, posed.values);
    const auto alpha = posed.node->image && !posed.node->mesh ? AlphaMap::of(posed.node->image) : nullptr;
    const auto own =
        drawn ? wholeFigureMesh(posed) : (alpha && !alpha->isSolid() ? tracedMesh(*alpha) : posed.node->mesh);
    const auto shape = own ? own : posed.node->geometry();
    if (!shape || shape->positions.cols() == 0 || joints.empty() || joints.size() > UINT16_MAX) {
        throw Error("Select a mesh, shape or picture, and the joint at the top of its skeleton");
    }
    if (posed.node->type == NodeType::Patch) {
        throw Error("A patch cannot be skinned: key its points, or give it a lattice");
    }
    // A skinned mesh ignores its own transform, so its placement comes from its first joint.
    const Skin* old = posed.node->skin.get();
    const Affine world = !old           ? posed.world
        : old->joints.front() == noNode ? old->inverseBinds.front()
                                        : pose.of(old->joints.front()).world * old->inverseBinds.front();
    const Affine toWorld = world * meshToNode(posed.node->type, posed.values);
    Skin skin{{joints.begin(), joints.end()}};
    for (const NodeId joint : joints) {
        if (!isInvertible(pose.of(joint).world.linear())) {
            throw scaledToNothing(document.node(joint).name);
        }
        const int known = old ? slotOf(*old, joint) : -1;
        skin.inverseBinds.push_back(known >= 0 ? old->inverseBinds[known] : pose.of(joint).world.inverse() * world);
    }
    Mesh mesh = *shape;
    if (!own) {
        const Vec3 sizes = toWorld.linear().colwise().norm();
        mesh = subdivided(mesh, toWorld.linear(),
                          (infoOf(posed.node->type).flat ? sizes.head<2>().maxCoeff() : sizes.maxCoeff()) / 20);
    }
    assignWeights(
        mesh, old ? surfaceOf(pose, posed).worldPositions() : Eigen::Matrix3Xd(toWorld * mesh.positions.cast<double>()),
        boneLinesOf(pose, skin), progress);
    document.editNode(node).mesh = std::make_shared<Mesh>(std::move(mesh));
    document.editNode(node).skin = std::make_shared<Skin>(std::move(skin));
}

void unbindSkin(Document& document, NodeId node)
{
    requireEditable(document, 0, node);
    Node& edited = document.editNode(node);
    edited.skin.reset();
    edited.dropIdleMesh();
}

std::vector<NodeId> skinnedBy(const Document& document, NodeId joint)
{
    std::vector<NodeId> meshes;
    for (const Shared<Node>& node : document.nodes) {
        if (joint != noNode && node->skin && slotOf(*node->skin, joint) >= 0 && document.isEditable(node->id)) {
            meshes.push_back(node->id);
        }
    }
    return meshes;
}

WeightStroke::WeightStroke(const Pose& pose, NodeId joint, BrushMode mode, double strength)
    : m_mode(mode)
    , m_strength(static_cast<float>(strength))
{
    for (const NodeId id : skinnedBy(*pose.document, joint)) {
        const Node& node = *pose.of(id).node;
        const int own = slotOf(*node.skin, joint);
        std::vector<NodeId> kin = limbChildren(*pose.document, joint);
        kin.insert(kin.begin(), pose.of(joint).node->parent);
        const auto heir = std::ranges::find_if(kin, [&](NodeId other) { return slotOf(*node.skin, other) >= 0; });
        Canvas& canvas = m_canvases.emplace_back(Canvas{id, node.mesh, Welded(*node.mesh),
                                                        surfaceOf(pose, pose.of(id)).worldPositions(), own,
                                                        heir == kin.end() ? own : slotOf(*node.skin, *heir)});
        canvas.coverage.resize(canvas.welded.first.size());
    }
}

void WeightStroke::dab(const Vec3& centre, double radius)
{
    for (Canvas& canvas : m_canvases) {
        for (std::size_t point = 0; point < canvas.coverage.size(); ++point) {
            // Full strength over the inner third.
            const double t = std::clamp(
                1.5 * (1 - (canvas.points.col(canvas.welded.first[point]) - centre).norm() / radius), 0.0, 1.0);
            canvas.coverage[point] = std::max(canvas.coverage[point], static_cast<float>(t * t * (3 - 2 * t)));
        }
    }
}

void WeightStroke::smooth(const Canvas& canvas, std::vector<float>& weights) const
{
    for (int pass = 0; pass < 6; ++pass) {
        const std::vector<float> old = weights;
        for (std::size_t point = 0; point < old.size(); ++point) {
            for (const int other : canvas.coverage[point] > 0 ? canvas.welded.neighbours[point] : std::vector<int>()) {
                weights[point] += 0.7F * m_strength * canvas.coverage[point] * (old[other] - old[point])
                    / canvas.welded.neighbours[point].size();
            }
        }
    }
}

void WeightStroke::apply(Document& document) const
{
    for (const Canvas& canvas : m_canvases) {
        std::vector<float> weights;
        for (std::size_t point = 0; point < canvas.coverage.size(); ++point) {
            const float weight = weightOf(*canvas.mesh, canvas.welded.first[point], canvas.joint);
            const float amount = m_mode == BrushMode::Smooth ? 0 : m_strength * canvas.coverage[point];
            weights.push_back(std::lerp(weight, m_mode == BrushMode::Add ? 1.F : 0.F, amount));
        }
        if (m_mode == BrushMode::Smooth) {
            smooth(canvas, weights);
        }
        Mesh mesh = *canvas.mesh;
        const Eigen::Index rows = std::max<Eigen::Index>(mesh.weights.rows(), 4);
        mesh.joints.conservativeResizeLike(decltype(mesh.joints)::Zero(rows, mesh.joints.cols()));
        mesh.weights.conservativeResizeLike(Eigen::MatrixXf::Zero(rows, mesh.weights.cols()));
        bool changed = false;
        for (int vertex = 0; vertex < mesh.positions.cols(); ++vertex) {
            const int point = canvas.welded.pointOf[vertex];
            if (canvas.coverage[point] > 0 && weights[point] != weightOf(mesh, vertex, canvas.joint)) {
                setWeight(mesh, vertex, canvas.joint, std::clamp(weights[point], 0.F, 1.F), canvas.heir);
                changed = true;
            }
        }
        if (changed) {
            document.editNode(canvas.node).mesh = std::make_shared<Mesh>(std::move(mesh));
        }
    }
}

Pose showingWeights(const Pose& pose, NodeId joint)
{
    Pose shown = pose;
    const auto document = std::make_shared<Document>(*pose.document);
    for (const NodeId id : skinnedBy(*document, joint)) {
        Node& node = document->editNode(id);
        Mesh mesh = *node.mesh;
        mesh.colors.resize(4, mesh.positions.cols());
        for (int vertex = 0; vertex < mesh.positions.cols(); ++vertex) {
            mesh.colors.col(vertex) = heatColor(weightOf(mesh, vertex, slotOf(*node.skin, joint)));
        }
        node.materials.clear();
        node.mesh = std::make_shared<Mesh>(std::move(mesh));
        NodePose& posed = shown.nodes[document->indexOf(id)];
        posed.node = &node;
        posed.values.setVector(Property::Color, Vec3::Ones());
    }
    shown.document = document;
    return shown;
}

} // namespace keyarc
