#pragma once

#include "core/io/Packing.h"
#include "core/ops/SceneEditor.h"

#include <QImage>
#include <QThreadPool>

namespace keyarc {

/// What decoding a picture found.
struct PictureCheck {
    QImage thumbnail;
    QSize size;    ///< Of the whole picture, in pixels.
    QString fault; ///< Why it cannot be shown; empty if it can.
};

/// Decodes each picture of the scene's materials and image nodes once, on another thread.
class PictureChecks : public QObject {
    Q_OBJECT

public:
    PictureChecks(SceneEditor& editor, QObject* parent);
    ~PictureChecks() override;

    /// Null until it has been decoded.
    [[nodiscard]] const PictureCheck* find(const SharedImage& picture) const;
    /// The scene's pictures that cannot be shown, each listed once.
    [[nodiscard]] const std::vector<SharedImage>& unshown() const { return m_unshown; }
    /// Whether every picture of the scene has been decoded.
    [[nodiscard]] bool isDone() const;

signals:
    /// A picture has been decoded, or the scene's pictures have changed.
    void changed();

private:
    void follow(const Document& document);
    void report();

    std::vector<SharedImage> m_pictures;
    std::vector<SharedImage> m_unshown;
    /// An entry lasts as long as its picture, which the undo history may keep alive, so undoing decodes nothing again.
    std::map<std::weak_ptr<const Image>, std::optional<PictureCheck>, std::owner_less<>> m_checks;
    QThreadPool m_pool;
};

} // namespace keyarc
