#include "core/motion/Plan.h"

#include "core/motion/Links.h"
#include "core/motion/Rider.h"

namespace keyarc {
namespace {

PropertyValues& valuesAt(Pose& pose, int node)
{
    return node < 0 ? pose.scene : pose.nodes[node].values;
}

} // namespace

Plan::Plan(Document document, int clip)
    : m_fixed{std::make_shared<Document>(std::move(document))}
    , m_clip(&*m_fixed.document->clips.at(clip))
    , m_order(dependenciesFirst(*m_fixed.document, *m_clip))
{
    const Document& source = *m_fixed.document;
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
        if (infoOf(id.address.property).owner != Owner::Layer
            && (id.layer == baseLayer || !m_clip->layer(id.layer).muted)) {
            const auto layer = std::ranges::find(m_clip->layers, id.layer, &Layer::id) - m_clip->layers.begin();
            m_bindings.push_back(
                {trackOf(*m_clip, id, channel), nodeIndexOf(id.address), id.layer == baseLayer ? -1 : int(layer)});
        }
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
    Pose pose = m_fixed;
    pose.frame = frame;

    std::vector<double> weights;
    weights.reserve(m_clip->layers.size());
    for (const Layer& layer : m_clip->layers) {
        const Address weight{layer.id, Property::LayerWeight};
        weights.push_back(changes && changes->contains(weight) ? changes->at(weight).x()
                                                               : playedValue(document(), *m_clip, weight, frame).x());
    }
    for (const Binding& binding : m_bindings) {
        const Address& address = binding.track.id.address;
        PropertyValues& values = valuesAt(pose, binding.node);
        Value value = binding.track.at(frame);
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
        node.world = parent.world * node.values.local();
        if (m_riders[index]) {
            m_riders[index]->place(pose, node, changes);
        }
        node.opacity = parent.opacity * node.values.number(Property::Opacity);
        node.visible = parent.visible && node.values.flag(Property::Visible);
        node.hidden = parent.hidden || node.values.flag(Property::Hidden);
    }
    return pose;
}

} // namespace keyarc
