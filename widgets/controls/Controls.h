#pragma once

#include "widgets/editor/Commands.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QMenu>
#include <QToolBar>
#include <QToolButton>
#include <QTreeWidget>
#include <QWheelEvent>

/// Small pieces that several panels use.
namespace keyarc {

[[nodiscard]] QIcon icon(const QString& name);

/// Sets an item's icon by its name, or none by an empty one. Icons cannot be compared, so setting one always lays the
/// list out again; this does so only if the name has changed.
void showIcon(QTreeWidgetItem& item, int column, const QString& name);

/// Paints the empty groove of a slider over the whole widget, and leaves the painter dimmed if that is disabled.
void paintGroove(QPainter& painter, const QWidget& slider);

/// A panel's row of controls.
[[nodiscard]] QToolBar* makeBar(const QString& name);
/// Buttons for these commands; an empty id is a separator.
void addButtons(QToolBar& bar, const Commands& commands, const QStringList& ids);
/// A button that stays down, for what is not a command.
QAction* addSwitchButton(QToolBar& bar, const QString& iconName, const QString& name, const QString& help);
void addStretch(QToolBar& bar);
/// A column with `top` at its natural height and `rest` below it.
QWidget* stacked(QWidget* top, QWidget* rest);
[[nodiscard]] QLayout* rowOf(std::initializer_list<QWidget*> widgets);
/// A field for narrowing a list.
QLineEdit* makeFilter(const QString& name, const QString& help);
/// Whether each word of the filter is somewhere in the text.
[[nodiscard]] bool passesFilter(const QString& text, const QString& filter);
/// A button that opens `menu`, which it then owns.
[[nodiscard]] QToolButton* makeMenuButton(QMenu* menu, const QString& label);
/// The button shows its label only if it has no icon.
QToolButton* addMenuButton(QToolBar& bar, QMenu* menu, const QString& label, const QString& iconName = {});
/// A menu of the commands under `path`.
[[nodiscard]] QMenu* makeMenu(const Commands& commands, const QString& path);

/// A list of choices that the wheel changes only while it has the focus.
class Choice : public QComboBox {
public:
    explicit Choice(const QString& name, QWidget* parent = nullptr);
    /// Does not rebuild the list if it has these items already, so an open popup is not disturbed.
    void setItems(const QStringList& items, int current);

protected:
    bool event(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
};

/// A dialog in which Enter commits a field, and presses only a button that has the focus.
class FormDialog : public QDialog {
public:
    using QDialog::QDialog;
    /// Keeps the dialog's position for the next time that it opens.
    void done(int result) override;

protected:
    void keyPressEvent(QKeyEvent* event) override;
};

/// Runs a dialog whose result is previewed in the window. It opens over the inspector, so as not to cover the outliner,
/// viewport or curves. Once the user has moved such a dialog, they all open at the new position.
int execAside(QDialog& dialog);

/// Asks for a name and returns it trimmed; empty if the dialog is cancelled.
[[nodiscard]] QString askName(QWidget& parent, const QString& title, const QString& name,
                              const QString& label = "Name");
/// A dialog whose text is never read as markup.
void showMessage(QWidget* parent, const QString& heading, const QString& text);

} // namespace keyarc
