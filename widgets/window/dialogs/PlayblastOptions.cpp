#include "widgets/window/dialogs/PlayblastOptions.h"

#include "widgets/controls/Controls.h"
#include "widgets/controls/NumberField.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSettings>

namespace keyarc {
namespace {

struct PlayblastSwitch {
    const char* key;
    bool PlayblastOptions::* member;
    const char* label;
    const char* help;
};

constexpr std::array playblastSwitches{
    PlayblastSwitch{"sound", &PlayblastOptions::sound, "Sound", "The clip’s sounds, mixed"},
    PlayblastSwitch{"burnsIn", &PlayblastOptions::burnsIn, "Burn-in", "The scene, clip, camera, frame and note"},
    PlayblastSwitch{"trails", &PlayblastOptions::trails, "Trails", "Of the selection, and those that always show"},
    PlayblastSwitch{"ghosts", &PlayblastOptions::ghosts, "Ghosts", "As the viewport’s menu sets them"},
    PlayblastSwitch{"markers", &PlayblastOptions::markers, "Bones and markers", "Bones, controls, cameras and lights"},
    PlayblastSwitch{"references", &PlayblastOptions::references, "All references",
                    "All that lie behind or over the view, and not only those that render"},
    PlayblastSwitch{"opens", &PlayblastOptions::opens, "Open when done", "In the desktop’s video player"}};

constexpr std::array playblastSides{360, 540, 720, 1080, 0};
constexpr int mostRepeats = 20;

} // namespace

PlayblastOptions PlayblastOptions::kept()
{
    QSettings settings;
    settings.beginGroup("playblast");
    PlayblastOptions options;
    options.side = std::clamp(settings.value("side", options.side).toInt(), 0, std::ranges::max(playblastSides));
    options.repeat =
        static_cast<PlayblastRepeat>(std::clamp(settings.value("repeat", int(options.repeat)).toInt(), 0, 2));
    options.times = std::clamp(settings.value("times", options.times).toInt(), 2, mostRepeats);
    options.note = settings.value("note").toString();
    options.folder = settings.value("folder").toString();
    for (const PlayblastSwitch& one : playblastSwitches) {
        options.*one.member = settings.value(one.key, options.*one.member).toBool();
    }
    return options;
}

void PlayblastOptions::keep() const
{
    QSettings settings;
    settings.beginGroup("playblast");
    settings.setValue("side", side);
    settings.setValue("repeat", int(repeat));
    settings.setValue("times", times);
    settings.setValue("note", note);
    settings.setValue("folder", folder);
    for (const PlayblastSwitch& one : playblastSwitches) {
        settings.setValue(one.key, this->*one.member);
    }
}

bool editPlayblastOptions(QWidget& window)
{
    PlayblastOptions options = PlayblastOptions::kept();
    FormDialog dialog(&window);
    dialog.setWindowTitle("Playblast Settings");
    dialog.setMinimumWidth(440);
    auto* form = new QFormLayout(&dialog);

    auto* size = new Choice("Playblast size");
    size->setItems({"360p", "540p", "720p", "1080p", "The scene’s"},
                   int(std::ranges::find(playblastSides, options.side) - playblastSides.begin())
                       % int(playblastSides.size()));
    size->setToolTip("It has the shape of the scene’s picture");
    form->addRow("Size", size);

    auto* repeat = new Choice("Playblast repeats");
    repeat->setItems({"Never", "If the clip is a cycle", "Always"}, int(options.repeat));
    auto* times =
        new NumberField("Times", {.step = 0.05, .decimals = 0, .unit = " times", .minimum = 2, .maximum = mostRepeats});
    times->setValue(options.times);
    times->setFixedWidth(90);
    repeat->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    form->addRow("Repeat", rowOf({repeat, times}));

    const auto textField = [](const QString& name, const QString& text, const QString& help) {
        auto* field = new QLineEdit(text);
        field->setObjectName(name);
        field->setAccessibleName(name);
        field->setPlaceholderText(help);
        field->setToolTip(help);
        return field;
    };
    QLineEdit* note = textField("Playblast note", options.note, "Burnt in at the top, such as your name");
    form->addRow("Note", note);
    QLineEdit* folder = textField("Playblast folder", options.folder, "Beside a saved scene, or in your videos");
    auto* browse = new QPushButton("Browse…");
    browse->setAutoDefault(false);
    browse->setToolTip("Choose the folder");
    QObject::connect(browse, &QPushButton::clicked, folder, [&] {
        const QString path = QFileDialog::getExistingDirectory(&dialog, "Playblast Folder", folder->text());
        path.isEmpty() ? void() : folder->setText(path);
    });
    form->addRow("Folder", rowOf({folder, browse}));

    for (const PlayblastSwitch& one : playblastSwitches) {
        auto* box = new QCheckBox(one.label);
        box->setObjectName(one.label);
        box->setToolTip(one.help);
        box->setChecked(options.*one.member);
        QObject::connect(box, &QCheckBox::toggled, box, [&options, &one](bool on) { options.*one.member = on; });
        form->addRow(&one == playblastSwitches.data() ? "With" : "", box);
    }

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* start = buttons->addButton("Playblast", QDialogButtonBox::AcceptRole);
    start->setObjectName("Start playblast");
    start->setToolTip("Keep these settings, and make one now");
    start->setDefault(true);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    form->addRow(buttons);
    start->setFocus();

    const bool asked = dialog.exec() == QDialog::Accepted;
    options.side = playblastSides.at(size->currentIndex());
    options.repeat = static_cast<PlayblastRepeat>(repeat->currentIndex());
    options.times = static_cast<int>(times->value());
    options.note = note->text();
    options.folder = folder->text().trimmed();
    options.keep();
    return asked;
}

} // namespace keyarc
