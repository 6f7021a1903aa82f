#include "core/io/scene/SceneLimits.h"
#include "core/io/svg/Svg.h"
#include "core/pictures/ArtHost.h"
#include "tests/fuzz/Fuzzing.h"

using namespace keyarc;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    // The program's own fonts and pictures are other libraries' work, so these stand in for them.
    artHost().drawSvg = [](const Image&, int) { return Raster{2, 2, QByteArray(16, '\x80'), true}; };
    artHost().shape = [](const QString& text, const QString& font) {
        ShapedText shaped{{text, font}};
        for (int index = 0; index < text.size(); ++index) {
            const std::array corners{Vec2(0, 0), Vec2(0.5, 0), Vec2(0, 0.7)};
            shaped.lettering.glyphs.push_back({{polyline(corners, true)}, 0.6 * index, 0.6, 0, index});
        }
        return shaped;
    };
    return fuzz::exercise(data, size, [](const QByteArray& bytes) {
        Document document = readSvg(bytes, {}).document;
        requireWithinLimits(document);
        return document;
    });
}
