#include "core/io/GltfOutput.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"

#include <bit>

namespace keyarc::gltf {

static_assert(std::endian::native == std::endian::little, "Arrays are copied into glTF's buffer as they are");

int Output::addView(const void* data, std::size_t bytes, int target)
{
    model.buffers.resize(1);
    std::vector<unsigned char>& buffer = model.buffers.front().data;
    if (buffer.size() + bytes > limits::fileBytes) {
        throw Error(QString("it would be larger than the limit of %1 MiB").arg(limits::fileBytes >> 20));
    }
    tinygltf::BufferView& view = model.bufferViews.emplace_back();
    view.buffer = 0;
    view.byteOffset = buffer.size();
    view.byteLength = bytes;
    view.target = target;
    const auto* first = static_cast<const unsigned char*>(data);
    buffer.insert(buffer.end(), first, first + bytes);
    buffer.resize((buffer.size() + 3) / 4 * 4);
    return static_cast<int>(model.bufferViews.size()) - 1;
}

int Output::addAccessor(int view, int componentType, int type, std::size_t count)
{
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = view;
    accessor.componentType = componentType;
    accessor.type = type;
    accessor.count = count;
    return static_cast<int>(model.accessors.size()) - 1;
}

int Output::addFloats(const Eigen::MatrixXf& numbers, int type, int target, bool bounded)
{
    if (!numbers.allFinite()) {
        throw Error("the scene holds a number that is too large for glTF");
    }
    const int index =
        addAccessor(addView(numbers.data(), numbers.size() * sizeof(float), target), TINYGLTF_COMPONENT_TYPE_FLOAT,
                    type, numbers.size() / tinygltf::GetNumComponentsInType(type));
    for (Eigen::Index row = 0; bounded && row < numbers.rows(); ++row) {
        model.accessors.back().minValues.push_back(numbers.row(row).minCoeff());
        model.accessors.back().maxValues.push_back(numbers.row(row).maxCoeff());
    }
    return index;
}

int Output::addIndices(std::span<const std::uint32_t> indices)
{
    const bool wide = std::ranges::max(indices) >= 0xFFFF;
    const std::vector<std::uint16_t> narrow(indices.begin(), wide ? indices.begin() : indices.end());
    const std::span<const std::byte> bytes = wide ? std::as_bytes(indices) : std::as_bytes(std::span(narrow));
    return addAccessor(addView(bytes.data(), bytes.size(), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER),
                       wide ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT,
                       TINYGLTF_TYPE_SCALAR, indices.size());
}

int Output::addJoints(const Eigen::Matrix<std::uint16_t, 4, Eigen::Dynamic>& joints)
{
    return addAccessor(addView(joints.data(), joints.size() * sizeof(std::uint16_t), TINYGLTF_TARGET_ARRAY_BUFFER),
                       TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TYPE_VEC4, joints.cols());
}

void Output::use(const std::string& extension)
{
    if (std::ranges::count(model.extensionsUsed, extension) == 0) {
        model.extensionsUsed.push_back(extension);
    }
}

} // namespace keyarc::gltf
