#include "core/edit/PointKeys.h"

#include "core/edit/KeySelection.h"
#include "core/motion/Track.h"

namespace keyarc {

std::vector<Address> pointAddresses(const Document& document, const EditContext& context, NodeId node,
                                    std::span<const int> chosen)
{
    constexpr int mostKeyedWhole = 512;
    const Node& owner = document.node(node);
    const Clip& clip = *document.clips[context.clip];
    const bool path = owner.type == NodeType::Path;
    const bool flat =
        owner.type == NodeType::Outline || (!path && document.scene.choice<Space>(Property::Space) == Space::TwoD);
    const bool whole = !path && owner.values.pointCount() <= mostKeyedWhole;
    std::vector<Address> all;
    for (const Property list :
         {Property::Points, Property::HandlesIn, Property::HandlesOut, Property::Offsets, Property::PointWeights}) {
        const PropertyInfo& info = infoOf(list);
        std::ranges::copy_if(document.addressesOf(node, list), std::back_inserter(all), [&](const Address& address) {
            const int point = address.index / info.elementWidth();
            const bool used = info.applies ? info.applies(owner.type, owner.values)
                                           : owner.values.numbers(Property::PointKinds)[point] != 0;
            const bool depth = flat && address.index % info.elementWidth() == 2;
            return used
                && ((!depth && (whole || std::ranges::binary_search(chosen, point)))
                    || (!path
                        && (clip.animates(address) || fixedValue(document, clip, address).x() != info.defaults[0])));
        });
    }
    return all;
}

void addVector(AddressValues& values, const Address& element, const Vec3& vector)
{
    for (int axis = 0; axis < 3; ++axis) {
        values[{element.owner, element.property, 3 * element.index + axis}] = scalarValue(vector[axis]);
    }
}

void setPointValues(Document& document, const EditContext& context, const AddressValues& values)
{
    if (values.empty()) {
        return;
    }
    const NodeId node = values.begin()->first.owner;
    std::vector<ChannelId> shape = channelsOf(*document.clips[context.clip], {&node, 1});
    std::erase_if(shape, [&](const ChannelId& id) {
        return id.layer != context.layer || !infoOf(id.address.property).isForEachPoint()
            || document.node(node).type == NodeType::Path;
    });
    const std::vector<double> frames = keyFrames(*document.clips[context.clip], shape);
    for (const auto& [address, value] : values) {
        const Value old = fixedValue(document, *document.clips[context.clip], address);
        if (!document.clips[context.clip]->animates(address) && (value - old).norm() > 1e-10) {
            for (EditContext keyed = context; const double frame : frames) {
                keyed.frame = frame;
                setKey(document, keyed, address, old);
            }
        }
        setValue(document, context, address, value);
    }
}

} // namespace keyarc
