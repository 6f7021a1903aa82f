#include "core/edit/deform/Regridding.h"

#include "core/deform/Refitting.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Renumbering.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"
#include "core/eval/surface/PosedGrid.h"

#include <ranges>

namespace keyarc {
namespace {

constexpr std::array shapeLists{Property::Offsets, Property::PointWeights};

/// A column for each point: its offset, and its weight.
using Numbers = Eigen::Matrix4Xd;

bool isOfShape(const Address& address, NodeId node)
{
    return address.owner == node && std::ranges::count(shapeLists, address.property) > 0;
}

/// The address's column-major index in Numbers.
int slotOf(const Address& address)
{
    return address.property == Property::Offsets ? address.index / 3 * 4 + address.index % 3 : 4 * address.index + 3;
}

class Regridder {
public:
    Regridder(const Node& old, const ControlGrid& to)
        : m_node(old.id)
        , m_weighted(old.type == NodeType::Patch)
        , m_from(controlGridOf(old))
        , m_to(to)
        , m_refit(m_from, m_to, m_weighted)
        , m_stored(Numbers::Ones(4, m_from.size()))
    {
        for (const Property list : shapeLists) {
            for (int index = 0; index < old.values.channelCount(list); ++index) {
                m_stored(slotOf({m_node, list, index})) = old.values.numbers(list)[index];
            }
        }
    }

    void writeStored(PropertyValues& values) const
    {
        for (const auto& [address, value] : differences(fitted(m_stored), Numbers())) {
            values.set(address.property, address.index, value);
        }
    }

    void writeClip(const Clip& old, Clip& clip) const
    {
        const Numbers fixed = overlaid(m_stored, old.fixed);
        clip.fixed.merge(differences(fitted(fixed), fitted(m_stored)));
        std::map<int, std::vector<ChannelId>> layers;
        for (const ChannelId& id : channelsOf(old, {&m_node, 1})) {
            if (isOfShape(id.address, m_node)) {
                layers[id.layer].push_back(id);
            }
        }
        for (const auto& [layer, ids] : layers) {
            writeChannels(old, clip, ids, fixed);
        }
    }

    /// The refitted shape with the frame's unkeyed changes, where it differs from the refitted shape without them.
    [[nodiscard]] AddressValues unkeyed(const Document& before, const Clip& old, double frame) const
    {
        Numbers played = m_stored;
        for (const Property list : shapeLists) {
            for (const Address& address : before.addressesOf(m_node, list)) {
                played(slotOf(address)) = playedValue(before, old, address, frame).x();
            }
        }
        return differences(fitted(overlaid(played, old.unkeyed.at(frame))), fitted(played));
    }

private:
    [[nodiscard]] Address addressOf(int slot) const
    {
        return slot % 4 == 3 ? Address{m_node, Property::PointWeights, slot / 4}
                             : Address{m_node, Property::Offsets, slot / 4 * 3 + slot % 4};
    }

    [[nodiscard]] Numbers overlaid(Numbers numbers, const AddressValues& values) const
    {
        for (const auto& [address, value] : values) {
            if (isOfShape(address, m_node)) {
                numbers(slotOf(address)) = value.x();
            }
        }
        return numbers;
    }

    [[nodiscard]] AddressValues differences(const Numbers& numbers, const Numbers& usual) const
    {
        AddressValues values;
        for (int slot = 0; slot < numbers.size(); ++slot) {
            if ((m_weighted || slot % 4 < 3) && (usual.size() == 0 || std::abs(numbers(slot) - usual(slot)) > 1e-9)) {
                values[addressOf(slot)] = scalarValue(numbers(slot));
            }
        }
        return values;
    }

    [[nodiscard]] Numbers fitted(Numbers numbers) const
    {
        // A lattice is fitted by its offsets, not its positions, since a grid of one layer has no depth at rest.
        for (int index = 0; index < m_from.size() && m_weighted; ++index) {
            numbers.col(index).head<3>() += m_from.restOf(index);
        }
        m_from.smoothen(numbers);
        numbers = m_refit(numbers);
        for (int index = 0; index < m_to.size() && m_weighted; ++index) {
            numbers.col(index).head<3>() -= m_to.restOf(index);
        }
        return (numbers.array().abs() < 1e-11).select(0.0, numbers);
    }

    /// Every new channel has a key wherever an old one had. Tangents stay automatic only if all the old ones were, and
    /// the old channels shared their frames; otherwise they are set to the slopes of the motion.
    void writeChannels(const Clip& old, Clip& clip, const std::vector<ChannelId>& ids, const Numbers& fixed) const
    {
        const int layer = ids.front().layer;
        std::vector<Curve> curves;
        std::ranges::transform(ids, std::back_inserter(curves),
                               [&](const ChannelId& id) { return playedCurve(old, id); });
        const Numbers rest = fitted(fixed);
        const auto at = [&](double frame) -> Numbers {
            Numbers numbers = fixed;
            for (std::size_t index = 0; index < ids.size(); ++index) {
                double& number = numbers(slotOf(ids[index].address));
                number = (layer == baseLayer ? 0 : number) + evaluate(curves[index], frame).x();
            }
            return layer == baseLayer ? fitted(numbers) : Numbers(fitted(numbers) - rest);
        };
        const std::vector<double> frames = keyFrames(old, ids);
        const bool alike = std::ranges::all_of(curves, [&](const Curve& curve) {
            return curve.keys.size() == std::ssize(frames)
                && std::ranges::none_of(curve.keys.all(),
                                        [](const Key& key) { return key.shape.tangent == Tangent::Free; });
        });
        const Curve& leader = *std::ranges::max_element(curves, {}, [](const Curve& curve) {
            const std::vector<Key> keys = curve.keys.all();
            const auto [low, high] = std::ranges::minmax(keys, {}, [](const Key& key) { return key.value.x(); });
            return high.value.x() - low.value.x();
        });

        std::map<int, std::vector<Key>> keys;
        for (const int slot : keyedSlots(ids)) {
            keys[slot].reserve(frames.size());
        }
        for (std::size_t index = 0; index < frames.size(); ++index) {
            constexpr double step = 1e-4; // Frames.
            const double frame = frames[index];
            const double back = index == 0 ? -1 : (frames[index - 1] - frame) / 3;
            const double ahead = index + 1 == frames.size() ? 1 : (frames[index + 1] - frame) / 3;
            const Numbers here = at(frame);
            const Numbers in = alike ? here : Numbers((at(frame - step) - at(frame - 2 * step)) * back / step);
            const Numbers out = alike ? here : Numbers((at(frame + step) - here) * ahead / step);
            KeyShape shape = leader.keys.shape(std::max(leader.keys.countUpTo(frame + frameTolerance) - 1, 0));
            for (auto& [slot, own] : keys) {
                if (!alike) {
                    shape = {shape.interpolation == Interpolation::Step ? Interpolation::Step : Interpolation::Spline,
                             Tangent::Free, std::abs(in(slot) / back - out(slot) / ahead) > 1e-3};
                    shape.in = {back, scalarValue(in(slot))};
                    shape.out = {ahead, scalarValue(out(slot))};
                }
                own.push_back({frame, scalarValue(here(slot)), shape});
            }
        }
        for (const auto& [slot, own] : keys) {
            // Noise and muting come from the old point that lay nearest.
            const Counts place =
                ((m_to.restOf(slot / 4).array() + 0.5) * (m_from.counts - 1).cast<double>()).round().cast<int>();
            const int nearest = place.x() + place.y() * m_from.stride(1) + place.z() * m_from.stride(2);
            const Channel* kin = old.channel({addressOf(4 * nearest + slot % 4), layer});
            clip.channels[{addressOf(slot), layer}] = {{KeyList(CurveKind::Scalar, own), leader.before, leader.after},
                                                       0,
                                                       kin ? kin->noise : std::nullopt,
                                                       kin ? kin->mutedAt : std::nullopt};
        }
    }

    /// Each new point is keyed on the axes on which any old one was. A keyed weight moves points on all three.
    [[nodiscard]] std::vector<int> keyedSlots(const std::vector<ChannelId>& ids) const
    {
        std::array<bool, 4> keyed{};
        std::ranges::for_each(ids, [&](const ChannelId& id) { keyed[slotOf(id.address) % 4] = true; });
        std::vector<int> all;
        std::ranges::copy_if(std::views::iota(0, 4 * m_to.size()), std::back_inserter(all),
                             [&](int slot) { return keyed[slot % 4] || keyed[3]; });
        return all;
    }

    NodeId m_node;
    bool m_weighted;
    ControlGrid m_from;
    ControlGrid m_to;
    Refit m_refit;
    Numbers m_stored;
};

void copyFreedom(const Node& old, const ControlGrid& to, PropertyValues& values)
{
    const ControlGrid from = controlGridOf(old);
    std::array<Eigen::MatrixXd, 3> blends;
    for (int axis = 0; axis < 3; ++axis) {
        blends[axis] = SplineBasis::linear(from.counts[axis]).table(Eigen::VectorXd::LinSpaced(to.counts[axis], 0, 1));
    }
    const Eigen::Map<const Eigen::RowVectorXd> freedom(old.values.numbers(Property::Freedom).data(), from.size());
    const Eigen::RowVectorXd blended = alongAxes(freedom.replicate<4, 1>(), blends).row(0).cast<float>().cast<double>();
    values.setList(Property::Freedom, {blended.data(), std::size_t(blended.size())});
}

} // namespace

ControlGrid withCounts(ControlGrid grid, const Counts& counts)
{
    for (int axis = 0; axis < 3; ++axis) {
        int& regions = grid.regions[axis];
        regions = grid.basis == GridBasis::Bezier && counts[axis] > regions ? regions : 1;
        const int cells = (counts[axis] - 1 + (counts[axis] > grid.counts[axis] ? regions - 1 : 0)) / regions * regions;
        if (axis < 2 && grid.counts[axis] > grid.degrees[axis] && cells < limits::gridSide) {
            for (int count = grid.counts[axis]; count <= cells; ++count) {
                const std::vector<double> breaks = SplineBasis(count, grid.knots[axis]).breaks();
                const int widest = std::ranges::max(std::views::iota(1, static_cast<int>(breaks.size())), {},
                                                    [&](int piece) { return breaks[piece] - breaks[piece - 1]; });
                grid.knots[axis].push_back((breaks[widest] + breaks[widest - 1]) / 2);
            }
            std::ranges::sort(grid.knots[axis]);
        }
        grid.counts[axis] = cells + 1;
    }
    return grid;
}

ControlGrid dividedInto(ControlGrid grid, const Counts& regions)
{
    for (int axis = 0; axis < 3; ++axis) {
        const int degree = grid.basis == GridBasis::Bezier ? (grid.counts[axis] - 1) / grid.regions[axis]
                                                           : std::min(grid.counts[axis] - 1, 3);
        grid.regions[axis] = degree == 0 ? 1 : regions[axis];
        grid.counts[axis] = (grid.regions[axis] > 1 ? std::max(degree, 3) : degree) * grid.regions[axis] + 1;
    }
    grid.basis = GridBasis::Bezier;
    return grid;
}

void regrid(Document& document, NodeId node, const ControlGrid& wanted)
{
    const Document before = document;
    const Node& old = before.node(node);
    PropertyValues values = old.values;
    PropertyValues unchanged = old.values;
    layOut(old.type, wanted, values);
    layOut(old.type, controlGridOf(old), unchanged);
    if (values == unchanged) {
        return;
    }
    for (int clip = 0; clip < std::ssize(document.clips); ++clip) {
        requireEditable(document, clip, node);
    }
    const ControlGrid to = controlGridOf(old.type, values);
    const Regridder regridder(old, to);
    regridder.writeStored(values);
    copyFreedom(old, to, values);
    renumberLists(
        document, node,
        std::array{Property::Offsets, Property::PointWeights, Property::Freedom, Property::KnotsU, Property::KnotsV},
        std::vector(controlGridOf(old).size(), -1), 0);
    document.editNode(node).values = values;
    for (std::size_t index = 0; index < document.clips.size(); ++index) {
        const Clip& was = *before.clips[index];
        Clip& clip = document.clips[index].edit();
        regridder.writeClip(was, clip);
        for (const double frame : was.unkeyed | std::views::keys) {
            if (AddressValues changes = regridder.unkeyed(before, was, frame); !changes.empty()) {
                clip.unkeyed[frame].merge(changes);
            }
        }
    }
}

} // namespace keyarc
