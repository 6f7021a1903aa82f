#include "core/deform/Lattice.h"

#include "core/base/HotLoop.h"
#include "core/base/Parallel.h"
#include "core/deform/LatticeFields.h"

namespace keyarc {
namespace {

using lanes::Floats;
using lanes::Ints;
using lanes::Triple;

template <class Field>
class Deformer {
public:
    Deformer(const Cage& cage, const Affine& toBox)
        : m_field(cage.grid, (toBox.linear().inverse() * cage.offsets).cast<float>())
        , m_falloff(static_cast<float>(cage.falloff))
        , m_toUnit((Eigen::Translation3d(Vec3::Constant(0.5)) * toBox).affine().cast<float>())
    {
        if (cage.grid.counts.z() == 1) {
            m_toUnit.row(2).setZero();
        }
    }

    /// Deforms `blocks` groups of eight vertices. `normals` may be null.
    KEYARC_HOT_LOOP void deform(const float* positions, const float* normals, float* newPositions, float* newNormals,
                                Eigen::Index blocks) const
    {
        const Eigen::Matrix<float, 3, 4> toUnit = m_toUnit;
        // With the comparisons in this order, NaN becomes zero.
        const auto clamped = [](const Floats& unit) { return unit > 0 ? (unit < 1 ? unit : 1) : 0; };
        for (Eigen::Index at = 0; at < 3 * blocks * lanes::width; at += Eigen::Index{3} * lanes::width) {
            const Triple place = lanes::load(positions + at);
            const auto along = [&](int axis) {
                return toUnit(axis, 0) * place.x + toUnit(axis, 1) * place.y + toUnit(axis, 2) * place.z
                    + toUnit(axis, 3);
            };
            const Triple unit{along(0), along(1), along(2)};
            const Triple nearest{clamped(unit.x), clamped(unit.y), clamped(unit.z)};
            lanes::Move move;
            m_field.at(nearest, move);
            fade(move, unit - nearest);
            lanes::store(place + Triple{move[0].value, move[1].value, move[2].value}, newPositions + at);
            if (normals) {
                const auto bent = [&](int axis) {
                    const auto by = [&](const Triple& slopes) {
                        return slopes.x * toUnit(0, axis) + slopes.y * toUnit(1, axis) + slopes.z * toUnit(2, axis);
                    };
                    return Triple{by(move[0].slopes), by(move[1].slopes), by(move[2].slopes)};
                };
                Triple x = bent(0);
                Triple y = bent(1);
                Triple z = bent(2);
                x.x += 1;
                y.y += 1;
                z.z += 1;
                const Triple normal = lanes::load(normals + at);
                lanes::store(cross(y, z * normal.x - x * normal.z) + cross(z, x) * normal.y, newNormals + at);
            }
        }
    }

private:
    static constexpr float onFace = 2e-5F; // Well above the rounding of a float vertex.

    void fade(lanes::Move& move, const Triple& beyond) const
    {
        Floats distance = beyond.x * beyond.x + beyond.y * beyond.y + beyond.z * beyond.z;
        const Ints outside = distance > onFace * onFace;
        if (lanes::bitsOf(outside) == 0) {
            return;
        }
        for (int lane = 0; lane < lanes::width; ++lane) {
            distance[lane] = std::sqrt(distance[lane]);
        }
        const Floats t = m_falloff < 0 ? Floats{} : (outside ? (distance < m_falloff ? distance / m_falloff : 1) : 0);
        const Floats share = 1 - t * t * (3 - 2 * t);
        const Floats slope = ((t > 0) & (t < 1)) ? -6 * t * (1 - t) / (m_falloff * distance) : 0;
        // Along an axis on which the vertex is outside, the nearest point of the box is fixed, so that slope is zero.
        const auto kept = [&](const Floats& out) { return ((out * out > onFace * onFace / 4) & outside) ? 0 : share; };
#pragma GCC unroll 3
        for (auto& [value, slopes] : move) {
            slopes = Triple{slopes.x * kept(beyond.x), slopes.y * kept(beyond.y), slopes.z * kept(beyond.z)}
                + beyond * (slope * value);
            value *= share;
        }
    }

    Field m_field;
    float m_falloff;
    Eigen::Matrix<float, 3, 4> m_toUnit; ///< To the space in which the box is 0..1.
};

template <class Field>
Vertices cagedWith(const Points& positions, const Points& normals, const Cage& cage, const Affine& toBox)
{
    const Deformer<Field> deformer(cage, toBox);
    const bool shaded = normals.size() > 0;
    Vertices result{Points(3, positions.cols()), Points(3, normals.cols())};
    inParallel(positions.cols() / lanes::width, verticesWorthAThread / lanes::width,
               [&](Eigen::Index first, Eigen::Index end) {
                   const Eigen::Index at = 3 * first * lanes::width;
                   deformer.deform(positions.data() + at, shaded ? normals.data() + at : nullptr,
                                   result.positions.data() + at, shaded ? result.normals.data() + at : nullptr,
                                   end - first);
               });
    if (const Eigen::Index left = positions.cols() % lanes::width; left > 0) {
        using Block = Eigen::Matrix<float, 3, lanes::width>;
        Block places = positions.rightCols<1>().replicate<1, lanes::width>();
        Block directions = Block::Zero();
        places.leftCols(left) = positions.rightCols(left);
        directions.leftCols(shaded ? left : 0) = normals.rightCols(shaded ? left : 0);
        deformer.deform(places.data(), directions.data(), places.data(), directions.data(), 1);
        result.positions.rightCols(left) = places.leftCols(left);
        result.normals.rightCols(shaded ? left : 0) = directions.leftCols(shaded ? left : 0);
    }
    return result;
}

} // namespace

Vertices caged(const Points& positions, const Points& normals, const Cage& cage, const Affine& toBox)
{
    const int order =
        std::max({cage.grid.basisAlong(0).order(), cage.grid.basisAlong(1).order(), cage.grid.basisAlong(2).order()});
    if (order <= 2) {
        return cagedWith<lanes::LinearField>(positions, normals, cage, toBox);
    }
    using lanes::SplineField;
    return (order <= 4 ? cagedWith<SplineField<lanes::CubicAxis>>
                       : cagedWith<SplineField<lanes::GeneralAxis>>)(positions, normals, cage, toBox);
}

} // namespace keyarc
