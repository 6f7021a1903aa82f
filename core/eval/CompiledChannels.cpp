#include "core/eval/CompiledChannels.h"

#include "core/eval/Looping.h"

namespace keyarc {
namespace {

template <class SomePose>
auto& valuesAt(SomePose& pose, int node)
{
    if (node >= 0) {
        return pose.nodes[node].values;
    }
    return node == -1 ? pose.scene : pose.materials[-2 - node];
}

} // namespace

CompiledChannels::CompiledChannels(const Document& document, const Clip& clip, const ChannelMap::Page& page,
                                   bool withGrids)
{
    struct Gathered {
        std::vector<Curve> curves;
        std::vector<Target> targets;
    };
    std::vector<Gathered> gathered;
    const auto gather = [&](Curve curve, const Target& target) {
        constexpr int searched = 16; // Keeps the search linear where every curve has frames of its own.
        auto recent = gathered | std::views::reverse | std::views::take(searched);
        const auto found = std::ranges::find_if(recent, [&](const Gathered& other) {
            return other.curves.size() < Bundle::mostCurves && Bundle::canJoin(other.curves.front(), curve);
        });
        Gathered& home = found == recent.end() ? gathered.emplace_back() : *found;
        home.curves.push_back(std::move(curve));
        home.targets.push_back(target);
    };
    // Channels ascend by layer within an address, which is the order in which they add up.
    std::optional<Address> below;
    for (const auto& [id, channel] : page) {
        if (infoOf(id.address.property).owner == Owner::Layer
            || (!withGrids && id.address.property == Property::Offsets)
            || (id.layer != baseLayer && clip.layer(id.layer).muted)) {
            continue;
        }
        const Target target = targetOf(document, id.address);
        if (id.layer == baseLayer && !channel.noise && !channel.mutedAt) {
            gather(playedCurve(clip, id, channel), target);
        } else {
            const auto layer = std::ranges::find(clip.layers, id.layer, &Layer::id) - clip.layers.begin();
            m_singles.push_back(
                {trackOf(clip, id, channel), target, id.layer == baseLayer ? -1 : int(layer), below != id.address});
        }
        below = id.address;
    }
    m_groups.reserve(gathered.size());
    for (auto& [curves, targets] : gathered) {
        const bool rotations = curves.front().kind() == CurveKind::Rotation;
        m_groups.push_back({Bundle(std::move(curves)), rotations, std::move(targets)});
    }
}

bool CompiledChannels::carriesOver(const Document& a, const Clip& clipA, const Document& b, const Clip& clipB)
{
    const auto haveOneId = [](const auto& first, const auto& second) {
        return first.isSharedWith(second) || first->id == second->id;
    };
    return clipA.layers == clipB.layers && clipA.cycle == clipB.cycle
        && (!clipA.cycle || (clipA.start == clipB.start && clipA.end == clipB.end))
        && std::ranges::equal(a.nodes, b.nodes, haveOneId) && std::ranges::equal(a.materials, b.materials, haveOneId);
}

CompiledChannels::Target CompiledChannels::targetOf(const Document& document, const Address& address)
{
    const PropertyInfo& info = infoOf(address.property);
    const PropertyValues::Slot& slot = PropertyValues::slotOf(info.id);
    return {info.owner == Owner::Node ? document.indexOf(address.owner) : -2 - document.indexOfMaterial(address.owner),
            info.id,
            address.index,
            slot.isCommon() && !info.isDiscrete() && !info.whole ? slot.offset + address.index : -1,
            info.constrain(-HUGE_VAL),
            info.constrain(HUGE_VAL)};
}

void CompiledChannels::apply(Pose& pose, const Pose& fixed, std::span<const double> weights) const
{
    Bundle::Numbers numbers;
    for (const auto& [bundle, rotations, targets] : m_groups) {
        bundle.evaluate(pose.frame, pose.exposed, numbers);
        const double* next = numbers.data();
        for (const Target& target : targets) {
            PropertyValues& values = valuesAt(pose, target.node);
            if (rotations) {
                if (target.slot >= 0) {
                    Value::Map(values.common() + target.slot) = Value::Map(next);
                } else {
                    values.set(target.property, 0, Value::Map(next));
                }
                next += 4;
            } else if (target.slot >= 0) {
                values.common()[target.slot] = std::min(std::max(*next++, target.lowest), target.highest);
            } else {
                values.set(target.property, target.index, scalarValue(*next++));
            }
        }
    }
    for (const auto& [track, target, layer, lowest] : m_singles) {
        Value value = track.at(pose.frame, pose.exposed);
        if (layer >= 0) {
            const Value below = valuesAt(lowest ? fixed : pose, target.node).get(target.property, target.index);
            value = addLayer(track.curve.kind(), below, value, weights[layer]);
        }
        valuesAt(pose, target.node).set(target.property, target.index, value);
    }
}

} // namespace keyarc
