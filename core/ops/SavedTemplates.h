#pragma once

#include "core/eval/Pose.h"

namespace keyarc {

/// The paths of the user's lattice templates, by name.
[[nodiscard]] QMap<QString, QString> savedTemplates();

/// Saves the lattice's shape under a free name like `wanted`, and returns that name. Throws Error.
QString saveTemplate(const NodePose& lattice, const QString& wanted);

} // namespace keyarc
