#pragma once

#include <QString>
#include <span>

namespace keyarc {

/// A scene in resources/examples, beside its thumbnail.
struct Example {
    QString name;
    QString title;
    QString about;
    QString subject; ///< The node that is selected when it opens.
    double frame;    ///< The frame that its thumbnail shows.

    [[nodiscard]] QString commandId() const { return "file.example." + name; }
    [[nodiscard]] QString scenePath() const { return ":/examples/" + name + ".keyarc"; }
    [[nodiscard]] QString thumbnailPath() const { return ":/examples/" + name + ".png"; }
};

[[nodiscard]] std::span<const Example> examples();

} // namespace keyarc
