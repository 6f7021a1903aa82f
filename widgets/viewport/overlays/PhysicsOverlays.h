#pragma once

#include "core/ops/SceneEditor.h"
#include "core/physics/Balance.h"
#include "core/view/Camera.h"

#include <QPainter>

namespace keyarc::overlays {

/// Paints the parabolas of the selection's flights, with a dot a frame and a handle at each apex.
void paintFlights(QPainter& painter, const SceneEditor& editor, const Camera& camera, int hovered);
/// Paints the scene's colliders while a sprung joint is selected, and otherwise those of the selection.
void paintColliders(QPainter& painter, const SceneEditor& editor, const Camera& camera);

/// Paints the centre of mass of the body whose weight is shown, its trail, and its support.
class WeightPainter {
public:
    /// Returns how the body stands, in words; empty if none is shown.
    QString paint(QPainter& painter, const SceneEditor& editor, const Camera& camera);

private:
    void trace(const SceneEditor& editor);

    std::shared_ptr<const Scales> m_scales;
    std::weak_ptr<const Evaluator> m_traced;
    FrameRange m_range;
    std::vector<Vec3> m_trail;
};

} // namespace keyarc::overlays
