#include "core/view/lighting/ShadowFit.h"

namespace keyarc {
namespace {

/// A light's view, looking down +Z.
class LightView {
public:
    LightView(const Light& light, const std::vector<Vec3>& casters)
        : m_spot(light.type == LightType::Spot)
        , m_reach(m_spot ? std::tan(std::min(light.outerCone, toRadians(80))) : HUGE_VAL)
        , m_fromWorld(Quat::FromTwoVectors(light.beam, Vec3::UnitZ())
                      * Eigen::Translation3d(m_spot ? Vec3(-light.position) : Vec3::Zero()))
    {
        Box3 box;
        std::ranges::for_each(casters, [&](const Vec3& point) { box.extend(m_fromWorld * point); });
        const double slack = 0.01 * box.diagonal().norm() + 1e-9;
        m_far = std::max(box.max().z() + slack, m_spot ? slack : -HUGE_VAL);
        m_near = std::max(box.min().z() - slack, m_spot ? m_far / 2000 : -HUGE_VAL);
    }

    [[nodiscard]] Mat4 matrix() const
    {
        Mat4 projection = Mat4::Identity();
        projection.row(2) = Vec4(0, 0, 1, -m_near) * (m_spot ? m_far : 1) / (m_far - m_near);
        projection.row(3) = Vec4::Unit(m_spot ? 2 : 3);
        return projection * m_fromWorld.matrix();
    }

    [[nodiscard]] Box2 outlineOf(const std::vector<Vec3>& points) const
    {
        const Box2 beam(Vec2::Constant(-m_reach), Vec2::Constant(m_reach));
        Box2 outline;
        for (const Vec3& point : points) {
            const Vec3 seen = m_fromWorld * point;
            if (m_spot && seen.z() <= 0) {
                return beam;
            }
            outline.extend(Vec2(seen.head<2>() / (m_spot ? seen.z() : 1)));
        }
        return outline.intersection(beam);
    }

private:
    bool m_spot;
    double m_reach;
    Affine m_fromWorld;
    double m_near = 0;
    double m_far = 1;
};

Cascade cascadeOver(const Box2& area, int texels)
{
    if (area.isEmpty() || area.sizes().maxCoeff() <= 0) {
        return {};
    }
    constexpr double border = 12; // Texels, for the filter, the bias and the snapping.
    const double least = area.sizes().maxCoeff() * texels / (texels - border);
    const double side = std::exp2(std::ceil(4 * std::log2(least)) / 4);
    const double texel = side / texels;
    return {((area.center().array() - side / 2) / texel).round() * texel, side};
}

} // namespace

ShadowFit fitShadow(const Light& light, std::span<const OrientedBox> casters, std::span<const OrientedBox> receivers,
                    const Camera& camera, int texels)
{
    const std::optional<Vec2> depths = seenDepths(receivers, camera);
    if (!depths || casters.empty()) {
        return {.cascades = {{}}};
    }
    std::vector<Vec3> corners;
    for (const OrientedBox& caster : casters) {
        std::ranges::copy(caster.corners(), std::back_inserter(corners));
    }
    const LightView view(light, corners);
    const Box2 shaded = view.outlineOf(corners);

    // In perspective, each cascade reaches the same number of times farther than the one before.
    const double farthest = (*depths)[1];
    const double ratio = camera.orthographic ? 1 : std::min(farthest / (*depths)[0], 300.0);
    const int count =
        light.type == LightType::Sun ? std::clamp(int(std::ceil(std::log(ratio) / std::log(3))), 1, mostCascades) : 1;
    ShadowFit fit{view.matrix()};
    double from = camera.nearClip;
    for (int index = 1; index <= count; ++index) {
        const double to = index < count ? farthest / std::pow(ratio, 1 - double(index) / count) : camera.farClip;
        const Box2 seen = view.outlineOf(seenCorners(receivers, camera, std::exchange(from, to), to));
        fit.cascades.emplace_back(cascadeOver(seen.intersection(shaded), texels)).farthest = to;
    }
    // Coordinates are made relative to the first cascade's corner, so floats stay precise far from the origin.
    const Vec2 origin = fit.cascades.front().corner;
    fit.toLight.topRows<2>() -= origin * fit.toLight.row(3);
    std::ranges::for_each(fit.cascades, [&](Cascade& cascade) { cascade.corner -= origin; });
    return fit;
}

} // namespace keyarc
