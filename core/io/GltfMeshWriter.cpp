#include "core/io/GltfOutput.h"

#include <QUrl>

namespace keyarc::gltf {
namespace {

constexpr int vertexData = TINYGLTF_TARGET_ARRAY_BUFFER;

/// Each joint once, the heaviest first, since many engines read only four.
std::vector<std::pair<float, std::uint16_t>> influencesOn(const Mesh& mesh, Eigen::Index vertex)
{
    std::vector<std::pair<float, std::uint16_t>> influences;
    for (Eigen::Index row = 0; row < mesh.weights.rows(); ++row) {
        const std::pair influence(mesh.weights(row, vertex), mesh.joints(row, vertex));
        if (const auto same =
                std::ranges::find(influences, influence.second, &decltype(influences)::value_type::second);
            influence.first > 0) {
            (same == influences.end() ? influences.emplace_back(0, influence.second) : *same).first += influence.first;
        }
    }
    std::ranges::sort(influences, std::greater());
    return influences.empty() ? decltype(influences){{1, mesh.joints(0, vertex)}} : influences;
}

} // namespace

void MeshWriter::addInfluences(const Mesh& mesh, Eigen::Index first, Eigen::Index count, tinygltf::Primitive& primitive)
{
    const Eigen::Index rows = (mesh.weights.rows() + 3) / 4 * 4;
    Eigen::MatrixXf weights = Eigen::MatrixXf::Zero(rows, count);
    decltype(mesh.joints) joints = decltype(mesh.joints)::Zero(rows, count);
    for (Eigen::Index vertex = 0; vertex < count; ++vertex) {
        for (int row = 0; const auto& influence : influencesOn(mesh, first + vertex)) {
            std::tie(weights(row, vertex), joints(row, vertex)) = influence;
            ++row;
        }
        weights.col(vertex) /= weights.col(vertex).sum();
    }
    for (int set = 0; 4 * set < rows && !weights.row(4 * set).isZero(0); ++set) {
        primitive.attributes["JOINTS_" + std::to_string(set)] = m_output.addJoints(joints.middleRows(4 * set, 4));
        primitive.attributes["WEIGHTS_" + std::to_string(set)] =
            m_output.addFloats(weights.middleRows(4 * set, 4), TINYGLTF_TYPE_VEC4, vertexData);
    }
}

tinygltf::Primitive MeshWriter::primitiveOf(const Mesh& mesh, std::vector<std::uint32_t> indices, bool skinned)
{
    const bool whole = mesh.parts.size() == 1 || indices.empty();
    const Eigen::Index first = whole ? 0 : std::ranges::min(indices);
    const Eigen::Index count = whole ? mesh.positions.cols() : std::ranges::max(indices) + 1 - first;
    const auto add = [&](const Eigen::MatrixXf& numbers, bool bounded = false) {
        return m_output.addFloats(numbers, static_cast<int>(numbers.rows()), vertexData, bounded); // VEC2 is 2.
    };
    tinygltf::Primitive primitive;
    primitive.mode = indices.empty() ? TINYGLTF_MODE_POINTS : TINYGLTF_MODE_TRIANGLES;
    if (!indices.empty()) {
        std::ranges::for_each(indices, [&](std::uint32_t& index) { index -= first; });
        primitive.indices = m_output.addIndices(indices);
    }
    primitive.attributes["POSITION"] = add(mesh.positions.middleCols(first, count), true);
    const bool smooth = mesh.normals.size() > 0 && !mesh.normals.middleCols(first, count).isZero(0);
    if (smooth) {
        Points normals = mesh.normals.middleCols(first, count);
        for (auto normal : normals.colwise()) {
            normal = normal.norm() > 1e-15F ? normal.normalized() : Eigen::Vector3f(0, 0, 1);
        }
        primitive.attributes["NORMAL"] = add(normals);
    }
    if (mesh.uvs.size() > 0) {
        primitive.attributes["TEXCOORD_0"] = add(mesh.uvs.middleCols(first, count));
    }
    if (mesh.colors.size() > 0) {
        primitive.attributes["COLOR_0"] = add(mesh.colors.middleCols(first, count).cwiseMax(0).cwiseMin(1));
    }
    if (skinned) {
        addInfluences(mesh, first, count, primitive);
    }
    // Players expect the same attributes of every target.
    const bool turns =
        smooth && std::ranges::any_of(mesh.morphs, [](const auto& morph) { return morph.normals.size() > 0; });
    for (const MorphTarget& morph : mesh.morphs) {
        auto& target = primitive.targets.emplace_back();
        target["POSITION"] = add(morph.positions.middleCols(first, count), true);
        if (turns) {
            target["NORMAL"] =
                add(morph.normals.size() > 0 ? Points(morph.normals.middleCols(first, count)) : Points::Zero(3, count));
        }
    }
    return primitive;
}

const std::vector<tinygltf::Primitive>& MeshWriter::primitivesOf(const Mesh& mesh, bool skinned)
{
    const auto [entry, added] = m_primitives.try_emplace({&mesh, skinned});
    for (std::size_t index = 0; added && index < mesh.parts.size() && mesh.positions.size() > 0; ++index) {
        const auto first = mesh.indices.begin() + mesh.parts[index].firstIndex;
        const bool draws = mesh.parts[index].indexCount > 0 || (mesh.indices.empty() && index == 0);
        entry->second.push_back(draws ? primitiveOf(mesh, {first, first + mesh.parts[index].indexCount}, skinned)
                                      : tinygltf::Primitive());
    }
    return entry->second;
}

int MeshWriter::textureOf(const Image& image, bool clamped)
{
    tinygltf::Model& model = m_output.model;
    const auto [entry, added] = m_textures.try_emplace({&image, clamped}, -1);
    if (const auto file = added ? portableImage(image, m_source, m_output.lost) : std::nullopt) {
        entry->second = static_cast<int>(model.textures.size());
        tinygltf::Texture& texture = model.textures.emplace_back();
        texture.source = texture.sampler = entry->second;
        tinygltf::Sampler& sampler = model.samplers.emplace_back();
        sampler.wrapS = sampler.wrapT = clamped ? TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE : TINYGLTF_TEXTURE_WRAP_REPEAT;
        tinygltf::Image& written = model.images.emplace_back();
        written.name = image.name.toStdString();
        if (file->link.isEmpty()) {
            written.mimeType = "image/" + file->extension.toStdString();
            written.bufferView = m_output.addView(file->bytes.data(), file->bytes.size());
        } else {
            written.uri = QUrl::toPercentEncoding(file->link, "/").toStdString();
        }
    }
    return entry->second;
}

int MeshWriter::materialOf(const Node& node, const MeshPart& part)
{
    const bool blends = node.image || part.alphaMode == AlphaMode::Blend;
    const Vec4 paint =
        paintOf(part, node.values.vector(Property::Color), node.values.number(Property::Opacity), blends);
    const Image* image = node.image ? node.image.get() : part.texture.get();
    tinygltf::Material material;
    auto& surface = material.pbrMetallicRoughness;
    surface.baseColorFactor = {srgbToLinear(paint[0]), srgbToLinear(paint[1]), srgbToLinear(paint[2]), paint[3]};
    surface.baseColorTexture.index = image && node.mesh->uvs.size() > 0 ? textureOf(*image, node.image != nullptr) : -1;
    surface.metallicFactor = 0;
    material.doubleSided = true;
    if (blends || paint.w() < 1) {
        material.alphaMode = "BLEND";
    } else if (part.alphaMode == AlphaMode::Mask) {
        material.alphaMode = "MASK";
        material.alphaCutoff = std::max(part.alphaCutoff, 0.0);
    }
    std::vector<tinygltf::Material>& materials = m_output.model.materials;
    const auto [entry, added] = m_materials.try_emplace(
        {surface.baseColorFactor, surface.baseColorTexture.index, material.alphaMode, material.alphaCutoff, part.unlit},
        static_cast<int>(materials.size()));
    if (added) {
        material.name = QString("%1 %2").arg(node.name).arg(materials.size() + 1).toStdString();
        if (part.unlit) {
            material.extensions["KHR_materials_unlit"] = tinygltf::Value(tinygltf::Value::Object());
            m_output.use("KHR_materials_unlit");
        }
        materials.push_back(std::move(material));
    }
    return entry->second;
}

int MeshWriter::meshOf(const Node& node)
{
    tinygltf::Mesh mesh;
    std::vector<int> materials;
    for (std::size_t part = 0; const tinygltf::Primitive& primitive : primitivesOf(*node.mesh, node.skin != nullptr)) {
        if (!primitive.attributes.empty()) {
            materials.push_back(mesh.primitives.emplace_back(primitive).material =
                                    materialOf(node, node.mesh->parts[part]));
        }
        ++part;
    }
    if (materials.empty()) {
        return -1;
    }
    std::vector<tinygltf::Mesh>& meshes = m_output.model.meshes;
    const auto [entry, added] =
        m_meshes.try_emplace({node.mesh.get(), node.skin != nullptr, materials}, static_cast<int>(meshes.size()));
    if (added) {
        mesh.name = node.name.toStdString();
        tinygltf::Value::Array names;
        for (const MorphTarget& morph : node.mesh->morphs) {
            names.emplace_back(morph.name.toStdString());
        }
        if (!names.empty()) {
            mesh.extras = tinygltf::Value(tinygltf::Value::Object{{"targetNames", tinygltf::Value(names)}});
        }
        meshes.push_back(std::move(mesh));
    }
    return entry->second;
}

} // namespace keyarc::gltf
