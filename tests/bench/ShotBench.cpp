// Makes the production shot, and times its pose and its export on one thread. It leaves shot.keyarc and shot.glb in the
// folder that is given, and prints the figures as a JSON object. docs/performance.md explains them.

#include "core/base/Parallel.h"
#include "core/base/System.h"
#include "core/eval/Evaluator.h"
#include "core/eval/surface/Surface.h"
#include "core/io/Export.h"
#include "core/io/Files.h"
#include "tests/bench/Production.h"
#include "tests/bench/Timing.h"

#include <QDir>
#include <QJsonDocument>
#include <iostream>

using namespace keyarc;
using namespace keyarc::bench;

namespace {

/// Milliseconds for a frame's pose, with the vertices and normals of every surface.
QJsonObject timePoses(const Document& shot)
{
    constexpr int frames = 48;
    const Evaluator evaluator(shot, 0);
    Pose pose;
    const auto play = [&] {
        float last = 0;
        for (int frame = 0; frame < frames; ++frame) {
            evaluator.evaluateInto(pose, frame, frame);
            float sum = 0;
            for (const NodePose& node : pose.nodes) {
                const Surface surface = node.node->geometry() ? surfaceOf(pose, node) : Surface();
                sum += surface.deformed ? surface.positions().rightCols<1>().sum() : 0;
            }
            require(std::exchange(last, sum) != sum, "the vertices did not move");
        }
    };
    const double first = 1000 * secondsFor(play) / frames; // This one also simulates the springs.
    QJsonObject figures = measure(play, 5, 1000.0 / frames);
    figures["first"] = rounded(first);
    return figures;
}

} // namespace

int main(int argc, char** argv)
try {
    require(argc == 2, "Usage: keyarc-shot-bench FOLDER");
    keepFreedMemory();
    const QDir folder(QString::fromLocal8Bit(argv[1]));
    saveFile(productionShot(), folder.filePath("shot.keyarc"));
    const Document shot = loadFile(folder.filePath("shot.keyarc")).document;
    limitThreads(1);
    const auto exportIt = [&] {
        Progress unwatched;
        const ExportReport report = exportFile(shot, folder.filePath("shot.glb"), {}, unwatched);
        require(!report.strays, report.text());
    };
    const QJsonObject figures{{"pose_ms", timePoses(shot)}, {"export_s", measure(exportIt, 3)}};
    std::cout << QJsonDocument(figures).toJson(QJsonDocument::Compact).toStdString() << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
