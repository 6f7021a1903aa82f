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
        m_fraction = (m_step + fraction) / m_steps;
        check();
    }

    /// From now on, what is reported is a fraction of one of several equal steps, counted from 0.
    void startStep(int step, int steps)
    {
        m_step = step;
        m_steps = steps;
    }
    /// Throws as report() does.
    void check() const
    {
        if (m_cancelled) {
            throw Cancelled();
        }
    }
    void cancel() { m_cancelled = true; }
    [[nodiscard]] double fraction() const { return m_fraction; }

private:
    int m_step = 0;
    int m_steps = 1;
    std::atomic<double> m_fraction = 0;
    std::atomic<bool> m_cancelled = false;
};

} // namespace keyarc
