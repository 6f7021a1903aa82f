#include "core/edit/motion/Cleaning.h"
#include "core/ops/subjects/MotionSubjects.h"
#include "core/scene/Units.h"

namespace keyarc {
namespace {

void cleanTheFeet(Call& call)
{
    const CleanedFeet cleaned =
        cleanFeet(call.document, call.clip, requireHumanoid(call.state), toleranceOf(call), call.progress);
    call.selection = {call.selection.nodes};
    call.report = QString("%1. Standing feet slid by %2, and now by %3")
                      .arg(counted(cleaned.keyed.plants, "plant"), percentOfLeg(cleaned.slideBefore),
                           percentOfLeg(cleaned.slideAfter))
        + (cleaned.uprighted ? ". The capture was set upright" : "");
}

void removeNoise(Call& call)
{
    const std::vector<NodeId> only = call.flag("selected") ? call.selection.nodes : std::vector<NodeId>();
    if (call.flag("selected") && only.empty()) {
        throw Error("Select some joints first");
    }
    const Denoised done = denoiseClip(call.document, call.clip, requireSkeleton(call.state), only,
                                      {call.flag("spikes"), call.number("cutoff")}, toleranceOf(call), call.progress);
    call.selection = {call.selection.nodes};
    call.report = QString("Removed %1. No joint moved by more than %2. It has %3")
                      .arg(counted(done.spikes, "spike"), percentOfLeg(done.farthest), counted(done.keys, "key"));
}

void proposeLoop(const Query& query, Form& form)
{
    if (query.has("start") && query.has("end")) {
        return;
    }
    const CharacterEdit edit(query.editor.document(), query.editor.clipIndex(), requireSkeleton(query.editor.state()),
                             captureTolerance, true);
    const std::vector<LoopPoints> loops = findLoops(edit.physique, edit.motion, 4);
    form["start"].value = edit.motion.frame(loops.front().span.first);
    form["end"].value = edit.motion.frame(loops.front().span.last);
    form.help = "The best ranges first, judged by pose and speed. Their two ends differ by:";
    for (const auto& [span, mismatch] : loops) {
        form.help += QString("\n    %1 to %2:  %3")
                         .arg(formatNumber(edit.motion.frame(span.first)), formatNumber(edit.motion.frame(span.last)),
                              percentOfLeg(mismatch));
    }
}

void loopTheClip(Call& call)
{
    const MadeLoop loop = makeLoop(call.document, call.clip, requireSkeleton(call.state),
                                   {call.number("start"), call.number("end")}, toleranceOf(call), call.progress);
    const Clip& clip = call.currentClip();
    call.selection = {call.selection.nodes};
    call.outcome.frame = clip.start;
    call.report =
        QString("Frames %1 to %2 loop, with %3 and %4. %5")
            .arg(
                formatNumber(clip.start), formatNumber(clip.end), counted(loop.keyed.plants, "plant"),
                counted(loop.keyed.keys, "key"),
                loop.travel > 0
                    ? QString("Each round travels %1 %2").arg(formatNumber(loop.travel), unitName(call.document.unit()))
                    : "It stays in place");
}

} // namespace

void declareCaptures(OperationTable& table)
{
    table.push_back({.id = "motion.cleanFeet",
                     .label = "Clean Feet",
                     .summary = "Find where the feet stand, and plant them on the floor with the roll that they have",
                     .menu = "Motion",
                     .group = 1,
                     .synonyms = "foot sliding skate lock contacts mocap cleanup",
                     .parameters = {toleranceParameter().hidden()},
                     .resting = false,
                     .needs = needsNodes(),
                     .run = cleanTheFeet});
    table.push_back({.id = "motion.denoise",
                     .label = "Remove Spikes and Jitter…",
                     .summary = "Filter a capture’s noise out of the character’s joints, and key them again sparsely",
                     .menu = "Motion",
                     .group = 1,
                     .synonyms = "smooth butterworth peak removal mocap cleanup",
                     .help = "Motion at the cutoff is halved, and slower motion is kept. A spike is a jump that is "
                             "undone within a tenth of a second.",
                     .parameters = {parameter::flag("spikes", "Remove spikes", true),
                                    parameter::number("cutoff", "Cutoff", DenoiseSettings().cutoff,
                                                      {.step = 0.05,
                                                       .decimals = 1,
                                                       .unit = " Hz",
                                                       .minimum = 0,
                                                       .maximum = 60,
                                                       .lowestText = "No smoothing"}),
                                    toleranceParameter(), parameter::flag("selected", "Only the selected joints")},
                     .remembers = true,
                     .resting = false,
                     .needs = needsNodes(),
                     .run = removeNoise});
    table.push_back(
        {.id = "motion.makeLoop",
         .label = "Make Loop…",
         .summary = "Make the stretch of the clip that loops best a seamless cycle, with its feet planted",
         .menu = "Motion",
         .group = 1,
         .synonyms = "cycle seam repeat",
         .parameters = {parameter::frame("start", "From"), parameter::frame("end", "To"), toleranceParameter()},
         .resting = false,
         .needs = needsNodes(),
         .propose = proposeLoop,
         .run = loopTheClip});
}

} // namespace keyarc
