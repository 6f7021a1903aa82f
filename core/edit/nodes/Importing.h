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
    QStringList unmatched; ///< Keyed nodes that have no namesake.
};

/// Unless they fit as they are, the nodes go under a new one called `name`, which scales and turns them. A scene that
/// has no motion yet takes the file's rate.
Arrival importNodes(Document& document, int clip, const Document& other, const QString& name, const ImportSpace& space,
                    ImportedMotion motion);

/// Adds the other's clips, playing on the nodes of the same names, or else of the same but for case and a prefix such
/// as "rig:". Throws Error if no keyed node has a namesake.
Arrival importClips(Document& document, Document other, const ImportSpace& space, Progress& progress);

} // namespace keyarc
