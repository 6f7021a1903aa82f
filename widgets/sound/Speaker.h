#pragma once

#include "widgets/media/Mix.h"

#include <QThread>
#include <memory>

namespace keyarc {

/// Plays on a thread of its own, so that a slow picture cannot starve the sound. Silent if there is no device.
class Speaker {
public:
    Speaker();
    ~Speaker();

    /// Replaces whatever is playing. Times are frames.
    void play(const std::shared_ptr<const Mix>& mix, double from, double to);
    void stop();

private:
    class Output;

    QThread m_thread;
    Output* m_output;
};

} // namespace keyarc
