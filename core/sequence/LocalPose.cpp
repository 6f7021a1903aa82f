#include "core/sequence/LocalPose.h"

#include "core/eval/constraints/Constraint.h"
#include "core/eval/rig/FootRoll.h"

#include <QVarLengthArray>

namespace keyarc {
namespace {

/// The shorter arc. Within a few degrees a normalised sum is as good as a slerp, and several times quicker.
Quat blendedTurn(const Quat& from, const Quat& to, double share)
{
    const double cosine = from.dot(to);
    if (std::abs(cosine) > 0.999 && std::abs(share - 0.5) <= 0.5) {
        return Quat(((1 - share) * from.coeffs() + std::copysign(share, cosine) * to.coeffs()).normalized());
    }
    return from.slerp(share, to).normalized();
}

} // namespace

Rigid blendedRigid(const Rigid& from, const Rigid& to, double share)
{
    return {blendedTurn(from.turn, to.turn, share), from.place + share * (to.place - from.place)};
}

double yawBetween(const Quat& from, const Quat& to)
{
    const Quat change = to * from.conjugate();
    return std::remainder(2 * toDegrees(std::atan2(change.y(), change.w())), 360);
}

Rigid yawAbout(const Vec3& centre, double degrees)
{
    const Quat turn = turnAbout(Vec3::UnitY(), degrees);
    return {turn, centre - turn * centre};
}

LocalPose::LocalPose(const Cast& cast)
    : m_cast(&cast)
    , m_locals(cast.home)
    , m_numbers(cast.homeNumbers)
{
}

LocalTransform& LocalPose::edit(int node)
{
    while (!m_spaces.empty() && m_spaces.back().node > node) {
        m_spaces.pop_back();
    }
    return m_locals[node];
}

Quat LocalPose::turn(int node) const
{
    const LocalTransform& own = m_locals[node];
    return own.turn ? *own.turn : fromEuler(own.angles, static_cast<EulerOrder>(m_cast->nodes[node].mode));
}

const LocalPose::Space& LocalPose::space(int node) const
{
    const auto slot = [&] { return std::ranges::lower_bound(m_spaces, node, {}, &Space::node); };
    if (const auto known = slot(); known != m_spaces.end() && known->node == node) {
        return *known;
    }
    const CastNode& own = m_cast->nodes[node];
    Space found{node, Affine::Identity(), Quat::Identity()};
    if (own.parent >= 0) {
        const Quat rotation = orientedTurn(own.parent);
        const LocalTransform& parent = m_locals[own.parent];
        found.toWorld.translation() = parent.position;
        found.toWorld.linear() = rotation.toRotationMatrix() * parent.scale.asDiagonal();
        const Space& above = space(own.parent);
        found = {node, chained(above.toWorld, found.toWorld), above.turn * rotation};
    }
    if (own.rest) {
        found.toWorld = chained(found.toWorld, *own.rest);
    }
    // Rotations compose unless a matrix or a mirroring scale lies between them.
    if ((own.rest || (own.parent >= 0 && m_locals[own.parent].scale.minCoeff() < 0))
        && isInvertible(found.toWorld.linear())) {
        found.turn = rigidOf(found.toWorld).turn;
    }
    m_spaces.reserve(24);
    return *m_spaces.insert(slot(), found);
}

Quat LocalPose::orientedTurn(int node) const
{
    const auto& orientation = m_cast->nodes[node].orientation;
    return orientation ? orientation->first * turn(node) * orientation->second : turn(node);
}

Rigid LocalPose::world(int node) const
{
    const Space& above = space(node);
    return {above.turn * orientedTurn(node), above.toWorld * m_locals[node].position};
}

void LocalPose::setWorldTurn(int node, const Quat& turn)
{
    const auto& orientation = m_cast->nodes[node].orientation;
    const Quat own = space(node).turn.conjugate() * turn;
    edit(node).turn = orientation ? orientation->first.conjugate() * own * orientation->second.conjugate() : own;
}

void LocalPose::setWorld(int node, const Rigid& world)
{
    setWorldTurn(node, world.turn);
    const Affine& above = space(node).toWorld;
    if (const Vec3 position = above.linear().inverse() * (world.place - above.translation()); position.allFinite()) {
        m_locals[node].position = position;
    }
}

void LocalPose::move(const Rigid& change)
{
    if (change.place.isZero(0) && change.turn.vec().isZero(0)) {
        return;
    }
    QVarLengthArray<Rigid, 16> moved;
    std::ranges::for_each(m_cast->carriers, [&](int node) { moved.push_back(change * world(node)); });
    for (int index = 0; const int node : m_cast->carriers) {
        setWorld(node, moved[index++]);
    }
}

void LocalPose::blend(const LocalPose& other, double share, const std::optional<BodyMask>& mask)
{
    const auto shareOf = [&](int node) { return share * maskWeight(mask, m_cast->nodes[node].id); };
    QVarLengthArray<Rigid, 16> carried;
    for (const int node : m_cast->carriers) {
        carried.push_back(blendedRigid(world(node), other.world(node), shareOf(node)));
    }
    m_spaces.clear();
    for (int node = 0; node < std::ssize(m_locals); ++node) {
        const CastNode& cast = m_cast->nodes[node];
        const double own = cast.moves || cast.turns || cast.scales ? shareOf(node) : 0;
        LocalTransform& from = m_locals[node];
        const LocalTransform& to = other.m_locals[node];
        if (own == 1) {
            from = to;
        } else if (own != 0) {
            if (cast.turns) {
                from.turn = blendedTurn(turn(node), other.turn(node), own);
            }
            from.position += own * (to.position - from.position);
            from.scale += own * (to.scale - from.scale);
            from.angles = own < 0.5 ? from.angles : to.angles;
        }
    }
    for (int index = 0; const int node : m_cast->carriers) {
        setWorld(node, carried[index++]);
    }
    for (std::size_t index = 0; index < m_numbers.size(); ++index) {
        const Address& address = m_cast->numbers[index];
        const double own = share * maskWeight(mask, address.owner);
        m_numbers[index] += (infoOf(address.property).isDiscrete() ? double(own >= 0.5) : own)
            * (other.m_numbers[index] - m_numbers[index]);
    }
}

void LocalPose::add(const LocalPose& other, double share, const std::optional<BodyMask>& mask)
{
    const LocalPose home(*m_cast);
    m_spaces.clear();
    for (int node = 0; node < std::ssize(m_locals); ++node) {
        if (const double own = share * maskWeight(mask, m_cast->nodes[node].id); own != 0) {
            LocalTransform& sum = m_locals[node];
            sum.turn = turn(node) * blendedTurn(Quat::Identity(), home.turn(node).conjugate() * other.turn(node), own);
            sum.position += own * (other.m_locals[node].position - home.m_locals[node].position);
            sum.scale += own * (other.m_locals[node].scale - home.m_locals[node].scale);
        }
    }
    for (std::size_t index = 0; index < m_numbers.size(); ++index) {
        if (const Address& address = m_cast->numbers[index]; !infoOf(address.property).isDiscrete()) {
            m_numbers[index] +=
                share * maskWeight(mask, address.owner) * (other.m_numbers[index] - home.m_numbers[index]);
        }
    }
}

void LocalPose::matchControls()
{
    QVarLengthArray<std::pair<int, Rigid>, 16> controls;
    for (const Limb& limb : m_cast->limbs) {
        const int tip = m_cast->indices.at(limb.tip);
        const PropertyValues& values = m_cast->nodes[tip].values;
        const Rigid end = world(tip);
        const Stance flat = unrolled({end.place, end.turn * offsetOf(values, Property::IkOffset).conjugate()}, values);
        controls.push_back({m_cast->indices.at(limb.target), {flat.turn, flat.place}});
        if (limb.pole != noNode) {
            const auto placeOf = [&](NodeId id) {
                const int node = m_cast->indices.at(id);
                return Vec3(space(node).toWorld * m_locals[node].position);
            };
            Rigid pole = world(m_cast->indices.at(limb.pole));
            const Vec3 top = placeOf(limb.joints.front());
            const Vec3 upper = placeOf(limb.joints[limb.joints.size() / 2]) - top;
            const Vec3 line = (end.place - top).normalized();
            const auto across = [&](const Vec3& vector) { return Vec3(vector - vector.dot(line) * line); };
            // A limb that is nearly straight leaves its pole on the side where it was.
            const Vec3 bend = across(upper.normalized());
            const Vec3 side = bend + std::max(0.03 - bend.norm(), 0.0) * across(pole.place - top).normalized();
            pole.place = top + upper + 2 * upper.norm() * side.normalized();
            controls.push_back({m_cast->indices.at(limb.pole), pole});
        }
    }
    std::ranges::sort(controls, {}, &std::pair<int, Rigid>::first);
    std::ranges::for_each(controls, [&](const auto& control) { setWorld(control.first, control.second); });
}

void LocalPose::write(std::span<const std::size_t> places, std::span<Value> values) const
{
    auto place = places.begin();
    const auto writeEach = [&](const auto& numbers) {
        std::ranges::for_each(numbers, [&](double number) { values[*place++] = scalarValue(number); });
    };
    std::ranges::for_each(m_numbers, [&](const Value& value) { values[*place++] = value; });
    for (int node = 0; node < std::ssize(m_locals); ++node) {
        const CastNode& cast = m_cast->nodes[node];
        const LocalTransform& own = m_locals[node];
        if (cast.moves) {
            writeEach(own.position);
        }
        if (cast.turns && cast.mode == quaternionMode) {
            values[*place++] = turn(node).coeffs();
        } else if (cast.turns && cast.mode < eulerOrderCount) {
            writeEach(own.turn ? toEuler(*own.turn, static_cast<EulerOrder>(cast.mode), own.angles) : own.angles);
        } else if (cast.turns) {
            writeEach(toAxisAngle(turn(node), cast.values.axisAngle()));
        }
        if (cast.scales) {
            writeEach(own.scale);
        }
    }
}

} // namespace keyarc
