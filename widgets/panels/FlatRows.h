#pragma once

#include "widgets/panels/PropertyRow.h"

namespace keyarc {

/// For a flat shape, puts its shape and its paints first, and keeps only the rows of one stop of each gradient.
void arrangeArtRows(const SceneEditor& editor, std::vector<RowSubject>& rows, const std::array<int, 2>& stops);

/// In a 2D scene, gives lengths in pixels. Unless `depth` is wanted, it drops the numbers and rows of the third
/// dimension, where nothing uses them.
void flattenRows(const SceneEditor& editor, std::vector<RowSubject>& rows, bool depth);

/// The topic that the row stands under. A shape's colour is that of its fill.
[[nodiscard]] Topic topicOfRow(const SceneEditor& editor, const RowSubject& row);

} // namespace keyarc
