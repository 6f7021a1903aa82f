#include "widgets/viewport/LivePicture.h"

#include "core/base/Error.h"

#include <QElapsedTimer>

namespace keyarc {
namespace {

struct Detail {
    double scale; ///< The resolution, as a fraction of the view's.
    int samples;
    bool coarse = false; ///< Large meshes lose triangles.
};

// Levels of detail, finest first. Every level but the first sets Picture::lean.
constexpr std::array sharpDetails{Detail{1, 4},       Detail{1, 4},         Detail{1, 1},
                                  Detail{1, 1, true}, Detail{0.7, 1, true}, Detail{0.5, 1, true}};
constexpr std::array blurDetails{Detail{1, 16},  Detail{1, 8},   Detail{0.7, 8},
                                 Detail{0.5, 8}, Detail{0.5, 4}, Detail{0.5, 2}};
constexpr std::array smearDetails{Detail{1, 1}, Detail{0.7, 1}, Detail{0.5, 1}, Detail{0.35, 1}};

constexpr int rest = 150; // Milliseconds without a change before refining starts.

std::span<const Detail> detailsOf(BlurMethod method)
{
    switch (method) {
    case BlurMethod::Off: return sharpDetails;
    case BlurMethod::Velocity: return smearDetails;
    default: return blurDetails;
    }
}

} // namespace

LivePicture::LivePicture(Renderer& renderer)
    : m_renderer(renderer)
{
    m_timer.setSingleShot(true);
    connect(&m_timer, &QTimer::timeout, this, [this] {
        try {
            refine();
        } catch (const Error&) {
            stop(); // The draft stays on screen, and state() still reports it as a draft.
        }
    });
}

void LivePicture::stop()
{
    m_timer.stop();
    m_shutter.reset();
    m_accumulation.reset();
    m_finished = false;
}

void LivePicture::drawSharp(int level)
{
    const Finish& finish = m_request.finish;
    const Picture picture{.pose = &m_request.pose,
                          .camera = m_request.shot.lens(m_request.pose).scaled(sharpDetails[level].scale),
                          .ghosts = *finish.ghosts,
                          .grid = finish.grid,
                          .forEditor = true,
                          .transparent = finish.transparent,
                          .shading = finish.shading,
                          .lean = level > 0};
    m_image =
        m_renderer.draw(picture, sharpDetails[level].samples > 1, sharpDetails[level].coarse && m_request.coarsens);
}

void LivePicture::drawBlurred(int level)
{
    const Detail detail = detailsOf(m_request.blur.method)[level];
    Shot shot = m_request.shot;
    shot.lens = [&](const Pose& pose) { return m_request.shot.lens(pose).scaled(detail.scale); };
    Blur blur = m_request.blur;
    blur.samples = blur.samples > 0 ? std::min(blur.samples, detail.samples) : detail.samples;
    Finish finish = m_request.finish;
    finish.antialiasing = detail.samples;
    finish.lean = level > 0;
    Progress unwatched;
    m_image = Accumulation(m_renderer, ShutterSamples(std::move(shot), blur, unwatched), finish).complete();
}

void LivePicture::draft(Request request)
{
    stop();
    m_request = std::move(request);
    const bool sharp = m_request.blur.method == BlurMethod::Off;
    const std::tuple load(m_request.blur, m_request.pose.nodes.size(), std::size_t(!m_request.finish.ghosts->empty()),
                          m_request.shot.lens(m_request.pose).size.prod(), m_request.finish.shading);
    if (const int levels = static_cast<int>(detailsOf(m_request.blur.method).size());
        std::exchange(m_paced, load) != load) {
        m_pace = Pace(levels, sharp ? 0 : levels - 2);
    }
    const int level = m_pace.levelFor(m_request.milliseconds);
    QElapsedTimer clock;
    clock.start();
    sharp ? drawSharp(level) : drawBlurred(level);
    const Vec2 size = m_request.shot.lens(m_request.pose).size;
    m_draftHeight = m_image.height();
    m_image = m_image.scaled(int(size.x()), int(size.y()), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    m_pace.record(level, static_cast<double>(clock.nsecsElapsed()) / 1e6);

    m_times = m_shown = 0;
    m_lean = sharp && level > 0;
    m_finished = sharp && level == 0 && !m_request.focuses;
    if (m_request.refines && !m_finished) {
        m_timer.start(rest);
    } else {
        m_request = {};
    }
}

void LivePicture::refine()
{
    constexpr int fewestShown = 8; // With fewer samples, the average would look worse than the draft.
    if (std::exchange(m_lean, false)) {
        // Shadows and highlights come back in one step. Only depth of field needs more.
        drawSharp(0);
        m_finished = !m_request.focuses;
        emit improved();
    } else if (m_accumulation) {
        // Updating the shown average is a step of its own. It is done less often as the average converges.
        const int taken = m_accumulation->samplesTaken();
        if (m_finished = m_accumulation->isDone();
            m_finished || taken >= m_shown + std::max(fewestShown, m_shown / 3)) {
            m_image = m_accumulation->picture();
            m_shown = taken;
            m_times = m_accumulation->times();
            emit improved();
        } else {
            m_accumulation->step();
        }
    } else if (!m_shutter) {
        m_shutter.emplace([shot = m_request.shot, blur = m_request.blur, focuses = m_request.focuses](
                              Progress& progress) { return ShutterSamples(shot, blur, progress, focuses); });
    } else if (auto shutterSamples = m_shutter->take()) {
        m_accumulation.emplace(m_renderer, *std::move(shutterSamples), m_request.finish);
    }
    if (m_finished) {
        m_accumulation.reset();
        m_shutter.reset();
    } else {
        m_timer.start(m_accumulation ? 1 : 5);
    }
}

QString LivePicture::state() const
{
    if (m_finished) {
        return m_times > 1 && m_request.blur.method != BlurMethod::Velocity ? QString("%1 samples").arg(m_times)
                                                                            : "done";
    }
    return m_accumulation && m_shown > 0 ? QString("refining %1%").arg(std::lround(100 * m_accumulation->progress()))
                                         : "draft";
}

} // namespace keyarc
