#include "core/bake/DrivenNodes.h"

#include "core/eval/Links.h"
#include "core/geometry/Rotation.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr std::size_t mostKnownFactors = 1'500'000; // Under 300 MB.
constexpr double samplesAFrame = 12;                // What fitting usually asks for.
constexpr std::size_t keyedNodesABatch = 16;

/// Whether anything but the node's own keys decides its transform.
bool isDriven(const Take& take, int index, bool inherits)
{
    const NodePose& node = take.opening().nodes[index];
    const NodeId id = node.node->id;
    const Clip& clip = take.clip();
    return (!inherits && take.isRescaled(index)) || node.pathState || node.rigging
        || (take.isHeld(id) && clip.animates(id)) || take.isRigged(id) || take.isCorrected(id)
        || node.values.number(Property::Squash) != 1 || clip.animates({id, Property::Squash})
        || take.shiftOf(index, clip.end) != take.shiftOf(node.parent, clip.end);
}

/// `index` is the node's in the take. `pose` may be of an excerpt.
LocalFactors posedFactors(const Take& take, const Pose& pose, int index, bool rescaled)
{
    const NodeId id = take.document().nodes[index]->id;
    const NodePose& node = pose.of(id);
    const double frame = pose.frame;
    const Rigging rigging = node.rigged();
    const Quat turn = node.values.preRotation() * rigging.rotation * node.values.postRotation();
    LocalFactors factors{node.values.rest() * Eigen::Translation3d(rigging.position), turn.coeffs(),
                         node.values.vector(Property::Scale)};
    const Affine parent = withDepth(pose.hierarchyWorld(node));
    if (!isInvertible(parent.linear())) {
        return factors;
    }
    const Affine toParent = parent.inverse();
    const Vec3 shift = take.shiftOf(index, frame) - take.shiftOf(take.opening().nodes[index].parent, frame);
    // The joints of a chain are placed before any of them is squashed, so one need not lie in its parent's space.
    const bool adrift = rescaled
        || (take.isRigged(id) && node.parent >= 0 && pose.nodes[node.parent].values.number(Property::Squash) != 1);
    if (node.pathState || rigging.base || adrift) {
        factors.outer.linear() = toParent.linear() * pose.rotationSpace(node) * node.values.preRotation().conjugate();
        factors.outer.translation() = toParent * node.origin();
    }
    // Many files' scales are a hair from uniform. Physics then shears by as little, which is not worth a further node.
    if (take.isCorrected(id) && rigging.base && !adrift && !hasParentConstraint(take.document(), take.clip(), id)
        && keepsAngles(parent.linear() * node.values.rest().linear(), 1e-3)) {
        const Mat3 rest = node.values.rest().linear();
        factors.turn = (properTurn(rest.inverse() * factors.outer.linear()) * turn).coeffs();
        factors.outer.linear() = rest;
    }
    factors.outer.translation() += toParent.linear() * shift;
    if (adrift || node.values.number(Property::Squash) != 1) {
        const Mat3 local = toParent.linear() * node.world.linear();
        const Mat3 axes = factors.outer.linear() * Quat(factors.turn).toRotationMatrix();
        if (!adrift && node.values.choice<SquashAxis>(Property::SquashAxis) <= SquashAxis::Z) {
            factors.scale = isInvertible(axes) ? Vec3((axes.inverse() * local).diagonal()) : factors.scale;
        } else {
            for (int axis = 0; axis < 3; ++axis) {
                const double scale = factors.scale[axis];
                factors.outer.linear().col(axis) = scale == 0 ? axes.col(axis) : Vec3(local.col(axis) / scale);
            }
            factors.outer.rotate(Quat(factors.turn).conjugate());
        }
    }
    return factors;
}

} // namespace

std::vector<BakeBatch> batchesOf(const Take& take, const std::vector<bool>& inherits)
{
    const Document& document = take.document();
    std::vector<BakeBatch> batches;
    std::vector<bool> waiting(document.nodes.size());
    for (int index = 0; index < std::ssize(waiting); ++index) {
        waiting[index] = isDriven(take, index, inherits[index]);
    }
    const std::vector<bool> driven = waiting;
    const auto most = static_cast<std::size_t>(
        std::max(mostKnownFactors / samplesAFrame / (take.clip().end - take.clip().start + 1), 1.0));

    // The last to be placed comes first, and takes along the driven nodes that it depends on.
    const std::vector<int> order = Links(document, take.clip()).order();
    std::set<NodeId> posed; // For the last batch.
    for (const int last : order | std::views::reverse) {
        if (!waiting[last]) {
            continue;
        }
        const std::set<NodeId> own = take.sourcesOf(document.nodes[last]->id);
        const auto added = std::size_t(std::ranges::count_if(own, [&](NodeId id) { return !posed.contains(id); }));
        if (2 * added > own.size() || posed.size() + added > 4 * own.size()) {
            batches.push_back({.driven = true});
            posed.clear();
        }
        posed.insert(own.begin(), own.end());
        for (const NodeId id : own) {
            if (const int index = document.indexOf(id); waiting[index]) {
                batches.back().nodes.size() == most ? batches.push_back({.driven = true}) : void();
                batches.back().nodes.push_back(index);
                waiting[index] = false;
            }
        }
    }

    for (int index = 0; index < std::ssize(driven); ++index) {
        if (driven[index]) {
            continue;
        }
        if (batches.empty() || batches.back().driven || batches.back().nodes.size() == keyedNodesABatch) {
            batches.emplace_back();
        }
        batches.back().nodes.push_back(index);
    }
    return batches;
}

DrivenNodes::DrivenNodes(const Take& take, const BakeBatch& batch, const std::vector<bool>& inherits)
    : m_take(take)
{
    std::vector<NodeId> ids;
    for (const int index : batch.nodes) {
        m_members.push_back({index, !inherits[index] && take.isRescaled(index)});
        ids.push_back(take.document().nodes[index]->id);
    }
    m_evaluator = take.evaluatorOf(std::move(ids));
    m_marks = take.marksOf(*m_evaluator);
}

LocalFactors DrivenNodes::factorsAt(int member, double frame)
{
    if (const auto known = m_known.find(frame); known != m_known.end()) {
        return known->second[member];
    }
    if (m_known.size() * m_members.size() > 2 * mostKnownFactors) {
        m_known.clear();
    }
    m_evaluator->evaluateInto(m_pose, frame, frame);
    std::vector<LocalFactors>& all = m_known[frame];
    all.reserve(m_members.size());
    for (const auto [index, rescaled] : m_members) {
        all.push_back(posedFactors(m_take, m_pose, index, rescaled));
    }
    return all[member];
}

} // namespace keyarc
