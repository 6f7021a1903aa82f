#pragma once

#include "core/ops/SceneEditor.h"
#include "widgets/clips/Thumbnails.h"
#include "widgets/controls/Controls.h"

namespace keyarc {

class ClipTree;

/// Lists the scene's clips by folder, with thumbnails that play under the mouse. Those that are chosen in it, in the
/// order of the clicks, are what the commands on clips act on.
class ClipBrowser : public QWidget {
    Q_OBJECT

public:
    /// The renderer must outlive it.
    ClipBrowser(SceneEditor& editor, Commands& commands, Renderer& renderer);

    /// Call when its panel comes into sight or goes out of it. Clips stay chosen only while they can be seen.
    void refresh();

private:
    struct Thumbnail {
        std::optional<Shared<Clip>> clip; ///< What the still was drawn from. Empty once that is stale.
        QIcon still;
        bool loops = false; ///< See playsAsLoop(). It is found with the still, since it takes as long.
    };

    void showClips();
    void rebuild();
    void showLoopMark(int clip);
    void showChosen();
    void takeChosen();
    void applyFilter();
    void drawNextThumbnail();
    void play(const QModelIndex& index, std::optional<double> seconds);
    [[nodiscard]] QIcon iconOf(const ClipThumbnails& thumbnails, double frame);

    SceneEditor& m_editor;
    Renderer& m_renderer;
    ClipTree* m_tree;
    QLineEdit* m_filter;
    std::vector<std::pair<QString, QString>> m_listed;
    QString m_current;                     ///< The clip that was last scrolled to. ///< Each clip's name and folder.
    std::vector<QTreeWidgetItem*> m_items; ///< By clip.
    std::map<QString, Thumbnail> m_thumbnails;
    std::vector<Shared<Node>> m_drawnNodes;
    std::optional<ClipThumbnails> m_playing;
    QTimer m_drawing;
};

} // namespace keyarc
