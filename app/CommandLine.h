#pragma once

#include "core/base/Error.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "core/ops/DeliverySettings.h"

#include <QCommandLineParser>

namespace keyarc {

/// Ends the program with status 2, where any other Error gives 1.
struct UsageError : Error {
    using Error::Error;
};

/// The program's arguments, as main() received them.
struct ProgramArguments {
    int& count;
    char** words;
};

/// Parses a subcommand's arguments and returns its files. Prints help and exits on --help. A last name in
/// brackets stands for any number of further words.
QStringList parseArguments(QCommandLineParser& parser, const ProgramArguments& arguments, const QStringList& fileNames);

/// "0,2.5,10:20" or "0:48:0.25".
[[nodiscard]] std::vector<double> parseTimes(const QString& option, const QString& list);

/// Loads a file and prints its warnings.
[[nodiscard]] Loaded loadAndWarn(const QString& path);
[[nodiscard]] Document loadDocument(const QString& path);

void addClipOption(QCommandLineParser& parser);
[[nodiscard]] int chosenClip(const QCommandLineParser& parser, const Document& document, const QString& path);

/// `text` is an index or a name.
[[nodiscard]] int clipGiven(const QString& text, const Document& document, const QString& path);
/// Throws Error, naming the file at `path`, if there is none.
[[nodiscard]] const Node& namedNode(const Document& document, const QString& name, const QString& path);

void addExportOptions(QCommandLineParser& parser);
/// Those that are set, for deliveryOf(). Throws UsageError unless `output` has the extension of a scene or of an
/// export, and the options suit it.
[[nodiscard]] Arguments exportArgumentsOf(const QCommandLineParser& parser, const QString& output);
/// Embeds outside files if --pack is set, and says what became of each.
void packAndTell(const QString& path, Loaded& loaded, const QCommandLineParser& parser);
/// Saves or exports a document that began as `loaded`, and returns the program's status.
int writeOutput(const Document& document, const Loaded& loaded, const QString& input, const QString& output,
                const Arguments& arguments);

/// Throws Error unless there is a display to open.
void requireDisplay();

int runEditor(const ProgramArguments& arguments);
int runSample(const ProgramArguments& arguments);
int runConvert(const ProgramArguments& arguments);
int runInfo(const ProgramArguments& arguments);
int runOps(const ProgramArguments& arguments);
int runApply(const ProgramArguments& arguments);
int runRender(const ProgramArguments& arguments);

} // namespace keyarc
