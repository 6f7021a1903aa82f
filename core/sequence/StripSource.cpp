#include "core/sequence/StripSource.h"

#include "core/eval/Excerpt.h"
#include "core/eval/physics/Flier.h"
#include "core/eval/rig/RestView.h"
#include "core/sequence/UnmarkedLoops.h"

namespace keyarc {
namespace {

Evaluator evaluatorOfCast(const Document& document, int clip, const Cast& cast)
{
    std::vector<NodeId> nodes;
    std::ranges::transform(cast.nodes, std::back_inserter(nodes), &CastNode::id);
    for (const Address& address : cast.numbers) {
        const Owner owner = infoOf(address.property).owner;
        if (owner == Owner::Material) {
            return {document, clip, Secondary::Flights}; // An excerpt has no materials.
        }
        nodes.push_back(owner == Owner::Node ? address.owner : noNode);
    }
    return {excerpt(document, clip, std::move(nodes), Secondary::Flights), 0, Secondary::Flights};
}

} // namespace

StripSource::StripSource(const Document& document, int clip, const Clip& sequence, const Cast& cast, bool mirrored)
    : m_cast(cast)
    , m_document(document)
    , m_clip(document.clips[clip])
    , m_evaluator(evaluatorOfCast(document, clip, cast))
    , m_period(m_clip->period())
{
    std::set<NodeId> solved;
    for (const Limb& limb : activeLimbs(document, this->clip())) {
        solved.insert(limb.joints.begin(), limb.joints.end());
        solved.insert({limb.tip, limb.target});
    }
    const std::set<NodeId> flown = flownNodesOf(document, this->clip());
    for (int index = 0; index < std::ssize(cast.nodes); ++index) {
        const CastNode& node = cast.nodes[index];
        if (!node.moves && !node.turns && !node.scales) {
            continue;
        }
        // A foot that follows its ankle by a constraint must be where it is seen, for its plants to be worked out.
        const bool follows = cast.humanoid && cast.humanoid->boneOf(node.id) != HumanBone::None
            && node.values.flag(Property::PositionSource);
        Played& played = m_played.emplace_back(Played{index, m_evaluator.document().indexOf(node.id)});
        if (follows || flown.contains(node.id) || isPlacedDifferently(document, this->clip(), sequence, node.id)) {
            played.taken = Taken::FromWorld;
        } else if (solved.contains(node.id)) {
            played.taken = Taken::AsSolved;
        }
        m_places = m_places || played.taken != Taken::AsKeyed;
    }
    if (mirrored && cast.hub >= 0) {
        prepareMirror(sequence);
    }
    const auto poseAt = [this](double frame) { return readKeys(frame, frame); };
    const Clip& own = this->clip();
    const LoopSign sign = m_period > 0 ? LoopSign::None : loopSignOf(document, own, cast, poseAt);
    m_startsAnywhere = m_period > 0 || sign == LoopSign::Steps;
    if (sign != LoopSign::None) {
        m_period = own.end - own.start;
        m_travel = poseAt(own.end).world(cast.hub).place - poseAt(own.start).world(cast.hub).place;
    }
}

void StripSource::prepareMirror(const Clip& sequence)
{
    const Document& document = m_document;
    const Cast& cast = m_cast;
    const NodeId hub = cast.nodes[cast.hub].id;
    const Symmetry symmetry = symmetryOf(document, sequence, hub);
    const Pose rest = restPose(document);
    for (const auto& [from, to] : mirrorPartners(document, sequence, hub)) {
        if (cast.indices.contains(from) && cast.indices.contains(to)) {
            m_mirrors.push_back({cast.indices.at(from), cast.indices.at(to), NodeMirror(rest, symmetry, from, to)});
        }
        const auto curlOf = [&](NodeId id) {
            return std::size_t(std::ranges::find(cast.numbers, Address{id, Property::Curl}) - cast.numbers.begin());
        };
        if (from < to && std::max(curlOf(from), curlOf(to)) < cast.numbers.size()) {
            m_swappedNumbers.emplace_back(curlOf(from), curlOf(to));
        }
    }
}

void StripSource::take(const Pose& pose, const Played& played, LocalTransform& local) const
{
    const NodePose& node = pose.nodes[played.posed];
    const CastNode& cast = m_cast.nodes[played.node];
    const PropertyValues& own = cast.values;
    static const std::array offsets{
        PropertyValues::slotOf(Property::Position).offset, PropertyValues::slotOf(Property::Scale).offset,
        PropertyValues::slotOf(Property::Rotation).offset, PropertyValues::slotOf(Property::Orientation).offset,
        PropertyValues::slotOf(Property::RotationMode).offset};
    const auto [position, scale, angles, orientation, rotationMode] = offsets;
    const double* numbers = node.values.common();
    local = {Vec3(numbers + position), Vec3(numbers + scale), Vec3(numbers + angles), std::nullopt};
    if (played.taken == Taken::FromWorld) {
        if (const Affine space = pose.hierarchyWorld(node) * own.rest(); isInvertible(space.linear())) {
            local.position = space.inverse() * node.origin();
            local.turn = (properTurn(space.linear()) * own.preRotation()).conjugate() * pose.worldTurn(node)
                * own.postRotation().conjugate();
            return;
        }
    }
    if (played.taken == Taken::AsSolved && node.rigging) {
        local.position = node.rigging->position;
        local.turn = node.rigging->rotation;
    } else if (numbers[rotationMode] == quaternionMode) {
        local.turn = toQuat(Value(numbers + orientation));
    } else if (cast.mode >= eulerOrderCount || numbers[rotationMode] != cast.mode) {
        local.turn = node.values.rotation();
    }
}

void StripSource::mirror(LocalPose& pose) const
{
    const LocalPose plain = pose;
    for (const auto& [from, to, mirror] : m_mirrors) {
        const Rigging other = mirror.fromRest({plain.local(from).position, plain.turn(from)});
        pose.edit(to) = {other.position, plain.local(from).scale, m_cast.home[to].angles, other.rotation};
    }
    for (const auto& [left, right] : m_swappedNumbers) {
        std::swap(pose.numbers()[left], pose.numbers()[right]);
    }
}

LocalPose StripSource::read(double time, double frame) const
{
    if (m_period == 0 || clip().cycle || (time >= clip().start && time <= clip().end)) {
        return readKeys(time, frame);
    }
    const double rounds = std::floor((time - clip().start) / m_period);
    LocalPose pose =
        readKeys(time - rounds * m_period, std::clamp(frame - rounds * m_period, clip().start, clip().end));
    pose.move({.place = rounds * m_travel});
    return pose;
}

LocalPose StripSource::readKeys(double time, double frame) const
{
    std::unique_ptr<Pose> pose;
    if (const std::scoped_lock lock(m_mutex); !m_spare.empty()) {
        pose = std::move(m_spare.back());
        m_spare.pop_back();
    }
    pose = pose ? std::move(pose) : std::make_unique<Pose>();
    m_evaluator.sample(*pose, frame, time);
    if (m_places) {
        m_evaluator.place(*pose);
    }
    LocalPose local(m_cast);
    std::ranges::for_each(m_played, [&](const Played& played) { take(*pose, played, local.edit(played.node)); });
    std::ranges::transform(m_cast.numbers, local.numbers().begin(), [&](const Address& address) {
        return pose->valuesOf(address).get(address.property, address.index);
    });
    if (!m_mirrors.empty()) {
        mirror(local);
    }
    const std::scoped_lock lock(m_mutex);
    m_spare.push_back(std::move(pose));
    return local;
}

bool playsAsLoop(const Document& document, int clip)
{
    const Cast cast(document, Clip(), noNode, {{clip, false}});
    return StripSource(document, clip, Clip(), cast, false).period() > 0;
}

} // namespace keyarc
