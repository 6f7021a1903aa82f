#include "core/edit/keys/PointKeys.h"

#include "core/edit/keys/KeySelection.h"
#include "core/eval/Track.h"

namespace keyarc {
namespace {

/// The key frames on either side of the context's frame, of a node and of what it deforms. With no earlier key, the
/// clip's start is used.
std::vector<double> neighbouringPoses(const Document& document, const EditContext& context, NodeId node)
{
    std::vector<NodeId> movers{node};
    for (const Shared<Node>& other : document.nodes) {
        if (std::ranges::count(other->lattices, node) > 0) {
            movers.push_back(other->id);
        }
    }
    const Clip& clip = *document.clips[context.clip];
    const std::vector<double> keyed = keyFrames(clip, channelsOf(clip, movers));
    const auto before = std::ranges::lower_bound(keyed, context.frame - frameTolerance);
    const auto after = std::ranges::upper_bound(keyed, context.frame + frameTolerance);
    std::vector<double> frames{before == keyed.begin() ? std::min(clip.start, context.frame) : before[-1]};
    if (after != keyed.end()) {
        frames.push_back(*after);
    }
    return frames;
}

/// Sets the values. A changed number that has no keys is first keyed with its old value on `frames` or, if there are
/// none and auto-key is on, on the neighbouringPoses().
void reshape(Document& document, const EditContext& context, const AddressValues& values, std::vector<double> frames)
{
    const NodeId node = values.begin()->first.owner;
    if (frames.empty() && context.autoKey && document.node(node).type != NodeType::Path) {
        frames = neighbouringPoses(document, context, node);
    }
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

} // namespace

std::vector<Address> pointAddresses(const Document& document, const EditContext& context, NodeId node,
                                    std::span<const int> chosen)
{
    constexpr int mostKeyedWhole = 512;
    const Node& owner = document.node(node);
    const Clip& clip = *document.clips[context.clip];
    const bool path = owner.type == NodeType::Path;
    const bool flat =
        owner.type == NodeType::Outline || (!path && document.scene.choice<Space>(Property::Space) == Space::TwoD);
    const bool shown = owner.values.flag(Property::EditsPoints);
    const bool whole = !path && shown && owner.values.pointCount() <= mostKeyedWhole;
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
                        && (clip.animates(address)
                            || (shown && (whole || owner.type != NodeType::Outline)
                                && fixedValue(document, clip, address).x() != info.defaults[0]))));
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
        return id.layer != context.layer || !infoOf(id.address.property).perPoint
            || document.node(node).type == NodeType::Path;
    });
    reshape(document, context, values, keyFrames(*document.clips[context.clip], shape));
}

void setSquash(Document& document, const EditContext& context, NodeId node, double amount)
{
    reshape(document, context, {{{node, Property::Squash}, scalarValue(amount)}}, {});
}

} // namespace keyarc
