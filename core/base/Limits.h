#pragma once

#include <cstdint>

/// Input beyond these is refused. docs/file-format.md lists them for users.
namespace keyarc::limits {

constexpr std::int64_t fileBytes = std::int64_t{2000} << 20;
constexpr int nodes = 200'000;
constexpr int keysPerChannel = 10'000'000;
constexpr int verticesPerMesh = 20'000'000;
constexpr int unpackedNumbers = 1'000'000'000; ///< In the meshes and clips of an import.
constexpr int references = 1'000'000;          ///< In the glTF extensions that Keyarc passes through unread.
constexpr int materialParameters = 1000;
constexpr int customProperties = 2000; ///< On one node.
constexpr int fbxRecords = 20'000'000;
constexpr int bakedMorphs = 128;
constexpr int exportedFrames = 1'000'000;
constexpr int capturedFrames = 100'000; ///< In a clip that is retargeted, cleaned or looped.
constexpr int flightFrames = 10'000;
constexpr int flights = 10'000; ///< In one clip.
constexpr int nesting = 200;    ///< Brackets within brackets, in a file's text.
constexpr int pathPoints = 10'000;
constexpr int outlinePoints = 50'000;
constexpr int gradientStops = 256;
constexpr int dashLengths = 64;
constexpr int textLength = 2000; ///< Characters.
constexpr std::int64_t svgBytes = std::int64_t{64} << 20;
constexpr int artParts = 20'000;     ///< Shapes, layers and groups in one art file, with each `use` counted.
constexpr int artPoints = 1'000'000; ///< Likewise.
constexpr int artNesting = 100;
constexpr int svgPictures = 100; ///< The parts of an SVG that become pictures.
constexpr int svgRules = 10'000;
constexpr std::int64_t artPixels = 1'000'000'000; ///< In all the layers of a file.
constexpr int lottieFrames = 20'000;
constexpr int gridSide = 128; ///< Points along one axis of a lattice or a patch.
constexpr int gridPoints = 32'768;
constexpr int chainBones = 256;
constexpr int chainsSharingJoints = 32;
constexpr int pictureSide = 8192;
constexpr int strips = 2000;       ///< In one clip, with each repeat counted.
constexpr int stripNesting = 8;    ///< Sequences within sequences.
constexpr double stripSpeed = 100; ///< Times faster or slower.
constexpr int customGhosts = 100;
constexpr int blurSamples = 4096;
constexpr int blurSegments = 256;
constexpr int antialiasing = 64; ///< Samples in a pixel.
constexpr std::int64_t soundBytes = std::int64_t{400} << 20;
constexpr int soundSeconds = 1800;
constexpr int sounds = 500; ///< In one clip.
constexpr int referenceNodes = 100;
constexpr int footageFrames = 500'000;
constexpr int strokePoints = 20'000;
constexpr double frame = 1e8;   ///< Either side of zero.
constexpr double number = 1e15; ///< Either side of zero.
constexpr double lowestRate = 0.001;
constexpr double highestRate = 10'000;

} // namespace keyarc::limits
