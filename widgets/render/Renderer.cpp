#include "widgets/render/Renderer.h"

#include "core/base/Error.h"
#include "core/view/Navigation.h"
#include "widgets/render/Accumulator.h"
#include "widgets/render/FrameGraph.h"
#include "widgets/render/Stage.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <Qt3DCore/QAspectEngine>
#include <Qt3DCore/QCoreAspect>
#include <Qt3DRender/QRenderAspect>

namespace keyarc {

class Renderer::Engine {
public:
    Engine()
    {
        QOpenGLContext probe;
        if (!probe.create() || probe.format().version() < std::pair(3, 3)) {
            throw Error("Drawing needs OpenGL 3.3, which this display does not offer. Mesa's libgl1-mesa-dri gives it "
                        "without a GPU.");
        }
        m_surface.create();
        m_aspects.setRunMode(Qt3DCore::QAspectEngine::Manual);
        m_aspects.registerAspect(new Qt3DCore::QCoreAspect);
        m_aspects.registerAspect(new Qt3DRender::QRenderAspect);

        const Qt3DCore::QEntityPtr root(new Qt3DCore::QEntity);
        m_frameGraph = std::make_unique<FrameGraph>(root.data(), &m_surface);
        m_stage = std::make_unique<Stage>(root.data());
        m_aspects.setRootEntity(root);
        // The first frames only start the renderer and compile the shaders.
        m_aspects.processFrame();
        m_aspects.processFrame();
    }

    ~Engine() { m_aspects.setRootEntity({}); }

    QImage draw(const Picture& picture, bool multisampled)
    {
        const QSize size(static_cast<int>(picture.camera.size.x()), static_cast<int>(picture.camera.size.y()));
        m_stage->show(picture);
        m_frameGraph->configure(size, picture.pose->scene.vector(Property::Background), multisampled);
        QImage image = m_frameGraph->capture(m_aspects);
        if (image.size() != size) {
            throw Error(
                QString("OpenGL could not draw a picture of %1 by %2 pixels").arg(size.width()).arg(size.height()));
        }
        return image;
    }

private:
    QOffscreenSurface m_surface; // Outlives the engine, which draws to it as it shuts down.
    Qt3DCore::QAspectEngine m_aspects;
    std::unique_ptr<FrameGraph> m_frameGraph;
    std::unique_ptr<Stage> m_stage;
};

void Renderer::prepareProcess()
{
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

QImage Renderer::draft(const Picture& picture, bool multisampled)
{
    return m_engine->draw(picture, multisampled);
}

QImage Renderer::render(const Picture& picture)
{
    constexpr int samples = 16;
    Accumulator sum;
    for (int sample = 0; sample < samples; ++sample) {
        // A lattice with one sample in each of sixteen rows and columns of the pixel.
        Picture shifted = picture;
        shifted.camera.shift += Vec2(sample + 0.5, sample * 7 % samples + 0.5) / samples - Vec2(0.5, 0.5);
        sum.add(m_engine->draw(shifted, false));
    }
    return sum.average();
}

Picture shotOf(const Plan& plan, const Pose& pose, const Vec2& size)
{
    const NodePose* camera = pose.camera();
    return {&pose, camera ? cameraOf(*camera, size) : overview(plan.evaluate(plan.clip().start), size).camera(size)};
}

} // namespace keyarc
