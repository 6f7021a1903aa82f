#include "core/edit/clips/ClipLayers.h"
#include "core/edit/clips/Layers.h"
#include "core/ops/subjects/ClipSubjects.h"

namespace keyarc {

namespace {

/// The id of the layer that "layer" names, or else the active one's.
int chosenLayer(const Query& query)
{
    return query.has("layer") ? layerNumbered(query.editor.clip(), query.integer("layer")) : query.editor.layer();
}

void declareLayerSettings(OperationTable& table, const QString& menu)
{
    const auto add = [&](Operation operation) {
        operation.menu = menu;
        operation.group = 5;
        operation.parameters.push_back(
            parameter::integer("layer", "The layer, counted from 1 above the base; the active one unless given", {}, 1,
                               1e6)
                .hidden());
        operation.needs = {"Choose a layer above the base first",
                           [](const Query& query) { return chosenLayer(query) != baseLayer; }};
        table.push_back(std::move(operation));
    };
    const auto isSet = [](bool Layer::* member) {
        return [member](const Query& query) {
            return chosenLayer(query) != baseLayer && query.editor.clip().layer(chosenLayer(query)).*member;
        };
    };
    add({.id = "layer.override",
         .label = "Override Layers Below",
         .summary = "Have the layer’s keys replace the motion below, or add to it. They are converted",
         .synonyms = "replace blend mode additive",
         .step = "Set layer mode",
         .parameters = {switchParameter()},
         .checked = isSet(&Layer::overrides),
         .run = [](Call& call) {
             setLayerOverrides(call.document, call.clip, chosenLayer(call), switchesOn(call), call.progress);
         }});
    add({.id = "layer.mask",
         .label = "Mask Layer…",
         .summary = "Have the layer play on one part of the body, fading in over a few joints",
         .synonyms = "avatar mask bone filter",
         .parameters = {partParameter("upper-body"), softnessParameter()},
         .run = [](Call& call) {
             auto mask = maskOf(call);
             editLayer(call.document, call.clip, chosenLayer(call)).mask = std::move(mask);
         }});
    add({.id = "layer.solo",
         .label = "Solo Layer",
         .summary = "Play only the base and the soloed layers",
         .step = "Solo or unsolo layer",
         .parameters = {switchParameter()},
         .checked = isSet(&Layer::solo),
         .run = [](Call& call) { editLayer(call.document, call.clip, chosenLayer(call)).solo = switchesOn(call); }});
    for (const int step : {1, -1}) {
        add({.id = step > 0 ? "layer.raise" : "layer.lower",
             .label = step > 0 ? "Move Layer Up" : "Move Layer Down",
             .summary = QString("Swap the layer with the one %1 it").arg(step > 0 ? "above" : "below"),
             .synonyms = "reorder",
             .run = [step](Call& call) {
                 const int place = layerNumber(call.currentClip(), chosenLayer(call)) - 1 + step;
                 if (place < 0 || place >= std::ssize(call.currentClip().layers)) {
                     throw Error(step > 0 ? "It is the top layer already" : "It is the lowest layer already");
                 }
                 call.state.layer = moveLayer(call.document, call.clip, chosenLayer(call), place);
                 call.selection.keys.clear();
             }});
    }
    add({.id = "layer.mergeDown",
         .label = "Merge Layer Down",
         .summary = "Write the layer into the one below it, and keep the motion",
         .run = [](Call& call) {
             call.state.layer = mergeLayerDown(call.document, call.clip, chosenLayer(call), call.progress);
             call.selection.keys.clear();
         }});
}

} // namespace

void declareLayers(OperationTable& table)
{
    const Need onLayer{"Choose a layer above the base first",
                       [](const Query& query) { return query.editor.layer() != baseLayer; }};
    const QString menu = "Key/Layers";
    table.push_back({.id = "layer.add",
                     .label = "New Layer",
                     .summary = "Add a layer. Keys set on it are added to the motion below",
                     .menu = menu,
                     .group = 4,
                     .synonyms = "additive animation layer nla",
                     .run = [](Call& call) {
                         call.state.layer = addLayer(call.document, call.clip);
                         call.selection.keys.clear();
                     }});
    table.push_back(
        {.id = "layer.fromClip",
         .label = "Add Clip as Layer…",
         .summary = "Play a copy of another clip over this one from the playhead, such as an attack over a walk",
         .menu = menu,
         .group = 4,
         .synonyms = "override upper body",
         .parameters = {parameter::choice("clip", "Clip", {}, {}), partParameter("whole"), softnessParameter(),
                        parameter::frames("fade", "Fade in and out over", 4, 0, 1000)},
         .propose = [](const Query& query, Form& form) { offerClips(query, form["clip"]); },
         .run =
             [](Call& call) {
                 auto mask = maskOf(call);
                 call.state.layer =
                     addClipAsLayer(call.document, call.clip, clipCalled(call.document, call.text("clip")),
                                    call.context.frame, call.number("fade"), call.progress);
                 editLayer(call.document, call.clip, call.state.layer).mask = std::move(mask);
                 call.selection.keys.clear();
             }});
    table.push_back({.id = "layer.remove",
                     .label = "Delete Layer",
                     .summary = "Delete the active layer, with its keys",
                     .menu = menu,
                     .group = 4,
                     .needs = onLayer,
                     .run = [](Call& call) { removeLayer(call.document, call.clip, call.state.layer); }});
    table.push_back(
        {.id = "layer.zero",
         .label = "Set Zero Key",
         .summary = "Key the layer to add nothing to the selection here, so that a correction fades in or out",
         .menu = menu,
         .group = 4,
         .needs = {"Choose a layer above the base, and select a node",
                   [onLayer](const Query& query) { return onLayer.holds(query) && need::nodes().holds(query); }},
         .run = [](Call& call) { setZeroKeys(call.document, call.context, call.selection.nodes); }});
    table.push_back(
        {.id = "layer.merge",
         .label = "Merge Layers into Base",
         .summary = "Write what the layers come to into the base's keys. Muted layers stay",
         .menu = menu,
         .group = 4,
         .synonyms = "flatten collapse",
         .step = "Merge layers",
         .needs = {"No layer adds anything",
                   [](const Query& query) { return !std::ranges::all_of(query.editor.clip().layers, &Layer::muted); }},
         .run = [](Call& call) { mergeLayers(call.document, call.clip, call.progress); }});
    const Parameter layer = parameter::integer("layer", "The layer, counted from 1 above the base", 1, 1, 1e6);
    table.push_back({.id = "layer.rename",
                     .label = "Rename Layer",
                     .summary = "Change a layer's name",
                     .parameters = {layer, parameter::text("name", "Name")},
                     .run = [](Call& call) {
                         renameLayer(call.document, call.clip, layerNumbered(call.currentClip(), call.integer("layer")),
                                     call.text("name"));
                     }});
    table.push_back(
        {.id = "layer.mute",
         .label = "Mute Layer",
         .summary = "Have a layer add nothing, or add again",
         .step = "Mute or unmute layer",
         .parameters = {layer, parameter::flag("on", "Muted", true)},
         .run = [](Call& call) { editLayer(call.document, call.clip, chosenLayer(call)).muted = call.flag("on"); }});
    declareLayerSettings(table, menu);
}

} // namespace keyarc
