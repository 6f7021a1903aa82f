#pragma once

#include "core/view/blur/Sampling.h"
#include "widgets/render/Renderer.h"
#include "widgets/render/blur/Accumulator.h"

namespace keyarc {

/// The settings of a finished picture, other than the scene and its blur.
struct Finish {
    int antialiasing = 16; ///< Samples in a pixel, a power of two.
    bool transparent = false;
    std::shared_ptr<const std::vector<Ghost>> ghosts; ///< Ghosts are never blurred. May be null.
    std::optional<Grid> grid;
    bool forEditor = false;
    std::optional<BufferPart> buffer; ///< With velocity blur, shown in place of the picture.
    ShadingMode shading = ShadingMode::Rendered;
    bool lean = false;   ///< See Picture::lean.
    bool coarse = false; ///< See Picture::coarse.
};

/// The preparation of a frame's shutter samples. It needs no OpenGL, so it can run on any thread.
struct ShutterSamples {
    /// Measures the motion to choose the number of samples, unless `blur` sets it. `focuses` means that the shot is
    /// through the scene's camera, and has that camera's depth of field.
    ShutterSamples(Shot shot, const Blur& blur, Progress& progress, bool focuses = false);

    Exposure exposure;
    int times = 1;
    int lensPoints = 1; ///< Above 1 for depth of field.
    /// For velocity blur.
    Instant middle;
    ShutterEnds ends;
};

/// Builds up one picture by averaging its shutter samples on the CPU, in
/// steps. The viewport takes these steps between events, and a render takes the same ones. The result
/// does not depend on what else the renderer draws between them. The steps stay on the window's thread, since a second
/// Qt3D engine would share the rasteriser with the first.
class Accumulation {
public:
    Accumulation(Renderer& renderer, ShutterSamples shutterSamples, Finish finish);

    [[nodiscard]] bool isDone() const { return m_next == m_samples.size(); }
    /// Draws at most one sample, and less if that would take over `milliseconds`.
    void step(double milliseconds = HUGE_VAL);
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
    void stepSmear(double milliseconds, bool whole);

    Renderer& m_renderer;
    ShutterSamples m_shutter;
    Finish m_finish;
    bool m_smoothed; ///< Each sample is antialiased already; see isSmoothedAsPainted().
    std::vector<Sample> m_samples;
    std::size_t m_next = 0;
    Accumulator m_sum;
    QImage m_only;     ///< Replaces m_sum when velocity blur takes only one sample.
    Instant m_instant; ///< What m_steps draws.
    Renderer::Steps m_steps;
    int m_load = 0; ///< Renderer::loaded() for the current sample, or 0.
    int m_row = 0;  ///< The next row of the current sample to blur.
};

} // namespace keyarc
