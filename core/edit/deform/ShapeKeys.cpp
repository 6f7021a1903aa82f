#include "core/edit/deform/ShapeKeys.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/deform/Resampling.h"
#include "core/edit/Refusals.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/KeptReferences.h"
#include "core/edit/nodes/Renumbering.h"
#include "core/eval/art/FigureMesh.h"
#include "core/eval/surface/Surface.h"
#include "core/geometry/Subdivision.h"

#include <numeric>

namespace keyarc {
namespace {

Mesh bendable(const Node& node)
{
    return node.mesh ? *node.mesh : *builtInMesh(node.type, node.values.divisions());
}

QString freeName(const Mesh& mesh, const QString& wanted)
{
    QSet<QString> names;
    std::ranges::for_each(mesh.morphs, [&](const MorphTarget& morph) { names.insert(morph.name); });
    return uniqueName(wanted, names);
}

int appendShape(Document& document, NodeId id, Mesh mesh, MorphTarget morph)
{
    const auto shape = static_cast<int>(mesh.morphs.size());
    morph.name = freeName(mesh, morph.name);
    mesh.morphs.push_back(std::move(morph));
    Node& node = document.editNode(id);
    node.mesh = std::make_shared<Mesh>(std::move(mesh));
    node.values.resize(Property::Weights, shape + 1);
    node.values.set(Property::Weights, shape, scalarValue(1));
    return shape;
}

void requireShapeable(const Document& document, NodeId node)
{
    requireEditable(document, 0, node);
    if (!takesShapeKeys(document.node(node))) {
        throw Error(QString("“%1” is not a mesh, a shape or a picture").arg(document.node(node).name));
    }
}

/// `toWorld` without the node's translation, and in the axes of `turned`. A flat transform is given some depth.
Affine unplaced(const NodePose& node, const Affine& toWorld, const NodePose& turned)
{
    Affine own = withDepth(Affine(rotationPart(turned.world.linear()).transpose())
                           * Eigen::Translation3d(-node.origin()) * toWorld);
    if (!isInvertible(own.linear())) {
        throw scaledToNothing(node.node->name);
    }
    return own;
}

Vertices transformed(const Vertices& vertices, const Affine& change)
{
    Vertices result{change.cast<float>() * vertices.positions,
                    change.linear().inverse().transpose().cast<float>() * vertices.normals};
    for (auto normal : result.normals.colwise()) {
        normal.normalize();
    }
    return result;
}

bool haveSameVertices(const Mesh& a, const Mesh& b)
{
    return a.positions.cols() == b.positions.cols() && a.indices == b.indices;
}

/// The model's mesh in the axes of `node`, as the two are posed. If it has the same vertices as the node's mesh, it is
/// taken in its own axes instead, and without its skin.
Mesh modelMesh(const Pose& pose, const NodePose& model, const NodePose& node)
{
    const Surface bare = shapeOf(model);
    const bool copy = bare.mesh && haveSameVertices(*bare.mesh, bendable(*node.node));
    const Surface surface = model.node->skin && (copy || node.node->skin) ? bare : applyDeformers(pose, model, bare);
    if (!surface.mesh || surface.mesh->indices.empty() || boxOf(surface.positions()).sizes().isZero(0)) {
        throw Error(QString("“%1” has no surface").arg(model.node->name));
    }
    const Vertices own =
        transformed({surface.positions(), surface.normals()}, unplaced(model, surface.toWorld, copy ? model : node));
    return {.positions = own.positions, .normals = own.normals, .indices = surface.mesh->indices};
}

Vertices shapeAlone(const Mesh& mesh, int shape)
{
    // A shape key without normals gives the base mesh, so that positions and normals agree.
    const MorphTarget& morph = mesh.morphs[shape];
    return morph.normals.size() == mesh.normals.size()
        ? Vertices{mesh.positions + morph.positions, mesh.normals + morph.normals}
        : Vertices{mesh.positions, mesh.normals};
}

} // namespace

bool takesShapeKeys(const Node& node)
{
    return node.geometry() && !isSpline(node.type) && !isTessellated(node, node.values)
        && node.geometry()->positions.cols() > 0;
}

int addShapeKey(Document& document, NodeId node, const QString& name)
{
    requireShapeable(document, node);
    const Mesh mesh = bendable(document.node(node));
    return appendShape(document, node, mesh, {name, Points::Zero(3, mesh.positions.cols())});
}

void renameShapeKey(Document& document, NodeId node, int shape, const QString& name)
{
    if (const QString wanted = name.trimmed();
        !wanted.isEmpty() && wanted != document.node(node).mesh->morphs[shape].name) {
        requireShapeable(document, node);
        Mesh mesh = *document.node(node).mesh;
        mesh.morphs[shape].name.clear();
        mesh.morphs[shape].name = freeName(mesh, wanted);
        document.editNode(node).mesh = std::make_shared<Mesh>(std::move(mesh));
    }
}

void removeShapeKey(Document& document, NodeId node, int shape)
{
    requireShapeable(document, node);
    Mesh mesh = *document.node(node).mesh;
    std::vector<int> newIndex(mesh.morphs.size() - 1);
    std::iota(newIndex.begin(), newIndex.end(), 0);
    newIndex.insert(newIndex.begin() + shape, -1);
    mesh.morphs.erase(mesh.morphs.begin() + shape);
    renumberLists(document, node, std::array{Property::Weights}, newIndex, static_cast<int>(mesh.morphs.size()));
    document.editNode(node).mesh = std::make_shared<Mesh>(std::move(mesh));
    document.editNode(node).dropIdleMesh();
    forgetShapeKey(document, node, shape);
}

void subdivideMesh(Document& document, NodeId node)
{
    constexpr Eigen::Index most = 250'000;
    requireShapeable(document, node);
    const Mesh mesh = bendable(document.node(node));
    const Eigen::Index count = mesh.positions.cols();
    if (count > most) {
        throw Error(QString("“%1” has %2 vertices, and the limit for subdividing is %3")
                        .arg(document.node(node).name, QString::number(count), QString::number(most)));
    }
    document.editNode(node).mesh = std::make_shared<Mesh>(subdivided(
        mesh, Mat3::Identity(), [count](std::uint32_t a, std::uint32_t b, double) { return std::max(a, b) < count; }));
}

ShapeFit addShapeFrom(Document& document, const Pose& pose, NodeId node, NodeId model, double tolerance, bool fitted,
                      Progress& progress)
{
    requireShapeable(document, node);
    const NodePose& posed = pose.of(node);
    const Affine own = unplaced(posed, posed.world * posed.values.geometry(), posed);
    const Mesh source = bendable(*posed.node);
    const Mesh target = modelMesh(pose, pose.of(model), posed);
    const Box3 from = boxOf(own.cast<float>() * source.positions);
    if (source.indices.empty() || from.sizes().isZero(0)) {
        throw Error(QString("“%1” has no surface").arg(posed.node->name));
    }
    const bool same = haveSameVertices(source, target);
    const Resampled fit =
        same ? Resampled{source, {target.positions, target.normals}} : resample(source, target, tolerance, progress);

    // A model with the same vertices keeps its offset from the pivot, unless it is scaled. Any other is centred.
    const Box3 to = boxOf(target.positions);
    const Affine aligned = same && !fitted ? Affine::Identity()
                                           : Eigen::Translation3d(from.center())
            * Eigen::Scaling(fitted ? from.sizes().maxCoeff() / to.sizes().maxCoeff() : 1.0)
            * Eigen::Translation3d(-to.center());
    Vertices shape = transformed(fit.shape, own.inverse() * aligned);
    const Mesh& mesh = fit.mesh;
    if (shape.normals.size() != mesh.normals.size()) {
        shape.normals = NormalTurner(mesh, Welded(mesh), {mesh.positions, mesh.normals}).normalsAt(shape.positions);
    }
    return {appendShape(document, node, mesh,
                        {document.node(model).name, shape.positions - mesh.positions, shape.normals - mesh.normals}),
            same, static_cast<int>(mesh.positions.cols() - source.positions.cols()), fit.worst, fit.mean};
}

Sculpt::Sculpt(const Pose& pose, NodeId node, int shape, std::span<const int> vertices, double radius)
    : m_node(node)
    , m_shape(shape)
    , m_mesh(pose.of(node).node->mesh)
    , m_welded(*m_mesh)
    , m_turner(*m_mesh, m_welded, shapeAlone(*m_mesh, shape))
{
    // The Jacobian of the later deformers is found by nudging the whole shape along each axis.
    const Surface bare = shapeOf(pose.of(node));
    const auto nudge = static_cast<float>(2e-3 * std::max(boxOf(bare.positions()).sizes().norm(), 1e-6));
    const auto nudged = [&](const Eigen::Vector3f& by) {
        const auto moved = std::make_shared<Vertices>(Vertices{bare.positions().colwise() + by});
        return applyDeformers(pose, pose.of(node), {bare.mesh, moved, bare.toWorld}).worldPositions();
    };
    const Eigen::Matrix3Xd places = nudged(Eigen::Vector3f::Zero());
    std::array<Eigen::Matrix3Xd, 3> slopes;
    for (int axis = 0; axis < 3; ++axis) {
        slopes[axis] = (nudged(nudge * Eigen::Vector3f::Unit(axis)) - places) / nudge;
    }
    const std::vector<double> weights = softWeights(m_welded, places, vertices, radius);
    for (int vertex = 0; vertex < places.cols(); ++vertex) {
        if (weights[vertex] > 0) {
            Mat3 slope;
            slope << slopes[0].col(vertex), slopes[1].col(vertex), slopes[2].col(vertex);
            // Damped, so that a vertex which a deformer has flattened is not thrown far.
            const Mat3 square = slope.transpose() * slope + (1e-10 * slope.squaredNorm() + 1e-90) * Mat3::Identity();
            m_grips.push_back({vertex, places.col(vertex), weights[vertex] * square.inverse() * slope.transpose()});
        }
    }
}

void Sculpt::apply(Document& document, const Affine& change) const
{
    if (change.matrix().isIdentity(1e-14)) {
        return;
    }
    Mesh mesh = *m_mesh;
    MorphTarget& morph = mesh.morphs[m_shape];
    for (const Grip& grip : m_grips) {
        morph.positions.col(grip.vertex) += (grip.toShape * (change * grip.place - grip.place)).cast<float>();
    }
    morph.normals = m_turner.normalsAt(mesh.positions + morph.positions) - mesh.normals;
    if (morph.positions.allFinite() && morph.normals.allFinite()) {
        document.editNode(m_node).mesh = std::make_shared<Mesh>(std::move(mesh));
    }
}

} // namespace keyarc
