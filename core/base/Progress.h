#pragma once

#include <atomic>
#include <exception>

namespace keyarc {

struct Cancelled : std::exception {};

/// Lets a long job report its progress to another thread, which can cancel it.
class Progress {
public:
    /// `fraction` is 0 to 1. Throws Cancelled once cancel() has been called.
    void report(double fraction)
    {
        m_fraction = fraction;
        if (m_cancelled) {
            throw Cancelled();
        }
    }

    void cancel() { m_cancelled = true; }
    [[nodiscard]] double fraction() const { return m_fraction; }

private:
    std::atomic<double> m_fraction = 0;
    std::atomic<bool> m_cancelled = false;
};

} // namespace keyarc
