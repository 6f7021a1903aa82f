#include "widgets/output/Bleeding.h"

#include <cstring>

namespace keyarc {

QImage withColorsBled(const QImage& picture)
{
    constexpr int reach = 4; // Pixels.
    QImage bled = picture.convertToFormat(QImage::Format_RGBA8888);
    if (!picture.hasAlphaChannel()) {
        return bled;
    }
    const qsizetype width = bled.width();
    const qsizetype count = width * bled.height();
    uchar* pixels = bled.bits();
    // How far each pixel is from the one whose colour it has. A sweep each way makes it the city-block distance.
    std::vector<uchar> distance(count);
    for (qsizetype index = 0; index < count; ++index) {
        distance[index] = pixels[4 * index + 3] > 0 ? 0 : reach + 1;
    }
    const auto takeFrom = [&](qsizetype index, qsizetype neighbour) {
        if (distance[neighbour] + 1 < distance[index]) {
            distance[index] = distance[neighbour] + 1;
            std::memcpy(pixels + 4 * index, pixels + 4 * neighbour, 3);
        }
    };
    for (qsizetype row = 0; row < count; row += width) {
        for (qsizetype index = row; index < row + width; ++index) {
            index > row ? takeFrom(index, index - 1) : void();
            row > 0 ? takeFrom(index, index - width) : void();
        }
    }
    for (qsizetype end = count; end > 0; end -= width) {
        for (qsizetype index = end - 1; index >= end - width; --index) {
            index < end - 1 ? takeFrom(index, index + 1) : void();
            end < count ? takeFrom(index, index + width) : void();
        }
    }
    return bled;
}

} // namespace keyarc
