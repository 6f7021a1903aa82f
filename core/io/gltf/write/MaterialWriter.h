#pragma once

#include "core/io/gltf/write/AnimationWriter.h"

#include <deque>

namespace keyarc::gltf {

/// Writes the document's materials, in their order. glTF has no colour, opacity or picture on a node, so those go into
/// its material. A material whose nodes differ in them is copied for each, and the copies come last.
class MaterialWriter {
public:
    MaterialWriter(Output& output, AnimationWriter& animations, const Document& document, const BakedScene& baked);

    /// The index of a part's material; -1 where glTF's default will do. `node` is the source document's, and `mesh` the
    /// one that is written for it.
    int materialOf(const Node& node, const Mesh& mesh, std::size_t part);
    /// VRM 0's materialProperties, with an entry for each material; null if no material was imported with one.
    [[nodiscard]] Json vrmProperties();
    /// Makes each of VRM 1's expressions act on the copies of the materials that it names. `root` is the file's.
    void bindCopies(Json& root) const;

private:
    /// The red, green, blue and alpha by which a node multiplies its material's.
    using Tint = std::array<Product, 4>;

    /// `given` must outlive this writer. `upright` means that its picture is an image node's, whose EXIF orientation
    /// applies.
    int add(const Material& given, const Tint& tint = {}, bool upright = false);
    void addMap(const Material& material, MapSlot slot, const PictureUse& use, Json& object);
    [[nodiscard]] const Product& opacityOf(NodeId node);
    [[nodiscard]] Tint tintOf(const Node& node, const MeshPart& part);

    Output& m_output;
    AnimationWriter& m_animations;
    const Document& m_document;
    std::deque<Material> m_made;
    std::vector<const Material*> m_written;
    std::map<std::tuple<MaterialId, const Image*, bool, Tint>, int> m_tinted; ///< The flag marks a flat shape.
    std::map<MaterialId, Tint> m_sharedTints; ///< The tint written into the material itself, without a copy.
    std::map<int, std::vector<int>> m_copies; ///< Each material's copies, all as indices in the file.
    std::map<NodeId, Product> m_opacities{{noNode, {}}};
};

} // namespace keyarc::gltf
