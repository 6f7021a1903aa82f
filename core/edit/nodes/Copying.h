#pragma once

#include "core/scene/Document.h"

#include <QHash>
#include <QSet>
#include <functional>

/// Maps the ids of originals to those of their copies.
namespace keyarc {

using IdMap = QHash<NodeId, NodeId>;

[[nodiscard]] QSet<QString> takenNames(const Document& document, QString Node::* field);
[[nodiscard]] bool isOnNode(const Address& address);
/// The properties whose values are nodes.
[[nodiscard]] std::span<const Property> nodeLinks();
/// If the channel's keys are node ids, replaces each with what `replace` returns for it.
void replaceKeyedNodes(const ChannelId& id, Channel& channel, const std::function<NodeId(NodeId)>& replace);

/// Appends copies of `source`'s nodes. References among them, and to `materials`, go to the copies; others are kept.
IdMap copyNodes(Document& document, const Document& source, std::span<const NodeId> ids, const IdMap& materials = {});
/// Gives the copies, of nodes or of materials, the channels, plants and values that `source` has for their originals.
void copyMotion(Clip& clip, const Clip& source, const IdMap& copies);

} // namespace keyarc
