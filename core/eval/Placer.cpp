#include "core/eval/Placer.h"

#include "core/eval/PoseLayout.h"
#include "core/eval/rig/Plants.h"
#include "core/eval/rig/Reaching.h"
#include "core/eval/routes/PathShape.h"

#include <set>

namespace keyarc {

/// What places a node, besides its parent and its own values.
struct Placer::Steps {
    std::vector<std::unique_ptr<Constraint>> constraints;
    NodeId plantedTip = noNode;      ///< On an IK target.
    std::optional<PlantList> plants; ///< That tip's.
    std::optional<RouteCache> shape; ///< On a path.
    const Rig* rig = nullptr;        ///< On the first joint of IK chains.
    bool placedByRig = false;        ///< On their other joints and their tips.
};

Placer::Placer(const Document& document, const Clip& clip, const PoseLayout& layout)
    : m_document(&document)
    , m_clip(&clip)
    , m_layout(&layout)
    , m_steps(document.nodes.size())
{
    const auto stepsOf = [&](NodeId id) -> Steps& {
        auto& steps = m_steps[document.indexOf(id)];
        return *(steps = steps ? steps : std::make_shared<Steps>());
    };
    for (const int index : layout.special) {
        const NodePose& node = layout.fixed.nodes[index];
        for (const ConstraintType& type : constraintTypes()) {
            if (type.isOn(clip, node)) {
                stepsOf(node.node->id).constraints.push_back(type.make(document, clip, node));
            }
        }
        if (node.node->type == NodeType::Path) {
            stepsOf(node.node->id).shape.emplace();
        }
    }
    std::map<NodeId, std::vector<int>> planted;
    for (int index = 0; index < std::ssize(clip.plants); ++index) {
        planted[clip.plants[index].node].push_back(index);
    }
    for (const Rig& rig : layout.rigs) {
        stepsOf(rig.members.front()).rig = &rig;
        std::for_each(rig.members.begin() + 1, rig.members.end(), [&](NodeId id) { stepsOf(id).placedByRig = true; });
        for (const Limb& limb : rig.limbs) {
            if (planted.contains(limb.tip)) {
                stepsOf(limb.target).plantedTip = limb.tip;
                stepsOf(limb.target).plants.emplace(clip, planted[limb.tip]);
            }
        }
    }
}

void Placer::prepare(const PoseSource& poseAt, const PoseSource& keyedAt)
{
    if (m_clip->cycle && m_document->find(m_clip->cycle->root)) {
        const Pose start = keyedAt(m_clip->start);
        m_rootMotion = start.positionSpace(start.of(m_clip->cycle->root)) * m_clip->cycle->rootMotion;
    }
    // A flight is solved from the keyed places of its controls, so those must not jump at a change of parent.
    std::set<NodeId> controls;
    for (const Flier& flier : m_layout->fliers) {
        std::ranges::transform(flier.controls, std::inserter(controls, controls.end()), &Flier::Control::node);
    }
    const auto looksAround = [this](int index) {
        return m_steps[index] && std::ranges::any_of(m_steps[index]->constraints, [](const auto& constraint) {
                   return !constraint->framesToPrepare().empty();
               });
    };
    if (std::ranges::none_of(m_layout->special, looksAround)) {
        return;
    }
    // Constraints that have equally many such constraints above them cannot depend on each other, so they share poses.
    const Links links(*m_document, *m_clip);
    std::vector<int> levels(m_steps.size());
    std::map<std::tuple<int, double, bool>, std::vector<Constraint*>> waiting; // By level, frame, and whether as keyed.
    for (const int index : m_layout->order) {
        const Node& node = *m_document->nodes[index];
        std::vector<NodeId> leaders = links.needsOf(node);
        leaders.push_back(node.parent);
        std::erase(leaders, noNode);
        std::ranges::for_each(
            leaders, [&](NodeId id) { levels[index] = std::max(levels[index], levels[m_document->indexOf(id)]); });
        if (looksAround(index)) {
            ++levels[index];
            for (const auto& constraint : m_steps[index]->constraints) {
                for (const double frame : constraint->framesToPrepare()) {
                    waiting[{levels[index], frame, controls.contains(node.id)}].push_back(constraint.get());
                }
            }
        }
    }
    for (const auto& [when, constraints] : waiting) {
        const Pose pose = (std::get<bool>(when) ? keyedAt : poseAt)(std::get<double>(when));
        std::ranges::for_each(constraints, [&](Constraint* constraint) { constraint->prepare(pose); });
    }
}

void Placer::placeAlone(Pose& pose, int index, const AddressValues* changes) const
{
    NodePose& node = pose.nodes[index];
    pose.place(node);
    const Steps* steps = m_steps[index].get();
    if (!steps) {
        return;
    }
    for (const auto& constraint : steps->constraints) {
        constraint->apply(pose, node, changes);
    }
    if (steps->plants) {
        plantTarget(pose, node, *m_clip, steps->plantedTip, *steps->plants, m_rootMotion);
    }
    if (steps->shape) {
        node.shape = steps->shape->routeOf(node.values, node.world.linear());
    }
}

void Placer::placeFully(Pose& pose, int index, const AddressValues* changes, const SecondaryMotion& secondary) const
{
    const Steps* steps = m_steps[index].get();
    if (!steps || !steps->placedByRig) {
        placeAlone(pose, index, changes);
    }
    if (steps && steps->rig) {
        for (const NodeId member : steps->rig->members | std::views::drop(1)) {
            placeAlone(pose, m_document->indexOf(member), changes);
        }
        reachTargets(pose, *steps->rig);
    }
    secondary.apply(pose, index);
    inherit(pose, pose.nodes[index]);
}

void Placer::placeAgain(Pose& pose, int index, const AddressValues* changes, const SecondaryMotion& secondary) const
{
    const auto forget = [&](int node) {
        pose.nodes[node].rigging.reset();
        pose.nodes[node].pathState.reset();
    };
    forget(index);
    if (const Steps* steps = m_steps[index].get(); steps && steps->rig) {
        std::ranges::for_each(steps->rig->members, [&](NodeId id) { forget(m_document->indexOf(id)); });
    }
    placeFully(pose, index, changes, secondary);
}

void Placer::place(Pose& pose, const AddressValues* changes, const SecondaryMotion& secondary) const
{
    if (!pose.layout) {
        std::ranges::for_each(m_layout->order, [&](int index) { placeFully(pose, index, changes, secondary); });
        return;
    }
    const Affine world = Affine::Identity();
    const bool fades = m_layout->fades;
    for (const auto [index, parent, kind] : m_layout->moving) {
        if (kind == PoseLayout::Kind::Special) {
            placeFully(pose, index, nullptr, secondary);
            continue;
        }
        NodePose& node = pose.nodes[index];
        const Affine& above = parent < 0 ? world : pose.nodes[parent].world;
        if (kind == PoseLayout::Kind::Plain) {
            node.values.placeOn(above, node.world);
        } else if (kind == PoseLayout::Kind::Rested) {
            node.values.placeOn(chained(above, node.values.rest()), node.world);
        } else {
            pose.place(node);
        }
        if (fades) {
            inherit(pose, node);
        }
    }
}

} // namespace keyarc
