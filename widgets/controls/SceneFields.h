#pragma once

#include "core/ops/SceneEditor.h"

#include <QWidget>

namespace keyarc {

/// "xyz" is XYZ, "3d" is 3D, and "spot" is Spot.
[[nodiscard]] QString choiceLabel(const QString& name);

/// The display name of `value` for a flag, a choice or a link to a node. Empty for other types.
[[nodiscard]] QString nameOfValue(const Document& document, const PropertyInfo& info, int value);

/// A field, list or check box that edits one scene property, and is disabled while that property has no effect.
[[nodiscard]] QWidget* makeSceneField(SceneEditor& editor, Property property);

} // namespace keyarc
