#include "core/edit/rig/RigBaking.h"

#include "core/base/Error.h"
#include "core/edit/Invariants.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/rig/ConstraintEdits.h"
#include "core/edit/rig/IkEdits.h"
#include "core/eval/Excerpt.h"
#include "core/eval/rig/Reaching.h"

#include <set>

namespace keyarc {
namespace {

/// The position and rotation that give the node its present pose under its own parent, with no rig.
Rigging plainIn(const Pose& pose, NodeId id)
{
    const NodePose& node = pose.of(id);
    Rigging rigging = node.rigged();
    if (const Affine space = pose.hierarchyWorld(node) * node.values.rest();
        rigging.base && !node.pathState && isInvertible(space.linear())) {
        rigging.position = space.inverse() * node.origin();
        rigging.rotation = (properTurn(space.linear()) * node.values.preRotation()).conjugate() * pose.worldTurn(node)
            * node.values.postRotation().conjugate();
    }
    return rigging;
}

/// The motion that some nodes need in order to keep their poses with no rig. It keeps only that of each pose, since
/// a crowd's whole poses would fill the memory.
class PlainMotion {
public:
    PlainMotion(Document part, std::span<const NodeId> nodes, Progress& progress)
        : evaluator(std::move(part), 0)
        , m_nodes(nodes)
        , m_breaks(breaksOf(evaluator.clip()))
        , m_needs(nodes.size())
        , m_progress(progress)
    {
        for (int sample = 0; sample <= 200; ++sample) {
            m_progress.report(m_progress.fraction());
            const Pose pose = evaluator.evaluate(std::lerp(m_breaks.front(), m_breaks.back(), sample / 200.0));
            for (std::size_t index = 0; index < nodes.size(); ++index) {
                const NodePose& node = pose.of(nodes[index]);
                const Rigging plain = plainIn(pose, nodes[index]);
                Needs& needs = m_needs[index];
                needs.moves = needs.moves || !plain.position.isApprox(node.values.vector(Property::Position), 1e-9);
                needs.turns = needs.turns || degreesBetween(plain.rotation, node.values.rotation()) > 1e-6;
                if (sample == 0) {
                    needs.scale = std::max(pose.positionSpace(node).colwise().norm().maxCoeff(), 1e-12);
                }
            }
        }
    }

    /// Keys the node at this index, and returns how many keys it took.
    int bake(Document& document, int clip, std::size_t index, const BakeSettings& settings)
    {
        const auto [moves, turns, scale] = m_needs[index];
        const auto positionAt = [&](double frame) { return at(frame)[index].first; };
        const auto turnAt = [&](double frame) { return at(frame)[index].second; };
        const auto within = [&](double tolerance) {
            return Baking{m_breaks, tolerance, settings.wholeFrames, m_progress, settings.stepped};
        };
        return (moves ? bakePosition(document, clip, m_nodes[index], positionAt, within(settings.units / scale)) : 0)
            + (turns ? bakeRotation(document, clip, m_nodes[index], turnAt, within(settings.degrees)) : 0);
    }

    const Evaluator evaluator;

private:
    struct Needs {
        bool moves = false;
        bool turns = false;
        double scale = 1; ///< World units in one of its position.
    };
    using Placements = std::vector<std::pair<Vec3, Quat>>;

    const Placements& at(double frame)
    {
        m_progress.report(m_progress.fraction());
        if (m_placements.size() > 5000) {
            m_placements.clear();
        }
        Placements& placements = m_placements[frame];
        if (placements.empty()) {
            const Pose pose = evaluator.evaluate(frame);
            for (const NodeId id : m_nodes) {
                const Rigging plain = plainIn(pose, id);
                placements.emplace_back(plain.position, plain.rotation);
            }
        }
        return placements;
    }

    std::span<const NodeId> m_nodes;
    std::vector<double> m_breaks;
    std::vector<Needs> m_needs;
    Progress& m_progress;
    std::map<double, Placements> m_placements;
};

} // namespace

RouteError bakeRig(Document& document, int clip, std::span<const Limb> limbs, std::span<const NodeId> nodes,
                   const BakeSettings& settings, Progress& progress)
{
    std::vector<Limb> ended;
    std::set<NodeId> baked;
    std::ranges::copy_if(nodes, std::inserter(baked, baked.end()),
                         [&](NodeId id) { return hasConstraints(document, clip, id); });
    std::set<NodeId> chosen;
    std::ranges::transform(limbs, std::inserter(chosen, chosen.end()), &Limb::tip);
    for (const Rig& rig : rigsOf(limbsOf(document, *document.clips[clip]), document)) {
        if (std::ranges::any_of(rig.limbs, [&](const Limb& limb) { return chosen.contains(limb.tip); })) {
            ended.insert(ended.end(), rig.limbs.begin(), rig.limbs.end());
            baked.insert(rig.members.begin(), rig.members.end());
        }
    }
    if (baked.empty()) {
        throw Error("The selection has no IK or constraint to bake. Select a limb’s target, or a constrained node");
    }
    const std::vector<NodeId> all(baked.begin(), baked.end());
    PlainMotion motion(excerpt(document, clip, all), all, progress);
    int keys = 0;
    for (std::size_t index = 0; index < all.size(); ++index) {
        requireEditable(document, clip, all[index]);
        keys += motion.bake(document, clip, index, settings);
        removeConstraints(document, clip, all[index]);
    }
    std::map<NodeId, Limb> byTip;
    std::vector<NodeId> tips;
    std::ranges::for_each(ended, [&](const Limb& limb) { byTip[tips.emplace_back(limb.tip)] = limb; });
    editApart(document, tips, [&](Document& part, NodeId tip) { removeIk(part, clip, byTip[tip]); });
    std::vector<NodeId> left;
    std::ranges::copy_if(all, std::back_inserter(left), [&](NodeId id) { return document.find(id) != nullptr; });
    RouteError error = changeOf(motion.evaluator, Evaluator(excerpt(document, clip, left), 0), left, progress);
    error.keys = keys;
    return error;
}

} // namespace keyarc
