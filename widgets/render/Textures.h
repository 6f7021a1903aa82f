#pragma once

#include "core/view/lighting/ContactShadow.h"
#include "widgets/render/Paint.h"

#include <Qt3DRender/QAbstractTexture>

namespace keyarc {

/// Decodes each picture once for each way in which it is read.
class Textures {
public:
    explicit Textures(Qt3DCore::QNode* root);

    /// Null if the slot is empty, or its picture cannot be decoded.
    [[nodiscard]] Qt3DRender::QAbstractTexture* of(const Paint& paint, MapSlot slot);
    /// Always the same texture, with the darkness as its alpha.
    [[nodiscard]] Qt3DRender::QAbstractTexture* of(const std::shared_ptr<const ContactShadow>& shadow);
    /// Forgets those whose pictures no document holds any longer, for the caller to delete.
    [[nodiscard]] std::vector<Qt3DRender::QAbstractTexture*> takeUnreachable();

private:
    enum class Content { Color, Numbers, Opacity, Premultiplied };
    using Reading = std::tuple<Content, bool, Wrap, Wrap, Filter, Filter>;

    /// Throws Error.
    static QImage pixelsOf(const PlacedMap& map, Content content);

    Qt3DCore::QNode* m_root;
    std::map<std::shared_ptr<const Image>, std::map<Reading, Qt3DRender::QAbstractTexture*>> m_made;
    std::shared_ptr<const ContactShadow> m_shadow;
    Qt3DRender::QAbstractTexture* m_shadowTexture = nullptr;
};

} // namespace keyarc
