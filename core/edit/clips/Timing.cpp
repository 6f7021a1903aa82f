#include "core/edit/clips/Timing.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/curve/Shaping.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Keying.h"
#include "core/edit/keys/MaterialKeys.h"
#include "core/eval/Track.h"

#include <ranges>

namespace keyarc {
namespace {

double withinLimits(double frame)
{
    if (std::abs(frame) > limits::frame) {
        throw Error(QString("That would pass the limit of %1 frames").arg(limits::frame, 0, 'f', 0));
    }
    return frame;
}

struct Ripple {
    double frame;
    double count;

    [[nodiscard]] bool moves(double at) const { return at > frame + frameTolerance; }
    [[nodiscard]] bool removes(double at) const { return moves(at) && !moves(at + count); }
    [[nodiscard]] double operator()(double at) const
    {
        return moves(at) ? withinLimits(std::max(at + count, frame)) : at;
    }
};

/// Gives a range a new length, and moves all that follows it.
struct Elongation {
    FrameRange range;
    double length;

    [[nodiscard]] static bool removes(double) { return false; }
    [[nodiscard]] double operator()(double at) const
    {
        const double inside = std::clamp(at, range.start, range.end) - range.start;
        return withinLimits(at - inside + inside * length / (range.end - range.start));
    }
};

template <class T>
void ripple(std::map<double, T>& byFrame, const auto& change)
{
    std::map<double, T> moved;
    for (auto& [frame, item] : byFrame) {
        if (!change.removes(frame)) {
            moved.insert_or_assign(change(frame), std::move(item));
        }
    }
    byFrame = std::move(moved);
}

std::set<double> movedFrames(const std::set<double>& frames, const std::function<double(double)>& change)
{
    std::set<double> result;
    std::ranges::transform(frames, std::inserter(result, result.end()), change);
    return result;
}

/// Returns how many keys were removed. A channel always keeps at least one key.
int ripple(Curve& curve, const Ripple& change)
{
    std::vector<Key> keys;
    for (int index = 0; index < curve.keys.size(); ++index) {
        Key key = curve.keys.key(index);
        if (!change.removes(key.frame) || (keys.empty() && index + 1 == curve.keys.size())) {
            key.frame = change(key.frame);
            keys.push_back(key);
        }
    }
    // Free handles keep their slopes, and their fractions of the segment that spans the change.
    const int before = curve.keys.countUpTo(change.frame + frameTolerance);
    if (before > 0 && before < std::ssize(keys) && std::ssize(keys) == curve.keys.size()) {
        const double from = keys[before - 1].frame;
        const double stretch = (keys[before].frame - from) / (curve.keys.frame(before) - from);
        for (auto [key, side] : {std::pair(&keys[before - 1], Side::Out), std::pair(&keys[before], Side::In)}) {
            key->shape.handle(side).frames *= stretch;
            key->shape.handle(side).value *= key->shape.broken ? 1 : stretch;
        }
    }
    const int removed = curve.keys.size() - static_cast<int>(keys.size());
    curve.keys = KeyList(curve.kind(), keys);
    return removed;
}

template <class T>
void stretch(std::map<double, T>& byFrame, const TimeMap& map)
{
    std::map<double, T> moved;
    for (auto& [frame, item] : byFrame) {
        moved[withinLimits(map(frame))] = std::move(item);
    }
    byFrame = std::move(moved);
}

void stretch(Curve& curve, const TimeMap& map)
{
    curve.keys = retimed(curve, map);
    withinLimits(std::max(-curve.keys.firstFrame(), curve.keys.lastFrame()));
}

void stretchDurations(AddressValues& values, double factor)
{
    for (auto& [address, value] : values) {
        if (const PropertyInfo& info = infoOf(address.property); info.isInFrames()) {
            value.x() = info.constrain(value.x() * factor);
        }
    }
}

/// Whether the keys bring the clip back to its first pose on its last frame, as a game's loops do. It may travel.
bool endsAsItStarts(const Clip& clip)
{
    bool returns = false;
    for (const auto& [id, channel] : clip.channels) {
        const Curve& curve = channel.curve;
        const double gap = difference(curve.kind(), evaluate(curve, clip.start), evaluate(curve, clip.end)).norm();
        if (gap < (curve.kind() == CurveKind::Rotation || infoOf(id.address.property).isTurn() ? 0.5 : 0.01)) {
            returns = returns || (curve.keys.size() > 2 && curve.keys.lastFrame() > clip.end - frameTolerance);
        } else if (id.address.property != Property::Position) {
            return false;
        }
    }
    return returns;
}

/// Moves the nodes' plants and flights or, without nodes, all that the clip has on a frame.
void moveAllButKeys(Document& document, int clip, std::span<const NodeId> nodes, const auto& change)
{
    for (std::size_t index = 0; index < document.clips[clip]->plants.size(); ++index) {
        if (const NodeId foot = document.clips[clip]->plants[index].node;
            document.isEditable(foot) && (nodes.empty() || std::ranges::count(nodes, foot) > 0)) {
            Plant& plant = document.clips[clip].edit().plants[index];
            plant.start = change(plant.start);
            plant.end = change(plant.end);
        }
    }
    if (!document.clips[clip]->flights.empty()) {
        std::vector<Flight>& flights = document.clips[clip].edit().flights;
        for (Flight& flight : flights) {
            if (document.isEditable(flight.node) && (nodes.empty() || std::ranges::count(nodes, flight.node) > 0)) {
                flight.start = change(flight.start);
                flight.end = change(flight.end);
            }
        }
        std::erase_if(flights, [](const Flight& flight) { return flight.duration() <= frameTolerance; });
    }
    if (nodes.empty()) {
        Clip& edited = document.clips[clip].edit();
        for (double* time : {&edited.start, &edited.end}) {
            *time = change(*time);
        }
        std::ranges::for_each(edited.sounds, [&](SoundStrip& strip) { strip.start = change(strip.start); });
        ripple(edited.drawings, change);
        if (edited.preview) {
            edited.preview = {change(edited.preview->start), change(edited.preview->end)};
        }
        for (StripTrack& track : edited.tracks) {
            std::ranges::for_each(track.strips, [&](Strip& strip) { strip.start = change(strip.start); });
        }
        ripple(edited.markers, change);
        edited.ghosts = movedFrames(edited.ghosts, change);
        ripple(edited.unkeyed, change);
    }
}

/// Keys that stood on whole frames, well apart, stay on whole frames.
void elongate(Curve& curve, const Elongation& change)
{
    const std::vector<double> old = curve.keys.frames();
    std::vector<double> frames(old.size());
    std::ranges::transform(old, frames.begin(), change);
    const auto isInside = [&](std::size_t index) {
        return old[index] > change.range.start && old[index] < change.range.end;
    };
    bool sparse = true;
    for (std::size_t index = 1; index < old.size(); ++index) {
        sparse = sparse
            && (!(isInside(index) || isInside(index - 1))
                || (old[index] - old[index - 1] >= 2 && frames[index] - frames[index - 1] >= 1.5));
    }
    std::vector<Key> keys = curve.keys.all();
    for (std::size_t index = 0; index < keys.size(); ++index) {
        keys[index].frame = sparse && isInside(index) && old[index] == std::round(old[index])
            ? std::round(frames[index])
            : frames[index];
        if (index > 0) {
            const double stretch = (keys[index].frame - keys[index - 1].frame) / (old[index] - old[index - 1]);
            keys[index - 1].shape.out.frames *= stretch;
            keys[index].shape.in.frames *= stretch;
            keys[index - 1].shape.broken = keys[index - 1].shape.broken
                || (keys[index - 1].shape.tangent == Tangent::Free
                    && !isInLine(keys[index - 1].shape.in, keys[index - 1].shape.out));
        }
    }
    curve.keys = KeyList(curve.kind(), keys);
}

} // namespace

void stretchRange(Document& document, int clip, const FrameRange& range, double length, std::span<const NodeId> nodes)
{
    for (const ChannelId& id : channelsWithMaterials(document, *document.clips[clip], nodes)) {
        if (isEditable(document, clip, id) && !document.clips[clip]->warpOf(id.address)) {
            Channel& channel = document.clips[clip].edit().channels.at(id);
            const double delay = document.clips[clip]->cycle ? 0 : channel.offset;
            const FrameRange own{range.start - delay, range.end - delay};
            for (const double edge : {own.start, own.end}) {
                const KeyList& keys = channel.curve.keys;
                if (const int next = keys.countUpTo(edge); next > 0 && next < keys.size() && !keys.indexAt(edge)
                    && keys.style(next - 1).interpolation != Interpolation::Step
                    && keys.value(next - 1) != keys.value(next)) {
                    channel.curve = withInsertedKey(channel.curve, edge);
                }
            }
            elongate(channel.curve, {own, length});
        }
    }
    moveAllButKeys(document, clip, nodes, Elongation{range, length});
}

int rippleTime(Document& document, int clip, double frame, double count, std::span<const NodeId> nodes)
{
    int removed = 0;
    for (const ChannelId& id : channelsWithMaterials(document, *document.clips[clip], nodes)) {
        // A retimed node's position keys define only its route, not its timing.
        if (isEditable(document, clip, id) && !document.clips[clip]->warpOf(id.address)) {
            Channel& channel = document.clips[clip].edit().channels.at(id);
            // A cycle's stored keys must keep to its range, whatever their offset.
            const double delay = document.clips[clip]->cycle ? 0 : channel.offset;
            removed += ripple(channel.curve, {frame - delay, count});
        }
    }
    moveAllButKeys(document, clip, nodes, Ripple{frame, count});
    return removed;
}

void stretchDurations(Shared<Node>& node, double factor)
{
    for (const PropertyInfo& info : properties()) {
        if (!info.isInFrames() || info.owner != Owner::Node) {
            continue;
        }
        // The default wave period is not scaled on nodes without a control grid, which cannot have a wave.
        const double frames = node->values.number(info.id);
        if (factor != 1 && frames != 0 && (frames != info.defaults[0] || hasControlGrid(node->type))) {
            node.edit().values.setNumber(info.id, frames * factor);
        }
    }
}

Clip stretched(Clip clip, double factor, bool wholeFrames)
{
    const bool loops = clip.cycle || endsAsItStarts(clip);
    const TimeMap map{.scale = factor, .wholeFrames = wholeFrames};
    const auto scale = [&](double& frames) { frames = withinLimits(map(frames)); };
    clip.channels.editEach([&](const ChannelId& id, Channel& channel) {
        if (infoOf(id.address.property).isInFrames()) {
            scaleValues(channel, factor);
        }
        stretch(channel.curve, map);
        scale(channel.offset);
        if (channel.frozen) {
            stretch(*channel.frozen, map);
        }
        if (channel.mutedAt) {
            scale(*channel.mutedAt);
        }
        if (channel.noise) {
            channel.noise->period = std::clamp(channel.noise->period * factor, Noise::shortestPeriod, limits::frame);
        }
    });
    for (Plant& plant : clip.plants) {
        for (double* frames : {&plant.start, &plant.end, &plant.easeIn, &plant.easeOut}) {
            scale(*frames);
        }
    }
    for (Flight& flight : clip.flights) {
        for (double* frames : {&flight.start, &flight.end, &flight.easeIn, &flight.easeOut}) {
            scale(*frames);
        }
    }
    std::erase_if(clip.flights, [](const Flight& flight) { return flight.duration() <= frameTolerance; });
    for (StripTrack& track : clip.tracks) {
        for (Strip& strip : track.strips) {
            for (double* frames : {&strip.start, &strip.from, &strip.to, &strip.fadeIn, &strip.fadeOut}) {
                *frames *= factor;
            }
        }
    }
    stretch(clip.markers, map);
    clip.ghosts = movedFrames(clip.ghosts, [&](double frame) { return withinLimits(map(frame)); });
    stretch(clip.unkeyed, map);
    stretchDurations(clip.fixed, factor);
    for (AddressValues& changes : clip.unkeyed | std::views::values) {
        stretchDurations(changes, factor);
    }
    for (double* frame : {&clip.start, &clip.end}) {
        scale(*frame);
    }
    std::ranges::for_each(clip.sounds, [&](SoundStrip& strip) { scale(strip.start); });
    clip.drawings = movedDrawings(clip.drawings, [&](double frame) { return withinLimits(map(frame)); });
    // Ranges widen to whole frames, except where that would change a loop's period and leave a hold at its seam.
    if (!loops) {
        clip.start = std::floor(clip.start);
        clip.end = std::ceil(clip.end);
    }
    if (clip.preview) {
        clip.preview = {withinLimits(std::floor(map(clip.preview->start))),
                        withinLimits(std::ceil(map(clip.preview->end)))};
    }
    return clip;
}

void setFrameRate(Document& document, double fps, bool keepSeconds, bool wholeFrames)
{
    if (keepSeconds && fps != document.fps) {
        for (Shared<Clip>& clip : document.clips) {
            clip = Shared(stretched(*clip, fps / document.fps, wholeFrames));
        }
        for (Shared<Node>& node : document.nodes) {
            stretchDurations(node, fps / document.fps);
        }
    }
    document.fps = fps;
}

void setCycle(Document& document, int clip, const std::optional<Cycle>& cycle)
{
    if (cycle && document.clips[clip]->end <= document.clips[clip]->start) {
        throw Error("A cycle needs a range of more than one frame");
    }
    document.clips[clip].edit().cycle = cycle;
    std::map<NodeId, Vec3> travellers = cycle ? cycle->followers : std::map<NodeId, Vec3>();
    if (cycle && cycle->root != noNode) {
        travellers[cycle->root] = cycle->rootMotion;
    }
    for (const auto& [node, motion] : travellers) {
        for (const Address& address : document.addressesOf(node, Property::Position)) {
            if (const Clip& edited = *document.clips[clip]; motion[address.index] != 0 && !edited.channel({address})) {
                keyChannel(document, clip, {address}, edited.start, fixedValue(document, edited, address));
            }
        }
    }
}

Vec3 measuredRootMotion(const Clip& clip, NodeId root)
{
    Vec3 motion = Vec3::Zero();
    for (int axis = 0; axis < 3; ++axis) {
        if (const Channel* channel = clip.channel({{root, Property::Position, axis}})) {
            motion[axis] = (evaluate(channel->curve, clip.end) - evaluate(channel->curve, clip.start)).x();
        }
    }
    return motion;
}

void removeRootMotion(Document& document, int clip, NodeId root, const Vec3& motion)
{
    const double start = document.clips[clip]->start;
    const double period = document.clips[clip]->end - start;
    for (int axis = 0; axis < 3; ++axis) {
        if (const ChannelId id{{root, Property::Position, axis}}; motion[axis] != 0 && isEditable(document, clip, id)) {
            KeyList& list = document.clips[clip].edit().channels.at(id).curve.keys;
            std::vector<Key> keys = list.all();
            const double speed = motion[axis] / period;
            for (Key& key : keys) {
                key.value.x() -= speed * (key.frame - start);
                key.shape.in.value.x() -= speed * key.shape.in.frames;
                key.shape.out.value.x() -= speed * key.shape.out.frames;
            }
            list = KeyList(CurveKind::Scalar, keys);
        }
    }
}

void addMarker(Clip& clip, double frame)
{
    const auto names = clip.markers | std::views::values | std::views::transform(&TimeMarker::name);
    clip.markers.try_emplace(frame, TimeMarker{uniqueName("Marker", {names.begin(), names.end()})});
}

void moveMarker(Clip& clip, double from, double to)
{
    if (to = std::clamp(to, -limits::frame, limits::frame); clip.markers.contains(from) && !clip.markers.contains(to)) {
        clip.markers[to] = clip.markers.at(from);
        clip.markers.erase(from);
    }
}

} // namespace keyarc
