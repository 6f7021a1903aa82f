#include "core/geometry/Filling.h"

#include <map>
#include <set>

namespace keyarc {
namespace {

enum Paint { Fill, Stroke, Bare };

struct Side {
    Vec2 low;
    Vec2 high;
    int winding;
    Paint paint;

    [[nodiscard]] double xAt(double y) const { return std::lerp(low.x(), high.x(), (y - low.y()) / (high - low).y()); }
};

/// One sweep over the fill and the stroke cuts the plane into horizontal slabs in which no two sides cross, and so into
/// trapezoids.
class Sweep {
public:
    Sweep(const std::vector<Contour>& fill, FillRule rule, const std::vector<Contour>& stroke, int divisions)
        : m_rule(rule)
    {
        std::ranges::for_each(fill, [this](const Contour& contour) { addSides(contour, Fill); });
        std::ranges::for_each(stroke, [this](const Contour& contour) { addSides(contour, Stroke); });
        for (int line = 1; line < divisions && !m_sides.empty(); ++line) {
            const Vec2 cut = m_box.min() + m_box.sizes() * line / divisions;
            m_columns.push_back(static_cast<float>(cut.x()));
            m_levels.try_emplace(cut.y());
        }
        std::ranges::for_each(m_sides, [this](const Side& side) { cutAlong(side); });
        std::ranges::sort(m_sides, {}, [](const Side& side) { return side.low.y(); });
        // A trapezoid for every slab would make the mesh of a large drawing grow with the square of its sides.
        m_merges = divisions == 1 && m_sides.size() > 1500;
        std::vector<const Side*> active;
        auto waiting = m_sides.begin();
        for (auto level = m_levels.begin(); level != m_levels.end() && std::next(level) != m_levels.end(); ++level) {
            for (; waiting != m_sides.end() && waiting->low.y() <= level->first; ++waiting) {
                active.push_back(&*waiting);
            }
            std::erase_if(active, [&](const Side* side) { return side->high.y() <= level->first; });
            untangle(active, level);
            addSlab(active, level);
        }
        if (!m_levels.empty()) {
            addSlab({}, std::prev(m_levels.end()));
        }
    }

    [[nodiscard]] Mesh mesh()
    {
        std::vector<Eigen::Vector3f> places;
        for (auto& [y, corners] : m_levels) {
            for (auto& [x, index] : corners) {
                index = static_cast<std::uint32_t>(places.size());
                places.emplace_back(x, static_cast<float>(y), 0);
            }
        }
        Mesh mesh;
        mesh.positions.resize(3, std::ssize(places));
        std::copy(places.begin(), places.end(), mesh.positions.colwise().begin());
        for (const std::vector<Trapezoid>& trapezoids : m_trapezoids) {
            const auto first = static_cast<int>(mesh.indices.size());
            std::ranges::for_each(trapezoids, [&](const Trapezoid& trapezoid) { stitch(trapezoid, mesh.indices); });
            mesh.parts.push_back({first, static_cast<int>(mesh.indices.size()) - first});
        }
        return mesh;
    }

private:
    using Corners = std::map<float, std::uint32_t>; ///< Vertices, by X.
    using Level = std::map<double, Corners>::iterator;
    using Run = std::pair<Corners::iterator, Corners::iterator>; ///< The first and the last.
    using Trapezoid = std::array<Run, 2>;                        ///< Its bottom and its top.

    /// A trapezoid whose top is not yet known.
    struct Span {
        const Side* left;
        const Side* right;
        Paint paint;
        Level bottom;
    };

    void addSides(const Contour& contour, Paint paint)
    {
        for (std::size_t index = 0; index < contour.size(); ++index) {
            const Vec2& from = contour[index];
            const Vec2& to = contour[(index + 1) % contour.size()];
            m_box.extend(from);
            m_levels.try_emplace(from.y());
            if (from.y() != to.y()) {
                m_sides.push_back(from.y() < to.y() ? Side{from, to, 1, paint} : Side{to, from, -1, paint});
            }
        }
    }

    /// Adds slab boundaries along a nearly horizontal side, so that it gets vertices along its length too.
    void cutAlong(const Side& side)
    {
        const Vec2 along = side.high - side.low;
        const double width = m_box.sizes().x() / static_cast<double>(m_columns.size() + 1);
        const int pieces = std::abs(along.x()) > width ? static_cast<int>(std::ceil(std::abs(along.x()) / width)) : 1;
        for (int piece = 1; piece < pieces; ++piece) {
            m_levels.try_emplace(side.low.y() + along.y() * piece / pieces);
        }
    }

    /// Sorts the sides from the left, and ends the slab where the first two cross.
    void untangle(std::vector<const Side*>& active, Level level)
    {
        constexpr int mostCrossings = 4000; // Beyond this, crossings are drawn slightly wrong, to stay fast.
        const double slack = 1e-9 * m_box.sizes().maxCoeff();
        const double bottom = level->first;
        for (bool crossed = true; crossed;) {
            const double top = std::next(level)->first;
            std::ranges::sort(active, {}, [&](const Side* side) { return side->xAt((bottom + top) / 2); });
            crossed = false;
            for (std::size_t index = 1; index < active.size() && m_crossings < mostCrossings; ++index) {
                const double below = active[index]->xAt(bottom) - active[index - 1]->xAt(bottom);
                const double above = active[index]->xAt(top) - active[index - 1]->xAt(top);
                if (std::min(below, above) < -slack
                    && m_levels.try_emplace(std::lerp(bottom, top, below / (below - above))).second) {
                    crossed = true;
                    ++m_crossings;
                }
            }
        }
    }

    Run runAlong(Level level, const Side& left, const Side& right) const
    {
        const auto from = static_cast<float>(left.xAt(level->first));
        const auto to = std::max(from, static_cast<float>(right.xAt(level->first)));
        for (auto x = std::ranges::upper_bound(m_columns, from); x != m_columns.end() && *x < to; ++x) {
            level->second.try_emplace(*x);
        }
        return {level->second.try_emplace(from).first, level->second.try_emplace(to).first};
    }

    /// Ends the trapezoids of the slab below, but for those that go on, and opens this slab's.
    void addSlab(const std::vector<const Side*>& active, Level level)
    {
        std::array<int, 2> windings{};
        Paint paint = Bare;
        const Side* left = nullptr;
        std::vector<Span> spans;
        for (const Side* side : active) {
            windings[side->paint] += side->winding;
            const bool filled = (m_rule == FillRule::EvenOdd ? windings[Fill] % 2 : windings[Fill]) != 0;
            if (const Paint next = windings[Stroke] != 0 ? Stroke : (filled ? Fill : Bare); next != paint) {
                paint != Bare ? spans.push_back({left, side, paint, level}) : void();
                paint = next;
                left = side;
            }
        }
        m_merges ? void(std::ranges::sort(spans, {}, &Span::left)) : void();
        for (const Span& open : m_open) {
            const auto same = m_merges ? std::ranges::lower_bound(spans, open.left, {}, &Span::left) : spans.end();
            if (same != spans.end() && same->left == open.left && same->right == open.right
                && same->paint == open.paint) {
                same->bottom = open.bottom;
            } else {
                m_trapezoids[open.paint].push_back(
                    {runAlong(open.bottom, *open.left, *open.right), runAlong(level, *open.left, *open.right)});
            }
        }
        m_open = std::move(spans);
    }

    /// Triangulates a trapezoid, using every vertex on its top and bottom edges, including those of neighbouring slabs.
    static void stitch(const Trapezoid& trapezoid, std::vector<std::uint32_t>& indices)
    {
        auto [low, lastLow] = trapezoid[0];
        auto [high, lastHigh] = trapezoid[1];
        while (low != lastLow || high != lastHigh) {
            const bool alongBottom =
                high == lastHigh || (low != lastLow && std::next(low)->first < std::next(high)->first);
            indices.insert(indices.end(), {high->second, low->second});
            indices.push_back((alongBottom ? ++low : ++high)->second);
        }
    }

    FillRule m_rule;
    bool m_merges = false;
    std::vector<Span> m_open;
    std::vector<Side> m_sides;
    Box2 m_box;
    std::vector<float> m_columns;
    std::map<double, Corners> m_levels;
    std::array<std::vector<Trapezoid>, 2> m_trapezoids; ///< By paint.
    int m_crossings = 0;
};

} // namespace

Mesh filledMesh(const std::vector<Contour>& fill, FillRule rule, const std::vector<Contour>& stroke, int divisions)
{
    return Sweep(fill, rule, stroke, divisions).mesh();
}

} // namespace keyarc
