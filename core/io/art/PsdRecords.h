#pragma once

#include "core/pictures/PictureBytes.h"

#include <QMap>
#include <QRect>

/// The structure of a Photoshop file, as Adobe's specification gives it. All of it views the file's bytes.
namespace keyarc::psd {

enum class ColorMode { Bitmap, Grey, Indexed, Rgb, Cmyk, Lab = 9 };

// The ids of channels that are not colours.
constexpr int alphaChannel = -1;
constexpr int maskChannel = -2;
constexpr int realMaskChannel = -3; ///< The painted mask of a layer that also has a vector mask.

struct Mask {
    QRect rect;
    int outside = 255; ///< Its level beyond the rectangle.
    bool enabled = false;
    bool adjusted = false; ///< It has a density or a feather.
};

struct PsdLayer {
    QString name;
    QRect rect;
    QMap<int, QByteArrayView> channels; ///< Each begins with its kind of compression.
    QByteArray blend;
    double opacity = 1;
    bool clipped = false;
    bool hidden = false;
    Mask mask;
    QMap<QByteArray, QByteArrayView> blocks; ///< Further data, by four-letter key.
};

struct PsdFile {
    bool large = false; ///< A PSB, whose lengths are longer.
    int channelCount = 0;
    QSize size;
    int depth = 8; ///< Bits in a sample.
    ColorMode mode = ColorMode::Rgb;
    QByteArrayView palette;
    std::vector<PsdLayer> layers; ///< From the bottom up.
    QByteArrayView composite;

    /// A byte for each pixel of each of `planes` planes. Throws Error if the data are damaged.
    [[nodiscard]] QByteArray samplesOf(QByteArrayView data, QSize planeSize, int planes = 1) const;
};

/// Throws Error.
[[nodiscard]] PsdFile parse(QByteArrayView bytes);

} // namespace keyarc::psd
