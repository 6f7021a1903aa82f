#pragma once

#include "core/scene/Document.h"

namespace keyarc {

/// The files that some node still comes from.
[[nodiscard]] QStringList artFilesInUse(const Document& document);

struct ArtChanges {
    QStringList changed; ///< The names of nodes.
    QStringList added;
    QStringList gone; ///< They are no longer in the file, and stay as they were.
    QStringList kept; ///< They stay as they were, since their keyed points no longer correspond.
};

/// Gives each node that came from `file` the drawing that its part has in `fresh`, which is that file read again. Its
/// transform, pivot, parent, stacking, skin and keys stay. New parts are added beside their neighbours.
[[nodiscard]] ArtChanges reloadArt(Document& document, const QString& file, const Document& fresh);

} // namespace keyarc
