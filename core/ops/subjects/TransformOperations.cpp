#include "core/edit/curves/RotationModes.h"
#include "core/edit/curves/Spin.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/nodes/Transforming.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

std::vector<NodeId> movedNodes(const Query& query)
{
    return transformable(query.editor.document(), query.editor.selection().nodes);
}

Parameter angleParameter()
{
    return parameter::number("angle", "Angle", 0, {.step = 0.5, .unit = "°", .minimum = -1e6, .maximum = 1e6});
}

void proposeAxis(const Query& query, Form& form)
{
    form["axis"].value = numberList(query.editor.isFlat() ? Vec3(Vec3::UnitZ()) : Vec3(Vec3::UnitY()));
}

Vec3 unitAxis(const Query& query)
{
    if (query.vector("axis").isZero()) {
        throw Error("The axis needs a direction");
    }
    return query.vector("axis").normalized();
}

/// The axis and the degrees a frame of the active node's spin, or else likely ones.
std::pair<int, double> presentSpin(const SceneEditor& editor)
{
    for (int axis = 0; axis < 3; ++axis) {
        const Channel* channel = editor.clip().channel({{editor.selection().active(), Property::Rotation, axis}});
        if (channel && channel->curve.keys.size() == 2 && channel->curve.after == Extrapolation::Linear) {
            const KeyList& keys = channel->curve.keys;
            return {axis, (keys.value(1) - keys.value(0)).x() / (keys.lastFrame() - keys.firstFrame())};
        }
    }
    return {editor.isFlat() ? 2 : 1, 15};
}

void keySpin(Call& call)
{
    double rate = 0;
    for (const NodeId node : movedNodes(call)) {
        rate = spin(call.document, call.clip, node, call.choice("axis"), call.number("degrees"));
    }
    call.report = QString("It turns %1° a frame. Turns a second: %2%3")
                      .arg(formatNumber(rate, 2), formatNumber(std::abs(rate) * call.document.fps / 360, 2),
                           call.currentClip().cycle ? ". A cycle takes whole turns" : "");
}

/// Returns the worst error, in degrees.
double convertEach(Call& call, double (*convert)(Document&, NodeId, int mode))
{
    double error = 0;
    double done = 0;
    editApart(call.document, call.selection.nodes, [&](Document& part, NodeId node) {
        call.progress.report(done++ / double(call.selection.nodes.size()));
        error = std::max(error, convert(part, node, call.choice("mode")));
    });
    return error;
}

void reportConversion(Call& call, const QString& done, double degrees)
{
    const QString error = formatNumber(degrees, 4);
    call.report = done
        + (error == "0"
               ? ". The motion is unchanged"
               : ". The motion is kept to within " + error + "° by added keys; Node ▸ Convert Keyed Poses adds none");
}

} // namespace

void declareTransforms(OperationTable& table)
{
    const Need movable{"Select something that can be moved",
                       [](const Query& query) { return !movedNodes(query).empty(); }};
    table.push_back({.id = "transform.move",
                     .label = "Move",
                     .summary = "Move the selection along the world's axes",
                     .parameters = {parameter::vector("offset", "Offset", numberList(Vec3::Zero()))},
                     .needs = movable,
                     .run = [](Call& call) {
                         moveNodes(call.document, call.context, call.editor.pose(), movedNodes(call),
                                   call.vector("offset"));
                     }});
    table.push_back({.id = "transform.rotate",
                     .label = "Rotate",
                     .summary = "Turn each selected node about its own origin",
                     .parameters = {angleParameter(), parameter::vector("axis", "Axis, in the world")},
                     .needs = movable,
                     .propose = proposeAxis,
                     .run = [](Call& call) {
                         for (const NodeId id : movedNodes(call)) {
                             turnNode(call.document, call.context, call.editor.pose(), id, unitAxis(call),
                                      call.number("angle"));
                         }
                     }});
    table.push_back({.id = "transform.scale",
                     .label = "Scale",
                     .summary = "Scale the selection along the world's axes",
                     .parameters = {parameter::vector("factors", "Factors", numberList(Vec3::Ones()))},
                     .needs = movable,
                     .run = [](Call& call) {
                         for (const NodeId id : topmost(call.document, movedNodes(call))) {
                             scaleNode(call.document, call.context, call.editor.pose(), id, Mat3::Identity(),
                                       call.vector("factors"));
                         }
                     }});
    table.push_back({.id = "transform.squash",
                     .label = "Squash and Stretch",
                     .summary = "Squash the selection below 1, or stretch it above 1, keeping its volume",
                     .parameters = {parameter::number(
                         "amount", "Amount", 1,
                         {.minimum = infoOf(Property::Squash).minimum, .maximum = infoOf(Property::Squash).maximum})},
                     .needs = {"Select something that can be squashed",
                               [](const Query& query) { return !squashable(query.editor).empty(); }},
                     .run = [](Call& call) {
                         for (const NodeId id : topmost(call.document, squashable(call.editor))) {
                             setSquash(call.document, call.context, id, call.number("amount"));
                         }
                     }});
    table.push_back(
        {.id = "transform.orbit",
         .label = "Rotate about a Line…",
         .summary = "Turn the selection by a typed angle, about any point and axis",
         .menu = "Node/Transform",
         .group = 1,
         .help = "Swings the selection round a line in the world, given by a point on it and its direction.",
         .parameters = {angleParameter(), parameter::vector("point", "Point"), parameter::vector("axis", "Axis")},
         .needs = movable,
         .propose =
             [](const Query& query, Form& form) {
                 proposeAxis(query, form);
                 form["point"].value = numberList(query.editor.pose().of(movedNodes(query).back()).origin());
             },
         .run =
             [](Call& call) {
                 if (const Vec3 axis = unitAxis(call); call.number("angle") != 0) {
                     orbitNodes(call.document, call.context, call.editor.pose(), movedNodes(call), call.vector("point"),
                                axis, call.number("angle"));
                 }
                 call.report = QString("Turned by %1°").arg(formatNumber(call.number("angle")));
             }});
    table.push_back({.id = "key.spin",
                     .label = "Spin…",
                     .summary = "Turn steadily without end, as a wheel or a propeller does",
                     .menu = "Key",
                     .group = 1,
                     .help = "Keys a steady turn about the selection's own axis, in place of that angle's keys.",
                     .parameters = {parameter::number("degrees", "Degrees a frame", {},
                                                      {.step = 0.5, .unit = "°", .minimum = -1e4, .maximum = 1e4}),
                                    parameter::choice("axis", "Axis", {}, {"x", "y", "z"})},
                     .resting = false,
                     .needs = movable,
                     .propose =
                         [](const Query& query, Form& form) {
                             const auto [axis, degrees] = presentSpin(query.editor);
                             form["degrees"].value = degrees;
                             form["axis"].value = form["axis"].choices[axis];
                         },
                     .run = keySpin});

    const Parameter mode = parameter::choice("mode", "Rotate as", {}, infoOf(Property::RotationMode).choices);
    const auto proposeMode = [](const Query& query, Form& form) {
        form["mode"].value = form["mode"].choices[query.editor.document()
                                                      .node(query.editor.selection().active())
                                                      .values.choice<int>(Property::RotationMode)];
    };
    table.push_back({.id = "node.rotationMode",
                     .label = "Change Rotation Mode",
                     .summary = "Change how the selection's rotation is stored, in every clip, keeping the motion",
                     .parameters = {mode.hidden()},
                     .needs = need::nodes(),
                     .propose = proposeMode,
                     .run = [](Call& call) {
                         reportConversion(call, "Changed the rotation mode", convertEach(call, setRotationMode));
                     }});
    table.push_back({.id = "node.convertPoses",
                     .label = "Convert Keyed Poses…",
                     .summary = "Change the rotation mode without adding keys",
                     .menu = "Node",
                     .group = 5,
                     .synonyms = "rotate order euler quaternion",
                     .help = "Changes the selection's rotation mode in every clip without adding keys, so the way "
                             "between poses may change.",
                     .parameters = {mode},
                     .needs = need::nodes(),
                     .propose = proposeMode,
                     .run = [](Call& call) {
                         call.report = QString("Between poses, the motion changes by up to %1°")
                                           .arg(formatNumber(convertEach(call, convertKeyedPoses), 2));
                     }});
    table.push_back(
        {.id = "node.toEuler",
         .label = "Convert Joints to Euler Curves",
         .summary = "Give every imported joint angles that count from its rest pose, in every clip, keeping the motion",
         .menu = "Node",
         .group = 5,
         .step = "Convert joints",
         .needs = {"No joint turns by a quaternion",
                   [](const Query& query) {
                       return std::ranges::any_of(query.editor.document().nodes, [](const Shared<Node>& node) {
                           return node->type == NodeType::Joint && node->values.usesQuaternion();
                       });
                   }},
         .run = [](Call& call) {
             const std::vector<NodeId> joints = quaternionJoints(call.document);
             reportConversion(call, QString("Converted %1 joints").arg(joints.size()),
                              convertJointsToEuler(call.document, joints, call.progress));
         }});
}

} // namespace keyarc
