#pragma once

#include "core/base/Error.h"
#include "core/io/NamedFiles.h"
#include "core/io/TinyGltf.h"
#include "core/scene/Document.h"

/// What the parts of the glTF reader share. tinygltf checks no index and no length, so all access goes through here.
namespace keyarc::gltf {

template <class T>
const T& item(const std::vector<T>& items, int index, const char* what)
{
    if (index < 0 || index >= std::ssize(items)) {
        throw Error(QString("%1 %2 is used but does not exist").arg(what).arg(index));
    }
    return items[index];
}

[[nodiscard]] std::span<const unsigned char> viewBytes(const tinygltf::Model& model, int view);

/// One column for each element, with sparse values applied and normalised integers scaled.
/// `width` is the number of components expected; 0 takes any.
[[nodiscard]] Eigen::MatrixXd readAccessor(const tinygltf::Model& model, int index, int width);

/// Each of the model's meshes, with its primitives joined.
[[nodiscard]] std::vector<std::shared_ptr<const Mesh>> readMeshes(const tinygltf::Model& model, NamedFiles& files);

/// Sets the document's rate and clips. `ids` gives each glTF node's NodeId, or noNode if it was left out.
void readAnimations(const tinygltf::Model& model, std::span<const NodeId> ids, Document& document,
                    QStringList& warnings);

} // namespace keyarc::gltf
