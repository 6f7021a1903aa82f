#include "widgets/render/Slicer.h"

namespace keyarc {
namespace {

// As Mesa's software rasteriser spends its time, in triangles of a shadow or a depth pass.
constexpr double litTriangle = 3.5;
constexpr double litPixel = 0.3;
constexpr double plainPixel = 0.03;
constexpr double newBatch = 1000;

} // namespace

Slicer::Slicer(std::vector<Batch> batches, const QRect& region)
    : m_batches(std::move(batches))
    , m_region(region)
{
}

void Slicer::take(Slice& slice, const Vec2& share) const
{
    const Batch& batch = m_batches[m_batch];
    if (slice.batches.empty() || m_instance == 0 || slice.batches.back().share != share) {
        slice.batches.push_back(batch);
        slice.batches.back().instances.clear();
        slice.batches.back().share = share;
        slice.work += newBatch;
    }
    slice.batches.back().instances.push_back(batch.instances[m_instance]);
}

void Slicer::advance()
{
    m_share = m_rows = 0;
    if (++m_instance == m_batches[m_batch].instances.size()) {
        m_instance = 0;
        ++m_batch;
    }
}

Slicer::Slice Slicer::next(double work)
{
    Slice slice{.scissor = m_region};
    if (std::exchange(m_atStart, false) && std::isinf(work)) {
        slice.batches = std::exchange(m_batches, {});
    }
    while (!isDone()) {
        const Batch& batch = m_batches[m_batch];
        const QRect pixels = batch.pixels[m_instance] & m_region;
        const bool lit = batch.pass == Pass::Scene || batch.pass == Pass::Subject || batch.pass == Pass::Floor;
        const double triangles = (lit ? litTriangle : 1) * batch.surface.mesh->parts[batch.part].indexCount / 3;
        const double row = pixels.width() * (lit ? litPixel : plainPixel);
        const double whole = triangles + row * pixels.height();
        if (m_rows == 0 && slice.work + (1 - m_share) * whole <= work) {
            take(slice, {m_share, 1});
            slice.work += (1 - m_share) * whole;
            advance();
            continue;
        }
        if (!slice.batches.empty()) {
            break;
        }
        if (m_rows > 0 || (m_share == 0 && triangles < work / 4 && row > 0)) {
            const int rows = int(std::clamp((work - triangles) / row, 1.0, double(pixels.height() - m_rows)));
            take(slice, {0, 1});
            slice.scissor = QRect(pixels.left(), pixels.top() + m_rows, pixels.width(), rows);
            slice.work += triangles + row * rows;
            (m_rows += rows) == pixels.height() ? advance() : void();
        } else {
            const double end = std::min(m_share + work / whole, 1.0);
            take(slice, {m_share, end});
            slice.work += (end - m_share) * whole;
            (m_share = end) == 1 ? advance() : void();
        }
        break;
    }
    return slice;
}

} // namespace keyarc
