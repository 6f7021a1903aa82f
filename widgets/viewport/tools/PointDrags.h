#pragma once

#include "core/edit/deform/ShapeKeys.h"
#include "widgets/viewport/tools/TransformDrags.h"

/// The points that can be selected on the active node: those of a path, an outline, a lattice or a patch or, while a
/// shape key is edited, the vertices.
namespace keyarc {

/// The active node, if it has such points and can be edited.
[[nodiscard]] const NodePose* pointOwner(const Editor& editor);
/// In world space; none without a pointOwner().
[[nodiscard]] Eigen::Matrix3Xd editedPoints(const Editor& editor);
[[nodiscard]] std::vector<int> pointsIn(const Editor& editor, const Camera& camera, const Box2& pixels);
/// The point under the pixel, with any others of a grid or a mesh that share its place. On a shape key's surface it is
/// the nearest vertex, however far.
[[nodiscard]] std::vector<int> pointsAt(const Editor& editor, const Camera& camera, const Vec2& pixel);

/// Selects or moves the point under the press. Null if there is none.
[[nodiscard]] std::unique_ptr<Drag> pointDragAt(TransformStart start, const Pointer& press);

/// Transforms the selected points, from the pose that the editor shows when this is made.
class PointChange {
public:
    PointChange(const Editor& editor, double softRadius);
    /// `change` is in world space.
    void apply(Document& document, const EditContext& context, const Affine& change) const;

private:
    Pose m_pose;
    Selection m_selection;
    std::optional<Sculpt> m_sculpt;
};

} // namespace keyarc
