#pragma once

#include "core/bake/Budget.h"
#include "core/base/Progress.h"

#include <QHash>

namespace keyarc {

struct BakedChannel {
    NodeId node = noNode;
    Property property = Property::Position; ///< Or Orientation, Scale or Weights.
    Sampler sampler;
};

/// A scene as a game engine holds it: a hierarchy that only translates, turns and scales, with skins and morphs.
struct BakedScene {
    /// Without clips. The source's nodes keep their ids and names, and helpers follow them. A node is placed by its
    /// position, orientation and scale alone, and its mesh is its own, with size and pivot applied.
    Document still;
    std::vector<std::vector<BakedChannel>> channels; ///< By take.
    /// For each node that has a mesh, the node that holds it.
    QHash<NodeId, NodeId> holders;
    QStringList lost; ///< What it could not carry, by name.
};

struct BakeOptions {
    Tolerance tolerance;
    bool splines = false; ///< Without it, the only cubic keys are those that are still as they came from a glTF.
    bool hides = false;   ///< The format can hide a node. Without it, a mesh is scaled to nothing.
};

/// All the takes are of one document. Throws Error, naming the node, if one cannot be fitted.
[[nodiscard]] BakedScene bakeScene(std::span<const Take> takes, const BakeOptions& options, Progress& progress);

/// Removes the empties that only served as IK targets or poles, now that the joints have keys of their own.
void dropControls(BakedScene& baked, const Document& source);

} // namespace keyarc
