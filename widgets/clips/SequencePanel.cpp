#include "widgets/clips/SequencePanel.h"

#include "core/base/Numbers.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QHeaderView>
#include <QLabel>
#include <QVBoxLayout>

namespace keyarc {
namespace {

constexpr int trackMuteColumn = 1;

int trackOfRow(const QTreeWidgetItem* item)
{
    return item->data(0, Qt::UserRole).toInt();
}

} // namespace

SequencePanel::SequencePanel(SceneEditor& editor, Commands& commands, const SoundTrack& sound)
    : m_editor(editor)
    , m_view(new StripView(editor, sound, *m_tracks))
{
    for (const QString id : {"clip.sequence", "strip.add", "track.add"}) {
        commands.follow(id, [this] {
            parentWidget()->show();
            parentWidget()->raise();
        });
    }
    commands.add({.id = "strips.frameAll",
                  .label = "Frame All Strips",
                  .menu = "View/Keys",
                  .group = 3,
                  .keys = {"A", "F"},
                  .blender = {{"Home"}},
                  .run = [this] { m_view->frameStrips(); },
                  .scope = "strips"});
    Commands::setScope(*this, "strips");
    QToolBar* bar = makeBar("Sequence tools");
    addButtons(*bar, commands,
               {"strip.add", "track.add", "", "strip.split", "strip.reverse", "strip.mirror", "strip.remove", "",
                "strip.matchStep", "strip.join", "", "track.mask", "track.path", "", "clip.bake", "strips.frameAll"});

    m_tracks->setObjectName("Track list");
    m_tracks->setAccessibleName("Tracks");
    m_tracks->setColumnCount(2);
    m_tracks->setHeaderHidden(true);
    m_tracks->setRootIsDecorated(false);
    m_tracks->setFrameShape(QFrame::NoFrame);
    m_tracks->setVerticalScrollMode(QTreeWidget::ScrollPerPixel);
    m_tracks->header()->setStretchLastSection(false);
    m_tracks->header()->setMinimumSectionSize(26);
    m_tracks->header()->setDefaultSectionSize(26);
    m_tracks->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_tracks->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(m_tracks, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* item) {
        item && !m_editor.inGesture() ? m_editor.selectStrip({trackOfRow(item)}) : void();
    });
    connect(m_tracks, &QTreeWidget::itemClicked, this, [this](const QTreeWidgetItem* item, int column) {
        if (column == trackMuteColumn && trackOfRow(item) >= 0) {
            m_editor.perform("track.mute", {{"track", trackOfRow(item) + 1}});
        }
    });
    QMenu* menu = makeMenu(commands, "Time/Sequence");
    menu->setParent(this, menu->windowFlags());
    connect(m_view, &DragSurface::menuRequested, menu, [menu](const QPoint& at) { menu->popup(at); });
    connect(m_tracks, &QWidget::customContextMenuRequested, menu,
            [this, menu](const QPoint& at) { menu->popup(m_tracks->viewport()->mapToGlobal(at)); });

    auto* heading = new QLabel("Tracks");
    heading->setProperty("role", "help");
    heading->setIndent(8);
    heading->setFixedHeight(TimeView::rulerHeight);
    auto* splitter = new QSplitter;
    splitter->addWidget(stacked(heading, m_tracks));
    splitter->addWidget(m_view);
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({270, 900});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(stacked(bar, splitter));
    connect(&editor, &SceneEditor::documentChanged, this, &SequencePanel::showTracks);
    connect(&editor, &SceneEditor::selectionChanged, this, &SequencePanel::showTracks);
}

QString SequencePanel::titleOf(int track) const
{
    const Document& document = m_editor.document();
    const StripTrack& own = m_editor.clip().tracks[track];
    QStringList parts{QString("Track %1").arg(track + 1)};
    own.character == noNode ? void() : void(parts << document.node(own.character).name);
    own.mask ? void(parts << own.mask->name) : void();
    own.path == noNode ? void() : void(parts << "along " + document.node(own.path).name);
    own.weight == 1 ? void() : void(parts << formatNumber(100 * own.weight, 0) + '%');
    return parts.join(" · ");
}

void SequencePanel::showTracks()
{
    const QSignalBlocker quiet(m_tracks);
    const int tracks = static_cast<int>(m_editor.clip().tracks.size());
    while (m_tracks->topLevelItemCount() > tracks + 1) {
        delete m_tracks->topLevelItem(m_tracks->topLevelItemCount() - 1);
    }
    for (int row = 0; row <= tracks; ++row) {
        QTreeWidgetItem* item =
            row < m_tracks->topLevelItemCount() ? m_tracks->topLevelItem(row) : new QTreeWidgetItem(m_tracks);
        const int track = row == 0 ? -1 : tracks - row;
        item->setData(0, Qt::UserRole, track);
        item->setSizeHint(0, {0, StripView::rowHeight});
        item->setText(0, track < 0 ? "New track" : titleOf(track));
        item->setFlags(track < 0 ? Qt::NoItemFlags : Qt::ItemIsEnabled | Qt::ItemIsSelectable);
        if (track >= 0) {
            showIcon(*item, trackMuteColumn,
                     m_editor.clip().tracks[track].muted ? "switch.mute.on" : "switch.mute.off");
            item->setToolTip(trackMuteColumn, "Mute: do not play");
        }
    }
    const int selected = m_editor.selection().strip.track;
    m_tracks->setCurrentItem(selected < 0 ? nullptr : m_tracks->topLevelItem(tracks - selected));
}

} // namespace keyarc
