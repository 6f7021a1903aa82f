#include "core/io/art/PsdRecords.h"

#include "core/base/Error.h"
#include "core/geometry/Mesh.h"

#include <QtEndian>
#include <zlib.h>

namespace keyarc::psd {
namespace {

[[noreturn]] void failAsDamaged()
{
    throw Error("it is cut short or damaged");
}

/// Reads big-endian fields, and never past its end.
class Cursor {
public:
    explicit Cursor(QByteArrayView bytes)
        : m_left(bytes)
    {
    }

    [[nodiscard]] qsizetype left() const { return m_left.size(); }
    QByteArrayView take(quint64 count)
    {
        count > quint64(left()) ? failAsDamaged() : void();
        return std::exchange(m_left, m_left.sliced(qsizetype(count))).first(qsizetype(count));
    }
    template <class Number>
    Number read()
    {
        return qFromBigEndian<Number>(take(sizeof(Number)).data());
    }
    quint64 length(bool large) { return large ? read<quint64>() : read<quint32>(); }
    QByteArrayView section(bool large = false) { return take(length(large)); }
    QRect rect()
    {
        std::array<int, 4> sides{}; // Top, left, bottom and right.
        std::ranges::generate(sides, [this] { return std::clamp(read<qint32>(), -(1 << 28), 1 << 28); });
        return {sides[1], sides[0], std::max(sides[3] - sides[1], 0), std::max(sides[2] - sides[0], 0)};
    }
    [[nodiscard]] bool startsBlock() const { return m_left.startsWith("8BIM") || m_left.startsWith("8B64"); }

private:
    QByteArrayView m_left;
};

QMap<QByteArray, QByteArrayView> readBlocks(Cursor& cursor, bool large)
{
    static const QByteArrayList longKeys{"LMsk", "Lr16", "Lr32", "Layr", "Mt16", "Mt32", "Mtrn",
                                         "Alph", "FMsk", "lnk2", "lnk3", "lnkE", "FEid", "FXid",
                                         "PxSD", "pths", "extd", "extn", "cinf", "artd"};
    QMap<QByteArray, QByteArrayView> blocks;
    while (cursor.left() >= 12) {
        // Programs pad these to two bytes or to four, and do not all count the padding.
        if (!cursor.startsBlock()) {
            cursor.take(1);
            continue;
        }
        const QByteArray key = cursor.take(8).sliced(4).toByteArray();
        blocks[key] = cursor.take(std::min<quint64>(cursor.length(large && longKeys.contains(key)), cursor.left()));
    }
    return blocks;
}

Mask readMask(Cursor cursor, bool real)
{
    if (cursor.left() < 18) {
        return {};
    }
    Mask mask{cursor.rect(), cursor.read<quint8>()};
    const auto flags = cursor.read<quint8>();
    mask.enabled = (flags & 2) == 0;
    mask.adjusted = (flags & 16) != 0;
    if (real && cursor.left() >= 18) {
        mask.enabled = (cursor.read<quint8>() & 2) == 0;
        mask.outside = cursor.read<quint8>();
        mask.rect = cursor.rect();
    }
    return mask;
}

QString unicodeName(Cursor cursor)
{
    QString name;
    for (auto count = cursor.read<quint32>(); count > 0 && cursor.left() >= 2; --count) {
        name += QChar(cursor.read<quint16>());
    }
    return name.remove(QChar(0));
}

std::vector<PsdLayer> readLayers(Cursor cursor, bool large)
{
    std::vector<PsdLayer> layers(cursor.left() < 2 ? 0 : std::abs(cursor.read<qint16>()));
    std::vector<std::tuple<PsdLayer*, int, quint64>> lengths;
    for (PsdLayer& layer : layers) {
        layer.rect = cursor.rect();
        bool real = false;
        for (int count = cursor.read<quint16>(); count > 0; --count) {
            const int id = cursor.read<qint16>();
            lengths.emplace_back(&layer, id, cursor.length(large));
            real = real || id == realMaskChannel;
        }
        cursor.startsBlock() ? void() : failAsDamaged();
        layer.blend = cursor.take(8).sliced(4).toByteArray();
        layer.opacity = cursor.read<quint8>() / 255.0;
        layer.clipped = cursor.read<quint8>() != 0;
        layer.hidden = (cursor.read<quint16>() & 0x200) != 0;

        Cursor extra(cursor.section());
        layer.mask = readMask(Cursor(extra.section()), real);
        extra.section(); // Blending ranges.
        layer.name = QString::fromLatin1(extra.take(extra.read<quint8>()));
        layer.blocks = readBlocks(extra, large);
        layer.name = layer.blocks.contains("luni") ? unicodeName(Cursor(layer.blocks["luni"])) : layer.name;
    }
    for (const auto& [layer, id, length] : lengths) {
        layer->channels[id] = cursor.take(length);
    }
    return layers;
}

/// PackBits. Each row's length is in a table, which the codes make needless.
QByteArray unpacked(Cursor cursor, qsizetype rows, qsizetype rowBytes, bool large)
{
    Cursor lengths(cursor.take(rows * (large ? 4 : 2)));
    rows* rowBytes > 64 * cursor.left() ? failAsDamaged() : void();
    QByteArray bytes;
    bytes.reserve(rows * rowBytes);
    for (qsizetype row = 1; row <= rows; ++row) {
        Cursor codes(cursor.take(large ? lengths.read<quint32>() : lengths.read<quint16>()));
        while (codes.left() > 1 && bytes.size() < row * rowBytes) {
            if (const int code = codes.read<quint8>(); code < 128) {
                bytes += codes.take(code + 1);
            } else if (code > 128) {
                bytes.append(257 - code, codes.take(1).front());
            }
        }
        bytes.resize(row * rowBytes, 0);
    }
    return bytes;
}

QByteArray inflated(QByteArrayView data, qsizetype size)
{
    size > 1100 * data.size() ? failAsDamaged() : void(); // No stream expands more.
    QByteArray bytes(size, 0);
    auto length = static_cast<uLongf>(size);
    if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &length, reinterpret_cast<const Bytef*>(data.data()),
                   data.size())
        != Z_OK) {
        failAsDamaged();
    }
    return bytes;
}

/// Each sample was stored as its difference from the one before. Floats are differenced by bytes, with each row's first
/// bytes together, and then its second.
void undoPrediction(QByteArray& bytes, qsizetype rowBytes, int depth)
{
    for (qsizetype start = 0; start < bytes.size(); start += rowBytes) {
        char* row = bytes.data() + start;
        for (qsizetype at = 2; depth == 16 && at < rowBytes; at += 2) {
            qToBigEndian(quint16(qFromBigEndian<quint16>(row + at) + qFromBigEndian<quint16>(row + at - 2)), row + at);
        }
        for (qsizetype at = 1; depth != 16 && at < rowBytes; ++at) {
            row[at] = char(row[at] + row[at - 1]);
        }
        const QByteArray planar(row, depth == 32 ? rowBytes : 0);
        for (qsizetype at = 0; at < planar.size(); ++at) {
            row[at] = planar[at % 4 * (rowBytes / 4) + at / 4];
        }
    }
}

} // namespace

QByteArray PsdFile::samplesOf(QByteArrayView data, QSize planeSize, int planes) const
{
    if (planeSize.isEmpty()) {
        return {};
    }
    const qsizetype rows = qsizetype(planeSize.height()) * planes;
    const qsizetype rowBytes = qsizetype(planeSize.width()) * depth / 8;
    Cursor cursor(data);
    const int compression = cursor.read<quint16>();
    compression > 3 ? failAsDamaged() : void();
    QByteArray bytes = compression == 0 ? cursor.take(rows * rowBytes).toByteArray()
        : compression == 1              ? unpacked(cursor, rows, rowBytes, large)
                                        : inflated(cursor.take(cursor.left()), rows * rowBytes);
    compression == 3 ? undoPrediction(bytes, rowBytes, depth) : void();
    const qsizetype count = rows * planeSize.width();
    char* samples = bytes.data();
    for (qsizetype at = 0; at < count && depth > 8; ++at) {
        const double level =
            depth == 16 ? qFromBigEndian<quint16>(samples + 2 * at) / 65535.0 : qFromBigEndian<float>(samples + 4 * at);
        samples[at] = char(std::lround(255 * (level > 0 ? std::min(level, 1.0) : 0)));
    }
    bytes.truncate(count);
    return bytes;
}

PsdFile parse(QByteArrayView bytes)
{
    if (!bytes.startsWith("8BPS")) {
        throw Error("it is not a Photoshop file");
    }
    Cursor cursor(bytes.sliced(4));
    PsdFile file{cursor.read<quint16>() == 2};
    cursor.take(6);
    file.channelCount = cursor.read<quint16>();
    file.size.setHeight(std::max(cursor.read<qint32>(), 0));
    file.size.setWidth(std::max(cursor.read<qint32>(), 0));
    file.depth = cursor.read<quint16>();
    const int mode = cursor.read<quint16>();
    if ((file.depth != 8 && file.depth != 16 && file.depth != 32) || mode < 1 || mode > 4) {
        throw Error(
            "its colour mode is not RGB, greyscale, indexed or CMYK. Change it with Image ▸ Mode, and save it again");
    }
    file.channelCount > 56 ? failAsDamaged() : void();
    file.mode = static_cast<ColorMode>(mode);
    file.palette = cursor.section();
    cursor.section(); // Image resources.
    if (Cursor layers(cursor.section(file.large)); layers.left() > 0) {
        QByteArrayView info = layers.section(file.large);
        // Layers of more than eight bits are kept in a block of their own.
        if (info.size() < 8 && layers.left() >= 4) {
            layers.startsBlock() ? void() : void(layers.section());
            const auto blocks = readBlocks(layers, file.large);
            info = blocks.value("Lr16", blocks.value("Lr32", blocks.value("Layr")));
        }
        file.layers = readLayers(Cursor(info), file.large);
    }
    file.composite = cursor.take(cursor.left());
    return file;
}

} // namespace keyarc::psd
