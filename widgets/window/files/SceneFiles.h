#pragma once

#include "core/io/Files.h"
#include "widgets/editor/Commands.h"
#include "widgets/window/Examples.h"
#include "widgets/window/files/Autosave.h"

namespace keyarc {

/// The file behind the open scene: new, open, save, the recent list, the window's title and the prompt before work is
/// lost.
class SceneFiles : public QObject {
    Q_OBJECT

public:
    SceneFiles(QWidget& window, SceneEditor& editor, Commands& commands);

    void startNew(Space space);
    /// A file that cannot be read gets a message, and the open scene stays.
    bool open(const QString& path);
    /// Opens a recovery copy as unsaved changes to the file that it came from.
    void recover(const std::shared_ptr<RecoveryCopy>& recoveryCopy);
    /// Whether the scene can be replaced without loss: it is unmodified, and is either new or the file `source`.
    [[nodiscard]] bool mayGiveWayTo(const QString& source) const;
    /// Asks about unsaved work. False if the user would rather keep the scene open.
    bool mayDiscard();
    /// Asks about unsaved work as the window closes. If it may close, deletes the recovery copy and returns true.
    bool close();

    /// Empty if the user cancels, or if loading fails, which shows a message.
    std::optional<Loaded> load(const QString& path);
    /// Empty if the user cancels.
    QString askForFile(const QString& title, const QString& filter);
    QString askWhereToSave(const QString& title, const QString& suffix);
    /// The scene's name with this suffix, in the folder last used.
    [[nodiscard]] QString suggestedPath(const QString& suffix) const;
    /// The file that the scene was opened from or saved to; empty for a new one.
    [[nodiscard]] const QString& path() const { return m_source.path; }
    /// That file's name without its extension, or "Untitled".
    [[nodiscard]] QString sceneName() const;
    [[nodiscard]] static QString sceneFilter();

    /// A dialog's choices for this scene, which are there again when it is reopened.
    [[nodiscard]] QVariant recalled(const QString& dialog) const { return m_choices.value(dialog); }
    void remember(const QString& dialog, const QVariant& choices);

    void fillRecentMenu(QMenu& menu);

signals:
    /// The scene has just been read from this file, or saved to it.
    void matchesFile(const QString& path);
    void savedTo(const QString& path);
    /// The scene that has just been opened was saved with the views in this state.
    void viewsRecalled(const QVariantMap& views);
    void exampleOpened();

private:
    void openExample(const Example& example);
    /// Asks first if `path` is the source file and it has changed on disk.
    bool save(const QString& path);
    /// Asks where to save. Returns the source's path, a new path beside it, or an empty string if the user cancels.
    QString askAboutChangedSource();
    bool write(const QString& path);
    bool saveAs();
    /// Saves over the source file. Asks first if that would lose content which could not be read from it.
    bool saveInPlace();
    void setSource(const Source& source);

    QWidget& m_window;
    SceneEditor& m_editor;
    Source m_source;
    QVariantMap m_choices;
    Autosave m_autosave{m_editor};
};

} // namespace keyarc
