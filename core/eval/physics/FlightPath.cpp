#include "core/eval/physics/FlightPath.h"

#include "core/eval/Evaluator.h"
#include "core/eval/physics/Solutions.h"
#include "core/geometry/EvenSamples.h"

namespace keyarc {
namespace {

using Solution = FlightPath::Solution;

Vec3 onParabola(const Flight& flight, const Solution& solution, double frame)
{
    const double rise = solution.gravity * (frame - flight.start) * (flight.end - frame) / 2;
    return solution.first + (solution.last - solution.first) * ((frame - flight.start) / flight.duration())
        + rise * Vec3::UnitY();
}

/// The turn, in world space, from the keyed body to the one that spins freely.
Quat spinCorrection(const Flight& flight, const FreeSpin& spin, const Quat& keyed, double frame)
{
    const auto last = std::ssize(spin.turns) - 1;
    const double position = std::clamp((frame - flight.start) / flight.duration(), 0.0, 1.0) * double(last);
    const auto sampleAt = [&](long long index) -> Vec4 {
        // Past either end, the samples carry on as a parabola.
        const auto end = index < 0 ? 0 : last;
        const auto inward = [&](int count) { return spin.turns[index < 0 ? count : last - count].coeffs(); };
        return index >= 0 && index <= last ? spin.turns[index].coeffs()
                                           : Vec4(3 * (spin.turns[end].coeffs() - inward(1)) + inward(2));
    };
    const Quat free(throughSamples<Vec4>(position, sampleAt).normalized());
    return free * alignedWith(keyed, spin.keyed[std::lround(position)]).conjugate();
}

Affine moveInAir(const FlightPath::Problem& problem, const Solution& solution, const Pose& keyed, double frame,
                 double rounds)
{
    const Flight& flight = problem.flight;
    const Vec3 centre = centreOfMass(keyed, *problem.flier.body);
    const Quat turn = solution.spin.turns.empty()
        ? Quat::Identity()
        : spinCorrection(flight, solution.spin, keyed.worldTurn(keyed.of(flight.node)), frame);
    const Vec3 free = onParabola(flight, solution, frame) + rounds * solution.travel;
    return turnedAbout(flight.strength < 1 ? slerp(Quat::Identity(), turn, flight.strength) : turn, centre,
                       centre + flight.strength * (free - centre));
}

/// An ease is a cubic that is zero at both of its ends, and has the edge's velocity where it meets the flight.
Affine moveInEase(const Flight& flight, const FlightPath::Edge& edge, const Vec3& centre, double frame)
{
    const bool leaving = frame < flight.start;
    const double fromEdge = frame - (leaving ? flight.start : flight.end);
    const double frames =
        edge.eased * fromEdge * std::pow(1 - std::abs(fromEdge) / (leaving ? flight.easeIn : flight.easeOut), 2);
    return turnedAbout(fromRotationVector(frames * edge.turning), centre, centre + frames * edge.velocity);
}

SpinSample spinSampleOf(const Pose& pose, const Flier& flier, bool planar)
{
    const Body& body = *flier.body;
    const Vec3 centre = centreOfMass(pose, body);
    SpinSample sample{pose.worldTurn(pose.of(flier.node)), Eigen::Matrix3Xd(3, 4 * body.masses.size())};
    const Mat3 inward = sample.turn.conjugate().toRotationMatrix() * Vec3(1, 1, planar ? 0 : 1).asDiagonal();
    for (Eigen::Index column = 0; const Mass& mass : body.masses) {
        // Three more arms, along the node's axes, have the inertia of a ball with the mass's radius of gyration.
        const Affine& world = pose.of(mass.node).world;
        const double root = std::sqrt(mass.kilograms);
        sample.arms.col(column) = root * inward * (world * mass.centre - centre);
        sample.arms.middleCols<3>(column + 1) = root * mass.radius / std::numbers::sqrt2 * inward * world.linear();
        column += 4;
    }
    return sample;
}

FreeSpin spinOf(const Evaluator& keyed, const FlightPath::Problem& problem, double size)
{
    const std::vector<double> frames = spinFramesOf(problem.flight);
    const bool planar = keyed.document().scene.choice<Space>(Property::Space) == Space::TwoD;
    std::vector<SpinSample> samples(frames.size());
    keyed.evaluateEach(frames, [&](std::size_t index, const Pose& pose) {
        samples[index] = spinSampleOf(pose, problem.flier, planar);
    });
    const double rounding = 1e-9 * size * std::sqrt(problem.flier.body->kilograms());
    const bool point = std::ranges::all_of(samples, [&](const SpinSample& one) { return one.arms.norm() <= rounding; });
    return point ? FreeSpin() : freeSpinOf(samples, planar);
}

/// `inward` is 1 at the start of the flight, and -1 at its end.
FlightPath::Edge edgeOf(const Evaluator& keyed, const FlightPath::Problem& problem, const Solution& solution,
                        int inward)
{
    const Flight& flight = problem.flight;
    const double edge = inward > 0 ? flight.start : flight.end;
    // Neither pair of samples includes the edge itself, where a stepped key may lie.
    const double step = std::min(1e-3, flight.duration() / 8);
    FlightPath::Edge jump;
    for (const int side : {1, -1}) {
        std::array<Vec3, 2> centres;
        std::array<Quat, 2> turns;
        for (const int sample : {0, 1}) {
            const double frame = edge + side * inward * step * (sample + 1);
            const Pose pose = keyed.evaluate(frame);
            const Affine move = side > 0 ? moveInAir(problem, solution, pose, frame, 0) : Affine::Identity();
            centres[sample] = move * centreOfMass(pose, *problem.flier.body);
            turns[sample] = Quat(move.linear()) * pose.worldTurn(pose.of(flight.node));
        }
        jump.velocity += (centres[1] - centres[0]) * inward / step;
        jump.turning += toRotationVector(alignedWith(turns[1], turns[0]) * turns[0].conjugate()) * inward / step;
    }
    return jump;
}

/// The greatest share of an ease that neither pulls a standing limb past its length, nor folds it flat.
double shareInReach(const Evaluator& keyed, const FlightPath::Problem& problem, FlightPath::Edge edge, int inward)
{
    const Flight& flight = problem.flight;
    const double ease = inward > 0 ? flight.easeIn : flight.easeOut;
    edge.eased = ease > 0 ? 1 : 0;
    constexpr int samples = 12;
    for (int sample = 1; sample < samples && edge.eased > 0; ++sample) {
        // They are closest near the edge, where the legs are straightest.
        const double frame =
            (inward > 0 ? flight.start : flight.end) - inward * ease * std::pow(double(sample) / samples, 1.5);
        const Pose pose = keyed.evaluate(frame);
        const Vec3 centre = centreOfMass(pose, *problem.flier.body);
        const auto reaches = [&](const Flier::Prop& prop) {
            const Vec3 top = pose.of(prop.joints[0]).origin();
            const Vec3 middle = pose.of(prop.joints[1]).origin();
            const Vec3 tip = pose.of(prop.joints[2]).origin();
            const double length = (middle - top).norm() + (tip - middle).norm();
            const double span = (moveInEase(flight, edge, centre, frame) * top - tip).norm();
            return problem.flier.footingOf(pose, prop) < 1
                || (span <= length * (1 + 1e-6) && span >= std::min(0.35 * length, 0.9 * (tip - top).norm()));
        };
        while (edge.eased > 0 && !std::ranges::all_of(problem.flier.props, reaches)) {
            edge.eased = std::max(edge.eased - 1.0 / 64, 0.0);
        }
    }
    return edge.eased;
}

Solution solve(const FlightPath::Problem& problem)
{
    const Flight& flight = problem.flight;
    const Evaluator keyed(problem.part, 0, Secondary::Flights);
    const auto centreAt = [&](double frame) { return centreOfMass(keyed.evaluate(frame), *problem.flier.body); };
    Solution solution{centreAt(flight.start), centreAt(flight.end),
                      flight.gravity * gravityOf(problem.part.scene) / (problem.part.fps * problem.part.fps)};
    if (const double period = keyed.clip().period(); period > 0) {
        solution.travel = centreAt(flight.start + period) - solution.first;
    }
    if (flight.spin) {
        solution.spin = spinOf(keyed, problem, std::max({solution.first.norm(), solution.last.norm(), 1.0}));
    }
    for (const int inward : {1, -1}) {
        FlightPath::Edge& edge = solution.edges[inward > 0 ? 0 : 1] = edgeOf(keyed, problem, solution, inward);
        edge.eased = shareInReach(keyed, problem, edge, inward);
    }
    return solution;
}

} // namespace

bool FlightPath::Problem::operator==(const Problem& other) const
{
    return flight == other.flight && *flier.body == *other.flier.body && moveAlike(part, other.part);
}

const FlightPath::Solution& FlightPath::solution() const
{
    std::call_once(m_once, [this] { m_solution = solve(m_problem); });
    return m_solution;
}

Vec3 FlightPath::centreAt(double frame) const
{
    return onParabola(flight(), solution(), frame);
}

double FlightPath::apexFrame() const
{
    const double climb = (solution().last.y() - solution().first.y()) / flight().duration();
    const double later = solution().gravity > 0 ? climb / solution().gravity : std::copysign(HUGE_VAL, climb);
    return std::clamp((flight().start + flight().end) / 2 + later, flight().start, flight().end);
}

Affine FlightPath::moveOf(const Pose& keyed, double frame, double rounds) const
{
    if (frame >= flight().start && frame <= flight().end) {
        return moveInAir(m_problem, solution(), keyed, frame, rounds);
    }
    return moveInEase(flight(), solution().edges[frame < flight().start ? 0 : 1],
                      centreOfMass(keyed, *m_problem.flier.body), frame);
}

std::vector<double> spinFramesOf(const Flight& flight)
{
    const int steps = static_cast<int>(std::clamp(8 * flight.duration(), 32.0, std::max(240.0, 2 * flight.duration())));
    std::vector<double> frames(steps + 1);
    for (int step = 0; step <= steps; ++step) {
        frames[step] = std::lerp(flight.start, flight.end, double(step) / steps);
    }
    return frames;
}

Flight withRoomForEases(const Clip& clip, Flight flight)
{
    const auto limit = [&](double& ease, double gap) {
        gap -= clip.period() > 0 ? clip.period() * std::floor(gap / clip.period() + frameTolerance) : 0;
        ease = gap > -frameTolerance ? std::clamp(gap, 0.0, ease) : ease;
    };
    for (const Flight& other : clip.flights) {
        if (other.node == flight.node && clip.plays(other)) {
            limit(flight.easeIn, flight.start - other.end);
            limit(flight.easeOut, other.start - flight.end);
        }
    }
    return flight;
}

} // namespace keyarc
