#include "core/edit/keys/MaterialKeys.h"
#include "core/edit/keys/PointKeys.h"
#include "core/edit/keys/Posing.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/rig/MirroredPose.h"
#include "core/eval/rig/Character.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// The node's keyingSet() and, for a target, the settings of its limb, which the inspector shows as its own. `tips` are
/// by their targets.
std::vector<Address> keyedWith(const Document& document, const EditContext& context,
                               const QMultiHash<NodeId, NodeId>& tips, NodeId id)
{
    std::vector<Address> addresses = keyingSet(document, context, id);
    for (const NodeId tip : tips.values(id)) {
        std::ranges::copy_if(keyingSet(document, context, tip), std::back_inserter(addresses),
                             [](const Address& address) { return infoOf(address.property).topic == Topic::Ik; });
    }
    return addresses;
}

/// Selected points, or a shape key that is being edited, are keyed in place of their node.
std::function<void(Call&)> onKeyingSets(void (*keying)(Document&, const EditContext&, std::span<const Address>))
{
    return [keying](Call& call) {
        const Selection& selection = call.selection;
        QMultiHash<NodeId, NodeId> tips;
        std::ranges::for_each(limbsOf(call.document, call.currentClip()),
                              [&](const Limb& limb) { tips.insert(limb.target, limb.tip); });
        editApart(call.document, selection.nodes, [&](Document& part, NodeId id) {
            std::vector<Address> addresses = keyedWith(part, call.context, tips, id);
            if (id == selection.active() && selection.shape >= 0) {
                addresses = {{id, Property::Weights, selection.shape}};
            } else if (id == selection.active() && !selection.points.empty()) {
                addresses = pointAddresses(part, call.context, id, selection.points);
            }
            keying(part, call.context, addresses);
        });
        if (selection.shape < 0 && selection.points.empty()) {
            keying(call.document, call.context,
                   animatedMaterialAddresses(call.document, call.currentClip(), selection.nodes));
        }
    };
}

void copySelectedPose(Call& call)
{
    const std::vector<NodeId>& nodes = call.selection.nodes;
    const Node& active = call.document.node(nodes.back());
    const bool part =
        active.type == NodeType::Joint && characterOf(call.document, call.currentClip(), nodes).size() > nodes.size();
    call.outcome.clipboard = copyPose(call.document, call.context, nodes);
    call.report = QString("Copied the pose of %1. %2")
                      .arg(nodes.size() == 1 ? "“" + active.name + "”" : counted(nodes.size(), "node"),
                           part ? "For all of the character, choose Edit ▸ Select Whole Character first"
                                : "Paste keys it at the playhead");
}

/// `rounds` is how far after the playhead, in lengths of the clip.
std::function<void(Call&)> pastingMirrored(double rounds)
{
    return [rounds](Call& call) {
        const bool copied = call.editor.clipboard().pose;
        const Clipboard pose =
            copied ? call.editor.clipboard() : copyPose(call.document, call.context, selectedCharacter(call.state));
        const auto count = pasteMirrored(call.document, call.context, pose, rounds).size();
        const double frame = call.context.frame + rounds * (call.currentClip().end - call.currentClip().start);
        call.report = QString("Keyed the %1 pose, mirrored, on frame %2: %3")
                          .arg(copied ? "copied" : "present", formatNumber(frame), counted(count, "node"));
    };
}

} // namespace

void declarePoses(OperationTable& table)
{
    table.push_back(
        {.id = "key.set",
         .label = "Set Key",
         .summary = "Key the selection's transform, and whatever else is animated on it or in its materials",
         .menu = "Key",
         .keys = {"S"},
         .blender = {{"I"}},
         .synonyms = "insert keyframe",
         .needs = need::nodes(),
         .run = onKeyingSets(setKeys)});
    table.push_back({.id = "key.remove",
                     .label = "Remove Key",
                     .summary = "Remove the selection's keys on this frame",
                     .menu = "Key",
                     .keys = {"Alt+S"},
                     .blender = {{"Alt+I"}},
                     .synonyms = "delete keyframe",
                     .needs = need::nodes(),
                     .run = onKeyingSets(removeKeys)});
    table.push_back({.id = "key.clear",
                     .label = "Remove Animation",
                     .summary = "Remove all of the selection's keys in this clip, keeping this pose",
                     .menu = "Key",
                     .synonyms = "clear keyframes",
                     .needs = need::nodes(),
                     .run = onKeyingSets(removeAnimation)});
    table.push_back(
        {.id = "key.character",
         .label = "Key Whole Character",
         .summary = "Key every joint, target and pole of the character that the selection belongs to",
         .menu = "Key",
         .keys = {"Shift+A"},
         .blender = {{"K"}},
         .synonyms = "keying set",
         .step = "Key character",
         .run = [](Call& call) {
             const std::vector<NodeId> nodes = selectedCharacter(call.state);
             editApart(call.document, nodes, [&](Document& part, NodeId id) {
                 setKeys(part, call.context, keyingSet(part, call.context, id));
             });
             call.report =
                 QString("Keyed %1 on frame %2").arg(counted(nodes.size(), "node"), formatNumber(call.context.frame));
         }});

    const Need unkeyed{"There are no unkeyed changes",
                       [](const Query& query) { return !query.editor.clip().unkeyed.empty(); }};
    table.push_back({.id = "unkeyed.key",
                     .label = "Key Them",
                     .summary = "Key the nearest unkeyed changes, on the frame where they were made",
                     .menu = "Key/Unkeyed Changes",
                     .step = "Key changes",
                     .needs = unkeyed,
                     .run = [](Call& call) {
                         EditContext there = call.context;
                         there.frame = nearestUnkeyedFrame(call.editor);
                         keyUnkeyed(call.document, there);
                     }});
    table.push_back({.id = "unkeyed.discard",
                     .label = "Discard Them",
                     .summary = "Discard the nearest unkeyed changes",
                     .menu = "Key/Unkeyed Changes",
                     .step = "Discard changes",
                     .needs = unkeyed,
                     .run = [](Call& call) { call.editClip().unkeyed.erase(nearestUnkeyedFrame(call.editor)); }});

    table.push_back({.id = "pose.tween",
                     .label = "Tween…",
                     .summary = "Key a breakdown between the poses on either side",
                     .menu = "Key",
                     .group = 1,
                     .keys = {"Shift+E"},
                     .synonyms = "inbetween breakdowner",
                     .help = "Keys a breakdown between the selection's previous pose, at 0%, and its next, at 100%.",
                     .parameters = {parameter::number("amount", "Amount", 50,
                                                      {.step = 0.5,
                                                       .decimals = 0,
                                                       .unit = "%",
                                                       .minimum = -100,
                                                       .maximum = 200,
                                                       .slider = true,
                                                       .typedFractions = true})},
                     .needs = need::nodes(),
                     .run = [](Call& call) {
                         const FrameRange poses =
                             tween(call.document, call.context, call.selection.nodes, call.number("amount") / 100);
                         call.report = QString("Keyed a breakdown on frame %1, between the poses on %2 and %3")
                                           .arg(formatNumber(call.context.frame), formatNumber(poses.start, 2),
                                                formatNumber(poses.end, 2));
                     }});
    table.push_back(
        {.id = "pose.carry",
         .label = "Carry Pose to Frame…",
         .summary = "Key this pose on another frame",
         .menu = "Key",
         .group = 1,
         .keys = {"Shift+C"},
         .synonyms = "propagate hold",
         .help = "Keys the selection's present pose on another frame. Shift+drag in the timeline does the same.",
         .step = "Carry pose",
         .parameters = {parameter::frame("frame", "To frame")},
         .needs = need::nodes(),
         .propose = [](const Query& query, Form& form) { form["frame"].value = query.editor.clip().end; },
         .run =
             [](Call& call) {
                 carryPose(call.document, call.context, call.selection.nodes, call.number("frame"));
                 call.outcome.frame = call.number("frame");
                 call.report = QString("Frame %1 has the pose of frame %2")
                                   .arg(formatNumber(call.number("frame")), formatNumber(call.context.frame));
             }});
    table.push_back({.id = "pose.copy",
                     .label = "Copy Pose",
                     .summary = "Copy the selection's pose, to paste on another frame, clip or character",
                     .menu = "Edit",
                     .group = 1,
                     .keys = {"Ctrl+Shift+C", "Ctrl+C"},
                     .needs = need::nodes(),
                     .run = copySelectedPose});
    table.push_back({.id = "pose.pasteMirrored",
                     .label = "Paste Pose Mirrored",
                     .summary = "Key the copied pose, or else the present one, with left and right exchanged",
                     .menu = "Edit",
                     .group = 1,
                     .keys = {"Ctrl+Shift+V"},
                     .synonyms = "flip",
                     .step = "Paste mirrored",
                     .run = pastingMirrored(0)});
    table.push_back(
        {.id = "pose.pasteOpposite",
         .label = "Paste Mirrored Half a Cycle Later",
         .summary = "Key the mirrored pose half the clip after the playhead, moved on by half the root motion",
         .menu = "Edit",
         .group = 1,
         .keys = {"Ctrl+Alt+V"},
         .step = "Paste mirrored",
         .run = pastingMirrored(0.5)});
}

} // namespace keyarc
