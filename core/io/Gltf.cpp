#include "core/io/Gltf.h"

#include "core/base/Limits.h"
#include "core/base/Names.h"
#include "core/io/GltfModel.h"
#include "core/io/Imported.h"
#include "core/io/JsonField.h"
#include "core/view/Camera.h"

#include <QFileInfo>
#include <QSet>
#include <QtEndian>

namespace keyarc {
namespace {

using gltf::item;

/// Keeps an image's file as it is; the renderer decodes it. Those in a buffer are read later, with their bounds
/// checked.
bool keepImage(tinygltf::Image* image, int, std::string*, std::string*, int, int, const unsigned char* bytes, int size,
               void*)
{
    if (image->bufferView < 0) {
        image->image.assign(bytes, bytes + size);
    }
    return true;
}

/// A small file can use one accessor many times, or one that has no data, so its size says little of what it asks for.
void requireModest(const tinygltf::Model& model)
{
    const auto countOf = [&](int accessor) {
        return static_cast<double>(item(model.accessors, accessor, "accessor").count);
    };
    double numbers = 0;
    for (const tinygltf::Mesh& mesh : model.meshes) {
        double vertices = 0;
        std::size_t arrays = 0;
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            const double count =
                primitive.attributes.contains("POSITION") ? countOf(primitive.attributes.at("POSITION")) : 0;
            vertices += count;
            numbers += primitive.indices < 0 ? count : countOf(primitive.indices);
            arrays = std::max(arrays, primitive.attributes.size() + 2 * primitive.targets.size());
        }
        if (vertices > limits::verticesPerMesh) {
            throw Error(QString("mesh \"%1\" has %2 vertices; the limit is %3")
                            .arg(mesh.name.c_str(), QString::number(vertices, 'f', 0))
                            .arg(limits::verticesPerMesh));
        }
        numbers += 3 * vertices * static_cast<double>(arrays);
    }
    for (const tinygltf::Animation& animation : model.animations) {
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            const tinygltf::AnimationSampler& sampler = item(animation.samplers, channel.sampler, "sampler");
            numbers += countOf(sampler.input) + (channel.target_path == "weights" ? 1 : 4) * countOf(sampler.output);
        }
    }
    if (numbers > limits::unpackedNumbers) {
        throw Error(QString("its meshes and clips unpack to %1 numbers; the limit is %2")
                        .arg(numbers, 0, 'f', 0)
                        .arg(limits::unpackedNumbers));
    }
}

/// `buffers` takes the paths of the other files that were read.
tinygltf::Model parse(const QByteArray& bytes, const QString& folder, bool binary, QStringList& buffers)
{
    tinygltf::TinyGLTF loader;
    loader.SetImageLoader(keepImage, nullptr);
    loader.SetFsCallbacks(
        {[](const std::string& path, void*) { return QFileInfo(QString::fromStdString(path)).isFile(); },
         [](const std::string& path, void*) { return path; },
         [](std::vector<unsigned char>* out, std::string*, const std::string& path, void* paths) {
             const QByteArray file = readBytes(QString::fromStdString(path));
             *static_cast<QStringList*>(paths) << QFileInfo(QString::fromStdString(path)).canonicalFilePath();
             out->assign(file.begin(), file.end());
             return true;
         },
         nullptr, &buffers});
    if (binary && !bytes.startsWith("glTF")) {
        throw Error("not a binary glTF file: it does not begin with \"glTF\"");
    }
    constexpr int textStart = 20; // In a GLB, after the text's length and a tag.
    if (!binary || bytes.size() > textStart) {
        // tinygltf recurses without a limit, and does not say what is wrong with a text.
        simdjson::dom::parser parser;
        (void)json::parse(
            parser,
            binary ? QByteArrayView(bytes).sliced(
                         textStart,
                         std::min<qsizetype>(qFromLittleEndian<quint32>(bytes.data() + 12), bytes.size() - textStart))
                   : bytes,
            "a glTF file");
    }
    tinygltf::Model model;
    std::string error;
    std::string warning;
    const auto size = static_cast<unsigned>(bytes.size());
    const bool parsed = binary
        ? loader.LoadBinaryFromMemory(&model, &error, &warning, reinterpret_cast<const unsigned char*>(bytes.data()),
                                      size, folder.toStdString())
        : loader.LoadASCIIFromString(&model, &error, &warning, bytes.data(), size, folder.toStdString());
    const QStringList understood{"KHR_materials_unlit", "KHR_mesh_quantization", "KHR_texture_transform"};
    for (const std::string& extension : model.extensionsRequired) {
        if (!understood.contains(extension.c_str())) {
            throw Error(QString("needs the glTF extension %1, which Keyarc lacks").arg(extension.c_str()));
        }
    }
    if (!parsed) {
        const QString cause = QString::fromStdString(error).simplified().left(300);
        throw Error(cause.startsWith("Invalid glTF binary") ? "the file is cut short or damaged: " + cause : cause);
    }
    if (!model.asset.version.starts_with("2.")) {
        throw Error(QString("glTF version %1 cannot be read; version 2 can").arg(model.asset.version.c_str()));
    }
    if (std::ssize(model.nodes) > limits::nodes) {
        throw Error(QString("has %1 nodes; the limit is %2").arg(model.nodes.size()).arg(limits::nodes));
    }
    requireModest(model);
    return model;
}

void readTransform(const tinygltf::Node& source, PropertyValues& values)
{
    values.setNumber(Property::RotationMode, quaternionMode);
    if (source.matrix.size() == 16) {
        values.setRest(Affine(Mat4(source.matrix.data())));
    }
    if (source.translation.size() == 3) {
        values.setVector(Property::Position, Vec3(source.translation.data()));
    }
    if (source.rotation.size() == 4) {
        values.set(Property::Orientation, 0, Value(source.rotation.data()));
    }
    if (source.scale.size() == 3) {
        values.setVector(Property::Scale, Vec3(source.scale.data()));
    }
}

void readCamera(const tinygltf::Camera& camera, PropertyValues& values)
{
    const bool orthographic = camera.type == "orthographic";
    const double farClip = orthographic ? camera.orthographic.zfar : camera.perspective.zfar;
    values.setNumber(Property::Projection, orthographic ? 1 : 0);
    values.setNumber(Property::Near, orthographic ? camera.orthographic.znear : camera.perspective.znear);
    // A missing far plane means one at infinity.
    values.setNumber(Property::Far, farClip > 0 ? farClip : 1e6 * values.number(Property::Near));
    if (orthographic) {
        values.setNumber(Property::Height, 2 * std::abs(camera.orthographic.ymag));
    } else {
        values.setNumber(Property::FocalLength, filmHeight / 2 / std::tan(camera.perspective.yfov / 2));
    }
}

class Importer {
public:
    Importer(const QByteArray& bytes, const QString& folder, bool binary)
        : m_model(parse(bytes, folder, binary, m_buffers))
        , m_ids(m_model.nodes.size(), noNode)
        , m_parents(m_model.nodes.size(), -1)
        , m_files(folder, m_warnings)
    {
    }

    Loaded read()
    {
        chooseNodes();
        addNodes();
        (void)parentsFirst(m_document);
        gltf::readAnimations(m_model, m_ids, m_document, m_warnings);
        chooseAngleOrders(m_document);
        m_document.credits = QString::fromStdString(m_model.asset.copyright).split('\n', Qt::SkipEmptyParts);
        m_buffers.removeIf([this](const QString& path) { return !m_files.isOutside(path); });
        m_buffers.removeDuplicates();
        return {std::move(m_document), m_warnings, m_buffers};
    }

private:
    /// Leaves out only the trees that belong to other scenes than the default one.
    void chooseNodes()
    {
        for (int index = 0; index < std::ssize(m_model.nodes); ++index) {
            for (const int child : m_model.nodes[index].children) {
                if (item(m_parents, child, "node") >= 0) {
                    throw Error(QString("node %1 has two parents").arg(child));
                }
                m_parents[child] = index;
            }
        }
        std::vector<int> dropped;
        const int shown = std::max(m_model.defaultScene, 0);
        for (const tinygltf::Scene& scene : m_model.scenes) {
            std::ranges::copy_if(scene.nodes, std::back_inserter(dropped), [&](int root) {
                return item(m_parents, root, "node") < 0
                    && std::ranges::count(item(m_model.scenes, shown, "scene").nodes, root) == 0;
            });
        }
        if (!dropped.empty()) {
            m_warnings << "only the file's default scene is read";
        }
        std::vector<bool> kept(m_ids.size(), true);
        for (std::size_t at = 0; at < dropped.size(); ++at) {
            if (kept[dropped[at]]) {
                kept[dropped[at]] = false;
                const std::vector<int>& children = m_model.nodes[dropped[at]].children;
                dropped.insert(dropped.end(), children.begin(), children.end());
            }
        }
        NodeId next = 1;
        std::ranges::transform(kept, m_ids.begin(), [&](bool keep) { return keep ? next++ : noNode; });
    }

    void addNodes()
    {
        const auto meshes = gltf::readMeshes(m_model, m_files);
        QSet<int> joints;
        std::vector<std::shared_ptr<const Skin>> skins;
        for (const tinygltf::Skin& skin : m_model.skins) {
            joints.unite({skin.joints.begin(), skin.joints.end()});
            skins.push_back(readSkin(skin));
        }
        QStringList names;
        for (int index = 0; index < std::ssize(m_ids); ++index) {
            const std::string& name = m_model.nodes[index].name;
            names << (name.empty() ? QString("Node %1").arg(index) : QString::fromStdString(name));
        }
        names = uniqueNames(names);

        for (int index = 0; index < std::ssize(m_ids); ++index) {
            const tinygltf::Node& source = m_model.nodes[index];
            if (m_ids[index] == noNode) {
                continue;
            }
            Node node{m_ids[index], names[index], names[index],
                      joints.contains(index) ? NodeType::Joint : NodeType::Empty,
                      m_parents[index] < 0 ? noNode : m_ids[m_parents[index]]};
            if (source.mesh >= 0 || source.camera >= 0) {
                node.type = source.mesh >= 0 ? NodeType::Mesh : NodeType::Camera;
            }
            node.values = PropertyValues(node.type);
            readTransform(source, node.values);
            if (node.type == NodeType::Camera) {
                readCamera(item(m_model.cameras, source.camera, "camera"), node.values);
            } else if (node.type == NodeType::Mesh) {
                node.mesh = item(meshes, source.mesh, "mesh");
                node.skin =
                    source.skin >= 0 && node.mesh->joints.size() > 0 ? item(skins, source.skin, "skin") : nullptr;
                completeMesh(source, node);
            }
            m_document.nodes.emplace_back(std::move(node));
        }
    }

    void completeMesh(const tinygltf::Node& source, Node& node)
    {
        if (node.skin && node.mesh->joints.maxCoeff() >= node.skin->joints.size()) {
            throw Error(QString("the mesh of \"%1\" uses a joint that its skin does not have").arg(node.name));
        }
        if (source.camera >= 0) {
            m_warnings << QString("\"%1\" is both a mesh and a camera; the camera is left out").arg(node.name);
        }
        const auto& weights = source.weights.empty() ? m_model.meshes[source.mesh].weights : source.weights;
        node.values.resize(Property::Weights, static_cast<int>(node.mesh->morphs.size()));
        for (int morph = 0; morph < std::min(std::ssize(weights), std::ssize(node.mesh->morphs)); ++morph) {
            node.values.set(Property::Weights, morph, scalarValue(weights[morph]));
        }
    }

    [[nodiscard]] std::shared_ptr<const Skin> readSkin(const tinygltf::Skin& source) const
    {
        Skin skin{{}, std::vector(source.joints.size(), Affine::Identity())};
        for (const int joint : source.joints) {
            skin.joints.push_back(item(m_ids, joint, "node"));
        }
        if (source.inverseBindMatrices >= 0) {
            const Eigen::MatrixXd matrices = gltf::readAccessor(m_model, source.inverseBindMatrices, 16);
            if (matrices.cols() < std::ssize(skin.joints)) {
                throw Error(
                    QString("accessor %1: fewer matrices than its skin has joints").arg(source.inverseBindMatrices));
            }
            for (int index = 0; index < std::ssize(skin.joints); ++index) {
                skin.inverseBinds[index] = Mat4(matrices.col(index).data());
                skin.inverseBinds[index].makeAffine();
            }
        }
        return std::make_shared<Skin>(std::move(skin));
    }

    QStringList m_buffers;
    tinygltf::Model m_model;
    std::vector<NodeId> m_ids;
    std::vector<int> m_parents;
    Document m_document;
    QStringList m_warnings;
    NamedFiles m_files;
};

} // namespace

Loaded readGltf(const QByteArray& bytes, const QString& folder)
{
    return Importer(bytes, folder, false).read();
}

Loaded readGlb(const QByteArray& bytes, const QString& folder)
{
    return Importer(bytes, folder, true).read();
}

} // namespace keyarc
