#pragma once

#include "widgets/media/FootageFrames.h"

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

namespace keyarc {

/// One reference's frames. A thread of its own decodes those around the last that was asked for, and drops the
/// farthest to stay within a budget. No function waits for it.
class Reel {
public:
    struct Frame {
        QImage image;      ///< Null until any frame has been decoded.
        int index = -1;    ///< Of that image: the frame asked for, or else the nearest that there is.
        bool lost = false; ///< The frame asked for is damaged, and will not come.
    };

    /// `changed` is called on the reel's thread, when what frame() gives for the last index has changed.
    Reel(QString link, qint64 budget, std::function<void()> changed);
    ~Reel();

    /// Null until it has been opened, and if that failed.
    [[nodiscard]] std::shared_ptr<const Footage> footage() const;
    /// Why it cannot be shown at all; empty otherwise.
    [[nodiscard]] QString failure() const;
    /// footage() must not be null. `size` is the most pixels that it will be shown in.
    [[nodiscard]] Frame frame(int index, QSize size);

    /// Whether frames that the playhead will soon come to are still to be decoded.
    [[nodiscard]] bool isCatchingUp() const;
    /// Of the packed frames.
    [[nodiscard]] qint64 bytes() const;
    void setBudget(qint64 bytes);
    /// Whether its files are not those that it opened.
    [[nodiscard]] bool isOutdated() const;

private:
    /// The most frames that are decoded on each side of the playhead.
    static constexpr int farthest = 900;

    void work();
    /// The direction in which frames are being asked for. A jump counts as forward.
    [[nodiscard]] int heading() const { return m_stride < 0 && m_stride > -5 ? -1 : 1; }
    /// The first and last frames to decode next. This and trim() need the lock held.
    [[nodiscard]] std::optional<std::pair<int, int>> nextRun() const;
    void trim();
    /// `wantedBefore` is the frame for whose sake the run was chosen.
    void decodeRun(int first, int last, int wantedBefore);

    const QString m_link;
    const std::function<void()> m_changed;
    Progress m_progress;

    mutable std::mutex m_mutex; ///< For all down to m_stopping.
    std::condition_variable m_asked;
    std::optional<std::pair<QDateTime, qint64>> m_version;
    std::shared_ptr<const Footage> m_footage;
    QString m_failure;
    std::map<int, PackedFrame> m_frames;
    qint64 m_bytes = 0;
    qint64 m_budget;
    int m_reach = farthest; ///< Less where the budget holds fewer.
    int m_wanted = -1;
    int m_stride = 1; ///< From the frame that was wanted before.
    bool m_stopping = false;

    Frame m_unpacked; ///< The last, which is painted again and again while the playhead rests.
    QSize m_unpackedFor;
    std::thread m_thread;
};

} // namespace keyarc
