#include "core/edit/routes/PathEdits.h"

#include "core/base/Error.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/nodes/Renumbering.h"
#include "core/eval/Track.h"

#include <numeric>

namespace keyarc {
namespace {

void writePoint(PropertyValues& values, int index, const PathPoint& point)
{
    const bool free = point.kind != PointKind::Computed;
    values.set(Property::PointKinds, index, scalarValue(static_cast<int>(point.kind)));
    values.setVector(Property::HandlesIn, index, free ? point.in : Vec3::Zero());
    values.setVector(Property::HandlesOut, index, free ? point.out : Vec3::Zero());
}

void renumber(Document& document, NodeId path, std::span<const int> newIndex, int count,
              const std::function<double(double)>& newParameter)
{
    std::vector<PointRun> runs = pointRunsOf(document.node(path).values);
    renumberLists(document, path, pointLists, newIndex, count);
    // Each subpath starts at the first of its points that is left, so a new point joins the one before it.
    for (PointRun& run : runs) {
        const std::span own = newIndex.subspan(run.first, run.count);
        const auto kept = std::ranges::find_if(own, [](int index) { return index >= 0; });
        run = kept == own.end() ? PointRun() : PointRun{run.first == 0 ? 0 : *kept, 1, run.closed};
    }
    setPointRuns(document.editNode(path).values, runs);
    for (Shared<Clip>& shared : document.clips) {
        Clip& clip = shared.edit();
        clip.channels.editEach([&](const ChannelId& id, Channel& channel) {
            if (id.address.property == Property::Progress
                && fixedValue(document, clip, {id.address.owner, Property::RoutePath}).x() == path) {
                std::vector<Key> keys = channel.curve.keys.all();
                for (Key& key : keys) {
                    if (const auto anchor = key.shape.anchor; anchor && !newIndex.empty()) {
                        const auto lap = static_cast<double>(newIndex.size());
                        key.shape.anchor = newParameter(*anchor - lap * std::floor(*anchor / lap));
                    }
                }
                channel.curve.keys = KeyList(CurveKind::Scalar, keys);
            }
        });
    }
}

void requireRoomForPoints(const Node& path, std::ptrdiff_t count)
{
    if (const int most = infoOf(path.type).mostPoints; count > most) {
        throw Error(QString("“%1” can have at most %2 points").arg(path.name, QString::number(most)));
    }
}

/// `share` is how far along the segment before `index` the new point lies.
void insertAt(Document& document, NodeId path, int index, const Vec3& place, double share)
{
    const int count = document.node(path).values.length(Property::Points);
    requireRoomForPoints(document.node(path), count + 1);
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

void appendPoints(Document& document, NodeId path, std::span<const Vec3> places)
{
    int count = document.node(path).values.length(Property::Points);
    requireRoomForPoints(document.node(path), count + std::ssize(places));
    std::vector<int> same(count);
    std::iota(same.begin(), same.end(), 0);
    renumber(document, path, same, count + static_cast<int>(places.size()), std::identity());
    for (const Vec3& place : places) {
        document.editNode(path).values.setVector(Property::Points, count++, place);
    }
}

void insertPoint(Document& document, NodeId path, int index, const Vec3& place)
{
    insertAt(document, path, index, place, 0.5);
}

void startSubpath(Document& document, NodeId outline, const Vec3& place)
{
    const int index = document.node(outline).values.length(Property::Points);
    insertPoint(document, outline, index, place);
    PropertyValues& values = document.editNode(outline).values;
    pointRunsOf(values).size() == 1 ? values.setNumber(Property::FillRule, 1) : void();
    values.set(Property::PointStarts, index, scalarValue(static_cast<int>(PointStart::OpenSubpath)));
}

void closeSubpath(Document& document, const EditContext& context, NodeId path, int point, bool closed)
{
    const std::vector<PointRun> runs = pointRunsOf(document.node(path).values);
    const int first = runs.empty() ? 0 : std::ranges::upper_bound(runs, point, {}, &PointRun::first)[-1].first;
    first == 0 ? setValue(document, context, {path, Property::Closed}, scalarValue(closed ? 1 : 0))
               : setValue(document, context, {path, Property::PointStarts, first},
                          scalarValue(static_cast<int>(closed ? PointStart::ClosedSubpath : PointStart::OpenSubpath)));
}

int splitPath(Document& document, const NodePose& path, double parameter)
{
    const std::vector<PathPoint> points = pathPoints(path.values);
    const std::vector<Cubic> cubics = pathCubics(path.values, Mat3::Identity());
    const Cubic& cubic = std::upper_bound(cubics.begin() + 1, cubics.end(), parameter,
                                          [](double at, const Cubic& one) { return at < one.from; })[-1];
    const int before = static_cast<int>(cubic.from);
    const double t = std::clamp(parameter - before, 0.01, 0.99);
    const std::vector<PointRun> runs = pointRunsOf(path.values);
    const int index = points.empty() ? 0 : before + 1;
    insertAt(document, path.node->id, index, cubic.at(t), t);
    if (points.size() < 2) {
        return index;
    }
    const int after = std::ranges::upper_bound(runs, before, {}, &PointRun::first)[-1].after(before);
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
        writePoint(values, after < index ? after : after + 1, to);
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

void setPathHandle(Document& document, const EditContext& context, NodeId path, int index, PathPoint point, Side side,
                   const Vec3& handle)
{
    if (point.kind == PointKind::Computed) {
        point.kind = point.isSmooth() ? PointKind::Aligned : PointKind::Broken;
    }
    if (PropertyValues& values = document.editNode(path).values; values.numbers(Property::PointKinds)[index] == 0) {
        writePoint(values, index, point);
    } else {
        values.set(Property::PointKinds, index, scalarValue(static_cast<int>(point.kind)));
    }
    (side == Side::In ? point.in : point.out) = handle;
    if (Vec3& other = side == Side::In ? point.out : point.in; point.kind == PointKind::Aligned && !handle.isZero(0)) {
        other = -handle.normalized() * other.norm();
    }
    AddressValues values;
    addVector(values, {path, Property::HandlesIn, index}, point.in);
    addVector(values, {path, Property::HandlesOut, index}, point.out);
    setPointValues(document, context, values);
}

void transformPoints(Document& document, const EditContext& context, const NodePose& path, std::span<const int> indices,
                     const Affine& change)
{
    if (!isInvertible(path.world.linear()) || !document.isEditable(path.node->id)) {
        return;
    }
    const Affine own = path.world.inverse() * change * path.world;
    const std::vector<PathPoint> points = pathPoints(path.values);
    AddressValues values;
    for (const int index : indices) {
        const PathPoint& point = points[index];
        const Vec3 depth(1, 1, path.node->type == NodeType::Outline ? 0 : 1);
        addVector(values, {path.node->id, Property::Points, index}, (own * point.place).cwiseProduct(depth));
        if (point.kind != PointKind::Computed) {
            addVector(values, {path.node->id, Property::HandlesIn, index}, own.linear() * point.in);
            addVector(values, {path.node->id, Property::HandlesOut, index}, own.linear() * point.out);
        }
    }
    setPointValues(document, context, values);
}

} // namespace keyarc
