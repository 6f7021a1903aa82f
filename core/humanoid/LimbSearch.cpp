#include "core/humanoid/LimbSearch.h"

namespace keyarc {
namespace {

constexpr int mostSteps = 4;         // From one joint of a limb to the next, and from a hub to a limb.
constexpr std::size_t mostKept = 12; // Limbs, and then pairs, for each hub.

struct LimbGuess {
    std::array<int, 3> joints;
    double score;
};

/// How well a joint's name suits the top (0), the middle (1) or the end (2) of a limb. 1 says nothing.
double nameFit(const JointName& name, LimbKind kind, int place)
{
    using P = NamedPart;
    static constexpr std::array<std::array<P, 3>, 2> parts{
        {{P::UpperArm, P::LowerArm, P::Hand}, {P::UpperLeg, P::LowerLeg, P::Foot}}};
    const bool arm = kind == LimbKind::Arm;
    double fit = 0.25;
    if (name.part == parts[arm ? 0 : 1][place]) {
        fit = 4;
    } else if (arm ? (place == 0 && name.part == P::Shoulder) || (place == 2 && name.part == P::Palm)
                   : name.part == P::Leg) {
        fit = 2;
    } else if (name.part == P::Unknown || (arm && name.part == P::UpperArm)) {
        fit = 1; // "Arm 2" may be any joint of an arm.
    }
    return fit * (name.helper ? 0.1 : 1) * (name.end ? 0.3 : 1);
}

/// Whether the one joint between these two lies half-way along a straight bone, as a twist joint does.
bool isSplitByTwist(const JointTree& tree, int top, int end)
{
    const int middle = tree.parent(end);
    const Vec3 half = (tree.place(top) + tree.place(end)) / 2;
    return tree.parent(middle) == top && (tree.place(middle) - half).norm() < 0.12 * tree.distance(top, end);
}

double limbScore(const JointTree& tree, LimbKind kind, const std::array<int, 3>& joints, int skipped)
{
    const auto [top, middle, end] = joints;
    const auto [shorter, longer] = std::minmax({tree.distance(top, middle), tree.distance(middle, end)});
    if (!(shorter > 0.22 * longer)) {
        return 0;
    }
    double score = 2 * shorter + 0.3 * (longer - shorter);
    const bool twisted = skipped == 2 && isSplitByTwist(tree, top, middle) && isSplitByTwist(tree, middle, end);
    score *= std::pow(twisted ? 0.92 : 0.55, skipped);
    for (int place = 0; place < 3; ++place) {
        const int joint = joints[place];
        const NamedPart part = tree.name(joint).part;
        score *= nameFit(tree.name(joint), kind, place) * (tree.deforms(joint) ? 1.3 : 1);
        // Of several joints in a row with one name, such as "upperarm01" and "upperarm02", the first turns the bone.
        if (const int above = tree.parent(joint);
            above >= 0 && part != NamedPart::Unknown && tree.name(above).part == part && !tree.name(above).helper) {
            score *= 0.4;
        }
    }
    // A joint from which fingers spread is a hand, and nothing else.
    for (int joint = tree.parent(end); kind == LimbKind::Arm && joint >= 0 && tree.isWithin(joint, top);
         joint = tree.parent(joint)) {
        const auto& children = tree.children(joint);
        score *= std::ranges::count_if(children | std::views::take(8),
                                       [&](int child) { return !tree.children(child).empty(); })
                > 3
            ? 0.4
            : 1;
    }
    return score * (kind == LimbKind::Arm && tree.children(end).size() > 1 ? 1.3 : 1);
}

/// Rigs that were posed by IK often end a leg at the knee, and hang its foot from a joint above the hips.
void addLooseFeet(const JointTree& tree, int shin, std::vector<LimbGuess>& limbs)
{
    constexpr std::size_t mostSiblings = 64;
    const int thigh = tree.parent(shin);
    if (thigh < 0 || tree.branch(shin).size() > 2) {
        return;
    }
    int above = tree.parent(thigh);
    for (int step = 0; step < mostSteps && above >= 0; ++step, above = tree.parent(above)) {
        for (const int foot : tree.children(above) | std::views::take(mostSiblings)) {
            const Vec3 lower = (tree.place(foot) - tree.place(shin)).normalized();
            const double straight = lower.dot((tree.place(shin) - tree.place(thigh)).normalized());
            if (tree.isJoint(foot) && tree.branch(foot).size() <= 3 && !tree.isWithin(shin, foot) && straight > 0.85) {
                const double score = limbScore(tree, LimbKind::Leg, {thigh, shin, foot}, 0) * std::pow(straight, 4);
                limbs.push_back({{thigh, shin, foot}, score * (tree.deforms(foot) ? 0.9 : 0.5)});
            }
        }
    }
}

std::vector<LimbGuess> limbGuesses(const JointTree& tree, LimbKind kind)
{
    std::vector<LimbGuess> limbs;
    for (int end = 0; end < tree.size(); ++end) {
        if (tree.branch(end).empty()) {
            continue;
        }
        int middle = tree.parent(end);
        for (int lower = 0; lower < mostSteps && middle >= 0; ++lower, middle = tree.parent(middle)) {
            int top = tree.parent(middle);
            for (int upper = 0; upper < mostSteps && top >= 0; ++upper, top = tree.parent(top)) {
                limbs.push_back({{top, middle, end}, limbScore(tree, kind, {top, middle, end}, lower + upper)});
            }
        }
        if (kind == LimbKind::Leg && tree.isJoint(end)) {
            addLooseFeet(tree, end, limbs);
        }
    }
    std::erase_if(limbs, [](const LimbGuess& limb) { return !(limb.score > 0); });
    return limbs;
}

/// 1 for limbs of the same lengths whose names do not disagree, and 0 for two that cannot be a pair.
double likeness(const JointTree& tree, const LimbGuess& a, const LimbGuess& b)
{
    double fit = a.joints[2] == b.joints[2] ? 0 : 1;
    for (int place = 0; place < 2; ++place) {
        const auto [shorter, longer] = std::minmax(
            {tree.distance(a.joints[place], a.joints[place + 1]), tree.distance(b.joints[place], b.joints[place + 1])});
        fit *= shorter > 0.7 * longer ? std::pow(shorter / longer, 3) : 0;
    }
    const int side = tree.name(a.joints[0]).side;
    return side >= 0 && side == tree.name(b.joints[0]).side ? 0 : fit;
}

template <class Guess>
void keepLikeliest(std::vector<Guess>& guesses, std::size_t count)
{
    std::ranges::stable_sort(guesses, std::greater(), &Guess::score);
    guesses.resize(std::min(guesses.size(), count));
}

} // namespace

std::vector<LimbPair> limbPairs(const JointTree& tree, LimbKind kind)
{
    // By hub, and then by the hub's child that leads to them.
    std::map<int, std::map<int, std::vector<LimbGuess>>> below;
    for (const LimbGuess& limb : limbGuesses(tree, kind)) {
        int child = limb.joints[0];
        for (int step = 0; step < mostSteps && tree.parent(child) >= 0; ++step, child = tree.parent(child)) {
            if (tree.children(tree.parent(child)).size() > 1) {
                below[tree.parent(child)][child].push_back(limb);
            }
        }
    }
    std::vector<LimbPair> all;
    for (auto& [hub, branches] : below) {
        struct Branch {
            std::vector<LimbGuess> limbs;
            double score;
        };
        std::vector<Branch> likeliest;
        for (std::vector<LimbGuess>& limbs : branches | std::views::values) {
            keepLikeliest(limbs, 4);
            likeliest.push_back({limbs, limbs.front().score});
        }
        keepLikeliest(likeliest, mostKept);
        std::vector<LimbPair> pairs;
        for (std::size_t first = 0; first < likeliest.size(); ++first) {
            for (std::size_t second = 0; second < first; ++second) {
                for (const LimbGuess& a : likeliest[first].limbs) {
                    for (const LimbGuess& b : likeliest[second].limbs) {
                        pairs.push_back(
                            {{a.joints, b.joints}, hub, std::sqrt(a.score * b.score) * likeness(tree, a, b)});
                    }
                }
            }
        }
        keepLikeliest(pairs, mostKept);
        std::ranges::copy_if(pairs, std::back_inserter(all), [](const LimbPair& pair) { return pair.score > 0; });
    }
    return all;
}

} // namespace keyarc
