#include "core/edit/NetEdits.h"

#include "core/edit/PointKeys.h"
#include "core/edit/Regridding.h"
#include "core/edit/Setting.h"

namespace keyarc {
namespace {

void keepJoinsSmooth(const Net& net, std::map<int, Vec3>& moves)
{
    for (int axis = 0; axis < 3 && net.smoothJoins; ++axis) {
        for (int join = 0; join < net.size(); ++join) {
            const int before = join - net.stride(axis);
            const int after = join + net.stride(axis);
            if (!net.isSmoothJoin(join, axis)
                || !(moves.contains(before) || moves.contains(join) || moves.contains(after))) {
                continue;
            }
            const Vec3 middle = moves.try_emplace(join, Vec3::Zero()).first->second;
            if (moves.contains(before) && moves.contains(after)) {
                moves[join] = (moves[before] + moves[after]) / 2;
            } else {
                const int led = moves.contains(before) ? before : after;
                moves[before + after - led] = 2 * middle - moves.try_emplace(led, middle).first->second;
            }
        }
    }
}

Net withSetting(Net net, const Address& address, int number)
{
    if (address.property == Property::Regions) {
        Counts regions = net.regions;
        regions[address.index] = number;
        return dividedInto(net, regions);
    }
    if (address.property != Property::Resolution) {
        net.degrees[int(address.property == Property::DegreeV)] = number;
        return net;
    }
    Counts counts = net.counts;
    counts[address.index] = number;
    return withCounts(net, counts);
}

} // namespace

void moveNetPoints(Document& document, const EditContext& context, const NodePose& posed, std::map<int, Vec3> moves)
{
    keepJoinsSmooth(netOf(*posed.node), moves);
    AddressValues values;
    for (const auto& [point, move] : moves) {
        addVector(values, {posed.node->id, Property::Offsets, point},
                  posed.values.vector(Property::Offsets, point) + move);
    }
    setPointValues(document, context, values);
}

void transformNetPoints(Document& document, const EditContext& context, const NodePose& posed,
                        std::span<const int> points, const Affine& change)
{
    const Mat3 box = boxToWorld(posed).linear();
    if (!isInvertible(box)) {
        return;
    }
    const Eigen::Matrix3Xd places = controlPoints(posed);
    std::map<int, Vec3> moves;
    for (const int point : points) {
        const Vec3 move = box.inverse() * (change * Vec3(places.col(point)) - places.col(point));
        moves[point] = (move.array().abs() < 1e-12).select(0.0, move);
    }
    moveNetPoints(document, context, posed, moves);
}

void resetNetPoints(Document& document, const EditContext& context, const NodePose& posed, std::span<const int> points)
{
    std::map<int, Vec3> moves;
    AddressValues weights;
    for (int point = 0; point < posed.values.pointCount(); ++point) {
        if (points.empty() || std::ranges::binary_search(points, point)) {
            moves[point] = -posed.values.vector(Property::Offsets, point);
            if (posed.node->type == NodeType::Patch) {
                weights[{posed.node->id, Property::PointWeights, point}] = scalarValue(1);
            }
        }
    }
    moveNetPoints(document, context, posed, moves);
    setPointValues(document, context, weights);
}

void setNumbers(Document& document, const EditContext& context, const Pose& pose, const AddressValues& values)
{
    const PropertyInfo& info = infoOf(values.begin()->first.property);
    if (info.id == Property::Offsets) {
        const NodePose& posed = pose.of(values.begin()->first.owner);
        std::map<int, Vec3> moves;
        for (const auto& [address, value] : values) {
            moves.try_emplace(address.index / 3, Vec3::Zero()).first->second[address.index % 3] =
                value.x() - posed.values.numbers(info.id)[address.index];
        }
        moveNetPoints(document, context, posed, moves);
    } else if (info.whole || info.id == Property::DegreeU || info.id == Property::DegreeV) {
        for (const auto& [address, value] : values) {
            regrid(document, address.owner,
                   withSetting(netOf(document.node(address.owner)), address,
                               static_cast<int>(std::min(info.constrain(value.x()), 1e6))));
        }
    } else {
        (info.isForEachPoint() ? setPointValues : setValues)(document, context, values);
    }
}

void makeCylinder(PropertyValues& patch)
{
    const Net net{.counts = {9, 4, 1},
                  .basis = NetBasis::Nurbs,
                  .degrees = {2, 3},
                  .knots = {{{0.25, 0.25, 0.5, 0.5, 0.75, 0.75}, {}}}};
    layOut(NodeType::Patch, net, patch);
    for (int index = 0; index < net.size(); ++index) {
        // The points lie round a square. Those on its corners weigh the cosine of half an arc.
        const int eighth = net.placeOf(index).x();
        const double angle = toRadians(45 * eighth);
        const Vec3 place(-std::round(std::sin(angle)) / 2, net.restOf(index).y(), -std::round(std::cos(angle)) / 2);
        patch.setVector(Property::Offsets, index, place - net.restOf(index));
        patch.set(Property::PointWeights, index, scalarValue(eighth % 2 == 0 ? 1 : std::sqrt(0.5)));
    }
}

} // namespace keyarc
