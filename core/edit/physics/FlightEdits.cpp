#include "core/edit/physics/FlightEdits.h"

#include "core/base/Error.h"
#include "core/base/Numbers.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/Setting.h"
#include "core/eval/Excerpt.h"
#include "core/eval/rig/Character.h"

#include <ranges>

namespace keyarc {
namespace {

/// The time to rise this far above the higher end and fall to the lower, in frames, where gravity is 1.
double unitDurationOf(const FlightPath& path, double height)
{
    const double drop = std::abs(path.solution().last.y() - path.solution().first.y());
    return std::sqrt(2 * height) + std::sqrt(2 * (height + drop));
}

} // namespace

Flight withinCycle(const Clip& clip, Flight flight)
{
    const double shift =
        clip.plays(flight) ? 0 : clip.period() * clip.roundsTo({flight.start, flight.end}, (clip.start + clip.end) / 2);
    flight.start += shift;
    flight.end += shift;
    return flight;
}

int addFlight(Document& document, int clip, const Flight& flight)
{
    requireEditable(document, clip, flight.node);
    Clip& edited = document.clips[clip].edit();
    std::erase_if(edited.flights, [&](const Flight& old) {
        const double shift = edited.roundsTo({old.start, old.end}, (flight.start + flight.end) / 2) * edited.period();
        return old.node == flight.node && edited.plays(old) && old.start + shift < flight.end
            && old.end + shift > flight.start;
    });
    const auto later =
        std::ranges::find_if(edited.flights, [&](const Flight& old) { return old.start > flight.start; });
    const auto added = edited.flights.insert(later, flight);
    return static_cast<int>(added - edited.flights.begin());
}

void retimeFlight(Document& document, int clip, int index, double duration)
{
    const Shared<Clip> old = document.clips[clip];
    const Flight& flight = old->flights.at(index);
    if (std::abs(duration - flight.duration()) < frameTolerance) {
        return;
    }
    requireEditable(document, clip, flight.node);
    if (old->hasStrips() || old->channel({timeWarpAddress})) {
        throw Error("The keys under this flight are played by strips or a time warp, so they cannot be retimed. Change "
                    "its gravity in Physics ▸ Edit Flight, or choose Time ▸ Clip ▸ Bake to a Plain Clip");
    }
    if (old->cycle && (flight.start < old->start || flight.end > old->end)) {
        throw Error("A flight that crosses the seam of a cycle cannot be retimed. Change its gravity, or start the "
                    "cycle elsewhere");
    }
    const Document body = excerpt(document, clip, document.branches({&flight.node, 1}), Secondary::Flights);
    std::vector<NodeId> nodes = characterOf(document, *old, {&flight.node, 1});
    std::erase_if(nodes,
                  [&](NodeId id) { return document.node(flight.node).type != NodeType::Joint && !body.find(id); });
    for (const Shared<Node>& node : document.nodes) {
        const bool skinned = node->skin && body.find(node->skin->joints.back());
        skinned || body.find(node->id) ? nodes.push_back(node->id) : void();
    }
    // A camera and a light are filming the jump, so they keep in step with it.
    const bool alone =
        old->cycle || std::ranges::all_of(document.nodes, [&](const Shared<Node>& node) {
            return infoOf(node->type).equipment || !old->animates(node->id) || std::ranges::count(nodes, node->id) > 0;
        });
    std::ranges::sort(nodes);
    nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
    stretchRange(document, clip, {flight.start, flight.end}, duration, alone ? std::span<const NodeId>() : nodes);
    if (!alone && duration > flight.duration()) {
        document.clips[clip].edit().end += duration - flight.duration();
    }
}

double heightOf(const FlightPath& path)
{
    return path.centreAt(path.apexFrame()).y() - std::max(path.solution().first.y(), path.solution().last.y());
}

double riseOf(const FlightPath& path)
{
    return path.centreAt(path.apexFrame()).y() - path.solution().first.y();
}

double durationForHeight(const FlightPath& path, double height)
{
    if (path.solution().gravity <= 0) {
        throw Error("Without gravity, a flight has no apex. Raise the flight’s gravity, or the scene’s");
    }
    return unitDurationOf(path, height) / std::sqrt(path.solution().gravity);
}

double gravityForHeight(const FlightPath& path, double height)
{
    const Document& scene = path.problem().part;
    const double usual = gravityOf(scene.scene) / (scene.fps * scene.fps);
    return usual > 0
        ? std::min(std::pow(unitDurationOf(path, height) / path.flight().duration(), 2) / usual, mostFlightGravity)
        : 1;
}

bool isFlownBy(const Document& document, const Clip& clip, const Flight& flight, std::span<const NodeId> nodes)
{
    const auto isPart = [&](NodeId id) { return document.isWithin(id, flight.node); };
    return std::ranges::any_of(nodes,
                               [&](NodeId id) {
                                   const Node& node = document.node(id);
                                   return isPart(id) || (node.skin && std::ranges::any_of(node.skin->joints, isPart))
                                       || (node.type == NodeType::Joint && document.isWithin(flight.node, id));
                               })
        || std::ranges::any_of(limbsAt(document, clip, nodes), isPart, &Limb::tip);
}

int flightAt(const Document& document, const Clip& clip, std::span<const NodeId> nodes, double frame)
{
    int found = -1;
    for (int index = 0; index < std::ssize(clip.flights); ++index) {
        const Flight& flight = clip.flights[index];
        const double time = clip.isWarped({flight.node}) && clip.warps.ofClip ? clip.warps.ofClip->ownAt(frame) : frame;
        const double own = time - clip.roundsTo({flight.start, flight.end}, time) * clip.period();
        const bool holds = own >= flight.start && own <= flight.end;
        // Of a body and a prop that it has thrown, the one that is selected itself wins.
        const bool better = found < 0
            || (holds && (std::ranges::count(nodes, flight.node) > 0 || clip.flights[found].node == flight.node));
        if (better && clip.plays(flight) && own >= flight.start - flight.easeIn && own <= flight.end + flight.easeOut
            && isFlownBy(document, clip, flight, nodes)) {
            found = index;
        }
    }
    return found;
}

bool isPlacedByFlight(const Document& document, const Clip& clip, NodeId node, double frame)
{
    const int index = flightAt(document, clip, {&node, 1}, frame);
    const Flight* flight = index < 0 ? nullptr : &clip.flights[index];
    const double own = flight ? frame - clip.roundsTo({flight->start, flight->end}, frame) * clip.period() : 0;
    return flight && flight->node == node && flight->strength >= 1 && own > flight->start && own < flight->end;
}

FlightReport reportOn(const FlightPath& path)
{
    const Flight& flight = path.flight();
    const Document& scene = path.problem().part;
    FlightReport report{QString("In the air from frame %1 to %2, rising %3 m")
                            .arg(formatNumber(flight.start, 2), formatNumber(flight.end, 2),
                                 formatNumber(riseOf(path) * scene.unit(), 2))};
    for (int index = 0; const FlightPath::Edge& edge : path.solution().edges) {
        const double speed = (1 - edge.eased) * edge.velocity.norm() * scene.fps * scene.unit();
        const double turning = (1 - edge.eased) * edge.turning.norm() * scene.fps;
        const QString where = index++ == 0 ? "take-off" : "landing";
        if (speed >= 0.05 || turning >= 10) {
            report.faults << QString("At %1 its velocity jumps by %2 m/s and %3°/s")
                                 .arg(where, formatNumber(speed, 2), formatNumber(turning, 0));
        }
    }
    // An ease is deepest a third of the way from the flight, where it has gone 4/27 of its length at full speed.
    const auto& [leaving, landing] = path.solution().edges;
    if (const double dip = 4.0 / 27 * scene.unit()
            * std::max(leaving.eased * leaving.velocity.y() * flight.easeIn,
                       -landing.eased * landing.velocity.y() * flight.easeOut);
        dip >= 0.01 && path.problem().flier.props.empty()) {
        report.faults << QString("It has no legs to take up an ease, so it sinks by %1 m").arg(formatNumber(dip, 2));
    } else if (!report.faults.isEmpty() && !path.problem().flier.props.empty()) {
        report.faults << "To take that up, bend the knees more there, or change the ease";
    }
    if (const double left = path.solution().spin.leftOver * flight.strength; left >= 0.5) {
        report.faults
            << QString("No free spin makes the keyed turn, so %1° of it is spread evenly").arg(formatNumber(left, 0));
    }
    return report;
}

} // namespace keyarc
