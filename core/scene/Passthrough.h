#pragma once

#include "core/geometry/Mesh.h"

#include <functional>
#include <map>
#include <optional>

namespace keyarc {

/// A place in a Fragment where the file had an index into one of its lists. An export puts the new index there.
struct Reference {
    QString at;   ///< A JSON pointer.
    QString list; ///< glTF's name for it: "nodes", "textures".
    /// The id of the material or node referred to; for a mesh, a skin, a camera or a shape key, the id of a node that
    /// has it. It becomes 0 when that is deleted. With neither an id nor a file, the referenced object is stored inline
    /// at `at`.
    std::optional<int> id;
    std::shared_ptr<const Image> file; ///< A picture, or the bytes of a buffer view.
    std::optional<int> shapeKey;       ///< If `list` is "targets", the index of the node's shape key.

    bool operator==(const Reference&) const = default;
};

/// Fields of one glTF object that Keyarc has no use for.
struct Fragment {
    QByteArray json;
    std::vector<Reference> references; ///< Each comes after any references that are nested in it.

    bool operator==(const Fragment&) const = default;
};

/// Imported data that an export writes back, such as glTF `extras` and extensions that Keyarc does not understand. It
/// is whatever the reader did not consume, so no list of extensions has to be maintained. The key says which object it
/// came from, such as "mesh" or "camera" on a node.
using Passthrough = std::map<QString, Fragment>;

/// Gives each reference to a node or a material the id that `replace` returns for it.
[[nodiscard]] Passthrough withIdsReplaced(Passthrough passthrough, const std::function<int(int)>& replace);

} // namespace keyarc
