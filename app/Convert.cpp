#include "app/CommandLine.h"
#include "core/base/Limits.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "widgets/render/Images.h"

#include <QGuiApplication>
#include <iostream>

namespace keyarc {
namespace {

double numberOf(const QCommandLineParser& parser, const QString& option, double least, double most)
{
    bool ok = false;
    const double number = parser.value(option).toDouble(&ok);
    if (!ok || !(number >= least && number <= most)) {
        throw UsageError(QString("--%1: \"%2\" is not a number from %3 to %4")
                             .arg(option, parser.value(option), QString::number(least), QString::number(most)));
    }
    return number;
}

} // namespace

int runConvert(const Arguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Saves a file as a scene, or exports it and reports how well the export plays.");
    parser.addOptions({{"clip", "A clip to export, counted from 0. May be repeated; without it, all are.", "INDEX"},
                       {"frame", "The frame that an OBJ holds; without it, the clip's first.", "FRAME"},
                       {"in-place", "Takes the travel out of cycles."},
                       {"tolerance", "How far a joint or a vertex may stray.", "UNITS", "0.001"},
                       {"angle-tolerance", "How far a joint may turn.", "DEGREES", "0.1"}});
    const QStringList paths = parseArguments(parser, arguments, {"IN", "OUT"});
    if (!isNativePath(paths[1]) && !exportFormatOf(paths[1])) {
        throw UsageError(paths[1] + ": the output must end in one of .keyarc, " + exportExtensions());
    }
    if (isNativePath(paths[1])) {
        if (!parser.optionNames().isEmpty()) {
            throw UsageError(QString("--%1 is for exports; a scene is saved whole").arg(parser.optionNames().front()));
        }
        saveFile(loadDocument(paths[0]), paths[1]);
        return 0;
    }
    ExportOptions options{
        .inPlace = parser.isSet("in-place"),
        .tolerance = {numberOf(parser, "tolerance", 1e-6, 1000), numberOf(parser, "angle-tolerance", 1e-3, 45)}};
    if (parser.isSet("frame")) {
        options.frame = numberOf(parser, "frame", -limits::frame, limits::frame);
    }
    const Document document = loadDocument(paths[0]);
    for (const QString& index : parser.values("clip")) {
        if (const int clip = clipNumbered(index, document, paths[0]); std::ranges::count(options.clips, clip) == 0) {
            options.clips.push_back(clip);
        }
    }
    // The text in an SVG needs fonts, and those need an application, though no display.
    std::optional<QGuiApplication> application;
    options.toPng = [&](const Image& image) {
        if (!application) {
            qputenv("QT_QPA_PLATFORM", "offscreen");
            application.emplace(arguments.count, arguments.words);
        }
        return encodePng(decodeImage(image));
    };
    Progress unwatched;
    std::cout << exportFile(document, paths[1], options, unwatched).text().toStdString();
    return 0;
}

} // namespace keyarc
