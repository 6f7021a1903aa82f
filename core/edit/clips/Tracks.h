#pragma once

#include "core/scene/Document.h"

/// Which character each track of strips belongs to.
namespace keyarc {

/// The tops of the skeletons that any of these clips moves. One that has several, with nothing above them, is noNode.
[[nodiscard]] std::vector<NodeId> charactersIn(const Document& document, std::span<const int> clips);
/// noNode if the clip moves none, or several.
[[nodiscard]] NodeId onlyCharacterIn(const Document& document, int clip);

/// Whether the track may play a clip of this character. The track of all else takes one that has no track, until it
/// plays another.
[[nodiscard]] bool suitsTrack(const Document& document, const Clip& clip, int track, NodeId character);
[[nodiscard]] std::optional<int> lowestTrackOf(const Document& document, const Clip& clip, NodeId character);
/// Adds a track above those that the character has. One that the track of all else moves already stays with that.
int addTrackFor(Document& document, int clip, NodeId character);

/// Adds an empty track on top, and returns its index.
int addTrack(Document& document, int clip, NodeId character);

} // namespace keyarc
