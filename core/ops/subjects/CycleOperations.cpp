#include "core/edit/clips/RootMotion.h"
#include "core/edit/clips/Seams.h"
#include "core/edit/clips/Timing.h"
#include "core/edit/motion/Travel.h"
#include "core/ops/BoneMaps.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

bool hasRootMotion(const Query& query)
{
    const auto& cycle = query.editor.clip().cycle;
    return cycle && cycle->root != noNode;
}

NodeId cycleRoot(const Query& query)
{
    return likelyRoot(query.editor.document(), query.editor.clip(), query.editor.selection().active());
}

/// From the space of the root's position to the world.
Mat3 rootSpace(const Query& query, NodeId root)
{
    const Pose pose = query.editor.evaluator().evaluateKeyed(query.editor.frame());
    const Mat3 space = pose.positionSpace(pose.of(root));
    return isInvertible(space) ? space : Mat3::Identity();
}

/// Returns a sentence for the report, or none.
QStringList closeSeam(Call& call)
{
    const int channels = spreadSeam(call.document, call.clip);
    return channels == 0
        ? QStringList()
        : QStringList("The mismatch at the seam is spread over the cycle, on " + counted(channels, "channel"));
}

void proposeRootMotion(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const NodeId root = cycleRoot(query);
    if (root == noNode) {
        throw Error("Select the node that should travel");
    }
    const auto& cycle = editor.clip().cycle;
    const Vec3 own = cycle && cycle->root == root ? cycle->rootMotion : likelyRootMotion(editor.clip(), root);
    form.help = QString("The clip repeats, and “%1” moves this far along the world's axes each time round.")
                    .arg(editor.document().node(root).name);
    form["motion"].value = numberList(own.isZero(0) ? walkingRootMotion(editor.evaluator(), editor.pose())
                                                    : Vec3(rootSpace(query, root) * own));
}

} // namespace

void declareCycles(OperationTable& table)
{
    table.push_back({.id = "cycle.off",
                     .label = "Not Cyclic",
                     .summary = "Play the clip once, without linking its ends",
                     .menu = "Time/Clip",
                     .group = 4,
                     .step = "Set cycle",
                     .checked = [](const Query& query) { return !query.editor.clip().cycle; },
                     .run =
                         [](Call& call) {
                             restoreSeam(call.document, call.clip);
                             setCycle(call.document, call.clip, {});
                         }});
    table.push_back(
        {.id = "cycle.inPlace",
         .label = "Cycle in Place",
         .summary = "Repeat the range, with its last keys linked to its first. For a walk, choose Cycle with Root "
                    "Motion; it can still be exported in place",
         .menu = "Time/Clip",
         .group = 4,
         .synonyms = "loop treadmill",
         .step = "Set cycle",
         .checked = [](const Query& query) { return query.editor.clip().cycle && !hasRootMotion(query); },
         .run =
             [](Call& call) {
                 const NodeId root = cycleRoot(call);
                 QStringList said;
                 // Plants are in the world, so they would be left behind.
                 if (!call.currentClip().plants.empty() && root != noNode
                     && call.document.node(root).type == NodeType::Joint
                     && likelyRootMotion(call.currentClip(), root).norm() > 1e-4) {
                     playInPlace(call.document, call.clip, requireSkeleton(call.state), false, call.progress);
                     call.selection = {call.selection.nodes};
                     said << "The travel is gone, and the plants have become keys. To keep them, undo this and export "
                             "in place";
                 }
                 if (const double distance = cycleInPlace(call.document, call.clip, root); distance > 0) {
                     said << QString("Took %1 units of root motion out of “%2”. Cycle with Root Motion would keep it")
                                 .arg(formatNumber(distance), call.document.node(root).name);
                 }
                 call.report = (said + closeSeam(call)).join(". ");
             }});
    table.push_back({.id = "cycle.rootMotion",
                     .label = "Cycle with Root Motion…",
                     .summary = "Repeat the range, while the root moves on by the same distance each time round",
                     .menu = "Time/Clip",
                     .group = 4,
                     .synonyms = "loop walk stride travel",
                     .parameters = {parameter::vector("motion", "Root motion")},
                     .checked = hasRootMotion,
                     .propose = proposeRootMotion,
                     .run = [](Call& call) {
                         const NodeId root = cycleRoot(call);
                         cycleWithRootMotion(call.document, call.clip, root,
                                             rootSpace(call, root).inverse() * call.vector("motion"));
                         const QString moves =
                             QString("It travels %1 units in %2 frames. For a walk, that is two steps")
                                 .arg(formatNumber(call.vector("motion").norm()),
                                      formatNumber(call.currentClip().period()));
                         call.report = (QStringList(moves) + closeSeam(call)).join(". ");
                     }});
}

} // namespace keyarc
