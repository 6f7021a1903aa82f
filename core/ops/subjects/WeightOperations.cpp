#include "core/edit/keys/Setting.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/physics/SpringEdits.h"
#include "core/eval/rig/Character.h"
#include "core/humanoid/Humanoid.h"
#include "core/ops/subjects/PhysicsSubjects.h"
#include "core/physics/Masses.h"

namespace keyarc {
namespace {

/// Writes the body's masses into its nodes, where they can be edited.
void storeMasses(Document& document, const Body& body, double factor)
{
    for (const Mass& mass : body.masses) {
        PropertyValues& values = document.editNode(mass.node).values;
        values.setNumber(Property::Mass, factor * mass.kilograms);
        values.setVector(Property::MassCentre, mass.centre);
        values.setNumber(Property::MassRadius, mass.radius);
    }
}

bool isWeighed(const Query& query)
{
    return std::ranges::any_of(query.editor.document().nodes,
                               [](const auto& node) { return node->values.flag(Property::WeightShown); });
}

void showWeight(Call& call)
{
    const NodeId top = switchesOn(call) ? selectedBody(call.state) : noNode;
    for (Shared<Node>& node : call.document.nodes) {
        if (node->values.flag(Property::WeightShown) != (node->id == top)) {
            node.edit().values.setNumber(Property::WeightShown, node->id == top ? 1 : 0);
        }
    }
    if (top != noNode) {
        call.report =
            QString("The body of “%1” weighs %2 kg")
                .arg(call.document.node(top).name, formatNumber(Scales(call.document, top).body().kilograms(), 1));
        call.report += suitGravity(call.document, top);
    }
}

void checkWeight(Call& call)
{
    const NodeId top = selectedBody(call.state);
    Document suited = call.document;
    const QString guess = suitGravity(suited, top);
    QStringList lines;
    for (const WeightMark& mark : scanWeight(suited, call.clip, top, call.progress).marks()) {
        lines << describe(call.document, mark);
    }
    constexpr int most = 8;
    call.outcome.warns = !lines.isEmpty();
    call.report = lines.isEmpty() ? "No frame is impossible" : lines.mid(0, most).join(". ");
    call.report += lines.size() > most ? QString(". And %1 more").arg(lines.size() - most) : "";
    call.report += lines.isEmpty() ? "" : ". Physics ▸ Mark Flight corrects a jump";
    call.report += guess;
}

void addMass(Call& call)
{
    editApart(call.document, call.selection.nodes, [&](Document& part, NodeId id) {
        requireEditable(part, call.clip, id);
        // One mass would otherwise take the place of all that the body had been given.
        storeMasses(part, bodyOf(part, bodyTopOf(part, *part.clips[call.clip], id)), 1);
        part.editNode(id).values.setNumber(Property::Mass, call.number("kilograms"));
    });
}

} // namespace

NodeId selectedBody(const EditorState& state)
{
    const Clip& clip = *state.document.clips[state.clip];
    NodeId node = state.selection.active();
    if (const std::vector<NodeId> only = node == noNode ? characterOf(state.document, clip, {}) : std::vector<NodeId>();
        !only.empty()) {
        node = *std::ranges::find(only, NodeType::Joint, [&](NodeId id) { return state.document.node(id).type; });
    } else if (const auto humanoids = node == noNode ? humanoidsOf(state.document) : std::vector<Humanoid>();
               humanoids.size() == 1) {
        node = humanoids.front().hips();
    }
    if (node == noNode) {
        throw Error(need::body().reason);
    }
    return bodyTopOf(state.document, clip, node);
}

QString suitGravity(Document& document, NodeId top)
{
    const auto unit = document.scene.number(Property::Gravity) < 0 ? likelyUnitOf(document, top) : std::nullopt;
    if (!unit) {
        return {};
    }
    document.scene.setNumber(Property::Gravity, std::round(gravityOf(document.scene) / *unit));
    return QString(". In metres this body is a giant, so gravity is set as if a unit were %1 m. For life-size weights "
                   "and wind too, set the scene’s Unit to that")
        .arg(formatNumber(*unit, 3));
}

WeightScan scanWeight(const Document& document, int clip, NodeId top, Progress& progress)
{
    WeightScan scan(std::make_shared<Scales>(document, top), document, clip);
    while (!scan.isDone()) {
        progress.check();
        scan.advance();
    }
    return scan;
}

void declareWeight(OperationTable& table)
{
    const Parameter kilograms =
        parameter::number("kilograms", "Mass", {}, {.step = 0.1, .unit = " kg", .minimum = 1e-6, .maximum = 1e12});
    table.push_back({.id = "weight.show",
                     .label = "Show Weight",
                     .summary = "Show the body’s centre of mass and its support, and mark its impossible frames",
                     .menu = "Physics",
                     .keys = {"C"},
                     .synonyms = "centre center of mass gravity balance com cog",
                     .parameters = {switchParameter()},
                     .needs = {need::body().reason,
                               [](const Query& query) { return isWeighed(query) || need::body().holds(query); }},
                     .checked = isWeighed,
                     .run = showWeight});
    table.push_back({.id = "weight.check",
                     .label = "List Impossible Frames",
                     .summary = "Say where the body hangs in the air, or accelerates with nothing to push on",
                     .menu = "Physics",
                     .needs = need::body(),
                     .run = checkWeight});
    table.push_back(
        {.id = "mass.edit",
         .label = "Edit Masses…",
         .summary = "Give the body a total mass, and show each part’s share in the inspector",
         .menu = "Physics/Masses",
         .help = "Each part keeps its share. Afterward, select a joint to change its mass in the inspector.",
         .parameters = {kilograms},
         .needs = need::body(),
         .propose =
             [](const Query& query, Form& form) {
                 form["kilograms"].value = std::max(
                     Scales(query.editor.document(), selectedBody(query.editor.state())).body().kilograms(), 1e-6);
             },
         .run =
             [](Call& call) {
                 const Body body = bodyOf(call.document, selectedBody(call.state));
                 storeMasses(call.document, body, call.number("kilograms") / body.kilograms());
                 call.report = QString("%1 kg on %2")
                                   .arg(formatNumber(call.number("kilograms"), 1), counted(body.masses.size(), "node"));
             }});
    table.push_back(
        {.id = "mass.add",
         .label = "Add Mass…",
         .summary = "Give each selected node a mass of its own",
         .menu = "Physics/Masses",
         .help = "For a heavy prop, or a body without a mesh. The rest of the body keeps its masses.",
         .parameters = {kilograms},
         .needs = need::nodes(),
         .propose =
             [](const Query& query, Form& form) {
                 const double own =
                     query.editor.document().node(query.editor.selection().active()).values.number(Property::Mass);
                 form["kilograms"].value = own >= 1e-6 ? own : 1;
             },
         .run = addMass});
    table.push_back({.id = "mass.reset",
                     .label = "Reset Masses",
                     .summary = "Go back to a human’s masses, or to those of the meshes",
                     .menu = "Physics/Masses",
                     .needs = need::body(),
                     .run = [](Call& call) {
                         const NodeId top = selectedBody(call.state);
                         const double shown = call.document.node(top).values.number(Property::WeightShown);
                         resetTopic(call.document, call.document.branches({&top, 1}), Topic::Mass);
                         call.document.editNode(top).values.setNumber(Property::WeightShown, shown);
                     }});
}

} // namespace keyarc
