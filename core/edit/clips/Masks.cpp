#include "core/edit/clips/Masks.h"

#include "core/base/Error.h"
#include "core/eval/Links.h"

namespace keyarc {
namespace {

void coverControls(BodyMask& mask, const Document& document, const Clip& clip)
{
    for (const Limb& limb : limbsOf(document, clip)) {
        const double weight = mask.weights.contains(limb.tip) ? mask.weights[limb.tip] : 0;
        mask.weights[limb.target] = mask.weights[limb.pole] = weight;
    }
    std::erase_if(mask.weights, [](const auto& entry) { return entry.first == noNode || entry.second <= 0; });
}

std::vector<NodeId> topsOf(const Humanoid& map, BodyPart part)
{
    const auto firstOf = [&](std::initializer_list<HumanBone> bones) {
        const auto* found = std::ranges::find_if(bones, [&](HumanBone bone) { return map[bone] != noNode; });
        return found == bones.end() ? noNode : map[*found];
    };
    const auto armOf = [&](int side) {
        return firstOf({sided(HumanBone::Shoulder, side), sided(HumanBone::UpperArm, side)});
    };
    switch (part) {
    case BodyPart::Arms: return {armOf(leftSide), armOf(rightSide)};
    case BodyPart::LeftArm: return {armOf(leftSide)};
    case BodyPart::RightArm: return {armOf(rightSide)};
    case BodyPart::Head: return {firstOf({HumanBone::Neck, HumanBone::Head})};
    default: return {firstOf({HumanBone::Spine, HumanBone::Chest})};
    }
}

} // namespace

BodyMask maskOfBranches(const Document& document, const Clip& clip, std::span<const NodeId> tops, int softness)
{
    BodyMask mask{document.node(tops.front()).name + (tops.size() > 1 ? " and more" : "")};
    const std::set<NodeId> chosen(tops.begin(), tops.end());
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        if (const auto above = mask.weights.find(node.parent);
            above != mask.weights.end() || chosen.contains(node.id)) {
            const double depth = above == mask.weights.end() ? 0 : std::round(above->second * (softness + 1));
            mask.weights[node.id] = std::min((depth + 1) / (softness + 1), 1.0);
        }
    }
    coverControls(mask, document, clip);
    return mask;
}

BodyMask maskOfPart(const Document& document, const Clip& clip, const Humanoid& map, BodyPart part, int softness)
{
    static const QStringList names{"", "Upper body", "Lower body", "Arms", "Left arm", "Right arm", "Head"};
    const std::vector<NodeId> tops = topsOf(map, part);
    if (std::ranges::count(tops, noNode) > 0) {
        throw Error("The character has no such part. Select the joints at the top of it, and mask the selection");
    }
    // An arm is a short chain, and only its shoulder may fade, or the gesture would be lost.
    const bool isTrunk = part == BodyPart::UpperBody || part == BodyPart::LowerBody;
    const bool hasShoulders = map[sided(HumanBone::Shoulder, leftSide)] != noNode;
    const int trunk = static_cast<int>(nodesDownTo(document, map.hips(), map.chest()).size());
    const int most = isTrunk ? trunk : int(part == BodyPart::Head ? map[HumanBone::Neck] != noNode : hasShoulders);
    BodyMask mask = maskOfBranches(document, clip, tops, std::min(softness, most));
    if (part == BodyPart::LowerBody) {
        for (const NodeId id : document.branches(std::array{skeletonTop(document, map)})) {
            mask.weights[id] = 1 - mask.weights[id];
        }
        coverControls(mask, document, clip);
    }
    mask.name = names[static_cast<int>(part)];
    return mask;
}

} // namespace keyarc
