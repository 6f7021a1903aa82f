#pragma once

#include "core/io/Files.h"
#include "widgets/editor/Commands.h"
#include "widgets/editor/Editor.h"

namespace keyarc {

/// The file behind the open scene: new, open, save, the recent list, the window's title and the prompt before work is
/// lost.
class SceneFiles : public QObject {
    Q_OBJECT

public:
    SceneFiles(QWidget& window, Editor& editor, Commands& commands);

    void startNew(Space space);
    /// A file that cannot be read gets a message, and the open scene stays.
    bool open(const QString& path);
    /// Asks about unsaved work. False if the user would rather keep the scene open.
    bool mayDiscard();

    /// Shows a message on failure, and gives nothing then or if the user cancels.
    std::optional<Document> load(const QString& path);
    /// Empty if the user cancels.
    QString askForFile(const QString& title, const QString& filter);
    QString askWhereToSave(const QString& title, const QString& suffix);
    /// The scene's name with this suffix, in the folder last used.
    [[nodiscard]] QString suggestedPath(const QString& suffix) const;
    [[nodiscard]] static QString sceneFilter();

    void fillRecentMenu(QMenu& menu);

private:
    bool save(const QString& path);
    bool saveAs();
    void setSource(const QString& path);

    QWidget& m_window;
    Editor& m_editor;
    QString m_source; ///< What was last opened or saved; empty for a new scene.
};

} // namespace keyarc
