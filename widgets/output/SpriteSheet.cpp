#include "widgets/output/SpriteSheet.h"

#include "core/base/Error.h"
#include "core/base/Limits.h"
#include "core/io/Files.h"
#include "widgets/output/Bleeding.h"
#include "widgets/render/Images.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <numeric>

namespace keyarc {
namespace {

constexpr int spriteGap = 2; // Pixels, so that filtering does not reach a neighbour.

/// An empty picture gives one pixel, since engines refuse a frame without any.
QRect opaqueBounds(const QImage& picture)
{
    QRect bounds;
    for (int y = 0; y < picture.height(); ++y) {
        const std::span row(reinterpret_cast<const QRgb*>(picture.constScanLine(y)), picture.width());
        const auto shows = [](QRgb pixel) { return qAlpha(pixel) > 0; };
        if (const auto first = std::ranges::find_if(row, shows); first != row.end()) {
            const auto end = std::find_if(row.rbegin(), row.rend(), shows).base();
            bounds |= QRect(int(first - row.begin()), y, int(end - first), 1);
        }
    }
    return bounds.isEmpty() ? QRect(0, 0, 1, 1) : bounds;
}

/// Lays the sprites in rows no wider than `width`, in this order. Returns the size that they take.
QSize shelve(std::span<const QImage> sprites, std::span<const int> order, int width, std::vector<QRect>& places)
{
    QRect all;
    QPoint at;
    for (const int index : order) {
        if (at.x() > 0 && at.x() + sprites[index].width() > width) {
            at = {0, all.height() + spriteGap};
        }
        all |= places[index] = {at, sprites[index].size()};
        at.rx() += sprites[index].width() + spriteGap;
    }
    return all.size();
}

QJsonObject jsonOfSize(QSize size)
{
    return {{"w", size.width()}, {"h", size.height()}};
}

QJsonObject jsonOfRect(const QRect& rect)
{
    return {{"x", rect.x()}, {"y", rect.y()}, {"w", rect.width()}, {"h", rect.height()}};
}

} // namespace

SpriteSheet::SpriteSheet(QString path, QString animation)
    : m_path(std::move(path))
    , m_animation(std::move(animation))
{
    if (!QFileInfo(m_path).dir().exists()) {
        throw Error(m_path + ": there is no such folder");
    }
}

QString SpriteSheet::jsonPathFor(const QString& path)
{
    return path.first(path.lastIndexOf('.')) + ".json";
}

void SpriteSheet::failToFit() const
{
    throw Error(QString("%1: the frames do not fit in a sheet of %2 pixels a side. Use a smaller size or a frame step")
                    .arg(m_path, QString::number(limits::pictureSide)));
}

void SpriteSheet::add(const QImage& picture, const QString& name, double seconds, const Vec2& pivot)
{
    const QImage whole = picture.convertToFormat(QImage::Format_ARGB32);
    const QRect trimmed = opaqueBounds(whole);
    const QImage sprite = whole.copy(trimmed);
    const std::size_t hash = qHashBits(sprite.constBits(), sprite.sizeInBytes());
    const QList<int> alike = m_byHash.values(hash);
    const auto same = std::ranges::find_if(alike, [&](int index) { return m_sprites[index] == sprite; });
    const int index = same == alike.end() ? int(m_sprites.size()) : *same;
    if (same == alike.end()) {
        m_byHash.insert(hash, index);
        m_sprites.push_back(sprite);
        m_area += double(sprite.width()) * sprite.height();
        m_area > double(limits::pictureSide) * limits::pictureSide ? failToFit() : void();
    }
    // Durations are whole, and each makes up for the rounding of those before.
    const auto began = std::llround(1000 * m_seconds);
    m_seconds += seconds;
    m_entries.push_back({name, index, trimmed, int(std::llround(1000 * m_seconds) - began), pivot});
    m_source = whole.size();
}

QByteArray SpriteSheet::json(const std::vector<QRect>& places, QSize size) const
{
    QJsonArray frames;
    for (const Entry& entry : m_entries) {
        frames << QJsonObject{{"filename", entry.name},
                              {"frame", jsonOfRect(places[entry.sprite])},
                              {"rotated", false},
                              {"trimmed", entry.trimmed.size() != m_source},
                              {"spriteSourceSize", jsonOfRect(entry.trimmed)},
                              {"sourceSize", jsonOfSize(m_source)},
                              {"pivot", QJsonObject{{"x", entry.pivot.x()}, {"y", entry.pivot.y()}}},
                              {"duration", entry.milliseconds}};
    }
    const QJsonObject tag{{"name", m_animation}, {"from", 0}, {"to", frames.size() - 1}, {"direction", "forward"}};
    const QJsonObject meta{{"app", "Keyarc"},      {"image", QFileInfo(m_path).fileName()},
                           {"format", "RGBA8888"}, {"size", jsonOfSize(size)},
                           {"scale", "1"},         {"frameTags", QJsonArray{tag}}};
    return QJsonDocument(QJsonObject{{"frames", frames}, {"meta", meta}}).toJson();
}

void SpriteSheet::save() const
{
    std::vector<int> order(m_sprites.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int index) { return m_sprites[index].height(); });

    // Of the widths that are tried, the one whose sheet is the smallest square wins, and then the least area.
    std::vector<QRect> places(m_sprites.size());
    const auto cost = [&](int width) {
        const QSize size = shelve(m_sprites, order, width, places);
        return std::pair(std::max(size.width(), size.height()), qint64{size.width()} * size.height());
    };
    std::vector<int> widths{limits::pictureSide};
    while (widths.back() > std::max(std::sqrt(m_area) / 2, 1.0)) {
        widths.push_back(widths.back() * 49 / 50);
    }
    const QSize size = shelve(m_sprites, order, std::ranges::min(widths, {}, cost), places);
    std::max(size.width(), size.height()) > limits::pictureSide ? failToFit() : void();

    QImage sheet(size, QImage::Format_ARGB32);
    sheet.fill(0);
    for (std::size_t index = 0; index < m_sprites.size(); ++index) {
        const QImage& sprite = m_sprites[index];
        for (int y = 0; y < sprite.height(); ++y) {
            std::copy_n(sprite.constScanLine(y), sprite.bytesPerLine(),
                        sheet.scanLine(places[index].y() + y) + qsizetype{4} * places[index].x());
        }
    }
    savePng(withColorsBled(sheet), m_path);
    writeBytes(jsonPathFor(m_path), json(places, size));
}

} // namespace keyarc
