#include "core/sequence/Flattening.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/curve/Fitting.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Looping.h"
#include "core/eval/physics/Flier.h"
#include "core/eval/physics/SpringSet.h"
#include "core/sequence/Sequence.h"

#include <numeric>

namespace keyarc {
namespace {

/// Every frame between `from` and `to` on which the time warp passes one of the ascending frames of keys.
std::vector<double> passingsOf(const Stack& warp, std::span<const double> keyed, double from, double to)
{
    constexpr double step = 0.25;
    std::vector<double> found;
    for (int index = 0; from + index * step < to; ++index) {
        const double start = from + index * step;
        const double before = warp.at(start).x();
        const double after = warp.at(start + step).x();
        for (auto key = std::ranges::upper_bound(keyed, std::min(before, after));
             key != keyed.end() && *key <= std::max(before, after); ++key) {
            Vec2 range(start, start + step);
            for (int halving = 0; halving < 30; ++halving) {
                range[(warp.at(range.mean()).x() >= *key) == (after > before) ? 1 : 0] = range.mean();
            }
            found.push_back(range.y());
        }
    }
    return settledFrames(found);
}

/// A plant for each time that the warp passes through this one.
std::vector<Plant> warpedPlants(const Stack& warp, const Clip& clip, const Plant& plant)
{
    const double from = clip.start - clip.period();
    const double to = clip.end + clip.period();
    std::vector<double> edges = passingsOf(warp, std::array{plant.start, plant.end}, from, to);
    const std::vector<double> eases =
        passingsOf(warp, std::array{plant.start - plant.easeIn, plant.end + plant.easeOut}, from, to);
    edges.insert(edges.begin(), from);
    edges.push_back(to);
    std::vector<Plant> plants;
    for (std::size_t index = 1; index < edges.size(); ++index) {
        const double middle = warp.at((edges[index - 1] + edges[index]) / 2).x();
        if (middle >= plant.start && middle <= plant.end) {
            Plant& own = plants.emplace_back(plant);
            own.start = edges[index - 1];
            own.end = edges[index];
            const auto before = std::ranges::upper_bound(eases, own.start + frameTolerance);
            const auto after = std::ranges::lower_bound(eases, own.end - frameTolerance);
            own.easeIn = before == eases.begin() ? plant.easeIn : std::max(own.start - before[-1], 0.0);
            own.easeOut = after == eases.end() ? plant.easeOut : std::max(*after - own.end, 0.0);
        }
    }
    return plants;
}

/// Writes what flights and springs have done to the pose's nodes into their own values.
void foldCorrections(Pose& pose)
{
    std::map<int, Affine> moves;
    for (const auto& [index, move] : pose.corrections) {
        moves[index] = moves.contains(index) ? move * moves[index] : move;
    }
    for (const auto& [index, move] : moves) {
        NodePose& node = pose.nodes[index];
        const Affine space = move.inverse() * pose.parentWorld(node) * node.values.rest();
        if (!isInvertible(space.linear())) {
            continue;
        }
        const Quat turn = pose.rotationFor(node, Quat(move.linear()) * pose.worldTurn(node));
        PropertyValues& values = node.values;
        values.setVector(Property::Position, space.inverse() * node.origin());
        if (values.usesQuaternion()) {
            values.set(Property::Orientation, 0, turn.coeffs());
        } else if (values.usesEuler()) {
            values.setVector(Property::Rotation, toEuler(turn, values.angleOrder(), values.vector(Property::Rotation)));
        } else {
            const Vec4 axisAngle = toAxisAngle(turn, values.axisAngle());
            values.setVector(Property::Axis, axisAngle.head<3>());
            values.setNumber(Property::Angle, axisAngle.w());
        }
    }
    pose.layout.reset();
}

/// Turns the clip's physics off in `flat`. Returns the addresses that foldCorrections() writes in its place.
std::vector<Address> removePhysics(const Document& document, const Clip& clip, Clip& flat)
{
    const std::set<NodeId> flown = flownNodesOf(document, clip);
    std::set<NodeId> nodes = flown;
    flat.flights.clear();
    for (const SpringSet& set : springSetsOf(document, clip)) {
        for (const NodeId id : set.tops()) {
            nodes.insert(id);
            flat.fixed[{id, Property::Spring}] = Value::Zero();
        }
    }
    std::vector<Address> addresses;
    for (const NodeId id : nodes) {
        for (const PropertyInfo& info : properties()) {
            const Node& node = document.node(id);
            if (info.transform && info.id != Property::Scale && (info.id != Property::Position || flown.contains(id))
                && (!info.applies || info.applies(node.type, node.values))) {
                std::ranges::copy(document.addressesOf(id, info.id), std::back_inserter(addresses));
            }
        }
    }
    return addresses;
}

/// Fits one cubic to each stretch between two breaks, on all the addresses at once, and halves it on those that miss.
class CubicSampler {
public:
    CubicSampler(const Evaluator& evaluator, std::vector<Address> addresses, bool folds)
        : m_evaluator(evaluator)
        , m_folds(folds)
        , m_addresses(std::move(addresses))
        , m_keys(m_addresses.size())
    {
    }

    void addStretch(double from, double to)
    {
        std::vector<std::size_t> all(m_addresses.size());
        std::iota(all.begin(), all.end(), 0);
        fit(from, to, all, 0);
    }

    /// Closes the curves with the values on this frame.
    std::vector<KeyList> finish(double frame)
    {
        const Row row = sample(frame, m_last);
        std::vector<KeyList> lists;
        for (std::size_t index = 0; index < m_addresses.size(); ++index) {
            arriveAt(index, frame, row[index]);
            lists.emplace_back(infoOf(m_addresses[index].property).curveKind(), m_keys[index]);
            m_keys[index] = {};
        }
        return lists;
    }

private:
    using Row = std::vector<Value>;

    void fit(double from, double to, std::span<const std::size_t> indices, int halvings)
    {
        // The ends are sampled from just inside, so that a jump on a break falls between two stretches.
        const double inset = std::min(1e-6, (to - from) / 100);
        std::array<Row, 5> rows;
        for (int index = 0; index < 5; ++index) {
            const double time = std::lerp(from + inset, to - inset, std::array{0.0, 1 / 3.0, 0.5, 2 / 3.0, 1.0}[index]);
            rows[index] = sample(time, index > 0 ? rows[index - 1] : m_last);
        }
        constexpr int mostHalvings = 4;
        std::vector<std::size_t> missing;
        for (const std::size_t index : indices) {
            const Value middle = (9 * (rows[1][index] + rows[3][index]) - rows[0][index] - rows[4][index]) / 16;
            if (halvings < mostHalvings && (middle - rows[2][index]).norm() > toleranceOf(index, middle)) {
                missing.push_back(index);
            } else {
                addCubic(index, from, to, {rows[0][index], rows[1][index], rows[3][index], rows[4][index]});
            }
        }
        if (!missing.empty()) {
            fit(from, (from + to) / 2, missing, halvings + 1);
            fit((from + to) / 2, to, missing, halvings + 1);
        }
        m_last = rows.back();
    }

    [[nodiscard]] double toleranceOf(std::size_t index, const Value& value) const
    {
        return infoOf(m_addresses[index].property).isTurn() ? 2e-3 : 2e-5 * std::clamp(value.norm(), 1.0, 10.0);
    }

    /// Of the numbers that give each rotation, those nearest `near`, if that has any.
    Row sample(double time, const Row& near)
    {
        m_evaluator.sample(m_pose, time, time);
        if (m_folds) {
            m_evaluator.place(m_pose);
            foldCorrections(m_pose);
        }
        Row row;
        row.reserve(m_addresses.size());
        std::ranges::transform(m_addresses, std::back_inserter(row), [&](const Address& address) {
            return m_pose.valuesOf(address).get(address.property, address.index);
        });
        for (std::size_t index = 0; index < near.size(); ++index) {
            const Address& address = m_addresses[index];
            if (address.property == Property::Orientation && row[index].dot(near[index]) < 0) {
                row[index] = -row[index];
            } else if (address.property == Property::Rotation && address.index == 0
                       && (m_evaluator.clip().stripsPlay(address) || m_folds) && index + 2 < near.size()
                       && m_addresses[index + 2] == Address{address.owner, Property::Rotation, 2}) {
                const auto anglesIn = [&](const Row& values) {
                    return Vec3(values[index].x(), values[index + 1].x(), values[index + 2].x());
                };
                if (const EulerOrder order = m_pose.valuesOf(address).angleOrder();
                    (anglesIn(row) - anglesIn(near)).norm() > 90) {
                    const Vec3 angles = toEuler(fromEuler(anglesIn(row), order), order, anglesIn(near));
                    // A long way from these angles too, it is a fast spin, whose whole turns count.
                    if ((angles - anglesIn(near)).norm() < 30) {
                        std::ranges::transform(angles, row.begin() + static_cast<std::ptrdiff_t>(index), scalarValue);
                    }
                }
            }
        }
        return row;
    }

    /// Makes the last key the one on this frame. If the curve jumps there, a step comes just before it. A switch is
    /// keyed only where it changes.
    void arriveAt(std::size_t index, double frame, const Value& value)
    {
        std::vector<Key>& keys = m_keys[index];
        if (infoOf(m_addresses[index].property).isDiscrete()) {
            keys.empty() || keys.back().value != value ? keys.push_back({frame, value, {Interpolation::Step}}) : void();
            return;
        }
        if (!keys.empty() && (keys.back().value - value).norm() <= 10 * toleranceOf(index, value)) {
            keys.back().value = value;
            return;
        }
        if (!keys.empty()) {
            keys.back().frame -= std::min(1e-3, (frame - keys[keys.size() - 2].frame) / 2);
            keys.back().shape.interpolation = Interpolation::Step;
        }
        keys.push_back({frame, value, {Interpolation::Step, Tangent::Free, true}});
    }

    void addCubic(std::size_t index, double from, double to, const std::array<Value, 4>& thirds)
    {
        const PropertyInfo& info = infoOf(m_addresses[index].property);
        std::vector<Key>& keys = m_keys[index];
        arriveAt(index, from, thirds[0]);
        if (info.isDiscrete()) {
            return;
        }
        const bool rotation = info.curveKind() == CurveKind::Rotation;
        const auto handleOf = [&](int end, int toward) {
            const auto at = [&](int away) -> const Value& { return thirds[end + away * toward]; };
            const Value offset = (-11 * at(0) + 18 * at(1) - 9 * at(2) + 2 * at(3)) / 6;
            return Handle{toward * (to - from) / 3, rotation ? hermiteHandle(at(0), offset) : offset};
        };
        keys.back().shape.interpolation = rotation ? Interpolation::Hermite : Interpolation::Spline;
        keys.back().shape.out = handleOf(0, 1);
        keys.push_back({to, thirds[3], keys.back().shape});
        keys.back().shape.in = handleOf(3, -1);
    }

    const Evaluator& m_evaluator;
    bool m_folds; ///< Whether physics goes into the keys.
    std::vector<Address> m_addresses;
    std::vector<std::vector<Key>> m_keys;
    Pose m_pose;
    Row m_last;
};

} // namespace

bool needsFlattening(const Clip& clip)
{
    return !clip.tracks.empty() || clip.channel({timeWarpAddress});
}

std::vector<ChannelId> flattenClip(Document& document, int clip)
{
    if (!needsFlattening(*document.clips[clip])) {
        return {};
    }
    linkStrips(document);
    const Evaluator evaluator(document, clip);
    const Clip& old = evaluator.clip();
    if (old.end - old.start > limits::capturedFrames) {
        throw Error(QString("“%1” is longer than the limit of %2 frames").arg(old.name).arg(limits::capturedFrames));
    }
    std::set<Address> addresses(old.stripAddresses().begin(), old.stripAddresses().end());
    std::ranges::copy_if(old.channels | std::views::keys | std::views::transform(&ChannelId::address),
                         std::inserter(addresses, addresses.end()), [&](const Address& address) {
                             // Where progress times a node along its own position keys, those only give the route.
                             const bool isRoute = address.property == Property::Position
                                 && old.animates({address.owner, Property::Progress})
                                 && linkOf(document, old, address.owner, Property::RoutePath) == noNode;
                             return old.isWarped(address) && address.property != Property::LayerWeight && !isRoute;
                         });

    Clip& flat = document.clips[clip].edit();
    // A time warp would leave a flight no parabola and a spring no steady frequency, so they become keys too.
    const std::vector<Address> folded =
        old.channel({timeWarpAddress}) ? removePhysics(document, old, flat) : std::vector<Address>();
    addresses.insert(folded.begin(), folded.end());
    const auto isSwitchedOff = [&](const Address& address) {
        return !folded.empty() && address.property == Property::Spring
            && !hasControlGrid(document.node(address.owner).type);
    };
    std::erase_if(addresses, isSwitchedOff);
    std::vector<double> breaks = cornersOf(old);
    if (old.channel({timeWarpAddress})) {
        const Stack warp(document, old, timeWarpAddress);
        std::ranges::copy(passingsOf(warp, std::vector(breaks), old.start, old.end), std::back_inserter(breaks));
        flat.plants.clear();
        for (const Plant& plant : old.plants) {
            std::ranges::copy(old.isWarped({plant.node}) ? warpedPlants(warp, old, plant) : std::vector{plant},
                              std::back_inserter(flat.plants));
        }
    }
    for (int frame = 0; frame < old.end - old.start; ++frame) {
        breaks.push_back(old.start + frame);
    }
    std::erase_if(breaks, [&](double frame) { return frame < old.start || frame > old.end - 0.01; });
    std::ranges::sort(breaks);
    breaks.erase(std::unique(breaks.begin(), breaks.end(), [](double a, double b) { return b - a < 1e-4; }),
                 breaks.end());
    breaks.push_back(old.end);

    CubicSampler sampler(evaluator, {addresses.begin(), addresses.end()}, !folded.empty());
    for (std::size_t index = 1; index < breaks.size(); ++index) {
        sampler.addStretch(breaks[index - 1], breaks[index]);
    }
    flat.channels.eraseIf([&](const ChannelId& id) {
        return id.address == timeWarpAddress || isSwitchedOff(id.address)
            || (addresses.contains(id.address) && old.plays(id.layer));
    });
    std::vector<ChannelId> written;
    for (auto address = addresses.begin(); const KeyList& keys : sampler.finish(old.end)) {
        flat.channels[written.emplace_back(ChannelId{*address++})] = {{old.cycle ? withSeamHandle(keys) : keys}};
    }
    flat.tracks.clear();
    flat.strips = {};
    flat.warped.clear();
    flat.warps.ofClip.reset();
    return written;
}

Document withFlatClips(const Document& document, std::span<const int> clips)
{
    // Each is flattened apart, so that a sequence within a sequence is still read exactly.
    Document flat = document;
    for (const int clip : clips) {
        if (needsFlattening(*document.clips[clip])) {
            Document one = document;
            flattenClip(one, clip);
            flat.clips[clip] = one.clips[clip];
        }
    }
    return flat;
}

} // namespace keyarc
