#pragma once

#include "core/geometry/Types.h"

#include <QByteArray>
#include <QString>
#include <cstdint>
#include <memory>
#include <vector>

namespace keyarc {

/// One column per vertex.
using Points = Eigen::Matrix3Xf;

/// A PNG, JPEG or SVG file, undecoded.
struct Image {
    QString name;
    QByteArray bytes;
    /// The absolute path of a file that the scene only names. Its bytes are drawn, but never saved or exported.
    QString link;
};

enum class AlphaMode { Opaque, Mask, Blend };

/// A run of triangles with one material.
struct MeshPart {
    int firstIndex = 0;
    int indexCount = 0;
    Vec4 color = Vec4::Ones(); ///< sRGB and alpha.
    std::shared_ptr<const Image> texture;
    AlphaMode alphaMode = AlphaMode::Opaque;
    double alphaCutoff = 0.5;
    bool unlit = false;
    bool tinted = true; ///< By its node's colour. Only an outline's stroke is not.
};

/// Displacements at weight 1.
struct MorphTarget {
    QString name;
    Points positions;
    Points normals; ///< May be empty.
};

struct Mesh {
    Points positions;
    Points normals;          ///< Empty for faceted shading.
    Eigen::Matrix2Xf uvs;    ///< May be empty. (0, 0) is a picture's top left.
    Eigen::Matrix4Xf colors; ///< May be empty. Linear light and alpha.
    std::vector<std::uint32_t> indices;
    std::vector<MeshPart> parts;
    std::vector<MorphTarget> morphs;
    /// One row per influence, indexing a skin's joints. Both are empty on a mesh that cannot be skinned.
    Eigen::Matrix<std::uint16_t, Eigen::Dynamic, Eigen::Dynamic> joints;
    Eigen::MatrixXf weights;
};

/// Throws Error unless every array fits the vertex count and every index is in range.
void validate(const Mesh& mesh);

[[nodiscard]] double srgbToLinear(double encoded);
[[nodiscard]] double linearToSrgb(double light);

} // namespace keyarc
