#include "widgets/render/blur/Accumulator.h"

#include "core/geometry/Mesh.h"

#include <span>

namespace keyarc {

using PixelLight = Eigen::Map<Eigen::Array4f>;

Accumulator::Accumulator(QSize size, bool transparent)
    : m_size(size)
    , m_transparent(transparent)
    , m_light(std::size_t{4} * size.width() * size.height())
    , m_rowWeights(size.height())
{
}

void Accumulator::add(const QImage& rows, double weight, int firstRow)
{
    static const auto lightOf = [] {
        std::array<float, 256> table{};
        for (int level = 0; level < 256; ++level) {
            table[level] = static_cast<float>(srgbToLinear(level / 255.0));
        }
        return table;
    }();
    const QImage pixels = m_transparent ? rows.convertToFormat(QImage::Format_ARGB32) : rows;
    const auto share = static_cast<float>(weight);
    float* sum = &m_light[std::size_t{4} * m_size.width() * firstRow];
    QRgb last = 0;
    Eigen::Array4f light = Eigen::Array4f::Zero();
    for (const QRgb pixel : std::span(reinterpret_cast<const QRgb*>(pixels.constBits()), pixels.sizeInBytes() / 4)) {
        if (pixel != last) {
            light = Eigen::Array4f(lightOf[qRed(pixel)], lightOf[qGreen(pixel)], lightOf[qBlue(pixel)], 1)
                * (share * float(qAlpha(pixel)) / 255);
            last = pixel;
        }
        PixelLight{sum} += light;
        sum += 4;
    }
    std::ranges::for_each(std::span(m_rowWeights).subspan(firstRow, rows.height()), [&](float& row) { row += share; });
}

QImage Accumulator::average() const
{
    static constexpr int steps = 1 << 15; // Fine enough for every 8-bit level to survive the round trip.
    static const auto levelOf = [] {
        std::vector<uchar> table(steps + 1);
        for (int step = 0; step <= steps; ++step) {
            table[step] = static_cast<uchar>(std::lround(255 * linearToSrgb(static_cast<double>(step) / steps)));
        }
        return table;
    }();
    QImage result(m_size, m_transparent ? QImage::Format_ARGB32 : QImage::Format_RGB32);
    const float* sum = m_light.data();
    for (int row = 0; row < m_size.height(); ++row) {
        const float toAlpha = 255 / m_rowWeights[row];
        for (QRgb& pixel : std::span(reinterpret_cast<QRgb*>(result.scanLine(row)), m_size.width())) {
            const Eigen::Array4i light =
                (Eigen::Array4f(sum) * (steps / std::max(sum[3], 1e-20F)) + 0.5F).min(float(steps)).cast<int>();
            pixel = qRgba(levelOf[light[0]], levelOf[light[1]], levelOf[light[2]],
                          m_transparent ? qRound(sum[3] * toAlpha) : 255);
            sum += 4;
        }
    }
    return result;
}

} // namespace keyarc
