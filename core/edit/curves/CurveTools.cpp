#include "core/edit/curves/CurveTools.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/Reduction.h"
#include "core/curve/Shaping.h"
#include "core/curve/Smoothing.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"

#include <ranges>
#include <utility>

namespace keyarc {
namespace {

/// A node's Euler curves on the base layer, evaluated as one rotation.
class EulerTurn {
public:
    EulerTurn(const Document& document, int clip, NodeId node, bool noisy)
        : m_order(document.node(node).values.angleOrder())
    {
        const Clip& played = *document.clips[clip];
        for (int axis = 0; axis < 3; ++axis) {
            const ChannelId id{{node, Property::Rotation, axis}};
            m_fixed[axis] = fixedValue(document, played, id.address).x();
            if (const Channel* channel = played.channel(id)) {
                m_tracks.push_back(
                    {id, playedCurve(played, id), noisy ? channel->noise : std::nullopt, {}, played.period()});
            }
        }
    }

    [[nodiscard]] Vec3 anglesAt(double frame) const
    {
        Vec3 angles = m_fixed;
        std::ranges::for_each(m_tracks,
                              [&](const Track& track) { angles[track.id.address.index] = track.at(frame).x(); });
        return angles;
    }

    [[nodiscard]] Quat at(double frame) const { return fromEuler(anglesAt(frame), m_order); }

    /// The range of changes to one angle that keep the rotation within `degrees` of `wanted`. A quaternion is linear in
    /// the sine and cosine of half that angle, so its dot product with `wanted` is one sinusoid.
    [[nodiscard]] Vec2 leeway(double frame, int axis, const Quat& wanted, double degrees) const
    {
        const Vec3 angles = anglesAt(frame);
        const double cosine = fromEuler(angles, m_order).dot(wanted);
        const double sine = fromEuler(angles + 180 * Vec3::Unit(axis), m_order).dot(wanted);
        const double half = std::acos(std::min(std::cos(toRadians(degrees) / 2) / std::hypot(cosine, sine), 1.0));
        const double middle = std::atan(sine / cosine);
        return {std::min(toDegrees(2 * (middle - half)), 0.0), std::max(toDegrees(2 * (middle + half)), 0.0)};
    }

private:
    EulerOrder m_order;
    Vec3 m_fixed;
    std::vector<Track> m_tracks;
};

bool isEulerAngle(const ChannelId& id)
{
    return id.address.property == Property::Rotation && id.layer == baseLayer;
}

/// The most that `distance` gives on the whole frames of the range, or on a million spread over it.
double worstOver(const FrameRange& range, const std::function<double(double frame)>& distance)
{
    const double stride = std::max(std::ceil((range.end - range.start) / 1e6), 1.0);
    double worst = 0;
    for (int step = 0; std::ceil(range.start) + step * stride <= range.end; ++step) {
        worst = std::max(worst, distance(std::ceil(range.start) + step * stride));
    }
    return worst;
}

void measure(ToolReport& report, const Document& old, const Document& now, int clip, const KeySelection& changed)
{
    std::map<NodeId, FrameRange> turns;
    for (const auto& [id, frames] : changed.asKeyValueRange()) {
        const FrameRange range{frames.front(), frames.back()};
        if (isEulerAngle(id)) {
            FrameRange& all = turns.try_emplace(id.address.owner, range).first->second;
            all = {std::min(all.start, range.start), std::max(all.end, range.end)};
            continue;
        }
        const Track before = trackOf(*old.clips[clip], id, *old.clips[clip]->channel(id));
        const Track after = trackOf(*now.clips[clip], id, *now.clips[clip]->channel(id));
        report.error.of(id) =
            std::max(report.error.of(id), worstOver(range, [&](double frame) {
                         return difference(before.curve.kind(), before.at(frame), after.at(frame)).norm();
                     }));
    }
    for (const auto& [node, range] : turns) {
        const EulerTurn before(old, clip, node, true);
        const EulerTurn after(now, clip, node, true);
        report.error.degrees =
            std::max(report.error.degrees,
                     worstOver(range, [&](double frame) { return degreesBetween(before.at(frame), after.at(frame)); }));
    }
}

/// Gives the curve's keys with one run rewritten. It may widen `range`, which starts as the run's.
using RunTool = std::function<KeyList(const ChannelId& id, const Curve& curve, int first, int last, FrameRange& range)>;

ToolReport rewriteRuns(Document& document, int clip, KeySelection& selection, Progress& progress, const RunTool& tool)
{
    const Document old = document;
    ToolReport report;
    KeySelection changed;
    for (auto&& [id, frames] : selection.asKeyValueRange()) {
        progress.report(static_cast<double>(changed.size()) / selection.size());
        if (!isEditable(document, clip, id) || infoOf(id.address.property).isDiscrete()) {
            continue;
        }
        Curve curve = playedCurve(*document.clips[clip], id);
        const auto runs = runsOf(curve.keys, frames);
        std::vector<FrameRange> ranges;
        // From the last, so that the earlier runs keep their indices.
        for (const auto& [first, last] : std::views::reverse(runs)) {
            curve.keys =
                tool(id, curve, first, last, ranges.emplace_back(curve.keys.frame(first), curve.keys.frame(last)));
        }
        replaceKeys(document, clip, id, curve.keys);
        report.keysBefore += static_cast<int>(frames.size());
        frames.clear();
        const std::vector<double> keyed = curve.keys.frames();
        for (const FrameRange& range : std::views::reverse(ranges)) {
            std::copy(std::ranges::lower_bound(keyed, range.start), std::ranges::upper_bound(keyed, range.end),
                      std::back_inserter(frames));
        }
        report.keysAfter += static_cast<int>(frames.size());
        changed[id] = frames;
    }
    measure(report, old, document, clip, changed);
    selection = existing(*document.clips[clip], selection);
    return report;
}

} // namespace

ToolReport smoothKeys(Document& document, int clip, KeySelection& selection, double radius, Progress& progress)
{
    return rewriteRuns(document, clip, selection, progress,
                       [&](const ChannelId&, const Curve& curve, int first, int last, FrameRange& range) {
                           const bool loops = curve.wraps() && last - first + 1 == curve.keys.size();
                           const Vec2 span = loops ? Vec2(-HUGE_VAL, HUGE_VAL) : Vec2(range.start, range.end);
                           std::vector<Key> keys;
                           for (int index = first; index <= last; ++index) {
                               Key& key = keys.emplace_back(curve.keys.key(index));
                               key.value = smoothedValue(curve, index, radius, span);
                               if (key.value != curve.keys.value(index) && key.shape.tangent == Tangent::Free) {
                                   key.shape.tangent = Tangent::Auto; // The old handles fitted the unsmoothed keys.
                                   key.shape.tidy();
                               }
                           }
                           return curve.keys.changed({}, keys);
                       });
}

ToolReport bakeKeys(Document& document, int clip, KeySelection& selection, double step, Interpolation interpolation,
                    Progress& progress)
{
    const Shared<Clip> old = document.clips[clip];
    return rewriteRuns(
        document, clip, selection, progress,
        [&](const ChannelId& id, const Curve& curve, int first, int last, FrameRange& range) {
            const bool whole = last - first + 1 == curve.keys.size();
            Track track{id, curve, {}, {}, old->period()};
            if (whole) {
                track.noise = std::exchange(document.clips[clip].edit().channels.at(id).noise, {});
                range =
                    old->cycle ? range : FrameRange{std::min(range.start, old->start), std::max(range.end, old->end)};
            }
            if ((range.end - range.start) / step > limits::keysPerChannel / 10.0) {
                throw Error(
                    "Baking would make more than a million keys on one channel. Bake less often, or select fewer keys");
            }
            const KeyShape shape{interpolation, Tangent::CatmullRom};
            std::vector<Key> keys{{range.start, track.at(range.start), shape}};
            for (int count = 1; keys.back().frame < range.end; ++count) {
                const double next = std::floor(range.start) + count * step;
                const double frame = next < range.end - 1e-3 ? next : range.end;
                if (frame == range.end || frame > range.start + 1e-3) {
                    keys.push_back({frame, track.at(frame), shape});
                }
            }
            if (!whole) {
                // The segments on either side keep their shapes.
                keys.front() = freedKey(curve, first);
                keys.back() = freedKey(curve, last);
                if (keys.size() > 1) {
                    keys.front().shape.interpolation = interpolation;
                    keys.front().shape.tidy();
                    for (auto [key, inner, side] : {std::tuple(&keys.front(), &keys[1], Side::Out),
                                                    std::tuple(&keys.back(), &keys.end()[-2], Side::In)}) {
                        const Handle chord{inner->frame - key->frame,
                                           difference(curve.kind(), key->value, inner->value)};
                        key->shape.handle(side) = chord.scaled(1.0 / 3);
                        key->shape.broken = true;
                    }
                }
            }
            return curve.keys.changed(std::span<const double>(curve.keys.frames()).subspan(first, last - first + 1),
                                      keys);
        });
}

ToolReport reduceKeys(Document& document, int clip, KeySelection& selection, ByUnit tolerance, Progress& progress)
{
    const Document old = document;
    const QList<ChannelId> channels = selection.keys();
    return rewriteRuns(document, clip, selection, progress,
                       [&](const ChannelId& id, const Curve& curve, int first, int last, FrameRange&) {
                           if (!isEulerAngle(id)) {
                               return reduceKeys(curve, first, last, tolerance.of(id)).keys;
                           }
                           // The three angles share the tolerance. Each may use what the earlier ones left, up to a
                           // limit that grows to the whole tolerance for the last.
                           const NodeId node = id.address.owner;
                           const auto isAngleFrom = [&](int axis) {
                               return [=](const ChannelId& other) {
                                   return isEulerAngle(other) && other.address.owner == node
                                       && other.address.index >= axis;
                               };
                           };
                           const double count = std::ranges::count_if(channels, isAngleFrom(0));
                           const double later = std::ranges::count_if(channels, isAngleFrom(id.address.index + 1));
                           const double share = tolerance.degrees * std::sqrt(1 - later / count) * (1 - 1e-6);
                           const EulerTurn wanted(old, clip, node, false);
                           const EulerTurn sofar(document, clip, node, false);
                           return reduceKeys(curve, first, last, tolerance.degrees,
                                             [&](double frame) {
                                                 return sofar.leeway(frame, id.address.index, wanted.at(frame), share);
                                             })
                               .keys;
                       });
}

} // namespace keyarc
