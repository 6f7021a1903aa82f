#pragma once

#include "widgets/render/DrawList.h"

#include <Qt3DRender/QAbstractTexture>
#include <Qt3DRender/QEffect>
#include <Qt3DRender/QParameter>

namespace keyarc {

/// Every shader and state that a batch can need, made up front: Qt3D skips a frame of anything with a new shader.
class Materials {
public:
    explicit Materials(Qt3DCore::QNode* root);

    [[nodiscard]] Qt3DRender::QEffect* effectFor(const Batch& batch) const;
    void setUniforms(const Picture& picture);

private:
    std::map<std::tuple<Pass, bool, bool>, Qt3DRender::QEffect*> m_effects; ///< By pass, flat and textured.
    QMap<QString, Qt3DRender::QParameter*> m_uniforms;
};

/// Premultiplied, or with alpha dropped if `opaque`. A picture that cannot be decoded comes out white.
[[nodiscard]] Qt3DRender::QAbstractTexture* makeTexture(const Image& image, bool opaque, bool repeats,
                                                        Qt3DCore::QNode* parent);

} // namespace keyarc
