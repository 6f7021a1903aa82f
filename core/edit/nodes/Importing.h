#pragma once

#include "core/base/Progress.h"
#include "core/scene/Document.h"

/// Bringing another file's nodes or motion into the open scene. Motion keeps its speed in seconds, and
/// everything its real size.
namespace keyarc {

enum class ImportedMotion { NewClips, FirstIntoClip, None };

struct Arrival {
    std::vector<NodeId> nodes; ///< The topmost of those that were added, or that were given motion.
    int clip = 0;              ///< The first that holds the new motion.
    int matched = 0;
    QStringList unmatched; ///< Keyed nodes whose names match none in the scene.
};

/// A scene that has no motion yet takes the file's frame rate, and one that has no nodes takes its unit.
Arrival importNodes(Document& document, int clip, Document other, ImportedMotion motion);

/// Adds the other file's clips, matching nodes by exact name or else ignoring case and a prefix such as "rig:". Throws
/// Error if no keyed node has a match.
Arrival importClips(Document& document, Document other, Progress& progress);

} // namespace keyarc
