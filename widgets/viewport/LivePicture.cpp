#include "widgets/viewport/LivePicture.h"

#include "core/base/Error.h"
#include "widgets/render/Changes.h"

#include <QElapsedTimer>
#include <QPainter>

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
constexpr std::array blurDetails{Detail{1, 16},  Detail{1, 8},         Detail{0.7, 8},
                                 Detail{0.5, 8}, Detail{0.5, 4, true}, Detail{0.5, 2, true}};
constexpr std::array smearDetails{Detail{1, 1}, Detail{0.7, 1}, Detail{0.5, 1, true}, Detail{0.35, 1, true}};

constexpr double refiningStep = 10; // Milliseconds. One may take three times that, since its cost is only estimated.
constexpr int rest = 150;           // Milliseconds without a change before refining starts.

/// A coarser draft starts from the last one, since drawing all of it again would stall a drag.
void shrinkTo(const QSize& size, QImage& image, QRect& region)
{
    if (size != image.size()) {
        const QTransform scale =
            QTransform::fromScale(double(size.width()) / image.width(), double(size.height()) / image.height());
        const QImage::Format format = image.format();
        image = image.scaled(size, Qt::IgnoreAspectRatio, Qt::SmoothTransformation).convertToFormat(format);
        region = region.isEmpty() ? region : scale.mapRect(region).adjusted(-2, -2, 2, 2) & image.rect();
    }
}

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
    m_sharpening = {};
    m_finished = false;
}

int LivePicture::levelFor(double triangles) const
{
    const std::span<const Detail> details = detailsOf(m_request.blur.method);
    const int level = m_pace.levelFor(m_request.milliseconds);
    const bool heavy = m_renderer.millisecondsFor(triangles) > 2 * m_request.milliseconds;
    return std::max(level, heavy ? int(std::ranges::find_if(details, &Detail::coarse) - details.begin()) : 0);
}

Picture LivePicture::pictureAt(const Draft& draft, int level) const
{
    const Finish& finish = m_request.finish;
    return {.pose = &draft.pose,
            .camera = m_request.shot.lens(draft.pose).scaled(sharpDetails[level].scale),
            .ghosts = *draft.ghosts,
            .grid = finish.grid,
            .forEditor = true,
            .transparent = finish.transparent,
            .surfaces = draft.surfaces,
            .shading = finish.shading,
            .lean = level > 0,
            .coarse = sharpDetails[level].coarse && m_request.coarsens};
}

std::optional<int> LivePicture::drawSharp()
{
    auto old =
        std::exchange(m_draft, std::make_unique<Draft>(Draft{std::move(m_request.pose), m_request.finish.ghosts}));
    Draft& draft = *m_draft;
    auto forget = qScopeGuard([this] { m_draft.reset(); }); // If it cannot be drawn.
    if (!draft.pose.document->isFlat()) {                   // Flat art is painted from its curves.
        draft.surfaces = surfacesFor(pictureAt(draft, 0), old && !old->surfaces.empty() ? &old->picture : nullptr);
    }
    const double triangles = pictureAt(draft, 0).triangles();
    draft.level = levelFor(triangles);
    // The last draft's detail is kept, unless retouching it was too slow or a finer one may be quick enough.
    const bool comparable = old && !old->surfaces.empty() && !draft.surfaces.empty();
    const bool coarser = comparable && m_overran && old->level + 1 < std::ssize(sharpDetails);
    draft.level = coarser && old->retouched ? std::max(draft.level, old->level + 1) : draft.level;
    if (comparable
        && (draft.level >= old->level || m_pace.exceeds(draft.level, m_request.milliseconds)
            || m_renderer.millisecondsFor(triangles) > m_request.milliseconds)) {
        Picture picture = pictureAt(draft, old->level);
        QRect changed = changedPixels(old->picture, picture);
        if (2 * changed.width() * changed.height() < picture.size().width() * picture.size().height()) {
            draft.level = coarser ? std::max(draft.level, old->level) : old->level;
            draft.picture = picture = pictureAt(draft, draft.level);
            draft.retouched = true;
            draft.image = std::move(old->image);
            old.reset();
            shrinkTo(picture.size(), draft.image, changed);
            picture.region = m_redrawn = changed;
            if (!changed.isEmpty()) {
                const QImage patch = m_renderer.draw(picture, sharpDetails[draft.level].samples > 1);
                QPainter painter(&draft.image);
                painter.setCompositionMode(QPainter::CompositionMode_Source);
                painter.drawImage(changed.topLeft(), patch);
            }
            m_image = draft.image;
            forget.dismiss();
            return {};
        }
    }
    old.reset(); // Its vertices give up their buffers.
    draft.picture = pictureAt(draft, draft.level);
    m_image = draft.image = m_renderer.draw(draft.picture, sharpDetails[draft.level].samples > 1);
    m_redrawn = m_image.rect();
    forget.dismiss();
    return draft.level;
}

int LivePicture::drawBlurred()
{
    m_draft.reset();
    double triangles = 0;
    for (const NodePose& node : m_request.pose.nodes) {
        triangles += node.node->geometry() ? double(node.node->geometry()->indices.size()) / 3 : 0;
    }
    const int level = levelFor(triangles);
    const Detail detail = detailsOf(m_request.blur.method)[level];
    Shot shot = m_request.shot;
    shot.lens = [&](const Pose& pose) { return m_request.shot.lens(pose).scaled(detail.scale); };
    Blur blur = m_request.blur;
    blur.samples = blur.samples > 0 ? std::min(blur.samples, detail.samples) : detail.samples;
    Finish finish = m_request.finish;
    finish.antialiasing = detail.samples;
    finish.lean = level > 0;
    finish.coarse = detail.coarse && m_request.coarsens;
    Progress unwatched;
    m_image = Accumulation(m_renderer, ShutterSamples(std::move(shot), blur, unwatched), finish).complete();
    m_redrawn = m_image.rect();
    return level;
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
    const Vec2 size = m_request.shot.lens(m_request.pose).size;
    QElapsedTimer clock;
    clock.start();
    const std::optional<int> drawn = sharp ? drawSharp() : drawBlurred();
    const int level = drawn ? *drawn : m_draft->level;
    m_draftHeight = m_image.height();
    m_image = m_image.scaled(int(size.x()), int(size.y()), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    const double spent = static_cast<double>(clock.nsecsElapsed()) / 1e6;
    m_overran = spent > m_request.milliseconds;
    drawn ? m_pace.record(level, spent) : void();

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
    if (m_lean) {
        // Shadows and highlights come back all at once. Only depth of field needs more.
        m_sharpening = m_sharpening ? std::move(m_sharpening) : m_renderer.drawInSteps(pictureAt(*m_draft, 0));
        if (auto image = m_sharpening(refiningStep)) {
            m_image = *std::move(image);
            m_sharpening = {};
            m_lean = false;
            m_finished = !m_request.focuses;
            emit improved();
        }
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
            m_accumulation->step(refiningStep);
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
        m_timer.start(m_accumulation || m_lean ? 1 : 5);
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
