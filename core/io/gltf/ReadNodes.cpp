#include "core/io/Imported.h"
#include "core/io/gltf/Attachments.h"
#include "core/io/gltf/Bindings.h"
#include "core/io/gltf/Codes.h"
#include "core/io/gltf/Reading.h"

namespace keyarc::gltf {
namespace {

void readTransform(const Field& source, PropertyValues& values)
{
    if (const auto matrix = source.find("matrix")) {
        values.setRest(Affine(Mat4(matrix->exactly(16).data())));
    }
    if (const auto translation = source.find("translation")) {
        values.setVector(Property::Position, Vec3(translation->exactly(3).data()));
    }
    if (const auto rotation = source.find("rotation")) {
        values.set(Property::Orientation, 0, Value(rotation->exactly(4).data()));
    }
    if (const auto scale = source.find("scale")) {
        values.setVector(Property::Scale, Vec3(scale->exactly(3).data()));
    }
}

class NodeReader {
public:
    explicit NodeReader(Input& input)
        : m_input(input)
        , m_count(input.count("nodes"))
        , m_parents(m_count, noNode)
    {
        m_users.meshesOfNodes.resize(m_count);
    }

    NodeUsers read(std::span<const int> sceneRoots)
    {
        survey();
        readMaterials(m_input);
        Document& document = m_input.loaded.document;
        document.nodes.reserve(m_count);
        for (int index = 0; index < m_count; ++index) {
            document.nodes.emplace_back(readNode(index));
        }
        std::ranges::for_each(m_attached, [&](Node& node) { document.nodes.emplace_back(std::move(node)); });
        nameNodes(document);
        const std::vector<int> order = parentsFirst(document);

        // A scene should list only roots. One that lists a child shows its whole tree, and an empty one shows all.
        std::vector<bool> shown(document.nodes.size(), sceneRoots.empty());
        std::ranges::for_each(sceneRoots, [&](int index) { shown[index] = true; });
        for (const int index : order | std::views::reverse) {
            if (const NodeId parent = document.nodes[index]->parent; parent != noNode) {
                shown[parent - 1] = shown[parent - 1] || shown[index];
            } else if (!shown[index]) {
                document.nodes[index].edit().values.setNumber(Property::InScene, 0);
            }
        }
        return std::move(m_users);
    }

private:
    void survey()
    {
        for (int index = 0; index < m_count; ++index) {
            const Field source = m_input.item("nodes", index);
            const auto children = source.find("children");
            for (int at = 0; children && at < children->size(); ++at) {
                const int child = m_input.use("nodes", children->at(at).integer(0, INT_MAX));
                if (std::exchange(m_parents[child], index + 1) != noNode) {
                    throw Error(QString("node %1 has two parents").arg(child));
                }
            }
            for (const auto& [name, list] : {std::pair("mesh", "meshes"), {"skin", "skins"}, {"camera", "cameras"}}) {
                if (const int held = m_input.link(source, name, list); held >= 0) {
                    m_input.holders.try_emplace({list, held}, index + 1);
                }
            }
        }
        for (int index = 0; index < m_input.count("skins"); ++index) {
            for (const int joint : jointsOf(m_input.item("skins", index))) {
                m_joints.insert(joint);
            }
        }
    }

    std::vector<int> jointsOf(const Field& skin)
    {
        const Field list = skin.required("joints");
        std::vector<int> joints(list.size());
        for (int at = 0; at < list.size(); ++at) {
            joints[at] = m_input.use("nodes", list.at(at).integer(0, INT_MAX));
        }
        return joints;
    }

    static Node nodeOf(NodeId id, const QString& name, NodeType type, NodeId parent)
    {
        Node node{id, {}, name, type, parent, PropertyValues(type)};
        node.values.setNumber(Property::RotationMode, quaternionMode);
        return node;
    }

    Node& attach(const Node& parent, const QString& what, NodeType type, const char* mark)
    {
        const auto id = static_cast<NodeId>(m_count + std::ssize(m_attached) + 1);
        if (id > limits::nodes) {
            throw Error(QString("its nodes and instances are more than the limit of %1").arg(limits::nodes));
        }
        Node& node = m_attached.emplace_back(nodeOf(id, attachedName(parent.name, what), type, parent.id));
        node.passthrough[mark] = {"{}"};
        return node;
    }

    Node readNode(int index)
    {
        const Field source = m_input.item("nodes", index);
        const auto name = source.find("name");
        const int mesh = m_input.link(source, "mesh", "meshes");
        const int skin = m_input.link(source, "skin", "skins");
        const int camera = m_input.link(source, "camera", "cameras");
        const auto weights = source.find("weights");
        (void)source.find("children");
        Node node = nodeOf(index + 1, name && !name->utf8().isEmpty() ? name->text() : QString("Node %1").arg(index),
                           m_joints.contains(index) ? NodeType::Joint : NodeType::Empty, m_parents[index]);
        readTransform(source, node.values);

        Json fields = parsed(source.unread());
        int light = -1;
        Json instancing;
        if (fields.contains("extensions")) {
            light = m_input.link(peek(take(fields, extensionPath(lightsExtension)), "/light"), "lights");
            instancing = mesh >= 0 ? take(fields, extensionPath(instancingExtension)) : Json();
            takeBindings(fields, std::array{visibilityBinding(node.id)}, node.values);
            prune(fields);
        }
        m_input.keep(std::move(fields), "nodes", "node", node.passthrough);

        bool taken = false;
        const auto holderOf = [&](NodeType type, const char* what) -> Node& {
            if (std::exchange(taken, true)) {
                return attach(node, what, type, attachedMark);
            }
            node.type = type;
            node.values.setVector(Property::Color, PropertyValues(type).vector(Property::Color));
            return node;
        };
        const bool instanced = !peek(instancing, "/attributes").empty();
        if (mesh >= 0 && !instanced) {
            giveMesh(holderOf(NodeType::Mesh, "mesh"), index, mesh, skin, weights);
        }
        if (camera >= 0) {
            giveCamera(holderOf(NodeType::Camera, "camera"), camera);
        }
        if (light >= 0) {
            giveLight(holderOf(NodeType::Light, "light"), light);
        }
        if (instanced) {
            addInstances(node, peek(instancing, "/attributes"),
                         [&](Node& instance) { giveMesh(instance, index, mesh, skin, weights); });
        }
        return node;
    }

    void giveMesh(Node& node, int index, int mesh, int skin, const std::optional<Field>& ownWeights)
    {
        const ReadMesh& read = m_meshes.contains(mesh) ? m_meshes[mesh] : m_meshes[mesh] = readMesh(m_input, mesh);
        node.mesh = read.mesh;
        node.materials = read.materials;
        node.passthrough.insert(read.passthrough.begin(), read.passthrough.end());
        m_users.meshesOfNodes[index].push_back(node.id);
        m_users.meshes[mesh].push_back(node.id);
        m_input.spend(double(node.materials.size() + 2 * node.mesh->morphs.size()));
        std::vector<double> weights = ownWeights ? ownWeights->numbers() : read.weights;
        weights.resize(node.mesh->morphs.size());
        node.values.setList(Property::Weights, weights);
        if (skin >= 0 && node.mesh->joints.size() > 0) {
            const auto& [joints, passthrough] = m_skins.contains(skin) ? m_skins[skin] : m_skins[skin] = readSkin(skin);
            if (node.mesh->joints.maxCoeff() >= joints->joints.size()) {
                throw Error(QString("the mesh of \"%1\" uses a joint that its skin does not have").arg(node.name));
            }
            node.skin = joints;
            node.passthrough.insert(passthrough.begin(), passthrough.end());
        } else if (skin >= 0) {
            m_input.files.warn(QString("the skin of \"%1\" is left out, since its mesh has no joints").arg(node.name));
        }
    }

    std::pair<std::shared_ptr<const Skin>, Passthrough> readSkin(int index)
    {
        const Field source = m_input.item("skins", index);
        Skin skin;
        std::ranges::transform(jointsOf(source), std::back_inserter(skin.joints), [](int joint) { return joint + 1; });
        skin.inverseBinds.resize(skin.joints.size(), Affine::Identity());
        if (const int binds = m_input.link(source, "inverseBindMatrices", "accessors"); binds >= 0) {
            const Eigen::MatrixXd matrices = m_input.numbers<double>(binds, 16);
            m_input.spend(double(matrices.size()));
            if (matrices.cols() < std::ssize(skin.joints)) {
                throw Error(QString("accessor %1: fewer matrices than its skin has joints").arg(binds));
            }
            for (int slot = 0; slot < std::ssize(skin.joints); ++slot) {
                skin.inverseBinds[slot] = Mat4(matrices.col(slot).data());
                skin.inverseBinds[slot].makeAffine();
            }
        }
        Passthrough passthrough;
        m_input.keep(parsed(source.unread()), "skins", "skin", passthrough);
        return {std::make_shared<Skin>(std::move(skin)), passthrough};
    }

    void giveCamera(Node& node, int index)
    {
        const Field source = m_input.item("cameras", index);
        Json fields = parsed(source.printed());
        node.values.setNumber(Property::Projection, source.required("type").choice({"perspective", "orthographic"}));
        takeBindings(fields, cameraBindings(node.id, node.values), node.values);
        if (const Json width = take(fields, "/orthographic/xmag"); width.is_number()) {
            fields["orthographic"]["aspectRatio"] = 2 * width.get<double>() / node.values.number(Property::Height);
        }
        m_input.keep(std::move(fields), "cameras", "camera", node.passthrough);
        m_users.cameras[index].push_back(node.id);
    }

    void giveLight(Node& node, int index)
    {
        const Field source = m_input.item("lights", index);
        Json fields = parsed(source.printed());
        node.values.setNumber(Property::LightType,
                              source.required("type").choice({lightTypeNames.begin(), lightTypeNames.end()}));
        takeBindings(fields, lightBindings(node.id, node.values), node.values);
        m_input.keep(std::move(fields), "lights", "light", node.passthrough);
        m_users.lights[index].push_back(node.id);
    }

    void addInstances(const Node& parent, const Json& attributes, const std::function<void(Node&)>& complete)
    {
        const std::map<std::string, std::pair<Property, int>> placing{{"TRANSLATION", {Property::Position, 3}},
                                                                      {"ROTATION", {Property::Orientation, 4}},
                                                                      {"SCALE", {Property::Scale, 3}}};
        std::map<std::string, Eigen::MatrixXd> arrays;
        for (const auto& [name, index] : attributes.items()) {
            const int accessor = m_input.link(index, "accessors");
            m_input.spend(16.0 * m_input.accessor(accessor).width * double(m_input.accessor(accessor).count));
            arrays[name] = m_input.numbers<double>(accessor, placing.contains(name) ? placing.at(name).second : 0);
            if (arrays[name].cols() != arrays.begin()->second.cols()) {
                throw Error(
                    QString("the instances of \"%1\" differ in number from one attribute to another").arg(parent.name));
            }
        }
        for (Eigen::Index at = 0; at < arrays.begin()->second.cols(); ++at) {
            Node& instance = attach(parent, QString::number(at + 1), NodeType::Mesh, instanceMark);
            Json custom = Json::object();
            for (const auto& [name, values] : arrays) {
                if (name == "ROTATION") {
                    instance.values.set(Property::Orientation, 0, values.col(at));
                } else if (placing.contains(name)) {
                    instance.values.setVector(placing.at(name).first, values.col(at));
                } else {
                    custom[name] = std::vector(values.col(at).begin(), values.col(at).end());
                }
            }
            instance.passthrough[instanceMark].json = QByteArray::fromStdString(custom.dump());
            complete(instance);
        }
    }

    Input& m_input;
    int m_count;
    std::vector<NodeId> m_parents;
    QSet<int> m_joints;
    std::deque<Node> m_attached;
    std::map<int, ReadMesh> m_meshes;
    std::map<int, std::pair<std::shared_ptr<const Skin>, Passthrough>> m_skins;
    NodeUsers m_users;
};

} // namespace

NodeUsers readNodes(Input& input, std::span<const int> sceneRoots)
{
    return NodeReader(input).read(sceneRoots);
}

} // namespace keyarc::gltf
