#include "core/eval/Links.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/eval/Track.h"
#include "core/eval/constraints/Constraint.h"

#include <QSet>
#include <ranges>
#include <utility>

namespace keyarc {
namespace {

/// Maps each node that has `link` set in this clip to the node that the link names.
std::map<NodeId, NodeId> namedBy(const Document& document, const Clip& clip, Property link)
{
    std::map<NodeId, NodeId> named;
    for (const Shared<Node>& node : document.nodes) {
        if (node->values.flag(link)) {
            named[node->id] = node->values.choice<NodeId>(link);
        }
    }
    for (const auto& [address, value] : clip.fixed) {
        if (address.property == link) {
            named[address.owner] = static_cast<NodeId>(value.x());
        }
    }
    std::erase_if(named, [&](const auto& entry) { return !document.find(entry.second); });
    return named;
}

/// The nodes that this node's constraints refer to, at any time in the clip.
std::vector<NodeId> placersOf(const Document& document, const Clip& clip, const Node& node)
{
    std::vector<NodeId> placers;
    const auto add = [&](double id) {
        if (id != noNode && document.find(static_cast<NodeId>(std::lround(id)))) {
            placers.push_back(static_cast<NodeId>(std::lround(id)));
        }
    };
    const auto firstFixed = clip.fixed.lower_bound({node.id});
    const bool anyFixed = firstFixed != clip.fixed.end() && firstFixed->first.owner == node.id;
    for (const ConstraintType& type : constraintTypes()) {
        for (const Property link : type.links) {
            const auto own = anyFixed ? clip.fixed.find({node.id, link}) : clip.fixed.end();
            add(own == clip.fixed.end() ? node.values.number(link) : own->second.x());
            if (!infoOf(link).keyable) {
                continue;
            }
            for (const Channel& channel : clip.channels.of({node.id, link}) | std::views::values) {
                for (int key = 0; key < channel.curve.keys.size(); ++key) {
                    add(channel.curve.keys.value(key).x());
                }
            }
        }
    }
    return placers;
}

bool leavesItsParent(const Document& document, const Clip& clip, NodeId node)
{
    return std::ranges::any_of(constraintTypes(), [&](const ConstraintType& type) {
        return type.replacesParent && type.isOn(document, clip, node);
    });
}

} // namespace

NodeId linkOf(const Document& document, const Clip& clip, NodeId node, Property link)
{
    return static_cast<NodeId>(fixedValue(document, clip, {node, link}).x());
}

bool hasParentConstraint(const Document& document, const Clip& clip, NodeId node)
{
    return parentConstraint().isOn(document, clip, node);
}

std::vector<NodeId> chainAbove(const Document& document, const Clip& clip, NodeId tip, int length)
{
    std::vector<NodeId> chain;
    for (const Node* at = &document.node(tip); std::ssize(chain) < length && at->parent != noNode;) {
        if (leavesItsParent(document, clip, at->id) || at->type == NodeType::Path
            || document.node(at->parent).type == NodeType::Path) {
            break;
        }
        at = &document.node(at->parent);
        chain.insert(chain.begin(), at->id);
    }
    return chain;
}

std::vector<Limb> limbsOf(const Document& document, const Clip& clip)
{
    std::vector<Limb> limbs;
    for (const auto& [tip, target] : namedBy(document, clip, Property::IkTarget)) {
        const auto length = static_cast<int>(fixedValue(document, clip, {tip, Property::IkChain}).x());
        if (Limb limb{tip, target, linkOf(document, clip, tip, Property::IkPole),
                      chainAbove(document, clip, tip, length)};
            !limb.joints.empty()) {
            limbs.push_back(std::move(limb));
        }
    }
    return limbs;
}

std::vector<Rig> rigsOf(std::vector<Limb> limbs, const Document& document)
{
    // Sorted from the top down, a limb that shares any joint with earlier limbs also shares its first joint.
    std::vector<int> ranks(document.nodes.size());
    for (int rank = 0; const int index : limbs.size() > 1 ? parentsFirst(document) : std::vector<int>()) {
        ranks[index] = rank++;
    }
    std::ranges::stable_sort(limbs, {}, [&](const Limb& limb) { return ranks[document.indexOf(limb.joints.front())]; });
    std::vector<Rig> rigs;
    std::map<NodeId, std::size_t> rigOf;
    for (const Limb& limb : limbs) {
        const std::size_t index = rigOf.try_emplace(limb.joints.front(), rigs.size()).first->second;
        Rig& rig = index == rigs.size() ? rigs.emplace_back() : rigs[index];
        if (rig.limbs.size() == limits::chainsSharingJoints) {
            throw Error(QString("More than the limit of %1 IK chains would share joints below “%2”")
                            .arg(limits::chainsSharingJoints)
                            .arg(document.node(rig.members.front()).name));
        }
        rig.limbs.push_back(limb);
        std::vector<NodeId> nodes = limb.joints;
        std::ranges::for_each(nodes, [&](NodeId joint) { rigOf[joint] = index; });
        nodes.push_back(limb.tip);
        std::ranges::copy_if(nodes, std::back_inserter(rig.members),
                             [&](NodeId id) { return std::ranges::count(rig.members, id) == 0; });
    }
    return rigs;
}

Links::Links(const Document& document, const Clip& clip)
    : m_document(document)
    , m_clip(clip)
    , m_rigs(rigsOf(limbsOf(document, clip), document))
{
    QSet<NodeId> planted;
    std::ranges::for_each(clip.plants, [&](const Plant& plant) { planted.insert(plant.node); });
    for (const Rig& rig : m_rigs) {
        std::ranges::for_each(rig.members, [&](NodeId id) { m_rigOf[id] = &rig - m_rigs.data(); });
        // The first joint places all the members.
        std::vector<NodeId>& needs = m_needs[rig.members.front()];
        std::vector<NodeId>& reads = m_reads[rig.members.front()];
        for (const NodeId member : rig.members | std::views::drop(1)) {
            reads.push_back(member);
            std::ranges::copy(placersOf(document, clip, document.node(member)), std::back_inserter(needs));
        }
        for (const Limb& limb : rig.limbs) {
            needs.push_back(limb.target);
            if (limb.pole != noNode) {
                needs.push_back(limb.pole);
            }
            if (planted.contains(limb.tip)) {
                m_reads[limb.target].push_back(limb.tip);
                if (clip.cycle && document.find(clip.cycle->root)) {
                    m_reads[limb.target].push_back(clip.cycle->root);
                }
            }
        }
    }
}

const Rig* Links::rigOf(NodeId member) const
{
    const auto found = m_rigOf.find(member);
    return found == m_rigOf.end() ? nullptr : &m_rigs[found->second];
}

std::vector<NodeId> Links::needsOf(const Node& node) const
{
    std::vector<NodeId> needs = placersOf(m_document, m_clip, node);
    if (const auto found = m_needs.find(node.id); found != m_needs.end()) {
        std::ranges::copy(found->second, std::back_inserter(needs));
    }
    return needs;
}

std::vector<NodeId> Links::sourcesOf(NodeId node) const
{
    std::vector<NodeId> sources = needsOf(m_document.node(node));
    if (const NodeId parent = m_document.node(node).parent; parent != noNode) {
        sources.push_back(parent);
    }
    if (const auto found = m_reads.find(node); found != m_reads.end()) {
        std::ranges::copy(found->second, std::back_inserter(sources));
    }
    return sources;
}

std::vector<int> Links::order() const
{
    enum State : char { Waiting, Climbing, Placed };
    struct Visit {
        int index;
        std::vector<NodeId> needs;
        std::size_t met = 0;
        bool climbed = false;
    };
    std::vector<State> states(m_document.nodes.size(), Waiting);
    std::vector<int> order;
    order.reserve(states.size());
    std::vector<Visit> stack;
    const auto visit = [&](int index) {
        if (index >= 0 && states[index] == Climbing) {
            QStringList names;
            for (auto at = std::ranges::find(stack, index, &Visit::index); at != stack.end() && names.size() < 8;
                 ++at) {
                names << "“" + m_document.nodes[at->index]->name + "”";
            }
            throw Error(names.size() == 1 ? names.front() + " cannot depend on itself"
                                          : names.join(", ") + " would depend on each other in a loop");
        }
        if (index >= 0 && states[index] == Waiting) {
            states[index] = Climbing;
            stack.push_back({index, needsOf(*m_document.nodes[index])});
        }
    };
    for (int start = 0; start < std::ssize(states); ++start) {
        for (visit(start); !stack.empty();) {
            if (Visit& top = stack.back(); !std::exchange(top.climbed, true)) {
                visit(m_document.indexOf(m_document.nodes[top.index]->parent));
            } else if (top.met < top.needs.size()) {
                visit(m_document.indexOf(top.needs[top.met++]));
            } else {
                states[top.index] = Placed;
                order.push_back(top.index);
                stack.pop_back();
            }
        }
    }
    return order;
}

void requireSoundLinks(const Document& document)
{
    for (const Shared<Node>& node : document.nodes) {
        if ((node->values.vector(Property::LimitMax) - node->values.vector(Property::LimitMin)).minCoeff() < 0) {
            throw Error(QString("The limits of “%1” would have a min above their max").arg(node->name));
        }
        for (const NodeId id : node->lattices) {
            if (const Node* lattice = document.find(id); lattice && lattice->type != NodeType::Lattice) {
                throw Error(
                    QString("“%1” cannot be deformed by “%2”, which is not a lattice").arg(node->name, lattice->name));
            }
        }
    }
    for (const Shared<Clip>& clip : document.clips) {
        for (const auto& [node, id] : namedBy(document, *clip, Property::RoutePath)) {
            if (const Node& path = document.node(id); path.type != NodeType::Path) {
                throw Error(
                    QString("“%1” cannot follow “%2”, which is not a path").arg(document.node(node).name, path.name));
            }
        }
        (void)Links(document, *clip).order();
    }
}

} // namespace keyarc
