#include "widgets/window/dialogs/Palette.h"

#include "core/ops/Operation.h"
#include "widgets/controls/Controls.h"
#include "widgets/window/dialogs/CommandList.h"

#include <QDialog>
#include <QEventLoop>
#include <QKeyEvent>
#include <QLabel>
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

class Palette : public QDialog {
public:
    explicit Palette(const Commands& commands)
        : QDialog(&commands.window(), Qt::Popup)
        , m_list(new CommandList(commands))
    {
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
        search->setFocus();
        resize(640, 400);
        move(commands.window().mapToGlobal(QPoint((commands.window().width() - width()) / 2, 70)));
    }

    [[nodiscard]] const Command* chosen() const { return m_list->current(); }

    void accept() override
    {
        if (chosen() && chosen()->isEnabled()) {
            QDialog::accept();
        }
    }

protected:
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
    // Not modal: on Wayland a popup's keys arrive through its parent, which that would block.
    Palette palette(commands);
    QEventLoop loop;
    QObject::connect(&palette, &QDialog::finished, &loop, &QEventLoop::exit);
    palette.show();
    if (loop.exec() == QDialog::Accepted) {
        commands.run(palette.chosen()->id);
    }
}

} // namespace keyarc
