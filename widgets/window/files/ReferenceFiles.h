#pragma once

#include "widgets/viewport/ViewportPanel.h"
#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// Has the operations on references ask for their files.
void bindReferences(Commands& commands, SceneEditor& editor, SceneFiles& files, ViewportPanel& views);

/// Adds a video or pictures as a reference, or a folder as a storyboard. It goes behind the camera's picture if the
/// view shows that, and otherwise in the panel.
void addReferenceFile(Commands& commands, SceneEditor& editor, ViewportPanel& views, const QString& path);

} // namespace keyarc
