#pragma once

#include "core/ops/SceneEditor.h"

#include <QWidget>

namespace keyarc {

/// "xyz" is XYZ, "3d" is 3D, and "spot" is Spot.
[[nodiscard]] QString choiceLabel(const QString& name);

/// What the number stands for, in a switch, a choice or a link to a node. Otherwise nothing.
[[nodiscard]] QString nameOfValue(const Document& document, const PropertyInfo& info, int value);

/// A field, list or check box that edits one number of the scene, and is greyed while that has no effect.
[[nodiscard]] QWidget* makeSceneField(SceneEditor& editor, Property property);

} // namespace keyarc
