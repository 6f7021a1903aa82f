#pragma once

#include "widgets/render/DrawList.h"

#include <Qt3DRender/QAbstractTexture>
#include <Qt3DRender/QEffect>
#include <Qt3DRender/QGeometryRenderer>
#include <Qt3DRender/QParameter>
#include <Qt3DRender/QRenderState>
#include <Qt3DRender/QShaderProgram>

namespace keyarc {

/// From files in resources/shaders, after a version line and the `defines`.
[[nodiscard]] Qt3DRender::QShaderProgram* makeShader(const QString& vertex, const QString& fragment,
                                                     const QByteArray& defines, Qt3DCore::QNode* parent);
[[nodiscard]] Qt3DRender::QEffect* makeEffect(Qt3DRender::QShaderProgram* shader,
                                              const std::vector<Qt3DRender::QRenderState*>& states,
                                              Qt3DCore::QNode* parent);

/// Its `position` is 0 or 1 in X and Y.
[[nodiscard]] Qt3DRender::QGeometryRenderer* makeQuad();

/// The shader and render states for each batch. Shaders are compiled on first use, for only the features needed.
class Materials {
public:
    Materials(Qt3DCore::QNode* root, Qt3DRender::QAbstractTexture* shadowAtlas);

    /// Sets the uniforms and lighting for the effectFor() calls that follow.
    void prepare(const Picture& picture, const Lighting& lighting, Blending blending);
    /// `features` are those of the batch's paint that are actually available.
    [[nodiscard]] Qt3DRender::QEffect* effectFor(const Batch& batch, unsigned features);
    [[nodiscard]] std::size_t effectCount() const { return m_effects.size(); }

private:
    struct Variant {
        QLatin1String shader;
        unsigned features = 0;
        int lights = 0;
        int shadows = 0;

        [[nodiscard]] auto key() const { return std::tuple(shader, features, lights, shadows); }
    };
    using VariantKey = std::tuple<QLatin1String, unsigned, int, int>;

    [[nodiscard]] Variant variantFor(const Batch& batch, unsigned features) const;

    Qt3DCore::QNode* m_root;
    Variant m_lit; ///< What the picture's lighting adds to a lit surface's variant.
    Blending m_blending = Blending::Srgb;
    std::map<VariantKey, Qt3DRender::QShaderProgram*> m_shaders;
    /// By variant, pass, ghost, winding, whether it draws points, and whether it writes depth.
    std::map<std::tuple<VariantKey, Pass, int, Winding, bool, bool>, Qt3DRender::QEffect*> m_effects;
    QMap<QString, Qt3DRender::QParameter*> m_uniforms;
    Qt3DRender::QParameter* m_shadowAtlas;
};

} // namespace keyarc
