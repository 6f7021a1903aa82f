#include "core/eval/secondary/Sway.h"

#include "core/eval/Excerpt.h"
#include "core/eval/physics/SpringSolver.h"
#include "core/eval/surface/PosedGrid.h"

namespace keyarc {
namespace {

constexpr double stepFrames = 0.25;

/// 0 on the anchored side, and 1 across from it.
double freedomAt(const Vec3& rest, int anchor)
{
    return anchor == 0 ? 1 : std::clamp(0.5 + (anchor <= 3 ? -1 : 1) * rest[(anchor - 1) % 3], 0.0, 1.0);
}

} // namespace

Spring::Spring(const Document& document, int clip, const NodePose& fixed)
    : m_motion(excerpt(document, clip, {fixed.node->id}, Secondary::Flights), 0, Secondary::Flights)
    , m_node(fixed.node->id)
    , m_pulsation(toRadians(360) * fixed.values.number(Property::SpringFrequency) / document.fps)
    , m_damping(fixed.values.number(Property::SpringDamping))
{
    // The exponent of decay over a block, with a margin for the slower start of a heavily damped spring.
    constexpr double decay = 17;
    m_blockSteps = std::lround(std::clamp(decay / (m_damping * m_pulsation) / stepFrames, 64.0, 40'000.0));
}

Spring::Lag Spring::placeAt(std::int64_t step) const
{
    const Pose pose = m_motion.evaluate(m_motion.clip().start + static_cast<double>(step) * stepFrames);
    return boxToWorld(pose.of(m_node)).affine();
}

Spring::Lag Spring::lagAt(double frame) const
{
    const bool endless = m_motion.clip().period() > 0;
    const double steps = (frame - m_motion.clip().start) / stepFrames;
    if (steps <= 0 && !endless) {
        return Lag::Zero();
    }
    const auto step = static_cast<std::int64_t>(std::floor(steps));
    const auto block = static_cast<std::int64_t>(std::floor(steps / static_cast<double>(m_blockSteps)));
    const std::int64_t first = (block == 0 && !endless ? 0 : block - 1) * m_blockSteps;

    const std::scoped_lock lock(m_mutex);
    std::erase_if(m_runs, [&](const auto& run) { return std::abs(run.first - first) > 8 * m_blockSteps; });
    Run& run = m_runs[first];
    if (run.states.empty()) {
        run.place = placeAt(first + 1);
        run.velocity = (run.place - placeAt(first)) / stepFrames;
        run.states.emplace_back(State::Zero());
    }
    // The box is taken to move at constant velocity within a step, so the spring is integrated exactly there, and takes
    // an impulse between steps.
    for (const Eigen::Matrix2d oneStep = freeSwing(m_pulsation, m_damping, stepFrames);
         first + std::ssize(run.states) <= step;) {
        const Lag place = placeAt(first + std::ssize(run.states) + 1);
        const Lag velocity = (place - run.place) / stepFrames;
        State state = oneStep * run.states.back();
        state.row(1) -= (velocity - run.velocity).reshaped().transpose();
        run.states.push_back(state);
        run.place = place;
        run.velocity = velocity;
    }
    const State now =
        freeSwing(m_pulsation, m_damping, (steps - std::floor(steps)) * stepFrames) * run.states[step - first];
    return now.row(0).reshaped(3, 4);
}

bool isWaving(const PropertyValues& values)
{
    return !values.vector(Property::WaveHeight).isZero(0);
}

Eigen::Matrix3Xd swayOf(const NodePose& node, double frame, const Spring* spring)
{
    const PropertyValues& values = node.values;
    const Mat3 box = boxToWorld(node).linear();
    const Spring::Lag lag = spring && isInvertible(box)
        ? Spring::Lag(values.number(Property::Spring) * box.inverse() * spring->lagAt(frame))
        : Spring::Lag::Zero();
    const double limit = values.number(Property::SpringLimit);
    const double length = values.number(Property::WaveLength);
    const double turns = frame / values.number(Property::WavePeriod) + values.number(Property::WavePhase) / 360;

    const ControlGrid grid = controlGridOf(*node.node);
    Eigen::Matrix3Xd sway(3, grid.size());
    for (int index = 0; index < grid.size(); ++index) {
        // A patch may be any shape, and the points of a seam must sway alike.
        const Vec3 rest = grid.restOf(index)
            + (node.node->type == NodeType::Patch ? values.vector(Property::Offsets, index) : Vec3::Zero());
        const double along = length == 0 ? 0 : (rest[values.choice<int>(Property::WaveAxis)] + 0.5) / length;
        const Vec3 own = lag * rest.homogeneous();
        sway.col(index) = values.numbers(Property::Freedom)[index]
            * freedomAt(rest, values.choice<int>(Property::Anchor))
            * (values.vector(Property::WaveHeight) * std::sin(toRadians(360) * (along - turns))
               + own.normalized() * limit * std::tanh(own.norm() / limit));
    }
    return sway;
}

} // namespace keyarc
