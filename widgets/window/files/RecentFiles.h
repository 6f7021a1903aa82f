#pragma once

#include "core/eval/Evaluator.h"
#include "widgets/render/Renderer.h"

#include <QVariantMap>
#include <optional>

/// The files last opened or saved, kept with the user's settings. Paths are absolute.
namespace keyarc::recent {

struct Place {
    int clip = 0;
    double frame = 0;
    QVariantMap views;     ///< The ViewportPanel's state.
    QStringList selection; ///< By file id.
};

constexpr QSize thumbnailSize(384, 216);

/// The latest first.
[[nodiscard]] QStringList files();
/// Once the list is full, the oldest file is dropped, with its Place and its thumbnail.
void add(const QString& path);
/// The folder of the latest file, or else the working folder.
[[nodiscard]] QString folder();

/// Where the playhead and the views stood, and what was selected, when the file was saved.
[[nodiscard]] std::optional<Place> placeIn(const QString& path);
void setPlaceIn(const QString& path, const Place& place);

/// The settings of the scene's last render and export, keyed by dialog name.
[[nodiscard]] QVariantMap choicesFor(const QString& path);
void setChoicesFor(const QString& path, const QVariantMap& choices);

[[nodiscard]] QString thumbnailPath(const QString& path);
/// Draws through the scene's camera.
[[nodiscard]] QImage drawThumbnail(Renderer& renderer, const Evaluator& evaluator, double frame);
/// A failure is not reported; the file just has no thumbnail.
void keepThumbnail(const QString& path, Renderer& renderer, const Evaluator& evaluator, double frame);

} // namespace keyarc::recent
