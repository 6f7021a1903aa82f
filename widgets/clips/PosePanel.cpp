#include "widgets/clips/PosePanel.h"

#include "core/io/Files.h"
#include "core/ops/Host.h"
#include "widgets/controls/OperationDialog.h"

#include <QDirIterator>
#include <QFileDialog>
#include <QMessageBox>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSettings>
#include <QVBoxLayout>

namespace keyarc {
namespace {

constexpr int poseThumbnailSide = 72;
constexpr int sheetRate = 10; // Frames of a sheet in a second.
constexpr int mostSheetFrames = 30;
constexpr int mostEntries = 2000;
constexpr int sheetRole = Qt::UserRole + 1;
constexpr auto libraryKey = "poseLibrary";

QString sheetPath(const QString& entry)
{
    const QFileInfo file(entry);
    return file.dir().filePath(file.completeBaseName() + ".png");
}

bool confirm(QWidget& parent, const QString& title, const QString& text)
{
    QMessageBox box(QMessageBox::Question, title, text, QMessageBox::Yes | QMessageBox::Cancel, &parent);
    box.setTextFormat(Qt::PlainText);
    return box.exec() == QMessageBox::Yes;
}

} // namespace

PosePanel::PosePanel(SceneEditor& editor, Commands& commands, Renderer& renderer)
    : m_editor(editor)
    , m_renderer(renderer)
    , m_filter(makeFilter("Pose filter", "List only the entries whose names, with their folders', hold these words"))
    , m_slider(new PoseSlider(editor, [this] { return applying(); }))
{
    addCommands(commands);
    QToolBar* bar = makeBar("Pose library tools");
    addButtons(*bar, commands, {"poses.savePose", "poses.saveMotion", "poses.delete", "", "poses.apply"});
    addStretch(*bar);
    addButtons(*bar, commands, {"poses.folder"});

    m_list->setObjectName("Pose list");
    m_list->setAccessibleName("Poses");
    m_list->setViewMode(QListWidget::IconMode);
    m_list->setMovement(QListWidget::Static);
    m_list->setResizeMode(QListWidget::Adjust);
    m_list->setIconSize({poseThumbnailSide, poseThumbnailSide});
    m_list->setGridSize({poseThumbnailSide + 30, poseThumbnailSide + fontMetrics().height() + 14});
    connect(m_list, &QListWidget::itemActivated, this, &PosePanel::apply);
    connect(m_list, &QListWidget::itemSelectionChanged, this, [this, &commands] {
        m_slider->setEnabled(!chosenPath().isEmpty());
        commands.refreshSoon();
    });
    new HoverPlayer(*m_list, [this](const QModelIndex& index, std::optional<double> seconds) {
        showFrame(*m_list->item(index.row()), seconds.value_or(0));
    });
    connect(m_filter, &QLineEdit::textChanged, this, &PosePanel::applyFilter);
    connect(&m_watcher, &QFileSystemWatcher::directoryChanged, this, &PosePanel::refresh);

    m_slider->setEnabled(false);
    m_mirrored->setObjectName("Mirrored");
    m_mirrored->setToolTip("Swap the pose’s left and right");
    m_help->setProperty("role", "help");
    m_help->setTextFormat(Qt::PlainText);
    m_help->setWordWrap(true);
    auto* footer = new QVBoxLayout;
    footer->setContentsMargins(8, 0, 8, 6);
    footer->addLayout(rowOf({m_slider, m_mirrored}));
    footer->addWidget(m_help);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(stacked(bar, stacked(m_filter, m_list)), 1);
    layout->addLayout(footer);
}

void PosePanel::addCommands(Commands& commands)
{
    const QString menu = "Key/Pose Library";
    const auto isChosen = [this] { return !chosenPath().isEmpty(); };
    const auto hasNodes = [this] { return !m_editor.document().nodes.empty(); };
    commands.add({.id = "poses.savePose",
                  .label = "Save Pose…",
                  .menu = menu,
                  .group = 4,
                  .help = "Keep the pose of the selection, or of the whole character, in the library",
                  .run = [this] { save("Save Pose", {m_editor.frame(), m_editor.frame()}); },
                  .enabled = hasNodes,
                  .synonyms = "studio library asset"});
    commands.add({.id = "poses.saveMotion",
                  .label = "Save Motion…",
                  .menu = menu,
                  .group = 4,
                  .help = "Keep the frames that play, which may be a preview range, in the library",
                  .run = [this] { save("Save Motion", m_editor.clip().playedRange()); },
                  .enabled = hasNodes});
    commands.add({.id = "poses.apply",
                  .label = "Apply from Library",
                  .menu = menu,
                  .group = 4,
                  .help = "Key the chosen entry at the playhead, on the selection or the whole character",
                  .run = [this] { apply(); },
                  .enabled = isChosen});
    commands.add({.id = "poses.delete",
                  .label = "Delete from Library…",
                  .menu = menu,
                  .group = 4,
                  .help = "Delete the chosen entry’s files",
                  .run = [this] { remove(); },
                  .enabled = isChosen});
    commands.add({.id = "poses.folder",
                  .label = "Library Folder…",
                  .menu = menu,
                  .group = 4,
                  .help = "Choose the library’s folder. Scenes and people can share one",
                  .run = [this] {
                      if (const QString path =
                              QFileDialog::getExistingDirectory(this, "Library Folder", folder().path());
                          !path.isEmpty()) {
                          QSettings().setValue(libraryKey, path);
                          refresh();
                      }
                  }});
}

QDir PosePanel::folder()
{
    return {QSettings().value(libraryKey, userFolder("poses").path()).toString()};
}

QString PosePanel::chosenPath() const
{
    const QList<QListWidgetItem*> chosen = m_list->selectedItems();
    return chosen.isEmpty() || chosen.front()->isHidden() ? QString() : chosen.front()->data(Qt::UserRole).toString();
}

QImage PosePanel::sheetOf(const QString& path)
{
    QImage sheet(sheetPath(path));
    // A script saves no picture, so the entry's own bones are drawn. A large file is no entry, and is not read for
    // this.
    if (sheet.isNull() && QFileInfo(path).size() < (2 << 20)) {
        try {
            const Document entry = loadFile(path).document;
            const double frame = entry.clips.front()->start;
            sheet = ClipThumbnails(entry, 0, {frame, frame}).draw(m_renderer, frame, 2 * poseThumbnailSide);
        } catch (const Error&) { // Applying it tells why it cannot be read.
            return icon("warning").pixmap(poseThumbnailSide).toImage();
        }
    }
    return sheet;
}

void PosePanel::showFrame(QListWidgetItem& item, double seconds)
{
    const auto sheet = item.data(sheetRole).value<QImage>();
    const int side = std::max(sheet.height(), 1);
    const int frame = static_cast<int>(seconds * sheetRate) % std::max(sheet.width() / side, 1);
    const QPixmap picture = QPixmap::fromImage(sheet.copy(frame * side, 0, side, side));
    QIcon made(picture);
    made.addPixmap(picture, QIcon::Selected);
    item.setIcon(made);
}

void PosePanel::refresh()
{
    if (visibleRegion().isEmpty()) {
        return;
    }
    const QDir root = folder();
    const QString chosen = chosenPath();
    const int scrolled = m_list->verticalScrollBar()->value();
    QStringList paths;
    QStringList folders{root.path()};
    for (QDirIterator found(root.path(), {"*.keyarc"}, QDir::Files, QDirIterator::Subdirectories);
         found.hasNext() && paths.size() < mostEntries;) {
        paths << found.next();
        folders << found.fileInfo().path();
    }
    paths.sort(Qt::CaseInsensitive);
    m_list->clear();
    for (const QString& path : std::as_const(paths)) {
        auto* item = new QListWidgetItem(QFileInfo(path).completeBaseName(), m_list);
        item->setData(Qt::UserRole, path);
        item->setData(sheetRole, sheetOf(path));
        item->setToolTip("<nobr>" + root.relativeFilePath(path).toHtmlEscaped() + "</nobr>");
        showFrame(*item, 0);
        path == chosen ? m_list->setCurrentItem(item) : void();
    }
    m_list->doItemsLayout();
    m_list->verticalScrollBar()->setValue(scrolled);
    m_watcher.directories().isEmpty() ? void() : void(m_watcher.removePaths(m_watcher.directories()));
    folders.removeDuplicates();
    root.exists() ? void(m_watcher.addPaths(folders)) : void();
    m_help->setText(paths.isEmpty() ? "The library is empty. Pose a character, and choose Save Pose."
                                    : "Double-click to key an entry on the selection, or on the whole character.");
    m_help->setToolTip("<nobr>" + QDir::toNativeSeparators(root.path()).toHtmlEscaped() + "</nobr>");
    applyFilter();
}

void PosePanel::applyFilter()
{
    const QDir root = folder();
    for (int row = 0; row < m_list->count(); ++row) {
        QListWidgetItem* item = m_list->item(row);
        item->setHidden(
            !passesFilter(root.relativeFilePath(item->data(Qt::UserRole).toString()).chopped(7), m_filter->text()));
    }
}

Arguments PosePanel::applying()
{
    InputFile file{chosenPath()};
    if (file.path.isEmpty()
        || !m_editor.attempt([&] { file.scene = std::make_shared<Document>(loadFile(file.path).document); })) {
        return {};
    }
    return {{"file", QVariant::fromValue(file)}, {"mirrored", m_mirrored->isChecked()}};
}

void PosePanel::apply()
{
    if (const Arguments arguments = applying(); !arguments.isEmpty()) {
        applyInJob(*window(), m_editor, "library.apply", arguments);
    }
}

void PosePanel::save(const QString& title, const FrameRange& range)
{
    // The characters that Windows forbids in a name, since the folder may be shared.
    static const QRegularExpression forbidden(R"([\x00-\x1f/\\:*?"<>|]|^\.)");
    const QString name = askName(*this, title, m_editor.clip().name).left(100).replace(forbidden, "_");
    const QString path = folder().filePath(name + ".keyarc");
    if (name.isEmpty()
        || (QFileInfo::exists(path)
            && !confirm(*this, title, QString("The library has “%1” already. Replace it?").arg(name)))) {
        return;
    }
    QDir().mkpath(folder().path());
    if (!applyInJob(*window(), m_editor, "library.save",
                    {{"file", path}, {"first", range.start}, {"last", range.end}})) {
        return;
    }
    constexpr int side = 2 * poseThumbnailSide;
    const int frames = std::clamp(static_cast<int>((range.end - range.start) / m_editor.document().fps * sheetRate), 1,
                                  mostSheetFrames);
    const ClipThumbnails thumbnails(m_editor.document(), m_editor.clipIndex(), range, m_editor.selection().nodes);
    QImage sheet(frames * side, side, QImage::Format_RGB32);
    for (int index = 0; index < frames; ++index) {
        const double frame = std::lerp(range.start, range.end, double(index) / frames);
        QPainter(&sheet).drawImage(index * side, 0,
                                   thumbnails.draw(m_renderer, frame, side, m_editor.clip().unkeyedAt(frame)));
    }
    sheet.save(sheetPath(path));
    parentWidget()->show();
    parentWidget()->raise();
    refresh();
}

void PosePanel::remove()
{
    const QString path = chosenPath();
    if (confirm(*this, "Delete from Library",
                QString("Delete “%1” for everyone who uses this folder? It cannot be undone.")
                    .arg(QFileInfo(path).completeBaseName()))) {
        QFile::remove(path) ? void(QFile::remove(sheetPath(path))) : emit m_editor.warned(path + " cannot be deleted");
        refresh();
    }
}

} // namespace keyarc
