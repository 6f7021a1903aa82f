#include "core/eval/physics/SpringHistory.h"

#include "core/eval/ChangedFrames.h"
#include "core/eval/physics/Solutions.h"
#include "core/geometry/EvenSamples.h"

namespace keyarc {
namespace {

constexpr double stepsASecond = 120;
constexpr long long checkpointSteps = 32;
constexpr double longestLap = 120; // Seconds. A longer cycle is simulated as a plain clip is.

/// The seconds that the slowest swing takes to die away. Each joint of a chain passes it on, which takes longer.
double settlingTimeOf(const SpringHistory::Problem& problem)
{
    double longest = 0;
    std::vector<int> depths;
    for (const SpringSet::Joint& joint : problem.set.joints) {
        const auto setting = [&](Property property) {
            return fixedValue(problem.part, *problem.part.clips.front(), {joint.node, property}).x();
        };
        const int depth = depths.emplace_back(joint.above < 0 ? 0 : depths[joint.above] + 1);
        const double decay = toRadians(360) * setting(Property::SpringFrequency) * setting(Property::SpringDamping);
        longest = std::max(longest, (14 + 3 * depth) / decay);
    }
    return std::clamp(longest, 4.0, 60.0);
}

} // namespace

bool SpringHistory::Problem::operator==(const Problem& other) const
{
    return set.sources() == other.set.sources() && moveAlike(part, other.part);
}

SpringHistory::SpringHistory(Problem problem)
    : m_problem(std::move(problem))
    , m_stepFrames(m_problem.part.fps / stepsASecond)
    , m_blockSteps(std::llround(settlingTimeOf(m_problem) * stepsASecond))
{
    if (const double period = m_problem.part.clips.front()->period();
        period > 0 && period <= longestLap * m_problem.part.fps) {
        m_lapSteps = std::max(std::llround(std::ceil(period / m_stepFrames - 1e-9)), 4LL);
        m_stepFrames = period / double(m_lapSteps);
    }
}

std::vector<SpringSet::Drive> SpringHistory::drivesFrom(long long first, long long count) const
{
    if (!m_keyed) {
        m_keyed = std::make_unique<Evaluator>(m_problem.part, 0, Secondary::Flights);
    }
    std::vector<double> frames(count);
    for (long long index = 0; index < count; ++index) {
        frames[index] = m_keyed->clip().start + double(first + index) * m_stepFrames;
    }
    std::vector<SpringSet::Drive> drives(count);
    m_keyed->evaluateEach(frames,
                          [&](std::size_t index, const Pose& pose) { drives[index] = m_problem.set.driveOf(pose); });
    return drives;
}

SpringSolver SpringHistory::solverFor(std::span<const SpringSet::Drive> drives) const
{
    const Evaluator& keyed = *m_keyed;
    return {m_problem.set, keyed.evaluate(keyed.clip().start), m_stepFrames / m_problem.part.fps, drives[0], drives[1]};
}

Eigen::Matrix3Xd SpringHistory::lagsInRun(long long block, double position) const
{
    const long long first = block * m_blockSteps;
    std::erase_if(m_runs, [&](const auto& run) { return std::abs(run.first - block) > 4; });
    if (!m_runs.contains(block)) {
        const SpringSolver solver = solverFor(drivesFrom(first, 2));
        m_runs.emplace(block, Run{solver, {solver.lags()}, {solver}});
    }
    Run& run = m_runs.at(block);
    position -= double(first);
    for (const auto wanted = static_cast<long long>(position) + 3; std::ssize(run.lags) < wanted;) {
        const long long count = std::clamp(wanted - std::ssize(run.lags), fewestSteps, 1024LL);
        for (const SpringSet::Drive& drive : drivesFrom(first + std::ssize(run.lags), count)) {
            run.solver.advance(drive);
            std::ssize(run.lags) % checkpointSteps == 0 ? run.checkpoints.push_back(run.solver) : void();
            run.lags.push_back(run.solver.lags());
        }
    }
    // Mirroring the first step gives the start no slope.
    return throughSamples<Eigen::Matrix3Xd>(position, [&](long long step) { return run.lags[std::abs(step)]; });
}

void SpringHistory::resumeFrom(const SpringHistory& earlier) const
{
    const Clip& clip = *m_problem.part.clips.front();
    if (&earlier == this || m_problem.set.sources() != earlier.m_problem.set.sources() || !clip.flights.empty()
        || clip.strips.motion != earlier.m_problem.part.clips.front()->strips.motion) {
        return;
    }
    const auto keyed = [](Document part) {
        part.clips.front().edit().sprung = false;
        return part;
    };
    const double changed = changedFrames(keyed(earlier.m_problem.part), keyed(m_problem.part)).start;
    const std::scoped_lock lock(m_mutex, earlier.m_mutex);
    for (const auto& [block, run] : earlier.m_runs) {
        const double steps = (changed - clip.start) / m_stepFrames - double(block * m_blockSteps);
        if (steps > checkpointSteps) {
            const auto last =
                static_cast<long long>(std::min((steps - 1) / checkpointSteps, double(run.checkpoints.size()) - 1));
            m_runs.try_emplace(block,
                               Run{run.checkpoints[last],
                                   {run.lags.begin(), run.lags.begin() + last * checkpointSteps + 1},
                                   {run.checkpoints.begin(), run.checkpoints.begin() + last + 1}});
        }
    }
}

std::vector<Eigen::Matrix3Xd> SpringHistory::lap() const
{
    const std::vector<SpringSet::Drive> drives = drivesFrom(0, m_lapSteps + 1);
    const Vec3 travel = drives.back().bones.front().origin - drives.front().bones.front().origin;
    SpringSolver solver = solverFor(drives);
    std::vector<Eigen::Matrix3Xd> earlier(m_lapSteps);
    std::vector<Eigen::Matrix3Xd> later(m_lapSteps);
    constexpr long long mostLaps = 2000;
    for (long long round = 0; round < std::min(m_blockSteps / m_lapSteps + 3, mostLaps); ++round) {
        std::swap(earlier, later);
        double change = round < 2 ? HUGE_VAL : 0;
        for (long long step = 0; step < m_lapSteps; ++step) {
            later[step] = solver.lags();
            change = round < 2 ? change : std::max(change, (later[step] - earlier[step]).cwiseAbs().maxCoeff());
            solver.advance(drives[step + 1]);
        }
        solver.shift(-travel);
        if (change < 1e-7) {
            break;
        }
    }
    // The later lap starts where the earlier ends, so fading from the one to the other closes the loop.
    for (long long step = 0; step < m_lapSteps; ++step) {
        later[step] += smoothStep(double(step) / double(m_lapSteps)) * (earlier[step] - later[step]);
    }
    return later;
}

std::pair<long long, double> SpringHistory::runAt(double position) const
{
    const double blocks = std::max(position, 0.0) / double(m_blockSteps);
    const auto block = static_cast<long long>(blocks);
    // Collisions can keep two runs apart for ever, so the last of a block fades into the next run.
    return {std::max(block - 1, 0LL), block > 0 ? smoothStep(8 * (blocks - double(block)) - 7) : 0};
}

bool SpringHistory::advanceToward(double frame) const
{
    const double position = std::max(frame - m_problem.part.clips.front()->start, 0.0) / m_stepFrames;
    const auto [first, share] = runAt(position);
    const std::scoped_lock lock(m_mutex);
    for (long long block = first; m_lapSteps == 0 && block <= first + (share > 0 ? 1 : 0); ++block) {
        const long long done = m_runs.contains(block) ? std::ssize(m_runs.at(block).lags) : 0;
        // Lags are read through the two steps after them.
        if (const auto next = double(block * m_blockSteps + std::max(done - 2, 0LL)); position >= next) {
            (void)lagsInRun(block, next);
            return true;
        }
    }
    return false;
}

Eigen::Matrix3Xd SpringHistory::lagsAt(double frame) const
{
    const double position = (frame - m_problem.part.clips.front()->start) / m_stepFrames;
    const std::scoped_lock lock(m_mutex);
    if (m_lapSteps > 0) {
        if (m_lap.empty()) {
            m_lap = lap();
        }
        return throughSamples<Eigen::Matrix3Xd>(
            position, [&](long long step) { return m_lap[(step % m_lapSteps + m_lapSteps) % m_lapSteps]; });
    }
    const auto [block, share] = runAt(position);
    Eigen::Matrix3Xd lags = lagsInRun(block, std::max(position, 0.0));
    if (share > 0) {
        lags += share * (lagsInRun(block + 1, position) - lags);
    }
    return lags;
}

} // namespace keyarc
