#pragma once

#include "core/bake/Sampler.h"
#include "core/geometry/Mesh.h"

#include <span>

/// Changes to a mesh for formats that lack a size and a pivot, or in-betweens.
namespace keyarc {

/// `transform` only scales along the axes, and translates.
[[nodiscard]] Mesh resized(Mesh mesh, const Affine& transform);

[[nodiscard]] bool hasInBetweens(const Mesh& mesh);

/// Each in-between becomes a morph target of its own, after the others.
[[nodiscard]] Mesh withInBetweensApart(Mesh mesh);

/// The weights that give withInBetweensApart() the shape that `weights` give `mesh`.
[[nodiscard]] Numbers weightsApart(const Mesh& mesh, std::span<const double> weights);

/// Rewrites the weights to lie from 0 to 1, with the same shapes at their keys. A morph target whose weight goes below
/// zero gains an opposite.
[[nodiscard]] Mesh withUnitWeights(Mesh mesh, std::span<Sampler* const> weights);

} // namespace keyarc
