#include "core/eval/physics/SpringSolver.h"

#include "core/eval/physics/BoneRoom.h"
#include "core/scene/Body.h"

namespace keyarc {
namespace {

/// One keyed bone, under the joints above it as those have moved.
struct Hanging {
    Hanging(const SpringSet::Drive& all, int index, const Affine* above)
        : drive(all)
        , bone(index)
        , inherited(above ? *above : Affine::Identity())
        , origin(inherited * all.bones[index].origin)
        , tip(inherited * all.bones[index].tip)
        , length((tip - origin).norm())
        , keyed((tip - origin) / length)
    {
    }

    [[nodiscard]] bool hasLength() const { return length > 1e-12 * std::max(origin.norm(), 1.0); }
    /// The allowed direction nearest this vector's.
    [[nodiscard]] Vec3 allowed(const Vec3& toward) const
    {
        return BoneRoom(drive, bone, origin, tip).nearest(toward.squaredNorm() > 1e-24 ? toward.normalized() : keyed);
    }
    [[nodiscard]] Affine moveTo(const Vec3& direction) const
    {
        const Quat swing = swingBetween(keyed, direction, drive.flat ? Vec3::UnitZ() : keyed.unitOrthogonal());
        return chained(turnedAbout(swing, origin, origin), inherited);
    }
    [[nodiscard]] Affine moveFor(const Vec3& lag) const
    {
        // Collisions fade out with the last of the amount, so that keying it to zero makes no jump.
        const double amount = drive.bones[bone].amount;
        const double share = std::min(10 * amount, 1.0);
        return amount > 0 ? moveTo((keyed + share * (allowed(keyed + amount * lag) - keyed)).normalized()) : inherited;
    }

    const SpringSet::Drive& drive;
    int bone;
    Affine inherited;
    Vec3 origin;
    Vec3 tip;
    double length;
    Vec3 keyed;
};

} // namespace

Eigen::Matrix2d freeSwing(double pulsation, double damping, double time)
{
    const double decay = damping * pulsation;
    const double ringing = pulsation * std::sqrt(std::max(1 - damping * damping, 1e-12));
    const double cosine = std::cos(ringing * time);
    const double sine = std::sin(ringing * time) / ringing;
    Eigen::Matrix2d change;
    change << cosine + decay * sine, sine, -pulsation * pulsation * sine, cosine - decay * sine;
    return std::exp(-decay * time) * change;
}

SpringSolver::SpringSolver(const SpringSet& set, const Pose& pose, double step, const SpringSet::Drive& first,
                           const SpringSet::Drive& second)
    : m_step(step)
    , m_moves(set.joints.size())
    , m_lags(Eigen::Matrix3Xd::Zero(3, std::ssize(set.joints)))
{
    for (int index = 0; index < std::ssize(set.joints); ++index) {
        const PropertyValues& values = pose.of(set.joints[index].node).values;
        const double pulsation = toRadians(360) * values.number(Property::SpringFrequency);
        Particle& particle = m_particles.emplace_back(
            Particle{set.joints[index].above, pulsation * pulsation,
                     freeSwing(pulsation, values.number(Property::SpringDamping), step),
                     -Vec3::UnitY() * gravityOf(pose.scene) * values.number(Property::SpringGravity),
                     values.number(Property::SpringDrag)});
        const Hanging bone(first, index, particle.above < 0 ? nullptr : &m_moves[particle.above]);
        particle.anchor = bone.tip;
        particle.velocity = (second.bones[index].tip - first.bones[index].tip) / step;
        m_moves[index] = bone.inherited;
        if (!bone.hasLength()) {
            continue;
        }
        // At rest the pull of the spring and the force add up along the bone. It is led there in stages, so that it
        // comes to lie on a collider and does not jump through it.
        const Vec3 force = particle.gravity + particle.drag * (first.wind - particle.velocity);
        const Vec3 rest = (bone.tip - bone.origin + force / particle.stiffness).normalized();
        Vec3 direction = bone.allowed(bone.keyed);
        for (int stage = 24; stage > 0; --stage) {
            direction = bone.allowed(direction + (rest - direction) / std::min(stage, 4));
        }
        m_lags.col(index) = direction - bone.keyed;
        particle.lag = bone.length * m_lags.col(index);
        m_moves[index] = bone.moveFor(m_lags.col(index));
    }
}

void SpringSolver::advance(const SpringSet::Drive& drive)
{
    for (int index = 0; index < std::ssize(m_particles); ++index) {
        Particle& particle = m_particles[index];
        const Hanging bone(drive, index, particle.above < 0 ? nullptr : &m_moves[particle.above]);
        const Vec3 keyedVelocity = (bone.tip - std::exchange(particle.anchor, bone.tip)) / m_step;
        if (!m_started || !bone.hasLength()) {
            particle.velocity = keyedVelocity;
        }
        if (!bone.hasLength()) {
            m_lags.col(index) = particle.lag = Vec3::Zero();
            m_moves[index] = bone.inherited;
            continue;
        }
        const Vec3 sag = (particle.gravity + particle.drag * (drive.wind - particle.velocity)) / particle.stiffness;
        const Vec3 offset = particle.lag - sag;
        const Vec3 rate = particle.velocity - keyedVelocity;
        const Vec3 free = sag + particle.swing(0, 0) * offset + particle.swing(0, 1) * rate;
        const Vec3 direction = bone.allowed(bone.tip - bone.origin + free);
        m_lags.col(index) = direction - bone.keyed;
        particle.lag = bone.length * m_lags.col(index);
        particle.velocity = keyedVelocity + particle.swing(1, 0) * offset + particle.swing(1, 1) * rate
            + (particle.lag - free) / m_step;
        m_moves[index] = drive.bones[index].amount == 1 ? bone.moveTo(direction) : bone.moveFor(m_lags.col(index));
    }
    m_started = true;
}

void SpringSolver::shift(const Vec3& offset)
{
    std::ranges::for_each(m_particles, [&](Particle& particle) { particle.anchor += offset; });
}

std::vector<Affine> movesForLags(const SpringSet& set, const SpringSet::Drive& drive, const Eigen::Matrix3Xd& lags)
{
    std::vector<Affine> moves(set.joints.size());
    for (int index = 0; index < std::ssize(moves); ++index) {
        const int above = set.joints[index].above;
        const Hanging bone(drive, index, above < 0 ? nullptr : &moves[above]);
        moves[index] = bone.hasLength() ? bone.moveFor(lags.col(index)) : bone.inherited;
    }
    return moves;
}

} // namespace keyarc
