#include "core/edit/art/PictureMeshes.h"

#include "core/base/Error.h"
#include "core/edit/keys/Setting.h"
#include "core/geometry/Delaunay.h"
#include "core/geometry/FlatMesh.h"
#include "core/pictures/Tracing.h"

namespace keyarc {
namespace {

const Node& editablePicture(const Document& document, NodeId id)
{
    requireEditable(document, 0, id);
    if (!document.node(id).image) {
        throw Error(QString("“%1” is not a picture. Select an image").arg(document.node(id).name));
    }
    return document.node(id);
}

void replaceMesh(Document& document, NodeId id, Mesh mesh)
{
    Node& node = document.editNode(id);
    node.mesh = std::make_shared<Mesh>(node.mesh ? withRigOf(std::move(mesh), node.mesh) : std::move(mesh));
    node.values.setNumber(Property::TrailVertex, -1);
}

/// A mesh as what it is made from again: its edge, and the vertices within.
struct MeshPoints {
    /// `moved` says where each vertex is to be, or that it goes.
    MeshPoints(const Node& node, const std::function<std::optional<Vec2>(std::uint32_t, const Vec2&)>& moved)
        : size(node.values.vector(Property::Size).head<2>().cwiseAbs().cwiseMax(1e-9))
    {
        constexpr int mostVertices = 10'000;
        if (node.geometry()->indices.empty() || node.geometry()->positions.cols() > mostVertices) {
            throw Error("Its mesh is too fine to edit. Deform ▸ Trace Mesh makes a new one");
        }
        const auto mesh = FlatMesh::of(node.geometry());
        std::vector<bool> onEdge(node.geometry()->positions.cols());
        const auto add = [&](std::vector<Vec2>& points, std::uint32_t vertex) {
            const auto point = moved(vertex, mesh->point(vertex));
            point ? points.push_back(*point) : void();
            onEdge[vertex] = true;
        };
        for (const std::vector<std::uint32_t>& loop : mesh->loops()) {
            Contour contour;
            std::ranges::for_each(loop, [&](std::uint32_t vertex) { add(contour, vertex); });
            contour.size() > 2 ? contours.push_back(std::move(contour)) : void();
        }
        for (std::uint32_t vertex = 0; vertex < onEdge.size(); ++vertex) {
            onEdge[vertex] ? void() : add(inner, vertex);
        }
    }

    [[nodiscard]] Mesh mesh() const { return pictureMesh(contours, inner, size); }

    Vec2 size;
    std::vector<Contour> contours;
    std::vector<Vec2> inner;
};

Vec2 withinPicture(const Vec2& point)
{
    return point.cwiseMax(-0.5).cwiseMin(0.5);
}

void requireVertex(const Node& node, int vertex)
{
    if (vertex >= node.geometry()->positions.cols()) {
        throw Error("Its mesh has no such vertex");
    }
}

} // namespace

void traceMesh(Document& document, NodeId picture, int detail)
{
    const Node& node = editablePicture(document, picture);
    const auto alpha = AlphaMap::of(node.image);
    // A picture without alpha is traced as a solid one of its shape.
    const Vec2 size = node.values.vector(Property::Size).head<2>().cwiseAbs().cwiseMax(1e-9);
    const Eigen::Vector2i sides = (512 * size / size.maxCoeff()).cwiseMax(1).cast<int>();
    const auto mesh =
        tracedMesh(alpha ? *alpha : AlphaMap({sides.x(), sides.y(), QByteArray(4LL * sides.prod(), '\xFF')}), detail);
    if (!mesh) {
        throw Error(QString("“%1” is clear all over").arg(node.name));
    }
    replaceMesh(document, picture, *mesh);
}

void moveMeshVertex(Document& document, NodeId picture, int vertex, const Vec2& point)
{
    const Node& node = editablePicture(document, picture);
    requireVertex(node, vertex);
    const MeshPoints points(
        node, [&](std::uint32_t index, const Vec2& old) { return int(index) == vertex ? withinPicture(point) : old; });
    replaceMesh(document, picture, points.mesh());
}

void addMeshVertex(Document& document, NodeId picture, const Vec2& point)
{
    MeshPoints points(editablePicture(document, picture), [](std::uint32_t, const Vec2& old) { return old; });
    const Vec2 wanted = withinPicture(point);
    std::tuple<double, Contour*, std::size_t> nearest(HUGE_VAL, nullptr, 0);
    for (Contour& contour : points.contours) {
        for (std::size_t index = 0; index < contour.size(); ++index) {
            const auto scaled = [&](const Vec2& at) { return Vec2(at.cwiseProduct(points.size)); };
            nearest = std::min(nearest,
                               {distanceToSegment(scaled(wanted), scaled(contour[index]),
                                                  scaled(contour[(index + 1) % contour.size()])),
                                &contour, index + 1});
        }
    }
    if (const auto [distance, contour, index] = nearest;
        contour && (!isWithin(points.contours, wanted) || distance < 0.004 * points.size.maxCoeff())) {
        contour->insert(contour->begin() + std::ptrdiff_t(index), wanted);
    } else {
        points.inner.push_back(wanted);
    }
    replaceMesh(document, picture, points.mesh());
}

void removeMeshVertex(Document& document, NodeId picture, int vertex)
{
    const Node& node = editablePicture(document, picture);
    requireVertex(node, vertex);
    const MeshPoints points(node, [&](std::uint32_t index, const Vec2& old) {
        return int(index) == vertex ? std::nullopt : std::optional(old);
    });
    replaceMesh(document, picture, points.mesh());
}

Mesh withRigOf(Mesh mesh, const std::shared_ptr<const Mesh>& source, const Affine2& toSource)
{
    if (source->indices.empty()) {
        throw Error("Its mesh has no triangles");
    }
    const auto flat = FlatMesh::of(source);
    const Eigen::Index count = mesh.positions.cols();
    std::vector<TriangleTree::Hit> hits;
    for (const auto& position : mesh.positions.colwise()) {
        hits.push_back(flat->nearest(toSource * Vec2(position.head<2>().cast<double>())));
    }
    const Eigen::Matrix2f back = toSource.linear().inverse().cast<float>();
    const auto carried = [&](const Points& offsets) {
        Points own = Points::Zero(3, count);
        for (Eigen::Index vertex = 0; vertex < count; ++vertex) {
            for (int corner = 0; corner < 3; ++corner) {
                own.col(vertex) +=
                    float(hits[vertex].shares[corner]) * offsets.col(source->indices[hits[vertex].first + corner]);
            }
        }
        own.topRows<2>() = back * own.topRows<2>();
        return own;
    };
    mesh.morphs.clear();
    for (const MorphTarget& morph : source->morphs) {
        mesh.morphs.push_back({morph.name, carried(morph.positions)});
    }
    const Eigen::Index rows = source->weights.rows();
    mesh.joints.setZero(rows, rows > 0 ? count : 0);
    mesh.weights.setZero(rows, rows > 0 ? count : 0);
    for (Eigen::Index vertex = 0; vertex < mesh.weights.cols(); ++vertex) {
        std::map<std::uint16_t, float> byJoint;
        for (Eigen::Index at = 0; at < 3 * rows; ++at) {
            const std::uint32_t corner = source->indices[hits[vertex].first + at / rows];
            byJoint[source->joints(at % rows, corner)] +=
                float(hits[vertex].shares[at / rows]) * source->weights(at % rows, corner);
        }
        std::vector<std::pair<std::uint16_t, float>> heaviest(byJoint.begin(), byJoint.end());
        std::ranges::stable_sort(heaviest, std::greater(), &std::pair<std::uint16_t, float>::second);
        for (Eigen::Index row = 0; row < std::min(rows, std::ssize(heaviest)); ++row) {
            std::tie(mesh.joints(row, vertex), mesh.weights(row, vertex)) = heaviest[row];
        }
        mesh.weights.col(vertex) =
            mesh.weights.col(vertex).cwiseMax(0) / std::max(mesh.weights.col(vertex).sum(), 1e-20F);
    }
    return mesh;
}

} // namespace keyarc
