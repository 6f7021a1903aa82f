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
    /// For each node whose mesh is there, vertex for vertex, the node that holds it.
    QHash<NodeId, NodeId> holders;
    QStringList lost; ///< What it could not carry, by name.
};

/// All the takes are of one document. Throws Error, naming the node, if one cannot be fitted. Without `splines`,
/// the only cubic keys are those that are still as they came from a glTF.
[[nodiscard]] BakedScene bakeScene(std::span<const Take> takes, const Tolerance& tolerance, bool splines,
                                   Progress& progress);

/// Removes the empties that only served as IK targets or poles, now that the joints have keys of their own.
void dropControls(BakedScene& baked, const Document& source);

} // namespace keyarc
