#pragma once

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
    /// With `inherits`, the exported node keeps its InheritScale, so its transform need not make up for that.
    Placement(const Take& take, int index, bool inherits = false);

    /// Whether the node's own keys alone determine its transform.
    [[nodiscard]] bool isKeyedOnly() const { return !m_evaluator; }

    /// Adds the links that this take needs.
    void widen(Linkage& linkage);
    /// The transform of each link, from the parent down.
    [[nodiscard]] std::vector<Link> linksAt(const Linkage& linkage, double frame);
    /// `part` indexes transformParts. The result refers to this placement, and has no tolerance yet.
    [[nodiscard]] Signal signalOf(const Linkage& linkage, int link, int part);
    /// How many of the links' channels may change.
    [[nodiscard]] int movingParts(const Linkage& linkage) const;

private:
    /// The local transform is outer · turn · scale.
    struct Factors {
        Affine outer;
        Value turn; ///< Between the keys of a Hermite curve it is not normalised, so that it stays a cubic.
        Vec3 scale;
    };

    [[nodiscard]] Factors factorsAt(double frame);
    [[nodiscard]] Factors posedFactors(double frame) const;
    [[nodiscard]] Timing timingOf(int part) const;

    const Take& m_take;
    int m_index;
    NodeId m_id;
    bool m_rescaled;
    PropertyValues m_values;
    std::vector<std::pair<Address, Stack>> m_stacks;
    std::shared_ptr<const Evaluator> m_evaluator; ///< Null if the node's own keys alone determine its transform.
    std::vector<double> m_marks;                  ///< Take::marksOf() the evaluator.
    std::map<double, Factors> m_known;            ///< Its results, cached by frame for all three parts.
};

} // namespace keyarc
