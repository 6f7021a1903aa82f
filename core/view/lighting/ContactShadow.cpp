#include "core/view/lighting/ContactShadow.h"

namespace keyarc {
namespace {

using Cells = Eigen::ArrayXXf;

/// The shadow is three layers multiplied together. Lengths are fractions of the casters' typical size.
struct ShadowLayer {
    double blur;   ///< The radius of each of three box filters.
    double height; ///< The caster's height at which the density falls to a quarter.
    float density; ///< Full coverage lets exp(-density) of the light through.
};
constexpr std::array shadowLayers{ShadowLayer{0.012, 0.015, 3}, ShadowLayer{0.04, 0.1, 1.8F},
                                  ShadowLayer{0.11, 1.5, 0.8F}};

/// What is lowest over each cell of the floor.
struct Underside {
    Cells heights;
    Cells opacities;

    void lower(int x, int z, float height, float opacity)
    {
        if (height < heights(x, z)) {
            heights(x, z) = std::max(height, 0.0F);
            opacities(x, z) = opacity;
        }
    }

    /// Rasterises a triangle whose X and Z are in cells. Its edges are traced too, since an upright or a tiny triangle
    /// covers no cell's centre.
    void add(const std::array<Eigen::Vector3f, 3>& corners, float opacity)
    {
        for (int edge = 0; edge < 3; ++edge) {
            const Eigen::Vector3f along = corners[(edge + 1) % 3] - corners[edge];
            const int steps = 1 + int(std::max(std::abs(along.x()), std::abs(along.z())));
            for (int step = 0; step < steps; ++step) {
                const Eigen::Vector3f at = corners[edge] + along * (float(step) / float(steps));
                lower(int(at.x()), int(at.z()), at.y(), opacity);
            }
        }
        const Eigen::Vector3f u = corners[1] - corners[0];
        const Eigen::Vector3f v = corners[2] - corners[0];
        const float area = u.x() * v.z() - u.z() * v.x();
        if (std::abs(area) < 1) {
            return;
        }
        const Eigen::Vector3f low = corners[0].cwiseMin(corners[1]).cwiseMin(corners[2]);
        const Eigen::Vector3f high = corners[0].cwiseMax(corners[1]).cwiseMax(corners[2]);
        for (int z = int(low.z()); z <= int(high.z()); ++z) {
            for (int x = int(low.x()); x <= int(high.x()); ++x) {
                const Eigen::Vector3f at = Eigen::Vector3f(float(x) + 0.5F, 0, float(z) + 0.5F) - corners[0];
                const float s = (at.x() * v.z() - at.z() * v.x()) / area;
                const float t = (u.x() * at.z() - u.z() * at.x()) / area;
                if (s >= 0 && t >= 0 && s + t <= 1) {
                    lower(x, z, corners[0].y() + s * u.y() + t * v.y(), opacity);
                }
            }
        }
    }
};

/// Three box filters each way, which is close to a Gaussian.
Cells softened(Cells cells, int radius)
{
    for (int pass = 1; pass <= 6; ++pass) {
        Cells means(cells.rows(), cells.cols());
        Eigen::ArrayXf sum = cells.leftCols(radius).rowwise().sum();
        for (Eigen::Index column = 0; column < cells.cols(); ++column) {
            if (column + radius < cells.cols()) {
                sum += cells.col(column + radius);
            }
            means.col(column) = sum / float(2 * radius + 1);
            if (column >= radius) {
                sum -= cells.col(column - radius);
            }
        }
        cells = pass % 3 == 0 ? Cells(means.transpose()) : std::move(means);
    }
    return cells;
}

/// The longest side of the largest caster, limited to four times the median so that scenery does not set it.
double typicalSize(const std::vector<const ShadowCaster*>& casters)
{
    std::vector<double> sizes;
    for (const ShadowCaster* caster : casters) {
        const Vec3 scales = caster->bounds.toWorld.linear().colwise().norm();
        sizes.push_back(caster->bounds.box.sizes().cwiseProduct(scales).maxCoeff());
    }
    std::ranges::sort(sizes);
    return std::min(sizes.back(), 4 * sizes[sizes.size() / 2]);
}

} // namespace

bool ShadowCaster::operator==(const ShadowCaster& other) const
{
    return surface.mesh == other.surface.mesh && surface.deformed == other.surface.deformed
        && surface.toWorld.matrix() == other.surface.toWorld.matrix() && opacity == other.opacity;
}

std::optional<ContactShadow> contactShadowOf(std::span<const ShadowCaster> casters, double floor)
{
    std::vector<const ShadowCaster*> above;
    Box3 all;
    for (const ShadowCaster& caster : casters) {
        const Box3 box = caster.bounds.inWorld();
        if (const double size = box.diagonal().norm(); size > 0 && box.max().y() > floor + 1e-4 * size) {
            above.push_back(&caster);
            all.extend(box);
        }
    }
    if (above.empty()) {
        return {};
    }
    const double size = typicalSize(above);
    const Box2 under(Vec2(all.min().x(), all.min().z()), Vec2(all.max().x(), all.max().z()));
    const double cell = std::max(size / 96, under.sizes().maxCoeff() / 512);
    const auto radiusOf = [&](const ShadowLayer& layer) {
        return std::max(int(std::lround(layer.blur * size / cell)), 1);
    };
    const int border = 3 * radiusOf(shadowLayers.back()) + 2;
    const Vec2 corner = ((under.min() / cell).array().floor() - border) * cell;
    const Eigen::Array2i count = (under.sizes() / cell).array().ceil().cast<int>() + 2 * border + 1;

    const Affine toCells =
        Eigen::Scaling(1 / cell, 1 / size, 1 / cell) * Eigen::Translation3d(-corner.x(), -floor, -corner.y());
    const Eigen::AlignedBox3f grid(Eigen::Vector3f(0, -1e30F, 0),
                                   Eigen::Vector3f(float(count.x() - 1), 1e30F, float(count.y() - 1)));
    Underside underside{Cells::Constant(count.x(), count.y(), 1e9F), Cells::Zero(count.x(), count.y())};
    for (const ShadowCaster* caster : above) {
        const Points points = (toCells * caster->surface.toWorld).cast<float>() * caster->surface.positions();
        const std::vector<std::uint32_t>& indices = caster->surface.mesh->indices;
        for (std::size_t first = 0; first + 2 < indices.size(); first += 3) {
            const std::array<Eigen::Vector3f, 3> corners{points.col(indices[first]), points.col(indices[first + 1]),
                                                         points.col(indices[first + 2])};
            if (std::ranges::all_of(corners, [&](const Eigen::Vector3f& at) { return grid.contains(at); })) {
                underside.add(corners, float(caster->opacity));
            }
        }
    }
    Cells light = Cells::Ones(count.x(), count.y());
    for (const ShadowLayer& layer : shadowLayers) {
        const Cells nearness = underside.opacities / (1 + underside.heights / float(layer.height)).square();
        light *= (-layer.density * softened(nearness, radiusOf(layer))).exp();
    }
    return ContactShadow{{corner, corner + cell * count.cast<double>().matrix()}, (1 - light).max(0)};
}

} // namespace keyarc
