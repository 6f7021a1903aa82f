#include "core/edit/keys/Setting.h"
#include "core/edit/physics/FlightEdits.h"
#include "core/edit/physics/Throwing.h"
#include "core/eval/rig/Character.h"
#include "core/ops/subjects/PhysicsSubjects.h"
#include "core/physics/Masses.h"

namespace keyarc {
namespace {

/// The flight that the arguments name, or else the selected one, or else the selection's at the playhead. -1 if none.
int chosenFlight(const Query& query)
{
    const SceneEditor& editor = query.editor;
    if (query.has("flight")) {
        return query.integer("flight") < std::ssize(editor.clip().flights) ? query.integer("flight") : -1;
    }
    std::vector<NodeId> nodes = editor.selection().nodes;
    if (nodes.empty()) {
        std::ranges::transform(editor.clip().flights, std::back_inserter(nodes), &Flight::node);
    }
    return editor.selection().flight >= 0 ? editor.selection().flight
                                          : flightAt(editor.document(), editor.clip(), nodes, editor.frame());
}

void report(Call& call, int index)
{
    linkFlights(call.document);
    const FlightReport said = reportOn(Evaluator(call.document, call.clip, Secondary::Flights).flightPath(index));
    call.report = said.text();
    call.outcome.warns = !said.faults.isEmpty();
}

Flight flightFrom(const Query& query, NodeId node, const FrameRange& range)
{
    return withinCycle(query.editor.clip(),
                       {node, range.start, range.end, query.flag("spin"), query.number("strength") / 100,
                        query.number("gravity"), query.number("ease_in"), query.number("ease_out")});
}

void proposeSettings(const Flight& flight, Form& form)
{
    form["spin"].value = flight.spin;
    form["strength"].value = 100 * flight.strength;
    form["gravity"].value = flight.gravity;
    form["ease_in"].value = flight.easeIn;
    form["ease_out"].value = flight.easeOut;
}

/// A body without legs has nothing to absorb an ease with, and would dip into the floor.
Flight usualFlight(const SceneEditor& editor)
{
    const NodeId top = selectedBody(editor.state());
    const bool legged = !bodyOf(editor.document(), top).legs.empty()
        || std::ranges::any_of(limbsOf(editor.document(), editor.clip()),
                               [&](const Limb& limb) { return editor.document().isWithin(limb.tip, top); });
    const double ease = legged ? std::ceil(editor.document().fps / 6) : 0;
    return {.node = top, .easeIn = ease, .easeOut = ease};
}

std::vector<FrameRange> keyedAirborne(const SceneEditor& editor, NodeId top, Progress& progress)
{
    Document keyed = editor.document();
    Clip& clip = keyed.clips[editor.clipIndex()].edit();
    std::erase_if(clip.flights, [&](const Flight& flight) { return flight.node == top; });
    const WeightScan scan = scanWeight(keyed, editor.clipIndex(), top, progress);
    std::vector<FrameRange> ranges = scan.airborne();
    // A foot counts as down a little before it is, so a pose that is keyed on the next frame is the real contact.
    const std::vector<double> poses = keyFrames(clip, channelsOf(clip, characterOf(keyed, clip, {&top, 1})));
    const auto onPose = [&](double frame, double outward) {
        return !std::ranges::binary_search(poses, frame) && std::ranges::binary_search(poses, frame + outward)
            ? frame + outward
            : frame;
    };
    for (FrameRange& range : ranges) {
        const double landed = &range == ranges.data() ? -HUGE_VAL : (&range - 1)->end;
        range = {std::max(onPose(clip.keyFrame({top, Property::Rotation}, range.start), -1), landed),
                 onPose(clip.keyFrame({top, Property::Rotation}, range.end), 1)};
    }
    std::erase_if(ranges, [](const FrameRange& range) {
        return range.end <= range.start || range.end - range.start > limits::flightFrames;
    });
    return ranges;
}

void proposeFlight(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const Flight usual = usualFlight(editor);
    proposeRange(query, form);
    proposeSettings(usual, form);
    const QString help = form.help;
    if (!editor.clip().preview && !query.has("start")) {
        form.help += " The body is not clear of the floor at the playhead, so these frames are only a guess.";
    }
    Progress progress;
    for (const FrameRange& range : editor.clip().preview || query.has("start")
             ? std::vector<FrameRange>()
             : keyedAirborne(editor, usual.node, progress)) {
        if (range.start <= editor.frame() && editor.frame() <= range.end) {
            form["start"].value = range.start;
            form["end"].value = range.end;
            form.help = help;
        }
    }
}

void markFlight(Call& call, NodeId node)
{
    const int index =
        addFlight(call.document, call.clip, flightFrom(call, node, {call.number("start"), call.number("end")}));
    call.selection = {.nodes = call.selection.nodes.empty() ? std::vector{node} : call.selection.nodes,
                      .flight = call.selection.flight < 0 ? -1 : index};
    const QString guess = suitGravity(call.document, node);
    report(call, index);
    call.report += guess;
}

void findFlights(Call& call)
{
    const NodeId top = selectedBody(call.state);
    const std::vector<FrameRange> ranges = keyedAirborne(call.editor, top, call.progress);
    if (ranges.empty()) {
        throw Error(QString("“%1” never leaves the floor and comes back to it. Check the floor’s height, or mark the "
                            "flight yourself")
                        .arg(call.document.node(top).name));
    }
    int index = 0;
    QStringList spans;
    for (const FrameRange& range : ranges) {
        index = addFlight(call.document, call.clip, flightFrom(call, top, range));
        spans << formatNumber(range.start, 2) + "–" + formatNumber(range.end, 2);
    }
    call.selection = {call.selection.nodes.empty() ? std::vector{top} : call.selection.nodes};
    call.report = QString("Found %1, on frames %2%3")
                      .arg(counted(ranges.size(), "flight"), spans.mid(0, 8).join(", "), spans.size() > 8 ? "…" : "");
    const QString guess = suitGravity(call.document, top);
    if (ranges.size() == 1) {
        report(call, index);
    }
    call.report += guess;
}

void retime(Call& call)
{
    const int index = chosenFlight(call);
    const FlightPath& path = call.editor.evaluator().flightPath(index);
    if (call.has("height") && call.flag("keep_duration")) {
        call.editClip().flights[index].gravity = gravityForHeight(path, call.number("height"));
    } else {
        const double duration =
            call.has("height") ? durationForHeight(path, call.number("height")) : call.number("duration");
        retimeFlight(call.document, call.clip, index,
                     call.has("height") && !call.editor.subFrames() ? std::max(std::round(duration), 2.0) : duration);
    }
    report(call, index);
}

/// A throw carries on at the speed that the object has: from the frame before, or else into the frame after.
void proposeThrow(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const auto placeAt = [&](double later) -> Vec3 {
        return editor.evaluator().evaluate(editor.frame() + later).of(editor.selection().active()).origin();
    };
    Vec3 velocity(2, 3, 0);
    for (const double step : {0.01, -0.01}) {
        const Vec3 moving =
            (placeAt(2 * step) - placeAt(step)) / step * editor.document().fps * editor.document().unit();
        velocity = moving.norm() >= 0.5 && moving.norm() < 1e3 ? Vec3((100 * moving).array().round() / 100) : velocity;
    }
    form["velocity"].value = numberList(velocity);
    form["velocity"].axes = editor.isFlat() ? 2 : 3;
}

void throwSelection(Call& call)
{
    const NodeId node = call.selection.active();
    const Vec3 velocity =
        call.vector("velocity").cwiseProduct(Vec3(1, 1, call.editor.isFlat() ? 0 : 1)) / call.document.unit();
    const Thrown thrown =
        keyThrow(call.document, call.context, node,
                 {velocity, call.number("bounce") / 100, call.number("carry") / 100, call.flag("roll")}, call.progress);
    call.report = QString("It touches the floor %1, and stops on frame %2")
                      .arg(counted(thrown.contacts, "time"), formatNumber(thrown.end));
    if (thrown.end > call.editor.clip().end) {
        call.report += ", where the clip now ends";
    }
    if (thrown.lifted > 1e-6) {
        call.report +=
            QString(". It began %1 units below the floor, and was lifted onto it").arg(formatNumber(thrown.lifted));
    }
}

} // namespace

void declareFlights(OperationTable& table)
{
    const auto percent = [](const QString& name, const QString& label, const QVariant& value) {
        return parameter::number(
            name, label, value,
            {.step = 0.5, .decimals = 0, .unit = "%", .minimum = 0, .maximum = 100, .slider = true});
    };
    const std::vector settings{
        percent("strength", "Strength", {}),
        parameter::number("gravity", "Gravity", {},
                          {.step = 0.01, .decimals = 2, .unit = "×", .minimum = 0, .maximum = mostFlightGravity}),
        parameter::frames("ease_in", "Ease in", {}, 0, 1000), parameter::frames("ease_out", "Ease out", {}, 0, 1000),
        parameter::flag("spin", "Keep its angular momentum", {})};
    std::vector ranged{parameter::frame("start", "Take-off"), parameter::frame("end", "Landing")};
    ranged.insert(ranged.end(), settings.begin(), settings.end());
    const Parameter which =
        parameter::integer("flight", "The flight’s index; without it, the selected one or that at the playhead", {}, 0,
                           limits::flights)
            .hidden();
    const Need flying{"Select a flight, or put the playhead in one",
                      [](const Query& query) { return chosenFlight(query) >= 0; }};
    const auto add = [&](Operation operation) {
        operation.menu = "Physics";
        operation.group += 1;
        operation.resting = false;
        table.push_back(operation);
    };
    add({.id = "flight.add",
         .label = "Mark Flight…",
         .summary = "Let the body fall freely between two frames, in the poses that you keyed",
         .keys = {"Alt+J"},
         .synonyms = "ballistic trajectory jump airborne parabola",
         .help = "Between the last frame on the ground and the first one back on it, the centre of mass follows a "
                 "parabola. No key changes.",
         .parameters = ranged,
         .needs = need::body(),
         .propose = proposeFlight,
         .run = [](Call& call) { markFlight(call, selectedBody(call.state)); }});
    add({.id = "flight.find",
         .label = "Find Flights…",
         .summary = "Mark a flight wherever the body leaves the floor and comes back to it",
         .synonyms = "auto physics ballistic detect jumps",
         .parameters = settings,
         .needs = need::body(),
         .propose = [](const Query& query, Form& form) { proposeSettings(usualFlight(query.editor), form); },
         .run = findFlights});
    ranged.push_back(which);
    add({.id = "flight.edit",
         .label = "Edit Flight…",
         .summary = "Change a flight’s frames, strength, gravity or eases",
         .parameters = ranged,
         .needs = flying,
         .propose =
             [](const Query& query, Form& form) {
                 const Flight& flight = query.editor.clip().flights[chosenFlight(query)];
                 proposeSettings(flight, form);
                 form["start"].value = flight.start;
                 form["end"].value = flight.end;
             },
         .run =
             [](Call& call) {
                 const int index = chosenFlight(call);
                 Flight& flight = call.editClip().flights[index];
                 const LinkedBody linked = flight.linked;
                 flight = flightFrom(call, flight.node, {call.number("start"), call.number("end")});
                 flight.linked = linked;
                 requireEditable(call.document, call.clip, flight.node);
                 report(call, index);
             }});
    add({.id = "flight.retime",
         .label = "Retime Flight…",
         .summary = "Make a flight longer and higher, or shorter and lower, with its keys",
         .synonyms = "apex jump height hang time",
         .help =
             "The keys in the air are stretched, and later ones move. Dragging the apex in the viewport does the same.",
         .parameters = {parameter::frames("duration", "Duration", {}, 0.01, limits::flightFrames),
                        parameter::number("height", "In place of a duration, how far it rises above its higher end", {},
                                          {.minimum = 0})
                            .hidden(),
                        parameter::flag("keep_duration", "Reach that height by changing its gravity").hidden(), which},
         .needs = flying,
         .propose =
             [](const Query& query, Form& form) {
                 form["duration"].value = query.editor.clip().flights[chosenFlight(query)].duration();
             },
         .run = retime});
    add({.id = "flight.remove",
         .label = "Remove Flight",
         .summary = "Go back to the keyed motion",
         .parameters = {which},
         .needs = flying,
         .run = [](Call& call) {
             call.editClip().flights.erase(call.editClip().flights.begin() + chosenFlight(call));
             call.selection.flight = -1;
         }});
    add({.id = "motion.throw",
         .label = "Throw…",
         .summary = "Key the object’s whole bounce on the floor from the playhead on, with its roll",
         .group = 1,
         .synonyms = "bouncing ball drop toss",
         .help = "Each contact and each apex is a key that you can drag. Bounce and Carry are the shares of its upward "
                 "and its forward speed that it keeps at each contact.",
         .parameters = {parameter::vector(
                            "velocity", "Velocity", {},
                            {.step = 0.02, .decimals = 2, .unit = " m/s", .minimum = -1e4, .maximum = 1e4}),
                        percent("bounce", "Bounce", 60), percent("carry", "Carry", 75),
                        parameter::flag("roll", "Roll", true)},
         .remembers = true,
         .needs = need::nodes(),
         .propose = proposeThrow,
         .run = throwSelection});
}

} // namespace keyarc
