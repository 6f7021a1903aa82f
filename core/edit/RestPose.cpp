#include "core/edit/RestPose.h"

#include "core/edit/Setting.h"
#include "core/edit/Transforming.h"
#include "core/motion/Plan.h"
#include "core/motion/Track.h"

namespace keyarc {
namespace {

Document withRestClip(Document document)
{
    Clip rest;
    for (const Shared<Node>& node : document.nodes) {
        for (const Property link : {Property::IkTarget, Property::AimTarget, Property::PositionSource,
                                    Property::RotationSource, Property::Holder}) {
            if (node->values.flag(link)) {
                rest.fixed[{node->id, link}] = scalarValue(noNode);
            }
        }
    }
    document.clips.emplace_back(std::move(rest));
    return document;
}

/// A sheared joint stays as it is.
PropertyValues unfolded(const Node& node)
{
    PropertyValues values = node.values;
    const Affine local = values.local();
    const Quat turn = properTurn(local.linear());
    if (const Mat3 stretch = turn.conjugate() * local.linear();
        node.type == NodeType::Joint && stretch.isDiagonal(1e-5)) {
        const EulerOrder order = values.angleOrder();
        values.setRest(Affine::Identity());
        values.setNumber(Property::RotationMode, static_cast<int>(order));
        values.setVector(Property::Position, local.translation());
        values.setVector(Property::Rotation, toEuler(turn, order));
        values.setVector(Property::Scale, stretch.diagonal());
    }
    return values;
}

std::vector<Address> transformOf(const Document& document, NodeId node)
{
    std::vector<Address> addresses;
    for (const PropertyInfo& info : properties()) {
        if (const Node& own = document.node(node);
            info.isTransform() && (!info.applies || info.applies(own.type, own.values))) {
            std::ranges::copy(document.addressesOf(node, info.id), std::back_inserter(addresses));
        }
    }
    return addresses;
}

} // namespace

Pose restPose(const Document& document)
{
    return Plan(withRestClip(document), static_cast<int>(document.clips.size())).evaluate(0);
}

Affine restWorld(const Document& document, NodeId node)
{
    Affine world = Affine::Identity();
    for (const Node* at = document.find(node); at != nullptr; at = document.find(at->parent)) {
        world = at->values.local() * world;
    }
    return world;
}

QString uprightNote(const Document& document, const Address& address)
{
    if (address.property != Property::Position) {
        return {};
    }
    const Node& node = document.node(address.owner);
    const double rise =
        (restWorld(document, node.parent) * node.values.rest()).linear().col(address.index).normalized().y();
    if (std::abs(rise) < 0.999 || (address.index == 1 && rise > 0)) {
        return {};
    }
    return rise > 0 ? "up" : "down";
}

Document restView(Document document)
{
    for (Shared<Node>& node : document.nodes) {
        if (node->type == NodeType::Joint) {
            node.edit().values = unfolded(*node);
        }
    }
    return withRestClip(std::move(document));
}

void setRestLocal(Document& document, NodeId node, const Affine& local)
{
    if (const Affine old = document.node(node).values.local();
        isInvertible(old.linear()) && isInvertible(local.linear())) {
        transformRest(document, node, local * old.inverse());
    }
}

void applyRestChanges(Document& document, const AddressValues& changes)
{
    std::map<NodeId, PropertyValues> changed;
    for (const auto& [address, value] : changes) {
        changed.try_emplace(address.owner, unfolded(document.node(address.owner)))
            .first->second.set(address.property, address.index, value);
    }
    for (const auto& [id, values] : changed) {
        if (document.node(id).type != NodeType::Joint) {
            document.editNode(id).values = values;
        } else if (values != unfolded(document.node(id))) {
            setRestLocal(document, id, values.local());
        }
    }
}

void goToRest(Document& document, const EditContext& context, std::span<const NodeId> nodes)
{
    for (const NodeId node : nodes) {
        for (const Address& address : transformOf(document, node)) {
            setValue(document, context, address, document.stored(address));
        }
    }
}

void takeAsRest(Document& document, const EditContext& context, std::span<const NodeId> joints)
{
    for (const NodeId joint : joints) {
        requireEditable(document, context.clip, joint);
        for (const Address& address : transformOf(document, joint)) {
            storeFromNowOn(document, context.clip, address,
                           shownValue(document, *document.clips[context.clip], address, context.frame));
        }
    }
}

} // namespace keyarc
