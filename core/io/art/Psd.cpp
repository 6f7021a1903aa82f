#include "core/base/Error.h"
#include "core/base/Parallel.h"
#include "core/io/art/ArtParts.h"
#include "core/io/art/LayeredArt.h"
#include "core/io/art/PsdRecords.h"

namespace keyarc {
namespace {

using psd::ColorMode;
using psd::PsdFile;
using psd::PsdLayer;

enum class Divider { None, GroupEnd, GroupStart };

Divider dividerOf(const PsdLayer& layer)
{
    const QByteArrayView block = layer.blocks.value("lsct", layer.blocks.value("lsdk"));
    const int kind = block.size() < 4 ? 0 : block[3];
    return kind == 3 ? Divider::GroupStart : (kind == 1 || kind == 2 ? Divider::GroupEnd : Divider::None);
}

int colorCountOf(ColorMode mode)
{
    return mode == ColorMode::Cmyk ? 4 : (mode == ColorMode::Rgb ? 3 : 1);
}

/// `planes` has the colours and then the alpha. One that is empty counts as full.
Raster rasterOfPlanes(const PsdFile& file, QSize size, const std::vector<QByteArray>& planes)
{
    const qsizetype count = qsizetype(size.width()) * size.height();
    const auto level = [&](int plane, qsizetype at) {
        return planes[plane].isEmpty() ? 255 : quint8(planes[plane][at]);
    };
    std::array<char, 256> encoded{}; // Floats are linear light.
    for (int value = 0; value < 256; ++value) {
        encoded[value] = char(file.depth == 32 ? std::lround(255 * linearToSrgb(value / 255.0)) : value);
    }
    Raster raster{size.width(), size.height(), QByteArray(4 * count, Qt::Uninitialized)};
    char* pixel = raster.rgba.data();
    for (qsizetype at = 0; at < count; ++at) {
        for (int channel = 0; channel < 3; ++channel) {
            int value = level(file.mode >= ColorMode::Rgb ? channel : 0, at);
            if (file.mode == ColorMode::Cmyk) {
                value = value * level(3, at) / 255; // Inks are stored inverted.
            } else if (file.mode == ColorMode::Indexed && file.palette.size() >= 768) {
                value = quint8(file.palette[256 * channel + value]);
            }
            *pixel++ = encoded[value];
        }
        *pixel++ = char(level(int(planes.size()) - 1, at));
    }
    return raster;
}

bool isMasked(const PsdLayer& layer)
{
    return layer.mask.enabled
        && (layer.channels.contains(psd::maskChannel) || layer.channels.contains(psd::realMaskChannel));
}

/// Multiplies the alpha of a raster that covers `rect` by the layer's mask.
void applyMask(const PsdFile& file, const PsdLayer& layer, const QRect& rect, Raster& raster)
{
    const QRect& own = layer.mask.rect;
    const QByteArray levels =
        file.samplesOf(layer.channels.value(psd::realMaskChannel, layer.channels.value(psd::maskChannel)), own.size());
    char* alpha = raster.rgba.data();
    for (int y = rect.top(); y <= rect.bottom(); ++y) {
        for (int x = rect.left(); x <= rect.right(); ++x, alpha += 4) {
            const int level = !own.isEmpty() && own.contains(x, y)
                ? quint8(levels[qsizetype(y - own.y()) * own.width() + x - own.x()])
                : layer.mask.outside;
            alpha[3] = char(quint8(alpha[3]) * level / 255);
        }
    }
}

/// For a group, this is its mask, if it has one.
ArtPart paintedPart(const PsdFile& file, const PsdLayer& layer)
{
    const bool group = dividerOf(layer) != Divider::None;
    if (group && !isMasked(layer)) {
        return {};
    }
    const QRect rect = group ? QRect(QPoint(), file.size) : layer.rect;
    std::vector<QByteArray> planes(colorCountOf(file.mode) + 1);
    for (int plane = 0; plane < std::ssize(planes) && !group; ++plane) {
        if (const int id = plane + 1 == std::ssize(planes) ? psd::alphaChannel : plane; layer.channels.contains(id)) {
            planes[plane] = file.samplesOf(layer.channels[id], rect.size());
        }
    }
    if (!group && std::ranges::all_of(planes, &QByteArray::isEmpty)) {
        return {};
    }
    Raster raster = rasterOfPlanes(file, rect.size(), planes);
    isMasked(layer) ? applyMask(file, layer, rect, raster) : void();
    return layerPart(layer.name + (group ? " mask" : ""), raster, Vec2(rect.x(), -rect.y()));
}

void dressLayer(ArtPart& part, const PsdLayer& layer, ArtWarnings& warnings)
{
    // In the order of Property::Compositing.
    static const QByteArrayList modes{"norm", "mul ", "scrn", "over", "dark", "lite", "div ", "idiv", "hLit",
                                      "sLit", "diff", "smud", "hue ", "sat ", "colr", "lum ", "lddg"};
    part.name = layer.name.simplified().isEmpty() ? "Layer" : layer.name.simplified();
    part.named = true;
    part.clipped = layer.clipped;
    const QByteArrayView fill = layer.blocks.value("iOpa");
    part.values.setNumber(Property::Opacity, layer.opacity * (fill.isEmpty() ? 1 : quint8(fill.front()) / 255.0));
    part.values.setNumber(Property::Visible, layer.hidden ? 0 : 1);
    part.values.setNumber(Property::Compositing, double(modes.indexOf(layer.blend)));
    if (!modes.contains(layer.blend) && layer.blend != "pass") {
        warnings.add("A blend mode that Keyarc lacks became Normal", part.name);
    }
    const auto has = [&](const QByteArrayList& keys) {
        return std::ranges::any_of(keys, [&](const QByteArray& key) { return layer.blocks.contains(key); });
    };
    if (layer.mask.enabled && layer.mask.adjusted) {
        warnings.add("The density and the feather of masks are ignored; apply those masks first", part.name);
    }
    if (has({"artb", "artd", "abdd"})) {
        warnings.add("Artboards become plain groups, without their backgrounds and edges", part.name);
    }
    if (has({"lfx2", "lmfx", "lfxs"})) {
        warnings.add("Layer styles are left out; rasterise them first", part.name);
    }
    if (has({"brit", "levl", "curv", "expA", "vibA", "hue2", "blnc", "blwh", "phfl", "mixr", "clrL", "nvrt", "post",
             "thrs", "selc", "grdm"})) {
        warnings.add("Adjustment layers have no effect; merge them first", part.name);
    } else if (const bool fills = has({"SoCo", "GdFl", "PtFl", "vscg"}); fills && !part.image) {
        warnings.add("Fill layers that hold no pixels are empty; rasterise them first", part.name);
    } else if (!fills && has({"vmsk", "vsms"})) {
        warnings.add("Vector masks are left out; rasterise them first", part.name);
    }
}

ArtPart flattenedPart(const PsdFile& file)
{
    const qsizetype count = qsizetype(file.size.width()) * file.size.height();
    const QByteArray samples = file.samplesOf(file.composite, file.size, file.channelCount);
    std::vector<QByteArray> planes(colorCountOf(file.mode) + 1);
    for (int plane = 0; plane < std::min(colorCountOf(file.mode), file.channelCount); ++plane) {
        planes[plane] = samples.mid(plane * count, count);
    }
    return layerPart("Background", rasterOfPlanes(file, file.size, planes), Vec2::Zero());
}

} // namespace

Loaded readPsd(const QByteArray& bytes)
{
    const PsdFile file = psd::parse(bytes);
    ArtBudget budget;
    budget.addPixels(file.size.width(), file.size.height());
    for (const PsdLayer& layer : file.layers) {
        const QSize size = dividerOf(layer) != Divider::None && isMasked(layer) ? file.size : layer.rect.size();
        budget.addPixels(size.width(), size.height());
        isMasked(layer) ? budget.addPixels(layer.mask.rect.width(), layer.mask.rect.height()) : void();
    }
    std::vector<ArtPart> painted(file.layers.size());
    inParallel(std::ssize(painted), 1, [&](std::ptrdiff_t first, std::ptrdiff_t end) {
        std::transform(file.layers.begin() + first, file.layers.begin() + end, painted.begin() + first,
                       [&](const PsdLayer& layer) { return paintedPart(file, layer); });
    });

    ArtWarnings warnings;
    std::vector<ArtPart> open(1);
    for (auto part = painted.begin(); const PsdLayer& layer : file.layers) {
        ArtPart made = std::move(*part++);
        budget.addPart(int(open.size()));
        if (dividerOf(layer) == Divider::GroupStart) {
            open.emplace_back();
            continue;
        }
        if (dividerOf(layer) == Divider::GroupEnd && open.size() > 1) {
            isMasked(layer) ? open.back().matte.push_back(std::move(made)) : void();
            made = std::move(open.back());
            open.pop_back();
        }
        dressLayer(made, layer, warnings);
        open.back().add(std::move(made));
    }
    if (open.size() > 1) {
        throw Error("one of its groups has no end");
    }
    file.layers.empty() ? open.front().add(flattenedPart(file)) : void();
    Loaded loaded{sceneOfArt(open.front(), {Vec2(0, -file.size.height()), Vec2(file.size.width(), 0)}),
                  warnings.lines()};
    if (file.mode == ColorMode::Cmyk) {
        loaded.notes << "its CMYK colours were converted without their profile, and may differ";
    }
    return loaded;
}

} // namespace keyarc
