#include "core/bake/Placement.h"

#include "core/eval/Links.h"
#include "core/geometry/Rotation.h"

namespace keyarc {
namespace {

constexpr double negligible = 1e-5; // Exporters' floats leave a joint's scale uneven by a few parts in a million.
constexpr std::array<std::pair<int, int>, 3> planes{{{1, 2}, {0, 2}, {0, 1}}};

/// A linear map as rotation · scale · shear. These factors vary smoothly with the map, unlike its singular vectors.
struct Triangular {
    Quat turn;
    Vec3 scale;
    Mat3 shear; ///< Upper triangular with a unit diagonal, and so the product of its three shears in their order.
};

Triangular triangularOf(const Mat3& linear)
{
    if (linear.isIdentity(0) || !isInvertible(linear)) {
        const Mat3 axes = linear.isIdentity(0) ? linear : rotationPart(linear);
        return {Quat(axes), (axes.transpose() * linear).diagonal(), Mat3::Identity()};
    }
    // A mirror reverses all three axes, which commutes with every rotation.
    const Mat3 proper = linear.determinant() < 0 ? Mat3(-linear) : linear;
    Mat3 axes;
    axes.col(0) = proper.col(0).normalized();
    axes.col(2) = proper.col(0).cross(proper.col(1)).normalized();
    axes.col(1) = axes.col(2).cross(axes.col(0));
    const Mat3 upper = axes.transpose() * linear;
    return {Quat(axes), upper.diagonal(), upper.diagonal().cwiseInverse().asDiagonal() * upper};
}

/// The scale and shear of the outer map, expressed in the axes of the node's own rotation, `turn`.
Mat3 stretchAfter(const Triangular& outer, const Value& turn)
{
    const Mat3 axes = toQuat(turn).toRotationMatrix();
    return axes.transpose() * outer.scale.asDiagonal() * outer.shear * axes;
}

Value spelled(const Stack& stack, double frame)
{
    const Track& track = stack.tracks().front();
    const KeyList& keys = track.curve.keys;
    if (const int passed = keys.countUpTo(frame); stack.tracks().size() == 1 && track.id.layer == baseLayer
        && !track.noise && !track.mutedAt && passed > 0 && passed < keys.size()
        && keys.style(passed - 1).interpolation == Interpolation::Hermite) {
        return segmentAt(track.curve, passed - 1).hermiteAt(frame);
    }
    return stack.at(frame);
}

} // namespace

Placement::Placement(const Take& take, int index, DrivenNodes* driven, int member)
    : m_take(take)
    , m_id(take.document().nodes[index]->id)
    , m_values(take.opening().nodes[index].values)
    , m_driven(driven)
    , m_member(member)
{
    const Clip& clip = take.clip();
    if (m_driven || !clip.animates(m_id)) {
        return;
    }
    for (const PropertyInfo& info : properties()) {
        for (int channel = 0; info.transform && channel < m_values.channelCount(info.id); ++channel) {
            if (const Address address{m_id, info.id, channel}; clip.animates(address)) {
                if (Stack stack(take.document(), clip, address); !stack.tracks().empty()) {
                    m_stacks.emplace_back(address, std::move(stack));
                }
            }
        }
    }
}

LocalFactors Placement::factorsAt(double frame)
{
    if (m_driven) {
        return m_driven->factorsAt(m_member, frame);
    }
    for (const auto& [address, stack] : m_stacks) {
        m_values.set(address.property, address.index,
                     address.property == Property::Orientation ? spelled(stack, frame) : stack.at(frame));
    }
    const Value keyed = m_values.get(Property::Orientation, 0);
    const bool spells = m_values.usesQuaternion() && !m_stacks.empty() && keyed.norm() > 1e-3;
    const Quat own = spells ? Quat(keyed) : m_values.rotation();
    return {m_values.rest() * Eigen::Translation3d(m_values.vector(Property::Position)),
            (m_values.isOriented() ? m_values.preRotation() * own * m_values.postRotation() : own).coeffs(),
            m_values.vector(Property::Scale)};
}

void Placement::widen(Linkage& linkage)
{
    if (!m_driven && keepsAngles(m_values.rest().linear(), negligible)) {
        return;
    }
    for (const double frame : filledIn(m_driven ? m_driven->marks() : timingOf(1).marks, 0.47)) {
        const LocalFactors factors = factorsAt(frame);
        const Triangular outer = triangularOf(factors.outer.linear());
        linkage.split = linkage.split || !stretchAfter(outer, factors.turn).isDiagonal(negligible);
        for (std::size_t plane = 0; plane < planes.size(); ++plane) {
            if (std::abs(outer.shear(planes[plane].first, planes[plane].second)) > 2 * negligible) {
                linkage.shears.set(plane);
            }
        }
    }
}

std::vector<Link> Placement::linksAt(const Linkage& linkage, double frame)
{
    const LocalFactors factors = factorsAt(frame);
    const Triangular outer = triangularOf(factors.outer.linear());
    const Value place = vectorValue(factors.outer.translation());
    if (!linkage.split) {
        return {{place, (outer.turn * Quat(factors.turn)).coeffs(),
                 vectorValue(stretchAfter(outer, factors.turn).diagonal().cwiseProduct(factors.scale))}};
    }
    std::vector<Link> links{{place, outer.turn.coeffs(), vectorValue(outer.scale)}};
    Quat carried = Quat::Identity();
    for (std::size_t plane = 0; plane < planes.size(); ++plane) {
        if (linkage.shears[plane]) {
            // A shear in one plane is a rotation, an area-preserving scale and another rotation.
            const auto [along, across] = planes[plane];
            const double half = outer.shear(along, across) / 2;
            Vec3 stretch = Vec3::Ones();
            stretch[along] = std::hypot(1.0, half) + half;
            stretch[across] = 1 / stretch[along];
            const Vec3 axis = Vec3::Unit(along).cross(Vec3::Unit(across));
            const double degrees = toDegrees(std::atan(stretch[across]));
            links.push_back({Value::Zero(), (carried * turnAbout(axis, degrees)).coeffs(), vectorValue(stretch)});
            carried = turnAbout(axis, degrees - 90);
        }
    }
    links.push_back({Value::Zero(), (carried * Quat(factors.turn)).coeffs(), vectorValue(factors.scale)});
    return links;
}

Timing Placement::timingOf(int part) const
{
    if (transformParts[part] != Property::Orientation) {
        return m_take.timingOf(m_id, {transformParts[part]});
    }
    return m_take.timingOf(m_id, {Property::Rotation, Property::Orientation, Property::Axis, Property::Angle});
}

Signal Placement::signalOf(const Linkage& linkage, int link, int part)
{
    Signal signal{.timing = timingOf(part), .rotation = transformParts[part] == Property::Orientation};
    signal.at = [this, linkage, link, part, width = signal.rotation ? 4 : 3](double frame) -> Numbers {
        return linksAt(linkage, frame)[link][part].head(width);
    };
    if (m_driven) {
        signal.timing.marks = m_driven->marks();
        signal.timing.keyed = false;
    }
    return signal;
}

int Placement::keyedParts() const
{
    std::set<Property> keyed;
    std::ranges::for_each(m_stacks, [&](const auto& entry) { keyed.insert(entry.first.property); });
    return static_cast<int>(keyed.size());
}

} // namespace keyarc
