#include "widgets/output/RenderSettings.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "widgets/output/SpriteSheet.h"

#include <QRegularExpression>

namespace keyarc {

QString paddedFrame(double frame, qsizetype digits)
{
    QStringList parts = formatNumber(std::abs(frame), 6).split('.');
    parts.front() = parts.front().rightJustified(digits, '0');
    return (frame < 0 ? "-" : "") + parts.join('.');
}

QString RenderSettings::pathOf(double frame) const
{
    static const QRegularExpression hashes("#+(?=[^#/]*$)");
    QString named = path;
    if (isSequence() && frames.size() > 1 && !named.contains(hashes)) {
        named.insert(named.lastIndexOf('.'), "####");
    }
    const auto match = hashes.match(named);
    return isSequence() && match.hasMatch()
        ? named.replace(match.capturedStart(), match.capturedLength(), paddedFrame(frame, match.capturedLength()))
        : path;
}

QStringList RenderSettings::files() const
{
    QStringList all;
    if (!isSequence()) {
        all << path;
        return sheet ? all << SpriteSheet::jsonPathFor(path) : all;
    }
    for (std::size_t index = 0; index < frames.size(); index += step) {
        all << pathOf(frames[index]);
    }
    return all;
}

QString RenderSettings::fault() const
{
    const MovieFormat* movie = movieFormatOf(path);
    if (!movie && !path.endsWith(".png", Qt::CaseInsensitive)) {
        return path + ": the output must end in .png, .mp4, .webm, .mov or .gif";
    }
    if (repeats > 1 && (!movie || double(frames.size()) * repeats > limits::exportedFrames)) {
        return path + ": only a video can repeat its frames, up to a million in all";
    }
    if (movie && sheet) {
        return path + ": a sprite sheet is a .png";
    }
    return movie && transparent && !movie->holdsAlpha ? path + ": an MP4 cannot be transparent; use WebM, ProRes or PNG"
                                                      : QString();
}

FrameRange renderedRange(const Clip& clip, const FrameRange& range)
{
    const double span = range.end - range.start;
    if (span <= 0 || std::abs(span - clip.period()) > frameTolerance) {
        return range;
    }
    return {range.start, range.start + std::max(std::ceil(span - frameTolerance) - 1, 0.0)};
}

std::vector<double> framesToRender(const FrameRange& range)
{
    if (range.end < range.start) {
        throw Error("The last frame comes before the first.");
    }
    if (range.end - range.start >= limits::exportedFrames) {
        throw Error("At most a million frames can be rendered at once.");
    }
    std::vector<double> frames;
    for (int frame = 0; frame <= range.end - range.start + frameTolerance; ++frame) {
        frames.push_back(range.start + frame);
    }
    return frames;
}

} // namespace keyarc
