#include "app/CommandLine.h"

#include "core/base/Limits.h"
#include "core/base/System.h"
#include "core/io/Converting.h"
#include "core/ops/Addresses.h"

#include <iostream>

namespace keyarc {

QStringList parseArguments(QCommandLineParser& parser, const ProgramArguments& arguments, const QStringList& fileNames)
{
    QStringList words;
    std::transform(arguments.words + 1, arguments.words + arguments.count, std::back_inserter(words),
                   [](const char* word) { return QString::fromLocal8Bit(word); });
    parser.addOption({{"h", "help"}, "Show this help."});
    for (const QString& name : fileNames) {
        parser.addPositionalArgument(name, {});
    }
    if (!parser.parse(words)) {
        throw UsageError(parser.errorText());
    }
    if (parser.isSet("help")) {
        const QCoreApplication application(arguments.count, arguments.words);
        std::cout << parser.helpText().replace(" [options]", ' ' + words.front() + " [options]").toStdString()
                  << std::flush;
        std::exit(0);
    }
    const bool open = !fileNames.isEmpty() && fileNames.back().startsWith('[');
    if (const auto count = parser.positionalArguments().size();
        open ? count < fileNames.size() - 1 : count != fileNames.size()) {
        throw UsageError(
            QString("%1 takes %2")
                .arg(words.front(), fileNames.isEmpty() ? "no file" : fileNames.join(open ? " " : " and ")));
    }
    return parser.positionalArguments();
}

std::vector<double> parseTimes(const QString& option, const QString& list)
{
    constexpr double mostTimes = 1e7;
    std::vector<double> times;
    for (const QString& entry : list.split(',')) {
        const auto bad = [&](const QString& cause) {
            return UsageError(QString("--%1: \"%2\" %3").arg(option, entry, cause));
        };
        std::vector<double> numbers;
        for (const QString& part : entry.split(':')) {
            bool ok = false;
            numbers.push_back(part.toDouble(&ok));
            if (!ok || numbers.size() > 3 || !(std::abs(numbers.back()) <= limits::frame)) {
                throw bad(QString("is not a number within ±%1, FIRST:LAST or FIRST:LAST:STEP").arg(limits::frame));
            }
        }
        const double step = numbers.size() == 3 ? numbers[2] : 1;
        const double steps = numbers.size() == 1 ? 0 : std::floor((numbers[1] - numbers[0]) / step + 1e-9);
        if (step == 0 || steps < 0) {
            throw bad("never reaches its end");
        }
        if (steps + static_cast<double>(times.size()) >= mostTimes) {
            throw bad(QString("passes the limit of %1 times").arg(mostTimes, 0, 'f', 0));
        }
        for (int index = 0; index <= steps; ++index) {
            times.push_back(numbers[0] + index * step);
        }
    }
    return times;
}

Loaded loadAndWarn(const QString& path)
{
    Loaded loaded = loadFile(path);
    for (const QString& warning : remarksOn(loaded)) {
        std::cerr << "keyarc: warning: " << path.toStdString() << ": " << warning.toStdString() << '\n';
    }
    return loaded;
}

Document loadDocument(const QString& path)
{
    return loadAndWarn(path).document;
}

void addClipOption(QCommandLineParser& parser)
{
    parser.addOption({"clip", "The clip to play, by name or counted from 0.", "CLIP", "0"});
}

int chosenClip(const QCommandLineParser& parser, const Document& document, const QString& path)
{
    return clipGiven(parser.value("clip"), document, path);
}

int clipGiven(const QString& text, const Document& document, const QString& path)
{
    bool ok = false;
    const int clip = text.toInt(&ok);
    if (!ok || clip < 0) {
        try {
            return clipCalled(document, text);
        } catch (const Error& error) {
            throw UsageError("--clip: " + error.message());
        }
    }
    if (clip >= std::ssize(document.clips)) {
        throw Error(path + QString(": there is no clip %1; the last is %2").arg(clip).arg(document.clips.size() - 1));
    }
    return clip;
}

const Node& namedNode(const Document& document, const QString& name, const QString& path)
{
    try {
        return document.node(nodeCalled(document, name));
    } catch (const Error& error) {
        throw Error(path + ": " + error.message());
    }
}

void requireDisplay()
{
    // Qt would abort.
    if (!hasDisplay()) {
        throw Error("there is no display; without a screen, run this under xvfb-run");
    }
}

} // namespace keyarc
