#pragma once

#include "core/ops/Selected.h"
#include "widgets/keys/curves/CurveView.h"

class QToolBar;

/// The fields in the editors' bars, which show the first selected key and change them all.
namespace keyarc {

/// Typing a frame moves the first selected key there, and the others by the same offset.
void addFrameField(QToolBar& bar, SceneEditor& editor);
void addValueField(QToolBar& bar, SceneEditor& editor, const Channels& channels, const CurveView& view);
void addTcbSliders(QToolBar& bar, SceneEditor& editor);

} // namespace keyarc
