#include "app/CommandLine.h"
#include "core/base/Limits.h"
#include "core/io/Converting.h"
#include "core/ops/Delivering.h"
#include "core/scene/Units.h"
#include "widgets/render/Images.h"

#include <QFileInfo>
#include <iostream>
#include <ranges>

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

QString optionOf(const Parameter& parameter)
{
    return QString(parameter.name).replace('_', '-');
}

/// Each command has its own --clip and --frame.
auto exportParameters()
{
    return deliveryParameters()
        | std::views::filter([](const Parameter& one) { return one.name != "clips" && one.name != "frame"; });
}

/// For a file that does not say what its unit is, or which way is up.
ImportSpace spaceOf(const QCommandLineParser& parser)
{
    const auto up = QStringList{"y", "z", "x"}.indexOf(parser.value("up").toLower());
    if (up < 0) {
        throw UsageError(QString("--up: \"%1\" is not x, y or z").arg(parser.value("up")));
    }
    return {numberOf(parser, "scale", 1e-6, 1e6), static_cast<UpAxis>(up)};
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
         {"scale", "Multiplies the input's lengths: 0.01 for an OBJ or a BVH in centimetres.", "FACTOR", "1"},
         {"up", "The input's axis that is to point up: y, z or x.", "AXIS", "y"},
         {"pack", "Embeds the files that the input names outside its own folder."}});
    addExportOptions(parser);
    const QStringList paths = parseArguments(parser, arguments, {"IN", "OUT"});
    Arguments settings = exportArgumentsOf(parser, paths[1]);
    const ImportSpace space = spaceOf(parser);
    requireExportFor(parser, "clip", paths[1]);
    requireExportFor(parser, "frame", paths[1]);
    if (parser.isSet("frame")) {
        settings["frame"] = numberOf(parser, "frame", -limits::frame, limits::frame);
    }
    Loaded loaded = loadAndWarn(paths[0]);
    packAndTell(paths[0], loaded, parser);

    applySpace(loaded.document, space);
    for (const QString& text : parser.values("clip")) {
        settings["clips"] = settings["clips"].toStringList()
            << loaded.document.clips[clipGiven(text, loaded.document, paths[0])]->name;
    }
    return writeOutput(loaded.document, loaded, paths[0], paths[1], settings);
}

void addExportOptions(QCommandLineParser& parser)
{
    for (const Parameter& parameter : exportParameters()) {
        const QString choices = parameter.choices.isEmpty() ? QString() : ": " + parameter.choices.join(", ");
        const bool isFlag = parameter.type == ParameterType::Flag;
        const QString value =
            parameter.type == ParameterType::Names ? "NODE" : parameter.name.section('_', -1).toUpper();
        parser.addOption({optionOf(parameter), parameter.label + choices + '.', isFlag ? QString() : value});
        if (isFlag) {
            QCommandLineOption opposite("no-" + optionOf(parameter), "Leaves them out.");
            opposite.setFlags(parameter.name == "controls" ? QCommandLineOption::Flags()
                                                           : QCommandLineOption::HiddenFromHelp);
            parser.addOption(opposite);
        }
    }
}

Arguments exportArgumentsOf(const QCommandLineParser& parser, const QString& output)
{
    if (!isNativePath(output) && !exportFormatOf(output)) {
        throw UsageError(output + ": the output must end in one of .keyarc, " + exportExtensions());
    }
    Arguments arguments;
    for (const Parameter& parameter : exportParameters()) {
        const QString option = optionOf(parameter);
        const bool off = parameter.type == ParameterType::Flag && parser.isSet("no-" + option);
        if (!off && !parser.isSet(option)) {
            continue;
        }
        requireExportFor(parser, off ? "no-" + option : option, output);
        Parameter named = parameter;
        named.name = "--" + option;
        arguments[parameter.name] = parameter.type == ParameterType::Flag ? QVariant(!off)
            : parameter.type == ParameterType::Names                      ? QVariant(parser.values(option))
                                                                          : named.parsed(parser.value(option));
    }
    return arguments;
}

void packAndTell(const QString& path, Loaded& loaded, const QCommandLineParser& parser)
{
    for (const QString& line : packIfAsked(path, loaded, parser.isSet("pack"), "--pack")) {
        std::cerr << "keyarc: " << line.toStdString() << '\n';
    }
}

int writeOutput(const Document& document, const Loaded& loaded, const QString& input, const QString& output,
                const Arguments& arguments)
{
    const QStringList inputs = QStringList{input} + loaded.sideFiles;
    if (isNativePath(output)) {
        requireNoLoss(inputs, output, loaded);
        saveFile(document, output);
        return 0;
    }
    if (repeatsDelivery(document, output, arguments)) {
        std::cerr << "keyarc: using the scene's saved export settings; --preset none ignores them\n";
    }
    Delivery delivery = deliveryOf(document, output, arguments);
    delivery.file = output;
    std::ranges::for_each(filesOf(document, delivery),
                          [&](const QString& file) { requireNoLoss(inputs, file, loaded); });
    Progress unwatched;
    const ExportReport report = deliver(document, delivery, {.redraw = redrawn, .inputs = inputs}, unwatched);
    std::cout << report.text().toStdString() << std::flush;
    if (report.strays) {
        std::cerr << "keyarc: " << output.toStdString() << ": written, but it misses its tolerance\n";
        return 3;
    }
    return 0;
}

} // namespace keyarc
