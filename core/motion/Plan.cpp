#include "core/motion/Plan.h"

#include "core/motion/Constraints.h"
#include "core/motion/Excerpt.h"
#include "core/motion/Holding.h"
#include "core/motion/Links.h"
#include "core/motion/Plants.h"
#include "core/motion/Reaching.h"
#include "core/motion/Rider.h"
#include "core/motion/Squash.h"
#include "core/motion/Sway.h"

#include <ranges>

namespace keyarc {

/// What places a node, besides its own values and a route.
struct Controls {
    std::optional<Holding> holding;
    bool constrained = false;
    NodeId plantedTip = noNode; ///< On an IK target.
    std::optional<Rig> rig;     ///< On the first joint, which places and solves them all.
    bool placedByRig = false;
};

namespace {

PropertyValues& valuesAt(Pose& pose, int node)
{
    return node < 0 ? pose.scene : pose.nodes[node].values;
}

} // namespace

Plan::Plan(Document document, int clip, Secondary secondary)
    : m_fixed{std::make_shared<Document>(std::move(document))}
    , m_clip(&*m_fixed.document->clips.at(clip))
    , m_secondary(secondary)
{
    const Document& source = *m_fixed.document;
    const Links links(source, *m_clip);
    m_order = links.order();
    m_fixed.scene = source.scene;
    m_fixed.nodes.reserve(source.nodes.size());
    for (const Shared<Node>& node : source.nodes) {
        m_fixed.nodes.push_back({&*node, source.indexOf(node->parent), node->values});
    }
    assign(m_fixed, m_clip->fixed);
    m_riders.reserve(source.nodes.size());
    for (const NodePose& node : m_fixed.nodes) {
        m_riders.push_back(Rider::isNeeded(*m_clip, node) ? std::make_shared<Rider>(source, *m_clip, node) : nullptr);
    }

    // Channels ascend by layer within an address, which is the order in which they add up.
    m_bindings.reserve(m_clip->channels.size());
    for (const auto& [id, channel] : m_clip->channels) {
        const bool wanted = secondary == Secondary::On || id.address.property != Property::Offsets;
        if (wanted && infoOf(id.address.property).owner != Owner::Layer
            && (id.layer == baseLayer || !m_clip->layer(id.layer).muted)) {
            const auto layer = std::ranges::find(m_clip->layers, id.layer, &Layer::id) - m_clip->layers.begin();
            m_bindings.push_back(
                {trackOf(*m_clip, id, channel), nodeIndexOf(id.address), id.layer == baseLayer ? -1 : int(layer)});
        }
    }
    if (secondary == Secondary::On) {
        prepareSecondary(clip);
    }
    prepareControls(links);
}

void Plan::prepareSecondary(int clip)
{
    for (int index = 0; index < std::ssize(m_fixed.nodes); ++index) {
        const NodePose& node = m_fixed.nodes[index];
        const NodeId id = node.node->id;
        if (hasNet(node.node->type)
            && (node.values.flag(Property::Spring) || m_clip->animates({id, Property::Spring}))) {
            m_springs[index] = std::make_shared<Spring>(document(), clip, node);
        }
        if (node.values.choice<SquashAxis>(Property::SquashAxis) == SquashAxis::Travel
            || m_clip->animates({id, Property::SquashAxis})) {
            m_travels[index] = std::make_shared<Plan>(excerpt(document(), clip, {id}), 0, Secondary::Off);
        }
    }
}

void Plan::deform(Pose& pose, int index) const
{
    NodePose& node = pose.nodes[index];
    if (node.values.number(Property::Squash) != 1) {
        const bool travels =
            node.values.choice<SquashAxis>(Property::SquashAxis) == SquashAxis::Travel && m_travels.contains(index);
        const auto placeAt = [&](double frame) {
            return m_travels.at(index)->evaluate(frame).of(node.node->id).origin();
        };
        squash(pose, node, travels ? lineOfTravel(placeAt, pose.frame) : std::nullopt);
    }
    if (m_secondary == Secondary::On && hasNet(node.node->type)
        && (m_springs.contains(index) || isWaving(node.values))) {
        const Spring* spring = m_springs.contains(index) ? m_springs.at(index).get() : nullptr;
        node.sway = std::make_shared<Eigen::Matrix3Xd>(swayOf(node, pose.frame, spring));
    }
}

void Plan::prepareControls(const Links& links)
{
    const Document& source = document();
    m_controls.resize(source.nodes.size());
    const auto controlsOf = [&](NodeId id) -> Controls& {
        auto& controls = m_controls[source.indexOf(id)];
        return *(controls = controls ? controls : std::make_shared<Controls>());
    };
    for (const NodePose& node : m_fixed.nodes) {
        if (isConstrained(node.values)) {
            controlsOf(node.node->id).constrained = true;
        }
        if (isHeld(source, *m_clip, node.node->id)) {
            controlsOf(node.node->id).holding.emplace(source, *m_clip, node.node->id);
        }
    }
    for (const Rig& rig : links.rigs()) {
        controlsOf(rig.members.front()).rig = rig;
        std::for_each(rig.members.begin() + 1, rig.members.end(),
                      [&](NodeId id) { controlsOf(id).placedByRig = true; });
        for (const Limb& limb : rig.limbs) {
            if (std::ranges::count(m_clip->plants, limb.tip, &Plant::node) > 0) {
                controlsOf(limb.target).plantedTip = limb.tip;
            }
        }
    }
    if (!m_clip->plants.empty() && m_clip->cycle && source.find(m_clip->cycle->root)) {
        const Pose start = evaluate(m_clip->start);
        m_travel = start.positionSpace(start.of(m_clip->cycle->root)) * m_clip->cycle->stride;
    }
    // A node's holders come before it, so their own changes of parent are settled by then.
    for (const int index : m_order) {
        if (Controls* controls = m_controls[index].get(); controls && controls->holding) {
            controls->holding->anchor([this](double frame) { return evaluate(frame); });
        }
    }
}

void Plan::place(Pose& pose, int index, const AddressValues* changes) const
{
    NodePose& node = pose.nodes[index];
    const Controls* controls = m_controls[index].get();
    node.world = node.parent < 0 ? node.values.local() : pose.nodes[node.parent].world * node.values.local();
    if (controls && controls->holding) {
        controls->holding->place(pose, node);
    }
    if (m_riders[index]) {
        m_riders[index]->place(pose, node, changes);
    }
    if (controls && controls->constrained) {
        constrain(pose, node);
    }
    if (controls && controls->plantedTip != noNode) {
        plantTarget(pose, node, *m_clip, controls->plantedTip, m_travel);
    }
    if (m_riders[index]) {
        m_riders[index]->shape(node);
    }
}

int Plan::nodeIndexOf(const Address& address) const
{
    return infoOf(address.property).owner == Owner::Node ? document().indexOf(address.owner) : -1;
}

void Plan::assign(Pose& pose, const AddressValues& values) const
{
    for (const auto& [address, value] : values) {
        if (infoOf(address.property).owner != Owner::Layer) {
            valuesAt(pose, nodeIndexOf(address)).set(address.property, address.index, value);
        }
    }
}

Pose Plan::evaluate(double frame, Unkeyed unkeyed) const
{
    return evaluate(frame, unkeyed == Unkeyed::Show ? m_clip->unkeyedAt(frame) : nullptr);
}

Pose Plan::evaluate(double frame, const AddressValues* changes) const
{
    return evaluateWithin(frame, frame, changes);
}

Pose Plan::evaluateWithin(double frame, double time, const AddressValues* changes) const
{
    Pose pose = m_fixed;
    pose.frame = time;
    pose.exposed = frame;

    std::vector<double> weights;
    weights.reserve(m_clip->layers.size());
    for (const Layer& layer : m_clip->layers) {
        const Address weight{layer.id, Property::LayerWeight};
        weights.push_back(changes && changes->contains(weight)
                              ? changes->at(weight).x()
                              : Stack(document(), *m_clip, weight).at(time, frame).x());
    }
    for (const Binding& binding : m_bindings) {
        const Address& address = binding.track.id.address;
        PropertyValues& values = valuesAt(pose, binding.node);
        Value value = binding.track.at(time, frame);
        if (binding.layer >= 0) {
            const Value below = values.get(address.property, address.index);
            value = addLayer(binding.track.curve.kind(), below, value, weights[binding.layer]);
        }
        values.set(address.property, address.index, value);
    }
    if (changes) {
        assign(pose, *changes);
    }

    const NodePose root;
    for (const int index : m_order) {
        NodePose& node = pose.nodes[index];
        const NodePose& parent = node.parent < 0 ? root : pose.nodes[node.parent];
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
        node.opacity = parent.opacity * node.values.number(Property::Opacity);
        node.visible = parent.visible && node.values.flag(Property::Visible);
        node.hidden = parent.hidden || node.values.flag(Property::Hidden);
    }
    return pose;
}

} // namespace keyarc
