#include "core/io/GltfModel.h"

#include <QUrl>
#include <numeric>

namespace keyarc::gltf {
namespace {

using Attributes = std::map<std::string, int>;
using Images = std::vector<std::shared_ptr<const Image>>;

Images readImages(const tinygltf::Model& model, NamedFiles& files)
{
    Images images;
    for (const tinygltf::Image& image : model.images) {
        const auto bytes = image.bufferView >= 0 ? viewBytes(model, image.bufferView) : std::span(image.image);
        const QString name = QString::fromStdString(image.name);
        images.push_back(bytes.empty()
                             ? files.picture(QUrl::fromPercentEncoding(image.uri.c_str()))
                             : files.embedded(name, {reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)}));
    }
    return images;
}

/// KHR_texture_transform, which is baked into the coordinates.
Eigen::Affine2d uvTransform(const tinygltf::TextureInfo& texture)
{
    const auto found = texture.extensions.find("KHR_texture_transform");
    if (found == texture.extensions.end() || !found->second.IsObject()) {
        return Eigen::Affine2d::Identity();
    }
    const tinygltf::Value& fields = found->second;
    const auto pair = [&](const char* name, double fallback) {
        const tinygltf::Value& value = fields.Get(name);
        return value.ArrayLen() == 2 ? Vec2(value.Get(0).GetNumberAsDouble(), value.Get(1).GetNumberAsDouble())
                                     : Vec2(fallback, fallback);
    };
    return Eigen::Translation2d(pair("offset", 0)) * Eigen::Rotation2Dd(-fields.Get("rotation").GetNumberAsDouble())
        * Eigen::Scaling(pair("scale", 1));
}

/// Strips and fans become lists. Points and lines give nothing.
std::vector<std::uint32_t> triangles(const std::vector<std::uint32_t>& corners, int mode)
{
    std::vector<std::uint32_t> list;
    if (mode == TINYGLTF_MODE_TRIANGLES) {
        list.assign(corners.begin(), corners.end() - std::ssize(corners) % 3);
    }
    for (std::size_t at = 2; at < corners.size(); ++at) {
        if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
            list.insert(list.end(), {corners[at - 2 + at % 2], corners[at - 1 - at % 2], corners[at]});
        } else if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
            list.insert(list.end(), {corners[0], corners[at - 1], corners[at]});
        }
    }
    return list;
}

class MeshReader {
public:
    MeshReader(const tinygltf::Model& model, const Images& images, const tinygltf::Mesh& source)
        : m_model(model)
        , m_images(images)
    {
        for (const tinygltf::Primitive& primitive : source.primitives) {
            if (primitive.attributes.contains("POSITION")) {
                add(primitive);
            }
        }
        finish(source);
    }

    [[nodiscard]] Mesh take() { return std::move(m_mesh); }

private:
    /// Gives the array a column for every vertex so far. Those of primitives that lacked it hold `fill`.
    template <class Array>
    void grow(Array& array, Eigen::Index rows, float fill) const
    {
        array.conservativeResizeLike(Array::Constant(std::max(rows, array.rows()), m_first + m_count, fill));
    }

    /// Writes the primitive's attribute, if it has it, from `row` down.
    template <class Array>
    bool copy(Array& array, const Attributes& attributes, const std::string& name, int width, int row = 0,
              float fill = 0)
    {
        const auto found = attributes.find(name);
        if (found == attributes.end()) {
            return false;
        }
        const Eigen::MatrixXd values = readAccessor(m_model, found->second, width);
        if (values.cols() != m_count || values.rows() > 4) {
            throw Error(QString("the attribute %1 does not match its mesh's vertices").arg(name.c_str()));
        }
        grow(array, row + values.rows(), fill);
        array.block(row, m_first, values.rows(), m_count) = values.cast<float>();
        return true;
    }

    void add(const tinygltf::Primitive& primitive)
    {
        const Attributes& attributes = primitive.attributes;
        m_first += m_count;
        m_count = static_cast<Eigen::Index>(item(m_model.accessors, attributes.at("POSITION"), "accessor").count);
        copy(m_mesh.positions, attributes, "POSITION", 3);
        copy(m_mesh.normals, attributes, "NORMAL", 3);
        copy(m_mesh.colors, attributes, "COLOR_0", 0, 0, 1);
        for (int set = 0; copy(m_joints, attributes, "JOINTS_" + std::to_string(set), 4, 4 * set); ++set) {
            copy(m_mesh.weights, attributes, "WEIGHTS_" + std::to_string(set), 4, 4 * set);
        }
        m_mesh.morphs.resize(std::max(m_mesh.morphs.size(), primitive.targets.size()));
        for (std::size_t index = 0; index < primitive.targets.size(); ++index) {
            copy(m_mesh.morphs[index].positions, primitive.targets[index], "POSITION", 3);
            copy(m_mesh.morphs[index].normals, primitive.targets[index], "NORMAL", 3);
        }

        MeshPart part = material(primitive);
        part.firstIndex = static_cast<int>(m_mesh.indices.size());
        const auto indices =
            triangles(corners(primitive), primitive.mode < 0 ? TINYGLTF_MODE_TRIANGLES : primitive.mode);
        part.indexCount = static_cast<int>(indices.size());
        m_mesh.indices.insert(m_mesh.indices.end(), indices.begin(), indices.end());
        m_mesh.parts.push_back(part);
    }

    [[nodiscard]] std::vector<std::uint32_t> corners(const tinygltf::Primitive& primitive) const
    {
        if (primitive.indices < 0) {
            std::vector<std::uint32_t> all(m_count);
            std::iota(all.begin(), all.end(), m_first);
            return all;
        }
        const Eigen::MatrixXd indices = readAccessor(m_model, primitive.indices, 1);
        if (!(indices.array() >= 0 && indices.array() < static_cast<double>(m_count)).all()) {
            throw Error(QString("accessor %1 names a vertex that its mesh does not have").arg(primitive.indices));
        }
        std::vector<std::uint32_t> listed(indices.size());
        std::ranges::transform(indices.reshaped(), listed.begin(),
                               [&](double i) { return std::uint32_t(i + m_first); });
        return listed;
    }

    MeshPart material(const tinygltf::Primitive& primitive)
    {
        if (primitive.material < 0) {
            return {.color = {0.8, 0.8, 0.8, 1}};
        }
        const auto& source = item(m_model.materials, primitive.material, "material");
        MeshPart part{.alphaCutoff = source.alphaCutoff, .unlit = source.extensions.contains("KHR_materials_unlit")};
        if (source.alphaMode != "OPAQUE") {
            part.alphaMode = source.alphaMode == "MASK" ? AlphaMode::Mask : AlphaMode::Blend;
        }
        const auto& factor = source.pbrMetallicRoughness.baseColorFactor;
        if (factor.size() == 4) {
            part.color = Vec4(linearToSrgb(factor[0]), linearToSrgb(factor[1]), linearToSrgb(factor[2]), factor[3])
                             .cwiseMax(0)
                             .cwiseMin(1);
        }
        const auto& texture = source.pbrMetallicRoughness.baseColorTexture;
        if (texture.index >= 0
            && copy(m_mesh.uvs, primitive.attributes, "TEXCOORD_" + std::to_string(texture.texCoord), 2)) {
            const int image = item(m_model.textures, texture.index, "texture").source;
            part.texture = image < 0 ? nullptr : item(m_images, image, "image");
            const Eigen::Affine2f transform = uvTransform(texture).cast<float>();
            auto uvs = m_mesh.uvs.rightCols(m_count);
            uvs = ((transform.linear() * uvs).colwise() + transform.translation()).eval();
        }
        return part;
    }

    void finish(const tinygltf::Mesh& source)
    {
        const auto complete = [&](auto& array, float fill) {
            if (array.size() > 0) {
                grow(array, array.rows(), fill);
            }
        };
        complete(m_mesh.normals, 0);
        complete(m_mesh.uvs, 0);
        complete(m_mesh.colors, 1);
        complete(m_joints, 0);
        complete(m_mesh.weights, 0);
        if (!(m_joints.array() >= 0 && m_joints.array() <= 65535).all()) {
            throw Error("a vertex names a joint that cannot exist");
        }
        m_mesh.joints = m_joints.cast<std::uint16_t>();
        for (auto weights : m_mesh.weights.colwise()) {
            weights[0] += weights.sum() > 0 ? 0 : 1 - weights.sum();
            weights /= weights.sum();
        }

        const tinygltf::Value names =
            source.extras.Has("targetNames") ? source.extras.Get("targetNames") : tinygltf::Value();
        for (std::size_t index = 0; index < m_mesh.morphs.size(); ++index) {
            MorphTarget& morph = m_mesh.morphs[index];
            grow(morph.positions, 3, 0);
            complete(morph.normals, 0);
            if (index < names.ArrayLen()) {
                morph.name = QString::fromStdString(names.Get(static_cast<int>(index)).Get<std::string>());
            }
            if (morph.name.isEmpty()) {
                morph.name = QString("Target %1").arg(index + 1);
            }
        }
        validate(m_mesh);
    }

    const tinygltf::Model& m_model;
    const Images& m_images;
    Mesh m_mesh;
    Eigen::MatrixXf m_joints;
    Eigen::Index m_first = 0; ///< The vertices of the primitive being read.
    Eigen::Index m_count = 0;
};

} // namespace

std::vector<std::shared_ptr<const Mesh>> readMeshes(const tinygltf::Model& model, NamedFiles& files)
{
    const Images images = readImages(model, files);
    std::vector<std::shared_ptr<const Mesh>> meshes;
    for (const tinygltf::Mesh& mesh : model.meshes) {
        meshes.push_back(std::make_shared<Mesh>(MeshReader(model, images, mesh).take()));
        if (std::ranges::count(meshes.back()->parts, 0, &MeshPart::indexCount) > 0) {
            files.warn(QString("the points and lines of mesh \"%1\" are not drawn").arg(mesh.name.c_str()));
        }
    }
    return meshes;
}

} // namespace keyarc::gltf
