#include "core/eval/physics/Physics.h"

#include "core/base/Error.h"
#include "core/eval/Excerpt.h"
#include "core/eval/physics/Solutions.h"
#include "core/eval/physics/SpringHistory.h"

#include <numeric>
#include <set>

namespace keyarc {
namespace {

/// A drag poses nearly the same problem again and again, and the last one's evaluator is gone by then.
void resumeFromLatest(const std::shared_ptr<const SpringHistory>& history)
{
    static std::mutex mutex;
    static std::array<std::shared_ptr<const SpringHistory>, 8> latest; // By a hash of the set.
    std::shared_ptr<const SpringHistory> earlier = history;
    {
        const std::scoped_lock lock(mutex);
        earlier.swap(latest[qHash(history->problem().set.joints.front().node) % latest.size()]);
    }
    earlier ? history->resumeFrom(*earlier) : void();
}

/// The nodes that are placed before this one because it follows them, however indirectly.
std::set<NodeId> leadersOf(const Document& document, const Clip& clip, NodeId node)
{
    const Links links(document, clip);
    std::set<NodeId> leaders{noNode};
    for (std::vector pending{node}; !pending.empty();) {
        const Node& follower = document.node(pending.back());
        pending.pop_back();
        std::vector<NodeId> needs = links.needsOf(follower);
        needs.push_back(follower.parent);
        std::ranges::copy_if(needs, std::back_inserter(pending), [&](NodeId id) { return leaders.insert(id).second; });
    }
    return leaders;
}

/// The excerpt without its time warp, if that retimes the node. Physics is solved on the frames of the keys.
Document unwarped(Document part, NodeId node)
{
    if (Clip& own = part.clips.front().edit(); own.isWarped({node})) {
        own.channels.erase({timeWarpAddress});
        own.warps = {};
    }
    return part;
}

/// The body as keyed. Only the flights of what it follows are kept, as a thrown ball needs that of the thrower.
Document keyedBody(const Excerpter& parts, const Flier& flier)
{
    Document part = parts.of(flier.sources(), Secondary::Flights);
    Clip& own = part.clips.front().edit();
    const std::set<NodeId> leaders = leadersOf(part, own, flier.node);
    std::erase_if(own.flights, [&](const Flight& flight) { return !leaders.contains(flight.node); });
    return unwarped(std::move(part), flier.node);
}

} // namespace

Physics::Physics(const Document& document, int clip, const PoseLayout& layout, Secondary secondary,
                 const Physics* whole)
    : m_document(document)
    , m_clip(clip)
    , m_layout(layout)
    , m_paths(document.clips[clip]->flights.size())
    , m_histories(secondary == Secondary::On ? layout.springs.size() : 0)
{
    for (std::size_t set = 0; set < m_histories.size(); ++set) {
        const std::vector<NodeId> own = layout.springs[set].tops();
        auto& [columns, clock] = m_readings.emplace_back(Reading{std::vector<int>(own.size()), own.front()});
        std::iota(columns.begin(), columns.end(), 0);
        for (std::size_t other = 0; whole && other < whole->m_histories.size(); ++other) {
            if (const std::vector<NodeId> all = whole->m_layout.springs[other].tops();
                std::ranges::count(all, own.front()) > 0) {
                std::call_once(m_histories[set].once, [&] { m_histories[set].solution = whole->historyOf(other); });
                clock = all.front();
                std::ranges::transform(own, columns.begin(),
                                       [&](NodeId id) { return int(std::ranges::find(all, id) - all.begin()); });
            }
        }
    }
}

void Physics::inherit(const Physics& earlier)
{
    const std::scoped_lock lock(earlier.m_mutex);
    m_inherited = earlier.m_solved.empty() ? earlier.m_inherited : earlier.m_solved;
}

void Physics::keep(std::shared_ptr<const void> solution) const
{
    const std::scoped_lock lock(m_mutex);
    m_solved.push_back(std::move(solution));
}

const Excerpter& Physics::parts() const
{
    std::call_once(m_parts.once,
                   [this] { m_parts.solution = std::make_shared<Excerpter>(m_document, m_clip, Secondary::Flights); });
    return *m_parts.solution;
}

const FlightPath& Physics::pathOf(int index) const
{
    const Clip& clip = *m_document.clips[m_clip];
    const auto flier = std::ranges::find(m_layout.fliers, clip.flights.at(index).node, &Flier::node);
    if (flier == m_layout.fliers.end()) {
        throw Error("The flight has no body yet");
    }
    Lazy<FlightPath>& path = m_paths[index];
    std::call_once(path.once, [&] {
        path.solution = sharedSolution<FlightPath>(
            FlightPath::Problem{keyedBody(parts(), *flier), withRoomForEases(clip, clip.flights[index]), *flier});
        keep(path.solution);
    });
    return *path.solution;
}

const std::shared_ptr<const SpringHistory>& Physics::historyOf(std::size_t set) const
{
    Lazy<SpringHistory>& history = m_histories[set];
    std::call_once(history.once, [&] {
        const SpringSet& springs = m_layout.springs[set];
        history.solution = sharedSolution<SpringHistory>(SpringHistory::Problem{
            unwarped(parts().of(springs.sources(), Secondary::Flights), m_readings[set].clock), springs});
        resumeFromLatest(history.solution);
        keep(history.solution);
    });
    return history.solution;
}

void Physics::fly(Pose& pose, const Flier& flier, const std::function<void(int)>& placeAgain) const
{
    const Clip& clip = *m_document.clips[m_clip];
    const double time = pose.keyTime(clip, flier.node).time;
    for (int index = 0; index < std::ssize(clip.flights); ++index) {
        const Flight& flight = clip.flights[index];
        const int others = clip.period() > 0 ? 1 : 0;
        for (int step = -others;
             step <= others && flight.node == flier.node && flight.strength > 0 && clip.plays(flight); ++step) {
            const double rounds = clip.roundsTo({flight.start, flight.end}, time) + step;
            const double frame = time - rounds * clip.period();
            const auto isWithin = [&](const Flight& range) {
                return frame > range.start - range.easeIn && frame < range.end + range.easeOut && frame != range.start
                    && frame != range.end;
            };
            if (isWithin(flight) && isWithin(pathOf(index).flight())) {
                const Affine move = pathOf(index).moveOf(pose, frame, rounds);
                flier.carriage.apply(pose, flier.movesFor(pose, move, frame < flight.start || frame > flight.end),
                                     placeAgain);
            }
        }
    }
}

void Physics::apply(Pose& pose, const std::function<void(int)>& placeAgain) const
{
    std::ranges::for_each(m_layout.fliers, [&](const Flier& flier) { fly(pose, flier, placeAgain); });
    const Clip& clip = *m_document.clips[m_clip];
    const auto timeOf = [&](std::size_t set) { return pose.keyTime(clip, m_readings[set].clock).time; };
    // A track of strips poses all its characters at once. Their springs take turns, so that each step is posed once.
    // A thread that asks for a distant frame undoes the turns, so they are limited to what the longest runs need.
    constexpr int mostTurns = 1400;
    bool behind = m_histories.size() > 1 && clip.strips.motion;
    for (int turn = 0; turn < mostTurns && std::exchange(behind, false); ++turn) {
        for (std::size_t index = 0; index < m_histories.size(); ++index) {
            behind = historyOf(index)->advanceToward(timeOf(index)) || behind;
        }
    }
    for (std::size_t index = 0; index < m_histories.size(); ++index) {
        const SpringSet& set = m_layout.springs[index];
        const Eigen::Matrix3Xd lags = historyOf(index)->lagsAt(timeOf(index))(Eigen::all, m_readings[index].columns);
        set.carriage.apply(pose, movesForLags(set, set.driveOf(pose), lags), placeAgain);
    }
}

} // namespace keyarc
