#include "widgets/timeline/ChannelTree.h"

#include <QPainter>
#include <set>

namespace keyarc {
namespace {

QIcon swatch(const QColor& color)
{
    QPixmap pixmap(32, 32);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 6, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(5, 16, 27, 16);
    return pixmap;
}

} // namespace

ChannelTree::ChannelTree(Editor& editor, Channels& channels)
    : m_editor(editor)
    , m_channels(channels)
{
    setAccessibleName("Channels");
    setHeaderHidden(true);
    setIndentation(12);
    setUniformRowHeights(true);
    setSelectionMode(ExtendedSelection);
    connect(&channels, &Channels::listChanged, this, &ChannelTree::rebuild);
    connect(this, &QTreeWidget::itemSelectionChanged, this, &ChannelTree::chooseSelected);
    connect(&editor, &Editor::documentChanged, this, [this] {
        for (std::size_t row = 0; row < m_rows.size(); ++row) {
            m_rows[row]->parent()->setText(0, ownerName(m_channels.listed()[row].channel.address));
        }
    });
}

QString ChannelTree::ownerName(const Address& address) const
{
    return infoOf(address.property).owner == Owner::Node ? m_editor.document().node(address.owner).name : "Scene";
}

void ChannelTree::rebuild()
{
    const QSignalBlocker quiet(this);
    clear();
    m_rows.clear();
    QTreeWidgetItem* group = nullptr;
    for (const LineId& id : m_channels.listed()) {
        if (const QString owner = ownerName(id.channel.address); !group || group->text(0) != owner) {
            group = new QTreeWidgetItem(this, {owner});
        }
        m_rows.push_back(new QTreeWidgetItem(group, {m_channels.label(id)}));
        m_rows.back()->setIcon(0, swatch(Channels::color(id)));
        m_rows.back()->setSelected(m_channels.chosen().contains(id));
    }
    expandAll();
}

void ChannelTree::chooseSelected()
{
    std::set<LineId> lines;
    for (std::size_t row = 0; row < m_rows.size(); ++row) {
        if (m_rows[row]->isSelected() || m_rows[row]->parent()->isSelected()) {
            lines.insert(m_channels.listed()[row]);
        }
    }
    m_channels.choose(lines);
}

} // namespace keyarc
