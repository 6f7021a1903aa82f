#include "core/edit/keys/KeySliders.h"
#include "core/edit/keys/Recording.h"
#include "core/edit/nodes/Transforming.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

/// The selected keys or, with none, the selected nodes' keys at the playhead.
KeySelection slidKeys(const Query& query)
{
    const SceneEditor& editor = query.editor;
    if (query.overridesSelection() || !editor.selection().keys.isEmpty()) {
        return query.keys();
    }
    return editor.selection().nodes.empty()
        ? KeySelection()
        : keysBetween(editor.clip(), editor.selectedChannels(), editor.frame(), editor.frame());
}

void record(Call& call)
{
    const QList<double> frames = call.numbers("frames");
    const QList<double> places = call.numbers("places");
    if (places.size() != 3 * frames.size()) {
        throw BadArguments("places: expected three numbers for each frame");
    }
    std::map<double, Vec3> path;
    for (int index = 0; index < frames.size(); ++index) {
        path[frames[index]] = Vec3(places.constData() + qsizetype{3} * index);
    }
    const NodeId node = handleOf(call.editor.pose(), call.selection.active(), false);
    const int keys = keyRecording(call.document, call.context, node, path, call.number("smoothing") / 100);
    call.report = QString("Recorded frames %1 to %2 as %3")
                      .arg(formatNumber(std::ceil(path.begin()->first)), formatNumber(std::floor(path.rbegin()->first)),
                           counted(keys, "key"));
}

} // namespace

void declareSliders(OperationTable& table)
{
    const auto add = [&](KeySlider slider, Operation operation) {
        const bool timed = slider == KeySlider::Offset;
        operation.menu = "Key/Sliders";
        operation.group = 4;
        operation.target = Target::SelectedKeys;
        operation.parameters = {
            timed ? parameter::frames("amount", "Frames later", 1, -1000, 1000)
                  : parameter::number(
                        "amount", "Amount", 50,
                        {.step = 0.5, .decimals = 0, .unit = "%", .minimum = -100, .maximum = 100, .slider = true})};
        operation.needs = {"Select some keys, or a node that has keys on this frame",
                           [](const Query& query) { return !slidKeys(query).isEmpty(); }};
        operation.run = [=](Call& call) {
            KeySelection keys = slidKeys(call);
            const auto isFrozen = [&](const ChannelId& id) {
                return call.currentClip().channel(id)->frozen.has_value();
            };
            if (slider == KeySlider::Frozen && std::ranges::none_of(keys.keys(), isFrozen)) {
                throw Error(
                    "None of these curves has a frozen copy. Choose Curve ▸ Freeze a Copy before you change them");
            }
            slideKeys(call.document, call.clip, keys, slider, call.number("amount") / (timed ? 1 : 100));
        };
        table.push_back(operation);
    };
    add(KeySlider::Push,
        {.id = "keys.push",
         .label = "Push or Relax…",
         .summary = "Move the keys away from the line between their neighbours or, below zero, toward it",
         .synonyms = "exaggerate pull"});
    add(KeySlider::Ease,
        {.id = "keys.favour",
         .label = "Ease to Neighbour…",
         .summary = "Move the keys toward the next key or, below zero, the previous one",
         .synonyms = "favor blend to neighbor"});
    add(KeySlider::Default,
        {.id = "keys.toDefault",
         .label = "Blend to Default…",
         .summary = "Move the keys toward the rest pose or, below zero, away from it"});
    add(KeySlider::Frozen,
        {.id = "keys.toFrozen",
         .label = "Blend to Frozen…",
         .summary = "Move the keys toward their curves’ frozen copies or, below zero, away from them",
         .synonyms = "buffer curve"});
    add(KeySlider::Offset,
        {.id = "keys.offset",
         .label = "Offset in Time…",
         .summary = "Play the motion later or earlier, while the keys stay on their frames",
         .synonyms = "overlap delay time offsetter"});
    table.push_back(
        {.id = "motion.record",
         .label = "Record",
         .summary = "Key the active node along a recorded path, with a few smooth keys",
         .parameters = {parameter::other(ParameterType::Numbers, "frames", "The frames of the samples"),
                        parameter::other(ParameterType::Numbers, "places", "X, Y and Z in the world for each"),
                        parameter::number("smoothing", "How far it may stray, as a share of the path’s size", 2,
                                          {.unit = "%", .minimum = 0, .maximum = 50})},
         .resting = false,
         .needs = need::nodes(),
         .run = record});
}

} // namespace keyarc
