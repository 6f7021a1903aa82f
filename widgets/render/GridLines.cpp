#include "widgets/render/GridLines.h"

#include "core/base/Numbers.h"

#include <numeric>

namespace keyarc {
namespace {

/// Lines along X at whole values of Y, out to `reach` each way. Fading ones vanish at that radius.
std::shared_ptr<const Mesh> parallelLines(int reach, int lines, bool fading)
{
    const int pieces = fading ? 8 : 1;
    Mesh mesh;
    const int count = (2 * lines + 1) * pieces * 2;
    mesh.positions.resize(3, count);
    mesh.colors.setOnes(4, count);
    for (int vertex = 0; vertex < count; ++vertex) {
        const int line = vertex / (2 * pieces) - lines;
        const int point = (vertex % (2 * pieces) + 1) / 2;
        const double half = fading ? std::sqrt(reach * reach - line * line) : reach;
        const Vec3 at(half * (2.0 * point / pieces - 1), line, 0);
        mesh.positions.col(vertex) = at.cast<float>();
        mesh.colors(3, vertex) = fading ? static_cast<float>(std::pow(std::max(0.0, 1 - at.norm() / reach), 1.5)) : 1;
    }
    std::vector<std::uint32_t>& ends = mesh.parts.emplace_back().lines;
    ends.resize(count);
    std::iota(ends.begin(), ends.end(), 0);
    return std::make_shared<Mesh>(std::move(mesh));
}

} // namespace

GridLines gridLines(const Grid& grid, const Vec3& background)
{
    static const auto floor =
        std::array{parallelLines(30, 30, true), parallelLines(6, 6, true), parallelLines(1, 0, true)};
    static const auto backdrop =
        std::array{parallelLines(200, 200, false), parallelLines(20, 20, false), parallelLines(1, 0, false)};
    const auto& meshes = grid.backdrop ? backdrop : floor;
    const double ink = background.mean() > 0.5 ? 0 : 1;

    GridLines lines;
    for (int level = 0; level < 3; ++level) {
        for (const int turn : {1, 2}) {
            const int along = (grid.normal + turn) % 3;
            const int across = (grid.normal + 3 - turn) % 3;
            const bool axis = level == 2;
            const double scale = grid.step * std::array{1, 10, grid.backdrop ? 200 : 60}[level];
            Affine place = Affine::Identity();
            place.linear() << Vec3::Unit(along) * scale, Vec3::Unit(across) * scale, Vec3::Unit(grid.normal);
            place.translation()[along] = axis ? grid.centre[along] : snapped(grid.centre[along], scale);
            place.translation()[across] = axis ? 0 : snapped(grid.centre[across], scale);
            Vec4 color(ink, ink, ink, (level == 0 ? 0.1 : 0.16) * (grid.backdrop ? 0.5 : 1));
            if (axis) {
                color << axisTints[along], grid.backdrop ? 0.4 : 0.6;
            }
            color.w() *= grid.opacity;
            lines.emplace_back(Surface{meshes[level], nullptr, place}, color);
        }
    }
    return lines;
}

} // namespace keyarc
