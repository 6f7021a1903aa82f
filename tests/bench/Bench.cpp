// Times the standard workloads, and prints one line of JSON. docs/performance.md explains the figures.
#include "core/base/Parallel.h"
#include "core/base/System.h"
#include "tests/bench/Timing.h"
#include "tests/bench/Workloads.h"

#include <QCommandLineParser>
#include <QCoreApplication>
#include <QJsonDocument>
#include <QProcess>
#include <iostream>

using namespace keyarc;
using namespace keyarc::bench;

namespace {

/// The JSON object that another program prints.
QJsonObject figuresFrom(const QString& program, const QStringList& arguments)
{
    QProcess child;
    child.setProcessChannelMode(QProcess::ForwardedErrorChannel);
    child.start(program, arguments);
    require(child.waitForFinished(-1), program + ": " + child.errorString());
    const QJsonObject figures = QJsonDocument::fromJson(child.readAllStandardOutput()).object();
    require(!figures.isEmpty(), program + " gave no figures");
    return figures;
}

const QMap<QString, std::function<QJsonObject(const QDir&)>> cases{
    {"crowd", [](const QDir& folder) { return timeWorkload(folder, "crowd", "chain0_9"); }},
    {"character", [](const QDir& folder) { return timeWorkload(folder, "character", "body"); }},
    {"mocap", [](const QDir& folder) { return timeWorkload(folder, "mocap", "joint63"); }},
    {"motion_path", timeMotionPath},
    {"lattice", timeLattice},
    {"threads", timeThreads},
    // Apart, so that Qt's window libraries do not count in the memory of the others.
    {"window",
     [](const QDir& folder) {
         return figuresFrom(QCoreApplication::applicationDirPath() + "/keyarc-window-bench",
                            {"--workloads", folder.path()});
     }},
};

} // namespace

int main(int argc, char** argv)
{
    keepFreedMemory();
    const QCoreApplication application(argc, argv);
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addOption({"threads", "Use at most so many threads.", "N", "1024"});
    parser.addPositionalArgument("FOLDER", "Holds crowd.glb, character.glb and mocap.glb.");
    parser.addPositionalArgument("CASE...",
                                 cases.keys().join(", ") + "; all if none is given. window needs a display.");
    parser.process(application);
    QStringList chosen = parser.positionalArguments();
    const int threads = parser.value("threads").toInt();
    const QString folder = chosen.isEmpty() ? QString() : chosen.takeFirst();
    if (folder.isEmpty() || threads < 1
        || !std::ranges::all_of(chosen, [](const QString& name) { return cases.contains(name); })) {
        parser.showHelp(2);
    }
    limitThreads(threads);

    QJsonObject results;
    bool failed = false;
    for (const QString& name : chosen.isEmpty() ? cases.keys() : chosen) {
        try {
            // Each case has a process of its own, so that its peak memory is its own.
            results[name] = chosen.size() == 1
                ? cases[name](folder)
                : figuresFrom(QCoreApplication::applicationFilePath(),
                              {"--threads", QString::number(threads), folder, name})[name]
                      .toObject();
        } catch (const std::exception& error) {
            results[name] = QJsonObject{{"error", error.what()}};
        }
        failed = failed || results[name].toObject().contains("error");
    }
    std::cout << QJsonDocument(results).toJson(QJsonDocument::Compact).toStdString() << '\n';
    return failed ? 1 : 0;
}
