#include "core/view/Drawings.h"

#include <ranges>

namespace keyarc {

std::vector<ShownStroke> strokesAt(const Drawings& drawings, double frame, int skins)
{
    const double now = frame + 0.5 - frameTolerance; // A drawing between two frames shows on the nearer.
    std::optional<double> held;
    for (const auto& [start, drawing] : std::ranges::subrange(drawings.begin(), drawings.upper_bound(now))) {
        held = std::ranges::count(*drawing, StrokeSpan::Held, &Stroke::span) > 0 ? start : held;
    }
    const auto shows = [&](double start, const Stroke& stroke) {
        return stroke.span == StrokeSpan::Clip
            || (stroke.span == StrokeSpan::Held ? held == start : start <= now && now < start + 1);
    };

    std::vector<ShownStroke> strokes;
    // Adds the drawing's strokes that show or, for a skin, those that do not.
    const auto add = [&](const Drawings::value_type& entry, int skin) {
        const std::size_t before = strokes.size();
        for (int index = 0; const Stroke& stroke : *entry.second) {
            if (shows(entry.first, stroke) == (skin == 0)) {
                strokes.push_back({&stroke, entry.first, index, skin});
            }
            ++index;
        }
        return strokes.size() > before;
    };
    const auto addSkins = [&](const auto& outwards, int side) {
        int skin = 1;
        for (auto at = outwards.begin(); at != outwards.end() && skin <= skins; ++at) {
            skin += int(add(*at, side * skin));
        }
    };
    addSkins(std::ranges::subrange(drawings.begin(), drawings.upper_bound(now)) | std::views::reverse, -1);
    addSkins(std::ranges::subrange(drawings.upper_bound(now), drawings.end()), 1);
    std::ranges::for_each(drawings, [&](const auto& entry) { add(entry, 0); });
    return strokes;
}

std::optional<Vec2> DrawingView::pixelOf(const Stroke& stroke, std::size_t point) const
{
    const Vec3& at = stroke.points[point];
    if (!stroke.inPicture) {
        return camera.project(at);
    }
    return picture ? std::optional<Vec2>(picture->center() + Vec2(at.x(), -at.y()) * picture->sizes().y())
                   : std::nullopt;
}

Vec3 DrawingView::pointAt(const Vec2& pixel, const Vec3& near) const
{
    if (picture) {
        const Vec2 place = (pixel - picture->center()) / picture->sizes().y();
        return {place.x(), -place.y(), 0};
    }
    const Ray ray = camera.rayThrough(pixel);
    return ray.at(std::max(hitPlane(ray, near, camera.forward()).value_or(0), std::abs(camera.nearClip) * 1e-3));
}

} // namespace keyarc
