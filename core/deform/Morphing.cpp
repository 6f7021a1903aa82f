#include "core/base/HotLoop.h"
#include "core/base/Memo.h"
#include "core/deform/Deform.h"
#include "core/deform/Lanes.h"

#include <cstring>

namespace keyarc {
namespace {

/// The stretches of an array of displacements that are not zero, packed together so that they are read in order.
struct Packed {
    std::vector<std::pair<Eigen::Index, Eigen::Index>> runs; ///< The first number of each, and how many follow.
    std::vector<float> numbers;                              ///< Empty if that would save little.
};

Packed packed(const Points& displacements)
{
    constexpr Eigen::Index block = 16; // Numbers.
    Packed result;
    Eigen::Index count = 0;
    for (Eigen::Index first = 0; first < displacements.size(); first += block) {
        const Eigen::Index length = std::min(block, displacements.size() - first);
        if (Eigen::ArrayXf::Map(displacements.data() + first, length).abs().sum() == 0) {
            continue;
        }
        if (result.runs.empty() || result.runs.back().first + result.runs.back().second < first) {
            result.runs.emplace_back(first, 0);
        }
        result.runs.back().second += length;
        count += length;
    }
    if (2 * count > displacements.size()) {
        return {{{0, displacements.size()}}, {}};
    }
    result.numbers.reserve(count);
    for (const auto& [first, length] : result.runs) {
        result.numbers.insert(result.numbers.end(), displacements.data() + first,
                              displacements.data() + first + length);
    }
    return result;
}

KEYARC_HOT_LOOP void addScaled(Points& sum, float weight, const Points& whole, const Packed& part)
{
    const float* from = part.numbers.empty() ? whole.data() : part.numbers.data();
    for (const auto& [first, length] : part.runs) {
        float* to = sum.data() + first;
        for (Eigen::Index left = length / lanes::width; left > 0; --left, to += lanes::width, from += lanes::width) {
            lanes::Floats total{};
            lanes::Floats term{};
            std::memcpy(&total, to, sizeof total);
            std::memcpy(&term, from, sizeof term);
            total += weight * term;
            std::memcpy(to, &total, sizeof total);
        }
        for (Eigen::Index left = length % lanes::width; left > 0; --left) {
            *to++ += weight * *from++;
        }
    }
}

/// Positions and normals for each target, and then for each of its in-betweens.
using PackedShapes = std::vector<std::array<Packed, 2>>;

PackedShapes packedShapesOf(const Mesh& mesh)
{
    PackedShapes shapes;
    const auto add = [&](const auto& shape) { shapes.push_back({packed(shape.positions), packed(shape.normals)}); };
    for (const MorphTarget& morph : mesh.morphs) {
        add(morph);
        std::ranges::for_each(morph.inBetweens, add);
    }
    return shapes;
}

} // namespace

Vertices morphed(const std::shared_ptr<const Mesh>& mesh, std::span<const double> weights)
{
    static Memo<Mesh, PackedShapes> memo;
    const auto shapes = memo.of(mesh, [&] { return std::make_shared<PackedShapes>(packedShapesOf(*mesh)); });
    Vertices vertices{mesh->positions, mesh->normals};
    auto add = [&, next = shapes->begin()](const auto& shape, double weight) mutable {
        if (const auto& [positions, normals] = *next++; weight != 0) {
            addScaled(vertices.positions, static_cast<float>(weight), shape.positions, positions);
            if (shape.normals.size() == vertices.normals.size()) {
                addScaled(vertices.normals, static_cast<float>(weight), shape.normals, normals);
            }
        }
    };
    for (std::size_t index = 0; index < mesh->morphs.size(); ++index) {
        const MorphTarget& morph = mesh->morphs[index];
        if (morph.inBetweens.empty()) {
            add(morph, weights[index]);
            continue;
        }
        const std::vector<double> shares = sharesAt(morph, weights[index]);
        add(morph, shares.front());
        for (std::size_t between = 1; between < shares.size(); ++between) {
            add(morph.inBetweens[between - 1], shares[between]);
        }
    }
    return vertices;
}

} // namespace keyarc
