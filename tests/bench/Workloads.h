#pragma once

#include <QDir>
#include <QJsonObject>

/// The cases of keyarc-bench that need no window. Each throws Error if a result is wrong.
namespace keyarc::bench {

/// Imports, plays, scrubs, saves and loads `name`.glb, watching the node `probe`, or its last vertex if it has a skin.
[[nodiscard]] QJsonObject timeWorkload(const QDir& folder, const QString& name, const QString& probe);
[[nodiscard]] QJsonObject timeMotionPath(const QDir& folder);
[[nodiscard]] QJsonObject timeLattice(const QDir& folder);
/// One thread against two.
[[nodiscard]] QJsonObject timeThreads(const QDir& folder);

} // namespace keyarc::bench
