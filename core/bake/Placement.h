#pragma once

#include "core/bake/DrivenNodes.h"
#include "core/bake/Take.h"
#include "core/eval/Track.h"

#include <bitset>

namespace keyarc {

/// The three parts of a transform as glTF keys it.
constexpr std::array transformParts{Property::Position, Property::Orientation, Property::Scale};

/// The transform of one glTF node: a value for each of transformParts.
using Link = std::array<Value, 3>;

/// The chain of glTF nodes (links) that one node is exported as, since a glTF node cannot shear. Shear is factored into
/// up to three plane shears, each a rotation, a scale and a rotation. A singular value decomposition would take fewer
/// nodes, but its axes jump where two singular values meet.
struct Linkage {
    bool split = false;    ///< The transform above the node's own rotation gets a separate link.
    std::bitset<3> shears; ///< One more link for each plane in which that transform shears: YZ, XZ and XY.

    [[nodiscard]] int links() const { return 1 + (split ? 1 : 0) + static_cast<int>(shears.count()); }
};

/// A node's transform relative to its parent in one take, whatever moves the node. The take must outlive this object.
class Placement {
public:
    /// `driven` is null if the node's own keys alone determine its transform. Otherwise the node is that `member` of
    /// it.
    Placement(const Take& take, int index, DrivenNodes* driven, int member);

    /// Whether the node's own keys alone determine its transform.
    [[nodiscard]] bool isKeyedOnly() const { return !m_driven; }

    /// Adds the links that this take needs.
    void widen(Linkage& linkage);
    /// The transform of each link, from the parent down.
    [[nodiscard]] std::vector<Link> linksAt(const Linkage& linkage, double frame);
    /// `part` indexes transformParts. The result refers to this placement, and has no tolerance yet.
    [[nodiscard]] Signal signalOf(const Linkage& linkage, int link, int part);
    /// How many of its transform's properties have keys, if it isKeyedOnly().
    [[nodiscard]] int keyedParts() const;

private:
    [[nodiscard]] LocalFactors factorsAt(double frame);
    [[nodiscard]] Timing timingOf(int part) const;

    const Take& m_take;
    NodeId m_id;
    PropertyValues m_values;
    std::vector<std::pair<Address, Stack>> m_stacks;
    DrivenNodes* m_driven;
    int m_member;
};

} // namespace keyarc
