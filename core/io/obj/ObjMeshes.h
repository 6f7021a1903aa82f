#pragma once

#include "core/geometry/Mesh.h"

#include <array>

/// From the faces, lines and points of an OBJ to meshes.
namespace keyarc {

/// The indices of a corner's position, texture coordinate and normal, counted from 0; -1 for none.
using ObjCorner = std::array<int, 3>;

enum class ObjElement { Face, Line, Point };

/// Elements of one kind and one material. It becomes a part of a mesh.
struct ObjRun {
    ObjElement kind = ObjElement::Face;
    QString material;
    std::vector<ObjCorner> corners;
    std::vector<int> sizes;     ///< Of each element, in corners.
    std::vector<int> smoothing; ///< Each element's smoothing group; 0 for none.
};

struct ObjGroup {
    QString name;
    int parent = -1; ///< The group that stands for its object.
    std::vector<ObjRun> runs;
};

struct ObjVertices {
    std::array<std::vector<Eigen::Vector3f>, 3> lists; ///< In the order of an ObjCorner.
    /// sRGB, from 0 to 1, up to the last vertex that has one. NaN for a vertex without.
    std::vector<Eigen::Vector3f> colors;

    /// Whether any corner of the run uses this list. Some exporters index UVs and normals that they do not write.
    [[nodiscard]] bool serves(const ObjRun& run, int list) const;
};

/// A mesh with a part for each run. `textured` parts get UVs even if their corners have none. Throws Error.
[[nodiscard]] Mesh meshOf(const ObjGroup& group, const ObjVertices& vertices, const std::vector<bool>& textured);

[[noreturn]] void failAtIndex(const ObjGroup& group, int number);

} // namespace keyarc
