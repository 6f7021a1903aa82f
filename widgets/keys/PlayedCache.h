#pragma once

#include "core/eval/Looping.h"

namespace keyarc {

/// Caches a value derived from each channel's playedCurve(), until an edit changes that curve.
template <class T>
class PlayedCache {
public:
    /// `make` takes the played curve and the previous result, which may be null. A change of `variant` also forces the
    /// result to be made again.
    template <class Make>
    const std::shared_ptr<const T>& get(const Clip& clip, const ChannelId& id, double variant, const Make& make)
    {
        const Channel& channel = clip.channels.at(id);
        const Vec2 range = clip.cycle ? Vec2(clip.start, clip.end) : Vec2(0, 0);
        const std::array setting{channel.offset, range.x(), range.y(), clip.rootMotionOf(id.address), variant};
        Entry& entry = m_entries[id];
        const auto warp = clip.shownWarpOf(id.address);
        if (!entry.result || entry.warp != warp || entry.setting != setting
            || !entry.stored.keys.isSharedWith(channel.curve.keys) || entry.stored != channel.curve) {
            entry = {channel.curve, warp, setting,
                     std::make_shared<const T>(make(playedCurve(clip, id, channel), entry.result.get()))};
        }
        return entry.result;
    }

    /// Forgets the channels for which `isWanted` is false.
    template <class IsWanted>
    void keep(const IsWanted& isWanted)
    {
        std::erase_if(m_entries, [&](const auto& entry) { return !isWanted(entry.first); });
    }
    void clear() { m_entries.clear(); }

private:
    struct Entry {
        Curve stored;
        std::shared_ptr<const Warp> warp;
        std::array<double, 5> setting{};
        std::shared_ptr<const T> result;
    };

    std::map<ChannelId, Entry> m_entries;
};

} // namespace keyarc
