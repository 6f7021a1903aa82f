#include "app/CommandLine.h"
#include "core/io/Summary.h"
#include "core/ops/Descriptions.h"

#include <QJsonDocument>
#include <iostream>

namespace keyarc {

int runInfo(const ProgramArguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Summarises a scene, or any file that Keyarc imports.");
    parser.addOption({"json", "Prints an object with the frame rate, the clips and the nodes."});
    const QString path = parseArguments(parser, arguments, {"FILE"}).front();
    if (parser.isSet("json")) {
        std::cout << QJsonDocument(describeScene(loadDocument(path))).toJson().constData();
        return 0;
    }
    const QString summary = summaryOf(loadDocument(path));
    std::cout << path.toStdString() << '\n' << summary.toStdString();
    return 0;
}

} // namespace keyarc
