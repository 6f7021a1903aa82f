#include "core/io/bvh/Bvh.h"
#include "tests/fuzz/Fuzzing.h"

using namespace keyarc;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    return fuzz::exercise(data, size, [](const QByteArray& bytes) { return readBvh(bytes).document; });
}
