#pragma once

#include "core/ops/SceneEditor.h"

namespace keyarc {

// How scripts name things. A property is "OWNER:PATH", such as "Hips:position.x" or "Hips:position" for all its
// numbers. The owner is a node, a material or a layer. A path alone is the scene's, or else that of every selected
// node. A channel on another layer than the active one ends in "@" and the layer's number, counted from the base as 0.

/// These throw Error, naming what there is none of.
[[nodiscard]] NodeId nodeCalled(const Document& document, const QString& name);
[[nodiscard]] int clipCalled(const Document& document, const QString& name);
[[nodiscard]] MaterialId materialCalled(const Document& document, const QString& name);
/// Never empty, and all of one property.
[[nodiscard]] std::vector<Address> addressesCalled(const SceneEditor& editor, const QString& name);
/// The same with their layer. The clip need not have the channels.
[[nodiscard]] std::vector<ChannelId> channelIdsCalled(const SceneEditor& editor, const QString& name);
/// The channels that the clip has, ascending. Each name must match one at least.
[[nodiscard]] std::vector<ChannelId> channelsCalled(const SceneEditor& editor, const QStringList& names);

/// With `whole`, it names every number of the property.
[[nodiscard]] QString addressName(const EditorState& state, const Address& address, bool whole = false);
[[nodiscard]] QString channelName(const EditorState& state, const ChannelId& id);
/// The argument "channels", for an operation that acts on these.
[[nodiscard]] Arguments channelArguments(const EditorState& state, std::span<const ChannelId> channels);
/// Its own name if that is unique. Otherwise "#" and its index follow.
[[nodiscard]] QString materialName(const Document& document, MaterialId id);

/// Where the clip's layers count from the base as 0.
[[nodiscard]] int layerNumber(const Clip& clip, int layer);
[[nodiscard]] int layerNumbered(const Clip& clip, int number);

/// What a number of the property stands for in a script: a bool, an int, a double, or the name of a choice or a node.
/// No node is an empty name.
[[nodiscard]] QVariant scriptValue(const Document& document, const PropertyInfo& info, double number);
/// The values that the argument of a PropertyValue parameter gives the addresses. It has a number for each address of
/// one owner, or four for a quaternion. Throws Error if it does not suit the property.
[[nodiscard]] AddressValues valuesFrom(const Document& document, std::span<const Address> addresses,
                                       const QVariant& argument);

} // namespace keyarc
