#pragma once

#include "core/view/Camera.h"

namespace keyarc {

/// A 2D scene is in pixels, and has a camera that frames it; a 3D scene starts empty.
[[nodiscard]] Document newDocument(Space space);

/// Adds a node with the type's defaults and a unique name based on `name`. A flat shape goes on top of the others.
NodeId addNode(Document& document, NodeType type, const QString& name, NodeId parent = noNode);

/// Gives a camera node the view's place and lens, and makes it the scene's camera if there was none.
NodeId addCameraFromView(Document& document, const Camera& view);

/// Copies the nodes, all below them, their limbs' targets and poles, and their animation in every clip. Returns the
/// copies of the topmost.
std::vector<NodeId> duplicateNodes(Document& document, std::span<const NodeId> nodes);

/// Removes the nodes and all below them. Vertices that a removed joint skinned follow the nearest node left above it.
/// Throws Error if any of them is locked or hidden.
void removeNodes(Document& document, const Pose& pose, std::span<const NodeId> nodes);

/// Keeps the world pose and every key, by writing the rest matrix. Throws Error where that cannot be done.
void reparent(Document& document, const Pose& pose, std::span<const NodeId> nodes, NodeId parent);
/// Removes from each rest matrix the rotation that reparenting left there, so that angles are relative to the parent's
/// axes. The nodes rotate in place. Throws Error if none has such a rotation.
void alignToParent(Document& document, const Pose& pose, std::span<const NodeId> nodes);
/// Whether alignToParent() would rotate the node. A joint's rest pose belongs to its skeleton, and is left alone.
[[nodiscard]] bool isAskew(const NodePose& node);

void renameNode(Document& document, NodeId node, const QString& name);

} // namespace keyarc
