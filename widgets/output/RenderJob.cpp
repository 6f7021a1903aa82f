#include "widgets/output/RenderJob.h"

#include "core/base/Error.h"
#include "core/base/Numbers.h"
#include "core/sequence/Flattening.h"
#include "widgets/output/MovieSound.h"
#include "widgets/render/Images.h"

#include <QFileInfo>
#include <QPainter>
#include <QRegularExpression>

namespace keyarc {
namespace {

Document seenThrough(Document document, int clip, NodeId camera)
{
    if (const Address address{0, Property::Camera}; camera != noNode) {
        if (document.clips[clip]->stripsPlay(address)) {
            flattenClip(document, clip);
        }
        document.clips[clip].edit().channels.erase({address});
        document.clips[clip].edit().fixed[address] = scalarValue(camera);
    }
    return document;
}

/// Keeps every nth frame, so that the motion stays even. Returns the frame rate, at most `fastest`, that preserves the
/// total duration.
double thinFrames(std::vector<double>& frames, double fps, double fastest)
{
    const std::size_t all = frames.size();
    const std::size_t kept = std::max<std::size_t>(all / static_cast<std::size_t>(std::ceil(fps / fastest)), 1);
    for (std::size_t index = 0; index < kept; ++index) {
        frames[index] = frames[index * all / kept];
    }
    frames.resize(kept);
    return std::min(fps * double(kept) / double(all), fastest);
}

} // namespace

RenderJob::RenderJob(Renderer& renderer, const Document& document, int clip, RenderSettings settings)
    : m_renderer(renderer)
    , m_settings(std::move(settings))
    , m_evaluator(std::make_shared<Evaluator>(seenThrough(document, clip, m_settings.camera), clip))
    , m_lens(m_settings.view ? m_settings.view->lens : shotLens(*m_evaluator, m_settings.size))
    , m_fps(document.fps)
{
    const MovieFormat* format = movieFormatOf(m_settings.path);
    if (format && m_fps > format->fastestRate) {
        m_fps = thinFrames(m_settings.frames, m_fps, format->fastestRate);
        m_settings.step = std::max(static_cast<int>(std::lround(m_settings.step * m_fps / document.fps)), 1);
    }
    m_round = m_settings.frames.size();
    for (int round = 1; round < m_settings.repeats; ++round) {
        m_settings.frames.resize(m_settings.frames.size() + m_round);
        std::copy_n(m_settings.frames.begin(), m_round, m_settings.frames.end() - std::ptrdiff_t(m_round));
    }
    if (m_settings.sheet) {
        m_sheet.emplace(m_settings.path, m_evaluator->clip().name);
    }
    if (format && m_settings.sound && !format->soundOptions.isEmpty()
        && !std::ranges::all_of(m_evaluator->clip().sounds, &SoundStrip::muted)) {
        m_mixing = std::async(std::launch::async, [this, &file = m_sound.emplace()] {
            writeMovieSound(file, m_evaluator->clip(), m_fps, m_settings.frames, m_mixingProgress);
        });
    }
}

RenderJob::~RenderJob()
{
    m_mixingProgress.cancel();
}

bool RenderJob::openMovie()
{
    if (m_mixing.valid()) {
        if (m_mixing.wait_for(std::chrono::milliseconds(Ffmpeg::moment)) != std::future_status::ready) {
            return false;
        }
        m_mixing.get();
    }
    m_movie.emplace(m_settings.path,
                    MovieSettings{QSize(int(m_settings.size.x()), int(m_settings.size.y())), m_fps, frameCount(),
                                  m_settings.transparent, m_settings.quality, m_settings.view.has_value(),
                                  m_sound ? m_sound->path() : QString()});
    return true;
}

bool RenderJob::fetchReferences(Take& take)
{
    const auto& view = m_settings.view;
    const auto framed = view ? view->picture(take.pose, take.camera) : std::nullopt;
    const NodePose* camera = view && !framed ? nullptr : take.pose.camera();
    take.picture = framed.value_or(Box2(Vec2::Zero(), m_settings.size));
    take.references.clear();
    for (const NodePose* reference : referencesInView(take.pose, camera ? camera->node->id : noNode)) {
        if (view ? reference->hidden || !(reference->renders || view->references) : !reference->renders) {
            continue;
        }
        const ReferencePicture picture =
            m_reels.pictureOf(take.pose, *reference, m_evaluator->clip(), roomFor(*reference, take.picture.sizes()));
        if (!picture.trouble.isEmpty()) {
            throw Error(
                QString("The reference “%1” cannot be rendered. %2").arg(reference->node->name, picture.trouble));
        }
        if (picture.late) {
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
            return false;
        }
        take.references.emplace_back(reference, picture.image);
    }
    return true;
}

void RenderJob::beginScene(Take& take)
{
    const auto& view = m_settings.view;
    const auto& ghosts = take.ghosts;
    if (m_settings.ghosts) {
        *ghosts = ghostsAround(*m_evaluator, take.pose, take.camera, *m_settings.ghosts, m_settings.ghosted);
    }
    const Finish finish{
        .antialiasing = m_settings.antialiasing,
        .transparent = m_settings.transparent
            || std::ranges::any_of(take.references, [](const auto& entry) { return liesBehind(*entry.first); }),
        .ghosts = ghosts,
        .grid = view ? view->grid(take.pose) : std::nullopt,
        .forEditor = view.has_value(),
        .shading = m_settings.shading};
    if (view && m_settings.blur.method == BlurMethod::Off) {
        // One multisampled pass, as a view draws.
        take.scene = m_renderer.draw({.pose = &take.pose,
                                      .camera = take.camera,
                                      .ghosts = *ghosts,
                                      .grid = finish.grid,
                                      .forEditor = true,
                                      .transparent = finish.transparent,
                                      .shading = finish.shading});
    } else {
        Progress unwatched;
        take.samples.emplace(m_renderer,
                             ShutterSamples({m_evaluator, take.pose.frame, m_lens}, m_settings.blur, unwatched,
                                            !view && m_settings.shading == ShadingMode::Rendered),
                             finish);
    }
}

BurnIn RenderJob::burnInOf(const Pose& pose) const
{
    const NodePose* camera = m_settings.view && !m_settings.view->throughCamera ? nullptr : pose.camera();
    QString seenBy = camera ? camera->node->name : m_settings.view ? m_settings.view->title : QString();
    if (camera && camera->values.choice<Projection>(Property::Projection) == Projection::Perspective) {
        seenBy += "  ·  " + formatNumber(camera->values.number(Property::FocalLength), 0) + " mm";
    }
    return {m_settings.sceneName, m_settings.note, m_evaluator->clip().name, seenBy,
            formatNumber(pose.document->fps, 2) + " fps  ·  " + paddedFrame(pose.frame, 4)};
}

QImage RenderJob::composite(const Take& take) const
{
    QImage picture = take.scene;
    if (!take.references.empty()) {
        picture =
            QImage(picture.size(), m_settings.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
        picture.fill(m_settings.transparent ? Qt::transparent : backgroundOf(take.pose));
        QPainter painter(&picture);
        for (const bool behind : {true, false}) {
            behind ? void() : painter.drawImage(0, 0, take.scene);
            for (const auto& [reference, image] : take.references) {
                if (liesBehind(*reference) == behind) {
                    paintReference(painter, *reference, image, take.picture);
                }
            }
        }
    }
    if (m_settings.view) {
        QPainter painter(&picture);
        m_settings.view->paintOver(painter, take.pose, take.camera, *take.ghosts);
    }
    m_settings.burnsIn ? paintBurnIn(picture, burnInOf(take.pose)) : void();
    return picture;
}

void RenderJob::write(const Take& take)
{
    m_latest = composite(take);
    if (m_movie) {
        m_movie->add(m_latest);
    } else if (m_sheet) {
        const auto seen = m_settings.pivotNode == noNode
            ? std::nullopt
            : take.camera.project(take.pose.of(m_settings.pivotNode).origin());
        m_sheet->add(m_latest, QFileInfo(m_settings.path).completeBaseName() + '_' + paddedFrame(take.pose.frame, 4),
                     double(std::min<std::size_t>(m_settings.step, frameCount() - m_done)) / m_fps,
                     seen ? Vec2(seen->cwiseQuotient(m_settings.size)) : m_settings.pivot);
    } else {
        savePng(m_latest, m_settings.pathOf(m_settings.frames[m_done]));
    }
}

bool RenderJob::step()
{
    if (m_done == frameCount()) {
        if (m_sheet) {
            m_sheet->save();
            m_sheet.reset();
        }
        return m_movie && !m_movie->finish();
    }
    if (movieFormatOf(m_settings.path) && !(m_movie ? m_movie->catchUp() : openMovie())) {
        return true;
    }
    if (m_done % m_round % m_settings.step != 0) {
        m_movie ? m_movie->add(m_latest) : void();
        ++m_done;
        return true;
    }
    if (!m_take) {
        Take& begun = m_take.emplace(Take{m_evaluator->evaluate(m_settings.frames[m_done])});
        begun.camera = m_lens(begun.pose);
    }
    if (Take& take = *m_take; !take.scene.isNull()) {
        write(take);
        m_take.reset();
        ++m_done;
    } else if (!take.samples) {
        fetchReferences(take) ? beginScene(take) : void();
    } else if (take.samples->isDone()) {
        take.scene = take.samples->picture();
    } else {
        take.samples->step();
    }
    return true;
}

double RenderJob::progress() const
{
    return (double(m_done) + (m_take && m_take->samples ? m_take->samples->progress() : 0)) / double(frameCount());
}

} // namespace keyarc
