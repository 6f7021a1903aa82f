#pragma once

#include "widgets/clips/PoseSlider.h"
#include "widgets/clips/Thumbnails.h"
#include "widgets/controls/Controls.h"

#include <QCheckBox>
#include <QDir>
#include <QFileSystemWatcher>
#include <QLabel>
#include <QListWidget>

namespace keyarc {

/// The pose library: the entries in one folder and those below it. Each is a scene, beside a PNG of the same name that
/// has its thumbnails in a row.
class PosePanel : public QWidget {
    Q_OBJECT

public:
    /// The renderer must outlive it.
    PosePanel(SceneEditor& editor, Commands& commands, Renderer& renderer);

    /// Reads the folder again, if the panel is in sight.
    void refresh();

private:
    void addCommands(Commands& commands);
    [[nodiscard]] static QDir folder();
    [[nodiscard]] QString chosenPath() const;
    /// Empty if no entry is chosen, or it cannot be read, which is announced.
    [[nodiscard]] Arguments applying();
    void apply();
    void save(const QString& title, const FrameRange& range);
    void remove();
    void applyFilter();
    void showFrame(QListWidgetItem& item, double seconds);
    [[nodiscard]] QImage sheetOf(const QString& path);

    SceneEditor& m_editor;
    Renderer& m_renderer;
    QListWidget* m_list = new QListWidget;
    QLineEdit* m_filter;
    QCheckBox* m_mirrored = new QCheckBox("Mirrored");
    PoseSlider* m_slider;
    QLabel* m_help = new QLabel;
    QFileSystemWatcher m_watcher;
};

} // namespace keyarc
