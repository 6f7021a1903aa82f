#include "widgets/render/Textures.h"

#include "core/base/Error.h"
#include "core/io/Packing.h"
#include "widgets/render/Images.h"

#include <Qt3DRender/QAbstractTextureImage>
#include <Qt3DRender/QTexture>
#include <Qt3DRender/QTextureImageDataGenerator>
#include <Qt3DRender/QTextureWrapMode>
#include <ranges>

using namespace Qt3DRender;

namespace keyarc {
namespace {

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

void setPixels(QAbstractTexture& texture, const QImage& pixels)
{
    qDeleteAll(texture.textureImages());
    texture.setSize(pixels.width(), pixels.height());
    texture.addTextureImage(new PixelSource(pixels));
}

QAbstractTexture* makeTexture(const TextureMap& map, QAbstractTexture::TextureFormat format, Qt3DCore::QNode* parent)
{
    constexpr std::array wraps{QTextureWrapMode::Repeat, QTextureWrapMode::ClampToEdge,
                               QTextureWrapMode::MirroredRepeat};
    constexpr std::array filters{QAbstractTexture::LinearMipMapLinear,
                                 QAbstractTexture::Nearest,
                                 QAbstractTexture::Linear,
                                 QAbstractTexture::NearestMipMapNearest,
                                 QAbstractTexture::LinearMipMapNearest,
                                 QAbstractTexture::NearestMipMapLinear,
                                 QAbstractTexture::LinearMipMapLinear};
    auto* texture = new QTexture2D(parent);
    texture->setFormat(format);
    texture->setGenerateMipMaps(map.minify != Filter::Nearest && map.minify != Filter::Linear);
    texture->setMinificationFilter(filters[int(map.minify)]);
    texture->setMagnificationFilter(map.magnify == Filter::Nearest ? QAbstractTexture::Nearest
                                                                   : QAbstractTexture::Linear);
    texture->wrapMode()->setX(wraps[int(map.wrapU)]);
    texture->wrapMode()->setY(wraps[int(map.wrapV)]);
    return texture;
}

} // namespace

Textures::Textures(Qt3DCore::QNode* root)
    : m_root(root)
{
}

QImage Textures::pixelsOf(const PlacedMap& map, Content content)
{
    const QImage decoded = decodeImage(packed(*map.image), map.upright);
    QImage pixels = (content == Content::Opacity ? opacityIn(decoded) : decoded)
                        .convertToFormat(content == Content::Premultiplied ? QImage::Format_RGBA8888_Premultiplied
                                                                           : QImage::Format_RGBA8888);
    pixels.reinterpretAsFormat(QImage::Format_RGBA8888); // Or Qt3D would undo the premultiplication.
    return pixels;
}

QAbstractTexture* Textures::ofSheet(const Paint& paint)
{
    QAbstractTexture*& texture = m_sheets[paint.sheetNumber];
    if (!texture) {
        texture = makeTexture({.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp}, QAbstractTexture::RGBA8_UNorm, m_root);
    }
    QImage pixels = paint.sheet.convertToFormat(QImage::Format_RGBA8888_Premultiplied);
    pixels.reinterpretAsFormat(QImage::Format_RGBA8888);
    setPixels(*texture, pixels);
    return texture;
}

QAbstractTexture* Textures::of(const Paint& paint, MapSlot slot)
{
    if (!paint.sheet.isNull()) {
        return ofSheet(paint);
    }
    const PlacedMap& map = paint.maps[int(slot)];
    if (!map.image) {
        return nullptr;
    }
    Content content = slot == MapSlot::Opacity ? Content::Opacity : Content::Numbers;
    if (slot == MapSlot::BaseColor && (paint.features & feature::premultiplied) != 0) {
        content = Content::Premultiplied;
    } else if (slot == MapSlot::BaseColor || slot == MapSlot::Emission
               || (slot == MapSlot::MetalRough && (paint.features & feature::gloss) != 0)) {
        content = Content::Color;
    }
    const auto [entry, isNew] =
        m_made[map.image].try_emplace({content, map.upright, map.wrapU, map.wrapV, map.magnify, map.minify});
    if (isNew) {
        try {
            const QImage pixels = pixelsOf(map, content);
            entry->second = makeTexture(
                map, content == Content::Color ? QAbstractTexture::SRGB8_Alpha8 : QAbstractTexture::RGBA8_UNorm,
                m_root);
            setPixels(*entry->second, pixels);
        } catch (const Error& error) {
            qWarning("%s", error.what());
        }
    }
    return entry->second;
}

QAbstractTexture* Textures::of(const std::shared_ptr<const ContactShadow>& shadow)
{
    if (!m_shadowTexture) {
        m_shadowTexture = makeTexture({.wrapU = Wrap::Clamp, .wrapV = Wrap::Clamp, .minify = Filter::Linear},
                                      QAbstractTexture::RGBA8_UNorm, m_root);
    }
    if (std::exchange(m_shadow, shadow) != shadow) {
        QImage pixels(int(shadow->darkness.rows()), int(shadow->darkness.cols()), QImage::Format_RGBA8888);
        Eigen::Map<Eigen::Array<uchar, 4, Eigen::Dynamic>> channels(pixels.bits(), 4, shadow->darkness.size());
        channels.setZero();
        channels.row(3) = (255 * shadow->darkness.reshaped() + 0.5F).cast<uchar>().transpose();
        setPixels(*m_shadowTexture, pixels);
    }
    return m_shadowTexture;
}

std::vector<QAbstractTexture*> Textures::takeUnreachable()
{
    std::vector<QAbstractTexture*> taken;
    std::erase_if(m_made, [&](const auto& entry) {
        const bool unreachable = entry.first.use_count() == 1;
        std::ranges::copy_if(entry.second | std::views::values, std::back_inserter(taken),
                             [&](const QAbstractTexture* texture) { return unreachable && texture; });
        return unreachable;
    });
    return taken;
}

} // namespace keyarc
