#include "widgets/keys/curves/ChannelTree.h"

#include "core/base/Numbers.h"
#include "core/ops/Addresses.h"
#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QHeaderView>
#include <QPainter>
#include <utility>

namespace keyarc {
namespace {

constexpr int firstRole = Qt::UserRole; // The index of the row's first line.
constexpr int stateRole = Qt::UserRole + 1;

struct ColumnSwitch {
    const char* name;
    const char* help;
};

constexpr std::array<ColumnSwitch, 4> switches{{{"solo", "Solo: show only the soloed curves"},
                                                {"mute", "Mute: hold the present value instead of playing"},
                                                {"lock", "Lock against edits"},
                                                {"pin", "Keep it listed whatever is selected"}}};

QIcon swatch(const QColor& color)
{
    static QHash<QRgb, QIcon> made;
    if (!made.contains(color.rgb())) {
        QPixmap pixmap(32, 32);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(QPen(color, 6, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(5, 16, 27, 16);
        painter.end();
        made[color.rgb()] = pixmap;
    }
    return made[color.rgb()];
}

QString notesOn(const Channel& channel)
{
    QString notes;
    if (channel.offset != 0) {
        notes += (channel.offset > 0 ? "  +" : "  ") + formatNumber(channel.offset, 2) + 'f';
    }
    return notes + (channel.noise ? "  noise" : "") + (channel.frozen ? "  frozen" : "");
}

} // namespace

ChannelTree::ChannelTree(SceneEditor& editor, Channels& channels)
    : m_editor(editor)
    , m_channels(channels)
{
    setAccessibleName("Channels");
    setColumnCount(1 + switches.size());
    setHeaderHidden(true);
    setIndentation(10);
    setIconSize({14, 14});
    setUniformRowHeights(true);
    setSelectionMode(ExtendedSelection);
    header()->setStretchLastSection(false);
    header()->setMinimumSectionSize(20);
    header()->setDefaultSectionSize(20);
    header()->setSectionResizeMode(NameColumn, QHeaderView::Stretch);
    connect(&channels, &Channels::listChanged, this, &ChannelTree::rebuild);
    connect(&channels, &Channels::marksChanged, this, &ChannelTree::refresh);
    connect(&editor, &SceneEditor::documentChanged, this, &ChannelTree::refresh);
    connect(this, &QTreeWidget::itemSelectionChanged, this, &ChannelTree::chooseSelected);
}

QTreeWidgetItem* ChannelTree::rowOf(const LineId& id) const
{
    return m_rows.at(std::ranges::lower_bound(m_channels.listed(), id) - m_channels.listed().begin());
}

std::span<const LineId> ChannelTree::linesOf(const QTreeWidgetItem& item) const
{
    return std::span(m_channels.listed()).subspan(item.data(0, firstRole).toInt(), std::max(item.childCount(), 1));
}

bool ChannelTree::isOn(const LineId& id, int column) const
{
    const Channel& channel = m_editor.clip().channels.at(id.channel);
    switch (column) {
    case SoloColumn: return m_channels.isSolo(id);
    case MuteColumn: return channel.mutedAt.has_value();
    case LockColumn: return channel.locked;
    default: return m_channels.isKept(id);
    }
}

void ChannelTree::rebuild()
{
    const QSignalBlocker quiet(this);
    clear();
    m_rows.clear();
    QList<QTreeWidgetItem*> groups;
    std::optional<std::pair<Owner, int>> last;
    for (const LineId& id : m_channels.listed()) {
        const std::pair owner(infoOf(id.channel.address.property).owner, id.channel.address.owner);
        if (std::exchange(last, owner) != owner) {
            groups << new QTreeWidgetItem;
            groups.back()->setData(0, firstRole, int(m_rows.size()));
        }
        auto* row = new QTreeWidgetItem(groups.back());
        row->setData(0, firstRole, int(m_rows.size()));
        row->setIcon(NameColumn, swatch(Channels::color(id)));
        m_rows.push_back(row);
    }
    addTopLevelItems(groups);
    for (QTreeWidgetItem* group : std::as_const(groups)) {
        const auto lines = linesOf(*group);
        const auto isChosen = [this](const LineId& id) { return m_channels.chosen().contains(id); };
        const bool whole = lines.size() > 1
            && std::ranges::all_of(lines, [&](const LineId& id) { return isChosen(id) == (id.line != timingLine); });
        group->setSelected(whole);
        std::ranges::for_each(lines, [&](const LineId& id) { rowOf(id)->setSelected(!whole && isChosen(id)); });
    }
    expandAll();
    refresh();
}

void ChannelTree::refresh()
{
    const auto show = [this](QTreeWidgetItem& item, const QString& text) {
        int state = 0;
        for (int column = SoloColumn; column <= KeepColumn; ++column) {
            const auto lines = linesOf(item);
            const bool on = std::ranges::all_of(lines, [&](const LineId& id) {
                return isOn(id, column) || (column == SoloColumn && id.line == timingLine && lines.size() > 1);
            });
            state |= on ? 1 << column : 0;
        }
        if (item.text(NameColumn) == text && item.data(0, stateRole) == state) {
            return;
        }
        item.setText(NameColumn, text);
        item.setToolTip(NameColumn, "<nobr>" + text.toHtmlEscaped() + "</nobr>");
        item.setData(0, stateRole, state);
        item.setForeground(NameColumn, (state & 1 << MuteColumn) != 0 ? colors::dimText.darker(120) : colors::text);
        for (int column = SoloColumn; const ColumnSwitch& kind : switches) {
            item.setIcon(column, icon(QString("switch.") + kind.name + ((state & 1 << column) != 0 ? ".on" : ".off")));
            item.setToolTip(column++, kind.help);
        }
    };
    for (QTreeWidgetItem* row : m_rows) {
        const LineId& id = linesOf(*row).front();
        show(*row, m_channels.label(id) + notesOn(m_editor.clip().channels.at(id.channel)));
        if (id.line == timingLine) {
            row->setToolTip(NameColumn,
                            "The degrees turned so far. Choose it to ease the whole turn without bending it");
        }
        if (row == row->parent()->child(0)) {
            show(*row->parent(), ownerName(m_editor, id.channel.address));
        }
    }
}

void ChannelTree::chooseSelected()
{
    std::set<LineId> lines;
    for (const QTreeWidgetItem* item : selectedItems()) {
        std::ranges::copy_if(linesOf(*item), std::inserter(lines, lines.end()),
                             [&](const LineId& id) { return id.line != timingLine || item->childCount() == 0; });
    }
    m_channels.choose(lines);
}

bool ChannelTree::flip(const QMouseEvent& event)
{
    const int column = columnAt(event.position().toPoint().x());
    const QTreeWidgetItem* item = itemAt(event.position().toPoint());
    m_onSwitch = item && column >= SoloColumn && event.button() == Qt::LeftButton;
    if (!m_onSwitch) {
        return false;
    }
    const bool on = (item->data(0, stateRole).toInt() & 1 << column) == 0;
    std::vector<LineId> lines(linesOf(*item).begin(), linesOf(*item).end());
    std::erase_if(lines, [&](const LineId& id) { return on && id.line == timingLine && item->childCount() > 1; });
    std::vector<ChannelId> channels;
    std::ranges::transform(lines, std::back_inserter(channels), &LineId::channel);
    switch (column) {
    case SoloColumn: m_channels.setSolo(lines, on); break;
    case MuteColumn:
    case LockColumn: {
        Arguments arguments = channelArguments(m_editor.state(), channels);
        arguments["on"] = on;
        m_editor.perform(column == MuteColumn ? "curves.mute" : "curves.lock", arguments);
        break;
    }
    default: m_channels.setKept(lines, on);
    }
    return true;
}

void ChannelTree::mousePressEvent(QMouseEvent* event)
{
    if (!flip(*event)) {
        QTreeWidget::mousePressEvent(event);
    }
}

void ChannelTree::mouseDoubleClickEvent(QMouseEvent* event)
{
    if (!flip(*event)) {
        QTreeWidget::mouseDoubleClickEvent(event);
    }
}

void ChannelTree::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_onSwitch || event->buttons() == Qt::NoButton) {
        QTreeWidget::mouseMoveEvent(event);
    }
}

} // namespace keyarc
