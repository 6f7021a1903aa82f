#pragma once

#include "core/eval/Evaluator.h"
#include "core/view/Navigation.h"
#include "widgets/render/Renderer.h"

#include <QAbstractItemView>
#include <QElapsedTimer>
#include <QTimer>

namespace keyarc {

/// Draws small pictures of a clip. The view frames what moves, and follows a character as it travels.
class ClipThumbnails {
public:
    /// It frames `nodes` or, with none, those that the clip animates.
    ClipThumbnails(const Document& document, int clip, const FrameRange& range, std::vector<NodeId> nodes = {});

    [[nodiscard]] const FrameRange& range() const { return m_range; }
    /// A square picture. Where there is no surface to draw, or no OpenGL, it shows the bones.
    [[nodiscard]] QImage draw(Renderer& renderer, double frame, int side, const AddressValues* changes = nullptr) const;

private:
    [[nodiscard]] Vec3 followedIn(const Pose& pose) const;

    Evaluator m_evaluator;
    FrameRange m_range;
    std::vector<NodeId> m_joints;
    Viewpoint m_view; ///< Relative to what it follows.
};

/// Calls `show` often while the mouse rests on an item of a list, with the seconds since it came, and once with none
/// when it leaves.
class HoverPlayer : public QObject {
public:
    using Show = std::function<void(const QModelIndex&, std::optional<double> seconds)>;

    HoverPlayer(QAbstractItemView& view, Show show);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void moveTo(const QModelIndex& index);

    QAbstractItemView& m_view;
    Show m_show;
    QPersistentModelIndex m_index;
    QTimer m_timer;
    QElapsedTimer m_clock;
};

} // namespace keyarc
