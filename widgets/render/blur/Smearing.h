#pragma once

#include "widgets/render/FrameGraph.h"
#include "widgets/render/Picture.h"

#include <Qt3DRender/QGeometryRenderer>
#include <Qt3DRender/QParameter>

namespace keyarc {

/// The passes over pixels that follow the velocity buffer. No surface may be on stage while they run.
class Smearing {
public:
    Smearing(Qt3DCore::QEntity* root, FrameGraph& graph);

    /// The pixels that a surface can be smeared in each half of the shutter.
    [[nodiscard]] static int longestMove(QSize size);

    /// Works out which moves cross each part of the picture, and returns when that is done.
    void findGuides(const Picture& picture, const ShutterEnds& ends);
    /// These rows, counted from the top, of the sharp canvas, smeared.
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
