#pragma once

#include "widgets/panels/PropertyRow.h"

namespace keyarc {

/// A row for each property that applies to the selected nodes or, with none selected, to the scene.
[[nodiscard]] std::vector<RowSubject> propertySubjects(const SceneEditor& editor);

} // namespace keyarc
