#include "app/CommandLine.h"
#include "core/base/Limits.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/io/Packing.h"
#include "core/io/SideFiles.h"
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

/// Only a scene that was read whole is sure to hold as much when it is written again.
void requireNoLoss(const QStringList& inputs, const QString& output, const Loaded& loaded)
{
    const auto input = std::ranges::find_if(inputs, [&](const QString& file) { return isSameFile(file, output); });
    const bool resaved = input == inputs.begin() && isNativePath(*input) && isNativePath(output);
    if (input == inputs.end() || (resaved && loaded.warnings.isEmpty())) {
        return;
    }
    const QString cause = input != inputs.begin() ? QString("it is %1, which the input needs").arg(*input)
        : resaved                                 ? "it is the input, and would lose what Keyarc could not read in it"
                  : "it is the input, and could lose what the conversion does not carry";
    throw Error(output + ": not written, since " + cause + ". Choose another name");
}

/// Names each outside file, whatever becomes of it.
void packIfAsked(const QString& path, Loaded& loaded, bool asked)
{
    if (!asked && !loaded.outsideData.isEmpty()) {
        throw Error(
            QString("%1: it takes data from outside its own folder: %2. Pass --pack to copy that into the output")
                .arg(path, loaded.outsideData.join(", ")));
    }
    const QStringList outside = loaded.outsideData + linkedFiles(loaded.document);
    if (asked) {
        packPictures(loaded.document);
    }
    const QStringList links = linkedFiles(loaded.document);
    for (const QString& file : outside) {
        const char* fate =
            !links.contains(file) ? " is packed" : (asked ? " stays a link" : " stays a link; --pack embeds it");
        std::cerr << "keyarc: the outside file " << file.toStdString() << fate << '\n';
    }
}

} // namespace

int runConvert(const Arguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Saves a file as a scene, or exports it and reports how well the export plays.");
    parser.addOptions({{"clip", "A clip to export, counted from 0. May be repeated; without it, all are.", "INDEX"},
                       {"frame", "The frame that an OBJ holds; without it, the clip's first.", "FRAME"},
                       {"in-place", "Takes the travel out of cycles."},
                       {"pack", "Embeds the files that the input names outside its own folder."},
                       {"splines", "Writes cubic keys to a glTF: fewer, but some readers ignore their tangents."},
                       {"tolerance", "How far a joint or a vertex may stray.", "UNITS", "0.001"},
                       {"angle-tolerance", "How far a joint may turn.", "DEGREES", "0.1"}});
    const QStringList paths = parseArguments(parser, arguments, {"IN", "OUT"});
    if (!isNativePath(paths[1]) && !exportFormatOf(paths[1])) {
        throw UsageError(paths[1] + ": the output must end in one of .keyarc, " + exportExtensions());
    }
    for (const QString& option : isNativePath(paths[1]) ? parser.optionNames() : QStringList()) {
        if (option != "pack") {
            throw UsageError(QString("--%1 is for exports; a scene is saved whole").arg(option));
        }
    }
    ExportOptions options{
        .inPlace = parser.isSet("in-place"),
        .tolerance = {numberOf(parser, "tolerance", 1e-6, 1000), numberOf(parser, "angle-tolerance", 1e-3, 45)},
        .splines = parser.isSet("splines")};
    if (parser.isSet("frame")) {
        options.frame = numberOf(parser, "frame", -limits::frame, limits::frame);
    }
    Loaded loaded = loadAndWarn(paths[0]);
    packIfAsked(paths[0], loaded, parser.isSet("pack"));
    const Document& document = loaded.document;
    if (QFileInfo::exists(paths[1])) {
        options.inputs = QStringList{paths[0]} + loaded.sideFiles;
        requireNoLoss(options.inputs, paths[1], loaded);
    }
    if (isNativePath(paths[1])) {
        saveFile(document, paths[1]);
        return 0;
    }
    for (const QString& index : parser.values("clip")) {
        if (const int clip = clipNumbered(index, document, paths[0]); std::ranges::count(options.clips, clip) == 0) {
            options.clips.push_back(clip);
        }
    }
    options.redraw = redrawn;
    Progress unwatched;
    const ExportReport report = exportFile(document, paths[1], options, unwatched);
    std::cout << report.text().toStdString() << std::flush;
    if (report.strays) {
        std::cerr << "keyarc: " << paths[1].toStdString() << ": written, but it misses its tolerance\n";
        return 3;
    }
    return 0;
}

} // namespace keyarc
