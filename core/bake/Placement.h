#pragma once

#include "core/bake/Take.h"
#include "core/eval/Track.h"

#include <bitset>

namespace keyarc {

/// The three parts of a transform as glTF keys it.
constexpr std::array transformParts{Property::Position, Property::Orientation, Property::Scale};

/// Their values, in that order.
using Link = std::array<Value, 3>;

/// The glTF nodes that one node takes, since none of those can shear.
struct Linkage {
    bool split = false;    ///< What comes before the node's own rotation has a link to itself.
    std::bitset<3> shears; ///< And one more for each plane in which that shears: YZ, XZ and XY.

    [[nodiscard]] int links() const { return 1 + (split ? 1 : 0) + static_cast<int>(shears.count()); }
};

/// A node's transform from its parent in one take, whatever moves it. The take must outlive it.
class Placement {
public:
    Placement(const Take& take, int index);

    /// Adds the links that this take needs.
    void widen(Linkage& linkage);
    /// From the parent down.
    [[nodiscard]] std::vector<Link> linksAt(const Linkage& linkage, double frame);
    /// `part` indexes transformParts. The result refers to this placement, and has no tolerance yet.
    [[nodiscard]] Signal signalOf(const Linkage& linkage, int link, int part);
    /// How many of its parts may change.
    [[nodiscard]] int movingParts(const Linkage& linkage) const;

private:
    /// The transform is their product.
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
    PropertyValues m_values;
    std::vector<std::pair<Address, Stack>> m_stacks;
    std::shared_ptr<const Evaluator> m_evaluator; ///< Null where the node's own keys say it all.
    std::vector<double> m_marks;                  ///< The evaluator's.
    std::map<double, Factors> m_known;            ///< Its answers, which each part asks for again.
};

} // namespace keyarc
