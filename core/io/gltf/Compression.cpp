#include "core/io/gltf/Compression.h"

#include "core/base/Error.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

namespace keyarc::gltf {

QByteArray decodeMeshopt(QByteArrayView bytes, const json::Field& packing)
{
    enum Mode { Attributes, Triangles, Indices };
    enum Filter { None, Octahedral, Quaternion, Exponential };
    const std::size_t count = packing.required("count").integer(1, INT_MAX);
    const std::size_t stride = packing.required("byteStride").integer(2, 256);
    const int mode = packing.required("mode").choice({"attributes", "triangles", "indices"});
    const auto named = packing.find("filter");
    const int filter = named ? named->choice({"none", "octahedral", "quaternion", "exponential"}) : None;
    // meshoptimizer only asserts these conditions, so check them here.
    const bool fitsMode = mode == Attributes ? stride % 4 == 0 : (stride == 2 || stride == 4) && filter == None;
    if (!fitsMode || (mode == Triangles && count % 3 != 0) || (filter == Octahedral && stride > 8)
        || (filter == Quaternion && stride != 8)) {
        packing.fail("its count or its stride does not suit its mode and filter");
    }
    // No mode packs more than 64 bytes into one. The margin leaves the newer, denser format to the decoder's own
    // message.
    if (count * stride / 2048 > std::size_t(bytes.size())) {
        packing.fail("its meshopt data are too short for its count");
    }
    QByteArray plain(qsizetype(count * stride), Qt::Uninitialized);
    using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
    const std::array<Decoder, 3> decoders{meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer,
                                          meshopt_decodeIndexSequence};
    if (decoders[mode](plain.data(), count, stride, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size())
        != 0) {
        packing.fail(bytes.startsWith('\xA1') ? "it is in version 1 of meshopt's format; Keyarc reads version 0"
                                              : "its meshopt data are damaged");
    }
    if (filter != None) {
        std::array{meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                   meshopt_decodeFilterExp}[filter - 1](plain.data(), count, stride);
    }
    return plain;
}

DracoMesh decodeDraco(QByteArrayView bytes)
{
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) {
        throw Error(QString("its Draco data are damaged (%1)").arg(decoded.status().error_msg()));
    }
    const std::unique_ptr<draco::PointCloud> cloud = std::move(decoded).value();
    const auto count = cloud->num_points();
    if (count > limits::verticesPerMesh) {
        throw Error(QString("a mesh has %1 vertices; the limit is %2").arg(count).arg(limits::verticesPerMesh));
    }
    DracoMesh result;
    if (const auto* mesh = dynamic_cast<const draco::Mesh*>(cloud.get())) {
        for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
            std::ranges::transform(mesh->face(face), std::back_inserter(result.triangles),
                                   [](const draco::PointIndex& corner) { return corner.value(); });
        }
    }
    for (int index = 0; index < cloud->num_attributes(); ++index) {
        draco::PointAttribute& attribute = *cloud->attribute(index);
        attribute.set_normalized(false);
        Eigen::MatrixXf& values = result.attributes[static_cast<int>(attribute.unique_id())];
        values.resize(attribute.num_components(), count);
        for (draco::PointIndex point(0); point < count && values.rows() > 0; ++point) {
            const draco::AttributeValueIndex place = attribute.mapped_index(point);
            if (place.value() >= attribute.size() || !attribute.ConvertValue(place, &values(0, point.value()))) {
                throw Error("its Draco data are damaged");
            }
        }
    }
    return result;
}

} // namespace keyarc::gltf
