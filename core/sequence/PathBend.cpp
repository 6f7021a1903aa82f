#include "core/sequence/PathBend.h"

#include "core/eval/rig/RestView.h"
#include "core/eval/routes/PathShape.h"
#include "core/humanoid/Signals.h"

namespace keyarc {

PathBend::PathBend(const Course& course, const Document& document, NodeId path)
    : m_own(signalOver(course.timing()))
    , m_laid(m_own)
{
    const int count = static_cast<int>(m_own.samples.size());
    for (int sample = 0; sample < count; ++sample) {
        m_own.samples[sample] = vectorValue(onFloor(course.footingAt(m_own.frame(sample)).hub.place));
    }
    m_own.samples = blurred(m_own.samples, 0.4 * document.fps / SampledSignal::step);
    std::vector<Vec3> moves(count, Vec3::Zero());
    for (int sample = 1; sample < count; ++sample) {
        moves[sample] = (m_own.samples[sample] - m_own.samples[sample - 1]).head<3>();
    }
    // While the character stands, it keeps the direction in which it last went, or will first go.
    const double brisk = 0.4 * std::ranges::max(moves, {}, [](const Vec3& move) { return move.norm(); }).norm();
    const auto goes = [&](const Vec3& move) { return move.norm() > brisk; };
    const auto setsOff = std::ranges::find_if(moves, goes);
    Vec3 direction = setsOff == moves.end() ? Vec3::UnitZ() : setsOff->normalized();

    const Affine world = restWorld(document, path);
    const Route route = pathRoute(document.node(path).values, world.linear());
    const auto pointAt = [&](double distance) {
        const double beyond = route.isClosed() ? 0 : distance - route.confined(distance);
        return Vec3(world.translation() + route.pointAt(distance) + beyond * route.tangentAt(distance));
    };
    const bool flat = document.scene.choice<Space>(Property::Space) == Space::TwoD;
    const double stride = course.gaitOf(0).size() / 2;
    double distance = 0;
    double degrees = 0;
    for (int sample = 0; sample < count; ++sample) {
        direction = goes(moves[sample]) ? moves[sample].normalized() : direction;
        distance += moves[sample].dot(direction);
        const double wanted = headingOf(pointAt(distance + stride) - pointAt(distance - stride)) - headingOf(direction);
        degrees += flat ? 0 : std::remainder(wanted - degrees, 360);
        m_laid.samples[sample] << pointAt(distance), degrees;
    }
    for (int sample = 0; const Vec4& smooth : blurred(m_laid.samples, 0.1 * document.fps / SampledSignal::step)) {
        m_laid.samples[sample++].w() = smooth.w();
    }
}

Rigid PathBend::at(double frame) const
{
    if (m_own.samples.empty()) {
        return {};
    }
    const Vec4 laid = m_laid.at(frame);
    const Quat turn = turnAbout(Vec3::UnitY(), laid.w());
    return {turn, laid.head<3>() - turn * Vec3(m_own.at(frame).head<3>())};
}

} // namespace keyarc
