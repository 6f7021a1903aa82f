#include "core/io/fbx/write/MaterialWriter.h"

#include <ranges>

namespace keyarc::fbx {
namespace {

void writeShape(FbxWriting& writing, ObjectId channel, const QString& name, const Points& offsets,
                const Points& normals, const ControlPoints& points)
{
    std::vector<int> indices;
    std::vector<double> moves;
    std::vector<double> turns;
    for (int point = 0; point < std::ssize(points.vertices); ++point) {
        // Some readers refuse a shape with no points.
        if (const int vertex = points.vertices[point]; point == 0 || !offsets.col(vertex).isZero(0)) {
            indices.push_back(point);
            for (int axis = 0; axis < 3; ++axis) {
                moves.push_back(offsets(axis, vertex));
                turns.push_back(normals.size() > 0 ? normals(axis, vertex) : 0);
            }
        }
    }
    const Added shape = writing.add("Geometry", name, "Geometry", "Shape");
    shape.element.add("Version", 100);
    shape.element.add("Indexes", indices);
    shape.element.add("Vertices", moves);
    shape.element.add("Normals", turns);
    writing.connect(shape.id, channel);
}

void writeShapes(FbxWriting& writing, const Node& node, ObjectId geometry, const ControlPoints& points)
{
    const Added deformer = writing.add("Deformer", node.name, "Deformer", "BlendShape");
    deformer.element.add("Version", 100);
    writing.connect(deformer.id, geometry);
    for (auto weight = node.values.numbers(Property::Weights).begin(); const MorphTarget& morph : node.mesh->morphs) {
        const double percent = 100 * *weight++;
        const Added channel = writing.add("Deformer", morph.name, "SubDeformer", "BlendShapeChannel");
        writing.connect(channel.id, deformer.id);
        writing.shapeChannels[node.id].push_back(channel.id);
        std::map<double, const InBetween*> stops{{1, nullptr}};
        std::ranges::for_each(morph.inBetweens, [&](const InBetween& between) { stops[between.weight] = &between; });
        std::vector<double> fullWeights;
        for (const auto& [stop, between] : stops) {
            fullWeights.push_back(100 * stop);
            writeShape(writing, channel.id, between ? QString("%1_%2").arg(morph.name).arg(100 * stop) : morph.name,
                       between ? between->positions : morph.positions, between ? between->normals : morph.normals,
                       points);
        }
        channel.element.add("Version", 100);
        channel.element.addProperty("DeformPercent", "Number", "", "A+", percent);
        channel.element.add("DeformPercent", percent);
        channel.element.add("FullWeights", fullWeights);
    }
}

/// A skin has only inverse bind matrices, and FBX also wants the places in the world where the joints were bound.
class SkinWriter {
public:
    explicit SkinWriter(FbxWriting& writing)
        : m_writing(writing)
    {
    }

    void write(const Node& node, ObjectId geometry, const ControlPoints& points)
    {
        const Skin& skin = *node.skin;
        const Mesh& mesh = *node.mesh;
        std::vector<std::vector<int>> indices(skin.joints.size());
        std::vector<std::vector<double>> weights(skin.joints.size());
        for (int point = 0; point < std::ssize(points.vertices); ++point) {
            for (Eigen::Index row = 0; row < mesh.weights.rows(); ++row) {
                const int slot = mesh.joints(row, points.vertices[point]);
                const float weight = mesh.weights(row, points.vertices[point]);
                if (weight != 0 && (indices[slot].empty() || indices[slot].back() != point)) {
                    indices[slot].push_back(point);
                    weights[slot].push_back(0);
                }
                weight != 0 ? void(weights[slot].back() += weight) : void();
            }
        }
        const ObjectId deformer = addDeformer(node, geometry, points);
        const Affine bound = m_binds[node.id] = placeOf(node);
        for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
            const NodeId joint = skin.joints[slot];
            if (joint == node.id) {
                continue;
            }
            const Affine& inverseBind = skin.inverseBinds[slot];
            const Affine link =
                isInvertible(inverseBind.linear()) ? bound * inverseBind.inverse() : m_writing.models.at(joint).world;
            m_binds.try_emplace(joint, link);
            const Added cluster =
                m_writing.add("Deformer", m_writing.baked.still.node(joint).name, "SubDeformer", "Cluster");
            cluster.element.add("Version", 100);
            cluster.element.add("UserData", "", "");
            if (!indices[slot].empty()) {
                cluster.element.add("Indexes", indices[slot]);
                cluster.element.add("Weights", weights[slot]);
            }
            cluster.element.add("Transform", inverseBind);
            cluster.element.add("TransformLink", link);
            cluster.element.add("TransformAssociateModel", groupPlaceOf(joint));
            m_writing.connect(cluster.id, deformer);
            m_writing.connect(m_writing.models.at(joint).id, cluster.id);
        }
    }

    /// It lists the meshes, their joints, and all above those.
    void writeBindPose()
    {
        if (m_binds.empty()) {
            return;
        }
        const Document& still = m_writing.baked.still;
        const std::vector<int> order = parentsFirst(still);
        QSet<NodeId> listed;
        for (const int index : order | std::views::reverse) {
            if (const Node& node = *still.nodes[index]; m_binds.contains(node.id) || listed.contains(node.id)) {
                listed << node.id << node.parent;
            }
        }
        listed.remove(noNode);
        const Added pose = m_writing.add("Pose", "Bind pose", "Pose", "BindPose");
        pose.element.add("Type", "BindPose");
        pose.element.add("Version", 100);
        pose.element.add("NbPoseNodes", int(listed.size()));
        for (const int index : order) {
            if (const Node& node = *still.nodes[index]; listed.contains(node.id)) {
                const Model& model = m_writing.models.at(node.id);
                const bool follows =
                    node.parent != noNode && isInvertible(m_writing.models.at(node.parent).world.linear());
                m_binds.try_emplace(node.id,
                                    follows ? m_binds.at(node.parent) * m_writing.models.at(node.parent).world.inverse()
                                            * model.world
                                            : model.world);
                Element& entry = pose.element.add("PoseNode");
                entry.add("Node", model.id);
                entry.add("Matrix", m_binds.at(node.id));
            }
        }
    }

private:
    ObjectId addDeformer(const Node& node, ObjectId geometry, const ControlPoints& points)
    {
        const Added deformer = m_writing.add("Deformer", node.name, "Deformer", "Skin");
        deformer.element.add("Version", 101);
        deformer.element.add("Link_DeformAcuracy", 50.0);
        const Eigen::MatrixXf* shares = findAttribute(node.mesh->attributes, dualShareAttribute);
        const bool dual = node.values.flag(Property::Skinning);
        deformer.element.add("SkinningType", !dual ? "Linear" : shares ? "Blend" : "DualQuaternion");
        if (dual && shares) {
            std::vector<int> indices;
            std::vector<double> blend;
            for (const int vertex : points.vertices) {
                indices.push_back(int(indices.size()));
                blend.push_back((*shares)(0, vertex));
            }
            deformer.element.add("Indexes", indices);
            deformer.element.add("BlendWeights", blend);
        }
        m_writing.connect(deformer.id, geometry);
        return deformer.id;
    }

    /// The place of the node above a joint's skeleton. Blender needs it, or else ignores all above that node.
    [[nodiscard]] Affine groupPlaceOf(NodeId joint)
    {
        if (joint == noNode || !m_writing.models.at(joint).joint) {
            return joint == noNode ? Affine::Identity() : m_writing.models.at(joint).world;
        }
        std::vector<NodeId> climbed;
        for (; joint != noNode && m_writing.models.at(joint).joint && !m_groupPlaces.contains(joint);
             joint = m_writing.baked.still.node(joint).parent) {
            climbed.push_back(joint);
        }
        Affine place = m_groupPlaces.contains(joint) ? m_groupPlaces.at(joint) : groupPlaceOf(joint);
        std::ranges::for_each(climbed, [&](NodeId below) { m_groupPlaces[below] = place; });
        return place;
    }

    /// Where the mesh was when it was bound. Skins that share a joint must agree on its place. Failing that, it is
    /// where the joints at rest put the mesh, if they are in their bind pose, or else where the mesh's own node is.
    [[nodiscard]] Affine placeOf(const Node& node) const
    {
        const Skin& skin = *node.skin;
        std::vector<Affine> places;
        for (std::size_t slot = 0; slot < skin.joints.size(); ++slot) {
            if (const NodeId joint = skin.joints[slot]; joint != node.id && m_binds.contains(joint)) {
                return m_binds.at(joint) * skin.inverseBinds[slot];
            }
            places.push_back(m_writing.models.at(skin.joints[slot]).world * skin.inverseBinds[slot]);
        }
        const Affine& own = m_writing.models.at(node.id).world;
        const double scale = places.front().linear().norm();
        const double size = scale * node.mesh->positions.lpNorm<Eigen::Infinity>();
        const auto agrees = [&](const Affine& place) {
            return (place.linear() - places.front().linear()).norm() <= 1e-3 * scale
                && (place.translation() - places.front().translation()).norm() <= 1e-3 * size;
        };
        const bool ownFits =
            std::abs(own.linear().norm() - scale) < 0.5 * scale || !isInvertible(places.front().linear());
        return ownFits && (agrees(own) || !std::ranges::all_of(places, agrees)) ? own : places.front();
    }

    FbxWriting& m_writing;
    std::map<NodeId, Affine> m_binds; ///< World matrices.
    std::map<NodeId, Affine> m_groupPlaces;
};

} // namespace

void writeMeshes(FbxWriting& writing)
{
    FbxMaterialWriter materials(writing);
    SkinWriter skins(writing);
    std::map<std::pair<const Mesh*, std::vector<ObjectId>>, ObjectId> shared; // By mesh and materials.
    for (const Shared<Node>& source : writing.document.nodes) {
        const Node* node = writing.baked.still.find(writing.baked.holders.value(source->id, noNode));
        if (!node || !node->mesh) {
            continue;
        }
        writing.source.progress.report(0.8);
        const Mesh& mesh = *node->mesh;
        std::vector<ObjectId> used;
        std::vector<ObjectId> byPart(mesh.parts.size());
        std::vector<int> indices(mesh.parts.size());
        for (int part = 0; part < std::ssize(mesh.parts); ++part) {
            if (mesh.parts[part].indexCount > 0) {
                byPart[part] = materials.materialOf(*source, node->mesh, part);
                indices[part] = int(std::ranges::find(used, byPart[part]) - used.begin());
                indices[part] == std::ssize(used) ? used.push_back(byPart[part]) : void();
            }
        }
        const ObjectId model = writing.models.at(node->id).id;
        std::ranges::for_each(used, [&](ObjectId material) { writing.connect(material, model); });
        // Deformers belong to a geometry, so a mesh that has them is not instanced.
        ObjectId& geometry = shared[{&mesh, byPart}];
        if (geometry == 0 || node->skin || !mesh.morphs.empty() || mesh.joints.size() > 0) {
            const ControlPoints points(mesh);
            geometry = writeGeometry(writing, mesh, mesh.name.isEmpty() ? source->name : mesh.name, points, indices);
            mesh.morphs.empty() ? void() : writeShapes(writing, *node, geometry, points);
            node->skin ? skins.write(*node, geometry, points) : void();
        }
        writing.connect(geometry, model);
    }
    skins.writeBindPose();
}

} // namespace keyarc::fbx
