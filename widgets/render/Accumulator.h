#pragma once

#include <QImage>

#include <vector>

namespace keyarc {

/// Averages opaque sRGB pictures of one size in linear light.
class Accumulator {
public:
    void add(const QImage& picture);
    [[nodiscard]] QImage average() const;

private:
    QSize m_size;
    std::vector<float> m_light;
    int m_count = 0;
};

} // namespace keyarc
