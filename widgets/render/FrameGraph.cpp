#include "widgets/render/FrameGraph.h"

#include "core/base/Error.h"
#include "widgets/render/Materials.h"

#include <Qt3DRender/QCamera>
#include <Qt3DRender/QCameraSelector>
#include <Qt3DRender/QDepthTest>
#include <Qt3DRender/QLayer>
#include <Qt3DRender/QLayerFilter>
#include <Qt3DRender/QMaterial>
#include <Qt3DRender/QNoDepthMask>
#include <Qt3DRender/QNoDraw>
#include <Qt3DRender/QRenderSettings>
#include <Qt3DRender/QRenderStateSet>
#include <Qt3DRender/QRenderTarget>
#include <Qt3DRender/QScissorTest>
#include <Qt3DRender/QSortPolicy>
#include <Qt3DRender/QTexture>
#include <Qt3DRender/QViewport>

using namespace Qt3DRender;

namespace keyarc {
namespace {

/// Adds an entity that copies `canvas` to the whole target as sRGB, and returns the layer that holds only that entity.
QLayer* addEncoder(Qt3DCore::QEntity* root, QAbstractTexture* canvas)
{
    auto* depth = new QDepthTest;
    depth->setDepthFunction(QDepthTest::Always); // The target is not cleared.
    auto* material = new QMaterial;
    material->setEffect(makeEffect(makeShader("whole", "encode", {}, root), {depth, new QNoDepthMask}, root));
    material->addParameter(new QParameter("canvas", canvas));
    auto* layer = new QLayer;
    auto* encoder = new Qt3DCore::QEntity(root);
    encoder->addComponent(material);
    encoder->addComponent(makeQuad());
    encoder->addComponent(layer);
    return layer;
}

/// What a canvas in linear light is cleared to. encode.frag says why a transparent one is white.
QColor linearClearFor(const QColor& background)
{
    const Eigen::Vector3f light =
        Vec3(background.redF(), background.greenF(), background.blueF()).unaryExpr(&srgbToLinear).cast<float>();
    return background.alpha() == 0 ? QColor(255, 255, 255, 0) : QColor::fromRgbF(light.x(), light.y(), light.z());
}

} // namespace

FrameGraph::Target FrameGraph::makeTarget(Qt3DCore::QNode* parent, Canvas canvas)
{
    Target made{new QRenderTarget(parent)};
    const auto attach = [&](QRenderTargetOutput::AttachmentPoint point, QAbstractTexture::TextureFormat format) {
        const bool multisampled = canvas == Canvas::Multisampled || canvas == Canvas::LinearMultisampled;
        QAbstractTexture* texture =
            multisampled ? static_cast<QAbstractTexture*>(new QTexture2DMultisample) : new QTexture2D;
        texture->setSamples(multisampled ? 4 : 1);
        texture->setFormat(format);
        auto* output = new QRenderTargetOutput;
        output->setAttachmentPoint(point);
        output->setTexture(texture);
        made.target->addOutput(output);
        made.textures.push_back(texture);
    };
    if (canvas == Canvas::Shadows) {
        attach(QRenderTargetOutput::Depth, QAbstractTexture::D24);
        QAbstractTexture& depths = *made.textures.front();
        depths.setComparisonMode(QAbstractTexture::CompareRefToTexture);
        depths.setComparisonFunction(QAbstractTexture::CompareLessEqual);
        depths.setMinificationFilter(QAbstractTexture::Linear);
        depths.setMagnificationFilter(QAbstractTexture::Linear);
        return made;
    }
    if (canvas < Canvas::Velocities || canvas == Canvas::Probe) {
        attach(QRenderTargetOutput::Color0, QAbstractTexture::RGBA8_UNorm);
    } else if (canvas >= Canvas::Linear) {
        attach(QRenderTargetOutput::Color0, QAbstractTexture::RGBA16_UNorm);
    } else {
        attach(QRenderTargetOutput::Color0, QAbstractTexture::RGBA32F);
        attach(QRenderTargetOutput::Color1, QAbstractTexture::RGBA32F);
    }
    attach(QRenderTargetOutput::DepthStencil, QAbstractTexture::D24S8);
    return made;
}

FrameGraph::FrameGraph(Qt3DCore::QEntity* root, QObject* surface, Qt3DCore::QAspectEngine& engine)
    : m_engine(engine)
    , m_surface(new QRenderSurfaceSelector)
    , m_enabler(new QSubtreeEnabler(m_surface))
    , m_drawTarget(new QRenderTargetSelector(m_enabler))
    , m_clear(new QClearBuffers(new QViewport(m_drawTarget)))
    , m_resolving(new QSubtreeEnabler(m_enabler))
    , m_resolve(new QBlitFramebuffer(m_resolving))
    , m_encoding(new QSubtreeEnabler(m_enabler))
    , m_encodeTarget(new QRenderTargetSelector(m_encoding))
    , m_probing(new QSubtreeEnabler(m_enabler))
    , m_readTarget(new QRenderTargetSelector(m_enabler))
    , m_capture(new QRenderCapture(m_readTarget))
    , m_scissor(new QScissorTest)
{
    for (const Canvas canvas :
         {Canvas::Plain, Canvas::Multisampled, Canvas::Sharp, Canvas::Velocities, Canvas::Tiles, Canvas::Guides,
          Canvas::Shadows, Canvas::Linear, Canvas::LinearMultisampled, Canvas::Probe}) {
        m_targets[canvas] = makeTarget(root, canvas);
    }
    m_surface->setSurface(surface);

    QLayer* encoder = addEncoder(root, texture(Canvas::Linear));
    (new QLayerFilter(new QViewport(m_encodeTarget)))->addLayer(encoder);
    new QNoDraw(m_clear); // A leaf of its own, so that no scissor limits it.
    auto* scissored = new QRenderStateSet(new QViewport(m_drawTarget));
    scissored->addRenderState(m_scissor);
    auto* allElse = new QLayerFilter(scissored);
    allElse->setFilterMode(QLayerFilter::DiscardAnyMatchingLayers);
    allElse->addLayer(encoder);

    // This camera only sorts; the shaders take their own matrices.
    auto* sorter = new QCamera(root);
    sorter->setViewCenter({0, 0, -1});
    auto* cameraSelector = new QCameraSelector(allElse);
    cameraSelector->setCamera(sorter);
    (new QSortPolicy(cameraSelector))->setSortTypes(QList{QSortPolicy::BackToFront});

    auto* probeTarget = new QRenderTargetSelector(m_probing);
    probeTarget->setTarget(m_targets[Canvas::Probe].target);
    auto* probe = new QClearBuffers(probeTarget);
    probe->setBuffers(QClearBuffers::ColorBuffer);
    new QNoDraw(probe);

    m_resolve->setInterpolationMethod(QBlitFramebuffer::Linear); // Nearest resolves to black.
    new QNoDraw(m_resolve);

    new QNoDraw(m_capture);

    new QNoDraw(m_surface); // A graph with no enabled leaf hangs.

    auto* settings = new QRenderSettings;
    settings->setRenderPolicy(QRenderSettings::Always);
    settings->setActiveFrameGraph(m_surface);
    root->addComponent(settings);
    configure(Canvas::Multisampled, {16, 16});
    m_enabler->setEnabled(false);
}

QAbstractTexture* FrameGraph::texture(Canvas canvas, int index) const
{
    return m_targets.at(canvas).textures.at(index);
}

void FrameGraph::configure(Canvas canvas, QSize size, const QColor& background, Blending blending)
{
    const bool linear = blending == Blending::Linear;
    const bool multisampled = canvas == Canvas::Multisampled;
    const Canvas read = multisampled ? Canvas::Plain : canvas;
    const Canvas resolved = linear ? Canvas::Linear : read;
    const Canvas drawn = multisampled ? (linear ? Canvas::LinearMultisampled : canvas) : resolved;
    for (const Canvas used : {drawn, resolved, read}) {
        for (QAbstractTexture* texture : m_targets[used].textures) {
            texture->setSize(size.width(), size.height());
        }
    }
    m_surface->setExternalRenderTargetSize(size);
    m_drawTarget->setTarget(m_targets[drawn].target);
    m_encodeTarget->setTarget(m_targets[read].target);
    m_readTarget->setTarget(m_targets[read].target);
    m_clear->setClearColor(linear ? linearClearFor(background) : background);
    m_encoding->setEnabled(linear);
    m_resolving->setEnabled(multisampled);
    m_resolve->setSource(m_targets[drawn].target);
    m_resolve->setDestination(m_targets[resolved].target);
    m_resolve->setSourceRect(QRect(QPoint(), size));
    m_resolve->setDestinationRect(QRect(QPoint(), size));
    m_probing->setEnabled(false);
    narrow({QPoint(), size}, true, true);
}

void FrameGraph::narrow(const QRect& scissor, bool first, bool last)
{
    m_scissor->setLeft(scissor.left());
    m_scissor->setBottom(m_surface->externalRenderTargetSize().height() - 1 - scissor.bottom());
    m_scissor->setWidth(scissor.width());
    m_scissor->setHeight(scissor.height());
    m_clear->setBuffers(first ? QClearBuffers::ColorDepthStencilBuffer : QClearBuffers::None);
    m_encoding->setEnabled(m_encoding->isEnabled() && last);
    m_resolving->setEnabled(m_resolving->isEnabled() && last);
}

void FrameGraph::drawAndWait()
{
    m_probing->setEnabled(true);
    m_readTarget->setTarget(m_targets[Canvas::Probe].target);
    (void)capture({0, 0, 1, 1});
}

void FrameGraph::draw()
{
    m_enabler->setEnabled(true);
    m_engine.processFrame();
    m_enabler->setEnabled(false);
}

QImage FrameGraph::capture(const QRect& pixels)
{
    const std::unique_ptr<QRenderCaptureReply> reply(m_capture->requestCapture(pixels));
    draw();
    m_engine.processFrame(); // The reply arrives with the next frame, which need draw nothing.
    QImage image = reply->image();
    if (image.size() != pixels.size()) {
        throw Error(
            QString("OpenGL could not draw a picture of %1 by %2 pixels").arg(pixels.width()).arg(pixels.height()));
    }
    image.reinterpretAsFormat(QImage::Format_ARGB32_Premultiplied);
    return image;
}

} // namespace keyarc
