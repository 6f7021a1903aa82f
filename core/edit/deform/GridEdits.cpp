#include "core/edit/deform/GridEdits.h"

#include "core/deform/Refitting.h"
#include "core/edit/deform/Regridding.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Transforming.h"
#include "core/edit/rig/Planting.h"

#include <set>

namespace keyarc {
namespace {

/// The shape stays where it is, unless the pivot has keys or the clip has its own value for it.
void setPivot(Document& document, const EditContext& context, const Pose& pose, const Address& address, double value)
{
    const NodePose& posed = pose.of(address.owner);
    const Clip& clip = *document.clips[context.clip];
    if (clip.animates(address) || clip.fixed.contains(address) || !isInvertible(posed.world.linear())) {
        setValue(document, context, address, scalarValue(value));
    } else if (acceptsEdits(document, context, address)) {
        const double change = value - posed.values.vector(Property::Pivot)[address.index];
        movePivot(document, pose, address.owner, change * posed.world.linear().col(address.index));
    }
}

void keepJoinsSmooth(const ControlGrid& grid, std::map<int, Vec3>& moves)
{
    for (int axis = 0; axis < 3 && grid.smoothJoins; ++axis) {
        for (int join = 0; join < grid.size(); ++join) {
            const int before = join - grid.stride(axis);
            const int after = join + grid.stride(axis);
            if (!grid.isSmoothJoin(join, axis)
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

ControlGrid withSetting(ControlGrid grid, const Address& address, int number)
{
    if (address.property == Property::Regions) {
        Counts regions = grid.regions;
        regions[address.index] = number;
        return dividedInto(grid, regions);
    }
    if (address.property != Property::Resolution) {
        grid.degrees[int(address.property == Property::DegreeV)] = number;
        return grid;
    }
    Counts counts = grid.counts;
    counts[address.index] = number;
    return withCounts(grid, counts);
}

GridPoints pointsOf(NodeType type, const PropertyValues& values)
{
    return controlGridOf(type, values)
        .points(values.numbers(Property::Offsets), values.numbers(Property::PointWeights));
}

/// The shape that the node was made with, in its present grid.
GridPoints homePoints(const Node& node)
{
    PropertyValues home = node.values;
    if (node.type == NodeType::Patch && home.choice<PatchForm>(Property::Form) == PatchForm::Cylinder) {
        makeCylinder(home);
        return Refit(controlGridOf(node.type, home), controlGridOf(node), true)(pointsOf(node.type, home));
    }
    layOut(node.type, controlGridOf(node), home);
    return pointsOf(node.type, home);
}

} // namespace

void moveGridPoints(Document& document, const EditContext& context, const NodePose& posed, std::map<int, Vec3> moves)
{
    keepJoinsSmooth(controlGridOf(*posed.node), moves);
    AddressValues values;
    for (const auto& [point, move] : moves) {
        addVector(values, {posed.node->id, Property::Offsets, point},
                  posed.values.vector(Property::Offsets, point) + move);
    }
    setPointValues(document, context, values);
}

void transformGridPoints(Document& document, const EditContext& context, const NodePose& posed,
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
    moveGridPoints(document, context, posed, moves);
}

void resetGridPoints(Document& document, const EditContext& context, const NodePose& posed, std::span<const int> points)
{
    const ControlGrid grid = controlGridOf(*posed.node);
    std::set<int> chosen(points.begin(), points.end());
    for (int axis = 0; axis < 3; ++axis) {
        for (const int point : std::set(chosen)) {
            if (grid.isSmoothJoin(point, axis)) {
                chosen.insert({point - grid.stride(axis), point + grid.stride(axis)});
            }
        }
    }
    const GridPoints home = homePoints(*posed.node);
    GridPoints wanted = points.empty() ? home : pointsOf(posed.node->type, posed.values);
    std::ranges::for_each(chosen, [&](int point) { wanted.col(point) = home.col(point); });
    grid.smoothen(wanted);
    AddressValues values;
    for (int point = 0; point < grid.size(); ++point) {
        const Vec3 offset = wanted.col(point).head<3>() - grid.restOf(point);
        addVector(values, {posed.node->id, Property::Offsets, point},
                  (offset.array().abs() < 1e-12).select(0.0, offset));
        if (posed.node->type == NodeType::Patch) {
            values[{posed.node->id, Property::PointWeights, point}] = scalarValue(wanted(3, point));
        }
    }
    setPointValues(document, context, values);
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
        moveGridPoints(document, context, posed, moves);
    } else if (info.whole || info.id == Property::DegreeU || info.id == Property::DegreeV) {
        for (const auto& [address, value] : values) {
            regrid(document, address.owner,
                   withSetting(controlGridOf(document.node(address.owner)), address,
                               static_cast<int>(std::min(info.constrain(value.x()), 1e6))));
        }
    } else if (info.id == Property::Squash) {
        for (const auto& [address, value] : values) {
            setSquash(document, context, address.owner, value.x());
        }
    } else if (info.id == Property::Pivot) {
        for (const auto& [address, value] : values) {
            setPivot(document, context, pose, address, value.x());
        }
    } else if (info.transform) {
        for (const auto& [address, value] : values) {
            footprintNumbers(pose.of(address.owner), info.id) && document.isEditable(address) && value.allFinite()
                ? setFootprintNumber(document, context.clip, pose, address, info.constrain(value.x()))
                : setValue(document, context, address, value);
        }
    } else {
        (info.perPoint ? setPointValues : setValues)(document, context, values);
    }
}

void makeCylinder(PropertyValues& patch)
{
    const ControlGrid grid{.counts = {9, 4, 1},
                           .basis = GridBasis::Nurbs,
                           .degrees = {2, 3},
                           .knots = {{{0.25, 0.25, 0.5, 0.5, 0.75, 0.75}, {}}}};
    layOut(NodeType::Patch, grid, patch);
    patch.setNumber(Property::Form, static_cast<int>(PatchForm::Cylinder));
    for (int index = 0; index < grid.size(); ++index) {
        // The points lie round a square. A corner's NURBS weight is the cosine of half its arc.
        const int eighth = grid.placeOf(index).x();
        const double angle = toRadians(45 * eighth);
        const Vec3 place(-std::round(std::sin(angle)) / 2, grid.restOf(index).y(), -std::round(std::cos(angle)) / 2);
        patch.setVector(Property::Offsets, index, place - grid.restOf(index));
        patch.set(Property::PointWeights, index, scalarValue(eighth % 2 == 0 ? 1 : std::sqrt(0.5)));
    }
}

} // namespace keyarc
