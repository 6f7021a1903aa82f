#pragma once

#include "core/io/art/ArtParts.h"

#include <QDataStream>
#include <QDir>
#include <QRect>
#include <zip.h>

/// Small art files, written as their specifications say.
namespace keyarc::test {

inline QByteArray svgOf(const QByteArray& content, const QByteArray& size = R"(width="200" height="100")")
{
    return R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" )" + size + '>'
        + content + "</svg>";
}

/// A layer is opaque in a rectangle, and has a clear border of two pixels. One with members is a group.
struct PaintedLayer {
    QString name;
    QRect paint;
    std::array<quint8, 3> color{255, 0, 0};
    std::vector<PaintedLayer> members; ///< From the bottom up.

    /// Its pixels within `area`.
    [[nodiscard]] Raster raster(const QRect& area) const
    {
        Raster pixels{area.width(), area.height(), {}, true};
        for (int at = 0; at < area.width() * area.height(); ++at) {
            const bool inside = paint.contains(area.topLeft() + QPoint(at % area.width(), at / area.width()));
            pixels.rgba.append(reinterpret_cast<const char*>(color.data()), 3).append(char(inside ? 255 : 0));
        }
        return pixels;
    }

    [[nodiscard]] QRect bordered() const { return paint.adjusted(-2, -2, 2, 2); }
};

inline QByteArray pngOf(const Raster& raster)
{
    QByteArray rows;
    for (qsizetype y = 0; y < raster.height; ++y) {
        rows += '\0' + raster.rgba.mid(4 * y * raster.width, qsizetype{4} * raster.width);
    }
    QByteArray png;
    QDataStream stream(&png, QIODevice::WriteOnly);
    stream << quint64{0x89504e470d0a1a0a};
    const auto chunk = [&](const QByteArray& body) {
        quint32 sum = ~0U;
        for (const char byte : body) {
            sum ^= quint8(byte);
            for (int bit = 0; bit < 8; ++bit) {
                sum = (sum >> 1) ^ ((sum & 1) * 0xedb88320);
            }
        }
        stream << quint32(body.size() - 4);
        stream.writeRawData(body.constData(), int(body.size()));
        stream << ~sum;
    };
    QByteArray header;
    QDataStream(&header, QIODevice::WriteOnly) << raster.width << raster.height << quint32{0x08060000} << quint8{0};
    chunk("IHDR" + header);
    chunk("IDAT" + qCompress(rows).mid(4));
    chunk("IEND");
    return png;
}

/// RGB of eight bits. Its rows are packed as one literal run each, so layers are at most 128 pixels wide.
inline QByteArray psdOf(const std::vector<PaintedLayer>& layers, QSize size)
{
    QByteArray records;
    QByteArray samples;
    QDataStream record(&records, QIODevice::WriteOnly);
    qint16 count = 0;
    const auto addRecord = [&](const PaintedLayer& layer, int divider) {
        const QRect area = divider > 0 ? QRect(0, 0, 0, 0) : layer.bordered();
        const Raster raster = layer.raster(area);
        record << area.y() << area.x() << area.y() + area.height() << area.x() + area.width() << qint16{4};
        for (const int channel : {3, 0, 1, 2}) {
            QByteArray plane =
                QByteArray("\0\1", 2) + ('\0' + QByteArray(1, char(area.width() + 1))).repeated(area.height());
            for (int at = 0; at < area.width() * area.height(); ++at) {
                plane.append(at % area.width() == 0 ? 1 : 0, char(area.width() - 1))
                    .append(raster.rgba[4 * at + channel]);
            }
            record << qint16(channel == 3 ? -1 : channel) << quint32(plane.size());
            samples += plane;
        }
        QByteArray extra;
        QDataStream more(&extra, QIODevice::WriteOnly);
        more << quint64{0} << quint32{0x013f0000}; // No mask, no ranges, and "?" as the old form of its name.
        const QString padded = layer.name + QString(layer.name.size() % 2, QChar());
        more << quint64{0x3842494d6c756e69} << quint32(4 + 2 * padded.size()) << quint32(layer.name.size()); // luni
        std::ranges::for_each(padded, [&](QChar letter) { more << letter; });
        more << quint64{0x3842494d6c736374} << 4 << divider;                   // lsct
        record << quint64{0x3842494d6e6f726d} << quint32{0xff000000} << extra; // norm
        ++count;
    };
    const std::function<void(const PaintedLayer&)> add = [&](const PaintedLayer& layer) {
        layer.members.empty() ? void() : addRecord({"</Layer group>"}, 3);
        std::ranges::for_each(layer.members, add);
        addRecord(layer, layer.members.empty() ? 0 : 1);
    };
    std::ranges::for_each(layers, add);

    QByteArray info;
    QDataStream(&info, QIODevice::WriteOnly) << count;
    info += records + samples + QByteArray(samples.size() % 2, '\0');
    QByteArray file;
    QDataStream(&file, QIODevice::WriteOnly)
        << quint64{0x3842505300010000} << 0 << qint16{3} << size.height() << size.width() << qint16{8} << qint16{3} << 0
        << 0 << quint32(info.size() + 8) << info << 0 << qint16{0};
    return file + QByteArray(qsizetype{3} * size.width() * size.height(), '\xff');
}

inline void writeOpenRaster(const QString& path, const std::vector<PaintedLayer>& layers, QSize size)
{
    std::map<QString, QByteArray> members{{"mimetype", "image/openraster"}};
    const std::function<QString(const std::vector<PaintedLayer>&)> listed = [&](const std::vector<PaintedLayer>& list) {
        QString xml;
        for (const PaintedLayer& layer : list | std::views::reverse) {
            if (!layer.members.empty()) {
                xml += QString(R"(<stack name="%1">%2</stack>)").arg(layer.name, listed(layer.members));
                continue;
            }
            const QString source = QString("data/%1.png").arg(members.size());
            members[source] = pngOf(layer.raster(layer.bordered()));
            xml += QString(R"(<layer name="%1" src="%2" x="%3" y="%4"/>)")
                       .arg(layer.name, source)
                       .arg(layer.bordered().x())
                       .arg(layer.bordered().y());
        }
        return xml;
    };
    members["stack.xml"] = QString(R"(<image w="%1" h="%2"><stack>%3</stack></image>)")
                               .arg(size.width())
                               .arg(size.height())
                               .arg(listed(layers))
                               .toUtf8();
    zip_t* archive = zip_open(path.toUtf8(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
    for (const auto& [name, bytes] : members) {
        zip_file_add(archive, name.toUtf8(), zip_source_buffer(archive, bytes.constData(), bytes.size(), 0), 0);
    }
    zip_close(archive);
}

/// Each PNG has the whole canvas, and the names sort from the bottom up.
inline void writeLayerFolder(const QString& path, const std::vector<PaintedLayer>& layers, QSize size)
{
    QDir().mkpath(path);
    for (const PaintedLayer& layer : layers) {
        layer.members.empty() ? writeBytes(path + '/' + layer.name + ".png", pngOf(layer.raster({QPoint(), size})))
                              : writeLayerFolder(path + '/' + layer.name, layer.members, size);
    }
}

/// On a canvas of 200 by 100.
inline std::vector<PaintedLayer> puppetLayers()
{
    return {{"Body", {80, 40, 40, 50}, {0, 0, 255}},
            {"Head", {}, {}, {{"Face", {85, 10, 30, 30}, {255, 200, 0}}, {"Œil", {95, 20, 6, 4}, {0, 0, 0}}}},
            {"Left arm", {120, 45, 60, 10}}};
}

/// As a file with this extension or, without one, as a folder.
inline void writeLayers(const QString& path, const std::vector<PaintedLayer>& layers = puppetLayers())
{
    if (path.endsWith(".psd")) {
        writeBytes(path, psdOf(layers, {200, 100}));
    } else {
        (path.endsWith(".ora") ? writeOpenRaster : writeLayerFolder)(path, layers, {200, 100});
    }
}

} // namespace keyarc::test
