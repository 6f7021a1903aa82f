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
    /// The material or node that it stands for; for a mesh, a skin, a camera or a shape key, a node that has it. It
    /// becomes 0 when that is deleted. Without an id or a file, the thing itself stands at the place.
    std::optional<int> id;
    std::shared_ptr<const Image> file; ///< A picture, or the bytes of a buffer view.
    std::optional<int> shapeKey;       ///< In "targets", which of the node's shape keys it stands for.

    bool operator==(const Reference&) const = default;
};

/// Fields of one glTF object that Keyarc has no use for.
struct Fragment {
    QByteArray json;
    std::vector<Reference> references; ///< Each after any that lie within it.

    bool operator==(const Fragment&) const = default;
};

/// What a file held beside something, and an export writes back: `extras`, and extensions that Keyarc does not
/// understand. The key says which object it came from, such as "mesh" or "camera" on a node.
using Passthrough = std::map<QString, Fragment>;

/// Gives each reference to a node or a material the id that `replace` returns for it.
[[nodiscard]] Passthrough withIdsReplaced(Passthrough passthrough, const std::function<int(int)>& replace);

} // namespace keyarc
