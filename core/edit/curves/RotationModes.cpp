#include "core/edit/curves/RotationModes.h"

#include "core/base/Error.h"
#include "core/curve/Fitting.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/nodes/Transforming.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Track.h"

namespace keyarc {
namespace {

using Addresses = std::vector<Address>;

/// Rewrites the channels of one property as those of another, in every clip.
struct Rewrite {
    Addresses from; ///< Three or four numbers, or one quaternion.
    Addresses to;
    /// Takes the values of `from`, packed into one, and the result a moment earlier, for continuity.
    std::function<Value(const Value& old, const Value& near)> convert;
    std::function<double(const Value&, const Value&)> distance;
    double tolerance = conversionTolerance;
};

template <class Get>
Value gathered(const Addresses& addresses, Get get)
{
    Value value = get(addresses[0]);
    for (int index = 1; index < std::ssize(addresses); ++index) {
        value[index] = get(addresses[index]).x();
    }
    return value;
}

template <class Set>
void scatter(const Addresses& addresses, const Value& value, Set set)
{
    for (int index = 0; index < std::ssize(addresses); ++index) {
        set(addresses[index], addresses.size() == 1 ? value : scalarValue(value[index]));
    }
}

/// The frames where the motion may have corners. With `unrolled`, keys that extrapolation repeats over the clip count
/// too.
std::vector<double> breaksOf(const std::vector<Curve>& curves, const Clip& clip, bool unrolled)
{
    std::vector<double> frames;
    for (const Curve& curve : curves) {
        const std::vector<double> own = curve.keys.frames();
        frames.insert(frames.end(), own.begin(), own.end());
    }
    if (unrolled) {
        frames.insert(frames.end(), {clip.start, clip.end});
        const auto [first, last] = std::ranges::minmax(frames);
        for (const Curve& curve : curves) {
            const double span = curve.keys.lastFrame() - curve.keys.firstFrame();
            const int rounds = span > 0 ? static_cast<int>(std::min((last - first) / span + 1, 1e3)) : 0;
            for (int round = -rounds; round <= rounds; ++round) {
                for (const double key : curve.keys.frames()) {
                    for (const double frame : {key, 2 * curve.keys.lastFrame() - key}) {
                        const double at = frame + round * span;
                        if (at > first && at < last && curve.keys.indexAt(repeatedFrame(curve, at))) {
                            frames.push_back(at);
                        }
                    }
                }
            }
        }
    }
    return settledFrames(frames);
}

/// Whether the curves share one extrapolation that gives the same motion once they are rewritten.
bool extrapolateAlike(const std::vector<Curve>& curves)
{
    using enum Extrapolation;
    const Curve& model = curves.front();
    const auto repeats = [](Extrapolation mode) { return mode == Constant || mode == Cycle || mode == Oscillate; };
    return repeats(model.before) && repeats(model.after) && std::ranges::all_of(curves, [&](const Curve& curve) {
               const bool sameSpan = curve.keys.firstFrame() == model.keys.firstFrame()
                   && curve.keys.lastFrame() == model.keys.lastFrame();
               return curve.before == model.before && curve.after == model.after
                   && (sameSpan || (model.before == Constant && model.after == Constant));
           });
}

double rewriteChannels(const Document& source, const Clip& old, Clip& clip, const Rewrite& rewrite)
{
    std::vector<Curve> curves;
    std::map<Address, Stack> stacks;
    bool layered = false;
    for (const Address& address : rewrite.from) {
        for (const auto& [id, channel] : old.channels.of(address)) {
            if (channel.locked || channel.mutedAt || !old.plays(id.layer)) {
                throw Error(QString("%1 is locked or muted in the clip “%2”").arg(source.titleOf(address), old.name));
            }
        }
        for (const Track& track : stacks.try_emplace(address, source, old, address).first->second.tracks()) {
            curves.push_back(track.curve);
            layered = layered || track.id.layer != baseLayer || track.noise;
        }
    }
    if (curves.empty()) {
        return 0;
    }
    const auto sample = [&](double frame, const Value& near) {
        const auto played = [&](const Address& address) { return stacks.at(address).at(frame); };
        return rewrite.convert(gathered(rewrite.from, played), near);
    };
    const bool whole = rewrite.to.size() == 1;
    const bool alike = old.period() == 0 && !layered && extrapolateAlike(curves);
    std::vector<double> breaks = breaksOf(curves, old, !alike);
    if (old.period() > 0) {
        std::erase_if(breaks, [&](double frame) { return frame < old.start || frame > old.end; });
    }
    Value near = Value::Zero();
    if (rewrite.to.size() == 4 && breaks.size() > 1) {
        // The axis of a zero rotation is undefined, so start from the first rotation that is not zero.
        for (std::size_t index = 0; index + 1 < breaks.size() && std::abs(near.w()) < 1e-6; ++index) {
            near = sample(std::lerp(breaks[index], breaks[index + 1], 0.01), Value::Zero());
        }
    }
    const Fit fit = fitKeys({whole ? CurveKind::Rotation : CurveKind::Vector, sample, rewrite.distance, 0}, breaks,
                            near, rewrite.tolerance);
    for (int component = 0; const Address& address : rewrite.to) {
        Curve curve{whole ? fit.keys : componentOf(fit.keys, component++)};
        if (alike) {
            curve.before = curves.front().before;
            curve.after = curves.front().after;
        }
        clip.channels[{address}] = {curve};
    }
    return fit.error;
}

double apply(Document& document, const Rewrite& rewrite)
{
    const Document source = document;
    const auto isRewritten = [&](const Address& address) {
        return std::ranges::count(rewrite.from, address) + std::ranges::count(rewrite.to, address) > 0;
    };
    const auto holdsAny = [&](const AddressValues& values) {
        return std::ranges::any_of(rewrite.from, [&](const Address& address) { return values.contains(address); });
    };
    const auto rewriteValues = [&](AddressValues& values, auto get, const Value& near) {
        const bool held = holdsAny(values);
        std::erase_if(values, [&](const auto& entry) { return isRewritten(entry.first); });
        if (held) {
            scatter(rewrite.to, rewrite.convert(gathered(rewrite.from, get), near),
                    [&](const Address& address, const Value& value) { values[address] = value; });
        }
    };

    PropertyValues& values = document.editNode(rewrite.from[0].owner).values;
    for (const Address& address : rewrite.from) {
        values.set(address.property, address.index, PropertyValues().get(address.property, address.index));
    }
    const Value stored = gathered(rewrite.from, [&](const Address& address) { return source.stored(address); });
    scatter(rewrite.to, rewrite.convert(stored, Value::Zero()),
            [&](const Address& address, const Value& value) { values.set(address.property, address.index, value); });

    double error = 0;
    for (std::size_t index = 0; index < source.clips.size(); ++index) {
        const Clip& old = *source.clips[index];
        Clip& clip = document.clips[index].edit();
        clip.channels.eraseIf([&](const ChannelId& id) { return isRewritten(id.address); });
        error = std::max(error, rewriteChannels(source, old, clip, rewrite));
        rewriteValues(clip.fixed, [&](const Address& a) { return fixedValue(source, old, a); }, Value::Zero());
        for (auto& change : clip.unkeyed) {
            const double frame = change.first;
            rewriteValues(
                change.second, [&](const Address& a) { return shownValue(source, old, a, frame); },
                gathered(rewrite.to, [&](const Address& a) { return playedValue(document, clip, a, frame); }));
        }
        std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
    }
    return error;
}

/// Rewrites the rotation in `mode`, measured from `origin`.
double rewriteRotation(Document& document, NodeId node, int mode, const Quat& origin)
{
    const PropertyValues& values = document.node(node).values;
    const auto addressesIn = [&](int of) {
        if (of == axisAngleMode) {
            Addresses addresses = document.addressesOf(node, Property::Axis);
            addresses.push_back({node, Property::Angle});
            return addresses;
        }
        return document.addressesOf(node, of == quaternionMode ? Property::Orientation : Property::Rotation);
    };
    const auto turnIn = [](int of, const Value& value) {
        if (of == axisAngleMode) {
            return fromAxisAngle(value);
        }
        return of == quaternionMode ? toQuat(value) : fromEuler(value.head<3>(), static_cast<EulerOrder>(of));
    };
    const int oldMode = values.choice<int>(Property::RotationMode);
    const auto convert = [&](const Value& old, const Value& near) -> Value {
        const Quat turn = origin.conjugate() * turnIn(oldMode, old);
        if (mode == quaternionMode) {
            return alignedWith(turn, Quat(near)).coeffs();
        }
        if (mode == axisAngleMode) {
            return toAxisAngle(turn, near);
        }
        const Vec3 angles = toEuler(turn, static_cast<EulerOrder>(mode), near.head<3>());
        return vectorValue((angles.array().abs() < 1e-11).select(0.0, angles));
    };
    const auto distance = [&](const Value& a, const Value& b) {
        return degreesBetween(turnIn(mode, a), turnIn(mode, b));
    };
    const double error = apply(document, {addressesIn(oldMode), addressesIn(mode), convert, distance});
    document.editNode(node).values.setNumber(Property::RotationMode, mode);
    return error;
}

EulerOrder safestOrderFrom(const Document& document, NodeId joint, const Quat& origin)
{
    std::vector<Quat> turns;
    for (const Shared<Clip>& clip : document.clips) {
        if (const Channel* channel = clip->channel({{joint, Property::Orientation}})) {
            const KeyList& keys = channel->curve.keys;
            for (int index = 0; index < keys.size(); ++index) {
                const double next = keys.frame(std::min(index + 1, keys.size() - 1));
                for (const double t : {0.0, 0.25, 0.5, 0.75}) {
                    turns.push_back(origin.conjugate()
                                    * toQuat(evaluate(channel->curve, std::lerp(keys.frame(index), next, t))));
                }
            }
        }
    }
    return safestOrder(turns);
}

} // namespace

double setRotationMode(Document& document, NodeId node, int mode)
{
    const int oldMode = document.node(node).values.choice<int>(Property::RotationMode);
    if (oldMode == mode || !document.isEditable(node)) {
        return 0;
    }
    const double error = rewriteRotation(document, node, mode, Quat::Identity());
    document.editNode(node).values.setNumber(Property::AngleOrder,
                                             mode == quaternionMode && oldMode < eulerOrderCount ? oldMode : 0);
    return error;
}

double convertKeyedPoses(Document& document, NodeId node, int mode)
{
    const Document source = document;
    setRotationMode(document, node, mode);
    const auto turnsIn = [node](const Clip& clip) {
        std::vector<ChannelId> ids = channelsOf(clip, {&node, 1});
        std::erase_if(ids, [](const ChannelId& id) {
            return !infoOf(id.address.property).isAngular() && id.address.property != Property::Axis;
        });
        return ids;
    };
    double error = 0;
    for (int index = 0; index < std::ssize(source.clips) && document != source; ++index) {
        const std::vector<double> poses = keyFrames(*source.clips[index], turnsIn(*source.clips[index]));
        for (const ChannelId& id : turnsIn(*document.clips[index])) {
            Curve& curve = document.clips[index].edit().channels.at(id).curve;
            std::vector<Key> keys;
            for (const double frame : poses) {
                const bool steps =
                    curve.keys.style(std::max(curve.keys.countUpTo(frame) - 1, 0)).interpolation == Interpolation::Step;
                keys.push_back({frame, evaluate(curve, frame), {steps ? Interpolation::Step : Interpolation::Spline}});
            }
            curve.keys = KeyList(curve.kind(), keys);
        }
        const Evaluator before(excerpt(source, index, {node}), 0);
        const Evaluator after(excerpt(document, index, {node}), 0);
        for (int step = 0; step <= 100 && !poses.empty(); ++step) {
            const double frame = std::lerp(poses.front(), poses.back(), step / 100.0);
            error = std::max(error,
                             degreesBetween(before.evaluate(frame).of(node).values.rotation(),
                                            after.evaluate(frame).of(node).values.rotation()));
        }
    }
    return error;
}

std::vector<NodeId> quaternionJoints(const Document& document)
{
    std::vector<NodeId> joints;
    for (const Shared<Node>& node : document.nodes) {
        if (node->type == NodeType::Joint && node->values.usesQuaternion() && document.isEditable(node->id)) {
            joints.push_back(node->id);
        }
    }
    return joints;
}

double convertJointsToEuler(Document& document, std::span<const NodeId> joints, Progress& progress)
{
    double error = 0;
    double done = 0;
    editApart(document, joints, [&](Document& part, NodeId joint) {
        progress.report(done++ / double(joints.size()));
        const Vec3 place = part.node(joint).values.vector(Property::Position);
        const Quat turn = part.node(joint).values.rotation();
        const auto order = safestOrderFrom(part, joint, turn);
        error = std::max(error, rewriteRotation(part, joint, static_cast<int>(order), turn));

        const Addresses position = part.addressesOf(joint, Property::Position);
        const auto fromRest = [&](const Value& old, const Value&) {
            return vectorValue(turn.conjugate() * (old.head<3>() - place));
        };
        apply(part, {position, position, fromRest, {}, 1e-5 * std::max(place.norm(), 1.0)});
        transformRest(part, joint, Affine::Identity(), Eigen::Translation3d(place) * turn);
        part.editNode(joint).values.setNumber(Property::AngleOrder, 0);
        for (Shared<Clip>& clip : part.clips) {
            if (auto& cycle = clip.edit().cycle; cycle && cycle->root == joint) {
                cycle->rootMotion = turn.conjugate() * cycle->rootMotion;
            }
        }
    });
    return error;
}

} // namespace keyarc
