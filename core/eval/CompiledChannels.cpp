#include "core/eval/CompiledChannels.h"

#include "core/eval/Looping.h"

namespace keyarc {

CompiledChannels::CompiledChannels(const Document& document, const Clip& clip, const ChannelMap::Page& page,
                                   bool withGrids)
{
    struct Gathered {
        std::vector<Curve> curves;
        std::vector<Target> targets;
        bool warped = false;
    };
    std::vector<Gathered> gathered;
    const auto gather = [&](Curve curve, const Target& target, bool warped) {
        constexpr int searched = 16; // Keeps the search linear where every curve has frames of its own.
        auto recent = gathered | std::views::reverse | std::views::take(searched);
        const auto found = std::ranges::find_if(recent, [&](const Gathered& other) {
            return other.curves.size() < Bundle::mostCurves && other.warped == warped
                && Bundle::canJoin(other.curves.front(), curve);
        });
        Gathered& home = found == recent.end() ? gathered.emplace_back() : *found;
        home.curves.push_back(std::move(curve));
        home.targets.push_back(target);
        home.warped = warped;
    };
    // Channels ascend by layer within an address, which is the order in which they add up.
    std::optional<Address> below;
    for (const auto& [id, channel] : page) {
        if (infoOf(id.address.property).owner == Owner::Layer
            || (!withGrids && id.address.property == Property::Offsets)
            || (id.layer == baseLayer ? clip.stripsPlay(id.address) : !clip.plays(id.layer) || channel.mutedAt)) {
            continue;
        }
        const Target target = targetOf(document, id.address);
        const bool warped = clip.isWarped(id.address);
        if (id.layer != baseLayer) {
            const Layer& layer = clip.layer(id.layer);
            m_singles.push_back({trackOf(clip, id, channel), target, int(&layer - clip.layers.data()),
                                 below != id.address && !clip.stripsPlay(id.address), warped, layer.overrides,
                                 maskWeight(layer.mask, id.address.owner)});
        } else if (channel.noise || channel.mutedAt) {
            m_singles.push_back({trackOf(clip, id, channel), target, -1, true, warped, true, 1});
        } else {
            gather(playedCurve(clip, id, channel), target, warped);
        }
        below = id.address;
    }
    m_groups.reserve(gathered.size());
    for (auto& [curves, targets, warped] : gathered) {
        const bool rotations = curves.front().kind() == CurveKind::Rotation;
        m_groups.push_back({Bundle(std::move(curves)), rotations, warped, std::move(targets)});
    }
}

bool CompiledChannels::carriesOver(const Document& a, const Clip& clipA, const Document& b, const Clip& clipB)
{
    const auto haveOneId = [](const auto& first, const auto& second) {
        return first.isSharedWith(second) || first->id == second->id;
    };
    return clipA.layers == clipB.layers && clipA.cycle == clipB.cycle && clipA.warped == clipB.warped
        && clipA.animates(timeWarpAddress) == clipB.animates(timeWarpAddress)
        && std::ranges::equal(clipA.stripAddresses(), clipB.stripAddresses())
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
    const auto timeOf = [&](bool warped) { return warped ? pose.warpedTime : KeyTime{pose.frame, pose.exposed}; };
    Bundle::Numbers numbers;
    for (const auto& [bundle, rotations, warped, targets] : m_groups) {
        bundle.evaluate(timeOf(warped).time, timeOf(warped).exposed, numbers);
        const double* next = numbers.data();
        for (const Target& target : targets) {
            target.write(pose, next, rotations);
            next += rotations ? 4 : 1;
        }
    }
    for (const auto& [track, target, layer, lowest, warped, overrides, masked] : m_singles) {
        Value value = track.at(timeOf(warped).time, timeOf(warped).exposed);
        if (layer >= 0) {
            const Value below =
                target.valuesIn(lowest ? fixed : std::as_const(pose)).get(target.property, target.index);
            value =
                applyLayer(track.curve.kind(), overrides, below, value, masked * weights[2 * layer + (warped ? 1 : 0)]);
        }
        target.valuesIn(pose).set(target.property, target.index, value);
    }
}

} // namespace keyarc
