#pragma once

#include "core/io/gltf/write/AnimationWriter.h"

#include <deque>

namespace keyarc::gltf {

/// Writes the document's materials, in their order. glTF has no colour, opacity or picture on a node, so those go into
/// its material. A material whose nodes differ in them is copied for each, and the copies come last.
class MaterialWriter {
public:
    MaterialWriter(Output& output, AnimationWriter& animations, const Document& document, const BakedScene& baked);

    /// -1 where glTF's default will do. `node` is the document's, and `mesh` the one that is written for it.
    int materialOf(const Node& node, const Mesh& mesh, std::size_t part);
    /// VRM 0's list, which has an entry for each material; null if none came with one.
    [[nodiscard]] Json vrmProperties();
    /// Makes each of VRM 1's expressions act on the copies of the materials that it names. `root` is the file's.
    void bindCopies(Json& root) const;

private:
    /// The red, green, blue and alpha by which a node multiplies its material's.
    using Tint = std::array<Product, 4>;

    /// `given` must outlive this. `upright` says that its picture is an image node's.
    int add(const Material& given, const Tint& tint = {}, bool upright = false);
    void addMap(const Material& material, MapSlot slot, const PictureUse& use, Json& object);
    [[nodiscard]] const Product& opacityOf(NodeId node);
    [[nodiscard]] Tint tintOf(const Node& node, const MeshPart& part);

    Output& m_output;
    AnimationWriter& m_animations;
    const Document& m_document;
    std::deque<Material> m_made;
    std::vector<const Material*> m_written;
    std::map<std::tuple<MaterialId, const Image*, bool, Tint>, int> m_tinted; ///< The flag says that it is flat.
    std::map<MaterialId, Tint> m_sharedTints; ///< What is written into the material itself.
    std::map<int, std::vector<int>> m_copies; ///< All by their indices in the file.
    std::map<NodeId, Product> m_opacities{{noNode, {}}};
};

} // namespace keyarc::gltf
