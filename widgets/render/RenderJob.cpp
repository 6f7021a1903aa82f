#include "widgets/render/RenderJob.h"

#include "core/base/Numbers.h"
#include "core/sequence/Flattening.h"
#include "widgets/render/Images.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace keyarc {
namespace {

/// Replaces the last run of # in the file's own name. Without one, a sequence is numbered before the extension.
QString pathForFrame(QString path, double frame, bool sequence)
{
    static const QRegularExpression hashes("#+(?=[^#/]*$)");
    if (sequence && !path.contains(hashes)) {
        path.insert(path.lastIndexOf('.'), "####");
    }
    const auto match = hashes.match(path);
    if (!match.hasMatch()) {
        return path;
    }
    QStringList digits = formatNumber(std::abs(frame), 6).split('.');
    digits.front() = digits.front().rightJustified(match.capturedLength(), '0');
    return path.replace(match.capturedStart(), match.capturedLength(), (frame < 0 ? "-" : "") + digits.join('.'));
}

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

FrameRange renderedRange(const Clip& clip, const FrameRange& range)
{
    const double span = range.end - range.start;
    if (span <= 0 || std::abs(span - clip.period()) > frameTolerance) {
        return range;
    }
    return {range.start, range.start + std::max(std::ceil(span - frameTolerance) - 1, 0.0)};
}

QString RenderSettings::pathOf(double frame) const
{
    return path.endsWith(".png", Qt::CaseInsensitive) ? pathForFrame(path, frame, frames.size() > 1) : path;
}

QString faultOfOutput(const QString& path, bool transparent)
{
    const QString extension = QFileInfo(path).suffix().toLower();
    if (!renderExtensions.contains(extension)) {
        return path + ": the output must end in .png, .mp4 or .gif";
    }
    return transparent && extension == "mp4" ? path + ": an MP4 cannot be transparent; use PNG or GIF" : QString();
}

RenderJob::RenderJob(Renderer& renderer, const Document& document, int clip, RenderSettings settings)
    : m_renderer(renderer)
    , m_settings(std::move(settings))
    , m_evaluator(std::make_shared<Evaluator>(seenThrough(document, clip, m_settings.camera), clip))
    , m_lens(shotLens(*m_evaluator, m_settings.size))
{
    if (!m_settings.path.endsWith(".png", Qt::CaseInsensitive)) {
        const double fastest = Movie::fastestRate(m_settings.path);
        const double fps = document.fps > fastest ? thinFrames(m_settings.frames, document.fps, fastest) : document.fps;
        m_movie.emplace(m_settings.path, QSize(int(m_settings.size.x()), int(m_settings.size.y())), fps,
                        m_settings.frames.size(), m_settings.transparent);
    }
}

void RenderJob::beginFrame()
{
    Progress unwatched;
    ShutterSamples shutterSamples({m_evaluator, m_settings.frames[m_done], m_lens}, m_settings.blur, unwatched,
                                  m_settings.shading == ShadingMode::Rendered);
    Finish finish{
        .antialiasing = m_settings.antialiasing, .transparent = m_settings.transparent, .shading = m_settings.shading};
    if (const Instant& sharp = shutterSamples.exposure.sharp(); m_settings.ghosts) {
        finish.ghosts = std::make_shared<std::vector<Ghost>>(
            ghostsAround(*m_evaluator, *sharp.pose, sharp.camera, *m_settings.ghosts, m_settings.ghosted));
    }
    m_frame.emplace(m_renderer, std::move(shutterSamples), std::move(finish));
}

bool RenderJob::step()
{
    if (m_done == m_settings.frames.size()) {
        return m_movie && !m_movie->finish();
    }
    if (m_movie && !m_movie->catchUp()) {
        return true;
    }
    if (!m_frame) {
        beginFrame();
    } else if (!m_frame->isDone()) {
        m_frame->step();
    } else {
        m_latest = m_frame->picture();
        m_frame.reset();
        m_movie ? m_movie->add(m_latest) : savePng(m_latest, m_settings.pathOf(m_settings.frames[m_done]));
        ++m_done;
    }
    return true;
}

double RenderJob::progress() const
{
    return (double(m_done) + (m_frame ? m_frame->progress() : 0)) / double(m_settings.frames.size());
}

} // namespace keyarc
