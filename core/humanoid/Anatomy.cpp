#include "core/humanoid/Anatomy.h"

#include "core/humanoid/Fingers.h"

namespace keyarc {
namespace {

/// Positive if the first of the pairs is on the left. Names decide; without them, toes and knees point forward and
/// elbows back; and a skeleton that shows none of this faces +Z.
double leftness(const JointTree& tree, const BodyGuess& body, const Vec3& up)
{
    const auto& legs = body.legs.joints;
    const Vec3 ahead = (tree.place(legs[0][0]) - tree.place(legs[1][0])).cross(up).normalized();
    double votes = 1e-3 * ahead.z();
    for (const int limb : bothSides) {
        for (const LimbPair* pair : {&body.legs, &body.arms}) {
            const auto [top, middle, end] = pair->joints[limb];
            const int side = tree.name(top).side;
            votes += side < 0 ? 0 : (side == limb ? 100 : -100);
            const double length = tree.distance(top, middle) + tree.distance(middle, end);
            const Vec3 line = (tree.place(end) - tree.place(top)).normalized();
            const Vec3 bend = line.cross((tree.place(middle) - tree.place(top)).cross(line));
            votes += ahead.dot(bend) / length * (pair == &body.legs ? 1 : -0.5);
            for (const int toe : pair == &body.legs ? tree.branch(end) : std::span<const int>()) {
                votes += 2 * ahead.dot(tree.place(toe) - tree.place(end)) / length;
            }
        }
    }
    return votes;
}

bool isBone(const JointTree& tree, int node)
{
    const JointName& name = tree.name(node);
    return !tree.marksEnd(node) && !name.helper && name.part != NamedPart::Appendage;
}

/// The topmost bone of that name at or below `top`, or -1.
int namedBelow(const JointTree& tree, int top, NamedPart part, int side = -1)
{
    const auto nodes = tree.branch(top);
    const auto found = std::ranges::find_if(nodes, [&](int node) {
        return tree.name(node).part == part && tree.name(node).side == side && isBone(tree, node);
    });
    return found == nodes.end() ? -1 : *found;
}

/// The chain from the chest that reaches highest ends in the head, or in a joint that marks the top of it.
int headByShape(const JointTree& tree, const BodyGuess& body, const Vec3& up)
{
    const int chest = body.arms.hub;
    const Vec3 across = (tree.place(body.arms.joints[0][0]) - tree.place(body.arms.joints[1][0])).normalized();
    std::pair highest(-HUGE_VAL, -1);
    for (const int child : tree.children(chest)) {
        if (tree.isWithin(body.arms.joints[0][0], child) || tree.isWithin(body.arms.joints[1][0], child)
            || tree.name(child).part == NamedPart::Appendage) {
            continue;
        }
        for (const int node : tree.branch(child)) {
            const Vec3 offset = tree.place(node) - tree.place(chest);
            highest = std::max(highest, {offset.dot(up) - std::abs(offset.dot(across)), node});
        }
    }
    if (highest.first < 0) {
        return -1;
    }
    const std::vector<int> path = tree.path(chest, highest.second);
    // Eyes, a jaw and hair branch from the head.
    if (const auto fork = std::ranges::find_if(path, [&](int node) { return tree.children(node).size() > 1; });
        fork != path.end()) {
        return *fork;
    }
    const int last = path.back();
    if (path.size() < 2 || tree.deforms(last)) {
        return last;
    }
    const int above = tree.parent(last);
    const bool marksTop = tree.marksEnd(last)
        || (path.size() > 2 && tree.distance(last, above) > 1.3 * tree.distance(above, tree.parent(above)));
    return marksTop ? above : last;
}

int toesOf(const JointTree& tree, int foot)
{
    std::vector<int> children = tree.children(foot);
    std::erase_if(children, [&](int node) { return !isBone(tree, node); });
    if (children.size() > 1) {
        std::erase_if(children, [&](int node) { return tree.name(node).part != NamedPart::Toes; });
    }
    return children.size() == 1 ? children.front() : -1;
}

/// The joint above the hips that stands on the floor and carries the character, or -1.
int rootOf(const JointTree& tree, int hips, const BodyGuess& body)
{
    const auto [thigh, shin, foot] = body.legs.joints[0];
    for (int node = tree.parent(hips); node >= 0 && tree.isJoint(node); node = tree.parent(node)) {
        if (tree.distance(node, hips) > 0.5 * (tree.distance(thigh, shin) + tree.distance(shin, foot))) {
            return node;
        }
    }
    return -1;
}

} // namespace

Humanoid anatomyOf(const JointTree& tree, BodyGuess body)
{
    auto& arms = body.arms.joints;
    auto& legs = body.legs.joints;
    const auto across = [&](const auto& pair) { return Vec3(tree.place(pair[0][0]) - tree.place(pair[1][0])); };
    const Vec3 up = (tree.place(arms[0][0]) + tree.place(arms[1][0]) - tree.place(legs[0][0]) - tree.place(legs[1][0]))
                        .normalized();
    if (across(arms).dot(across(legs)) < 0) {
        std::swap(arms[0], arms[1]);
    }
    if (leftness(tree, body, up) < 0) {
        std::swap(arms[0], arms[1]);
        std::swap(legs[0], legs[1]);
    }
    Humanoid humanoid;
    const auto map = [&](HumanBone bone, int node) {
        if (node >= 0 && humanoid.boneOf(tree.idOf(node)) == HumanBone::None) {
            humanoid[bone] = tree.idOf(node);
        }
    };

    // A Biped hangs its thighs from the first joint of its spine, and its collar bones from its neck.
    const int above = tree.parent(body.hips);
    const bool raised =
        above >= 0 && tree.name(body.hips).part == NamedPart::Spine && tree.name(above).part == NamedPart::Hips;
    const int hips = raised ? above : body.hips;
    std::vector<int> spine = tree.path(hips, body.arms.hub);
    while (spine.size() > 1 && tree.name(spine.back()).part == NamedPart::Neck) {
        spine.pop_back();
    }
    while (spine.size() > 1 && tree.name(spine.front()).part == NamedPart::Hips) {
        spine.erase(spine.begin());
    }
    map(HumanBone::Hips, hips);
    map(HumanBone::Root, rootOf(tree, hips, body));
    map(HumanBone::Spine, spine.front());
    map(HumanBone::Chest, spine[spine.size() / 2]);
    map(HumanBone::UpperChest, spine.back());

    const int named = namedBelow(tree, spine.back(), NamedPart::Head);
    if (const int head = named >= 0 ? named : headByShape(tree, body, up); head >= 0 && head != spine.back()) {
        map(HumanBone::Head, head);
        map(HumanBone::Neck, tree.path(spine.back(), head).front());
        map(HumanBone::Jaw, namedBelow(tree, head, NamedPart::Jaw));
        for (const int side : bothSides) {
            map(sided(HumanBone::Eye, side), namedBelow(tree, head, NamedPart::Eye, side));
        }
    }
    for (const int side : bothSides) {
        for (int place = 0; place < 3; ++place) {
            map(sided(HumanBone::UpperArm + place, side), arms[side][place]);
            map(sided(HumanBone::UpperLeg + place, side), legs[side][place]);
        }
        map(sided(HumanBone::Shoulder, side), tree.path(body.arms.hub, arms[side][0]).front());
        map(sided(HumanBone::Toes, side), toesOf(tree, legs[side][2]));
        const auto fingers = fingersOf(tree, arms[side][1], arms[side][2]);
        for (int finger = 0; finger < fingerCount; ++finger) {
            for (int joint = 0; joint < std::ssize(fingers[finger]); ++joint) {
                map(fingerBone(side, finger, joint), fingers[finger][joint]);
            }
        }
    }
    return humanoid;
}

} // namespace keyarc
