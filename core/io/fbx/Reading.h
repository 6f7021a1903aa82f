#pragma once

#include "core/io/Files.h"
#include "core/io/NamedFiles.h"
#include "core/io/PlainText.h"
#include "core/io/fbx/Animation.h"

#include <set>

/// What the parts of the FBX reader share.
namespace keyarc::fbx {

/// One number of an object's property.
struct FbxInput {
    PropertyOf property;
    int component = 0;
    double value = 0; ///< Where no take keys it.
};

[[nodiscard]] inline FbxInput inputOf(const Object& object, Text property, int component = 0, double fallback = 0)
{
    return {{&object, property}, component, object.vector(property, fallback)[component]};
}

/// Gives one of Keyarc's numbers from those of its inputs.
using Formula = std::function<double(std::span<const double>)>;

[[nodiscard]] inline Formula times(double factor)
{
    return [factor](std::span<const double> in) { return factor * in[0]; };
}

/// Says once how a value follows from the file, for the scene and for every take. Where the formula is linear in the
/// one input that is keyed, the file's own keys are kept.
struct Binding {
    Address address;
    std::vector<FbxInput> inputs;
    Formula formula;
};

struct Placed {
    NodeId node = noNode;
    /// From the model's space to the node's. They differ by a pivot, or by the axes of a camera or a light.
    Affine space = Affine::Identity();
};

/// A texture on a material's property.
using Textures = std::vector<Connection>;

/// A geometry as a mesh, which its instances share.
struct MeshSource {
    std::shared_ptr<const Mesh> mesh;
    std::vector<int> materials;  ///< For each part, the index among a model's materials.
    std::vector<int> firstFaces; ///< For each part, one of its polygons.
    std::vector<Text> uvSets;    ///< Their names.
    std::vector<std::pair<FbxInput, double>>
        shapeWeights;                    ///< For each morph target, with the percentage that makes it 1.
    std::vector<const Object*> clusters; ///< For each joint. Null stands for the mesh's own node.
    bool dualQuaternions = false;
};

struct FbxReading {
    FbxReading(const File& source, const QString& folder);

    const File& file;
    std::vector<AnimationStack> stacks;
    Loaded loaded;
    Document& document = loaded.document;
    NamedFiles files;
    NameDecoder decode;

    std::set<PropertyOf> keyed;    ///< Those that some take has.
    std::set<PropertyOf> changing; ///< Those of them that some take moves from their own value.
    std::vector<Binding> bindings;
    std::vector<const Object*> models; ///< Each after its parent.
    std::map<const Object*, Placed> placed;
    std::map<Text, Text> events; ///< As JSON, by the name of their take.

    std::map<std::pair<const Object*, std::array<double, 9>>, MeshSource> meshes; ///< By geometry and transform.
    std::map<std::vector<const Object*>, MaterialId> materials;     ///< By material and the textures of old files.
    std::map<const Object*, std::shared_ptr<const Image>> pictures; ///< By texture.
    std::map<Text, std::shared_ptr<const Image>> embedded;          ///< By the name of their file.

    /// For each message, in which %1 stands for them, the names that it is about.
    std::map<QString, QStringList> leftOut;
    std::map<QString, QStringList> remarks;
    std::int64_t numbers = 0;

    [[nodiscard]] QString text(Text bytes) { return decode(file.unescaped(bytes)); }
    [[nodiscard]] bool changes(const Object& object, Text property) const
    {
        return changing.contains({&object, property});
    }
    /// Sets the value at an address, and has the takes key it.
    void bind(const Address& address, std::vector<FbxInput> inputs, Formula formula = times(1));
    /// Counts numbers that are about to be allocated. Throws Error past the limit.
    void spend(std::int64_t count);
};

/// The stages of reading, in order. They throw Error.
void readNodes(FbxReading& reading);
void readEquipment(FbxReading& reading);
void readEmbeddedPictures(FbxReading& reading);
void readMeshes(FbxReading& reading);
void readClips(FbxReading& reading);

void readCustomProperties(FbxReading& reading, const Object& model, NodeId node);

/// The polygons of a geometry, and their normals, UVs and colours. `points` is set to each vertex's control point.
[[nodiscard]] Mesh readPolygons(FbxReading& reading, const Object& geometry, MeshSource& source,
                                std::vector<int>& points);
/// Adds the geometry's blend shapes and its skin's weights.
void readDeformers(FbxReading& reading, const Object& geometry, std::span<const int> points, Mesh& mesh,
                   MeshSource& source);

/// `textures` are those that a file before version 7000 puts on the mesh. `material` may be null if there are any.
[[nodiscard]] MaterialId readMaterial(FbxReading& reading, const Object* material, const Textures& textures,
                                      std::span<const Text> uvSets);
/// The first texture that names a file, within a layered or a procedural one; null if there is none.
[[nodiscard]] const Object* fileTextureOf(const Object& texture);
/// Null, with a warning, if it is missing.
[[nodiscard]] std::shared_ptr<const Image> pictureOf(FbxReading& reading, const Object& texture);
/// Gives the slot the texture's wrapping, UV set and transform.
void placeTexture(const Object& texture, std::span<const Text> uvSets, MapSlot slot, Material& material);

} // namespace keyarc::fbx
