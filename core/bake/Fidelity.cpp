#include "core/bake/Fidelity.h"

#include "core/bake/Leaps.h"
#include "core/bake/Probes.h"
#include "core/bake/Strays.h"
#include "core/eval/Excerpt.h"
#include "core/eval/PoseLayout.h"
#include "core/eval/rig/FootRoll.h"
#include "core/eval/routes/PathShape.h"
#include "core/eval/surface/Surface.h"
#include "core/geometry/Rotation.h"

namespace keyarc {
namespace {

// Limits on how many nodes and triangle corners are compared: about a second's work each.
constexpr double mostNodes = 1e6;
constexpr double mostCorners = 5e7;

/// The largest angle between corresponding axes. An axis that is scaled to almost zero has no direction, and is
/// skipped.
double degreesApart(const Mat3& a, const Mat3& b, double size)
{
    // Angles are ordered by their sines and cosines, so that only the largest needs an arctangent.
    Vec2 most = Vec2::UnitX();
    for (int axis = 0; axis < 3; ++axis) {
        if (a.col(axis).norm() > std::max(1e-3 * size, 1e-12)) {
            const Vec2 angle(a.col(axis).dot(b.col(axis)), a.col(axis).cross(b.col(axis)).norm());
            const double beyond = most.x() * angle.y() - most.y() * angle.x();
            most = beyond > 0 || (beyond == 0 && angle.x() < 0) ? angle : most;
        }
    }
    return toDegrees(std::atan2(most.y(), most.x()));
}

/// By index, the nodes whose places or vertices can change in the pose's clip.
std::vector<bool> movingIn(const Pose& pose)
{
    std::vector<bool> moving(pose.nodes.size(), !pose.layout);
    for (const PoseLayout::Step& step :
         pose.layout ? std::span(pose.layout->moving) : std::span<const PoseLayout::Step>()) {
        moving[step.node] = true;
    }
    for (std::size_t index = 0; index < moving.size(); ++index) {
        const Node& node = *pose.nodes[index].node;
        moving[index] = moving[index] || node.skin || !node.lattices.empty();
    }
    return moving;
}

class Comparison {
public:
    Comparison(const Take& take, const Evaluator& copy, const Counterparts& names, const Scrutiny& scrutiny,
               Fidelity& fidelity)
        : m_take(take)
        , m_copy(copy)
        , m_scrutiny(scrutiny)
        , m_fidelity(fidelity)
        , m_leaps(take.evaluator())
        , m_sizes(take.document().nodes.size())
    {
        QHash<QString, int> indices;
        for (int index = 0; index < std::ssize(copy.document().nodes); ++index) {
            indices[copy.document().nodes[index]->name] = index;
        }
        for (const Shared<Node>& node : take.document().nodes) {
            m_nodes.push_back(indices.value(names.nodes.value(node->id), -1));
            m_meshes.push_back(indices.value(names.meshes.value(node->id), -1));
        }
        const std::vector<bool> own = movingIn(take.opening());
        const std::vector<bool> copied = movingIn(copyAt(scrutiny.range.start));
        for (int index = 0; index < std::ssize(own); ++index) {
            const bool moves = own[index] || (m_nodes[index] >= 0 && copied[m_nodes[index]])
                || (m_meshes[index] >= 0 && copied[m_meshes[index]]);
            m_compared.push_back(index);
            moves ? m_moving.push_back(index) : void();
        }
    }

    void followMotion(const std::function<void(double)>& checkpoint)
    {
        double corners = 1;
        for (const int index : m_moving) {
            const NodePose& node = m_take.opening().nodes[index];
            constexpr double searchCost = 400; // The cost of a nearest-point search, in corner comparisons.
            const auto first = exportedShapeOf(node);
            const auto changes = [&](Property property) { return m_take.changes(node.node->id, property); };
            const bool redrawn = first
                && (first != shapeOf(node).mesh || std::ranges::any_of(pointLists, changes)
                    || changes(Property::StrokeWidth) || changes(Property::TrimStart) || changes(Property::TrimEnd)
                    || changes(Property::Filled));
            corners +=
                m_meshes[index] < 0 ? 0 : double(shapeOf(node).mesh->indices.size()) * (redrawn ? searchCost : 1);
        }
        const std::vector<double> frames = framesIn(m_scrutiny.range, mostNodes / (m_moving.size() + 1.0));
        // The stride is odd, so that meshes are sampled both on and between frames.
        const auto meshStride =
            static_cast<std::size_t>(frames.size() / std::max(m_scrutiny.effort * mostCorners / corners, 8.0)) | 1U;
        std::vector<Probe> looks;
        looks.reserve(frames.size());
        for (const double frame : frames) {
            looks.push_back({frame, HUGE_VAL, looks.size() % meshStride == 0});
        }
        if (m_scrutiny.betweenFrames) {
            std::set<NodeId> holders;
            for (const int mesh : m_meshes) {
                holders.insert(mesh < 0 ? noNode : m_copy.document().nodes[mesh]->id);
            }
            std::vector<Probe> probes = probesOf(m_take, m_copy, holders, [&] { checkpoint(0); });
            for (const Probe& probe : probes) {
                if (probe.gap <= jumpMargin) {
                    m_brief.push_back(probe.frame);
                }
            }
            for (const Probe& probe : steepestOf(probes, std::max(mostNodes / 2 / (m_moving.size() + 1.0), 16.0))) {
                looks.push_back({probe.frame, probe.gap, false});
            }
            std::erase_if(probes, [](const Probe& probe) { return !probe.mesh; });
            std::ranges::copy(steepestOf(probes, std::max(mostCorners / corners, 8.0)), std::back_inserter(looks));
        }
        for (std::size_t look = 0; look < looks.size(); ++look) {
            checkpoint(double(look) / double(looks.size()));
            compareAt(looks[look].frame, looks[look].mesh);
            look == 0 ? void(m_compared = m_moving) : void();
        }
    }

    void followPlants()
    {
        std::map<NodeId, std::vector<Plant>> byNode;
        std::ranges::for_each(m_take.clip().plants, [&](const Plant& plant) { byNode[plant.node].push_back(plant); });
        const Document& copy = m_copy.document();
        const auto clip = std::ranges::find(copy.clips, &m_copy.clip(), [](const Shared<Clip>& at) { return &*at; });
        const Excerpter parts(copy, static_cast<int>(clip - copy.clips.begin()));
        for (const auto& [node, plants] : byNode) {
            if (const int copied = m_nodes[m_take.document().indexOf(node)]; copied >= 0) {
                const auto own = m_take.evaluatorOf({node});
                const Evaluator theirs(parts.of({copy.nodes[copied]->id}), 0);
                std::ranges::for_each(plants, [&](const Plant& plant) { followPlant(plant, *own, theirs); });
            }
        }
    }

    /// The evaluators are of the planted node, in the source and in the copy.
    void followPlant(const Plant& plant, const Evaluator& own, const Evaluator& theirs)
    {
        const int index = m_take.document().indexOf(plant.node);
        const NodeId copied = m_copy.document().nodes[m_nodes[index]]->id;
        const double period = m_take.clip().period();
        const FrameRange& whole = m_scrutiny.range;
        const auto first = period > 0 ? std::llround(std::floor((whole.start - plant.end) / period)) : 0;

        std::optional<Vec3> planted;
        for (auto lap = first; lap <= first + (period > 0 ? 3 : 0); ++lap) {
            const FrameRange held{std::max(plant.start + lap * period, whole.start),
                                  std::min(plant.end + lap * period, whole.end)};
            for (const double frame : framesIn(held, 400)) {
                // A foot that rolls lifts its ankle, and stays on its footprint.
                const Vec3 lift =
                    rolled({Vec3::Zero(), toQuat(plant.rotation)}, own.evaluate(frame).of(plant.node).values).place;
                const Vec3 place = theirs.evaluate(copyFrame(frame)).of(copied).origin() - lift
                    - m_take.shiftOf(index, frame) - double(lap) * m_take.rootMotionOf(index);
                planted = planted.value_or(place);
                note(m_fidelity.slide, (place - *planted).norm(), index, frame);
            }
        }
    }

    void closeSeam()
    {
        const double end = m_take.clip().end;
        const Pose opening = copyAt(m_take.clip().start);
        const Pose closing = copyAt(end);
        const auto rootMotionOf = [&](int index) -> Vec3 {
            return m_take.rootMotionOf(index) + m_take.shiftOf(index, end);
        };
        for (int index = 0; index < std::ssize(m_nodes); ++index) {
            if (m_nodes[index] >= 0) {
                const Affine& from = opening.nodes[m_nodes[index]].world;
                const Affine& to = closing.nodes[m_nodes[index]].world;
                note(m_fidelity.seam, (from.translation() + rootMotionOf(index) - to.translation()).norm(), index, end);
                note(m_fidelity.seamTurn, degreesApart(from.linear(), to.linear(), m_sizes[index]), index, end);
            }
            if (const int mesh = m_meshes[index]; mesh >= 0 && opening.nodes[mesh].node->geometry()) {
                note(m_fidelity.seam,
                     farthestCorner(surfaceOf(opening, opening.nodes[mesh]), rootMotionOf(carrierOf(index)),
                                    surfaceOf(closing, closing.nodes[mesh]))
                         .amount,
                     index, end);
            }
        }
    }

    /// Finds how each node's velocity changes across the seam, and on the other frames for comparison.
    void compareSeamVelocity()
    {
        const FrameRange& range = m_scrutiny.range;
        const double step = std::min(1.0, (range.end - range.start) / 4);
        const auto kinksAt = [&](double arriving, double leaving) -> Eigen::Array2Xd {
            const Velocities change = (velocitiesOver(leaving, step) - velocitiesOver(arriving - step, step));
            Eigen::Array2Xd kinks(2, change.cols());
            kinks << change.topRows<3>().colwise().norm(), change.bottomRows<3>().colwise().norm();
            return kinks;
        };
        const Eigen::Array2Xd seam = kinksAt(range.end, range.start);
        const Eigen::Array2Xd before = kinksAt(range.end - step, range.end - step);
        Eigen::Array2Xd elsewhere = Eigen::Array2Xd::Zero(2, seam.cols());
        const auto inner = std::llround(std::floor((range.end - range.start) / step)) - 2;
        const auto stride = 1 + std::llround(std::floor(double(inner) * (m_nodes.size() + 1.0) / (mostNodes / 20)));
        for (long long index = 1; index <= inner; index += stride) {
            elsewhere = elsewhere.max(kinksAt(range.start + index * step, range.start + index * step));
        }
        for (const int row : {0, 1}) {
            SeamKink& kept = row == 0 ? m_fidelity.seamVelocity : m_fidelity.seamTurnRate;
            const double least = 10 * (row == 0 ? m_scrutiny.tolerance.distance : m_scrutiny.tolerance.degrees);
            for (int index = 0; index < seam.cols(); ++index) {
                // A jump changes the velocity on two consecutive frames, and a bounce only on one.
                const bool jumps = std::min(seam(row, index), before(row, index)) > 2 * elsewhere(row, index) + least;
                if (m_nodes[index] >= 0
                    && std::pair(jumps, seam(row, index)) > std::pair(kept.jumps, kept.worst.amount)) {
                    kept = {worstOf(seam(row, index), index, range.end), elsewhere(row, index), jumps};
                }
            }
        }
    }

private:
    /// A column for each of the source's nodes: units a frame, and then degrees a frame about the world's axes.
    using Velocities = Eigen::Matrix<double, 6, Eigen::Dynamic>;

    [[nodiscard]] Velocities velocitiesOver(double frame, double step) const
    {
        const Pose first = copyAt(frame);
        const Pose last = copyAt(frame + step);
        Velocities velocities = Velocities::Zero(6, std::ssize(m_nodes));
        for (int index = 0; index < std::ssize(m_nodes); ++index) {
            if (const int copied = m_nodes[index]; copied >= 0) {
                const Quat turn = last.worldTurn(last.nodes[copied]) * first.worldTurn(first.nodes[copied]).conjugate();
                velocities.col(index) << last.nodes[copied].origin() - first.nodes[copied].origin(),
                    toRotationVector(alignedWith(turn, Quat::Identity()));
            }
        }
        return velocities / step;
    }

    /// The mesh that an outline was exported with, or null. An outline is retriangulated as it changes, while its
    /// export keeps the first triangles.
    [[nodiscard]] std::shared_ptr<const Mesh> exportedShapeOf(const NodePose& node) const
    {
        return m_scrutiny.firstPose && infoOf(node.node->type).figure && !node.node->mesh
            ? shapeOf(m_scrutiny.firstPose->of(node.node->id)).mesh
            : nullptr;
    }

    void compareAt(double frame, bool withMeshes)
    {
        m_take.evaluator().evaluateInto(m_sourcePose, frame, frame);
        m_copy.evaluateInto(m_copyPose, copyFrame(frame), copyFrame(frame));
        const Pose& source = m_sourcePose;
        const Pose& copy = m_copyPose;
        Stray joint;
        Stray turn;
        Stray vertex;
        for (const int index : m_compared) {
            const NodePose& node = source.nodes[index];
            if (m_nodes[index] >= 0) {
                const Affine& copied = copy.nodes[m_nodes[index]].world;
                m_sizes[index] = std::max(m_sizes[index], node.world.linear().norm());
                joint.keepLarger({(node.origin() + m_take.shiftOf(index, frame) - copied.translation()).norm(), index});
                turn.keepLarger({degreesApart(node.world.linear(), copied.linear(), m_sizes[index]), index});
            }
            if (m_meshes[index] >= 0 && node.visible && withMeshes) {
                const Surface surface = surfaceOf(source, node);
                const Surface copied = surfaceOf(copy, copy.nodes[m_meshes[index]]);
                const Vec3 shift = m_take.shiftOf(carrierOf(index), frame);
                const auto first = exportedShapeOf(node);
                const Stray corner = !first || surface.mesh == first
                    ? farthestCorner(surface, shift, copied)
                    : Stray{distanceBetween(surface, shift, copied, *first)};
                vertex.keepLarger({corner.amount, index, corner.vertex});
            }
        }
        const double distance = m_scrutiny.tolerance.distance;
        noteUnlessJumping(m_fidelity.joint, joint, frame, distance, 1);
        noteUnlessJumping(m_fidelity.turn, turn, frame, m_scrutiny.tolerance.degrees, toRadians(1));
        noteUnlessJumping(m_fidelity.vertex, vertex, frame, distance, 1);
    }

    /// Records the error unless a jump excuses it. A jump amid other motion is written as a very short ramp, on which
    /// any node may be off, even one that stays still while its ancestors jump. `unit` converts the error to a change
    /// in a world matrix.
    void noteUnlessJumping(Worst& worst, const Stray& stray, double frame, double tolerance, double unit)
    {
        const auto brief = std::ranges::lower_bound(m_brief, frame - jumpMargin);
        const double size = unit * std::max(tolerance / 2, stray.amount / 20);
        const auto jumps = [&] {
            return brief != m_brief.end() && *brief <= frame + jumpMargin
                && (m_leaps.outrunKeysAt(frame, unit * stray.amount) || m_leaps.ofNodesNear(frame, size)
                    || (stray.vertex >= 0 && m_leaps.ofVertexNear(frame, size, stray.node, stray.vertex)));
        };
        if (stray.amount > worst.amount && (stray.amount <= tolerance / 2 || !jumps())) {
            worst = worstOf(stray.amount, stray.node, frame);
        }
    }

    [[nodiscard]] Worst worstOf(double amount, int index, double frame) const
    {
        return {std::isnan(amount) ? HUGE_VAL : amount, m_take.document().nodes[index]->name, m_take.clip().name,
                frame};
    }

    /// The node whose root motion this node's mesh shares. For a skin it is the first vertex's heaviest joint, since
    /// the skin's first joint is often a root that stays behind.
    [[nodiscard]] int carrierOf(int index) const
    {
        const Node& node = *m_take.document().nodes[index];
        if (!node.skin || node.geometry()->weights.size() == 0) {
            return index;
        }
        Eigen::Index heaviest = 0;
        node.geometry()->weights.col(0).maxCoeff(&heaviest);
        return m_take.document().indexOf(node.skin->joints[node.geometry()->joints(heaviest, 0)]);
    }

    [[nodiscard]] std::vector<double> framesIn(const FrameRange& range, double most) const
    {
        const double origin = m_scrutiny.range.start;
        const double grain = m_scrutiny.betweenFrames ? 0.25 : 1;
        const auto first = std::llround(std::ceil((range.start - origin) / grain - frameTolerance));
        const auto last = std::llround(std::floor((range.end - origin) / grain + frameTolerance));
        std::vector<double> frames;
        for (auto step = first; step <= last; step += std::llround((last - first) / std::max(most, 16.0)) | 1) {
            // Fitting puts keys on halves and quarters, where there is no error to find.
            const bool nudged = m_scrutiny.betweenFrames && step % 4 != 0 && step < last;
            frames.push_back(origin + step * grain + (nudged ? 0.061 : 0));
        }
        return frames;
    }

    [[nodiscard]] double copyFrame(double frame) const
    {
        const double rates = m_scrutiny.betweenFrames ? m_copy.document().fps / m_take.document().fps : 1;
        return (frame - m_scrutiny.range.start) * rates;
    }

    [[nodiscard]] Pose copyAt(double frame) const { return m_copy.evaluate(copyFrame(frame)); }

    void note(Worst& worst, double amount, int index, double frame) const
    {
        if (!(amount <= worst.amount)) {
            worst = worstOf(amount, index, frame);
        }
    }

    const Take& m_take;
    const Evaluator& m_copy;
    Scrutiny m_scrutiny;
    Fidelity& m_fidelity;
    Leaps m_leaps;
    std::vector<int> m_nodes; ///< For each source node, its index in the copy; -1 for none.
    std::vector<int> m_meshes;
    std::vector<int> m_moving;   ///< The source's nodes that move, in it or in the copy.
    std::vector<int> m_compared; ///< All of its nodes for the first comparison, and then those.
    Pose m_sourcePose;
    Pose m_copyPose;
    std::vector<double> m_sizes; ///< The largest norm so far of each world matrix's linear part.
    std::vector<double> m_brief; ///< Ascending: the middles of the segments that are short enough to be jumps.
};

} // namespace

void compare(const Take& take, const Evaluator& copy, const Counterparts& names, const Scrutiny& scrutiny,
             Fidelity& fidelity, const std::function<void(double)>& checkpoint)
{
    Comparison comparison(take, copy, names, scrutiny, fidelity);
    comparison.followMotion(checkpoint);
    if (scrutiny.range.end > scrutiny.range.start) {
        take.clip().plants.empty() ? void() : comparison.followPlants();
        if (take.clip().period() > 0) {
            comparison.closeSeam();
            comparison.compareSeamVelocity();
        }
    }
}

} // namespace keyarc
