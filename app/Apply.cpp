#include "app/CommandLine.h"
#include "core/ops/Descriptions.h"
#include "core/ops/Operation.h"

#include <QJsonDocument>
#include <iostream>

namespace keyarc {
namespace {

Arguments parsedArguments(const Operation& operation, const QStringList& words)
{
    Arguments values;
    for (const QString& word : words) {
        if (!word.contains('=')) {
            throw BadArguments(QString("\"%1\" is not NAME=VALUE").arg(word));
        }
        const QString name = word.section('=', 0, 0);
        values[name] = operation.parameter(name).parsed(word.section('=', 1));
    }
    return values;
}

} // namespace

int runOps(const ProgramArguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Lists the operations that apply runs, with their parameters.");
    parser.addOption({"json", "Prints a list of objects."});
    const QStringList ids = parseArguments(parser, arguments, {"[ID…]"});
    std::vector<Operation> chosen;
    std::ranges::transform(ids, std::back_inserter(chosen), operationCalled);
    const auto listed = ids.isEmpty() ? operations() : chosen;
    if (parser.isSet("json")) {
        std::cout << QJsonDocument(describeOperations(listed)).toJson().constData();
        return 0;
    }
    for (const Operation& operation : listed) {
        std::cout << operationHelp(operation).toStdString() << '\n';
    }
    return 0;
}

int runApply(const ProgramArguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Runs one operation, prints its report, and writes OUT as convert would.");
    parser.addOptions({{"select", "Selects a node. May be repeated; the last is the active one.", "NODE"},
                       {"frame", "The playhead; by default, the clip's first frame.", "FRAME"},
                       {"auto-key", "Keys what the operation changes."},
                       {"pack", "Embeds the files that the input names outside its own folder."}});
    addClipOption(parser);
    addExportOptions(parser);
    const QStringList words = parseArguments(parser, arguments, {"IN", "OUT", "ID", "[NAME=VALUE…]"});
    const QString& input = words[0];
    Arguments settings = exportArgumentsOf(parser, words[1]);
    const Operation& operation = operationCalled(words[2]);
    const Arguments values = parsedArguments(operation, words.mid(3));
    const std::vector<double> frames =
        parser.isSet("frame") ? parseTimes("frame", parser.value("frame")) : std::vector<double>();
    if (frames.size() > 1) {
        throw UsageError("--frame takes one frame");
    }

    Loaded loaded = loadAndWarn(input);
    packAndTell(input, loaded, parser);
    SceneEditor editor;
    editor.open(loaded.document);
    editor.setClip(chosenClip(parser, loaded.document, input));
    editor.setFrame(frames.empty() ? editor.clip().start : frames.front());
    editor.setAutoKey(parser.isSet("auto-key"));
    for (const QString& name : parser.values("select")) {
        editor.select({&namedNode(loaded.document, name, input).id, 1}, SelectMode::Add);
    }

    Progress unwatched;
    const QString report = editor.apply(operation.id, values, unwatched);
    std::cout << (report.isEmpty() ? operation.stepName() : report).toStdString() << '\n';
    if (!editor.history().canUndo()) {
        std::cerr << "keyarc: warning: " << operation.id.toStdString() << " changed nothing\n";
    } else if (editor.clip().unkeyedAt(editor.frame())) {
        std::cerr
            << "keyarc: warning: this frame has changes that are not keyed, and so do not play; --auto-key keys them\n";
    }
    // A format that holds one clip, or one frame, takes the one that was worked on.
    if (const ExportFormat* format = exportFormatOf(words[1]); format && format->holds != Holds::Clips) {
        settings["clips"] = editor.clip().name;
        settings["frame"] = editor.frame();
    }
    return writeOutput(editor.document(), loaded, input, words[1], settings);
}

} // namespace keyarc
