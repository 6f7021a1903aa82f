#pragma once

#include "core/ops/SceneEditor.h"
#include "core/scene/ControlGrid.h"
#include "core/view/Camera.h"

#include <QPainter>

namespace keyarc::overlays {

/// Whether a point is in the interior of a dense control grid. Such points are not drawn, as they would hide the mesh.
[[nodiscard]] bool isBuried(const ControlGrid& grid, int index);
/// The lines and points of a lattice or a patch. The boundaries between Bézier regions are heavier.
void paintControlGrid(QPainter& painter, const Camera& camera, const NodePose& node, std::span<const int> selected);

/// Paints the vertices of the shape key that is being edited, in warmer colours where the soft selection is stronger.
class VertexPainter {
public:
    void paint(QPainter& painter, const Camera& camera, const SceneEditor& editor, double radius);

private:
    // The soft selection weights are cached, since they are slow to find on a large mesh and constant during a drag.
    std::tuple<std::shared_ptr<const Mesh>, std::vector<int>, double> m_source;
    std::vector<double> m_weights;
};

} // namespace keyarc::overlays
