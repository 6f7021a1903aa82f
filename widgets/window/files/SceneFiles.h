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
    /// Opens a draft as unsaved changes to the file that it began from.
    void recover(const std::shared_ptr<RecoveryCopy>& recoveryCopy);
    /// Whether the window is blank, or shows that file unchanged.
    [[nodiscard]] bool mayGiveWayTo(const QString& source) const;
    /// Asks about unsaved work. False if the user would rather keep the scene open.
    bool mayDiscard();
    /// Likewise, as the window closes. If it may, its draft goes.
    bool close();

    /// Shows a message on failure, and gives nothing then or if the user cancels.
    std::optional<Loaded> load(const QString& path);
    /// Empty if the user cancels.
    QString askForFile(const QString& title, const QString& filter);
    QString askWhereToSave(const QString& title, const QString& suffix);
    /// The scene's name with this suffix, in the folder last used.
    [[nodiscard]] QString suggestedPath(const QString& suffix) const;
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
    /// Asks first if this is the source, and something else has changed it.
    bool save(const QString& path);
    /// The source's path, a new one beside it, or none if the user cancels.
    QString askAboutChangedSource();
    bool write(const QString& path);
    bool saveAs();
    /// Saves to the source, unless that would drop what it holds and the user would rather not.
    bool saveInPlace();
    void setSource(const Source& source);

    QWidget& m_window;
    SceneEditor& m_editor;
    Source m_source;
    QVariantMap m_choices;
    Autosave m_autosave{m_editor};
};

} // namespace keyarc
