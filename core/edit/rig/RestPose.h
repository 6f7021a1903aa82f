#pragma once

#include "core/edit/keys/Keying.h"
#include "core/eval/rig/RestView.h"

namespace keyarc {

/// Applies changes that were made to the transforms of a restView(). A joint's changes go into its rest matrix, so that
/// every clip's keys move with it.
void applyRestChanges(Document& document, const AddressValues& changes);
/// Gives a node this transform at rest, by its rest matrix.
void setRestLocal(Document& document, NodeId node, const Affine& local);

/// Poses the nodes as they are at rest.
void goToRest(Document& document, const EditContext& context, std::span<const NodeId> nodes);
/// Makes the joints' own transforms at the context's frame their rest pose. No clip's motion changes.
void takeAsRest(Document& document, const EditContext& context, std::span<const NodeId> joints);

} // namespace keyarc
