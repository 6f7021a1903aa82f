#include "widgets/window/files/PictureFiles.h"

#include "core/base/Error.h"
#include "core/base/Names.h"
#include "core/edit/nodes/MapEdits.h"
#include "core/io/pictures/SvgLinks.h"
#include "widgets/controls/Controls.h"
#include "widgets/editor/Jobs.h"
#include "widgets/panels/PictureCard.h"
#include "widgets/render/Images.h"
#include "widgets/window/files/OutsideFiles.h"

#include <QFileInfo>

namespace keyarc {
namespace {

struct RereadPictures {
    std::map<SharedImage, Image> changed;
    QStringList outside; ///< The files outside the scene's folder whose bytes those now hold.
    QStringList faults;
};

const QString& fileOfPicture(const Image& picture)
{
    return picture.link.isEmpty() ? picture.source : picture.link;
}

/// Empty if it can be shown.
QString decodingFault(const Image& picture)
{
    try {
        (void)decodeImage(picture);
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

/// What was a link stays one, and so do the links of an SVG that had any. All else is embedded.
void rereadPicture(const SharedImage& old, const QString& path, const QString& folder, RereadPictures& result)
{
    // NamedFiles would look for a namesake, which may be quite another picture.
    if (!QFileInfo(path).isFile()) {
        result.faults << path + " is missing";
        return;
    }
    const SharedImage found = NamedFiles(folder, result.faults).picture(path);
    if (!found) {
        return;
    }
    Image fresh = *found;
    QStringList outside;
    if (!old->link.isEmpty()) {
        fresh.link = fresh.source;
    } else if (linksOfSvg(old->bytes).isEmpty()) {
        outside = linkedFiles(fresh);
        fresh = packed(fresh);
    } else if (!fresh.link.isEmpty()) {
        outside << std::exchange(fresh.link, {});
    }
    if (fresh.bytes == old->bytes && fresh.link == old->link && fresh.source == old->source) {
        return;
    }
    // A file that a paint program has only half written must not cost the scene a good picture.
    if (const QString fault = decodingFault(fresh); !fault.isEmpty() && decodingFault(*old).isEmpty()) {
        result.faults << fault;
        return;
    }
    result.changed[old] = fresh;
    result.outside << outside;
}

} // namespace

PictureFiles::PictureFiles(QWidget& window, Editor& editor, SceneFiles& files)
    : QObject(&window)
    , m_window(window)
    , m_editor(editor)
    , m_files(files)
{
    connect(&editor, &Editor::opened, this, [this] {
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
    std::vector<std::pair<SharedImage, QString>> files;
    for (const SharedImage& picture : picturesOf(m_editor.document())) {
        if (!fileOfPicture(*picture).isEmpty()) {
            files.emplace_back(picture, fileOfPicture(*picture));
        }
    }
    files.empty() ? emit m_editor.announced("No picture here came from a file of its own") : read(files);
}

void PictureFiles::read(const std::vector<std::pair<SharedImage, QString>>& files)
{
    const auto found = computeInJob(&m_window, "Reloading…", [files, folder = m_folder](Progress& progress) {
        RereadPictures result;
        for (double done = 0; const auto& [picture, path] : files) {
            progress.report(done++ / files.size());
            try {
                rereadPicture(picture, path, folder, result);
            } catch (const Error& error) {
                result.faults << error.message();
            }
        }
        return result;
    });
    if (!found) {
        return;
    }
    const RereadPictures& reread = *found;
    QStringList unagreed = reread.outside;
    unagreed.removeDuplicates();
    unagreed.removeIf([this](const QString& path) { return m_agreed.contains(path); });
    if (!mayReloadFromOutside(m_window, unagreed)) {
        return;
    }
    m_agreed.unite({unagreed.begin(), unagreed.end()});
    m_editor.edit(
        files.size() == 1 ? "Reload picture" : "Reload pictures", [&](EditorState& state, const EditContext&) {
            std::map<SharedImage, SharedImage> successors;
            QStringList paths;
            for (const auto& [old, fresh] : reread.changed) {
                successors[old] = adoptReloaded(state.document, *old, fresh);
                paths << fresh.source;
            }
            replacePictures(state.document,
                            [&](const SharedImage& old) { return successors.contains(old) ? successors[old] : old; });
            if (!paths.isEmpty()) {
                emit m_editor.announced("Reloaded "
                                        + (paths.size() == 1 ? paths.front() : counted(paths.size(), "picture")));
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
