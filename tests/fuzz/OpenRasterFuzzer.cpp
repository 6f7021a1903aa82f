#include "core/io/art/LayeredArt.h"
#include "core/io/scene/SceneLimits.h"
#include "tests/fuzz/Fuzzing.h"

using namespace keyarc;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    return fuzz::exercise(data, size, [](const QByteArray& bytes) {
        Document document = readOpenRaster(bytes).document;
        requireWithinLimits(document);
        return document;
    });
}
