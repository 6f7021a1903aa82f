#include "app/CommandLine.h"

#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "widgets/render/Images.h"
#include "widgets/render/Renderer.h"

#include <QGuiApplication>
#include <QRegularExpression>

namespace keyarc {
namespace {

Vec2 parseSize(const QString& text)
{
    const auto match = QRegularExpression(R"(^(\d{1,9})[xX×](\d{1,9})$)").match(text);
    Vec2 size(match.captured(1).toInt(), match.captured(2).toInt());
    if (size.minCoeff() < 1 || size.maxCoeff() > limits::pictureSide) {
        throw UsageError(
            QString("--size: \"%1\" is not WIDTHxHEIGHT with sides of 1 to %2").arg(text).arg(limits::pictureSide));
    }
    return size;
}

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

} // namespace

int runRender(const Arguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Renders through the scene's camera to PNG. #s in OUT become the frame.");
    parser.addOptions({{"frames", "Frames, such as 1,5,10:20; by default, the clip's range.", "LIST"},
                       {"size", "Pixels; by default, the scene's picture size.", "WxH"},
                       {"blur", "Motion blur: off.", "MODE", "off"}});
    addClipOption(parser);
    const QStringList paths = parseArguments(parser, arguments, {"FILE", "OUT"});
    if (!paths[1].endsWith(".png", Qt::CaseInsensitive)) {
        throw UsageError(paths[1] + ": the output must end in .png");
    }
    if (parser.value("blur") != "off") {
        throw UsageError(QString("--blur: \"%1\" is not a mode; the only one is off").arg(parser.value("blur")));
    }
    auto frames =
        parser.isSet("frames") ? parseTimes("frames", parser.values("frames").join(',')) : std::vector<double>();
    const auto size = parser.isSet("size") ? std::optional(parseSize(parser.value("size"))) : std::nullopt;

    const Document document = loadDocument(paths[0]);
    const Plan plan(document, chosenClip(parser, document, paths[0]));
    if (frames.empty()) {
        frames =
            parseTimes("frames", QString("%1:%2").arg(plan.clip().start, 0, 'g', 17).arg(plan.clip().end, 0, 'g', 17));
    }

    requireDisplay();
    Renderer::prepareProcess();
    int programOnly = 1;
    const QGuiApplication application(programOnly, arguments.words);
    Renderer renderer;
    for (const double frame : frames) {
        const Pose pose = plan.evaluate(frame);
        savePng(renderer.render(shotOf(plan, pose, size.value_or(pictureSize(pose.scene)))),
                pathForFrame(paths[1], frame, frames.size() > 1));
    }
    return 0;
}

} // namespace keyarc
