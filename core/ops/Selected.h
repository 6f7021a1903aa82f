#pragma once

#include "core/eval/Links.h"
#include "core/ops/SceneEditor.h"

namespace keyarc {

// What the selection stands for, to operations and to the window alike.

/// The active node, if it can be edited and has points to select: those of a path, an outline, a lattice or a patch or,
/// while a shape key is edited, its vertices.
[[nodiscard]] const NodePose* pointOwner(const SceneEditor& editor);

/// The active node, if it is a path or an outline that can be edited.
[[nodiscard]] const NodePose* editedPath(const SceneEditor& editor);

/// The active node if it is a lattice, or else the last lattice that deforms it, or noNode.
[[nodiscard]] NodeId latticeOf(const EditorState& state);

/// The size that a pixel of art is given: that of the picture's own in a 2D scene, and otherwise a centimetre.
[[nodiscard]] double unitsPerArtPixel(const SceneEditor& editor);

/// The selected nodes that can be squashed.
[[nodiscard]] std::vector<NodeId> squashable(const SceneEditor& editor);

/// That of the first selected key.
[[nodiscard]] std::optional<KeyShape> selectedShape(const SceneEditor& editor);

/// Of the frames that have unkeyed changes, the nearest to the playhead. There must be one.
[[nodiscard]] double nearestUnkeyedFrame(const SceneEditor& editor);

/// All that poses the selection's character. Throws Error if there is none.
[[nodiscard]] std::vector<NodeId> selectedCharacter(const EditorState& state);

[[nodiscard]] std::vector<Limb> selectedLimbs(const EditorState& state);

/// The selection, with each IK target or pole replaced by the tip of its limb.
[[nodiscard]] std::vector<NodeId> selectedTips(const EditorState& state);

/// Throws Error if one of the nodes lies below another, as when a whole skeleton was left selected.
void requireLimbEnds(const Document& document, std::span<const NodeId> nodes);

} // namespace keyarc
