#include "widgets/window/SceneFiles.h"

#include "core/base/Error.h"
#include "core/edit/Nodes.h"
#include "core/io/SceneFile.h"
#include "widgets/controls/Controls.h"
#include "widgets/editor/Jobs.h"

#include <QDialog>
#include <QDir>
#include <QFileDialog>
#include <QFileInfo>
#include <QMenu>
#include <QMessageBox>
#include <QSettings>

namespace keyarc {
namespace {

constexpr auto recentKey = "recentFiles";
constexpr auto placesKey = "places"; // The clip and frame at which each recent file was saved.

QStringList recentFiles()
{
    return QSettings().value(recentKey).toStringList();
}

QString lastFolder()
{
    return recentFiles().isEmpty() ? QDir::currentPath() : QFileInfo(recentFiles().constFirst()).path();
}

} // namespace

SceneFiles::SceneFiles(QWidget& window, Editor& editor, Commands& commands)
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
                  .help = "A Keyarc scene, or a glTF or BVH file",
                  .run = [this] {
                      if (const QString path = askForFile("Open", sceneFilter()); !path.isEmpty()) {
                          open(path);
                      }
                  }});
    for (const QFileInfo& file : QDir(":/examples").entryInfoList()) {
        QString label = file.baseName().replace('-', ' ');
        label[0] = label[0].toUpper();
        commands.add({.id = "file.example." + file.baseName(),
                      .label = label,
                      .menu = "File/Open Example",
                      .group = 1,
                      .run = [this, path = file.filePath()] {
                          if (const auto example = mayDiscard() ? load(path) : std::nullopt) {
                              m_editor.open(*example);
                              setSource({});
                          }
                      }});
    }
    commands.add({.id = "file.save", .label = "&Save", .menu = "File", .group = 2, .keys = {"Ctrl+S"}, .run = [this] {
                      isNativePath(m_source) ? save(m_source) : saveAs();
                  }});
    commands.add({.id = "file.saveAs",
                  .label = "Save &As…",
                  .menu = "File",
                  .group = 2,
                  .keys = {"Ctrl+Shift+S"},
                  .run = [this] { saveAs(); }});
    connect(&editor.history(), &QUndoStack::cleanChanged, this,
            [this](bool clean) { m_window.setWindowModified(!clean); });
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
    return QFileDialog::getOpenFileName(&m_window, title, lastFolder(), filter);
}

QString SceneFiles::suggestedPath(const QString& suffix) const
{
    const QString name = m_source.isEmpty() ? "Untitled" : QFileInfo(m_source).completeBaseName();
    return QDir(lastFolder()).filePath(name + '.' + suffix);
}

QString SceneFiles::askWhereToSave(const QString& title, const QString& suffix)
{
    QFileDialog dialog(&m_window, title, suggestedPath(suffix), QString("*.%1").arg(suffix));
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

void SceneFiles::setSource(const QString& path)
{
    m_source = path.isEmpty() ? path : QFileInfo(path).absoluteFilePath();
    const QString name = path.isEmpty() ? "Untitled" : QFileInfo(path).fileName();
    m_window.setWindowTitle(QString(name).replace("[*]", "[*][*]") + "[*] — Keyarc");
    if (!path.isEmpty()) {
        QStringList recent = recentFiles();
        recent.removeAll(m_source);
        recent.prepend(m_source);
        QSettings().setValue(recentKey, recent.mid(0, 10));
    }
}

void SceneFiles::startNew(Space space)
{
    m_editor.open(newDocument(space));
    setSource({});
}

std::optional<Document> SceneFiles::load(const QString& path)
{
    const QString name = QFileInfo(path).fileName();
    try {
        const auto loaded =
            computeInJob(&m_window, "Reading " + name + "…", [path](Progress&) { return loadFile(path); });
        if (loaded && !loaded->warnings.isEmpty()) {
            showMessage(&m_window, "Parts of " + name + " could not be read.", loaded->warnings.mid(0, 12).join('\n'));
        }
        return loaded ? std::optional(loaded->document) : std::nullopt;
    } catch (const Error& error) {
        showMessage(&m_window, name + " could not be opened.", error.message());
        return {};
    }
}

bool SceneFiles::open(const QString& path)
{
    std::optional<Document> document = load(path);
    const bool modified = !m_editor.history().isClean();
    if (!document || !mayDiscard()) {
        return false;
    }
    if (modified && m_editor.history().isClean() && QFileInfo(path) == QFileInfo(m_source)) {
        return true; // The prompt has just saved the open scene over the file that was read.
    }
    m_editor.open(*std::move(document));
    setSource(path);
    if (const QVariantList place = QSettings().value(placesKey).toMap().value(m_source).toList(); place.size() == 2) {
        m_editor.setClip(place[0].toInt());
        m_editor.setFrame(place[1].toDouble());
    }
    return true;
}

bool SceneFiles::save(const QString& path)
{
    try {
        const bool saved = runJob(&m_window, "Saving…", [path, document = m_editor.document()](Progress& progress) {
            const QByteArray bytes = writeScene(document);
            progress.report(0.9);
            writeBytes(path, bytes);
        });
        if (saved) {
            m_editor.history().setClean();
            setSource(path);
            QVariantMap places = QSettings().value(placesKey).toMap();
            places.removeIf(
                [recent = recentFiles()](QVariantMap::iterator entry) { return !recent.contains(entry.key()); });
            places[m_source] = QVariantList{m_editor.clipIndex(), m_editor.frame()};
            QSettings().setValue(placesKey, places);
            emit m_editor.announced("Saved " + m_source);
        }
        return saved;
    } catch (const Error& error) {
        showMessage(&m_window, "The scene could not be saved.", error.message());
        return false;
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
    QMessageBox box(
        QMessageBox::Question, "Keyarc",
        QString("Save your changes to %1?").arg(m_source.isEmpty() ? "this new scene" : QFileInfo(m_source).fileName()),
        QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &m_window);
    box.setTextFormat(Qt::PlainText);
    box.setDefaultButton(QMessageBox::Save);
    const int answer = box.exec();
    if (answer == QMessageBox::Save) {
        return isNativePath(m_source) ? save(m_source) : saveAs();
    }
    return answer == QMessageBox::Discard;
}

void SceneFiles::fillRecentMenu(QMenu& menu)
{
    menu.clear();
    for (const QString& path : recentFiles()) {
        const QFileInfo file(path);
        menu.addAction(QString(file.fileName() + '\t' + file.path()).replace('&', "&&"), this,
                       [this, path] { open(path); });
    }
    if (menu.isEmpty()) {
        menu.addAction("No files yet")->setEnabled(false);
    }
}

} // namespace keyarc
