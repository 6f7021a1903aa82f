#include "core/edit/clips/Layers.h"
#include "core/ops/Addresses.h"
#include "core/ops/subjects/Subjects.h"

namespace keyarc {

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
         .summary = "Write what the layers add into the base's keys. Muted layers stay",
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
    table.push_back({.id = "layer.mute",
                     .label = "Mute Layer",
                     .summary = "Have a layer add nothing, or add again",
                     .step = "Mute or unmute layer",
                     .parameters = {layer, parameter::flag("on", "Muted", true)},
                     .run = [](Call& call) {
                         setLayerMuted(call.document, call.clip,
                                       layerNumbered(call.currentClip(), call.integer("layer")), call.flag("on"));
                     }});
}

} // namespace keyarc
