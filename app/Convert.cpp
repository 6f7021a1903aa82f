#include "app/CommandLine.h"
#include "core/base/Limits.h"
#include "core/io/Converting.h"
#include "widgets/render/Images.h"

#include <QFileInfo>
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

QList<QCommandLineOption> exportOptions()
{
    return {{"in-place", "Takes the root motion out of cycles."},
            {"splines", "Writes cubic keys to a glTF: fewer, but some readers ignore their tangents."},
            {"tolerance", "How far a joint or a vertex may stray.", "UNITS", "0.001"},
            {"angle-tolerance", "How far a joint may turn.", "DEGREES", "0.1"}};
}

void requireExportFor(const QCommandLineParser& parser, const QString& option, const QString& output)
{
    if (isNativePath(output) && parser.isSet(option)) {
        throw UsageError(QString("--%1 is for exports; a scene is saved whole").arg(option));
    }
}

} // namespace

int runConvert(const ProgramArguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Saves a file as a scene, or exports it and reports how well the export plays.");
    parser.addOptions(
        {{"clip", "A clip to export, by name or counted from 0. May be repeated; without it, all are.", "CLIP"},
         {"frame", "The frame that an OBJ holds; without it, the clip's first.", "FRAME"},
         {"pack", "Embeds the files that the input names outside its own folder."}});
    addExportOptions(parser);
    const QStringList paths = parseArguments(parser, arguments, {"IN", "OUT"});
    ExportOptions options = exportOptionsOf(parser, paths[1]);
    requireExportFor(parser, "clip", paths[1]);
    requireExportFor(parser, "frame", paths[1]);
    if (parser.isSet("frame")) {
        options.frame = numberOf(parser, "frame", -limits::frame, limits::frame);
    }
    Loaded loaded = loadAndWarn(paths[0]);
    packAndTell(paths[0], loaded, parser);

    for (const QString& text : parser.values("clip")) {
        if (const int clip = clipGiven(text, loaded.document, paths[0]); std::ranges::count(options.clips, clip) == 0) {
            options.clips.push_back(clip);
        }
    }
    return writeOutput(loaded.document, loaded, paths[0], paths[1], options);
}

void addExportOptions(QCommandLineParser& parser)
{
    parser.addOptions(exportOptions());
}

ExportOptions exportOptionsOf(const QCommandLineParser& parser, const QString& output)
{
    if (!isNativePath(output) && !exportFormatOf(output)) {
        throw UsageError(output + ": the output must end in one of .keyarc, " + exportExtensions());
    }
    for (const QCommandLineOption& option : exportOptions()) {
        requireExportFor(parser, option.names().front(), output);
    }
    return {.inPlace = parser.isSet("in-place"),
            .tolerance = {numberOf(parser, "tolerance", 1e-6, 1000), numberOf(parser, "angle-tolerance", 1e-3, 45)},
            .splines = parser.isSet("splines")};
}

void packAndTell(const QString& path, Loaded& loaded, const QCommandLineParser& parser)
{
    for (const QString& line : packIfAsked(path, loaded, parser.isSet("pack"), "--pack")) {
        std::cerr << "keyarc: " << line.toStdString() << '\n';
    }
}

int writeOutput(const Document& document, const Loaded& loaded, const QString& input, const QString& output,
                ExportOptions options)
{
    if (QFileInfo::exists(output)) {
        options.inputs = QStringList{input} + loaded.sideFiles;
        requireNoLoss(options.inputs, output, loaded);
    }
    if (isNativePath(output)) {
        saveFile(document, output);
        return 0;
    }
    options.redraw = redrawn;
    Progress unwatched;
    const ExportReport report = exportFile(document, output, options, unwatched);
    std::cout << report.text().toStdString() << std::flush;
    if (report.strays) {
        std::cerr << "keyarc: " << output.toStdString() << ": written, but it misses its tolerance\n";
        return 3;
    }
    return 0;
}

} // namespace keyarc
