#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

// The rest pose is what the document's own values give, with no clip, IK or constraint.

[[nodiscard]] Pose restPose(const Document& document);
/// A node's world matrix in the rest pose, from the hierarchy alone; the identity for noNode.
[[nodiscard]] Affine restWorld(const Document& document, NodeId node);
/// "up" or "down" for a position channel whose axis is vertical in the rest pose. It is empty for a Y that points up,
/// and for any other channel.
[[nodiscard]] QString uprightNote(const Document& document, const Address& address);
/// The document with one more clip, which shows the rest pose. Each joint's rest matrix is moved into its position,
/// angles and scale, so that they can be read and typed.
[[nodiscard]] Document restView(Document document);
/// A joint's values with its rest matrix moved into position, angles and scale. A sheared joint keeps its matrix.
[[nodiscard]] PropertyValues unfoldedRest(const Node& node);

} // namespace keyarc
