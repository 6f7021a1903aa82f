#include "widgets/editor/Commands.h"

#include <QApplication>
#include <QFile>
#include <QLineEdit>
#include <QMenu>
#include <QSet>
#include <QTimer>
#include <algorithm>
#include <utility>

namespace keyarc {
namespace {

constexpr auto scopeProperty = "commandScope";
constexpr auto pointedScopeProperty = "pointedCommandScope";

QString scopeAround(const QWidget* inner, const char* property)
{
    for (const QWidget* widget = inner; widget != nullptr; widget = widget->parentWidget()) {
        if (const QVariant scope = widget->property(property); scope.isValid()) {
            return scope.toString();
        }
    }
    return {};
}

} // namespace

void commitTyping()
{
    if (auto* field = qobject_cast<QLineEdit*>(QApplication::focusWidget()); field && field->isModified()) {
        field->clearFocus();
    }
}

Commands::Commands(QWidget& window)
    : m_window(window)
{
}

void Commands::add(Command command)
{
    auto* action = new QAction(this);
    action->setObjectName(command.id);
    action->setIconText(command.plainLabel());
    action->setCheckable(bool(command.checked));
    if (const QString icon = ":/icons/" + command.id + ".svg"; QFile::exists(icon)) {
        action->setIcon(QIcon(icon));
    }
    connect(action, &QAction::triggered, this, [this, id = command.id] { run(id); });
    m_actions.insert(command.id, action);
    bind(m_commands.emplace_back(std::move(command)));
    refreshSoon();
}

void Commands::bind(const Command& command)
{
    const QList<QKeySequence> all = m_keymap.keysOf(command);
    const QString keys = keysText(all.mid(0, 1));
    showLabel(command);
    m_actions[command.id]->setToolTip(
        QString("<nobr><b>%1</b>&nbsp;&nbsp;%2</nobr>").arg(command.plainLabel().toHtmlEscaped(), keys.toHtmlEscaped())
        + (command.help.isEmpty() ? QString() : "<br>" + command.help.toHtmlEscaped()));
    for (const QKeySequence& sequence : all) {
        if (!m_shortcuts.contains(sequence)) {
            m_shortcuts.insert(sequence,
                               new QShortcut(sequence, &m_window, this, [this, sequence] { press(sequence); }));
            // A menu's mnemonic can claim the same keys.
            connect(m_shortcuts[sequence], &QShortcut::activatedAmbiguously, this,
                    [this, sequence] { press(sequence); });
        }
        m_shortcuts[sequence]->setEnabled(true);
    }
}

void Commands::showLabel(const Command& command)
{
    const QString subject = command.subject ? command.subject().simplified().replace('&', "&&") : QString();
    const QString label = subject.isEmpty() ? command.label : command.label + ' ' + subject;
    // The action only shows its keys. Commands in different scopes share keys, which QAction would call ambiguous.
    const QString keys = keysText(m_keymap.keysOf(command).mid(0, 1));
    m_actions[command.id]->setText(keys.isEmpty() ? label : label + '\t' + keys);
}

void Commands::setKeymap(const Keymap& keymap)
{
    m_keymap = keymap;
    std::ranges::for_each(m_shortcuts, [](QShortcut* shortcut) { shortcut->setEnabled(false); });
    std::ranges::for_each(m_commands, [this](const Command& command) { bind(command); });
    emit keymapChanged();
}

QAction* Commands::action(const QString& id) const
{
    if (!m_actions.contains(id)) {
        qFatal("There is no command \"%s\"", qPrintable(id));
    }
    return m_actions[id];
}

Command& Commands::command(const QString& id)
{
    return *std::ranges::find(m_commands, action(id)->objectName(), &Command::id);
}

void Commands::follow(const QString& id, const std::function<void()>& after)
{
    command(id).run = [run = command(id).run, after] {
        run();
        after();
    };
}

void Commands::run(const QString& id)
{
    commitTyping();
    // A copy, since a user's script may be added to the commands while this one runs.
    if (const Command chosen = command(id); chosen.isEnabled() && !(m_blocked && m_blocked())) {
        emit aboutToRun(chosen.id);
        chosen.run();
    }
    refreshSoon();
}

void Commands::press(const QKeySequence& keys)
{
    const QString focused = scopeAround(QApplication::focusWidget(), scopeProperty);
    const QString pointed = scopeAround(QApplication::widgetAt(QCursor::pos()), pointedScopeProperty);
    for (const QString& scope : {pointed.isEmpty() ? focused : pointed, focused, QString()}) {
        for (const Command& command : m_commands) {
            if (command.scope == scope && m_keymap.keysOf(command).contains(keys)) {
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
    std::ranges::stable_sort(entries, {}, [&](const Command* command) {
        return std::pair(command->group != m_leadingGroups.value(path, INT_MIN), command->group);
    });
    if (m_leadingGroups.contains(path)) {
        const auto refill = [this, &menu, path] {
            menu.clear();
            qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
            fill(menu, path);
        };
        connect(this, &Commands::reordered, &menu, refill, Qt::SingleShotConnection);
    }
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

void Commands::setLeadingGroup(const QString& path, int group)
{
    if (std::exchange(m_leadingGroups[path], group) != group) {
        emit reordered();
    }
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
    if (m_blocked && m_blocked()) {
        return;
    }
    for (const Command& command : m_commands) {
        m_actions[command.id]->setEnabled(command.isEnabled());
        m_actions[command.id]->setChecked(command.checked && command.checked());
        if (command.subject) {
            showLabel(command);
        }
    }
}

void Commands::setScope(QWidget& panel, const QString& scope)
{
    panel.setProperty(scopeProperty, scope);
}

void Commands::setPointedScope(QWidget& panel, const QString& scope)
{
    panel.setProperty(pointedScopeProperty, scope);
}

} // namespace keyarc
