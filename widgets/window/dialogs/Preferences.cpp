#include "widgets/window/dialogs/Preferences.h"

#include "widgets/controls/Controls.h"
#include "widgets/window/dialogs/CommandList.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QHBoxLayout>
#include <QKeyEvent>
#include <QKeySequenceEdit>
#include <QLabel>
#include <QLayout>
#include <QPushButton>
#include <QVBoxLayout>

namespace keyarc {
namespace {

/// Takes one chord as soon as it is pressed.
class ChordEdit : public QKeySequenceEdit {
public:
    std::function<void(const QKeySequence&)> taken;

protected:
    void keyPressEvent(QKeyEvent* event) override
    {
        clear();
        if (event->key() == Qt::Key_Escape) {
            clearFocus();
            return;
        }
        QKeySequenceEdit::keyPressEvent(event);
        if (const QKeySequence chord = keySequence(); !chord.isEmpty()) {
            clear();
            clearFocus();
            taken(chord);
        }
    }
};

class Preferences : public QDialog {
public:
    explicit Preferences(const Commands& commands)
        : QDialog(&commands.window())
        , m_commands(commands)
        , m_keymap(commands.keymap())
        , m_list(new CommandList(commands))
    {
        setWindowTitle("Preferences");
        m_notice->setObjectName("Notice");
        m_notice->setProperty("role", "changed");
        m_notice->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
        auto* buttons =
            new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel | QDialogButtonBox::RestoreDefaults);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons->button(QDialogButtonBox::RestoreDefaults), &QPushButton::clicked, this, [this] {
            m_keymap.resetAll();
            changed();
        });
        auto* layout = new QVBoxLayout(this);
        layout->addLayout(makeTopRow());
        layout->addWidget(m_list);
        layout->addLayout(makeBindingRow());
        layout->addWidget(m_notice);
        layout->addWidget(buttons);
        m_list->list({}, m_keymap, false);
        resize(700, 560);
    }

    [[nodiscard]] const Keymap& keymap() const { return m_keymap; }

private:
    void changed(const QString& notice = {})
    {
        m_list->showKeys(m_keymap);
        m_notice->setText(notice);
    }

    QLayout* makeTopRow()
    {
        auto* preset = new Choice("Keymap");
        preset->setItems({"Maya", "Blender"}, m_keymap.preset());
        preset->setMinimumContentsLength(10);
        connect(preset, &QComboBox::activated, this, [this](int index) {
            m_keymap.setPreset(static_cast<Keymap::Preset>(index));
            changed();
        });
        QLineEdit* filter = makeFilter("Filter commands", "Words from a command's name, menu or keys");
        connect(filter, &QLineEdit::textChanged, this,
                [this](const QString& text) { m_list->list(text, m_keymap, false); });
        auto* row = new QHBoxLayout;
        row->addWidget(new QLabel("Keymap"));
        row->addWidget(preset);
        row->addSpacing(12);
        row->addWidget(filter, 1);
        return row;
    }

    QLayout* makeBindingRow()
    {
        auto* row = new QHBoxLayout;
        auto* edit = new ChordEdit;
        edit->setObjectName("New keys");
        edit->setAccessibleName("New keys");
        edit->setToolTip("Click here, then press the keys for the chosen command");
        edit->taken = [this](const QKeySequence& chord) { bind({chord}); };
        row->addWidget(new QLabel("New keys"));
        row->addWidget(edit, 1);
        const auto addButton = [&](const QString& text, const QString& help, const std::function<void()>& run) {
            auto* button = new QPushButton(text);
            button->setObjectName(text);
            button->setToolTip(help);
            button->setAutoDefault(false);
            connect(button, &QPushButton::clicked, this, run);
            row->addWidget(button);
        };
        addButton("Unbind", "Leave the chosen command without keys", [this] { bind({}); });
        addButton("Reset", "Give it the keymap's own keys again", [this] {
            if (const Command* command = m_list->current()) {
                m_keymap.reset(*command, m_commands.all());
                changed();
            }
        });
        return row;
    }

    void bind(const QList<QKeySequence>& keys)
    {
        if (const Command* command = m_list->current()) {
            const QStringList losers = m_keymap.bind(*command, keys, m_commands.all());
            changed(losers.isEmpty() ? QString()
                                     : QString("%1 no longer runs %2").arg(keysText(keys), losers.join(" or ")));
        }
    }

    const Commands& m_commands;
    Keymap m_keymap;
    CommandList* m_list;
    QLabel* m_notice = new QLabel;
};

} // namespace

void showPreferences(Commands& commands)
{
    if (Preferences dialog(commands); dialog.exec() == QDialog::Accepted) {
        dialog.keymap().save();
        commands.setKeymap(dialog.keymap());
    }
}

} // namespace keyarc
