#pragma once

#include "core/ops/subjects/Subjects.h"
#include "core/physics/WeightScan.h"

namespace keyarc {

/// The top of the selection's body or, with nothing selected, of the scene's only character. Throws Error if there is
/// none.
[[nodiscard]] NodeId selectedBody(const EditorState& state);

/// Unless the scene's gravity has been set, suits it to a body that has a likelyUnitOf(). Returns a sentence that says
/// so, to follow a report, or else nothing.
QString suitGravity(Document& document, NodeId top);

/// A finished scan of a body in the state's clip.
[[nodiscard]] WeightScan scanWeight(const Document& document, int clip, NodeId top, Progress& progress);

namespace need {

inline Need body()
{
    return {"Select a character or an object first", [](const Query& query) {
                const auto isJoint = [](const Shared<Node>& node) { return node->type == NodeType::Joint; };
                return nodes().holds(query) || std::ranges::any_of(query.editor.document().nodes, isJoint);
            }};
}

} // namespace need

} // namespace keyarc
