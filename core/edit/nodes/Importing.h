#pragma once

#include "core/base/Progress.h"
#include "core/scene/Document.h"

/// Bringing another file's nodes or motion into the open scene. Motion keeps its speed in seconds.
namespace keyarc {

enum class UpAxis { Y, Z, X };

/// How the other file's space relates to the scene's.
struct ImportSpace {
    double scale = 1;
    UpAxis up = UpAxis::Y;
};

enum class ImportedMotion { NewClips, FirstIntoClip, None };

struct Arrival {
    std::vector<NodeId> nodes; ///< The topmost of those that were added, or that were given motion.
    int clip = 0;              ///< The first that holds the new motion.
    int matched = 0;
    QStringList unmatched; ///< Keyed nodes whose names match none in the scene.
};

/// If `space` scales or rotates, the nodes go under a new empty called `name`, which applies that. A scene that has no
/// motion yet takes the file's frame rate.
Arrival importNodes(Document& document, int clip, const Document& other, const QString& name, const ImportSpace& space,
                    ImportedMotion motion);

/// Adds the other file's clips, matching nodes by exact name or else ignoring case and a prefix such as "rig:". Throws
/// Error if no keyed node has a match.
Arrival importClips(Document& document, Document other, const ImportSpace& space, Progress& progress);

} // namespace keyarc
