#pragma once

#include "widgets/render/FrameGraph.h"
#include "widgets/render/Picture.h"

#include <Qt3DRender/QGeometryRenderer>
#include <Qt3DRender/QParameter>

namespace keyarc {

/// The screen-space passes of velocity blur. The Stage must be hidden while they run.
///
/// For each shutter time, a pixel finds the pixels whose motion vectors land on it, and takes the nearest. This gives a
/// sliding edge its exact ramp. The velocity buffer holds a motion vector to each end of the shutter, so a bounce keeps
/// its corner. It also holds the change in depth, so a moving floor passes under a post and not over it.
class Smearing {
public:
    Smearing(Qt3DCore::QEntity* root, FrameGraph& graph);

    /// The longest blur in each half of the shutter, in pixels.
    [[nodiscard]] static int longestMove(QSize size);

    /// Finds the guides, which are the motion vectors that cross each tile of the picture. Waits until that is done.
    void findGuides(const Picture& picture, const ShutterEnds& ends);
    /// Blurs these rows of Canvas::Sharp, counted from the top.
    [[nodiscard]] QImage smear(QSize size, int firstRow, int rows, double timeOffset);
    [[nodiscard]] QImage show(const Picture& picture, BufferPart part);

private:
    /// Returns the pixels, counted from the bottom left, if any are asked for.
    QImage run(const QStringList& passes, Canvas canvas, QSize size, const QRect& pixels = {});

    FrameGraph& m_graph;
    std::array<Qt3DRender::QGeometryRenderer*, 2> m_tileQuads;
    QMap<QString, Qt3DCore::QEntity*> m_passes;
    QMap<QString, Qt3DRender::QParameter*> m_uniforms;
};

} // namespace keyarc
