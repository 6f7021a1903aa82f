#include "widgets/window/files/SceneFiles.h"

#include "core/base/Error.h"
#include "core/edit/nodes/Nodes.h"
#include "widgets/controls/Controls.h"
#include "widgets/editor/Jobs.h"
#include "widgets/window/files/OutsideFiles.h"
#include "widgets/window/files/RecentFiles.h"

#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

namespace keyarc {
namespace {

std::vector<NodeId> nodesOf(const Document& document, const QStringList& fileIds)
{
    QHash<QString, NodeId> known;
    std::ranges::for_each(document.nodes, [&](const Shared<Node>& node) { known.insert(node->fileId, node->id); });
    std::vector<NodeId> nodes;
    std::ranges::transform(fileIds, std::back_inserter(nodes),
                           [&](const QString& id) { return known.value(id, noNode); });
    std::erase(nodes, noNode);
    return nodes;
}

/// Nothing if the user cancels.
std::optional<QString> digestInJob(QWidget& window, const QString& path)
{
    return computeInJob(&window, "Reading " + QFileInfo(path).fileName() + "…",
                        [path](Progress& progress) { return digestOfFile(path, progress); });
}

} // namespace

SceneFiles::SceneFiles(QWidget& window, SceneEditor& editor, Commands& commands)
    : m_window(window)
    , m_editor(editor)
{
    const auto starting = [this](Space space) { return [this, space] { mayDiscard() ? startNew(space) : void(); }; };
    commands.add({.id = "file.new3d",
                  .label = "New &3D Scene",
                  .menu = "File",
                  .keys = {"Ctrl+N"},
                  .run = starting(Space::ThreeD)});
    commands.add({.id = "file.new2d",
                  .label = "New &2D Scene",
                  .menu = "File",
                  .keys = {"Ctrl+Shift+N"},
                  .run = starting(Space::TwoD)});
    commands.add({.id = "file.open",
                  .label = "&Open…",
                  .menu = "File",
                  .group = 1,
                  .keys = {"Ctrl+O"},
                  .help = "A Keyarc scene; a glTF, VRM, FBX, OBJ or BVH file; or an SVG, PSD or OpenRaster file",
                  .run = [this] {
                      if (const QString path = askForFile("Open", sceneFilter()); !path.isEmpty()) {
                          open(path);
                      }
                  }});
    for (const Example& example : examples()) {
        commands.add({.id = example.commandId(),
                      .label = example.title,
                      .menu = "File/Open Example",
                      .group = 1,
                      .help = example.about,
                      .run = [this, &example] { openExample(example); }});
    }
    commands.add({.id = "file.save", .label = "&Save", .menu = "File", .group = 2, .keys = {"Ctrl+S"}, .run = [this] {
                      saveInPlace();
                  }});
    commands.add({.id = "file.saveAs",
                  .label = "Save &As…",
                  .menu = "File",
                  .group = 2,
                  .keys = {"Ctrl+Shift+S"},
                  .run = [this] { saveAs(); }});
    connect(&editor.history(), &History::cleanChanged, this,
            [this](bool clean) { m_window.setWindowModified(!clean); });
    connect(&editor, &SceneEditor::opened, this, [this] { m_choices.clear(); });
}

QString SceneFiles::sceneFilter()
{
    QStringList all;
    QStringList each;
    for (const Format& format : formats()) {
        all << "*." + format.extension;
        each << QString("%1 (*.%2)").arg(format.label, format.extension);
    }
    return QString("Scenes and animation (%1);;%2").arg(all.join(' '), each.join(";;"));
}

QString SceneFiles::askForFile(const QString& title, const QString& filter)
{
    return QFileDialog::getOpenFileName(&m_window, title, recent::folder(), filter);
}

QString SceneFiles::sceneName() const
{
    return m_source.path.isEmpty() ? "Untitled" : QFileInfo(m_source.path).completeBaseName();
}

QString SceneFiles::suggestedPath(const QString& suffix) const
{
    // A sprite sheet's data takes the plain name.
    const QString name = sceneName() + (suffix == "json" ? "-lottie" : "");
    const QString path = QDir(recent::folder()).filePath(name + '.' + suffix);
    // The suggested name for an export is never that of the file which the scene came from.
    return path == m_source.path && !isNativePath(path) ? QDir(recent::folder()).filePath(name + "-export." + suffix)
                                                        : path;
}

QString SceneFiles::askWhereToSave(const QString& title, const QString& suffix)
{
    QFileDialog dialog(&m_window, title, suggestedPath(suffix),
                       QString("%1 files (*.%2)").arg(suffix == "keyarc" ? "Keyarc" : suffix.toUpper(), suffix));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    while (dialog.exec() == QDialog::Accepted) {
        // Qt adds no suffix to a name with a dot in it, such as "walk.v2".
        QString path = dialog.selectedFiles().constFirst();
        if (path.endsWith('.' + suffix, Qt::CaseInsensitive)) {
            return path;
        }
        path += '.' + suffix;
        if (!QFileInfo::exists(path)) {
            return path;
        }
        dialog.selectFile(path);
    }
    return {};
}

void SceneFiles::setSource(const Source& source)
{
    const QString& path = source.path;
    m_source = source;
    m_source.path = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    m_autosave.setSource(m_source);
    const QString name = path.isEmpty() ? "Untitled" : QFileInfo(path).fileName();
    m_window.setWindowTitle(QString(name).replace("[*]", "[*][*]") + "[*] — Keyarc");
    if (!path.isEmpty()) {
        recent::add(m_source.path);
        m_choices.isEmpty() ? void(m_choices = recent::choicesFor(m_source.path))
                            : recent::setChoicesFor(m_source.path, m_choices);
    }
}

void SceneFiles::remember(const QString& dialog, const QVariant& choices)
{
    m_choices[dialog] = choices;
    if (!m_source.path.isEmpty()) {
        recent::setChoicesFor(m_source.path, m_choices);
    }
}

void SceneFiles::startNew(Space space)
{
    m_editor.open(newDocument(space));
    setSource({});
}

void SceneFiles::openExample(const Example& example)
{
    if (auto loaded = mayDiscard() ? load(example.scenePath()) : std::nullopt) {
        m_editor.open(std::move(loaded->document));
        setSource({});
        m_editor.select({&m_editor.document().findByName(example.subject)->id, 1});
        emit exampleOpened();
    }
}

std::optional<Loaded> SceneFiles::load(const QString& path)
{
    const QString name = QFileInfo(path).fileName();
    try {
        auto loaded = computeInJob(&m_window, "Reading " + name + "…", [path](Progress&) { return loadFile(path); });
        if (loaded && !loaded->warnings.isEmpty()) {
            const QString guesses =
                loaded->notes.isEmpty() ? QString() : "\n\nKeyarc also guessed or mended:\n" + loaded->notes.join('\n');
            showMessage(&m_window, "Parts of " + name + " could not be read.", loaded->warnings.join('\n') + guesses);
        } else if (loaded && !loaded->notes.isEmpty()) {
            showMessage(&m_window, "Keyarc guessed or mended parts of " + name + ".", loaded->notes.join('\n'));
        }
        return loaded && settleOutsideFiles(m_window, path, *loaded) ? std::move(loaded) : std::nullopt;
    } catch (const Error& error) {
        showMessage(&m_window, name + " could not be opened.", error.message());
        return {};
    }
}

bool SceneFiles::open(const QString& path)
{
    // The digest is taken first, so that a change between the two reads is not mistaken for the version that is open.
    const std::optional<QString> digest = isNativePath(path) ? digestInJob(m_window, path) : QString();
    std::optional<Loaded> loaded = digest ? load(path) : std::nullopt;
    const bool modified = !m_editor.history().isClean();
    if (!digest || !loaded || !mayDiscard()) {
        return false;
    }
    if (modified && m_editor.history().isClean() && QFileInfo(path) == QFileInfo(m_source.path)) {
        return true; // The prompt has just saved the open scene over the file that was read.
    }
    m_editor.open(std::move(loaded->document));
    setSource({path, loaded->warnings, *digest});
    if (const auto place = recent::placeIn(m_source.path)) {
        m_editor.setClip(place->clip);
        m_editor.setFrame(place->frame);
        m_editor.select(nodesOf(m_editor.document(), place->selection));
        emit viewsRecalled(place->views);
    } else if (!isNativePath(path)) {
        // Exporters often put a take of the rest pose first.
        const auto& clips = m_editor.document().clips;
        const auto moving = std::ranges::find_if(clips, [](const Shared<Clip>& clip) { return clip->hasMotion(); });
        m_editor.setClip(moving == clips.end() ? 0 : static_cast<int>(moving - clips.begin()));
    }
    emit matchesFile(m_source.path);
    return true;
}

bool SceneFiles::save(const QString& path)
{
    if (!QFileInfo::exists(path) || QFileInfo(path) != QFileInfo(m_source.path)) {
        return write(path);
    }
    const std::optional<QString> digest = digestInJob(m_window, path);
    if (!digest) {
        return false;
    }
    const QString chosen = !digest->isEmpty() && *digest == m_source.digest ? path : askAboutChangedSource();
    return !chosen.isEmpty() && write(chosen);
}

QString SceneFiles::askAboutChangedSource()
{
    const QString path = m_source.path;
    QMessageBox box(
        QMessageBox::Warning, "Keyarc",
        QString("%1 has changed on disk. Another window or program may have saved it.\n\nKeep Both leaves it "
                "as it is, and saves your work as %2. Replace It loses those other changes.")
            .arg(QFileInfo(path).fileName(), QFileInfo(freePathBeside(path)).fileName()),
        QMessageBox::Cancel, &m_window);
    box.setTextFormat(Qt::PlainText);
    const QAbstractButton* replace = box.addButton("Replace It", QMessageBox::DestructiveRole);
    box.setDefaultButton(box.addButton("Keep Both", QMessageBox::AcceptRole));
    box.exec();
    if (box.clickedButton() == box.defaultButton()) {
        return freePathBeside(path); // Found again, since the name may have been taken meanwhile.
    }
    return box.clickedButton() == replace ? path : QString();
}

bool SceneFiles::write(const QString& path)
{
    try {
        const std::optional<QString> digest =
            computeInJob(&m_window, "Saving…", [path, document = m_editor.document()](Progress& progress) {
                saveFile(document, path, progress);
                return digestOfFile(path, progress);
            });
        if (digest) {
            m_editor.history().setClean();
            setSource({.path = path, .digest = *digest});
            emit savedTo(m_source.path);
            emit matchesFile(m_source.path);
            emit m_editor.announced("Saved " + m_source.path);
        }
        return digest.has_value();
    } catch (const Error& error) {
        showMessage(&m_window, "The scene could not be saved.",
                    error.message() + "\n\nYour work is still open. File ▸ Save As can put it elsewhere.");
        return false;
    }
}

bool SceneFiles::saveInPlace()
{
    if (!isNativePath(m_source.path)) {
        return saveAs();
    }
    if (m_source.unread.isEmpty()) {
        return save(m_source.path);
    }
    QMessageBox box(QMessageBox::Warning, "Keyarc",
                    QString("Saving over %1 drops what Keyarc could not read in it:\n\n%2")
                        .arg(QFileInfo(m_source.path).fileName(), m_source.unread.mid(0, 12).join('\n')),
                    QMessageBox::Cancel, &m_window);
    box.setTextFormat(Qt::PlainText);
    const QAbstractButton* over = box.addButton("Save Over It", QMessageBox::DestructiveRole);
    box.setDefaultButton(box.addButton("Save As…", QMessageBox::AcceptRole));
    box.exec();
    return box.clickedButton() == over ? save(m_source.path) : box.clickedButton() == box.defaultButton() && saveAs();
}

bool SceneFiles::mayGiveWayTo(const QString& source) const
{
    return m_editor.history().isClean() && (m_source.path.isEmpty() || m_source.path == source);
}

void SceneFiles::recover(const std::shared_ptr<RecoveryCopy>& recoveryCopy)
{
    if (auto loaded = load(recoveryCopy->scenePath())) {
        const RecoveryCopy::Origin origin = recoveryCopy->origin();
        m_editor.open(std::move(loaded->document));
        setSource(origin.source);
        m_editor.setClip(origin.clip);
        m_editor.setFrame(origin.frame);
        m_editor.history().resetClean();
        m_autosave.adopt(recoveryCopy);
        emit m_editor.announced("Recovered. The work is not saved yet");
    }
}

bool SceneFiles::saveAs()
{
    const QString path = askWhereToSave("Save As", "keyarc");
    return !path.isEmpty() && save(path);
}

bool SceneFiles::mayDiscard()
{
    if (m_editor.history().isClean()) {
        return true;
    }
    QMessageBox box(QMessageBox::Question, "Keyarc",
                    QString("Save your changes to %1?")
                        .arg(m_source.path.isEmpty() ? "this new scene" : QFileInfo(m_source.path).fileName()),
                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    if (answer == QMessageBox::Save) {
        return saveInPlace();
    }
    return answer == QMessageBox::Discard;
}

bool SceneFiles::close()
{
    const bool may = mayDiscard();
    if (may) {
        m_autosave.discard();
    }
    return may;
}

void SceneFiles::fillRecentMenu(QMenu& menu)
{
    menu.clear();
    for (const QString& path : recent::files()) {
        const QFileInfo file(path);
        menu.addAction(QString(file.fileName() + '\t' + file.path()).replace('&', "&&"), this,
                       [this, path] { open(path); });
    }
    if (menu.isEmpty()) {
        menu.addAction("No files yet")->setEnabled(false);
    }
}

} // namespace keyarc
