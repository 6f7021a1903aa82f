#include "widgets/window/dialogs/Palette.h"

#include "core/ops/Operation.h"
#include "widgets/controls/Controls.h"
#include "widgets/window/dialogs/CommandList.h"

#include <QApplication>
#include <QDialog>
#include <QKeyEvent>
#include <QLabel>
#include <QPointer>
#include <QTimer>
#include <QVBoxLayout>

namespace keyarc {
namespace {

/// What it does or, if it cannot run, why not.
QString helpFor(const Command& command)
{
    if (command.isEnabled()) {
        return command.help;
    }
    return command.operation ? command.operation->needs.reason : "Not available for what is selected now";
}

/// It lies inside the window. Wayland often refuses a popup that a key has opened.
class Palette : public QDialog {
public:
    explicit Palette(const Commands& commands)
        : QDialog(&commands.window())
        , m_list(new CommandList(commands))
    {
        setWindowFlags(Qt::Widget);
        setAttribute(Qt::WA_NoMousePropagation);
        setObjectName("Palette");
        QLineEdit* search = makeFilter("Search commands", "Any words from a command's name, menu or description");
        search->setPlaceholderText("Type a command");
        auto* help = new QLabel;
        help->setProperty("role", "help");
        help->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        m_list->setHeaderHidden(true);
        m_list->setFocusPolicy(Qt::NoFocus);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(search);
        layout->addWidget(m_list);
        layout->addWidget(help);

        connect(m_list, &QTreeWidget::currentItemChanged, this, [this, help] {
            const Command* command = m_list->current();
            help->setText(command ? helpFor(*command) : "No command has these words");
        });
        connect(search, &QLineEdit::textChanged, this,
                [this, &commands](const QString& text) { m_list->list(text, commands.keymap(), true); });
        connect(search, &QLineEdit::returnPressed, this, &Palette::accept);
        connect(m_list, &QTreeWidget::itemClicked, this, &Palette::accept);
        m_list->list({}, commands.keymap(), true);
        setFocusProxy(search);
        setFocusPolicy(Qt::ClickFocus);
        resize(QSize(640, 400).boundedTo(commands.window().size() - QSize(0, 70)));
        move((commands.window().width() - width()) / 2, 70);
        qApp->installEventFilter(this);
    }

    [[nodiscard]] const Command* chosen() const { return m_list->current(); }

    void accept() override
    {
        if (chosen() && chosen()->isEnabled()) {
            QDialog::accept();
        }
    }

protected:
    /// No shortcut acts while it is open, and a click or the focus going elsewhere closes it.
    bool eventFilter(QObject* watched, QEvent* event) override
    {
        const QEvent::Type type = event->type();
        if (!isVisible() || !watched->isWidgetType()) {
            return false;
        }
        if (type == QEvent::ShortcutOverride) {
            event->accept();
            return true;
        }
        const bool leaves = (type == QEvent::MouseButtonPress || type == QEvent::FocusIn)
            && !isAncestorOf(static_cast<QWidget*>(watched)) && !QApplication::activePopupWidget();
        if (leaves) {
            reject();
        }
        return false;
    }

    void keyPressEvent(QKeyEvent* event) override
    {
        const int key = event->key();
        if (key == Qt::Key_Up || key == Qt::Key_Down || key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
            const int step = (key == Qt::Key_Up || key == Qt::Key_PageUp ? -1 : 1)
                * (key == Qt::Key_Up || key == Qt::Key_Down ? 1 : 12);
            const int last = std::max(m_list->topLevelItemCount() - 1, 0);
            m_list->setCurrentItem(m_list->topLevelItem(std::clamp(m_list->currentIndex().row() + step, 0, last)));
        } else {
            QDialog::keyPressEvent(event);
        }
    }

private:
    CommandList* m_list;
};

} // namespace

void showPalette(Commands& commands)
{
    if (commands.window().findChild<QDialog*>("Palette")) {
        return;
    }
    auto* palette = new Palette(commands);
    const auto finish = [palette, &commands, focused = QPointer(QApplication::focusWidget())](int answer) {
        if (focused) {
            focused->setFocus();
        }
        if (answer == QDialog::Accepted) {
            QTimer::singleShot(0, &commands, [&commands, id = palette->chosen()->id] { commands.run(id); });
        }
        palette->setObjectName({});
        palette->deleteLater();
    };
    QObject::connect(palette, &QDialog::finished, palette, finish);
    palette->show();
    palette->raise();
    palette->setFocus();
}

} // namespace keyarc
