#include "widgets/render/Materials.h"

#include "core/base/Error.h"
#include "core/io/Files.h"
#include "core/io/Packing.h"
#include "widgets/render/Images.h"
#include "widgets/render/Smearing.h"

#include <QMatrix4x4>
#include <Qt3DRender/QAbstractTextureImage>
#include <Qt3DRender/QBlendEquation>
#include <Qt3DRender/QBlendEquationArguments>
#include <Qt3DRender/QColorMask>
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

/// The stencil is at its highest where a subject is foremost, and elsewhere holds the last ghost drawn there.
std::vector<QRenderState*> stencilStates(const Batch& batch)
{
    constexpr int subject = 255;
    auto* test = new QStencilTest;
    for (QStencilTestArguments* face : {test->front(), test->back()}) {
        face->setStencilFunction(batch.ghost > 0 ? QStencilTestArguments::Greater : QStencilTestArguments::Always);
        face->setReferenceValue(batch.pass == Pass::Subject ? subject : batch.ghost);
        face->setComparisonMask(subject);
    }
    auto* write = new QStencilOperation;
    for (QStencilOperationArguments* face : {write->front(), write->back()}) {
        face->setAllTestsPassOperation(batch.pass == Pass::GhostDepth ? QStencilOperationArguments::Keep
                                                                      : QStencilOperationArguments::Replace);
    }
    return {test, write};
}

std::vector<QRenderState*> statesFor(const Batch& batch)
{
    const Pass pass = batch.pass;
    std::vector<QRenderState*> states =
        pass == Pass::Grid || pass == Pass::Velocity ? std::vector<QRenderState*>() : stencilStates(batch);
    auto* depth = new QDepthTest;
    depth->setDepthFunction(pass == Pass::Grid ? QDepthTest::Less : QDepthTest::LessOrEqual);
    auto* bothSides = new QCullFace;
    bothSides->setMode(QCullFace::NoCulling);
    states.insert(states.end(), {depth, bothSides, new QMultiSampleAntiAliasing});
    if (pass == Pass::GhostDepth || pass == Pass::GhostMask) {
        auto* unseen = new QColorMask;
        for (const auto mask : {&QColorMask::setRedMasked, &QColorMask::setGreenMasked, &QColorMask::setBlueMasked,
                                &QColorMask::setAlphaMasked}) {
            (unseen->*mask)(false); // To Qt3D, masked means written.
        }
        states.push_back(unseen);
    } else if (pass != Pass::Velocity) {
        auto* blend = new QBlendEquationArguments;
        blend->setSourceRgba(QBlendEquationArguments::One);
        blend->setDestinationRgba(QBlendEquationArguments::OneMinusSourceAlpha);
        states.insert(states.end(), {blend, new QBlendEquation});
    }
    if (pass == Pass::Grid || pass == Pass::Ghost || pass == Pass::GhostMask) {
        states.push_back(new QNoDepthMask);
    }
    return states;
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

QShaderProgram* makeShader(const QString& vertex, const QString& fragment, const QByteArray& defines,
                           Qt3DCore::QNode* parent)
{
    const QByteArray header = "#version 330 core\n" + defines;
    auto* shader = new QShaderProgram(parent);
    shader->setVertexShaderCode(header + readBytes(":/shaders/" + vertex + ".vert"));
    shader->setFragmentShaderCode(header + readBytes(":/shaders/" + fragment + ".frag"));
    return shader;
}

QEffect* makeEffect(QShaderProgram* shader, const std::vector<QRenderState*>& states, Qt3DCore::QNode* parent)
{
    auto* renderPass = new QRenderPass;
    renderPass->setShaderProgram(shader);
    std::ranges::for_each(states, [&](QRenderState* state) { renderPass->addRenderState(state); });
    auto* technique = new QTechnique;
    technique->graphicsApiFilter()->setApi(QGraphicsApiFilter::OpenGL);
    technique->graphicsApiFilter()->setProfile(QGraphicsApiFilter::CoreProfile);
    technique->graphicsApiFilter()->setMajorVersion(3);
    technique->graphicsApiFilter()->setMinorVersion(3);
    technique->addRenderPass(renderPass);
    auto* effect = new QEffect;
    effect->addTechnique(technique);
    effect->setParent(parent);
    return effect;
}

Materials::Materials(Qt3DCore::QNode* root)
    : m_root(root)
{
    for (const char* name :
         {"toClip", "longestMove", "ambient", "lightCount", "lightPlace[0]", "lightColor[0]", "lightCone[0]"}) {
        m_uniforms[name] = new QParameter(name, QVariant(), root);
    }
    for (const QString name : {"surface", "ghost", "velocity"}) {
        for (const bool flat : {false, true}) {
            for (const bool textured : {false, true}) {
                const QByteArray defines =
                    QByteArray(flat ? "#define FLAT\n" : "") + (textured ? "#define TEXTURED\n" : "");
                m_shaders[{name, flat, textured}] = makeShader(name == "ghost" ? "surface" : name, name, defines, root);
            }
        }
    }
}

QEffect* Materials::effectFor(const Batch& batch)
{
    const bool textured = batch.texture != nullptr;
    QEffect*& effect = m_effects[{batch.pass, batch.ghost, batch.flat, textured}];
    if (!effect) {
        const QString colored = batch.ghost > 0 ? "ghost" : "surface";
        effect = makeEffect(m_shaders.at({batch.pass == Pass::Velocity ? "velocity" : colored, batch.flat, textured}),
                            statesFor(batch), m_root);
        std::ranges::for_each(std::as_const(m_uniforms), [&](QParameter* uniform) { effect->addParameter(uniform); });
    }
    return effect;
}

void Materials::setUniforms(const Picture& picture)
{
    m_uniforms["longestMove"]->setValue(static_cast<float>(Smearing::longestMove(picture.size())));
    Camera lens = picture.jittered(picture.camera);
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
        pixels = decodeImage(packed(image))
                     .convertToFormat(opaque ? QImage::Format_RGBX8888 : QImage::Format_RGBA8888_Premultiplied);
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
