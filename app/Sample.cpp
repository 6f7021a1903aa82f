#include "app/CommandLine.h"
#include "core/eval/Evaluator.h"
#include "core/eval/surface/Surface.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <iostream>

namespace keyarc {
namespace {

template <class Numbers>
QJsonArray toJson(const Numbers& numbers)
{
    QJsonArray array;
    for (const double number : numbers.reshaped()) {
        array.append(number);
    }
    return array;
}

QJsonObject describe(const Pose& pose, bool bounds, const Node* verticesOf)
{
    QVariantMap matrices;
    for (const NodePose& node : pose.nodes) {
        matrices.insert(node.node->name, toJson(node.world.matrix()));
    }
    QJsonObject line{{"frame", pose.frame}, {"nodes", QJsonObject::fromVariantMap(matrices)}};
    if (const Box3 box = bounds ? vertexBounds(pose) : Box3(); !box.isEmpty()) {
        line["bounds"] = QJsonObject{{"min", toJson(box.min())}, {"max", toJson(box.max())}};
    }
    if (verticesOf && verticesOf->geometry()) {
        const Eigen::Matrix3Xd points = surfaceOf(pose, pose.of(verticesOf->id)).worldPositions();
        QJsonArray vertices;
        for (const auto& point : points.colwise()) {
            vertices.append(toJson(point));
        }
        line["vertices"] = vertices;
    }
    return line;
}

} // namespace

int runSample(const ProgramArguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Prints a line of JSON for each time, with every node's object-to-world matrix.");
    parser.addOptions({{"frames", "Times in frames, such as 0,2.5,10:20 or 0:48:0.25.", "LIST"},
                       {"seconds", "Times in seconds.", "LIST"},
                       {"bounds", "Add the box of all deformed vertices."},
                       {"vertices", "Add this node's deformed vertices.", "NAME"}});
    addClipOption(parser);
    const QString path = parseArguments(parser, arguments, {"FILE"}).front();
    const bool inSeconds = parser.isSet("seconds");
    if (inSeconds == parser.isSet("frames")) {
        throw UsageError("sample takes either --frames or --seconds");
    }
    const QString option = inSeconds ? "seconds" : "frames";
    const std::vector<double> times = parseTimes(option, parser.values(option).join(','));

    const Document document = loadDocument(path);
    const Evaluator evaluator(document, chosenClip(parser, document, path));
    const Node* verticesOf = parser.isSet("vertices") ? &namedNode(document, parser.value("vertices"), path) : nullptr;
    for (const double time : times) {
        double frame = inSeconds ? time * document.fps : time;
        // The product may fall a last digit short of a whole frame, which would read the step before.
        if (inSeconds && std::abs(frame - std::round(frame)) < 1e-14 * std::abs(frame)) {
            frame = std::round(frame);
        }
        QJsonObject line = describe(evaluator.evaluate(frame), parser.isSet("bounds"), verticesOf);
        line["seconds"] = inSeconds ? time : time / document.fps;
        std::cout << QJsonDocument(line).toJson(QJsonDocument::Compact).constData() << '\n';
    }
    if (!std::cout.flush()) {
        throw Error("the output cannot be written");
    }
    return 0;
}

} // namespace keyarc
