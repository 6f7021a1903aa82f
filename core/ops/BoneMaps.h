#pragma once

#include "core/humanoid/Humanoid.h"
#include "core/ops/EditorState.h"

namespace keyarc {

/// The humanoid that the selection belongs to or, with no selection or only one humanoid, the first. Empty if there is
/// none.
[[nodiscard]] std::optional<Humanoid> selectedHumanoid(const EditorState& state, std::span<const Humanoid> all);
/// Throws Error if there is none.
[[nodiscard]] Humanoid requireHumanoid(const EditorState& state);
/// As requireHumanoid(), but any other skeleton gives a map that has only its hips and its root.
[[nodiscard]] Humanoid requireSkeleton(const EditorState& state);

/// A map as "BONE=NODE" entries, which is how scripts and presets hold it.
[[nodiscard]] QStringList entriesOf(const Document& document, const Humanoid& map);
/// Changes `map` by such entries. An empty NODE clears the bone. A name also matches without its namespace. Throws
/// Error for an unknown bone or node.
[[nodiscard]] Humanoid withEntries(const Document& document, Humanoid map, const QStringList& entries);

/// The names of the maps that the user has saved, which are files in their own folder.
[[nodiscard]] QStringList boneMapPresets();
/// These throw Error.
[[nodiscard]] QStringList readBoneMapPreset(const QString& name);
/// Returns the name that it got, which is never that of another.
QString saveBoneMapPreset(const QString& wanted, const QStringList& entries);

} // namespace keyarc
