#include "core/edit/art/Groups.h"
#include "core/edit/keys/KeyShapes.h"
#include "core/edit/keys/Setting.h"
#include "core/edit/keys/Staggering.h"
#include "core/eval/Looping.h"
#include "core/eval/Track.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {
namespace {

void staggerSelection(Call& call)
{
    const std::vector<NodeId> nodes =
        call.selection.nodes.size() > 1 ? call.selection.nodes : drawingsOf(call.document, call.selection.active());
    const std::vector<int> steps =
        staggerSteps(call.editor.pose(), nodes, static_cast<StaggerOrder>(call.choice("order")), call.flag("reverse"));
    const KeySelection moved =
        stagger(call.document, call.clip, nodes, steps, call.number("frames"), call.selection.keys);
    if (nodes.size() < 2 || moved.isEmpty()) {
        throw Error("Select several nodes that have keys, or their group");
    }
    call.selection.keys = call.selection.keys.isEmpty() ? KeySelection() : moved;
    const double last = rangeOf(call.currentClip(), moved).end;
    call.report = QString("%1. The last key is on frame %2%3")
                      .arg(counted(nodes.size(), "node"), formatNumber(last),
                           last > call.currentClip().end ? ", past the clip’s end" : "");
}

bool hasEaseAmount(const KeyShape& shape)
{
    return shape.interpolation == Interpolation::Ease && shape.easing.hasAmount();
}

std::optional<Easing> firstEaseWithAmount(const Query& query)
{
    const KeySelection keys = query.keys();
    for (const auto& [id, frames] : keys.asKeyValueRange()) {
        const KeyList list = playedCurve(query.editor.clip(), id).keys;
        for (const double frame : frames) {
            if (const auto index = list.indexAt(frame); index && hasEaseAmount(list.style(*index))) {
                return list.style(*index).easing;
            }
        }
    }
    return {};
}

void setEaseAmounts(Call& call)
{
    if (!firstEaseWithAmount(call)) {
        throw Error("None of those keys has a Back or an Elastic ease. Choose one from Key ▸ Easing first");
    }
    KeySelection keys = call.keys();
    changeShapes(call.document, call.clip, keys, [&](KeyShape& shape) {
        if (hasEaseAmount(shape)) {
            shape.easing.amount = call.number("amount");
            shape.easing.wobbles =
                shape.easing.shape == EaseShape::Elastic ? call.number("wobbles") : shape.easing.wobbles;
        }
    });
}

} // namespace

void declarePacing(OperationTable& table)
{
    table.push_back(
        {.id = "keys.stagger",
         .label = "Stagger…",
         .summary = "Make each selected node, or each child of one, start later than the last",
         .menu = "Key/Retime",
         .group = 2,
         .synonyms = "offset cascade sequence delay overlap",
         .help = "Moves the selected keys or, with none selected, all the keys of each node and of what is below it.",
         .parameters = {parameter::frames("frames", "Frames apart", 2, -1000, 1000),
                        parameter::choice(
                            "order", "Order", "selected", {"selected", "left", "top", "centre", "random"},
                            {"As selected", "From the left", "From the top", "From the centre", "At random"}),
                        parameter::flag("reverse", "The other way round")},
         .remembers = true,
         .needs = need::nodes(),
         .run = staggerSelection});
    table.push_back(
        {.id = "ease.amount",
         .label = "Ease Amount…",
         .summary = "Set how far a Back ease overshoots, and how an Elastic one rings. With no key selected, all that "
                    "are shown",
         .menu = "Key/Easing",
         .group = 4,
         .scope = "keys",
         .synonyms = "overshoot amplitude period spring",
         .help = "At an amount of 1, a Back ease overshoots by a tenth. With more, an Elastic ease rings for longer.",
         .target = Target::Keys,
         .parameters = {parameter::number("amount", "Amount", {},
                                          {.step = 0.01,
                                           .decimals = 2,
                                           .unit = "×",
                                           .minimum = Easing::leastAmount,
                                           .maximum = Easing::mostAmount}),
                        parameter::number("wobbles", "Wobbles", {},
                                          {.step = 0.02, .decimals = 2, .minimum = 0, .maximum = Easing::mostWobbles})},
         .needs = need::channels(),
         .propose =
             [](const Query& query, Form& form) {
                 const Easing easing = firstEaseWithAmount(query).value_or(Easing());
                 form["amount"].value = easing.amount;
                 form["wobbles"].value = easing.wobbles;
                 form["wobbles"].shown = easing.shape == EaseShape::Elastic;
             },
         .run = setEaseAmounts});

    constexpr int twos = 2; // As Property::Hold counts; Property::ClipHold has no "inherited".
    table.push_back(
        {.id = "node.onTwos",
         .label = "Selection on Twos",
         .summary = "Hold each pose of the selection, and all below it, for two frames. No key changes",
         .menu = "Time",
         .group = 8,
         .synonyms = "stepped posterize stop motion threes",
         .parameters = {switchParameter()},
         .needs = need::nodes(),
         .checked =
             [](const Query& query) {
                 const NodeId active = query.editor.selection().active();
                 return active != noNode
                     && fixedValue(query.editor.document(), query.editor.clip(), {active, Property::Hold}).x() >= twos;
             },
         .run =
             [](Call& call) {
                 std::ranges::for_each(call.selection.nodes, [&](NodeId id) {
                     setValue(call.document, call.context, {id, Property::Hold},
                              scalarValue(switchesOn(call) ? twos : 0));
                 });
                 call.report =
                     switchesOn(call) ? "On twos. The keys and curves stay as they are" : "As its parent, or the clip";
             }});
    table.push_back(
        {.id = "clip.onTwos",
         .label = "Clip on Twos",
         .summary = "Hold each pose of this clip for two frames. Cameras stay on ones, and no key changes",
         .menu = "Time",
         .group = 8,
         .synonyms = "stepped posterize stop motion threes",
         .parameters = {switchParameter()},
         .checked =
             [](const Query& query) {
                 return fixedValue(query.editor.document(), query.editor.clip(), {0, Property::ClipHold}).x() > 0;
             },
         .run =
             [](Call& call) {
                 const Address address{0, Property::ClipHold};
                 const Value value = scalarValue(switchesOn(call) ? twos - 1 : 0);
                 value == call.document.stored(address) ? void(call.editClip().fixed.erase(address))
                                                        : void(call.editClip().fixed[address] = value);
             }});
}

} // namespace keyarc
