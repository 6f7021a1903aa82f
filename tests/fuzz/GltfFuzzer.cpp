#include "core/io/Gltf.h"
#include "core/io/GltfModel.h"
#include "tests/fuzz/Fuzzing.h"

#include <QDataStream>

namespace {

/// Makes accessors straight from the bytes, since few changes to a file's text get past the JSON parser.
void readAccessors(const QByteArray& bytes)
{
    QDataStream stream(bytes);
    const auto small = [&] {
        qint8 number = 0;
        stream >> number;
        return int{number};
    };
    // Mostly small, and now and then near the top of its range, where sums wrap.
    const auto length = [&] { return static_cast<std::size_t>(small()) << (small() == 1 ? small() & 63 : 0); };
    const auto componentType = [&] { return TINYGLTF_COMPONENT_TYPE_BYTE + (small() & 7); };
    tinygltf::Model model;
    model.buffers.emplace_back().data.assign(bytes.begin(), bytes.end());
    model.bufferViews.resize(3);
    for (tinygltf::BufferView& view : model.bufferViews) {
        view.buffer = small() / 100;
        view.byteOffset = length();
        view.byteLength = length();
        view.byteStride = length();
    }
    tinygltf::Accessor& accessor = model.accessors.emplace_back();
    accessor.bufferView = small() % 4;
    accessor.byteOffset = length();
    accessor.count = length();
    accessor.componentType = componentType();
    accessor.type = small();
    accessor.normalized = small() > 0;
    accessor.sparse.isSparse = small() > 0;
    accessor.sparse.count = small();
    accessor.sparse.indices = {small(), small() % 4, componentType()};
    accessor.sparse.values = {small() % 4, small()};
    (void)keyarc::gltf::readAccessor(model, 0, small() & 3);
}

} // namespace

using namespace keyarc;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    return fuzz::exercise(data, size, [](const QByteArray& bytes) {
        if (bytes.startsWith('{') || bytes.startsWith("glTF")) {
            return (bytes.startsWith('{') ? readGltf : readGlb)(bytes, "/nonexistent").document;
        }
        readAccessors(bytes);
        return Document();
    });
}
