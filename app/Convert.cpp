#include "app/CommandLine.h"

#include "core/io/Files.h"

namespace keyarc {

int runConvert(const Arguments& arguments)
{
    QCommandLineParser parser;
    parser.setApplicationDescription("Saves a scene, or any file that Keyarc imports, as a .keyarc file.");
    const QStringList paths = parseArguments(parser, arguments, {"IN", "OUT"});
    if (!isNativePath(paths[1])) {
        throw UsageError(paths[1] + ": the output must end in .keyarc");
    }
    saveFile(loadDocument(paths[0]), paths[1]);
    return 0;
}

} // namespace keyarc
