#include "app/CommandLine.h"
#include "core/base/Limits.h"
#include "widgets/output/RenderJob.h"
#include "widgets/viewport/review/Playblast.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QRegularExpression>
#include <bit>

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

int countOf(const QCommandLineParser& parser, const QString& option, int most, int otherwise)
{
    const int count = parser.value(option).toInt();
    if (parser.isSet(option) && (count < 1 || count > most)) {
        throw UsageError(QString("--%1: \"%2\" is not a whole number from 1 to %3")
                             .arg(option, parser.value(option), QString::number(most)));
    }
    return parser.isSet(option) ? count : otherwise;
}

template <class Choice>
Choice choiceOf(const QCommandLineParser& parser, const QString& option, const QStringList& names)
{
    const auto index = names.indexOf(parser.value(option));
    if (index < 0) {
        throw UsageError(QString("--%1: \"%2\" is not one of %3").arg(option, parser.value(option), names.join(", ")));
    }
    return static_cast<Choice>(index);
}

/// All that does not depend on the scene.
RenderSettings settingsOf(const QCommandLineParser& parser, const QString& path)
{
    RenderSettings settings{
        .path = path,
        .blur = {choiceOf<BlurMethod>(parser, "blur", blurMethodNames),
                 countOf(parser, "segments", limits::blurSegments, 1), parser.isSet("decomposed-camera"),
                 countOf(parser, "samples", limits::blurSamples, 0)},
        .antialiasing = countOf(parser, "antialiasing", limits::antialiasing, RenderSettings().antialiasing),
        .transparent = parser.isSet("transparent"),
        .shading = choiceOf<ShadingMode>(parser, "shading", shadingModeNames),
        .step = countOf(parser, "step", limits::exportedFrames, 1),
        .repeats = countOf(parser, "repeat", 1000, 1),
        .quality = choiceOf<VideoQuality>(parser, "quality", videoQualityNames),
        .sound = !parser.isSet("no-sound"),
        .sheet = parser.isSet("sheet"),
        .burnsIn = parser.isSet("burn-in") || parser.isSet("note") || parser.isSet("playblast"),
        .note = parser.value("note")};
    if (parser.isSet("pivot") && !settings.sheet) {
        throw UsageError("--pivot is for --sheet");
    }

    if (!std::has_single_bit(static_cast<unsigned>(settings.antialiasing))) {
        throw UsageError(QString("--antialiasing: %1 is not a power of two").arg(settings.antialiasing));
    }
    if (const QString fault = settings.fault(); !fault.isEmpty()) {
        throw UsageError(fault);
    }
    if (parser.isSet("frames")) {
        settings.frames = parseTimes("frames", parser.values("frames").join(','));
    }
    if (parser.isSet("size")) {
        settings.size = parseSize(parser.value("size"));
    }
    if (parser.isSet("ghosts") || parser.isSet("ghosts-of")) {
        settings.ghosts = parser.isSet("ghosts-of") ? GhostScope::Branch : GhostScope::Everything;
    }
    return settings;
}

/// Two numbers, or else a node's name.
void takePivot(const QString& text, const Document& document, const QString& path, RenderSettings& settings)
{
    bool acrossRead = false;
    bool downRead = false;
    const Vec2 place(text.section(',', 0, 0).toDouble(&acrossRead), text.section(',', 1).toDouble(&downRead));
    if (acrossRead && downRead && place.allFinite()) {
        settings.pivot = place;
    } else {
        settings.pivotNode = namedNode(document, text, path).id;
    }
}

/// As a window shows the scene through its camera or, without one, follows it from where it first looks.
ViewLook firstViewOf(const Document& document, int clip, const Vec2& size)
{
    SceneEditor editor;
    editor.open(document);
    editor.setClip(clip);
    editor.setFrame(editor.clip().start);
    Navigator navigator;
    navigator.reset(editor.pose(), size);
    navigator.setThroughCamera(true);
    navigator.follow(std::make_shared<Follower>(editor.sharedEvaluator(), std::vector<NodeId>()), editor.frame());
    return lookOfView(editor, navigator, size, {.grid = !editor.isFlat(), .markers = false}, size);
}

} // namespace

int runRender(const ProgramArguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Renders through the scene's camera to PNG, MP4, WebM, ProRes (.mov) or GIF. #s "
                                     "in a PNG's name become the frame.");
    parser.addOptions(
        {{"frames", "Frames, such as 1,5,10:20; by default, the clip's range, less a cycle's last frame.", "LIST"},
         {"size", "Pixels; by default, the scene's picture size.", "WxH"},
         {"camera", "This camera, in place of the scene's and its cuts.", "NAME"},
         {"blur", "Motion blur: " + blurMethodNames.join(", ") + '.', "MODE", "off"},
         {"samples", "Times in the shutter; by default, enough for the motion.", "N"},
         {"segments", "Between snapshots, for matrix and decomposed; by default, 1.", "N"},
         {"decomposed-camera", "With matrix, decompose the camera's motion."},
         {"antialiasing", "Samples in a pixel, a power of two; by default, 16.", "N"},
         {"shading", "How surfaces are drawn: " + shadingModeNames.join(", ") + '.', "MODE", "rendered"},
         {"transparent", "Leave out the background."},
         {"quality", "Of a video: " + videoQualityNames.join(", ") + '.', "LEVEL", "high"},
         {"no-sound", "Leave out the clip's sound."},
         {"step", "Draw only every Nth frame. In a video or a sheet, it lasts until the next.", "N"},
         {"repeat", "Play the frames N times.", "N"},
         {"sheet", "Pack the trimmed frames into one PNG, with a .json beside it."},
         {"pivot", "Of a sheet: X,Y as shares of the size, from the top left, or a node's name.", "PLACE"},
         {"burn-in", "Write the scene, clip, camera and frame on the picture."},
         {"note", "Burn this in too.", "TEXT"},
         {"playblast", "Draw as the viewport does, with its grid, drawings and a burn-in."},
         {"references", "In a playblast, also show references that do not render."},
         {"ghosts", "Draw ghosts, as the scene sets them."},
         {"ghosts-of", "Only those of this node's branch. May be repeated.", "NAME"}});
    addClipOption(parser);
    const QStringList paths = parseArguments(parser, arguments, {"FILE", "OUT"});
    RenderSettings settings = settingsOf(parser, paths[1]);

    const Document document = loadDocument(paths[0]);
    const int clipIndex = chosenClip(parser, document, paths[0]);
    const Clip& clip = *document.clips[clipIndex];
    if (settings.frames.empty()) {
        const FrameRange range = renderedRange(clip, {clip.start, clip.end});
        settings.frames =
            parseTimes("frames", QString("%1:%2").arg(range.start, 0, 'g', 17).arg(range.end, 0, 'g', 17));
    }
    if (!parser.isSet("size")) {
        settings.size = pictureSize(Evaluator(document, clipIndex).evaluate(clip.start).scene);
    }
    if (parser.isSet("camera")) {
        const Node& camera = namedNode(document, parser.value("camera"), paths[0]);
        if (camera.type != NodeType::Camera) {
            throw Error(QString("%1: \"%2\" is not a camera").arg(paths[0], camera.name));
        }
        settings.camera = camera.id;
    }
    for (const QString& name : parser.values("ghosts-of")) {
        settings.ghosted.push_back(namedNode(document, name, paths[0]).id);
    }

    if (parser.isSet("pivot")) {
        takePivot(parser.value("pivot"), document, paths[0], settings);
    }
    if (const QString fault = settings.fault(); !fault.isEmpty()) {
        throw UsageError(fault);
    }
    settings.sceneName = QFileInfo(paths[0]).completeBaseName();

    requireDisplay();
    Renderer::prepareProcess();
    int programOnly = 1;
    const QGuiApplication application(programOnly, arguments.words);
    if (parser.isSet("playblast")) {
        settings.view.emplace(firstViewOf(document, clipIndex, settings.size)).references = parser.isSet("references");
    }
    Renderer renderer;
    for (RenderJob job(renderer, document, clipIndex, std::move(settings)); job.step();) {}
    return 0;
}

} // namespace keyarc
