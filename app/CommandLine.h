#pragma once

#include "core/base/Error.h"
#include "core/io/Files.h"

#include <QCommandLineParser>

namespace keyarc {

/// Ends the program with status 2, where any other Error gives 1.
struct UsageError : Error {
    using Error::Error;
};

/// The program's arguments, as main() received them.
struct Arguments {
    int& count;
    char** words;
};

/// Parses a subcommand's arguments and returns its files. Prints help and exits on --help.
QStringList parseArguments(QCommandLineParser& parser, const Arguments& arguments, const QStringList& fileNames);

/// "0,2.5,10:20" or "0:48:0.25".
[[nodiscard]] std::vector<double> parseTimes(const QString& option, const QString& list);

/// Loads a file and prints its warnings.
[[nodiscard]] Loaded loadAndWarn(const QString& path);
[[nodiscard]] Document loadDocument(const QString& path);

void addClipOption(QCommandLineParser& parser);
[[nodiscard]] int chosenClip(const QCommandLineParser& parser, const Document& document, const QString& path);

[[nodiscard]] int clipNumbered(const QString& index, const Document& document, const QString& path);
/// Throws Error, naming the file at `path`, if there is none.
[[nodiscard]] const Node& namedNode(const Document& document, const QString& name, const QString& path);

/// Throws Error unless there is a display to open.
void requireDisplay();

int runEditor(const Arguments& arguments);
int runSample(const Arguments& arguments);
int runConvert(const Arguments& arguments);
int runInfo(const Arguments& arguments);
int runRender(const Arguments& arguments);

} // namespace keyarc
