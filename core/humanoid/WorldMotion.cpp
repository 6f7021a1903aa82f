#include "core/humanoid/WorldMotion.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/eval/Evaluator.h"
#include "core/eval/Excerpt.h"
#include "core/eval/Links.h"
#include "core/eval/rig/RestView.h"
#include "core/humanoid/JointTree.h"

namespace keyarc {
namespace {

/// Adds a carrier for each mapped bone that is not below the bone before it.
void carryLooseBones(const Document& document, const Humanoid& map, std::map<NodeId, NodeId>& carriers)
{
    using B = HumanBone;
    const auto follow = [&](NodeId above, std::initializer_list<B> bones) {
        for (const B bone : bones) {
            if (const NodeId id = map[bone]; id != noNode) {
                if (!document.isWithin(id, above) && !document.isWithin(above, id)) {
                    carriers[id] = above;
                }
                above = id;
            }
        }
    };
    follow(map.hips(), {B::Spine, B::Chest, B::UpperChest, B::Neck, B::Head});
    for (const int side : bothSides) {
        const auto own = [&](B bone) { return sided(bone, side); };
        follow(map.hips(), {own(B::UpperLeg), own(B::LowerLeg), own(B::Foot), own(B::Toes)});
        follow(map.chest(), {own(B::Shoulder), own(B::UpperArm), own(B::LowerArm), own(B::Hand)});
    }
}

/// A control rig that was exported whole has two joints in many places, of which the map names one. The other is
/// carried by that one if it deforms the skin, and would otherwise be left behind.
void carryTwins(const Document& document, const Humanoid& map, std::map<NodeId, NodeId>& carriers)
{
    std::vector<NodeId> driven = map.mapped();
    std::erase(driven, map[HumanBone::Root]);
    std::ranges::copy(nodesDownTo(document, map.hips(), map[HumanBone::Head]), std::back_inserter(driven));
    const std::vector<bool> deforms = deformingNodes(document);
    std::erase_if(driven, [&](NodeId id) { return deforms[document.indexOf(id)]; });
    if (driven.empty() || std::ranges::count(deforms, true) == 0) {
        return;
    }
    const Pose rest = restPose(document);
    const double near = 1e-3 * rest.of(map.hips()).origin().norm();
    for (auto& [id, carrier] : carriers) {
        if (!deforms[document.indexOf(id)] || map.boneOf(id) != HumanBone::None) {
            continue;
        }
        const auto twin = std::ranges::find_if(driven, [&, own = id](NodeId other) {
            return (rest.of(other).origin() - rest.of(own).origin()).norm() < near && !document.isWithin(own, other)
                && !document.isWithin(other, own);
        });
        carrier = twin == driven.end() ? carrier : *twin;
    }
}

} // namespace

Rigid rigidOf(const Affine& transform)
{
    const Mat3 axes = transform.linear().determinant() < 0 ? Mat3(-transform.linear()) : Mat3(transform.linear());
    Mat3 square;
    square.col(0) = axes.col(0).normalized();
    square.col(2) = axes.col(0).cross(axes.col(1)).normalized();
    square.col(1) = square.col(2).cross(square.col(0));
    return {Quat(square).normalized(), transform.translation()};
}

Affine affineOf(const Rigid& rigid)
{
    return Eigen::Translation3d(rigid.place) * Affine(rigid.turn);
}

double headingOf(const Vec3& direction)
{
    return toDegrees(std::atan2(direction.x(), direction.z()));
}

Vec3 onFloor(const Vec3& point)
{
    return {point.x(), 0, point.z()};
}

std::vector<CarriedNode> nodesOfCharacter(const Document& document, const Clip& clip, const Humanoid& map)
{
    std::vector<NodeId> wanted = document.branches(std::array{skeletonTop(document, map)});
    std::erase_if(wanted, [&](NodeId id) { return document.node(id).type != NodeType::Joint && !clip.animates(id); });
    std::ranges::copy(map.mapped(), std::back_inserter(wanted));
    for (const Limb& limb : limbsOf(document, clip)) {
        if (std::ranges::count(wanted, limb.tip) > 0) {
            wanted.insert(wanted.end(), {limb.target, limb.pole});
        }
    }
    std::map<NodeId, NodeId> carriers;
    for (NodeId id : wanted) {
        while (id != noNode && carriers.try_emplace(id, document.node(id).parent).second) {
            id = document.node(id).parent;
        }
    }
    carryLooseBones(document, map, carriers);
    carryTwins(document, map, carriers);
    std::vector<CarriedNode> nodes;
    std::set<NodeId> listed{noNode};
    for (NodeId id : carriers | std::views::keys) {
        const auto first = std::ssize(nodes);
        for (; listed.insert(id).second; id = carriers.at(id)) {
            nodes.push_back({id, carriers.at(id)});
        }
        if (std::ranges::count(nodes | std::views::drop(first), id, &CarriedNode::id) > 0) {
            throw Error(QString("The map puts “%1” both above and below another bone. Correct it in the Humanoid panel")
                            .arg(document.node(id).name));
        }
        std::reverse(nodes.begin() + first, nodes.end());
    }
    return nodes;
}

RigidTrack WorldMotion::relativeTo(NodeId carrier, NodeId id) const
{
    RigidTrack track = tracks.at(id);
    if (carrier != noNode) {
        std::ranges::transform(tracks.at(carrier), track, track.begin(),
                               [](const Rigid& above, const Rigid& own) { return above.inverse() * own; });
    }
    return track;
}

void WorldMotion::replace(std::map<NodeId, RigidTrack> changed)
{
    for (const auto& [id, carrier] : nodes) {
        if (changed.contains(carrier) && !changed.contains(id)) {
            RigidTrack& track = changed[id] = relativeTo(carrier, id);
            std::ranges::transform(changed[carrier], track, track.begin(), std::multiplies());
        }
    }
    for (auto& [id, track] : changed) {
        tracks[id] = std::move(track);
    }
}

void WorldMotion::transform(const Rigid& change)
{
    for (RigidTrack& track : tracks | std::views::values) {
        std::ranges::for_each(track, [&](Rigid& sample) { sample = change * sample; });
    }
}

WorldMotion WorldMotion::part(int first, int last) const
{
    WorldMotion cut{frame(first), step, rate, nodes};
    for (const auto& [id, track] : tracks) {
        cut.tracks[id].assign(track.begin() + first, track.begin() + last + 1);
    }
    return cut;
}

WorldMotion sampleMotion(const Document& document, int clip, const Humanoid& map, std::optional<double> rate,
                         Secondary physics)
{
    const Clip& source = *document.clips[clip];
    const double length = source.end - source.start;
    const double steps = std::round(length * rate.value_or(document.fps) / document.fps);
    if (steps > limits::capturedFrames) {
        throw Error(QString("“%1” is longer than the limit of %2 frames").arg(source.name).arg(limits::capturedFrames));
    }
    const double step = rate ? document.fps / *rate : (steps > 0 ? length / steps : 1);
    WorldMotion motion{source.start, step, document.fps / step, nodesOfCharacter(document, source, map)};
    std::vector<double> frames(static_cast<std::size_t>(steps) + 1);
    for (int sample = 0; sample < std::ssize(frames); ++sample) {
        frames[sample] = std::min(motion.frame(sample), source.end);
    }
    std::vector<NodeId> ids;
    std::ranges::transform(motion.nodes, std::back_inserter(ids), &CarriedNode::id);
    Document part = excerpt(document, clip, ids, physics);
    std::vector<std::pair<int, RigidTrack*>> outputs;
    for (const NodeId id : ids) {
        outputs.emplace_back(part.indexOf(id), &(motion.tracks[id] = RigidTrack(frames.size())));
        for (const Property added : {Property::TwistSource, Property::CurlShare}) {
            if (document.node(id).values.flag(added) || source.fixed.contains({id, added})) {
                part.clips.front().edit().fixed[{id, added}] = scalarValue(0);
            }
        }
    }
    Evaluator(part, 0, physics).evaluateEach(frames, [&](std::size_t sample, const Pose& pose) {
        for (const auto& [index, track] : outputs) {
            (*track)[sample] = rigidOf(pose.nodes[index].world);
        }
    });
    return motion;
}

Vec3 seatOf(const WorldMotion& motion, const Humanoid& map, int sample)
{
    const NodeId left = map.leg(leftSide)[0];
    const NodeId right = map.leg(rightSide)[0];
    return left == noNode || right == noNode ? motion[map.hips()][sample].place
                                             : Vec3((motion[left][sample].place + motion[right][sample].place) / 2);
}

} // namespace keyarc
