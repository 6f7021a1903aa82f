#include "widgets/controls/Controls.h"

#include "widgets/controls/Colors.h"

#include <QHBoxLayout>
#include <QInputDialog>
#include <QKeyEvent>
#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QScreen>
#include <QSettings>
#include <QVBoxLayout>
#include <QWheelEvent>
#include <algorithm>

namespace keyarc {

QIcon icon(const QString& name)
{
    static QHash<QString, QIcon> loaded;
    if (!loaded.contains(name)) {
        loaded.insert(name, QIcon(":/icons/" + name + ".svg"));
    }
    return loaded[name];
}

QToolBar* makeBar(const QString& name)
{
    auto* bar = new QToolBar(name);
    bar->setObjectName(name);
    bar->setIconSize({18, 18});
    return bar;
}

void showIcon(QTreeWidgetItem& item, int column, const QString& name)
{
    constexpr int nameRole = Qt::UserRole + 1;
    if (item.data(column, nameRole).toString() != name) {
        item.setData(column, nameRole, name);
        item.setIcon(column, name.isEmpty() ? QIcon() : icon(name));
    }
}

void paintGroove(QPainter& painter, const QWidget& slider)
{
    painter.fillRect(slider.rect(), colors::window);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setOpacity(slider.isEnabled() ? 1 : 0.45);
    painter.setPen(colors::raised);
    painter.setBrush(colors::well);
    painter.drawRoundedRect(QRectF(slider.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
}

void addButtons(QToolBar& bar, const Commands& commands, const QStringList& ids)
{
    for (const QString& id : ids) {
        if (id.isEmpty()) {
            bar.addSeparator();
            continue;
        }
        bar.addAction(commands.action(id));
        QWidget* button = bar.widgetForAction(commands.action(id));
        button->setObjectName(id);
        button->setFocusPolicy(Qt::TabFocus);
        button->setAccessibleName(commands.action(id)->iconText());
    }
}

QAction* addSwitchButton(QToolBar& bar, const QString& iconName, const QString& name, const QString& help)
{
    QAction* action = bar.addAction(icon(iconName), name);
    action->setToolTip(help);
    action->setCheckable(true);
    QWidget* button = bar.widgetForAction(action);
    button->setObjectName(name);
    button->setAccessibleName(name);
    button->setFocusPolicy(Qt::TabFocus);
    return action;
}

void addStretch(QToolBar& bar)
{
    auto* space = new QWidget;
    space->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar.addWidget(space);
}

QWidget* stacked(QWidget* top, QWidget* rest)
{
    auto* both = new QWidget;
    auto* layout = new QVBoxLayout(both);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(top);
    layout->addWidget(rest, 1);
    return both;
}

QLayout* rowOf(std::initializer_list<QWidget*> widgets)
{
    auto* row = new QHBoxLayout;
    std::ranges::for_each(widgets, [&](QWidget* widget) { row->addWidget(widget); });
    return row;
}

QLineEdit* makeFilter(const QString& name, const QString& help)
{
    auto* filter = new QLineEdit;
    filter->setObjectName(name);
    filter->setAccessibleName(name);
    filter->setPlaceholderText("Filter");
    filter->setToolTip(help);
    filter->setClearButtonEnabled(true);
    return filter;
}

bool passesFilter(const QString& text, const QString& filter)
{
    return std::ranges::all_of(filter.simplified().split(' '),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

QToolButton* makeMenuButton(QMenu* menu, const QString& label)
{
    auto* button = new QToolButton;
    menu->setParent(button, menu->windowFlags());
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setText(label + " ▾");
    button->setToolTip(label);
    button->setObjectName(label);
    button->setAccessibleName(label);
    button->setAutoRaise(true);
    // The open menu swallows the button's leave event, so the hover state is corrected here.
    QObject::connect(menu, &QMenu::aboutToHide, button, [button] {
        button->setAttribute(Qt::WA_UnderMouse, button->rect().contains(button->mapFromGlobal(QCursor::pos())));
        button->update();
    });
    return button;
}

QToolButton* addMenuButton(QToolBar& bar, QMenu* menu, const QString& label, const QString& iconName)
{
    QToolButton* button = makeMenuButton(menu, label);
    if (!iconName.isEmpty()) {
        button->setIcon(icon(iconName));
        button->setIconSize(bar.iconSize());
    }
    bar.addWidget(button);
    return button;
}

QMenu* makeMenu(const Commands& commands, const QString& path)
{
    auto* menu = new QMenu;
    // Filled late, so that it holds what other panels register afterwards.
    QObject::connect(
        menu, &QMenu::aboutToShow, menu, [menu, &commands, path] { commands.fill(*menu, path); },
        Qt::SingleShotConnection);
    return menu;
}

Choice::Choice(const QString& name, QWidget* parent)
    : QComboBox(parent)
{
    setObjectName(name);
    setAccessibleName(name);
    setToolTip(name);
    setFocusPolicy(Qt::TabFocus);
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(6);
}

void Choice::setItems(const QStringList& items, int current)
{
    bool same = items.size() == count();
    for (int index = 0; same && index < count(); ++index) {
        same = itemText(index) == items[index];
    }
    if (!same) {
        clear();
        addItems(items);
    }
    setCurrentIndex(current);
}

bool Choice::event(QEvent* event)
{
    // The keys that move through the list are not shortcuts here.
    if (event->type() == QEvent::ShortcutOverride
        && QList<int>{Qt::Key_Up, Qt::Key_Down, Qt::Key_Home, Qt::Key_End}.contains(
            static_cast<QKeyEvent*>(event)->key())) {
        event->accept();
        return true;
    }
    // A menu that holds the list would close on an Enter that was passed on to it.
    if (event->type() == QEvent::KeyPress && qobject_cast<QMenu*>(window())
        && QList<int>{Qt::Key_Return, Qt::Key_Enter}.contains(static_cast<QKeyEvent*>(event)->key())) {
        event->accept();
        return true;
    }
    return QComboBox::event(event);
}

void Choice::wheelEvent(QWheelEvent* event)
{
    hasFocus() ? QComboBox::wheelEvent(event) : event->ignore();
}

void FormDialog::done(int result)
{
    // Without this, the dialog would reopen lower by the height of its title bar.
    const QPoint corner = pos();
    QDialog::done(result);
    move(corner);
}

void FormDialog::keyPressEvent(QKeyEvent* event)
{
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        QDialog::keyPressEvent(event);
    }
}

int execAside(QDialog& dialog)
{
    constexpr auto key = "toolCorner"; // From the window's top right to the dialog's.
    const QWidget& window = *dialog.parentWidget()->window();
    const QPoint origin = window.mapToGlobal(QPoint(window.width() - dialog.width(), 0));
    const QPoint corner = QSettings().value(key, QPoint(-12, 90)).toPoint();
    const QRect screen = window.screen()->availableGeometry();
    const QPoint place(std::max(std::min(origin.x() + corner.x(), screen.right() - dialog.width()), screen.left()),
                       std::max(std::min(origin.y() + corner.y(), screen.bottom() - dialog.height()), screen.top()));
    dialog.move(place);
    const int answer = dialog.exec();
    constexpr int frame = 50; // A window manager may shift it by its title bar.
    if ((dialog.pos() - place).manhattanLength() > frame) {
        QSettings().setValue(key, dialog.pos() - origin);
    }
    return answer;
}

QString askName(QWidget& parent, const QString& title, const QString& name, const QString& label)
{
    QInputDialog dialog(parent.window());
    dialog.setWindowTitle(title);
    dialog.setLabelText(label);
    dialog.setTextValue(name);
    dialog.resize(340, dialog.sizeHint().height());
    return dialog.exec() == QDialog::Accepted ? dialog.textValue().trimmed() : QString();
}

void showMessage(QWidget* parent, const QString& heading, const QString& text)
{
    constexpr int mostLines = 12;
    const QString shown = text.section('\n', 0, mostLines - 1);
    QMessageBox box(QMessageBox::Warning, "Keyarc", heading + "\n\n" + shown, QMessageBox::Ok, parent);
    box.setDetailedText(shown == text ? QString() : text);
    box.setTextFormat(Qt::PlainText);
    box.exec();
}

} // namespace keyarc
