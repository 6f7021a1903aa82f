#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Each returns the new clip's index. An empty clip takes the range of the clip `like`.
int addClip(Document& document, int like);
int appendClip(Document& document, Clip clip);
int duplicateClip(Document& document, int clip);

/// For clips whose strips name each other. Each keeps its strips if it has to be renamed.
void appendClips(Document& document, std::vector<Clip> clips);

/// The strips that play it follow.
void renameClip(Document& document, int clip, const QString& name);
/// Throws Error if no clip would be left, or a strip of one that stays plays one of them.
void removeClips(Document& document, std::span<const int> clips);

/// Keeps only this part of the clip, and the keys that shape it. It is no longer a cycle unless that is the whole.
/// Throws Error if a strip plays it.
void trimClip(Document& document, int clip, const FrameRange& range);
/// Trims the clip to end on this frame, and adds the rest of it as the last clip, whose index it returns. Throws
/// as trimClip() does, and unless the frame is inside its range.
int splitClip(Document& document, int clip, double frame);

/// Replaces the nodes that the clip's tracks, masks and time warp name. What is left naming noNode goes.
void replaceNamedNodes(Clip& clip, const std::function<NodeId(NodeId)>& replacement);

/// Moving one end of the range past the other moves both.
void setClipStart(Document& document, int clip, double frame);
void setClipEnd(Document& document, int clip, double frame);

} // namespace keyarc
