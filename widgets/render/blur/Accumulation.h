#pragma once

#include "core/view/blur/Sampling.h"
#include "widgets/render/Renderer.h"
#include "widgets/render/blur/Accumulator.h"

namespace keyarc {

/// What a finished picture has besides the scene.
struct Finish {
    int antialiasing = 16; ///< Samples in a pixel, a power of two.
    bool transparent = false;
    std::shared_ptr<const std::vector<Ghost>> ghosts; ///< They stay sharp. May be null.
    std::optional<Grid> grid;
    bool forEditor = false;
    std::optional<BufferPart> buffer; ///< With velocity blur, shown in place of the picture.
    ShadingMode shading = ShadingMode::Rendered;
    bool lean = false; ///< See Picture::lean.
};

/// The work on a frame that needs no OpenGL, and can be done on any thread.
struct ShutterSamples {
    /// Measures the motion, unless the blur says how many samples to take. A shot that `focuses` is through the scene's
    /// camera, and has its depth of field.
    ShutterSamples(Shot shot, const Blur& blur, Progress& progress, bool focuses = false);

    Exposure exposure;
    int times = 1;
    int lensPoints = 1; ///< Above 1 for depth of field.
    /// For velocity blur.
    Instant middle;
    ShutterEnds ends;
};

/// Builds up one picture from its samples, in steps that each take about as long as drawing the scene once or twice.
/// The result does not depend on what else the renderer draws between them.
class Accumulation {
public:
    Accumulation(Renderer& renderer, ShutterSamples shutterSamples, Finish finish);

    [[nodiscard]] bool isDone() const { return m_next == m_samples.size(); }
    void step();
    /// Takes all the steps that are left.
    [[nodiscard]] QImage complete();

    [[nodiscard]] int samplesTaken() const { return static_cast<int>(m_next); }
    [[nodiscard]] double progress() const { return double(m_next) / double(m_samples.size()); }
    [[nodiscard]] int times() const { return m_shutter.times; }
    /// The average so far. A sample must have been taken.
    [[nodiscard]] QImage picture() const { return m_only.isNull() ? m_sum.average() : m_only; }

private:
    [[nodiscard]] Picture pictureOf(const Instant& instant) const;
    [[nodiscard]] bool smears() const { return m_shutter.middle.pose != nullptr; }
    void stepSmear(bool whole);

    Renderer& m_renderer;
    ShutterSamples m_shutter;
    Finish m_finish;
    std::vector<Sample> m_samples;
    std::size_t m_next = 0;
    Accumulator m_sum;
    QImage m_only;  ///< Stands for the sum of a single smear.
    int m_load = 0; ///< The renderer's number for the sample in hand, or 0.
    int m_row = 0;  ///< The next of it to smear.
};

} // namespace keyarc
