#include "core/pictures/PictureBytes.h"

#include "core/base/Limits.h"
#include "core/geometry/Types.h"

#include <QtEndian>
#include <span>
#include <stb/stb_image.h>

namespace keyarc {
namespace {

using Rgba = std::array<std::uint8_t, 4>;

/// The fields of a TGA's first 18 bytes.
struct TargaHeader {
    static constexpr int size = 18;

    explicit TargaHeader(const QByteArray& bytes)
        : idLength(std::uint8_t(bytes[0]))
        , mapType(bytes[1])
        , imageType(bytes[2])
        , width(qFromLittleEndian<quint16>(bytes.data() + 12))
        , height(qFromLittleEndian<quint16>(bytes.data() + 14))
        , depth(bytes[16])
        , rightToLeft((bytes[17] & 0x10) != 0)
    {
    }

    /// A packet of run-length code holds at most 128 pixels.
    [[nodiscard]] qsizetype leastFileSize() const
    {
        const qsizetype pixels = qsizetype(width) * height;
        return size + idLength + (imageType > 8 ? pixels / 128 : pixels) * ((depth + 7) / 8);
    }

    int idLength;
    char mapType;
    char imageType;
    int width;
    int height;
    char depth;
    bool rightToLeft;
};

/// Corrects two things that stb_image ignores in a TGA: right-to-left order, and an alpha that was left at zero.
void mendTarga(const TargaHeader& header, std::span<Rgba> pixels)
{
    for (int row = 0; row < header.height && header.rightToLeft; ++row) {
        std::ranges::reverse(pixels.subspan(std::size_t(row) * header.width, header.width));
    }
    if (std::ranges::all_of(pixels, [](const Rgba& pixel) { return pixel[3] == 0; })) {
        std::ranges::for_each(pixels, [](Rgba& pixel) { pixel[3] = 255; });
    }
}

std::span<const Rgba> pixelsIn(const Raster& raster)
{
    return {reinterpret_cast<const Rgba*>(raster.rgba.data()), std::size_t(raster.rgba.size()) / sizeof(Rgba)};
}

} // namespace

QString portableExtensionOf(const QByteArray& bytes)
{
    return bytes.startsWith("\x89PNG") ? "png" : bytes.startsWith("\xFF\xD8\xFF") ? "jpeg" : "";
}

QString unshownFormatOf(const QByteArray& bytes)
{
    if (bytes.startsWith("\xABKTX 20\xBB")) {
        return "KTX2";
    }
    if (bytes.startsWith(QByteArrayView("DDS \x7C\0\0\0", 8))) {
        return "DDS";
    }
    // The first box of an ISO media file lists its brands.
    const QByteArray brands = bytes.mid(4, 4) == "ftyp" ? bytes.left(qFromBigEndian<quint32>(bytes.data())) : "";
    return brands.contains("avif") || brands.contains("avis") ? "AVIF" : "";
}

bool hasTargaHeader(const QByteArray& bytes)
{
    if (bytes.size() <= TargaHeader::size) {
        return false;
    }
    const TargaHeader header(bytes);
    return (header.mapType == 0 || header.mapType == 1) && QByteArrayView("\1\2\3\11\12\13").contains(header.imageType)
        && header.width > 0 && header.height > 0 && QByteArrayView("\10\17\20\30\40").contains(header.depth);
}

std::optional<Raster> rasterOf(const QByteArray& bytes)
{
    // stb_image would leave the missing rows of a TGA uninitialised.
    const bool targa = hasTargaHeader(bytes) && bytes.size() >= TargaHeader(bytes).leastFileSize();
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(bytes.size());
    Raster raster;
    int channels = 0;
    if ((!targa && portableExtensionOf(bytes).isEmpty())
        || stbi_info_from_memory(data, size, &raster.width, &raster.height, &channels) == 0
        || std::max(raster.width, raster.height) > limits::pictureSide) {
        return {};
    }
    const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
        stbi_load_from_memory(data, size, &raster.width, &raster.height, &channels, 4), stbi_image_free);
    if (!decoded) {
        return {};
    }
    const std::span pixels(reinterpret_cast<Rgba*>(decoded.get()), std::size_t(raster.width) * raster.height);
    if (targa) {
        mendTarga(TargaHeader(bytes), pixels);
    }
    raster.hasAlpha = std::ranges::any_of(pixels, [](const Rgba& pixel) { return pixel[3] != 255; });
    raster.rgba = QByteArray(reinterpret_cast<const char*>(pixels.data()), qsizetype(pixels.size_bytes()));
    return raster;
}

bool isCutOut(const Raster& raster)
{
    std::size_t solid = 0;
    std::size_t partial = 0;
    for (const Rgba& pixel : pixelsIn(raster)) {
        // The margins allow for a JPEG's noise.
        const int level = pixel[raster.hasAlpha ? 3 : 1];
        solid += level >= 224 ? 1 : 0;
        partial += level > 32 && level < 224 ? 1 : 0;
    }
    return solid > 0 && solid >= partial;
}

bool isNormalMap(const Raster& raster)
{
    std::size_t normals = 0;
    std::size_t others = 0;
    for (const Rgba& pixel : pixelsIn(raster)) {
        const Vec3 vector = Vec3(pixel[0], pixel[1], pixel[2]) / 127.5 - Vec3::Ones();
        const bool grey = std::abs(pixel[2] - pixel[0]) < 16 && std::abs(pixel[2] - pixel[1]) < 16;
        // Texture bakers leave black between the UV islands.
        const bool blank = grey && pixel[2] < 16;
        (!grey && vector.z() > 0 && std::abs(vector.norm() - 1) < 0.25 ? normals : others) += blank ? 0 : 1;
    }
    return normals > others;
}

} // namespace keyarc
