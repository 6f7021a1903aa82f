#include "widgets/clips/ClipBrowser.h"

#include "core/base/Names.h"
#include "core/base/Numbers.h"
#include "core/ops/Operation.h"
#include "core/sequence/StripSource.h"
#include "widgets/clips/StripView.h"
#include "widgets/controls/Colors.h"

#include <QDropEvent>
#include <QHeaderView>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMimeData>
#include <QScrollBar>
#include <QVBoxLayout>

namespace keyarc {
namespace {

constexpr int clipThumbnailSide = 52;
constexpr int lengthColumn = 1;
constexpr int loopColumn = 2;

/// Null on a folder.
QVariant clipNameOf(const QTreeWidgetItem* item)
{
    return item ? item->data(0, Qt::UserRole) : QVariant();
}

QString kindOf(const Clip& clip)
{
    if (clip.hasStrips()) {
        return "sequence";
    }
    return clip.additive ? "additive" : QString();
}

} // namespace

/// Clips are dragged from it to a track, or to one of its folders.
class ClipTree : public QTreeWidget {
public:
    explicit ClipTree(SceneEditor& editor)
        : m_editor(editor)
    {
    }

protected:
    [[nodiscard]] QStringList mimeTypes() const override { return {clipsMimeType}; }
    [[nodiscard]] QMimeData* mimeData(const QList<QTreeWidgetItem*>&) const override
    {
        auto* data = new QMimeData;
        data->setData(clipsMimeType, QJsonDocument(QJsonArray::fromStringList(m_editor.selection().clips)).toJson());
        return data;
    }
    void startDrag(Qt::DropActions) override { QTreeWidget::startDrag(Qt::CopyAction); }
    void dropEvent(QDropEvent* event) override
    {
        const QTreeWidgetItem* item = itemAt(event->position().toPoint());
        const QTreeWidgetItem* folder = clipNameOf(item).isValid() ? item->parent() : item;
        setState(NoState);
        m_editor.perform("clip.folder", {{"folder", folder ? folder->text(0) : QString("")}});
    }

private:
    SceneEditor& m_editor;
};

ClipBrowser::ClipBrowser(SceneEditor& editor, Commands& commands, Renderer& renderer)
    : m_editor(editor)
    , m_renderer(renderer)
    , m_tree(new ClipTree(editor))
    , m_filter(makeFilter("Clip filter", "List only the clips whose names, with their folders', hold these words"))
{
    QToolBar* bar = makeBar("Clip tools");
    addButtons(*bar, commands,
               {"clip.add", "clip.duplicate", "clip.delete", "", "clip.folder", "clip.mirror", "clip.sequence"});
    addStretch(*bar);
    // Its menu has only what acts on the chosen clips. The other commands on a clip are for the open one.
    auto* menu = new QMenu(this);
    menu->addActions({commands.action("strip.add"), commands.action("layer.fromClip")});
    menu->addSeparator();
    for (const Operation& operation : operations()) {
        if (!operation.menu.isEmpty() && std::ranges::count(operation.parameters, "clips", &Parameter::name) > 0) {
            menu->addAction(commands.action(operation.id));
        }
    }
    addMenuButton(*bar, menu, "Commands on the chosen clips", "more");

    m_tree->setObjectName("Clip list");
    m_tree->setAccessibleName("Clips");
    m_tree->setColumnCount(3);
    m_tree->setHeaderHidden(true);
    m_tree->setIndentation(12);
    m_tree->setIconSize({clipThumbnailSide, clipThumbnailSide});
    m_tree->setSelectionMode(QTreeWidget::ExtendedSelection);
    m_tree->setDragDropMode(QTreeWidget::DragDrop);
    m_tree->setVerticalScrollMode(QTreeWidget::ScrollPerPixel);
    m_tree->setContextMenuPolicy(Qt::CustomContextMenu);
    m_tree->header()->setStretchLastSection(false);
    m_tree->header()->setMinimumSectionSize(20);
    m_tree->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_tree->header()->resizeSection(lengthColumn, fontMetrics().horizontalAdvance("0,000 frames") + 8);
    m_tree->header()->resizeSection(loopColumn, 24);
    connect(m_tree, &QWidget::customContextMenuRequested, menu,
            [this, menu](const QPoint& at) { menu->popup(m_tree->viewport()->mapToGlobal(at)); });
    connect(m_tree, &QTreeWidget::itemSelectionChanged, this, &ClipBrowser::takeChosen);
    connect(m_tree, &QTreeWidget::itemActivated, this, [this](const QTreeWidgetItem* item) {
        if (clipNameOf(item).isValid()) {
            m_editor.setClip(m_editor.document().indexOfClip(clipNameOf(item).toString()));
        }
    });
    connect(m_filter, &QLineEdit::textChanged, this, &ClipBrowser::applyFilter);
    new HoverPlayer(*m_tree, [this](const QModelIndex& index, std::optional<double> seconds) { play(index, seconds); });

    m_drawing.setSingleShot(true);
    connect(&m_drawing, &QTimer::timeout, this, &ClipBrowser::drawNextThumbnail);
    connect(m_tree->verticalScrollBar(), &QScrollBar::valueChanged, this, [this] { m_drawing.start(50); });
    connect(m_tree, &QTreeWidget::itemExpanded, this, [this] { m_drawing.start(50); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(stacked(bar, stacked(m_filter, m_tree)));
    connect(&editor, &SceneEditor::opened, m_filter, &QLineEdit::clear);
    connect(&editor, &SceneEditor::clipChosen, this, [this] {
        passesFilter(m_editor.clip().name + ' ' + m_editor.clip().folder, m_filter->text()) ? void()
                                                                                            : m_filter->clear();
    });
    connect(&editor, &SceneEditor::opened, this, [this] {
        m_thumbnails.clear();
        m_listed.clear();
        showClips();
    });
    connect(&editor, &SceneEditor::documentChanged, this, &ClipBrowser::showClips);
    connect(&editor, &SceneEditor::gestureEnded, this, &ClipBrowser::showClips);
    connect(&editor, &SceneEditor::selectionChanged, this, &ClipBrowser::showChosen);
}

void ClipBrowser::refresh()
{
    visibleRegion().isEmpty() ? m_editor.selectClips({}) : showClips();
}

void ClipBrowser::rebuild()
{
    QSet<QString> folded;
    for (int row = 0; row < m_tree->topLevelItemCount(); ++row) {
        const QTreeWidgetItem* item = m_tree->topLevelItem(row);
        item->childCount() > 0 && !item->isExpanded() ? void(folded << item->text(0)) : void();
    }
    const int scrolled = m_tree->verticalScrollBar()->value();
    m_tree->clear();
    m_items.clear();
    std::map<QString, QTreeWidgetItem*> folders;
    std::ranges::for_each(m_listed | std::views::values,
                          [&](const QString& folder) { folders[folder] = m_tree->invisibleRootItem(); });
    for (auto& [name, item] : folders) {
        if (!name.isEmpty()) {
            item = new QTreeWidgetItem(m_tree, {name});
            item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemIsDropEnabled | Qt::ItemIsDragEnabled);
            item->setExpanded(!folded.contains(name));
        }
    }
    QPixmap blank(clipThumbnailSide, clipThumbnailSide);
    blank.fill(colors::raised);
    for (const auto& [name, folder] : m_listed) {
        auto* item = m_items.emplace_back(new QTreeWidgetItem(folders[folder], {name}));
        item->setData(0, Qt::UserRole, name);
        item->setSizeHint(0, {0, clipThumbnailSide + 4});
        item->setIcon(0, m_thumbnails.try_emplace(name, Thumbnail{std::nullopt, blank}).first->second.still);
        item->setTextAlignment(lengthColumn, Qt::AlignRight | Qt::AlignVCenter);
        item->setForeground(lengthColumn, colors::dimText);
    }
    std::erase_if(m_thumbnails, [this](const auto& entry) { return m_editor.document().indexOfClip(entry.first) < 0; });
    m_tree->setRootIsDecorated(folders.size() > 1 || !folders.contains({}));
    applyFilter();
    m_tree->doItemsLayout();
    m_tree->verticalScrollBar()->setValue(scrolled);
}

void ClipBrowser::showClips()
{
    if (m_editor.inGesture() || visibleRegion().isEmpty()) {
        return;
    }
    const QSignalBlocker quiet(m_tree);
    const Document& document = m_editor.document();
    std::vector<std::pair<QString, QString>> listed;
    std::ranges::transform(document.clips, std::back_inserter(listed),
                           [](const auto& clip) { return std::pair(clip->name, clip->folder); });
    if (std::exchange(m_listed, listed) != listed) {
        rebuild();
    }
    for (int index = 0; QTreeWidgetItem* item : m_items) {
        const Clip& clip = *document.clips[index];
        const double frames = clip.end - clip.start;
        QFont weighted = font();
        weighted.setBold(index == m_editor.clipIndex());
        weighted.bold() && std::exchange(m_current, clip.name) != clip.name ? m_tree->scrollToItem(item) : void();
        item->setFont(0, weighted);
        item->setText(lengthColumn,
                      QString("%1 s\n%2")
                          .arg(formatNumber(frames / document.fps, 2),
                               kindOf(clip).isEmpty() ? counted(std::lround(frames), "frame") : kindOf(clip)));
        showLoopMark(index++);
    }
    if (!std::ranges::equal(std::exchange(m_drawnNodes, document.nodes), document.nodes, &Shared<Node>::isSharedWith)) {
        std::ranges::for_each(m_thumbnails | std::views::values, [](Thumbnail& thumbnail) { thumbnail.clip.reset(); });
    }
    m_playing.reset();
    m_drawing.start(200);
    showChosen();
}

void ClipBrowser::showLoopMark(int clip)
{
    const Clip& own = *m_editor.document().clips[clip];
    const bool loops = own.cycle || m_thumbnails[own.name].loops;
    m_items[clip]->setText(loopColumn, loops ? "↻" : "");
    m_items[clip]->setToolTip(loopColumn,
                              own.cycle ? "A cycle" : (loops ? "It loops, though it is not marked as a cycle" : ""));
}

void ClipBrowser::showChosen()
{
    const QSignalBlocker quiet(m_tree);
    const QStringList& chosen = m_editor.selection().clips;
    for (QTreeWidgetItem* item : m_items) {
        const bool wanted = chosen.contains(clipNameOf(item).toString());
        item->parent() && !wanted && !item->isHidden() ? item->parent()->setSelected(false) : void();
        item->setSelected(wanted);
    }
}

void ClipBrowser::takeChosen()
{
    QStringList now;
    for (const QTreeWidgetItem* item : m_items) {
        if (!item->isHidden() && (item->isSelected() || (item->parent() && item->parent()->isSelected()))) {
            now << clipNameOf(item).toString();
        }
    }
    QStringList chosen = m_editor.selection().clips;
    chosen.removeIf([&](const QString& name) { return !now.contains(name); });
    (chosen << now).removeDuplicates();
    m_editor.selectClips(chosen);
}

void ClipBrowser::applyFilter()
{
    QSet<QTreeWidgetItem*> open;
    QStringList chosen = m_editor.selection().clips;
    for (std::size_t index = 0; index < m_items.size(); ++index) {
        const bool passes = passesFilter(m_listed[index].first + ' ' + m_listed[index].second, m_filter->text());
        m_items[index]->setHidden(!passes);
        passes ? void(open << m_items[index]->parent()) : void(chosen.removeAll(m_listed[index].first));
    }
    for (const QTreeWidgetItem* item : m_items) {
        item->parent() ? item->parent()->setHidden(!open.contains(item->parent())) : void();
    }
    m_editor.selectClips(chosen);
    m_drawing.start(50);
}

QIcon ClipBrowser::iconOf(const ClipThumbnails& thumbnails, double frame)
{
    const QPixmap picture = QPixmap::fromImage(thumbnails.draw(m_renderer, frame, 2 * clipThumbnailSide));
    QIcon made(picture);
    made.addPixmap(picture, QIcon::Selected);
    return made;
}

void ClipBrowser::drawNextThumbnail()
{
    const Document& document = m_editor.document();
    if (visibleRegion().isEmpty() || m_editor.inGesture() || m_items.size() != document.clips.size()) {
        return;
    }
    for (int index = 0; index < std::ssize(m_items); ++index) {
        const Shared<Clip>& clip = document.clips[index];
        Thumbnail& thumbnail = m_thumbnails[clip->name];
        if (!(thumbnail.clip && thumbnail.clip->isSharedWith(clip))
            && m_tree->visualItemRect(m_items[index]).intersects(m_tree->viewport()->rect())) {
            const ClipThumbnails drawn(document, index, {clip->start, clip->end});
            thumbnail = {clip, iconOf(drawn, std::lerp(clip->start, clip->end, 0.35)), playsAsLoop(document, index)};
            m_items[index]->setIcon(0, thumbnail.still);
            showLoopMark(index);
            m_drawing.start(m_editor.isPlaying() ? 200 : 1);
            return;
        }
    }
}

void ClipBrowser::play(const QModelIndex& index, std::optional<double> seconds)
{
    const QVariant name = index.data(Qt::UserRole);
    const int clip = name.isValid() ? m_editor.document().indexOfClip(name.toString()) : -1;
    if (clip < 0 || m_items.size() != m_editor.document().clips.size() || m_editor.inGesture()) {
        return;
    }
    if (!seconds) {
        m_playing.reset();
        m_items[clip]->setIcon(0, m_thumbnails[name.toString()].still);
        return;
    }
    const Clip& own = *m_editor.document().clips[clip];
    const ClipThumbnails& playing =
        m_playing ? *m_playing : m_playing.emplace(m_editor.document(), clip, FrameRange{own.start, own.end});
    m_items[clip]->setIcon(
        0,
        iconOf(playing, own.start + std::fmod(*seconds * m_editor.document().fps, std::max(own.end - own.start, 1.0))));
}

} // namespace keyarc
