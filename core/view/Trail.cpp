#include "core/view/Trail.h"

#include "core/eval/Excerpt.h"
#include "core/eval/Links.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"
#include "core/eval/surface/Surface.h"
#include "core/view/Camera.h"

#include <ranges>
#include <utility>

namespace keyarc {
namespace {

std::vector<ChannelId> channelsOn(const Clip& clip, int layer, NodeId node, std::initializer_list<Property> wanted)
{
    std::vector<ChannelId> ids;
    for (const ChannelId& id : clip.channels.ofNode(node) | std::views::keys) {
        if (id.layer == clip.keyedLayer(layer, id.address) && std::ranges::count(wanted, id.address.property) > 0) {
            ids.push_back(id);
        }
    }

    return ids;
}

std::vector<ChannelId> turnsOf(const Document& document, const Clip& clip, int layer, NodeId node)
{
    const PropertyValues& values = document.node(node).values;
    const Property plain = values.usesEuler() ? Property::Rotation : Property::Angle;
    return channelsOn(clip, layer, node, {values.usesQuaternion() ? Property::Orientation : plain});
}

bool moves(const Clip& clip, std::span<const ChannelId> ids)
{
    return std::ranges::any_of(ids, [&](const ChannelId& id) {
        const KeyList& keys = clip.channel(id)->curve.keys;
        const auto differs = [&](int index) {
            return (keys.value(index) - keys.value(0)).norm() > 1e-5 * std::max(keys.value(0).norm(), 1e-3);
        };
        return std::ranges::any_of(std::views::iota(0, keys.size()), differs);
    });
}

bool branches(const Document& document, NodeId joint)
{
    return std::ranges::count_if(
               document.nodes,
               [&](const Shared<Node>& node) { return node->parent == joint && node->type == NodeType::Joint; })
        > 1;
}

/// Every whole frame of the range and every key of the drivers, ascending.
std::vector<TrailGrip> dotsIn(const Clip& clip, std::span<const ChannelId> drivers, FrameRange range)
{
    std::vector<TrailGrip> dots;
    std::vector<KeyList> seen;
    for (const ChannelId& id : drivers) {
        const KeyList keys = playedCurve(clip, id).keys;
        const auto warp = clip.shownWarpOf(id.address);
        if (!warp && std::ranges::any_of(seen, [&](const KeyList& other) { return other.hasTimesOf(keys); })) {
            continue;
        }
        const int end = warp ? keys.size() : keys.countUpTo(range.end);
        for (int index = warp ? 0 : std::max(keys.countUpTo(range.start) - 1, 0); index < end; ++index) {
            if (const double frame = warp ? warp->shownAt(keys.frame(index)) : keys.frame(index);
                frame >= range.start && frame <= range.end) {
                dots.push_back({frame, true});
            }
        }
        if (!warp) {
            seen.push_back(keys);
        }
    }
    for (int step = 0; std::ceil(range.start) + step <= range.end; ++step) {
        dots.push_back({std::ceil(range.start) + step});
    }
    std::ranges::stable_sort(dots, {}, &TrailGrip::frame);
    dots.erase(std::ranges::unique(dots, {}, &TrailGrip::frame).begin(), dots.end());
    return dots;
}

} // namespace

Affine trailToWorld(const Pose& pose, NodeId node, TrailSpace space)
{
    Affine toWorld = Affine::Identity();
    if (const int parent = pose.of(node).parent; space == TrailSpace::Parent && parent >= 0) {
        toWorld = pose.nodes[parent].world;
    } else if (space == TrailSpace::InPlace) {
        toWorld.translate(pose.rootMotion);
    } else if (const NodePose* seeing = space == TrailSpace::Camera ? pose.camera() : nullptr) {
        const Camera camera = cameraOf(*seeing, Vec2::Ones());
        toWorld = camera.toWorld * Eigen::Scaling(camera.height, camera.height, 1.0);
    }
    return isInvertible(toWorld.linear()) ? toWorld : Affine(Eigen::Translation3d(toWorld.translation()));
}

Document trailExcerpt(const Document& document, int clip, NodeId node, TrailSpace space, Secondary physics)
{
    const Node& traced = document.node(node);
    std::vector<NodeId> nodes = traced.lattices;
    nodes.push_back(node);
    if (traced.skin && traced.tracedVertex() >= 0) {
        std::ranges::copy(traced.skin->joints, std::back_inserter(nodes));
    }
    if (const auto& cycle = document.clips[clip]->cycle; space == TrailSpace::InPlace && cycle) {
        nodes.push_back(cycle->root);
    }
    for (const Shared<Node>& other :
         space == TrailSpace::Camera ? std::span(document.nodes) : std::span<const Shared<Node>>()) {
        if (other->type == NodeType::Camera) {
            nodes.push_back(other->id);
        }
    }
    return excerpt(document, clip, nodes, physics);
}

std::vector<ChannelId> driversOf(const Document& document, int clipIndex, int layer, NodeId node, TrailSpace space,
                                 double frame)
{
    const Clip& clip = *document.clips[clipIndex];
    if (fixedValue(document, clip, {node, Property::RoutePath}).x() != noNode) {
        return channelsOn(clip, layer, node, {Property::Progress});
    }
    const NodeId target = linkOf(document, clip, node, Property::IkTarget);
    if (const Address blend{node, Property::IkBlend}; target != noNode && !chainAbove(document, clip, node, 1).empty()
        && playedValue(document, clip, blend, frame).x() > 0) {
        if (std::vector<ChannelId> pulling = channelsOn(clip, layer, target, {Property::Position}); !pulling.empty()) {
            return pulling;
        }
    }
    std::vector<ChannelId> positions = channelsOn(clip, layer, node, {Property::Position});
    if (moves(clip, positions)) {
        return positions;
    }
    const bool offCentre =
        document.node(node).tracedVertex() >= 0 || !document.node(node).values.vector(Property::TrailPoint).isZero(0);
    std::vector<ChannelId> turns = offCentre ? turnsOf(document, clip, layer, node) : std::vector<ChannelId>();
    const NodeId first = space == TrailSpace::Parent ? noNode : document.node(node).parent;
    for (NodeId above = first; above != noNode; above = document.node(above).parent) {
        std::vector<ChannelId> carriers = channelsOn(clip, layer, above, {Property::Position});
        if (!turns.empty() && branches(document, above)) {
            break;
        }
        if (turns.empty() && document.node(above).type != NodeType::Joint && moves(clip, carriers)) {
            return carriers;
        }
        std::ranges::copy(turnsOf(document, clip, layer, above), std::back_inserter(turns));
    }
    return turns.empty() ? positions : turns;
}

Tracer::Tracer(Document part, NodeId node, TrailSpace space)
    : m_evaluator(std::move(part), 0)
    , m_node(node)
    , m_space(space)
{
}

Tracer::Tracer(Document part, const Tracer& earlier)
    : m_evaluator(std::move(part), 0, earlier.m_evaluator)
    , m_node(earlier.m_node)
    , m_space(earlier.m_space)
{
}

Vec3 Tracer::pointIn(const Pose& pose) const
{
    const Vec3 point = tracedPoint(pose, pose.of(m_node));
    return m_space == TrailSpace::World ? point : trailToWorld(pose, m_node, m_space).inverse() * point;
}

Vec3 Tracer::pointAt(double frame, const AddressValues* changes) const
{
    return pointIn(m_evaluator.evaluate(frame, changes));
}

std::vector<Vec3> Tracer::pointsAt(std::span<const double> frames) const
{
    std::vector<Vec3> points(frames.size());
    m_evaluator.evaluateEach(frames, [&](std::size_t index, const Pose& pose) { points[index] = pointIn(pose); });
    return points;
}

Vec3 Tracer::pointOf(const TrailGrip& grip, std::span<const ChannelId> drivers, double reach) const
{
    const Clip& clip = m_evaluator.clip();
    const Address position = drivers.empty() ? Address{m_node} : drivers.front().address;
    const auto later = [&](double frames) {
        if (!grip.isKey || !clip.warpOf(position)) {
            return pointAt(grip.frame + frames);
        }
        // A retimed key marks a position on the route, whichever frame it plays on.
        AddressValues place;
        for (const Address& axis : m_evaluator.document().addressesOf(position.owner, Property::Position)) {
            place[axis] = Stack(m_evaluator.document(), clip, axis).at(clip.keyFrame(position, grip.frame) + frames);
        }
        return pointAt(grip.frame, &place);
    };
    if (!grip.handle) {
        return later(0);
    }
    const double step = 1e-4 * reach;
    return later(0) + (later(2 * step) - later(step)) / 1e-4;
}

double handleReach(const Clip& clip, std::span<const ChannelId> drivers, const TrailGrip& grip)
{
    double reach = HUGE_VAL;
    for (const ChannelId& id : drivers) {
        const Curve curve = playedCurve(clip, id);
        const auto index = curve.keys.indexAt(clip.keyFrame(id.address, grip.frame));
        const int other = index.value_or(-2) + (grip.handle == Side::In ? -1 : 1);
        if (index && other >= 0 && other < curve.keys.size() && id.address.property != Property::Progress
            && curve.keys.style(std::min(*index, other)).interpolation != Interpolation::Step) {
            reach = std::min(reach, std::abs(curve.keys.frame(other) - curve.keys.frame(*index)) / 3);
        }
    }
    return std::isinf(reach) ? 0 : reach * (grip.handle == Side::In ? -1 : 1);
}

FrameRange trailRange(const Clip& clip, double frame)
{
    constexpr double longest = 300;
    const FrameRange played = clip.playedRange();
    const double start = std::clamp(60 * std::round(frame / 60) - longest / 2, played.start,
                                    std::max(played.end - longest, played.start));
    return {start, std::min(start + longest, played.end)};
}

Trail traceTrail(const Tracer& tracer, NodeId node, std::vector<ChannelId> drivers, FrameRange range, const Trail& old,
                 FrameRange changed)
{
    Trail trail{node, std::move(drivers)};
    std::vector<std::size_t> unknown;
    std::vector<double> frames;
    for (const TrailGrip& grip : dotsIn(tracer.evaluator().clip(), trail.drivers, range)) {
        const auto known =
            std::ranges::lower_bound(old.dots, grip.frame, {}, [](const Trail::Mark& dot) { return dot.grip.frame; });
        const bool kept = known != old.dots.end() && known->grip.frame == grip.frame
            && (grip.frame < changed.start || grip.frame > changed.end);
        if (!kept) {
            unknown.push_back(trail.dots.size());
            frames.push_back(grip.frame);
        }
        trail.dots.push_back({grip, kept ? known->point : Vec3::Zero()});
    }
    for (auto dot = unknown.begin(); const Vec3& point : tracer.pointsAt(frames)) {
        trail.dots[*dot++].point = point;
    }
    return trail;
}

std::vector<Trail::Mark> handlesOf(const Tracer& tracer, const Trail& trail, double frame)
{
    std::vector<Trail::Mark> handles;
    for (const Side side : {Side::In, Side::Out}) {
        const TrailGrip grip{frame, true, side};
        if (const double reach = handleReach(tracer.evaluator().clip(), trail.drivers, grip); reach != 0) {
            handles.push_back({grip, tracer.pointOf(grip, trail.drivers, reach)});
        }
    }
    return handles;
}

} // namespace keyarc
