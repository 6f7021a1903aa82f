#pragma once

#include "widgets/editor/Commands.h"

#include <QTreeWidget>

namespace keyarc {

/// Commands with their menus and keys, narrowed by a filter.
class CommandList : public QTreeWidget {
    Q_OBJECT

public:
    enum Column { LabelColumn, PlaceColumn, KeysColumn };

    explicit CommandList(const Commands& commands);

    /// Lists the matches, with the best first and current. With `toRun`, disabled commands are greyed.
    void list(const QString& filter, const Keymap& keymap, bool toRun);
    void showKeys(const Keymap& keymap);
    /// Null if there is none.
    [[nodiscard]] const Command* current() const { return commandOf(currentItem()); }

private:
    [[nodiscard]] const Command* commandOf(const QTreeWidgetItem* item) const;

    const Commands& m_commands;
};

} // namespace keyarc
