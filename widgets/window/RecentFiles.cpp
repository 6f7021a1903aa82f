#include "widgets/window/RecentFiles.h"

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
    QSettings settings;
    QVariantMap places = settings.value(placesKey).toMap();
    for (; paths.size() > mostFiles; paths.removeLast()) {
        places.remove(paths.back());
        QFile::remove(thumbnailPath(paths.back()));
    }
    settings.setValue(filesKey, paths);
    settings.setValue(placesKey, places);
}

QString folder()
{
    const QDir latest = QFileInfo(files().value(0)).absoluteDir();
    return files().isEmpty() || !latest.exists() ? QDir::currentPath() : latest.path();
}

std::optional<Place> placeIn(const QString& path)
{
    const QVariantList place = QSettings().value(placesKey).toMap().value(path).toList();
    return place.size() >= 2 ? std::optional(Place{place[0].toInt(), place[1].toDouble(), place.value(2).toMap()})
                             : std::nullopt;
}

void setPlaceIn(const QString& path, const Place& place)
{
    QVariantMap places = QSettings().value(placesKey).toMap();
    places[path] = QVariantList{place.clip, place.frame, place.views};
    QSettings().setValue(placesKey, places);
}

QString thumbnailPath(const QString& path)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/keyarc/thumbnails/"
        + QCryptographicHash::hash(path.toUtf8(), QCryptographicHash::Sha1).toHex() + ".png";
}

QImage drawThumbnail(Renderer& renderer, const Plan& plan, double frame)
{
    const Pose pose = plan.evaluate(frame);
    return renderer.draw({&pose, shotLens(plan, Vec2(thumbnailSize.width(), thumbnailSize.height()))(pose)});
}

void keepThumbnail(const QString& path, Renderer& renderer, const Plan& plan, double frame)
{
    const QFileInfo file(thumbnailPath(path));
    try {
        QDir().mkpath(file.path());
        drawThumbnail(renderer, plan, frame).save(file.filePath());
    } catch (const Error&) {
        QFile::remove(file.filePath()); // The viewport says why it cannot draw.
    }
}

} // namespace keyarc::recent
