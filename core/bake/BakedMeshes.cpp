#include "core/bake/BakedMeshes.h"

#include "core/base/Numbers.h"

namespace keyarc {

Mesh resized(Mesh mesh, const Affine& transform)
{
    const Eigen::Vector3f size = transform.linear().diagonal().cast<float>();
    const Eigen::Vector3f across(size.y() * size.z(), size.z() * size.x(), size.x() * size.y());
    const float side = size.prod() < 0 ? -1 : 1;
    mesh.positions = (size.asDiagonal() * mesh.positions).colwise() + transform.translation().cast<float>();
    mesh.normals = side * across.asDiagonal() * mesh.normals;
    const Eigen::RowVectorXf shrink = mesh.normals.colwise().norm().cwiseMax(1e-20F).cwiseInverse();
    mesh.normals *= shrink.asDiagonal();
    const auto stretchTangents = [&](std::vector<VertexAttribute>& attributes) {
        for (auto& [name, values] : attributes) {
            if (name == "TANGENT") {
                values.topRows(3) = (size.asDiagonal() * values.topRows(3)).eval();
                values.bottomRows(values.rows() - 3) *= side;
            }
        }
    };
    stretchTangents(mesh.attributes);
    const auto stretchShape = [&](auto& morph) {
        morph.positions = size.asDiagonal() * morph.positions;
        morph.normals = morph.normals.cols() == shrink.size()
            ? Points(side * across.asDiagonal() * morph.normals * shrink.asDiagonal())
            : Points();
    };
    for (MorphTarget& morph : mesh.morphs) {
        stretchTangents(morph.attributes);
        stretchShape(morph);
        std::ranges::for_each(morph.inBetweens, stretchShape);
    }
    for (std::size_t first = 0; side < 0 && first + 2 < mesh.indices.size(); first += 3) {
        std::swap(mesh.indices[first + 1], mesh.indices[first + 2]);
    }
    return mesh;
}

bool hasInBetweens(const Mesh& mesh)
{
    return std::ranges::any_of(mesh.morphs, [](const MorphTarget& morph) { return !morph.inBetweens.empty(); });
}

Mesh withInBetweensApart(Mesh mesh)
{
    for (std::size_t index = 0, count = mesh.morphs.size(); index < count; ++index) {
        for (InBetween& between : std::exchange(mesh.morphs[index].inBetweens, {})) {
            mesh.morphs.push_back({QString("%1 at %2").arg(mesh.morphs[index].name, formatNumber(between.weight)),
                                   std::move(between.positions), std::move(between.normals)});
        }
    }
    return mesh;
}

Numbers weightsApart(const Mesh& mesh, std::span<const double> weights)
{
    std::vector<double> all(weights.begin(), weights.end());
    for (std::size_t index = 0; index < mesh.morphs.size(); ++index) {
        const std::vector<double> shares = sharesAt(mesh.morphs[index], weights[index]);
        all[index] = shares.front();
        all.insert(all.end(), shares.begin() + 1, shares.end());
    }
    return Numbers::Map(all.data(), std::ssize(all));
}

Mesh withUnitWeights(Mesh mesh, std::span<Sampler* const> weights)
{
    std::vector<Eigen::Index> opposed;
    for (Eigen::Index row = 0, count = std::ssize(mesh.morphs); row < count; ++row) {
        if (std::ranges::any_of(weights, [&](const Sampler* one) { return one->values.row(row).minCoeff() < 0; })) {
            const MorphTarget& morph = mesh.morphs[row];
            mesh.morphs.push_back({morph.name + " opposite", -morph.positions, -morph.normals});
            opposed.push_back(row);
        }
    }
    for (Sampler* sampler : weights) {
        Eigen::MatrixXd both(std::ssize(mesh.morphs), sampler->values.cols());
        both.topRows(sampler->values.rows()) = sampler->values;
        both.bottomRows(std::ssize(opposed)) = -sampler->values(opposed, Eigen::all);
        sampler->values = both.cwiseMax(0);
    }
    for (Eigen::Index row = 0; MorphTarget& morph : mesh.morphs) {
        double peak = 1;
        std::ranges::for_each(weights,
                              [&](const Sampler* one) { peak = std::max(peak, one->values.row(row).maxCoeff()); });
        std::ranges::for_each(weights, [&](Sampler* one) { one->values.row(row) /= peak; });
        morph.positions *= float(peak);
        morph.normals *= float(peak);
        ++row;
    }
    return mesh;
}

} // namespace keyarc
