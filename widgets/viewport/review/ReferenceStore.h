#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/media/Reels.h"

namespace keyarc {

/// The footage of the open clip's references, for the views, the panel and the timeline. It tells the user once of
/// any that is missing or damaged, and takes up a file that has changed when the window is returned to.
class ReferenceStore : public QObject {
    Q_OBJECT

public:
    explicit ReferenceStore(SceneEditor& editor);

    /// At the playhead. `room` is the most pixels that it will be shown in.
    [[nodiscard]] ReferencePicture pictureOf(const NodePose& reference, QSize room);
    /// Null until it is open.
    [[nodiscard]] std::shared_ptr<const Footage> footageOf(const Node& reference);
    [[nodiscard]] QString failureOf(const Node& reference);
    [[nodiscard]] bool isCatchingUp() const { return m_reels.isCatchingUp(); }
    /// Opens again whatever has changed on the disk.
    void refresh();

signals:
    /// A frame that was late has come, or there is a nearer one.
    void improved();
    /// Footage has been opened, or has failed to be.
    void opened();

private:
    void followClip();
    void takeNews();

    SceneEditor& m_editor;
    std::set<Reels::Key> m_open;
    std::set<Reels::Key> m_told; ///< Those whose opening has been announced.
    std::atomic<bool> m_newsWaiting = false;
    Reels m_reels; ///< Last, so that its threads end first.
};

} // namespace keyarc
