#include "core/humanoid/Fingers.h"

namespace keyarc {
namespace {

/// The runs of joints below `palm` that end in a leaf without branching.
std::vector<std::vector<int>> digitsBelow(const JointTree& tree, int palm)
{
    std::vector<std::vector<int>> digits;
    for (const int leaf : tree.branch(palm).subspan(1)) {
        if (!tree.children(leaf).empty()) {
            continue;
        }
        std::vector<int> digit{leaf};
        while (tree.parent(digit.front()) != palm && tree.children(tree.parent(digit.front())).size() == 1) {
            digit.insert(digit.begin(), tree.parent(digit.front()));
        }
        digits.push_back(digit);
    }
    return digits;
}

/// Leaves the joints that bend a finger.
void trimDigit(const JointTree& tree, int hand, std::vector<int>& digit)
{
    std::erase_if(digit, [&](int node) {
        const JointName& name = tree.name(node);
        return tree.marksEnd(node) || name.helper
            || (name.part != NamedPart::Finger && name.part != NamedPart::Unknown);
    });
    // A palm joint lies near the wrist, and has a long bone.
    if (digit.size() > fingerJoints && tree.name(digit[0]).finger != 0
        && tree.distance(hand, digit[0]) < 0.8 * tree.distance(digit[0], digit[1])
        && tree.distance(digit[0], digit[1]) > 1.3 * tree.distance(digit[1], digit[2])) {
        digit.erase(digit.begin());
    }
    digit.resize(std::min<std::size_t>(digit.size(), fingerJoints));
}

} // namespace

std::array<std::vector<int>, fingerCount> fingersOf(const JointTree& tree, int elbow, int hand)
{
    // Some rigs have no hand, only palm joints that hang side by side from the forearm.
    const int palm = tree.name(hand).part == NamedPart::Palm ? tree.parent(hand) : hand;
    std::array<std::vector<int>, fingerCount> fingers;
    std::vector<std::vector<int>> unnamed;
    for (std::vector<int> digit : digitsBelow(tree, palm)) {
        const bool isProp = tree.distance(digit.front(), digit.back()) > tree.distance(elbow, hand);
        trimDigit(tree, hand, digit);
        if (digit.empty() || isProp) {
            continue;
        }
        if (const int finger = tree.name(digit.front()).finger; finger < 0) {
            unnamed.push_back(digit);
        } else if (fingers[finger].size() < digit.size()) {
            fingers[finger] = digit;
        }
    }
    const bool named = std::ranges::any_of(fingers, [](const auto& finger) { return !finger.empty(); });
    if (named || unnamed.size() < 2) {
        return fingers;
    }
    // The thumb bends nearest the wrist, and the others follow in their order across the knuckles.
    const auto second = [](const std::vector<int>& digit) { return digit[std::min<std::size_t>(digit.size() - 1, 1)]; };
    std::ranges::sort(unnamed, {}, [&](const auto& digit) { return tree.distance(hand, second(digit)); });
    const int thumb = second(unnamed.front());
    std::ranges::sort(unnamed | std::views::drop(1), {},
                      [&](const auto& digit) { return tree.distance(thumb, digit.front()); });
    std::ranges::copy(unnamed | std::views::take(fingerCount), fingers.begin());
    return fingers;
}

} // namespace keyarc
