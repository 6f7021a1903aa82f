#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/edit/Invariants.h"
#include "core/edit/clips/Clips.h"
#include "core/edit/clips/Seams.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/keys/MaterialKeys.h"
#include "core/edit/rig/RestPose.h"
#include "core/eval/Links.h"
#include "core/eval/rig/Character.h"
#include "core/eval/rig/Symmetry.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/ToolDialog.h"
#include "widgets/timeline/TimeCommands.h"

#include <set>

namespace keyarc {
namespace {

/// The selection follows its keys. Returns what to tell the user.
QString ripple(EditorState& state, double frame, double count, std::span<const NodeId> nodes = {})
{
    const int removed = rippleTime(state.document, state.clip, frame, count, nodes);
    const std::vector<ChannelId> moved =
        channelsWithMaterials(state.document, *state.document.clips[state.clip], nodes);
    for (auto&& [id, selected] : state.selection.keys.asKeyValueRange()) {
        if (!std::ranges::binary_search(moved, id) || state.document.clips[state.clip]->warpOf(id.address)) {
            continue;
        }
        selected.removeIf([&](double at) { return at > frame && at + count <= frame; });
        std::ranges::for_each(selected, [&](double& at) { at += at > frame ? count : 0; });
    }
    const QString frames = QString("%1 frame%2").arg(formatNumber(std::abs(count)), std::abs(count) == 1 ? "" : "s");
    const QString lost =
        removed == 0 ? QString() : QString(", with %1 key%2").arg(removed).arg(removed == 1 ? "" : "s");
    return QString("%1 %2 after frame %3%4").arg(count < 0 ? "Removed" : "Inserted", frames, formatNumber(frame), lost);
}

LiveTool rippleTool(const Editor& editor, int direction)
{
    LiveTool tool{
        direction > 0 ? "Insert Time" : "Remove Time",
        direction > 0 ? "Keys and markers after the playhead, and the clip's end, move later."
                      : "The frames after the playhead go, with their keys, and the rest closes up.",
        {{"Frames", 1, {.step = 0.1, .decimals = 0, .minimum = 0, .maximum = limits::frame, .typedFractions = true}}},
        [direction](EditorState& state, const EditContext& context, const ToolValues& values, Progress&) {
            const auto nodes = values.size() > 1 && values[1] != 0 ? state.selection.nodes : std::vector<NodeId>();
            return ripple(state, context.frame, direction * values[0], nodes);
        }};
    if (!editor.selection().nodes.empty()) {
        tool.fields.push_back({.label = "Only the selected nodes", .isSwitch = true});
    }
    return tool;
}

/// The node that travels: the cycle's own, or the active node if it moves, or else the one that goes farthest.
NodeId likelyRoot(const Editor& editor)
{
    const Clip& clip = editor.clip();
    if (clip.cycle && clip.cycle->root != noNode) {
        return clip.cycle->root;
    }
    // A limb's target or joint stands for its hips, and the targets only follow those.
    NodeId active = editor.selection().active();
    std::set<NodeId> controls;
    std::ranges::for_each(limbsOf(editor.document(), clip),
                          [&](const Limb& limb) { controls.insert({limb.target, limb.pole}); });
    if (const NodeId hub = active == noNode ? noNode : hubOf(editor.document(), clip, active); active != noNode
        && editor.document().node(hub).type == NodeType::Joint && !editor.document().isWithin(hub, active)) {
        active = hub;
    }
    NodeId best = active;
    for (const Shared<Node>& node : editor.document().nodes) {
        if (measuredRootMotion(clip, active).isZero() && !controls.contains(node->id)
            && measuredRootMotion(clip, node->id).norm() > measuredRootMotion(clip, best).norm()) {
            best = node->id;
        }
    }
    return best;
}

/// Without the axes on which the node only sways.
Vec3 likelyRootMotion(const Clip& clip, NodeId root)
{
    const Vec3 stride = measuredRootMotion(clip, root);
    return (stride.array().abs() < 0.05 * stride.norm()).select(0.0, stride);
}

/// Returns what to tell the user, if anything.
QString spreadAndDescribeSeam(EditorState& state)
{
    const int channels = spreadSeam(state.document, state.clip);
    return channels == 0 ? QString()
                         : "The mismatch at the seam is spread over the cycle, on " + counted(channels, "channel");
}

/// A skeleton that walks away would otherwise be snatched back at the seam.
void cycleInPlace(Editor& editor)
{
    const NodeId root = likelyRoot(editor);
    editor.edit("Set cycle", [&](EditorState& state, const EditContext&) {
        QStringList said;
        restoreSeam(state.document, state.clip);
        setCycle(state.document, state.clip, Cycle());
        if (root != noNode && state.document.node(root).type == NodeType::Joint) {
            if (const Vec3 stride = likelyRootMotion(editor.clip(), root); stride.norm() > 1e-4) {
                Document travelling = editor.document();
                setCycle(travelling, state.clip, Cycle{root, stride});
                restoreInvariants(travelling, editor.document());
                for (const auto& [follower, travel] : travelling.clips[state.clip]->cycle.value_or(Cycle()).followers) {
                    removeRootMotion(state.document, state.clip, follower,
                                     measuredRootMotion(editor.clip(), follower).isZero() ? Vec3::Zero() : travel);
                }
                removeRootMotion(state.document, state.clip, root, stride);
                said << QString("Took %1 units of travel out of “%2”. Cycle and Travel would keep it")
                            .arg(formatNumber(stride.norm()), state.document.node(root).name);
            }
        }
        said << spreadAndDescribeSeam(state);
        said.removeAll(QString());
        if (!said.isEmpty()) {
            emit editor.announced(said.join(". "));
        }
    });
}

/// In the world, from the upright limbs that have IK, or zero. It is twice the step that they are posed in, now or
/// on the first frame. If they stand together, it is 1.4 legs.
Vec3 walkingStride(const Editor& editor)
{
    const Pose rest = restPose(editor.document());
    const auto legOf = [&](const Limb& limb) {
        return Vec3(rest.of(limb.joints.front()).origin() - rest.of(limb.tip).origin());
    };
    std::vector<Limb> legs = limbsOf(editor.document(), editor.clip());
    std::erase_if(legs, [&](const Limb& limb) { return legOf(limb).y() <= 0.8 * legOf(limb).norm(); });
    if (legs.empty()) {
        return Vec3::Zero();
    }
    // A hanging arm is upright too, but its tip is not the lowest.
    const Limb leg = std::ranges::min(legs, {}, [&](const Limb& limb) { return rest.of(limb.tip).origin().y(); });
    const Vec3 toe = editor.document().node(leg.tip).values.vector(Property::IkToe);
    const int axis = std::abs(toe.x()) > std::abs(toe.z()) ? 0 : 2;
    const NodeId other = symmetryOf(editor.document(), editor.clip(), leg.tip).partnerOf(leg.tip);
    const auto stepIn = [&](const Pose& pose) {
        return std::abs((pose.of(leg.tip).origin() - pose.of(other).origin())[axis]);
    };
    const double step =
        std::max(stepIn(editor.pose()), stepIn(editor.evaluator().evaluate(editor.clip().start, Unkeyed::Show)));
    const double length = legOf(leg).norm();
    const double stride = step > 0.2 * length ? 2 * step : 1.4 * length;
    return toe[axis] == 0 ? Vec3::Zero() : Vec3(snapped(std::copysign(stride, toe[axis]), 0.01) * Vec3::Unit(axis));
}

LiveTool travelTool(const Editor& editor)
{
    const NodeId root = likelyRoot(editor);
    const auto& cycle = editor.clip().cycle;
    const Vec3 stride = cycle && cycle->root == root ? cycle->rootMotion : likelyRootMotion(editor.clip(), root);
    const Mat3 own = editor.pose().positionSpace(editor.pose().of(root));
    const Mat3 space = isInvertible(own) ? own : Mat3::Identity();
    return {"Cycle and Travel",
            QString("The clip repeats, and “%1” gains the stride, along the world's axes, each time round.")
                .arg(editor.document().node(root).name),
            {{.label = "Stride",
              .format = {.minimum = -limits::number, .maximum = limits::number},
              .count = 3,
              .vector = stride.isZero(0) ? walkingStride(editor) : Vec3(space * stride)}},
            [root, space](EditorState& state, const EditContext&, const ToolValues& values, Progress&) {
                const Vec3 given(values.data());
                const Vec3 inside = space.inverse() * given;
                const std::optional<Cycle> old = state.document.clips[state.clip]->cycle;
                const Cycle made{root, (inside.array().abs() < 1e-6 * inside.norm()).select(0.0, inside)};
                restoreSeam(state.document, state.clip);
                setCycle(state.document, state.clip, made);
                restoreInvariants(state.document, Document(state.document)); // Finds the targets that travel too.
                if (old && old->root == noNode) {
                    // What was keyed on the spot gains its share of the stride.
                    std::map travellers = state.document.clips[state.clip]->cycle.value_or(made).followers;
                    travellers[root] = made.rootMotion;
                    for (const auto& [node, travel] : travellers) {
                        removeRootMotion(state.document, state.clip, node, -travel);
                    }
                }
                const QString seam = spreadAndDescribeSeam(state);
                return QString("It travels %1 units in %2 frames")
                           .arg(formatNumber(given.norm()), formatNumber(state.document.clips[state.clip]->period()))
                    + ". A stride is two steps" + (seam.isEmpty() ? seam : ". " + seam);
            }};
}

void addCycleCommands(Commands& commands, Editor& editor)
{
    const auto travels = [&editor] {
        const auto& cycle = editor.clip().cycle;
        return cycle && cycle->root != noNode;
    };
    commands.add({.id = "cycle.off",
                  .label = "Not Cyclic",
                  .menu = "Time/Clip",
                  .group = 4,
                  .run = editor.editing("Set cycle",
                                        [](EditorState& state, const EditContext&) {
                                            restoreSeam(state.document, state.clip);
                                            setCycle(state.document, state.clip, {});
                                        }),
                  .checked = [&editor] { return !editor.clip().cycle; }});
    commands.add({.id = "cycle.inPlace",
                  .label = "Cycle in Place",
                  .menu = "Time/Clip",
                  .group = 4,
                  .help = "Repeat the range, with its last keys linked to its first. For a walk, choose Cycle and "
                          "Travel; it can still be exported in place",
                  .run = [&editor] { cycleInPlace(editor); },
                  .checked = [&editor, travels] { return editor.clip().cycle && !travels(); }});
    commands.add({.id = "cycle.travel",
                  .label = "Cycle and Travel…",
                  .menu = "Time/Clip",
                  .group = 4,
                  .help = "Repeat the range, while the node that carries the rest gains a stride each time round",
                  .run =
                      [&] {
                          likelyRoot(editor) == noNode ? emit editor.warned("Select the node that should travel")
                                                       : void(runTool(commands.window(), editor, travelTool(editor)));
                      },
                  .checked = travels});
}

} // namespace

void addClipCommands(Commands& commands, Editor& editor)
{
    for (const int direction : {1, -1}) {
        const bool inserts = direction > 0;
        commands.add({.id = inserts ? "time.insert" : "time.remove",
                      .label = inserts ? "Insert Time…" : "Remove Time…",
                      .menu = "Time",
                      .group = 2,
                      .help = "After the playhead, with a ripple",
                      .run = [&, direction] { runTool(commands.window(), editor, rippleTool(editor, direction)); }});
        commands.add({.id = inserts ? "time.insertOne" : "time.removeOne",
                      .label = inserts ? "Insert a Frame" : "Remove a Frame",
                      .menu = "Time",
                      .group = 2,
                      .keys = inserts ? QStringList{"+", "="} : QStringList{"-"},
                      .help = "After the playhead, with a ripple",
                      .run = editor.editing(inserts ? "Insert time" : "Remove time",
                                            [&editor, direction](EditorState& state, const EditContext& context) {
                                                emit editor.announced(ripple(state, context.frame, direction));
                                            })});
    }
    const auto making = [&editor](const QString& label, int (*make)(Document&, int)) {
        return editor.editing(label, [&editor, make](EditorState& state, const EditContext&) {
            state.clip = make(state.document, state.clip);
            emit editor.announced(QString("This is the clip “%1”. Time ▸ Clip ▸ Rename Clip changes its name")
                                      .arg(state.document.clips[state.clip]->name));
        });
    };
    commands.add({.id = "clip.add",
                  .label = "New Clip",
                  .menu = "Time/Clip",
                  .group = 3,
                  .help = "Another animation of the same nodes",
                  .run = making("New clip", addClip)});
    commands.add({.id = "clip.duplicate",
                  .label = "Duplicate Clip",
                  .menu = "Time/Clip",
                  .group = 3,
                  .run = making("Duplicate clip", duplicateClip)});
    commands.add({.id = "clip.rename", .label = "Rename Clip…", .menu = "Time/Clip", .group = 3, .run = [&] {
                      const QString name = askName(commands.window(), "Rename Clip", editor.clip().name);
                      editor.edit("Rename clip", [&](EditorState& state, const EditContext&) {
                          renameClip(state.document, state.clip, name);
                      });
                  }});
    commands.add(
        {.id = "clip.delete",
         .label = "Delete Clip",
         .menu = "Time/Clip",
         .group = 3,
         .run = editor.editing("Delete clip",
                               [](EditorState& state, const EditContext&) { removeClip(state.document, state.clip); }),
         .enabled = [&] { return editor.document().clips.size() > 1; }});
    addCycleCommands(commands, editor);
}

} // namespace keyarc
