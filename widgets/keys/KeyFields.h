#pragma once

#include "widgets/keys/curves/CurveView.h"

class QToolBar;

/// The fields in the editors' bars, which show the first selected key and change them all.
namespace keyarc {

/// A typed frame moves the other keys with the first.
void addFrameField(QToolBar& bar, Editor& editor);
void addValueField(QToolBar& bar, Editor& editor, const Channels& channels, const CurveView& view);
void addTcbSliders(QToolBar& bar, Editor& editor);

/// The shape of the first selected key, which stands for them all in the interface.
[[nodiscard]] std::optional<KeyShape> selectedShape(const Editor& editor);

} // namespace keyarc
