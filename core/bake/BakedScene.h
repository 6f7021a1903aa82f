#pragma once

#include "core/bake/Budget.h"
#include "core/base/Progress.h"

#include <QHash>
#include <QSet>

namespace keyarc {

struct BakedChannel {
    NodeId node = noNode;
    Property property = Property::Position; ///< Or Orientation, Scale or Weights.
    Sampler sampler;
};

/// A scene as a game engine stores it: nodes with only translation, rotation and scale, plus skins and morph targets.
struct BakedScene {
    /// The static scene, without clips. The source's nodes keep their ids and names, and helper nodes come after them.
    /// A node is placed by its position, orientation and scale alone; its size and pivot are baked into its mesh, or
    /// into a helper child's transform.
    Document still;
    std::vector<std::vector<BakedChannel>> channels; ///< By take.
    /// For each source node with a mesh, the baked node that has that mesh: the node itself, or a helper child.
    QHash<NodeId, NodeId> holders;
    QSet<NodeId> keyedOnly; ///< The nodes whose transforms follow from their own keys alone, with no helper.
    QSet<NodeId> shearers;  ///< The helpers that were added above nodes to shear them.
    QStringList lost;       ///< What could not be baked, as lines for the report.
};

struct BakeOptions {
    Tolerance tolerance;
    bool splines = false;    ///< Allows cubic keys. Otherwise only unedited keys from a glTF stay cubic.
    bool everyFrame = false; ///< Samples whole frames, and fits nothing.
    bool inBetweens = false; ///< Shapes keep their in-betweens. Otherwise each becomes a shape of its own.
    /// The format has FBX's InheritScale and dual-quaternion skins, and its skins need no common root.
    bool fbxRigs = false;
    bool hides = false; ///< The format can hide a node. Otherwise a hidden mesh is scaled to zero.
};

/// Bakes by sampling the motion, so it need not know which rig or deformer makes it. All takes must belong to one
/// document. Throws Error, naming the node, if a node's motion cannot be fitted.
[[nodiscard]] BakedScene bakeScene(std::span<const Take> takes, const BakeOptions& options, Progress& progress);

/// A file's count of nodes for the report, with how many of them were added for shear.
[[nodiscard]] QString countedNodes(const BakedScene& baked, qsizetype written);

/// The clip that a scene has before anything is animated, which is not exported if it is the only one.
[[nodiscard]] bool isPlaceholder(const Clip& clip);

/// Removes the empties that only served as IK targets or poles, now that the joints have keys of their own.
void dropControls(BakedScene& baked, const Document& source);

} // namespace keyarc
