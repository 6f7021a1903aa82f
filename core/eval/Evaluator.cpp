#include "core/eval/Evaluator.h"

#include "core/base/Parallel.h"
#include "core/eval/CompiledChannels.h"
#include "core/eval/Excerpt.h"
#include "core/eval/PoseLayout.h"
#include "core/eval/rig/Constraints.h"
#include "core/eval/rig/ParentConstraint.h"
#include "core/eval/rig/Plants.h"
#include "core/eval/rig/Reaching.h"
#include "core/eval/routes/PathConstraint.h"
#include "core/eval/secondary/Squash.h"
#include "core/eval/secondary/Sway.h"

#include <QVarLengthArray>
#include <ranges>

namespace keyarc {

/// What places a node, besides its own values and a route.
struct Controls {
    std::optional<ParentConstraint> parentConstraint;
    bool constrained = false;
    NodeId plantedTip = noNode; ///< On an IK target.
    std::optional<Rig> rig;     ///< On the first joint, which places and solves them all.
    bool placedByRig = false;
};

Evaluator::Evaluator(Document document, int clip, Secondary secondary)
    : Evaluator(std::move(document), clip, secondary, nullptr)
{
}

Evaluator::Evaluator(Document document, int clip, const Evaluator& earlier)
    : Evaluator(std::move(document), clip, earlier.m_secondary, &earlier)
{
}

Evaluator::Evaluator(Document document, int clip, Secondary secondary, const Evaluator* earlier)
    : m_document(std::make_shared<Document>(std::move(document)))
    , m_clip(&*m_document->clips.at(clip))
    , m_secondary(secondary)
    , m_layout(earlier && haveOneLayout(*m_document, *m_clip, earlier->document(), earlier->clip())
                   ? earlier->m_layout
                   : std::make_shared<PoseLayout>(layoutOf(*m_document, *m_clip)))
    , m_pathConstraints(m_document->nodes.size())
    , m_controls(m_document->nodes.size())
{
    compilePages(earlier);
    for (const Layer& layer : m_clip->layers) {
        m_weights.emplace_back(*m_document, *m_clip, Address{layer.id, Property::LayerWeight});
    }
    for (const int index : m_layout->special) {
        if (const NodePose& node = m_layout->fixed.nodes[index]; PathConstraint::isNeeded(*m_clip, node)) {
            m_pathConstraints[index] = std::make_shared<PathConstraint>(*m_document, *m_clip, node);
        }
    }
    if (secondary == Secondary::On) {
        prepareSecondary(clip);
    }
    prepareControls();
}

void Evaluator::compilePages(const Evaluator* earlier)
{
    std::map<const ChannelMap::Page*, std::shared_ptr<const CompiledChannels>> known;
    if (earlier && CompiledChannels::carriesOver(document(), clip(), earlier->document(), earlier->clip())) {
        auto compiled = earlier->m_pages.begin();
        for (const auto& page : earlier->clip().channels.pages() | std::views::values) {
            known[&*page] = *compiled++;
        }
    }
    for (const auto& page : m_clip->channels.pages() | std::views::values) {
        const auto found = known.find(&*page);
        m_compiledPages += found == known.end() ? 1 : 0;
        m_pages.push_back(found == known.end() ? std::make_shared<CompiledChannels>(document(), clip(), *page,
                                                                                    m_secondary == Secondary::On)
                                               : found->second);
    }
}

void Evaluator::prepareSecondary(int clip)
{
    for (const int index : m_layout->special) {
        const NodePose& node = m_layout->fixed.nodes[index];
        const NodeId id = node.node->id;
        if (hasControlGrid(node.node->type)
            && (node.values.flag(Property::Spring) || m_clip->animates({id, Property::Spring}))) {
            m_springs[index] = std::make_shared<Spring>(document(), clip, node);
        }
        if (node.values.choice<SquashAxis>(Property::SquashAxis) == SquashAxis::Travel
            || m_clip->animates({id, Property::SquashAxis})) {
            m_motionExcerpts[index] = std::make_shared<Evaluator>(excerpt(document(), clip, {id}), 0, Secondary::Off);
        }
    }
}

void Evaluator::deform(Pose& pose, int index) const
{
    NodePose& node = pose.nodes[index];
    if (node.values.number(Property::Squash) != 1) {
        const bool travels = node.values.choice<SquashAxis>(Property::SquashAxis) == SquashAxis::Travel
            && m_motionExcerpts.contains(index);
        const auto placeAt = [&](double frame) {
            return m_motionExcerpts.at(index)->evaluate(frame).of(node.node->id).origin();
        };
        squash(pose, node, travels ? directionOfMotion(placeAt, pose.frame) : std::nullopt);
    }
    if (m_secondary == Secondary::On && hasControlGrid(node.node->type)
        && (m_springs.contains(index) || isWaving(node.values))) {
        const Spring* spring = m_springs.contains(index) ? m_springs.at(index).get() : nullptr;
        node.sway = std::make_shared<Eigen::Matrix3Xd>(swayOf(node, pose.frame, spring));
    }
}

void Evaluator::prepareControls()
{
    const Document& source = document();
    const auto controlsOf = [&](NodeId id) -> Controls& {
        auto& controls = m_controls[source.indexOf(id)];
        return *(controls = controls ? controls : std::make_shared<Controls>());
    };
    for (const int index : m_layout->special) {
        const NodePose& node = m_layout->fixed.nodes[index];
        if (isConstrained(node.values)) {
            controlsOf(node.node->id).constrained = true;
        }
        if (isHeld(source, *m_clip, node.node->id)) {
            controlsOf(node.node->id).parentConstraint.emplace(source, *m_clip, node.node->id);
        }
    }
    for (const Rig& rig : m_layout->rigs) {
        controlsOf(rig.members.front()).rig = rig;
        std::for_each(rig.members.begin() + 1, rig.members.end(),
                      [&](NodeId id) { controlsOf(id).placedByRig = true; });
        for (const Limb& limb : rig.limbs) {
            if (std::ranges::count(m_clip->plants, limb.tip, &Plant::node) > 0) {
                controlsOf(limb.target).plantedTip = limb.tip;
            }
        }
    }
    if (m_clip->cycle && source.find(m_clip->cycle->root)) {
        const Pose start = evaluate(m_clip->start);
        m_rootMotion = start.positionSpace(start.of(m_clip->cycle->root)) * m_clip->cycle->rootMotion;
    }
    // A node's holders come before it, so their own changes of parent are settled by then.
    for (const int index : m_layout->special) {
        if (Controls* controls = m_controls[index].get(); controls && controls->parentConstraint) {
            controls->parentConstraint->anchor([this](double frame) { return evaluate(frame); });
        }
    }
}

void Evaluator::place(Pose& pose, int index, const AddressValues* changes) const
{
    NodePose& node = pose.nodes[index];
    const Controls* controls = m_controls[index].get();
    node.values.placeOn(chained(pose.hierarchyWorld(node), node.values.rest()), node.world);
    if (controls && controls->parentConstraint) {
        controls->parentConstraint->place(pose, node);
    }
    if (m_pathConstraints[index]) {
        m_pathConstraints[index]->place(pose, node, changes);
    }
    if (controls && controls->constrained) {
        constrain(pose, node);
    }
    if (controls && controls->plantedTip != noNode) {
        plantTarget(pose, node, *m_clip, controls->plantedTip, m_rootMotion);
    }
    if (m_pathConstraints[index]) {
        m_pathConstraints[index]->shape(node);
    }
}

Pose Evaluator::evaluate(double frame, Unkeyed unkeyed) const
{
    return evaluate(frame, unkeyed == Unkeyed::Show ? m_clip->unkeyedAt(frame) : nullptr);
}

Pose Evaluator::evaluate(double frame, const AddressValues* changes) const
{
    return evaluateWithin(frame, frame, changes);
}

Pose Evaluator::evaluateWithin(double frame, double time, const AddressValues* changes) const
{
    Pose pose;
    evaluateInto(pose, frame, time, changes);
    return pose;
}

void Evaluator::play(Pose& pose, const AddressValues* changes) const
{
    QVarLengthArray<double, 32> weights;
    for (std::size_t index = 0; index < m_weights.size(); ++index) {
        const Address weight{m_clip->layers[index].id, Property::LayerWeight};
        weights.push_back(changes && changes->contains(weight) ? changes->at(weight).x()
                                                               : m_weights[index].at(pose.frame, pose.exposed).x());
    }
    for (const auto& compiled : m_pages) {
        compiled->apply(pose, m_layout->fixed, weights);
    }
}

void Evaluator::complete(Pose& pose, int index, const AddressValues* changes) const
{
    const Controls* controls = m_controls[index].get();
    if (!controls || !controls->placedByRig) {
        place(pose, index, changes);
    }
    if (controls && controls->rig) {
        const Rig& rig = *controls->rig;
        for (const NodeId member : rig.members | std::views::drop(1)) {
            place(pose, document().indexOf(member), changes);
        }
        reachTargets(pose, rig);
    }
    deform(pose, index);
    inherit(pose, pose.nodes[index]);
}

void Evaluator::placeMoving(Pose& pose) const
{
    const Affine world = Affine::Identity();
    for (const auto [index, parent, kind] : m_layout->moving) {
        if (kind == PoseLayout::Kind::Special) {
            complete(pose, index, nullptr);
            continue;
        }
        NodePose& node = pose.nodes[index];
        const Affine& above = parent < 0 ? world : pose.nodes[parent].world;
        if (kind == PoseLayout::Kind::Plain) {
            node.values.placeOn(above, node.world);
        } else {
            node.values.placeOn(chained(above, node.values.rest()), node.world);
        }
        if (m_layout->fades) {
            inherit(pose, node);
        }
    }
}

void Evaluator::evaluateInto(Pose& pose, double frame, double time, const AddressValues* changes) const
{
    if (pose.layout == m_layout) {
        std::ranges::for_each(m_layout->special, [&](int index) { pose.nodes[index] = m_layout->fixed.nodes[index]; });
    } else {
        pose = m_layout->fixed;
        pose.layout = m_layout;
    }
    if (pose.document != m_document) {
        pose.document = m_document;
    }
    pose.frame = time;
    pose.exposed = frame;
    pose.rootMotion =
        m_clip->period() > 0 ? Vec3(m_rootMotion * (time - m_clip->start) / m_clip->period()) : Vec3::Zero();
    play(pose, changes);
    if (changes && !changes->empty()) {
        // They may touch anything.
        pose.layout.reset();
        assign(pose, document(), *changes);
        std::ranges::for_each(m_layout->order, [&](int index) { complete(pose, index, changes); });
    } else {
        placeMoving(pose);
    }
}

void Evaluator::evaluateEach(std::span<const double> frames,
                             const std::function<void(std::size_t, const Pose&)>& visit) const
{
    constexpr std::ptrdiff_t worthAThread = 4000; // Plain nodes placed.
    constexpr std::ptrdiff_t specialCost = 20;
    const auto cost = 1 + std::ssize(m_layout->moving) + specialCost * std::ssize(m_layout->special);
    inParallel(std::ssize(frames), std::max(worthAThread / cost, std::ptrdiff_t{2}),
               [&](std::ptrdiff_t first, std::ptrdiff_t end) {
                   Pose pose;
                   for (std::ptrdiff_t index = first; index < end; ++index) {
                       evaluateInto(pose, frames[index], frames[index]);
                       visit(index, pose);
                   }
               });
}

} // namespace keyarc
