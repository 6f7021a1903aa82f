#include "widgets/panels/RotationTools.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/base/Numbers.h"
#include "core/edit/curves/RotationModes.h"
#include "core/edit/curves/Spin.h"
#include "core/edit/nodes/Transforming.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/editor/Jobs.h"

namespace keyarc {
namespace {

/// `change` runs on another thread, and returns its error in degrees.
void convert(QWidget& window, Editor& editor, const QString& label, const QString& report,
             const std::function<double(Document&, Progress&)>& change)
{
    try {
        const auto converted =
            computeInJob(&window, "Converting rotations…", [source = editor.document(), change](Progress& progress) {
                std::pair result(source, 0.0);
                result.second = change(result.first, progress);
                return result;
            });
        if (converted && converted->first != editor.document()) {
            editor.edit(label, [&](EditorState& state, const EditContext&) { state.document = converted->first; });
            const QString error = formatNumber(converted->second, 4);
            emit editor.announced(report
                                  + (error == "0" ? ". The motion is unchanged"
                                                  : ". The motion is kept to within " + error
                                             + "° by added keys; Node ▸ Convert Keyed Poses adds none"));
        }
    } catch (const Error& error) {
        emit editor.warned(error.message());
    }
}

LiveTool posesTool(const Editor& editor)
{
    QStringList modes = infoOf(Property::RotationMode).choices;
    std::ranges::for_each(
        modes, [](QString& name) { name = name.size() == 3 ? name.toUpper() : name[0].toUpper() + name.mid(1); });
    return {
        "Convert Keyed Poses",
        "Changes the selection's rotation mode in every clip without adding keys, so the way between poses may change.",
        {{.label = "Rotate as",
          .value = editor.document().node(editor.selection().active()).values.number(Property::RotationMode),
          .choices = modes}},
        [](EditorState& state, const EditContext&, const ToolValues& values, Progress& progress) {
            double error = 0;
            for (const NodeId node : state.selection.nodes) {
                progress.report(0);
                error = std::max(error, convertKeyedPoses(state.document, node, static_cast<int>(values[0])));
            }
            return QString("Between poses, the motion changes by up to %1°").arg(formatNumber(error, 2));
        }};
}

LiveTool orbitTool(const Editor& editor)
{
    const std::vector<NodeId> nodes = transformable(editor.document(), editor.selection().nodes);
    const NumberField::Format place{.minimum = -limits::number, .maximum = limits::number};
    return {"Rotate about a Line",
            "Swings the selection round a line in the world, given by a point on it and its direction.",
            {{"Angle", 0, {.step = 0.5, .unit = "°", .minimum = -1e6, .maximum = 1e6}},
             {.label = "Point", .format = place, .count = 3, .vector = editor.pose().of(nodes.back()).origin()},
             {.label = "Axis", .format = place, .count = 3, .vector = editor.isFlat() ? Vec3::UnitZ() : Vec3::UnitY()}},
            [nodes, pose = editor.pose()](EditorState& state, const EditContext& context, const ToolValues& values,
                                          Progress&) {
                const Vec3 axis(&values[4]);
                if (axis.isZero()) {
                    throw Error("The axis needs a direction");
                }
                if (values[0] != 0) {
                    orbitNodes(state.document, context, pose, nodes, Vec3(&values[1]), axis.normalized(), values[0]);
                }
                return QString("Turned by %1°").arg(formatNumber(values[0]));
            }};
}

/// The axis and the degrees a frame of the active node's spin, or else likely ones.
std::pair<int, double> presentSpin(const Editor& editor)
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

LiveTool spinTool(const Editor& editor)
{
    const auto [axis, degrees] = presentSpin(editor);
    return {"Spin",
            "Keys a steady turn about the selection's own axis, in place of that angle's keys.",
            {{"Degrees a frame", degrees, {.step = 0.5, .unit = "°", .minimum = -1e4, .maximum = 1e4}},
             {.label = "Axis", .value = static_cast<double>(axis), .choices = {"X", "Y", "Z"}}},
            [](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
                double rate = 0;
                for (const NodeId node : transformable(state.document, state.selection.nodes)) {
                    rate = spin(state.document, state.clip, node, static_cast<int>(values[1]), values[0]);
                }
                return QString("It turns %1° a frame. Turns a second: %2%3")
                    .arg(formatNumber(rate, 2), formatNumber(std::abs(rate) * state.document.fps / 360, 2),
                         state.document.clips[state.clip]->cycle ? ". A cycle takes whole turns" : "");
            }};
}

} // namespace

void convertRotations(QWidget& window, Editor& editor, const std::vector<NodeId>& nodes, int mode)
{
    convert(window, editor, "Change rotation mode", "Changed the rotation mode",
            [nodes, mode](Document& document, Progress& progress) {
                double error = 0;
                for (std::size_t index = 0; index < nodes.size(); ++index) {
                    progress.report(static_cast<double>(index) / nodes.size());
                    error = std::max(error, setRotationMode(document, nodes[index], mode));
                }
                return error;
            });
}

void addRotationCommands(Commands& commands, Editor& editor)
{
    commands.add({.id = "transform.orbit",
                  .label = "Rotate about a Line…",
                  .menu = "Node/Transform",
                  .group = 1,
                  .help = "By a typed angle, about any point and axis",
                  .run = [&] { runTool(commands.window(), editor, orbitTool(editor)); },
                  .enabled = [&] { return !transformable(editor.document(), editor.selection().nodes).empty(); }});
    commands.add({.id = "key.spin",
                  .label = "Spin…",
                  .menu = "Key",
                  .group = 1,
                  .help = "Turn steadily without end, as a wheel or a propeller does",
                  .run =
                      [&] {
                          editor.setResting(false);
                          runTool(commands.window(), editor, spinTool(editor));
                      },
                  .enabled = [&] { return !transformable(editor.document(), editor.selection().nodes).empty(); }});
    commands.add({.id = "node.convertPoses",
                  .label = "Convert Keyed Poses…",
                  .menu = "Node",
                  .group = 5,
                  .help = "Change the rotation mode without adding keys",
                  .run = [&] { runTool(commands.window(), editor, posesTool(editor)); },
                  .enabled = [&] { return !editor.selection().nodes.empty(); }});
    commands.add(
        {.id = "node.toEuler",
         .label = "Convert Joints to Euler Curves",
         .menu = "Node",
         .group = 5,
         .help = "Give every imported joint angles that count from its rest pose, in every clip, keeping the motion",
         .run =
             [&] {
                 const std::vector<NodeId> joints = quaternionJoints(editor.document());
                 convert(commands.window(), editor, "Convert joints", QString("Converted %1 joints").arg(joints.size()),
                         [joints](Document& document, Progress& progress) {
                             return convertJointsToEuler(document, joints, progress);
                         });
             },
         .enabled =
             [&] {
                 return std::ranges::any_of(editor.document().nodes, [](const Shared<Node>& node) {
                     return node->type == NodeType::Joint && node->values.usesQuaternion();
                 });
             }});
}

} // namespace keyarc
