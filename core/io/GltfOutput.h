#pragma once

#include "core/io/TinyGltf.h"
#include "core/io/Writers.h"

/// What the parts of the glTF writer share.
namespace keyarc::gltf {

/// A model with one buffer, as it is filled.
class Output {
public:
    tinygltf::Model model;
    QStringList lost;

    int addView(const void* data, std::size_t bytes, int target = 0);
    /// A column for each element. `type` is a TINYGLTF_TYPE; a scalar takes every number as an element.
    int addFloats(const Eigen::MatrixXf& numbers, int type, int target = 0, bool bounded = false);
    int addIndices(std::span<const std::uint32_t> indices);
    int addJoints(const Eigen::Matrix<std::uint16_t, 4, Eigen::Dynamic>& joints);
    void use(const std::string& extension);

private:
    int addAccessor(int view, int componentType, int type, std::size_t count);
};

/// Writes each mesh, material and picture once, however many nodes use it.
class MeshWriter {
public:
    MeshWriter(Output& output, const Writable& source)
        : m_output(output)
        , m_source(source)
    {
    }

    /// The index of a baked node's mesh; -1 if it has no vertices.
    int meshOf(const Node& node);

private:
    /// Without materials, by part. A part with nothing to draw has no attributes.
    const std::vector<tinygltf::Primitive>& primitivesOf(const Mesh& mesh, bool skinned);
    tinygltf::Primitive primitiveOf(const Mesh& mesh, std::vector<std::uint32_t> indices, bool skinned);
    void addInfluences(const Mesh& mesh, Eigen::Index first, Eigen::Index count, tinygltf::Primitive& primitive);
    int materialOf(const Node& node, const MeshPart& part);
    int textureOf(const Image& image, bool clamped);

    Output& m_output;
    const Writable& m_source;
    std::map<std::pair<const Mesh*, bool>, std::vector<tinygltf::Primitive>> m_primitives;
    std::map<std::tuple<const Mesh*, bool, std::vector<int>>, int> m_meshes;
    std::map<std::tuple<std::vector<double>, int, std::string, double, bool>, int> m_materials;
    std::map<std::pair<const Image*, bool>, int> m_textures;
};

} // namespace keyarc::gltf
