#include "core/eval/physics/BoneRoom.h"

namespace keyarc {
namespace {

// A bone is turned this many radians further than it must be, so that a few pushes get it quite clear of a capsule.
constexpr double skin = 2e-4;

} // namespace

BoneRoom::BoneRoom(const SpringSet::Drive& drive, int bone, const Vec3& origin, const Vec3& tip)
    : m_bone(drive.bones[bone])
    , m_flat(drive.flat)
    , m_origin(origin)
    , m_length((tip - origin).norm())
    , m_keyed((tip - origin) / m_length)
{
    if (!m_bone.collides) {
        return;
    }
    m_steepest = std::max(origin.y() - drive.floor - m_bone.radius, 0.0) / m_length;
    for (const Capsule& capsule : drive.capsules) {
        const double radius = capsule.radius + m_bone.radius;
        const double reach = m_length + radius;
        // Most are out of reach along one of the axes alone.
        if ((capsule.start.cwiseMin(capsule.end) - origin)
                .cwiseMax(origin - capsule.start.cwiseMax(capsule.end))
                .maxCoeff()
            >= reach) {
            continue;
        }
        if (const double distance = (capsule.nearestTo(origin) - origin).norm(); distance > 0 && distance < reach) {
            m_capsules.push_back({capsule.start, capsule.end, std::min(radius, distance * (1 - 1e-9))});
        }
    }
}

Vec3 BoneRoom::acrossOf(const Vec3& direction) const
{
    return m_flat ? Vec3(Vec3::UnitZ().cross(direction)) : direction.unitOrthogonal();
}

bool BoneRoom::leave(Vec3& direction, const Cone& cone, Cone& last) const
{
    if (!cone.holds(direction)) {
        return false;
    }
    const Vec3 aside = direction - direction.dot(cone.axis) * cone.axis;
    direction = cone.cosine * cone.axis
        + std::sqrt(1 - cone.cosine * cone.cosine) * (aside.norm() > 1e-9 ? aside.normalized() : acrossOf(cone.axis));
    // In the crease between two cones it would only creep from one to the other, so it goes to where their rims cross.
    if (const Vec3 normal = cone.axis.cross(last.axis);
        !m_flat && last.holds(direction) && normal.squaredNorm() > 1e-6) {
        const double between = cone.axis.dot(last.axis);
        const Vec3 middle =
            ((cone.cosine - between * last.cosine) * cone.axis + (last.cosine - between * cone.cosine) * last.axis)
            / normal.squaredNorm();
        if (middle.squaredNorm() < 1) {
            direction = middle
                + std::copysign(std::sqrt(1 - middle.squaredNorm()), direction.dot(normal)) * normal.normalized();
        }
    }
    last = cone;
    return true;
}

bool BoneRoom::pushOut(Vec3& direction, Cone& last) const
{
    bool pushed = false;
    for (const Capsule& capsule : m_capsules) {
        const Capsule bone{m_origin, m_origin + m_length * direction};
        const Vec3 centre = capsule.nearestTo(bone);
        if ((bone.nearestTo(centre) - centre).squaredNorm() >= capsule.radius * capsule.radius) {
            continue;
        }
        // The bone leaves the ball about that point: along a tangent, or with its tip on the ball if it is too short.
        const double distance = (centre - m_origin).norm();
        const double tangent = std::max(distance * distance - capsule.radius * capsule.radius, 0.0);
        const double touching =
            std::min(tangent <= m_length * m_length ? std::sqrt(tangent) / distance
                                                    : (tangent + m_length * m_length) / (2 * distance * m_length),
                     1.0);
        const double cosine = touching - skin * std::sqrt(1 - touching * touching);
        pushed = leave(direction, {(centre - m_origin) / distance, cosine}, last) || pushed;
    }
    return leave(direction, {-Vec3::UnitY(), m_steepest}, last) || pushed;
}

Vec3 BoneRoom::searchRound(const Vec3& direction) const
{
    constexpr int rings = 60;
    const int spokes = m_flat ? 2 : 24;
    const Vec3 first = acrossOf(direction);
    for (int ring = 1; ring <= rings; ++ring) {
        const double angle = toRadians(180.0 * ring / rings);
        for (int spoke = 0; spoke < spokes; ++spoke) {
            Vec3 tried =
                std::cos(angle) * direction + std::sin(angle) * (turnAbout(direction, 360.0 * spoke / spokes) * first);
            if (Cone last; !pushOut(tried, last) || !pushOut(tried, last)) {
                return tried;
            }
        }
    }
    return direction;
}

Vec3 BoneRoom::nearest(Vec3 direction) const
{
    Cone last;
    leave(direction, {-m_keyed, -m_bone.leastCosine}, last);
    last = {};
    constexpr int mostPushes = 24;
    for (int push = 0; m_bone.collides && pushOut(direction, last); ++push) {
        if (push == mostPushes) {
            return searchRound(direction);
        }
    }
    return direction;
}

} // namespace keyarc
