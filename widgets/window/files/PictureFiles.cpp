#include "widgets/window/files/PictureFiles.h"

#include "core/base/Error.h"
#include "core/edit/art/ReloadedArt.h"
#include "core/io/FootageFiles.h"
#include "core/io/NamedFiles.h"
#include "core/ops/Reloading.h"
#include "widgets/controls/Controls.h"
#include "widgets/controls/OperationDialog.h"
#include "widgets/editor/Jobs.h"
#include "widgets/panels/PictureCard.h"
#include "widgets/render/Images.h"
#include "widgets/window/files/OutsideFiles.h"

#include <QFileInfo>

namespace keyarc {

PictureFiles::PictureFiles(QWidget& window, SceneEditor& editor, SceneFiles& files)
    : QObject(&window)
    , m_window(window)
    , m_editor(editor)
    , m_files(files)
{
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_folder.clear();
        m_agreed.clear();
    });
    connect(&files, &SceneFiles::matchesFile, this, [this](const QString& path) { m_folder = QFileInfo(path).path(); });
}

QString PictureFiles::askForPicture(const QString& title)
{
    const QString path = m_files.askForFile(title, "Pictures (*." + imageExtensions().join(" *.") + ");;All files (*)");
    return path.isEmpty() ? path : *m_agreed.insert(QFileInfo(path).canonicalFilePath());
}

ChosenPicture PictureFiles::choose()
{
    const QString path = askForPicture("Choose a Picture");
    if (path.isEmpty()) {
        return {};
    }
    try {
        const auto loaded = computeInJob(&m_window, "Reading " + QFileInfo(path).fileName() + "…", [path](Progress&) {
            QStringList warnings;
            const SharedImage image = loadImage(path, warnings);
            return std::pair(ChosenPicture{image, decodeImage(*image).size()}, warnings);
        });
        if (!loaded) {
            return {};
        }
        const auto& [chosen, warnings] = *loaded;
        if (!warnings.isEmpty()) {
            showMessage(&m_window, "Parts of " + chosen.image->name + " could not be read.", warnings.join('\n'));
        }
        return {withOutsideFilesSettled(m_window, chosen.image), chosen.size};
    } catch (const Error& error) {
        showMessage(&m_window, "The picture could not be read.", error.message());
        return {};
    }
}

void PictureFiles::reload(const SharedImage& picture)
{
    QString path = fileOfPicture(*picture);
    if (!QFileInfo(path).isFile()) {
        path = askForPicture(path.isEmpty() ? "Choose a File for " + pictureTitle(*picture) : "Find " + path);
    }
    if (!path.isEmpty()) {
        read({{picture, path}});
    }
}

void PictureFiles::reloadAll()
{
    const PictureSources files = sourcesOfPictures(m_editor.document());
    files.empty() ? emit m_editor.announced("No picture here came from a file of its own") : read(files);
}

void PictureFiles::reloadArt()
{
    QStringList paths = artFilesInUse(m_editor.document());
    Arguments arguments{{"pack", true}};
    if (const auto missing = std::ranges::find_if(paths, [](const QString& path) { return !QFileInfo::exists(path); });
        missing != paths.end()) {
        const QString found = m_files.askForFile("Find " + *missing, SceneFiles::sceneFilter());
        if (found.isEmpty()) {
            return;
        }
        arguments = {{"file", found}, {"replaces", *missing}};
        paths = {*m_agreed.insert(QFileInfo(found).canonicalFilePath())};
    }
    QStringList unheard;
    const NamedFiles files(m_folder, unheard);
    paths.removeIf([&](const QString& path) { return m_agreed.contains(path) || !files.isOutside(path); });
    if (!mayReloadFromOutside(m_window, paths)) {
        return;
    }
    m_agreed.unite({paths.begin(), paths.end()});
    QString warning;
    const auto listening = connect(&m_editor, &SceneEditor::warned, this, [&](const QString& text) { warning = text; });
    applyInJob(m_window, m_editor, "art.reload", arguments);
    disconnect(listening);
    if (warning.contains('\n')) { // Too long for the status bar.
        showMessage(&m_window, warning.section('\n', 0, 0), warning.section('\n', 1));
    }
}

void PictureFiles::read(const std::vector<std::pair<SharedImage, QString>>& files)
{
    const auto found = computeInJob(&m_window, "Reloading…", [files, folder = m_folder](Progress& progress) {
        return rereadPictures(files, folder, progress);
    });
    if (!found) {
        return;
    }
    const RereadPictures& reread = *found;
    QStringList unagreed = reread.outside;

    unagreed.removeIf([this](const QString& path) { return m_agreed.contains(path); });
    if (!mayReloadFromOutside(m_window, unagreed)) {
        return;
    }
    m_agreed.unite({unagreed.begin(), unagreed.end()});
    m_editor.edit(files.size() == 1 ? "Reload picture" : "Reload pictures",
                  [&](EditorState& state, const EditContext&) {
                      if (const QString report = adoptReread(state.document, reread); !report.isEmpty()) {
                          emit m_editor.announced(report);
                      } else if (reread.faults.isEmpty()) {
                          emit m_editor.announced(files.size() == 1 ? files.front().second + " has not changed"
                                                                    : "No picture has changed");
                      }
                  });
    if (!reread.faults.isEmpty()) {
        showMessage(&m_window, "These could not be reloaded. The scene keeps what it had.", reread.faults.join('\n'));
    }
}

} // namespace keyarc
