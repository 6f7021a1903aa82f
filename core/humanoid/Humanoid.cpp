#include "core/humanoid/Humanoid.h"

#include "core/humanoid/JointName.h"
#include "core/humanoid/Recognition.h"

#include <QHash>
#include <ranges>

namespace keyarc {
namespace {

BoneGroup groupOf(HumanBone bone)
{
    if (bone >= HumanBone::RightEye && bone < HumanBone::Root) {
        bone = sided(bone, -1);
    }
    if (bone == HumanBone::Jaw || bone == HumanBone::Eye) {
        return BoneGroup::Face;
    }
    if (bone < HumanBone::Shoulder || bone >= HumanBone::Root) {
        return BoneGroup::Body;
    }
    if (bone >= HumanBone::FirstFinger) {
        return BoneGroup::Fingers;
    }
    return bone < HumanBone::UpperLeg ? BoneGroup::Arms : BoneGroup::Legs;
}

} // namespace

std::array<NodeId, 3> Humanoid::limb(HumanBone upper, int side) const
{
    return {(*this)[sided(upper, side)], (*this)[sided(upper + 1, side)], (*this)[sided(upper + 2, side)]};
}

std::vector<NodeId> Humanoid::finger(int side, int finger) const
{
    const auto joints = limb(fingerBone(leftSide, finger, 0), side);
    std::vector<NodeId> present(joints.begin(), joints.end());
    std::erase(present, noNode);
    return present;
}

NodeId Humanoid::chest() const
{
    for (const HumanBone bone : {HumanBone::UpperChest, HumanBone::Chest, HumanBone::Spine}) {
        if ((*this)[bone] != noNode) {
            return (*this)[bone];
        }
    }
    return hips();
}

bool Humanoid::has(HumanBone upper) const
{
    return std::ranges::all_of(bothSides, [&](int side) { return std::ranges::count(limb(upper, side), noNode) == 0; });
}

HumanBone Humanoid::boneOf(NodeId node) const
{
    const auto index = std::ranges::find(nodes, node) - nodes.begin();
    return index < humanBoneCount ? static_cast<HumanBone>(index) : HumanBone::None;
}

std::vector<NodeId> Humanoid::mapped() const
{
    std::vector<NodeId> present(nodes.begin(), nodes.end());
    std::erase(present, noNode);
    return present;
}

std::vector<Humanoid> storedHumanoids(const Document& document)
{
    std::vector<Humanoid> humanoids;
    std::vector<const Node*> others;
    QHash<NodeId, int> owners; // The hips and the nodes above them, each with the first humanoid below it.
    for (const Shared<Node>& node : document.nodes) {
        const auto bone = node->values.choice<HumanBone>(Property::HumanBone);
        if (bone == HumanBone::Hips) {
            const int index = static_cast<int>(humanoids.size());
            humanoids.emplace_back()[bone] = node->id;
            owners[node->id] = index;
            for (NodeId id = node->parent; id != noNode && !owners.contains(id); id = document.node(id).parent) {
                owners[id] = index;
            }
        } else if (bone != HumanBone::None) {
            others.push_back(&*node);
        }
    }
    for (const Node* node : others) {
        NodeId id = node->id;
        while (id != noNode && !owners.contains(id)) {
            id = document.node(id).parent;
        }
        if (id != noNode) {
            // A duplicated limb repeats its bones, and the original keeps them.
            NodeId& slot = humanoids[owners[id]][node->values.choice<HumanBone>(Property::HumanBone)];
            slot = slot == noNode ? node->id : slot;
        }
    }
    return humanoids;
}

std::vector<Humanoid> humanoidsOf(const Document& document)
{
    std::vector<Humanoid> humanoids = storedHumanoids(document);
    std::vector<NodeId> settled;
    std::ranges::transform(humanoids, std::back_inserter(settled), &Humanoid::hips);
    std::ranges::copy(recogniseHumanoids(document, settled), std::back_inserter(humanoids));
    return humanoids;
}

void storeHumanoid(Document& document, const Humanoid& humanoid, const Humanoid& old)
{
    for (const Humanoid* map : {&old, &humanoid}) {
        for (const NodeId id : map->mapped()) {
            if (const HumanBone bone = humanoid.boneOf(id);
                document.node(id).values.choice<HumanBone>(Property::HumanBone) != bone) {
                document.editNode(id).values.setNumber(Property::HumanBone, static_cast<int>(bone));
            }
        }
    }
}

QString faultOf(const Document& document, const Humanoid& humanoid)
{
    const std::array tops{HumanBone::UpperArm, HumanBone::UpperLeg, sided(HumanBone::UpperArm, rightSide),
                          sided(HumanBone::UpperLeg, rightSide)};
    for (const HumanBone top : tops) {
        for (const HumanBone bone : {top, top + 1, top + 2}) {
            for (const HumanBone other : tops) {
                if (other != top && humanoid[bone] != noNode && humanoid[other] != noNode
                    && document.isWithin(humanoid[bone], humanoid[other])) {
                    return QString("The %1 is mapped to “%2”, which is below the %3")
                        .arg(labelOf(bone).toLower(), document.node(humanoid[bone]).name, labelOf(other).toLower());
                }
            }
        }
    }
    return {};
}

NodeId skeletonTop(const Document& document, const Humanoid& humanoid)
{
    NodeId top = humanoid[HumanBone::Root] != noNode ? humanoid[HumanBone::Root] : humanoid.hips();
    for (const Node* above = document.find(document.node(top).parent); above && above->type == NodeType::Joint;
         above = document.find(above->parent)) {
        top = above->id;
    }
    return top;
}

std::vector<NodeId> nodesDownTo(const Document& document, NodeId above, NodeId end)
{
    std::vector<NodeId> path;
    for (; end != above; end = document.node(end).parent) {
        if (end == noNode) {
            return {};
        }
        path.push_back(end);
    }
    std::ranges::reverse(path);
    return path;
}

std::map<NodeId, BoneGroup> boneGroups(const Document& document, const Humanoid& humanoid)
{
    std::map<NodeId, BoneGroup> groups;
    for (const NodeId id : humanoid.mapped()) {
        groups[id] = groupOf(humanoid.boneOf(id));
    }
    for (const NodeId id : humanoid.mapped()) {
        for (const NodeId between : nodesDownTo(document, humanoid.hips(), id)) {
            groups.try_emplace(between, groups[id]);
        }
    }
    // Control bones often stand beside the skeleton, under the same group node.
    const NodeId top = skeletonTop(document, humanoid);
    const NodeId holder = document.node(top).parent;
    const NodeId head = humanoid[HumanBone::Head];
    const bool alone = holder != noNode && humanoidsOf(document).size() == 1;
    for (const NodeId id : document.branches(std::array{alone ? holder : top})) {
        groups.try_emplace(id,
                           head != noNode && document.isWithin(id, head) && !readJointName(document.node(id).name).end
                               ? BoneGroup::Face
                               : BoneGroup::Helpers);
    }
    // An empty below a joint marks where a bone ends, unless it is a control.
    std::erase_if(groups, [&](const auto& entry) {
        const Node& node = document.node(entry.first);
        const Node* parent = document.find(node.parent);
        const bool marksEnd = node.type == NodeType::Empty && parent && parent->type == NodeType::Joint
            && node.parent != humanoid.hips() && node.parent != humanoid[HumanBone::Root];
        return node.type != NodeType::Joint && !marksEnd;
    });
    return groups;
}

} // namespace keyarc
