#include "core/humanoid/Recognition.h"

#include "core/humanoid/Anatomy.h"

namespace keyarc {
namespace {

constexpr int longestSpine = 24;
constexpr int pelvisDepth = 2; // How far below the hips the legs may meet.

Vec3 middleOf(const JointTree& tree, const LimbPair& pair, int place)
{
    return (tree.place(pair.joints[0][place]) + tree.place(pair.joints[1][place])) / 2;
}

Vec3 acrossOf(const JointTree& tree, const LimbPair& pair, int place = 0)
{
    return tree.place(pair.joints[0][place]) - tree.place(pair.joints[1][place]);
}

double lengthOf(const JointTree& tree, const LimbPair& pair)
{
    const auto [top, middle, end] = pair.joints[0];
    return tree.distance(top, middle) + tree.distance(middle, end);
}

/// Whether the two are mirror images in the plane between their tops.
bool isMirrored(const JointTree& tree, const LimbPair& pair)
{
    const Vec3 across = acrossOf(tree, pair).normalized();
    return std::ranges::all_of(std::array{1, 2}, [&](int place) {
        const double aside = across.dot(middleOf(tree, pair, place) - middleOf(tree, pair, 0));
        return std::hypot(2 * aside, across.cross(acrossOf(tree, pair, place)).norm()) < 0.2 * lengthOf(tree, pair);
    });
}

/// Every way to join a pair of legs to a pair of arms by a spine.
std::vector<BodyGuess> bodyGuesses(const JointTree& tree)
{
    std::multimap<int, LimbPair> legsBelow;
    for (const LimbPair& legs : limbPairs(tree, LimbKind::Leg)) {
        int hips = legs.hub;
        for (int step = 0; step <= pelvisDepth && hips >= 0; ++step, hips = tree.parent(hips)) {
            legsBelow.emplace(hips, legs);
        }
    }
    std::vector<BodyGuess> bodies;
    for (const LimbPair& arms : limbPairs(tree, LimbKind::Arm)) {
        int spine = arms.hub;
        for (int step = 0; step < longestSpine && tree.parent(spine) >= 0; ++step, spine = tree.parent(spine)) {
            const auto [first, last] = legsBelow.equal_range(tree.parent(spine));
            for (const auto& [hips, legs] : std::ranges::subrange(first, last)) {
                if (!tree.isWithin(legs.joints[0][0], spine) && !tree.isWithin(legs.joints[1][0], spine)) {
                    bodies.push_back({hips, legs, arms});
                }
            }
        }
    }
    return bodies;
}

Vec3 trunkOf(const JointTree& tree, const BodyGuess& body)
{
    return middleOf(tree, body.arms, 0) - middleOf(tree, body.legs, 0);
}

/// Whether the legs carry on the line of the trunk. A quadruped's are at right angles to it.
bool standsUpright(const JointTree& tree, const BodyGuess& body)
{
    const Vec3 legs = middleOf(tree, body.legs, 2) - middleOf(tree, body.legs, 0);
    return legs.normalized().dot(trunkOf(tree, body).normalized()) < -0.65;
}

/// Tells limbs from hair and clothing: arms reach sideways, and both pairs lie across the trunk in the same direction.
double bodyScore(const JointTree& tree, const BodyGuess& body)
{
    const Vec3 up = trunkOf(tree, body).normalized();
    const Vec3 shoulders = acrossOf(tree, body.arms).normalized();
    const double parallel = std::abs(shoulders.dot(acrossOf(tree, body.legs).normalized()));
    const double spread = std::min(acrossOf(tree, body.arms, 2).norm() / (2 * lengthOf(tree, body.arms)), 1.0);
    // Another program's control rig repeats the skeleton, and is no character of its own.
    const auto isControl = [&](int joint) { return tree.name(joint).helper && !tree.deforms(joint); };
    const bool sound = !(isControl(body.arms.joints[0][0]) && isControl(body.legs.joints[0][0])) && parallel > 0.5
        && std::abs(shoulders.dot(up)) < 0.6;
    return sound ? body.legs.score * body.arms.score * parallel * (0.5 + spread) : 0;
}

class Recogniser {
public:
    Recogniser(const Document& document, std::span<const NodeId> settled)
        : m_document(document)
        , m_tree(document)
        , m_bodies(bodyGuesses(m_tree))
        , m_taken(m_tree.size())
    {
        std::ranges::for_each(settled, [&](NodeId id) { take(document.indexOf(id)); });
    }

    std::vector<Humanoid> run()
    {
        // A symmetric rest pose settles whether its skeleton is a humanoid, if no guess is far likelier.
        for (const auto& [score, body] : ranked()) {
            if (isFree(*body) && isMirrored(m_tree, body->legs) && isMirrored(m_tree, body->arms)
                && score > 0.1 * m_best[body->hips]) {
                standsUpright(m_tree, *body) ? accept(*body) : take(body->hips);
            }
        }
        judgeInMotion();
        std::ranges::sort(m_found, {}, &Humanoid::hips);
        return m_found;
    }

private:
    using Ranking = std::multimap<double, const BodyGuess*, std::greater<>>;

    Ranking ranked()
    {
        Ranking ranking;
        m_best.clear();
        for (const BodyGuess& body : m_bodies) {
            if (const double score = isFree(body) ? bodyScore(m_tree, body) : 0; score > 0) {
                ranking.emplace(score, &body);
                m_best[body.hips] = std::max(m_best[body.hips], score);
            }
        }
        return ranking;
    }

    /// Accepts the likeliest guess for each skeleton once it has stood upright in two of five poses.
    void judgeInMotion()
    {
        constexpr int poses = 5;
        const auto clip = std::ranges::find_if(m_document.clips, [](const auto& at) { return !at->channels.empty(); });
        const bool moves = clip != m_document.clips.end();
        std::map<int, int> votes;
        for (int pose = 0; pose < (moves ? poses : 1); ++pose) {
            if (std::ranges::none_of(m_bodies, [&](const BodyGuess& body) { return isFree(body); })) {
                return;
            }
            if (moves) {
                m_tree.poseAt(static_cast<int>(clip - m_document.clips.begin()),
                              std::lerp((*clip)->start, (*clip)->end, pose / (poses - 1.0)));
            }
            std::vector<bool> judged(m_tree.size());
            for (const BodyGuess* body : ranked() | std::views::values) {
                if (!isFree(*body) || judged[body->arms.hub]) {
                    continue;
                }
                std::ranges::for_each(m_tree.branch(body->hips), [&](int node) { judged[node] = true; });
                if (standsUpright(m_tree, *body) && ++votes[body->hips] >= (moves ? 2 : 1)) {
                    accept(*body);
                }
            }
        }
    }

    [[nodiscard]] bool isFree(const BodyGuess& body) const
    {
        return !m_taken[body.hips] && !m_taken[body.arms.hub] && !m_taken[body.legs.hub]
            && !m_taken[body.arms.joints[0][0]] && !m_taken[body.arms.joints[1][0]];
    }

    void take(int hips)
    {
        std::ranges::for_each(m_tree.branch(hips), [&](int node) { m_taken[node] = true; });
    }

    void accept(const BodyGuess& body)
    {
        m_found.push_back(anatomyOf(m_tree, body));
        take(m_document.indexOf(m_found.back().hips()));
    }

    const Document& m_document;
    JointTree m_tree;
    std::vector<BodyGuess> m_bodies;
    std::vector<bool> m_taken;
    std::map<int, double> m_best; ///< The highest score for each hips.
    std::vector<Humanoid> m_found;
};

} // namespace

std::vector<Humanoid> recogniseHumanoids(const Document& document, std::span<const NodeId> settled)
{
    constexpr std::size_t fewestNodes = 12;
    return document.nodes.size() < fewestNodes ? std::vector<Humanoid>() : Recogniser(document, settled).run();
}

} // namespace keyarc
