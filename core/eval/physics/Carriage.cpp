#include "core/eval/physics/Carriage.h"

#include <QHash>
#include <QVarLengthArray>
#include <ranges>
#include <set>

namespace keyarc {

Carriage::Carriage(const Document& document, const Links& links, std::span<const int> order,
                   std::span<const NodeId> tops)
{
    std::map<NodeId, int> topOf;
    std::ranges::for_each(tops, [&, top = 0](NodeId id) mutable { topOf[id] = top++; });
    QHash<NodeId, int> steps;
    const auto stepOf = [&](NodeId id) { return steps.value(id, -1); };
    for (const int index : order) {
        const Node& node = *document.nodes[index];
        Step step{index, stepOf(node.parent), topOf.contains(node.id) ? topOf[node.id] : -1};
        const bool underFresh = step.above >= 0 && m_steps[step.above].fresh;
        const Rig* rig = links.rigOf(node.id);
        if (rig && rig->members.front() != node.id) {
            step.fresh = underFresh;
        } else {
            std::vector<NodeId> needs = links.needsOf(node);
            // A limb that is carried takes its controls along, so they give it no reason to be solved again.
            for (const Limb& limb : rig&& step.above >= 0 ? std::span(rig->limbs) : std::span<const Limb>()) {
                std::erase_if(needs, [&](NodeId id) { return id == limb.target || id == limb.pole; });
            }
            step.fresh = step.replaced = underFresh || (step.above >= 0 && !needs.empty())
                || std::ranges::any_of(needs, [&](NodeId id) { return stepOf(id) >= 0; });
        }
        if (step.above >= 0 || step.top >= 0 || step.replaced) {
            steps[node.id] = static_cast<int>(m_steps.size());
            m_steps.push_back(step);
        }
    }
}

void Carriage::apply(Pose& pose, std::span<const Affine> moves, const std::function<void(int)>& placeAgain) const
{
    QVarLengthArray<Affine, 96> passed(std::ssize(m_steps)); // What each step's children still have to be moved by.
    for (int index = 0; const Step& step : m_steps) {
        if (step.fresh && step.top >= 0) {
            passed[index] = moves[step.top] * pose.nodes[step.node].world; // Until its turn, where it must end up.
        }
        ++index;
    }
    const std::size_t earlier = pose.corrections.size();
    for (int index = 0; const Step& step : m_steps) {
        NodePose& node = pose.nodes[step.node];
        const bool inherits = step.above >= 0 && !step.replaced;
        Affine move = inherits ? passed[step.above] : Affine::Identity();
        if (step.replaced) {
            placeAgain(step.node);
            for (const auto& [corrected, own] : std::span(pose.corrections).first(earlier)) {
                corrected == step.node ? pose.carry(node, own) : void();
            }
        } else if (inherits && (node.pathState || (node.rigging && node.rigging->base))) {
            pose.carry(node, move);
        } else if (inherits) {
            node.world = chained(move, node.world);
        }
        if (step.top >= 0) {
            const Affine& wanted = passed[index];
            const Affine own = step.fresh
                ? turnedAbout(properTurn(wanted.linear()) * properTurn(node.world.linear()).conjugate(), node.origin(),
                              wanted.translation())
                : chained(moves[step.top], move.inverse(Eigen::Isometry));
            if (!own.matrix().isIdentity(1e-13)) {
                pose.carry(node, own);
                pose.corrections.emplace_back(step.node, own);
                move = chained(own, move);
            }
        }
        passed[index++] = move;
    }
}

} // namespace keyarc
