#include "widgets/render/Accumulator.h"

#include "core/geometry/Mesh.h"

#include <span>

namespace keyarc {

void Accumulator::add(const QImage& picture)
{
    static const auto lightOf = [] {
        std::array<float, 256> table{};
        for (int level = 0; level < 256; ++level) {
            table[level] = static_cast<float>(srgbToLinear(level / 255.0));
        }
        return table;
    }();
    const QImage pixels = picture.convertToFormat(QImage::Format_RGB32);
    m_size = pixels.size();
    m_light.resize(std::size_t{3} * m_size.width() * m_size.height());
    float* light = m_light.data();
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(pixels.constBits()), m_light.size() / 3)) {
        *light++ += lightOf[qRed(pixel)];
        *light++ += lightOf[qGreen(pixel)];
        *light++ += lightOf[qBlue(pixel)];
    }
    ++m_count;
}

QImage Accumulator::average() const
{
    static constexpr int steps = 1 << 16; // Fine enough that every level comes back as itself.
    static const auto levelOf = [] {
        std::vector<uchar> table(steps + 1);
        for (int step = 0; step <= steps; ++step) {
            table[step] = static_cast<uchar>(std::lround(255 * linearToSrgb(static_cast<double>(step) / steps)));
        }
        return table;
    }();
    const float scale = static_cast<float>(steps) / m_count;
    const auto level = [&](float light) { return levelOf[std::min(static_cast<int>(light * scale), steps)]; };
    QImage result(m_size, QImage::Format_RGB32);
    const float* light = m_light.data();
    for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(result.bits()), m_light.size() / 3)) {
        pixel = qRgb(level(light[0]), level(light[1]), level(light[2]));
        light += 3;
    }
    return result;
}

} // namespace keyarc
