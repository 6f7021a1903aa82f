#pragma once

#include "core/edit/deform/ShapeKeys.h"
#include "core/ops/Selected.h"
#include "widgets/viewport/tools/TransformStart.h"

namespace keyarc {

/// The points that are being edited, in world space. Empty if there is no pointOwner().
[[nodiscard]] Eigen::Matrix3Xd editedPoints(const SceneEditor& editor);
[[nodiscard]] std::vector<int> pointsIn(const SceneEditor& editor, const Camera& camera, const Box2& pixels);
/// The point under the pixel, with any coincident points of its control grid or mesh. On the surface of a shape key, it
/// is the nearest vertex however far away that is.
[[nodiscard]] std::vector<int> pointsAt(const SceneEditor& editor, const Camera& camera, const Vec2& pixel);

/// Selects or moves the point under the press. Null if there is none.
[[nodiscard]] std::unique_ptr<Drag> pointDragAt(TransformStart start, const Pointer& press);

/// Transforms the selected points, from the pose that the editor shows when this is made.
class PointChange {
public:
    PointChange(const SceneEditor& editor, double softRadius);
    /// `change` is in world space.
    void apply(Document& document, const EditContext& context, const Affine& change) const;

private:
    Pose m_pose;
    Selection m_selection;
    std::optional<Sculpt> m_sculpt;
};

} // namespace keyarc
