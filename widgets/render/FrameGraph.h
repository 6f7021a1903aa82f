#pragma once

#include "widgets/render/Picture.h"

#include <QImage>
#include <Qt3DCore/QAspectEngine>
#include <Qt3DCore/QEntity>
#include <Qt3DRender/QAbstractTexture>
#include <Qt3DRender/QBlitFramebuffer>
#include <Qt3DRender/QClearBuffers>
#include <Qt3DRender/QRenderCapture>
#include <Qt3DRender/QRenderSurfaceSelector>
#include <Qt3DRender/QRenderTargetSelector>
#include <Qt3DRender/QScissorTest>
#include <Qt3DRender/QSubtreeEnabler>

namespace keyarc {

/// The render targets. Plain and Multisampled are read back, and Shadows has only depth. Sharp, Velocities, Tiles and
/// Guides feed the passes of velocity blur. When blending in linear light, Linear or LinearMultisampled is drawn to
/// first, and then encoded as sRGB into the canvas that was asked for. Probe is one pixel, which is read in order to
/// wait.
enum class Canvas { Plain, Multisampled, Shadows, Sharp, Velocities, Tiles, Guides, Linear, LinearMultisampled, Probe };

/// Clears, draws the entities in ascending Z of their transforms, resolves, encodes linear light as sRGB, and reads
/// back. The root owns its nodes.
class FrameGraph {
public:
    FrameGraph(Qt3DCore::QEntity* root, QObject* surface, Qt3DCore::QAspectEngine& engine);

    /// One of a canvas's attachments. The depth attachment is the last.
    [[nodiscard]] Qt3DRender::QAbstractTexture* texture(Canvas canvas, int index = 0) const;
    /// Chooses where the next drawing goes, and what it is cleared to, in sRGB.
    void configure(Canvas canvas, QSize size, const QColor& background = Qt::transparent,
                   Blending blending = Blending::Srgb);
    /// Makes the next drawing one of several on the same canvas, until configure() is called again. Only the pixels of
    /// `scissor` change, which counts from the top left.
    void narrow(const QRect& scissor, bool first, bool last);
    /// Draws, and waits until OpenGL has finished.
    void drawAndWait();
    /// Returns once the work is handed to OpenGL.
    void draw();
    /// Draws, and reads back these pixels, counted from the bottom left, as premultiplied ARGB.
    [[nodiscard]] QImage capture(const QRect& pixels);

private:
    struct Target {
        Qt3DRender::QRenderTarget* target = nullptr;
        std::vector<Qt3DRender::QAbstractTexture*> textures;
    };
    static Target makeTarget(Qt3DCore::QNode* parent, Canvas canvas);

    Qt3DCore::QAspectEngine& m_engine;
    std::map<Canvas, Target> m_targets;
    Qt3DRender::QRenderSurfaceSelector* m_surface;
    Qt3DRender::QSubtreeEnabler* m_enabler;
    Qt3DRender::QRenderTargetSelector* m_drawTarget;
    Qt3DRender::QClearBuffers* m_clear;
    Qt3DRender::QSubtreeEnabler* m_resolving;
    Qt3DRender::QBlitFramebuffer* m_resolve;
    Qt3DRender::QSubtreeEnabler* m_encoding;
    Qt3DRender::QRenderTargetSelector* m_encodeTarget;
    Qt3DRender::QSubtreeEnabler* m_probing;
    Qt3DRender::QRenderTargetSelector* m_readTarget;
    Qt3DRender::QRenderCapture* m_capture;
    Qt3DRender::QScissorTest* m_scissor;
};

} // namespace keyarc
