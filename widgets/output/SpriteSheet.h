#pragma once

#include "core/geometry/Types.h"

#include <QImage>
#include <QMultiHash>

namespace keyarc {

/// Frames trimmed to their opaque pixels and packed into one PNG, with a JSON file in TexturePacker's array form.
/// Frames that look the same share their pixels.
class SpriteSheet {
public:
    /// `animation` names the frames as a whole.
    SpriteSheet(QString path, QString animation);

    [[nodiscard]] static QString jsonPathFor(const QString& path);

    /// `pivot` is a share of the picture's size, from its top left. Throws Error once the frames cannot fit.
    void add(const QImage& picture, const QString& name, double seconds, const Vec2& pivot);
    /// Throws Error.
    void save() const;

private:
    struct Entry {
        QString name;
        int sprite;
        QRect trimmed; ///< In the whole picture.
        int milliseconds;
        Vec2 pivot;
    };

    [[noreturn]] void failToFit() const;
    [[nodiscard]] QByteArray json(const std::vector<QRect>& places, QSize size) const;

    QString m_path;
    QString m_animation;
    QSize m_source;
    std::vector<Entry> m_entries;
    std::vector<QImage> m_sprites;
    QMultiHash<std::size_t, int> m_byHash;
    double m_area = 0;
    double m_seconds = 0;
};

} // namespace keyarc
