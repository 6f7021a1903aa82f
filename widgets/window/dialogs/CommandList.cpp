#include "widgets/window/dialogs/CommandList.h"

#include "widgets/controls/Colors.h"
#include "widgets/controls/Controls.h"

#include <QRegularExpression>
#include <algorithm>

namespace keyarc {
namespace {

/// Lower is better; empty for no match.
std::optional<int> rankOf(const Command& command, const QString& keys, const QString& filter)
{
    static const QRegularExpression separator("\\W"); // Replaced by ^, to mark the start of each word.
    const QString label = command.plainLabel();
    const std::array matches{
        label.compare(filter, Qt::CaseInsensitive) == 0,
        label.startsWith(filter, Qt::CaseInsensitive)
            || (!filter.isEmpty() && (' ' + command.synonyms + ' ').contains(' ' + filter + ' ', Qt::CaseInsensitive)),
        passesFilter('^' + QString(label + ' ' + command.menu + ' ' + command.synonyms).replace(separator, "^"),
                     '^' + QString(filter).replace(' ', " ^")),
        passesFilter(label + ' ' + command.menu + ' ' + keys, filter),
        passesFilter(label + ' ' + command.menu + ' ' + command.help, filter)};
    const auto* first = std::ranges::find(matches, true);
    return first == matches.end() ? std::nullopt : std::optional<int>(first - matches.begin());
}

} // namespace

CommandList::CommandList(const Commands& commands)
    : m_commands(commands)
{
    setAccessibleName("Commands");
    setHeaderLabels({"Command", "Menu", "Keys"});
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setColumnWidth(LabelColumn, 260);
    setColumnWidth(PlaceColumn, 190);
}

void CommandList::list(const QString& filter, const Keymap& keymap, bool toRun)
{
    const std::vector<Command>& all = m_commands.all();
    std::vector<std::tuple<bool, int, QString, int>> found;
    for (int index = 0; index < std::ssize(all); ++index) {
        const Command& command = all[index];
        if (const auto rank = rankOf(command, keysText(keymap.keysOf(command)), filter.simplified());
            rank && !(toRun && command.menu.isEmpty())) {
            found.emplace_back(toRun && !command.isEnabled(), *rank, command.menu.isEmpty() ? "~" : command.menu,
                               index);
        }
    }
    // A command that matches by name comes first even if disabled, so that Enter cannot run a different one.
    std::ranges::sort(found, {},
                      [&](const auto& entry) { return std::pair(filter.isEmpty() || std::get<1>(entry) > 2, entry); });
    clear();
    for (const auto& [greyed, rank, menu, index] : found) {
        const Command& command = all[index];
        auto* item = new QTreeWidgetItem(
            this, {command.plainLabel(), command.menu.isEmpty() ? "In the " + command.scope : command.place()});
        item->setData(LabelColumn, Qt::UserRole, index);
        item->setToolTip(LabelColumn, command.help);
        item->setForeground(LabelColumn, greyed ? colors::dimText.darker(130) : colors::text);
        item->setForeground(PlaceColumn, colors::dimText);
    }
    showKeys(keymap);
    setCurrentItem(topLevelItem(0));
}

void CommandList::showKeys(const Keymap& keymap)
{
    for (int row = 0; row < topLevelItemCount(); ++row) {
        QTreeWidgetItem* item = topLevelItem(row);
        const Command& command = *commandOf(item);
        item->setText(KeysColumn, keysText(keymap.keysOf(command)) + (keymap.isChanged(command) ? "  •" : ""));
    }
}

const Command* CommandList::commandOf(const QTreeWidgetItem* item) const
{
    return item ? &m_commands.all()[item->data(LabelColumn, Qt::UserRole).toInt()] : nullptr;
}

} // namespace keyarc
