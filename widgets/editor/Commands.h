#pragma once

#include <QAction>
#include <QShortcut>

#include <functional>

class QMenu;

namespace keyarc {

struct Command {
    QString id; ///< Also the name of its icon, if there is one.
    QString label;
    /// "Key" or "Key/Tangent". Within a menu, commands stand in ascending groups, with a line between groups.
    QString menu;
    int group = 0;
    QStringList keys;
    QString help;
    std::function<void()> run;
    std::function<bool()> enabled; ///< Empty for always.
    std::function<bool()> checked; ///< Empty unless it is a switch.
    /// Where its keys work: empty for anywhere, or the scope of the panel that has the focus, which wins.
    QString scope;
};

/// Every command, declared once. Menus, buttons and shortcuts are all made from here.
class Commands : public QObject {
    Q_OBJECT

public:
    explicit Commands(QWidget& window);

    void add(Command command);
    [[nodiscard]] const std::vector<Command>& all() const { return m_commands; }
    /// The id must exist.
    [[nodiscard]] QAction* action(const QString& id) const;
    /// Does nothing if the command is disabled.
    void run(const QString& id);

    /// Adds the commands whose menu is `path` or lies below it.
    void fill(QMenu& menu, const QString& path) const;

    /// Asks each command again whether it is enabled and checked, once the present event is over.
    void refreshSoon();
    /// While this gives true, no command runs.
    void setBlocker(std::function<bool()> blocked) { m_blocked = std::move(blocked); }

    static void setScope(QWidget& panel, const QString& scope);

private:
    void refresh();
    void press(const QKeySequence& keys);

    QWidget& m_window;
    std::vector<Command> m_commands;
    QHash<QString, QAction*> m_actions;
    QMap<QKeySequence, QShortcut*> m_shortcuts;
    std::function<bool()> m_blocked;
    bool m_stale = false;
};

/// The label without a mnemonic or an ellipsis.
[[nodiscard]] QString plainLabel(const Command& command);

} // namespace keyarc
