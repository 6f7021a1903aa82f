#pragma once

#include "core/edit/Keying.h"
#include "core/motion/Pose.h"

namespace keyarc {

// The rest pose is what the document's own values give, with no clip, IK or constraint.

[[nodiscard]] Pose restPose(const Document& document);
/// One node's place at rest, by its parents alone; the identity for noNode.
[[nodiscard]] Affine restWorld(const Document& document, NodeId node);
/// "up" or "down" for the number of a position that is upright at rest, unless that is +Y. Otherwise it is empty.
[[nodiscard]] QString uprightNote(const Document& document, const Address& address);
/// The document with one more clip, which shows the rest pose. Each joint's rest matrix is taken out into its position,
/// angles and scale, so that they can be read and typed.
[[nodiscard]] Document restView(Document document);
/// Applies changes that were made to the transforms of a restView(). A joint's go into its rest matrix, so that every
/// clip's keys are carried along.
void applyRestChanges(Document& document, const AddressValues& changes);
/// Gives a node this transform at rest, by its rest matrix.
void setRestLocal(Document& document, NodeId node, const Affine& local);

/// Poses the nodes as they are at rest.
void goToRest(Document& document, const EditContext& context, std::span<const NodeId> nodes);
/// Makes what the joints' own values show at the context's frame their rest pose. No clip changes.
void takeAsRest(Document& document, const EditContext& context, std::span<const NodeId> joints);

} // namespace keyarc
