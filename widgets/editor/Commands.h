#pragma once

#include "widgets/editor/Keymap.h"

#include <QAction>
#include <QShortcut>
#include <functional>

class QMenu;

namespace keyarc {

/// Every command, declared once. Menus, buttons and shortcuts are all made from here.
class Commands : public QObject {
    Q_OBJECT

public:
    explicit Commands(QWidget& window);

    void add(Command command);
    [[nodiscard]] const std::vector<Command>& all() const { return m_commands; }
    /// The id must exist.
    [[nodiscard]] QAction* action(const QString& id) const;
    /// Lets a panel amend an operation's command. The reference is valid until the next add().
    [[nodiscard]] Command& command(const QString& id);
    /// Has the command call `after` each time it has run.
    void follow(const QString& id, const std::function<void()>& after);
    /// Does nothing if the command is disabled.
    void run(const QString& id);

    /// The parent for dialogs.
    [[nodiscard]] QWidget& window() const { return m_window; }
    [[nodiscard]] const Keymap& keymap() const { return m_keymap; }
    void setKeymap(const Keymap& keymap);

    /// Adds the commands whose menu is `path` or lies below it.
    void fill(QMenu& menu, const QString& path) const;
    /// Puts one group of a menu before the others, also in the menus that have been filled.
    void setLeadingGroup(const QString& path, int group);

    /// Asks each command again whether it is enabled and checked, and for its subject, once the present event is over.
    void refreshSoon();
    /// No command runs while `blocked` returns true.
    void setBlocker(std::function<bool()> blocked) { m_blocked = std::move(blocked); }

    static void setScope(QWidget& panel, const QString& scope);
    /// For a panel that does not take the focus: the shortcuts in `scope` have priority while the mouse is over it.
    static void setPointedScope(QWidget& panel, const QString& scope);

signals:
    void aboutToRun(const QString& id);
    void keymapChanged();
    void reordered();

private:
    void bind(const Command& command);
    void showLabel(const Command& command);
    void refresh();
    void press(const QKeySequence& keys);

    QWidget& m_window;
    Keymap m_keymap;
    std::vector<Command> m_commands;
    QHash<QString, QAction*> m_actions;
    QMap<QKeySequence, QShortcut*> m_shortcuts;
    QHash<QString, int> m_leadingGroups; ///< By menu.
    std::function<bool()> m_blocked;
    bool m_stale = false;
};

/// Commits the text of the field that is being typed in, as if it had lost the focus.
void commitTyping();

} // namespace keyarc
