#include "widgets/render/blur/Accumulation.h"

#include "core/view/blur/Focus.h"
#include "widgets/render/flat/FlatPicture.h"

namespace keyarc {
namespace {

QSize sizeOf(const ShutterSamples& shutterSamples)
{
    return Picture{.camera = shutterSamples.exposure.sharp().camera}.size();
}

Picture sharpPictureOf(const ShutterSamples& shutterSamples, const Finish& finish)
{
    const Instant& sharp = shutterSamples.exposure.sharp();
    return {.pose = sharp.pose.get(),
            .camera = sharp.camera,
            .grid = finish.grid,
            .forEditor = finish.forEditor,
            .surfaces = sharp.surfaces,
            .shading = finish.shading};
}

} // namespace

ShutterSamples::ShutterSamples(Shot shot, const Blur& blur, Progress& progress, bool focuses)
    : exposure(std::move(shot), blur)
    , lensPoints(focuses ? lensSamplesFor(exposure.sharp()) : 1)
{
    if (blur.method == BlurMethod::Velocity) {
        constexpr int rounds = 16; // Of eight taps each.
        times = blur.samples > 0 ? std::min(blur.samples, rounds) : rounds;
        middle = exposure.at(0.5);
        ends = {exposure.matching(middle, 0), exposure.matching(middle, 1)};
    } else if (exposure.isOpen()) {
        times = blur.samples > 0 ? blur.samples : samplesFor(longestStreak(exposure, progress));
    }
}

Accumulation::Accumulation(Renderer& renderer, ShutterSamples shutterSamples, Finish finish)
    : m_renderer(renderer)
    , m_shutter(std::move(shutterSamples))
    , m_finish(std::move(finish))
    , m_smoothed(!smears() && m_finish.antialiasing > 1 && isSmoothedAsPainted(sharpPictureOf(m_shutter, m_finish)))
    , m_samples(smears() && m_finish.buffer
                    ? samplesOf(1, 1)
                    : samplesOf(m_shutter.times, m_smoothed ? 1 : m_finish.antialiasing, m_shutter.lensPoints))
    , m_sum(smears() && m_samples.size() == 1 ? QSize(0, 0) : sizeOf(m_shutter), m_finish.transparent)
{
}

Picture Accumulation::pictureOf(const Instant& instant) const
{
    return {instant.pose.get(),
            instant.camera,
            m_finish.ghosts ? std::span(*m_finish.ghosts) : std::span<const Ghost>(),
            m_finish.grid,
            m_finish.forEditor,
            m_finish.transparent,
            instant.surfaces,
            m_samples[m_next].jitter,
            m_finish.shading,
            m_finish.lean,
            apertureOf(*instant.pose).shearFor(m_samples[m_next].lens),
            m_finish.coarse};
}

void Accumulation::stepSmear(double milliseconds, bool whole)
{
    constexpr int pixelsInStep = 120'000;
    const Picture picture = pictureOf(m_shutter.middle);
    const Sample& sample = m_samples[m_next];
    const QSize size = picture.size();
    if (m_load == 0 || m_load != m_renderer.loaded()) {
        m_steps = m_steps ? std::move(m_steps) : m_renderer.load(picture, m_shutter.ends);
        if (!m_steps(milliseconds)) {
            return;
        }
        m_steps = {};
        // A first load is a step of its own. A reload, after another picture has taken the buffer, goes straight on to
        // blur, or two accumulations could evict each other for ever.
        if (std::exchange(m_load, m_renderer.loaded()) == 0) {
            return;
        }
    }
    if (m_samples.size() == 1) {
        m_only = m_finish.buffer ? m_renderer.showBuffer(picture, *m_finish.buffer)
                                 : m_renderer.smear(picture, 0, size.height(), sample.share);
        m_row = size.height();
    } else {
        const int rows = std::clamp(whole ? size.height() : pixelsInStep / size.width(), 1, size.height() - m_row);
        m_sum.add(m_renderer.smear(picture, m_row, rows, sample.share), sample.weight, m_row);
        m_row += rows;
    }
    if (m_row == size.height()) {
        m_row = m_load = 0;
        ++m_next;
    }
}

void Accumulation::step(double milliseconds)
{
    if (smears()) {
        stepSmear(milliseconds, false);
        return;
    }
    if (!m_steps) {
        m_instant = m_shutter.exposure.at(m_samples[m_next].share);
        m_steps = m_renderer.drawInSteps(pictureOf(m_instant), m_smoothed);
    }
    if (const auto image = m_steps(milliseconds)) {
        m_sum.add(*image, m_samples[m_next++].weight);
        m_steps = {};
    }
}

QImage Accumulation::complete()
{
    while (!isDone()) {
        smears() ? stepSmear(HUGE_VAL, true) : step();
    }
    return picture();
}

} // namespace keyarc
