#include "app/CommandLine.h"
#include "core/io/Summary.h"

#include <iostream>

namespace keyarc {

int runInfo(const Arguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Summarises a scene, or any file that Keyarc imports.");
    const QString path = parseArguments(parser, arguments, {"FILE"}).front();
    const QString summary = summaryOf(loadDocument(path));
    std::cout << path.toStdString() << '\n' << summary.toStdString();
    return 0;
}

} // namespace keyarc
