#pragma once

#include "widgets/panels/MaterialRows.h"
#include "widgets/window/files/SceneFiles.h"

namespace keyarc {

/// Choosing pictures for the open scene, and reading them again. A scene can name any file as a picture's source, so
/// one outside its folder is embedded only once the user has picked it, or has seen its path and agreed.
class PictureFiles : public QObject {
    Q_OBJECT

public:
    PictureFiles(QWidget& window, SceneEditor& editor, SceneFiles& files);

    /// Asks for a file. One that cannot be read gets a message.
    [[nodiscard]] ChosenPicture choose();
    /// Reloads the picture, asking for its file if that is missing or unknown. A linked picture stays linked.
    void reload(const SharedImage& picture);
    /// Reloads every picture that came from a file, as one undo step.
    void reloadAll();
    /// Reads the SVGs and the layered art again. If one is missing, asks for the file that takes its place.
    void reloadArt();

private:
    [[nodiscard]] QString askForPicture(const QString& title);
    /// Each picture with the path to read it from.
    void read(const std::vector<std::pair<SharedImage, QString>>& files);

    QWidget& m_window;
    SceneEditor& m_editor;
    SceneFiles& m_files;
    QString m_folder;       ///< The scene's; empty until it has a file.
    QSet<QString> m_agreed; ///< The canonical paths that the user has picked or agreed to, for this scene.
};

} // namespace keyarc
