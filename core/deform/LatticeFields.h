#pragma once

#include "core/deform/Lanes.h"
#include "core/scene/ControlGrid.h"

/// Displacement fields that interpolate a lattice's control points, for eight vertices at a time. Neighbouring vertices
/// mostly lie in one cell, so a cell's coefficients are read once for all the lanes in it.
namespace keyarc::lanes {

/// One component of a displacement, and its derivatives along the box's axes.
struct Shift {
    Floats value;
    Triple slopes;

    void take(const Ints& mask, const Shift& other)
    {
        *this = {mask ? other.value : value, choose(mask, other.slopes, slopes)};
    }
};
using Move = std::array<Shift, 3>;

/// Cuts 0..1 into `count` equal pieces, and finds each parameter's piece and its fraction of the way along it.
struct Pieces {
    Ints index;
    Floats share;

    Pieces(const Floats& parameter, float count)
    {
        const Floats along = parameter * count;
        index = __builtin_convertvector(along < count - 1 ? along : count - 1, Ints);
        share = along - __builtin_convertvector(index, Floats);
    }
};

/// Each cell is a trilinear polynomial.
class LinearField {
public:
    LinearField(const ControlGrid& grid, const Eigen::Matrix3Xf& offsets)
        : m_counts((grid.counts - 1).max(1))
    {
        m_cells.reserve(m_counts.prod());
        for (int first = 0; first < grid.size(); ++first) {
            if ((grid.placeOf(first) >= m_counts).any()) {
                continue;
            }
            Cell& cell = m_cells.emplace_back();
            const int layer = grid.counts.z() > 1 ? grid.stride(2) : 0;
            for (int corner = 0; corner < 8; ++corner) {
                cell.row(corner) =
                    offsets.col(first + corner % 2 + corner / 2 % 2 * grid.stride(1) + corner / 4 * layer);
            }
            for (const int bit : {1, 2, 4}) {
                for (int corner = bit; corner < 8; corner = (corner + 1) | bit) {
                    cell.row(corner) -= cell.row(corner - bit);
                }
            }
        }
    }

    void at(const Triple& unit, Move& move) const
    {
        const Eigen::Array3f counts = m_counts.cast<float>();
        const Pieces x(unit.x, counts.x());
        const Pieces y(unit.y, counts.y());
        const Pieces z(unit.z, counts.z());
        const Ints cells = x.index + m_counts.x() * (y.index + m_counts.y() * z.index);
        const auto shiftIn = [&](int lane, int axis) {
            const auto terms = m_cells[cells[lane]].col(axis);
            const Floats byY = terms[2] + x.share * terms[3];
            const Floats byYZ = terms[6] + x.share * terms[7];
            const Floats byZ = terms[4] + x.share * terms[5] + y.share * byYZ;
            const Floats byX = terms[1] + y.share * terms[3] + z.share * (terms[5] + y.share * terms[7]);
            return Shift{terms[0] + x.share * terms[1] + y.share * byY + z.share * byZ,
                         {byX * counts.x(), (byY + z.share * byYZ) * counts.y(), byZ * counts.z()}};
        };
        move = {shiftIn(0, 0), shiftIn(0, 1), shiftIn(0, 2)};
        forEachOther(cells, [&](int lane, const Ints& mask) {
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; ++axis) {
                move[axis].take(mask, shiftIn(lane, axis));
            }
        });
    }

private:
    using Cell = Eigen::Matrix<float, 8, 3>; ///< The coefficients of 1, x, y, xy, z, xz, yz and xyz.

    Counts m_counts; ///< Of cells.
    std::vector<Cell> m_cells;
};

/// For each vertex, the basis weights and their derivatives along one axis, starting at control point `first`.
template <int Most>
struct Blend {
    Ints first;
    std::array<Floats, Most> weights;
    std::array<Floats, Most> slopes;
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
            m_pieces.emplace_back(first, (powers.inverse() * weights).cast<float>());
        }
        m_count = static_cast<float>(pieces);
    }

    [[nodiscard]] int order() const { return m_order; }
    [[nodiscard]] static constexpr int paddedOrder() { return 4; }

    [[nodiscard]] Blend<4> at(const Floats& parameter) const
    {
        const Pieces pieces(parameter, m_count);
        const Floats& t = pieces.share;
        const auto weightIn = [&](int lane, int point) {
            const auto powers = m_pieces[pieces.index[lane]].second.col(point);
            const Floats high = t * powers[3] + powers[2];
            const Floats middle = t * high + powers[1];
            return std::array{t * middle + powers[0], m_count * (t * (t * powers[3] + high) + middle)};
        };
        Blend<4> blend;
        blend.first = Ints{} + m_pieces[pieces.index[0]].first;
#pragma GCC unroll 4
        for (int point = 0; point < 4; ++point) {
            const auto [weight, slope] = weightIn(0, point);
            blend.weights[point] = weight;
            blend.slopes[point] = slope;
        }
        forEachOther(pieces.index, [&](int lane, const Ints& mask) {
            blend.first = mask ? m_pieces[pieces.index[lane]].first : blend.first;
#pragma GCC unroll 4
            for (int point = 0; point < 4; ++point) {
                const auto [weight, slope] = weightIn(lane, point);
                blend.weights[point] = mask ? weight : blend.weights[point];
                blend.slopes[point] = mask ? slope : blend.slopes[point];
            }
        });
        return blend;
    }

private:
    int m_order;
    float m_count = 1;
    /// For each piece, its first control point and a row for each power.
    std::vector<std::pair<int, Eigen::Matrix4f>> m_pieces;
};

/// A basis of any degree. It is slower than CubicAxis.
class GeneralAxis {
public:
    explicit GeneralAxis(SplineBasis basis)
        : m_basis(std::move(basis))
    {
    }

    [[nodiscard]] int order() const { return m_basis.order(); }
    [[nodiscard]] int paddedOrder() const { return order(); }

    [[nodiscard]] Blend<limits::gridSide> at(const Floats& parameter) const
    {
        Blend<limits::gridSide> blend{};
        for (int lane = 0; lane < width; ++lane) {
            const SplineBasis::Span span = m_basis.at(parameter[lane]);
            blend.first[lane] = span.first;
            for (int point = 0; point < order(); ++point) {
                blend.weights[point][lane] = static_cast<float>(span.weights[point]);
                blend.slopes[point][lane] = static_cast<float>(span.slopes[point]);
            }
        }
        return blend;
    }

private:
    SplineBasis m_basis;
};

template <class Axis>
class SplineField {
public:
    SplineField(const ControlGrid& grid, const Eigen::Matrix3Xf& offsets)
        : m_axes{Axis(grid.basisAlong(0)), Axis(grid.basisAlong(1)), Axis(grid.basisAlong(2))}
        , m_row(grid.stride(1))
        , m_layer(grid.stride(2))
        , m_offsets(Eigen::MatrixX3f::Zero(offsets.cols() + 3 * (m_row + 1), 3))
    {
        m_offsets.topRows(offsets.cols()) = offsets.transpose();
    }

    void at(const Triple& unit, Move& move) const
    {
        const auto x = m_axes[0].at(unit.x);
        const auto y = m_axes[1].at(unit.y);
        const auto z = m_axes[2].at(unit.z);
        const Ints cells = x.first + m_row * y.first + m_layer * z.first;
        const int columns = m_axes[0].paddedOrder();
        const int rows = m_axes[1].paddedOrder();
        const auto shiftIn = [&](int lane, int axis) {
            Shift whole{};
            for (int k = 0; k < m_axes[2].order(); ++k) {
                Shift layer{};
#pragma GCC unroll 4
                for (int j = 0; j < rows; ++j) {
                    const float* row = &m_offsets(cells[lane] + m_row * j + m_layer * k, axis);
                    Floats value = row[0] * x.weights[0];
                    Floats byX = row[0] * x.slopes[0];
#pragma GCC unroll 3
                    for (int i = 1; i < columns; ++i) {
                        value += row[i] * x.weights[i];
                        byX += row[i] * x.slopes[i];
                    }
                    layer.value += value * y.weights[j];
                    layer.slopes.x += byX * y.weights[j];
                    layer.slopes.y += value * y.slopes[j];
                }
                whole.value += layer.value * z.weights[k];
                whole.slopes +=
                    {layer.slopes.x * z.weights[k], layer.slopes.y * z.weights[k], layer.value * z.slopes[k]};
            }
            return whole;
        };
        for (int axis = 0; axis < 3; ++axis) {
            move[axis] = shiftIn(0, axis);
            forEachOther(cells, [&](int lane, const Ints& mask) { move[axis].take(mask, shiftIn(lane, axis)); });
        }
    }

private:
    std::array<Axis, 3> m_axes;
    int m_row;
    int m_layer;
    Eigen::MatrixX3f m_offsets; ///< Followed by zeros, so that rows padded to four points can read past the end.
};

} // namespace keyarc::lanes
