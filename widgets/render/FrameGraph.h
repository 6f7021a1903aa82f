#pragma once

#include "core/geometry/Types.h"

#include <QImage>
#include <Qt3DCore/QAspectEngine>
#include <Qt3DCore/QEntity>
#include <Qt3DRender/QAbstractTexture>
#include <Qt3DRender/QBlitFramebuffer>
#include <Qt3DRender/QClearBuffers>
#include <Qt3DRender/QRenderCapture>
#include <Qt3DRender/QRenderSurfaceSelector>
#include <Qt3DRender/QRenderTargetSelector>
#include <Qt3DRender/QSubtreeEnabler>

namespace keyarc {

/// Clears, draws the entities in ascending Z of their transforms, resolves and reads back. The root owns its nodes.
class FrameGraph {
public:
    FrameGraph(Qt3DCore::QEntity* root, QObject* surface);

    void configure(QSize size, const Vec3& background, bool multisampled);
    [[nodiscard]] QImage capture(Qt3DCore::QAspectEngine& engine);

private:
    struct Target {
        Qt3DRender::QRenderTarget* target = nullptr;
        std::vector<Qt3DRender::QAbstractTexture*> textures;
    };
    static Target makeTarget(Qt3DCore::QNode* parent, int samples);

    Target m_plain;
    Target m_multisampled;
    Qt3DRender::QRenderSurfaceSelector* m_surface;
    Qt3DRender::QSubtreeEnabler* m_enabler;
    Qt3DRender::QRenderTargetSelector* m_drawTarget;
    Qt3DRender::QClearBuffers* m_clear;
    Qt3DRender::QSubtreeEnabler* m_resolving;
    Qt3DRender::QBlitFramebuffer* m_resolve;
    Qt3DRender::QRenderCapture* m_capture;
};

} // namespace keyarc
