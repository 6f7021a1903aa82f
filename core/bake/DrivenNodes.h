#pragma once

#include "core/bake/Take.h"

#include <unordered_map>

namespace keyarc {

/// A node's transform relative to its parent, as outer · turn · scale.
struct LocalFactors {
    Affine outer;
    Value turn; ///< Between the keys of a Hermite curve it is not normalised, so that it stays a cubic.
    Vec3 scale;
};

/// Nodes that are baked one after another. Either all are driven, by IK, constraints or physics, or none is.
struct BakeBatch {
    std::vector<int> nodes; ///< Indices into the document's.
    bool driven = false;
};

/// Divides all of a take's nodes. Driven nodes share a batch where they depend on much the same, as those of a chain
/// do. `inherits` says, by index, which nodes keep their InheritScale in the export.
[[nodiscard]] std::vector<BakeBatch> batchesOf(const Take& take, const std::vector<bool>& inherits);

/// The motion of a batch of driven nodes. One pose at each time serves them all, so a chain costs in proportion to its
/// length. The take must outlive it.
class DrivenNodes {
public:
    DrivenNodes(const Take& take, const BakeBatch& batch, const std::vector<bool>& inherits);

    /// `member` indexes the batch's nodes.
    [[nodiscard]] LocalFactors factorsAt(int member, double frame);
    /// As Take::marksOf().
    [[nodiscard]] const std::vector<double>& marks() const { return m_marks; }

private:
    struct Member {
        int index;
        bool rescaled;
    };

    const Take& m_take;
    std::vector<Member> m_members;
    std::shared_ptr<const Evaluator> m_evaluator;
    std::vector<double> m_marks;
    Pose m_pose;
    std::unordered_map<double, std::vector<LocalFactors>> m_known; ///< By frame, and then by member.
};

} // namespace keyarc
