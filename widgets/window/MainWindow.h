#pragma once

#include "widgets/keys/KeyEditors.h"
#include "widgets/sound/SoundTrack.h"
#include "widgets/viewport/ViewportPanel.h"
#include "widgets/window/StartScreen.h"
#include "widgets/window/files/SceneFiles.h"

#include <QCloseEvent>
#include <QDockWidget>
#include <QDragEnterEvent>
#include <QDropEvent>
#include <QMainWindow>

namespace keyarc {

class Workspaces;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// Starts with a new 3D scene. Throws Error if there is no OpenGL.
    MainWindow();
    ~MainWindow() override;

    [[nodiscard]] SceneEditor& editor() { return m_editor; }
    [[nodiscard]] Commands& commands() { return m_commands; }
    [[nodiscard]] SceneFiles& files() { return m_files; }
    [[nodiscard]] ViewportPanel& viewports() const { return *m_viewports; }
    /// Opens a scene, or adds a picture, a sound or a reference to the open one.
    void openFile(const QString& path);
    void offerStart() { m_start->offer(); }

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QDockWidget* addDock(const QString& title, QWidget* panel);
    /// Replaces the title bar of each tabbed panel with a plain grip, since the tab already shows the title.
    void hideRepeatedTitles();
    void addPanels();
    void addReferencePanel();

    void addWindowCommands();
    void addMenus();

    SceneEditor m_editor;
    Commands m_commands;
    SceneFiles m_files;
    SoundTrack m_sound;
    KeyEditors m_keys;
    ViewportPanel* m_viewports;

    StartScreen* m_start;
    Workspaces* m_workspaces = nullptr;
};

} // namespace keyarc
