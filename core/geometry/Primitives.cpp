#include "core/geometry/Primitives.h"

namespace keyarc::primitives {
namespace {

class Builder {
public:
    /// Adds a sheet of quads, which faces along d/du × d/dv. `surface` gives position and normal for u, v in 0..1.
    template <class Surface>
    void addSheet(int columns, int rows, Surface surface)
    {
        const auto first = static_cast<std::uint32_t>(m_mesh.positions.cols());
        const int count = static_cast<int>(first) + (columns + 1) * (rows + 1);
        m_mesh.positions.conservativeResize(3, count);
        m_mesh.normals.conservativeResize(3, count);
        m_mesh.uvs.conservativeResize(2, count);
        for (int row = 0; row <= rows; ++row) {
            for (int column = 0; column <= columns; ++column) {
                const double u = static_cast<double>(column) / columns;
                const double v = static_cast<double>(row) / rows;
                const std::pair<Vec3, Vec3> point = surface(u, v);
                const std::uint32_t index = first + row * (columns + 1) + column;
                m_mesh.positions.col(index) = point.first.cast<float>();
                m_mesh.normals.col(index) = point.second.normalized().cast<float>();
                m_mesh.uvs.col(index) = Vec2(u, 1 - v).cast<float>();
                if (row < rows && column < columns) {
                    const std::uint32_t above = index + columns + 1;
                    m_mesh.indices.insert(m_mesh.indices.end(), {index, index + 1, above + 1, index, above + 1, above});
                }
            }
        }
    }

    /// Spins a straight profile, given as (radius, y) from bottom to top, about Y.
    void addBand(const Vec2& from, const Vec2& to, int divisions)
    {
        const int rows = std::max(static_cast<int>(divisions * (to - from).norm()), 1);
        addSheet(std::max(48, 3 * divisions / 2), rows, [&](double u, double v) {
            const Vec2 at = from + v * (to - from);
            return std::pair(around(u, at), around(u, Vec2(to.y() - from.y(), from.x() - to.x())));
        });
    }

    static Vec3 around(double turn, const Vec2& profile)
    {
        const double angle = toRadians(360 * turn);
        return {profile.x() * std::sin(angle), profile.y(), profile.x() * std::cos(angle)};
    }

    Mesh finish()
    {
        m_mesh.parts = {{.indexCount = static_cast<int>(m_mesh.indices.size())}};
        return m_mesh;
    }

private:
    Mesh m_mesh;
};

} // namespace

Mesh cube(int divisions)
{
    Builder builder;
    for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {-1, 1}) {
            const Vec3 normal = side * Vec3::Unit(axis);
            const Vec3 across = Vec3::Unit((axis + 1) % 3);
            builder.addSheet(divisions, divisions, [&](double u, double v) {
                return std::pair<Vec3, Vec3>(normal / 2 + (u - 0.5) * across + (v - 0.5) * normal.cross(across),
                                             normal);
            });
        }
    }
    return builder.finish();
}

Mesh sphere(int divisions)
{
    Builder builder;
    const int rows = std::max(24, 3 * divisions / 4);
    builder.addSheet(2 * rows, rows, [](double u, double v) {
        const Vec3 normal = Builder::around(u, {std::sin(toRadians(180 * v)), -std::cos(toRadians(180 * v))});
        return std::pair<Vec3, Vec3>(normal / 2, normal);
    });
    return builder.finish();
}

Mesh cylinder(int divisions)
{
    Builder builder;
    builder.addBand({0, -0.5}, {0.5, -0.5}, divisions);
    builder.addBand({0.5, -0.5}, {0.5, 0.5}, divisions);
    builder.addBand({0.5, 0.5}, {0, 0.5}, divisions);
    return builder.finish();
}

Mesh cone(int divisions)
{
    Builder builder;
    builder.addBand({0, -0.5}, {0.5, -0.5}, divisions);
    builder.addBand({0.5, -0.5}, {0, 0.5}, divisions);
    return builder.finish();
}

Mesh rectangle(int divisions)
{
    Builder builder;
    const int cells = divisions == 1 ? 1 : 2 * divisions;
    builder.addSheet(cells, cells,
                     [](double u, double v) { return std::pair<Vec3, Vec3>({u - 0.5, v - 0.5, 0}, {0, 0, 1}); });
    return builder.finish();
}

Mesh ellipse(int divisions)
{
    Builder builder;
    builder.addSheet(divisions, std::max(128, 4 * divisions), [](double u, double v) {
        const double angle = toRadians(360 * v);
        return std::pair<Vec3, Vec3>({u / 2 * std::cos(angle), u / 2 * std::sin(angle), 0}, {0, 0, 1});
    });
    return builder.finish();
}

} // namespace keyarc::primitives
