#include "widgets/window/files/RecentFiles.h"

#include "core/base/Error.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace keyarc::recent {
namespace {

constexpr int mostFiles = 10;
constexpr auto filesKey = "recentFiles";
constexpr auto placesKey = "places";
constexpr auto choicesKey = "choices";

QVariant keptFor(const char* key, const QString& path)
{
    return QSettings().value(key).toMap().value(path);
}

/// Stores a setting for one file. An invalid `value` removes it.
void keepFor(const char* key, const QString& path, const QVariant& value)
{
    QVariantMap all = QSettings().value(key).toMap();
    value.isValid() ? void(all.insert(path, value)) : void(all.remove(path));
    QSettings().setValue(key, all);
}

} // namespace

QStringList files()
{
    return QSettings().value(filesKey).toStringList();
}

void add(const QString& path)
{
    QStringList paths = files();
    paths.removeAll(path);
    paths.prepend(path);
    for (; paths.size() > mostFiles; paths.removeLast()) {
        keepFor(placesKey, paths.back(), {});
        keepFor(choicesKey, paths.back(), {});
        QFile::remove(thumbnailPath(paths.back()));
    }
    QSettings().setValue(filesKey, paths);
}

QString folder()
{
    const QDir latest = QFileInfo(files().value(0)).absoluteDir();
    return files().isEmpty() || !latest.exists() ? QDir::currentPath() : latest.path();
}

std::optional<Place> placeIn(const QString& path)
{
    const QVariantList place = keptFor(placesKey, path).toList();
    return place.size() >= 2 ? std::optional(Place{place[0].toInt(), place[1].toDouble(), place.value(2).toMap(),
                                                   place.value(3).toStringList()})
                             : std::nullopt;
}

void setPlaceIn(const QString& path, const Place& place)
{
    keepFor(placesKey, path, QVariantList{place.clip, place.frame, place.views, place.selection});
}

QVariantMap choicesFor(const QString& path)
{
    return keptFor(choicesKey, path).toMap();
}

void setChoicesFor(const QString& path, const QVariantMap& choices)
{
    keepFor(choicesKey, path, choices);
}

QString thumbnailPath(const QString& path)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/keyarc/thumbnails/"
        + QCryptographicHash::hash(path.toUtf8(), QCryptographicHash::Sha1).toHex() + ".png";
}

QImage drawThumbnail(Renderer& renderer, const Evaluator& evaluator, double frame)
{
    const Pose pose = evaluator.evaluate(frame);
    return renderer.draw({&pose, shotLens(evaluator, Vec2(thumbnailSize.width(), thumbnailSize.height()))(pose)});
}

void keepThumbnail(const QString& path, Renderer& renderer, const Evaluator& evaluator, double frame)
{
    const QFileInfo file(thumbnailPath(path));
    try {
        QDir().mkpath(file.path());
        drawThumbnail(renderer, evaluator, frame).save(file.filePath());
    } catch (const Error&) {
        QFile::remove(file.filePath()); // The viewport says why it cannot draw.
    }
}

} // namespace keyarc::recent
