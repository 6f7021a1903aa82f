#pragma once

#include "core/base/Error.h"
#include "core/eval/Evaluator.h"
#include "core/io/scene/SceneFile.h"

namespace keyarc::fuzz {

/// A reader may refuse its input. What it accepts must play, and must save to a file that opens.
template <class Read>
int exercise(const std::uint8_t* data, std::size_t size, const Read& read)
{
    std::optional<Document> document;
    try {
        document = read(QByteArray(reinterpret_cast<const char*>(data), static_cast<qsizetype>(size)));
    } catch (const Error&) {
        return 0;
    }
    (void)Evaluator(*document, 0).evaluate(document->clips.front()->start + 1.5);
    (void)readScene(writeScene(*document));
    return 0;
}

} // namespace keyarc::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer names it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);
