#include "core/edit/rig/RestPose.h"

#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Transforming.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Track.h"

namespace keyarc {
namespace {

std::vector<Address> transformOf(const Document& document, NodeId node)
{
    std::vector<Address> addresses;
    for (const PropertyInfo& info : properties()) {
        if (const Node& own = document.node(node);
            info.transform && (!info.applies || info.applies(own.type, own.values))) {
            std::ranges::copy(document.addressesOf(node, info.id), std::back_inserter(addresses));
        }
    }
    return addresses;
}

} // namespace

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
        changed.try_emplace(address.owner, unfoldedRest(document.node(address.owner)))
            .first->second.set(address.property, address.index, value);
    }
    for (const auto& [id, values] : changed) {
        if (document.node(id).type != NodeType::Joint) {
            document.editNode(id).values = values;
        } else if (values != unfoldedRest(document.node(id))) {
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
