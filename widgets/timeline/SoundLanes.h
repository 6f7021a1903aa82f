#pragma once

#include "widgets/timeline/Guides.h"

namespace keyarc {

/// The timeline's lanes of sounds. Each sound is a block with its waveform, and those that overlap take a lane each.
class SoundLanes {
public:
    SoundLanes(const Guides& guides, const SoundTrack& sound)
        : m_guides(guides)
        , m_sound(sound)
    {
    }

    /// Shares the lanes out, below this pixel. During a drag, each sound keeps the lane that it has.
    void layOut(int top);
    [[nodiscard]] int height() const { return m_count * laneHeight(); }

    void paint(QPainter& painter) const;
    /// The index of the sound under the pixel.
    [[nodiscard]] std::optional<int> soundAt(const Vec2& pixel) const;
    /// These give nothing where there is no sound.
    [[nodiscard]] std::unique_ptr<Drag> dragAt(const Pointer& press) const;
    [[nodiscard]] QString hintAt(const Vec2& pixel) const;
    [[nodiscard]] Qt::CursorShape cursorAt(const Vec2& pixel) const;

private:
    enum class Part { Body, Start, End, FadeIn, FadeOut };

    [[nodiscard]] int laneHeight() const { return m_count > 1 ? 24 : 34; }
    [[nodiscard]] QRect laneOf(int index) const;
    /// A sound that cannot be played has a second, so that it can be seen and removed.
    [[nodiscard]] FrameRange rangeOf(const SoundStrip& strip) const;
    /// The pixels at which the fade in ends, and the fade out begins.
    [[nodiscard]] Vec2 fadesOf(const SoundStrip& strip) const;
    [[nodiscard]] Part partAt(int index, const Vec2& pixel) const;

    const Guides& m_guides;
    const SoundTrack& m_sound;
    int m_top = 0;
    int m_count = 0;
    std::vector<int> m_lanes; ///< By sound.
};

} // namespace keyarc
