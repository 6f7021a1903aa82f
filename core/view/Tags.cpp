#include "core/view/Tags.h"

#include <algorithm>
#include <ranges>

namespace keyarc {

std::vector<std::optional<Box2>> placeTags(std::span<const TagShape> tags, const Vec2& viewSize)
{
    const Vec2 clear(60, 52); // Pixels round each point, which is usually a foot.
    const std::array<Vec2, 4> sides{{{0, 1}, {-1, 0}, {1, 0}, {0, -1}}};
    std::vector<Box2> taken;
    std::ranges::transform(tags, std::back_inserter(taken),
                           [&](const TagShape& tag) { return Box2(tag.pixel - clear / 2, tag.pixel + clear / 2); });
    std::vector<std::optional<Box2>> boxes;
    for (const TagShape& tag : tags) {
        const auto boxOn = [&](const Vec2& side) {
            const Vec2 centre = tag.pixel + side.cwiseProduct((clear + tag.size) / 2 + Vec2(4, 8));
            return Box2(centre - tag.size / 2, centre + tag.size / 2);
        };
        const Box2 box = boxOn(std::ranges::min(sides, {}, [&](const Vec2& side) {
            const Box2 place = boxOn(side);
            return std::ranges::count_if(taken, [&](const Box2& other) { return other.intersects(place); })
                + (Box2(Vec2::Zero(), viewSize).contains(place) ? 0 : 2);
        }));
        if (std::ranges::any_of(taken | std::views::drop(tags.size()),
                                [&](const Box2& other) { return other.intersects(box); })) {
            boxes.emplace_back();
        } else {
            boxes.emplace_back(box);
            taken.push_back(box);
        }
    }
    return boxes;
}

} // namespace keyarc
