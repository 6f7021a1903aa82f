#include "core/deform/Lattice.h"

#include "core/base/HotLoop.h"

#include <future>

namespace keyarc {
namespace {

/// Four floats, so that each is one vector register. The last is unused.
using Lanes = Eigen::Vector4f;

template <class Row>
struct Blend {
    int first = 0;
    Row weights;
    Row slopes;
};

/// A basis of equal pieces, each cubic at most, as a table of their coefficients. Rows are padded to four points.
class CubicAxis {
public:
    explicit CubicAxis(const SplineBasis& basis)
        : m_order(basis.order())
    {
        const auto pieces = std::ssize(basis.breaks()) - 1;
        const Vec4 samples(0.125, 0.375, 0.625, 0.875);
        Mat4 powers;
        powers << Vec4::Ones(), samples, samples.cwiseAbs2(), samples.array().cube().matrix();
        for (int piece = 0; piece < pieces; ++piece) {
            const Vec4 parameters = (samples.array() + piece) / pieces;
            const int first = basis.at(parameters[0]).first;
            Mat4 weights = Mat4::Zero();
            weights.leftCols(m_order) = basis.table(parameters).middleCols(first, m_order);
            m_pieces.emplace_back(first, (powers.inverse() * weights).transpose().cast<float>());
        }
        m_count = static_cast<float>(pieces);
    }

    [[nodiscard]] int order() const { return m_order; }
    [[nodiscard]] static constexpr int paddedOrder() { return 4; }

    [[nodiscard]] Blend<Lanes> at(float parameter) const
    {
        const int piece = static_cast<int>(std::min(parameter * m_count, m_count - 1));
        const float t = parameter * m_count - static_cast<float>(piece);
        const auto& [first, powers] = m_pieces[piece];
        const Lanes high = t * powers.col(3) + powers.col(2);
        const Lanes middle = t * high + powers.col(1);
        return {first, t * middle + powers.col(0), m_count * (t * (t * powers.col(3) + high) + middle)};
    }

private:
    int m_order;
    float m_count = 1;
    std::vector<std::pair<int, Eigen::Matrix4f>> m_pieces;
};

/// Of any degree, and slower.
class GeneralAxis {
public:
    using Row = Eigen::Matrix<float, Eigen::Dynamic, 1, Eigen::ColMajor, limits::netSide>;

    explicit GeneralAxis(SplineBasis basis)
        : m_basis(std::move(basis))
    {
    }

    [[nodiscard]] int order() const { return m_basis.order(); }
    [[nodiscard]] int paddedOrder() const { return order(); }

    [[nodiscard]] Blend<Row> at(float parameter) const
    {
        const SplineBasis::Span span = m_basis.at(parameter);
        return {span.first, span.weights.cast<float>(), span.slopes.cast<float>()};
    }

private:
    SplineBasis m_basis;
};

/// A move, in the vertices' space, and its slopes along the box's axes.
struct Move {
    Lanes value = Lanes::Zero();
    Lanes byX = Lanes::Zero();
    Lanes byY = Lanes::Zero();
    Lanes byZ = Lanes::Zero();
};

template <class Axis>
class Deformer {
public:
    Deformer(const Cage& cage, const Affine& toBox)
        : m_axes{Axis(cage.net.basisAlong(0)), Axis(cage.net.basisAlong(1)), Axis(cage.net.basisAlong(2))}
        , m_row(cage.net.stride(1))
        , m_layer(cage.net.stride(2))
        , m_falloff(static_cast<float>(cage.falloff))
        , m_toUnit((Eigen::Translation3d(Vec3::Constant(0.5)) * toBox).matrix().cast<float>())
        , m_offsets(cage.offsets.cols() + 3, Lanes::Zero())
    {
        m_toUnit.bottomRows(cage.net.counts.z() == 1 ? 2 : 1).setZero();
        const Mat3 fromBox = toBox.linear().inverse();
        for (Eigen::Index index = 0; index < cage.offsets.cols(); ++index) {
            m_offsets[index].template head<3>() = (fromBox * cage.offsets.col(index)).cast<float>();
        }
    }

    KEYARC_HOT_LOOP void deform(Vertices& vertices, Eigen::Index first, Eigen::Index last) const
    {
        const Eigen::Matrix4f toUnit = m_toUnit;
        for (Eigen::Index vertex = first; vertex < last; ++vertex) {
            auto place = vertices.positions.col(vertex);
            const Lanes unit =
                toUnit.col(0) * place.x() + toUnit.col(1) * place.y() + toUnit.col(2) * place.z() + toUnit.col(3);
            // In this order, what is not a number comes out as zero.
            const Lanes nearest = Lanes::Zero().cwiseMax(unit).cwiseMin(1.F);
            Move move = blend(nearest);
            if (const Lanes beyond = unit - nearest; beyond.squaredNorm() > onFace * onFace) {
                fade(move, beyond);
            }
            place += move.value.head<3>();
            if (vertices.normals.size() > 0) {
                const auto tangent = [&](int axis) -> Lanes {
                    return Lanes::Unit(axis) + move.byX * toUnit(0, axis) + move.byY * toUnit(1, axis)
                        + move.byZ * toUnit(2, axis);
                };
                const Lanes x = tangent(0);
                const Lanes y = tangent(1);
                const Lanes z = tangent(2);
                auto normal = vertices.normals.col(vertex);
                normal = (y.cross3(z) * normal.x() + z.cross3(x) * normal.y() + x.cross3(y) * normal.z()).head<3>();
            }
        }
    }

private:
    static constexpr float onFace = 2e-5F; // Well above the rounding of a float vertex.

    [[nodiscard]] Move blend(const Lanes& unit) const
    {
        const auto x = m_axes[0].at(unit.x());
        const auto y = m_axes[1].at(unit.y());
        const auto z = m_axes[2].at(unit.z());
        const int columns = m_axes[0].paddedOrder();
        Move whole;
        for (int k = 0; k < m_axes[2].order(); ++k) {
            Move layer;
            for (int j = 0; j < m_axes[1].order(); ++j) {
                const Lanes* row = &m_offsets[x.first + m_row * (y.first + j) + m_layer * (z.first + k)];
                Lanes value = x.weights[0] * row[0];
                Lanes byX = x.slopes[0] * row[0];
#pragma GCC unroll 3
                for (int i = 1; i < columns; ++i) {
                    value += x.weights[i] * row[i];
                    byX += x.slopes[i] * row[i];
                }
                layer.value += y.weights[j] * value;
                layer.byX += y.weights[j] * byX;
                layer.byY += y.slopes[j] * value;
            }
            whole.value += z.weights[k] * layer.value;
            whole.byX += z.weights[k] * layer.byX;
            whole.byY += z.weights[k] * layer.byY;
            whole.byZ += z.slopes[k] * layer.value;
        }
        return whole;
    }

    void fade(Move& move, const Lanes& beyond) const
    {
        const float distance = beyond.norm();
        const float t = m_falloff < 0 ? 0 : (distance < m_falloff ? distance / m_falloff : 1);
        const float share = 1 - t * t * (3 - 2 * t);
        const float slope = t > 0 && t < 1 ? -6 * t * (1 - t) / (m_falloff * distance) : 0;
        // The nearest point of the box stays put as the vertex goes farther out.
        const auto faded = [&](const Lanes& by, float out) -> Lanes {
            return (std::abs(out) > onFace / 2 ? 0 : share) * by + slope * out * move.value;
        };
        move = {share * move.value, faded(move.byX, beyond.x()), faded(move.byY, beyond.y()),
                faded(move.byZ, beyond.z())};
    }

    std::array<Axis, 3> m_axes;
    int m_row;
    int m_layer;
    float m_falloff;
    Eigen::Matrix4f m_toUnit; ///< To where the box is 0..1.
    std::vector<Lanes> m_offsets;
};

template <class Axis>
void deformWith(Vertices& vertices, const Cage& cage, const Affine& toBox)
{
    constexpr Eigen::Index worthAThread = 10'000; // Vertices.
    const Deformer<Axis> deformer(cage, toBox);
    const Eigen::Index count = vertices.positions.cols();
    const Eigen::Index shares = count < 2 * worthAThread
        ? 1
        : std::clamp<Eigen::Index>(std::thread::hardware_concurrency(), 1, count / worthAThread);
    std::vector<std::future<void>> others;
    for (Eigen::Index share = 1; share < shares; ++share) {
        others.push_back(std::async(std::launch::async, [&, share] {
            deformer.deform(vertices, count * share / shares, count * (share + 1) / shares);
        }));
    }
    deformer.deform(vertices, 0, count / shares);
}

} // namespace

void applyLattice(Vertices& vertices, const Cage& cage, const Affine& toBox)
{
    const bool cubic =
        std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) { return cage.net.basisAlong(axis).order() <= 4; });
    (cubic ? deformWith<CubicAxis> : deformWith<GeneralAxis>)(vertices, cage, toBox);
}

} // namespace keyarc
