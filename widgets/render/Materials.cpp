#include "widgets/render/Materials.h"

#include "core/base/Error.h"
#include "core/io/Files.h"
#include "widgets/render/Images.h"

#include <QMatrix4x4>
#include <Qt3DRender/QAbstractTextureImage>
#include <Qt3DRender/QBlendEquation>
#include <Qt3DRender/QBlendEquationArguments>
#include <Qt3DRender/QCullFace>
#include <Qt3DRender/QDepthTest>
#include <Qt3DRender/QGraphicsApiFilter>
#include <Qt3DRender/QMultiSampleAntiAliasing>
#include <Qt3DRender/QNoDepthMask>
#include <Qt3DRender/QStencilOperation>
#include <Qt3DRender/QStencilOperationArguments>
#include <Qt3DRender/QStencilTest>
#include <Qt3DRender/QStencilTestArguments>
#include <Qt3DRender/QTechnique>
#include <Qt3DRender/QTexture>
#include <Qt3DRender/QTextureImageDataGenerator>
#include <Qt3DRender/QTextureWrapMode>

using namespace Qt3DRender;

namespace keyarc {
namespace {

QShaderProgram* makeShader(bool flat, bool textured, Qt3DCore::QNode* parent)
{
    const QByteArray header =
        QByteArray("#version 330 core\n") + (flat ? "#define FLAT\n" : "") + (textured ? "#define TEXTURED\n" : "");
    auto* shader = new QShaderProgram(parent);
    shader->setVertexShaderCode(header + readBytes(":/shaders/surface.vert"));
    shader->setFragmentShaderCode(header + readBytes(":/shaders/surface.frag"));
    return shader;
}

void addStates(QRenderPass* renderPass, Pass pass)
{
    auto* depth = new QDepthTest;
    depth->setDepthFunction(pass == Pass::Grid ? QDepthTest::Less : QDepthTest::LessOrEqual);
    auto* bothSides = new QCullFace;
    bothSides->setMode(QCullFace::NoCulling);
    auto* blend = new QBlendEquationArguments;
    blend->setSourceRgba(QBlendEquationArguments::One);
    blend->setDestinationRgba(QBlendEquationArguments::OneMinusSourceAlpha);

    // The stencil is 1 where a subject is foremost, and ghosts keep out of there.
    auto* test = new QStencilTest;
    for (QStencilTestArguments* face : {test->front(), test->back()}) {
        face->setStencilFunction(pass == Pass::Ghost ? QStencilTestArguments::Equal : QStencilTestArguments::Always);
        face->setReferenceValue(pass == Pass::Subject ? 1 : 0);
        face->setComparisonMask(1);
    }
    auto* write = new QStencilOperation;
    for (QStencilOperationArguments* face : {write->front(), write->back()}) {
        face->setAllTestsPassOperation(pass == Pass::Grid ? QStencilOperationArguments::Keep
                                                          : QStencilOperationArguments::Replace);
    }
    for (QRenderState* state : std::initializer_list<QRenderState*>{depth, bothSides, blend, new QBlendEquation, test,
                                                                    write, new QMultiSampleAntiAliasing}) {
        renderPass->addRenderState(state);
    }
    if (pass == Pass::Grid) {
        renderPass->addRenderState(new QNoDepthMask);
    }
}

class Pixels : public QTextureImageDataGenerator {
public:
    explicit Pixels(QImage image)
        : m_image(std::move(image))
    {
    }

    QTextureImageDataPtr operator()() override
    {
        auto data = QTextureImageDataPtr::create();
        data->setImage(m_image);
        return data;
    }

    bool operator==(const QTextureImageDataGenerator& other) const override { return this == &other; }
    QT3D_FUNCTOR(Pixels)

private:
    QImage m_image;
};

class PixelSource : public QAbstractTextureImage {
public:
    explicit PixelSource(const QImage& image)
        : m_pixels(new Pixels(image))
    {
    }

protected:
    [[nodiscard]] QTextureImageDataGeneratorPtr dataGenerator() const override { return m_pixels; }

private:
    QTextureImageDataGeneratorPtr m_pixels;
};

QVector4D toQt(const Vec4& v)
{
    return {float(v.x()), float(v.y()), float(v.z()), float(v.w())};
}

} // namespace

Materials::Materials(Qt3DCore::QNode* root)
{
    for (const char* name : {"toClip", "ambient", "lightCount", "lightPlace[0]", "lightColor[0]", "lightCone[0]"}) {
        m_uniforms[name] = new QParameter(name, QVariant(), root);
    }
    for (const bool flat : {false, true}) {
        for (const bool textured : {false, true}) {
            QShaderProgram* shader = makeShader(flat, textured, root);
            for (const Pass pass : {Pass::Scene, Pass::Subject, Pass::Ghost, Pass::Grid}) {
                auto* renderPass = new QRenderPass;
                renderPass->setShaderProgram(shader);
                addStates(renderPass, pass);
                auto* technique = new QTechnique;
                technique->graphicsApiFilter()->setApi(QGraphicsApiFilter::OpenGL);
                technique->graphicsApiFilter()->setProfile(QGraphicsApiFilter::CoreProfile);
                technique->graphicsApiFilter()->setMajorVersion(3);
                technique->graphicsApiFilter()->setMinorVersion(3);
                technique->addRenderPass(renderPass);
                auto* effect = new QEffect(root);
                effect->addTechnique(technique);
                std::ranges::for_each(std::as_const(m_uniforms),
                                      [&](QParameter* uniform) { effect->addParameter(uniform); });
                m_effects[{pass, flat, textured}] = effect;
            }
        }
    }
}

QEffect* Materials::effectFor(const Batch& batch) const
{
    return m_effects.at({batch.pass, batch.flat, batch.texture != nullptr});
}

void Materials::setUniforms(const Picture& picture)
{
    Camera lens = picture.camera;
    lens.toWorld.setIdentity();
    const Eigen::Matrix<float, 4, 4, Eigen::RowMajor> toClip = lens.worldToClip().cast<float>();
    m_uniforms["toClip"]->setValue(QMatrix4x4(toClip.data()));
    m_uniforms["ambient"]->setValue(static_cast<float>(picture.pose->scene.number(Property::Ambient)));

    std::vector<Light> lights = lightsOf(picture);
    m_uniforms["lightCount"]->setValue(static_cast<int>(lights.size()));
    lights.resize(mostLights, {Vec4::Zero(), Vec3::Zero()});
    QVariantList places;
    QVariantList colors;
    QVariantList cones;
    for (const Light& light : lights) {
        places << toQt(light.place);
        colors << toQt(light.color.homogeneous());
        cones << toQt(light.cone);
    }
    m_uniforms["lightPlace[0]"]->setValue(places);
    m_uniforms["lightColor[0]"]->setValue(colors);
    m_uniforms["lightCone[0]"]->setValue(cones);
}

QAbstractTexture* makeTexture(const Image& image, bool opaque, bool repeats, Qt3DCore::QNode* parent)
{
    QImage pixels(1, 1, QImage::Format_RGBA8888);
    pixels.fill(Qt::white);
    try {
        pixels = decodeImage(image).convertToFormat(opaque ? QImage::Format_RGBX8888
                                                           : QImage::Format_RGBA8888_Premultiplied);
        pixels.reinterpretAsFormat(QImage::Format_RGBA8888); // Or Qt3D would undo the premultiplication.
    } catch (const Error& error) {
        qWarning("%s", error.what());
    }
    auto* texture = new QTexture2D(parent);
    texture->setFormat(QAbstractTexture::RGBA8_UNorm);
    texture->setSize(pixels.width(), pixels.height());
    texture->setGenerateMipMaps(true);
    texture->setMinificationFilter(QAbstractTexture::LinearMipMapLinear);
    texture->setMagnificationFilter(QAbstractTexture::Linear);
    texture->setWrapMode(QTextureWrapMode(repeats ? QTextureWrapMode::Repeat : QTextureWrapMode::ClampToEdge));
    texture->addTextureImage(new PixelSource(pixels));
    return texture;
}

} // namespace keyarc
