#pragma once

#include "widgets/media/Footage.h"

#include <QImage>

namespace keyarc {

/// The longer side of a reference's frames, in pixels. Larger ones are reduced to it.
constexpr int footageSide = 1920;

/// A frame as it is kept in memory. As a JPEG, a thousand frames of 1080p take the room of twenty, and each unpacks
/// in a few milliseconds whatever the order. An empty one could not be decoded.
struct PackedFrame {
    QByteArray jpeg;
    QImage image; ///< In place of the JPEG, for a still or a picture that has transparency.

    [[nodiscard]] qsizetype bytes() const { return jpeg.size() + image.sizeInBytes(); }
    /// Large enough to be fitted into `wanted`, if the frame is. Smaller pictures unpack faster.
    [[nodiscard]] QImage unpacked(QSize wanted) const;
};

struct FrameSink {
    std::function<void(int index, PackedFrame frame)> take;
    /// Asked every few milliseconds. Decoding stops once it returns false.
    std::function<bool()> wantsMore;
};

/// Decodes the frames from `first` to `last`, in order. Each goes to the sink once, empty if it is damaged. Throws
/// Error if there is no ffmpeg.
void decodeFrames(const Footage& footage, int first, int last, const FrameSink& sink);

} // namespace keyarc
