#include "widgets/render/FrameGraph.h"

#include <Qt3DRender/QCamera>
#include <Qt3DRender/QCameraSelector>
#include <Qt3DRender/QNoDraw>
#include <Qt3DRender/QRenderSettings>
#include <Qt3DRender/QRenderTarget>
#include <Qt3DRender/QSortPolicy>
#include <Qt3DRender/QTexture>
#include <Qt3DRender/QViewport>

using namespace Qt3DRender;

namespace keyarc {

FrameGraph::Target FrameGraph::makeTarget(Qt3DCore::QNode* parent, int samples)
{
    Target made{new QRenderTarget(parent)};
    for (const bool color : {true, false}) {
        QAbstractTexture* texture =
            samples > 1 ? static_cast<QAbstractTexture*>(new QTexture2DMultisample) : new QTexture2D;
        texture->setSamples(samples);
        texture->setFormat(color ? QAbstractTexture::RGBA8_UNorm : QAbstractTexture::D24S8);
        auto* output = new QRenderTargetOutput;
        output->setAttachmentPoint(color ? QRenderTargetOutput::Color0 : QRenderTargetOutput::DepthStencil);
        output->setTexture(texture);
        made.target->addOutput(output);
        made.textures.push_back(texture);
    }
    return made;
}

FrameGraph::FrameGraph(Qt3DCore::QEntity* root, QObject* surface)
    : m_plain(makeTarget(root, 1))
    , m_multisampled(makeTarget(root, 4))
    , m_surface(new QRenderSurfaceSelector)
    , m_enabler(new QSubtreeEnabler(m_surface))
    , m_drawTarget(new QRenderTargetSelector(m_enabler))
    , m_clear(new QClearBuffers(new QViewport(m_drawTarget)))
    , m_resolving(new QSubtreeEnabler(m_enabler))
    , m_resolve(new QBlitFramebuffer(m_resolving))
{
    m_surface->setSurface(surface);
    m_clear->setBuffers(QClearBuffers::ColorDepthStencilBuffer);

    // This camera only sorts; the shaders take their own matrices.
    auto* sorter = new QCamera(root);
    sorter->setViewCenter({0, 0, -1});
    auto* cameraSelector = new QCameraSelector(m_clear);
    cameraSelector->setCamera(sorter);
    (new QSortPolicy(cameraSelector))->setSortTypes(QList{QSortPolicy::BackToFront});

    m_resolve->setSource(m_multisampled.target);
    m_resolve->setDestination(m_plain.target);
    m_resolve->setInterpolationMethod(QBlitFramebuffer::Linear); // Nearest resolves to black.
    new QNoDraw(m_resolve);

    auto* readTarget = new QRenderTargetSelector(m_enabler);
    readTarget->setTarget(m_plain.target);
    m_capture = new QRenderCapture(readTarget);
    new QNoDraw(m_capture);

    new QNoDraw(m_surface); // A graph with no enabled leaf hangs.

    auto* settings = new QRenderSettings;
    settings->setRenderPolicy(QRenderSettings::Always);
    settings->setActiveFrameGraph(m_surface);
    root->addComponent(settings);
    configure({16, 16}, Vec3::Zero(), true);
    m_enabler->setEnabled(false);
}

void FrameGraph::configure(QSize size, const Vec3& background, bool multisampled)
{
    const Target& drawn = multisampled ? m_multisampled : m_plain;
    for (const Target* target : {&drawn, &std::as_const(m_plain)}) {
        for (QAbstractTexture* texture : target->textures) {
            texture->setSize(size.width(), size.height());
        }
    }
    m_surface->setExternalRenderTargetSize(size);
    m_drawTarget->setTarget(drawn.target);
    m_clear->setClearColor(QColor::fromRgbF(background.x(), background.y(), background.z()));
    m_resolving->setEnabled(multisampled);
    m_resolve->setSourceRect(QRect(QPoint(), size));
    m_resolve->setDestinationRect(QRect(QPoint(), size));
}

QImage FrameGraph::capture(Qt3DCore::QAspectEngine& engine)
{
    const std::unique_ptr<QRenderCaptureReply> reply(m_capture->requestCapture());
    m_enabler->setEnabled(true);
    engine.processFrame();
    // The reply arrives with the next frame, which need draw nothing.
    m_enabler->setEnabled(false);
    engine.processFrame();
    QImage image = reply->image();
    image.reinterpretAsFormat(QImage::Format_RGB32);
    return image;
}

} // namespace keyarc
