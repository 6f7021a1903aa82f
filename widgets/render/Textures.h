#pragma once

#include "core/view/lighting/ContactShadow.h"
#include "widgets/render/Paint.h"

#include <Qt3DRender/QAbstractTexture>

namespace keyarc {

/// A texture cache. Each picture is decoded once for each combination of content type and sampler settings.
class Textures {
public:
    explicit Textures(Qt3DCore::QNode* root);

    /// Null if the slot is empty, or its picture cannot be decoded.
    [[nodiscard]] Qt3DRender::QAbstractTexture* of(const Paint& paint, MapSlot slot);
    /// Always returns the same texture, with the shadow's darkness as its alpha.
    [[nodiscard]] Qt3DRender::QAbstractTexture* of(const std::shared_ptr<const ContactShadow>& shadow);
    /// Removes the textures whose pictures are no longer in any document, and returns them for the caller to delete.
    [[nodiscard]] std::vector<Qt3DRender::QAbstractTexture*> takeUnreachable();

private:
    enum class Content { Color, Numbers, Opacity, Premultiplied };
    using Reading = std::tuple<Content, bool, Wrap, Wrap, Filter, Filter>;

    /// Throws Error.
    static QImage pixelsOf(const PlacedMap& map, Content content);
    Qt3DRender::QAbstractTexture* ofSheet(const Paint& paint);

    Qt3DCore::QNode* m_root;
    std::map<std::shared_ptr<const Image>, std::map<Reading, Qt3DRender::QAbstractTexture*>> m_made;
    std::map<int, Qt3DRender::QAbstractTexture*> m_sheets;
    std::shared_ptr<const ContactShadow> m_shadow;
    Qt3DRender::QAbstractTexture* m_shadowTexture = nullptr;
};

} // namespace keyarc
