#include "widgets/media/Reel.h"

#include <QDeadlineTimer>

namespace keyarc {

Reel::Reel(QString link, qint64 budget, std::function<void()> changed)
    : m_link(std::move(link))
    , m_changed(std::move(changed))
    , m_budget(budget)
    , m_thread([this] { work(); })
{
}

Reel::~Reel()
{
    m_progress.cancel();
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_asked.notify_one();
    m_thread.join();
}

std::shared_ptr<const Footage> Reel::footage() const
{
    const std::scoped_lock lock(m_mutex);
    return m_footage;
}

QString Reel::failure() const
{
    const std::scoped_lock lock(m_mutex);
    return m_failure;
}

bool Reel::isCatchingUp() const
{
    constexpr int soon = 300; // As long as a run can be.
    const std::scoped_lock lock(m_mutex);
    if (!m_footage || m_wanted < 0 || !m_failure.isEmpty()) {
        return false;
    }
    const int coming = m_wanted + heading() * std::min(soon, m_reach / 2);
    return !m_frames.contains(m_wanted) || !m_frames.contains(std::clamp(coming, 0, m_footage->times.count() - 1));
}

qint64 Reel::bytes() const
{
    const std::scoped_lock lock(m_mutex);
    return m_bytes;
}

void Reel::setBudget(qint64 bytes)
{
    const std::scoped_lock lock(m_mutex);
    m_budget = bytes;
    trim();
}

bool Reel::isOutdated() const
{
    const auto now = versionOfFootage(m_link);
    const std::scoped_lock lock(m_mutex);
    return m_version && *m_version != now;
}

Reel::Frame Reel::frame(int index, QSize size)
{
    std::unique_lock lock(m_mutex);
    if (index != m_wanted) {
        m_stride = index - std::exchange(m_wanted, index);
        m_asked.notify_one();
    }
    const auto own = m_frames.find(index);
    const bool lost = own != m_frames.end() && own->second.bytes() == 0;
    auto nearest = m_frames.lower_bound(index);
    if (nearest != m_frames.begin()
        && (nearest == m_frames.end() || nearest->first - index > index - std::prev(nearest)->first)) {
        --nearest;
    }
    const bool sharpEnough = size.boundedTo(m_unpackedFor) == size;
    if (nearest != m_frames.end() && nearest->second.bytes() > 0
        && (nearest->first != m_unpacked.index || !sharpEnough)) {
        const auto [found, packed] = *nearest;
        lock.unlock();
        m_unpacked = {packed.unpacked(size), found};
        m_unpackedFor = size;
    }
    return {m_unpacked.image, m_unpacked.index, lost};
}

void Reel::trim()
{
    while (m_bytes > m_budget && m_frames.size() > 1) {
        const auto last = std::prev(m_frames.end());
        const auto gone = m_wanted - m_frames.begin()->first > last->first - m_wanted ? m_frames.begin() : last;
        // What was dropped must not be decoded again at once.
        m_reach = std::clamp(std::abs(gone->first - m_wanted) - 1, 0, m_reach);
        m_bytes -= gone->second.bytes();
        m_frames.erase(gone);
    }
    m_reach = m_bytes < m_budget / 2 && m_reach > 0 ? farthest : m_reach;
}

std::optional<std::pair<int, int>> Reel::nextRun() const
{
    if (m_wanted < 0) {
        return {};
    }
    const int lowest = std::max(m_wanted - m_reach, 0);
    const int highest = std::min(m_wanted + m_reach, m_footage->times.count() - 1);
    const auto isOpen = [&](int index) { return index >= lowest && index <= highest && !m_frames.contains(index); };

    // The nearest gap, where one in the direction of travel counts as four times as near. Gaps in the outer half of
    // the reach wait, so that each run is a long one.
    for (int distance = 0; distance <= m_reach * 2; ++distance) {
        for (const int side : {heading(), -heading()}) {
            const int away = side == heading() ? distance : distance / 4;
            const int gap = m_wanted + side * away;
            if (away > m_reach / 2 || !isOpen(gap) || (side != heading() && away == 0)) {
                continue;
            }
            // Each run of a video starts at a key frame, so long runs cost less, and short ones answer sooner.
            int length = m_footage->pictures.empty() ? std::clamp(2 * away, 64, 300) : 1;
            // Going back, it takes in the frames since a near key frame, which must be decoded anyway.
            const int sinceKey =
                side < 0 && length > 1 ? gap - std::ranges::upper_bound(m_footage->keyFrames, gap)[-1] : 0;
            length = std::max(length, sinceKey < 3 * length ? sinceKey + 1 : 0);
            int end = gap;
            while (std::abs(end - gap) + 1 < length && isOpen(end + side)) {
                end += side;
            }
            return std::pair(std::min(gap, end), std::max(gap, end));
        }
    }
    return {};
}

void Reel::decodeRun(int first, int last, int wantedBefore)
{
    int next = first;
    const auto take = [&](int index, PackedFrame frame) {
        std::unique_lock lock(m_mutex);
        const bool awaited = !m_frames.contains(m_wanted);
        m_bytes += frame.bytes() - m_frames[index].bytes();
        m_frames[index] = std::move(frame);
        trim();
        next = index + 1;
        lock.unlock();
        awaited ? m_changed() : void();
    };
    // A run gives way to a frame that is awaited, unless it will soon come to that, or was meant to.
    const auto wantsMore = [&, patience = QDeadlineTimer(100)] {
        constexpr int soon = 90;
        const std::scoped_lock lock(m_mutex);
        return !m_stopping
            && (m_frames.contains(m_wanted) || !patience.hasExpired()
                || (m_wanted >= next && m_wanted <= std::min(last, std::max(next + soon, wantedBefore))));
    };
    decodeFrames(*m_footage, first, last, {take, wantsMore});
}

void Reel::work()
try {
    const auto version = versionOfFootage(m_link);
    std::unique_lock lock(m_mutex);
    m_version = version;
    lock.unlock();
    auto footage = openFootage(m_link, m_progress);
    lock.lock();
    m_footage = std::move(footage);
    lock.unlock();
    m_changed();
    for (lock.lock(); !m_stopping;) {
        if (const auto run = nextRun()) {
            const int wanted = m_wanted;
            lock.unlock();
            decodeRun(run->first, run->second, wanted);
            lock.lock();
        } else {
            m_asked.wait(lock);
        }
    }
} catch (const Cancelled&) {
    return;
} catch (const std::exception& error) {
    {
        const std::scoped_lock lock(m_mutex);
        m_failure = QString::fromUtf8(error.what());
    }
    m_changed();
}

} // namespace keyarc
