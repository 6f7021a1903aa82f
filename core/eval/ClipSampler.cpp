#include "core/eval/ClipSampler.h"

#include <QVarLengthArray>

namespace keyarc {

ClipSampler::ClipSampler(const Document& document, const Clip& clip, bool withGrids, const ClipSampler* earlier)
    : m_document(&document)
    , m_clip(&clip)
{
    std::map<const ChannelMap::Page*, std::shared_ptr<const CompiledChannels>> known;
    if (earlier && CompiledChannels::carriesOver(document, clip, *earlier->m_document, *earlier->m_clip)) {
        auto compiled = earlier->m_pages.begin();
        for (const auto& page : earlier->m_clip->channels.pages() | std::views::values) {
            known[&*page] = *compiled++;
        }
    }
    for (const auto& page : clip.channels.pages() | std::views::values) {
        const auto found = known.find(&*page);
        m_compiledPages += found == known.end() ? 1 : 0;
        m_pages.push_back(found == known.end() ? std::make_shared<CompiledChannels>(document, clip, *page, withGrids)
                                               : found->second);
    }
    for (const Layer& layer : clip.layers) {
        m_weights.emplace_back(document, clip, Address{layer.id, Property::LayerWeight});
    }
    for (std::size_t index = 0; const Address& address : clip.stripAddresses()) {
        if (document.hasOwnerOf(address) && address.index < document.valuesOf(address).channelCount(address.property)) {
            m_stripTargets[clip.isWarped(address) ? 1 : 0].push_back(
                {CompiledChannels::targetOf(document, address), index, address.property == Property::Orientation});
        }
        ++index;
    }
}

void ClipSampler::sample(Pose& pose, const Pose& fixed, const AddressValues* changes) const
{
    for (const int warped : {0, 1}) {
        if (!m_stripTargets[warped].empty()) {
            const auto [time, exposed] = warped == 1 ? pose.warpedTime : KeyTime{pose.frame, pose.exposed};
            const auto values = m_clip->strips.motion->sample(time, exposed);
            for (const auto& [target, index, rotation] : m_stripTargets[warped]) {
                target.write(pose, (*values)[index].data(), rotation);
            }
        }
    }
    // A layer's weight is read at the same time as its keys, whether or not they are warped.
    QVarLengthArray<double, 32> weights;
    for (std::size_t index = 0; index < m_weights.size(); ++index) {
        const Address weight{m_clip->layers[index].id, Property::LayerWeight};
        const auto at = [&](const KeyTime& key) {
            return changes && changes->contains(weight) ? changes->at(weight).x()
                                                        : m_weights[index].at(key.time, key.exposed).x();
        };
        weights.push_back(at({pose.frame, pose.exposed}));
        weights.push_back(pose.warpedTime.time == pose.frame ? weights.back() : at(pose.warpedTime));
    }
    for (const auto& compiled : m_pages) {
        compiled->apply(pose, fixed, weights);
    }
}

} // namespace keyarc
