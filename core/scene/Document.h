#pragma once

#include "core/base/Shared.h"
#include "core/scene/Art.h"
#include "core/scene/Clip.h"
#include "core/scene/CustomProperty.h"
#include "core/scene/Delivery.h"
#include "core/scene/Material.h"

namespace keyarc {

/// The length in metres that a pixel of flat art stands for.
constexpr double pixelUnit = 0.01;

struct Skin {
    std::vector<NodeId> joints;       ///< noNode stands for the world.
    std::vector<Affine> inverseBinds; ///< Mesh space to each joint's space.
};

struct Node {
    NodeId id = noNode;
    QString fileId; ///< Unique, and unchanged by renaming.
    QString name;   ///< Unique.
    NodeType type = NodeType::Empty;
    NodeId parent = noNode;
    PropertyValues values{Owner::Node};
    std::shared_ptr<const Mesh> mesh;   ///< On a Mesh node, a traced picture, or a shape that has a skin or shape keys.
    std::shared_ptr<const Skin> skin;   ///< A skinned mesh follows its joints and ignores its own transform.
    std::shared_ptr<const Image> image; ///< On an Image node.
    std::vector<NodeId> lattices;       ///< The lattices that deform it, in order.
    std::vector<MaterialId> materials;  ///< By part of its mesh. A part without one is plain, in the node's colour.
    Passthrough passthrough;
    std::vector<CustomProperty> custom;
    /// On a Reference node, the absolute path of a video, a picture, a folder of pictures, or pictures whose numbers
    /// are a run of #.
    QString footage;
    std::shared_ptr<const Lettering> lettering; ///< On a Text node.
    std::optional<ArtLink> art;

    [[nodiscard]] MaterialId materialOf(std::size_t part) const
    {
        return part < materials.size() ? materials[part] : noMaterial;
    }
    /// Its own mesh or its type's; null if it has no surface.
    [[nodiscard]] const std::shared_ptr<const Mesh>& geometry() const
    {
        return mesh ? mesh : builtInMesh(type, divisions());
    }
    /// How finely its built-in mesh is subdivided. It is 1, for the fewest vertices, unless something bends it.
    [[nodiscard]] int divisions() const
    {
        return lattices.empty() && type != NodeType::Patch && !values.flag(Property::SmearLength) ? 1
                                                                                                  : values.divisions();
    }
    /// Returns a built-in shape to its type's shared mesh once it has neither a skin nor shape keys.
    void dropIdleMesh();
    /// The index of the vertex that its trail follows, or -1.
    [[nodiscard]] int tracedVertex() const;
    bool operator==(const Node&) const = default;
};

/// A whole scene, as a value: copies are cheap, and share every part that neither has edited.
struct Document {
    double fps = 24;
    PropertyValues scene{Owner::Scene};
    std::vector<Shared<Node>> nodes;                 ///< In ascending ids.
    std::vector<Shared<Clip>> clips{Shared<Clip>()}; ///< Never empty.
    std::map<QString, std::vector<NodeId>> sets;     ///< Selections, by name.
    QStringList credits;                             ///< The copyright notices of the files that it was made from.
    std::vector<Shared<Material>> materials;         ///< In ascending ids.
    Passthrough passthrough;
    QStringList omissions; ///< What imported files held that could not be read. An export's report repeats it.
    std::optional<Delivery> delivery;
    /// By art file, the ArtLink::part of all that it held when last read. Reload Art adds only parts that are new.
    std::map<QString, QStringList> artFiles;

    /// The length of its unit, in metres.
    [[nodiscard]] double unit() const { return scene.number(Property::Unit); }
    [[nodiscard]] bool isFlat() const { return scene.choice<Space>(Property::Space) == Space::TwoD; }
    /// Whether its unit is the pixel of a 2D scene.
    [[nodiscard]] bool isInPixels() const { return isFlat() && std::abs(unit() - pixelUnit) < 1e-12; }

    /// -1 or null if there is no such node.
    [[nodiscard]] int indexOf(NodeId id) const;
    [[nodiscard]] const Node* find(NodeId id) const;
    [[nodiscard]] const Node* findByName(const QString& name) const;
    /// The node must exist.
    [[nodiscard]] const Node& node(NodeId id) const { return *nodes.at(indexOf(id)); }
    [[nodiscard]] Node& editNode(NodeId id) { return nodes.at(indexOf(id)).edit(); }
    [[nodiscard]] NodeId nextId() const { return nodes.empty() ? 1 : nodes.back()->id + 1; }

    /// -1 if no clip has that name.
    [[nodiscard]] int indexOfClip(const QString& name) const;

    /// The same look-ups for materials.
    [[nodiscard]] int indexOfMaterial(MaterialId id) const;
    [[nodiscard]] const Material* findMaterial(MaterialId id) const;
    [[nodiscard]] const Material& material(MaterialId id) const { return *materials.at(indexOfMaterial(id)); }
    [[nodiscard]] Material& editMaterial(MaterialId id) { return materials.at(indexOfMaterial(id)).edit(); }
    [[nodiscard]] MaterialId nextMaterialId() const
    {
        return materials.empty() ? firstMaterial : materials.back()->id + 1;
    }

    /// Whether `node` is `ancestor` or lies below it.
    [[nodiscard]] bool isWithin(NodeId node, NodeId ancestor) const;
    /// These nodes and all below them, in ascending ids.
    [[nodiscard]] std::vector<NodeId> branches(std::span<const NodeId> roots) const;
    /// Whether the outliner hides it or a node above it.
    [[nodiscard]] bool isHidden(NodeId id) const;
    /// False for a property of a hidden or locked node.
    [[nodiscard]] bool isEditable(const Address& address) const;
    [[nodiscard]] bool isEditable(NodeId id) const;

    /// Whether the address's node or material exists. Always true for the scene, and for layers, which belong to clips.
    [[nodiscard]] bool hasOwnerOf(const Address& address) const;
    /// The values of the address's owner: a node, a material or the scene.
    [[nodiscard]] const PropertyValues& valuesOf(const Address& address) const;
    [[nodiscard]] PropertyValues& editValuesOf(const Address& address);
    /// The name of the address's node or material; empty for other owners.
    [[nodiscard]] QString ownerNameOf(const Address& address) const;
    /// The document's own value, which a clip's fixed values and channels override.
    [[nodiscard]] Value stored(const Address& address) const;
    /// Every channel that the property takes on this owner.
    [[nodiscard]] std::vector<Address> addressesOf(int owner, Property property) const;
    /// "Position X", or a morph target's name.
    [[nodiscard]] QString labelOf(const Address& address) const;

    /// "Point 3" on a path, and "Point 1,3" in a grid.
    [[nodiscard]] QString elementLabel(const Address& address) const;
    /// labelOf() with the owner's name in front, for messages.
    [[nodiscard]] QString titleOf(const Address& address) const;

    bool operator==(const Document&) const = default;
};

/// Multiplies a node's rest matrix, and any that a clip holds for it, by `before` on the left and `after` on the right.
void transformRest(Document& document, NodeId node, const Affine& before, const Affine& after = Affine::Identity());

/// Indices into `nodes`, each parent before its children. Throws Error, naming a node, if parents form a loop.
[[nodiscard]] std::vector<int> parentsFirst(const Document& document);

} // namespace keyarc
