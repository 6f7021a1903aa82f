#include "core/edit/clips/MirroredClip.h"

#include "core/base/Error.h"
#include "core/edit/Invariants.h"
#include "core/edit/clips/PlainClips.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/KeySelection.h"
#include "core/edit/rig/Baking.h"
#include "core/edit/rig/PairChecks.h"
#include "core/eval/Looping.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/RestView.h"
#include "core/sequence/Flattening.h"
#include "core/sequence/StripSource.h"

namespace keyarc {
namespace {

Cast castOf(const Document& document, int clip)
{
    Cast cast(document, Clip(), noNode, {{clip, true}});
    if (cast.hub < 0) {
        throw Error(QString("“%1” moves nothing that has a left and a right. Name its joints with L and R, or pair "
                            "them from the Rig menu")
                        .arg(document.clips[clip]->name));
    }
    return cast;
}

bool isPosing(Property property)
{
    return property == Property::IkBlend || property == Property::IkRoll || property == Property::IkPivot
        || property == Property::Curl || property == Property::Scale;
}

/// Makes the clip a cycle if the original was one. Its transforms have been keyed afresh over one period.
void restoreCycle(Document& document, int clip, const Clip& original)
{
    if (!original.cycle) {
        return;
    }
    document.clips[clip].edit().channels.editEach([&](const ChannelId& id, Channel& channel) {
        const Channel* old = original.channel(id);
        if (id.layer == baseLayer && infoOf(id.address.property).transform && id.address.property != Property::Scale
            && !(old && *old == channel)) {
            channel.curve.keys = withSeamHandle(channel.curve.keys);
        }
    });
    const NodeId root = original.cycle->root;
    const Vec3 motion = root == noNode ? Vec3::Zero() : measuredRootMotion(*document.clips[clip], root);
    const Vec3 gained = (motion.array().abs() < 1e-6 * motion.norm()).select(0.0, motion);
    setCycle(document, clip, Cycle{root, gained});
}

/// Mirrors a clip's own keys, node by node.
class KeyMirror {
public:
    KeyMirror(Document& document, int clip, NodeId hub, Progress& progress)
        : m_document(document)
        , m_clip(clip)
        , m_old(document, clip, Secondary::Off)
        , m_rest(restPose(document))
        , m_symmetry(symmetryOf(document, m_old.clip(), hub))
        , m_partners(mirrorPartners(document, m_old.clip(), hub))
        , m_progress(progress)
    {
        std::ranges::for_each(limbsOf(document, m_old.clip()),
                              [&](const Limb& limb) { m_controls.insert({limb.target, limb.pole}); });
    }

    void run()
    {
        const Clip& old = m_old.clip();
        const auto goes = [&](const Address& address) {
            const PropertyInfo& info = infoOf(address.property);
            return m_partners.contains(address.owner) && (info.transform || isPosing(info.id));
        };
        Clip& edited = m_document.clips[m_clip].edit();
        edited.cycle.reset();
        edited.unkeyed.clear();
        edited.channels.eraseIf([&](const ChannelId& id) { return goes(id.address); });
        std::erase_if(edited.fixed, [&](const auto& entry) { return goes(entry.first); });
        for (Plant& plant : edited.plants) {
            const Mat3 across = m_symmetry.reflection().linear();
            plant.node = m_symmetry.partnerOf(plant.node);
            plant.position = m_symmetry.reflection() * plant.position;
            plant.rotation = Quat(across * toQuat(plant.rotation).toRotationMatrix() * across).coeffs();
        }
        std::ranges::for_each(edited.flights, [&](Flight& flight) {
            flight.node = m_symmetry.partnerOf(flight.node);
            flight.linked = {};
        });
        for (const auto& [from, to] : m_partners) {
            copySettings(from, to);
            mirrorTransform(from, to);
        }
        restoreCycle(m_document, m_clip, old);
    }

private:
    void copySettings(NodeId from, NodeId to)
    {
        Clip& edited = m_document.clips[m_clip].edit();
        for (const auto& [id, channel] : m_old.clip().channels.ofNode(from)) {
            if (isPosing(id.address.property)) {
                Channel& own = edited.channels[{{to, id.address.property, id.address.index}, id.layer}] = channel;
                scaleValues(own, id.address.property == Property::IkPivot ? -1 : 1);
            }
        }
        for (const auto& [address, value] : m_old.clip().fixed) {
            if (address.owner == from && isPosing(address.property)) {
                edited.fixed[{to, address.property, address.index}] =
                    address.property == Property::IkPivot ? Value(-value) : value;
            }
        }
    }

    void mirrorTransform(NodeId from, NodeId to)
    {
        const Clip& old = m_old.clip();
        const NodeMirror mirror(m_rest, m_symmetry, from, to);
        const bool control = m_controls.contains(from);
        for (const bool turns : {false, true}) {
            std::vector<std::pair<Address, Stack>> stacks;
            std::vector<ChannelId> channels;
            for (const PropertyInfo& info : properties()) {
                const bool wanted =
                    turns ? info.isAngular() || info.id == Property::Axis : info.id == Property::Position;
                for (const Address& address : wanted ? m_document.addressesOf(from, info.id) : std::vector<Address>()) {
                    if (old.animates(address) || old.fixed.contains(address)) {
                        stacks.emplace_back(address, Stack(m_old.document(), old, address));
                        std::ranges::copy(old.channels.of(address) | std::views::keys, std::back_inserter(channels));
                    }
                }
            }
            const auto mirrored = [&, values = m_document.node(from).values](double frame) mutable {
                std::ranges::for_each(stacks, [&](const auto& entry) {
                    values.set(entry.first.property, entry.first.index, entry.second.at(frame));
                });
                const Rigging own{values.vector(Property::Position), values.rotation()};
                return control ? mirror.directly(own) : mirror.fromRest(own);
            };
            if (control || !stacks.empty()) {
                key(to, turns, keyFrames(old, channels), mirrored);
            }
        }
    }

    void key(NodeId node, bool turns, std::vector<double> breaks, const std::function<Rigging(double)>& mirrored)
    {
        const Clip& old = m_old.clip();
        if (breaks.empty() || old.cycle) {
            std::erase_if(breaks, [&](double frame) { return frame < old.start || frame > old.end; });
            breaks.insert(breaks.end(), {old.start, breaks.empty() ? old.start : old.end});
        }
        breaks = settledFrames(breaks);
        if (turns) {
            bakeRotation(m_document, m_clip, node, [&](double frame) { return mirrored(frame).rotation; },
                         {breaks, bakedDegrees, false, m_progress});
        } else {
            const double size = std::max(mirrored(old.start).position.norm(), 1e-3);
            bakePosition(m_document, m_clip, node, [&](double frame) { return mirrored(frame).position; },
                         {breaks, 2e-4 * size, false, m_progress});
        }
    }

    Document& m_document;
    int m_clip;
    Evaluator m_old;
    Pose m_rest;
    Symmetry m_symmetry;
    std::map<NodeId, NodeId> m_partners;
    std::set<NodeId> m_controls;
    Progress& m_progress;
};

/// Whether the joints of `keyed` are where a mirrored strip of the original has them, to a hundredth of their reach.
bool playsMirrored(const Document& keyed, const Document& original, int clip, const Cast& cast)
{
    const Clip plain;
    const StripSource exact(original, clip, plain, cast, true);
    const Evaluator evaluator(keyed, clip, Secondary::Flights);
    constexpr int samples = 24;
    double reach = 0;
    double worst = 0;
    for (int sample = 0; sample <= samples; ++sample) {
        const double frame = std::lerp(exact.clip().start, exact.clip().end, double(sample) / samples);
        const LocalPose wanted = exact.read(frame, frame);
        const Pose pose = evaluator.evaluate(frame);
        for (int node = 0; node < std::ssize(cast.nodes); ++node) {
            if (const NodePose& own = pose.of(cast.nodes[node].id);
                own.node->type == NodeType::Joint && own.values.number(Property::CurlShare) == 0) {
                reach = std::max(reach, (wanted.world(node).place - wanted.world(cast.hub).place).norm());
                worst = std::max(worst, (wanted.world(node).place - own.origin()).norm());
            }
        }
    }
    return worst <= 0.01 * reach;
}

} // namespace

void requireMirrorable(const Document& document, int clip)
{
    const Cast cast = castOf(document, clip);
    const Clip& own = *document.clips[clip];
    if (const NodeId hub = cast.nodes[cast.hub].id; document.node(hub).type == NodeType::Joint) {
        requireSymmetry(restPose(document), own, symmetryOf(document, own, hub), characterRoot(document, own, hub));
    }
}

bool mirrorClip(Document& document, int clip, Progress& progress)
{
    requireMirrorable(document, clip);
    const Cast cast = castOf(document, clip);
    const Shared<Clip> old = document.clips[clip];
    if (!needsFlattening(*old)) {
        Document keyed = document;
        KeyMirror(keyed, clip, cast.nodes[cast.hub].id, progress).run();
        restoreInvariants(keyed, document);
        if (playsMirrored(keyed, document, clip, cast)) {
            document = std::move(keyed);
            return true;
        }
    }
    document.clips[clip] = Shared(solvedClip(document, clip, true, progress));
    restoreCycle(document, clip, *old);
    return false;
}

} // namespace keyarc
