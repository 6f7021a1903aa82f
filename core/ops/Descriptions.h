#pragma once

#include "core/ops/Operation.h"

#include <QJsonArray>
#include <QJsonObject>

namespace keyarc {

// The table of operations and a scene's outline, as programs and people read them.

/// For each: id, label, summary, menu and parameters. A parameter has its name, label, type, default and any choices.
[[nodiscard]] QJsonArray describeOperations(std::span<const Operation> chosen = operations());

/// "Radius (number, default 3)".
[[nodiscard]] QString parameterHelp(const Parameter& parameter);
/// Its id and summary, and a line for each parameter.
[[nodiscard]] QString operationHelp(const Operation& operation);

/// fps, clips, nodes, materials and humanoids.
[[nodiscard]] QJsonObject describeScene(const Document& document);

} // namespace keyarc
