#pragma once

#include "widgets/window/files/SceneFiles.h"

#include <QWidget>

namespace keyarc {

/// Lies over the panels and offers new scenes, recent files and the examples. The menus and the shortcuts still work,
/// and it goes as soon as there is something to do behind it.
class StartScreen : public QWidget {
    Q_OBJECT

public:
    /// Hidden at first. `successor` takes the focus when it goes.
    StartScreen(SceneEditor& editor, Commands& commands, SceneFiles& files, QWidget& successor);

    void offer();

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] QWidget* makeSheet();
    [[nodiscard]] QLayout* makeActions();
    [[nodiscard]] QLayout* makeRecentCards();
    [[nodiscard]] QLayout* makeExampleCards();
    void cover();
    void dismiss();

    Commands& m_commands;
    SceneFiles& m_files;
    QWidget& m_successor;
    QWidget* m_sheet = nullptr;
};

} // namespace keyarc
