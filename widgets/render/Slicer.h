#pragma once

#include "widgets/render/DrawList.h"

namespace keyarc {

/// Cuts a draw list into slices which, drawn in turn on one canvas, give the same picture. Work is counted in
/// triangles, with pixels converted to those.
class Slicer {
public:
    struct Slice {
        std::vector<Batch> batches;
        QRect scissor;
        double work = 0;
    };

    Slicer(std::vector<Batch> batches, const QRect& region);

    [[nodiscard]] bool isAtStart() const { return m_atStart; }
    [[nodiscard]] bool isDone() const { return m_batch == m_batches.size(); }
    /// Takes about as much as `work`, which may be infinite.
    [[nodiscard]] Slice next(double work);

private:
    void take(Slice& slice, const Vec2& share) const;
    void advance();

    std::vector<Batch> m_batches;
    QRect m_region;
    bool m_atStart = true;
    // How far the list has been taken. An instance is cut by its elements or by rows, and never by both.
    std::size_t m_batch = 0;
    std::size_t m_instance = 0;
    double m_share = 0;
    int m_rows = 0;
};

} // namespace keyarc
