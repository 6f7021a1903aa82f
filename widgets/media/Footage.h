#pragma once

#include "core/base/Progress.h"
#include "core/io/FootageFiles.h"
#include "core/view/References.h"

#include <QDateTime>

namespace keyarc {

/// The index of a reference's frames. None of them has been decoded.
struct Footage {
    QString link;
    FootageTimes times;
    std::vector<FootagePicture> pictures; ///< Empty for a video.

    // Of a video:
    std::vector<qint64> stamps; ///< Each frame's time as the file has it, in ticks.
    double tick = 1;            ///< Seconds.
    std::vector<int> keyFrames; ///< Those at which decoding can begin. The first is 0.
    bool isBt709 = false;       ///< Its colour matrix, which players assume of HD video that names none.
};

/// `link` is a Node::footage. It waits for ffprobe, so run it as a job. Throws Error, naming the link and the cause.
[[nodiscard]] std::shared_ptr<const Footage> openFootage(const QString& link, Progress& progress);
/// Changes when the footage's files do.
[[nodiscard]] std::pair<QDateTime, qint64> versionOfFootage(const QString& link);
[[nodiscard]] const QStringList& videoExtensions();

} // namespace keyarc
