#pragma once

#include <QImage>
#include <vector>

namespace keyarc {

/// Averages sRGB pictures of one size in linear light, each colour weighted by its alpha.
class Accumulator {
public:
    Accumulator(QSize size, bool transparent);

    /// Adds whole rows, opaque or premultiplied, from `firstRow` down.
    void add(const QImage& rows, double weight, int firstRow = 0);
    /// Opaque, or with straight alpha. Every row must have been added to.
    [[nodiscard]] QImage average() const;

private:
    QSize m_size;
    bool m_transparent;
    std::vector<float> m_light; ///< Red, green, blue and alpha, premultiplied.
    std::vector<float> m_rowWeights;
};

} // namespace keyarc
