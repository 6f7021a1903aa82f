#pragma once

#include "widgets/editor/Commands.h"
#include "widgets/viewport/Viewport.h"

#include <QMenu>

namespace keyarc {

class BlurBar;

/// One or two views, their bars of tools, and the commands that work them.
class ViewportPanel : public QWidget {
    Q_OBJECT

public:
    /// Throws Error if there is no OpenGL.
    ViewportPanel(SceneEditor& editor, Commands& commands);
    ~ViewportPanel() override;

    [[nodiscard]] Viewport& view(int index) const { return *m_views.at(index); }
    /// The view that the mouse was in last.
    [[nodiscard]] Viewport& activeView() const { return *m_views[m_views[1]->isVisible() ? m_active : 0]; }
    [[nodiscard]] Renderer& renderer() { return m_renderer; }
    [[nodiscard]] ReferenceStore& references() { return m_references; }
    /// The tool bar. The main window places it, since on a small screen it is wider than the views.
    [[nodiscard]] QWidget& bar() const { return *m_bar; }
    /// A camera that sees what the active view sees.
    [[nodiscard]] Camera viewAsCamera() const;
    [[nodiscard]] const ViewOptions& options() const { return m_options; }
    [[nodiscard]] const Trails& trails() const { return m_trails; }
    /// The next clicks lay out a new path or outline.
    void startDrawing(NodeType type);
    /// Sets the view up for an example scene: through its camera, with trails and without the grid.
    void presentExample();
    /// Of two views, hides the one that is not under this point of the screen, until showBoth().
    void showOnly(QPoint point);
    void showBoth();

    /// Where the views look from and what they show, to bring back when the scene is opened again.
    [[nodiscard]] QVariantMap state() const;
    void restoreState(const QVariantMap& kept);

private:
    void addToolCommands();
    void addModalCommands();
    void addTrailCommands();
    void addPolishCommands();
    void addViewCommands();
    void addReviewCommands();
    [[nodiscard]] bool hasSecondView() const { return m_away || !m_views[1]->isHidden(); }
    void setSecondView(bool shown);
    void addSwitch(Command command, bool& option);
    void optionsChanged();

    SceneEditor& m_editor;
    Commands& m_commands;
    Renderer m_renderer;
    ReferenceStore m_references{m_editor};
    ViewOptions m_options;
    Trails m_trails{m_editor, m_options};
    std::array<Viewport*, 2> m_views{};
    Viewport* m_away = nullptr; ///< The one that showOnly() hid.
    QWidget* m_brushBar = nullptr;
    QWidget* m_recordBar = nullptr;
    QWidget* m_drawOverBar = nullptr;
    BlurBar* m_blurBar = nullptr;
    QWidget* m_bar = nullptr;
    int m_active = 0;
};

} // namespace keyarc
