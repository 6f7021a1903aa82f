#pragma once

#include "widgets/window/files/SceneFiles.h"

#include <QWidget>

namespace keyarc {

/// Covers the panels and offers new scenes, recent files and the examples. Menus and shortcuts still work, and it is
/// dismissed as soon as there is something to do behind it.
class StartScreen : public QWidget {
    Q_OBJECT

public:
    /// Hidden at first. `successor` takes the focus when this is dismissed.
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
