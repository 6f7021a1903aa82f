#include "tests/bench/Production.h"

#include "core/edit/nodes/Importing.h"
#include "core/edit/nodes/MaterialEdits.h"
#include "core/edit/nodes/Nodes.h"
#include "core/geometry/Rotation.h"
#include "core/ops/SceneEditor.h"
#include "tests/support/Samples.h"
#include "tests/support/Walker.h"

#include <numbers>

namespace keyarc::bench {
namespace {

constexpr double fullTurn = 2 * std::numbers::pi;

struct SheetVertex {
    Vec3 place;
    std::array<int, 4> joints{};
    Eigen::Vector4f weights = Eigen::Vector4f::UnitX();
};

/// Gathers smooth sheets of quads into one mesh.
class SheetMesher {
public:
    /// `at` takes two numbers from 0 to 1. The sheet faces the cross product of their directions.
    void add(int triangles, const std::function<SheetVertex(double across, double along)>& at)
    {
        const auto side = static_cast<std::uint32_t>(std::max(std::lround(std::sqrt(triangles / 2.0)), 2L));
        for (std::uint32_t row = 0; row <= side; ++row) {
            for (std::uint32_t column = 0; column <= side; ++column) {
                const auto here = static_cast<std::uint32_t>(m_vertices.size());
                const Vec2 uv = Vec2(column, row) / side;
                const Vec2 in = uv.cwiseMax(0.01).cwiseMin(0.99);
                const Vec3 base = at(in.x(), in.y()).place;
                m_vertices.push_back(at(uv.x(), uv.y()));
                m_normals.push_back((at(in.x() + 1e-4, in.y()).place - base)
                                        .cross(at(in.x(), in.y() + 1e-4).place - base)
                                        .normalized());
                m_uvs.push_back(uv);
                if (row < side && column < side) {
                    const std::uint32_t above = here + side + 1;
                    m_indices.insert(m_indices.end(), {here, here + 1, above, here + 1, above + 1, above});
                }
            }
        }
    }

    [[nodiscard]] int triangles() const { return static_cast<int>(m_indices.size() / 3); }

    [[nodiscard]] Mesh mesh(bool skinned) const
    {
        const Eigen::Index count = std::ssize(m_vertices);
        Mesh made{Points(3, count),
                  Points(3, count),
                  Eigen::Matrix2Xf(2, count),
                  {},
                  m_indices,
                  {{.indexCount = 3 * triangles()}}};
        made.joints.resize(skinned ? 4 : 0, skinned ? count : 0);
        made.weights.resize(made.joints.rows(), made.joints.cols());
        for (Eigen::Index index = 0; index < count; ++index) {
            made.positions.col(index) = m_vertices[index].place.cast<float>();
            made.normals.col(index) = m_normals[index].cast<float>();
            made.uvs.col(index) = m_uvs[index].cast<float>();
            for (int row = 0; row < made.joints.rows(); ++row) {
                made.joints(row, index) = static_cast<std::uint16_t>(m_vertices[index].joints[row]);
                made.weights(row, index) = m_vertices[index].weights[row];
            }
        }
        return made;
    }

private:
    std::vector<SheetVertex> m_vertices;
    std::vector<Vec3> m_normals;
    std::vector<Vec2> m_uvs;
    std::vector<std::uint32_t> m_indices;
};

/// A point on a unit sphere, whose poles are on Y.
Vec3 onGlobe(double across, double along)
{
    const double ring = std::sin(fullTurn * along / 2);
    return {ring * std::sin(fullTurn * across), -std::cos(fullTurn * along / 2), ring * std::cos(fullTurn * across)};
}

void keyWave(Clip& clip, const Address& address, int spacing, const std::function<double(double phase)>& valueAt)
{
    std::vector<Key> keys;
    for (int frame = 0; frame <= clip.end; frame += spacing) {
        keys.push_back({double(frame), scalarValue(valueAt(0.13 * frame + 1.7 * address.owner + address.index))});
    }
    clip.channels[{address}] = {{KeyList(CurveKind::Scalar, keys)}};
}

/// Adds a cape and then a face, until there are `count` joints. Gives the tops of the cape's chains.
std::vector<NodeId> addJoints(Document& document, int count)
{
    std::vector<NodeId> tops;
    for (int chain = 0; chain < (count < 100 ? 1 : 5); ++chain) {
        NodeId parent = test::partOf(document, "chest");
        for (int link = 0; link < 6; ++link) {
            parent = addNode(document, NodeType::Joint, "Cape", parent);
            document.editNode(parent).values.setVector(
                Property::Position, link == 0 ? Vec3(0.08 * (chain - 2), 0.15, -0.17) : Vec3(0, -0.15, -0.01));
            link == 0 ? tops.push_back(parent) : void();
        }
    }
    for (test::Random random; std::ssize(document.nodes) < count;) {
        const Vec3 place = 0.1 * onGlobe(random.between(-0.2, 0.2), random.between(0.2, 0.7)) + Vec3(0, 0.1, 0);
        document.editNode(addNode(document, NodeType::Joint, "Face", test::partOf(document, "head")))
            .values.setVector(Property::Position, place);
    }
    Clip& clip = document.clips.front().edit();
    for (const Shared<Node>& node : document.nodes) {
        const bool walks = clip.animates(node->id);
        for (int axis = 0; axis < 3 && !walks; ++axis) {
            keyWave(clip, {node->id, Property::Rotation, axis}, 8, [](double phase) { return 3 * std::sin(phase); });
        }
    }
    return tops;
}

/// Bumps that rise on the front of the head, whose vertices are the first `count`.
void addShapeKeys(Mesh& mesh, Eigen::Index count, const Vec3& centre, int shapeKeys)
{
    for (test::Random random; std::ssize(mesh.morphs) < shapeKeys;) {
        const Eigen::Vector3f peak = onGlobe(random.between(-0.2, 0.2), random.between(0.25, 0.7)).cast<float>();
        const Points none = Points::Zero(3, mesh.positions.cols());
        MorphTarget& morph =
            mesh.morphs.emplace_back(MorphTarget{QString("Shape %1").arg(mesh.morphs.size() + 1), none, none});
        for (Eigen::Index vertex = 0; vertex < count; ++vertex) {
            const Eigen::Vector3f out = (mesh.positions.col(vertex) - centre.cast<float>()).normalized();
            const float height = std::max(1 - (out - peak).squaredNorm() / 0.75F, 0.0F);
            morph.positions.col(vertex) = 0.004F * height * height * out;
            morph.normals.col(vertex) = 0.1F * height * (out - peak);
        }
    }
}

/// A head with 30% of the triangles, and a sleeve round each bone.
void addBody(Document& document, const CharacterSize& size)
{
    Document still = document;
    still.clips = {Shared<Clip>()};
    const Pose rest = Evaluator(still, 0).evaluate(0);
    Skin skin;
    std::vector<int> bones; // By the joint at the end of each.
    std::vector<int> face;
    double length = 0;
    for (int index = 0; const NodePose& joint : rest.nodes) {
        skin.joints.push_back(joint.node->id);
        skin.inverseBinds.push_back(joint.world.inverse());
        if (joint.node->name.startsWith("Face")) {
            face.push_back(index);
        } else if (joint.parent >= 0) {
            bones.push_back(index);
            length += joint.values.vector(Property::Position).norm();
        }
        ++index;
    }

    SheetMesher mesher;
    const int head = document.indexOf(test::partOf(document, "head"));
    const Vec3 centre = rest.nodes[head].origin() + Vec3(0, 0.1, 0);
    mesher.add(size.triangles * 3 / 10, [&](double across, double along) {
        const Vec3 place = centre + 0.12 * size.girth * onGlobe(across, along);
        std::vector<int> near = face;
        std::ranges::sort(near, {}, [&](int joint) { return (rest.nodes[joint].origin() - place).squaredNorm(); });
        near.resize(3, head);
        return SheetVertex{place, {head, near[0], near[1], near[2]}, {0.7F, 0.15F, 0.1F, 0.05F}};
    });
    const Eigen::Index headVertices = mesher.mesh(false).positions.cols();
    for (const int end : bones) {
        const int bone = rest.nodes[end].parent;
        const int above = std::max(rest.nodes[bone].parent, 0);
        const Vec3 from = rest.nodes[bone].origin();
        const Vec3 line = rest.nodes[end].origin() - from;
        const Quat axes = Quat::FromTwoVectors(Vec3::UnitY(), line);
        const bool trunk =
            std::abs(from.x()) + std::abs(line.x()) + std::abs(from.z()) + std::abs(line.z()) < 1e-6 && bone < head - 1;
        const double radius = size.girth * (trunk ? 0.14 : std::min(0.3 * line.norm(), 0.06));
        mesher.add(static_cast<int>((size.triangles - mesher.triangles()) * line.norm() / length),
                   [&](double across, double along) {
                       const Vec3 round = onGlobe(across, along);
                       const auto toEnd = static_cast<float>(0.01 + 0.4 * std::pow(along, 4));
                       const auto toAbove = static_cast<float>(0.01 + 0.4 * std::pow(1 - along, 4));
                       return SheetVertex{from + along * line + axes * (radius * round),
                                          {bone, end, above, 0},
                                          {0.99F - toEnd - toAbove, toEnd, toAbove, 0.01F}};
                   });
        length -= line.norm();
    }
    Mesh mesh = mesher.mesh(true);
    addShapeKeys(mesh, headVertices, centre, size.shapeKeys);

    Node& body = document.editNode(addNode(document, NodeType::Mesh, "Body"));
    body.mesh = std::make_shared<Mesh>(std::move(mesh));
    body.skin = std::make_shared<Skin>(std::move(skin));
    body.values.setVector(Property::Color, {0.85, 0.6, 0.45});
    body.values.resize(Property::Weights, size.shapeKeys);
    for (const Address& address : document.addressesOf(body.id, Property::Weights)) {
        keyWave(document.clips.front().edit(), address, 6, [](double phase) { return std::max(std::sin(phase), 0.0); });
    }
}

void addStreet(Document& document, int objects)
{
    test::Random random;
    std::vector<std::shared_ptr<const Mesh>> meshes;
    for (int kind = 0; kind < 40; ++kind) {
        SheetMesher mesher;
        mesher.add(50 + 10 * kind, [kind](double across, double along) {
            const Vec3 round = onGlobe(across, along);
            const double boxy = std::lerp(1.0, round.cwiseAbs().maxCoeff(), kind % 4 / 3.0);
            return SheetVertex{0.5 * round / boxy * (1 + 0.1 * std::sin(fullTurn * along * (kind % 5)))
                               + Vec3(0, 0.5, 0)};
        });
        meshes.push_back(std::make_shared<Mesh>(mesher.mesh(false)));
    }
    std::vector<MaterialId> materials;
    for (int kind = 0; kind < 12; ++kind) {
        Material material{.name = QString("Paint %1").arg(kind + 1)};
        material.values.setVector(Property::BaseColor, Vec3::Constant(0.55) + random.vector(0.25));
        materials.push_back(addMaterial(document, std::move(material)));
    }
    const NodeId street = addNode(document, NodeType::Empty, "Street");
    PropertyValues& ground = document.editNode(addNode(document, NodeType::Cube, "Ground", street)).values;
    ground.setVector(Property::Size, {60, 0.1, 60});
    ground.setVector(Property::Position, {0, -0.05, 0});
    ground.setVector(Property::Color, Vec3::Constant(0.5));
    for (int index = 1; index < objects; ++index) {
        const int kind = random.below(meshes.size());
        const QString name = QString("Prop %1").arg(index);
        Node prop{document.nextId(), name, name, NodeType::Mesh, street, PropertyValues(NodeType::Mesh), meshes[kind]};
        prop.materials = {materials[kind % materials.size()]};
        prop.values.setVector(Property::Color, Vec3::Ones());
        prop.values.setVector(Property::Position,
                              {(index % 2 == 0 ? 1 : -1) * random.between(3.5, 20), 0, random.between(-25, 15)});
        prop.values.setVector(Property::Rotation, {0, random.between(0, 360), 0});
        prop.values.setVector(Property::Scale, random.between(0.3, 0.9) * Vec3(1, random.between(0.6, 3), 1));
        document.nodes.emplace_back(std::move(prop));
    }
}

} // namespace

Document riggedCharacter(const CharacterSize& size)
{
    Document document = test::walker(size.frames, 0, {.fingers = size.joints >= 100});
    const std::vector<NodeId> cape = addJoints(document, size.joints);
    addBody(document, size);

    SceneEditor editor;
    editor.open(std::move(document));
    Progress unwatched;
    editor.select(std::array{test::partOf(editor.document(), "hips")});
    editor.apply("humanoid.rig", {}, unwatched);
    editor.apply("motion.cleanFeet", {}, unwatched);
    editor.select(cape);
    editor.apply("spring.add", {}, unwatched);
    return editor.document();
}

void addCopy(Document& scene, Document part, const Vec3& offset)
{
    std::ranges::for_each(part.clips.front().edit().plants, [&](Plant& plant) { plant.position += offset; });
    const std::vector<NodeId> tops = importNodes(scene, 0, std::move(part), ImportedMotion::FirstIntoClip).nodes;
    const NodeId holder = addNode(scene, NodeType::Empty, "Actor");
    scene.editNode(holder).values.setVector(Property::Position, offset);
    std::ranges::for_each(tops,
                          [&](NodeId top) { scene.editNode(top).parent = scene.node(top).skin ? noNode : holder; });
}

Document productionShot()
{
    Document shot{.fps = 30};
    shot.clips.front().edit() = {.name = "Shot", .start = 0, .end = 240};
    for (int index = 0; index < 4; ++index) {
        addCopy(shot, riggedCharacter({.girth = 0.9 + 0.07 * index}), {1.1 * (index - 1.5), 0, -0.4 * (index % 2)});
    }
    addStreet(shot, 2000);

    PropertyValues& sun = shot.editNode(addNode(shot, NodeType::Light, "Sun")).values;
    sun.setVector(Property::Position, {0, 6, 0});
    sun.setVector(Property::Rotation, {-50, 35, 0});
    const NodeId camera = addNode(shot, NodeType::Camera, "Camera");
    shot.editNode(camera).values.setVector(Property::Position, {0, 1.5, 0});
    shot.editNode(camera).values.setVector(Property::Rotation, {-6, 0, 0});
    Clip& clip = shot.clips.front().edit();
    clip.channels[{{camera, Property::Position, 2}}] = {
        test::curveOf({{0, 4.5}, {clip.end, 4.5 + 0.035 * clip.end}}, {Interpolation::Linear})};
    return shot;
}

} // namespace keyarc::bench
