#include "core/edit/clips/TimeWarp.h"

#include "core/base/Error.h"
#include "core/curve/Fitting.h"
#include "core/edit/clips/Masks.h"
#include "core/edit/keys/KeySelection.h"
#include "core/eval/Track.h"

namespace keyarc {

void addTimeWarp(Document& document, int clip, std::span<const NodeId> nodes)
{
    Clip& edited = document.clips[clip].edit();
    const KeyShape straight{.tangent = Tangent::CatmullRom};
    const double end = std::max(edited.end, edited.start + 1);
    const std::array keys{Key{edited.start, scalarValue(edited.start), straight}, Key{end, scalarValue(end), straight}};
    edited.channels.add({timeWarpAddress},
                        {{KeyList(CurveKind::Scalar, keys), Extrapolation::Linear, Extrapolation::Linear}});
    edited.warped.clear();
    if (!nodes.empty()) {
        const BodyMask branches = maskOfBranches(document, edited, nodes, 0);
        std::ranges::copy(branches.weights | std::views::keys, std::inserter(edited.warped, edited.warped.end()));
        edited.warped.insert(nodes.begin(), nodes.end());
    }
}

void removeTimeWarp(Document& document, int clip)
{
    Clip& edited = document.clips[clip].edit();
    edited.channels.erase({timeWarpAddress});
    edited.warped.clear();
}

std::shared_ptr<const Warp> timeWarpOf(const Document& document, const Clip& clip)
{
    if (!clip.channel({timeWarpAddress})) {
        return {};
    }
    const Stack curve(document, clip, timeWarpAddress);
    Warp warp{.ownAt = [curve](double frame) { return curve.at(frame).x(); }};
    const std::vector<double> keyed = keyFrames(clip, channelsOf(clip, {}));
    const double step = std::max((clip.end - clip.start) / 10'000, 1.0);
    warp.own.push_back(warp.ownAt(clip.start));
    warp.shown.push_back(clip.start);
    for (int index = 1; clip.start + (index - 1) * step < clip.end; ++index) {
        const double frame = clip.start + index * step;
        const double reached = warp.ownAt(frame);
        // New keys snap to the frames in this table, so it has the whole ones and those that are keyed already.
        std::vector<double> passed(std::ranges::upper_bound(keyed, std::min(warp.own.back(), reached)),
                                   std::ranges::upper_bound(keyed, reached));
        passed.push_back(std::floor(reached + frameTolerance));
        for (const double own : settledFrames(passed)) {
            Vec2 range(frame - step, frame);
            for (int halving = 0; halving < 30 && own > warp.own.back() + frameTolerance; ++halving) {
                range[warp.ownAt(range.mean()) >= own ? 1 : 0] = range.mean();
            }
            if (own > warp.own.back() + frameTolerance) {
                const double whole = std::round(range.y());
                warp.own.push_back(own);
                warp.shown.push_back(
                    std::max(std::abs(range.y() - whole) < 1e-6 ? whole : range.y(), warp.shown.back() + 1e-4));
            }
        }
    }
    return std::make_shared<Warp>(std::move(warp));
}

void requireUnwarped(const Clip& clip, NodeId node)
{
    if (clip.isWarped({node})) {
        throw Error(QString("“%1” has a time warp. Remove it, or bake the clip first").arg(clip.name));
    }
}

} // namespace keyarc
