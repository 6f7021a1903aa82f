#include "core/sequence/Cast.h"

#include "core/eval/Track.h"
#include "core/eval/constraints/Constraint.h"
#include "core/eval/physics/Flier.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Symmetry.h"

namespace keyarc {
namespace {

enum Parts : unsigned { Moves = 1, Turns = 2, Scales = 4 };

/// The nodes of some characters: their branches, and the controls of their limbs in any of the clips.
std::set<NodeId> membersOf(const Document& document, std::span<const NodeId> characters,
                           const std::vector<const Clip*>& clips)
{
    const std::vector<NodeId> branch = document.branches(characters);
    std::set<NodeId> members(branch.begin(), branch.end());
    for (const Clip* clip : clips) {
        for (const Limb& limb : limbsOf(document, *clip)) {
            if (std::ranges::binary_search(branch, limb.tip)) {
                members.insert({limb.target, limb.pole});
            }
        }
    }
    members.erase(noNode);
    return members;
}

/// Collects what the clips play.
class Casting {
public:
    Casting(const Document& document, const Clip& sequence, NodeId character, const std::map<int, bool>& sources)
        : m_document(document)
        , m_sequence(sequence)
        , m_listsMembers(character != noNode)
    {
        std::vector<const Clip*> clips{&sequence};
        std::ranges::for_each(sources | std::views::keys, [&](int clip) { clips.push_back(&*document.clips[clip]); });
        std::vector<NodeId> listed;
        for (const StripTrack& track : sequence.tracks) {
            if (track.character != noNode && (character == noNode || track.character == character)) {
                listed.push_back(track.character);
            }
        }
        m_listed = membersOf(document, listed, clips);
        std::ranges::for_each(clips | std::views::drop(1), [&](const Clip* clip) { addClip(*clip); });
    }

    std::map<NodeId, unsigned> parts;
    std::set<Address> numbers;
    std::set<NodeId> keyed;

    [[nodiscard]] bool takes(int owner) const { return m_listed.contains(owner) == m_listsMembers; }

    void add(NodeId id, unsigned more)
    {
        if (id != noNode && takes(id)) {
            parts[id] |= more;
        }
    }

    void addPartners(const std::map<NodeId, NodeId>& partners)
    {
        for (const auto& [id, partner] : partners) {
            if (parts.contains(id)) {
                add(partner, parts[id]);
            }
            if (numbers.contains({id, Property::Curl})) {
                numbers.insert({partner, Property::Curl});
            }
        }
    }

private:
    void addAddress(const Address& address)
    {
        const PropertyInfo& info = infoOf(address.property);
        if (!info.keyable || info.owner == Owner::Layer || info.topic == Topic::Ik || info.type == ValueType::Node
            || address == timeWarpAddress || !takes(address.owner)
            || (info.id == Property::Progress
                && linkOf(m_document, m_sequence, address.owner, Property::RoutePath) == noNode)) {
            return;
        }
        if (!info.transform) {
            numbers.insert(address);
        } else {
            add(address.owner, info.id == Property::Position ? Moves : (info.id == Property::Scale ? Scales : Turns));
        }
    }

    /// An imported clip keys every joint, though many only repeat the rest pose to the precision of a float.
    [[nodiscard]] bool isAtRest(const Address& address, const Value& value) const
    {
        const PropertyInfo& info = infoOf(address.property);
        const Node* node = info.owner == Owner::Node ? m_document.find(address.owner) : nullptr;
        return node && (node->type == NodeType::Joint || node->type == NodeType::Empty)
            && difference(info.curveKind(), m_document.stored(address), value).norm()
            <= (info.isAngular() ? 1e-4 : 1e-6 * std::max(value.norm(), 0.1));
    }

    void addClip(const Clip& clip)
    {
        std::set<NodeId> rigged;
        for (const auto& [id, channel] : clip.channels) {
            if (!takes(id.address.owner)) {
                continue;
            }
            if (id.layer != baseLayer || channel.noise || !channel.curve.keys.isLevel()
                || !isAtRest(id.address, channel.curve.keys.value(0))) {
                addAddress(id.address);
                keyed.insert(id.address.owner);
            }
            rigged.insert(id.address.owner);
        }
        std::ranges::for_each(clip.stripAddresses(), [&](const Address& address) { addAddress(address); });
        for (const auto& [address, value] : clip.fixed) {
            if (!takes(address.owner)) {
                continue;
            }
            if (!isAtRest(address, value)) {
                addAddress(address);
            }
            rigged.insert(address.owner);
        }
        for (const NodeId id : rigged) {
            if (m_document.find(id) && isPlacedDifferently(m_document, clip, m_sequence, id)) {
                add(id, Moves | Turns);
            }
        }
        std::ranges::for_each(flownNodesOf(m_document, clip), [&](NodeId id) { add(id, Turns); });
        std::ranges::for_each(clip.flights, [&](const Flight& flight) { add(flight.node, Moves); });
        for (const Limb& limb : activeLimbs(m_document, clip)) {
            const Address stretch{limb.tip, Property::IkStretch};
            const bool stretches = clip.animates(stretch) || fixedValue(m_document, clip, stretch).x() != 0;
            add(limb.tip, stretches ? Moves | Turns : Turns);
            std::ranges::for_each(limb.joints, [&](NodeId id) { add(id, stretches ? Moves | Turns : Turns); });
        }
    }

    const Document& m_document;
    const Clip& m_sequence;
    bool m_listsMembers;
    std::set<NodeId> m_listed; ///< The character's nodes or, for the track of all else, those of the other tracks.
};

std::optional<Humanoid> movedHumanoid(const Document& document, const Casting& casting)
{
    const auto isKeyed = [&](NodeId id) { return casting.keyed.contains(id); };
    const auto isPlayed = [&](NodeId id) { return casting.parts.contains(id); };
    // A bystander's limbs are played too if they are in IK, so a character that has keys comes first.
    std::vector<Humanoid> maps = humanoidsOf(document);
    std::ranges::stable_partition(maps,
                                  [&](const Humanoid& map) { return std::ranges::any_of(map.mapped(), isKeyed); });
    for (const Humanoid& map : maps) {
        if (casting.takes(map.hips()) && std::ranges::any_of(map.mapped(), isPlayed)) {
            return map;
        }
    }
    return {};
}

NodeId likelyHub(const Document& document, const Clip& sequence, const Casting& casting)
{
    NodeId traveller = noNode;
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        const auto played = casting.parts.find(node.id);
        if (played != casting.parts.end() && node.type == NodeType::Joint) {
            const NodeId hub = hubOf(document, sequence, node.id);
            return casting.takes(hub) ? hub : node.id;
        }
        if (played != casting.parts.end() && (played->second & Moves) != 0 && traveller == noNode
            && !infoOf(node.type).equipment) {
            traveller = node.id;
        }
    }
    return traveller;
}

/// The hub, what hangs beside it from the nodes above it, and the tops of all else that is played. A node above the
/// hub that holds still stays where it is, as a game expects of a root without root motion.
std::set<NodeId> carriersOf(const Document& document, const Casting& casting, NodeId hub)
{
    const std::vector<NodeId> chain = nodesDownTo(document, noNode, hub);
    const auto isAbove = [&](NodeId id) { return id != hub && std::ranges::count(chain, id) > 0; };
    std::set<NodeId> carriers{hub};
    std::set<NodeId> carried;
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        const auto played = casting.parts.find(node.id);
        const bool moves = played != casting.parts.end() && (played->second & (Moves | Turns)) != 0;
        const bool looseJoint = node.type == NodeType::Joint && isAbove(node.parent) && !isAbove(node.id);
        if (casting.takes(node.id)
            && (looseJoint || (moves && (isAbove(node.parent) || !carried.contains(node.parent))))) {
            carriers.insert(node.id);
        }
        if (carriers.contains(node.id) || carried.contains(node.parent)) {
            carried.insert(node.id);
        }
    }
    return carriers;
}

} // namespace

bool isPlacedDifferently(const Document& document, const Clip& source, const Clip& sequence, NodeId node)
{
    const auto differs = [&](Property property) {
        return std::ranges::any_of(document.addressesOf(node, property), [&](const Address& address) {
            return source.channel({address})
                || fixedValue(document, source, address) != fixedValue(document, sequence, address);
        });
    };
    // Strips have no position keys for a route to be made from.
    const bool ridesOwnKeys = linkOf(document, source, node, Property::RoutePath) == noNode
        && (source.channel({{node, Property::Progress}})
            || fixedValue(document, source, {node, Property::Orient}).x() != 0);
    return ridesOwnKeys || differs(Property::Rest)
        || std::ranges::any_of(constraintTypes(),
                               [&](const ConstraintType& type) { return std::ranges::any_of(type.switches, differs); });
}

std::vector<Limb> activeLimbs(const Document& document, const Clip& clip)
{
    std::set<NodeId> planted;
    std::ranges::transform(clip.plants, std::inserter(planted, planted.end()), &Plant::node);
    std::vector<Limb> limbs = limbsOf(document, clip);
    std::erase_if(limbs, [&](const Limb& limb) {
        const Address blend{limb.tip, Property::IkBlend};
        return !clip.animates(blend) && fixedValue(document, clip, blend).x() == 0 && !planted.contains(limb.tip);
    });
    return limbs;
}

std::map<NodeId, NodeId> mirrorPartners(const Document& document, const Clip& sequence, NodeId hub)
{
    const Symmetry symmetry = symmetryOf(document, sequence, hub);
    const NodeId root = characterRoot(document, sequence, hub);
    std::map<NodeId, NodeId> partners;
    std::ranges::for_each(nodesDownTo(document, noNode, root), [&](NodeId id) { partners[id] = id; });
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        const NodeId partner = symmetry.partnerOf(node.id);
        const auto above = partners.find(node.parent);
        if (partner != node.id
            || (above != partners.end() && above->second == node.parent && document.isWithin(node.id, root))) {
            partners[node.id] = partner;
        }
    }
    return partners;
}

Cast::Cast(const Document& document, const Clip& sequence, NodeId character, const std::map<int, bool>& sources)
{
    Casting casting(document, sequence, character, sources);
    humanoid = movedHumanoid(document, casting);
    const NodeId hubId = humanoid ? humanoid->hips() : likelyHub(document, sequence, casting);
    if (hubId != noNode && std::ranges::any_of(sources | std::views::values, std::identity())) {
        casting.addPartners(mirrorPartners(document, sequence, hubId));
    }
    if (humanoid && humanoid->has(HumanBone::UpperLeg)) {
        for (const int side : bothSides) {
            const std::array<NodeId, 3> leg = humanoid->leg(side);
            std::ranges::for_each(leg, [&](NodeId id) { casting.add(id, Turns); });
            casting.add(leg[2], document.isWithin(leg[2], leg[1]) ? Turns : Moves);
        }
    }
    const std::set<NodeId> carrying = hubId == noNode ? std::set<NodeId>() : carriersOf(document, casting, hubId);
    std::ranges::for_each(carrying, [&](NodeId id) { casting.add(id, Moves | Turns); });
    std::vector<NodeId> wanted =
        humanoid ? document.branches(std::array{skeletonTop(document, *humanoid)}) : std::vector<NodeId>();
    for (const Limb& limb : limbsOf(document, sequence)) {
        if (casting.parts.contains(limb.joints.back()) && casting.takes(limb.target)) {
            limbs.push_back(limb);
            wanted.push_back(limb.tip);
            casting.add(limb.target, Moves | Turns);
            casting.add(limb.pole, Moves);
        }
    }
    std::ranges::copy(casting.parts | std::views::keys, std::back_inserter(wanted));
    if (humanoid) {
        std::ranges::copy(humanoid->mapped(), std::back_inserter(wanted));
    }
    std::set<NodeId> listed{noNode};
    for (NodeId id : wanted) {
        while (listed.insert(id).second) {
            id = document.node(id).parent;
        }
    }
    for (const int index : parentsFirst(document)) {
        const Node& node = *document.nodes[index];
        if (!listed.contains(node.id)) {
            continue;
        }
        const unsigned parts = casting.parts.contains(node.id) ? casting.parts[node.id] : 0;
        indices[node.id] = static_cast<int>(nodes.size());
        CastNode& cast =
            nodes.emplace_back(CastNode{node.id, node.parent == noNode ? -1 : indices[node.parent],
                                        (parts & Moves) != 0, (parts & Turns) != 0, (parts & Scales) != 0});
        PropertyValues& values = cast.values = node.values;
        for (const auto& [address, value] : std::ranges::subrange(
                 sequence.fixed.lower_bound({node.id}), sequence.fixed.lower_bound({node.id, Property::LayerWeight}))) {
            values.set(address.property, address.index, value);
        }
        cast.mode = values.choice<int>(Property::RotationMode);
        cast.rest = values.rest().matrix().isIdentity(0) ? std::nullopt : std::optional(values.rest());
        cast.orientation =
            values.isOriented() ? std::optional(std::pair(values.preRotation(), values.postRotation())) : std::nullopt;
        home.push_back({values.vector(Property::Position), values.vector(Property::Scale),
                        values.vector(Property::Rotation), values.rotation()});
        if (carrying.contains(node.id)) {
            carriers.push_back(indices[node.id]);
        }
    }
    hub = hubId == noNode ? -1 : indices[hubId];
    numbers.assign(casting.numbers.begin(), casting.numbers.end());
    std::ranges::transform(numbers, std::back_inserter(homeNumbers),
                           [&](const Address& address) { return fixedValue(document, sequence, address); });
}

std::vector<Address> Cast::addresses() const
{
    std::vector<Address> all = numbers;
    for (const CastNode& node : nodes) {
        const auto add = [&](bool played, Property property) {
            for (int index = 0; played && index < node.values.channelCount(property); ++index) {
                all.push_back({node.id, property, index});
            }
        };
        const bool axisAngle = !node.values.usesEuler() && !node.values.usesQuaternion();
        add(node.moves, Property::Position);
        add(node.turns && node.values.usesEuler(), Property::Rotation);
        add(node.turns && node.values.usesQuaternion(), Property::Orientation);
        add(node.turns && axisAngle, Property::Axis);
        add(node.turns && axisAngle, Property::Angle);
        add(node.scales, Property::Scale);
    }
    return all;
}

} // namespace keyarc
