#pragma once

#include "core/base/Shared.h"
#include "core/curve/Curve.h"
#include "core/curve/Noise.h"
#include "core/scene/Property.h"

#include <climits>
#include <functional>
#include <map>
#include <ranges>
#include <utility>

namespace keyarc {

constexpr int baseLayer = 0;

struct ChannelId {
    Address address;
    int layer = baseLayer;

    auto operator<=>(const ChannelId&) const = default;
};

struct Channel {
    Curve curve;       ///< Never without keys.
    double offset = 0; ///< Frames by which it plays late.
    std::optional<Noise> noise;
    /// A muted channel holds its value at this frame or, on a layer, adds nothing.
    std::optional<double> mutedAt;
    bool locked = false;
    std::optional<Curve> frozen; ///< A copy to compare with, which never plays.

    bool operator==(const Channel&) const = default;
};

/// Makes each value of a scalar channel `factor` · value + `shift`, with its handles and its noise in proportion.
void scaleValues(Channel& channel, double factor, double shift = 0);

/// A clip's channels, in ascending ids. They are stored in pages of 32 owner ids, which copies of the map share until
/// one is edited. An edit then copies only its own page, and an Evaluator recompiles only that page.
class ChannelMap {
public:
    using Page = std::map<ChannelId, Channel>;
    using Pages = std::map<int, Shared<Page>>; ///< None is empty.
    using Entry = Page::value_type;

    /// A read-only iterator. Any edit of the map invalidates it.
    class Iterator {
    public:
        using value_type = Entry;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        /// `entry` may be the end of its page.
        Iterator(const Pages& pages, Pages::const_iterator page, Page::const_iterator entry);

        const Entry& operator*() const { return *m_entry; }
        const Entry* operator->() const { return &*m_entry; }
        Iterator& operator++()
        {
            ++m_entry;
            turnPage();
            return *this;
        }
        Iterator operator++(int) { return std::exchange(*this, ++Iterator(*this)); }
        bool operator==(const Iterator& other) const { return m_entry == other.m_entry; }

    private:
        void turnPage()
        {
            if (m_entry == m_page->second->end()) {
                m_entry = ++m_page == m_pages->end() ? Page::const_iterator() : m_page->second->begin();
            }
        }

        const Pages* m_pages = nullptr;
        Pages::const_iterator m_page;
        Page::const_iterator m_entry;
    };

    ChannelMap() = default;
    ChannelMap(std::initializer_list<Entry> entries);

    [[nodiscard]] Iterator begin() const;
    [[nodiscard]] static Iterator end() { return {}; }
    /// The first channel whose id is `id` or later.
    [[nodiscard]] Iterator from(const ChannelId& id) const;
    /// From `first` up to, but without, `last`.
    [[nodiscard]] auto between(const ChannelId& first, const ChannelId& last) const
    {
        return std::ranges::subrange(from(first), from(last));
    }
    /// The channels of one address, on every layer.
    [[nodiscard]] auto of(const Address& address) const { return between({address}, {address, INT_MAX}); }
    /// The channels of a node, or of the scene for noNode.
    [[nodiscard]] auto ofNode(NodeId node) const { return between({{node}}, {{node, Property::LayerWeight}}); }
    [[nodiscard]] auto ofMaterial(int material) const { return between({{material}}, {{material + 1}}); }

    [[nodiscard]] bool empty() const { return m_pages.empty(); }
    [[nodiscard]] std::size_t size() const;
    /// Null if there is none.
    [[nodiscard]] const Channel* find(const ChannelId& id) const;
    [[nodiscard]] bool contains(const ChannelId& id) const { return find(id) != nullptr; }
    [[nodiscard]] const Channel& at(const ChannelId& id) const { return m_pages.at(pageOf(id))->at(id); }
    [[nodiscard]] const Pages& pages() const { return m_pages; }

    /// These references are valid until the map is next copied.
    Channel& at(const ChannelId& id) { return m_pages.at(pageOf(id)).edit().at(id); }
    Channel& operator[](const ChannelId& id) { return pageFor(id)[id]; }
    /// False, and nothing changes, if the id is taken. NOLINTNEXTLINE(performance-unnecessary-value-param)
    bool add(const ChannelId& id, Channel channel) { return pageFor(id).try_emplace(id, std::move(channel)).second; }
    void erase(const ChannelId& id);
    void eraseIf(const std::function<bool(const ChannelId&)>& goes);
    void editEach(const std::function<void(const ChannelId&, Channel&)>& edit);

    bool operator==(const ChannelMap&) const = default;

private:
    [[nodiscard]] static int pageOf(const ChannelId& id) { return id.address.owner / 32; }
    Page& pageFor(const ChannelId& id) { return m_pages.try_emplace(pageOf(id)).first->second.edit(); }

    Pages m_pages;
};

} // namespace keyarc
