#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace keyarc {

/// Remembers what was worked out from shared, unchanging objects, for as long as each lives. Any thread may ask.
template <class Source, class Result>
class Memo {
public:
    /// The result must not hold the source, or it would never be forgotten.
    template <class Make>
    [[nodiscard]] std::shared_ptr<const Result> of(const std::shared_ptr<const Source>& source, const Make& make)
    {
        const std::scoped_lock lock(m_mutex);
        if (const auto known = m_results.find(source); known != m_results.end()) {
            return known->second;
        }
        // Sweeping less often as it grows keeps the cost of many sources linear.
        if (++m_missed > m_results.size() / 16) {
            std::erase_if(m_results, [](const auto& entry) { return entry.first.expired(); });
            m_missed = 0;
        }
        std::shared_ptr<const Result> made = make();
        return m_results[source] = std::move(made);
    }

private:
    std::mutex m_mutex;
    std::size_t m_missed = 0;
    std::map<std::weak_ptr<const Source>, std::shared_ptr<const Result>, std::owner_less<>> m_results;
};

} // namespace keyarc
