#pragma once

#include "core/geometry/Types.h"
#include "core/io/JsonField.h"

#include <map>

/// Compressed geometry. These throw Error.
namespace keyarc::gltf {

/// `packing` is the extension's object on the buffer view.
[[nodiscard]] QByteArray decodeMeshopt(QByteArrayView bytes, const json::Field& packing);

struct DracoMesh {
    std::vector<std::uint32_t> triangles;
    std::map<int, Eigen::MatrixXf> attributes; ///< By Draco's ids, a column for each vertex. Integers are not scaled.
};

[[nodiscard]] DracoMesh decodeDraco(QByteArrayView bytes);

} // namespace keyarc::gltf
