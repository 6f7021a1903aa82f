#pragma once

#include "core/io/gltf/Input.h"

/// The parts of the glTF reader. They add to the input's document, and throw Error.
namespace keyarc::gltf {

struct ReadMesh {
    std::shared_ptr<const Mesh> mesh; ///< With its primitives joined.
    std::vector<MaterialId> materials;
    std::vector<double> weights;
    Passthrough passthrough;
};

/// For the file's nodes, cameras, lights and meshes, the document's nodes that use them.
struct NodeUsers {
    std::vector<std::vector<NodeId>> meshesOfNodes; ///< By the node's index. Each instance is a node.
    std::map<int, std::vector<NodeId>> cameras;     ///< By the camera's index.
    std::map<int, std::vector<NodeId>> lights;
    std::map<int, std::vector<NodeId>> meshes;
};

/// Input::holders must be filled in first.
void readMaterials(Input& input);
[[nodiscard]] ReadMesh readMesh(Input& input, int index);
/// Adds the file's nodes in order, followed by extra nodes for instances and for cameras or lights that share a node.
[[nodiscard]] NodeUsers readNodes(Input& input, std::span<const int> sceneRoots);
/// Sets the document's rate and clips. Keyarc's own exports state their rate, since fitted keys fall between frames.
void readAnimations(Input& input, const NodeUsers& users, double statedRate);

} // namespace keyarc::gltf
