#include "app/CommandLine.h"
#include "core/base/System.h"
#include "core/ops/Parameter.h"
#include "widgets/media/Codecs.h"

#include <iostream>

namespace {

constexpr auto usage = R"(Usage:
  keyarc [FILE]                     Open the editor
  keyarc sample FILE --frames LIST  Print poses as JSON
  keyarc info FILE                  Summarise a file
  keyarc convert IN OUT             Save as .keyarc, or export .glb, .gltf, .fbx, .vrm, .bvh, .obj or Lottie .json
  keyarc ops [ID…]                  List the operations
  keyarc apply IN OUT ID [NAME=VALUE…]
                                    Run one of them
  keyarc render FILE OUT            Render to .png, .mp4, .webm, .mov or .gif
  keyarc --version
Add --help to a command for its options.
)";

int run(const keyarc::ProgramArguments& arguments)
{
    using namespace keyarc;
    const std::map<std::string, int (*)(const ProgramArguments&)> commands{
        {"sample", runSample}, {"convert", runConvert}, {"ops", runOps},
        {"apply", runApply},   {"info", runInfo},       {"render", runRender}};
    const std::string first = arguments.count > 1 ? arguments.words[1] : "";
    if (const auto command = commands.find(first); command != commands.end()) {
        return command->second(arguments);
    }
    if (first == "--help" || first == "-h" || first == "--version") {
        std::cout << (first == "--version" ? "Keyarc " KEYARC_VERSION "\n" : usage);
        return 0;
    }
    if (first.starts_with('-') || arguments.count > 2) {
        throw UsageError(QString("\"%1\" is not a command, or the only file to open").arg(first.c_str()));
    }
    return runEditor(arguments);
}

} // namespace

int main(int argc, char** argv)
{
    keyarc::keepFreedMemory();
    keyarc::lendPictureCodec();
    try {
        return run({argc, argv});
    } catch (const keyarc::UsageError& error) {
        std::cerr << "keyarc: " << error.what() << '\n' << usage;
        return 2;
    } catch (const keyarc::BadArguments& error) {
        std::cerr << "keyarc: " << error.what() << "\nkeyarc ops lists the operations and their parameters.\n";
        return 2;
    } catch (const std::exception& error) {
        std::cerr << "keyarc: " << error.what() << '\n';
        return 1;
    }
}
