#include "widgets/render/Renderer.h"

#include "core/base/Error.h"
#include "core/base/Memory.h"
#include "widgets/render/FrameGraph.h"
#include "widgets/render/Stage.h"
#include "widgets/render/blur/Smearing.h"
#include "widgets/render/flat/FlatPicture.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <Qt3DCore/QAspectEngine>
#include <Qt3DCore/QCoreAspect>
#include <Qt3DRender/QRenderAspect>

namespace keyarc {

namespace {

QImage finished(QImage image, const Picture& picture)
{
    image.reinterpretAsFormat(picture.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    return image;
}

/// Fills in the picture's surfaces if it has none, storing them in `made`, so that every pass draws the same vertices.
Picture withSurfaces(Picture picture, std::vector<Surface>& made)
{
    if (picture.surfaces.empty()) {
        for (const NodePose& node : picture.pose->nodes) {
            made.push_back(picture.shows(node) ? surfaceOf(*picture.pose, node) : Surface{.toWorld = node.world});
        }
        picture.surfaces = made;
    }
    return picture;
}

} // namespace

struct Renderer::Engine {
    Engine()
    {
        QOpenGLContext probe;
        if (!probe.create() || probe.format().version() < std::pair(3, 3)) {
            throw Error("Drawing needs OpenGL 3.3, which this display does not offer. Mesa's libgl1-mesa-dri gives it "
                        "without a GPU.");
        }
        surface.create();
        aspects.setRunMode(Qt3DCore::QAspectEngine::Manual);
        aspects.registerAspect(new Qt3DCore::QCoreAspect);
        aspects.registerAspect(new Qt3DRender::QRenderAspect);

        const Qt3DCore::QEntityPtr root(new Qt3DCore::QEntity);
        graph = std::make_unique<FrameGraph>(root.data(), &surface, aspects);
        smearing = std::make_unique<Smearing>(root.data(), *graph);
        stage = std::make_unique<Stage>(root.data(), graph->texture(Canvas::Shadows));
        aspects.setRootEntity(root);
        // The first frames only start the renderer and compile the shaders.
        aspects.processFrame();
        aspects.processFrame();
    }

    ~Engine() { aspects.setRootEntity({}); }

    void show(const Picture& picture, const Lighting& lighting, const std::vector<Batch>& batches, bool coarse = false)
    {
        // Qt3D takes a frame to compile a new shader, and another to accept an effect that uses it.
        if (stage->show(picture, lighting, batches, coarse)) {
            aspects.processFrame();
            aspects.processFrame();
        }
    }

    /// Prepares the scene to be drawn on `canvas`. The shadow atlas is redrawn only if its casters or its fit changed.
    Lighting showLit(const Picture& picture, Canvas canvas, bool coarse = false)
    {
        Lighting lighting(picture, contacts);
        std::vector<Batch> casters = shadowList(picture, lighting);
        const QSize size = lighting.tiles * lighting.tileSide;
        if (!lighting.shadows.empty() && (size != atlasSize || !drawAlike(casters, inAtlas))) {
            show(picture, lighting, casters);
            graph->configure(Canvas::Shadows, size);
            graph->draw();
        }
        inAtlas = std::move(casters);
        atlasSize = size;
        const std::vector<Batch> batches = drawList(picture, lighting);
        show(picture, lighting, batches, coarse);
        graph->configure(canvas, picture.size(), picture.transparent ? Qt::transparent : backgroundOf(*picture.pose),
                         blendingOf(picture, batches));
        return lighting;
    }

    QOffscreenSurface surface; // Outlives the engine, which draws to it as it shuts down.
    Qt3DCore::QAspectEngine aspects;
    std::unique_ptr<FrameGraph> graph;
    std::unique_ptr<Stage> stage;
    std::unique_ptr<Smearing> smearing;
    ContactShadows contacts;
    std::vector<Batch> inAtlas;
    QSize atlasSize;
};

void Renderer::prepareProcess()
{
    keepFreedMemory(); // Qt3D reads each picture back into new blocks.
    qputenv("QT3D_RENDERER", "opengl");
    QSurfaceFormat format;
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setSwapInterval(0);
    QSurfaceFormat::setDefaultFormat(format);
}

Renderer::Renderer()
    : m_engine(std::make_unique<Engine>())
{
}

Renderer::~Renderer() = default;

QImage Renderer::draw(const Picture& picture, bool multisampled, bool coarse)
{
    if (QImage painted = paintFlat(picture, multisampled); !painted.isNull()) {
        return finished(std::move(painted), picture);
    }
    std::vector<Surface> surfaces;
    m_engine->showLit(withSurfaces(picture, surfaces), multisampled ? Canvas::Multisampled : Canvas::Plain, coarse);
    return finished(m_engine->graph->capture({QPoint(), picture.size()}), picture);
}

int Renderer::load(const Picture& picture, const ShutterEnds& ends)
{
    const Lighting lighting = m_engine->showLit(picture, Canvas::Sharp);
    m_engine->graph->draw();
    m_engine->show(picture, lighting, velocityList(picture, ends));
    m_engine->graph->configure(Canvas::Velocities, picture.size());
    m_engine->graph->draw();
    m_engine->stage->hide();
    m_engine->smearing->findGuides(picture, ends);
    return ++m_loaded;
}

QImage Renderer::smear(const Picture& picture, int firstRow, int rows, double timeOffset)
{
    m_engine->stage->hide();
    return finished(m_engine->smearing->smear(picture.size(), firstRow, rows, timeOffset), picture);
}

QImage Renderer::showBuffer(const Picture& picture, BufferPart part)
{
    m_engine->stage->hide();
    return finished(m_engine->smearing->show(picture, part), picture);
}

} // namespace keyarc
