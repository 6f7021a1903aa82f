#include "core/scene/ChannelMap.h"

#include <algorithm>

namespace keyarc {

void scaleValues(Channel& channel, double factor, double shift)
{
    const auto scale = [&](Curve& curve) {
        std::vector<Key> keys = curve.keys.all();
        for (Key& key : keys) {
            key.value = factor * key.value + scalarValue(shift);
            key.shape.in.value *= factor;
            key.shape.out.value *= factor;
            key.shape.easing.swing *= factor;
        }
        curve.keys = KeyList(curve.kind(), keys);
    };
    if (factor == 1 && shift == 0) {
        return;
    }
    scale(channel.curve);
    if (channel.frozen) {
        scale(*channel.frozen);
    }
    if (channel.noise) {
        channel.noise->amount *= factor;
    }
}

ChannelMap::Iterator::Iterator(const Pages& pages, Pages::const_iterator page, Page::const_iterator entry)
    : m_pages(&pages)
    , m_page(page)
    , m_entry(entry)
{
    turnPage();
}

ChannelMap::ChannelMap(std::initializer_list<Entry> entries)
{
    for (const auto& [id, channel] : entries) {
        add(id, channel);
    }
}

ChannelMap::Iterator ChannelMap::begin() const
{
    return empty() ? end() : Iterator(m_pages, m_pages.begin(), m_pages.begin()->second->begin());
}

ChannelMap::Iterator ChannelMap::from(const ChannelId& id) const
{
    const auto page = m_pages.lower_bound(pageOf(id));
    return page == m_pages.end() ? end() : Iterator(m_pages, page, page->second->lower_bound(id));
}

std::size_t ChannelMap::size() const
{
    std::size_t count = 0;
    for (const Shared<Page>& page : m_pages | std::views::values) {
        count += page->size();
    }
    return count;
}

const Channel* ChannelMap::find(const ChannelId& id) const
{
    const Iterator found = from(id);
    return found != end() && found->first == id ? &found->second : nullptr;
}

void ChannelMap::erase(const ChannelId& id)
{
    if (const int number = pageOf(id); contains(id)) {
        Page& page = m_pages.at(number).edit();
        if (page.erase(id); page.empty()) {
            m_pages.erase(number);
        }
    }
}

void ChannelMap::eraseIf(const std::function<bool(const ChannelId&)>& goes)
{
    std::vector<ChannelId> going;
    std::ranges::copy_if(*this | std::views::keys, std::back_inserter(going), goes);
    std::ranges::for_each(going, [this](const ChannelId& id) { erase(id); });
}

void ChannelMap::editEach(const std::function<void(const ChannelId&, Channel&)>& edit)
{
    for (Shared<Page>& page : m_pages | std::views::values) {
        for (auto& [id, channel] : page.edit()) {
            edit(id, channel);
        }
    }
}

} // namespace keyarc
