#include "core/io/pictures/MetalRough.h"

#include "core/pictures/PictureBytes.h"

#include <QFileInfo>
#include <stb/stb_image_write.h>

namespace keyarc {
namespace {

QByteArray pngOf(const QByteArray& pixels, int width, int height, int channels)
{
    QByteArray png;
    const auto append = [](void* to, void* data, int size) {
        static_cast<QByteArray*>(to)->append(static_cast<const char*>(data), size);
    };
    stbi_write_png_to_func(append, &png, width, height, channels, pixels.data(), 0);
    return png;
}

} // namespace

std::shared_ptr<const Image> mergedMetalRough(const Image* roughness, const Image* metalness, bool glossiness)
{
    const Raster white{1, 1, QByteArray(4, '\xFF')};
    const auto rough = roughness ? rasterOf(roughness->bytes) : white;
    const auto metal = metalness ? rasterOf(metalness->bytes) : white;
    if (!rough || !metal) {
        return nullptr;
    }
    const qsizetype width = std::max(rough->width, metal->width);
    const qsizetype height = std::max(rough->height, metal->height);
    QByteArray pixels(3 * width * height, '\xFF');
    for (qsizetype y = 0; y < height; ++y) {
        for (qsizetype x = 0; x < width; ++x) {
            const auto texel = [&](const Raster& of, int channel) {
                return of.rgba.at(4 * (y * of.height / height * of.width + x * of.width / width) + channel);
            };
            pixels[3 * (y * width + x) + 1] = glossiness && roughness ? char(~texel(*rough, 1)) : texel(*rough, 1);
            pixels[3 * (y * width + x) + 2] = texel(*metal, 2);
        }
    }
    return std::make_shared<Image>(
        Image{QFileInfo((roughness ? roughness : metalness)->name).completeBaseName() + ".png",
              pngOf(pixels, int(width), int(height), 3)});
}

QByteArray greyPngOf(const QByteArray& picture, int channel, double factor)
{
    const auto raster = rasterOf(picture);
    if (!raster) {
        return {};
    }
    QByteArray pixels(raster->rgba.size() / 4, Qt::Uninitialized);
    for (qsizetype index = 0; index < pixels.size(); ++index) {
        pixels[index] = char(std::lround(factor * static_cast<unsigned char>(raster->rgba.at(4 * index + channel))));
    }
    return pngOf(pixels, raster->width, raster->height, 1);
}

} // namespace keyarc
