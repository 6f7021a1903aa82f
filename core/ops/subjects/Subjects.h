#pragma once

#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/ops/Operation.h"

namespace keyarc {

using OperationTable = std::vector<Operation>;

// Each adds the operations of one subject, and is defined in the file of that name.
void declareAdding(OperationTable& table);
void declareNodes(OperationTable& table);
void declareSelecting(OperationTable& table);
void declareTransforms(OperationTable& table);
void declareCameras(OperationTable& table);
void declareMaterials(OperationTable& table);
void declareImports(OperationTable& table);
void declareProperties(OperationTable& table);
void declarePoses(OperationTable& table);
void declareKeys(OperationTable& table);
void declareKeyTiming(OperationTable& table);
void declareKeyShapes(OperationTable& table);
void declareCurves(OperationTable& table);
void declareChannels(OperationTable& table);
void declareLayers(OperationTable& table);
void declareClips(OperationTable& table);
void declareClipTools(OperationTable& table);
void declareStrips(OperationTable& table);
void declareTracks(OperationTable& table);
void declareLibrary(OperationTable& table);
void declareCycles(OperationTable& table);
void declareGuides(OperationTable& table);
void declareSounds(OperationTable& table);
void declareReferences(OperationTable& table);
void declareDrawings(OperationTable& table);
void declareSkeleton(OperationTable& table);
void declareIk(OperationTable& table);
void declarePlants(OperationTable& table);
void declareHumanoids(OperationTable& table);
void declareRetargeting(OperationTable& table);
void declareCaptures(OperationTable& table);
void declareTravel(OperationTable& table);
void declareConstraints(OperationTable& table);
void declareRoutes(OperationTable& table);
void declarePaths(OperationTable& table);
void declareLattices(OperationTable& table);
void declareTemplates(OperationTable& table);
void declareShapeKeys(OperationTable& table);
void declareDelivery(OperationTable& table);
void declareFlights(OperationTable& table);
void declareWeight(OperationTable& table);
void declareSprings(OperationTable& table);
void declareSmears(OperationTable& table);
void declareSpaces(OperationTable& table);
void declareSliders(OperationTable& table);
void declareGroups(OperationTable& table);
void declareShapes(OperationTable& table);
void declareArtFiles(OperationTable& table);
void declarePacing(OperationTable& table);

/// Within a group of a menu, operations stand in this order.
inline constexpr std::array operationSubjects{
    declareAdding,     declareNodes,       declareSelecting, declareCameras,     declareImports,   declareMaterials,
    declareProperties, declareKeys,        declarePoses,     declareTransforms,  declareKeyTiming, declareKeyShapes,
    declareCurves,     declareChannels,    declareLayers,    declareClips,       declareClipTools, declareStrips,
    declareTracks,     declareLibrary,     declareCycles,    declareGuides,      declareSkeleton,  declareIk,
    declarePlants,     declareConstraints, declareRoutes,    declarePaths,       declareLattices,  declareTemplates,
    declareShapeKeys,  declareDelivery,    declareHumanoids, declareRetargeting, declareCaptures,  declareTravel,
    declareFlights,    declareWeight,      declareSprings,   declareSmears,      declareSpaces,    declareSliders,
    declareSounds,     declareReferences,  declareDrawings,  declareGroups,      declareShapes,    declareArtFiles,
    declarePacing};

/// For `propose`: the default of "units" is given in metres.
inline void proposeUnits(const Query& query, Form& form)
{
    form["units"].value = form["units"].value.toDouble() / query.editor.document().unit();
}

/// For `propose`: "start" and "end" default to the preview range or, without one, to half a second from the playhead.
inline void proposeRange(const Query& query, Form& form)
{
    const SceneEditor& editor = query.editor;
    const FrameRange usual = editor.clip().preview.value_or(
        FrameRange{editor.frame(), editor.frame() + std::ceil(editor.document().fps / 2)});
    form["start"].value = usual.start;
    form["end"].value = (query.has("start") ? query.number("start") : usual.start) + usual.end - usual.start;
}

/// The needs that many operations share.
namespace need {

inline Need nodes()
{
    return {"Select a node first", [](const Query& query) { return !query.editor.selection().nodes.empty(); }};
}

/// The last selected node is the target of the others.
inline Need target()
{
    return {"Select the nodes, and then their target",
            [](const Query& query) { return query.editor.selection().nodes.size() > 1; }};
}

/// At least one selected node passes.
inline Need anyNode(const QString& reason, const std::function<bool(const SceneEditor&, const Node&)>& passes)
{
    return {reason, [passes](const Query& query) {
                const SceneEditor& editor = query.editor;
                return std::ranges::any_of(editor.selection().nodes,
                                           [&](NodeId id) { return passes(editor, editor.document().node(id)); });
            }};
}

inline Need flatArt()
{
    return anyNode("Select a flat shape, a picture or a group first", [](const SceneEditor&, const Node& node) {
        return infoOf(node.type).flat || infoOf(node.type).groups;
    });
}

inline Need activeNode(const QString& reason, bool (*passes)(const Node&))
{
    return {reason, [passes](const Query& query) {
                const Node* node = query.editor.document().find(query.editor.selection().active());
                return node && passes(*node);
            }};
}

/// Query::channels() is not empty.
inline Need channels()
{
    return {"The selection has no keys in this clip. Key it first, or choose another clip", [](const Query& query) {
                const SceneEditor& editor = query.editor;
                const auto isKeyed = [&](NodeId id) { return !editor.clip().channels.ofNode(id).empty(); };
                return editor.selection().nodes.empty() ? !editor.clip().channels.empty()
                                                        : query.has("channels") || !editor.selection().keys.isEmpty()
                        || std::ranges::any_of(editor.selection().nodes, isKeyed) || !editor.selectedChannels().empty();
            }};
}

/// Keys are selected, or the arguments name some.
inline Need keys()
{
    return {"Select some keys first", [](const Query& query) {
                return query.overridesSelection() ? !query.keys().isEmpty() : !query.editor.selection().keys.isEmpty();
            }};
}

} // namespace need

/// "on", for an operation that is a switch.
inline Parameter switchParameter()
{
    return parameter::flag("on", "On or off; without it, the opposite of what it is", {}).hidden();
}

/// The state that such an operation should lead to.
inline bool switchesOn(const Query& query)
{
    return query.has("on") ? query.flag("on") : !query.operation.checked(query);
}

/// Takes the last selected node out of the selection, and returns it.
inline NodeId takeTarget(Selection& selection)
{
    const NodeId target = selection.active();
    selection = {std::vector(selection.nodes.begin(), selection.nodes.end() - 1)};
    return target;
}

} // namespace keyarc
