#pragma once

#include "core/bake/BakedScene.h"
#include "core/io/Writers.h"
#include "core/io/fbx/write/Element.h"

/// What the parts of the FBX writer share.
namespace keyarc::fbx {

using ObjectId = std::int64_t;

struct Added {
    ObjectId id;
    Element& element;
};

/// A property that takes may key.
struct Keyable {
    ObjectId object = 0;
    std::string name;
    int width = 1;
    bool stepped = false;
};

/// A property whose value is found from the scene's pose on each frame.
struct Driven : Keyable {
    std::function<Vec3(const Pose&)> at;
};

/// How a baked node's transform is spelled as a model's.
struct Model {
    ObjectId id = 0;
    bool joint = false;
    Mat3 toFile = Mat3::Identity(); ///< From the parent's axes in Keyarc, or the world's, to those in the file.
    Mat3 aim = Mat3::Identity();    ///< See aimTurn().
    EulerOrder order = EulerOrder::Xyz;
    Vec3 pre = Vec3::Zero(); ///< Degrees, as FBX has them.
    Vec3 post = Vec3::Zero();
    /// If its own keys can be written as they are, what is added to its position.
    std::optional<Vec3> offset;
    Vec3 angles = Vec3::Zero();        ///< At rest.
    Affine world = Affine::Identity(); ///< At rest, in the file's axes.

    /// The value of "Lcl Translation", "Lcl Rotation" or "Lcl Scaling", for a baked channel's.
    [[nodiscard]] Vec3 valueOf(Property property, const Numbers& baked, const Vec3& near) const;
};

struct FbxWriting {
    const Writable& source;
    BakedScene baked;
    const Document& document = source.takes.front().document();
    const Pose& opening = source.takes.front().opening();

    Element objects{"Objects"};
    Element connections{"Connections"};
    ObjectId lastId = 1'000'000;
    std::map<NodeId, Model> models;
    std::map<NodeId, std::vector<ObjectId>> shapeChannels; ///< By the node that holds their mesh.
    std::vector<Driven> driven;
    std::size_t keyCount = 0;
    QStringList lost;

    /// `kind` is the record's name, and `label` the class that follows the object's own name.
    Added add(Text kind, const QString& name, Text label, Text subtype);
    /// 0 stands for the scene.
    void connect(ObjectId from, ObjectId to, Text property = {});
    /// Adds a number that can be keyed, or three, with the value on the first take's first frame.
    void drive(const Added& object, Text name, Text type, const std::function<double(const Pose&)>& at);
    void driveVector(const Added& object, Text name, Text type, const std::function<Vec3(const Pose&)>& at);
};

/// The stages of writing, in order.
void arrangeHierarchy(FbxWriting& writing);
void writeModels(FbxWriting& writing);
void writeMeshes(FbxWriting& writing);
/// Returns the file's list of takes.
[[nodiscard]] Element writeTakes(FbxWriting& writing);

/// The attribute of a camera or a light.
void writeCamera(FbxWriting& writing, const Added& attribute, NodeId node);
void writeLight(FbxWriting& writing, const Added& attribute, NodeId node);

/// A mesh with the vertices that differ only in their normals, UVs or colours joined, as modelling programs have them.
struct ControlPoints {
    explicit ControlPoints(const Mesh& mesh);

    std::vector<int> vertices;     ///< For each control point, one of its vertices.
    std::vector<int> cornerPoints; ///< For each corner of each triangle, part by part.
    std::vector<int> cornerVertices;
};

/// `materials` gives each part's index among the model's materials.
[[nodiscard]] ObjectId writeGeometry(FbxWriting& writing, const Mesh& mesh, const QString& name,
                                     const ControlPoints& points, std::span<const int> materials);
[[nodiscard]] QString uvSetName(int set);
[[nodiscard]] std::int64_t ticksOf(double frames, double fps);

} // namespace keyarc::fbx
