#pragma once

#include <QByteArray>
#include <QString>
#include <memory>

namespace keyarc {

/// The bytes of a sound file.
struct Sound {
    QString name;
    QByteArray bytes;
};

constexpr double loudestVolume = 4;

/// A sound at its place in a clip. All times but `start` are seconds, so that no change of frame rate cuts a word.
struct SoundStrip {
    std::shared_ptr<const Sound> sound; ///< Never null.
    double start = 0;                   ///< The frame on which `from` is heard.
    double from = 0;                    ///< In the file.
    double to = 0;                      ///< In the file, after `from`; or 0 for its end.
    double volume = 1;                  ///< A factor of amplitude.
    double fadeIn = 0;
    double fadeOut = 0;
    bool muted = false;

    bool operator==(const SoundStrip&) const = default;
};

} // namespace keyarc
