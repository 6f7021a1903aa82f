#pragma once

#include "core/io/scene/SceneParts.h"

namespace keyarc::json {

/// Version 1 kept a colour, a texture and an alpha mode on each part of a mesh. This makes materials of them.
class PartMaterials {
public:
    /// Call this for each part, in order, of the mesh that is being read.
    void readPart(const Reading& reading, const Field& part);
    /// Assigns the materials, once the nodes are read. Parts that look alike share a material.
    void giveTo(Reading& reading) const;

private:
    std::map<std::size_t, std::vector<Material>> m_parts; ///< By the mesh's index.
};

/// Version 1 gave only outlines a fill and a stroke. This clears those of other nodes, which had no effect.
void dropIdleStrokes(Document& document);

} // namespace keyarc::json
