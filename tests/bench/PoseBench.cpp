// Prints the microseconds that a pose of each clip of a scene takes, as a JSON object by the clips' names.
#include "core/eval/Evaluator.h"
#include "core/io/Files.h"
#include "tests/bench/Timing.h"

#include <QJsonDocument>
#include <iostream>

using namespace keyarc;

int main(int argc, char** argv)
{
    if (argc != 2) {
        std::cerr << "Usage: keyarc-pose-bench FILE\n";
        return 2;
    }
    constexpr int poses = 20'000;
    const Document document = loadFile(QString::fromLocal8Bit(argv[1])).document;
    QJsonObject figures;
    for (int index = 0; index < std::ssize(document.clips); ++index) {
        const Evaluator evaluator(document, index);
        const Clip& clip = evaluator.clip();
        Pose pose;
        const auto play = [&] {
            for (int step = 0; step < poses; ++step) {
                const double frame = std::lerp(clip.start, clip.end, double(step) / poses);
                evaluator.evaluateInto(pose, frame, frame);
            }
        };
        figures[clip.name] = bench::measure(play, 7, 1e6 / poses)["wall"];
    }
    std::cout << QJsonDocument(figures).toJson(QJsonDocument::Compact).toStdString() << '\n';
}
