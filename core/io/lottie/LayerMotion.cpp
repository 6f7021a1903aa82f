#include "core/io/lottie/LayerMotion.h"

namespace keyarc::lottie {

void LayerMotion::set(int sample, const Vec2& position, double degrees, const Vec2& scale, double shear)
{
    m_x.set(sample, position.x());
    m_y.set(sample, position.y());
    m_degrees.set(sample, degrees);
    m_scale.set(sample, {100 * scale.x(), 100 * scale.y()});
    // A shear is a rotation, an area-preserving scale and another rotation.
    const double stretch = std::hypot(1.0, shear / 2) + shear / 2;
    const double turn = toDegrees(std::atan(1 / stretch));
    m_sheared[0].set(sample, degrees + turn);
    m_sheared[1].set(sample, {100 * stretch, 100 / stretch});
    m_sheared[2].set(sample, turn - 90);
}

void LayerMotion::set(int sample, const Affine2& matrix, double degrees)
{
    const double near = m_degrees.isEmpty() ? degrees : m_degrees.at(sample).front();
    const Vec2 across =
        matrix.linear().col(0).isZero(1e-12) ? Vec2(matrix(1, 1), -matrix(0, 1)) : Vec2(matrix.linear().col(0));
    // Half a turn more is the same as a negative scale.
    const double angle =
        near + (across.isZero(1e-12) ? 0 : std::remainder(toDegrees(std::atan2(across.y(), across.x())) - near, 180));
    const Mat2 upper = Eigen::Rotation2Dd(-toRadians(angle)) * matrix.linear();
    const bool sheared = std::abs(upper(0, 1)) > 1e-6 * upper.norm() && std::abs(upper(1, 1)) > 1e-6 * upper.norm();
    set(sample, matrix.translation(), angle, upper.diagonal(), sheared ? upper(0, 1) / upper(1, 1) : 0);
}

std::vector<Json> LayerMotion::transforms(const KeyFitter& fitter, const MotionBudget& budget,
                                          const MotionHints& hints) const
{
    const auto angleOf = [&](const Series& series) {
        return fitter.property(series, toDegrees(budget.share), hints.rotation);
    };
    const auto scaleOf = [&](const Series& series) { return fitter.property(series, 100 * budget.share, hints.scale); };
    const Json x = fitter.property(m_x, budget.position, hints.x);
    const Json y = fitter.property(m_y, budget.position, hints.y);
    const bool sheared = m_sheared[1].any([](double percent) { return percent != 100; });
    std::vector<Json> all(sheared ? 2 : 1, restingTransform());
    all.front()["p"] = x["a"] == 0 && y["a"] == 0 ? fixed({x["k"], y["k"]}) : Json{{"s", true}, {"x", x}, {"y", y}};
    all.front()["r"] = angleOf(sheared ? m_sheared[0] : m_degrees);
    all.back()["s"] = scaleOf(m_scale);
    if (sheared) {
        all.front()["s"] = scaleOf(m_sheared[1]);
        all.back()["r"] = angleOf(m_sheared[2]);
    }
    return all;
}

Json restingTransform()
{
    return {{"a", fixed({0, 0})}, {"p", fixed({0, 0})}, {"s", fixed({100, 100})}, {"r", fixed(0)}, {"o", fixed(100)}};
}

} // namespace keyarc::lottie
