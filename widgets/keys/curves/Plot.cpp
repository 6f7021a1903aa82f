#include "widgets/keys/curves/Plot.h"

#include "core/curve/Shaping.h"
#include "core/geometry/Ray.h"

namespace keyarc {
namespace {

constexpr double reach = 7; // Pixels.

} // namespace

Vec2 Plot::handlePixel(int index, Side side) const
{
    return keyPixel(index) + graph->handle(index, side, id.line).cwiseProduct(Vec2(time.scale, value.scale));
}

std::pair<int, int> Plot::keysBetween(double left, double right) const
{
    const auto& frames = graph->frames();
    return {std::ranges::lower_bound(frames, time.numberAt(left)) - frames.begin(),
            std::ranges::upper_bound(frames, time.numberAt(right)) - frames.begin()};
}

std::vector<HandleRef> shownHandles(std::span<const Plot> plots, const KeySelection& selection)
{
    constexpr int mostKeys = 400;
    std::vector<HandleRef> handles;
    qsizetype keys = 0;
    for (int at = 0; at < std::ssize(plots); ++at) {
        const Plot& plot = plots[at];
        const QList<double> frames = plot.editable ? selection.value(plot.id.channel) : QList<double>();
        keys += frames.size();
        if (keys > mostKeys) {
            return {};
        }
        for (const double frame : frames) {
            const auto index = plot.graph->curve().keys.indexAt(frame);
            for (const Side side : {Side::In, Side::Out}) {
                if (index && isHandleUsed(plot.graph->curve(), *index, side)) {
                    handles.push_back({at, *index, side});
                }
            }
        }
    }
    return handles;
}

std::optional<KeyRef> keyAt(std::span<const Plot> plots, const KeySelection& selection, const Vec2& pixel)
{
    std::optional<KeyRef> best;
    double nearest = reach;
    for (int at = 0; at < std::ssize(plots); ++at) {
        const Plot& plot = plots[at];
        const auto [first, last] = plot.keysBetween(pixel.x() - reach, pixel.x() + reach);
        for (int index = first; index < last && plot.editable; ++index) {
            // Among keys that lie on each other, a selected one wins.
            const double bonus = contains(selection, plot.id.channel, plot.graph->ownFrames()[index]) ? 1 : 0;
            if (const double pixels = (plot.keyPixel(index) - pixel).norm() - bonus; pixels < nearest) {
                nearest = pixels;
                best = {at, index};
            }
        }
    }
    return best;
}

std::optional<HandleRef> handleAt(std::span<const Plot> plots, const KeySelection& selection, const Vec2& pixel)
{
    std::optional<HandleRef> best;
    double nearest = reach;
    for (const HandleRef& handle : shownHandles(plots, selection)) {
        if (const double pixels = (plots[handle.plot].handlePixel(handle.index, handle.side) - pixel).norm();
            pixels < nearest) {
            nearest = pixels;
            best = handle;
        }
    }
    return best;
}

std::optional<int> plotAt(std::span<const Plot> plots, const Vec2& pixel)
{
    std::optional<int> best;
    double nearest = reach;
    for (int at = 0; at < std::ssize(plots); ++at) {
        const Plot& plot = plots[at];
        const auto pointAt = [&](double x) {
            return Vec2(x, plot.value.pixelOf(plot.graph->at(plot.time.numberAt(x))[plot.id.line]));
        };
        if (const double pixels = distanceToSegment(pixel, pointAt(pixel.x() - 4), pointAt(pixel.x() + 4));
            pixels < nearest && plot.editable) {
            nearest = pixels;
            best = at;
        }
    }
    return best;
}

KeySelection keysIn(std::span<const Plot> plots, const Box2& pixels)
{
    KeySelection keys;
    for (const Plot& plot : plots) {
        QList<double> frames;
        const auto [first, last] = plot.keysBetween(pixels.min().x(), pixels.max().x());
        for (int index = first; index < last && plot.editable; ++index) {
            if (pixels.contains(plot.keyPixel(index))) {
                frames.push_back(plot.graph->ownFrames()[index]);
            }
        }
        if (!frames.isEmpty()) {
            keys = united(std::move(keys), {{plot.id.channel, frames}});
        }
    }
    return keys;
}

Box2 boundsOf(std::span<const Plot> plots, const KeySelection& selection)
{
    Box2 bounds;
    for (const Plot& plot : plots) {
        const QList<double> frames = plot.editable ? selection.value(plot.id.channel) : QList<double>();
        const KeyList& keys = plot.graph->curve().keys;
        const auto runs =
            frames.size() == keys.size() ? std::vector{std::pair(0, keys.size() - 1)} : runsOf(keys, frames);
        for (const auto& [first, last] : runs) {
            const Eigen::Map<const Eigen::VectorXd> run(&plot.graph->values(plot.id.line)[first], last - first + 1);
            bounds.extend(plot.pixelOf(plot.graph->frames()[first], run.minCoeff()))
                .extend(plot.pixelOf(plot.graph->frames()[last], run.maxCoeff()));
        }
    }
    return bounds;
}

} // namespace keyarc
