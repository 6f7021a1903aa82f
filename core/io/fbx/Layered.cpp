#include "core/base/Limits.h"
#include "core/io/fbx/Animation.h"
#include "core/io/fbx/Conventions.h"

namespace keyarc::fbx {
namespace {

bool isConstant(const CurveNode& node, int component, double value)
{
    const KeyList& keys = node.curves[component].curve.keys;
    return keys.empty() ? node.values[component] == value : keys.isLevel() && keys.value(0).x() == value;
}

/// Keeps the sign, since a mirrored scale has no real power.
Vec3 raised(const Vec3& scale, double power)
{
    return scale.unaryExpr(
        [&](double factor) { return power == 0 ? 1 : std::copysign(std::pow(std::abs(factor), power), factor); });
}

void addBreaksOf(const CurveNode& node, double frames, std::vector<double>& breaks)
{
    for (const KeyedCurve& keyed : node.curves) {
        const KeyList& keys = keyed.curve.keys;
        std::ranges::copy(keys.frames(), std::back_inserter(breaks));
        if (keys.size() > 1 && std::max(keyed.curve.before, keyed.curve.after) >= Extrapolation::Cycle) {
            const double span = keys.lastFrame() - keys.firstFrame();
            const double first = keys.firstFrame() + std::ceil(-keys.firstFrame() / span) * span;
            for (int cycle = 0; cycle < limits::exportedFrames && first + cycle * span <= frames; ++cycle) {
                breaks.push_back(first + cycle * span);
            }
        }
    }
}

} // namespace

Vec3 CurveNode::at(double frame) const
{
    return Vec3::NullaryExpr([&](Eigen::Index at) { return curves[at].exists() ? curves[at].at(frame) : values[at]; });
}

Vec3 stillValue(const PropertyOf& property)
{
    return property.first->vector(property.second,
                                  property.second == "Lcl Scaling" || property.second == "Visibility" ? 1 : 0);
}

bool hasRotationSpace(const Object& model)
{
    return model.number("RotationActive", 1) != 0 && model.number("RotationSpaceForLimitOnly") == 0;
}

EulerOrder rotationOrderOf(const Object& model)
{
    return rotationOrders[hasRotationSpace(model) ? model.choice("RotationOrder", rotationOrders.size()) : 0];
}

Layered::Layered(const PropertyOf& property)
    : m_property(property)
{
}

bool Layered::composes(const AnimationLayer& layer) const
{
    return m_property.second == "Lcl Rotation" ? layer.composesRotation
                                               : m_property.second == "Lcl Scaling" && layer.multipliesScale;
}

void Layered::add(const Step& step)
{
    const AnimationLayer& layer = *step.layer;
    const double neutral = composes(layer) && m_property.second == "Lcl Scaling" ? 1 : 0;
    const auto isNeutral = [&](int component) { return isConstant(*step.node, component, neutral); };
    const bool whole = layer.mode == BlendMode::Mix && isConstant(layer.weight, 0, 100);
    if (step.index == 0 || ((layer.mode == BlendMode::Override || whole) && !layer.muted)) {
        m_base = step.node;
        m_above.clear();
    } else if (layer.mode == BlendMode::Add ? !std::ranges::all_of(std::array{0, 1, 2}, isNeutral) : !layer.muted) {
        m_above.push_back(step);
    }
}

bool Layered::isSum(double frames) const
{
    const auto repeatsThroughout = [&](const CurveNode& node) {
        return std::ranges::all_of(node.curves,
                                   [&](const KeyedCurve& keyed) { return keyed.first < 0 && keyed.last > frames; });
    };
    return (!m_base || repeatsThroughout(*m_base)) && std::ranges::all_of(m_above, [&](const Step& step) {
               return step.layer->mode == BlendMode::Add && !composes(*step.layer) && repeatsThroughout(*step.node);
           });
}

bool Layered::varies(int component) const
{
    const auto changes = [&](const Step& step) {
        return step.layer->mode != BlendMode::Add || composes(*step.layer) || !isConstant(*step.node, component, 0);
    };
    return (m_base && m_base->curves[component].exists() && !m_base->curves[component].curve.keys.isLevel())
        || std::ranges::any_of(m_above, changes);
}

Vec3 Layered::at(double frame) const
{
    Vec3 value = m_base ? m_base->at(frame) : stillValue(m_property);
    for (const auto& [index, layer, node] : m_above) {
        const double weight = layer->muted ? 0 : std::clamp(layer->weight.at(frame).x() / 100, 0.0, 1.0);
        const bool adds = layer->mode == BlendMode::Add;
        const Vec3 own = node->at(frame);
        const Vec3 sum = (adds ? 1 : 1 - weight) * value + weight * own;
        if (!composes(*layer)) {
            value = sum;
        } else if (m_property.second == "Lcl Scaling") {
            value = raised(value, adds ? 1 : 1 - weight).cwiseProduct(raised(own, weight));
        } else {
            const EulerOrder order = rotationOrderOf(*m_property.first);
            const Quat below = fromEuler(value, order);
            const Quat turn = fromEuler(own, order);
            value =
                toEuler(adds ? below * Quat::Identity().slerp(weight, turn) : below.slerp(weight, turn), order, sum);
        }
    }
    return value;
}

void Layered::addBreaks(double frames, std::vector<double>& breaks) const
{
    m_base ? addBreaksOf(*m_base, frames, breaks) : void();
    for (const Step& step : m_above) {
        addBreaksOf(*step.node, frames, breaks);
        addBreaksOf(step.layer->weight, frames, breaks);
    }
}

} // namespace keyarc::fbx
