#include "widgets/render/Materials.h"

#include "widgets/render/blur/Smearing.h"

#include <QMatrix4x4>
#include <QOpenGLContext>
#include <QUrl>
#include <Qt3DCore/QAttribute>
#include <Qt3DCore/QBuffer>
#include <Qt3DCore/QGeometry>
#include <Qt3DRender/QBlendEquation>
#include <Qt3DRender/QBlendEquationArguments>
#include <Qt3DRender/QClipPlane>
#include <Qt3DRender/QColorMask>
#include <Qt3DRender/QCullFace>
#include <Qt3DRender/QDepthTest>
#include <Qt3DRender/QGraphicsApiFilter>
#include <Qt3DRender/QMultiSampleAntiAliasing>
#include <Qt3DRender/QNoDepthMask>
#include <Qt3DRender/QPointSize>
#include <Qt3DRender/QPolygonOffset>
#include <Qt3DRender/QStencilOperation>
#include <Qt3DRender/QStencilOperationArguments>
#include <Qt3DRender/QStencilTest>
#include <Qt3DRender/QStencilTestArguments>
#include <Qt3DRender/QTechnique>

using namespace Qt3DRender;

namespace keyarc {
namespace {

/// Each ghost has its own stencil value and draws only over lower ones, so it colours a pixel at most once. The stencil
/// is 255 where a Pass::Subject node is in front, which masks all ghosts.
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
        face->setAllTestsPassOperation(batch.pass == Pass::Depth ? QStencilOperationArguments::Keep
                                                                 : QStencilOperationArguments::Replace);
    }
    return {test, write};
}

/// A polygon offset away from the camera, of `pixels` times the surface's depth slope.
QRenderState* depthOffset(float pixels)
{
    auto* offset = new QPolygonOffset;
    offset->setScaleFactor(pixels);
    offset->setDepthSteps(4 * pixels);
    return offset;
}

std::vector<QRenderState*> statesFor(const Batch& batch)
{
    const Pass pass = batch.pass;
    std::vector<QRenderState*> states = pass >= Pass::Grid ? std::vector<QRenderState*>() : stencilStates(batch);
    auto* depth = new QDepthTest;
    depth->setDepthFunction(pass == Pass::Grid ? QDepthTest::Less : QDepthTest::LessOrEqual);
    auto* cull = new QCullFace;
    cull->setMode(std::array{QCullFace::NoCulling, QCullFace::Back, QCullFace::Front}[int(batch.winding)]);
    states.insert(states.end(), {depth, cull, new QMultiSampleAntiAliasing});
    if (pass == Pass::Shadow) {
        for (int side = 0; side < 4; ++side) {
            auto* edge = new QClipPlane;
            edge->setPlaneIndex(side);
            states.push_back(edge);
        }
        states.push_back(depthOffset(2));
        return states;
    }
    if (pass == Pass::Floor) {
        states.push_back(depthOffset(-1)); // So that it also shows on the scene's own ground plane.
    }
    if (batch.primitive == Primitive::Points) {
        auto* size = new QPointSize;
        size->setSizeMode(QPointSize::Fixed);
        size->setValue(3);
        states.push_back(size);
    }
    if (pass == Pass::Depth || pass == Pass::GhostMask) {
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
        if ((batch.paint->features & feature::glass) != 0) {
            // Qt3D's Source1Color constant has the value of a different blend factor.
            blend->setDestinationRgb(static_cast<QBlendEquationArguments::Blending>(GL_SRC1_COLOR));
        }
        states.insert(states.end(), {blend, new QBlendEquation});
    }
    if (!batch.writesDepth || pass == Pass::Grid || pass == Pass::Floor) {
        states.push_back(new QNoDepthMask);
    }
    return states;
}

} // namespace

QShaderProgram* makeShader(const QString& vertex, const QString& fragment, const QByteArray& defines,
                           Qt3DCore::QNode* parent)
{
    const QByteArray header = "#version 330 core\n" + defines;
    auto* shader = new QShaderProgram(parent);
    shader->setVertexShaderCode(header + QShaderProgram::loadSource("qrc:/shaders/" + vertex + ".vert"));
    shader->setFragmentShaderCode(header + QShaderProgram::loadSource("qrc:/shaders/" + fragment + ".frag"));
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

QGeometryRenderer* makeQuad()
{
    constexpr std::array<float, 12> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0};
    auto* buffer = new Qt3DCore::QBuffer;
    buffer->setData({reinterpret_cast<const char*>(corners.data()), sizeof corners});
    auto* geometry = new Qt3DCore::QGeometry;
    geometry->addAttribute(new Qt3DCore::QAttribute(buffer, "position", Qt3DCore::QAttribute::Float, 3, 4));
    auto* quad = new QGeometryRenderer;
    quad->setGeometry(geometry);
    quad->setVertexCount(4);
    quad->setPrimitiveType(QGeometryRenderer::TriangleStrip);
    return quad;
}

Materials::Materials(Qt3DCore::QNode* root, QAbstractTexture* shadowAtlas)
    : m_root(root)
    , m_shadowAtlas(new QParameter("shadowAtlas", shadowAtlas, root))
{
    for (const char* name :
         {"toClip", "longestMove", "mipBias", "lights[0]", "sky[0]", "shadows[0]", "shadowTiles", "backdrop"}) {
        m_uniforms[name] = new QParameter(name, QVariant(), root);
    }
}

void Materials::prepare(const Picture& picture, const Lighting& lighting, Blending blending)
{
    m_blending = blending;
    const Vec3 background = picture.pose->scene.vector(Property::Background);
    m_uniforms["backdrop"]->setValue(
        uniformOf({background.x(), background.y(), background.z(), picture.transparent ? 0.0 : 1.0}));
    m_lit = {QLatin1String("surface"), lighting.features(picture), int(lighting.lights.size()),
             int(lighting.shadows.size())};
    m_uniforms["longestMove"]->setValue(static_cast<float>(Smearing::longestMove(picture.size())));
    // A jittered picture is one of several samples of each pixel, so it can read finer mipmaps.
    m_uniforms["mipBias"]->setValue(picture.jitter.isZero() ? 0.0F : -1.5F);
    const Eigen::Matrix<float, 4, 4, Eigen::RowMajor> toClip = picture.projection(picture.camera).cast<float>();
    m_uniforms["toClip"]->setValue(QMatrix4x4(toClip.data()));
    const QVariantMap values = lighting.uniforms(picture);
    for (auto value = values.begin(); value != values.end(); ++value) {
        m_uniforms[value.key()]->setValue(*value);
    }
}

Materials::Variant Materials::variantFor(const Batch& batch, unsigned features) const
{
    Variant variant{m_lit.shader, features};
    if ((features & feature::lit) != 0 || (batch.pass == Pass::Floor && m_lit.shadows > 0)) {
        variant = m_lit;
        variant.features |= features;
    }
    variant.features |= m_blending == Blending::Linear ? feature::linearCanvas : 0U;
    switch (batch.pass) {
    case Pass::Floor: variant.shader = QLatin1String("floor"); break;
    case Pass::Velocity: variant.shader = QLatin1String("velocity"); break;
    case Pass::Shadow: variant.shader = QLatin1String("shadow"); break;
    default: variant.shader = QLatin1String(batch.ghost > 0 ? "ghost" : "surface");
    }
    return variant;
}

QEffect* Materials::effectFor(const Batch& batch, unsigned features)
{
    const Variant variant = variantFor(batch, features);
    QEffect*& effect = m_effects[{variant.key(), batch.pass, batch.ghost, batch.winding,
                                  batch.primitive == Primitive::Points, batch.writesDepth}];
    if (effect) {
        return effect;
    }
    QShaderProgram*& shader = m_shaders[variant.key()];
    if (!shader) {
        const QString counts =
            QString("#define LIGHTS %1\n#define SHADOWS %2\n").arg(variant.lights).arg(variant.shadows);
        shader = makeShader(batch.pass >= Pass::Velocity ? variant.shader : QLatin1String("surface"), variant.shader,
                            definesOf(variant.features) + counts.toLatin1(), m_root);
    }
    effect = makeEffect(shader, statesFor(batch), m_root);
    std::ranges::for_each(std::as_const(m_uniforms), [&](QParameter* uniform) { effect->addParameter(uniform); });
    if (variant.shadows > 0) {
        effect->addParameter(m_shadowAtlas);
    }
    return effect;
}

} // namespace keyarc
