#include "core/edit/motion/Cleaning.h"
#include "core/edit/nodes/Apart.h"
#include "core/edit/rig/Feet.h"
#include "core/edit/rig/Planting.h"
#include "core/ops/Selected.h"
#include "core/ops/subjects/MotionSubjects.h"

namespace keyarc {
namespace {

/// A long ease holds the foot back while the body moves on, so one that a leg could not follow is offered shorter.
Plant withinReach(const SceneEditor& editor, Plant plant)
{
    if (linkOf(editor.document(), editor.clip(), plant.node, Property::IkTarget) == noNode) {
        return plant;
    }
    Document tried = editor.document();
    try {
        plantFoot(tried, editor.clipIndex(), plant);
    } catch (const Error&) {
        return plant; // The dialog will say why.
    }
    for (const double frame : framesOutOfReach(tried, editor.clipIndex(), plant)) {
        plant.easeIn = frame < plant.start ? 1 : plant.easeIn;
        plant.easeOut = frame > plant.end ? 1 : plant.easeOut;
    }
    return plant;
}

QString reachWarning(const Document& document, int clip)
{
    const Plant& plant = document.clips[clip]->plants.back();
    const std::vector<double> frames = framesOutOfReach(document, clip, plant);
    if (frames.empty()) {
        return {};
    }
    const bool holding = std::ranges::any_of(frames, [&](double at) { return at >= plant.start && at <= plant.end; });
    return QString(". It is out of reach on frame %1%2: shorten the %3, or lower the hips")
        .arg(formatNumber(frames.front()), frames.size() > 1 ? QString(" and %1 more").arg(frames.size() - 1) : "",
             holding ? "plant" : "ease");
}

/// The humanoid whose foot this is, and its side.
std::optional<std::pair<Humanoid, int>> humanFoot(const Document& document, NodeId foot)
{
    for (const Humanoid& map : humanoidsOf(document)) {
        for (const int side : bothSides) {
            if (map.leg(side)[2] == foot && map.isComplete()) {
                return {{map, side}};
            }
        }
    }
    return {};
}

/// Whether the leg plays a capture: dense keys on its thigh, or the IK that planting a capture's feet gave it.
bool playsCapture(const Clip& clip, const std::array<NodeId, 3>& leg)
{
    const auto isDense = [&](const ChannelMap::Entry& entry) {
        return entry.second.curve.keys.size() > std::max(12.0, (clip.end - clip.start) / 8);
    };
    const auto hasNoEases = [](const Plant& plant) { return plant.easeIn == 0 && plant.easeOut == 0; };
    const Channel* roll = clip.channel({{leg[2], Property::IkRoll}});
    const bool fitted = roll && roll->curve.keys.style(0).tangent == Tangent::Free;
    return std::ranges::any_of(clip.channels.ofNode(leg[0]), isDense)
        || (std::ranges::any_of(clip.plants, hasNoEases) && (fitted || !roll));
}

/// The range of the footfall at the playhead, if the selection is one foot of a capture. On a leg that was posed by
/// hand, the animator says where it stands.
std::optional<FrameRange> capturedFootfall(const SceneEditor& editor)
{
    const std::vector<NodeId> feet = selectedTips(editor.state());
    const auto foot =
        feet.size() == 1 && !editor.clip().cycle ? humanFoot(editor.document(), feet.front()) : std::nullopt;
    if (!foot || !playsCapture(editor.clip(), foot->first.leg(foot->second))) {
        return {};
    }
    return footfallAt(editor.document(), editor.clipIndex(), foot->first, foot->second, editor.frame());
}

void proposePlant(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const Clip& clip = editor.clip();
    const NodeId active = selectedTips(editor.state()).back();
    const int old = plantAt(clip, active, editor.frame());
    const double length = clip.cycle ? std::floor(clip.period() / 2) : std::round(editor.document().fps / 2);
    const auto footfall = old >= 0 || clip.preview ? std::nullopt : capturedFootfall(editor);
    const FrameRange usual =
        footfall.value_or(clip.preview.value_or(FrameRange{editor.frame(), editor.frame() + length}));
    form["roll"].shown = footfall.has_value();
    form["roll"].value = footfall && !query.has("start");
    if (footfall) {
        form.help =
            "These are the frames on which the foot stands. Keeping its roll puts both legs in IK; otherwise it "
            "keeps the place and rotation of its first frame.";
    }
    const double start = query.has("start") ? query.number("start") : usual.start;
    const double end = query.has("end") ? query.number("end") : start + usual.end - usual.start;
    const Plant plant = old >= 0 ? clip.plants[old] : withinReach(editor, {active, start, end});
    form["start"].value = plant.start;
    form["end"].value = plant.end;
    form["ease_in"].value = plant.easeIn;
    form["ease_out"].value = plant.easeOut;
}

void plantSelection(Call& call)
{
    const std::vector<NodeId> feet = selectedTips(call.state);
    requireLimbEnds(call.document, feet);
    if (const auto foot = call.flag("roll") ? humanFoot(call.document, feet.back()) : std::nullopt) {
        plantFootfall(call.document, call.clip, foot->first, foot->second, {call.number("start"), call.number("end")},
                      call.progress);
        call.report = QString("Planted from frame %1 to %2, with its roll")
                          .arg(formatNumber(call.number("start")), formatNumber(call.number("end")));
        return;
    }
    editApart(call.document, feet, [&](Document& part, NodeId foot) {
        plantFoot(part, call.clip,
                  {foot, call.number("start"), call.number("end"), call.number("ease_in"), call.number("ease_out")},
                  call.context.stepped);
    });
    call.report =
        QString("Planted from frame %1 to %2").arg(formatNumber(call.number("start")), formatNumber(call.number("end")))
        + reachWarning(call.document, call.clip);
    if (const auto& cycle = call.currentClip().cycle; cycle && cycle->root == noNode) {
        call.report += ". This cycle is in place, so the foot will not slide back. For a walk, choose Time ▸ Clip ▸ "
                       "Cycle with Root Motion; an export can still be in place";
    }
}

void unplant(Call& call)
{
    Clip& clip = call.editClip();
    for (const NodeId foot : selectedTips(call.state)) {
        if (const int index = plantAt(clip, foot, call.context.frame); index >= 0) {
            clip.plants.erase(clip.plants.begin() + index);
        }
    }
    call.selection.plant = -1;
    if (clip.plants.size() == call.editor.clip().plants.size()) {
        throw Error(
            "The selection is not planted on this frame. Move the playhead onto a plant’s bar in the dope sheet");
    }
}

} // namespace

void declarePlants(OperationTable& table)
{
    table.push_back({.id = "plant.add",
                     .label = "Plant Foot…",
                     .summary = "Hold the selected foot or hand still over a range of frames",
                     .menu = "Rig",
                     .group = 4,
                     .keys = {"Shift+F"},
                     .synonyms = "foot lock contact sliding",
                     .help = "The foot keeps the place and rotation of its first frame, whatever the body does. For a "
                             "heel strike or a toe-off, key Foot roll in the inspector.",
                     .parameters = {parameter::frame("start", "From"), parameter::frame("end", "To"),
                                    parameter::frames("ease_in", "Ease in", {}, 0, 1000),
                                    parameter::frames("ease_out", "Ease out", {}, 0, 1000),
                                    parameter::flag("roll", "Keep a humanoid’s heel-to-toe roll", {})},
                     .resting = false,
                     .needs = need::nodes(),
                     .propose = proposePlant,
                     .run = plantSelection});
    table.push_back({.id = "plant.remove",
                     .label = "Remove Plant",
                     .summary = "Remove the selection's plant at the playhead",
                     .menu = "Rig",
                     .group = 4,
                     .resting = false,
                     .needs = {"The selection has no IK. Select a hand or a foot, and choose Rig ▸ Add IK",
                               [](const Query& query) {
                                   return need::nodes().holds(query) && !selectedLimbs(query.editor.state()).empty();
                               }},
                     .run = unplant});
}

} // namespace keyarc
