#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// Each returns the new clip's index. An empty clip takes the range of the clip `like`.
int addClip(Document& document, int like);
int appendClip(Document& document, Clip clip);
int duplicateClip(Document& document, int clip);

void renameClip(Document& document, int clip, const QString& name);
/// The last clip cannot be removed.
void removeClip(Document& document, int clip);

/// Moving one end of the range past the other moves both.
void setClipStart(Document& document, int clip, double frame);
void setClipEnd(Document& document, int clip, double frame);

} // namespace keyarc
