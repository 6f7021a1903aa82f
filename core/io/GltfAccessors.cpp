#include "core/base/Limits.h"
#include "core/io/GltfModel.h"

#include <QtEndian>

namespace keyarc::gltf {
namespace {

struct Layout {
    int view = -1;
    std::size_t offset = 0;
    int componentType = 0;
    bool normalized = false;
};

template <class T>
Eigen::MatrixXd decode(const tinygltf::Model& model, const Layout& layout, int width, std::size_t count)
{
    const auto bytes = viewBytes(model, layout.view);
    const std::size_t element = width * sizeof(T);
    const std::size_t stride = std::max(model.bufferViews[layout.view].byteStride, element);
    if (count > 0 && (layout.offset > bytes.size() || (count - 1) * stride + element > bytes.size() - layout.offset)) {
        throw Error(QString("reaches past the end of buffer view %1").arg(layout.view));
    }
    Eigen::MatrixXd values(width, count);
    // Without gaps between its elements, the whole is one run.
    const std::size_t runs = stride == element ? std::min<std::size_t>(count, 1) : count;
    const std::size_t length = stride == element ? count * width : width;
    for (std::size_t run = 0; run < runs; ++run) {
        const unsigned char* source = &bytes[layout.offset + run * stride];
        double* target = values.data() + run * length;
        for (std::size_t index = 0; index < length; ++index) {
            target[index] = qFromLittleEndian<T>(source + index * sizeof(T));
        }
    }
    if (layout.normalized && std::is_integral_v<T>) {
        values = (values / std::numeric_limits<T>::max()).cwiseMax(-1);
    }
    return values;
}

Eigen::MatrixXd read(const tinygltf::Model& model, const Layout& layout, int width, std::size_t count)
{
    switch (layout.componentType) {
    case TINYGLTF_COMPONENT_TYPE_BYTE: return decode<qint8>(model, layout, width, count);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE: return decode<quint8>(model, layout, width, count);
    case TINYGLTF_COMPONENT_TYPE_SHORT: return decode<qint16>(model, layout, width, count);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT: return decode<quint16>(model, layout, width, count);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT: return decode<quint32>(model, layout, width, count);
    case TINYGLTF_COMPONENT_TYPE_FLOAT: return decode<float>(model, layout, width, count);
    default: throw Error(QString("has the unknown component type %1").arg(layout.componentType));
    }
}

void applySparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, Eigen::MatrixXd& values)
{
    const auto& sparse = accessor.sparse;
    if (sparse.count < 0 || sparse.count > values.cols()) {
        throw Error("has more sparse values than elements");
    }
    const Eigen::MatrixXd indices =
        read(model, {sparse.indices.bufferView, std::size_t(sparse.indices.byteOffset), sparse.indices.componentType},
             1, sparse.count);
    const Eigen::MatrixXd replacements = read(
        model,
        {sparse.values.bufferView, std::size_t(sparse.values.byteOffset), accessor.componentType, accessor.normalized},
        static_cast<int>(values.rows()), sparse.count);
    for (int at = 0; at < sparse.count; ++at) {
        if (!(indices(at) >= 0 && indices(at) < values.cols())) {
            throw Error("has a sparse index past its end");
        }
        values.col(static_cast<Eigen::Index>(indices(at))) = replacements.col(at);
    }
}

} // namespace

std::span<const unsigned char> viewBytes(const tinygltf::Model& model, int view)
{
    const auto& range = item(model.bufferViews, view, "buffer view");
    const auto& data = item(model.buffers, range.buffer, "buffer").data;
    if (range.byteOffset > data.size() || range.byteLength > data.size() - range.byteOffset) {
        throw Error(QString("buffer view %1 reaches past the end of its buffer").arg(view));
    }
    return std::span(data).subspan(range.byteOffset, range.byteLength);
}

Eigen::MatrixXd readAccessor(const tinygltf::Model& model, int index, int width)
{
    const auto& accessor = item(model.accessors, index, "accessor");
    try {
        const int components = tinygltf::GetNumComponentsInType(accessor.type);
        if (components < 1 || (width != 0 && components != width)) {
            throw Error(QString("has %1 components where %2 are needed").arg(components).arg(width));
        }
        // Room for the indices of a mesh at the limit. Without a buffer view, nothing else bounds the count.
        const std::size_t most = std::size_t{limits::verticesPerMesh} * (accessor.bufferView < 0 ? 3 : 16) / components;
        if (accessor.count > most) {
            throw Error(QString("has %1 elements; the limit is %2").arg(accessor.count).arg(most));
        }
        Eigen::MatrixXd values = accessor.bufferView < 0
            ? Eigen::MatrixXd::Zero(components, accessor.count).eval()
            : read(model, {accessor.bufferView, accessor.byteOffset, accessor.componentType, accessor.normalized},
                   components, accessor.count);
        if (accessor.sparse.isSparse) {
            applySparse(model, accessor, values);
        }
        if (values.size() > 0 && !(values.cwiseAbs().maxCoeff<Eigen::PropagateNaN>() <= limits::number)) {
            throw Error("holds a number that is not finite or is absurdly large");
        }
        return values;
    } catch (const Error& error) {
        throw Error(QString("accessor %1: ").arg(index) + error.message());
    }
}

} // namespace keyarc::gltf
