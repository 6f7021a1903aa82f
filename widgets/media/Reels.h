#pragma once

#include "widgets/media/Reel.h"

class QPainter;

namespace keyarc {

/// The bytes that the packed frames of all the open references share.
constexpr qint64 referenceBudget = qint64{512} << 20;

/// What a reference shows on one frame of a clip.
struct ReferencePicture {
    QImage image;     ///< Null if there is none yet.
    int index = 0;    ///< The frame of the footage that is due.
    int count = 0;    ///< 0 until the footage is open.
    bool late = true; ///< That frame is still being decoded, and the image is of another.
    QString trouble;  ///< Why that frame cannot be shown, with the footage's path.
};

/// A Reel for each reference that has been asked for. Two of one file have one each, since they may be far apart in it.
class Reels {
public:
    using Key = std::pair<NodeId, QString>; ///< A reference and its footage.

    /// See Reel::Reel().
    explicit Reels(std::function<void()> changed = [] {})
        : m_changed(std::move(changed))
    {
    }

    [[nodiscard]] Reel& of(const Key& key);
    [[nodiscard]] Reel& of(const Node& reference) { return of(Key{reference.id, reference.footage}); }
    /// `room` is the most pixels that it will be shown in.
    [[nodiscard]] ReferencePicture pictureOf(const Pose& pose, const NodePose& reference, const Clip& clip, QSize room);
    /// See Reel::isCatchingUp().
    [[nodiscard]] bool isCatchingUp() const;
    /// Closes those that `goes`. Returns whether there were any.
    bool closeIf(const std::function<bool(const Key& key, const Reel& reel)>& goes);

private:
    void shareBudget();

    std::function<void()> m_changed;
    std::map<Key, Reel> m_reels;
};

/// The pixels that a reference takes in a camera's picture of this size, at most.
[[nodiscard]] QSize roomFor(const NodePose& reference, const Vec2& picture);
/// With its mirroring, and nothing else of its settings.
void paintFootage(QPainter& painter, const NodePose& reference, const QImage& image, const Box2& area);
/// As it lies in a camera's picture, with its opacity.
void paintReference(QPainter& painter, const NodePose& reference, const QImage& image, const Box2& picture);

} // namespace keyarc
