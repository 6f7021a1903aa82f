#include "core/edit/motion/MotionKeys.h"

#include "core/base/Error.h"
#include "core/curve/Fitting.h"
#include "core/curve/SampleFit.h"
#include "core/edit/Refusals.h"
#include "core/edit/clips/TimeWarp.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/keys/Setting.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"

namespace keyarc {
namespace {

/// A muted layer is no part of the motion, so it keeps its keys.
void eraseKeys(Clip& clip, const Address& address)
{
    std::vector<ChannelId> ids;
    std::ranges::copy_if(clip.channels.of(address) | std::views::keys, std::back_inserter(ids),
                         [&](const ChannelId& id) { return clip.plays(id.layer); });
    std::ranges::for_each(ids, [&](const ChannelId& id) { clip.channels.erase(id); });
    clip.fixed.erase(address);
}

/// Only an animated property can have changes that are not keyed.
void forgetUnkeyedChanges(Clip& clip, const Address& address)
{
    std::ranges::for_each(clip.unkeyed | std::views::values, [&](AddressValues& changes) { changes.erase(address); });
    std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
}

/// One value for the whole motion if that will do, or else a spline.
SampleFit fitChannel(const std::vector<Value>& samples, std::span<const SampleKnot> pins, const SampleError& error,
                     const SampleRoughness& roughness = {})
{
    if (std::ranges::all_of(std::views::iota(1, static_cast<int>(samples.size())),
                            [&](int sample) { return error(sample, samples.front()) <= 0.5; })) {
        return {{{0, samples.front()}}, std::vector(samples.size(), samples.front())};
    }
    return fitSamples(samples, pins, error, roughness);
}

/// A knot at each end of each hold, with the slope inside it, and at both ends of a cycle.
std::vector<SampleKnot> pinsOf(const std::vector<Value>& samples, std::span<const SampleSpan> holds, bool cyclic)
{
    const int last = static_cast<int>(samples.size()) - 1;
    std::map<int, Value> slopes;
    for (const auto [first, end] : holds) {
        if (first < end && end <= last) {
            slopes[first] = samples[first + 1] - samples[first];
            slopes[end] = samples[end] - samples[end - 1];
        }
    }
    if (cyclic && last > 0) {
        const Value across = (samples[1] - samples[0] + samples[last] - samples[last - 1]) / 2;
        const Value seam = slopes.contains(0) ? slopes[0] : slopes.try_emplace(last, across).first->second;
        slopes[0] = slopes[last] = seam;
    }
    std::vector<SampleKnot> pins;
    std::ranges::transform(slopes, std::back_inserter(pins), [&](const auto& entry) {
        return SampleKnot{entry.first, samples[entry.first], entry.second, true};
    });
    return pins;
}

KeyList keysThrough(const std::vector<SampleKnot>& knots, CurveKind kind, const WorldMotion& motion, bool cyclic)
{
    const std::size_t last = knots.size() - 1;
    const auto lengthAfter = [&](std::size_t index) { return knots[index + 1].sample - knots[index].sample; };
    std::vector<Key> keys;
    for (std::size_t index = 0; index <= last; ++index) {
        const bool rotation = kind == CurveKind::Rotation;
        Key& key = keys.emplace_back(Key{motion.frame(knots[index].sample), knots[index].value});
        if (last == 0) {
            break;
        }
        const auto handle = [&](double samples) {
            const Value offset = knots[index].slope * samples / 3;
            return Handle{samples * motion.step / 3, rotation ? hermiteHandle(key.value, offset) : offset};
        };
        key.shape = {rotation ? Interpolation::Hermite : Interpolation::Spline, Tangent::Free};
        key.shape.in = handle(-lengthAfter(index > 0 ? index - 1 : (cyclic ? last - 1 : 0)));
        key.shape.out = handle(lengthAfter(index < last ? index : (cyclic ? 0 : last - 1)));
        // Without weights, a handle goes on spanning a third of its segment as keys are moved, added and removed.
        key.shape.weighted = false;
    }
    return KeyList(kind, keys);
}

/// Writes the channels of one property. Those that only repeat the document's value are left out.
int writeChannels(Document& document, int clip, const std::vector<Address>& addresses, const KeyList& keys)
{
    int count = 0;
    for (int component = 0; const Address& address : addresses) {
        const KeyList own = keys.kind() == CurveKind::Vector ? componentOf(keys, component++) : keys;
        const Value stored = document.stored(address);
        eraseKeys(document.clips[clip].edit(), address);
        const bool posed = std::ranges::any_of(document.clips[clip]->unkeyed,
                                               [&](const auto& entry) { return entry.second.contains(address); });
        if (posed || own.size() > 1
            || difference(own.kind(), stored, own.value(0)).norm() > 1e-7 * std::max(stored.norm(), 1.0)) {
            document.clips[clip].edit().channels[{address}] = {{own}};
            count += own.size();
        }
    }
    return count;
}

/// The constant parts of a node's transform, which relate its own position and rotation to its parent's Rigid.
struct NodeSpaces {
    Affine position; ///< From its position to its parent's rigid space.
    Quat before;     ///< Its turn is its parent's, times this, times its rotation, times `after`.
    Quat after;

    NodeSpaces(const Pose& pose, const NodePose& node)
    {
        const Affine parent = pose.hierarchyWorld(node);
        const Rigid inward = rigidOf(parent).inverse();
        const Quat space = rigidOf(Affine(pose.rotationSpace(node))).turn;
        position = affineOf(inward) * parent * node.values.rest();
        before = inward.turn * space;
        after = (space * node.rigged().rotation).conjugate() * rigidOf(node.world).turn;
        if (!isInvertible(position.linear())) {
            throw scaledToNothing(node.node->name);
        }
    }
};

class MotionKeyer {
public:
    MotionKeyer(Document& document, int clip, const WorldMotion& motion, const KeyingPlan& plan)
        : m_document(document)
        , m_clip(clip)
        , m_motion(motion)
        , m_plan(plan)
        , m_played{{noNode, RigidTrack(motion.size())}}
    {
        for (const int index : parentsFirst(document)) {
            if (const NodeId id = document.nodes[index]->id; motion.tracks.contains(id)) {
                m_order.push_back(id);
            }
        }
        for (const NodeId id : plan.nodes | std::views::keys) {
            requireEditable(document, clip, id);
            requireUnwarped(*document.clips[clip], id);
            if (document.node(id).values.choice<int>(Property::RotationMode) == axisAngleMode) {
                setRotationMode(document, id, quaternionMode);
            }
        }
        m_base = Evaluator(excerpt(document, clip, m_order), 0, Secondary::Off).evaluate(motion.start);
        measureChains();
    }

    int run(Progress& progress)
    {
        for (double done = 0; const NodeId id : m_order) {
            progress.report(done++ / static_cast<double>(m_order.size()));
            RigidTrack& played = m_played[id] =
                m_plan.solved.contains(id) ? m_motion[id] : m_motion.relativeTo(parentOf(id), id);
            if (!m_plan.solved.contains(id)) {
                std::ranges::transform(m_played.at(parentOf(id)), played, played.begin(), std::multiplies());
            }
            if (const auto keying = m_plan.nodes.find(id); keying != m_plan.nodes.end()) {
                keyNode(id, keying->second);
            }
        }
        return m_keys;
    }

private:
    struct Chain {
        bool turns = false; ///< On its parent, at any time.
        bool moves = false;
        int above = 0; ///< How many of the nodes above it are fitted, and below it along the longest chain.
        int below = 0;
        std::vector<Vec3> levers; ///< In its own rigid space: the joints that its rotation places.
    };

    [[nodiscard]] NodeId parentOf(NodeId id) const { return m_document.node(id).parent; }
    [[nodiscard]] int fittedAt(NodeId id) const
    {
        return m_plan.nodes.contains(id) && (m_chains.at(id).turns || m_chains.at(id).moves) ? 1 : 0;
    }

    void measureChains()
    {
        for (const NodeId id : m_order) {
            Chain& chain = m_chains[id];
            const RigidTrack local = m_motion.relativeTo(parentOf(id), id);
            for (const Rigid& sample : local) {
                chain.turns = chain.turns || std::abs(sample.turn.dot(local[0].turn)) < 1 - 1e-9;
                chain.moves = chain.moves || (sample.place - local[0].place).norm() > 0.02 * m_plan.tolerance.distance;
            }
            chain.above = parentOf(id) == noNode ? 0 : m_chains[parentOf(id)].above + fittedAt(parentOf(id));
        }
        for (const NodeId id : m_order | std::views::reverse) {
            const Chain& chain = m_chains[id];
            if (parentOf(id) == noNode || chain.moves) {
                continue;
            }
            Chain& parent = m_chains[parentOf(id)];
            const Rigid local = m_motion[parentOf(id)][0].inverse() * m_motion[id][0];
            parent.below = std::max(parent.below, chain.below + fittedAt(id));
            parent.levers.push_back(local.place);
            if (fittedAt(id) == 0 && !m_plan.solved.contains(id) && !chain.levers.empty()) {
                parent.levers.push_back(local
                                        * std::ranges::max(chain.levers, {}, [](const Vec3& at) { return at.norm(); }));
            }
        }
    }

    void keyNode(NodeId id, const NodeKeying& keying)
    {
        const Chain& chain = m_chains[id];
        const RigidTrack& wanted = m_motion[id];
        RigidTrack& played = m_played[id];
        const NodeSpaces spaces(m_base, m_base.of(id));
        const double distance =
            keying.slack * m_plan.tolerance.distance * std::sqrt((chain.above + 1.0) / (chain.above + chain.below + 1));
        const double sine = std::sin(toRadians(keying.slack * keying.angleSlack * m_plan.tolerance.degrees) / 2);
        const auto errorOf = [&](int sample, const Rigid& own) {
            const Rigid& exact = wanted[sample];
            const Quat miss = exact.turn.conjugate() * own.turn;
            const Vec3 shift = exact.turn.conjugate() * (own.place - exact.place);
            double farthest = shift.squaredNorm();
            for (const Vec3& lever : chain.levers) {
                farthest = std::max(farthest, (shift + miss * lever - lever).squaredNorm());
            }
            return std::max({std::sqrt(farthest) / distance, keying.turns ? miss.vec().norm() / sine : 0,
                             keying.check ? keying.check(sample, own) : 0});
        };
        // A rotation is fitted first, and leaves part of the tolerance to a position that is fitted after it.
        const bool moves = chain.moves || keying.moves;
        if (keying.turns) {
            keyRotation(id, keying, spaces, chain.turns || moves, [&](int sample, const Quat& turn) {
                return moves ? errorOf(sample, {turn, wanted[sample].place}) / 0.85
                             : errorOf(sample, {turn, played[sample].place});
            });
        }
        const RigidTrack& parents = moves || parentOf(id) == noNode ? m_played[parentOf(id)] : m_motion[parentOf(id)];
        const Affine inward = spaces.position.inverse();
        std::vector<Value> samples(moves ? wanted.size() : 1);
        for (std::size_t sample = 0; sample < samples.size(); ++sample) {
            samples[sample] = vectorValue(inward * (parents[sample].inverse() * wanted[sample].place));
        }
        const auto addresses = m_document.addressesOf(id, Property::Position);
        const Vec3 stored = m_document.node(id).values.vector(Property::Position);
        if (!moves && (spaces.position.linear() * (samples[0].head<3>() - stored)).norm() < 0.02 * distance) {
            samples[0] = vectorValue(stored);
        }
        const auto placeOf = [&](int sample, const Value& value) {
            return parents[sample] * Vec3(spaces.position * value.head<3>());
        };
        const SampleFit fit =
            fitChannel(samples, pinsOf(samples, keying.holds, m_plan.cyclic), [&](int sample, const Value& value) {
                return errorOf(sample, {played[sample].turn, placeOf(sample, value)});
            });
        for (int sample = 0; moves && sample < m_motion.size(); ++sample) {
            played[sample].place = placeOf(sample, fit.values[sample]);
        }
        m_keys += writeChannels(m_document, m_clip, addresses,
                                keysThrough(fit.knots, CurveKind::Vector, m_motion, m_plan.cyclic));
    }

    void keyRotation(NodeId id, const NodeKeying& keying, const NodeSpaces& spaces, bool varies,
                     const std::function<double(int, const Quat&)>& error)
    {
        const PropertyValues values = m_base.of(id).values;
        const bool euler = values.usesEuler();
        const EulerOrder order = values.angleOrder();
        const PropertyValues& stored = m_document.node(id).values;
        const RigidTrack& parents = varies || parentOf(id) == noNode ? m_played[parentOf(id)] : m_motion[parentOf(id)];
        std::vector<Value> samples(varies ? m_motion.size() : 1);
        Value near = euler ? vectorValue(stored.vector(Property::Rotation)) : Value(stored.rotation().coeffs());
        for (std::size_t sample = 0; sample < samples.size(); ++sample) {
            const Quat own = (parents[sample].turn * spaces.before).conjugate() * m_motion[id][sample].turn
                * spaces.after.conjugate();
            if (varies || degreesBetween(own, stored.rotation()) > 1e-3) {
                near = euler ? vectorValue(toEuler(own, order, near.head<3>()))
                             : Value(alignedWith(own, Quat(near)).coeffs());
            }
            samples[sample] = near;
        }
        const auto turnOf = [&](int sample, const Value& value) {
            return parents[sample].turn * spaces.before * (euler ? fromEuler(value.head<3>(), order) : toQuat(value))
                * spaces.after;
        };
        // An error within the tolerance can still shake, so the bone may not swing more sharply than it ever did.
        const std::vector<Vec3>& levers = m_chains[id].levers;
        const Vec3 bone = levers.empty()
            ? Vec3::Zero()
            : std::ranges::max(levers, {}, [](const Vec3& at) { return at.norm(); }).normalized();
        std::vector<Vec3> swings(samples.size());
        std::ranges::transform(m_motion[id] | std::views::take(samples.size()), swings.begin(),
                               [&](const Rigid& at) { return at.turn * bone; });
        const auto sharpness = [&](int sample) {
            return (swings[sample - 1] - 2 * swings[sample] + swings[sample + 1]).norm();
        };
        double sharpest = 0.05 * toRadians(m_plan.tolerance.degrees);
        for (int sample = 1; sample + 1 < std::ssize(samples); ++sample) {
            sharpest = std::max(sharpest, 1.1 * sharpness(sample));
        }
        const SampleFit fit = fitChannel(
            samples, pinsOf(samples, keying.holds, m_plan.cyclic),
            [&](int sample, const Value& value) {
                const Quat turn = turnOf(sample, value);
                swings[sample] = turn * bone;
                return error(sample, turn);
            },
            [&](int sample) { return sharpness(sample) / sharpest; });
        for (int sample = 0; varies && sample < m_motion.size(); ++sample) {
            m_played[id][sample].turn = turnOf(sample, fit.values[sample]);
        }
        m_keys += writeChannels(
            m_document, m_clip, m_document.addressesOf(id, euler ? Property::Rotation : Property::Orientation),
            keysThrough(fit.knots, euler ? CurveKind::Vector : CurveKind::Rotation, m_motion, m_plan.cyclic));
    }

    Document& m_document;
    int m_clip;
    const WorldMotion& m_motion;
    const KeyingPlan& m_plan;
    std::vector<NodeId> m_order; ///< Parents first.
    Pose m_base;
    std::map<NodeId, Chain> m_chains;
    std::map<NodeId, RigidTrack> m_played; ///< As the keys made so far give them.
    int m_keys = 0;
};

} // namespace

int keyMotion(Document& document, int clip, const WorldMotion& motion, const KeyingPlan& plan, Progress& progress)
{
    return MotionKeyer(document, clip, motion, plan).run(progress);
}

int keyNumbers(Document& document, int clip, const Address& address, const WorldMotion& motion,
               const std::vector<double>& numbers, const std::function<double(int, double)>& error, bool cyclic)
{
    std::vector<Value> samples;
    std::ranges::transform(numbers, std::back_inserter(samples), scalarValue);
    // Where it holds at zero, as a flat foot's roll does, it does so exactly.
    std::vector<bool> zero;
    std::ranges::transform(numbers, std::back_inserter(zero), [](double number) { return number == 0; });
    std::vector<SampleSpan> holds = runsOf(zero);
    std::erase_if(holds, [](const SampleSpan& run) { return run.last - run.first < 3; });
    SampleFit fit = fitChannel(samples, pinsOf(samples, holds, cyclic),
                               [&](int sample, const Value& value) { return error(sample, value.x()); });
    // Where the numbers keep one sign, so do the segment's Bézier handles, and then the curve cannot swing past zero.
    for (std::size_t index = 1; index < fit.knots.size(); ++index) {
        SampleKnot& from = fit.knots[index - 1];
        SampleKnot& to = fit.knots[index];
        const auto [least, most] = std::minmax_element(numbers.begin() + from.sample, numbers.begin() + to.sample + 1);
        for (const auto& [knot, toward] : {std::pair(&from, 1), {&to, -1}}) {
            const double reach = toward * (to.sample - from.sample) / 3.0;
            const auto keepSign = [&, low = *least, high = *most](double number) {
                return std::clamp(number, low < 0 ? -HUGE_VAL : 0, high > 0 ? HUGE_VAL : 0);
            };
            knot->value.x() = keepSign(knot->value.x());
            knot->slope.x() = (keepSign(knot->value.x() + knot->slope.x() * reach) - knot->value.x()) / reach;
        }
    }
    if (cyclic) {
        fit.knots.front().slope = fit.knots.back().slope =
            std::min(fit.knots.front().slope, fit.knots.back().slope,
                     [](const Value& a, const Value& b) { return a.norm() < b.norm(); });
    }
    return writeChannels(document, clip, {address}, keysThrough(fit.knots, CurveKind::Scalar, motion, cyclic));
}

void holdInClip(Document& document, int clip, const AddressValues& values)
{
    for (const auto& [address, value] : values) {
        eraseKeys(document.clips[clip].edit(), address);
        forgetUnkeyedChanges(document.clips[clip].edit(), address);
        if (value != document.stored(address)) {
            document.clips[clip].edit().fixed[address] = value;
        }
    }
}

} // namespace keyarc
