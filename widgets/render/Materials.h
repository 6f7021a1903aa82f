#pragma once

#include "widgets/render/DrawList.h"

#include <Qt3DRender/QAbstractTexture>
#include <Qt3DRender/QEffect>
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

/// The shader and states for each batch. Every shader is made up front: Qt3D skips a frame of anything with a new one.
class Materials {
public:
    explicit Materials(Qt3DCore::QNode* root);

    [[nodiscard]] Qt3DRender::QEffect* effectFor(const Batch& batch);
    [[nodiscard]] std::size_t effectCount() const { return m_effects.size(); }
    void setUniforms(const Picture& picture);

private:
    Qt3DCore::QNode* m_root;
    std::map<std::tuple<QString, bool, bool>, Qt3DRender::QShaderProgram*> m_shaders; ///< By name, flat and textured.
    std::map<std::tuple<Pass, int, bool, bool>, Qt3DRender::QEffect*> m_effects; ///< By pass and ghost, and likewise.
    QMap<QString, Qt3DRender::QParameter*> m_uniforms;
};

/// Premultiplied, or with alpha dropped if `opaque`. A picture that cannot be decoded comes out white.
[[nodiscard]] Qt3DRender::QAbstractTexture* makeTexture(const Image& image, bool opaque, bool repeats,
                                                        Qt3DCore::QNode* parent);

} // namespace keyarc
