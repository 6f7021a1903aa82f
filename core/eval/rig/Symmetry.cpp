#include "core/eval/rig/Symmetry.h"

#include "core/eval/rig/RestView.h"

#include <QRegularExpression>
#include <ranges>

namespace keyarc {
namespace {

/// A node and its descendants.
struct Branch {
    std::vector<NodeId> children;
    int size = 1;
    Vec3 sum = Vec3::Zero(); ///< Of the origins.
};

class Pairing {
public:
    /// `nodes` are a character's, parents first.
    Pairing(const Document& document, const Pose& rest, std::vector<NodeId> nodes)
        : m_document(document)
        , m_rest(rest)
        , m_nodes(std::move(nodes))
    {
        std::ranges::for_each(m_nodes, [this](NodeId id) { m_branches[id].sum = m_rest.of(id).origin(); });
        for (const NodeId id : m_nodes | std::views::drop(1) | std::views::reverse) {
            Branch& parent = m_branches[document.node(id).parent];
            parent.children.push_back(id);
            parent.size += m_branches[id].size;
            parent.sum += m_branches[id].sum;
        }
        pairByChoice();
        pairByName(false);
        pairByName(true);
    }

    [[nodiscard]] Mat3 ownAxes() const { return rotationPart(m_rest.of(m_nodes.front()).world.linear()); }

    /// Pairs the remaining nodes across a plane with this normal. Returns the symmetry and its cost; lower is better.
    [[nodiscard]] std::pair<Symmetry, double> across(const Vec3& normal) const
    {
        Pairing all = *this;
        all.m_symmetry.normal = normal;
        for (const NodeId id : m_nodes) {
            all.pairChildren(id, all.m_symmetry.partnerOf(id));
        }
        Symmetry& symmetry = all.m_symmetry;
        symmetry.point = symmetry.pairs.empty() ? m_rest.of(m_nodes.front()).origin() : Vec3::Zero();
        double cost = 0;
        for (const Pair& pair : symmetry.pairs) {
            cost += all.mismatch(pair.left, pair.right) - 0.5;
            symmetry.point +=
                (m_rest.of(pair.left).origin() + m_rest.of(pair.right).origin()) / (2.0 * symmetry.pairs.size());
        }
        return {symmetry, cost};
    }

private:
    void add(NodeId left, NodeId right, PairedBy by)
    {
        if (!m_taken.contains(left) && !m_taken.contains(right)) {
            m_taken.insert({left, right});
            if (left != right) {
                m_symmetry.pairs.push_back({left, right, by});
            }
        }
    }

    /// Facing +Z, as in glTF, a character's left is +X; facing +X, it is -Z.
    [[nodiscard]] bool isLeftOf(NodeId a, NodeId b) const { return (reachOf(a) - reachOf(b)).dot(Vec3(1, 0, -1)) >= 0; }

    void pairByChoice()
    {
        for (const NodeId id : m_nodes) {
            if (const auto other = m_document.node(id).values.choice<NodeId>(Property::Pair);
                m_branches.contains(other)) {
                const auto named = sideOf(m_document.node(id).name);
                const bool left = named ? named->left : isLeftOf(id, other);
                add(left ? id : other, left ? other : id, PairedBy::Choice);
            }
        }
    }

    /// Some exporters end each name with a serial number, which differs between the sides.
    void pairByName(bool dropSerial)
    {
        static const QRegularExpression serial("[_. ]\\d+$");
        const auto keyOf = [&](QString name) { return dropSerial ? name.remove(serial) : name; };
        QMultiHash<QString, NodeId> free;
        for (const NodeId id : m_nodes) {
            if (!m_taken.contains(id)) {
                free.insert(keyOf(m_document.node(id).name), id);
            }
        }
        for (const NodeId id : m_nodes) {
            if (const auto side = sideOf(m_document.node(id).name);
                side && side->left && free.count(keyOf(side->other)) == 1) {
                add(id, free.value(keyOf(side->other)), PairedBy::Name);
            }
        }
    }

    /// The vector from the node's parent to the centroid of the node's branch.
    [[nodiscard]] Vec3 reachOf(NodeId id) const
    {
        return m_branches.at(id).sum / m_branches.at(id).size - m_rest.hierarchyWorld(m_rest.of(id)).translation();
    }

    [[nodiscard]] double mismatch(NodeId a, NodeId b) const
    {
        const double size = std::max({reachOf(a).norm(), reachOf(b).norm(), 1e-100});
        return (m_symmetry.reflection().linear() * reachOf(a) - reachOf(b)).norm() / size;
    }

    void pairChildren(NodeId parent, NodeId otherParent)
    {
        const bool flat = m_document.scene.choice<Space>(Property::Space) == Space::TwoD;
        std::multimap<double, std::pair<NodeId, NodeId>> candidates;
        for (const NodeId a : m_branches.at(parent).children) {
            for (const NodeId b : m_branches.at(otherParent).children) {
                // A 2D character is seen from the side, so its two legs may coincide.
                const bool apart = parent != otherParent || flat
                    || std::abs((reachOf(a) - reachOf(b)).dot(m_symmetry.normal)) > 0.02 * reachOf(a).norm();
                if (a != b && apart && m_document.node(a).type == m_document.node(b).type
                    && m_branches.at(a).size == m_branches.at(b).size && mismatch(a, b) < 0.35) {
                    candidates.emplace(mismatch(a, b), std::pair(a, b));
                }
            }
        }
        for (const auto& [a, b] : candidates | std::views::values) {
            const bool left =
                parent == otherParent ? isLeftOf(a, b) : std::ranges::count(m_symmetry.pairs, parent, &Pair::left) > 0;
            add(left ? a : b, left ? b : a, PairedBy::Symmetry);
        }
    }

    const Document& m_document;
    const Pose& m_rest;
    std::vector<NodeId> m_nodes;
    std::map<NodeId, Branch> m_branches;
    std::set<NodeId> m_taken;
    Symmetry m_symmetry;
};

} // namespace

std::optional<SidedName> sideOf(const QString& name)
{
    static const QRegularExpression word("Left|Right|LEFT|RIGHT|(?<![A-Za-z])(?:left|right)");
    static const QRegularExpression letter(
        "(?<![A-Za-z])[LRlr](?![A-Za-z])|(?<![A-Za-z])[LRlr](?=[A-Z][a-z])|(?<=[a-z])[LR](?![A-Za-z])");
    static const QStringList lefts{"Left", "LEFT", "left", "L", "l"};
    static const QStringList rights{"Right", "RIGHT", "right", "R", "r"};
    const auto match = word.match(name).hasMatch() ? word.match(name) : letter.match(name);
    if (!match.hasMatch()) {
        return {};
    }
    const bool left = lefts.contains(match.captured());
    const QString other = left ? rights[lefts.indexOf(match.captured())] : lefts[rights.indexOf(match.captured())];
    return SidedName{left, QString(name).replace(match.capturedStart(), match.capturedLength(), other)};
}

NodeId Symmetry::partnerOf(NodeId node) const
{
    const auto pair = std::ranges::find_if(pairs, [&](const Pair& at) { return at.left == node || at.right == node; });
    return pair == pairs.end() ? node : pair->left + pair->right - node;
}

Affine Symmetry::reflection() const
{
    Affine mirror(Eigen::Translation3d(2 * normal.dot(point) * normal));
    mirror.linear() -= 2 * normal * normal.transpose();
    return mirror;
}

Symmetries::Symmetries(const Document& document, const Clip& clip)
    : m_document(document)
    , m_rest(restPose(document))
    , m_roots(document, clip)
    , m_order(parentsFirst(document))
{
    std::set<NodeId> controls;
    for (const Limb& limb : limbsOf(document, clip)) {
        controls.insert({limb.target, limb.pole});
        m_limbs.emplace(limb.tip, limb);
    }
    for (int place = 0; place < std::ssize(m_order); ++place) {
        if (const Node& node = *document.nodes[m_order[place]]; !controls.contains(node.id) && !node.skin) {
            m_children.emplace(node.parent, place);
        }
    }
}

const Limb* Symmetries::limbAt(NodeId tip) const
{
    const auto limb = m_limbs.find(tip);
    return limb == m_limbs.end() ? nullptr : &limb->second;
}

std::vector<NodeId> Symmetries::membersOf(NodeId root) const
{
    std::vector<NodeId> members{root};
    for (std::set<int> waiting;; waiting.erase(waiting.begin())) {
        const auto [first, last] = m_children.equal_range(members.back());
        std::for_each(first, last, [&](const auto& child) { waiting.insert(child.second); });
        if (waiting.empty()) {
            return members;
        }
        members.push_back(m_document.nodes[m_order[*waiting.begin()]]->id);
    }
}

const Symmetry& Symmetries::of(NodeId member)
{
    const NodeId root = rootOf(member);
    const auto [known, fresh] = m_found.try_emplace(root);
    Symmetry& best = known->second;
    if (!fresh) {
        return best;
    }
    const Document& document = m_document;
    const Pairing pairing(document, m_rest, membersOf(root));
    const Mat3 own = pairing.ownAxes();
    std::vector<Vec3> normals{Vec3::UnitX(), Vec3::UnitZ(), own.col(0), own.col(1), own.col(2)};
    if (const int chosen = document.scene.choice<int>(Property::MirrorAxis); chosen > 0) {
        normals = {Vec3::Unit(chosen - 1)};
    } else if (document.scene.choice<Space>(Property::Space) == Space::TwoD) {
        normals = {Vec3::UnitZ(), Vec3::UnitX()};
    }
    for (double least = HUGE_VAL; const Vec3& normal : normals) {
        if (auto [symmetry, cost] = pairing.across(normal); cost < least - 0.01) {
            best = std::move(symmetry);
            least = cost;
        }
    }
    for (const Pair& pair : std::vector(best.pairs)) {
        const Limb* left = limbAt(pair.left);
        const Limb* right = limbAt(pair.right);
        for (const auto control : {&Limb::target, &Limb::pole}) {
            if (left && right && left->*control != noNode && right->*control != noNode) {
                best.pairs.push_back({left->*control, right->*control, PairedBy::Limb});
            }
        }
    }
    return best;
}

Symmetry symmetryOf(const Document& document, const Clip& clip, NodeId member)
{
    return Symmetries(document, clip).of(member);
}

std::set<NodeId> rightLimbs(const Document& document, const Clip& clip)
{
    std::optional<Symmetries> symmetries;
    const auto isOnRight = [&](NodeId tip) {
        if (const auto named = sideOf(document.node(tip).name)) {
            return !named->left;
        }
        Symmetries& all = symmetries ? *symmetries : symmetries.emplace(document, clip);
        return std::ranges::count(all.of(tip).pairs, tip, &Pair::right) > 0;
    };
    std::set<NodeId> nodes;
    for (const Limb& limb : limbsOf(document, clip)) {
        if (isOnRight(limb.tip)) {
            nodes.insert({limb.target, limb.pole});
            nodes.insert(limb.joints.begin(), limb.joints.end());
        }
    }
    return nodes;
}

} // namespace keyarc
