#include "widgets/render/Renderer.h"

#include "core/base/Error.h"
#include "core/base/System.h"
#include "widgets/render/Changes.h"
#include "widgets/render/FrameGraph.h"
#include "widgets/render/Slicer.h"
#include "widgets/render/Stage.h"
#include "widgets/render/blur/Smearing.h"
#include "widgets/render/flat/FlatPicture.h"

#include <QElapsedTimer>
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
        made = surfacesFor(picture);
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

    void show(const Picture& picture, const Lighting& lighting, const std::vector<Batch>& batches, Blending blending)
    {
        // Qt3D takes a frame to compile a new shader, and another to accept an effect that uses it.
        if (stage->show(picture, lighting, batches, blending)) {
            aspects.processFrame();
            aspects.processFrame();
        }
    }

    QOffscreenSurface surface; // Outlives the engine, which draws to it as it shuts down.
    Qt3DCore::QAspectEngine aspects;
    std::unique_ptr<FrameGraph> graph;
    std::unique_ptr<Stage> stage;
    std::unique_ptr<Smearing> smearing;
    ContactShadows contacts;
    std::vector<Batch> inAtlas;
    QSize atlasSize;
    std::weak_ptr<const Job> owner; ///< The job whose drawing the canvases hold.
    int loads = 0;
    double workRate = 4000; ///< Slicer's work in a millisecond. It starts as that of a software rasteriser.
};

/// The passes of one picture: its shadow atlas, unless that is as last drawn; the scene; and perhaps its velocities.
class Renderer::Job : public std::enable_shared_from_this<Job> {
public:
    Job(Engine& engine, const Picture& picture, Canvas canvas, const ShutterEnds* ends = nullptr)
        : m_engine(engine)
        , m_picture(withSurfaces(picture, m_surfaces))
        , m_canvas(canvas)
        , m_ends(ends ? std::make_unique<ShutterEnds>(*ends) : nullptr)
    {
    }

    std::optional<QImage> advance(double milliseconds)
    {
        if (const auto owner = m_engine.owner.lock(); owner.get() != this) {
            if (owner && std::isfinite(milliseconds)) {
                return {};
            }
            m_engine.owner = weak_from_this();
            m_engine.loads += m_ends ? 1 : 0;
            m_engine.stage->startPicture();
            m_next = Lights;
            m_slicer.reset();
        }
        QElapsedTimer clock;
        clock.start();
        while (m_next != Done || m_slicer) {
            // What is left of a step is filled only if it is worth a frame.
            const double left = milliseconds - double(clock.nsecsElapsed()) / 1e6;
            if (left < milliseconds * 0.7) {
                return {};
            }
            m_slicer ? drawSlice(left) : startPass();
        }
        m_engine.owner.reset();
        return m_image;
    }

private:
    enum Phase { Lights, Shadows, Scene, Velocities, Guides, Done };

    void startPass()
    {
        const auto start = [this](Canvas canvas, std::vector<Batch> batches, const QRect& region) {
            m_drawn = canvas;
            m_blending = canvas == m_canvas ? blendingOf(m_picture, batches) : Blending::Srgb;
            m_slicer = std::make_unique<Slicer>(std::move(batches), region);
        };
        switch (std::exchange(m_next, m_next == Scene && !m_ends ? Done : Phase(m_next + 1))) {
        case Lights: m_lighting = std::make_unique<Lighting>(m_picture, m_engine.contacts); break;
        case Shadows:
            m_casters = shadowList(m_picture, lighting());
            if (!lighting().shadows.empty()
                && (atlasSize() != m_engine.atlasSize || !drawAlike(m_casters, m_engine.inAtlas))) {
                m_engine.atlasSize = {};
                start(Canvas::Shadows, m_casters, {QPoint(), atlasSize()});
            }
            break;
        case Scene:
            m_engine.inAtlas = std::move(m_casters);
            m_engine.atlasSize = atlasSize();
            // Mesa drops some samples of a line at the scissor's edge.
            start(m_canvas, drawList(m_picture, lighting()),
                  m_picture.wanted().adjusted(-1, -1, 1, 1) & QRect(QPoint(), m_picture.size()));
            break;
        case Velocities: start(Canvas::Velocities, velocityList(m_picture, *m_ends), m_picture.wanted()); break;
        default: m_engine.stage->hide(); m_engine.smearing->findGuides(m_picture, *m_ends);
        }
    }

    void drawSlice(double milliseconds)
    {
        QElapsedTimer clock;
        clock.start();
        Slicer& slicer = *m_slicer;
        FrameGraph& graph = *m_engine.graph;
        const bool first = slicer.isAtStart();
        const Slicer::Slice slice = slicer.next(milliseconds * m_engine.workRate);
        m_engine.show(m_picture, lighting(), slice.batches, m_blending);

        const bool backed = m_drawn == m_canvas && !m_picture.transparent;
        graph.configure(m_drawn, m_drawn == Canvas::Shadows ? atlasSize() : m_picture.size(),
                        backed ? backgroundOf(*m_picture.pose) : Qt::transparent, m_blending);
        graph.narrow(slice.scissor, first, slicer.isDone());
        if (slicer.isDone() && m_drawn == m_canvas && !m_ends) {
            QRect pixels = m_picture.wanted();
            pixels.moveTop(m_picture.size().height() - 1 - pixels.bottom());
            m_image = finished(graph.capture(pixels), m_picture);
        } else if (std::isinf(milliseconds)) {
            graph.draw();
        } else {
            graph.drawAndWait();
            // The rate falls quickly and rises slowly. A slice that is far from full says little about it.
            double& rate = m_engine.workRate;
            const double measured = slice.work / (double(clock.nsecsElapsed()) / 1e6);
            rate = slice.work > milliseconds * rate / 2 ? std::clamp(measured, 0.7 * rate, 1.15 * rate) : rate;
            rate = std::max(rate, 1000.0);
        }
        slicer.isDone() ? m_slicer.reset() : void();
    }

    [[nodiscard]] const Lighting& lighting() const { return *m_lighting; }
    [[nodiscard]] QSize atlasSize() const { return lighting().tiles * lighting().tileSide; }

    Engine& m_engine;
    std::vector<Surface> m_surfaces;
    Picture m_picture;
    Canvas m_canvas;
    std::unique_ptr<ShutterEnds> m_ends;
    Phase m_next = Lights;
    std::unique_ptr<Lighting> m_lighting;
    std::vector<Batch> m_casters;
    // The pass in hand.
    std::unique_ptr<Slicer> m_slicer;
    Canvas m_drawn = Canvas::Plain;
    Blending m_blending = Blending::Srgb;
    QImage m_image;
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

QImage Renderer::draw(const Picture& picture, bool multisampled)
{
    return drawInSteps(picture, multisampled)(HUGE_VAL).value_or(QImage());
}

Renderer::Steps Renderer::drawInSteps(const Picture& picture, bool multisampled)
{
    return [=, this, job = std::shared_ptr<Job>()](double milliseconds) mutable -> std::optional<QImage> {
        if (QImage painted = job ? QImage() : paintFlat(picture, multisampled); !painted.isNull()) {
            return finished(picture.region ? painted.copy(*picture.region) : std::move(painted), picture);
        }
        job =
            job ? job : std::make_shared<Job>(*m_engine, picture, multisampled ? Canvas::Multisampled : Canvas::Plain);
        return job->advance(milliseconds);
    };
}

double Renderer::millisecondsFor(double triangles) const
{
    return triangles / m_engine->workRate;
}

Renderer::Steps Renderer::load(const Picture& picture, const ShutterEnds& ends)
{
    return [job = std::make_shared<Job>(*m_engine, picture, Canvas::Sharp, &ends)](double milliseconds) {
        return job->advance(milliseconds);
    };
}

int Renderer::loaded() const
{
    return m_engine->loads;
}

QImage Renderer::smear(const Picture& picture, int firstRow, int rows, double timeOffset)
{
    m_engine->owner.reset();
    m_engine->stage->hide();
    return finished(m_engine->smearing->smear(picture.size(), firstRow, rows, timeOffset), picture);
}

QImage Renderer::showBuffer(const Picture& picture, BufferPart part)
{
    m_engine->owner.reset();
    m_engine->stage->hide();
    return finished(m_engine->smearing->show(picture, part), picture);
}

} // namespace keyarc
