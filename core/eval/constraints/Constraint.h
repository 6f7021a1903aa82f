#pragma once

#include "core/eval/Pose.h"

#include <functional>

namespace keyarc {

using PoseSource = std::function<Pose(double frame)>;

/// Changes one node's transform, after it has been computed from the node's parent and its own values.
class Constraint {
public:
    virtual ~Constraint() = default;

    /// The ascending frames that it must look at before any evaluation.
    [[nodiscard]] virtual std::vector<double> framesToPrepare() const { return {}; }
    /// Called with the pose of each of those in turn. The constraints of the nodes that it depends on are prepared by
    /// then.
    virtual void prepare(const Pose& /*pose*/) {}
    /// The nodes that its links name are placed already. `changes` holds values that replace keyed ones, and may be
    /// null.
    virtual void apply(const Pose& pose, NodePose& node, const AddressValues* changes) const = 0;
};

/// Declares one kind of constraint. Its settings are properties of the constrained node.
struct ConstraintType {
    /// The properties that name the nodes it reads. The order of evaluation and the check for loops follow from them.
    std::vector<Property> links;
    std::vector<Property> switches; ///< The constraint is on if any of these properties is set.
    std::optional<Property> keyed;  ///< It is also on if this property has keys.
    bool replacesParent = false;    ///< An IK chain cannot pass through such a node.
    /// `fixed` has the node's values that hold all through the clip. The document and the clip outlive the result.
    std::unique_ptr<Constraint> (*make)(const Document& document, const Clip& clip, const NodePose& fixed) = nullptr;

    [[nodiscard]] bool isOn(const Clip& clip, const NodePose& fixed) const;
    [[nodiscard]] bool isOn(const Document& document, const Clip& clip, NodeId node) const;
};

// Each is defined in the file of its name.
[[nodiscard]] ConstraintType parentConstraint();
[[nodiscard]] ConstraintType pathConstraint();
[[nodiscard]] ConstraintType positionConstraint();
[[nodiscard]] ConstraintType rotationConstraint();
[[nodiscard]] ConstraintType aimConstraint();
[[nodiscard]] ConstraintType twistConstraint();
[[nodiscard]] ConstraintType curlConstraint();

/// In the order in which they apply to a node.
[[nodiscard]] inline std::span<const ConstraintType> constraintTypes()
{
    static const std::array all{parentConstraint(), pathConstraint(),  positionConstraint(), rotationConstraint(),
                                aimConstraint(),    twistConstraint(), curlConstraint()};
    return all;
}

/// ConstraintType::make for a class that keeps nothing between frames.
template <class Stateless>
std::unique_ptr<Constraint> makeStateless(const Document&, const Clip&, const NodePose&)
{
    return std::make_unique<Stateless>();
}

/// These move `rigging` by the fraction `share` toward a world-space position, or toward a rotation as
/// Pose::worldTurn() gives it.
void moveToward(const Pose& pose, const NodePose& node, Rigging& rigging, const Vec3& place, double share);
void turnToward(const Pose& pose, const NodePose& node, Rigging& rigging, const Quat& turn, double share);

/// Reads a property that holds a rotation as XYZ angles.
[[nodiscard]] Quat offsetOf(const PropertyValues& values, Property offset);

} // namespace keyarc
