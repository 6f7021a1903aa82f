#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/deform/Sculpting.h"
#include "core/io/fbx/Reading.h"

namespace keyarc::fbx {
namespace {

constexpr int mostInfluences = 256;

/// Pairs a record's Indexes with its list of `name`, and visits those that are of a control point in use.
void forEachPoint(const Record& record, Text name, int width, int pointCount, const auto& visit)
{
    const auto indices = record["Indexes"].numbers<int>(limits::verticesPerMesh);
    const auto values = record[name].numbers<float>(std::int64_t{width} * limits::verticesPerMesh);
    for (std::size_t at = 0; at < std::min(indices.size(), values.size() / width); ++at) {
        const float* value = &values[width * at];
        if (indices[at] >= 0 && indices[at] < pointCount
            && std::all_of(value, value + width, [](float one) { return std::isfinite(one); })) {
            visit(indices[at], value, at);
        }
    }
}

class ShapeReader {
public:
    ShapeReader(FbxReading& reading, std::span<const int> points, Mesh& mesh, MeshSource& source)
        : m_reading(reading)
        , m_points(points)
        , m_pointCount(std::ranges::max(points) + 1)
        , m_mesh(mesh)
        , m_source(source)
    {
    }

    /// Up to version 7100, a shape is a record of its geometry, which has a property of that name for its weight.
    void readInline(const Object& geometry, const Record& shape)
    {
        const Text name = shape.value().text;
        add(name, {inputOf(geometry, name), 100}, {shapeAt(shape, 1, {})});
    }

    void readChannel(const Object& channel)
    {
        const std::vector<const Object*> shapes = channel.parts("Geometry", "Shape");
        std::vector<double> weights = (*channel.record)["FullWeights"].numbers<double>(limits::verticesPerMesh);
        // Blender uses the list for a weight on each vertex.
        const std::vector<double> mask =
            m_reading.file.author == Author::Blender ? std::exchange(weights, {}) : std::vector<double>();
        weights.resize(shapes.size(), 100);
        std::ranges::replace_if(
            weights, [](double weight) { return !(std::abs(weight) > 1e-6 && std::abs(weight) < 1e6); }, 100);
        if (shapes.empty()) {
            return;
        }
        const double full = std::ranges::max(weights) > 0 ? std::ranges::max(weights) : std::ranges::min(weights);
        std::map<double, const Object*> byWeight;
        for (std::size_t index = 0; index < shapes.size(); ++index) {
            byWeight[weights[index] / full] = shapes[index];
        }
        std::vector<InBetween> stops;
        stops.reserve(byWeight.size());
        for (const auto& [weight, shape] : byWeight) {
            stops.push_back(shapeAt(*shape->record, weight, mask));
        }
        // Blender gives the weight as a record, and not as a property.
        const Record& listed = (*channel.record)["DeformPercent"];
        const double percent =
            channel.findOwn("DeformPercent") ? channel.number("DeformPercent") : listed.value().number;
        add(channel.name.empty() ? shapes.back()->name : channel.name,
            {{{&channel, "DeformPercent"}, 0, percent}, full}, std::move(stops));
    }

private:
    /// The file's own changes to the normals are nearly always zero, so they are found from the positions.
    InBetween shapeAt(const Record& shape, double weight, std::span<const double> mask)
    {
        m_reading.spend(3 * std::int64_t{m_pointCount} + 6 * std::ssize(m_points));
        Points offsets = Points::Zero(3, m_pointCount);
        forEachPoint(shape, "Vertices", 3, m_pointCount, [&](int point, const float* offset, std::size_t at) {
            offsets.col(point) += Eigen::Vector3f(offset) * float(at < mask.size() ? mask[at] / 100 : 1);
        });
        InBetween stop{weight, offsets(Eigen::all, m_points)};
        if (m_mesh.normals.size() > 0) {
            if (!m_turner) {
                m_turner.emplace(m_mesh, Welded(m_mesh), Vertices{m_mesh.positions, m_mesh.normals});
            }
            stop.normals = m_turner->normalsAt(m_mesh.positions + stop.positions) - m_mesh.normals;
        }
        return stop;
    }

    void add(Text name, const std::pair<FbxInput, double>& weight, std::vector<InBetween> stops)
    {
        const auto whole = std::ranges::find(stops, 1.0, &InBetween::weight);
        MorphTarget morph{name.empty() ? "Shape" : m_reading.text(name), std::move(whole->positions),
                          std::move(whole->normals)};
        stops.erase(whole);
        morph.inBetweens = std::move(stops);
        m_mesh.morphs.push_back(std::move(morph));
        m_source.shapeWeights.push_back(weight);
    }

    FbxReading& m_reading;
    std::span<const int> m_points;
    int m_pointCount;
    Mesh& m_mesh;
    MeshSource& m_source;
    std::optional<NormalTurner> m_turner;
};

void readDualShares(const Record& skin, std::span<const int> points, Mesh& mesh, MeshSource& source)
{
    const Text method = skin["SkinningType"].value().text;
    Eigen::RowVectorXf shares =
        Eigen::RowVectorXf::Constant(std::ranges::max(points) + 1, method == "DualQuaternion" ? 1 : 0);
    if (method == "Blend") {
        forEachPoint(skin, "BlendWeights", 1, int(shares.size()), [&](int point, const float* share, std::size_t) {
            shares[point] = std::clamp(*share, 0.0F, 1.0F);
        });
    }
    source.dualQuaternions = !shares.isZero(0);
    if (source.dualQuaternions && !shares.isOnes(0)) {
        mesh.attributes.push_back({dualShareAttribute, shares(Eigen::all, points)});
    }
}

void readWeights(FbxReading& reading, const Object& skin, std::span<const int> points, Mesh& mesh, MeshSource& source)
{
    using Influence = std::pair<float, std::uint16_t>;
    std::vector<QVarLengthArray<Influence, 4>> influences(std::ranges::max(points) + 1);
    for (const Object* cluster : skin.parts("Deformer", "Cluster")) {
        if (!reading.placed.contains(cluster->sourceOf({}, "Model"))) {
            continue;
        }
        if (source.clusters.size() == UINT16_MAX - 1) {
            throw Error(QString("a skin has more joints than the limit of %1").arg(UINT16_MAX - 1));
        }
        forEachPoint(*cluster->record, "Weights", 1, int(influences.size()),
                     [&](int point, const float* weight, std::size_t) {
                         reading.spend(2);
                         *weight > 0 ? void(influences[point].emplace_back(*weight, source.clusters.size())) : void();
                     });
        source.clusters.push_back(cluster);
    }
    if (source.clusters.empty()) {
        return;
    }
    qsizetype most = 1;
    std::ranges::for_each(influences, [&](const auto& own) { most = std::max(most, own.size()); });
    if (most > mostInfluences) {
        throw Error(QString("a vertex has more joints than the limit of %1").arg(mostInfluences));
    }
    const qsizetype rows = (most + 3) / 4 * 4;
    reading.spend(2 * rows * std::ssize(points));
    mesh.joints.setZero(rows, std::ssize(points));
    mesh.weights.setZero(rows, std::ssize(points));
    const auto unbound = std::uint16_t(source.clusters.size());
    for (Eigen::Index vertex = 0; vertex < std::ssize(points); ++vertex) {
        auto& own = influences[points[vertex]];
        if (own.empty()) {
            own.emplace_back(1, unbound);
            source.clusters.resize(unbound + 1);
        }
        std::ranges::sort(own, std::greater());
        for (qsizetype row = 0; row < own.size(); ++row) {
            std::tie(mesh.weights(row, vertex), mesh.joints(row, vertex)) = own[row];
        }
        mesh.weights.col(vertex) /= mesh.weights.col(vertex).sum();
    }
    readDualShares(*skin.record, points, mesh, source);
}

} // namespace

void readDeformers(FbxReading& reading, const Object& geometry, std::span<const int> points, Mesh& mesh,
                   MeshSource& source)
{
    if (points.empty()) {
        return;
    }
    ShapeReader shapes(reading, points, mesh, source);
    for (const Object* deformer : geometry.parts("Deformer", "BlendShape")) {
        std::ranges::for_each(deformer->parts("Deformer", "BlendShapeChannel"),
                              [&](const Object* channel) { shapes.readChannel(*channel); });
    }
    for (const Record& record : geometry.record->children) {
        record.name == "Shape" ? shapes.readInline(geometry, record) : void();
    }
    QStringList names;
    std::ranges::transform(mesh.morphs, std::back_inserter(names), &MorphTarget::name);
    for (auto morph = mesh.morphs.begin(); const QString& name : uniqueNames(names)) {
        (morph++)->name = name;
    }
    for (const Object* skin : geometry.parts("Deformer", "Skin")) {
        if (source.clusters.empty()) {
            readWeights(reading, *skin, points, mesh, source);
        } else {
            reading.leftOut["the skins %1 are not read, since a mesh takes only its first"] << reading.text(skin->name);
        }
    }
}

} // namespace keyarc::fbx
