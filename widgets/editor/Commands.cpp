#include "widgets/editor/Commands.h"

#include <QApplication>
#include <QFile>
#include <QMenu>
#include <QSet>
#include <QTimer>

namespace keyarc {
namespace {

constexpr auto scopeProperty = "commandScope";

QString focusedScope()
{
    for (const QWidget* widget = QApplication::focusWidget(); widget != nullptr; widget = widget->parentWidget()) {
        if (const QVariant scope = widget->property(scopeProperty); scope.isValid()) {
            return scope.toString();
        }
    }
    return {};
}

bool isEnabled(const Command& command)
{
    return !command.enabled || command.enabled();
}

} // namespace

QString plainLabel(const Command& command)
{
    return QString(command.label).remove('&').remove(u'…');
}

Commands::Commands(QWidget& window)
    : m_window(window)
{
}

void Commands::add(Command command)
{
    const QString keys =
        command.keys.isEmpty() ? QString() : QKeySequence(command.keys.front()).toString(QKeySequence::NativeText);
    // The action only shows its keys. Commands in different scopes share keys, which QAction would call ambiguous.
    auto* action = new QAction(keys.isEmpty() ? command.label : command.label + '\t' + keys, this);
    action->setObjectName(command.id);
    action->setIconText(plainLabel(command));
    action->setCheckable(bool(command.checked));
    action->setToolTip(
        QString("<nobr><b>%1</b>&nbsp;&nbsp;%2</nobr>").arg(plainLabel(command).toHtmlEscaped(), keys.toHtmlEscaped())
        + (command.help.isEmpty() ? QString() : "<br>" + command.help.toHtmlEscaped()));
    if (const QString icon = ":/icons/" + command.id + ".svg"; QFile::exists(icon)) {
        action->setIcon(QIcon(icon));
        action->setIconVisibleInMenu(!command.checked);
    }
    connect(action, &QAction::triggered, this, [this, id = command.id] { run(id); });
    m_actions.insert(command.id, action);

    for (const QKeySequence sequence : std::as_const(command.keys)) {
        if (!m_shortcuts.contains(sequence)) {
            m_shortcuts.insert(sequence,
                               new QShortcut(sequence, &m_window, this, [this, sequence] { press(sequence); }));
        }
    }
    m_commands.push_back(std::move(command));
    refreshSoon();
}

QAction* Commands::action(const QString& id) const
{
    if (!m_actions.contains(id)) {
        qFatal("There is no command \"%s\"", qPrintable(id));
    }
    return m_actions[id];
}

void Commands::run(const QString& id)
{
    const auto command = std::ranges::find(m_commands, action(id)->objectName(), &Command::id);
    if (isEnabled(*command) && !(m_blocked && m_blocked())) {
        command->run();
    }
    refreshSoon();
}

void Commands::press(const QKeySequence& keys)
{
    for (const QString& scope : {focusedScope(), QString()}) {
        for (const Command& command : m_commands) {
            const auto matches = [&](const QString& own) { return QKeySequence(own) == keys; };
            if (command.scope == scope && std::ranges::any_of(command.keys, matches)) {
                run(command.id);
                return;
            }
        }
    }
}

void Commands::fill(QMenu& menu, const QString& path) const
{
    std::vector<const Command*> entries;
    for (const Command& command : m_commands) {
        if (command.menu == path || command.menu.startsWith(path + '/')) {
            entries.push_back(&command);
        }
    }
    std::ranges::stable_sort(entries, {}, &Command::group);
    QSet<QString> submenus;
    for (std::size_t index = 0; index < entries.size(); ++index) {
        const Command& command = *entries[index];
        const QString submenu = command.menu.mid(path.size() + 1).section('/', 0, 0);
        if (submenus.contains(submenu)) {
            continue;
        }
        if (index > 0 && command.group != entries[index - 1]->group) {
            menu.addSeparator();
        }
        if (submenu.isEmpty()) {
            menu.addAction(action(command.id));
        } else {
            submenus.insert(submenu);
            fill(*menu.addMenu(submenu), path + '/' + submenu);
        }
    }
    menu.setToolTipsVisible(true);
}

void Commands::refreshSoon()
{
    if (!std::exchange(m_stale, true)) {
        QTimer::singleShot(0, this, &Commands::refresh);
    }
}

void Commands::refresh()
{
    m_stale = false;
    for (const Command& command : m_commands) {
        m_actions[command.id]->setEnabled(isEnabled(command));
        m_actions[command.id]->setChecked(command.checked && command.checked());
    }
}

void Commands::setScope(QWidget& panel, const QString& scope)
{
    panel.setProperty(scopeProperty, scope);
}

} // namespace keyarc
