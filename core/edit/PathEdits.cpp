#include "core/edit/PathEdits.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/motion/Track.h"

#include <ranges>

namespace keyarc {
namespace {

void writePoint(PropertyValues& values, int index, const PathPoint& point)
{
    const bool free = point.kind != PointKind::Computed;
    values.set(Property::PointKinds, index, scalarValue(static_cast<int>(point.kind)));
    values.setVector(Property::HandlesIn, index, free ? point.in : Vec3::Zero());
    values.setVector(Property::HandlesOut, index, free ? point.out : Vec3::Zero());
}

/// `newIndex` gives each old point's, or -1.
template <class Map>
void renumberEntries(Map& entries, NodeId path, std::span<const int> newIndex)
{
    Map kept;
    for (auto& [key, value] : entries) {
        auto renamed = key;
        Address* address = nullptr;
        if constexpr (std::is_same_v<typename Map::key_type, Address>) {
            address = &renamed;
        } else {
            address = &renamed.address;
        }
        if (const int width = infoOf(address->property).elementWidth();
            address->owner == path && std::ranges::count(pointLists, address->property) > 0) {
            address->index = newIndex[address->index / width] * width + address->index % width;
        }
        if (address->index >= 0) {
            kept.emplace(renamed, std::move(value));
        }
    }
    entries = std::move(kept);
}

void renumber(Document& document, NodeId path, std::span<const int> newIndex, int count,
              const std::function<double(double)>& newParameter)
{
    const PropertyValues old = document.node(path).values;
    PropertyValues& values = document.editNode(path).values;
    for (const Property list : pointLists) {
        values.resize(list, 0);
        values.resize(list, count);
        const int width = infoOf(list).elementWidth();
        for (int index = 0; index < old.channelCount(list); ++index) {
            if (newIndex[index / width] >= 0) {
                values.set(list, newIndex[index / width] * width + index % width, old.get(list, index));
            }
        }
    }
    for (Shared<Clip>& shared : document.clips) {
        Clip& clip = shared.edit();
        renumberEntries(clip.channels, path, newIndex);
        renumberEntries(clip.fixed, path, newIndex);
        std::ranges::for_each(clip.unkeyed | std::views::values,
                              [&](AddressValues& changes) { renumberEntries(changes, path, newIndex); });
        std::erase_if(clip.unkeyed, [](const auto& entry) { return entry.second.empty(); });
        for (auto& [id, channel] : clip.channels) {
            if (id.address.property == Property::Progress
                && fixedValue(document, clip, {id.address.owner, Property::RoutePath}).x() == path) {
                std::vector<Key> keys = channel.curve.keys.all();
                for (Key& key : keys) {
                    if (const auto pin = key.shape.pin; pin && !newIndex.empty()) {
                        const auto lap = static_cast<double>(newIndex.size());
                        key.shape.pin = newParameter(*pin - lap * std::floor(*pin / lap));
                    }
                }
                channel.curve.keys = KeyList(CurveKind::Scalar, keys);
            }
        }
    }
}

/// `share` is how far along the segment before `index` the new point lies.
void insertAt(Document& document, NodeId path, int index, const Vec3& place, double share)
{
    const int count = document.node(path).values.length(Property::Points);
    if (count == limits::pathPoints) {
        throw Error(QString("A path can have at most %L1 points").arg(limits::pathPoints));
    }
    std::vector<int> newIndex(count);
    std::ranges::generate(newIndex, [index, old = -1]() mutable { return ++old < index ? old : old + 1; });
    renumber(document, path, newIndex, count + 1, [=](double parameter) {
        const double t = parameter - (index - 1);
        if (t <= 0 || t >= 1) {
            return t <= 0 ? parameter : parameter + 1;
        }
        return t < share ? index - 1 + t / share : index + (t - share) / (1 - share);
    });
    document.editNode(path).values.setVector(Property::Points, index, place);
}

} // namespace

void insertPoint(Document& document, NodeId path, int index, const Vec3& place)
{
    insertAt(document, path, index, place, 0.5);
}

int splitPath(Document& document, const NodePose& path, double parameter)
{
    const std::vector<PathPoint> points = pathPoints(path.values);
    const Route route = pathRoute(path.values, Mat3::Identity());
    const int before = std::clamp<int>(static_cast<int>(parameter), 0, std::ssize(route.cubics()) - 1);
    const double t = std::clamp(parameter - before, 0.01, 0.99);
    const Cubic& cubic = route.cubics()[before];
    const int index = points.empty() ? 0 : before + 1;
    insertAt(document, path.node->id, index, cubic.at(t), t);
    if (points.size() < 2) {
        return index;
    }
    const int after = index % static_cast<int>(points.size());
    if (PathPoint from = points[before], to = points[after];
        from.kind != PointKind::Computed || to.kind != PointKind::Computed) {
        from.out *= t;
        to.in *= 1 - t;
        from.kind = std::max(from.kind, PointKind::Aligned);
        to.kind = std::max(to.kind, PointKind::Aligned);
        PropertyValues& values = document.editNode(path.node->id).values;
        writePoint(values, before, from);
        writePoint(values, index,
                   {cubic.at(t), -t / 3 * cubic.velocity(t), (1 - t) / 3 * cubic.velocity(t), PointKind::Aligned});
        writePoint(values, after == 0 ? 0 : after + 1, to);
    }
    return index;
}

void removePoints(Document& document, NodeId path, std::span<const int> indices)
{
    std::vector<int> newIndex(document.node(path).values.length(Property::Points));
    std::ranges::for_each(indices, [&](int index) { newIndex[index] = -1; });
    std::vector<double> kept;
    for (int index = 0; index < std::ssize(newIndex); ++index) {
        if (newIndex[index] == 0) {
            newIndex[index] = static_cast<int>(kept.size());
            kept.push_back(index);
        }
    }
    const int count = static_cast<int>(kept.size());
    kept.push_back(static_cast<double>(newIndex.size()));
    renumber(document, path, newIndex, count, [&](double parameter) {
        const auto next = std::upper_bound(kept.begin(), kept.end() - 1, parameter);
        return next == kept.begin()
            ? 0
            : static_cast<double>(next - kept.begin() - 1) + (parameter - next[-1]) / (*next - next[-1]);
    });
}

void setPointKind(Document& document, const NodePose& path, std::span<const int> indices, PointKind kind)
{
    const std::vector<PathPoint> points = pathPoints(path.values);
    for (const int index : indices) {
        PathPoint point = points[index];
        point.kind = kind;
        if (const Vec3 through = (point.out.normalized() - point.in.normalized()).normalized();
            kind == PointKind::Aligned) {
            point = {point.place, -through * point.in.norm(), through * point.out.norm(), kind};
        }
        writePoint(document.editNode(path.node->id).values, index, point);
    }
}

void setPathHandle(Document& document, NodeId path, int index, PathPoint point, Side side, const Vec3& handle)
{
    if (point.kind == PointKind::Computed) {
        point.kind = point.isSmooth() ? PointKind::Aligned : PointKind::Broken;
    }
    (side == Side::In ? point.in : point.out) = handle;
    if (Vec3& other = side == Side::In ? point.out : point.in; point.kind == PointKind::Aligned && !handle.isZero(0)) {
        other = -handle.normalized() * other.norm();
    }
    writePoint(document.editNode(path).values, index, point);
}

void transformPoints(Document& document, const EditContext& context, const NodePose& path, std::span<const int> indices,
                     const Affine& change)
{
    if (!isInvertible(path.world.linear()) || !document.isEditable(path.node->id)) {
        return;
    }
    const Affine own = path.world.inverse() * change * path.world;
    const std::vector<PathPoint> points = pathPoints(path.values);
    for (const int index : indices) {
        const PathPoint& point = points[index];
        const Vec3 place = own * point.place;
        for (int axis = 0; axis < 3; ++axis) {
            setValue(document, context, {path.node->id, Property::Points, 3 * index + axis}, scalarValue(place[axis]));
        }
        if (!change.linear().isIdentity(0)) {
            writePoint(document.editNode(path.node->id).values, index,
                       {place, own.linear() * point.in, own.linear() * point.out, point.kind});
        }
    }
}

} // namespace keyarc
